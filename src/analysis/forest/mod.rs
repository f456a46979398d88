//! Random survival forests: one model, and the comparison of ways to choose its genes.

mod comparison;
mod model;
mod study;

pub fn entries() -> Vec<super::Entry> {
    vec![
        super::Entry::of::<model::SurvivalForest>(),
        super::Entry::of::<comparison::ForestComparison>(),
    ]
}
