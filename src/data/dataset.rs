//! Everything that was read from the user's files.

use std::sync::Arc;

use super::{Expression, GeneSets, Ranks, SampleSheet, ScaleEvidence};

#[derive(Clone, Debug, Default)]
pub struct Dataset {
    /// The values as the file gave them. Gene ids may repeat; preparation merges them.
    pub expression: Option<Expression>,
    /// Known to have no missing or infinite value, which saves looking for them again.
    pub is_complete: bool,
    pub scale: ScaleEvidence,
    /// One row for each sample of `expression`, in the same order. No columns without a sheet.
    pub sheet: SampleSheet,
    /// The sets of all gene-set files together.
    pub sets: Option<Arc<GeneSets>>,
    pub ranks: Option<Arc<Ranks>>,
}
