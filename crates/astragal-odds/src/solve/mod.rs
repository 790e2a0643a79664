//! Exact odds, by carrying probability forward through the stages.

mod components;
mod cycle;
mod flow;
mod graph;
mod stages;
mod survey;

use astragal_dice::chance::{self, Enumerating};

use self::flow::Flow;
use self::graph::Graph;
use self::stages::{Place, Stages};
use crate::{Procedure, Watch};

/// A state less likely than this is dropped, so that a tail over ever later stages comes to an end.
const NEGLIGIBLE: f64 = 1e-30;
/// About how many steps of iteration over a loop take as long as running one branch.
const ITERATIONS_PER_BRANCH: u64 = 32;
/// Work that has come to so many branches is surveyed, and given up if it is bound to pass its limit.
const SURVEY_AFTER: u64 = 1 << 15;

/// How much to spend before giving up. It counts work rather than time, so every machine gives the same answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most branches to run, those of sub-rules included. Iteration over large loops is limited in proportion.
    pub branches: u64,
    /// The most states to hold at once, ends included.
    pub states: usize,
}

/// The exact odds of a procedure.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution<S> {
    /// Each state that it can end in, with its probability, in the order that they were first met.
    pub ends: Vec<(S, f64)>,
    /// For each end in turn, its probability after no counted step, after one, and so on to
    /// [`Procedure::counts_up_to`] or more.
    pub by_count: Vec<f64>,
    /// The probability that is in no end: of loops with no way out, negligible states and the tails of exploding dice.
    pub cut_off: f64,
    /// The mean number of steps. A run that is cut off counts those that it took until then.
    pub mean_steps: f64,
    /// How many states were expanded or are ends.
    pub states: usize,
    /// How many branches were run.
    pub branches: u64,
}

/// Why a procedure was not solved. [`simulate`](crate::simulate) it instead.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TooLarge {
    /// It needs more than [`Limits::branches`].
    #[error("exact odds would take too long")]
    Branches,
    /// It needs more than [`Limits::states`].
    #[error("exact odds would take too much memory")]
    States,
    /// It rolls these dice, which have no table of odds.
    #[error("{0} has too many totals for exact odds")]
    Dice(String),
    /// See [`Watch::stop`].
    #[error("it was stopped")]
    Stopped,
}

impl From<chance::TooLarge> for TooLarge {
    fn from(too_large: chance::TooLarge) -> Self {
        match too_large {
            chance::TooLarge::Branches => Self::Branches,
            chance::TooLarge::Dice(dice) => Self::Dice(dice),
        }
    }
}

/// Gives the probability of every way that a procedure can end.
///
/// Stages are taken in order. Within one, equal states are merged, each is expanded once, and loops are solved as
/// linear equations. Nothing depends on hash values, so the result is the same to the last bit each time.
pub fn solve<P: Procedure>(procedure: &P, limits: Limits, watch: &Watch) -> Result<Solution<P::State>, TooLarge> {
    watch.begin_solving();
    let (start, stage) = procedure.start();
    let mut stages = Stages::new(limits.states, procedure.counts_up_to() + 1);
    let place = stages.place(stage, &start)?;
    stages.add_probability(place, 0, 1.0);

    let mut solver = Solver {
        procedure,
        limits,
        watch,
        chance: Enumerating::with_budget(limits.branches),
        stages,
        scratch: start,
        graph: Graph::default(),
        exits: Vec::new(),
        flow: Flow::new(limits.branches.saturating_mul(ITERATIONS_PER_BRANCH)),
        solution: Solution {
            ends: Vec::new(),
            by_count: Vec::new(),
            cut_off: 0.0,
            mean_steps: 0.0,
            states: 0,
            branches: 0,
        },
    };
    while solver.stages.open_next() {
        solver.solution.cut_off += solver.stages.prune(NEGLIGIBLE);
        solver.expand()?;
        solver.carry_forward()?;
    }

    let (ends, by_count) = solver.stages.into_ends();
    let states = solver.solution.states + ends.len();
    Ok(Solution {
        ends,
        by_count,
        states,
        branches: solver.solution.branches + solver.chance.branches(),
        ..solver.solution
    })
}

