//! The steps among a set of states, numbered from zero.

/// A sparse matrix of probabilities, built a node at a time.
#[derive(Default)]
pub struct Graph {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// Where the edges of the node being built start.
    start: usize,
    /// The latest edge into each node, by which branches with the same result become one edge.
    latest: Vec<usize>,
    has_back_edge: bool,
}

struct Node {
    start: usize,
    end: usize,
    leaving: f64,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: usize,
    pub probability: f64,
}

impl Graph {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.edges.clear();
        self.latest.clear();
        (self.start, self.has_back_edge) = (0, false);
    }

    /// Adds an edge from the node being built, which is number [`len`](Self::len).
    #[inline]
    pub fn add_edge(&mut self, to: usize, probability: f64) {
        if to >= self.latest.len() {
            self.latest.resize(to + 1, usize::MAX);
        }
        if (self.start..self.edges.len()).contains(&self.latest[to]) {
            self.edges[self.latest[to]].probability += probability;
        } else {
            self.latest[to] = self.edges.len();
            self.edges.push(Edge { to, probability });
            self.has_back_edge |= to < self.len();
        }
    }

    /// Finishes the node being built. `leaving` is the probability that its step leaves the graph.
    #[inline]
    pub fn finish_node(&mut self, leaving: f64) {
        self.nodes.push(Node { start: self.start, end: self.edges.len(), leaving });
        self.start = self.edges.len();
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The same, but every step from the nodes marked in `leavers` leaves the graph.
    pub fn without(&self, leavers: &[bool]) -> Self {
        let mut graph = Self::default();
        for (node, leaves) in leavers.iter().enumerate() {
            for edge in self.edges(node).iter().filter(|_| !leaves) {
                graph.add_edge(edge.to, edge.probability);
            }
            graph.finish_node(if *leaves { 1.0 } else { self.leaving(node) });
        }
        graph
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// Whether any edge leads to a lower-numbered node.
    pub fn has_back_edge(&self) -> bool {
        self.has_back_edge
    }

    #[inline]
    pub fn edges(&self, node: usize) -> &[Edge] {
        &self.edges[self.nodes[node].start..self.nodes[node].end]
    }

    #[inline]
    pub fn leaving(&self, node: usize) -> f64 {
        self.nodes[node].leaving
    }

    /// The probability that a step from `node` goes anywhere else. It is summed, since taking the chance of staying
    /// from one would lose precision just where it matters.
    #[inline]
    pub fn moving_on(&self, node: usize) -> f64 {
        let others = self.edges(node).iter().filter(|edge| edge.to != node);
        others.fold(self.leaving(node), |sum, edge| sum + edge.probability)
    }
}
