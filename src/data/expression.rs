//! A matrix of genes by samples, with its labels and scale.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::words;
use crate::error::{Result, refuse};
use crate::library::{Finder, Found};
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

    /// The row of a gene as a user typed it: its id, or its symbol, alias, Entrez or Ensembl id, in
    /// any letter case. For a list of names, keep one [`Finder`] instead.
    pub fn find_gene(&self, name: &str) -> Result<usize> {
        let name = name.trim();
        if let Some(row) = self.genes.iter().position(|gene| gene == name) {
            return Ok(row);
        }
        self.row_found(name, &Finder::new(&self.genes))
    }

    /// As [`Expression::find_gene`], for a list.
    pub fn find_genes<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<Result<usize>> {
        let finder = Finder::new(&self.genes);
        names.map(|name| self.row_found(name.trim(), &finder)).collect()
    }

    fn row_found(&self, name: &str, finder: &Finder) -> Result<usize> {
        match finder.find(name) {
            Found::Rows(rows) if rows.len() == 1 => Ok(rows[0]),
            Found::Rows(rows) => refuse!(
                "The gene \"{name}\" has several rows. Choose {}.",
                words::list(rows.iter().map(|&row| &self.genes[row]), "or")
            ),
            Found::Ambiguous(symbols) => refuse!(
                "\"{name}\" is an alias of several genes. Choose {}.",
                words::list(symbols, "or")
            ),
            Found::Nothing => {
                refuse!("There is no gene \"{name}\" among the genes that were kept.")
            }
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
