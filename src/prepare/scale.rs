//! Which scale the values are on, and whether the options suit it.

use super::{Duplicates, Filter, Normalization, Preparation, Record, ScaleOption};
use crate::data::{Dataset, Notice, Scale};
use crate::error::{Result, refuse};

pub fn choose(dataset: &Dataset, options: &Preparation, record: &mut Record) -> Result<Scale> {
    let evidence = &dataset.scale;
    let scale = match (options.scale, evidence.scale) {
        (ScaleOption::Counts, _) => Scale::Counts,
        (ScaleOption::Linear, _) => Scale::Linear,
        (ScaleOption::Log, _) => Scale::Log,
        (ScaleOption::Auto, Some(scale)) => scale,
        (ScaleOption::Auto, None) => refuse!(
            "The scale of the values is unclear. {} Set the scale to counts, linear or log.",
            evidence.reason
        ),
    };
    let (name, reason) = (describe(scale), &evidence.reason);
    let mut notice = match (options.scale, evidence.scale) {
        (ScaleOption::Auto, _) => {
            Notice::info(format!("The values were recognised as {name}. {reason}"))
        }
        (_, Some(apparent)) if apparent != scale => Notice::warning(format!(
            "The values were treated as {name}, as chosen, but they seem to be {}. {reason}",
            describe(apparent)
        )),
        _ => Notice::info(format!("The values were treated as {name}, as chosen.")),
    };
    notice.text.truncate(notice.text.trim_end().len());
    record.step(notice);

    let unsuitable = if scale != Scale::Counts && options.normalize == Normalization::Tmm {
        Some("TMM is for read counts")
    } else if scale != Scale::Counts && options.filter == Filter::Edger {
        Some("edgeR's filter is for read counts")
    } else if scale != Scale::Linear && options.log_offset.is_some() {
        Some("An offset before log2 is for linear values")
    } else if scale == Scale::Log && options.duplicates == Duplicates::Sum {
        Some("Adding up repeated genes is for counts and linear values")
    } else {
        None
    };
    if let Some(purpose) = unsuitable {
        refuse!("{purpose}, and these values are {name}. Change that choice, or the scale.")
    }
    Ok(scale)
}

fn describe(scale: Scale) -> &'static str {
    match scale {
        Scale::Counts => "read counts",
        Scale::Linear => "linear (normalised but not logged)",
        Scale::Log => "already logged",
    }
}
