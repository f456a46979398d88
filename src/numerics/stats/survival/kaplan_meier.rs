//! The Kaplan-Meier curve, with Greenwood's variance and intervals on the log scale.

use super::{Cohort, Z_95};

/// A product of fractions can miss one half by this much.
const ROUNDING: f64 = 1e-8;

/// A value with its 95% confidence interval. NaN where the data do not determine one of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// With an interval that extends by `reach` to each side, but not beyond 0 and 1.
    pub(super) fn of_share(value: f64, reach: f64) -> Self {
        Self { value, low: (value - reach).clamp(0.0, 1.0), high: (value + reach).clamp(0.0, 1.0) }
    }
}

#[derive(Clone, Debug)]
pub struct KaplanMeier {
    /// The times at which the curve steps down.
    pub times: Vec<f64>,
    /// The share without an event from each of those times on. At zero it has no interval.
    pub survival: Vec<Estimate>,
    /// The longest time observed, beyond which the curve is unknown.
    pub last_time: f64,
}

impl KaplanMeier {
    /// `cohort` has no strata.
    pub fn of(cohort: &Cohort) -> Self {
        let times = cohort.times();
        let steps =
            cohort.risk_sets().iter().map(|set| (times[set.first], set.events, set.at_risk()));
        Self::from_steps(steps, cohort)
    }

    /// The reverse curve, in which censoring is the event. Its median is the median follow-up.
    pub fn of_follow_up(cohort: &Cohort) -> Self {
        let mut first = 0;
        let steps = cohort.times().chunk_by(|a, b| a == b).map(|tied| {
            let censored = cohort.events()[first..][..tied.len()].iter().filter(|&&event| !event);
            let at_risk = cohort.len() - first;
            first += tied.len();
            (tied[0], censored.count(), at_risk)
        });
        Self::from_steps(steps.filter(|&(_, censored, _)| censored > 0), cohort)
    }

    /// The curve at `time`. Beyond the last time observed it keeps its last value.
    pub fn at(&self, time: f64) -> Estimate {
        match self.times.partition_point(|&step| step <= time) {
            0 => Estimate { value: 1.0, low: 1.0, high: 1.0 },
            steps => self.survival[steps - 1],
        }
    }

    /// The curve just before `time`.
    pub fn before(&self, time: f64) -> f64 {
        self.at(time.next_down()).value
    }

    /// When the curve, and each edge of its band, falls to one half. NaN if it is not reached.
    pub fn median(&self) -> Estimate {
        Estimate {
            value: self.halfway(|step| step.value),
            low: self.halfway(|step| step.low),
            high: self.halfway(|step| step.high),
        }
    }

    /// Where the curve rests at exactly one half, this is the middle of that stretch.
    fn halfway(&self, curve: fn(&Estimate) -> f64) -> f64 {
        let first_below = |level: f64| {
            let step = self.survival.iter().position(|step| curve(step) < level);
            step.map(|step| self.times[step])
        };
        match first_below(0.5 + ROUNDING) {
            Some(reached) => reached.midpoint(first_below(0.5 - ROUNDING).unwrap_or(reached)),
            None => f64::NAN,
        }
    }

    fn from_steps(steps: impl Iterator<Item = (f64, usize, usize)>, cohort: &Cohort) -> Self {
        let (mut value, mut log_variance) = (1.0, 0.0);
        let (times, survival) = steps
            .map(|(time, events, at_risk)| {
                let (events, at_risk) = (events as f64, at_risk as f64);
                value *= (at_risk - events) / at_risk;
                log_variance += events / (at_risk * (at_risk - events));
                let factor =
                    if value > 0.0 { (Z_95 * log_variance.sqrt()).exp() } else { f64::NAN };
                (
                    time,
                    Estimate { value, low: value / factor, high: (value * factor).clamp(0.0, 1.0) },
                )
            })
            .unzip();
        Self { times, survival, last_time: cohort.times().last().copied().unwrap_or(0.0) }
    }
}
