//! Clusters of high modularity, by the Louvain method (Blondel et al. 2008).

use rand::seq::SliceRandom;

use super::Graph;
use crate::error::Result;
use crate::job::{Job, Random};
use crate::math::order::{arrange, descending};

/// The method depends on the order of the nodes, so the best of this many orders is kept.
const STARTS: usize = 20;

#[derive(Clone, Debug)]
pub struct Clusters {
    /// For each node. Clusters are numbered from 0, the largest first.
    pub of_node: Vec<usize>,
    /// Of each cluster, in rising order. A cluster is always connected.
    pub members: Vec<Vec<usize>>,
    pub modularity: f64,
}

pub fn louvain(graph: &Graph, job: &Job) -> Result<Clusters> {
    let start = |_: &mut (), start: usize| {
        connected_parts(graph, &climb(graph, &mut job.random("louvain", start as u64)))
    };
    let mut tries = job.map(STARTS, || (), start)?;
    // The margin keeps rounding from choosing between equally good answers.
    let better = |best: usize, at: usize| {
        if tries[at].modularity > tries[best].modularity + 1e-12 { at } else { best }
    };
    let best = (0..STARTS).fold(0, better);
    Ok(tries.swap_remove(best))
}

/// The share of the weight that lies within clusters, less the share expected of random links
/// between nodes of the same strengths (Newman 2004). 0 without links.
pub fn modularity(graph: &Graph, clusters: &[usize]) -> f64 {
    let (mut totals, mut within) = (vec![0.0; graph.nodes()], 0.0);
    for (neighbours, &cluster) in graph.neighbours.iter().zip(clusters) {
        for &(other, weight) in neighbours {
            totals[cluster] += weight;
            within += if clusters[other] == cluster { weight } else { 0.0 };
        }
    }
    let all = totals.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    within / all - totals.iter().map(|total| (total / all).powi(2)).sum::<f64>()
}

/// Moves nodes, then the groups that they formed, and so on; then again from that result, which
/// frees the nodes that were merged too early.
fn climb(graph: &Graph, random: &mut Random) -> Vec<usize> {
    let mut clusters: Vec<usize> = (0..graph.nodes()).collect();
    while move_nodes(graph, &mut clusters, random) {
        loop {
            let merged = merge(graph, &mut clusters);
            let mut groups: Vec<usize> = (0..merged.nodes()).collect();
            if !move_nodes(&merged, &mut groups, random) {
                break;
            }
            clusters.iter_mut().for_each(|cluster| *cluster = groups[*cluster]);
        }
    }
    clusters
}

/// The weight of the links to each cluster, with a list of the clusters that have any.
struct Tally {
    weights: Vec<f64>,
    touched: Vec<usize>,
}

impl Tally {
    fn new(clusters: usize) -> Self {
        Self { weights: vec![0.0; clusters], touched: Vec::new() }
    }

    fn add(&mut self, cluster: usize, weight: f64) {
        if self.weights[cluster] == 0.0 {
            self.touched.push(cluster);
        }
        self.weights[cluster] += weight;
    }

    fn drain(&mut self) -> impl Iterator<Item = (usize, f64)> {
        self.touched.drain(..).map(|cluster| (cluster, std::mem::take(&mut self.weights[cluster])))
    }
}

/// Puts each node in the neighbouring cluster where it adds most, until none moves. True if any did.
fn move_nodes(graph: &Graph, clusters: &mut [usize], random: &mut Random) -> bool {
    let mut order: Vec<usize> = (0..graph.nodes()).collect();
    let strengths: Vec<f64> = order.iter().map(|&node| graph.strength(node)).collect();
    let (all, mut totals) = (strengths.iter().sum::<f64>(), vec![0.0; graph.nodes()]);
    clusters.iter().zip(&strengths).for_each(|(&cluster, strength)| totals[cluster] += strength);
    order.shuffle(random);
    let (mut tally, mut any_moved) = (Tally::new(graph.nodes()), false);
    loop {
        let mut moved = false;
        for &node in &order {
            let (own, strength) = (clusters[node], strengths[node]);
            for &(other, weight) in graph.neighbours[node].iter().filter(|link| link.0 != node) {
                tally.add(clusters[other], weight);
            }
            totals[own] -= strength;
            let gain = |cluster: usize, weight: f64| weight - totals[cluster] / all * strength;
            let mut best = (own, gain(own, tally.weights[own]));
            for (cluster, weight) in tally.drain() {
                if gain(cluster, weight) > best.1 + 1e-9 * strength {
                    best = (cluster, gain(cluster, weight));
                }
            }
            clusters[node] = best.0;
            totals[best.0] += strength;
            moved |= best.0 != own;
        }
        if !moved {
            return any_moved;
        }
        any_moved = true;
    }
}

/// The graph whose nodes are the `clusters`, which are renumbered without gaps. Here alone a node
/// links to itself, with the weight that lies within it.
fn merge(graph: &Graph, clusters: &mut [usize]) -> Graph {
    let mut order: Vec<usize> = (0..graph.nodes()).collect();
    arrange(&mut order, &|a, b| clusters[a].cmp(&clusters[b]));
    let groups: Vec<&[usize]> = order.chunk_by(|&a, &b| clusters[a] == clusters[b]).collect();
    for (number, group) in groups.iter().enumerate() {
        group.iter().for_each(|&node| clusters[node] = number);
    }
    let mut tally = Tally::new(groups.len());
    let links = |group: &&[usize]| {
        for &(other, weight) in group.iter().flat_map(|&node| &graph.neighbours[node]) {
            tally.add(clusters[other], weight);
        }
        tally.drain().collect()
    };
    Graph { neighbours: groups.iter().map(links).collect() }
}

/// A cluster can come apart when a node leaves it (Traag et al. 2019). Splitting it always gains.
fn connected_parts(graph: &Graph, clusters: &[usize]) -> Clusters {
    let (mut members, mut is_placed) = (Vec::new(), vec![false; graph.nodes()]);
    for first in 0..graph.nodes() {
        if std::mem::replace(&mut is_placed[first], true) {
            continue;
        }
        let (mut part, mut done) = (vec![first], 0);
        while let Some(&node) = part.get(done) {
            for &(other, _) in &graph.neighbours[node] {
                if clusters[other] == clusters[first] && !is_placed[other] {
                    is_placed[other] = true;
                    part.push(other);
                }
            }
            done += 1;
        }
        part.sort_unstable();
        members.push(part);
    }
    let sizes: Vec<f64> = members.iter().map(|part| part.len() as f64).collect();
    let members: Vec<Vec<usize>> =
        descending(&sizes).into_iter().map(|at| std::mem::take(&mut members[at])).collect();
    let mut of_node = vec![0; graph.nodes()];
    for (number, part) in members.iter().enumerate() {
        part.iter().for_each(|&node| of_node[node] = number);
    }
    Clusters { modularity: modularity(graph, &of_node), of_node, members }
}
