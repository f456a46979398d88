//! The five families with one mode: their fits, densities and distribution functions.

use std::f64::consts::{FRAC_1_PI, PI, TAU};

use wide::f64x4;

use super::Shape;
use super::distance::kolmogorov_smirnov;
use crate::math::special::{digamma, ln_gamma, trigamma};
use crate::math::tail::normal_quantile;
use crate::math::{cdf, lanes, moments, order};

/// Above this gamma shape, differences of gamma functions cancel and their series take over.
const HUGE_SHAPE: f64 = 1e3;

/// One member of a family.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Curve {
    Normal { mean: f64, sd: f64 },
    Lognormal { log_mean: f64, log_sd: f64 },
    Cauchy { location: f64, scale: f64 },
    Gamma { shape: f64, mean: f64 },
    Pareto { minimum: f64, index: f64 },
}

/// What the families of positive values need to know of a sample.
#[derive(Clone, Copy)]
pub(super) struct Positive {
    mean: f64,
    /// The log of the mean less the mean of the logs.
    log_gap: f64,
}

impl Positive {
    /// Leaves ln(value / mean) in `logs`: dividing first keeps the digits of a narrow spread.
    pub fn of(values: &[f64], logs: &mut Vec<f64>) -> Self {
        let mean = moments::mean(values);
        lanes::map_into(values, logs, |x| lanes::ln(x * (1.0 / mean)));
        let gap = -moments::mean(logs);
        // Rounding swamps a smaller gap, which then equals half the variance of the logs.
        Self { mean, log_gap: if gap > 1e-10 { gap } else { mean_square_deviation(logs) / 2.0 } }
    }

    fn log_mean(self) -> f64 {
        self.mean.ln() - self.log_gap
    }
}

/// A curve, and the mean log density that it gives the values to which it was fitted.
pub(super) type Fitted = (Curve, f64);

pub(super) fn fit_normal(values: &[f64]) -> Fitted {
    let sd = mean_square_deviation(values).sqrt();
    (Curve::Normal { mean: moments::mean(values), sd }, normal_density(1.0, sd).ln())
}

pub(super) fn fit_lognormal(sample: Positive, logs: &[f64]) -> Fitted {
    let (log_mean, log_sd) = (sample.log_mean(), mean_square_deviation(logs).sqrt());
    (Curve::Lognormal { log_mean, log_sd }, normal_density(1.0, log_sd).ln() - log_mean)
}

/// By the median and half the interquartile range. `None` if the quartiles are equal.
pub(super) fn cauchy_curve(sorted: &[f64]) -> Option<Curve> {
    let scale = (order::quantile(sorted, 0.75) - order::quantile(sorted, 0.25)) / 2.0;
    (scale > 1e-100).then(|| Curve::Cauchy { location: order::quantile(sorted, 0.5), scale })
}

pub(super) fn fit_cauchy(sorted: &[f64], scratch: &mut Vec<f64>) -> Option<Fitted> {
    let curve @ Curve::Cauchy { location, scale } = cauchy_curve(sorted)? else { return None };
    lanes::map_into(sorted, scratch, |x| {
        let z = (x - location) * (1.0 / scale);
        lanes::ln(z * z + 1.0)
    });
    Some((curve, -(PI * scale).ln() - moments::mean(scratch)))
}

pub(super) fn fit_gamma(Positive { mean, log_gap: gap }: Positive) -> Fitted {
    // Minka's (2002) start is within 1.5%, so three of his Newton steps in 1 / shape are ample.
    let mut shape = (3.0 - gap + ((gap - 3.0).powi(2) + 24.0 * gap).sqrt()) / (12.0 * gap);
    if shape < HUGE_SHAPE {
        for _ in 0..3 {
            let slope = shape - shape * shape * trigamma(shape);
            shape = 1.0 / (1.0 / shape + (shape.ln() - digamma(shape) - gap) / slope);
        }
    }
    (Curve::Gamma { shape, mean }, gamma_constant(shape) - (shape - 1.0) * gap - mean.ln())
}

pub(super) fn fit_pareto(sample: Positive, minimum: f64) -> Fitted {
    let index = 1.0 / ((sample.mean / minimum).ln() - sample.log_gap);
    (Curve::Pareto { minimum, index }, index.ln() - 1.0 - sample.log_mean())
}

/// The mean log density of the best of a few lognormal curves that are free to start anywhere and
/// to lean either way: how well skew alone can explain the values.
pub(super) fn fit_skewed(sorted: &[f64], sd: f64, skewness: f64, logs: &mut Vec<f64>) -> f64 {
    /// From the end of the shorter tail to the start of the curve, in standard deviations.
    const MARGINS: [f64; 4] = [0.05, 0.2, 0.6, 2.0];
    let end = if skewness < 0.0 { sorted[sorted.len() - 1] } else { sorted[0] };
    let log_densities = MARGINS.map(|margin| {
        lanes::map_into(sorted, logs, |x| lanes::ln((x - end).abs() + margin * sd));
        fit_normal(logs).1 - moments::mean(logs)
    });
    log_densities.into_iter().fold(f64::NEG_INFINITY, f64::max)
}

