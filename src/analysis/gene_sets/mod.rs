//! Analyses that test or score sets of genes.

mod camera;
mod compare;
mod detail;
mod gsva;
mod permutation;
mod preranked;
mod references;
mod results;
mod sample_test;
mod simulation;
mod study;

use super::Entry;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::of::<sample_test::GeneSetTest>(),
        Entry::of::<compare::CompareSetStatistics>(),
        Entry::of::<preranked::Preranked>(),
        Entry::of::<gsva::Gsva>(),
        Entry::of::<simulation::GeneSetSimulation>(),
    ]
}
