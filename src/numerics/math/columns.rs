//! Joins, adds and takes apart the columns of matrices.

use std::ops::Range;

use super::Matrix;
use crate::error::Result;
use crate::job::Job;

/// A matrix whose columns become some of a larger one's.
pub struct Slab<'a> {
    pub values: &'a Matrix,
    /// Its own row for each row of the whole, unless they are the same. It may end early.
    pub rows: Option<&'a [Option<u32>]>,
}

impl Slab<'_> {
    /// Its own row that goes into this `row` of the whole, if there is one.
    #[inline]
    fn own_row(&self, row: usize) -> Option<usize> {
        match self.rows {
            Some(rows) => Some((*rows.get(row)?)? as usize),
            None => (row < self.values.rows()).then_some(row),
        }
    }
}

/// The slabs side by side, missing where one lacks a row, and the rows that some lack.
pub fn join(slabs: &[Slab], rows: usize, job: &Job) -> Result<(Matrix, Vec<usize>)> {
    let width = slabs.iter().map(|slab| slab.values.columns()).sum();
    let mut joined = Matrix::zeros(rows, width)?;
    let fill = |(): &mut (), row: usize, mut rest: &mut [f64]| {
        for slab in slabs {
            let (part, after) = rest.split_at_mut(slab.values.columns());
            match (slab.own_row(row).map(|own| slab.values.row(own)), part) {
                // One file for each sample is the usual case, and a call to copy would dominate it.
                (Some(&[value]), [only]) => *only = value,
                (Some(values), part) => part.copy_from_slice(values),
                (None, part) => part.fill(f64::NAN),
            }
            rest = after;
        }
    };
    job.for_each_row(joined.values_mut(), width, || (), fill)?;
    let uneven: Vec<&Slab> = slabs.iter().filter(|slab| slab.values.rows() < rows).collect();
    let is_partial = |&row: &usize| uneven.iter().any(|slab| slab.own_row(row).is_none());
    Ok((joined, (0..rows).filter(is_partial).collect()))
}

impl Matrix {
    /// Adds each column to the earlier one that `targets` gives for it, unless that is itself.
    pub fn add_columns_to(&mut self, targets: &[usize]) {
        for row in 0..self.rows() {
            let row = self.row_mut(row);
            for (column, &target) in targets.iter().enumerate().filter(|(own, to)| own != *to) {
                row[target] += row[column];
            }
        }
    }

    /// A copy of each of the adjacent `columns`, made in one pass since they share cache lines.
    pub fn copy_columns(&self, columns: Range<usize>) -> Vec<Vec<f64>> {
        // This many rows stay in the cache while their columns are read.
        const BAND: usize = 64;
        let mut copies: Vec<_> = columns.clone().map(|_| Vec::with_capacity(self.rows())).collect();
        for band in self.values().chunks(BAND * self.columns()) {
            for (copy, column) in copies.iter_mut().zip(columns.clone()) {
                copy.extend(band.chunks_exact(self.columns()).map(|row| row[column]));
            }
        }
        copies
    }
}
