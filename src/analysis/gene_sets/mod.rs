//! Analyses that test or score sets of genes.

mod arrangements;
mod camera;
mod compare;
mod detail;
mod gsva;
mod measures;
mod permutation;
mod preranked;
mod references;
mod results;
mod sample_test;
mod simulation;
mod study;

pub use compare::CompareSetStatistics;
pub use gsva::Gsva;
pub use preranked::Preranked;
pub use sample_test::GeneSetTest;
pub use simulation::GeneSetSimulation;
