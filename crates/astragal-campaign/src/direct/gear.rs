//! What people carry, wear and ride.

use astragal_rules::gear::Possession;
use astragal_rules::name::find;
use astragal_rules::profile::Piece;
use astragal_rules::sheet::label;
use astragal_rules::{Cue, Result, Sheet, ensure, fault};

use super::{Director, phrase};
use crate::action::{Carry, Ride, Things, Who};
use crate::world::Id;

use crate::action::GearAction;

impl Director<'_> {
    pub(super) fn perform_gear(&mut self, action: &mut GearAction) -> Result<()> {
        match action {
            GearAction::Carry(carry) => self.carry(carry),
            GearAction::Drop(things) => self.drop(things),
            GearAction::Wear(things) => self.dress(things, true),
            GearAction::Doff(things) => self.dress(things, false),
            GearAction::Ride(ride) => self.ride(ride),
            GearAction::Dismount(them) => self.dismount(them),
        }
    }

    /// Hands something to someone, who carries it.
    pub(super) fn receive(&mut self, id: Id, thing: Possession) -> Result<()> {
        // Armour is only carried until it is put on, so that the time of donning is known.
        let packed = self.rules.gear.item(thing.kind()).armour.is_some();
        self.sheet_mut(id).take(Possession { packed, ..thing })
    }

    /// Takes so many of something from someone, or with no count, all that they have.
    pub(super) fn part_with(&mut self, id: Id, typed: &str, count: Option<u32>) -> Result<Possession> {
        let thing = self.owned(id, typed)?.clone();
        let (name, had, count) = (thing.name, thing.count, count.unwrap_or(thing.count));
        let left = had.checked_sub(count).ok_or_else(|| fault!("{} has only {had} {name}", self.world.name(id)))?;
        self.change_gear(id, |sheet| sheet.keep(name, left));
        Ok(Possession { count, ..thing })
    }

    /// Says what they did, and what their load now is.
    pub(super) fn tell_load(&mut self, id: Id, what: String) {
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
            self.receive(id, new)?;
            let packed = self.rules.gear.item(name).armour.is_some();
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
            let Possession { name, count, .. } = self.part_with(id, typed, count)?;
            self.tell_load(id, format!("drops {count} {name}"));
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
