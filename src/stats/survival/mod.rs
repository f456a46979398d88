//! Time-to-event statistics for right-censored data.
//!
//! Patients are put in order of time once, in a [`Cohort`]. Every slice that goes with a cohort
//! holds one value for each patient, in that order: [`Cohort::gather`] makes one from a gene's row.

mod cohort;
mod concordance;
pub mod forest;
mod kaplan_meier;
mod log_rank;
mod single_cox;
mod split;

pub use cohort::{Cohort, Gatherer, RiskSet};
pub use concordance::{Concordance, PairCounter};
pub use kaplan_meier::{Estimate, KaplanMeier};
pub use log_rank::{GroupsTest, LogRank, log_rank_scores};
pub use single_cox::{Coefficient, NoEstimate, SingleCox};
pub use split::{Cut, Split, TAIL};

/// A 95% interval reaches this many standard errors to each side.
const Z_95: f64 = 1.959_963_984_540_054;
