//! What tires someone, and what cures each kind of tiredness.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Travel,
    Armour,
    Exposure,
    Bleeding,
    Sleep,
    Hunger,
    Thirst,
    Exertion,
    Illness,
    Air,
    Other,
}

impl Cause {
    pub const ALL: [(&str, Self); 11] = [
        ("travel", Self::Travel),
        ("armour", Self::Armour),
        ("exposure", Self::Exposure),
        ("bleeding", Self::Bleeding),
        ("lack of sleep", Self::Sleep),
        ("hunger", Self::Hunger),
        ("thirst", Self::Thirst),
        ("exertion", Self::Exertion),
        ("illness", Self::Illness),
        ("lack of air", Self::Air),
        ("other", Self::Other),
    ];

    pub fn word(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cure {
    /// Rest or sleep.
    Rest,
    /// Sleep alone.
    Sleep,
    /// Having food again.
    Food,
    /// Having water again.
    Water,
    /// A short pause.
    Breather,
    /// Time, once the bleeding has stopped.
    Blood,
    /// Time, once they can breathe.
    Air,
    /// A stated time.
    Time,
    /// The end of a disease.
    Convalescence,
    /// Only the game master's word.
    Nothing,
}

impl Cure {
    /// Those that the game master can name.
    pub const STATED: [(&str, Self); 6] = [
        ("rest", Self::Rest),
        ("sleep", Self::Sleep),
        ("food", Self::Food),
        ("water", Self::Water),
        ("breather", Self::Breather),
        ("cured", Self::Nothing),
    ];
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Cures {
    /// What cures fatigue from the road.
    travel: Cure,
    /// What cures fatigue from heavy armour or a helmet.
    armour: Cure,
    /// What cures fatigue from cold or heat.
    exposure: Cure,
    /// What cures fatigue from loss of blood.
    bleeding: Cure,
    /// What cures fatigue from lack of sleep.
    sleep: Cure,
    /// What cures fatigue from hunger.
    hunger: Cure,
    /// What cures fatigue from thirst.
    thirst: Cure,
    /// What cures fatigue from fighting or sprinting.
    exertion: Cure,
    /// What cures fatigue from a disease.
    illness: Cure,
    /// What cures fatigue from lack of air.
    air: Cure,
    /// What cures fatigue from any other cause.
    other: Cure,
}

impl Cures {
    pub fn of(&self, cause: Cause) -> Cure {
        let Self { travel, armour, exposure, bleeding, sleep, hunger, thirst, exertion, illness, air, other } = *self;
        [travel, armour, exposure, bleeding, sleep, hunger, thirst, exertion, illness, air, other][cause as usize]
    }
}

/// Classes lost to one cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Lost {
    pub cause: Cause,
    pub cure: Cure,
    pub classes: u8,
}
