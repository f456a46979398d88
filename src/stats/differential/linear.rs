//! Least squares for one gene after another, with weights and missing values.
//!
//! Blocks are taken out by centring, and the design's columns are made orthogonal in their order.
//! The tested columns come last, so a coefficient that missing values leave undetermined shows as
//! a tested column with nothing left of it.

use super::Design;
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::moments::{dot, dots, sum};

/// A column depends on those before it if this share of its sum of squares, or less, is left.
const DEPENDENT: f64 = 1e-14;
/// Below this share of the total, a residual sum of squares found by subtraction lacks digits.
const CANCELLED: f64 = 1e-4;
/// Below this share of the values' own sum of squares, residuals are only rounding error.
const ROUNDING: f64 = 1e-26;

/// The design's columns, centred within blocks and orthogonal under some weights.
#[derive(Clone)]
pub struct Basis {
    weights: Vec<f64>,
    /// The reciprocal of each block's total weight, or 0.
    block_scales: Vec<f64>,
    block_means: Vec<f64>,
    columns: Vec<Vec<f64>>,
    /// The dot product of each with a vector is that vector's coefficient on the column.
    duals: Vec<Vec<f64>>,
    /// The weighted sums of squares of `columns`; 0 for one that depends on those before it.
    pub squares: Vec<f64>,
    /// `loadings[later][earlier]` of the earlier column was taken out of the later one.
    loadings: Vec<Vec<f64>>,
    residual_df: f64,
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

