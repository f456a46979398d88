//! Projection pursuit, skew-t laws and Gaussian mixtures.
//!
//! Every matrix here has one row for each of a few features and one column for each sample, and
//! no missing values.

pub mod evidence;
pub mod mixture;
pub mod pursuit;
pub mod recovery;
pub mod skew_t;
pub mod skew_t_fit;
mod skew_t_likelihood;
pub mod sphere;

use crate::math::Matrix;
use crate::math::eigen::add_multiple;
use crate::math::moments::{mean, variance};

/// The pairs `(a, b)` with `b <= a < size`, in the order of a packed lower triangle.
fn pairs(size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..size).flat_map(|a| (0..=a).map(move |b| (a, b)))
}

/// The position of a pair, in either order, among [`pairs`].
fn pair_position(a: usize, b: usize) -> usize {
    triangle(a.max(b)) + a.min(b)
}

/// The number of [`pairs`].
fn triangle(size: usize) -> usize {
    size * (size + 1) / 2
}

/// The weighted sum of the features in each sample.
pub fn combine(features: &Matrix, weights: &[f64]) -> Vec<f64> {
    let mut scores = vec![0.0; features.columns()];
    for (feature, &weight) in weights.iter().enumerate() {
        add_multiple(&mut scores, weight, features.row(feature));
    }
    scores
}

/// Pearson's correlation. NaN if either side is constant.
pub fn correlation(x: &[f64], y: &[f64]) -> f64 {
    let (x_mean, y_mean) = (mean(x), mean(y));
    let products: f64 = x.iter().zip(y).map(|(x, y)| (x - x_mean) * (y - y_mean)).sum();
    (products / (x.len() - 1) as f64 / variance(x).sqrt() / variance(y).sqrt()).clamp(-1.0, 1.0)
}

/// The [`correlation`] of each of `rows` with the `scores` of some `samples`. Here alone, `values`
/// may be missing.
pub fn correlations(
    values: &Matrix,
    rows: &[usize],
    samples: &[usize],
    scores: &[f64],
) -> Vec<f64> {
    let mut complete = (Vec::new(), Vec::new());
    let with_scores = |&row: &usize| {
        let own = samples.iter().map(|&sample| values.row(row)[sample]);
        complete.0.clear();
        complete.1.clear();
        complete.extend(own.zip(scores.iter().copied()).filter(|(value, _)| !value.is_nan()));
        correlation(&complete.0, &complete.1)
    };
    rows.iter().map(with_scores).collect()
}

/// Schwarz's criterion with the sign that mclust uses: higher is better.
pub fn bic(log_likelihood: f64, parameters: usize, samples: usize) -> f64 {
    2.0 * log_likelihood - parameters as f64 * (samples as f64).ln()
}
