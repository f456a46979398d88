//! From a gene's fits to its shape.

use std::ops::Range;

use super::{Fit, GeneShape, Mixture, Shape};

/// A family is rejected below this p-value.
pub const LEVEL: f64 = 0.01;

/// A bimodal gene has an index above this.
pub const BIMODAL_INDEX: f64 = 1.1;

/// Skew alone can give such an index. Above it, modes are at least four standard deviations apart.
pub(super) const MODEST_INDEX: Range<f64> = BIMODAL_INDEX..2.0;

/// A mode holds at least this share of the samples, and this many: less is a few outliers.
const SMALLEST_MODE: (f64, f64) = (0.05, 3.0);

/// With fewer values BIC charges too little to keep out chance modes, so it charges as for these.
const FEWEST_FOR_BIC: f64 = 50.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rule {
    /// Bimodal only if two modes beat one; normal unless rejected; else the likeliest that fits.
    #[default]
    Parsimonious,
    /// Bimodal by the index alone; else the family with the largest p-value.
    Paper,
}

impl Rule {
    pub(super) fn choose(self, gene: &GeneShape) -> Shape {
        let Some(mixture) = &gene.mixture else { return Shape::Unknown };
        let separated = mixture.bimodality_index() > BIMODAL_INDEX;
        match self {
            Self::Paper if separated => Shape::Bimodal,
            Self::Paper => best_accepted(gene, |fit| fit.p_value),
            Self::Parsimonious if separated && has_two_modes(gene, mixture) => Shape::Bimodal,
            Self::Parsimonious if gene.fit(Shape::Normal).is_some_and(Fit::is_accepted) => {
                Shape::Normal
            }
            // Every family has two parameters, so the likeliest has the lowest AIC.
            Self::Parsimonious => best_accepted(gene, |fit| fit.log_likelihood),
        }
    }
}

fn best_accepted(gene: &GeneShape, merit: impl Fn(&Fit) -> f64) -> Shape {
    let best =
        gene.accepted().reduce(|best, fit| if merit(fit) > merit(best) { fit } else { best });
    best.map_or(Shape::Unknown, |fit| fit.curve.family())
}

/// The index alone also passes chance, skew and outliers.
fn has_two_modes(gene: &GeneShape, mixture: &Mixture) -> bool {
    let count = gene.count as f64;
    let smaller = mixture.high_share.min(1.0 - mixture.high_share);
    // A rejected family still shows that skew explains a modest index. It cannot explain away
    // clear modes: a tight "off" mode alone gives a skewed or peaked curve a high likelihood.
    let is_rival = |fit: &&Fit| {
        fit.is_accepted()
            || (MODEST_INDEX.contains(&mixture.bimodality_index())
                && !matches!(fit.curve.family(), Shape::Cauchy | Shape::Pareto))
    };
    // On BIC, which charges ln(n) / 2 for a parameter. The mixture has four.
    let charge = count.max(FEWEST_FOR_BIC).ln() / 2.0;
    let beats = |log_likelihood: f64, parameters: f64| {
        mixture.log_likelihood - log_likelihood > (4.0 - parameters) * charge
    };
    smaller >= SMALLEST_MODE.0
        && (smaller * count).round() >= SMALLEST_MODE.1
        && gene.fits.iter().flatten().filter(is_rival).all(|fit| beats(fit.log_likelihood, 2.0))
        && gene.skewed_log_likelihood.is_none_or(|skewed| beats(skewed, 3.0))
}
