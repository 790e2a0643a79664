//! What the solver and the simulator work on.

use std::hash::Hash;

use astragal_dice::chance::Chance;

use crate::{Limits, TooLarge};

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

    /// Whether the step from this state counts toward [`Solution::mean_steps`](crate::Solution::mean_steps).
    fn counts(&self, _state: &Self::State) -> bool {
        true
    }

    /// Up to what number of counted steps [`Solution::by_count`](crate::Solution::by_count) tells the ends apart.
    /// A count that matters only at the end costs far less here than in the state.
    fn counts_up_to(&self) -> usize {
        0
    }

    /// The outcomes of the step from this state, if the procedure can work them out better than by enumerating its
    /// rolls: as when the step plays another procedure through, which can be solved by itself.
    fn leap(&self, _state: &Self::State, _limits: Limits) -> Result<Option<Leap<Self>>, TooLarge> {
        Ok(None)
    }
}

/// The outcomes of one step.
pub struct Leap<P: Procedure + ?Sized> {
    /// Each state that it can lead to, with its stage and probability.
    pub landings: Vec<(P::State, Option<P::Stage>, f64)>,
    pub cut_off: f64,
    /// The work that it took, which counts against the limits.
    pub branches: u64,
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
