//! The Cox model with one term and Efron's handling of ties, made for fitting every gene.

use wide::f64x4;

use super::sums::extremes;
use super::{Cohort, Estimate, Z_95};
use crate::math::tail::normal_upper;
use crate::math::{lanes, moments};

const MOST_STEPS: usize = 60;

/// In standard deviations of the values. The step that ends the search is still taken, and leaves
/// an error of about its cube in the coefficient and its square in the standard error.
const LAST_STEP: f64 = 2e-4;

/// Where only the coefficient is wanted, that cube may be this share of it.
const LAST_CUBE: f64 = 2e-7;

/// The widest span of log hazards that [`lanes::exp`] covers to each side of the mean.
pub(super) const LOG_HAZARDS: std::ops::Range<f64> = -100.0..600.0;

/// A log hazard ratio.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coefficient {
    pub value: f64,
    pub standard_error: f64,
}

/// Why a term has no coefficient.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoEstimate {
    /// It does not vary among the patients at risk, or the other terms determine it.
    NoInformation,
    /// The likelihood rises for ever, as when a group has no events.
    Separation,
    NotConverged,
}

impl Coefficient {
    pub fn z(&self) -> f64 {
        self.value / self.standard_error
    }

    /// By Wald's test.
    pub fn p_value(&self) -> f64 {
        2.0 * normal_upper(self.z().abs())
    }

    /// The coefficient for an increase of so many `units`.
    pub fn per(self, units: f64) -> Self {
        Self { value: self.value * units, standard_error: self.standard_error * units }
    }

    pub fn hazard_ratio(&self) -> Estimate {
        let at = |z: f64| (self.value + z * self.standard_error).exp();
        Estimate { value: at(0.0), low: at(-Z_95), high: at(Z_95) }
    }
}

/// The buffers for one fit after another.
#[derive(Default)]
pub struct SingleCox {
    standardized: Vec<f64>,
    weights: Vec<f64>,
}

impl SingleCox {
    /// `values` are finite.
    pub fn fit(&mut self, cohort: &Cohort, values: &[f64]) -> Result<Coefficient, NoEstimate> {
        self.fit_from(cohort, values, 0.0, 0.0)
    }

    /// The coefficient alone, which a good `guess` makes quicker to find.
    pub(super) fn value_near(
        &mut self,
        cohort: &Cohort,
        values: &[f64],
        guess: f64,
    ) -> Option<f64> {
        self.fit_from(cohort, values, guess, LAST_CUBE).ok().map(|fit| fit.value)
    }

    fn fit_from(
        &mut self,
        cohort: &Cohort,
        values: &[f64],
        guess: f64,
        last_cube: f64,
    ) -> Result<Coefficient, NoEstimate> {
        values.clone_into(&mut self.standardized);
        let scale = standardize(&mut self.standardized);
        if scale == 0.0 {
            return Err(NoEstimate::NoInformation);
        }
        match [1.0, -1.0].map(|sign| events_lead(cohort, values, sign)) {
            [true, true] => return Err(NoEstimate::NoInformation),
            [false, false] => {}
            _ => return Err(NoEstimate::Separation),
        }
        let start = (guess / scale).clamp(-1.0, 1.0);
        let found = maximize(start, last_cube, &mut |value| {
            self.weigh(value);
            self.derivatives(cohort)
        });
        let is_exact = |found: &Coefficient| {
            extremes(&self.standardized).iter().all(|x| LOG_HAZARDS.contains(&(x * found.value)))
        };
        Ok(found.filter(is_exact).ok_or(NoEstimate::NotConverged)?.per(scale))
    }

    fn weigh(&mut self, coefficient: f64) {
        if coefficient == 0.0 {
            self.weights.clear();
            self.weights.resize(self.standardized.len(), 1.0);
        } else {
            let most = f64x4::splat(LOG_HAZARDS.end);
            lanes::map_into(&self.standardized, &mut self.weights, |x| {
                lanes::exp((x * coefficient).fast_min(most))
            });
        }
    }

