//! Where to draw each node. Nothing here is random.
//!
//! Each cluster fills a disc in proportion to its size, and discs never overlap. Forces over the
//! whole network would pull a dense cluster into a knot in which no node can be read.

use std::f64::consts::TAU;

use super::{Clusters, Graph};
use crate::error::Result;
use crate::job::Job;
use crate::math::order::descending;

type Point = [f64; 2];

/// How much wider than high the whole should be, to suit a figure.
const ASPECT: f64 = 1.5;
/// Between the outer nodes of two discs. Neighbours within a disc are about 1.8 apart.
const GAP: f64 = 3.0;
/// The places that are tried around each disc.
const ANGLES: usize = 24;
/// A cluster is given as many rounds as fit in this many pairs of nodes, within limits.
const PAIRS: usize = 100_000_000;

/// The nodes of all but the first `shown` clusters get NaN.
pub fn layout(graph: &Graph, clusters: &Clusters, shown: usize, job: &Job) -> Result<Vec<Point>> {
    let members = &clusters.members[..shown.min(clusters.members.len())];
    let radii: Vec<f64> = members.iter().map(|nodes| (nodes.len() as f64).sqrt() - 0.5).collect();
    let mut ties = vec![vec![0.0; members.len()]; members.len()];
    for (cluster, nodes) in members.iter().enumerate() {
        for &(other, _) in nodes.iter().flat_map(|&node| &graph.neighbours[node]) {
            if let Some(tie) = ties[cluster].get_mut(clusters.of_node[other]) {
                *tie += 1.0;
            }
        }
    }
    let centres = pack(&radii, &ties);
    let mut places = vec![[f64::NAN; 2]; graph.nodes()];
    for (cluster, nodes) in members.iter().enumerate() {
        let part = job.part(1.0 / members.len() as f64);
        let offsets = spread(graph, clusters, cluster, &centres, &part)?;
        let scale = radii[cluster] / offsets.iter().map(|&at| length(at)).fold(1e-9, f64::max);
        for (&node, offset) in nodes.iter().zip(offsets) {
            places[node] = plus(centres[cluster], scale, offset);
        }
    }
    Ok(places)
}

/// Sets each disc against an earlier one, near the middle and near those that it has links to.
fn pack(radii: &[f64], ties: &[Vec<f64>]) -> Vec<Point> {
    let mut centres: Vec<Point> = Vec::new();
    for (disc, &radius) in radii.iter().enumerate() {
        let placed = || centres.iter().zip(radii);
        let areas: f64 = radii[..disc].iter().map(|radius| radius * radius).sum();
        let middle = placed().fold([0.0; 2], |sum, (&at, r)| plus(sum, r * r / areas, at));
        let all_ties = 1.0 + ties[disc][..disc].iter().sum::<f64>();
        let mut best = ([0.0; 2], f64::INFINITY);
        for (&centre, other) in placed() {
            for angle in 0..ANGLES {
                let at = plus(centre, radius + other + GAP, heading(angle as f64 / ANGLES as f64));
                let apart = |from: Point| length(plus(at, -1.0, from));
                if placed().any(|(&from, other)| apart(from) < radius + other + GAP - 1e-6) {
                    continue;
                }
                let pull: f64 =
                    centres.iter().zip(&ties[disc]).map(|(&c, tie)| tie * apart(c)).sum();
                let [x, y] = plus(at, -1.0, middle);
                let cost = length([x, ASPECT * y]) + 0.7 * pull / all_ties;
                if cost < best.1 - 1e-9 {
                    best = (at, cost);
                }
            }
        }
        centres.push(best.0);
    }
    centres
}

/// A cluster's nodes about their mean. Repulsion by one over the distance, against a spring to the
/// middle, fills a disc evenly; the links then decide which node goes where.
fn spread(
    graph: &Graph,
    clusters: &Clusters,
    cluster: usize,
    centres: &[Point],
    job: &Job,
) -> Result<Vec<Point>> {
    const GOLDEN_TURN: f64 = 0.381_966_011_250_105;
    let nodes = &clusters.members[cluster];
    let (count, radius) = (nodes.len(), (nodes.len() as f64).sqrt());
    let degrees: Vec<f64> = nodes.iter().map(|&node| graph.degree(node) as f64).collect();
    let mut places = vec![[0.0; 2]; count];
    for (rank, at) in descending(&degrees).into_iter().enumerate() {
        places[at] = plus([0.0; 2], (rank as f64).sqrt(), heading(rank as f64 * GOLDEN_TURN));
    }

    // Links that leave the cluster draw a node to the side that faces their other end.
    let (mut within, mut outward) = (vec![Vec::new(); count], vec![[0.0; 2]; count]);
    for (at, &node) in nodes.iter().enumerate() {
        for &(other, _) in &graph.neighbours[node] {
            if let Ok(inside) = nodes.binary_search(&other) {
                within[at].push(inside);
            } else if let Some(&centre) = centres.get(clusters.of_node[other]) {
                let way = plus(centre, -1.0, centres[cluster]);
                let pull = radius / length(way) / graph.degree(node) as f64;
                outward[at] = plus(outward[at], pull, way);
            }
        }
    }

    let rounds = (PAIRS / (count * count)).clamp(5, 300);
    for round in 0..rounds {
        let longest = 0.5 * radius * (1.0 - round as f64 / rounds as f64).powi(2);
        for at in 0..count {
            let here = places[at];
            let mut force = plus(outward[at], -1.0, here);
            for &other in &places {
                let [x, y] = plus(here, -1.0, other);
                let nearness = 1.0 / (x * x + y * y + 1e-3);
                force = plus(force, nearness * (1.0 + nearness), [x, y]);
            }
            let stiffness = 1.5 / within[at].len() as f64;
            for &other in &within[at] {
                force = plus(force, stiffness, plus(places[other], -1.0, here));
            }
            places[at] = plus(here, (longest / length(force)).min(0.3), force);
        }
        job.advance(1.0 / rounds as f64)?;
    }
    let mean = places.iter().fold([0.0; 2], |sum, &at| plus(sum, 1.0 / count as f64, at));
    Ok(places.into_iter().map(|at| plus(at, -1.0, mean)).collect())
}

fn plus(from: Point, factor: f64, step: Point) -> Point {
    [from[0] + factor * step[0], from[1] + factor * step[1]]
}

fn length([x, y]: Point) -> f64 {
    (x * x + y * y).sqrt()
}

fn heading(turns: f64) -> Point {
    [(turns * TAU).cos(), (turns * TAU).sin()]
}
