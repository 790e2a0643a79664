//! Who is in the campaign, and what they carry, wear and ride.

use astragal_rules::name::{folded, listed, slip_for};
use astragal_rules::overrule::Overrule;
use astragal_rules::sheet::label;
use astragal_rules::{Cue, Name, Result, Sheet, ensure, fault};

use super::Director;
use crate::action::Who;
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
}
