//! The distance between every two rows, from one matrix product.
//!
//! Two rows are compared on the columns where both have a value, as by R's `dist` and
//! `cor(use = "pairwise.complete.obs")`. Missing values enter the product as zeros, and each
//! pair's sums are then corrected at the few columns concerned.

use std::ops::Range;

use crate::error::{Result, try_with_capacity};
use crate::job::{Job, share_out};
use crate::math::Matrix;
use crate::math::moments::{dot, sum};
use crate::math::product::{Operand, map_row_pairs};
use crate::stats::spread::centre_rows;

/// The distances between this many rows take 400 MB.
pub const MOST_ROWS: usize = 10_000;

const ROWS_AT_ONCE: usize = 32;

/// A difference of sums that is this much smaller than the sums has lost too many digits.
const CANCELLED: f64 = 1e-7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distance {
    /// One minus Pearson's correlation.
    Correlation,
    Euclidean,
}

pub struct Distances {
    pub(super) rows: usize,
    /// Of the pairs (0, 1), (0, 2), ..., (1, 2), ...
    pub(super) values: Vec<f64>,
    /// How many of them are not finite.
    pub(super) undefined: usize,
}

impl Distances {
    pub fn between_rows(matrix: Matrix, distance: Distance, job: &Job) -> Result<Self> {
        let rows = Rows::new(matrix, distance, &job.part(0.03))?;
        let (filled, job) = (Operand::of(&rows.filled), job.part(0.97));
        let values = match distance {
            Distance::Correlation => map_row_pairs(filled, &job, |i, j, product| {
                1.0 - rows.correlation(i, j, product).clamp(-1.0, 1.0)
            }),
            Distance::Euclidean => {
                map_row_pairs(filled, &job, |i, j, product| rows.euclidean(i, j, product))
            }
        }?;
        let count = |(): &mut (), block: Range<usize>| {
            values[block].iter().filter(|value| !value.is_finite()).count()
        };
        let undefined = job.part(0.0).map_blocks(values.len(), 1 << 18, || (), count)?.iter().sum();
        Ok(Self { rows: rows.filled.rows(), values, undefined })
    }

    pub fn try_clone(&self) -> Result<Self> {
        let mut values = try_with_capacity(self.values.len())?;
        values.extend_from_slice(&self.values);
        Ok(Self { values, ..*self })
    }

    /// The square matrix of one minus each distance, with rows and columns in this `order`.
    pub fn correlations(&self, order: &[usize]) -> Result<Vec<f32>> {
        let mut values = try_with_capacity(order.len() * order.len())?;
        for &row in order {
            values.extend(order.iter().map(|&column| (1.0 - self.get(row, column)) as f32));
        }
        Ok(values)
    }

    /// NaN if the two rows share too few values, or for a correlation with a constant.
    pub fn get(&self, a: usize, b: usize) -> f64 {
        let (low, high) = (a.min(b), a.max(b));
        if a == b { 0.0 } else { self.values[low * (2 * self.rows - low - 3) / 2 + high - 1] }
    }
}

struct Rows {
    /// With zeros where values are missing; z-scores for correlations.
    filled: Matrix,
    totals: Vec<Sums>,
    /// One over each filled row's length.
    shrinkages: Vec<f64>,
    missing: Vec<Vec<u32>>,
}

#[derive(Clone, Copy, Default)]
struct Sums {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Rows {
    fn new(mut matrix: Matrix, distance: Distance, job: &Job) -> Result<Self> {
        if distance == Distance::Correlation {
            centre_rows(&mut matrix, true, job)?;
        }
        let width = matrix.columns();
        let mut missing = vec![Vec::new(); matrix.rows()];
        let mut totals = vec![Sums::default(); matrix.rows()];
        let blocks = (matrix.values_mut().chunks_mut(ROWS_AT_ONCE * width.max(1)))
            .zip(missing.chunks_mut(ROWS_AT_ONCE).zip(totals.chunks_mut(ROWS_AT_ONCE)));
        share_out(
            blocks,
            || (),
            |(), (rows, (missing, totals))| {
                for ((row, missing), totals) in rows.chunks_mut(width).zip(missing).zip(totals) {
                    missing.extend(
                        (0_u32..).zip(&*row).filter(|cell| cell.1.is_nan()).map(|cell| cell.0),
                    );
                    missing.iter().for_each(|&column| row[column as usize] = 0.0);
                    let count = (width - missing.len()) as f64;
                    *totals = Sums { count, sum: sum(row), squares: dot(row, row) };
                }
                job.advance(0.0)
            },
        )?;
        let shrinkages = totals.iter().map(|sums| sums.squares.sqrt().recip()).collect();
        Ok(Self { filled: matrix, totals, shrinkages, missing })
    }

    fn has(&self, row: usize, column: u32) -> bool {
        self.filled.row(row)[column as usize] != 0.0
            || self.missing[row].binary_search(&column).is_err()
    }

    /// The sums of `row` over the columns where `other` has a value too.
    fn shared(&self, row: usize, other: usize) -> Sums {
        let (values, mut sums) = (self.filled.row(row), self.totals[row]);
        for &column in &self.missing[other] {
            let value = values[column as usize];
            sums.count -= f64::from(self.has(row, column));
            sums.sum -= value;
            sums.squares -= value * value;
        }
        sums
    }

    #[inline]
    fn correlation(&self, i: usize, j: usize, product: f64) -> f64 {
        if self.missing[i].is_empty() && self.missing[j].is_empty() {
            return product * self.shrinkages[i] * self.shrinkages[j];
        }
        let (a, b) = (self.shared(i, j), self.shared(j, i));
        let scatter = |shared: Sums, row: usize| {
            let scatter = shared.squares - shared.sum * shared.sum / shared.count;
            let varies = shared.count > 1.0 && scatter > 1e-12 * self.totals[row].squares;
            if varies { scatter } else { f64::NAN }
        };
        (product - a.sum * b.sum / a.count) / (scatter(a, i) * scatter(b, j)).sqrt()
    }

    #[inline]
    fn euclidean(&self, i: usize, j: usize, product: f64) -> f64 {
        let (a, b) = (self.shared(i, j), self.shared(j, i));
        let mut squares = a.squares + b.squares - 2.0 * product;
        if squares <= CANCELLED * (self.totals[i].squares + self.totals[j].squares) {
            squares = ((0..).zip(self.filled.row(i).iter().zip(self.filled.row(j))))
                .filter(|&(column, _)| self.has(i, column) && self.has(j, column))
                .fold(0.0, |total, (_, (a, b))| total + (a - b) * (a - b));
        }
        (squares * (self.filled.columns() as f64 / a.count)).sqrt()
    }
}
