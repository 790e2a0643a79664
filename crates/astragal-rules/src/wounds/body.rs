//! Bodies: the locations that a species has, or that a sheet gives itself.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{PartName, Wounds};
use crate::{Name, Rules, Sheet, Table};

pub const MOST_LOCATIONS: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    /// The kind of location that it is.
    #[serde(serialize_with = "part_name")]
    pub part: PartName,
    /// The first and last faces of the location die that hit it.
    pub roll: (i64, i64),
    /// The first and last faces that hit it with a missile, where those differ.
    pub missile: Option<(i64, i64)>,
    /// The locations that it touches; either of a pair may name the other.
    #[serde(default)]
    pub joins: Vec<Name>,
    /// The location's hit points, in place of those that its part would have.
    pub hp: Option<i32>,
    /// What stops a blow at the location, in place of the species' hide.
    pub armour: Option<i32>,
}

fn part_name<S: serde::Serializer>(part: &PartName, serializer: S) -> Result<S::Ok, S::Error> {
    part.0.serialize(serializer)
}

impl Location {
    pub fn takes(&self, face: i64, missile: bool) -> bool {
        let (first, last) = self.missile.filter(|_| missile).unwrap_or(self.roll);
        (first..=last).contains(&face)
    }
}

impl Wounds {
    /// What is wrong with a body, in words that follow its name.
    pub fn flaw_in(&self, body: &Table<Location>) -> Option<String> {
        let takers = |face| body.rows().filter(|place| place.takes(face, false)).count();
        let mut joined = body.rows().flat_map(|place| &place.joins);
        Some(match (self.location_die.min()..=self.location_die.max()).find(|face| takers(*face) != 1) {
            Some(face) => format!("needs exactly one location for a roll of {face}"),
            None => {
                format!("joins a location \"{}\" that it doesn't have", joined.find(|it| body.get(**it).is_none())?)
            }
        })
    }

    /// The first location of that name in any of the pack's bodies.
    pub fn usual_location(&self, typed: &str) -> Option<(Name, &Location)> {
        self.bodies.rows().flat_map(Table::iter).find(|(name, _)| name.is(typed))
    }
}

impl Sheet {
    /// Their own locations, or else their species'.
    pub fn body<'a>(&'a self, rules: &'a Rules) -> &'a Table<Location> {
        match self.locations.is_empty() {
            true => &rules.wounds.bodies[rules.characters.species[self.species].body.0],
            false => &self.locations,
        }
    }

    /// Changes one location, which makes their body their own.
    pub(crate) fn change_location(&mut self, name: Name, rules: &Rules, change: impl FnOnce(Location) -> Location) {
        self.locations = self.body(rules).clone();
        self.locations.insert(name, change(self.locations[name].clone()));
    }

    /// A body that was written under other rules may have kinds of part that these lack.
    pub fn refit_body(&mut self, rules: &Rules) {
        let wounds = &rules.wounds;
        let strange = self.locations.iter().filter(|(_, it)| wounds.parts.get(it.part.0).is_none());
        for name in strange.map(|(name, _)| name).collect::<Vec<_>>() {
            let part = wounds.usual_location(name.as_str()).map_or(PartName(wounds.parts.nth(0).0), |(_, it)| it.part);
            self.change_location(name, rules, |old| Location { part, ..old });
        }
    }
}
