//! Random survival forests, and the two analyses that grow them.

#[path = "forest/cohorts.rs"]
mod cohorts;
#[path = "forest/comparison.rs"]
mod comparison;
#[path = "forest/model.rs"]
mod model;
#[path = "forest/second_cohort.rs"]
mod second_cohort;
#[path = "forest/simulations.rs"]
mod simulations;
mod support;
#[path = "forest/trees.rs"]
mod trees;
