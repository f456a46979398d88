//! The score of several genes: the mean z-score of those that each sample has a value for.

use super::Cohort;
use super::single_cox::varies;
use crate::math::moments;

pub struct Signature {
    /// For each sample, the sum of its z-scores and their number.
    totals: Vec<[f64; 2]>,
}

impl Signature {
    pub fn new(samples: usize) -> Self {
        Self { totals: vec![[0.0; 2]; samples] }
    }

    /// Adds a gene's `row`, standardised among the `patients`. False if it does not vary there.
    pub fn add(&mut self, row: &[f64], sign: f64, patients: &Cohort) -> bool {
        let mut present = patients.gather(row);
        present.retain(|value| value.is_finite());
        let (mean, sd) = (moments::mean(&present), moments::variance(&present).sqrt());
        if !varies(mean, sd) {
            return false;
        }
        for ([total, count], value) in self.totals.iter_mut().zip(row) {
            if value.is_finite() {
                *total += sign * (value - mean) / sd;
                *count += 1.0;
            }
        }
        true
    }

    /// NaN for a sample that has none of the genes.
    pub fn scores(&self) -> Vec<f64> {
        self.totals.iter().map(|[total, count]| total / count).collect()
    }
}
