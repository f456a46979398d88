//! Densities to draw: a histogram with bins chosen from the values, and a smooth curve.

use std::f64::consts::TAU;

use crate::math::order::quantile;

const BINS: (f64, f64) = (8.0, 60.0);

pub struct Histogram {
    pub edges: Vec<f64>,
    pub densities: Vec<f64>,
    /// The values left out because they would squeeze all others into a few bins.
    pub outside: usize,
}

impl Histogram {
    /// `sorted` holds finite values that are not all the same.
    pub fn of(sorted: &[f64]) -> Self {
        let count = sorted.len() as f64;
        let shown = without_far_outliers(sorted);
        let (low, range) = (shown[0], shown[shown.len() - 1] - shown[0]);
        // Freedman and Diaconis's width, narrowed to Rice's where two modes inflate the quartiles.
        let spread = quantile(sorted, 0.75) - quantile(sorted, 0.25);
        let width =
            ((2.0 * spread).min(range / 2.0) / count.cbrt()).clamp(range / BINS.1, range / BINS.0);
        // Rounded values fill bins evenly only if each bin spans whole rounding steps.
        let gaps = shown.windows(2).map(|pair| pair[1] - pair[0]);
        let step = gaps.filter(|&gap| gap > 1e-9 * range).fold(range / BINS.0, f64::min);
        let width = (width / step).round().max(1.0) * step;
        let start = low - step / 2.0;

        let bin_of = |value: f64| ((value - start) / width) as usize;
        let mut densities = vec![0.0; bin_of(shown[shown.len() - 1]) + 1];
        shown.iter().for_each(|&value| densities[bin_of(value)] += 1.0 / (count * width));
        let edges = (0..=densities.len()).map(|edge| start + edge as f64 * width).collect();
        Self { edges, densities, outside: sorted.len() - shown.len() }
    }
}

/// Those within the span of the middle 95% from its ends.
fn without_far_outliers(sorted: &[f64]) -> &[f64] {
    let (low, high) = (sorted[sorted.len() / 40], sorted[sorted.len() - 1 - sorted.len() / 40]);
    let range = sorted[sorted.len() - 1] - sorted[0];
    let span = if high - low > 1e-9 * range { high - low } else { f64::INFINITY };
    &sorted
        [sorted.partition_point(|&x| x < low - span)..sorted.partition_point(|&x| x <= high + span)]
}

/// The standard normal density, and zero where that is too low to be seen.
pub fn bell(z: f64) -> f64 {
    if z.abs() < 5.0 { (-0.5 * z * z).exp() / TAU.sqrt() } else { 0.0 }
}

/// At each of `points`, the sum of a [`bell`] of this `width` around each of `values`.
pub fn sum_bells(values: &[f64], width: f64, points: &[f64]) -> Vec<f64> {
    points.iter().map(|at| values.iter().map(|value| bell((at - value) / width)).sum()).collect()
}
