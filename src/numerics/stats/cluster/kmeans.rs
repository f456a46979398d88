//! k-means: Hartigan's transfers from several k-means++ starts.
//!
//! The starts advance together, so that each round's distances are one matrix product.

use rand::RngExt;

use super::{Distance, Partition};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::moments::dot;
use crate::math::order::arrange;
use crate::math::product::{Operand, product};
use crate::stats::spread::{Spread, centre_rows};

pub const KMEANS_STARTS: usize = 10;
const MOST_ROUNDS: usize = 100;

/// At most `count` clusters of rows, the largest first, each from its centre outwards.
///
/// For correlation distance the rows are standardised first, which makes their squared Euclidean
/// distance proportional to one minus their correlation. A missing value counts as its row's mean.
pub fn kmeans(matrix: Matrix, count: usize, distance: Distance, job: &Job) -> Result<Partition> {
    let points = Points::new(matrix, distance, &job.part(0.0))?;
    let count = count.clamp(1, points.values.rows());
    let mut starts = points.seed_starts(count, job)?;

    let round = job.part(1.0 / MOST_ROUNDS as f64);
    for _ in 0..MOST_ROUNDS {
        let mut moving: Vec<&mut Start> = starts.iter_mut().filter(|s| s.is_moving).collect();
        let centres: Vec<f64> = moving.iter().flat_map(|start| start.centres()).collect();
        let centres = Matrix::new(moving.len() * count, points.values.columns(), centres);
        let distances = points.squared_distances(&centres, &round)?;
        for (index, start) in moving.iter_mut().enumerate() {
            start.reassign(&points, |row| &distances.row(row)[index * count..][..count]);
            job.advance(0.0)?;
        }
    }
    let best = starts.iter().min_by(|a, b| a.scatter().total_cmp(&b.scatter()));
    Ok(best.expect("there are several starts").partition())
}

struct Points {
    values: Matrix,
    squared_lengths: Vec<f64>,
}

/// The state of one run.
struct Start {
    /// Each row's cluster, and its squared distance from that cluster's centre.
    nearest: Vec<(usize, f64)>,
    /// The sum of each cluster's members, kept up to date as rows move.
    sums: Matrix,
    sizes: Vec<usize>,
    is_moving: bool,
}

impl Points {
    fn new(mut values: Matrix, distance: Distance, job: &Job) -> Result<Self> {
        if distance == Distance::Correlation {
            centre_rows(&mut values, true, job)?;
        }
        let mut squared_lengths = Vec::with_capacity(values.rows());
        for (row, spread) in Spread::of_rows(&values, job)?.iter().enumerate() {
            let (row, mean) =
                (values.row_mut(row), if spread.mean.is_nan() { 0.0 } else { spread.mean });
            row.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = mean);
            squared_lengths.push(dot(row, row));
        }
        Ok(Self { values, squared_lengths })
    }

    /// One row for each point and one column for each centre.
    fn squared_distances(&self, centres: &Matrix, job: &Job) -> Result<Matrix> {
        let lengths: Vec<f64> =
            (0..centres.rows()).map(|row| dot(centres.row(row), centres.row(row))).collect();
        let mut result =
            product(Operand::of(&self.values), Operand::of(centres).transposed(), job)?;
        for (row, own) in self.squared_lengths.iter().enumerate() {
            for (value, length) in result.row_mut(row).iter_mut().zip(&lengths) {
                *value = (own + length - 2.0 * *value).max(0.0);
            }
        }
        Ok(result)
    }

    /// Each further centre is a row, drawn in proportion to its squared distance from the nearest.
    fn seed_starts(&self, count: usize, job: &Job) -> Result<Vec<Start>> {
        let mut randoms: Vec<_> =
            (0..KMEANS_STARTS).map(|start| job.random("k-means", start as u64)).collect();
        let far = self.squared_lengths.iter().sum::<f64>() * 8.0 + 1.0;
        let mut nearest = vec![vec![(0, far); self.values.rows()]; KMEANS_STARTS];
        for cluster in 0..count {
            let drawn: Vec<usize> = (nearest.iter().zip(&mut randoms))
                .map(|(nearest, random)| draw_row(nearest, random.random()))
                .collect();
            let distances =
                self.squared_distances(&self.values.select_rows(&drawn)?, &job.part(0.0))?;
            for (start, nearest) in nearest.iter_mut().enumerate() {
                for (best, distance) in nearest.iter_mut().zip(distances.column(start)) {
                    if distance < best.1 {
                        *best = (cluster, distance);
                    }
                }
            }
        }
        nearest.into_iter().map(|nearest| Start::new(self, nearest, count)).collect()
    }
}

