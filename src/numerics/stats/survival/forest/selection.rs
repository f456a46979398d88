//! Choosing the genes of a forest, from its training patients alone.

use rand::seq::IndexedRandom;

use super::screen::Screen;
use crate::error::Result;
use crate::job::Job;
use crate::math::{Matrix, order};
use crate::stats::shape::{Classifier, Rule};
use crate::stats::survival::{Cohort, Cut};

const GENES_IN_A_BATCH: usize = 256;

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
    rule: Rule,
    classifier: Classifier,
}

impl<'a> Selector<'a> {
    pub fn new(values: &'a Matrix, candidates: &'a [usize], top: usize, rule: Rule) -> Self {
        Self { values, candidates, top, rule, classifier: Classifier::new(rule) }
    }

    /// False if every candidate is taken, so that outcomes play no part.
    pub fn has_choice(&self) -> bool {
        self.top < self.candidates.len()
    }

    /// The time that a choice takes, in units of the time to grow one tree. Only for progress.
    pub(super) fn cost(&self, selection: Selection) -> f64 {
        let per_gene = match selection {
            Selection::Shape => 0.15,
            Selection::Symmetric | Selection::Cox => 0.05,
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
        Ok(self.choose_each(&[selection], cohort, stream, job)?.remove(0))
    }

    /// As [`Selector::choose`] for each of `selections`, which share their work.
    pub(super) fn choose_each(
        &mut self,
        selections: &[Selection],
        cohort: &Cohort,
        stream: usize,
        job: &Job,
    ) -> Result<Vec<Vec<usize>>> {
        let Self { values, candidates, top, rule, .. } = *self;
        if !self.has_choice() {
            return job.advance(1.0).map(|()| vec![candidates.to_vec(); selections.len()]);
        }
        let fitting = if selections.contains(&Selection::Shape) { 0.2 } else { 0.0 };
        let measured = job.part(1.0 - fitting).map(
            candidates.len(),
            || Screen::new(cohort),
            |screen, index| screen.measure(values.row(candidates[index]), selections, rule),
        )?;
        let choose = |&selection: &Selection| {
            let statistics: Vec<f64> = measured.iter().map(|all| all[selection as usize]).collect();
            let best = match selection {
                Selection::Random => {
                    let mut random = job.random("random genes", stream as u64);
                    return Ok(candidates.sample(&mut random, top).copied().collect());
                }
                Selection::Shape => self.best_by_shape(statistics, cohort, &job.part(fitting))?,
                Selection::Symmetric | Selection::Cox => order::descending(&statistics),
            };
            Ok(best[..top].iter().map(|&index| candidates[index]).collect())
        };
        selections.iter().map(choose).collect()
    }

    /// The positions of the best candidates. `statistics` starts with their ceilings.
    ///
    /// Fits shapes to the most promising genes first, and stops when no other could be chosen
    /// whatever its shape. The choice is the same as if all had been fitted.
    fn best_by_shape(
        &mut self,
        mut statistics: Vec<f64>,
        cohort: &Cohort,
        job: &Job,
    ) -> Result<Vec<usize>> {
        // How many batches it takes is not known, so each fills a part of the progress that is left.
        let (mut best, mut share_left) = (Vec::<usize>::new(), 1.0);
        for batch in order::descending(&statistics).chunks(GENES_IN_A_BATCH.max(self.top)) {
            if best.last().is_some_and(|&last| statistics[batch[0]] < statistics[last]) {
                break;
            }
            let job = job.part(share_left / 4.0);
            share_left *= 0.75;
            let genes: Vec<usize> = batch.iter().map(|&index| self.candidates[index]).collect();
            let values = self.values.select_rows(&genes)?;
            let shapes =
                self.classifier.classify_among(&values, cohort.samples(), &job.part(0.9))?;
            let tested = job.part(0.1).map(
                genes.len(),
                || Screen::new(cohort),
                |screen, row| screen.test(values.row(row), Cut::for_shape(&shapes[row])),
            )?;
            batch.iter().zip(tested).for_each(|(&index, statistic)| statistics[index] = statistic);
            best.extend(batch);
            order::arrange(&mut best, &|a, b| {
                statistics[b].total_cmp(&statistics[a]).then(a.cmp(&b))
            });
            best.truncate(self.top);
        }
        job.advance(share_left)?;
        Ok(best)
    }
}
