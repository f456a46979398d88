//! A Cox model for every gene, with its concordance and its D-index.

use std::f64::consts::PI;

use super::sums::extremes;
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
    let without_gene = CoxModel::fit(cohort, covariates);
    let start = if without_gene.converged() { without_gene.weights() } else { Vec::new() };
    let scratch = || {
        let anew = CoxModel::new(covariates.len() + 1, LAST_STEP);
        (Gatherer::default(), without_gene.with_spare_term(LAST_STEP), anew, Judge::default())
    };
    let everyone = cohort.len();
    job.map(values.rows(), scratch, |(gatherer, extended, anew, judge), gene| {
        let row = values.row(gene);
        let (cohort, values) = gatherer.gather(cohort, row);
        let standard_deviation = moments::variance(values).sqrt();
        let mean = moments::mean(values);
        let [least, most] = extremes(values);
        let furthest = (most - mean).max(mean - least) / standard_deviation;
        let (coefficient, risks, weight) = if covariates.is_empty() {
            let coefficient = judge.cox.fit(cohort, values)?;
            let sign = coefficient.value.signum();
            values.iter_mut().for_each(|value| *value *= sign);
            (coefficient, &*values, coefficient.value.abs())
        } else {
            let model = if cohort.len() == everyone && without_gene.converged() {
                extended.refit_last(&without_gene, cohort, values);
                &*extended
            } else {
                anew.refit(cohort, covariates.iter().copied().chain([row]), &start);
                &*anew
            };
            (model.coefficient(covariates.len())?, model.predictor(), 1.0)
        };
        let (concordance, d_index) = judge.measure(cohort, risks, weight);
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
    /// `risks` times `weight` are the fitted log hazards.
    fn measure(&mut self, cohort: &Cohort, risks: &[f64], weight: f64) -> (f64, f64) {
        let concordance = self.pairs.count(cohort, risks).index();
        let count = risks.len();
        if self.rankits.len() != count {
            let share = |rank: usize| (rank as f64 - 0.375) / (count as f64 + 0.25);
            self.rankits.clear();
            self.rankits
                .extend((1..=count).map(|rank| normal_quantile(share(rank)) * (PI / 8.0).sqrt()));
            self.scores.resize(count, 0.0);
        }
        let (order, scores) = (self.pairs.ranking.order(), &mut self.scores[..]);
        order.iter().zip(&self.rankits).for_each(|(&at, &rankit)| scores[at as usize] = rankit);
        for tie in self.pairs.ranking.ties() {
            let score = moments::mean(&self.rankits[tie.clone()]);
            order[tie].iter().for_each(|&at| scores[at as usize] = score);
        }
        // The slope of the log hazards on the scores is close to D.
        let guess = weight * moments::dot(scores, risks) / moments::dot(scores, scores);
        (concordance, self.cox.value_near(cohort, scores, guess).unwrap_or(f64::NAN))
    }
}
