//! A guess at the work in a procedure, from a few runs of it, so that a hopeless one is given up early.

use std::collections::BTreeMap;

use astragal_dice::chance::{Enumerating, Sampling};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::Procedure;

/// The steps that are sampled.
const STEPS: usize = 4096;
/// The states whose branches are counted, and the most that are counted of each.
const PROBES: usize = 16;
const WIDEST: u64 = 256;

/// How many kinds there are likely to be at the least, from how often each has been seen: Chao's estimator.
fn richness(sightings: impl Iterator<Item = u32> + Clone) -> u64 {
    let [once, twice] = [1, 2].map(|times| sightings.clone().filter(|seen| *seen == times).count() as u64);
    sightings.count() as u64 + once * once.saturating_sub(1) / (2 * (twice + 1))
}

/// The branches that solving would take. It errs low, as the states that a sample misses are the many rare ones.
pub fn least_branches<P: Procedure>(procedure: &P) -> u64 {
    let mut chance = Sampling::new(0, 0);
    let mut seen = BTreeMap::<_, IndexMap<P::State, u32, FxBuildHasher>>::new();
    let (mut state, mut stage) = procedure.start();
    for _ in 0..STEPS {
        *seen.entry(stage).or_default().entry(state.clone()).or_default() += 1;
        match stage {
            Some(_) => stage = procedure.step(&mut state, &mut chance),
            None => (state, stage) = procedure.start(),
        }
    }
    let ends = seen.remove(&None).map_or(0, |ends| richness(ends.values().copied()));
    let passed: u64 = seen.values().map(|stage| richness(stage.values().copied())).sum();

    // The states that were not seen are most like those that were seen once.
    let rare: Vec<_> = seen.values().flatten().filter(|(_, seen)| **seen == 1).map(|(state, _)| state).collect();
    let mut enumerating = Enumerating::with_budget(WIDEST * WIDEST);
    let width = |state: &&P::State| {
        let mut walk = enumerating.walk();
        let is_branch =
            |_: &u64| matches!(walk.next(|chance| procedure.step(&mut (*state).clone(), chance)), Ok(Some(_)));
        (0..WIDEST).take_while(is_branch).count() as u64
    };
    let widths: Vec<_> = rare.iter().step_by(rare.len() / PROBES + 1).map(width).collect();
    let mean_width = widths.iter().sum::<u64>() / widths.len().max(1) as u64;
    (passed * mean_width).max(ends)
}
