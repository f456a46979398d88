//! What is kept of the null scores, which are too many to store.

use super::{Kind, LANES, Lanes, Statistic, TIE};
use crate::math::moments::{dot, sum};

/// Of one set's null scores by one statistic.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// A null score counts against the set from this strength on.
    threshold: f32,
    pub beyond: u32,
    total: f64,
    squares: f64,
    /// Of the null scores with the sign of the observed one: their number and total size.
    pub alike: (u32, f64),
    is_up: bool,
}

impl Tally {
    /// The observed score and its strength are in the first lane.
    pub fn of(scores: Lanes, strengths: Lanes) -> Self {
        let (score, strength) = (scores.as_array()[0], strengths.as_array()[0]);
        let threshold = strength - TIE * strength.abs().max(1.0);
        Self { threshold, is_up: score >= 0.0, ..Self::default() }
    }

    /// Takes in the first `lanes`.
    #[inline]
    pub fn add(&mut self, scores: Lanes, strengths: Lanes, lanes: usize) {
        let is_used = Lanes::from_array(std::array::from_fn(|lane| lane as f32))
            .simd_lt(Lanes::splat(lanes as f32));
        let is_up = scores.simd_ge(Lanes::ZERO);
        let is_alike = is_used & if self.is_up { is_up } else { !is_up };
        let is_beyond = is_used & strengths.simd_ge(Lanes::splat(self.threshold));
        let [all, alike] = [is_used, is_alike].map(|is| (is & strengths).to_array().map(f64::from));
        self.beyond += is_beyond.to_bitmask().count_ones();
        self.total += sum(&all);
        self.squares += dot(&all, &all);
        self.alike.0 += is_alike.to_bitmask().count_ones();
        self.alike.1 += sum(&alike);
    }

    /// The null mean, and the reciprocal of the null standard deviation or 0.
    pub fn scale(&self, draws: usize) -> (f32, f32) {
        let mean = self.total / draws as f64;
        let variance = self.squares / draws as f64 - mean * mean;
        (mean as f32, if variance > 1e-10 { variance.sqrt().recip() as f32 } else { 0.0 })
    }
}

/// `take(statistic, scores, strengths)` for one set in a block. With `scales`, the largest
/// standardised strength follows, as one more statistic.
pub(super) fn visit(
    statistics: &[Statistic],
    block: &[Lanes],
    scales: &[(f32, f32)],
    set: usize,
    mut take: impl FnMut(usize, Lanes, Lanes),
) {
    let (count, mut best) = (statistics.len(), Lanes::from_array([f32::MIN; LANES]));
    let sets = block.len() / count;
    for (index, statistic) in statistics.iter().enumerate() {
        let scores = block[index * sets + set];
        let strengths = if statistic.kind == Kind::Gsea { scores.abs() } else { scores };
        take(index, scores, strengths);
        if let Some(&(mean, scale)) = scales.get(set * (count + 1) + index) {
            best = best.fast_max((strengths - mean) * scale);
        }
    }
    if !scales.is_empty() {
        take(count, best, best);
    }
}
