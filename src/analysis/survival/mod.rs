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

pub use cox::CoxScreen;
pub use kaplan_meier::SurvivalCurves;
pub use markers::Markers;
pub use model::ChosenModel;
