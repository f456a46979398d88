//! t and F tests on a linear fit: moderated as in limma (Smyth 2004), or ordinary.

use super::Test;
use super::linear::LinearFit;
use super::moderation::Prior;
use crate::error::Result;
use crate::job::Job;
use crate::math::tail::f_upper;

pub struct Moderated {
    pub tests: Vec<Test>,
    pub prior: Prior,
}

/// With `trend`, the prior variance follows the gene's mean.
pub fn moderated_tests(fit: &LinearFit, trend: bool, job: &Job) -> Result<Moderated> {
    let (variances, dfs) = (fit.variances(), fit.dfs());
    let prior = Prior::fit(&variances, &dfs, trend.then(|| fit.means()).as_deref());
    // No gene can borrow more than all genes have.
    let pooled_df: f64 = dfs.iter().sum();
    let mut design_errors = vec![0.0; fit.tested];
    fit.basis.unit_errors(&mut design_errors, &mut vec![0.0; fit.tested]);

    let test = |_: &mut (), gene: usize| {
        let variance = prior.squeeze(gene, variances[gene], dfs[gene]);
        let (coefficients, errors) = (fit.coefficients(gene), fit.unit_errors(gene));
        let df = dfs[gene] + prior.df;
        if fit.tested == 1 {
            return Test::t(coefficients[0], errors[0] * variance.sqrt(), df.min(pooled_df));
        }
        // As in limma, the gene's t statistics are combined with the correlations of the design,
        // which are the gene's own unless it has weights or missing values.
        let rescaled = |index: usize| coefficients[index] / errors[index] * design_errors[index];
        f_test(coefficients, fit.basis.explained(rescaled, fit.tested) / variance, df)
    };
    Ok(Moderated { tests: job.map(fit.genes(), || (), test)?, prior })
}

/// Student's t test or the analysis of variance, each gene by itself.
pub fn ordinary_tests(fit: &LinearFit, job: &Job) -> Result<Vec<Test>> {
    let (variances, dfs) = (fit.variances(), fit.dfs());
    let test = |_: &mut (), gene: usize| match fit.coefficients(gene) {
        &[effect] => Test::t(effect, fit.unit_errors(gene)[0] * variances[gene].sqrt(), dfs[gene]),
        several => f_test(several, fit.tested_squares(gene) / variances[gene], dfs[gene]),
    };
    job.map(fit.genes(), || (), test)
}

/// `explained` is the coefficients' sum of squares in units of the residual variance.
fn f_test(coefficients: &[f64], explained: f64, df: f64) -> Test {
    let untested = Test::of_largest(coefficients);
    if untested.effect.is_nan() || !explained.is_finite() {
        return untested;
    }
    let count = coefficients.len() as f64;
    let statistic = explained / count;
    Test { df, statistic, p_value: f_upper(statistic, count, df), ..untested }
}
