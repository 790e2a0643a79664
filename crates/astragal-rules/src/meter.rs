//! Progress toward something whose rate can change on the way.

use serde::{Deserialize, Serialize};

/// Divisible by most spans and distances, so that filling is exact; and small enough to survive in JSON.
const FULL: u64 = 720_720 * 10_u64.pow(10);

/// A fraction of the way to the next roll or recovery. Half of a 10 km interval carries over as half of a 5 km one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Meter(u64);

fn weight(whole: i64) -> u64 {
    FULL.div_ceil(whole.max(1) as u64)
}

impl Meter {
    /// Adds `units`, of which `whole` would fill it from empty.
    pub fn fill(&mut self, units: i64, whole: i64) {
        self.0 = self.0.saturating_add(weight(whole).saturating_mul(units as u64));
    }

    /// How many more units would fill it, at that rate.
    pub fn left(self, whole: i64) -> i64 {
        FULL.saturating_sub(self.0).div_ceil(weight(whole)) as i64
    }

    pub fn is_full(self) -> bool {
        self.0 >= FULL
    }

    /// Takes one whole off, and keeps what ran over.
    pub fn spend(&mut self) {
        self.0 = self.0.saturating_sub(FULL);
    }

    pub fn empty(&mut self) {
        self.0 = 0;
    }
}
