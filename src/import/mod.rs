//! From the files that people really have to a [`Dataset`]. Takes readers, never paths.

mod limits;
mod review;
mod source;

pub use limits::Limits;
pub use review::{Alternative, Choices, Decision, FileSummary, Review, Subject};
pub use source::{Role, Source};

use crate::data::Dataset;
use crate::error::Result;
use crate::job::Job;

/// Reads `sources`, and records in `review` each guess and all that was dropped or recoded.
///
/// The review is filled as far as reading got even when it fails, so that the user can correct a
/// guess or answer a question through `choices`.
pub fn load(
    _sources: &[Source],
    _choices: &Choices,
    _limits: &Limits,
    _review: &mut Review,
    _job: &Job,
) -> Result<Dataset> {
    crate::error::refuse!("No reader is built yet.")
}
