//! Welch's t test, which gives each group a variance of its own, and a check of whether they need it.

use super::groups::{Sides, filled};
use super::moderation::LogChiSquare;
use super::{Test, TwoGroups};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::moments::{mean, variance};

/// A standard error below this share of the means is rounding error.
const ROUNDING: f64 = 1e-14;
/// Enough genes to judge the spreads by.
const SAMPLED_GENES: usize = 500;

/// With pairs there is only one variance, that of the differences, so this is the paired t test.
pub fn welch_tests(values: &Matrix, groups: &TwoGroups, job: &Job) -> Result<Vec<Test>> {
    job.map(values.rows(), Sides::default, |sides, gene| {
        if !groups.read(values.row(gene), sides) {
            return Test::untested(f64::NAN);
        }
        let (mut means, mut square_error, mut uncertainty) = ([0.0; 2], 0.0, 0.0);
        for (side, values) in filled(sides) {
            let count = values.len() as f64;
            let share = variance(values) / count;
            means[side] = mean(values);
            square_error += share;
            uncertainty += share * share / (count - 1.0);
        }
        let (effect, error) = (means[1] - means[0], square_error.sqrt());
        if error > ROUNDING * means[0].abs().max(means[1].abs()) {
            Test::t(effect, error, square_error * square_error / uncertainty)
        } else {
            Test::untested(effect)
        }
    })
}

/// The typical ratio of the compared group's standard deviation to the reference's, over evenly
/// spaced genes. NaN for pairs, or if too few genes vary in both groups.
pub fn spread_ratio(values: &Matrix, groups: &TwoGroups) -> f64 {
    let (mut sides, mut logs) = (Sides::default(), Vec::new());
    let log_variance = |values: &Vec<f64>| {
        variance(values).ln() - LogChiSquare::new((values.len() - 1) as f64).mean
    };
    for gene in (0..values.rows()).step_by(values.rows() / SAMPLED_GENES + 1) {
        if groups.read(values.row(gene), &mut sides) && sides.iter().all(|side| side.len() > 1) {
            let log_ratio = log_variance(&sides[1]) - log_variance(&sides[0]);
            logs.extend(log_ratio.is_finite().then_some(log_ratio));
        }
    }
    if 10 * logs.len() < SAMPLED_GENES { f64::NAN } else { (mean(&logs) / 2.0).exp() }
}