    fn orthogonalize(&mut self, design: &Design) {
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
    fn back_substitute(&self, last: &mut [f64]) {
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

fn subtract(from: &mut [f64], factor: f64, values: &[f64]) {
    from.iter_mut().zip(values).for_each(|(from, value)| *from -= factor * value);
}

/// Takes out each block's weighted mean, and returns the sum of squares that this removes.
fn centre(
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

/// What a fit leaves unexplained.
#[derive(Clone, Copy, Debug)]
pub struct Residual {
    /// The plain mean of the values that are present.
    pub mean: f64,
    /// NaN without degrees of freedom.
    pub variance: f64,
    pub df: f64,
}

/// Fits gene after gene without allocating.
pub struct Solver<'a> {
    design: &'a Design,
    /// Serves every gene that has neither weights nor missing values.
    plain: &'a Basis,
    own: Basis,
    uses_own: bool,
    /// The centred values, which become the residuals when those are asked for.
    values: Vec<f64>,
    has_residuals: bool,
    coefficients: Vec<f64>,
    scratch: Vec<f64>,
}

impl<'a> Solver<'a> {
    pub fn new(design: &'a Design, plain: &'a Basis) -> Self {
        Self {
            design,
            plain,
            own: plain.clone(),
            uses_own: false,
            values: vec![0.0; design.samples.len()],
            has_residuals: false,
            coefficients: vec![0.0; design.columns.len()],
            scratch: vec![0.0; design.tested],
        }
    }

    /// `row` is a whole row of the matrix, and `weights` has one entry for each sample in the design.
    pub fn fit(&mut self, row: &[f64], weights: Option<&[f64]>) -> Residual {
        let (design, own, values) = (self.design, &mut self.own, &mut self.values);
        if row.len() == values.len() {
            values.copy_from_slice(row);
        } else {
            values.iter_mut().zip(&design.samples).for_each(|(value, &at)| *value = row[at]);
        }
        let mut mean = sum(values) / values.len() as f64;
        self.uses_own = mean.is_nan() || weights.is_some();
        if self.uses_own {
            own.weights.copy_from_slice(weights.unwrap_or(&self.plain.weights));
            if mean.is_nan() {
                let missing = values.iter_mut().zip(&mut own.weights).filter(|(x, _)| x.is_nan());
                let gaps = missing.map(|(value, weight)| (*value, *weight) = (0.0, 0.0)).count();
                mean = sum(values) / (values.len() - gaps) as f64;
            }
            own.orthogonalize(design);
        }

        let (weights, scales) = match self.uses_own {
            true => (&own.weights, &own.block_scales),
            false => (&self.plain.weights, &self.plain.block_scales),
        };
        let removed = centre(values, weights, &design.blocks, scales, &mut own.block_means);
        let basis = if self.uses_own { &self.own } else { self.plain };
        dots(&basis.duals, &self.values, &mut self.coefficients);
        self.has_residuals = false;

        let df = basis.residual_df;
        let explained: f64 =
            self.coefficients.iter().zip(&basis.squares).map(|(c, square)| c * c * square).sum();
        let mut left =
            if self.uses_own { 0.0 } else { dot(&self.values, &self.values) - explained };
        if left <= CANCELLED * explained {
            self.residuals();
            let weighted = self.values.iter().zip(&self.basis().weights);
            left = weighted.map(|(residual, weight)| weight * residual * residual).sum();
        }
        if left <= ROUNDING * (removed + explained) {
            left = 0.0;
        }
        Residual { mean, variance: if df > 0.0 { left / df } else { f64::NAN }, df }
    }

    /// Of the last fit, for each sample in the design. A missing value counts as 0 here, so its
    /// residual is minus its fitted value.
    pub fn residuals(&mut self) -> &[f64] {
        if !self.has_residuals {
            let basis = if self.uses_own { &self.own } else { self.plain };
            for (column, &coefficient) in basis.columns.iter().zip(&self.coefficients) {
                subtract(&mut self.values, coefficient, column);
            }
            self.has_residuals = true;
        }
        &self.values
    }

    fn basis(&self) -> &Basis {
        if self.uses_own { &self.own } else { self.plain }
    }

    /// The last fit's tested coefficients, and their standard errors for a residual variance of 1.
    /// All are NaN if the values that are present do not determine them.
    pub fn tested(&mut self, coefficients: &mut [f64], unit_errors: &mut [f64]) {
        let basis = if self.uses_own { &self.own } else { self.plain };
        let first = self.coefficients.len() - self.design.tested;
        if basis.squares[first..].contains(&0.0) {
            coefficients.fill(f64::NAN);
            unit_errors.fill(f64::NAN);
        } else {
            coefficients.copy_from_slice(&self.coefficients[first..]);
            basis.back_substitute(coefficients);
            basis.unit_errors(unit_errors, &mut self.scratch);
        }
    }

    /// The sum of squares that the tested columns explain in the last fit, beyond the others.
    fn tested_squares(&self) -> f64 {
        let terms = self.coefficients.iter().zip(&self.basis().squares).rev();
        terms.take(self.design.tested).map(|(c, square)| c * c * square).sum()
    }
}

/// A gene's values in the design's samples, less what the blocks and the untested columns explain.
/// They are all missing if the values that are present do not determine the tested coefficients.
pub fn adjusted_values(solver: &mut Solver, row: &[f64]) -> Vec<f64> {
    let design = solver.design;
    let mut coefficients = vec![0.0; design.tested];
    solver.fit(row, None);
    solver.tested(&mut coefficients, &mut vec![0.0; design.tested]);
    let present =
        |(&residual, &at): (&f64, &usize)| if row[at].is_nan() { row[at] } else { residual };
    let mut values: Vec<f64> =
        solver.residuals().iter().zip(&design.samples).map(present).collect();
    for (column, coefficient) in design.columns.iter().rev().zip(coefficients.iter().rev()) {
        subtract(&mut values, -coefficient, column);
    }
    values
}

/// The same model fitted to every gene.
pub struct LinearFit {
    /// For each gene: [`SUMMARIES`] numbers, the tested coefficients, and their unit errors.
    rows: Matrix,
    pub(super) basis: Basis,
    pub tested: usize,
}

const SUMMARIES: usize = 4;

impl LinearFit {
    pub fn of_rows(values: &Matrix, design: &Design, job: &Job) -> Result<Self> {
        Self::new(
            values.rows(),
            design,
            job,
            || (),
            |_, solver, gene| solver.fit(values.row(gene), None),
        )
    }

    /// Keeps the last fit that `fit(scratch, solver, gene)` makes for each gene.
    pub fn new<S>(
        genes: usize,
        design: &Design,
        job: &Job,
        scratch: impl Fn() -> S + Send + Sync,
        fit: impl Fn(&mut S, &mut Solver, usize) -> Residual + Sync,
    ) -> Result<Self> {
        let (basis, tested) = (Basis::new(design), design.tested);
        let width = SUMMARIES + 2 * tested;
        let mut rows = Matrix::zeros(genes, width)?;
        let scratch = || (scratch(), Solver::new(design, &basis));
        job.for_each_row(rows.values_mut(), width, scratch, |(scratch, solver), gene, row| {
            let Residual { mean, variance, df } = fit(scratch, solver, gene);
            let (summaries, rest) = row.split_at_mut(SUMMARIES);
            summaries.copy_from_slice(&[mean, variance, df, solver.tested_squares()]);
            let (coefficients, unit_errors) = rest.split_at_mut(tested);
            solver.tested(coefficients, unit_errors);
        })?;
        Ok(Self { rows, basis, tested })
    }

    pub fn genes(&self) -> usize {
        self.rows.rows()
    }

    pub fn means(&self) -> Vec<f64> {
        self.rows.column(0).collect()
    }

    pub fn variances(&self) -> Vec<f64> {
        self.rows.column(1).collect()
    }

    pub fn dfs(&self) -> Vec<f64> {
        self.rows.column(2).collect()
    }

    /// The sum of squares that the tested columns explain, beyond the others.
    pub fn tested_squares(&self, gene: usize) -> f64 {
        self.rows.row(gene)[3]
    }

    pub fn coefficients(&self, gene: usize) -> &[f64] {
        &self.rows.row(gene)[SUMMARIES..][..self.tested]
    }

    /// The standard errors of the coefficients, for a residual variance of 1.
    pub fn unit_errors(&self, gene: usize) -> &[f64] {
        &self.rows.row(gene)[SUMMARIES + self.tested..]
    }
}
