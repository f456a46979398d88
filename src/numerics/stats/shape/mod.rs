//! The shape of each gene's distribution across samples (de Torrenté et al. 2020).

mod box_cox;
mod classifier;
mod curve;
mod distance;
mod gene;
mod mixture;
mod modes;
mod normality;
mod null;
mod rounding;
mod rule;

pub use box_cox::{LAMBDAS, Sweep, box_cox_sweep};
pub use classifier::Classifier;
pub use curve::Curve;
pub use gene::{FEWEST_VALUES, Fit, GeneShape, Obstacle, Rounded};
pub use mixture::Mixture;
pub use modes::ModeBounds;
pub use normality::{FEWEST_FOR_SHAPIRO, MOST_FOR_SHAPIRO};
pub use null::DRAWS;
pub use rule::{BIMODAL_INDEX, LEVEL, Rule};

/// `shape as usize` is the position in [`Shape::ALL`], and the shape's colour in every figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Normal,
    Lognormal,
    Cauchy,
    Gamma,
    Pareto,
    Bimodal,
    Unknown,
}

impl Shape {
    pub const ALL: [Self; 7] = [
        Self::Normal,
        Self::Lognormal,
        Self::Cauchy,
        Self::Gamma,
        Self::Pareto,
        Self::Bimodal,
        Self::Unknown,
    ];

    /// The shapes with one mode and a test of fit, in the order in which ties are broken.
    pub const FAMILIES: [Self; 5] =
        [Self::Normal, Self::Lognormal, Self::Cauchy, Self::Gamma, Self::Pareto];

    pub fn name(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Lognormal => "lognormal",
            Self::Cauchy => "cauchy",
            Self::Gamma => "gamma",
            Self::Pareto => "pareto",
            Self::Bimodal => "bimodal",
            Self::Unknown => "unknown",
        }
    }
}
