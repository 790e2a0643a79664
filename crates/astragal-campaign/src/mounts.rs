//! Who carries whom.

use astragal_rules::burden::Team;
use astragal_rules::combat::Arena;
use astragal_rules::formula::ratio;
use astragal_rules::{Profile, Rules, Status};

use crate::world::{Id, World};

impl World {
    /// The mount that someone has, if it can carry them.
    pub fn mount_of(&self, rider: Id) -> Option<Id> {
        let name = self.members[&rider].sheet.mount?;
        let (id, mount) = self.members.iter().find(|(_, member)| member.sheet.name == name)?;
        (mount.status == Status::Up).then_some(*id)
    }

    /// Tells a fight what each of its fighters rides.
    pub fn saddle(&self, arena: &mut Arena, rules: &Rules) {
        for (seat, rider) in arena.ids().enumerate().collect::<Vec<_>>() {
            if let Some(mount) = self.mount_of(rider).filter(|mount| !self.members[mount].lame) {
                arena.saddle(seat, mount, &self.profile(mount, rules));
            }
        }
    }

    pub fn profile(&self, id: Id, rules: &Rules) -> Profile {
        let sheet = &self.members[&id].sheet;
        let riders = self.members.values().filter(|rider| rider.sheet.mount == Some(sheet.name));
        let riders = riders.map(|rider| Profile::new(rider.sheet.clone(), ratio(0), rules).as_burden(rules));
        let mount = self.mount_of(id).map(|mount| &self.members[&mount].sheet).map(|it| (it.species, it.gait));
        Profile::in_team(sheet.clone(), Team { riders: riders.fold(ratio(0), |sum, rider| sum + rider), mount }, rules)
    }
}
