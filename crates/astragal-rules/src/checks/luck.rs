//! Luck points, and the rolls that they mend.

use std::fmt::Display;

use astragal_dice::chance::{Ask, Chance, Log};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::levels::FACES;
use super::{Checks, Graded, Handicap, Standing, Task};
use crate::characters::AttributeName;
use crate::condition::Mark;
use crate::{Actor, Cue, DONE, Figure, Name, Note, Outcome, seen};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct LuckPoints {
    /// The attribute that counts luck points.
    pub attribute: AttributeName,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Luck {
    Reroll,
    /// Read the tens as the units, and the units as the tens.
    Swap,
}

/// What a luck point is to do, should the rule now running give cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wager {
    /// Mend their first roll that fails or is beaten.
    Own(Luck),
    /// Keep a wound short of its worst stage.
    Soften,
}

/// A wish to spend luck, as a condition keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stake {
    Now(Wager),
    /// On the roll against a poison that has yet to take effect.
    Against(Name, Luck),
    /// On any roll to resist.
    Standing(Luck),
}

impl Luck {
    fn does(self) -> &'static str {
        if self == Self::Swap { "swap the digits" } else { "roll again" }
    }
}

impl Wager {
    pub(crate) fn mark(self) -> Mark {
        Mark::Wager(Stake::Now(self))
    }
}

impl Checks {
    /// The attribute that is spent as luck, if any is.
    pub fn luck(&self) -> Option<Name> {
        self.luck.as_ref().map(|luck| luck.attribute.0)
    }

    /// A roll that luck may mend. Every digit matters to a swap, and to a success that another may have to beat; of any
    /// other roll, only its level does, and whether it beats its `rival`.
    pub(super) fn try_with(
        &self,
        luck: Luck,
        dice: &mut impl Chance,
        ask: Ask,
        (chance, handicap): (i32, Handicap),
        rival: Option<Standing>,
    ) -> Graded {
        let scale = self.scale(chance, handicap);
        let band = |face| {
            let roll = scale.grade(face);
            let prevails = self.prevails(roll, rival);
            (roll.1, roll.0.sprung, prevails, (luck == Luck::Swap || (prevails && rival.is_none())).then_some(face))
        };
        scale.grade(dice.d100(ask, band).total)
    }
}

pub(super) fn swapped(face: i64) -> i64 {
    if face == FACES as i64 { face } else { face % 10 * 10 + face / 10 }
}

impl Figure<'_> {
    fn staked(self, pick: impl Fn(Stake) -> Option<Luck>) -> Option<Luck> {
        self.condition
            .marks
            .iter()
            .find_map(|(mark, _)| if let Mark::Wager(stake) = mark { pick(*stake) } else { None })
    }

    /// What they have a luck point do whenever they lose a roll to resist.
    pub fn wager(self) -> Option<Luck> {
        self.staked(|stake| if let Stake::Standing(luck) = stake { Some(luck) } else { None })
    }

    /// What they would have one do in the rule now running.
    pub(crate) fn wager_now(self) -> Option<Luck> {
        self.staked(|stake| if let Stake::Now(Wager::Own(luck)) = stake { Some(luck) } else { None })
    }

    /// What they would have one do for a roll to resist, which may be `against` a poison.
    pub(crate) fn hedge(self, against: Option<Name>) -> Option<Luck> {
        self.staked(|stake| match stake {
            Stake::Now(Wager::Own(luck)) => Some(luck),
            Stake::Against(poison, luck) if Some(poison) == against => Some(luck),
            Stake::Standing(luck) if self.rules.checks.luck().is_some_and(|points| self.left(points) > 0) => Some(luck),
            _ => None,
        })
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn take_with_luck(&mut self, wager: Wager, cue: &Cue) -> Outcome {
        self.condition.set_mark(wager.mark(), 1);
        let outcome = self.heed(cue);
        self.condition.set_mark(wager.mark(), 0);
        outcome
    }

    pub(crate) fn trust_to_luck(&mut self, luck: Option<Luck>) -> Outcome {
        self.condition.marks.retain(|(mark, _)| !matches!(mark, Mark::Wager(Stake::Standing(_))));
        luck.into_iter().for_each(|luck| self.condition.set_mark(Mark::Wager(Stake::Standing(luck)), 1));
        self.tell(|me| match luck {
            Some(luck) => format!("{me} will spend luck to {}, whenever a roll to resist is lost.", luck.does()),
            None => format!("{me} will spend no luck on a roll to resist, unless told to."),
        });
        DONE
    }

    /// Spends a point on a roll that has failed or been beaten, if they have one and it would help. Nobody answers
    /// the `last` roll of a contest.
    fn spend_luck(
        &mut self,
        of: Name,
        chance: i32,
        roll: (Graded, Option<Standing>),
        luck: Luck,
        last: bool,
    ) -> Option<(Graded, Name)> {
        let checks = &self.setting.rules.checks;
        let points = checks.luck().filter(|_| !checks.prevails(roll.0, roll.1))?;
        if self.figure().left(points) == 0 {
            self.tell(|me| format!("{me} has no {points} left."));
            return None;
        }
        let again = format_args!("{of} again");
        let (ask, (first, rival)) = (self.setting.ask(&again), roll);
        let second = match luck {
            Luck::Reroll if last => Some(checks.try_with(luck, self.chance, ask, (chance, first.0.handicap), rival)),
            _ => checks.second_try(self.chance, ask, chance, roll, luck),
        };
        let Some(second) = second else {
            self.tell(|me| format!("Swapping the digits would not help, so {me} spends no {points}."));
            return None;
        };
        self.condition.add_mark(Mark::Spent(points), 1);
        // One action has only one point.
        self.condition.set_mark(Wager::Own(luck).mark(), 0);
        Some((second, points))
    }

    /// A roll that has been told, as it stands once they have spent any luck that they wish to.
    pub(super) fn try_luck(
        &mut self,
        task: &Task,
        chance: i32,
        roll: (Graded, Option<Standing>),
        luck: Option<Luck>,
    ) -> Graded {
        let Some(luck) = luck else { return roll.0 };
        let Some((second @ (throw, level, _), points)) = self.spend_luck(task.of, chance, roll, luck, false) else {
            return roll.0;
        };
        self.tell(|me| {
            (
                format!(
                    "{me} spends one of their {points} ({} left) to {}: {throw}: {level}.",
                    me.left(points),
                    luck.does()
                ),
                seen!("{} spends luck to {}: {}.", me, luck.does(), level),
            )
        });
        second
    }

    /// Rolls with a luck point in hand, and leaves the roll that stands for the caller to tell.
    pub(crate) fn gamble(
        &mut self,
        (of, purpose): (Name, &dyn Display),
        (chance, handicap): (i32, Handicap),
        rival: Option<Standing>,
        luck: Luck,
    ) -> Graded {
        let first @ (throw, level, _) =
            self.rules.checks.try_with(luck, self.chance, self.setting.ask(purpose), (chance, handicap), rival);
        let Some((second, points)) = self.spend_luck(of, chance, (first, rival), luck, rival.is_some()) else {
            return first;
        };
        self.tell(|me| {
            let (left, does) = (me.left(points), luck.does());
            (
                format!(
                    "{me} rolls {throw} for {of} ({level}), and spends one of their {points} ({left} left) to {does}."
                ),
                seen!("{} spends luck to {}.", me, does),
            )
        });
        second
    }
}
