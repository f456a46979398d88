//! Everything that is measured on one gene.

use super::Shape;
use super::curve::{self, Curve, Fitted, Positive};
use super::mixture::{Mixture, MixtureFitter};
use super::normality::{FEWEST_FOR_SHAPIRO, NormalityTest};
use super::null::NullTables;
use super::rounding::{rounding_step, spread_ties};
use super::rule::{LEVEL, MODEST_INDEX, Rule};
use crate::math::{moments, order};

/// With fewer values no test can reject anything, and every gene would pass as normal.
pub const FEWEST_VALUES: usize = 8;

/// Between this and its inverse, fourth powers and ratios stay in range.
const LARGEST_SIZE: f64 = 1e50;

#[derive(Clone, Debug, PartialEq)]
pub struct GeneShape {
    pub shape: Shape,
    /// The number of values that are not missing.
    pub count: usize,
    pub mean: f64,
    pub sd: f64,
    pub skewness: f64,
    /// Excess kurtosis: 0 for a normal gene.
    pub kurtosis: f64,
    /// `None` only if the gene could not be classified.
    pub mixture: Option<Mixture>,
    /// In the order of [`Shape::FAMILIES`]. `None` where a family could not be fitted.
    pub fits: [Option<Fit>; 5],
    pub obstacle: Option<Obstacle>,
    /// So many values are equal that the tests, which assume none are, reject too readily.
    pub tied: bool,
    /// The values were rounded, so `mixture` and `fits` are those of the values with ties spread.
    pub rounded: Option<Rounded>,
    /// Of a skewed curve with one mode. Fitted only if the bimodality index calls for that rival.
    pub(super) skewed_log_likelihood: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fit {
    pub curve: Curve,
    pub log_likelihood: f64,
    /// Shapiro and Wilk's W, or the Kolmogorov-Smirnov distance.
    pub statistic: f64,
    pub p_value: f64,
}

/// The step to which a gene was rounded, and the results for its values as they were given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rounded {
    pub step: f64,
    pub bimodality_index: f64,
    /// Of the normal and the lognormal fit.
    pub p_values: [f64; 2],
}

/// Why some tests, or all, could not be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    TooFewValues,
    Constant,
    /// A value is infinite, or too large to compute with.
    Infinite,
    /// Only the lognormal, gamma and Pareto families are ruled out.
    NotPositive,
}

impl Obstacle {
    /// The gravest obstacle to a test of normality and to taking logs.
    pub(super) fn of(sorted: &[f64]) -> Option<Self> {
        if sorted.len() < FEWEST_FOR_SHAPIRO {
            return Some(Self::TooFewValues);
        }
        let (lowest, highest) = (sorted[0], sorted[sorted.len() - 1]);
        let size = lowest.abs().max(highest.abs());
        if size > LARGEST_SIZE {
            Some(Self::Infinite)
        } else if highest - lowest <= (1e-11 * size).max(1.0 / LARGEST_SIZE) {
            // Normalisation leaves rounding noise in a gene that was constant.
            Some(Self::Constant)
        } else {
            (lowest < 1.0 / LARGEST_SIZE).then_some(Self::NotPositive)
        }
    }
}

impl Fit {
    pub fn is_accepted(&self) -> bool {
        self.p_value >= LEVEL
    }

    fn new((curve, log_density): Fitted, count: usize, (statistic, p_value): (f64, f64)) -> Self {
        Self { curve, log_likelihood: count as f64 * log_density, statistic, p_value }
    }
}

impl GeneShape {
    /// Whether the shapes were tried at all. If not, `obstacle` says why.
    pub fn is_classified(&self) -> bool {
        self.mixture.is_some()
    }

    pub fn fit(&self, family: Shape) -> Option<&Fit> {
        self.fits.get(family as usize)?.as_ref()
    }

    /// NaN if the family could not be fitted.
    pub fn p_value(&self, family: Shape) -> f64 {
        self.fit(family).map_or(f64::NAN, |fit| fit.p_value)
    }

