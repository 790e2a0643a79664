//! One character's check, and the luck that may mend it.

use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use super::levels::FACES;
use super::task::Prospect;
use super::{Checks, Graded, Standing, Task};
use crate::characters::AttributeName;
use crate::condition::Mark;
use crate::{Actor, Name, Note, Outcome, UNABLE};

/// A check that the game master calls for.
#[derive(Clone, Debug)]
pub struct Check {
    pub task: Task,
    /// What a luck point is to do, should the roll fail.
    pub luck: Option<Luck>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct LuckPoints {
    /// The attribute that counts luck points.
    pub attribute: AttributeName,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Luck {
    Reroll,
    /// Read the tens as the units, and the units as the tens.
    Swap,
}

impl Checks {
    /// The attribute that is spent as luck, if any is.
    pub fn luck(&self) -> Option<Name> {
        self.luck.as_ref().map(|luck| luck.attribute.0)
    }
}

pub(super) fn swapped(face: i64) -> i64 {
    if face == FACES as i64 { face } else { face % 10 * 10 + face / 10 }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// The outcome for someone who must act and is down.
    pub(crate) fn unable(&mut self) -> Option<Outcome> {
        if self.condition.dead {
            return Some(self.decline(UNABLE, |me| format!("{me} is dead.")));
        }
        let reason = self.figure().why_down()?;
        Some(self.decline(UNABLE, |me| format!("{me} cannot act: {reason}.")))
    }

    /// The outcome for someone who cannot set about a task. A multiple is rolled even for those who are down.
    pub(super) fn unfit_for(&mut self, &Task { of, times, .. }: &Task) -> Option<Outcome> {
        (times.is_none() || self.condition.dead).then(|| self.unable()).flatten().or_else(|| {
            let why = |me: crate::Figure| format!("{me} has not learnt {of}, and cannot use it untaught.");
            self.figure().has_yet_to_learn(of).then(|| self.decline(UNABLE, why))
        })
    }

    pub(crate) fn check(&mut self, check: &Check) -> Outcome {
        if let Some(unable) = self.unfit_for(&check.task) {
            return unable;
        }
        let (level, chance) = self.try_task(&check.task, check.luck);
        self.conclude_alone(&check.task, chance, level);
        level.as_str()
    }

    /// The level that a task comes to, and the chance if it was rolled for.
    pub(super) fn try_task(&mut self, task: &Task, luck: Option<Luck>) -> (Name, Option<i32>) {
        match self.figure().prospect(task) {
            Prospect::Roll(chance) => (self.roll_task(task, chance, luck), Some(chance)),
            Prospect::Settled { succeeds, .. } => {
                let level = self.rules.checks.plain(succeeds);
                self.tell(|me| format!("{me}, {}: no roll: {level}.", me.working(task)));
                (level, None)
            }
        }
    }

    fn roll_task(&mut self, task: &Task, chance: i32, luck: Option<Luck>) -> Name {
        let (ask, handicap) = (self.setting.ask(&task.of), self.figure().handicap());
        let first = luck.map(|_| self.rules.checks.first_try(self.chance, ask, chance, handicap));
        let (throw, level) =
            first.map_or_else(|| self.grade(task.of, &task.of, chance), |(throw, level, _)| (throw, level));
        self.tell(|me| format!("{me}, {}: {throw}: {level}.", me.working(task)));
        let Some(first) = first else { return level };
        let (throw, level, _) = self.try_luck(task, chance, (first, None), luck);
        self.heed_roll(throw, Some(task.of));
        level
    }

    /// A roll as it stands once they have spent any luck that they wish to, and that would help against its rival.
    pub(super) fn try_luck(
        &mut self,
        task: &Task,
        chance: i32,
        (first, rival): (Graded, Option<Standing>),
        luck: Option<Luck>,
    ) -> Graded {
        let checks = &self.setting.rules.checks;
        let Some((luck, points)) = luck.zip(checks.luck()).filter(|_| !checks.prevails(first, rival)) else {
            return first;
        };
        if self.figure().left(points) == 0 {
            self.tell(|me| format!("{me} has no {points} left."));
            return first;
        }
        let again = format_args!("{} again", task.of);
        let Some(second) = checks.second_try(self.chance, self.setting.ask(&again), chance, (first, rival), luck)
        else {
            self.tell(|me| format!("Swapping the digits would not help, so {me} spends no {points}."));
            return first;
        };
        self.condition.add_mark(Mark::Spent(points), 1);
        self.tell(|me| {
            let how = if luck == Luck::Swap { "swap the digits" } else { "roll again" };
            format!(
                "{me} spends one of their {points} ({} left) to {how}: {}: {}.",
                me.left(points),
                second.0,
                second.1
            )
        });
        second
    }
}
