//! Negative binomial dispersions by Cox and Reid's adjusted likelihood (McCarthy et al. 2012),
//! shared between genes by weighted likelihood (Chen et al. 2014).

use std::f64::consts::LOG2_E;
use std::sync::OnceLock;

use wide::f64x4;

use super::CountMatrix;
use super::glm::{PRECISE, fit_genes, gather};
use super::smoothing::{Curve, GRID, LocalMean, peak};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::math::Matrix;
use crate::stats::differential::Design;
use crate::stats::differential::moderation::Prior;

/// A gene with fewer reads in all samples together says nothing about its dispersion.
const FEWEST_READS: f64 = 5.0;
/// The point of the grid at which fitting starts: a dispersion of 0.05.
const START: usize = 9;
/// The tolerance of the fits on the grid, which start from their neighbour's and mostly take a step.
const ROUGH: f64 = 0.02;
/// The reads that an average sample gets before a gene's abundance is logged.
const ABUNDANCE_PRIOR: f64 = 2.0;

/// The square root of a dispersion is the biological coefficient of variation (BCV).
#[derive(Clone, Debug)]
pub struct Dispersions {
    /// Each gene's average log2 counts per million, over the samples of the design.
    pub average_log_cpm: Vec<f64>,
    /// The one value that suits all genes best.
    pub common: f64,
    /// For each gene, the value that suits the genes of its abundance.
    pub trended: Vec<f64>,
    /// Each gene's own, moved towards `trended`.
    pub tagwise: Vec<f64>,
    /// The weight of the trend in `tagwise`, in degrees of freedom.
    pub prior_df: f64,
}

/// What the full model leaves unexplained in each gene, at the trended dispersion.
#[derive(Clone)]
pub(super) struct Residuals {
    pub deviances: Vec<f64>,
    /// Without the zeros that are fitted exactly.
    pub dfs: Vec<f64>,
    pub smallest_means: Vec<f64>,
}

impl Residuals {
    fn new(matrix: CountMatrix, design: &Design, dispersions: &[f64], job: &Job) -> Result<Self> {
        let width = design.columns.len();
        let fits = fit_genes(matrix, design, 3, job, &|glm, genes, results| {
            let dispersion = gather(dispersions, genes);
            glm.fit(width, dispersion, PRECISE);
            let deviance = glm.deviance(Some(dispersion));
            results.copy_from_slice(&[deviance, glm.drop_fitted_zeros(width), glm.smallest_mean()]);
        })?;
        let [deviances, dfs, smallest_means] = [0, 1, 2].map(|at| fits.column(at).collect());
        Ok(Self { deviances, dfs, smallest_means })
    }

    /// The quasi-likelihood dispersions; NaN without degrees of freedom.
    pub fn variances(&self) -> Vec<f64> {
        let variance =
            |(deviance, &df): (&f64, &f64)| if df > 0.0 { deviance / df } else { f64::NAN };
        self.deviances.iter().zip(&self.dfs).map(variance).collect()
    }
}

/// The first estimate made from one matrix of counts, for another test with the same design.
#[derive(Default)]
pub struct DispersionCache(OnceLock<(Design, (Dispersions, Residuals))>);

impl DispersionCache {
    pub(super) fn estimate(
        &self,
        matrix: CountMatrix,
        design: &Design,
        job: &Job,
    ) -> Result<(Dispersions, Residuals)> {
        if let Some((_, known)) = self.0.get().filter(|(earlier, _)| earlier == design) {
            return job.advance(1.0).map(|()| known.clone());
        }
        let found = estimate(matrix, design, job)?;
        self.0.get_or_init(|| (design.clone(), found.clone()));
        Ok(found)
    }
}

