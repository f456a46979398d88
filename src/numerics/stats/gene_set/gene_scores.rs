//! Each gene's t or z, for the observed labels and for a block of permuted ones.
//!
//! With the design's other terms taken out of a gene and of the labels, t depends only on the
//! correlation of the two. Labels move only between samples that agree in those terms, so the
//! terms are taken out once, and each permutation is a dot product. With two groups, that is only a
//! sum over the smaller one.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::arrangement::has_two_values;
use super::{LANES, Lanes};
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
    /// For each [`LANES`] genes, one entry for each sample.
    tiles: Vec<Lanes>,
    labels: Labels,
    pub(super) samples: usize,
    /// Each gene's correlation with the labels, in full precision.
    correlations: Vec<f64>,
    df: f64,
    /// How many of the genes have a missing value.
    pub incomplete: usize,
}

enum Labels {
    /// A gene's correlation is `factor` times its sum over the samples that are `summed`.
    Groups {
        summed: Vec<bool>,
        factor: f32,
    },
    Measured(Vec<f32>),
}

/// One arrangement of the labels, as the genes are multiplied with it.
#[derive(Default)]
pub(super) struct Labelling {
    /// For groups, the samples to sum and the factor.
    samples: Vec<u32>,
    factor: f32,
    /// Otherwise each sample's label.
    measured: Vec<f32>,
}

impl Labels {
    /// `unit` is what the other terms leave of the tested `column`, scaled to length 1.
    fn new(column: &[f64], unit: &[f64]) -> Self {
        let like_first = column.iter().filter(|&&label| label == column[0]).count();
        let is_smaller = 2 * like_first <= column.len();
        let summed: Vec<bool> = column.iter().map(|&x| (x == column[0]) == is_smaller).collect();
        let length: f64 = unit.iter().zip(&summed).filter(|(_, is)| **is).map(|(x, _)| x).sum();
        match has_two_values(column) && length != 0.0 {
            true => Self::Groups { summed, factor: length.recip() as f32 },
            false => Self::Measured(unit.iter().map(|&label| label as f32).collect()),
        }
    }
}

impl Residuals {
    pub fn new(values: &Matrix, rows: &[usize], design: &Design, job: &Job) -> Result<Self> {
        let mut others = Design { tested: 0, ..design.clone() };
        let mut tested = vec![0.0; values.columns()];
        let column = others.columns.pop().unwrap_or_default();
        design.samples.iter().zip(&column).for_each(|(&sample, &label)| tested[sample] = label);
        let (basis, samples) = (Basis::new(&others), design.samples.len());
        let scratch = || (Solver::new(&others, &basis), vec![0.0; samples]);
        let (mut solver, mut labels) = scratch();
        unit_residuals(&mut solver, &tested, design, &mut labels);

        let length = rows.len().div_ceil(LANES) * samples;
        let mut tiles = try_with_capacity(length)?;
        tiles.resize(length, Lanes::ZERO);
        let (mut correlations, incomplete) = (vec![0.0; rows.len()], AtomicUsize::new(0));
        let mut targets: Vec<_> =
            tiles.chunks_mut(samples).zip(correlations.chunks_mut(LANES)).collect();
        job.for_each_row(&mut targets, 1, scratch, |(solver, unit), index, target| {
            let (tile, correlations) = &mut target[0];
            for (lane, correlation) in correlations.iter_mut().enumerate() {
                let row = values.row(rows[index * LANES + lane]);
                unit_residuals(solver, row, design, unit);
                *correlation = dot(unit, &labels);
                for (genes, &value) in tile.iter_mut().zip(&*unit) {
                    genes.as_mut_array()[lane] = value as f32;
                }
                if design.samples.iter().any(|&sample| row[sample].is_nan()) {
                    incomplete.fetch_add(1, Relaxed);
                }
            }
        })?;
        let (labels, df) = (Labels::new(&column, &labels), design.residual_df() as f64);
        Ok(Self { tiles, labels, samples, correlations, df, incomplete: incomplete.into_inner() })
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

    /// `arrangement` gives, for each sample, the one whose label it takes.
    pub(super) fn label(&self, arrangement: &[usize], into: &mut Labelling) {
        into.samples.clear();
        into.measured.clear();
        match &self.labels {
            Labels::Measured(labels) => {
                into.measured.extend(arrangement.iter().map(|&source| labels[source]));
            }
            Labels::Groups { summed, factor } => {
                // Of equal groups the first sample's is summed, so that a mirror image is exact.
                let size = summed.iter().filter(|&&is_summed| is_summed).count();
                let side = 2 * size != self.samples || summed[arrangement[0]];
                let samples = (0..).zip(arrangement).filter(|&(_, &source)| summed[source] == side);
                into.samples.extend(samples.map(|(sample, _)| sample));
                into.factor = if side { *factor } else { -factor };
            }
        }
    }

    /// Writes each gene's score under up to [`LANES`] `labellings`, and 0 in the other lanes.
    pub(super) fn permuted(&self, score: GeneScore, labellings: &[Labelling], into: &mut [Lanes]) {
        let mut by_lane = [[0.0; LANES]; LANES];
        for (tile, into) in self.tiles.chunks(self.samples).zip(into.chunks_mut(LANES)) {
            for (correlations, labelling) in by_lane.iter_mut().zip(labellings) {
                *correlations = labelling.correlations(tile).to_array();
            }
            for (gene, into) in into.iter_mut().enumerate() {
                let correlation =
                    Lanes::from_array(std::array::from_fn(|lane| by_lane[lane][gene]));
                *into = score_of(correlation, score, self.df as f32);
            }
        }
    }
}

impl Labelling {
    /// Two sums take turns, so that neither has to wait for its last addition.
    #[inline(always)]
    fn correlations(&self, tile: &[Lanes]) -> Lanes {
        let (mut even, mut odd) = (Lanes::ZERO, Lanes::ZERO);
        if self.measured.is_empty() {
            let (pairs, rest) = self.samples.as_chunks();
            for &[first, second] in pairs {
                even += tile[first as usize];
                odd += tile[second as usize];
            }
            rest.iter().for_each(|&last| even += tile[last as usize]);
            return (even + odd) * self.factor;
        }
        let ((values, last), (labels, last_label)) = (tile.as_chunks(), self.measured.as_chunks());
        for (&[first, second], &[a, b]) in values.iter().zip(labels) {
            even += first * a;
            odd += second * b;
        }
        last.iter().zip(last_label).for_each(|(&value, &label)| even += value * label);
        even + odd
    }
}

#[inline(always)]
fn score_of(correlation: Lanes, score: GeneScore, df: f32) -> Lanes {
    let explained = correlation * correlation;
    let unexplained = (1.0 - explained).fast_max(Lanes::splat(LEAST_UNEXPLAINED as f32));
    if score == GeneScore::T {
        return correlation * (df / unexplained).sqrt();
    }
    let (a, b) = (df - 0.5, 48.0 * (df - 0.5) * (df - 0.5));
    let y = minus_ln(explained, unexplained) * a;
    let term = |power: usize| HILL[power] as f32;
    let top = ((y * term(3) + term(2)) * y + term(1)) * y + term(0);
    let stretch = (top / (y * y * 0.8 + (100.0 + b)) + y + 3.0) * b.recip() + 1.0;
    (stretch * y.sqrt()).copysign(correlation)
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
