//! Weighted projections onto a design, for four genes at once, each with weights of its own.
//!
//! A gene is fitted some fifty times over, so the genes share the lanes of each instruction. That
//! is as fast for four samples or many small blocks as for one large block.

use std::ops::Range;

use wide::f64x4;

use crate::math::lanes::ln;
use crate::math::order::arrange;
use crate::stats::differential::Design;

/// A column depends on those before it if this share of its sum of squares, or less, is left.
const DEPENDENT: f64 = 1e-18;

/// Every vector has one entry for each of `samples`.
pub struct Basis {
    /// The design's samples, block by block.
    pub samples: Vec<usize>,
    pub blocks: Vec<Range<usize>>,
    columns: Vec<Vec<f64x4>>,
    /// How many of the `columns` the last weights were applied to.
    width: usize,
    /// The columns, centred within blocks and orthogonal to each other.
    orthogonal: Vec<Vec<f64x4>>,
    weighted: Vec<Vec<f64x4>>,
    /// The reciprocal weighted sum of squares of each block and then of each orthogonal column;
    /// 0 for one that adds nothing.
    scales: Vec<f64x4>,
    /// `loadings[later][earlier]` of the earlier column was taken out of the later one.
    loadings: Vec<Vec<f64x4>>,
}

impl Basis {
    pub fn new(design: &Design) -> Self {
        let mut order: Vec<usize> = (0..design.samples.len()).collect();
        arrange(&mut order, &|a, b| design.blocks[a].cmp(&design.blocks[b]));
        let mut blocks: Vec<Range<usize>> = Vec::new();
        for block in order.chunk_by(|&a, &b| design.blocks[a] == design.blocks[b]) {
            let start = blocks.last().map_or(0, |last| last.end);
            blocks.push(start..start + block.len());
        }
        let reordered = |column: &Vec<f64>| order.iter().map(|&at| column[at].into()).collect();
        let columns: Vec<Vec<f64x4>> = design.columns.iter().map(reordered).collect();
        let width = columns.len();
        Self {
            samples: order.iter().map(|&at| design.samples[at]).collect(),
            scales: vec![f64x4::ZERO; blocks.len() + width],
            loadings: vec![vec![f64x4::ZERO; width]; width],
            orthogonal: columns.clone(),
            weighted: columns.clone(),
            blocks,
            columns,
            width,
        }
    }

    /// Makes the blocks and the first `width` columns orthogonal under `weights`.
    pub fn weigh(&mut self, weights: &[f64x4], width: usize) {
        self.width = width;
        let (block_scales, scales) = self.scales.split_at_mut(self.blocks.len());
        for (scale, block) in block_scales.iter_mut().zip(&self.blocks) {
            *scale = reciprocal_above(sum(&weights[block.clone()]), f64x4::ZERO);
        }
        for (index, original) in self.columns[..width].iter().enumerate() {
            let (earlier, rest) = self.orthogonal.split_at_mut(index);
            let (column, mut removed) = (&mut rest[0], f64x4::ZERO);
            for (block, &scale) in self.blocks.iter().zip(&*block_scales) {
                let original = &original[block.clone()];
                let total = dot(original, &weights[block.clone()]);
                let mean = total * scale;
                column[block.clone()].iter_mut().zip(original).for_each(|(c, &x)| *c = x - mean);
                removed += total * mean;
            }
            for (before, other) in earlier.iter().enumerate() {
                let total = dot(&self.weighted[before], column);
                let loading = total * scales[before];
                add_multiple(column, -loading, other);
                removed += total * loading;
                self.loadings[index][before] = loading;
            }
            let mut left = f64x4::ZERO;
            for ((weighted, &x), &w) in self.weighted[index].iter_mut().zip(&*column).zip(weights) {
                *weighted = x * w;
                left += *weighted * x;
            }
            scales[index] = reciprocal_above(left, removed * DEPENDENT);
        }
    }

    /// Writes X (X'WX)⁻¹ X' `scores` to `step`.
    pub fn project(&self, scores: &[f64x4], step: &mut [f64x4]) {
        for (block, &scale) in self.blocks.iter().zip(&self.scales) {
            step[block.clone()].fill(sum(&scores[block.clone()]) * scale);
        }
        for (column, &scale) in self.orthogonal.iter().zip(self.column_scales()) {
            add_multiple(step, dot(column, scores) * scale, column);
        }
    }

    /// Writes the last columns' coefficients in the regression of `values`; NaN if undetermined.
    pub fn last_coefficients(&self, values: &[f64x4], last: &mut [f64x4]) {
        let first = self.width - last.len();
        for index in (first..self.width).rev() {
            let scale = self.column_scales()[index];
            let mut coefficient = dot(&self.weighted[index], values) * scale;
            for later in index + 1..self.width {
                coefficient -= last[later - first] * self.loadings[later][index];
            }
            last[index - first] = scale.simd_gt(f64x4::ZERO).select(coefficient, f64::NAN.into());
        }
    }

    pub fn rank(&self) -> f64x4 {
        self.sum_over_free(|_| f64x4::ONE)
    }

    /// Of X'WX, without the columns that add nothing.
    pub fn ln_determinant(&self) -> f64x4 {
        -self.sum_over_free(ln)
    }

    fn sum_over_free(&self, term: impl Fn(f64x4) -> f64x4) -> f64x4 {
        let scales = self.scales[..self.blocks.len() + self.width].iter();
        scales.fold(f64x4::ZERO, |total, &scale| total + (scale.simd_gt(f64x4::ZERO) & term(scale)))
    }

    fn column_scales(&self) -> &[f64x4] {
        &self.scales[self.blocks.len()..][..self.width]
    }
}

fn reciprocal_above(value: f64x4, limit: f64x4) -> f64x4 {
    value.simd_gt(limit) & (1.0 / value)
}

#[inline]
pub fn sum(values: &[f64x4]) -> f64x4 {
    values.iter().fold(f64x4::ZERO, |total, &value| total + value)
}

#[inline]
pub fn dot(left: &[f64x4], right: &[f64x4]) -> f64x4 {
    left.iter().zip(right).fold(f64x4::ZERO, |total, (&a, &b)| total + a * b)
}

#[inline]
pub fn add_multiple(to: &mut [f64x4], factor: f64x4, values: &[f64x4]) {
    to.iter_mut().zip(values).for_each(|(to, &value)| *to += factor * value);
}
