//! Drowning, smoke, gas and choking.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use serde::Deserialize;

use crate::checks::Multiple;
use crate::clock::Due;
use crate::formula::{ratio, scope};
use crate::{Actor, Name, Note, Table};

scope!(InRound, personal: true, "round");

#[derive(Debug, Deserialize)]
pub struct Asphyxiation {
    pub hold: Multiple<InRound>,
    /// The round from which holding on gets no harder, and at which someone caught without a breath begins.
    pub hardest_round: u8,
    /// For someone surprised, to have taken a breath.
    pub luck: Multiple,
    pub media: Table<Medium>,
}

#[derive(Debug, Deserialize)]
pub struct Medium {
    /// Left out for a gas that does its POT.
    pub damage: Option<Dice>,
    /// The damage comes with each missed roll, in place of every round after the first miss.
    #[serde(default)]
    pub each_miss: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Airless {
    pub medium: Name,
    pub damage: Dice,
    pub surprised: bool,
}

fn is_breathless(due: Due) -> bool {
    matches!(due, Due::Breath { .. } | Due::Suffocate)
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn heed_air(&mut self) {
        let Some(airless) = &self.routine.airless else {
            if self.condition.cancel(is_breathless) {
                self.note(|me| format!("{me} has air again."));
            }
            return;
        };
        if self.condition.awaits(is_breathless) {
            return;
        }
        let rules = &self.rules.hazards.air;
        let mut round = 1;
        if airless.surprised {
            let target = self.figure().multiple(&rules.luck, &[]);
            let roll = self.attempt(&"a breath in time", target.chance());
            self.note(|me| format!("{me}, to have taken a breath ({target}): {roll}."));
            round = if roll.made { round } else { rules.hardest_round };
        }
        self.condition.schedule(self.next_round(), Due::Breath { round });
    }

    pub(crate) fn hold_breath(&mut self, round: u8) {
        let Some(airless) = &self.routine.airless else { return };
        let rules = &self.rules.hazards.air;
        let target = self.figure().multiple(&rules.hold, &[ratio(round)]);
        let roll = self.attempt(&"holding breath", target.chance());
        self.note(|me| format!("{me}, holding breath ({target}): {roll}."));
        let each_miss = rules.media[airless.medium].each_miss;
        let next = Due::Breath { round: round.saturating_add(1).min(rules.hardest_round) };
        self.condition.schedule(self.next_round(), if roll.made || each_miss { next } else { Due::Suffocate });
        if each_miss && !roll.made {
            self.suffer(&airless.medium, &airless.damage);
        }
    }

    pub(crate) fn suffocate(&mut self) {
        if let Some(airless) = &self.routine.airless {
            self.condition.schedule(self.next_round(), Due::Suffocate);
            self.suffer(&airless.medium, &airless.damage);
        }
    }
}
