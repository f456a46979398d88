//! Which samples are compared, and how.

use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::moments::mean;

/// A linear model. Every vector has one entry for each of `samples`.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    /// The columns of the expression matrix that take part, in rising order.
    pub samples: Vec<usize>,
    /// Each block, numbered from 0, has an intercept of its own. A block is a pair or a patient;
    /// without pairing, all samples are in block 0. Blocks are not among `columns`, so that
    /// hundreds of them cost no more than one.
    pub blocks: Vec<usize>,
    pub columns: Vec<Vec<f64>>,
    /// How many of the last `columns` are tested: one by a t test, several by an F test.
    pub tested: usize,
}

impl Design {
    /// Independent samples, of which those that are `compared` stand against the others.
    pub fn of_two_groups(compared: &[bool]) -> Self {
        Self {
            samples: (0..compared.len()).collect(),
            blocks: vec![0; compared.len()],
            columns: vec![compared.iter().map(|&is_compared| f64::from(is_compared)).collect()],
            tested: 1,
        }
    }

    /// Each row's mean over those of the design's samples that have a value.
    pub fn means(&self, values: &Matrix, job: &Job) -> Result<Vec<f64>> {
        job.map(values.rows(), Vec::new, |present, gene| {
            let row = values.row(gene);
            present.clear();
            present.extend(self.samples.iter().map(|&at| row[at]).filter(|value| !value.is_nan()));
            mean(present)
        })
    }

    pub fn block_count(&self) -> usize {
        self.blocks.iter().max().map_or(0, |last| last + 1)
    }

    /// For a gene without missing values, if no column depends on the others.
    pub fn residual_df(&self) -> usize {
        self.samples.len().saturating_sub(self.block_count() + self.columns.len())
    }
}