/// Everything here is reused from stage to stage.
struct Solver<'a, P: Procedure> {
    procedure: &'a P,
    limits: Limits,
    watch: &'a Watch,
    chance: Enumerating,
    stages: Stages<P::Stage, P::State>,
    /// Each branch is run on this, so that only a new state need be cloned.
    scratch: P::State,
    /// The steps that stay within the open stage.
    graph: Graph,
    /// The steps that leave it. They wait until it is known how often the state that they leave is visited.
    exits: Vec<Exit>,
    flow: Flow,
    solution: Solution<P::State>,
}

struct Exit {
    from: u32,
    /// `None` for probability that the enumerator lost.
    to: Option<Place>,
    probability: f64,
}

impl<P: Procedure> Solver<'_, P> {
    /// Finds every step from every state of the open stage, including the states that those steps add to it.
    fn expand(&mut self) -> Result<(), TooLarge> {
        let Self { procedure, chance, stages, scratch, graph, exits, limits, watch, solution, .. } = self;
        graph.clear();
        while graph.len() < stages.open_states().len() {
            if watch.is_stopped() {
                return Err(TooLarge::Stopped);
            }
            let from = graph.len();
            watch.tick((solution.states + from + 1) as u64);
            let mut leaving = 0.0;
            let mut exit = |to, probability| {
                leaving += probability;
                exits.push(Exit { from: from as u32, to, probability });
            };

            let spent = chance.branches();
            let left = Limits { branches: limits.branches.saturating_sub(solution.branches), ..*limits };
            if let Some(leap) = procedure.leap(&stages.open_states()[from], left)? {
                solution.branches += leap.branches;
                for (state, stage, probability) in &leap.landings {
                    let place = stages.place(*stage, state)?;
                    match stages.index_if_open(place) {
                        Some(to) => graph.add_edge(to, *probability),
                        None => exit(Some(place), *probability),
                    }
                }
                exit(None, leap.cut_off);
                graph.finish_node(leaving);
                continue;
            }

            let mut walk = chance.walk();
            while let Some((stage, probability)) = walk.next(|chance| {
                scratch.clone_from(&stages.open_states()[from]);
                procedure.step(scratch, chance)
            })? {
                let place = stages.place(stage, scratch)?;
                match stages.index_if_open(place) {
                    Some(to) => graph.add_edge(to, probability),
                    None => exit(Some(place), probability),
                }
            }
            if walk.lost() > 0.0 {
                exit(None, walk.lost());
            }
            graph.finish_node(leaving);
            drop(walk);
            if (spent..chance.branches()).contains(&SURVEY_AFTER)
                && survey::least_branches(*procedure) > limits.branches
            {
                return Err(TooLarge::Branches);
            }
        }
        Ok(())
    }

    /// Moves all the probability of the open stage on to later stages and ends.
    fn carry_forward(&mut self) -> Result<(), TooLarge> {
        let Self { procedure, stages, graph, exits, flow, solution, .. } = self;
        let counted: Vec<_> = stages.open_states().map(|state| procedure.counts(state)).collect();
        let last = procedure.counts_up_to();
        // Short of the last count, a counted step leaves the graph and comes back into it at the next count.
        let uncounted = (last > 0).then(|| graph.without(&counted));
        let mut returning = vec![0.0; graph.len()];
        for count in 0..=last {
            let short = uncounted.as_ref().filter(|_| count < last);
            let entering =
                stages.open_probabilities(count).zip(&mut returning).map(|(new, old)| new + std::mem::take(old));
            solution.cut_off += flow.settle(short.unwrap_or(graph), entering)?;
            let visits = flow.visits();
            for from in (0..graph.len()).filter(|from| counted[*from]) {
                solution.mean_steps += visits[from];
                for edge in short.map_or(&[][..], |_| graph.edges(from)) {
                    returning[edge.to] += visits[from] * edge.probability;
                }
            }
            for &Exit { from, to, probability } in &*exits {
                let (carried, count) =
                    (visits[from as usize] * probability, count + usize::from(counted[from as usize]));
                match to {
                    Some(place) => stages.add_probability(place, count.min(last), carried),
                    None => solution.cut_off += carried,
                }
            }
        }
        solution.states += graph.len();
        exits.clear();
        Ok(())
    }
}
