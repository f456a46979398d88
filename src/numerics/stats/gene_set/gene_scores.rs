//! Each gene's t or z, for the observed labels and for a block of permuted ones.
//!
//! With the design's other terms taken out of a gene and of the labels, t depends only on the
//! correlation of the two. Labels move only between samples that agree in those terms, so the
//! terms are taken out once, and a block of permutations is one matrix product.

use super::Lanes;
use crate::error::{Result, try_with_capacity};
use crate::job::Job;
use crate::math::Matrix;
use crate::math::moments::dot;
use crate::math::special::polynomial;
use crate::math::tail::{normal_quantile, t_two_sided};
use crate::stats::differential::Design;
use crate::stats::differential::linear::{Basis, LinearFit, Solver};

/// A gene that follows the labels exactly gets a large t instead of an infinite one.
const LEAST_UNEXPLAINED: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GeneScore {
    /// The normal deviate with the same tail probability as t.
    Z,
    T,
}

/// The rows that vary and have enough values for the design's last column to be tested.
pub fn testable_genes(values: &Matrix, design: &Design, job: &Job) -> Result<Vec<usize>> {
    let fit = LinearFit::of_rows(values, design, job)?;
    let (means, variances) = (fit.means(), fit.variances());
    let is_testable = |&gene: &usize| {
        let (effect, variance) = (fit.coefficients(gene)[0], variances[gene]);
        let varies = variance > 0.0 || effect.abs() > 1e-10 * means[gene].abs().max(1e-100);
        varies && (effect * effect + variance).is_finite()
    };
    Ok((0..values.rows()).filter(is_testable).collect())
}

/// Genes and labels without the design's other terms, each scaled to length 1.
pub struct Residuals {
    /// One row for each gene.
    genes: Vec<f32>,
    pub(super) labels: Vec<f32>,
    /// Each gene's correlation with the labels, in full precision.
    correlations: Vec<f64>,
    df: f64,
}

impl Residuals {
    pub fn new(values: &Matrix, rows: &[usize], design: &Design, job: &Job) -> Result<Self> {
        let mut others = Design { tested: 0, ..design.clone() };
        let mut tested = vec![0.0; values.columns()];
        let column = others.columns.pop().unwrap_or_default();
        design.samples.iter().zip(column).for_each(|(&sample, label)| tested[sample] = label);
        let (basis, width) = (Basis::new(&others), design.samples.len());
        let scratch = || (Solver::new(&others, &basis), vec![0.0; width]);
        let (mut solver, mut labels) = scratch();
        unit_residuals(&mut solver, &tested, design, &mut labels);

        let mut genes = try_with_capacity(rows.len() * width)?;
        genes.resize(rows.len() * width, 0.0);
        let mut correlations = vec![0.0; rows.len()];
        let mut targets: Vec<_> = genes.chunks_mut(width).zip(&mut correlations).collect();
        job.for_each_row(&mut targets, 1, scratch, |(solver, unit), gene, target| {
            let (rounded, correlation) = &mut target[0];
            unit_residuals(solver, values.row(rows[gene]), design, unit);
            **correlation = dot(unit, &labels);
            rounded.iter_mut().zip(&*unit).for_each(|(rounded, &value)| *rounded = value as f32);
        })?;
        let labels = labels.iter().map(|&label| label as f32).collect();
        Ok(Self { genes, labels, correlations, df: design.residual_df() as f64 })
    }

    pub fn observed(&self, score: GeneScore, job: &Job) -> Result<Vec<f64>> {
        let of_gene = |_: &mut (), gene: usize| {
            let correlation = self.correlations[gene];
            let unexplained = (1.0 - correlation * correlation).max(LEAST_UNEXPLAINED);
            let t = correlation * (self.df / unexplained).sqrt();
            match score {
                GeneScore::T => t,
                GeneScore::Z => match t_two_sided(t, self.df) {
                    p if p > 1e-290 => normal_quantile(p / 2.0).copysign(t),
                    _ => approximate_z(t, self.df),
                },
            }
        };
        job.map(self.correlations.len(), || (), of_gene)
    }

    /// Writes each gene's score under `labels`, which has an entry for each sample.
    pub(super) fn permuted(&self, score: GeneScore, labels: &[Lanes], into: &mut [Lanes]) {
        // Two genes share each read of the labels, and their sums still fit in the registers.
        for (rows, into) in self.genes.chunks(2 * labels.len()).zip(into.chunks_mut(2)) {
            let (first, last) = (&rows[..labels.len()], &rows[rows.len() - labels.len()..]);
            let (mut of_first, mut of_last) = (Lanes::ZERO, Lanes::ZERO);
            for ((&label, &a), &b) in labels.iter().zip(first).zip(last) {
                of_first += label * Lanes::splat(a);
                of_last += label * Lanes::splat(b);
            }
            into[0] = of_first;
            into[into.len() - 1] = of_last;
        }
        let df = self.df as f32;
        let (a, b) = (df - 0.5, 48.0 * (df - 0.5) * (df - 0.5));
        for value in into {
            let unexplained =
                (1.0 - *value * *value).fast_max(Lanes::splat(LEAST_UNEXPLAINED as f32));
            *value = match score {
                GeneScore::T => *value * (df / unexplained).sqrt(),
                GeneScore::Z => {
                    let y = minus_ln(*value * *value, unexplained) * a;
                    let term = |power: usize| HILL[power] as f32;
                    let top = ((y * term(3) + term(2)) * y + term(1)) * y + term(0);
                    let stretch = (top / (y * y * 0.8 + (100.0 + b)) + y + 3.0) * b.recip() + 1.0;
                    (stretch * y.sqrt()).copysign(*value)
                }
            };
        }
    }
}

/// -ln(1 - x), given also 1 - x. Nearly all permuted correlations are small enough for a series.
#[inline(always)]
fn minus_ln(x: Lanes, complement: Lanes) -> Lanes {
    let is_large = x.simd_gt(Lanes::splat(0.25));
    let s = x / (2.0 - x);
    let square = s * s;
    let series = s * (((square * (2.0 / 7.0) + 0.4) * square + 2.0 / 3.0) * square + 2.0);
    if is_large.any() { is_large.select(-complement.ln(), series) } else { series }
}

const HILL: [f64; 4] = [-85.5, -24.0, -3.3, -0.4];

/// The normal deviate for Student's `t`, by Hill's (1970) expansion. It never underflows.
pub(super) fn approximate_z(t: f64, df: f64) -> f64 {
    let a = df.min(1e100) - 0.5;
    let (b, y) = (48.0 * a * a, a * (t * t / (a + 0.5)).ln_1p());
    let stretch = (polynomial(&HILL, y) / (0.8 * y * y + 100.0 + b) + y + 3.0) / b + 1.0;
    (stretch * y.sqrt()).copysign(t)
}

/// Writes what the solver's design leaves of a row, scaled to length 1. A missing value counts as
/// its fitted value.
pub(super) fn unit_residuals(solver: &mut Solver, row: &[f64], design: &Design, into: &mut [f64]) {
    let is_exact = solver.fit(row, None).variance == 0.0;
    for ((value, &residual), &at) in into.iter_mut().zip(solver.residuals()).zip(&design.samples) {
        *value = if is_exact || row[at].is_nan() { 0.0 } else { residual };
    }
    let length = dot(into, into).sqrt();
    into.iter_mut().for_each(|value| *value = if length > 0.0 { *value / length } else { 0.0 });
}
