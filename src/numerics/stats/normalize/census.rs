//! What the values of a matrix are like, as evidence of their scale.

use wide::f64x2;

use crate::error::Result;
use crate::job::Job;
use crate::math::{Matrix, moments, order};

/// Quantiles are taken from about this many values, and from this many samples.
const SAMPLED_VALUES: usize = 50_000;
const SAMPLED_COLUMNS: usize = 12;
const SAMPLED_ROWS: usize = 5000;

/// What one pass over all values finds.
pub struct Census {
    pub missing: usize,
    pub zeros: usize,
    pub fractional: usize,
    pub least: f64,
    pub greatest: f64,
    pub sums: Vec<f64>,
}

impl Census {
    pub fn of(values: &Matrix, job: &Job) -> Result<Self> {
        let empty = || Self {
            missing: 0,
            zeros: 0,
            fractional: 0,
            least: f64::INFINITY,
            greatest: f64::NEG_INFINITY,
            sums: vec![0.0; values.columns()],
        };
        let length = values.rows().div_ceil(32);
        let blocks = job.map_blocks(
            values.rows(),
            length,
            || (),
            |(), rows| {
                let mut block = empty();
                rows.for_each(|row| block.add(values.row(row)));
                block
            },
        )?;
        Ok(blocks.into_iter().fold(empty(), |mut all, block| {
            all.missing += block.missing;
            all.zeros += block.zeros;
            all.fractional += block.fractional;
            all.least = all.least.min(block.least);
            all.greatest = all.greatest.max(block.greatest);
            all.sums.iter_mut().zip(block.sums).for_each(|(sum, part)| *sum += part);
            all
        }))
    }

    fn add(&mut self, row: &[f64]) {
        // Adding and taking away 2^52 rounds without a call, on every target.
        const ROUNDER: f64 = (1u64 << 52) as f64;
        let (mut least, mut greatest) = (f64x2::splat(self.least), f64x2::splat(self.greatest));
        let [mut present, mut zeros, mut fractional] = [f64x2::ZERO; 3];
        let mut add = |sums: [f64; 2], values: [f64; 2]| {
            let values = f64x2::from(values);
            let (is_present, size) = (!values.is_nan(), values.abs());
            let rest = ((size + ROUNDER) - ROUNDER - size).abs();
            present += is_present & f64x2::ONE;
            zeros += values.simd_eq(f64x2::ZERO) & f64x2::ONE;
            fractional += rest.simd_gt(f64x2::ZERO) & f64x2::ONE;
            least = values.simd_lt(least).select(values, least);
            greatest = values.simd_gt(greatest).select(values, greatest);
            (f64x2::from(sums) + (is_present & values)).to_array()
        };
        let ((sums, last_sum), (pairs, last)) = (self.sums.as_chunks_mut(), row.as_chunks());
        sums.iter_mut().zip(pairs).for_each(|(sums, &values)| *sums = add(*sums, values));
        if let ([sum], &[value]) = (last_sum, last) {
            [*sum, _] = add([*sum, 0.0], [value, f64::NAN]);
        }
        self.missing += row.len() - present.reduce_add() as usize;
        self.zeros += zeros.reduce_add() as usize;
        self.fractional += fractional.reduce_add() as usize;
        self.least = least.to_array().into_iter().fold(self.least, f64::min);
        self.greatest = greatest.to_array().into_iter().fold(self.greatest, f64::max);
    }

    pub fn is_complete(&self) -> bool {
        self.missing == 0 && self.least.is_finite() && self.greatest.is_finite()
    }
}

/// Evenly spaced values that are neither missing nor zero, in rising order.
pub fn sampled_values(values: &Matrix) -> Vec<f64> {
    let step = (values.values().len() / SAMPLED_VALUES) | 1;
    let mut sampled: Vec<f64> = values.values().iter().step_by(step).copied().collect();
    sampled.retain(|value| !value.is_nan() && *value != 0.0);
    order::sort(&mut sampled);
    sampled
}

fn sampled_columns(values: &Matrix) -> impl Iterator<Item = usize> + Clone {
    (0..values.columns()).step_by(values.columns().div_ceil(SAMPLED_COLUMNS))
}

/// Of the values above zero, as RSEM's normalisation takes them.
pub fn upper_quartiles(values: &Matrix) -> Vec<f64> {
    let quartile = |column| {
        // Positive numbers are in the same order as their bits.
        let positive = values.column(column).filter(|&value| value > 0.0);
        let mut positive: Vec<u64> = positive.map(f64::to_bits).collect();
        let rank = positive.len() * 3 / 4;
        if positive.is_empty() {
            0.0
        } else {
            f64::from_bits(*positive.select_nth_unstable(rank).1)
        }
    };
    sampled_columns(values).map(quartile).collect()
}

/// The standard deviation among samples of the median log ratio to each gene's mean.
pub fn depth_spread(values: &Matrix) -> f64 {
    let columns = sampled_columns(values);
    let mut ratios = vec![Vec::new(); columns.clone().count()];
    for row in (0..values.rows()).step_by(values.rows().div_ceil(SAMPLED_ROWS)) {
        let logs: Vec<f64> = columns.clone().map(|column| values.row(row)[column].ln()).collect();
        let mean = moments::mean(&logs);
        if mean.is_finite() {
            ratios.iter_mut().zip(logs).for_each(|(ratios, log)| ratios.push(log - mean));
        }
    }
    let depths: Vec<f64> = ratios.iter_mut().map(|ratios| order::median(ratios)).collect();
    moments::variance(&depths).sqrt()
}
