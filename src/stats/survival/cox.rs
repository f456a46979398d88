//! The Cox model with any number of terms, and Efron's handling of ties.

use super::risk_sums::RiskSums;
use super::single_cox::{LOG_HAZARDS, events_lead, standardize};
use super::{Coefficient, Cohort, NoEstimate};
use crate::math::cholesky::Cholesky;
use crate::math::lanes;
use crate::math::moments::{dot, sum};

const MOST_STEPS: usize = 80;

/// Twice what a further step would add to the log-likelihood. Below the first the search ends, and
/// below the second it ends after one more step, which is how a likelihood without a peak ends.
const SETTLED: (f64, f64) = (1e-14, 1e-9);

/// A standardised coefficient that still moves this far at the end is on its way to infinity.
const STILL_MOVING: f64 = 1e-4;

/// A standardised term with less information than this for each event has none of its own.
const NO_INFORMATION: f64 = 1e-8;

/// Can be refitted, to one gene after another, without allocating.
#[derive(Clone)]
pub struct CoxModel {
    terms: Vec<Term>,
    last_step: f64,
    converged: bool,
    log_likelihood: f64,
    factor: Cholesky,
    sums: RiskSums,
    /// For each patient: the log hazard, the hazard, and the weighted events seen and expected.
    predictor: Vec<f64>,
    hazards: Vec<f64>,
    observed: Vec<f64>,
    expected: Vec<f64>,
    /// For each event, one over the total hazard of those at risk.
    inverse_totals: Vec<f64>,
    /// For each event.
    event_weights: Vec<f64>,
    pub(super) score: Vec<f64>,
    /// The lower triangle, row by row in a square.
    pub(super) information: Vec<f64>,
    step: Vec<f64>,
    buffers: [Vec<f64>; 2],
}

#[derive(Clone, Default)]
struct Term {
    /// For each patient, standardised.
    values: Vec<f64>,
    /// For each event, the mean of those at risk, weighted by their hazards.
    means: Vec<f64>,
    /// What standardising multiplied by.
    scale: f64,
    coefficient: f64,
    variance: f64,
    is_free: bool,
    /// The search failed, and this term alone puts the events in perfect order.
    separates: bool,
}

