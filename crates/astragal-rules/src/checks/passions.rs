//! Passions: skills on a sheet that measure a feeling, and that the story moves.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use super::sequels::Sequel;
use crate::condition::Mark;
use crate::formula::Formula;
use crate::{Actor, DONE, Name, Note, Outcome, Table};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Passions {
    /// A skill whose name begins with one of these words is a passion.
    pub words: Vec<Name>,
    /// How far an event of each strength moves a passion.
    pub shifts: Table<Dice>,
    /// Where a new passion starts, by the kind of thing that it is about.
    pub bases: Table<Formula>,
    /// What follows from each level of success, when a passion is rolled by itself.
    #[serde(default)]
    pub results: Table<Sequel>,
}

impl Passions {
    pub fn include(&self, skill: Name) -> bool {
        let first = skill.as_str().split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        self.words.iter().any(|word| word.is(first))
    }
}

/// What happens to a passion.
#[derive(Clone, Debug)]
pub enum Stirring {
    Shift {
        by: Dice,
        deepens: bool,
    },
    /// It has been written on the sheet at nothing, and starts at a row of the bases.
    Begin {
        about: Name,
        /// With experience rolls, since nothing in play gave rise to it.
        bought: bool,
    },
    /// It has been written on the sheet in place of its opposite.
    Flip {
        from: Name,
    },
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn stir(&mut self, passion: Name, stirring: &Stirring) -> Outcome {
        let rules = self.rules;
        match *stirring {
            Stirring::Shift { ref by, deepens } => {
                let points = self.points(&format_args!("shift in {passion}"), by);
                self.improve_by(passion, if deepens { points } else { -points }, &format_args!("a shift of {by}"));
            }
            Stirring::Begin { about, bought } => {
                let cost = rules.improvement.rolls.as_ref().filter(|_| bought).map_or(0, |rolls| rolls.new_passion);
                if let Some(refused) = self.spend_rolls(cost) {
                    return refused;
                }
                let base = rules.checks.passions.as_ref().and_then(|passions| passions.bases.get(about));
                self.improve_by(passion, base.map_or(0, |base| base.of(self.figure(), &[])), &"a new passion");
            }
            Stirring::Flip { from } => {
                self.blind.reads(from);
                for mark in [Mark::Gained, Mark::Lost] {
                    self.condition.set_mark(mark(passion), self.condition.mark(mark(from)));
                    self.condition.set_mark(mark(from), 0);
                }
                self.forget_lessons(from);
                self.tell(|me| format!("{me}'s {from} turns into {passion} {}.", me.learnt(passion)));
            }
        }
        DONE
    }
}
