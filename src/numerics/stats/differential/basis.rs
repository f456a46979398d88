//! A design's columns, made orthogonal in their order.

use super::Design;
use crate::math::moments::{dot, sum};

/// A column depends on those before it if this share of its sum of squares, or less, is left.
const DEPENDENT: f64 = 1e-14;

/// The design's columns, centred within blocks and orthogonal under some weights.
#[derive(Clone)]
pub struct Basis {
    pub(super) weights: Vec<f64>,
    /// The reciprocal of each block's total weight, or 0.
    pub(super) block_scales: Vec<f64>,
    pub(super) block_means: Vec<f64>,
    pub(super) columns: Vec<Vec<f64>>,
    /// The dot product of each with a vector is that vector's coefficient on the column.
    pub(super) duals: Vec<Vec<f64>>,
    /// The weighted sums of squares of `columns`; 0 for one that depends on those before it.
    pub squares: Vec<f64>,
    /// `loadings[later][earlier]` of the earlier column was taken out of the later one.
    loadings: Vec<Vec<f64>>,
    pub(super) residual_df: f64,
}

impl Basis {
    /// With equal weights.
    pub fn new(design: &Design) -> Self {
        let (width, blocks) = (design.columns.len(), design.block_count());
        let mut basis = Self {
            weights: vec![1.0; design.samples.len()],
            block_scales: vec![0.0; blocks],
            block_means: vec![0.0; blocks],
            columns: design.columns.clone(),
            duals: design.columns.clone(),
            squares: vec![0.0; width],
            loadings: vec![vec![0.0; width]; width],
            residual_df: 0.0,
        };
        basis.orthogonalize(design);
        basis
    }

    pub(super) fn orthogonalize(&mut self, design: &Design) {
        let Self { weights, block_scales, block_means, columns, duals, squares, .. } = self;
        if let [only] = &mut block_scales[..] {
            *only = sum(weights);
        } else {
            block_scales.fill(0.0);
            design.blocks.iter().zip(&*weights).for_each(|(&b, weight)| block_scales[b] += weight);
        }
        block_scales.iter_mut().filter(|total| **total > 0.0).for_each(|t| *t = t.recip());

        for (index, original) in design.columns.iter().enumerate() {
            let ((earlier, column), (earlier_duals, dual)) =
                (split_at(columns, index), split_at(duals, index));
            column.copy_from_slice(original);
            let mut removed = centre(column, weights, &design.blocks, block_scales, block_means);
            for (before, (other, other_dual)) in earlier.iter().zip(earlier_duals).enumerate() {
                let loading = dot(other_dual, column);
                subtract(column, loading, other);
                removed += loading * loading * squares[before];
                self.loadings[index][before] = loading;
            }
            dual.iter_mut().zip(column.iter().zip(&*weights)).for_each(|(d, (x, w))| *d = x * w);
            let left = dot(dual, column);
            let is_free = left > DEPENDENT * removed;
            squares[index] = if is_free { left } else { 0.0 };
            let scale = if is_free { left.recip() } else { 0.0 };
            dual.iter_mut().for_each(|value| *value *= scale);
        }
        let positive = |values: &[f64]| values.iter().filter(|&&value| value > 0.0).count() as f64;
        self.residual_df = positive(weights) - positive(block_scales) - positive(squares);
    }

    /// Turns coefficients on the last orthogonal columns into those on the design's own.
    pub(super) fn back_substitute(&self, last: &mut [f64]) {
        let first = self.columns.len() - last.len();
        for later in (1..last.len()).rev() {
            let coefficient = last[later];
            subtract(&mut last[..later], coefficient, &self.loadings[first + later][first..]);
        }
    }

    /// The reverse of [`Basis::back_substitute`], reduced to the sum of squares that is explained.
    pub(super) fn explained(&self, coefficient: impl Fn(usize) -> f64, count: usize) -> f64 {
        let first = self.columns.len() - count;
        let on_column = |index: usize| {
            let later = index + 1..count;
            let carried = later.map(|l| coefficient(l) * self.loadings[first + l][first + index]);
            coefficient(index) + carried.sum::<f64>()
        };
        (0..count).map(|index| on_column(index).powi(2) * self.squares[first + index]).sum()
    }

    /// The standard errors of the last coefficients, for a residual variance of 1.
    pub fn unit_errors(&self, errors: &mut [f64], scratch: &mut [f64]) {
        errors.fill(0.0);
        for (index, square) in self.squares[self.squares.len() - errors.len()..].iter().enumerate()
        {
            scratch.fill(0.0);
            scratch[index] = 1.0;
            self.back_substitute(scratch);
            errors.iter_mut().zip(&*scratch).for_each(|(e, share)| *e += share * share / square);
        }
        errors.iter_mut().for_each(|variance| *variance = variance.sqrt());
    }
}

fn split_at(vectors: &mut [Vec<f64>], index: usize) -> (&[Vec<f64>], &mut [f64]) {
    let (earlier, rest) = vectors.split_at_mut(index);
    (earlier, &mut rest[0])
}

#[inline]
pub(super) fn subtract(from: &mut [f64], factor: f64, values: &[f64]) {
    from.iter_mut().zip(values).for_each(|(from, value)| *from -= factor * value);
}

/// Takes out each block's weighted mean, and returns the sum of squares that this removes.
pub(super) fn centre(
    values: &mut [f64],
    weights: &[f64],
    blocks: &[usize],
    scales: &[f64],
    means: &mut [f64],
) -> f64 {
    if let [scale] = scales {
        let total = dot(values, weights);
        values.iter_mut().for_each(|value| *value -= total * scale);
        return total * total * scale;
    }
    means.fill(0.0);
    blocks.iter().zip(values.iter().zip(weights)).for_each(|(&b, (x, w))| means[b] += x * w);
    let mut removed = 0.0;
    for (mean, scale) in means.iter_mut().zip(scales) {
        removed += *mean * *mean * scale;
        *mean *= scale;
    }
    values.iter_mut().zip(blocks).for_each(|(value, &block)| *value -= means[block]);
    removed
}
