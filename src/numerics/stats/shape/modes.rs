//! Where a gene would be cut if it were bimodal, at a fraction of the cost of fitting its shape.

use super::Rule;
use super::gene::Obstacle;
use super::mixture::MixtureFitter;
use super::rounding::{rounding_step, spread_ties};
use crate::math::moments;

/// The buffers for one gene after another.
#[derive(Default)]
pub struct ModeBounds {
    spread: Vec<f64>,
    mixture: MixtureFitter,
}

impl ModeBounds {
    /// If `rule` calls these finite values bimodal, [`super::Mixture::cut`] lies between the two
    /// bounds. `None` if it cannot call them so.
    pub fn of(&mut self, sorted: &[f64], rule: Rule) -> Option<[f64; 2]> {
        if !matches!(Obstacle::of(sorted), None | Some(Obstacle::NotPositive)) {
            return None;
        }
        let (mut sorted, mut sd) = (sorted, moments::variance(sorted).sqrt());
        if let (Rule::Parsimonious, Some(step)) = (rule, rounding_step(sorted, sd)) {
            sorted.clone_into(&mut self.spread);
            spread_ties(&mut self.spread, step);
            (sorted, sd) = (&self.spread, moments::variance(&self.spread).sqrt());
        }
        let sd_with_divisor_n = sd * (1.0 - 1.0 / sorted.len() as f64).sqrt();
        self.mixture.cut_bounds(sorted, moments::mean(sorted), sd_with_divisor_n)
    }
}
