//! How well a Cox model orders patients that it was not fitted to.

use rand::seq::SliceRandom;

use super::{Cohort, Concordance, CoxModel};
use crate::error::Result;
use crate::job::{Job, Random};
use crate::math::moments::mean;
use crate::math::order::arrange;

pub const FOLDS: usize = 5;
pub const REPEATS: usize = 20;

/// Repeated cross-validation. The folds depend on the cohort and the seed alone, so that models
/// can be compared on the same ones.
pub struct CrossValidation {
    /// One for each repeat, from the pairs within each fold. NaN if no pair had a known order.
    pub concordances: Vec<f64>,
    /// Each patient's log hazard from the models that were fitted without them, averaged.
    pub risks: Vec<f64>,
}

impl CrossValidation {
    /// `rows` are as for [`CoxModel::fit`].
    pub fn of(cohort: &Cohort, rows: &[&[f64]], job: &Job) -> Result<Self> {
        let repeats = job.map(
            REPEATS,
            || (),
            |(), repeat| {
                run_once(
                    cohort,
                    rows,
                    &deal(cohort, FOLDS, &mut job.random("folds", repeat as u64)),
                )
            },
        )?;
        let risk =
            |at: usize| repeats.iter().map(|(_, risks)| risks[at]).sum::<f64>() / REPEATS as f64;
        Ok(Self {
            concordances: repeats.iter().map(|(pairs, _)| pairs.index()).collect(),
            risks: (0..cohort.len()).map(risk).collect(),
        })
    }

    /// Over the repeats that have one.
    pub fn concordance(&self) -> f64 {
        mean(&self.concordances.iter().copied().filter(|index| !index.is_nan()).collect::<Vec<_>>())
    }
}

/// Deals the patients at random into `parts` that have equal shares of the events.
pub(super) fn deal(cohort: &Cohort, parts: usize, random: &mut Random) -> Vec<usize> {
    let mut order: Vec<usize> = (0..cohort.len()).collect();
    order.shuffle(random);
    arrange(&mut order, &|a, b| cohort.events()[a].cmp(&cohort.events()[b]));
    let mut dealt = vec![0; cohort.len()];
    order.into_iter().enumerate().for_each(|(turn, at)| dealt[at] = turn % parts);
    dealt
}

fn run_once(cohort: &Cohort, rows: &[&[f64]], folds: &[usize]) -> (Concordance, Vec<f64>) {
    let (mut pairs, mut risks) = (Concordance::default(), vec![0.0; cohort.len()]);
    for fold in 0..FOLDS {
        let training = cohort.subset(|at| folds[at] != fold);
        let weights = CoxModel::fit(&training, rows).weights();
        let held_out: Vec<usize> = (0..cohort.len()).filter(|&at| folds[at] == fold).collect();
        for (row, weight) in rows.iter().zip(weights) {
            let centre = mean(&training.gather(row));
            held_out
                .iter()
                .for_each(|&at| risks[at] += weight * (row[cohort.samples()[at]] - centre));
        }
        let held_out: Vec<f64> = held_out.iter().map(|&at| risks[at]).collect();
        let counted = Concordance::of(&cohort.subset(|at| folds[at] == fold), &held_out);
        pairs.concordant += counted.concordant;
        pairs.discordant += counted.discordant;
        pairs.tied += counted.tied;
    }
    (pairs, risks)
}
