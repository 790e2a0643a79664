//! Estimating odds by many trials.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{iter, panic, thread};

use astragal_dice::chance::Sampling;

use crate::Watch;

/// Trials are dealt into this many batches, each with its own dice and tally, however many threads share them.
/// More would balance the threads better, but a sub-rule has to prove hot in each batch before its table is used.
const BATCHES: u64 = 64;

/// What is counted over trials.
pub trait Tally: Default + Send {
    /// Adds the counts of later trials. Tallies are always merged in the same order, so sums of floats repeat exactly.
    fn merge(&mut self, other: Self);
}

impl Tally for u64 {
    fn merge(&mut self, other: Self) {
        *self += other;
    }
}

/// How to simulate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trials {
    /// How many trials to run.
    pub count: u64,
    /// The same seed and count give the same answer.
    pub seed: u64,
    /// The most threads to use; `None` for one on each core. It does not affect the answer.
    pub threads: Option<usize>,
}

/// Runs `trial` many times, in parallel, and gives the total of what it tallies and how many trials were run,
/// which is all of them unless it was stopped.
///
/// Trials share their tables of sub-rules, so all must use the same rules. Each has a stream of dice to itself, so two
/// simulations with one seed meet the same luck for as long as they roll alike.
pub fn simulate<T: Tally>(trials: Trials, watch: &Watch, trial: impl Fn(&mut Sampling, &mut T) + Sync) -> (T, u64) {
    watch.begin_simulating(trials.count);
    let batches = trials.count.min(BATCHES);
    let next_batch = AtomicU64::new(0);
    let work = || -> (Vec<(u64, T)>, u64) {
        let (mut chance, mut done) = (Sampling::new(trials.seed, 0), 0);
        let run_batch = |batch| {
            chance.restart(trials.seed, batch);
            let mut tally = T::default();
            for number in (batch..trials.count).step_by(batches as usize) {
                chance.switch(trials.seed, number);
                trial(&mut chance, &mut tally);
                done += 1;
                watch.tick(done);
                if watch.is_stopped() {
                    break;
                }
            }
            (batch, tally)
        };
        let claimed = iter::repeat_with(|| next_batch.fetch_add(1, Ordering::Relaxed));
        // The first batch is begun whatever happens, so that there is an answer.
        let is_wanted = |&batch: &u64| batch < batches && (batch == 0 || !watch.is_stopped());
        (claimed.take_while(is_wanted).map(run_batch).collect(), done)
    };

    let threads = trials.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
    let (mut tallies, done) = thread::scope(|scope| {
        // This thread works too, and takes up the share of any that the system refuses to start.
        let others: Vec<_> = (1..threads.min(batches as usize))
            .filter_map(|_| thread::Builder::new().spawn_scoped(scope, work).ok())
            .collect();
        let (mut tallies, mut done) = work();
        for other in others {
            let (theirs, more) = other.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
            tallies.extend(theirs);
            done += more;
        }
        (tallies, done)
    });

    tallies.sort_by_key(|&(batch, _)| batch);
    let mut total = T::default();
    tallies.into_iter().for_each(|(_, tally)| total.merge(tally));
    (total, done)
}

/// Half the width of the 95% interval for a probability estimated from `trials`, at its widest (near one half).
pub fn margin(trials: u64) -> f64 {
    const Z_95: f64 = 1.959_963_984_540_054;
    (Z_95 * 0.5 / (trials as f64).sqrt()).min(1.0)
}
