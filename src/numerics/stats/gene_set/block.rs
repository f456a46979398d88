//! The scores of all sets under a block of permutations at once, one permutation to a lane.
//!
//! These are the statistics of [`super::statistic`], but larger always means stronger. Only GSEA
//! keeps its sign.

use super::gene_scores::Labelling;
use super::permutation::Permuter;
use super::statistic::LARGEST;
use super::walk::LEAST_WEIGHT;
use super::walker::Walker;
use super::{Catalogue, Kind, LANES, Lanes, Statistic};

pub(super) struct Block<'a> {
    test: &'a Permuter<'a>,
    labellings: [Labelling; LANES],
    arrangement: Vec<usize>,
    shuffled: Vec<usize>,
    /// For each gene.
    scores: Vec<Lanes>,
    transformed: Vec<Lanes>,
    walker: Walker<'a>,
    /// `scores` and `transformed` of one lane after the other. Empty until there is a walk.
    by_lane: [Vec<f32>; 2],
    /// Of one lane, for each set.
    totals: Vec<f32>,
}

impl<'a> Block<'a> {
    pub fn new(test: &'a Permuter) -> Self {
        let (samples, genes) = (test.residuals.samples, test.catalogue.genes());
        Self {
            test,
            labellings: Default::default(),
            arrangement: (0..samples).collect(),
            shuffled: Vec::with_capacity(samples),
            scores: vec![Lanes::ZERO; genes],
            transformed: vec![Lanes::ZERO; genes],
            walker: Walker::new(test.catalogue),
            by_lane: Default::default(),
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
            residuals.label(&self.arrangement, &mut self.labellings[lane]);
        }
        residuals.permuted(gene_score, &self.labellings[..lanes], &mut self.scores);
        for (statistic, into) in statistics.iter().zip(into.chunks_mut(catalogue.sets())) {
            if statistic.is_walk() {
                self.walk(statistic, lanes, into);
            } else {
                into.fill(Lanes::splat(f32::MIN));
                let signs = if is_symmetric(statistic) { &[1.0] } else { statistic.signs() };
                signs.iter().for_each(|&sign| self.average(statistic, sign, into));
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
        let is_symmetric = is_symmetric(statistic);
        for (set, score) in into.iter_mut().enumerate() {
            let size = catalogue.members(set).len() as f32;
            let average = sum_over(catalogue, set, &self.transformed) * size.recip();
            let standardized = (average - mean) * scale;
            *score = score.fast_max(if is_symmetric { standardized.abs() } else { standardized });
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
        let genes = self.scores.len();
        for (from, into) in [&self.scores, &self.transformed].into_iter().zip(&mut self.by_lane) {
            into.resize(LANES * genes, 0.0);
            transpose(from, into);
        }
        for lane in 0..lanes {
            let [scores, weights] =
                self.by_lane.each_ref().map(|all| &all[lane * genes..][..genes]);
            for (total, all) in self.totals.iter_mut().zip(&*into) {
                *total = all.as_array()[lane];
            }
            self.walker.rank(scores.iter().map(|&score| if signed { score } else { score.abs() }));
            let walks = self.walker.walk(weights, &self.totals);
            for (score, [height, depth]) in into.iter_mut().zip(walks) {
                score.as_mut_array()[lane] = if signed && depth > height { -depth } else { height };
            }
        }
    }
}

/// Whether the average of one side is minus that of the other.
fn is_symmetric(statistic: &Statistic) -> bool {
    statistic.kind == Kind::Mean && statistic.has_direction() && !statistic.exponential
}

/// Writes all of the first lane, then all of the second, and so on.
fn transpose(from: &[Lanes], into: &mut [f32]) {
    for (index, tile) in from.chunks(LANES).enumerate() {
        for lane in 0..LANES {
            let into = &mut into[lane * from.len() + index * LANES..];
            into.iter_mut().zip(tile).for_each(|(value, all)| *value = all.as_array()[lane]);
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
