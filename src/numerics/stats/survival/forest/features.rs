//! Expression values in the form that trees read.

use crate::error::{Result, try_with_capacity};
use crate::math::{Matrix, order};

/// One row for each gene and one column for each patient, with no missing value.
///
/// Trees only compare values, so single precision is ample, and fills twice the lanes.
pub struct Features {
    patients: usize,
    values: Vec<f32>,
}

impl Features {
    /// These `genes` and `samples` of `values`, with each gene's missing values set to its `fill`.
    pub fn new(values: &Matrix, genes: &[usize], samples: &[usize], fill: &[f64]) -> Result<Self> {
        let mut features = try_with_capacity(genes.len().saturating_mul(samples.len()))?;
        for (&gene, &fill) in genes.iter().zip(fill) {
            let row = values.row(gene);
            let filled = |&sample: &usize| if row[sample].is_nan() { fill } else { row[sample] };
            features.extend(samples.iter().map(|sample| filled(sample) as f32));
        }
        Ok(Self { patients: samples.len(), values: features })
    }

    pub fn genes(&self) -> usize {
        self.values.len() / self.patients
    }

    pub fn patients(&self) -> usize {
        self.patients
    }

    pub fn gene(&self, gene: usize) -> &[f32] {
        &self.values[gene * self.patients..][..self.patients]
    }

    pub fn value(&self, gene: u32, patient: u32) -> f32 {
        self.values[gene as usize * self.patients + patient as usize]
    }
}

/// Whether a gene's `row` has a value for at least half of `samples`, and they differ as trees see
/// them. Otherwise it would mostly be the stand-in for a missing value.
pub fn can_split(row: &[f64], samples: &[usize]) -> bool {
    let present = || samples.iter().map(|&sample| row[sample] as f32).filter(|x| x.is_finite());
    let first = present().next();
    2 * present().count() >= samples.len() && present().any(|value| Some(value) != first)
}

pub fn has_gap(row: &[f64], samples: &[usize]) -> bool {
    samples.iter().any(|&sample| row[sample].is_nan())
}

/// The median of each of `genes` among `samples`, or 0 if all its values are missing.
pub fn medians(values: &Matrix, genes: &[usize], samples: &[usize]) -> Vec<f64> {
    let mut present = Vec::with_capacity(samples.len());
    let median = |&gene: &usize| {
        let row = values.row(gene);
        present.clear();
        present.extend(samples.iter().map(|&sample| row[sample]).filter(|value| !value.is_nan()));
        if present.is_empty() { 0.0 } else { order::median(&mut present) }
    };
    genes.iter().map(median).collect()
}
