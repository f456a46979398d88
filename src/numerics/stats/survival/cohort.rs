//! Patients in order of time, with their risk sets.

use std::ops::Range;

use crate::math::order;

/// Times closer than this, as a share of the mean time, differ by rounding alone.
const SAME_TIME: f64 = 1.5e-8;

/// Patients by stratum, then by time; at one time, events come before censorings.
#[derive(Clone, Debug, Default)]
pub struct Cohort {
    samples: Vec<usize>,
    times: Vec<f64>,
    events: Vec<bool>,
    strata: Vec<usize>,
    risk_sets: Vec<RiskSet>,
}

/// Those of one stratum who are at risk at a time with events: positions `first..end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RiskSet {
    pub first: usize,
    /// The patients with an event at this time are the first so many.
    pub events: usize,
    pub end: usize,
}

impl RiskSet {
    pub fn at_risk(&self) -> usize {
        self.end - self.first
    }

    pub fn with_event(&self) -> Range<usize> {
        self.first..self.first + self.events
    }

    /// Those who are known to have outlived this time.
    pub fn survivors(&self) -> Range<usize> {
        self.first + self.events..self.end
    }
}

impl Cohort {
    /// From a time and a status (1 for an event, 0 if censored) for each sample. Samples that
    /// lack either are left out.
    pub fn new(times: &[f64], events: &[f64]) -> Self {
        let mut samples: Vec<usize> = (0..times.len())
            .filter(|&sample| times[sample].is_finite() && !events[sample].is_nan())
            .collect();
        order::arrange(&mut samples, &|a, b| times[a].total_cmp(&times[b]));
        let total: f64 = samples.iter().map(|&sample| times[sample].abs()).sum();
        let tolerance = SAME_TIME * total / samples.len() as f64;
        let tied = samples.chunk_by(|&a, &b| times[b] - times[a] <= tolerance);
        Self::in_order(tied.flat_map(|tied| {
            tied.iter().map(|&sample| (0, times[tied[0]] + 0.0, events[sample] != 0.0, sample))
        }))
    }

    /// The same patients, to be compared only within strata. `codes` has one for each sample, and
    /// patients without one are left out.
    pub fn stratified(&self, codes: &[Option<usize>]) -> Self {
        Self::in_order(self.samples.iter().enumerate().filter_map(|(at, &sample)| {
            Some((codes[sample]?, self.times[at], self.events[at], sample))
        }))
    }

    /// The same patients without strata.
    pub fn pooled(&self) -> Self {
        Self::in_order(
            (0..self.len()).map(|at| (0, self.times[at], self.events[at], self.samples[at])),
        )
    }

    /// The patients at the positions that `keep` accepts.
    pub fn subset(&self, keep: impl Fn(usize) -> bool) -> Self {
        let mut subset = Self::default();
        self.subset_into(keep, &mut subset);
        subset
    }

    pub fn len(&self) -> usize {
        self.samples.len()
    }

    pub fn is_empty(&self) -> bool {
        self.samples.is_empty()
    }

    /// Each patient's column in the matrix.
    pub fn samples(&self) -> &[usize] {
        &self.samples
    }

    pub fn times(&self) -> &[f64] {
        &self.times
    }

    pub fn events(&self) -> &[bool] {
        &self.events
    }

    pub fn event_count(&self) -> usize {
        self.risk_sets.iter().map(|set| set.events).sum()
    }

    pub(super) fn event_positions(&self) -> impl Iterator<Item = usize> {
        self.risk_sets.iter().flat_map(RiskSet::with_event)
    }

    /// In the order of the patients.
    pub fn risk_sets(&self) -> &[RiskSet] {
        &self.risk_sets
    }

    /// The risk sets of each stratum that has events.
    pub fn strata(&self) -> impl Iterator<Item = &[RiskSet]> {
        self.risk_sets.chunk_by(|a, b| a.end == b.end)
    }

    /// Each patient's value, from a `row` with one for each sample.
    pub fn gather(&self, row: &[f64]) -> Vec<f64> {
        self.samples.iter().map(|&sample| row[sample]).collect()
    }

    fn in_order(patients: impl Iterator<Item = (usize, f64, bool, usize)>) -> Self {
        let patients: Vec<_> = patients.collect();
        let mut order = Vec::from_iter(0..patients.len());
        order::arrange(&mut order, &|a, b| {
            let (a, b) = (patients[a], patients[b]);
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(b.2.cmp(&a.2)).then(a.3.cmp(&b.3))
        });
        let mut cohort = Self::default();
        cohort.fill(order.into_iter().map(|at| patients[at]));
        cohort
    }

    pub(super) fn subset_into(&self, keep: impl Fn(usize) -> bool, subset: &mut Self) {
        let kept = (0..self.len()).filter(|&at| keep(at));
        subset.fill(
            kept.map(|at| (self.strata[at], self.times[at], self.events[at], self.samples[at])),
        );
    }

    fn fill(&mut self, patients: impl Iterator<Item = (usize, f64, bool, usize)>) {
        let Self { samples, times, events, strata, risk_sets } = self;
        samples.clear();
        times.clear();
        events.clear();
        strata.clear();
        risk_sets.clear();
        for (stratum, time, event, sample) in patients {
            strata.push(stratum);
            times.push(time);
            events.push(event);
            samples.push(sample);
        }
        let mut first = 0;
        for stratum in strata.chunk_by(|a, b| a == b) {
            let end = first + stratum.len();
            for tied in times[first..end].chunk_by(|a, b| a == b) {
                let events = events[first..][..tied.len()].partition_point(|&event| event);
                if events > 0 {
                    risk_sets.push(RiskSet { first, events, end });
                }
                first += tied.len();
            }
        }
    }
}

/// Buffers for reading one gene after another, each among the patients who have a value for it.
#[derive(Default)]
pub struct Gatherer {
    values: Vec<f64>,
    present: Cohort,
}

impl Gatherer {
    /// The patients with a finite value in `row` (`cohort` itself if all have one), and the values.
    pub fn gather<'a>(
        &'a mut self,
        cohort: &'a Cohort,
        row: &[f64],
    ) -> (&'a Cohort, &'a mut [f64]) {
        self.values.clear();
        self.values.extend(cohort.samples.iter().map(|&sample| row[sample]));
        if self.values.iter().fold(true, |all, value| all & value.is_finite()) {
            return (cohort, &mut self.values);
        }
        cohort.subset_into(|at| self.values[at].is_finite(), &mut self.present);
        self.values.retain(|value| value.is_finite());
        (&self.present, &mut self.values)
    }
}