fn estimate(matrix: CountMatrix, design: &Design, job: &Job) -> Result<(Dispersions, Residuals)> {
    if design.residual_df() == 0 {
        refuse!(
            "edgeR needs replicates to learn how much counts vary, and this model leaves none. Add \
             samples, or adjust for fewer terms."
        );
    }
    let curves = likelihood_curves(matrix, design, &job.part(0.85))?;
    let has_reads = |gene: &usize| curves.row(*gene)[GRID] >= FEWEST_READS;
    let informative: Vec<usize> = (0..matrix.genes).filter(has_reads).collect();
    let mut total = [0.0; GRID];
    for &gene in &informative {
        total.iter_mut().zip(curves.row(gene)).for_each(|(total, value)| *total += value);
    }
    if total == [0.0; GRID] {
        refuse!(
            "No gene has enough reads in replicate samples for edgeR to learn how much counts \
             vary. Check that the values are read counts."
        );
    }
    let common = best_dispersion(&total);
    let average_log_cpm = average_log_cpm(matrix, design, common, &job.part(0.03))?;

    let span = (0.25 + 0.75 * (50.0 / informative.len() as f64).sqrt()).min(1.0);
    let local = LocalMean::new(&curves, &average_log_cpm, &informative, span);
    let shared =
        |gene| if has_reads(&gene) { local.at(average_log_cpm[gene]) } else { local.first() };
    let trended = job.part(0.01).map(matrix.genes, || (), |_, g| best_dispersion(&shared(g)))?;

    let residuals = Residuals::new(matrix, design, &trended, &job.part(0.1))?;
    let mut variances = residuals.variances();
    (0..matrix.genes).filter(|gene| !has_reads(gene)).for_each(|gene| variances[gene] = f64::NAN);
    let prior_df = Prior::fit(&variances, &residuals.dfs, Some(&average_log_cpm)).df;
    let weight = prior_df / design.residual_df() as f64;
    let own = |_: &mut (), gene: usize| {
        if weight > 1e6 || !has_reads(&gene) {
            return trended[gene];
        }
        let (own, shared) = (curves.row(gene), shared(gene));
        best_dispersion(&std::array::from_fn(|at| own[at] + weight * shared[at]))
    };
    let tagwise = job.part(0.01).map(matrix.genes, || (), own)?;
    Ok((Dispersions { average_log_cpm, common, trended, tagwise, prior_df }, residuals))
}

/// The grid doubles at each step, from about 0.0001 to 100.
fn dispersion_at(place: f64) -> f64 {
    0.1 * (place - 10.0).exp2()
}

fn best_dispersion(curve: &Curve) -> f64 {
    dispersion_at(peak(curve))
}

/// Each gene's adjusted log-likelihood at every point of the grid, followed by its total of reads.
fn likelihood_curves(matrix: CountMatrix, design: &Design, job: &Job) -> Result<Matrix> {
    let width = design.columns.len();
    let grid: Curve = std::array::from_fn(|at| dispersion_at(at as f64));
    fit_genes(matrix, design, GRID + 1, job, &|glm, _, results| {
        results[GRID] = glm.reads();
        if results[GRID].simd_lt(f64x4::splat(FEWEST_READS)).all() {
            return results[..GRID].fill(f64x4::ZERO);
        }
        glm.fit(width, grid[START].into(), ROUGH);
        let has_replicates = glm.drop_fitted_zeros(width).simd_gt(f64x4::ZERO);
        for at in (0..=START).rev().chain(START + 1..GRID) {
            glm.fit(width, grid[at].into(), ROUGH);
            results[at] = has_replicates & glm.adjusted_likelihood(width, grid[at]);
        }
    })
}

/// The design's samples with nothing to tell them apart.
pub(super) fn intercept_only(design: &Design) -> Design {
    let (samples, blocks) = (design.samples.clone(), vec![0; design.samples.len()]);
    Design { samples, blocks, columns: Vec::new(), tested: 0 }
}

fn average_log_cpm(
    matrix: CountMatrix,
    design: &Design,
    dispersion: f64,
    job: &Job,
) -> Result<Vec<f64>> {
    let averages = fit_genes(matrix, &intercept_only(design), 1, job, &|glm, _, results| {
        glm.add_prior_count(ABUNDANCE_PRIOR);
        results[0] = glm.common_log_rate(dispersion.into()) * LOG2_E + 1e6_f64.log2();
    })?;
    Ok(averages.column(0).collect())
}
