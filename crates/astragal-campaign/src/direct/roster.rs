//! Who is in the campaign, and what they carry, wear and ride.

use astragal_rules::gear::Possession;
use astragal_rules::name::{find, folded, listed, slip_for};
use astragal_rules::overrule::Overrule;
use astragal_rules::profile::Piece;
use astragal_rules::sheet::label;
use astragal_rules::{Cue, Name, Result, Sheet, ensure, fault};

use super::{Director, phrase};
use crate::action::{Carry, Ride, Things, Who};
use crate::world::{Id, Member};

pub const MOST_MEMBERS: usize = 10_000;

impl Director<'_> {
    pub(super) fn add(&mut self, sheet: &Sheet, count: Option<u32>) -> Result<()> {
        self.admit(&vec![sheet.clone(); count.unwrap_or(1) as usize], count.is_some()).map(drop)
    }

    /// Adds some characters of one species. Several alike are `numbered` on from any that are here.
    pub(super) fn admit(&mut self, sheets: &[Sheet], numbered: bool) -> Result<Vec<Id>> {
        let sheet = sheets.first().ok_or_else(|| fault!("there is nobody to add"))?;
        let fits = self.world.members.len() + sheets.len() <= MOST_MEMBERS;
        ensure!(fits, "a campaign holds at most {MOST_MEMBERS} characters");
        let stem = folded(sheet.name.as_str());
        let number = |name| folded(name).strip_prefix(&stem)?.parse::<u32>().ok();
        let last = self.world.names().filter_map(|(name, _)| number(name)).max().map_or(0, u64::from);
        let mut added = Vec::new();
        for (sheet, number) in sheets.iter().zip(last + 1..) {
            let name = if numbered { label(&format!("{} {number}", sheet.name))? } else { sheet.name };
            let is_new = numbered || self.world.spelt(name.as_str()).is_none();
            ensure!(is_new, "{name} is here already; give another name with name=NAME, or a number with --count 1");
            added.push(self.enrol(Sheet { name, ..sheet.clone() })?);
        }
        let who = match added[..] {
            [first, _, _, .., last] if numbered => format!("{} to {}", self.world.name(first), self.world.name(last)),
            _ => self.named(&added),
        };
        let (species, characters) = (sheet.species, &self.rules.characters);
        self.tell(format!("Added {who} ({species}{}).", if sheet.npc { ", not in the party" } else { "" }));
        let missing = characters.species[species].characteristics.names();
        let missing = listed(missing.filter(|name| sheet.characteristics.get(*name).is_none()));
        if !missing.is_empty() {
            self.tell(format!("{missing}: not given, so a rule that needs one will use the {species} average."));
        }
        let listed: Vec<_> = characters.skills.names().map(Name::as_str).collect();
        let is_own = |skill: &Name| characters.skills.get(*skill).is_none() && !skill.as_str().ends_with(')');
        for own in sheet.skills.names().filter(is_own) {
            if let Some(near) = slip_for(own.as_str(), &listed) {
                self.tell(format!("\"{own}\" is kept as a skill of its own; did you mean \"{near}\"?"));
            }
        }
        Ok(added)
    }

    fn enrol(&mut self, mut sheet: Sheet) -> Result<Id> {
        let id = self.world.next_id;
        self.world.next_id += 1;
        // Age goes up by itself from here on, so it is kept with their condition.
        let age = sheet.age.take();
        let mount = sheet.mount.take();
        self.world.members.insert(id, Member::new(sheet));
        self.cue(id, Cue::Overrule(Overrule::Age(age)));
        self.heed_birthday(id);
        if let Some(mount) = mount {
            let mount =
                self.world.find(mount.as_str()).map_err(|fault| fault!("{fault} (Add a mount before its rider.)"))?;
            self.seat(id, mount)?;
        }
        Ok(id)
    }

    /// Points someone's next birthday at the day that their sheet gives, if it gives one.
    pub(super) fn heed_birthday(&mut self, id: Id) {
        if let Some(day) = self.sheet(id).birthday {
            let (now, calendar) = (self.world.now, &self.rules.calendar);
            let next = now + (calendar.start_of(day) - now - 1).rem_euclid(calendar.year()) + 1;
            self.cue(id, Cue::Overrule(Overrule::NextBirthday(next)));
        }
    }

    pub(super) fn remove(&mut self, them: &mut Who) -> Result<()> {
        let ids = self.all(&mut them.who)?;
        self.tell(format!("Removed {}.", self.named(&ids)));
        self.dismiss(&ids);
        Ok(())
    }

    pub(super) fn dismiss(&mut self, ids: &[Id]) {
        for id in ids {
            self.remount(self.world.name(*id), None);
            self.world.members.remove(id);
        }
        for side in self.world.fight.iter_mut().flat_map(|fight| &mut fight.sides) {
            side.retain(|id| !ids.contains(id));
        }
    }

    /// Gives everyone who rides `mount` another, or none.
    pub(super) fn remount(&mut self, mount: Name, new: Option<Name>) {
        self.profiles.clear();
        for rider in self.world.members.values_mut().filter(|rider| rider.sheet.mount == Some(mount)) {
            rider.sheet.mount = new;
        }
    }

    fn tell_load(&mut self, id: Id, what: String) {
        let enc = self.profile(id).enc;
        let stated = self.sheet(id).enc.map(|own| format!(", of which {} is stated", own.0)).unwrap_or_default();
        self.tell(format!("{} {what}. ENC {enc}{stated}.", self.world.name(id)));
    }

    pub(super) fn carry(&mut self, carry: &mut Carry) -> Result<()> {
        let typed = phrase(&mut carry.what);
        for id in self.all(&mut carry.who)? {
            let (count, name) = Possession::counted(typed)?;
            let name = match carry.enc {
                Some(_) => self.rules.gear.spelt(name).map_or_else(|| label(name), Ok)?,
                None => self.rules.gear.find(name, &self.sheet(id).gear)?,
            };
            let enc = carry.enc.as_deref().map(str::parse).transpose()?;
            let new = Possession { enc, ..Possession::new(name, count.unwrap_or(1)) };
            // Armour is only carried until it is put on, so that the time of donning is known.
            let packed = self.rules.gear.item(name).armour.is_some();
            self.sheet_mut(id).take(Possession { packed, ..new })?;
            let hint = if packed { " (`wear` puts it on)" } else { "" };
            self.tell_load(id, format!("now carries {} {name}{hint}", self.sheet(id).count(name)));
        }
        Ok(())
    }

    /// Finds something among what someone has.
    pub(super) fn owned(&self, id: Id, typed: &str) -> Result<&Possession> {
        let (sheet, listed) = (self.sheet(id), self.rules.gear.spelt(typed));
        let gear = sheet.gear.iter().map(|thing| (thing.name.as_str(), thing));
        find(&format!("item of {}'s", sheet.name), listed.map_or(typed, |name| name.as_str()), gear)
    }

    pub(super) fn drop(&mut self, things: &mut Things) -> Result<()> {
        let (count, typed) = Possession::counted(phrase(&mut things.what))?;
        for id in self.all(&mut things.who)? {
            let &Possession { name, count: had, .. } = self.owned(id, typed)?;
            let left = had.checked_sub(count.unwrap_or(had));
            let left = left.ok_or_else(|| fault!("{} has only {had} {name}", self.world.name(id)))?;
            self.change_gear(id, |sheet| sheet.keep(name, left));
            self.tell_load(id, format!("drops {} {name}", had - left));
        }
        Ok(())
    }

    pub(super) fn dress(&mut self, things: &mut Things, on: bool) -> Result<()> {
        let typed = phrase(&mut things.what);
        for id in self.all(&mut things.who)? {
            let (body, who) = (self.profile(id).body, self.world.name(id));
            let thing = self.owned(id, typed)?.clone();
            let name = thing.name;
            ensure!(thing.packed == on, "{who} has the {name} {} already", if on { "on" } else { "off" });
            let fits = Piece::worn(&Possession { packed: false, ..thing }, body, self.rules).is_some();
            ensure!(fits, "the {name} is not armour that {who} can wear");
            self.change_gear(id, |sheet| {
                sheet.gear.iter_mut().filter(|it| it.name == name).for_each(|it| it.packed = !on)
            });
            self.tell(format!("{who} {} the {name}.", if on { "puts on" } else { "takes off" }));
        }
        Ok(())
    }

    /// Changes someone's gear, and notes any stint in heavy armour or a helmet that this starts or ends.
    pub(super) fn change_gear(&mut self, id: Id, change: impl FnOnce(&mut Sheet)) {
        let before = self.profile(id);
        change(self.sheet_mut(id));
        let (after, now) = (self.profile(id), self.world.now);
        let changed = [before.heavy_armour != after.heavy_armour, before.helmet != after.helmet];
        for (donned, _) in self.member(id).donned.iter_mut().zip(changed).filter(|(_, changed)| *changed) {
            *donned = Some(now);
        }
        self.cue(id, Cue::Doff { armour: changed[0], helmet: changed[1] });
    }

    pub(super) fn ride(&mut self, ride: &mut Ride) -> Result<()> {
        let mount = self.one(&mut ride.mount)?;
        for rider in self.all(&mut ride.who)? {
            self.seat(rider, mount)?;
            self.tell_load(mount, format!("carries {}", self.world.name(rider)));
        }
        Ok(())
    }

    pub(super) fn seat(&mut self, rider: Id, mount: Id) -> Result<()> {
        let (who, name) = (self.world.name(rider), self.world.name(mount));
        ensure!(rider != mount, "{who} cannot be their own mount");
        ensure!(self.sheet(mount).mount.is_none(), "{name} is riding, and cannot be ridden");
        ensure!(
            self.world.members.values().all(|it| it.sheet.mount != Some(who)),
            "{who} is being ridden, and cannot ride"
        );
        self.sheet_mut(rider).mount = Some(name);
        self.profiles.clear();
        Ok(())
    }

    pub(super) fn dismount(&mut self, them: &mut Who) -> Result<()> {
        let mut riders = self.all(&mut them.who)?;
        riders.retain(|id| self.sheet_mut(*id).mount.take().is_some());
        ensure!(!riders.is_empty(), "{} has no mount", them.who);
        self.tell(format!("On foot again: {}.", self.named(&riders)));
        Ok(())
    }
}
