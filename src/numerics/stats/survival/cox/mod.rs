//! The Cox model with any number of terms, and Efron's handling of ties.

mod likelihood;

use super::risk_sums::{RiskSums, SIDE_BY_SIDE};
use super::single_cox::{events_lead, standardize};
use super::{Coefficient, Cohort, NoEstimate};
use crate::math::cholesky::Cholesky;
use crate::math::moments::dot;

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
    buffer: Vec<f64>,
    /// Take the means of the lanes that no term fills.
    unused: [Vec<f64>; SIDE_BY_SIDE],
}

#[derive(Clone, Default)]
struct Term {
    /// For each patient, standardised.
    values: Vec<f64>,
    /// For each event, the mean of those at risk, weighted by their hazards.
    means: Vec<f64>,
    /// The sum of the values at the events, weighted as those are.
    observed: f64,
    /// What standardising multiplied by.
    scale: f64,
    coefficient: f64,
    variance: f64,
    is_free: bool,
    /// The search failed, and this term alone puts the events in perfect order.
    separates: bool,
}

impl Term {
    fn load(&mut self, values: impl Iterator<Item = f64>, guess: f64) {
        self.values.clear();
        self.values.extend(values);
        self.scale = standardize(&mut self.values);
        self.is_free = self.scale > 0.0;
        self.coefficient = if self.is_free { guess / self.scale } else { 0.0 };
    }
}

impl CoxModel {
    /// Each of `rows` is a term, with a value for each sample that is finite for the patients.
    pub fn fit(cohort: &Cohort, rows: &[&[f64]]) -> Self {
        let mut model = Self::new(rows.len(), 0.0);
        model.refit(cohort, rows.iter().copied(), &[]);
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
            buffer: Vec::new(),
            unused: Default::default(),
        }
    }

    /// A model of the same patients with one more term, to be given by [`Self::refit_last`].
    pub(super) fn with_spare_term(&self, last_step: f64) -> Self {
        let mut model = Self::new(self.terms.len() + 1, last_step);
        model.terms[..self.terms.len()].clone_from_slice(&self.terms);
        model.sums.clone_from(&self.sums);
        model.observed.clone_from(&self.observed);
        model.event_weights.clone_from(&self.event_weights);
        model
    }

    /// `base` has converged, and made this model. The search starts at its peak, where only the
    /// last term, with one of `values` for each patient, has anything left to compute.
    pub(super) fn refit_last(&mut self, base: &Self, cohort: &Cohort, values: &[f64]) {
        let last = base.terms.len();
        for (row, (term, known)) in self.terms.iter_mut().zip(&base.terms).enumerate() {
            (term.coefficient, term.is_free) = (known.coefficient, known.scale > 0.0);
            term.means.clone_from(&known.means);
            self.information[row * (last + 1)..][..last]
                .copy_from_slice(&base.information[row * last..][..last]);
        }
        self.score[..last].copy_from_slice(&base.score);
        self.predictor.clone_from(&base.predictor);
        self.hazards.clone_from(&base.hazards);
        self.expected.clone_from(&base.expected);
        self.log_likelihood = base.log_likelihood;
        self.terms[last].load(values.iter().copied(), 0.0);
        self.terms[last].observed = dot(&self.terms[last].values, &self.observed);
        self.average_from(last);
        self.differentiate_from(last);
        self.finish(cohort);
    }

    /// `start` holds first guesses for the first terms.
    pub(super) fn refit<'a>(
        &mut self,
        cohort: &Cohort,
        rows: impl Iterator<Item = &'a [f64]>,
        start: &[f64],
    ) {
        for (index, (term, row)) in self.terms.iter_mut().zip(rows).enumerate() {
            let values = cohort.samples().iter().map(|&sample| row[sample]);
            term.load(values, start.get(index).copied().unwrap_or(0.0));
        }
        self.sums.reset(cohort);
        self.weigh_events(cohort, std::iter::repeat_n(1.0, cohort.event_count()));
        self.log_likelihood = self.evaluate();
        if self.log_likelihood == f64::NEG_INFINITY {
            // The guesses do not suit these patients.
            self.terms.iter_mut().for_each(|term| term.coefficient = 0.0);
            self.log_likelihood = self.evaluate();
        }
        self.differentiate();
        self.finish(cohort);
    }

    /// From the derivatives at the start to the estimates and their variances.
    fn finish(&mut self, cohort: &Cohort) {
        self.fix_dependent_terms();
        self.converged = self.search();
        for term in &mut self.terms {
            term.separates = !self.converged
                && [1.0, -1.0].into_iter().any(|sign| events_lead(cohort, &term.values, sign));
        }
        for index in 0..self.terms.len() {
            let unit = &mut self.buffer;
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
        let (mut is_last, mut steps) = (false, 1..MOST_STEPS);
        loop {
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
                self.predict();
                return true;
            }
            if !steps.any(|_| self.keep_or_halve_step()) {
                return false;
            }
            self.differentiate();
        }
    }

    /// Whether the step just taken is kept.
    fn keep_or_halve_step(&mut self) -> bool {
        let log_likelihood = self.evaluate();
        if log_likelihood < self.log_likelihood - 1e-8 * self.event_weights.len() as f64 {
            for (term, step) in self.terms.iter_mut().zip(&mut self.step) {
                *step /= 2.0;
                term.coefficient -= *step;
            }
            return false;
        }
        self.log_likelihood = log_likelihood;
        true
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
}
