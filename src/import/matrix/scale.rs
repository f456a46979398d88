//! Tells counts, linear values and logs apart by the values themselves.

use crate::data::{Scale, ScaleEvidence, words};
use crate::import::names;
use crate::math::{Matrix, order};
use crate::stats::normalize::census::{Census, depth_spread, sampled_values, upper_quartiles};

/// No log2 of a count or an intensity reaches this.
const LARGEST_LOG: f64 = 25.0;
/// With fewer genes, the sum of a column says little about the size of its library.
const WHOLE_GENOME: usize = 5000;

pub fn evidence(census: &Census, values: &Matrix, file: &str) -> ScaleEvidence {
    let (mut scale, mut reason) = judge(census, values);
    if scale.is_none()
        && let Some(named) = scale_in_name(census, file)
    {
        scale = Some(named);
        reason = "The values leave the scale open, so it is taken from the file's name.".into();
    }
    ScaleEvidence { scale, reason }
}

fn scale_in_name(census: &Census, file: &str) -> Option<Scale> {
    if names::has_word(file, "log log2 logcpm vst rlog rma zscores") {
        Some(Scale::Log)
    } else if names::has_word(file, "tpm fpkm rpkm cpm normalized normalised norm") {
        Some(Scale::Linear).filter(|_| census.greatest > LARGEST_LOG)
    } else {
        names::has_word(file, "count counts htseq").then_some(Scale::Counts)
    }
}

fn judge(census: &Census, values: &Matrix) -> (Option<Scale>, String) {
    let present = (values.values().len() - census.missing) as f64;
    let sampled = sampled_values(values);
    let quantile = |p| order::quantile(&sampled, p);
    let range =
        format!("from {} to {}", words::number(census.least), words::number(census.greatest));

    if census.least < 0.0 {
        // A z-score can be huge in a few samples, so the bulk decides.
        return if quantile(0.99) <= LARGEST_LOG && quantile(0.01) >= -LARGEST_LOG {
            (Some(Scale::Log), format!("The values run {range}, as logs or z-scores do."))
        } else {
            let reason = format!("The values run {range}: too wide for logs, and not counts.");
            (Some(Scale::Linear), reason)
        };
    }
    if census.greatest > 2.0 * LARGEST_LOG {
        return judge_unlogged(census, values, present, &range);
    }
    if census.fractional == 0 {
        return if census.zeros as f64 > 0.3 * present {
            (Some(Scale::Counts), "The values are whole numbers, many of them zero.".into())
        } else {
            (None, format!("The values are whole numbers {range}: low counts, or rounded logs."))
        };
    }
    if quantile(0.99) > LARGEST_LOG || census.greatest <= 1.0 {
        (None, format!("The values run {range}, which fits both logged and unlogged values."))
    } else {
        (Some(Scale::Log), format!("The values run {range}, as logs do."))
    }
}

fn judge_unlogged(
    census: &Census,
    values: &Matrix,
    present: f64,
    range: &str,
) -> (Option<Scale>, String) {
    let linear = |reason: &str| (Some(Scale::Linear), reason.to_string());
    let counts = |reason: &str| (Some(Scale::Counts), reason.to_string());
    if census.sums.iter().all(|sum| (sum / 1e6 - 1.0).abs() < 0.005) {
        return linear("Every sample sums to a million, as TPM and CPM do and counts do not.");
    }
    if census.fractional == 0 {
        return counts("The values are whole numbers, none negative, as read counts are.");
    }
    let are_several = values.columns() > 1 && values.rows() >= 20;
    if are_several && spread(&census.sums) < 1.001 {
        return linear("Every sample has the same sum, so the values are normalised.");
    }
    let quartile_spread = spread(&upper_quartiles(values));
    if are_several && quartile_spread < 1.02 {
        return linear("Every sample has the same upper quartile, so the values are normalised.");
    }
    // Reads that map to one gene alone leave many estimated counts whole. Rounding to one
    // decimal leaves only a tenth.
    let whole_share = 1.0 - census.fractional as f64 / (present - census.zeros as f64);
    if whole_share > 0.25 && census.zeros > 0 {
        return counts("Many values are whole numbers and the rest not, as estimated counts are.");
    }
    let mean_sum = census.sums.iter().sum::<f64>() / census.sums.len() as f64;
    if census.zeros == 0 {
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

/// The greatest of `values` over the least.
fn spread(values: &[f64]) -> f64 {
    let extreme =
        |pick: fn(f64, f64) -> f64| values.iter().copied().reduce(pick).unwrap_or(f64::NAN);
    extreme(f64::max) / extreme(f64::min)
}
