//! Whether two cohorts were measured alike.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::data::Notice;
use crate::error::{Result, refuse};
use crate::math::order;
use crate::stats::spread::Spread;

/// With fewer samples, a gene's mean and spread say more about the patients than the platform.
pub const FEWEST_TO_RESCALE: usize = 10;

/// In standard deviations: the typical gene's shift, beyond chance, that shows another platform.
const NOTABLE_SHIFT: f64 = 0.25;
const NOTABLE_SPREAD_RATIO: f64 = 1.5;

/// No patient lies this many standard deviations from the cohort in the typical gene.
const IMPLAUSIBLE_SHIFT: f64 = 2.0;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Matching {
    /// # Automatic
    /// Rescale only if the genes' levels or spreads differ between the cohorts.
    #[default]
    Auto,
    /// # Rescale each gene
    /// Give each gene the mean and spread that it has in the first cohort, as suits another
    /// platform or laboratory. This assumes a similar mix of patients.
    Rescale,
    /// # Use as given
    /// For cohorts that were measured and normalised together.
    None,
}

/// Whether to rescale cohorts of these `sizes`, and what to tell the user.
pub fn judge(spreads: &[[Spread; 2]], sizes: [usize; 2], how: Matching) -> Result<(bool, Notice)> {
    let typical = |measure: fn(&[Spread; 2]) -> f64| {
        order::median(
            &mut spreads.iter().map(measure).filter(|x| x.is_finite()).collect::<Vec<_>>(),
        )
    };
    let shift =
        typical(|[first, second]| (second.mean - first.mean).abs() / first.standard_deviation);
    let ratio = typical(|[first, second]| second.standard_deviation / first.standard_deviation);
    // The median size of a normal difference between two means.
    let by_chance = 0.675 * (1.0 / sizes[0] as f64 + 1.0 / sizes[1] as f64).sqrt();
    let is_small = sizes[1] < FEWEST_TO_RESCALE;
    let differs = if is_small {
        shift > IMPLAUSIBLE_SHIFT
    } else {
        shift > by_chance + NOTABLE_SHIFT || ratio.max(1.0 / ratio) > NOTABLE_SPREAD_RATIO
    };
    let mut finding = format!(
        "The typical gene's mean in the second cohort lies {shift:.2} standard deviations from \
         its mean in the first"
    );
    if !is_small {
        finding += &format!(", and its spread is {ratio:.2} times as large");
    }
    Ok(match (how, differs) {
        (Matching::Rescale, _) | (Matching::Auto, true) if is_small => refuse!(
            "{finding}. Rescaling its genes takes at least {FEWEST_TO_RESCALE} samples, and it has \
             {}. Add more samples from the same platform, or normalise both cohorts together.",
            sizes[1]
        ),
        (Matching::Rescale, _) | (Matching::Auto, true) => (
            true,
            Notice::warning(format!(
                "{finding}. Each gene was rescaled to the first cohort's mean and spread. That \
                 assumes a similar mix of patients: trust the order of the predictions more than \
                 their size."
            )),
        ),
        (Matching::None, true) => (
            false,
            Notice::warning(format!(
                "{finding}. That suggests another scale or platform, and the values were used as \
                 given, so the predictions may mean little."
            )),
        ),
        (Matching::Auto, false) if is_small => (
            false,
            Notice::warning(
                "The second cohort has too few samples to show whether it was measured like the \
                 first. Its values were used as given, which is right only if it was.",
            ),
        ),
        _ => (false, Notice::info(format!("{finding}. Its values were used as given."))),
    })
}
