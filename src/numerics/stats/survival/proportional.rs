//! Grambsch and Therneau's (1994) check that hazard ratios stay the same over time.

use std::ops::Range;

use super::{Cohort, CoxModel, KaplanMeier};
use crate::math::cholesky::Cholesky;
use crate::math::moments::{dot, mean};
use crate::math::tail::chi_square_upper;

/// Score tests for coefficients that change along the Kaplan-Meier scale of time.
pub struct HazardsCheck {
    has_estimate: Vec<bool>,
    /// For the terms multiplied by time.
    score: Vec<f64>,
    /// The information with events weighted by time to the power 0, 1 and 2.
    information: [Vec<f64>; 3],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trend {
    pub chi_square: f64,
    pub degrees_of_freedom: usize,
}

impl Trend {
    pub fn p_value(&self) -> f64 {
        chi_square_upper(self.chi_square, self.degrees_of_freedom as f64)
    }
}

impl HazardsCheck {
    /// `model` was fitted to `cohort` and has converged.
    pub fn of(mut model: CoxModel, cohort: &Cohort) -> Self {
        let curve = KaplanMeier::of(&cohort.pooled());
        let times: Vec<f64> =
            cohort.event_positions().map(|at| 1.0 - curve.before(cohort.times()[at])).collect();
        let centre = mean(&times);
        let mut score = Vec::new();
        let information = [0, 1, 2].map(|power| {
            model.weigh_events(cohort, times.iter().map(|time| (time - centre).powi(power)));
            model.differentiate();
            if power == 1 {
                score.clone_from(&model.score);
            }
            model.information.clone()
        });
        let has_estimate = (0..score.len()).map(|term| model.coefficient(term).is_ok()).collect();
        Self { has_estimate, score, information }
    }

    /// For these terms together. `None` if none has an estimate, or the events are too few.
    pub fn test(&self, terms: Range<usize>) -> Option<Trend> {
        let size = self.score.len();
        let estimated = |terms: Range<usize>| terms.filter(|&term| self.has_estimate[term]);
        let changing: Vec<(usize, usize)> = estimated(terms).map(|term| (term, 1)).collect();
        let all: Vec<(usize, usize)> =
            estimated(0..size).map(|term| (term, 0)).chain(changing.iter().copied()).collect();
        let mut factor = Cholesky::new(all.len());
        let is_regular = factor.factor(1e-10, |row, column| {
            let ((a, a_power), (b, b_power)) = (all[row], all[column]);
            self.information[a_power + b_power][a.max(b) * size + a.min(b)]
        });
        (is_regular && !changing.is_empty()).then(|| {
            let score: Vec<f64> =
                all.iter().map(|&(term, power)| power as f64 * self.score[term]).collect();
            let mut solved = score.clone();
            factor.solve(&mut solved);
            Trend { chi_square: dot(&score, &solved), degrees_of_freedom: changing.len() }
        })
    }
}
