//! Sums over those at risk at each event, whom tied patients leave in equal parts (Efron 1977).
//!
//! Running totals and a flat list of events keep every loop free of branches.

use std::ops::Range;

use super::Cohort;

#[derive(Clone, Default)]
pub(super) struct RiskSums {
    events: Vec<Event>,
    /// The positions in each stratum from its first event on.
    strata: Vec<Range<usize>>,
    /// One for each patient, and a spare one that stands for nobody.
    running: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Event {
    /// The positions of the first patient with an event at this time, and of the first survivor.
    first: usize,
    survivor: usize,
    /// The share of the tied patients that is still at risk.
    staying: f64,
}

impl RiskSums {
    pub fn reset(&mut self, cohort: &Cohort) {
        self.strata.clear();
        self.strata.extend(cohort.strata().map(|sets| sets[0].first..sets[0].end));
        self.running.resize(cohort.len() + 1, 0.0);
        self.events.clear();
        for set in cohort.risk_sets() {
            let survivor = set.survivors().next().unwrap_or(cohort.len());
            self.events.extend((0..set.events).map(|gone| Event {
                first: set.first,
                survivor,
                staying: (set.events - gone) as f64 / set.events as f64,
            }));
        }
    }

    /// From a value for each patient to their sum at each event.
    pub fn by_event(&mut self, values: &[f64], sums: &mut Vec<f64>) {
        let running = &mut self.running[..];
        running[values.len()] = 0.0;
        for stratum in &self.strata {
            let mut total = 0.0;
            let pairs = running[stratum.clone()].iter_mut().zip(&values[stratum.clone()]);
            for (running, value) in pairs.rev() {
                total += value;
                *running = total;
            }
        }
        sums.clear();
        sums.extend(self.events.iter().map(|event| {
            let survivors = running[event.survivor];
            survivors + event.staying * (running[event.first] - survivors)
        }));
    }

    /// From a value for each event to each patient's sum over the events that they were at risk of.
    pub fn by_patient(&mut self, values: &[f64]) -> &[f64] {
        let running = &mut self.running[..];
        running.fill(0.0);
        for (event, value) in self.events.iter().zip(values) {
            running[event.first] += event.staying * value;
            running[event.survivor] += (1.0 - event.staying) * value;
        }
        for stratum in &self.strata {
            let mut total = 0.0;
            for running in &mut running[stratum.clone()] {
                total += *running;
                *running = total;
            }
        }
        &running[..running.len() - 1]
    }
}
