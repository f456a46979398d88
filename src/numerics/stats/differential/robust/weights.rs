//! The minimum beta-divergence fit of a normal law: a value's weight falls with its distance.

use wide::f64x4;

use crate::math::lanes::exp;
use crate::math::moments::add_lanes;
use crate::math::order::median;
use crate::stats::differential::groups::{Sides, filled};

/// Turns the median distance from the centre into the standard deviation of a normal law.
const MAD_SCALE: f64 = 1.4826;

/// One round of weighting one group.
pub(super) struct Weighted {
    pub mean: f64,
    /// Of the weights.
    pub total: f64,
    /// How many values of equal weight would give as precise a mean.
    pub effective_size: f64,
    /// The weighted sum of squares about `mean`.
    pub squares: f64,
}

impl Weighted {
    /// Weights are exp(-beta (x - centre)² / (2 variance)), or all 1 if there is no variance.
    pub fn of(values: &[f64], centre: f64, variance: f64, beta: f64) -> Self {
        let rate = if variance > f64::MIN_POSITIVE { -0.5 * beta / variance } else { 0.0 };
        let terms = |values: [f64; 4], used: f64x4| {
            let offset = f64x4::from(values) - centre;
            let weight = exp(offset * offset * rate) * used;
            [weight, weight * weight, weight * offset, weight * offset * offset]
        };
        let (chunks, rest) = values.as_chunks();
        let last = std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(centre));
        let used: [f64; 4] = std::array::from_fn(|lane| f64::from(lane < rest.len()));
        let mut sums = terms(last, used.into());
        for &chunk in chunks {
            let terms = terms(chunk, f64x4::ONE);
            sums = std::array::from_fn(|index| sums[index] + terms[index]);
        }
        let [total, square_total, first, second] = sums.map(add_lanes);
        Self {
            mean: centre + first / total,
            total,
            effective_size: total * total / square_total,
            squares: (second - first * first / total).max(0.0),
        }
    }
}

/// Each side's median, or 0 for an empty one. Reorders the values.
pub(super) fn medians(sides: &mut Sides) -> [f64; 2] {
    sides.each_mut().map(|side| if side.is_empty() { 0.0 } else { median(side) })
}

/// Every value less the centre of its side.
pub(super) fn residuals(sides: &Sides, centres: [f64; 2]) -> impl Iterator<Item = f64> {
    filled(sides).flat_map(move |(side, values)| values.iter().map(move |x| x - centres[side]))
}

/// The variance that the median size of the `residuals` implies.
pub(super) fn median_variance(residuals: impl Iterator<Item = f64>, sizes: &mut Vec<f64>) -> f64 {
    sizes.clear();
    sizes.extend(residuals.map(f64::abs));
    (MAD_SCALE * median(sizes)).powi(2)
}
