//! Model-based agglomeration: join the two clusters that lose the least Gaussian likelihood.
//!
//! The criterion is Fraley's (1998), on the scaled singular vectors of Scrucca and Raftery (2015).

use crate::error::{Result, try_with_capacity};
use crate::job::Job;
use crate::math::Matrix;
use crate::math::cholesky::Cholesky;
use crate::math::moments::dot;
use crate::stats::cluster::{Join, Tree};
use crate::stats::pca::principal_components;
use crate::stats::projection::{pair_position, pairs, triangle};
use crate::stats::spread::{Spread, most_variable};

struct Cluster {
    node: usize,
    count: f64,
    mean: Vec<f64>,
    /// The packed lower triangle of the sums of products about the mean.
    scatter: Vec<f64>,
    trace: f64,
    loss: f64,
}

struct Criterion {
    /// Added to the trace, so that a single sample has a finite loss.
    floor: f64,
    gap: Vec<f64>,
    factor: Cholesky,
}

impl Criterion {
    /// The loss and the trace of the union. Leaves the difference of the means in `gap`.
    fn united(&mut self, first: &Cluster, second: &Cluster) -> (f64, f64) {
        let differences = first.mean.iter().zip(&second.mean).map(|(a, b)| b - a);
        self.gap.iter_mut().zip(differences).for_each(|(gap, difference)| *gap = difference);
        let (gap, count) = (&self.gap, first.count + second.count);
        let (share, weight) = (count.recip(), first.count * second.count / count);
        let trace = first.trace + second.trace + weight * dot(gap, gap);
        let covariance = |a: usize, b: usize| {
            let at = pair_position(a, b);
            (first.scatter[at] + second.scatter[at] + weight * gap[a] * gap[b]) * share
        };
        let has_volume = count > gap.len() as f64 && self.factor.factor(0.0, covariance);
        let determinant = if has_volume { self.factor.root_determinant().powi(2) } else { 0.0 };
        (count * (determinant + (trace + self.floor) * share).ln(), trace)
    }

    fn cost(&mut self, first: &Cluster, second: &Cluster) -> f64 {
        self.united(first, second).0 - first.loss - second.loss
    }

    fn absorb(&mut self, first: &mut Cluster, second: &Cluster) {
        (first.loss, first.trace) = self.united(first, second);
        let share = second.count / (first.count + second.count);
        for (at, (a, b)) in pairs(self.gap.len()).enumerate() {
            first.scatter[at] +=
                second.scatter[at] + first.count * share * self.gap[a] * self.gap[b];
        }
        first.mean.iter_mut().zip(&self.gap).for_each(|(mean, gap)| *mean += share * gap);
        first.count += second.count;
    }
}

/// The tree of `points`, which are the rows. Its heights are the costs of the joins.
pub fn agglomerate(points: &Matrix, job: &Job) -> Result<Tree> {
    let points = scaled_singular_vectors(points, &job.part(0.0))?;
    let (samples, size) = (points.rows(), points.columns());
    let floor = dot(points.values(), points.values()) / (samples * size) as f64;
    let mut criterion = Criterion { floor, gap: vec![0.0; size], factor: Cholesky::new(size) };
    let mut clusters: Vec<Cluster> = (0..samples)
        .map(|node| {
            let (mean, scatter) = (points.row(node).to_vec(), vec![0.0; triangle(size)]);
            Cluster { node, count: 1.0, mean, scatter, trace: 0.0, loss: floor.ln() }
        })
        .collect();

    // Each cluster's row holds its costs with the earlier ones, and `bounds` is at most the least
    // of them. A row is searched again only when its bound is the lowest of all (Müllner 2011).
    let mut costs = try_with_capacity(triangle(samples))?;
    for (a, cluster) in clusters.iter().enumerate() {
        costs.extend(clusters[..a].iter().map(|other| criterion.cost(cluster, other)));
        costs.push(f64::INFINITY);
        job.advance(0.3 / samples as f64)?;
    }
    let mut bounds = vec![f64::NEG_INFINITY; samples];
    let least = |values: &[f64]| {
        let lower = |best: (usize, f64), (at, &value): (usize, &f64)| {
            if value < best.1 { (at, value) } else { best }
        };
        values.iter().enumerate().fold((0, f64::INFINITY), lower)
    };
    let (mut alive, mut joins): (Vec<usize>, _) = ((0..samples).collect(), Vec::new());
    while alive.len() > 1 {
        let (later, bound) = least(&bounds);
        let (earlier, cost) = least(&costs[triangle(later)..][..=later]);
        if cost > bound {
            bounds[later] = cost;
            continue;
        }
        let (before, from_later) = clusters.split_at_mut(later);
        let (kept, gone) = (&mut before[earlier], &from_later[0]);
        joins.push(Join { left: kept.node, right: gone.node, height: cost });
        criterion.absorb(kept, gone);
        kept.node = samples + joins.len() - 1;
        alive.retain(|&cluster| cluster != later);
        (bounds[later], bounds[earlier]) = (f64::INFINITY, f64::INFINITY);
        for &other in alive.iter().filter(|&&other| other != earlier) {
            let (cost, row) =
                (criterion.cost(&clusters[earlier], &clusters[other]), other.max(earlier));
            costs[pair_position(other, later)] = f64::INFINITY;
            costs[pair_position(other, earlier)] = cost;
            bounds[row] = bounds[row].min(cost);
        }
        job.advance(0.7 / samples as f64)?;
    }
    Ok(Tree { joins, undefined_pairs: 0 })
}

/// The left singular vectors of the standardised points, each times the root of its value.
fn scaled_singular_vectors(points: &Matrix, job: &Job) -> Result<Matrix> {
    let features = points.transposed()?;
    let varying = most_variable(&Spread::of_rows(&features, job)?, None);
    let mut scores = principal_components(&features, &varying, true, varying.len(), job)?.scores;
    for component in 0..scores.rows() {
        let row = scores.row_mut(component);
        let factor = dot(row, row).powf(-0.25);
        row.iter_mut().for_each(|score| *score *= factor);
    }
    scores.transposed()
}
