//! edgeR's quasi-likelihood F test (Lund et al. 2012; Lun et al. 2016).

use wide::f64x4;

use super::CountMatrix;
use super::dispersion::{DispersionCache, Dispersions};
use super::glm::{Glm, PRECISE, fit_genes, gather};
use crate::error::Result;
use crate::job::Job;
use crate::math::tail::{chi_square_upper, f_upper};
use crate::stats::differential::moderation::Prior;
use crate::stats::differential::{Design, Test};

pub struct QuasiTests {
    /// The statistic is F, also for one coefficient. There is no standard error.
    pub tests: Vec<Test>,
    /// For each tested column, every gene's log2 fold change.
    pub effects: Vec<Vec<f64>>,
    pub dispersions: Dispersions,
    /// Each gene's quasi-likelihood dispersion: its variance over that of the trend's negative
    /// binomial law. NaN without residual degrees of freedom.
    pub variances: Vec<f64>,
    /// What `variances` are moved towards.
    pub prior: Prior,
}

/// Tests the last `design.tested` columns together.
pub fn quasi_likelihood_tests(
    matrix: CountMatrix,
    design: &Design,
    cache: &DispersionCache,
    job: &Job,
) -> Result<QuasiTests> {
    let (dispersions, residuals) = cache.estimate(matrix, design, &job.part(0.8))?;
    let variances = residuals.variances();
    let prior = Prior::fit(&variances, &residuals.dfs, Some(&dispersions.average_log_cpm));
    let squeezed = |gene: usize| prior.squeeze(gene, variances[gene], residuals.dfs[gene]);
    // Reads cannot vary less than by the Poisson law, whose p-value is therefore a lower bound.
    let is_below_poisson = |gene: usize| {
        squeezed(gene) * (1.0 + residuals.smallest_means[gene] * dispersions.trended[gene]) < 1.0
    };

    let (width, null_width) = (design.columns.len(), design.columns.len() - design.tested);
    let poisson_gain = |glm: &mut Glm| {
        let [null, full] = [null_width, width].map(|width| {
            glm.fit(width, f64x4::ZERO, PRECISE);
            glm.deviance(None)
        });
        null - full
    };
    let fits =
        fit_genes(matrix, design, 2 + design.tested, &job.part(0.18), &|glm, genes, row| {
            if genes.into_iter().any(is_below_poisson) {
                row[1] = poisson_gain(glm);
                glm.restart();
            }
            let dispersion = gather(&dispersions.trended, genes);
            glm.fit(null_width, dispersion, PRECISE);
            row[0] = glm.deviance(Some(dispersion)) - gather(&residuals.deviances, genes);
            glm.fold_changes(width, dispersion, &mut row[2..]);
        })?;

    let (tested, pooled_df) = (design.tested as f64, (matrix.genes * design.residual_df()) as f64);
    let test = |_: &mut (), gene: usize| {
        let (gains, effects) = fits.row(gene).split_at(2);
        let untested = Test::of_largest(effects);
        let statistic = gains[0].max(0.0) / tested / squeezed(gene);
        if untested.effect.is_nan() || !statistic.is_finite() {
            return untested;
        }
        let df = (prior.df + residuals.dfs[gene]).min(pooled_df);
        let bound = if is_below_poisson(gene) { chi_square_upper(gains[1], tested) } else { 0.0 };
        let p_value = if df > 0.0 { f_upper(statistic, tested, df).max(bound) } else { f64::NAN };
        Test { df, statistic, p_value, ..untested }
    };
    let tests = job.part(0.02).map(matrix.genes, || (), test)?;
    let effects = (0..design.tested).map(|column| fits.column(2 + column).collect()).collect();
    Ok(QuasiTests { tests, effects, dispersions, variances, prior })
}
