//! Small normal equations, solved in a buffer that is reused from gene to gene.

use super::moments::dot;

/// The factor L of a symmetric positive-definite matrix L L'.
#[derive(Clone, Debug)]
pub struct Cholesky {
    size: usize,
    lower: Vec<f64>,
}

impl Cholesky {
    pub fn new(size: usize) -> Self {
        Self { size, lower: vec![0.0; size * size] }
    }

    /// Factors the matrix whose lower triangle is `entry(row, column)`.
    ///
    /// False if a pivot is at most `tolerance`: some column then depends on those before it.
    #[must_use]
    pub fn factor(&mut self, tolerance: f64, entry: impl Fn(usize, usize) -> f64) -> bool {
        let size = self.size;
        for row in 0..size {
            for column in 0..=row {
                let known = dot(
                    &self.lower[row * size..][..column],
                    &self.lower[column * size..][..column],
                );
                let rest = entry(row, column) - known;
                self.lower[row * size + column] = if column < row {
                    rest / self.lower[column * size + column]
                } else if rest > tolerance {
                    rest.sqrt()
                } else {
                    return false;
                };
            }
        }
        true
    }

    /// Replaces the right-hand side by the solution.
    pub fn solve(&self, values: &mut [f64]) {
        let row = |index: usize| self.row(index);
        self.whiten(values);
        for index in (0..self.size).rev() {
            let solved = values[index] / row(index)[index];
            values[index] = solved;
            for (value, weight) in values[..index].iter_mut().zip(row(index)) {
                *value -= weight * solved;
            }
        }
    }

    /// A row of L, up to and including the diagonal.
    pub fn row(&self, row: usize) -> &[f64] {
        &self.lower[row * self.size..][..=row]
    }

    /// The determinant of L, which is the root of the matrix's.
    pub fn root_determinant(&self) -> f64 {
        self.lower.iter().step_by(self.size + 1).product()
    }

    /// Replaces `values` by the inverse of L times them.
    pub fn whiten(&self, values: &mut [f64]) {
        for index in 0..self.size {
            let row = self.row(index);
            values[index] = (values[index] - dot(&row[..index], &values[..index])) / row[index];
        }
    }
}
