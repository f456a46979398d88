//! Tests and scores for sets of genes. A gene is its position among the genes that are tested.

mod arrangement;
mod block;
pub mod camera;
mod catalogue;
mod gene_scores;
pub mod gsva;
mod multilevel;
pub mod permutation;
pub mod preranked;
pub mod similar;
pub mod simulation;
mod statistic;
mod tally;
pub mod walk;
mod walker;

pub use arrangement::Arrangements;
pub use catalogue::Catalogue;
pub use gene_scores::{GeneScore, Residuals, testable_genes};
pub use statistic::{Kind, SetScore, Statistic};

/// One value for each permutation of a block. Null scores are only compared, so `f32` will do.
type Lanes = wide::f32x16;
const LANES: usize = 16;

/// A null score this close to the observed one ties with it: they differ by rounding alone.
const TIE: f32 = 2e-5;
