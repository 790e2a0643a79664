//! How often each state of a stage is visited, given the probability that enters at each.

use super::TooLarge;
use super::components::Components;
use super::cycle::Cycle;
use super::graph::Graph;

pub struct Flow {
    /// For each node, the probability that has arrived; once it is settled, its mean number of visits.
    amounts: Vec<f64>,
    components: Components,
    cycle: Cycle,
}

impl Flow {
    /// `budget` is the most edges to follow while iterating, over all stages.
    pub fn new(budget: u64) -> Self {
        Self { amounts: Vec::new(), components: Components::default(), cycle: Cycle::new(budget) }
    }

    /// Works out the [visits](Self::visits), and gives the probability that never leaves the graph.
    pub fn settle(&mut self, graph: &Graph, entering: impl Iterator<Item = f64>) -> Result<f64, TooLarge> {
        let Self { amounts, components, cycle } = self;
        amounts.clear();
        amounts.extend(entering);
        if !graph.has_back_edge() {
            return Ok((0..graph.len()).map(|node| settle_alone(graph, node, amounts)).sum());
        }
        components
            .of(graph)
            .map(|component| match *component {
                [node] => Ok(settle_alone(graph, node, amounts)),
                _ => cycle.settle(graph, component, amounts),
            })
            .sum()
    }

    pub fn visits(&self) -> &[f64] {
        &self.amounts
    }
}

/// Settles a node that is in no loop but perhaps its own, and gives the probability that stays there for ever.
#[inline]
fn settle_alone(graph: &Graph, node: usize, amounts: &mut [f64]) -> f64 {
    let edges = graph.edges(node);
    if edges.iter().any(|edge| edge.to == node) {
        match graph.moving_on(node) {
            0.0 => return std::mem::take(&mut amounts[node]),
            moving_on => amounts[node] /= moving_on,
        }
    }
    for edge in edges.iter().filter(|edge| edge.to != node) {
        amounts[edge.to] += amounts[node] * edge.probability;
    }
    0.0
}
