//! The chapter on what the world can do to someone.

pub mod acid;
pub mod air;
pub mod course;
pub mod disease;
pub mod fall;
pub mod fire;
pub mod kindling;
pub mod poison;
pub mod symptoms;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::formula::scope;
use crate::rules::{Flaw, stray};
use crate::{Name, Rules, Table};

scope!(OfPotency, personal: false, "POT");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Hazards {
    /// Falls, and things that fall on someone.
    pub fall: fall::Falling,
    /// Drowning, smoke, gas and choking.
    pub air: air::Asphyxiation,
    /// Fire and heat.
    pub fire: fire::Fires,
    /// Splashes of acid, and immersion in it.
    pub acid: acid::Acid,
    /// Poisons, their antidotes and their treatment.
    pub poison: poison::Poisons,
    /// Catching a disease, its course, and getting over it.
    pub disease: disease::Diseases,
    /// What a poison or a disease with a course can bring on.
    #[serde(default)]
    pub symptoms: Table<symptoms::Symptom>,
    /// What a symptom that `agonises` does.
    pub agony: Option<symptoms::Agony>,
    /// What a symptom that `sickens` does.
    pub nausea: Option<symptoms::Nausea>,
}

/// The row for a level. A success that has none, as in a chapter from another core, takes the next lesser one's.
fn at_level<'t, T>(table: &'t Table<T>, level: Name, rules: &Rules) -> Option<(Name, &'t T)> {
    let levels = &rules.checks.levels;
    let serves = |other: Name| other == level || (levels[other].succeeds && levels[other].rank < levels[level].rank);
    table.iter().filter(|(other, _)| serves(*other)).max_by_key(|(other, _)| levels[*other].rank)
}

impl Hazards {
    pub(crate) fn flaw(&self, rules: &Rules) -> Option<Flaw> {
        let (levels, mut landings) = (&rules.checks.levels, self.fall.skills.iter());
        let airless = self.air.hold.is_none() && self.air.lungs.is_none();
        stray("hazards.poison.treatment", &self.poison.treatment, levels)
            .or_else(|| stray("hazards.fall.skills", &self.fall.skills, &rules.characters.skills))
            .or_else(|| landings.find_map(|(skill, row)| stray(&format!("hazards.fall.skills.{skill}"), row, levels)))
            .or_else(|| stray("hazards.air.lungs.classes", &self.air.lungs.as_ref()?.classes, levels))
            .or_else(|| airless.then(|| ("hazards.air".into(), "needs either hold or lungs".into())))
    }
}
