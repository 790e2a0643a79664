//! The table's real dice, and the record of every roll.

use std::sync::LazyLock;
use std::vec;

use serde::{Deserialize, Serialize};

use super::{Ask, Chance, PERCENTILE, Rolled, Seeded};
use crate::{Dice, Roll};

static D100: LazyLock<Dice> = LazyLock::new(|| Dice::die(PERCENTILE));

/// A roll that was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Made {
    /// Who rolled.
    pub who: String,
    /// What for.
    #[serde(rename = "for")]
    pub purpose: String,
    /// The dice, in notation.
    pub dice: String,
    /// What they came to.
    pub total: i64,
    /// Whether the total came from the table rather than the program.
    pub entered: bool,
    /// Whether it was kept from an earlier run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reused: bool,
    /// The faces behind the total, when the program rolled more than a lone die.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub faces: Option<String>,
}

/// Why a run with [`Entered`] dice must be thrown away.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Trouble {
    /// The list ran out. Ask for this roll, add it to the list and run again.
    #[error("{who} has yet to roll {dice} for {purpose}; give its total, or _ to have it rolled")]
    Missing { who: String, purpose: String, dice: String },
    /// The value at `position`, counted from 1, is not a total of the dice that it fell to.
    #[error(
        "value {position} does not fit {who}'s roll of {dice} for {purpose}: {reason}; \
         correct it, or give _ to have it rolled"
    )]
    Impossible { position: usize, who: String, purpose: String, dice: String, reason: String },
    /// The rules finished before the list did.
    #[error(
        "{} left over after {used} {}; give one total for each roll, in the order that they are made",
        left.join(", "),
        if *used == 1 { "roll" } else { "rolls" }
    )]
    LeftOver { used: usize, left: Vec<String> },
}

/// Takes each roll's total from a list, rolls the rest, and records them all.
///
/// Rules never see a failure. After the first [`Trouble`] they are given seeded dice, and [`finish`](Self::finish)
/// tells the caller to throw the run away.
#[derive(Debug)]
pub struct Entered {
    seeded: Seeded,
    given: vec::IntoIter<Option<String>>,
    ask_for_more: bool,
    /// Rolls from an earlier run, and whether one may pass to someone else.
    earlier: (Vec<Made>, bool),
    record: Result<Vec<Made>, Trouble>,
}

impl Entered {
    /// Each roll takes the next of `given`: a total as a player types it, or `None` for the program to roll.
    /// The program also rolls whatever follows the list, unless `ask_for_more`.
    pub fn new(seeded: Seeded, given: Vec<Option<String>>, ask_for_more: bool) -> Self {
        Self { seeded, given: given.into_iter(), ask_for_more, earlier: Default::default(), record: Ok(Vec::new()) }
    }

    /// Before the program rolls, it takes the first unused one of `earlier` that was by the same roller, for the same
    /// purpose and of the same dice. With `whoever`, another roller's will do.
    pub fn reusing(self, earlier: Vec<Made>, whoever: bool) -> Self {
        Self { earlier: (earlier, whoever), ..self }
    }

    /// Every roll in order, or the first trouble. A spare `None` is no trouble, since no one rolled it.
    pub fn finish(self) -> Result<Vec<Made>, Trouble> {
        let made = self.record?;
        let left: Vec<String> = self.given.flatten().collect();
        if left.is_empty() { Ok(made) } else { Err(Trouble::LeftOver { used: made.len(), left }) }
    }
}

impl Chance for Entered {
    fn roll(&mut self, ask: Ask, dice: &Dice) -> i64 {
        if let Some(constant) = dice.as_constant() {
            return constant;
        }
        // Rolled even when a total is given, so that entering one roll does not shift the program's later ones.
        let own = dice.roll(&mut self.seeded);
        let Ok(made) = &mut self.record else { return own.total };

        let (who, purpose, notation) = (ask.who.to_owned(), ask.purpose.to_string(), dice.to_string());
        let (earlier, whoever) = &mut self.earlier;
        let like = |old: &Made| old.purpose == purpose && old.dice == notation;
        let old = earlier
            .iter()
            .position(|old| like(old) && old.who == who)
            .or_else(|| earlier.iter().position(|old| *whoever && like(old)));
        let old = old.map(|at| earlier.remove(at));
        let given = self.given.next();
        let reused = old.is_some() && !matches!(given, Some(Some(_)));
        let (total, entered, faces) = match (given, old) {
            (None | Some(None), Some(old)) => (old.total, old.entered, old.faces),
            (None, _) if self.ask_for_more => {
                self.record = Err(Trouble::Missing { who, purpose, dice: notation });
                return own.total;
            }
            (None | Some(None), _) => (own.total, false, working(dice, &own)),
            (Some(Some(typed)), _) => match dice.read_total(&typed) {
                Ok(total) => (total, true, None),
                Err(bad) => {
                    let (position, reason) = (made.len() + 1, bad.to_string());
                    self.record = Err(Trouble::Impossible { position, who, purpose, dice: notation, reason });
                    return own.total;
                }
            },
        };
        made.push(Made { who, purpose, dice: notation, total, entered, faces, reused });
        total
    }

    fn d100<T: Copy + Eq>(&mut self, ask: Ask, outcome: impl Fn(i64) -> T) -> Rolled<T> {
        self.band(ask, &D100, outcome)
    }
}

/// The faces behind a total, unless it is simply the face of one die.
fn working(dice: &Dice, roll: &Roll) -> Option<String> {
    match roll.faces() {
        [lone] if i64::from(lone.face) == roll.total => None,
        _ => Some(dice.show(roll)),
    }
}
