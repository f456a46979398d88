//! The options that every analysis shares.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::data::option::{CategoryColumn, SampleId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Preparation {
    /// # Scale
    /// What the values in the file are.
    pub scale: ScaleOption,

    /// # Low-expression filter
    /// Which genes to set aside because they are too faint to measure.
    pub filter: Filter,

    /// # Normalisation
    /// How to make the samples comparable with each other.
    pub normalize: Normalization,

    /// # Groups
    /// The column with the groups that the study compares. The filter keeps genes that are
    /// expressed in the smallest group, and batch correction preserves the groups' differences.
    pub group: Option<CategoryColumn>,

    /// # Correct for batch
    /// The column with each sample's batch, such as its plate or centre. ComBat removes the
    /// differences between batches.
    pub combat: Option<CategoryColumn>,

    /// # Exclude samples
    /// Samples to leave out of everything, as if they were not in the file.
    pub exclude: Vec<SampleId>,

    /// # Reason for excluding
    /// Why those samples are left out. The methods quote it, in reports too, so name no patient.
    pub exclusion_reason: Option<String>,

    /// # Subgroup column
    /// To analyse only a subgroup, the column that defines it.
    pub keep_column: Option<CategoryColumn>,

    /// # Subgroup values
    /// The values of the subgroup column whose samples are kept.
    #[schemars(extend("levels_of" = "keep_column"))]
    pub keep_values: Vec<String>,

    /// # Repeated genes
    /// What to do with rows that have the same gene id.
    #[schemars(extend("advanced" = true))]
    pub duplicates: Duplicates,

    /// # Offset before log2
    /// The number added to linear values before taking the logarithm. Leave it empty for one that
    /// suits the data.
    #[schemars(range(min = 0, max = 1e9), extend("advanced" = true))]
    pub log_offset: Option<f64>,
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Filter {
    /// # Automatic
    /// Keep genes expressed in 10% of the samples or in the smallest group, so that on/off genes
    /// survive. Values that are already logged are not filtered.
    #[default]
    Auto,
    /// # Strict, as in the shapes paper
    /// Drop a gene if more than 25% of the samples are below 1 on the log2 scale.
    Paper,
    /// # As in edgeR
    /// For counts: exactly the genes that filterByExpr keeps with its default settings.
    Edger,
    /// # None
    /// Keep every gene.
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Normalization {
    /// # Automatic
    /// TMM for counts. Other values are taken to be normalised already.
    #[default]
    Auto,
    /// # None
    /// Counts are only divided by their library size.
    None,
    /// # TMM
    /// For counts: also allow for a few genes that take up much of a library.
    Tmm,
    /// # Quantile
    /// Give every sample the same distribution of values. Usual for arrays.
    Quantile,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Duplicates {
    /// # Automatic
    /// Add up counts, and average other values on the log2 scale.
    #[default]
    Auto,
    /// # Add up
    /// Add the rows before taking the logarithm, as suits the transcripts of one gene.
    Sum,
    /// # Average
    /// Average the rows, as suits probes: counts as they are, other values on the log2 scale.
    Mean,
    /// # Keep the highest
    /// Keep only the row with the highest mean.
    Highest,
    /// # Keep apart
    /// Keep every row, numbered from the highest mean down: TP53, TP53#2 and so on.
    Separate,
}
