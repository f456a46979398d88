//! The ways to split, and their words.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::survival::measure::{BEST_CUT, cut_in_words};
use crate::data::words;
use crate::stats::shape::GeneShape;
use crate::stats::survival::{BEST_CUT_DRAWS, Cut, SplitRule};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Splitting {
    /// # By shape
    /// Both tails of a symmetric gene, the long tail of a skewed one, or the two modes.
    #[default]
    Shape,
    /// # Both tails
    /// The lowest and highest tenth together against the rest, whatever the shape.
    Symmetric,
    /// # Median
    /// The upper half against the lower.
    Median,
    /// # Best cut
    /// Where survival differs most, with the p-value corrected for the search.
    Best,
    /// # At random
    /// A random fifth of the patients against the rest, to show what chance alone finds.
    Random,
}

impl Splitting {
    pub const ALL: [Self; 5] =
        [Self::Shape, Self::Symmetric, Self::Median, Self::Best, Self::Random];

    pub fn name(self) -> &'static str {
        ["shape", "symmetric", "median", "best", "random"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Shape", "Both tails", "Median", "Best cut", "Random"][self as usize]
    }

    /// What follows "linked to survival by".
    pub fn phrase(self) -> &'static str {
        let phrases = [
            "a split by shape",
            "their two tails",
            "a median split",
            "their best cut",
            "a random split",
        ];
        phrases[self as usize]
    }

    /// What the patients have whose hazard is compared with that of the rest.
    pub fn group(self) -> &'static str {
        match self {
            Self::Shape => "high or extreme values",
            Self::Symmetric => "extreme values",
            Self::Median | Self::Best => "high values",
            Self::Random => "a place in the random group",
        }
    }

    pub fn rule(self, shapes: &[GeneShape]) -> SplitRule<'_> {
        match self {
            Self::Shape => SplitRule::Shapes(shapes),
            Self::Symmetric => SplitRule::Fixed(Cut::BothTails),
            Self::Median => SplitRule::Fixed(Cut::Median),
            Self::Best => SplitRule::Best,
            Self::Random => SplitRule::Random,
        }
    }

    pub fn methods(self) -> String {
        let how = match self {
            Self::Shape => "according to the shape of its distribution (de Torrenté et al. 2020): \
                the lowest and highest 10% against the rest for normal and Cauchy genes, the two \
                components of a normal mixture for bimodal genes, and the 10% in the longer tail \
                against the rest for all others"
                .into(),
            Self::Symmetric => cut_in_words(Cut::BothTails).into(),
            Self::Median => cut_in_words(Cut::Median).into(),
            Self::Best => format!(
                "{BEST_CUT}, and the p-value was corrected for that search with {} permutations \
                 of the largest statistic (Lausen and Schumacher 1992)",
                words::count(BEST_CUT_DRAWS)
            ),
            Self::Random => "at random, a fifth against the rest".into(),
        };
        format!("For each gene, the patients with a value were parted {how}.")
    }
}
