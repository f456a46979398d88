//! camera (Wu and Smyth 2012): a t test of a set's genes against all others, whose variance is
//! inflated for the correlation within the set.

use super::Catalogue;
use super::gene_scores::{approximate_z, unit_residuals};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::moments::{dot, mean, variance};
use crate::math::tail::t_two_sided;
use crate::stats::differential::linear::{Basis, Solver};
use crate::stats::differential::{Design, Test};

#[derive(Clone, Copy, Debug)]
pub struct CameraTest {
    pub t: f64,
    pub p_value: f64,
}

#[derive(Clone, Copy)]
pub enum Correlation<'a> {
    /// The same for every set, and taken as known.
    Fixed(f64),
    /// Each set's own, from this many residual degrees of freedom.
    Estimated(&'a [f64], usize),
}

/// A gene's moderated t as a normal deviate, or 0 if it has none.
pub fn gene_score(test: &Test) -> f64 {
    Some(approximate_z(test.statistic, test.df)).filter(|z| z.is_finite()).unwrap_or(0.0)
}

/// There are at least three genes.
pub fn test(scores: &[f64], catalogue: &Catalogue, correlation: Correlation) -> Vec<CameraTest> {
    let (genes, centre) = (scores.len() as f64, mean(scores));
    let squares = (genes - 1.0) * variance(scores);
    let of_set = |set: usize| {
        let (correlation, df) = match correlation {
            Correlation::Fixed(correlation) => (correlation, genes - 2.0),
            Correlation::Estimated(of_sets, df) => (of_sets[set], (genes - 2.0).min(df as f64)),
        };
        let members = catalogue.members(set);
        let (size, others) = (members.len() as f64, genes - members.len() as f64);
        let excess: f64 = members.iter().map(|&gene| scores[gene as usize] - centre).sum();
        let difference = excess * genes / (size * others);
        let pooled = (squares - difference * excess) / (genes - 2.0);
        let inflation = 1.0 + (size - 1.0) * correlation.max(0.0);
        let t = difference / (pooled.max(1e-12) * (inflation / size + others.recip())).sqrt();
        CameraTest { t, p_value: t_two_sided(t, df).max(f64::MIN_POSITIVE) }
    };
    (0..catalogue.sets()).map(of_set).collect()
}

/// The mean correlation between the residuals of each set's genes, which are `rows` of `values`.
pub fn correlations(
    values: &Matrix,
    rows: &[usize],
    design: &Design,
    catalogue: &Catalogue,
    job: &Job,
) -> Result<Vec<f64>> {
    let (basis, width) = (Basis::new(design), design.samples.len());
    let mut units = Matrix::zeros(rows.len(), width)?;
    let solver = || Solver::new(design, &basis);
    job.part(0.3).for_each_row(units.values_mut(), width, solver, |solver, gene, unit| {
        unit_residuals(solver, values.row(rows[gene]), design, unit);
    })?;
    let of_set = |total: &mut Vec<f64>, set: usize| {
        let members = catalogue.members(set);
        total.fill(0.0);
        for &gene in members {
            total.iter_mut().zip(units.row(gene as usize)).for_each(|(total, x)| *total += x);
        }
        let size = members.len() as f64;
        if size > 1.0 { (dot(total, total) / size - 1.0) / (size - 1.0) } else { 0.0 }
    };
    job.part(0.7).map(catalogue.sets(), || vec![0.0; width], of_set)
}
