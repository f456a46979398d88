//! voom (Law et al. 2014): log counts per million, weighted by the precision that their size implies.
//!
//! A gene's weights are made when it is fitted and not kept, which saves a whole matrix.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Design;
use super::linear::{LinearFit, Solver};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::logarithm::log2_in_place;
use crate::math::moments::mean;
use crate::stats::counts::CountMatrix;
use crate::stats::lowess::{Curve, lowess};
use crate::stats::normalize::normalize_quantiles;

/// The share of the genes that shapes each point of the trend.
const SPAN: f64 = 0.5;

pub struct VoomFit {
    pub fit: LinearFit,
    /// Each gene's mean log2 count; NaN for a gene without reads.
    pub log_counts: Vec<f64>,
    /// The square root of each gene's unweighted residual standard deviation.
    pub root_deviations: Vec<f64>,
    /// `None` if the genes are too few or too constant to show one. The weights are then equal.
    pub trend: Option<Curve>,
}

/// With `equalize_quantiles`, every sample gets the same distribution of log counts per million.
pub fn voom(
    counts: CountMatrix,
    equalize_quantiles: bool,
    design: &Design,
    job: &Job,
) -> Result<VoomFit> {
    let (genes, width) = (counts.genes, counts.sizes.len());
    let per_million: Vec<f64> = counts.sizes.iter().map(|size| 1e6 / (size + 1.0)).collect();
    let has_reads: Vec<AtomicBool> = (0..genes).map(|_| AtomicBool::new(false)).collect();
    let transform = |gene: usize, row: &mut [f64]| {
        (counts.read)(gene, row);
        has_reads[gene].store(design.samples.iter().any(|&sample| row[sample] > 0.0), Relaxed);
        row.iter_mut().zip(&per_million).for_each(|(x, scale)| *x = (*x + 0.5) * scale);
        log2_in_place(row);
    };
    let mut equalized = None;
    if equalize_quantiles {
        let (values, job) = (equalized.insert(Matrix::zeros(genes, width)?), job.part(0.0));
        job.for_each_row(values.values_mut(), width, || (), |_, g, row| transform(g, row))?;
        normalize_quantiles(values, &job)?;
    }
    let fit_plainly = |row: &mut Vec<f64>, solver: &mut Solver, gene: usize| {
        match &equalized {
            Some(values) => row.copy_from_slice(values.row(gene)),
            None => transform(gene, row),
        }
        solver.fit(row, None)
    };
    let new_row = || vec![0.0; width];
    let plain = LinearFit::new(genes, design, &job.part(0.3), new_row, fit_plainly)?;

    // What turns a sample's log counts per million back into log counts.
    let offsets: Vec<f64> = design.samples.iter().map(|&s| -per_million[s].log2()).collect();
    let (means, mean_offset) = (plain.means(), mean(&offsets));
    let log_count = |gene: usize| {
        if has_reads[gene].load(Relaxed) { means[gene] + mean_offset } else { f64::NAN }
    };
    let log_counts: Vec<f64> = (0..genes).map(log_count).collect();
    let root_deviations: Vec<f64> = plain.variances().iter().map(|v| v.sqrt().sqrt()).collect();
    let trend = lowess(&log_counts, &root_deviations, SPAN, &job.part(0.1))?;
    let Some(trend) = trend.and_then(positive) else {
        job.advance(0.6)?;
        return Ok(VoomFit { fit: plain, log_counts, root_deviations, trend: None });
    };

    let scratch = || (new_row(), vec![0.0; offsets.len()]);
    let fit = LinearFit::new(genes, design, &job.part(0.6), scratch, |buffers, solver, g| {
        let (row, weights) = buffers;
        fit_plainly(row, solver, g);
        let samples = design.samples.iter().zip(&offsets).zip(solver.residuals());
        for (weight, ((&sample, offset), residual)) in weights.iter_mut().zip(samples) {
            *weight = trend.at(row[sample] - residual + offset);
        }
        weights.iter_mut().for_each(|root| *root = ((*root * *root) * (*root * *root)).recip());
        solver.fit(row, Some(weights))
    })?;
    Ok(VoomFit { fit, log_counts, root_deviations, trend: Some(trend) })
}

/// A trend that touches zero would give some values all the weight.
fn positive(trend: Curve) -> Option<Curve> {
    trend.y.iter().all(|&root| root > 0.0).then_some(trend)
}
