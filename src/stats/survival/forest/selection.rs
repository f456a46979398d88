//! Choosing the genes of a forest, from its training patients alone.

use rand::seq::IndexedRandom;

use super::SMALLEST_LEAF;
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::stats::shape::{Classifier, Rule};
use crate::stats::survival::{Cohort, Cut, Gatherer, LogRank, NoEstimate, SingleCox, Split};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// By the log-rank statistic of the split that suits each gene's shape.
    Shape,
    /// By the log-rank statistic of both tails against the middle.
    Symmetric,
    Random,
    /// By the Wald statistic of the gene as a continuous term.
    Cox,
}

impl Selection {
    pub const ALL: [Self; 4] = [Self::Shape, Self::Symmetric, Self::Random, Self::Cox];

    pub fn name(self) -> &'static str {
        match self {
            Self::Shape => "shape",
            Self::Symmetric => "symmetric",
            Self::Random => "random",
            Self::Cox => "cox",
        }
    }
}

/// Chooses `top` of the rows `candidates`, for one set of training patients after another.
pub struct Selector<'a> {
    pub(super) values: &'a Matrix,
    candidates: &'a [usize],
    top: usize,
    classifier: Classifier,
}

impl<'a> Selector<'a> {
    pub fn new(values: &'a Matrix, candidates: &'a [usize], top: usize, rule: Rule) -> Self {
        Self { values, candidates, top, classifier: Classifier::new(rule) }
    }

    /// False if every candidate is taken, so that outcomes play no part.
    pub fn has_choice(&self) -> bool {
        self.top < self.candidates.len()
    }

    /// The time that a choice takes, in units of the time to grow one tree. Only for progress.
    pub(super) fn cost(&self, selection: Selection) -> f64 {
        let per_gene = match selection {
            Selection::Shape => 0.6,
            Selection::Symmetric | Selection::Cox => 0.1,
            Selection::Random => 0.0,
        };
        if self.has_choice() { per_gene * self.candidates.len() as f64 } else { 0.0 }
    }

    /// The chosen rows, best first. `stream` tells random choices apart.
    pub fn choose(
        &mut self,
        selection: Selection,
        cohort: &Cohort,
        stream: usize,
        job: &Job,
    ) -> Result<Vec<usize>> {
        if !self.has_choice() {
            return job.advance(1.0).map(|()| self.candidates.to_vec());
        }
        match selection {
            Selection::Random => {
                let mut random = job.random("random genes", stream as u64);
                job.advance(1.0)?;
                Ok(self.candidates.sample(&mut random, self.top).copied().collect())
            }
            Selection::Symmetric => self.best(cohort, job, |_| Some(Cut::BothTails)),
            Selection::Shape => {
                let (samples, classifying) = (cohort.samples(), job.part(0.85));
                let shapes = self.classifier.classify_among(self.values, samples, &classifying)?;
                self.best(cohort, &job.part(0.15), |gene| Some(Cut::for_shape(&shapes[gene])))
            }
            Selection::Cox => self.best(cohort, job, |_| None),
        }
    }

    /// Ranks each gene by the log-rank test of its `cut`, or without one by a Cox model.
    fn best(
        &self,
        cohort: &Cohort,
        job: &Job,
        cut: impl Fn(usize) -> Option<Cut> + Sync,
    ) -> Result<Vec<usize>> {
        let scratch = <(Gatherer, SingleCox, Vec<f64>)>::default;
        let mut ranked = job.map(self.candidates.len(), scratch, |scratch, index| {
            let ((gatherer, cox, scratch), gene) = (scratch, self.candidates[index]);
            let (cohort, values) = gatherer.gather(cohort, self.values.row(gene));
            let chi_square = match cut(gene) {
                Some(cut) => log_rank(cut, cohort, values, scratch).chi_square(),
                None => cox_chi_square(cox, cohort, values, scratch),
            };
            (if chi_square.is_nan() { 0.0 } else { chi_square }, gene)
        })?;
        let best_first =
            |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        let (best, ..) = ranked.select_nth_unstable_by(self.top, best_first);
        best.sort_unstable_by(best_first);
        Ok(best.iter().map(|&(_, gene)| gene).collect())
    }
}

fn log_rank(cut: Cut, cohort: &Cohort, values: &[f64], scratch: &mut Vec<f64>) -> LogRank {
    let test = |split: Split| LogRank::of(cohort, |at| split.contains(values[at]));
    cut.split(values, scratch).map(test).unwrap_or_default()
}

fn cox_chi_square(
    cox: &mut SingleCox,
    cohort: &Cohort,
    values: &[f64],
    scratch: &mut Vec<f64>,
) -> f64 {
    match cox.fit(cohort, values) {
        Ok(coefficient) => coefficient.z().powi(2),
        Err(NoEstimate::NoInformation) => 0.0,
        // A gene that orders the events perfectly has no coefficient, and must not be lost.
        Err(NoEstimate::Separation | NoEstimate::NotConverged) => {
            let test = log_rank(Cut::Median, cohort, values, scratch);
            if test.size < SMALLEST_LEAF as usize { 0.0 } else { test.chi_square() }
        }
    }
}