/// The row at which the running total of squared distances passes `share` of the whole.
fn draw_row(nearest: &[(usize, f64)], share: f64) -> usize {
    let mut remaining = share * nearest.iter().map(|row| row.1).sum::<f64>();
    let passes = |row: &(usize, f64)| {
        remaining -= row.1;
        remaining < 0.0
    };
    nearest.iter().position(passes).unwrap_or(0)
}

impl Start {
    fn new(points: &Points, nearest: Vec<(usize, f64)>, count: usize) -> Result<Self> {
        let sums = Matrix::zeros(count, points.values.columns())?;
        let mut start = Self { nearest, sums, sizes: vec![0; count], is_moving: true };
        for row in 0..start.nearest.len() {
            start.count_in(start.nearest[row].0, points.values.row(row), 1);
        }
        Ok(start)
    }

    fn count_in(&mut self, cluster: usize, point: &[f64], change: isize) {
        self.sizes[cluster] = self.sizes[cluster].wrapping_add_signed(change);
        for (sum, value) in self.sums.row_mut(cluster).iter_mut().zip(point) {
            *sum += change as f64 * value;
        }
    }

    fn centres(&self) -> impl Iterator<Item = f64> {
        self.sizes.iter().enumerate().flat_map(|(cluster, &size)| {
            self.sums.row(cluster).iter().map(move |sum| sum / size.max(1) as f64)
        })
    }

    /// Moves each row whose move lowers the scatter, counting the shift of both centres. Moving it
    /// merely to the nearest centre stalls in many dimensions, where a row pulls its own close.
    fn reassign<'a>(&mut self, points: &Points, distances: impl Fn(usize) -> &'a [f64]) {
        self.is_moving = false;
        for row in 0..self.nearest.len() {
            let (from, distances) = (self.nearest[row].0, distances(row));
            let (point, length) = (points.values.row(row), points.squared_lengths[row]);
            // What the row adds to the scatter as a member of a cluster.
            let cost = |cluster: usize, distance: f64| {
                let size = self.sizes[cluster] as f64;
                distance * size / if cluster == from { size - 1.0 } else { size + 1.0 }
            };
            let estimate = |cluster: usize| cost(cluster, distances[cluster]);
            // Centres have shifted since `distances` were taken, so these only propose a move.
            let exact = |cluster: usize| {
                let (sum, size) = (self.sums.row(cluster), self.sizes[cluster].max(1) as f64);
                cost(cluster, length + (dot(sum, sum) / size - 2.0 * dot(point, sum)) / size)
            };
            let cheapest =
                (0..distances.len()).min_by(|&a, &b| estimate(a).total_cmp(&estimate(b)));
            let to = cheapest.unwrap_or(from);
            // The margin keeps rounding from splitting identical rows or moving them for ever.
            if to != from && self.sizes[from] > 1 && exact(to) + 1e-12 * length < exact(from) {
                self.count_in(from, point, -1);
                self.count_in(to, point, 1);
                self.nearest[row].0 = to;
                self.is_moving = true;
            }
            self.nearest[row].1 = distances[self.nearest[row].0];
        }
    }

    fn scatter(&self) -> f64 {
        self.nearest.iter().map(|row| row.1).sum()
    }

    fn partition(&self) -> Partition {
        let mut order: Vec<usize> = (0..self.nearest.len()).collect();
        arrange(&mut order, &|a, b| {
            let (a, b) = (self.nearest[a], self.nearest[b]);
            self.sizes[b.0].cmp(&self.sizes[a.0]).then(a.0.cmp(&b.0)).then(a.1.total_cmp(&b.1))
        });
        Partition::new(order, |row| self.nearest[row].0)
    }
}
