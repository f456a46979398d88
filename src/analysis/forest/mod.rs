//! Random survival forests: one model, and the comparison of ways to choose its genes.

mod comparison;
mod model;
mod study;

pub use comparison::ForestComparison;
pub use model::SurvivalForest;
