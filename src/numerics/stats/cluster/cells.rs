//! A matrix in the order and the precision of a heatmap.

use crate::error::{Result, try_with_capacity};
use crate::job::{Job, share_out};
use crate::math::Matrix;

/// The share of values that the colour scale covers, so that a few extremes do not wash it out.
const COVERED: f64 = 0.98;
const ROWS_AT_ONCE: usize = 64;
/// Sizes are counted in steps of a half, and the last step takes all that are larger.
const STEPS: usize = 64;

pub struct Cells {
    pub values: Vec<f32>,
    pub missing: usize,
    /// The first multiple of a half that covers nearly all values in size.
    pub limit: f64,
}

impl Cells {
    /// There must be at least one of `columns`.
    pub fn of(matrix: &Matrix, rows: &[usize], columns: &[usize], job: &Job) -> Result<Self> {
        let mut values = try_with_capacity(rows.len() * columns.len())?;
        values.resize(rows.len() * columns.len(), 0.0_f32);
        let mut counts = vec![[0_usize; STEPS]; rows.len().div_ceil(ROWS_AT_ONCE)];
        let blocks = values.chunks_mut(ROWS_AT_ONCE * columns.len()).zip(rows.chunks(ROWS_AT_ONCE));
        share_out(
            blocks.zip(&mut counts),
            || (),
            |(), ((cells, block), counts)| {
                for (cells, &row) in cells.chunks_exact_mut(columns.len()).zip(block) {
                    let row = matrix.row(row);
                    for (cell, &column) in cells.iter_mut().zip(columns) {
                        *cell = row[column] as f32;
                        let step = ((2.0 * cell.abs()) as usize).min(STEPS - 1);
                        counts[step] += usize::from(!cell.is_nan());
                    }
                }
                job.advance(block.len() as f64 / rows.len() as f64)
            },
        )?;

        let present: usize = counts.as_flattened().iter().sum();
        let mut uncovered = COVERED * present as f64;
        let short = (0..STEPS).take_while(|&step| {
            uncovered -= counts.iter().map(|counts| counts[step]).sum::<usize>() as f64;
            uncovered > 0.0
        });
        Ok(Self {
            limit: (short.count() + 1) as f64 / 2.0,
            missing: values.len() - present,
            values,
        })
    }
}
