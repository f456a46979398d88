//! Predictions for patients who played no part in choosing genes or growing trees.

use super::{Forest, Prediction, Selection, Selector, Training};
use crate::error::Result;
use crate::job::Job;
use crate::math::{Matrix, moments};
use crate::stats::survival::validation::deal;
use crate::stats::survival::{Cohort, Concordance, Estimate, PairCounter, Z_95};

pub const FOLDS: usize = 10;

/// With fewer trees, a patient might be drawn for every one of them.
const FEWEST_TREES_FOR_OUT_OF_BAG: usize = 50;

/// Beyond this many patients the jackknife leaves out several at a time.
const JACKKNIFE_GROUPS: usize = 250;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Validation {
    OutOfBag,
    CrossValidation,
}

pub struct HeldOut {
    /// Grown on all the patients.
    pub forest: Forest,
    pub validation: Validation,
    /// For each patient of the cohort.
    pub prediction: Prediction,
    /// For each of the forest's genes, the share of folds that also chose it.
    pub chosen: Vec<f64>,
}

/// Grows a forest, and predicts each training patient as if they were new.
pub fn hold_out(
    training: &Training,
    selector: &mut Selector,
    selection: Selection,
    job: &Job,
) -> Result<HeldOut> {
    let &Training { values, cohort, horizons, settings } = training;
    let is_out_of_bag = !selector.has_choice() && settings.trees >= FEWEST_TREES_FOR_OUT_OF_BAG;
    let each = job.part(if is_out_of_bag { 1.0 } else { 1.0 / (FOLDS + 1) as f64 });
    let choosing = selector.cost(selection) / (selector.cost(selection) + settings.trees as f64);
    let (growing, predicting) = (0.85 * (1.0 - choosing), each.part(0.15 * (1.0 - choosing)));
    let mut fit = |cohort: &Cohort, stream: usize| {
        let genes = selector.choose(selection, cohort, stream, &each.part(choosing))?;
        Forest::grow(&Training { cohort, ..*training }, &genes, stream, &each.part(growing))
    };
    let forest = fit(cohort, 0)?;
    if is_out_of_bag {
        let (prediction, chosen) = (forest.out_of_bag(&predicting)?, vec![1.0; forest.genes.len()]);
        return Ok(HeldOut { forest, validation: Validation::OutOfBag, prediction, chosen });
    }
    predicting.advance(1.0)?;

    let folds = deal(cohort, FOLDS, &mut job.random("forest folds", 0));
    let survival = Matrix::zeros(cohort.len(), horizons.len())?;
    let mut prediction = Prediction { risks: vec![0.0; cohort.len()], survival };
    let mut times_chosen = vec![0.0; values.rows()];
    for fold in 0..FOLDS {
        let without = fit(&cohort.subset(|at| folds[at] != fold), 1 + fold)?;
        without.genes.iter().for_each(|&gene| times_chosen[gene] += 1.0);
        let held_out = cohort.subset(|at| folds[at] == fold);
        let predicted = without.predict(values, &without.genes, held_out.samples(), &predicting)?;
        let places: Vec<usize> = (0..cohort.len()).filter(|&at| folds[at] == fold).collect();
        prediction.place(&places, &predicted);
    }
    let chosen = forest.genes.iter().map(|&gene| times_chosen[gene] / FOLDS as f64).collect();
    Ok(HeldOut { forest, validation: Validation::CrossValidation, prediction, chosen })
}

/// Harrell's concordance with a jackknife interval.
///
/// When each patient's risk was learned from the others in `cohort`, a chance pattern counts in
/// both directions of every pair, which doubles the variance: say so with `is_own_training`.
pub fn concordance_interval(
    cohort: &Cohort,
    risks: &[f64],
    is_own_training: bool,
    job: &Job,
) -> Result<Estimate> {
    let groups = cohort.len().min(JACKKNIFE_GROUPS);
    let scratch = <(PairCounter, Cohort, Vec<f64>)>::default;
    let indices = job.map(groups, scratch, |(counter, others, their_risks), group| {
        let keep = |at: usize| at % groups != group;
        cohort.subset_into(keep, others);
        their_risks.clear();
        their_risks.extend((0..risks.len()).filter(|&at| keep(at)).map(|at| risks[at]));
        counter.count(others, their_risks).index()
    })?;
    let variance = moments::variance(&indices) * (groups as f64 - 1.0).powi(2) / groups as f64;
    let reach = Z_95 * (if is_own_training { 2.0 * variance } else { variance }).sqrt();
    Ok(Estimate::of_share(Concordance::of(cohort, risks).index(), reach))
}
