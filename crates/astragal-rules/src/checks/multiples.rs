//! Rolls against so many times a characteristic.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::characters::ScoreName;
use crate::formula::{Formula, Scope};
use crate::{Figure, Name};

/// A roll against so many times a characteristic or skill.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(bound = "S: Scope")]
#[schemars(bound = "S: Scope")]
pub struct Multiple<S = crate::formula::Characteristics> {
    /// The characteristic or skill that is rolled against.
    pub of: ScoreName,
    /// What that score is multiplied by to give the percent chance.
    pub times: Formula<S>,
}

/// What a multiple comes to for someone: "CON 13 x4 = 52".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    of: Name,
    score: i32,
    times: i32,
    /// The species whose average stands in.
    average: Option<Name>,
}

impl Target {
    pub fn chance(self) -> i32 {
        self.score.saturating_mul(self.times)
    }
}

impl Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.of, self.score)?;
        if let Some(species) = self.average {
            write!(f, " [{species} average]")?;
        }
        write!(f, " x{} = {}", self.times, self.chance())
    }
}

impl Figure<'_> {
    pub fn target(self, of: Name, times: i32) -> Target {
        Target { of, score: self.score(of), times, average: self.assumes(of).then_some(self.profile.sheet.species) }
    }

    pub fn multiple<S: Scope>(self, multiple: &Multiple<S>, given: &[astragal_dice::Ratio]) -> Target {
        self.target(multiple.of.0, multiple.times.of(self, given))
    }
}
