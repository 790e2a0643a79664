//! One d100 for a whole group.

use astragal_dice::chance::{Chance, Log};

use super::levels::{FACES, Scale};
use super::task::Prospect;
use super::{Check, Luck};
use crate::formula::{ratio, scope};
use crate::{Name, Note, Outcome, Troupe, UNABLE, seen};

scope!(OfCrowd, personal: false, "crowd");

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    /// The best of them rolls for all.
    Team,
    /// The worst of them does.
    Inverse,
    /// Each reads the one roll against their own chance.
    Sorting,
    /// The middle one rolls for a share of them, or of a crowd of so many like them.
    Proportional(Option<i32>),
}

fn share(some: impl std::fmt::Display, all: impl std::fmt::Display) -> Outcome {
    Name::new(&format!("{some} of {all}")).as_str()
}

impl<C: Chance, L: Log<(usize, Note)>> Troupe<'_, C, L> {
    /// Those who cannot set about the task take no part.
    pub(super) fn roll_as_group(&mut self, kind: Group, each: &[Check]) -> Outcome {
        let unfit: Vec<_> = (0..each.len()).map(|part| self.with(part, |it| it.unfit_for(&each[part].task))).collect();
        let mut able: Vec<_> = (0..each.len()).filter(|part| unfit[*part].is_none()).collect();
        if able.is_empty() {
            return unfit.into_iter().flatten().find(|outcome| *outcome != UNABLE).unwrap_or(UNABLE);
        }
        let promise = |part: &usize| match self.figure(*part).prospect(&each[*part].task) {
            Prospect::Roll(chance) => i64::from(chance - self.figure(*part).weariness().add),
            Prospect::Settled { succeeds, .. } => i64::from(if succeeds { i32::MAX } else { i32::MIN }),
        };
        let (place, sense, which) = match kind {
            Group::Sorting => return self.sort(&able, each),
            Group::Team => (0, -1, "best"),
            Group::Inverse => (0, 1, "worst"),
            Group::Proportional(_) => ((able.len() - 1) / 2, 1, "most typical"),
        };
        able.sort_by_cached_key(|part| sense * promise(part));
        let Check { task, luck } = &each[able[place]];
        self.with(able[place], |actor| {
            if able.len() > 1 || !matches!(kind, Group::Proportional(_)) {
                actor.tell(|me| seen!("{}, as the {} of them, rolls for all.", me, which));
            }
            let (level, chance) = actor.try_task(task, *luck);
            actor.conclude_alone(task, chance, level);
            let Group::Proportional(crowd) = kind else { return level.as_str() };
            let (checks, trying) = (&actor.rules.checks, crowd.unwrap_or(able.len() as i32));
            let succeed = match chance {
                Some(_) => checks.crowds.get(level).map_or(0, |share| share.given(&[ratio(trying)]).clamp(0, trying)),
                None => trying * i32::from(checks.levels[level].succeeds),
            };
            let outcome = share(succeed, crowd.unwrap_or(each.len() as i32));
            actor.tell(|_| format!("That is {outcome} who succeed, the ablest first."));
            outcome
        })
    }

    /// The outcome is how many succeed: "2 of 3".
    ///
    /// Luck mends the roll only for whoever spends it.
    fn sort(&mut self, able: &[usize], each: &[Check]) -> Outcome {
        let (setting, _) = self.parts[able[0]];
        let checks = &setting.rules.checks;
        let scale = |part: &usize| {
            let (me, task) = (self.figure(*part), &each[*part].task);
            me.prospect(task).chance().map(|chance| (chance, checks.scale(chance, me.handicap_for(task))))
        };
        let scales: Vec<_> = able.iter().map(scale).collect();
        // Faces that nobody tells apart are one band, known by its lowest.
        let read = |scale: &Scale, face| (scale.level(face), scale.throw(face).sprung);
        let alike = |face: &i64| scales.iter().flatten().all(|(_, scale)| read(scale, *face) == read(scale, face - 1));
        let swaps = each.iter().any(|check| check.luck == Some(Luck::Swap));
        let edges: Vec<_> = (2..=FACES as i64).filter(|face| swaps || !alike(face)).collect();
        let band = |face| edges.iter().copied().rfind(|edge| *edge <= face).unwrap_or(1);
        let is_rolled = scales.iter().any(Option::is_some);
        let rolled = is_rolled.then(|| self.chance.d100(setting.ask(&"the group"), band));

        let mut successes = 0;
        for (&part, scale) in able.iter().zip(&scales) {
            let Check { task, luck } = &each[part];
            let level = self.with(part, |actor| {
                let Some(((chance, scale), rolled)) = scale.as_ref().zip(rolled) else {
                    return actor.try_task(task, None).0;
                };
                let level = scale.level(rolled.outcome);
                actor.tell(|me| {
                    (
                        format!("{me}, {}: {}: {level}.", me.working(task), scale.throw(rolled.total)),
                        seen!("{}, {}: {}.", me, task.of, level),
                    )
                });
                let (throw, level, _) = actor.try_luck(task, *chance, (scale.grade(rolled.outcome), None), *luck);
                actor.heed_roll(throw, Some(task.of));
                actor.conclude_alone(task, Some(*chance), level);
                level
            });
            successes += usize::from(checks.levels[level].succeeds);
        }
        share(successes, each.len())
    }
}
