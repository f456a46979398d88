//! Features turned into uncorrelated coordinates with mean 0 and variance 1 (divisor n).

use crate::math::Matrix;
use crate::math::eigen::add_multiple;
use crate::math::moments::{dot, mean};

/// A feature is collinear if those before it leave less than this share of its variance.
const COLLINEAR: f64 = 1e-6;

#[derive(Clone, Default)]
pub struct Sphered {
    samples: usize,
    features: usize,
    /// For each coordinate its values and then its weights on the features, so that one operation
    /// on rows transforms both.
    rows: Vec<f64>,
    /// The features that are neither constant nor collinear with earlier ones.
    pub independent: Vec<usize>,
}

impl Sphered {
    pub fn of(features: &Matrix) -> Self {
        let mut sphered = Self::default();
        sphered.refill(features.rows(), features.columns(), &mut |feature, values| {
            values.copy_from_slice(features.row(feature));
        });
        sphered
    }

    /// Spheres the features that `fill` writes, by Gram and Schmidt's method, in the same buffer.
    pub fn refill(
        &mut self,
        features: usize,
        samples: usize,
        fill: &mut dyn FnMut(usize, &mut [f64]),
    ) {
        (self.features, self.samples) = (features, samples);
        self.rows.clear();
        self.independent.clear();
        let (width, count) = (self.width(), samples as f64);
        let mean_product = |a: &[f64], b: &[f64]| dot(&a[..samples], &b[..samples]) / count;
        for feature in 0..features {
            let start = self.rows.len();
            self.rows.resize(start + width, 0.0);
            let (earlier, row) = self.rows.split_at_mut(start);
            fill(feature, &mut row[..samples]);
            row[samples + feature] = 1.0;
            let centre = mean(&row[..samples]);
            row[..samples].iter_mut().for_each(|value| *value -= centre);
            let variance = mean_product(row, row);
            for other in earlier.chunks_exact(width) {
                add_multiple(row, -mean_product(row, other), other);
            }
            let left = mean_product(row, row);
            if left > COLLINEAR * variance && variance > 1e-26 * centre * centre {
                let factor = left.sqrt().recip();
                row.iter_mut().for_each(|value| *value *= factor);
                self.independent.push(feature);
            } else {
                self.rows.truncate(start);
            }
        }
    }

    fn width(&self) -> usize {
        self.samples + self.features
    }

    pub fn dimensions(&self) -> usize {
        self.rows.len() / self.width()
    }

    pub fn samples(&self) -> usize {
        self.samples
    }

    pub fn coordinate(&self, axis: usize) -> &[f64] {
        &self.rows[axis * self.width()..][..self.samples]
    }

    /// How a coordinate is made from the centred features.
    pub fn weights(&self, axis: usize) -> &[f64] {
        &self.rows[axis * self.width() + self.samples..][..self.features]
    }

    /// Each sample's position along a direction.
    pub fn scores_along(&self, direction: &[f64]) -> Vec<f64> {
        self.combined(direction, 0, self.samples)
    }

    /// The weights of the features that give [`Self::scores_along`].
    pub fn weights_along(&self, direction: &[f64]) -> Vec<f64> {
        self.combined(direction, self.samples, self.features)
    }

    fn combined(&self, direction: &[f64], start: usize, length: usize) -> Vec<f64> {
        let mut total = vec![0.0; length];
        for (&weight, row) in direction.iter().zip(self.rows.chunks_exact(self.width())) {
            add_multiple(&mut total, weight, &row[start..][..length]);
        }
        total
    }

    /// The covariance of `values` with each coordinate.
    pub fn covariances(&self, values: &[f64]) -> Vec<f64> {
        let axes = 0..self.dimensions();
        axes.map(|axis| dot(self.coordinate(axis), values) / self.samples as f64).collect()
    }

    /// Each sample's squared Mahalanobis distance from the mean.
    pub fn squared_distances(&self, into: &mut Vec<f64>) {
        into.clear();
        into.resize(self.samples, 0.0);
        for axis in 0..self.dimensions() {
            into.iter_mut().zip(self.coordinate(axis)).for_each(|(total, z)| *total += z * z);
        }
    }

    /// Keeps only what is uncorrelated with a unit `direction`: one dimension fewer.
    pub fn remove(&mut self, direction: &[f64]) {
        // Householder's reflection puts the direction on the last axis.
        let (last, width) = (direction.len() - 1, self.width());
        let mut mirror = direction.to_vec();
        mirror[last] += 1.0_f64.copysign(direction[last]);
        let (along, factor) = (self.combined(&mirror, 0, width), -2.0 / dot(&mirror, &mirror));
        self.rows.truncate(last * width);
        for (row, weight) in self.rows.chunks_exact_mut(width).zip(&mirror) {
            add_multiple(row, factor * weight, &along);
        }
    }
}
