//! Time-to-event statistics for right-censored data.
//!
//! Patients are put in order of time once, in a [`Cohort`]. Every slice that goes with a cohort
//! holds one value for each patient, in that order: [`Cohort::gather`] makes one from a gene's row.

mod best_cut;
mod cohort;
mod concordance;
mod cox;
mod cox_screen;
pub mod forest;
mod groups;
mod kaplan_meier;
mod log_rank;
mod markers;
mod permutation;
mod proportional;
mod ranking;
mod risk_sums;
mod signature;
mod single_cox;
mod split;
mod sums;
mod two_groups;
mod validation;

pub use best_cut::BEST_CUT_DRAWS;
pub use cohort::{Cohort, Gatherer, RiskSet};
pub use concordance::{Concordance, PairCounter};
pub use cox::CoxModel;
pub use cox_screen::{GeneCox, screen_cox};
pub use groups::{GROUP_DRAWS, shuffled_p_value};
pub use kaplan_meier::{Estimate, KaplanMeier};
pub use log_rank::{GroupsTest, LogRank, log_rank_scores};
pub use markers::{Marker, NoSplit, SplitRule, screen_markers, shuffle_gene};
pub use permutation::ScoreLaw;
pub use proportional::{HazardsCheck, Trend};
pub use signature::Signature;
pub use single_cox::{Coefficient, NoEstimate, SingleCox};
pub use split::{Cut, Split, TAIL, clear_of_values};
pub use two_groups::log_rank_by_cut;
pub use validation::{CrossValidation, FOLDS, REPEATS};

/// A 95% interval reaches this many standard errors to each side.
const Z_95: f64 = 1.959_963_984_540_054;
