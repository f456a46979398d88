//! The options that every analysis shares.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::data::option::CategoryColumn;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Preparation {
    /// # Scale
    /// What the values in the file are.
    pub scale: ScaleOption,

    /// # Groups
    /// The column with the groups that the study compares. The filter keeps genes that are
    /// expressed in the smallest group, and batch correction preserves the groups' differences.
    pub group: Option<CategoryColumn>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ScaleOption {
    /// # Recognise
    /// Tell from the file's format and values.
    #[default]
    Auto,
    /// # Counts
    /// Read counts, whole or estimated.
    Counts,
    /// # Linear
    /// Normalised but not logged, such as TPM or array intensities.
    Linear,
    /// # Log
    /// Already logged or standardised: used as given.
    Log,
}
