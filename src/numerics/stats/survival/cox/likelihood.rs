//! The partial likelihood of a Cox model, and its derivatives.

use super::{CoxModel, Term};
use crate::math::lanes;
use crate::math::moments::dot;
use crate::stats::survival::Cohort;
use crate::stats::survival::single_cox::LOG_HAZARDS;
use crate::stats::survival::sums::{extremes, ln_of_product, weighted_dot};

impl CoxModel {
    pub(super) fn predict(&mut self) {
        let Some((first, others)) = self.terms.split_first() else {
            return self.predictor.resize(self.observed.len(), 0.0);
        };
        self.predictor.clear();
        self.predictor.extend(first.values.iter().map(|x| first.coefficient * x));
        for &Term { ref values, coefficient, .. } in others {
            self.predictor.iter_mut().zip(values).for_each(|(total, x)| *total += coefficient * x);
        }
    }

    /// The log-likelihood; minus infinity where hazards grow too far apart to be computed.
    pub(super) fn evaluate(&mut self) -> f64 {
        self.predict();
        let [least, most] = extremes(&self.predictor);
        if least <= LOG_HAZARDS.start
            || most >= LOG_HAZARDS.end
            || self.terms.iter().any(|term| !term.coefficient.is_finite())
        {
            return f64::NEG_INFINITY;
        }
        lanes::map_into(&self.predictor, &mut self.hazards, lanes::exp);
        self.average_from(0);
        let observed: f64 = self.terms.iter().map(|term| term.coefficient * term.observed).sum();
        observed + ln_of_product(&self.inverse_totals)
    }

    /// The inverse totals, and the means of the terms from `first` on.
    pub(super) fn average_from(&mut self, first: usize) {
        let (events, mut terms) = (self.event_weights.len(), self.terms[first..].iter_mut());
        self.inverse_totals.resize(events, 0.0);
        loop {
            let [(a, a_means), (b, b_means), (c, c_means)] = self.unused.each_mut().map(|unused| {
                let (values, means) = (terms.next())
                    .map_or((&self.hazards, unused), |term| (&term.values, &mut term.means));
                means.resize(events, 0.0);
                (&values[..], &mut means[..])
            });
            let means = a_means.iter_mut().zip(b_means).zip(c_means);
            let sums = self.sums.by_event(&self.hazards, [a, b, c]);
            for ((sums, inverse), ((a, b), c)) in sums.zip(&mut self.inverse_totals).zip(means) {
                *inverse = sums.to_array()[0].recip();
                [_, *a, *b, *c] = (sums * *inverse).to_array();
            }
            if terms.len() == 0 {
                return;
            }
        }
    }

    /// Gives each event's part in the score and the information a weight.
    pub(in super::super) fn weigh_events(
        &mut self,
        cohort: &Cohort,
        weights: impl Iterator<Item = f64>,
    ) {
        self.event_weights.clear();
        self.event_weights.extend(weights);
        self.observed.clear();
        self.observed.resize(cohort.len(), 0.0);
        let events = cohort.event_positions().zip(&self.event_weights);
        events.for_each(|(at, &weight)| self.observed[at] = weight);
        self.terms.iter_mut().for_each(|term| term.observed = dot(&term.values, &self.observed));
    }

    /// The score and the information.
    pub(in super::super) fn differentiate(&mut self) {
        self.buffer.clear();
        self.buffer.extend(self.event_weights.iter().zip(&self.inverse_totals).map(|(a, b)| a * b));
        self.expected.clear();
        self.expected
            .extend(self.sums.by_patient(&self.buffer).zip(&self.hazards).map(|(a, b)| a * b));
        self.differentiate_from(0);
    }

    /// Their rows from `first` on.
    pub(super) fn differentiate_from(&mut self, first: usize) {
        let size = self.terms.len();
        for (row, Term { values, means, observed, .. }) in self.terms.iter().enumerate().skip(first)
        {
            self.score[row] = observed - dot(means, &self.event_weights);
            for (column, other) in self.terms[..=row].iter().enumerate() {
                self.information[row * size + column] =
                    weighted_dot(&self.expected, values, &other.values)
                        - weighted_dot(&self.event_weights, means, &other.means);
            }
        }
    }
}
