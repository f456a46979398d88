//! Copies of a matrix, which fail cleanly when memory runs out.

use super::Matrix;
use crate::error::{Result, try_with_capacity};

impl Matrix {
    pub fn try_clone(&self) -> Result<Self> {
        self.select_rows(&(0..self.rows()).collect::<Vec<usize>>())
    }

    /// These rows only, in this order.
    pub fn select_rows(&self, rows: &[usize]) -> Result<Self> {
        let mut values = try_with_capacity(rows.len().saturating_mul(self.columns()))?;
        rows.iter().for_each(|&row| values.extend_from_slice(self.row(row)));
        Ok(Self::new(rows.len(), self.columns(), values))
    }

    pub fn transposed(&self) -> Result<Self> {
        // This many rows stay in the cache while their columns are read.
        const BAND: usize = 32;
        let mut result = Self::zeros(self.columns(), self.rows())?;
        for first in (0..self.rows()).step_by(BAND) {
            for column in 0..self.columns() {
                let band = result.row_mut(column).iter_mut().enumerate().skip(first).take(BAND);
                band.for_each(|(row, value)| *value = self.values()[row * self.columns() + column]);
            }
        }
        Ok(result)
    }
}
