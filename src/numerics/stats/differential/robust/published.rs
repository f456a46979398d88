//! The test as Akond et al. (2018) describe it, for comparison only: with few samples the fit locks
//! onto the nearest values, and the test calls far too many genes.

use super::weights::{Weighted, median_variance};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::moments::variance;
use crate::math::order::median;
use crate::stats::differential::groups::{Sides, filled};
use crate::stats::differential::{Test, TwoGroups};

const MOST_STEPS: usize = 200;
/// In standard deviations for the mean, and relative for the variance.
const TOLERANCE: f64 = 1e-7;

/// Student's t with each group's robust mean and variance in place of the ordinary ones.
pub fn published_tests(
    values: &Matrix,
    groups: &TwoGroups,
    beta: f64,
    job: &Job,
) -> Result<Vec<Test>> {
    job.map(values.rows(), <(Sides, Vec<f64>)>::default, |(sides, scratch), gene| {
        if !groups.read(values.row(gene), sides) {
            return Test::untested(f64::NAN);
        }
        let (mut means, mut squares, mut df, mut unit_variance) = ([0.0; 2], 0.0, 0.0, 0.0);
        for (side, values) in filled(sides) {
            let (count, (mean, variance)) = (values.len() as f64, fit(values, beta, scratch));
            means[side] = mean;
            squares += (count - 1.0) * variance;
            df += count - 1.0;
            unit_variance += count.recip();
        }
        Test::t(means[1] - means[0], (squares / df * unit_variance).sqrt(), df)
    })
}

/// One group's mean and variance. The equations have several roots: this is the one that is
/// reached from the median and the median absolute deviation.
fn fit(values: &[f64], beta: f64, scratch: &mut Vec<f64>) -> (f64, f64) {
    values.clone_into(scratch);
    let mut centre = median(scratch);
    let mut spread = median_variance(values.iter().map(|value| value - centre), scratch);
    if spread == 0.0 {
        spread = variance(values).max(0.0);
    }
    for _ in 0..MOST_STEPS {
        let Weighted { mean, total, squares, .. } = Weighted::of(values, centre, spread, beta);
        let next = (1.0 + beta) * squares / total;
        let is_settled = (mean - centre).abs() <= TOLERANCE * next.sqrt()
            && (next - spread).abs() <= TOLERANCE * next;
        (centre, spread) = (mean, next);
        if is_settled {
            break;
        }
    }
    (centre, spread)
}
