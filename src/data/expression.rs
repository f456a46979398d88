//! A matrix of genes by samples, with its labels and scale.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::{Result, refuse};
use crate::math::Matrix;

/// Cheap to clone: the labels and values are shared.
#[derive(Clone, Debug)]
pub struct Expression {
    pub genes: Arc<[String]>,
    pub samples: Arc<[String]>,
    /// One row for each gene and one column for each sample.
    pub values: Arc<Matrix>,
}

impl Expression {
    pub fn new(genes: Vec<String>, samples: Vec<String>, values: Matrix) -> Self {
        assert_eq!((genes.len(), samples.len()), (values.rows(), values.columns()));
        Self { genes: genes.into(), samples: samples.into(), values: Arc::new(values) }
    }

    /// The row of a gene as a user typed it: its exact id, or else the id in another letter case.
    pub fn find_gene(&self, id: &str) -> Result<usize> {
        let id = id.trim();
        let exact = self.genes.iter().position(|gene| gene == id);
        match exact.or_else(|| self.genes.iter().position(|gene| gene.eq_ignore_ascii_case(id))) {
            Some(row) => Ok(row),
            None => refuse!("There is no gene \"{id}\" among the genes that were kept."),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    /// Read counts, whole or estimated, with library sizes still unequal.
    Counts,
    /// Normalised but not logged, such as TPM or array intensities.
    Linear,
    /// Already on a log scale, or standardised.
    Log,
}

/// What a file's format and values say about its scale.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct ScaleEvidence {
    /// `None` when the evidence is unclear, so that the user has to say.
    pub scale: Option<Scale>,
    /// A sentence for the user, such as "The values are whole numbers and column sums differ."
    pub reason: String,
}
