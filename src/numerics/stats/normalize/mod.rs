//! From values as they were read to comparable samples: views, logarithms, TMM, quantiles and
//! batch correction.

mod alignment;
mod batch_model;
pub mod census;
mod combat;
mod library;
mod linear;
mod quantile;
mod tmm;
mod view;

pub use alignment::{missing_by_sample, relative_quartiles};
pub use batch_model::{BatchDesign, DesignFault};
pub use combat::combat;
pub use library::LogCpm;
pub use linear::{Logarithm, Magnitudes};
pub use quantile::normalize_quantiles;
pub use tmm::tmm_factors;
pub use view::{Abundance, Merge, Sought, View};