    /// The fits that their tests do not reject.
    pub fn accepted(&self) -> impl Iterator<Item = &Fit> {
        self.fits.iter().flatten().filter(|fit| fit.is_accepted())
    }
}

/// The buffers for measuring one gene after another.
#[derive(Default)]
pub(super) struct Measurer {
    sorted: Vec<f64>,
    logs: Vec<f64>,
    scratch: Vec<f64>,
    normality: NormalityTest,
    mixture: MixtureFitter,
}

impl Measurer {
    /// Leaves the shape unknown and the bootstrap p-values NaN: which null tables those need is
    /// known only when every gene has been measured.
    pub fn measure(
        &mut self,
        values: impl Iterator<Item = f64>,
        rule: Rule,
        nulls: &NullTables,
    ) -> GeneShape {
        self.sorted.clear();
        self.sorted.extend(values.filter(|value| !value.is_nan()));
        order::sort(&mut self.sorted);
        let given = self.measure_sorted(nulls);
        let (Rule::Parsimonious, Some(mixture), Some(step)) =
            (rule, given.mixture, rounding_step(&self.sorted, given.sd))
        else {
            return given;
        };
        spread_ties(&mut self.sorted, step);
        let GeneShape { mean, sd, skewness, kurtosis, .. } = given;
        let rounded = Some(Rounded {
            step,
            bimodality_index: mixture.bimodality_index(),
            p_values: [Shape::Normal, Shape::Lognormal].map(|family| given.p_value(family)),
        });
        GeneShape { mean, sd, skewness, kurtosis, rounded, ..self.measure_sorted(nulls) }
    }

    fn measure_sorted(&mut self, nulls: &NullTables) -> GeneShape {
        let Self { sorted, logs, scratch, normality, mixture } = self;
        let count = sorted.len();
        let mut gene = GeneShape {
            shape: Shape::Unknown,
            count,
            mean: moments::mean(sorted),
            sd: moments::variance(sorted).sqrt(),
            skewness: f64::NAN,
            kurtosis: f64::NAN,
            mixture: None,
            fits: [None; 5],
            obstacle: Obstacle::of(sorted),
            tied: false,
            rounded: None,
            skewed_log_likelihood: None,
        };
        if !matches!(gene.obstacle, None | Some(Obstacle::NotPositive)) {
            return gene;
        }
        (gene.skewness, gene.kurtosis) = moments::skewness_and_kurtosis(sorted);

        let mut record = |fitted: Fitted, test| {
            gene.fits[fitted.0.family() as usize] = Some(Fit::new(fitted, count, test));
        };
        record(curve::fit_normal(sorted), normality.run(sorted, nulls));
        let positive = gene.obstacle.is_none().then(|| Positive::of(sorted, logs));
        if let Some(positive) = positive {
            record(curve::fit_lognormal(positive, logs), normality.run(logs, nulls));
        }
        if count < FEWEST_VALUES {
            return GeneShape { obstacle: Some(Obstacle::TooFewValues), ..gene };
        }
        let by_distance = [
            curve::fit_cauchy(sorted, scratch),
            positive.map(curve::fit_gamma),
            positive.map(|positive| curve::fit_pareto(positive, sorted[0])),
        ];
        for fitted in by_distance.into_iter().flatten() {
            record(fitted, (fitted.0.distance(sorted, scratch), f64::NAN));
        }
        let sd_with_divisor_n = gene.sd * (1.0 - 1.0 / count as f64).sqrt();
        let mixture = mixture.fit(sorted, gene.mean, sd_with_divisor_n);
        gene.skewed_log_likelihood = (MODEST_INDEX.contains(&mixture.bimodality_index()))
            .then(|| count as f64 * curve::fit_skewed(sorted, gene.sd, gene.skewness, logs));
        gene.mixture = Some(mixture);
        gene.tied = has_heavy_ties(sorted);
        gene
    }
}

/// Whether √n values are equal: their step alone is nearly the distance of a typical good fit.
pub(super) fn has_heavy_ties(sorted: &[f64]) -> bool {
    let run = (sorted.len() as f64).sqrt().ceil() as usize;
    sorted.windows(run).any(|window| window[0] == window[run - 1])
}
