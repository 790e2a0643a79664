//! One copy of each outcome of a sub-rule.

use std::hash::Hash;

use rustc_hash::FxHashSet;

/// Outcomes often come back as parts of keys and states. Where they hold shared values, equal ones that are the same
/// copy compare by address, and stay in the cache.
pub(super) struct Pool<T>(FxHashSet<T>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(FxHashSet::default())
    }
}

impl<T: Clone + Eq + Hash> Pool<T> {
    /// The first that was equal to this.
    pub fn share(&mut self, outcome: T) -> T {
        self.0.get(&outcome).cloned().unwrap_or_else(|| {
            self.0.insert(outcome.clone());
            outcome
        })
    }
}
