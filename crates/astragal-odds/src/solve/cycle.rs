//! How often each state is visited in a set whose states all lead to one another.

use super::TooLarge;
use super::graph::Graph;

/// Up to this many states, elimination is quicker than iteration.
const SMALL: usize = 100;
/// Up to this many, elimination is affordable when iteration proves slow, as it does on a long random walk.
const MEDIUM: usize = 1_500;
/// The sweeps after which iteration has proved slow.
const PATIENCE: u64 = 1_000;
/// Iteration ends when this share of the probability is still going round.
const TOLERANCE: f64 = 1e-18;

#[derive(Default)]
pub struct Cycle {
    /// The set's own steps, with its states numbered afresh.
    graph: Graph,
    /// The new number of each node of the whole stage. It is stale for those outside the set.
    numbers: Vec<usize>,
    /// Probability that has arrived at each state and is not yet counted in its visits.
    arrived: Vec<f64>,
    visits: Vec<f64>,
    /// Elimination's dense copy of the graph.
    matrix: Vec<f64>,
    /// How many more edges iteration may follow.
    budget: u64,
}

impl Cycle {
    pub fn new(budget: u64) -> Self {
        Self { budget, ..Self::default() }
    }

    /// Turns the `amounts` of `nodes` from probability into visits, and adds what flows out to the nodes beyond.
    /// Gives the probability that does not flow out.
    pub fn settle(&mut self, stage: &Graph, nodes: &[usize], amounts: &mut [f64]) -> Result<f64, TooLarge> {
        self.load(stage, nodes, amounts);
        let entering = self.arrived.iter().sum();
        let has_way_out = (0..nodes.len()).any(|state| self.graph.leaving(state) > 0.0);
        let left = if has_way_out { self.count_visits(entering)? } else { entering };

        // Visits overflow when the way out is so remote that it might as well not be there.
        if !self.visits.iter().all(|visits| visits.is_finite()) {
            nodes.iter().for_each(|&node| amounts[node] = 0.0);
            return Ok(entering);
        }
        for (&node, &visits) in nodes.iter().zip(&self.visits) {
            amounts[node] = visits;
            for edge in stage.edges(node).iter().filter(|edge| self.number(nodes, edge.to).is_none()) {
                amounts[edge.to] += visits * edge.probability;
            }
        }
        Ok(left)
    }

    fn number(&self, nodes: &[usize], node: usize) -> Option<usize> {
        Some(self.numbers[node]).filter(|&number| nodes.get(number) == Some(&node))
    }

    fn load(&mut self, stage: &Graph, nodes: &[usize], amounts: &[f64]) {
        self.numbers.resize(stage.len(), 0);
        nodes.iter().enumerate().for_each(|(number, &node)| self.numbers[node] = number);
        self.graph.clear();
        for &node in nodes {
            let mut leaving = stage.leaving(node);
            for edge in stage.edges(node) {
                match self.number(nodes, edge.to) {
                    Some(to) => self.graph.add_edge(to, edge.probability),
                    None => leaving += edge.probability,
                }
            }
            self.graph.finish_node(leaving);
        }
        self.arrived.clear();
        self.arrived.extend(nodes.iter().map(|&node| amounts[node]));
        self.visits.clear();
        self.visits.resize(nodes.len(), 0.0);
    }

    /// Fills in the visits, and gives the probability left uncounted.
    fn count_visits(&mut self, entering: f64) -> Result<f64, TooLarge> {
        let size = self.graph.len();
        if size > SMALL {
            let sweeps = if size > MEDIUM { u64::MAX } else { PATIENCE };
            if let Some(left) = self.iterate(sweeps, entering * TOLERANCE)? {
                return Ok(left);
            }
        }
        self.eliminate();
        Ok(0.0)
    }

    /// Gauss-Seidel: pushes probability round until no more than `enough` is left, and gives that; or `None` if the
    /// sweeps run out first.
    fn iterate(&mut self, sweeps: u64, enough: f64) -> Result<Option<f64>, TooLarge> {
        let Self { graph, arrived, visits, budget, .. } = self;
        let stays: Vec<f64> = (0..graph.len()).map(|state| graph.moving_on(state).recip()).collect();
        for _ in 0..sweeps {
            *budget = budget.checked_sub(graph.edge_count() as u64).ok_or(TooLarge::Branches)?;
            for (state, stay) in stays.iter().enumerate() {
                let more = arrived[state] * stay;
                visits[state] += more;
                graph.edges(state).iter().for_each(|edge| arrived[edge.to] += more * edge.probability);
                // What came straight back is already counted in the length of the stay.
                arrived[state] = 0.0;
            }
            let left = arrived.iter().sum();
            if left <= enough {
                return Ok(Some(left));
            }
        }
        Ok(None)
    }

    /// Removes states from the last to the first, rerouting what led to each, and then counts visits from the first
    /// to the last. As in Grassmann, Taksar and Heyman's method nothing is subtracted, so no pivoting is needed.
    fn eliminate(&mut self) {
        let Self { graph, arrived, visits, matrix, .. } = self;
        // A row is the probability of leaving, then that of going to each state.
        let (size, width) = (graph.len(), graph.len() + 1);
        matrix.clear();
        matrix.resize(size * width, 0.0);
        for (state, row) in matrix.chunks_exact_mut(width).enumerate() {
            row[0] = graph.leaving(state);
            graph.edges(state).iter().for_each(|edge| row[1 + edge.to] = edge.probability);
        }

        for state in (0..size).rev() {
            let (earlier, row) = matrix.split_at_mut(state * width);
            let onward = &row[..=state];
            let stay = onward.iter().sum::<f64>().recip();
            arrived[state] *= stay;
            let own = arrived[state];
            add_scaled(&mut arrived[..state], &onward[1..], own);
            for other in earlier.chunks_exact_mut(width).filter(|other| other[1 + state] > 0.0) {
                // From here on, the visits to `state` that each visit to the other brings.
                other[1 + state] *= stay;
                let brought = other[1 + state];
                add_scaled(other, onward, brought);
            }
        }
        for (state, row) in matrix.chunks_exact(width).enumerate() {
            let own = arrived[state];
            visits[state] += own;
            add_scaled(&mut arrived[state + 1..], &row[state + 2..], own);
        }
    }
}

fn add_scaled(sums: &mut [f64], terms: &[f64], scale: f64) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term * scale);
}
