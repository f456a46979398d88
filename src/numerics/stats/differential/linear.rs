//! Least squares for one gene after another, with weights and missing values.
//!
//! Blocks are taken out by centring, and the design's columns are made orthogonal in their order.
//! The tested columns come last, so a coefficient that missing values leave undetermined shows as
//! a tested column with nothing left of it.

pub use super::basis::Basis;

use super::Design;
use super::basis::{centre, subtract};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::moments::{dot, dots, sum};

/// Below this share of the total, a residual sum of squares found by subtraction lacks digits.
const CANCELLED: f64 = 1e-4;
/// Below this share of the values' own sum of squares, residuals are only rounding error.
const ROUNDING: f64 = 1e-26;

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
        Self::of_chosen_rows(values, &(0..values.rows()).collect::<Vec<usize>>(), design, job)
    }

    pub fn of_chosen_rows(
        values: &Matrix,
        rows: &[usize],
        design: &Design,
        job: &Job,
    ) -> Result<Self> {
        let fit = |(): &mut (), solver: &mut Solver, gene: usize| {
            solver.fit(values.row(rows[gene]), None)
        };
        Self::new(rows.len(), design, job, || (), fit)
    }

    /// Keeps the last fit that `fit(scratch, solver, gene)` makes for each gene.
    pub(super) fn new<S>(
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
