//! The forest's result and methods in words.

use super::Model;
use crate::analysis::forest::study::{FOREST_PAPER, criterion, growth};
use crate::analysis::shapes::SHAPE_PAPER;
use crate::data::{Notice, words};
use crate::stats::survival::Estimate;
use crate::stats::survival::forest::{FOLDS, Selection, Validation};

const IMPORTANCE_PAPER: &str = "Breiman L (2001). Random forests. Machine Learning 45:5-32.";

pub fn headline(model: &Model) -> String {
    format!(
        "For patients that it had not seen, a forest of {} predicted {} with a concordance of {}.",
        words::counted(model.held_out.forest.genes().len(), "gene"),
        model.outcome.name(),
        judged(model.concordance)
    )
}

/// A concordance with its interval, and how it stands to chance.
pub fn judged(Estimate { value, low, high }: Estimate) -> String {
    if low.is_nan() {
        return format!("{value:.2}, from too few events to compare with chance");
    }
    let verdict = match (low > 0.5, high < 0.5) {
        (true, _) => "better than",
        (_, true) => "worse than",
        _ => "not clearly different from",
    };
    format!("{value:.2} (95% interval {low:.2} to {high:.2}), {verdict} the 0.5 of chance")
}

pub fn notices(model: &Model) -> Vec<Notice> {
    let mut notices = Vec::new();
    if model.concordance.low.is_nan() || model.concordance.low <= 0.5 {
        notices.push(Notice::warning(
            "The forest did not clearly beat chance in this cohort, so its risks, its curves and \
             the order of its genes may be noise.",
        ));
    }
    if model.selection.is_some() {
        notices.push(Notice::info(format!(
            "Genes were chosen afresh in each of {FOLDS} folds, so the concordance and the risks \
             are honest. The listed genes were chosen from {} on all patients, which flatters \
             their importance: it ranks them, and is no evidence that they matter.",
            words::count(model.candidates)
        )));
    }
    notices
}

pub fn methods(model: &Model) -> String {
    let genes = words::counted(model.held_out.forest.genes().len(), "gene");
    let choice = match model.selection {
        Some(selection) => format!(
            "Of {} candidates, the model took the {genes} with {}{}.",
            words::count(model.candidates),
            criterion(selection),
            if selection == Selection::Shape { ", after de Torrenté et al. (2020)" } else { "" }
        ),
        None => format!("The model took {genes}, with no selection by outcome."),
    };
    let validation = match (model.held_out.validation, model.selection) {
        (Validation::OutOfBag, _) => "the trees grown without that patient (out-of-bag)".into(),
        (Validation::CrossValidation, None) => format!("{FOLDS}-fold cross-validation"),
        (Validation::CrossValidation, Some(_)) => {
            format!("{FOLDS}-fold cross-validation, with genes chosen within each training set")
        }
    };
    format!(
        "{} {choice} {} Each patient's risk came from {validation}. Harrell's concordance of these \
         risks has a jackknife interval, with the variance doubled since each patient also helped \
         to predict the others. Importance was the mean fall in a tree's out-of-bag concordance \
         when a gene was permuted (Breiman 2001).",
        model.outcome.methods(),
        growth(model.settings)
    )
}

pub fn references(model: &Model) -> Vec<&'static str> {
    let shapes = (model.selection == Some(Selection::Shape)).then_some(SHAPE_PAPER);
    shapes.into_iter().chain([FOREST_PAPER, IMPORTANCE_PAPER]).collect()
}