    /// The score, the information and the slope of the information, under the current weights.
    fn derivatives(&self, cohort: &Cohort) -> [f64; 3] {
        let (values, weights) = (&self.standardized[..], &self.weights[..]);
        let powers = |at: usize| {
            let (x, weight) = (values[at], weights[at]);
            f64x4::from([weight, weight * x, weight * (x * x), (weight * x) * (x * x)])
        };
        let [mut score, mut information, mut slope] = [0.0; 3];
        let mut add_event = |x: f64, sums: f64x4| {
            let [_, mean, second, third] = (sums * sums.to_array()[0].recip()).to_array();
            let variance = second - mean * mean;
            score += x - mean;
            information += variance;
            slope += third - mean * (second + 2.0 * variance);
        };
        for sets in cohort.strata() {
            let (mut sums, mut summed_from) = (f64x4::ZERO, sets[0].end);
            for set in sets.iter().rev() {
                (set.survivors().start..summed_from).for_each(|at| sums += powers(at));
                summed_from = set.first;
                if set.events == 1 {
                    sums += powers(set.first);
                    add_event(values[set.first], sums);
                    continue;
                }
                // Efron lets the tied patients leave the risk set in equal parts.
                let tied = set.with_event().fold(f64x4::ZERO, |total, at| total + powers(at));
                let part = tied * (1.0 / set.events as f64);
                for at in set.with_event() {
                    sums += part;
                    add_event(values[at], sums);
                }
            }
        }
        [score, information, slope]
    }
}

/// Halley's method on the score, which only falls, within the bracket that its signs give.
/// `derivatives` gives the score, the information and the slope of the information.
pub(super) fn maximize(
    start: f64,
    last_cube: f64,
    derivatives: &mut dyn FnMut(f64) -> [f64; 3],
) -> Option<Coefficient> {
    let (mut value, mut low, mut high) = (start, f64::NEG_INFINITY, f64::INFINITY);
    for _ in 0..MOST_STEPS {
        let [score, information, slope] = derivatives(value);
        let newton = score / information;
        let step = newton / (1.0 + newton * slope / (2.0 * information)).clamp(0.5, 2.0);
        let is_last =
            step.abs() < LAST_STEP || (step * step * step).abs() < last_cube * value.abs();
        if is_last && information > 0.0 {
            let standard_error = (information + slope * step).sqrt().recip();
            return Some(Coefficient { value: value + step, standard_error });
        }
        *(if score > 0.0 { &mut low } else { &mut high }) = value;
        let reach = 1.0 + value.abs();
        value += step.clamp(-reach, reach);
        if !(low < value && value < high) {
            value = low.midpoint(high);
        }
    }
    None
}

/// Gives `values` mean 0 and standard deviation 1, and returns what it multiplied them by: zero
/// for values that are constant but for rounding.
pub(super) fn standardize(values: &mut [f64]) -> f64 {
    let (mean, sd) = (moments::mean(values), moments::variance(values).sqrt());
    let scale = if varies(mean, sd) { sd.recip() } else { 0.0 };
    values.iter_mut().for_each(|value| *value = (*value - mean) * scale);
    scale
}

/// By more than rounding.
pub(super) fn varies(mean: f64, sd: f64) -> bool {
    sd.is_normal() && sd > 1e-11 * mean.abs()
}

/// Whether every event befalls a patient with the largest `sign * value` of those at risk.
pub(super) fn events_lead(cohort: &Cohort, values: &[f64], sign: f64) -> bool {
    let (mut largest, mut seen_from, mut end) = (f64::NEG_INFINITY, 0, 0);
    cohort.risk_sets().iter().rev().all(|set| {
        if set.end != end {
            (largest, seen_from, end) = (f64::NEG_INFINITY, set.end, set.end);
        }
        largest = values[set.first..seen_from].iter().fold(largest, |most, x| most.max(sign * x));
        seen_from = set.first;
        values[set.with_event()].iter().all(|x| sign * x == largest)
    })
}
