//! One character's check.

use astragal_dice::chance::{Chance, Log};

use super::task::Prospect;
use super::{Luck, Task};
use crate::{Actor, Name, Note, Outcome, UNABLE, seen};

/// A check that the game master calls for.
#[derive(Clone, Debug)]
pub struct Check {
    pub task: Task,
    /// What a luck point is to do, should the roll fail.
    pub luck: Option<Luck>,
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// The outcome for someone who must act and is down.
    pub(crate) fn unable(&mut self) -> Option<Outcome> {
        if self.condition.dead {
            return Some(self.decline(UNABLE, |me| seen!("{} is dead.", me)));
        }
        let reason = self.figure().why_down().or_else(|| self.figure().retching())?;
        Some(self.decline(UNABLE, |me| seen!("{} cannot act: {}.", me, reason)))
    }

    /// The outcome for someone who cannot set about a task. A multiple is rolled even for those who are down.
    pub(super) fn unfit_for(&mut self, &Task { of, times, .. }: &Task) -> Option<Outcome> {
        (times.is_none() || self.condition.dead)
            .then(|| self.unable())
            .flatten()
            .or_else(|| {
                let why = |me: crate::Figure| format!("{me} has not learnt {of}, and cannot use it untaught.");
                self.figure().has_yet_to_learn(of).then(|| self.decline(UNABLE, why))
            })
            .or_else(|| self.strain_at(of))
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
                self.tell(|me| {
                    (format!("{me}, {}: no roll: {level}.", me.working(task)), seen!("{}, {}: {}.", me, task.of, level))
                });
                (level, None)
            }
        }
    }

    fn roll_task(&mut self, task: &Task, chance: i32, luck: Option<Luck>) -> Name {
        let (checks, ask, handicap) =
            (&self.rules.checks, self.setting.ask(&task.of), self.figure().handicap_for(task));
        let first = luck.map(|luck| checks.try_with(luck, self.chance, ask, (chance, handicap), None));
        let (mut throw, mut level) =
            first.map_or_else(|| checks.level(self.chance, ask, chance, handicap), |it| (it.0, it.1));
        self.tell(|me| {
            (format!("{me}, {}: {throw}: {level}.", me.working(task)), seen!("{}, {}: {}.", me, task.of, level))
        });
        if let Some(first) = first {
            (throw, level, _) = self.try_luck(task, chance, (first, None), luck);
        }
        self.heed_roll(throw, Some(task.of));
        level
    }
}
