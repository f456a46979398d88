//! Sums over those at risk at each event, whom tied patients leave in equal parts (Efron 1977).
//!
//! Running totals and a flat list of events keep every loop free of branches.

use std::ops::Range;

use wide::f64x4;

use super::Cohort;

/// The terms that are summed side by side, with the hazard in the fourth lane.
pub(super) const SIDE_BY_SIDE: usize = 3;

#[derive(Clone, Default)]
pub(super) struct RiskSums {
    events: Vec<Event>,
    strata: Vec<Stratum>,
    /// One for each patient, and a spare one that stands for nobody.
    running: Vec<f64x4>,
    /// The sums up to each event, for a patient who outlives it and for one who is tied with it.
    /// A spare pair stands for no event.
    so_far: Vec<[f64; 2]>,
    /// Each patient's place in `so_far`, counted in single values.
    leaves_at: Vec<usize>,
}

#[derive(Clone)]
struct Stratum {
    /// The positions from its first event on.
    patients: Range<usize>,
    events: Range<usize>,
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
        let (nobody, no_event) = (cohort.len(), cohort.event_count());
        self.strata.clear();
        self.events.clear();
        self.leaves_at.clear();
        for sets in cohort.strata() {
            let first_event = self.events.len();
            self.leaves_at.resize(sets[0].first, 2 * no_event);
            for (index, set) in sets.iter().enumerate() {
                let survivor = set.survivors().next().unwrap_or(nobody);
                self.events.extend((0..set.events).map(|gone| Event {
                    first: set.first,
                    survivor,
                    staying: (set.events - gone) as f64 / set.events as f64,
                }));
                let last = 2 * (self.events.len() - 1);
                self.leaves_at.resize(set.with_event().end, last + 1);
                self.leaves_at.resize(sets.get(index + 1).map_or(set.end, |next| next.first), last);
            }
            let (patients, events) = (sets[0].first..sets[0].end, first_event..self.events.len());
            self.strata.push(Stratum { patients, events });
        }
        self.leaves_at.resize(nobody, 2 * no_event);
        self.running.resize(nobody + 1, f64x4::ZERO);
        self.running[nobody] = f64x4::ZERO;
        self.so_far.resize(no_event + 1, [0.0; 2]);
        self.so_far[no_event] = [0.0; 2];
    }

    /// For each event: the total hazard of those at risk, then their total of hazard times term.
    pub fn by_event(
        &mut self,
        hazards: &[f64],
        terms: [&[f64]; SIDE_BY_SIDE],
    ) -> impl Iterator<Item = f64x4> {
        for Stratum { patients, .. } in &self.strata {
            let running = &mut self.running[patients.clone()];
            let [hazards, a, b, c] = [hazards, terms[0], terms[1], terms[2]]
                .map(|values| &values[patients.start..][..running.len()]);
            let mut total = f64x4::ZERO;
            for at in (0..running.len()).rev() {
                total += f64x4::from([1.0, a[at], b[at], c[at]]) * hazards[at];
                running[at] = total;
            }
        }
        let running = &self.running[..];
        self.events.iter().map(move |event| {
            let survivors = running[event.survivor];
            survivors + (running[event.first] - survivors) * event.staying
        })
    }

    /// From a value for each event to each patient's sum over the events that they were at risk of.
    pub fn by_patient(&mut self, values: &[f64]) -> impl Iterator<Item = f64> {
        for Stratum { events, .. } in &self.strata {
            let (mut total, mut missed) = (0.0, 0.0);
            let pairs = self.events[events.clone()].iter().zip(&values[events.clone()]);
            for ((event, value), so_far) in pairs.zip(&mut self.so_far[events.clone()]) {
                total += value;
                let gone = 1.0 - event.staying;
                missed = if gone > 0.0 { missed + gone * value } else { 0.0 };
                *so_far = [total, total - missed];
            }
        }
        let so_far = self.so_far.as_flattened();
        self.leaves_at.iter().map(move |&at| so_far[at])
    }
}
