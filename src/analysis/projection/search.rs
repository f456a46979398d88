//! The options of a search and of its tests, and how its evidence is reported.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::features::Features;
use crate::analysis::Context;
use crate::analysis::parts::p_values::p_value_column;
use crate::data::{Column, NumberStyle, words};
use crate::error::{Result, refuse};
use crate::math::moments::skewness_and_kurtosis;
use crate::stats::projection::evidence::{Design, Null, Tested};
use crate::stats::projection::pursuit::Index;

pub const LEVEL: f64 = 0.05;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum IndexOption {
    /// # Greatest skewness
    /// The most lopsided direction: finds a long tail or a minority of samples.
    #[default]
    Skewness,
    /// # Greatest kurtosis
    /// The direction with the heaviest tails: finds outliers and very small groups.
    Kurtosis,
    /// # Least kurtosis
    /// The flattest direction: finds two groups of similar size, which have no skewness.
    LeastKurtosis,
    /// # Skewness vector
    /// A formula in place of a search. It is steadier when tails are heavy.
    SkewnessVector,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum NullOption {
    /// # Automatic
    /// Sign flips for skewness, and normal data for kurtosis.
    #[default]
    Auto,
    /// # Sign flips
    /// Mirror samples through the centre at random: a test of symmetry, which allows heavy tails.
    SignFlips,
    /// # Normal data
    /// Simulate normal samples: a test of normality, which symmetric heavy tails fail too.
    Gaussian,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SearchOptions {
    /// # Look for
    /// What makes a direction interesting.
    pub index: IndexOption,

    /// # Null data
    /// What the same search is repeated on, to see what noise alone would give.
    #[schemars(extend("advanced" = true))]
    pub null: NullOption,

    /// # Null draws
    /// How often the search is repeated on null data. The smallest p-value is 1 / (draws + 1).
    #[schemars(range(min = 19, max = 100_000), extend("advanced" = true))]
    pub permutations: usize,

    /// # Bootstrap resamples
    /// How often the search is repeated on resampled data, to see how stable its direction is.
    #[schemars(range(min = 10, max = 10_000), extend("advanced" = true))]
    pub resamples: usize,
}

impl Default for SearchOptions {
    fn default() -> Self {
        let (index, null) = Default::default();
        Self { index, null, permutations: 999, resamples: 100 }
    }
}

impl SearchOptions {
    pub fn design(&self, components: usize) -> Result<Design> {
        let index = match self.index {
            IndexOption::Skewness => Index::Skewness,
            IndexOption::Kurtosis => Index::Kurtosis,
            IndexOption::LeastKurtosis => Index::LeastKurtosis,
            IndexOption::SkewnessVector => Index::SkewnessVector,
        };
        let null = match (self.null, index.order()) {
            (NullOption::Auto | NullOption::SignFlips, 3) => Null::SignFlips,
            (NullOption::SignFlips, _) => refuse!(
                "Sign flips leave kurtosis as it is, so they cannot test it. Use normal data as \
                 the null."
            ),
            _ => Null::Gaussian,
        };
        let (null_draws, resamples) = (self.permutations, self.resamples);
        Ok(Design { index, null, components, null_draws, resamples })
    }
}

/// Refuses `searches` by this design, each among `dimensions`, that would take too long.
pub fn check_work(
    context: &Context,
    design: &Design,
    searches: usize,
    dimensions: usize,
) -> Result<()> {
    let samples = context.data()?.expression.samples.len();
    let sizes = (1..=dimensions).rev().take(design.components);
    let seconds: f64 = sizes.map(|size| seconds_to_search(design.index, size, samples)).sum();
    let draws = design.null_draws + design.resamples;
    context.limits.check_work(draws, "draw", searches as f64 * seconds)
}

/// The rough processor time for drawing samples, adding up their moments and climbing on those.
pub fn seconds_to_search(index: Index, dimensions: usize, samples: usize) -> f64 {
    let (size, samples) = (dimensions as f64, samples as f64);
    let moments = match index.order() {
        3 => size.powi(3) * (7e-7 + 2e-10 * samples),
        _ => size.powi(4) * (1.5e-7 + 2e-11 * samples),
    };
    moments + 5e-8 * size * samples
}

/// Such as "greatest skewness".
pub fn aim(index: Index) -> &'static str {
    match index {
        Index::Skewness => "greatest skewness",
        Index::Kurtosis => "greatest kurtosis",
        Index::LeastKurtosis => "least kurtosis",
        Index::SkewnessVector => "the skewness vector",
    }
}

/// As a label.
pub fn direction_name(index: Index) -> &'static str {
    match index {
        Index::Skewness => "Greatest skewness",
        Index::Kurtosis => "Greatest kurtosis",
        Index::LeastKurtosis => "Least kurtosis",
        Index::SkewnessVector => "Skewness vector",
    }
}

pub fn measure(index: Index) -> &'static str {
    if index.order() == 3 { "Skewness" } else { "Excess kurtosis" }
}

/// What the null data is like, and so what is tested.
pub fn hypothesis(null: Null) -> (&'static str, &'static str) {
    match null {
        Null::SignFlips => ("symmetric", "symmetry"),
        Null::Gaussian => ("normal", "normality"),
    }
}

pub fn methods(design: &Design) -> String {
    let found = match design.index {
        Index::SkewnessVector => "was taken as the mean of |z|²z over the sphered samples z",
        _ => "was found by gradient ascent from several starts on the sphered data",
    };
    let null = match design.null {
        Null::SignFlips => "random sign flips of the samples about a robust centre",
        Null::Gaussian => "normal data sets of the same size",
    };
    format!(
        "The direction of {} {found} (Arevalillo and Navarro 2021). It was tested by repeating the \
         whole procedure on {} {null}, which is a test of {}. Stability is the median absolute \
         correlation with the projection found in each of {} bootstrap resamples.",
        aim(design.index),
        words::count(design.null_draws),
        hypothesis(design.null).1,
        words::count(design.resamples)
    )
}

/// The columns that describe some projections, each of its own features.
pub fn evidence_columns(rows: &[(&Features, &Tested)], index: Index) -> Vec<Column> {
    let moments = || rows.iter().map(|row| skewness_and_kurtosis(&row.1.projection.scores));
    let extremes = || rows.iter().map(|row| (row.0, row.1.projection.most_extreme(index.order())));
    let ids = extremes().map(|(of, (sample, _))| &of.expression.samples[of.samples[sample]]);
    let (stabilities, shares) = (rows.iter().map(|row| row.1.stability), extremes().map(|e| e.1.1));
    vec![
        Column::numbers("skewness", "Skewness", NumberStyle::Decimal, moments().map(|m| m.0)),
        Column::numbers(
            "kurtosis",
            "Excess kurtosis",
            NumberStyle::Decimal,
            moments().map(|m| m.1),
        ),
        p_value_column(rows.iter().map(|row| row.1.p_value)),
        Column::numbers("stability", "Stability", NumberStyle::Decimal, stabilities).with_help(
            "The median correlation with the projection of a bootstrap resample. Near 1, other \
             samples would give the same direction.",
        ),
        Column::text("extreme_sample", "Most extreme sample", ids),
        Column::numbers("extreme_share", "Its share", NumberStyle::Share, shares)
            .with_help("How much of the third or fourth moment comes from that one sample."),
    ]
}
