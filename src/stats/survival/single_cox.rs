//! The Cox model with one term and Efron's handling of ties, made for fitting every gene.

use wide::f64x4;

use super::{Cohort, Estimate, Z_95};
use crate::math::tail::normal_upper;
use crate::math::{lanes, moments};

const MOST_STEPS: usize = 60;

/// In standard deviations of the values. The step that ends the search is still taken, and leaves
/// an error of about its cube in the coefficient and its square in the standard error.
const LAST_STEP: f64 = 2e-4;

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
        let coefficient = self.search(cohort).ok_or(NoEstimate::NotConverged)?;
        Ok(coefficient.per(scale))
    }

    /// Halley's method on the score, which only falls, within the bracket that its signs give.
    fn search(&mut self, cohort: &Cohort) -> Option<Coefficient> {
        let (mut value, mut low, mut high) = (0.0_f64, f64::NEG_INFINITY, f64::INFINITY);
        self.weights.clear();
        self.weights.resize(cohort.len(), 1.0);
        for _ in 0..MOST_STEPS {
            let [score, information, slope] = self.derivatives(cohort);
            let newton = score / information;
            let step = newton / (1.0 + newton * slope / (2.0 * information)).clamp(0.5, 2.0);
            if step.abs() < LAST_STEP && information > 0.0 {
                let standard_error = (information + slope * step).sqrt().recip();
                let in_range = |x: &f64| LOG_HAZARDS.contains(&(x * value));
                let is_exact = self.standardized.iter().fold(true, |all, x| all & in_range(x));
                return is_exact.then_some(Coefficient { value: value + step, standard_error });
            }
            *(if score > 0.0 { &mut low } else { &mut high }) = value;
            let reach = 1.0 + value.abs();
            value += step.clamp(-reach, reach);
            if !(low < value && value < high) {
                value = low.midpoint(high);
            }
            let most = f64x4::splat(LOG_HAZARDS.end);
            lanes::map_into(&self.standardized, &mut self.weights, |x| {
                lanes::exp((x * value).fast_min(most))
            });
        }
        None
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

/// Gives `values` mean 0 and standard deviation 1, and returns what it multiplied them by: zero
/// for values that are constant but for rounding.
pub(super) fn standardize(values: &mut [f64]) -> f64 {
    let (mean, sd) = (moments::mean(values), moments::variance(values).sqrt());
    let scale = if sd.is_normal() && sd > 1e-11 * mean.abs() { sd.recip() } else { 0.0 };
    values.iter_mut().for_each(|value| *value = (*value - mean) * scale);
    scale
}

/// Whether every event befalls a patient with the largest `sign * value` of those at risk.
pub(super) fn events_lead(cohort: &Cohort, values: &[f64], sign: f64) -> bool {
    cohort.strata().all(|sets| {
        let (mut largest, mut seen_from) = (f64::NEG_INFINITY, sets[0].end);
        sets.iter().rev().all(|set| {
            largest =
                values[set.first..seen_from].iter().fold(largest, |most, x| most.max(sign * x));
            seen_from = set.first;
            values[set.with_event()].iter().all(|x| sign * x == largest)
        })
    })
}