impl CoxModel {
    /// Each of `rows` is a term, with a value for each sample that is finite for the patients.
    pub fn fit<'a>(cohort: &Cohort, rows: impl ExactSizeIterator<Item = &'a [f64]>) -> Self {
        let mut model = Self::new(rows.len(), 0.0);
        model.refit(cohort, rows, &[]);
        model
    }

    /// A standardised step below `last_step` is taken unchecked, which saves an evaluation and
    /// leaves a relative error of about that size in the standard errors.
    pub(super) fn new(terms: usize, last_step: f64) -> Self {
        Self {
            terms: vec![Term::default(); terms],
            last_step,
            converged: false,
            log_likelihood: f64::NAN,
            factor: Cholesky::new(terms),
            sums: RiskSums::default(),
            predictor: Vec::new(),
            hazards: Vec::new(),
            observed: Vec::new(),
            expected: Vec::new(),
            inverse_totals: Vec::new(),
            event_weights: Vec::new(),
            score: vec![0.0; terms],
            information: vec![0.0; terms * terms],
            step: vec![0.0; terms],
            buffers: Default::default(),
        }
    }

    /// `start` holds first guesses for the first terms.
    pub(super) fn refit<'a>(
        &mut self,
        cohort: &Cohort,
        rows: impl Iterator<Item = &'a [f64]>,
        start: &[f64],
    ) {
        for (index, (term, row)) in self.terms.iter_mut().zip(rows).enumerate() {
            term.values.clear();
            term.values.extend(cohort.samples().iter().map(|&sample| row[sample]));
            term.scale = standardize(&mut term.values);
            term.is_free = term.scale > 0.0;
            term.coefficient =
                start.get(index).filter(|_| term.is_free).map_or(0.0, |guess| guess / term.scale);
        }
        self.sums.reset(cohort);
        self.weigh_events(cohort, std::iter::repeat_n(1.0, cohort.event_count()));
        self.converged = self.search();
        for term in &mut self.terms {
            term.separates = !self.converged
                && [1.0, -1.0].into_iter().any(|sign| events_lead(cohort, &term.values, sign));
        }
        for index in 0..self.terms.len() {
            let unit = &mut self.buffers[0];
            unit.clear();
            unit.extend((0..self.terms.len()).map(|other| f64::from(other == index)));
            self.factor.solve(unit);
            self.terms[index].variance = unit[index];
        }
    }

    /// For one unit of a term. Where another term separates, this is the limit that it tends to.
    pub fn coefficient(&self, index: usize) -> Result<Coefficient, NoEstimate> {
        let term = &self.terms[index];
        if !term.is_free {
            Err(NoEstimate::NoInformation)
        } else if !self.converged {
            Err(if term.separates { NoEstimate::Separation } else { NoEstimate::NotConverged })
        } else if self.step[index].abs() > STILL_MOVING {
            Err(NoEstimate::Separation)
        } else {
            Ok(Coefficient { value: term.coefficient, standard_error: term.variance.sqrt() }
                .per(term.scale))
        }
    }

    pub fn converged(&self) -> bool {
        self.converged
    }

    pub fn log_likelihood(&self) -> f64 {
        self.log_likelihood
    }

    /// Each patient's log hazard, against that of a patient with average values.
    pub fn predictor(&self) -> &[f64] {
        &self.predictor
    }

    /// What each term is multiplied by in the predictor, whether or not that is an estimate.
    pub fn weights(&self) -> Vec<f64> {
        self.terms.iter().map(|term| term.coefficient * term.scale).collect()
    }

    /// Newton's method, with a step halved until it does not lower the likelihood.
    fn search(&mut self) -> bool {
        let (mut is_first, mut is_last) = (true, false);
        self.log_likelihood = f64::MIN;
        self.step.fill(0.0);
        for _ in 0..MOST_STEPS {
            let log_likelihood = self.evaluate();
            if log_likelihood < self.log_likelihood - 1e-8 * self.event_weights.len() as f64 {
                for (term, step) in self.terms.iter_mut().zip(&mut self.step) {
                    *step /= 2.0;
                    term.coefficient -= *step;
                }
                continue;
            }
            self.log_likelihood = log_likelihood;
            self.differentiate();
            if std::mem::take(&mut is_first) {
                self.fix_dependent_terms();
            }
            if !self.factor_first(self.terms.len(), 0.0) {
                return false;
            }
            for ((step, score), term) in self.step.iter_mut().zip(&self.score).zip(&self.terms) {
                *step = if term.is_free { *score } else { 0.0 };
            }
            self.factor.solve(&mut self.step);
            let gain = dot(&self.step, &self.score);
            if gain < SETTLED.0 || is_last {
                return true;
            }
            is_last = gain < SETTLED.1;
            self.terms.iter_mut().zip(&self.step).for_each(|(term, step)| term.coefficient += step);
            if self.step.iter().all(|step| step.abs() < self.last_step) {
                self.predict(self.observed.len());
                return true;
            }
        }
        false
    }

    /// Holds still each term that those before it determine.
    fn fix_dependent_terms(&mut self) {
        let tolerance = NO_INFORMATION * self.event_weights.len() as f64;
        if !self.factor_first(self.terms.len(), tolerance) {
            for index in 0..self.terms.len() {
                self.terms[index].is_free &= self.factor_first(index + 1, tolerance);
            }
        }
    }

    /// Factors the information on the free terms among the first `count`.
    fn factor_first(&mut self, count: usize, tolerance: f64) -> bool {
        let is_in = |index: usize| index < count && self.terms[index].is_free;
        self.factor.factor(tolerance, |row, column| {
            if is_in(row) && is_in(column) {
                self.information[row * self.terms.len() + column]
            } else {
                f64::from(row == column)
            }
        })
    }

    fn predict(&mut self, patients: usize) {
        self.predictor.clear();
        self.predictor.resize(patients, 0.0);
        for Term { values, coefficient, .. } in &self.terms {
            self.predictor.iter_mut().zip(values).for_each(|(total, x)| *total += coefficient * x);
        }
    }

    /// The log-likelihood; minus infinity where hazards grow too far apart to be computed.
    fn evaluate(&mut self) -> f64 {
        self.predict(self.observed.len());
        let in_range = |x: &f64| (LOG_HAZARDS.start < *x) & (*x < LOG_HAZARDS.end);
        if !self.predictor.iter().fold(true, |all, x| all & in_range(x)) {
            return f64::NEG_INFINITY;
        }
        lanes::map_into(&self.predictor, &mut self.hazards, lanes::exp);
        self.sums.by_event(&self.hazards, &mut self.inverse_totals);
        lanes::map_into(&self.inverse_totals, &mut self.buffers[0], lanes::ln);
        self.inverse_totals.iter_mut().for_each(|total| *total = total.recip());
        dot(&self.observed, &self.predictor) - sum(&self.buffers[0])
    }

    /// Gives each event's part in the score and the information a weight.
    pub(super) fn weigh_events(&mut self, cohort: &Cohort, weights: impl Iterator<Item = f64>) {
        self.event_weights.clear();
        self.event_weights.extend(weights);
        self.observed.clear();
        self.observed.resize(cohort.len(), 0.0);
        let events = cohort.event_positions().zip(&self.event_weights);
        events.for_each(|(at, &weight)| self.observed[at] = weight);
    }

    /// The score and the information.
    pub(super) fn differentiate(&mut self) {
        let [by_patient, by_event] = &mut self.buffers;
        multiply(&self.event_weights, &self.inverse_totals, by_event);
        multiply(self.sums.by_patient(by_event), &self.hazards, &mut self.expected);
        let size = self.terms.len();
        for row in 0..size {
            let Term { values, means, .. } = &mut self.terms[row];
            multiply(values, &self.hazards, by_patient);
            self.sums.by_event(by_patient, by_event);
            multiply(by_event, &self.inverse_totals, means);
            multiply(values, &self.expected, by_patient);
            multiply(means, &self.event_weights, by_event);
            self.score[row] = dot(values, &self.observed) - sum(by_event);
            for (column, other) in self.terms[..=row].iter().enumerate() {
                self.information[row * size + column] =
                    dot(by_patient, &other.values) - dot(by_event, &other.means);
            }
        }
    }
}

fn multiply(left: &[f64], right: &[f64], products: &mut Vec<f64>) {
    products.clear();
    products.extend(left.iter().zip(right).map(|(a, b)| a * b));
}
