//! The largest eigenvalues of a symmetric matrix, and their vectors.

use faer::{MatRef, Side};
use rand::RngExt;

use super::Matrix;
use super::moments::dot;
use crate::error::{Result, refuse};
use crate::job::{DEFAULT_SEED, Job};

/// Up to this size a full decomposition is over before a cancel would be missed.
const LARGEST_DECOMPOSED_WHOLE: usize = 300;
const STEPS_BETWEEN_CHECKS: usize = 25;
/// Of a vector's residual, relative to the largest eigenvalue.
const TOLERANCE: f64 = 1e-14;

pub struct Eigenpairs {
    /// From the largest down.
    pub values: Vec<f64>,
    /// One row of unit length for each value. Its sign is arbitrary.
    pub vectors: Matrix,
}

/// The `count` largest eigenpairs of a positive semi-definite matrix, or all if it has fewer.
pub fn leading_eigenpairs(symmetric: &Matrix, count: usize, job: &Job) -> Result<Eigenpairs> {
    let count = count.min(symmetric.rows());
    let pairs = if symmetric.rows() <= LARGEST_DECOMPOSED_WHOLE {
        decompose(symmetric, count)?
    } else {
        lanczos(symmetric, count, job)?
    };
    job.advance(1.0)?;
    Ok(pairs)
}

fn decompose(symmetric: &Matrix, count: usize) -> Result<Eigenpairs> {
    let size = symmetric.rows();
    let view = MatRef::from_row_major_slice(symmetric.values(), size, size);
    let Ok(rising) = view.self_adjoint_eigen(Side::Lower) else {
        refuse!("The values are too large to be decomposed. Check that their scale is right.")
    };
    let (rising, largest) = (&rising, (size - count..size).rev());
    let vectors = largest.clone().flat_map(|pair| rising.U().col(pair).iter().copied());
    Ok(Eigenpairs {
        values: largest.map(|pair| rising.S()[pair]).collect(),
        vectors: Matrix::new(count, size, vectors.collect()),
    })
}

/// Lanczos's method: the matrix is tridiagonal in a basis that grows by one product at a time,
/// and the leading eigenpairs settle long before that basis is complete.
fn lanczos(symmetric: &Matrix, count: usize, job: &Job) -> Result<Eigenpairs> {
    let size = symmetric.rows();
    let trace: f64 = (0..size).map(|i| symmetric.row(i)[i]).sum();
    let mut basis: Vec<Vec<f64>> = Vec::new();
    let (mut diagonal, mut beside) = (Vec::new(), Vec::new());
    let mut next = fresh_direction(size, &basis);
    loop {
        let mut image = job.part(0.0).map(size, || (), |(), row| dot(symmetric.row(row), &next))?;
        diagonal.push(dot(&image, &next));
        basis.push(next);
        let (steps, remainder) = (basis.len(), orthonormalize(&mut image, &basis));

        if steps == size || (steps > 2 * count && steps % STEPS_BETWEEN_CHECKS == 0) {
            let small = decompose(&tridiagonal(&diagonal, &beside)?, count)?;
            let mut residuals = small.vectors.column(steps - 1).map(|last| last.abs() * remainder);
            if steps == size || residuals.all(|residual| residual <= TOLERANCE * small.values[0]) {
                let mut vectors = Matrix::zeros(count, size)?;
                for pair in 0..count {
                    for (&weight, direction) in small.vectors.row(pair).iter().zip(&basis) {
                        add_multiple(vectors.row_mut(pair), weight, direction);
                    }
                }
                return Ok(Eigenpairs { values: small.values, vectors });
            }
        }
        // A matrix of low rank maps the basis into itself, and only rounding error remains.
        let is_exhausted = remainder <= f64::EPSILON * trace;
        beside.push(if is_exhausted { 0.0 } else { remainder });
        next = if is_exhausted { fresh_direction(size, &basis) } else { image };
    }
}

/// The eigenpairs are not random, so the user's seed has no say in this.
fn fresh_direction(size: usize, basis: &[Vec<f64>]) -> Vec<f64> {
    let mut random = Job::unwatched(DEFAULT_SEED).random("lanczos", basis.len() as u64);
    let mut direction: Vec<f64> = (0..size).map(|_| random.random::<f64>() - 0.5).collect();
    orthonormalize(&mut direction, basis);
    direction
}

/// Removes what `basis` spans and scales the rest to unit length. Returns the rest's length.
fn orthonormalize(vector: &mut [f64], basis: &[Vec<f64>]) -> f64 {
    // The second pass removes the rounding error of the first.
    for direction in basis.iter().rev().chain(basis) {
        add_multiple(vector, -dot(vector, direction), direction);
    }
    let length = dot(vector, vector).sqrt();
    vector.iter_mut().for_each(|value| *value /= length);
    length
}

pub fn add_multiple(target: &mut [f64], factor: f64, source: &[f64]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += factor * source);
}

/// Only the lower triangle is filled, which is all that [`decompose`] reads.
fn tridiagonal(diagonal: &[f64], beside: &[f64]) -> Result<Matrix> {
    let mut matrix = Matrix::zeros(diagonal.len(), diagonal.len())?;
    diagonal.iter().enumerate().for_each(|(i, &value)| matrix.row_mut(i)[i] = value);
    beside.iter().enumerate().for_each(|(i, &value)| matrix.row_mut(i + 1)[i] = value);
    Ok(matrix)
}
