//! Skills that belong together, picked out in a way that suits any core.

use std::cell::Cell;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::characters::CharacteristicName;
use crate::{Name, Setting};

/// Every weapon's skill is in a group. A category or skill that the core lacks is passed over.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Group {
    /// What the group of skills is called, as in "physical skills"; every weapon's skill is in it.
    pub says: Name,
    /// The categories whose skills are in the group.
    #[serde(default)]
    pub categories: Vec<Name>,
    /// A skill is in the group if its base has one of these characteristics in it.
    #[serde(default)]
    pub based_on: Vec<CharacteristicName>,
    /// Further skills that are in the group, with their specialities.
    #[serde(default)]
    pub skills: Vec<Name>,
}

impl Setting<'_> {
    pub(crate) fn is_among(&self, skill: Name, group: &Group) -> bool {
        let listed = self.rules.listing(skill).is_some_and(|(name, row)| {
            let based = Cell::new(false);
            row.base.exact(&[], |position| {
                let read = CharacteristicName(self.rules.characters.characteristics.nth(position).0);
                based.set(based.get() || group.based_on.contains(&read));
                0
            });
            based.get()
                || row.category.is_some_and(|category| group.categories.contains(&category.0))
                || group.skills.iter().any(|other| other.is(name.as_str()))
        });
        listed || self.wields(skill)
    }

    /// Whether a skill is one that some weapon is used with.
    pub(super) fn wields(&self, skill: Name) -> bool {
        let general = self.rules.listing(skill).map_or(skill, |(name, _)| name);
        let mut weapons = self.rules.gear.items.iter().filter(|(_, item)| item.damage.is_some());
        weapons.any(|(name, item)| item.skill.is_some_and(|it| it.0 == general) || name.is(skill.as_str()))
            || self.profile.sheet.gear.iter().any(|thing| {
                thing.fights.skill == Some(skill)
                    || (self.rules.gear.damage(thing).is_some() && thing.name.is(skill.as_str()))
            })
    }
}
