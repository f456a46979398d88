//! Choosing the genes of a forest, from its training patients alone.

use std::cmp::Ordering;

use rand::seq::IndexedRandom;

use super::SMALLEST_LEAF;
use super::ceiling::{Ceiling, Scan};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::stats::shape::{Classifier, Rule};
use crate::stats::survival::{Cohort, Cut, Gatherer, LogRank, NoEstimate, SingleCox, Split};

const GENES_IN_A_BATCH: usize = 512;

/// The usual share of genes whose shape has to be fitted. Only for progress.
const FITTED: f64 = 0.25;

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
            Selection::Shape => 0.5,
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
            Selection::Shape => self.best_by_shape(cohort, job),
            Selection::Symmetric | Selection::Cox => {
                let cut = (selection == Selection::Symmetric).then_some(Cut::BothTails);
                let mut scored = self.score(self.candidates, cohort, job, &|_| cut)?;
                keep_best(&mut scored, self.top);
                Ok(scored.into_iter().map(|(_, gene)| gene).collect())
            }
        }
    }

    /// Fits shapes to the most promising genes first, and stops when no other could be chosen
    /// whatever its shape. The choice is the same as if all had been fitted.
    fn best_by_shape(&mut self, cohort: &Cohort, job: &Job) -> Result<Vec<usize>> {
        let mut hopes = self.ceilings(cohort, &job.part(0.4))?;
        hopes.sort_unstable_by(best_first);
        let (mut best, mut share_left) = (Vec::<Scored>::new(), 0.6_f64);
        for batch in hopes.chunks(GENES_IN_A_BATCH.max(self.top)) {
            if best.last().is_some_and(|last| batch[0].0 < last.0) {
                break;
            }
            let share = share_left.min(0.6 * batch.len() as f64 / (FITTED * hopes.len() as f64));
            share_left -= share;
            let genes: Vec<usize> = batch.iter().map(|&(_, gene)| gene).collect();
            let (values, fitting) = (self.values.select_rows(&genes)?, job.part(0.9 * share));
            let shapes = self.classifier.classify_among(&values, cohort.samples(), &fitting)?;
            let cut = |index: usize| Some(Cut::for_shape(&shapes[index]));
            best.extend(self.score(&genes, cohort, &job.part(0.1 * share), &cut)?);
            keep_best(&mut best, self.top);
        }
        job.advance(share_left)?;
        Ok(best.into_iter().map(|(_, gene)| gene).collect())
    }

    /// For each candidate, a statistic that no shape's split of it can exceed.
    fn ceilings(&self, cohort: &Cohort, job: &Job) -> Result<Vec<Scored>> {
        let (ceiling, scratch) = (Ceiling::new(cohort), <(Gatherer, Scan, Vec<f64>)>::default);
        job.map(self.candidates.len(), scratch, |(gatherer, scan, scratch), index| {
            let gene = self.candidates[index];
            let (present, values) = gatherer.gather(cohort, self.values.row(gene));
            if present.len() < cohort.len() {
                return (f64::INFINITY, gene);
            }
            let of_tails = log_rank(Cut::BothTails, cohort, values, scratch).chi_square();
            (ceiling.of(values, scan).max(of_tails), gene)
        })
    }

    /// The log-rank statistic of each gene's `cut`, or without one the statistic of a Cox model.
    fn score(
        &self,
        genes: &[usize],
        cohort: &Cohort,
        job: &Job,
        cut: &(dyn Fn(usize) -> Option<Cut> + Sync),
    ) -> Result<Vec<Scored>> {
        let scratch = <(Gatherer, SingleCox, Vec<f64>)>::default;
        job.map(genes.len(), scratch, |(gatherer, cox, scratch), index| {
            let (cohort, values) = gatherer.gather(cohort, self.values.row(genes[index]));
            let chi_square = match cut(index) {
                Some(cut) => log_rank(cut, cohort, values, scratch).chi_square(),
                None => cox_chi_square(cox, cohort, values, scratch),
            };
            (if chi_square.is_nan() { 0.0 } else { chi_square }, genes[index])
        })
    }
}

/// A chi-square and its gene.
type Scored = (f64, usize);

fn best_first(a: &Scored, b: &Scored) -> Ordering {
    b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))
}

fn keep_best(scored: &mut Vec<Scored>, count: usize) {
    scored.sort_unstable_by(best_first);
    scored.truncate(count);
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
