//! The samples as the terms of a quadratic.
//!
//! A normal log density is a weighted sum of a sample's values, squares and products, and a
//! group's estimates need only the weighted totals of the same terms. So both steps of EM are
//! plain products with these rows, and a simpler model reads fewer of them.

use wide::f64x4;

use super::{Covariance, Model};
use crate::error::{Result, try_with_capacity};
use crate::math::Matrix;
use crate::math::cholesky::Cholesky;
use crate::math::moments::{add_lanes, mean};
use crate::stats::projection::{pair_position, pairs, triangle};

/// The blocks whose sums are held in registers together.
const TILE: usize = 4;

fn blocks_for(samples: usize) -> usize {
    samples.div_ceil(4).next_multiple_of(TILE)
}

pub struct Terms {
    pub size: usize,
    pub samples: usize,
    /// Samples come four to a block, and rows are filled with zeros to whole tiles.
    pub blocks: usize,
    /// A row of ones, each centred feature, each of the `pairs`, and the sum of the squares.
    rows: Vec<f64x4>,
    /// The sum of each row.
    pub totals: Vec<f64>,
    /// Each feature's variance, given the features before it.
    pub own_variances: Vec<f64>,
}

impl Terms {
    pub fn new(features: &Matrix) -> Result<Self> {
        let (size, samples) = (features.rows(), features.columns());
        let blocks = blocks_for(samples);
        let mut rows = try_with_capacity((2 + size + triangle(size)) * blocks)?;
        rows.extend(in_blocks(samples, |_| 1.0));
        for values in (0..size).map(|feature| features.row(feature)) {
            let centre = mean(values);
            rows.extend(in_blocks(samples, move |sample| values[sample] - centre));
        }
        let mut squares = vec![f64x4::ZERO; blocks];
        for (a, b) in pairs(size) {
            for (block, square) in squares.iter_mut().enumerate() {
                let product = rows[(1 + a) * blocks + block] * rows[(1 + b) * blocks + block];
                rows.push(product);
                *square += if a == b { product } else { f64x4::ZERO };
            }
        }
        rows.extend(squares);
        let total = |row: &[f64x4]| add_lanes(row.iter().fold(f64x4::ZERO, |sum, &x| sum + x));
        let totals: Vec<f64> = rows.chunks_exact(blocks).map(total).collect();
        let mut factor = Cholesky::new(size);
        let covariance = |a, b| totals[1 + size + pair_position(a, b)] / samples as f64;
        let own_variances = match factor.factor(0.0, covariance) {
            true => (0..size).map(|a| factor.row(a)[a].powi(2)).collect(),
            false => vec![f64::INFINITY; size],
        };
        Ok(Self { size, samples, blocks, rows, totals, own_variances })
    }

    pub fn row(&self, row: usize) -> &[f64x4] {
        &self.rows[row * self.blocks..][..self.blocks]
    }

    /// The rows of the second-order terms of a covariance model, in the order of its entries.
    pub fn quadratic(&self, covariance: Covariance) -> Vec<usize> {
        let (first, count) = (1 + self.size, triangle(self.size));
        match covariance {
            Covariance::Spherical => vec![first + count],
            Covariance::Diagonal => (0..self.size).map(|a| first + pair_position(a, a)).collect(),
            Covariance::Full => (first..first + count).collect(),
        }
    }

    /// The rows whose weights differ between groups.
    pub fn read_by(&self, model: Model) -> Vec<usize> {
        let quadratic = if model.varies { self.quadratic(model.covariance) } else { Vec::new() };
        (0..=self.size).chain(quadratic).collect()
    }
}

pub fn in_blocks(samples: usize, value: impl Fn(usize) -> f64) -> impl Iterator<Item = f64x4> {
    (0..4 * blocks_for(samples)).step_by(4).map(move |first| {
        let lane = |lane| if first + lane < samples { value(first + lane) } else { 0.0 };
        f64x4::from(std::array::from_fn::<f64, 4, _>(lane))
    })
}

/// The dot product of each of `rows` with `weights`. Three at a time share their reads of it.
pub fn weighted_totals(rows: &[&[f64x4]], weights: &[f64x4], into: &mut [f64]) {
    for (three, into) in rows.chunks(3).zip(into.chunks_mut(3)) {
        let [a, b, c] = [0, 1, 2].map(|row| three[row.min(three.len() - 1)]);
        let mut totals = [f64x4::ZERO; 3];
        for (((&weight, &a), &b), &c) in weights.iter().zip(a).zip(b).zip(c) {
            totals = [totals[0] + weight * a, totals[1] + weight * b, totals[2] + weight * c];
        }
        into.iter_mut().zip(totals).for_each(|(into, total)| *into = add_lanes(total));
    }
}

/// The sum of `rows`, each times its weight.
pub fn weighted_rows(rows: &[&[f64x4]], weights: &[f64], into: &mut [f64x4]) {
    for (tile, into) in into.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
        let mut sums = [f64x4::ZERO; TILE];
        for (row, &weight) in rows.iter().zip(weights) {
            let ([a, b, c, d], weight) = (row.as_chunks::<TILE>().0[tile], f64x4::splat(weight));
            let [w, x, y, z] = sums;
            sums = [w + weight * a, x + weight * b, y + weight * c, z + weight * d];
        }
        *into = sums;
    }
}
