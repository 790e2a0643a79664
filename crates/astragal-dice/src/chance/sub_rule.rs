//! Parts of a rule that can be tabulated, and the log that they write to.

use std::hash::Hash;

use super::Chance;

/// Where a rule says what happened.
pub trait Log<N> {
    /// Adds a note, which is not even built unless the log keeps it.
    fn note(&mut self, note: impl FnOnce() -> N);
}

/// The log that keeps nothing and costs nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silent;

impl<N> Log<N> for Silent {
    #[inline]
    fn note(&mut self, _: impl FnOnce() -> N) {}
}

impl<N> Log<N> for Vec<N> {
    fn note(&mut self, note: impl FnOnce() -> N) {
        self.push(note());
    }
}

/// A part of a rule whose odds depend only on a small key, such as the net effect of one attack.
///
/// Run it through [`Chance::tabulated`]. It is a type rather than a closure so that it cannot capture anything that
/// its key leaves out. It may use other sub-rules, but must not come back to itself with the same key: use a loop.
pub trait SubRule: 'static {
    /// What stays the same from one call to the next.
    type Rules: ?Sized;
    /// Everything else that the outcome depends on.
    type Key: Clone + Eq + Hash + 'static;
    /// The net effect. The fewer there are, the more a table saves.
    type Outcome: Clone + Eq + Hash + 'static;
    /// What it writes to the log.
    type Note;

    /// The rule itself. `who` is for naming rolls, and must not affect the outcome.
    fn run(
        rules: &Self::Rules,
        key: &Self::Key,
        who: &str,
        chance: &mut impl Chance,
        log: &mut impl Log<Self::Note>,
    ) -> Self::Outcome;
}
