//! Which totals are possible, without the cost of finding how likely each is.

use super::Pool;
use super::sum::{Compound, Pairing, Part, Scale, Sum};
use crate::limits::MAX_EXPLOSIONS;

/// How many runs may be made in answering one question.
const MAX_WORK: usize = 2_000_000;

/// The totals of `sum` in ascending order; `None` if they are too scattered to list.
pub(super) fn list(sum: &Sum) -> Option<Runs> {
    Lister { work_left: MAX_WORK }.sum(sum)
}

/// Unbroken stretches of totals, first to last inclusive. Plain dice make a single one, however many they are.
type Runs = Vec<(i64, i64)>;

struct Lister {
    work_left: usize,
}

impl Lister {
    fn sum(&mut self, sum: &Sum) -> Option<Runs> {
        sum.terms.iter().try_fold(vec![(0, 0)], |so_far, term| {
            let mut runs = match &term.part {
                Part::Number(number) => vec![(*number, *number)],
                Part::Pool(pool) => self.pool(pool)?,
                Part::Compound(compound) => self.compound(compound)?,
            };
            if term.negative {
                runs.iter_mut().for_each(|run| *run = (-run.1, -run.0));
            }
            self.add(&so_far, &runs)
        })
    }

    fn compound(&mut self, compound: &Compound) -> Option<Runs> {
        match compound {
            Compound::Scaled(sum, scale) => {
                let runs = self.sum(sum)?;
                self.scaled(runs, *scale)
            }
            Compound::Pair(pairing, left, right) => {
                let (mut left, mut right) = (self.sum(left)?, self.sum(right)?);
                if *pairing == Pairing::Product {
                    (left, right) = (self.singly(&left)?, self.singly(&right)?);
                }
                self.pairs(&left, &right, |left, right| pairing.bounds(left, right))
            }
        }
    }

    fn scaled(&mut self, runs: Runs, scale: Scale) -> Option<Runs> {
        // Shrinking a run leaves it unbroken, but stretching it opens gaps.
        let runs = if scale.by.numerator > scale.by.denominator { self.singly(&runs)? } else { runs };
        Some(merged(runs.into_iter().map(|(low, high)| (scale.apply(low), scale.apply(high))).collect()))
    }

    /// The dropped dice can always match the worst one kept, so only the number kept matters.
    fn pool(&mut self, pool: &Pool) -> Option<Runs> {
        let die = die(pool);
        let mut runs = die.clone();
        for bit in (0..pool.kept().ilog2()).rev() {
            runs = self.add(&runs, &runs)?;
            if pool.kept() >> bit & 1 == 1 {
                runs = self.add(&runs, &die)?;
            }
        }
        Some(runs)
    }

    fn add(&mut self, left: &Runs, right: &Runs) -> Option<Runs> {
        self.pairs(left, right, |left, right| (left.0 + right.0, left.1 + right.1))
    }

    fn pairs(
        &mut self,
        left: &Runs,
        right: &Runs,
        join: impl Fn((i64, i64), (i64, i64)) -> (i64, i64),
    ) -> Option<Runs> {
        self.spend(left.len().checked_mul(right.len())?)?;
        let join = &join;
        Some(merged(left.iter().flat_map(|&left| right.iter().map(move |&right| join(left, right))).collect()))
    }

    /// The same totals, each as a run of its own.
    fn singly(&mut self, runs: &Runs) -> Option<Runs> {
        self.spend(runs.iter().map(|(low, high)| high - low + 1).sum::<i64>().try_into().ok()?)?;
        Some(runs.iter().flat_map(|&(low, high)| low..=high).map(|total| (total, total)).collect())
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.work_left = self.work_left.checked_sub(work)?;
        Some(())
    }
}

fn die(pool: &Pool) -> Runs {
    let mut runs = merged(pool.first_faces().map(|band| (band.low.into(), band.high.into())).collect());
    if pool.can_explode() {
        // A die never rests on its top face, until it has no explosions left.
        let (sides, last) = (i64::from(pool.sides), i64::from(MAX_EXPLOSIONS));
        runs.iter_mut().for_each(|run| run.1 = run.1.min(sides - 1));
        runs.retain(|(low, high)| low <= high);
        runs.extend((1..=last).map(|depth| (depth * sides + 1, (depth + 1) * sides - i64::from(depth < last))));
    }
    runs
}

fn merged(mut runs: Runs) -> Runs {
    runs.sort_unstable();
    runs.dedup_by(|next, run| {
        let touches = next.0 <= run.1 + 1;
        if touches {
            run.1 = run.1.max(next.1);
        }
        touches
    });
    runs
}
