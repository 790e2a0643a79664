//! Strongly connected components by Tarjan's algorithm, without recursion, since a path may be a million states long.

use super::graph::Graph;

const UNSEEN: usize = usize::MAX;
/// Above every height on the stack, so that an edge into a finished component lowers nothing.
const FINISHED: usize = usize::MAX - 1;

#[derive(Default)]
pub struct Components {
    /// The nodes, component by component, with each component after all that it leads to.
    nodes: Vec<usize>,
    /// Where each component starts in `nodes`, and where the last ends.
    bounds: Vec<usize>,
    /// Nodes that are seen but in no component yet.
    stack: Vec<usize>,
    /// Each node's height on that stack.
    heights: Vec<usize>,
    path: Vec<Visit>,
}

struct Visit {
    node: usize,
    edges_done: usize,
    /// The lowest height on the stack that the node is known to reach.
    lowest: usize,
}

impl Components {
    /// The components of `graph`, each before all that it leads to.
    pub fn of(&mut self, graph: &Graph) -> impl Iterator<Item = &[usize]> {
        self.nodes.clear();
        self.bounds.clear();
        self.bounds.push(0);
        self.heights.clear();
        self.heights.resize(graph.len(), UNSEEN);
        for root in 0..graph.len() {
            if self.heights[root] == UNSEEN {
                self.search(graph, root);
            }
        }
        self.bounds.windows(2).rev().map(|bounds| &self.nodes[bounds[0]..bounds[1]])
    }

    fn search(&mut self, graph: &Graph, root: usize) {
        let mut visit = self.enter(root);
        loop {
            while let Some(edge) = graph.edges(visit.node).get(visit.edges_done) {
                visit.edges_done += 1;
                match self.heights[edge.to] {
                    UNSEEN => {
                        self.path.push(visit);
                        visit = self.enter(edge.to);
                    }
                    height => visit.lowest = visit.lowest.min(height),
                }
            }
            if visit.lowest == self.heights[visit.node] {
                self.finish_component(visit.lowest);
            }
            let Some(parent) = self.path.pop() else { return };
            visit = Visit { lowest: parent.lowest.min(visit.lowest), ..parent };
        }
    }

    fn enter(&mut self, node: usize) -> Visit {
        self.heights[node] = self.stack.len();
        self.stack.push(node);
        Visit { node, edges_done: 0, lowest: self.heights[node] }
    }

    fn finish_component(&mut self, height: usize) {
        for node in self.stack.drain(height..) {
            self.heights[node] = FINISHED;
            self.nodes.push(node);
        }
        self.bounds.push(self.nodes.len());
    }
}
