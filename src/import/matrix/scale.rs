//! Tells counts, linear values and logs apart by the values themselves.

use crate::data::{Scale, ScaleEvidence, words};
use crate::error::Result;
use crate::import::names;
use crate::job::Job;
use crate::math::{Matrix, moments, order};

/// No log2 of a count or an intensity reaches this.
const LARGEST_LOG: f64 = 25.0;
/// With fewer genes, the sum of a column says little about the size of its library.
const WHOLE_GENOME: usize = 5000;
/// Quantiles are taken from about this many values, and from this many samples.
const SAMPLED_VALUES: usize = 50_000;
const SAMPLED_COLUMNS: usize = 12;

/// What one pass over all values finds.
pub struct Summary {
    pub missing: usize,
    zeros: usize,
    fractional: usize,
    least: f64,
    greatest: f64,
    sums: Vec<f64>,
}

impl Summary {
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
        let (mut missing, mut zeros, mut fractional) = (0, 0, 0);
        let (mut least, mut greatest) = (self.least, self.greatest);
        for (sum, &value) in self.sums.iter_mut().zip(row) {
            missing += usize::from(value.is_nan());
            zeros += usize::from(value == 0.0);
            fractional +=
                usize::from(((value.abs() + ROUNDER) - ROUNDER - value.abs()).abs() > 0.0);
            least = if value < least { value } else { least };
            greatest = if value > greatest { value } else { greatest };
            *sum += if value.is_nan() { 0.0 } else { value };
        }
        self.missing += missing;
        self.zeros += zeros;
        self.fractional += fractional;
        (self.least, self.greatest) = (least, greatest);
    }

    pub fn is_complete(&self) -> bool {
        self.missing == 0 && self.least.is_finite() && self.greatest.is_finite()
    }

    pub fn evidence(&self, values: &Matrix, file: &str) -> ScaleEvidence {
        let (mut scale, mut reason) = self.judge(values);
        if scale.is_none()
            && let Some(named) = self.scale_in_name(file)
        {
            scale = Some(named);
            reason = "The values leave the scale open, so it is taken from the file's name.".into();
        }
        ScaleEvidence { scale, reason }
    }

    fn scale_in_name(&self, file: &str) -> Option<Scale> {
        if names::has_word(file, "log log2 logcpm vst rlog rma zscores") {
            Some(Scale::Log)
        } else if names::has_word(file, "tpm fpkm rpkm cpm normalized normalised norm") {
            Some(Scale::Linear).filter(|_| self.greatest > LARGEST_LOG)
        } else {
            names::has_word(file, "count counts htseq").then_some(Scale::Counts)
        }
    }

    fn judge(&self, values: &Matrix) -> (Option<Scale>, String) {
        let present = (values.values().len() - self.missing) as f64;
        let step = (values.values().len() / SAMPLED_VALUES) | 1;
        let mut sampled: Vec<f64> = values.values().iter().step_by(step).copied().collect();
        sampled.retain(|value| !value.is_nan() && *value != 0.0);
        order::sort(&mut sampled);
        let quantile = |p| order::quantile(&sampled, p);
        let range =
            format!("from {} to {}", words::number(self.least), words::number(self.greatest));

        if self.least < 0.0 {
            // A z-score can be huge in a few samples, so the bulk decides.
            return if quantile(0.99) <= LARGEST_LOG && quantile(0.01) >= -LARGEST_LOG {
                (Some(Scale::Log), format!("The values run {range}, as logs or z-scores do."))
            } else {
                let reason = format!("The values run {range}: too wide for logs, and not counts.");
                (Some(Scale::Linear), reason)
            };
        }
        if self.greatest > 2.0 * LARGEST_LOG {
            return self.judge_unlogged(values, present, &range);
        }
        if self.fractional == 0 {
            return if self.zeros as f64 > 0.3 * present {
                (Some(Scale::Counts), "The values are whole numbers, many of them zero.".into())
            } else {
                (
                    None,
                    format!("The values are whole numbers {range}: low counts, or rounded logs."),
                )
            };
        }
        if quantile(0.99) > LARGEST_LOG || self.greatest <= 1.0 {
            (None, format!("The values run {range}, which fits both logged and unlogged values."))
        } else {
            (Some(Scale::Log), format!("The values run {range}, as logs do."))
        }
    }

    fn judge_unlogged(
        &self,
        values: &Matrix,
        present: f64,
        range: &str,
    ) -> (Option<Scale>, String) {
        let linear = |reason: &str| (Some(Scale::Linear), reason.to_string());
        let counts = |reason: &str| (Some(Scale::Counts), reason.to_string());
        if self.sums.iter().all(|sum| (sum / 1e6 - 1.0).abs() < 0.005) {
            return linear("Every sample sums to a million, as TPM and CPM do and counts do not.");
        }
        if self.fractional == 0 {
            return counts("The values are whole numbers, none negative, as read counts are.");
        }
        let are_several = values.columns() > 1 && values.rows() >= 20;
        if are_several && spread(&self.sums) < 1.001 {
            return linear("Every sample has the same sum, so the values are normalised.");
        }
        let quartile_spread = spread(&upper_quartiles(values));
        if are_several && quartile_spread < 1.02 {
            return linear(
                "Every sample has the same upper quartile, so the values are normalised.",
            );
        }
        // Reads that map to one gene alone leave many estimated counts whole. Rounding to one
        // decimal leaves only a tenth.
        let whole_share = 1.0 - self.fractional as f64 / (present - self.zeros as f64);
        if whole_share > 0.25 && self.zeros > 0 {
            return counts(
                "Many values are whole numbers and the rest not, as estimated counts are.",
            );
        }
        let mean_sum = self.sums.iter().sum::<f64>() / self.sums.len() as f64;
        if self.zeros == 0 {
            linear(&format!("The values run {range} with no zeros, as unlogged intensities do."))
        } else if values.rows() >= WHOLE_GENOME && mean_sum < 2e6 {
            linear(&format!("The values run {range} and sum to less than a library, as FPKM do."))
        } else if are_several && depth_spread(values) < 0.15 {
            linear(&format!("The values run {range} and are at the same level in every sample."))
        } else if values.rows() >= WHOLE_GENOME && quartile_spread > 1.3 {
            counts("The samples have large sums and unequal levels, as estimated counts do.")
        } else {
            (None, format!("The values run {range}: estimated counts, or normalised values."))
        }
    }
}

