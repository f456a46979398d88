//! Library sizes, and log2 counts per million.

use super::View;
use crate::error::Result;
use crate::job::Job;
use crate::math::logarithm::log2_in_place;
use crate::math::moments::mean;

/// A sum that carries its rounding error along.
///
/// Ties in the filter and in TMM hang on the last digit of a library size, and with fractional
/// counts a plain sum would make that depend on the order of the genes.
#[derive(Clone, Copy, Default)]
struct CompensatedSum {
    sum: f64,
    error: f64,
}

impl CompensatedSum {
    fn add(&mut self, value: f64) {
        let sum = self.sum + value;
        let added = sum - self.sum;
        self.error += (self.sum - (sum - added)) + (value - added);
        self.sum = sum;
    }
}

/// Each sample's total, without missing counts.
pub(super) fn library_sizes(counts: &View, job: &Job) -> Result<Vec<f64>> {
    let samples = counts.columns().len();
    let blocks = job.map_blocks(counts.gene_count(), 1024, Vec::new, |scratch, block| {
        let mut totals = vec![CompensatedSum::default(); samples];
        for gene in block {
            for (total, &count) in totals.iter_mut().zip(counts.row(gene, scratch)) {
                total.add(if count > 0.0 { count } else { 0.0 });
            }
        }
        totals
    })?;
    let total = |sample: usize| {
        let mut total = CompensatedSum::default();
        for block in &blocks {
            total.add(block[sample].sum);
            total.error += block[sample].error;
        }
        total.sum + total.error
    };
    Ok((0..samples).map(total).collect())
}

/// edgeR's log2 counts per million, whose prior count grows with the library size.
pub struct LogCpm {
    per_count: Vec<f64>,
    /// The same in every sample, so that zeros stay tied exactly.
    at_zero: f64,
}

impl LogCpm {
    pub const PRIOR_COUNT: f64 = 2.0;

    /// `sizes` are the library sizes times the normalisation factors.
    pub fn new(sizes: &[f64]) -> Self {
        let prior_share = Self::PRIOR_COUNT / mean(sizes);
        let million = 1e6 / (1.0 + 2.0 * prior_share);
        let per_count = sizes.iter().map(|size| million / size).collect();
        Self { per_count, at_zero: million * prior_share }
    }

    /// Transforms one gene's counts.
    pub fn apply(&self, counts: &mut [f64]) {
        for (count, per_count) in counts.iter_mut().zip(&self.per_count) {
            *count = *count * per_count + self.at_zero;
        }
        log2_in_place(counts);
    }
}
