//! Chooses the logarithm for linear values, with an offset and a unit that suit them.

use super::{Record, Selection};
use crate::data::Notice;
use crate::data::words::{counted, percent};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::stats::normalize::{Logarithm, Magnitudes, Sought};

/// `selection` must show the values as the file has them.
pub fn choose(
    selection: &Selection,
    offset: Option<f64>,
    record: &mut Record,
    job: &Job,
) -> Result<Logarithm> {
    let sizes = Magnitudes::of(selection, job)?;
    if sizes.positive() == 0 {
        refuse!("No value is above zero, so these cannot be linear values. Check the scale.")
    }
    if offset == Some(0.0) && sizes.not_positive > 0 {
        refuse!(
            "Zero and negative numbers have no logarithm, and the matrix has {}. Choose an offset \
             above zero, or leave it empty.",
            counted(sizes.not_positive, "such value")
        )
    }
    if sizes.not_positive > 0 {
        note_negatives(selection, sizes.positive() + sizes.not_positive, record, &job.part(0.0))?;
    }

    let power = if offset.is_none() && sizes.reaches_zero() { sizes.power_of_ten() } else { 0 };
    let logarithm = Logarithm {
        multiplier: 10f64.powi(power),
        offset: offset.unwrap_or(f64::from(sizes.reaches_zero())),
        faint: if sizes.reaches_zero() { 1.0 / 10f64.powi(sizes.power_of_ten()) } else { 0.0 },
    };
    let formula = match (power, logarithm.offset) {
        (_, 0.0) => "log2(x)".to_owned(),
        (0, offset) => format!("log2(x + {offset})"),
        (_, offset) => format!("log2(x × 1e{power} + {offset})"),
    };
    let why = match power {
        _ if offset.is_some() => "",
        0 if sizes.reaches_zero() => " Adding 1 keeps zeros at zero and damps the noise near them.",
        0 => " No offset was needed, because every value is well above zero.",
        1.. => " The values are so small that adding 1 alone would have flattened them.",
        _ => " The values are so large that adding 1 alone would have made outliers of the zeros.",
    };
    record.step(Notice::info(format!("Each value x became {formula}.{why}")));
    record.method(format!("Expression values were transformed as {formula}."), None);
    Ok(logarithm)
}

fn note_negatives(
    selection: &Selection,
    values: usize,
    record: &mut Record,
    job: &Job,
) -> Result<()> {
    let (negative, genes) = selection.find(Sought::Negative, job)?;
    if negative > 0 {
        let text = format!(
            "Set {} ({}) to zero, as is usual after background subtraction. If the values are log \
             ratios or z-scores, set the scale to log instead.",
            counted(negative, "negative value"),
            percent(negative as f64 / values as f64)
        );
        record.step(Notice::warning(text).listing(genes));
        record.method("Negative values were set to zero.", None);
    }
    Ok(())
}