/// The greatest of `values` over the least.
fn spread(values: &[f64]) -> f64 {
    let extreme =
        |pick: fn(f64, f64) -> f64| values.iter().copied().reduce(pick).unwrap_or(f64::NAN);
    extreme(f64::max) / extreme(f64::min)
}

fn sampled_columns(values: &Matrix) -> impl Iterator<Item = usize> + Clone {
    (0..values.columns()).step_by(values.columns().div_ceil(SAMPLED_COLUMNS))
}

/// Of the values above zero, as RSEM's normalisation takes them.
fn upper_quartiles(values: &Matrix) -> Vec<f64> {
    let quartile = |column| {
        let mut positive: Vec<f64> = values.column(column).filter(|&value| value > 0.0).collect();
        let rank = positive.len() * 3 / 4;
        if positive.is_empty() {
            0.0
        } else {
            *positive.select_nth_unstable_by(rank, f64::total_cmp).1
        }
    };
    sampled_columns(values).map(quartile).collect()
}

/// The standard deviation among samples of the median log ratio to each gene's mean.
fn depth_spread(values: &Matrix) -> f64 {
    let columns = sampled_columns(values);
    let mut ratios = vec![Vec::new(); columns.clone().count()];
    for row in (0..values.rows()).step_by(values.rows().div_ceil(WHOLE_GENOME)) {
        let logs: Vec<f64> = columns.clone().map(|column| values.row(row)[column].ln()).collect();
        let mean = moments::mean(&logs);
        if mean.is_finite() {
            ratios.iter_mut().zip(logs).for_each(|(ratios, log)| ratios.push(log - mean));
        }
    }
    let depths: Vec<f64> = ratios.iter_mut().map(|ratios| order::median(ratios)).collect();
    moments::variance(&depths).sqrt()
}
