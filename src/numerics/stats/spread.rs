//! The mean and standard deviation of rows that may have missing values, and z-scores.

use crate::error::Result;
use crate::job::Job;
use crate::math::order::copy_present;
use crate::math::{Matrix, moments};

#[derive(Clone, Copy, Debug, Default)]
pub struct Spread {
    pub mean: f64,
    /// NaN for fewer than two values.
    pub standard_deviation: f64,
}

impl Spread {
    pub fn of(values: &[f64], scratch: &mut Vec<f64>) -> Self {
        copy_present(values, scratch);
        Self { mean: moments::mean(scratch), standard_deviation: moments::variance(scratch).sqrt() }
    }

    pub fn of_rows(matrix: &Matrix, job: &Job) -> Result<Vec<Self>> {
        job.map(matrix.rows(), Vec::new, |scratch, row| Self::of(matrix.row(row), scratch))
    }

    /// False for a constant, also if rounding in an earlier step disturbed its last digits.
    pub fn varies(&self) -> bool {
        self.standard_deviation > 1e-13 * self.mean.abs()
    }
}

/// The rows that vary, or the `top` that vary most, in their original order.
pub fn most_variable(spreads: &[Spread], top: Option<usize>) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..spreads.len()).filter(|&row| spreads[row].varies()).collect();
    if let Some(top) = top {
        let deviation = |row: usize| spreads[row].standard_deviation;
        rows.sort_by(|&a, &b| deviation(b).total_cmp(&deviation(a)));
        rows.truncate(top);
        rows.sort_unstable();
    }
    rows
}

/// Takes each row's mean from it and, to `standardize` it, divides it by its standard deviation.
/// Missing values stay missing.
pub fn centre_rows(matrix: &mut Matrix, standardize: bool, job: &Job) -> Result<()> {
    let width = matrix.columns();
    job.for_each_row(matrix.values_mut(), width, Vec::new, |scratch, _, row| {
        let spread = Spread::of(row, scratch);
        let factor = match (spread.varies(), standardize) {
            (false, _) => 0.0,
            (true, true) => spread.standard_deviation.recip(),
            (true, false) => 1.0,
        };
        row.iter_mut().for_each(|value| *value = (*value - spread.mean) * factor);
    })
}

/// Puts zero, which is the mean of a centred row, where a value is missing. Returns how many were.
pub fn fill_missing_with_zero(matrix: &mut Matrix) -> usize {
    let missing = matrix.values_mut().iter_mut().filter(|value| value.is_nan());
    missing.map(|value| *value = 0.0).count()
}
