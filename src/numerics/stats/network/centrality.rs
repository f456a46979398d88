//! How central each node is. Every link counts as one step, whatever its weight.

use super::Graph;
use crate::error::Result;
use crate::job::Job;

/// Each block of this many starting nodes keeps one sum for every node.
const SOURCES_AT_ONCE: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
pub struct Centrality {
    /// The share of the shortest paths between other nodes that pass through this one.
    pub betweenness: f64,
    /// The mean, over the other nodes, of one over the distance: 0 for one that cannot be reached.
    pub closeness: f64,
    /// The share of the pairs of its neighbours that are linked; 0 without a pair.
    pub clustering: f64,
}

/// By Brandes's (2001) accumulation over one breadth-first search from each node.
pub fn centralities(graph: &Graph, job: &Job) -> Result<Vec<Centrality>> {
    let nodes = graph.nodes();
    let others = nodes.saturating_sub(1).max(1) as f64;
    let scratch = || (vec![Visit::NONE; nodes], Vec::with_capacity(nodes));
    let blocks = job.map_blocks(nodes, SOURCES_AT_ONCE, scratch, |(visits, order), sources| {
        let mut through = vec![0.0; nodes];
        let own = sources.map(|source| {
            search(graph, source, visits, order);
            let (mut nearness, mut closed) = (0.0, 0);
            for &node in order[1..].iter().rev() {
                let Visit { distance, paths, dependency } = visits[node];
                let share = (1.0 + dependency) / paths;
                for &(other, _) in &graph.neighbours[node] {
                    let other = &mut visits[other];
                    if other.distance + 1 == distance {
                        other.dependency += other.paths * share;
                    }
                    closed += usize::from(distance == 1 && other.distance == 1);
                }
                through[node] += dependency;
                nearness += f64::from(distance).recip();
            }
            let pairs = graph.degree(source) * graph.degree(source).saturating_sub(1);
            let clustering = closed as f64 / pairs.max(1) as f64;
            Centrality { betweenness: 0.0, closeness: nearness / others, clustering }
        });
        (own.collect::<Vec<_>>(), through)
    })?;
    let mut all: Vec<Centrality> = blocks.iter().flat_map(|block| block.0.clone()).collect();
    let pairs = others * (others - 1.0).max(1.0);
    for (_, through) in &blocks {
        all.iter_mut().zip(through).for_each(|(node, paths)| node.betweenness += paths / pairs);
    }
    Ok(all)
}

#[derive(Clone, Copy)]
struct Visit {
    distance: u32,
    /// How many shortest paths lead here.
    paths: f64,
    /// How much the shortest paths to all further nodes rely on this one.
    dependency: f64,
}

impl Visit {
    const NONE: Self = Self { distance: u32::MAX, paths: 0.0, dependency: 0.0 };
}

/// Leaves in `order` the nodes that `source` reaches, the nearest first.
fn search(graph: &Graph, source: usize, visits: &mut [Visit], order: &mut Vec<usize>) {
    order.drain(..).for_each(|node| visits[node] = Visit::NONE);
    visits[source] = Visit { distance: 0, paths: 1.0, dependency: 0.0 };
    order.push(source);
    let mut done = 0;
    while let Some(&node) = order.get(done) {
        let here = visits[node];
        for &(other, _) in &graph.neighbours[node] {
            if visits[other].distance == u32::MAX {
                visits[other].distance = here.distance + 1;
                order.push(other);
            }
            if visits[other].distance > here.distance {
                visits[other].paths += here.paths;
            }
        }
        done += 1;
    }
}
