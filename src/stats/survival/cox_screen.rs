//! A Cox model for every gene, with its concordance and its D-index.

use std::f64::consts::PI;

use super::{Coefficient, Cohort, CoxModel, Gatherer, NoEstimate, PairCounter, SingleCox};
use crate::error::Result;
use crate::job::Job;
use crate::math::tail::normal_quantile;
use crate::math::{Matrix, moments};

/// Small enough for six digits of the standard error.
const LAST_STEP: f64 = 2e-7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GeneCox {
    /// For one unit of expression.
    pub coefficient: Coefficient,
    /// Those with a value for the gene.
    pub patients: usize,
    pub standard_deviation: f64,
    /// How many standard deviations the furthest value lies from the mean.
    pub furthest: f64,
    /// Of the whole model, covariates included.
    pub concordance: f64,
    /// Royston and Sauerbrei's (2004) D, of the whole model. NaN if it has no finite value.
    pub d_index: f64,
}

/// One result for each row of `values`. It and each of `covariates` have a value for each sample.
pub fn screen_cox(
    cohort: &Cohort,
    values: &Matrix,
    covariates: &[&[f64]],
    job: &Job,
) -> Result<Vec<std::result::Result<GeneCox, NoEstimate>>> {
    let without_gene = CoxModel::fit(cohort, covariates.iter().copied());
    let start = if without_gene.converged() { without_gene.weights() } else { Vec::new() };
    let scratch =
        || (Gatherer::default(), CoxModel::new(covariates.len() + 1, LAST_STEP), Judge::default());
    job.map(values.rows(), scratch, |(gatherer, model, judge), gene| {
        let row = values.row(gene);
        let (cohort, values) = gatherer.gather(cohort, row);
        let standard_deviation = moments::variance(values).sqrt();
        let mean = moments::mean(values);
        let gaps = values.iter().map(|value| (value - mean).abs());
        let furthest =
            gaps.fold(0.0, |most, gap| if gap > most { gap } else { most }) / standard_deviation;
        let (coefficient, risks) = if covariates.is_empty() {
            let coefficient = judge.cox.fit(cohort, values)?;
            values.iter_mut().for_each(|value| *value *= coefficient.value.signum());
            (coefficient, &*values)
        } else {
            model.refit(cohort, covariates.iter().copied().chain([row]), &start);
            (model.coefficient(covariates.len())?, model.predictor())
        };
        let (concordance, d_index) = judge.measure(cohort, risks);
        Ok(GeneCox {
            coefficient,
            patients: cohort.len(),
            standard_deviation,
            furthest,
            concordance,
            d_index,
        })
    })
}

/// The buffers for measuring how well one risk score after another orders the patients.
#[derive(Default)]
struct Judge {
    pairs: PairCounter,
    cox: SingleCox,
    /// Blom's normal scores, scaled so that the means of the two halves are one apart.
    rankits: Vec<f64>,
    scores: Vec<f64>,
}

impl Judge {
    fn measure(&mut self, cohort: &Cohort, risks: &[f64]) -> (f64, f64) {
        let concordance = self.pairs.count(cohort, risks).index();
        let count = risks.len();
        if self.rankits.len() != count {
            let share = |rank: usize| (rank as f64 - 0.375) / (count as f64 + 0.25);
            self.rankits.clear();
            self.rankits
                .extend((1..=count).map(|rank| normal_quantile(share(rank)) * (PI / 8.0).sqrt()));
            self.scores.resize(count, 0.0);
        }
        let mut lower = 0;
        for equal in self.pairs.ranking.runs(risks) {
            let score =
                self.rankits[lower..][..equal.len()].iter().sum::<f64>() / equal.len() as f64;
            equal.iter().for_each(|&at| self.scores[at as usize] = score);
            lower += equal.len();
        }
        (concordance, self.cox.fit(cohort, &self.scores).map_or(f64::NAN, |fit| fit.value))
    }
}
