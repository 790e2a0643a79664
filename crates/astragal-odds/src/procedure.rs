//! What the solver and the simulator work on.

use std::hash::Hash;

use astragal_dice::chance::Chance;

/// Something that happens one step at a time. `self` holds what is only read, and the state what changes.
pub trait Procedure {
    /// Equal states are solved once, so leave out whatever no longer matters, such as a count of rounds.
    type State: Clone + Eq + Hash;

    /// A measure of progress, such as the time, that never decreases along a run. The solver forgets each stage once
    /// it is past. Use `()` for a procedure that is all loops.
    type Stage: Ord + Copy;

    /// The first state and its stage, which is `None` if the procedure is already over.
    fn start(&self) -> (Self::State, Option<Self::Stage>);

    /// Takes one step and gives the new state's stage, or `None` when the procedure is over.
    ///
    /// The branches of a step's rolls multiply, and states merge only between steps, so short steps solve fastest.
    fn step(&self, state: &mut Self::State, chance: &mut impl Chance) -> Option<Self::Stage>;
}

/// Plays a procedure through and gives its last state.
#[inline]
pub fn run<P: Procedure>(procedure: &P, chance: &mut impl Chance) -> P::State {
    let (mut state, mut stage) = procedure.start();
    while stage.is_some() {
        stage = procedure.step(&mut state, chance);
    }
    state
}
