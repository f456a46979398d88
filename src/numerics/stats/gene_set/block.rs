//! The scores of all sets under a block of permutations at once, one permutation to a lane.
//!
//! These are the statistics of [`super::statistic`], but larger always means stronger. Only GSEA
//! keeps its sign.

use super::permutation::Permuter;
use super::statistic::LARGEST;
use super::walk::LEAST_WEIGHT;
use super::walker::Walker;
use super::{Catalogue, Kind, Lanes, Statistic};

pub(super) struct Block<'a> {
    test: &'a Permuter<'a>,
    /// For each sample.
    labels: Vec<Lanes>,
    arrangement: Vec<usize>,
    shuffled: Vec<usize>,
    /// For each gene.
    scores: Vec<Lanes>,
    transformed: Vec<Lanes>,
    walker: Walker<'a>,
    /// Of one lane: for each gene, and for each set.
    weights: Vec<f32>,
    totals: Vec<f32>,
}

impl<'a> Block<'a> {
    pub fn new(test: &'a Permuter) -> Self {
        let (samples, genes) = (test.residuals.labels.len(), test.catalogue.genes());
        Self {
            test,
            labels: vec![Lanes::ZERO; samples],
            arrangement: (0..samples).collect(),
            shuffled: Vec::with_capacity(samples),
            scores: vec![Lanes::ZERO; genes],
            transformed: vec![Lanes::ZERO; genes],
            walker: Walker::new(test.catalogue),
            weights: vec![0.0; genes],
            totals: vec![0.0; test.catalogue.sets()],
        }
    }

    /// Writes all sets' scores by the first statistic, then by the second, and so on, for as many
    /// `lanes` as are given an arrangement by `arrange(lane, arrangement, scratch)`.
    pub fn score(
        &mut self,
        lanes: usize,
        arrange: impl Fn(usize, &mut [usize], &mut Vec<usize>),
        statistics: &[Statistic],
        into: &mut [Lanes],
    ) {
        let Permuter { residuals, catalogue, gene_score, .. } = *self.test;
        for lane in 0..lanes {
            arrange(lane, &mut self.arrangement, &mut self.shuffled);
            for (label, &source) in self.labels.iter_mut().zip(&self.arrangement) {
                label.as_mut_array()[lane] = residuals.labels[source];
            }
        }
        residuals.permuted(gene_score, &self.labels, &mut self.scores);
        for (statistic, into) in statistics.iter().zip(into.chunks_mut(catalogue.sets())) {
            if statistic.is_walk() {
                self.walk(statistic, lanes, into);
            } else {
                into.fill(Lanes::splat(f32::MIN));
                statistic.signs().iter().for_each(|&sign| self.average(statistic, sign, into));
            }
        }
    }

    /// Raises `into` to the standardised average of one side, where that is larger.
    fn average(&mut self, statistic: &Statistic, sign: f32, into: &mut [Lanes]) {
        let (catalogue, basis) = (self.test.catalogue, &self.test.basis);
        let keeps_sign = statistic.kind == Kind::Mean && statistic.has_direction();
        for (value, &score) in self.transformed.iter_mut().zip(&self.scores) {
            let score = score * sign;
            let size = match statistic.kind {
                Kind::MaxMean => raise(score.fast_max(Lanes::ZERO), statistic.power),
                _ => raise(score.abs(), statistic.power),
            };
            *value = if keeps_sign { size.copysign(score) } else { size };
        }
        if statistic.exponential {
            let counted = self.transformed.iter().zip(basis).filter(|(_, count)| **count > 0.0);
            let top = counted.fold(Lanes::splat(f32::MIN), |top, (&value, _)| top.fast_max(value));
            for value in &mut self.transformed {
                // Anything smaller would have a subnormal square, which is slow.
                *value = (*value - top).fast_min(Lanes::ZERO).fast_max(Lanes::splat(-40.0)).exp();
            }
        }

        let (mut total, mut squares, mut count) = (Lanes::ZERO, Lanes::ZERO, 0.0);
        for (&value, &times) in self.transformed.iter().zip(basis) {
            let counted = value * times as f32;
            (total, squares, count) = (total + counted, squares + counted * value, count + times);
        }
        let mean = total / count as f32;
        let spread = squares - total * mean;
        let varies = spread.simd_gt(squares * 1e-6);
        let scale = varies.select(((count - 1.0) as f32 / spread).sqrt(), Lanes::ZERO);
        for (set, score) in into.iter_mut().enumerate() {
            let size = catalogue.members(set).len() as f32;
            let average = sum_over(catalogue, set, &self.transformed) * size.recip();
            *score = score.fast_max((average - mean) * scale);
        }
    }

    fn walk(&mut self, statistic: &Statistic, lanes: usize, into: &mut [Lanes]) {
        let signed = statistic.has_direction();
        for (weight, score) in self.transformed.iter_mut().zip(&self.scores) {
            *weight = raise(score.abs(), statistic.power) + LEAST_WEIGHT as f32;
        }
        // Each lane of `into` holds the sets' total weights until its scores replace them.
        for (set, total) in into.iter_mut().enumerate() {
            *total = sum_over(self.test.catalogue, set, &self.transformed);
        }
        for lane in 0..lanes {
            let read = |from: &[Lanes], into: &mut [f32]| {
                into.iter_mut().zip(from).for_each(|(value, all)| *value = all.as_array()[lane]);
            };
            read(&self.transformed, &mut self.weights);
            read(into, &mut self.totals);
            let scores = self.scores.iter().map(|score| score.as_array()[lane]);
            self.walker.rank(scores.map(|score| if signed { score } else { score.abs() }));
            let walks = self.walker.walk(&self.weights, &self.totals);
            for (score, [height, depth]) in into.iter_mut().zip(walks) {
                score.as_mut_array()[lane] = if signed && depth > height { -depth } else { height };
            }
        }
    }
}

#[inline(always)]
fn sum_over(catalogue: &Catalogue, set: usize, genes: &[Lanes]) -> Lanes {
    catalogue.members(set).iter().fold(Lanes::ZERO, |total, &gene| total + genes[gene as usize])
}

/// For sizes of 0 or more.
#[inline(always)]
fn raise(size: Lanes, power: f64) -> Lanes {
    if power == 1.0 { size } else { raise_slowly(size, power as f32) }
}

fn raise_slowly(size: Lanes, power: f32) -> Lanes {
    let raised = if power.fract() == 0.0 {
        (0..power as u32).fold(Lanes::ONE, |product, _| product * size)
    } else {
        size.simd_gt(Lanes::ZERO).select((size.ln() * power).exp(), Lanes::ZERO)
    };
    raised.fast_min(Lanes::splat(LARGEST as f32))
}
