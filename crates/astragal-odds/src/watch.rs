//! Looking in on long work from another thread.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// Tells how far the solver or the simulator has got, and stops it. Clones watch the same work.
#[derive(Clone, Debug, Default)]
pub struct Watch {
    stop: Arc<AtomicBool>,
    /// What is done, and of how many trials; of none while solving.
    counts: Arc<[AtomicU64; 2]>,
}

/// How far some work has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The solver cannot know how many are left.
    Solving {
        states: u64,
    },
    Simulating {
        trials: u64,
        of: u64,
    },
}

impl Watch {
    /// One that stops once `flag` is raised, as by a signal.
    pub fn stopping_on(flag: Arc<AtomicBool>) -> Self {
        Self { stop: flag, ..Self::default() }
    }

    /// The solver gives up, and the simulator gives what it has.
    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    pub fn progress(&self) -> Progress {
        match self.counts.each_ref().map(|count| count.load(Relaxed)) {
            [states, 0] => Progress::Solving { states },
            [trials, of] => Progress::Simulating { trials, of },
        }
    }

    pub(crate) fn begin_simulating(&self, trials: u64) {
        self.counts[0].store(0, Relaxed);
        self.counts[1].store(trials, Relaxed);
    }

    /// Procedures that are solved side by side, or one inside another, add to one count.
    pub(crate) fn begin_solving(&self) {
        if self.counts[1].swap(0, Relaxed) > 0 {
            self.counts[0].store(0, Relaxed);
        }
    }

    /// Counts one more state or trial, where a thread has now done `done`. It reports seldom, as threads share the count.
    #[inline]
    pub(crate) fn tick(&self, done: u64) {
        const EVERY: u64 = 64;
        if done.is_multiple_of(EVERY) {
            self.counts[0].fetch_add(EVERY, Relaxed);
        }
    }
}
