//! The mean and standard deviation of rows that may have missing values, and z-scores.

use crate::error::Result;
use crate::job::Job;
use crate::math::order::{copy_present, descending};
use crate::math::{Matrix, moments};

#[derive(Clone, Copy, Debug, Default)]
pub struct Spread {
    pub mean: f64,
    /// NaN for fewer than two values.
    pub standard_deviation: f64,
}

impl Spread {
    /// Leaves the values that are not missing in `present`.
    pub fn of(values: &[f64], present: &mut Vec<f64>) -> Self {
        copy_present(values, present);
        Self::of_complete(present)
    }

    /// Of the `values` at these `positions`.
    pub fn of_some(values: &[f64], positions: &[usize], scratch: &mut Vec<f64>) -> Self {
        Self::of_each(positions.iter().map(|&at| values[at]), scratch)
    }

    fn of_each(values: impl Iterator<Item = f64>, scratch: &mut Vec<f64>) -> Self {
        scratch.clear();
        scratch.extend(values.filter(|value| !value.is_nan()));
        Self::of_complete(scratch)
    }

    fn of_complete(values: &[f64]) -> Self {
        Self { mean: moments::mean(values), standard_deviation: moments::variance(values).sqrt() }
    }

    pub fn of_columns(matrix: &Matrix, job: &Job) -> Result<Vec<Self>> {
        job.map(matrix.columns(), Vec::new, |scratch, at| Self::of_each(matrix.column(at), scratch))
    }

    pub fn of_rows(matrix: &Matrix, job: &Job) -> Result<Vec<Self>> {
        job.map(matrix.rows(), Vec::new, |scratch, row| Self::of(matrix.row(row), scratch))
    }

    /// Gives `values`, which have this spread, the mean and standard deviation of `target`.
    pub fn rescale(&self, values: &mut [f64], target: &Self) {
        let deviation = self.standard_deviation;
        let factor = if deviation > 0.0 { target.standard_deviation / deviation } else { 0.0 };
        values.iter_mut().for_each(|value| *value = target.mean + factor * (*value - self.mean));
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
        let deviations: Vec<f64> =
            rows.iter().map(|&row| spreads[row].standard_deviation).collect();
        rows = descending(&deviations).into_iter().take(top).map(|at| rows[at]).collect();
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

pub fn count_missing(values: &[f64]) -> usize {
    values.iter().filter(|value| value.is_nan()).count()
}
