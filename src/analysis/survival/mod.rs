//! Survival analyses.

mod comparison;
mod cox;
pub mod curves;
mod findings;
pub mod groups;
mod kaplan_meier;
mod markers;
mod measure;
mod model;
pub mod outcome;
mod patients;
mod text;
mod variable;

use super::Entry;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::of::<kaplan_meier::SurvivalCurves>(),
        Entry::of::<markers::Markers>(),
        Entry::of::<cox::CoxScreen>(),
        Entry::of::<model::ChosenModel>(),
    ]
}
