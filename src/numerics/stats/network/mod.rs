//! Undirected networks: links from co-expression, centrality, clusters and a layout.

mod centrality;
mod clusters;
mod coexpression;
mod layout;

pub use centrality::{Centrality, centralities};
pub use clusters::{Clusters, louvain, modularity};
pub use coexpression::{Coexpression, FDR};
pub use layout::layout;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub ends: [usize; 2],
    /// Its size is the link's weight.
    pub score: f64,
}

/// Two nodes have at most one link, and no node links to itself.
pub struct Graph {
    /// For each node, its neighbours with the weights of their links, the strongest first.
    pub neighbours: Vec<Vec<(usize, f64)>>,
}

impl Graph {
    /// The largest weight becomes 1, so that no sum of weights overflows.
    pub fn new(nodes: usize, links: &[Link]) -> Self {
        let largest = links.iter().fold(0.0, |largest, link| link.score.abs().max(largest));
        let mut neighbours = vec![Vec::new(); nodes];
        for &Link { ends: [a, b], score } in links {
            let weight = (score.abs() / largest).max(1e-100);
            neighbours[a].push((b, weight));
            neighbours[b].push((a, weight));
        }
        for list in &mut neighbours {
            list.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        }
        Self { neighbours }
    }

    pub fn nodes(&self) -> usize {
        self.neighbours.len()
    }

    pub fn degree(&self, node: usize) -> usize {
        self.neighbours[node].len()
    }

    /// The total weight of a node's links.
    pub fn strength(&self, node: usize) -> f64 {
        self.neighbours[node].iter().map(|link| link.1).sum()
    }
}
