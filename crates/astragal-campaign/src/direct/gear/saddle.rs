//! Who carries whom, and how fast.

use astragal_rules::combat::{Business, Order};
use astragal_rules::{Result, ensure};

use crate::action::{Gait, Ride, Who};
use crate::direct::{Director, pick};
use crate::world::Id;

impl Director<'_> {
    pub(super) fn ride(&mut self, ride: &mut Ride) -> Result<()> {
        let mount = self.one(&mut ride.mount)?;
        self.all(&mut ride.who)?.into_iter().try_for_each(|rider| self.mount(rider, mount))
    }

    pub(super) fn mount(&mut self, rider: Id, mount: Id) -> Result<()> {
        self.take_turn(rider)?;
        self.seat(rider, mount)?;
        self.tell_load(mount, format!("carries {}", self.world.name(rider)));
        Ok(())
    }

    pub(in crate::direct) fn seat(&mut self, rider: Id, mount: Id) -> Result<()> {
        let (who, name, species) = (self.world.name(rider), self.world.name(mount), self.sheet(mount).species);
        ensure!(rider != mount, "{who} cannot be their own mount");
        ensure!(self.sheet(mount).mount.is_none(), "{name} is riding, and cannot be ridden");
        ensure!(!self.is_ridden(rider), "{who} is being ridden, and cannot ride");
        ensure!(
            !self.rules.load.breed(species).unridden,
            "{name} is a {species}, which cannot be ridden; `stow` puts goods on it"
        );
        self.sheet_mut(rider).mount = Some(name);
        self.profiles.clear();
        Ok(())
    }

    /// In a fight, getting on or off takes a turn.
    fn take_turn(&mut self, rider: Id) -> Result<()> {
        if !self.world.is_fighting(rider) {
            return Ok(());
        }
        self.order(|arena| {
            Ok(Order::Busy(Business { seat: arena.seat(rider).unwrap_or_default(), turns: 1, ..Default::default() }))
        })
    }

    fn is_ridden(&self, id: Id) -> bool {
        self.world.members.values().any(|other| other.sheet.mount == Some(self.world.name(id)))
    }

    /// Whether they had a mount. One that is left with no rider drops back to its usual gait.
    pub(in crate::direct) fn unseat(&mut self, rider: Id) -> bool {
        let Some(name) = self.sheet_mut(rider).mount.take() else { return false };
        if let Some(mount) = self.world.spelt(name.as_str()).filter(|mount| !self.is_ridden(*mount)) {
            self.sheet_mut(mount).gait = None;
        }
        true
    }

    pub(super) fn dismount(&mut self, them: &mut Who) -> Result<()> {
        let mut riders = self.all(&mut them.who)?;
        riders.retain(|id| self.sheet(*id).mount.is_some());
        for rider in &riders {
            self.take_turn(*rider)?;
            self.unseat(*rider);
        }
        ensure!(!riders.is_empty(), "{} has no mount", them.who);
        self.tell(format!("On foot again: {}.", self.named(&riders)));
        Ok(())
    }

    pub(super) fn gait(&mut self, gait: &mut Gait) -> Result<()> {
        let gaits = &self.rules.load.gaits;
        ensure!(!gaits.is_empty(), "these rules have no gaits; a house rule can add them under load.gaits");
        let name = pick(&mut gait.gait, "gait", gaits)?;
        let mut mounts: Vec<_> =
            self.all(&mut gait.who)?.iter().map(|id| self.world.mount_of(*id).unwrap_or(*id)).collect();
        mounts.sort_unstable();
        mounts.dedup();
        for mount in mounts {
            let who = self.world.name(mount);
            ensure!(self.profile(mount).burden.beast, "{who} is on foot; `ride` gives them a mount");
            self.sheet_mut(mount).gait = Some(name).filter(|name| gaits.position(*name) != Some(0));
            self.profiles.clear();
            self.tell(format!("{who} goes at a {name} (x{}).", gaits[name].times));
            let riders: Vec<_> = self.world.on_stage().filter(|id| self.sheet(*id).mount == Some(who)).collect();
            riders.into_iter().for_each(|rider| self.cue_living(rider, astragal_rules::burden::Cue::Feel));
        }
        Ok(())
    }
}
