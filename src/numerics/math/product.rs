//! Matrix products, in parallel over bands of rows.
//!
//! Bands and tiles are cut by size alone and each is multiplied on one thread, so a result does
//! not depend on the number of threads, and a job can be cancelled between tiles.

use faer::linalg::matmul::matmul;
use faer::reborrow::ReborrowMut;
use faer::{Accum, MatMut, MatRef, Par};

use super::{Matrix, extend_with_zeros};
use crate::error::{Result, try_with_capacity};
use crate::job::{Job, share_out};

/// A tile of this size takes a few hundredths of a second in WebAssembly.
const BAND_ROWS: usize = 128;
const TILE_COLUMNS: usize = 1024;
const TILE_DEPTH: usize = 1024;

/// A matrix or its transpose, borrowed to be multiplied.
#[derive(Clone, Copy)]
pub struct Operand<'a>(MatRef<'a, f64>);

impl<'a> Operand<'a> {
    pub fn of(matrix: &'a Matrix) -> Self {
        Self(MatRef::from_row_major_slice(matrix.values(), matrix.rows(), matrix.columns()))
    }

    pub fn transposed(self) -> Self {
        Self(self.0.transpose())
    }
}

pub fn product(left: Operand, right: Operand, job: &Job) -> Result<Matrix> {
    let (rows, columns) = (left.0.nrows(), right.0.ncols());
    let mut result = Matrix::zeros(rows, columns)?;
    let bands = result.values_mut().chunks_mut(BAND_ROWS * columns.max(1));
    share_out(
        bands.enumerate(),
        || (),
        |(), (band, values)| {
            let height = values.len() / columns;
            multiply_band(
                MatMut::from_row_major_slice_mut(values, height, columns),
                left.0.subrows(band * BAND_ROWS, height),
                right.0,
                &job.part(height as f64 / rows as f64),
            )
        },
    )?;
    Ok(result)
}

/// The dot product of every row with every row, for half the work of a [`product`].
pub fn gram(matrix: Operand, job: &Job) -> Result<Matrix> {
    let size = matrix.0.nrows();
    let mut result = Matrix::zeros(size, size)?;
    let rows = result.values_mut().chunks_mut(size.max(1)).collect();
    for_each_upper_row(matrix.0, rows, job, |index, products, row| {
        row[index..].copy_from_slice(products);
    })?;
    let values = result.values_mut();
    for row in 0..size {
        for column in 0..row {
            values[row * size + column] = values[column * size + row];
        }
    }
    Ok(result)
}

/// `measure(i, j, dot product of rows i and j)` for every `i < j`, in the order
/// (0, 1), (0, 2), ..., (1, 2), ...: half the memory of a [`gram`] matrix.
pub fn map_row_pairs(
    matrix: Operand,
    job: &Job,
    measure: impl Fn(usize, usize, f64) -> f64 + Sync,
) -> Result<Vec<f64>> {
    let size = matrix.0.nrows();
    let count = size.saturating_mul(size.saturating_sub(1)) / 2;
    let mut pairs = try_with_capacity(count)?;
    extend_with_zeros(&mut pairs, count);
    let mut rest = pairs.as_mut_slice();
    let rows = (0..size).rev().filter_map(|later| rest.split_off_mut(..later)).collect();
    for_each_upper_row(matrix.0, rows, job, |index, products, row| {
        for (offset, (pair, &product)) in row.iter_mut().zip(&products[1..]).enumerate() {
            *pair = measure(index, index + 1 + offset, product);
        }
    })?;
    Ok(pairs)
}

/// `store(i, products of row i with itself and every later row, targets[i])` for every row.
fn for_each_upper_row(
    matrix: MatRef<f64>,
    mut targets: Vec<&mut [f64]>,
    job: &Job,
    store: impl Fn(usize, &[f64], &mut [f64]) + Sync,
) -> Result<()> {
    let size = matrix.nrows();
    let cells = |first: usize| (BAND_ROWS.min(size - first) * (size - first)) as f64;
    let all_cells: f64 = (0..size).step_by(BAND_ROWS).map(cells).sum();
    // Handing the bands out in order, longest first, lets the threads finish together.
    share_out(targets.chunks_mut(BAND_ROWS).enumerate(), Vec::new, |products, (band, targets)| {
        let first = band * BAND_ROWS;
        let (height, width) = (targets.len(), size - first);
        if products.capacity() < height * width {
            *products = try_with_capacity(height * width)?;
        }
        products.clear();
        products.resize(height * width, 0.0);
        multiply_band(
            MatMut::from_row_major_slice_mut(products, height, width),
            matrix.subrows(first, height),
            matrix.subrows(first, width).transpose(),
            &job.part(cells(first) / all_cells),
        )?;
        for (offset, target) in targets.iter_mut().enumerate() {
            store(first + offset, &products[offset * width..][offset..width], target);
            job.advance(0.0)?;
        }
        Ok(())
    })
}

/// Adds `left` times `right` to `band`.
fn multiply_band(
    mut band: MatMut<f64>,
    left: MatRef<f64>,
    right: MatRef<f64>,
    job: &Job,
) -> Result<()> {
    let (depth, columns) = right.shape();
    assert_eq!(left.ncols(), depth, "the inner sizes of a product");
    for column in (0..columns).step_by(TILE_COLUMNS) {
        let width = TILE_COLUMNS.min(columns - column);
        for inner in (0..depth).step_by(TILE_DEPTH) {
            let length = TILE_DEPTH.min(depth - inner);
            let (left, right) =
                (left.subcols(inner, length), right.submatrix(inner, column, length, width));
            matmul(
                band.rb_mut().subcols_mut(column, width),
                Accum::Add,
                left,
                right,
                1.0,
                Par::Seq,
            );
            job.advance((width * length) as f64 / (columns as f64 * depth as f64))?;
        }
    }
    Ok(())
}
