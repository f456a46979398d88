//! A dense matrix stored row by row, so that one gene is one slice.

mod retain;

use std::ops::Range;

use rayon::prelude::*;

use crate::error::{Result, try_with_capacity};

/// A missing value is NaN.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matrix {
    rows: usize,
    columns: usize,
    values: Vec<f64>,
}

impl Matrix {
    /// `values` holds the first row, then the second, and so on.
    pub fn new(rows: usize, columns: usize, values: Vec<f64>) -> Self {
        assert_eq!(values.len(), rows * columns, "a {rows} x {columns} matrix");
        Self { rows, columns, values }
    }

    pub fn zeros(rows: usize, columns: usize) -> Result<Self> {
        let length = rows.saturating_mul(columns);
        let mut values = try_with_capacity(length)?;
        extend_with_zeros(&mut values, length);
        Ok(Self { rows, columns, values })
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    pub fn values(&self) -> &[f64] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [f64] {
        &mut self.values
    }

    pub fn has_gaps(&self) -> bool {
        self.values.iter().any(|value| value.is_nan())
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.columns..][..self.columns]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.values[row * self.columns..][..self.columns]
    }

    pub fn column(&self, column: usize) -> impl ExactSizeIterator<Item = f64> + '_ {
        (0..self.rows).map(move |row| self.values[row * self.columns + column])
    }

    /// Copies adjacent `columns` into `into`, one after the other.
    ///
    /// Several columns share each cache line, so this is much faster than reading them singly.
    pub fn read_columns(&self, columns: Range<usize>, into: &mut [f64]) {
        for row in 0..self.rows {
            for (offset, &value) in self.row(row)[columns.clone()].iter().enumerate() {
                into[offset * self.rows + row] = value;
            }
        }
    }

    /// The reverse of [`Matrix::read_columns`].
    pub fn write_columns(&mut self, columns: Range<usize>, from: &[f64]) {
        let rows = self.rows;
        for row in 0..rows {
            for (offset, value) in self.row_mut(row)[columns.clone()].iter_mut().enumerate() {
                *value = from[offset * rows + row];
            }
        }
    }
}

/// The first touch of a page of memory is slow, so the threads share it out.
pub fn extend_with_zeros(values: &mut Vec<f64>, count: usize) {
    values.par_extend(rayon::iter::repeat_n(0.0, count).with_min_len(1 << 16));
}
