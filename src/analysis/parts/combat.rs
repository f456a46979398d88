//! Testing data that were corrected for batch.

use std::sync::Arc;

use crate::data::Notice;
use crate::error::Result;
use crate::job::Job;
use crate::prepare::{Preparation, Prepared, prepare};

/// The data without the correction for `batch`, and a notice that says why.
///
/// Corrected values look less noisy than they are (Nygaard et al. 2016), so a test takes the
/// uncorrected ones, and the batch as a term.
pub fn undo_combat(shown: &Prepared, batch: &str, job: &Job) -> Result<(Arc<Prepared>, Notice)> {
    let uncorrected = Preparation { combat: None, ..shown.options.clone() };
    let notice = Notice::info(format!(
        "The tests use the values before ComBat and allow for {batch} themselves, because testing \
         corrected values overstates the evidence. Heatmaps and plots of single genes show the \
         corrected values."
    ));
    Ok((Arc::new(prepare(&shown.source, &uncorrected, job)?), notice))
}
