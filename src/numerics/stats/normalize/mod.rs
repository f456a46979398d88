//! Making samples comparable: library sizes, TMM, log-CPM, quantiles and batch correction.

mod batch_model;
mod combat;
mod library;
mod quantile;
mod tmm;

pub use batch_model::{BatchDesign, DesignFault};
pub use combat::combat;
pub use library::{LogCpm, library_sizes};
pub use quantile::normalize_quantiles;
pub use tmm::tmm_factors;
