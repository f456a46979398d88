//! Undirected networks: links from co-expression, centrality, clusters and a layout.

mod centrality;
mod clusters;
mod coexpression;
mod layout;

use std::cmp::Ordering;

use crate::math::order::arrange;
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

/// Equally strong links go by their ends.
pub fn strongest_first(links: &[Link]) -> Vec<Link> {
    sorted(links, &|a, b| b.score.abs().total_cmp(&a.score.abs()).then(a.ends.cmp(&b.ends)))
}

/// In the order of their ends, the strongest of those that have the same. A positive link beats an
/// equally strong negative one.
pub fn without_repeats(links: &[Link]) -> Vec<Link> {
    let mut links = sorted(links, &|a, b| {
        let by_size = || b.score.abs().total_cmp(&a.score.abs()).then(b.score.total_cmp(&a.score));
        a.ends.cmp(&b.ends).then_with(by_size)
    });
    links.dedup_by_key(|link| link.ends);
    links
}

fn sorted<T: Copy>(items: &[T], compare: &dyn Fn(&T, &T) -> Ordering) -> Vec<T> {
    let mut order: Vec<usize> = (0..items.len()).collect();
    arrange(&mut order, &|a, b| compare(&items[a], &items[b]));
    order.into_iter().map(|at| items[at]).collect()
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
        let mut neighbours: Vec<Vec<(usize, f64)>> = vec![Vec::new(); nodes];
        for &Link { ends: [a, b], score } in links {
            let weight = (score.abs() / largest).max(1e-100);
            neighbours[a].push((b, weight));
            neighbours[b].push((a, weight));
        }
        for list in &mut neighbours {
            *list = sorted(list, &|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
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
