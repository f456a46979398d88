//! The test of normality: Shapiro-Wilk where it is calibrated, and Lilliefors beyond.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_3, PI};

use super::curve::fit_normal;
use super::null::{Law, NullTables};
use crate::math::moments;
use crate::math::special::polynomial;
use crate::math::tail::{normal_quantile, normal_upper};

pub const FEWEST_FOR_SHAPIRO: usize = 3;
pub const MOST_FOR_SHAPIRO: usize = 5000;

/// Keeps the weights from one test to the next, since most genes have the same number of values.
#[derive(Default)]
pub struct NormalityTest {
    weights: Vec<f64>,
    scratch: Vec<f64>,
}

impl NormalityTest {
    /// The statistic (W, or a distance for very many values) and its p-value.
    ///
    /// The values must vary, and `nulls` must be ready for normality tests of this many.
    pub fn run(&mut self, sorted: &[f64], nulls: &NullTables) -> (f64, f64) {
        let count = sorted.len();
        if count > MOST_FOR_SHAPIRO {
            let distance = fit_normal(sorted).0.distance(sorted, &mut self.scratch);
            return (distance, nulls.p_value(Law::Normal, count, distance));
        }
        if self.weights.len() != count {
            fill_weights(&mut self.weights, count);
        }
        let squares = moments::variance(sorted) * (count - 1) as f64;
        let w = (moments::dot(&self.weights, sorted).powi(2) / squares).min(1.0);
        (w, shapiro_p_value(w, count))
    }
}

/// Royston's (1992) weights: normal scores of unit length, with the outer two corrected.
fn fill_weights(weights: &mut Vec<f64>, count: usize) {
    const CORRECTIONS: [[f64; 6]; 2] = [
        [0.0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056],
        [0.0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633],
    ];
    weights.clear();
    if count == 3 {
        return weights.extend([-FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2]);
    }
    let n = count as f64;
    weights.extend((0..count / 2).map(|i| normal_quantile((i as f64 + 0.625) / (n + 0.25))));
    let length = (2.0 * moments::dot(weights, weights)).sqrt();
    let (outer, inner) = weights.split_at_mut(if count > 5 { 2 } else { 1 });
    for (weight, correction) in outer.iter_mut().zip(&CORRECTIONS) {
        *weight = *weight / length - polynomial(correction, 1.0 / n.sqrt());
    }
    let factor = ((0.5 - moments::dot(outer, outer)) / moments::dot(inner, inner)).sqrt();
    inner.iter_mut().for_each(|weight| *weight *= factor);
    weights.resize(count, 0.0);
    for low in 0..count / 2 {
        weights[count - 1 - low] = -weights[low];
    }
}

/// Royston's (1992) transformations of W to a normal deviate; exact for three values.
fn shapiro_p_value(w: f64, count: usize) -> f64 {
    let (n, log_misfit) = (count as f64, (1.0 - w).ln());
    let (deviate, mean, log_sd) = match count {
        3 => return (6.0 / PI * (w.sqrt().asin() - FRAC_PI_3)).clamp(0.0, 1.0),
        4..=11 => (
            -(0.459 * n - 2.273 - log_misfit).ln(),
            polynomial(&[0.544, -0.39978, 0.025054, -0.0006714], n),
            polynomial(&[1.3822, -0.77857, 0.062767, -0.0020322], n),
        ),
        _ => (
            log_misfit,
            polynomial(&[-1.5861, -0.31082, -0.083751, 0.0038915], n.ln()),
            polynomial(&[-0.4803, -0.082676, 0.0030302], n.ln()),
        ),
    };
    normal_upper((deviate - mean) / log_sd.exp())
}
