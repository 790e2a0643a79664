//! One d100 for a whole group.

use astragal_dice::chance::{Chance, Log};

use super::levels::{FACES, Scale};
use super::task::Prospect;
use super::{Luck, Task};
use crate::{Name, Note, Outcome, Troupe, UNABLE};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    /// The best of them rolls for all.
    Team,
    /// The worst of them does.
    Inverse,
    /// Each reads the one roll against their own chance.
    Sorting,
}

impl<C: Chance, L: Log<(usize, Note)>> Troupe<'_, C, L> {
    /// Those who cannot set about the task take no part.
    pub(super) fn roll_as_group(&mut self, kind: Group, tasks: &[Task], luck: Option<Luck>) -> Outcome {
        let is_fit = |part: &usize| self.with(*part, |actor| actor.unfit_for(&tasks[*part])).is_none();
        let able: Vec<_> = (0..tasks.len()).filter(is_fit).collect();
        let promise = |part: &&usize| match self.figure(**part).prospect(&tasks[**part]) {
            Prospect::Roll(chance) => i64::from(chance - self.figure(**part).handicap().add),
            Prospect::Settled { succeeds, .. } => i64::from(if succeeds { i32::MAX } else { i32::MIN }),
        };
        let (roller, which) = match kind {
            Group::Sorting if !able.is_empty() => return self.sort(&able, tasks),
            Group::Team => (able.iter().min_by_key(|part| -promise(part)), "best"),
            _ => (able.iter().min_by_key(promise), "worst"),
        };
        let Some(&roller) = roller else { return UNABLE };
        self.with(roller, |actor| {
            actor.tell(|me| format!("{me}, as the {which} of them, rolls for all."));
            let (level, chance) = actor.try_task(&tasks[roller], luck);
            actor.conclude_alone(&tasks[roller], chance, level);
            level.as_str()
        })
    }

    /// The outcome is how many succeed: "2 of 3".
    fn sort(&mut self, able: &[usize], tasks: &[Task]) -> Outcome {
        let (setting, _) = self.parts[able[0]];
        let checks = &setting.rules.checks;
        let scale = |part: &usize| {
            let me = self.figure(*part);
            me.prospect(&tasks[*part]).chance().map(|chance| (chance, checks.scale(chance, me.handicap())))
        };
        let scales: Vec<_> = able.iter().map(scale).collect();
        // Faces that nobody tells apart are one band, known by its lowest.
        let read = |scale: &Scale, face| (scale.level(face), scale.throw(face).sprung);
        let alike = |face: &i64| scales.iter().flatten().all(|(_, scale)| read(scale, *face) == read(scale, face - 1));
        let edges: Vec<_> = (2..=FACES as i64).filter(|face| !alike(face)).collect();
        let band = |face| edges.iter().copied().rfind(|edge| *edge <= face).unwrap_or(1);
        let is_rolled = scales.iter().any(Option::is_some);
        let rolled = is_rolled.then(|| self.chance.d100(setting.ask(&"the group"), band));

        let mut successes = 0;
        for (&part, scale) in able.iter().zip(&scales) {
            let task = &tasks[part];
            let level = self.with(part, |actor| {
                let Some(((chance, scale), rolled)) = scale.as_ref().zip(rolled) else {
                    return actor.try_task(task, None).0;
                };
                let level = scale.level(rolled.outcome);
                actor.tell(|me| format!("{me}, {}: {}: {level}.", me.working(task), scale.throw(rolled.total)));
                actor.heed_roll(scale.throw(rolled.outcome), Some(task.of));
                actor.conclude_alone(task, Some(*chance), level);
                level
            });
            successes += usize::from(checks.levels[level].succeeds);
        }
        Name::new(&format!("{successes} of {}", tasks.len())).as_str()
    }
}