impl Curve {
    pub fn family(self) -> Shape {
        match self {
            Self::Normal { .. } => Shape::Normal,
            Self::Lognormal { .. } => Shape::Lognormal,
            Self::Cauchy { .. } => Shape::Cauchy,
            Self::Gamma { .. } => Shape::Gamma,
            Self::Pareto { .. } => Shape::Pareto,
        }
    }

    pub fn density(self, x: f64) -> f64 {
        match self {
            Self::Normal { mean, sd } => normal_density((x - mean) / sd, sd),
            Self::Cauchy { location, scale } => {
                FRAC_1_PI / (scale * (1.0 + ((x - location) / scale).powi(2)))
            }
            Self::Lognormal { log_mean, log_sd } if x > 0.0 => {
                normal_density((x.ln() - log_mean) / log_sd, log_sd) / x
            }
            Self::Gamma { shape, mean } if x > 0.0 => {
                let ratio = x / mean;
                (gamma_constant(shape) + shape * (ratio.ln() - (ratio - 1.0))).exp() / x
            }
            Self::Pareto { minimum, index } if x >= minimum => {
                index / x * (minimum / x).powf(index)
            }
            _ => 0.0,
        }
    }

    /// The value below which the share `p` of the curve lies.
    pub fn quantile(self, p: f64) -> f64 {
        match self {
            Self::Normal { mean, sd } => mean + sd * normal_quantile(p),
            Self::Lognormal { log_mean, log_sd } => (log_mean + log_sd * normal_quantile(p)).exp(),
            Self::Cauchy { location, scale } => location + scale * (PI * (p - 0.5)).tan(),
            Self::Pareto { minimum, index } => minimum * (1.0 - p).powf(-1.0 / index),
            Self::Gamma { shape, mean } => {
                let cdf = cdf::gamma(shape);
                let at_log = |log: f64| cdf(f64x4::splat(log.exp())).to_array()[0];
                mean * invert(at_log, p, -200.0, 20.0).exp()
            }
        }
    }

    /// The Kolmogorov-Smirnov distance from values that lie within the curve's range.
    pub(super) fn distance(self, sorted: &[f64], scratch: &mut Vec<f64>) -> f64 {
        match self {
            Self::Normal { mean, sd } => {
                kolmogorov_smirnov(sorted, scratch, |x| cdf::normal((x - mean) * (1.0 / sd)))
            }
            Self::Lognormal { log_mean, log_sd } => kolmogorov_smirnov(sorted, scratch, |x| {
                cdf::normal((lanes::ln(x) - log_mean) * (1.0 / log_sd))
            }),
            Self::Cauchy { location, scale } => kolmogorov_smirnov(sorted, scratch, |x| {
                ((x - location) * (1.0 / scale)).atan() * FRAC_1_PI + 0.5
            }),
            Self::Gamma { shape, mean } => {
                let cdf = cdf::gamma(shape);
                kolmogorov_smirnov(sorted, scratch, |x| cdf(x * (1.0 / mean)))
            }
            Self::Pareto { minimum, index } => kolmogorov_smirnov(sorted, scratch, |x| {
                1.0 - lanes::exp(lanes::ln(x * (1.0 / minimum)) * -index)
            }),
        }
    }
}

/// The density `z` standard deviations from the mean.
pub(super) fn normal_density(z: f64, sd: f64) -> f64 {
    (-0.5 * z * z).exp() / (sd * TAU.sqrt())
}

/// Where between `low` and `high` the rising `function` reaches `target`, by bisection.
pub(super) fn invert(function: impl Fn(f64) -> f64, target: f64, low: f64, high: f64) -> f64 {
    let (low, high) = (0..50).fold((low, high), |(low, high), _| {
        let middle = low.midpoint(high);
        if function(middle) < target { (middle, high) } else { (low, middle) }
    });
    low.midpoint(high)
}

fn mean_square_deviation(values: &[f64]) -> f64 {
    moments::variance(values) * (1.0 - 1.0 / values.len() as f64)
}

/// The log density at 1 of the gamma law with mean 1.
fn gamma_constant(shape: f64) -> f64 {
    if shape < HUGE_SHAPE {
        shape * (shape.ln() - 1.0) - ln_gamma(shape)
    } else {
        0.5 * (shape / TAU).ln() - 1.0 / (12.0 * shape)
    }
}
