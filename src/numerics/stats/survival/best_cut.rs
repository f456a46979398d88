//! The cut with the largest standardised log-rank statistic, and what chance makes of that search.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use rand::seq::SliceRandom;
use wide::f64x4;

use super::permutation::{ROUNDING, ScoreLaw};
use super::ranking::Ranking;
use super::{Split, TAIL};
use crate::error::Result;
use crate::job::Job;
use crate::math::{cdf, lanes, moments, order};

pub const BEST_CUT_DRAWS: usize = 200_000;
const DRAWS_IN_A_BLOCK: usize = 500;

/// The draws decide a p-value as long as so many exceed the statistic.
const FEWEST_EXCEEDING: usize = 200;

/// The number of group sizes whose tails carry the null beyond the draws.
const TAIL_SIZES: usize = 9;

/// The sizes that the low group may have.
fn low_sizes(patients: usize) -> RangeInclusive<usize> {
    let fewest = ((TAIL * patients as f64 - ROUNDING).ceil() as usize).max(1);
    fewest..=patients.saturating_sub(fewest)
}

/// The buffers for one search after another.
#[derive(Default)]
pub(super) struct CutSearch {
    ranking: Ranking,
    /// The size of the low group at each cut that the last search tried.
    tried: Vec<usize>,
    patients: usize,
    statistic: f64,
    gaps: Vec<f64>,
}

impl CutSearch {
    /// `None` if ties leave no cut in the range that is searched.
    pub fn run(&mut self, law: &ScoreLaw, values: &[f64]) -> Option<Split> {
        self.ranking.sort(values);
        self.tried.clear();
        let allowed = low_sizes(values.len());
        let (mut size, mut sum, mut best, mut largest) = (0, 0.0, None, 0.0);
        for equal in self.ranking.runs(values) {
            size += equal.len();
            sum += equal.iter().map(|&at| law.scores()[at as usize]).sum::<f64>();
            if allowed.contains(&size) {
                self.tried.push(size);
                let square = sum * sum / law.variance(size);
                if best.is_none() || square > largest {
                    (best, largest) = (Some(Split::Above(values[equal[0] as usize])), square);
                }
            }
        }
        (self.patients, self.statistic) = (values.len(), largest.sqrt());
        best
    }
}

/// The largest statistic over all cuts, when values have nothing to do with survival.
pub(super) struct MaximumLaw {
    maxima: Vec<f64>,
    /// The low group's sizes for a gene without ties or missing values.
    sizes: Vec<usize>,
    patients: usize,
    /// The last statistic that the draws decide, and [`MaximumLaw::far_tail`] there.
    anchor: (f64, f64),
}

impl MaximumLaw {
    /// `law` is that of the whole cohort, which has at least two patients.
    pub fn draw(law: &ScoreLaw, job: &Job) -> Result<Self> {
        let patients = law.scores().len();
        let sizes: Vec<usize> = low_sizes(patients).collect();
        let precisions: Vec<f64> = sizes.iter().map(|&size| law.variance(size).recip()).collect();
        let blocks =
            job.map_blocks(BEST_CUT_DRAWS, DRAWS_IN_A_BLOCK, Vec::new, |scores, draws| {
                let mut random = job.random("best cut", draws.start as u64);
                law.scores().clone_into(scores);
                let maxima = draws.map(|_| {
                    scores.shuffle(&mut random);
                    let (always_low, others) = scores.split_at(sizes[0] - 1);
                    let (mut sum, mut largest) = (moments::sum(always_low), 0.0);
                    for (score, precision) in others.iter().zip(&precisions) {
                        sum += score;
                        let square = sum * sum * precision;
                        largest = if square > largest { square } else { largest };
                    }
                    f64::sqrt(largest)
                });
                maxima.collect::<Vec<f64>>()
            })?;
        let mut maxima = blocks.concat();
        order::sort(&mut maxima);
        let last = maxima[BEST_CUT_DRAWS - FEWEST_EXCEEDING] - ROUNDING;
        let mut null = Self { maxima, sizes, patients, anchor: (last, f64::NAN) };
        null.anchor.1 = null.far_tail(last, &mut law.clone(), &mut Vec::new());
        Ok(null)
    }

    /// For the search that was last run. `law` is the one that the draws were made from.
    pub fn p_value(&self, search: &mut CutSearch, law: &mut ScoreLaw) -> f64 {
        let CutSearch { tried, patients, statistic, gaps, .. } = search;
        let (last, tail_at_last) = self.anchor;
        let z = *statistic - ROUNDING;
        let exceeding = BEST_CUT_DRAWS - self.maxima.partition_point(|&drawn| drawn < z.min(last));
        let mut p_value = (exceeding + 1) as f64 / (BEST_CUT_DRAWS + 1) as f64;
        if z > last && tail_at_last > 0.0 {
            p_value *= (self.far_tail(z, law, gaps) / tail_at_last).min(1.0);
        }
        if *tried == self.sizes || p_value == 1.0 {
            return p_value;
        }
        // Ties and missing values leave fewer cuts, and so fewer chances, than the draws had.
        let share =
            chances(z, tried, *patients, gaps) / chances(z, &self.sizes, self.patients, gaps);
        -(share * (-p_value).ln_1p()).exp_m1()
    }

    /// In proportion to the chance that the maximum exceeds a large `z`.
    fn far_tail(&self, z: f64, law: &mut ScoreLaw, gaps: &mut Vec<f64>) -> f64 {
        // The sizes are symmetric, so their upper tails take in the lower ones.
        let single_cuts = (0..TAIL_SIZES).map(|index| {
            let size = self.sizes[index * (self.sizes.len() - 1) / (TAIL_SIZES - 1)];
            law.upper_tail(size, z * law.variance(size).sqrt())
        });
        single_cuts.sum::<f64>() * chances(z, &self.sizes, self.patients, gaps)
    }
}

/// How many independent tests the cuts at these `sizes` amount to, at the level `z`: Miller and
/// Siegmund's (1982) approximation, with Siegmund and Yakir's (2007) allowance for gaps.
fn chances(z: f64, sizes: &[usize], patients: usize, gaps: &mut Vec<f64>) -> f64 {
    let odds = |size: usize| size as f64 / (patients - size) as f64;
    gaps.clear();
    gaps.extend(sizes.windows(2).map(|pair| odds(pair[1]) / odds(pair[0])));
    lanes::map_in_place(gaps, |odds_ratio| {
        let half = lanes::ln(odds_ratio).sqrt() * (z / 2.0);
        let (below, density) = (cdf::normal(half), lanes::exp(half * half * -0.5) / TAU.sqrt());
        (half * (below - 0.5) / (half * below + density) * 2.0).fast_max(f64x4::ZERO)
    });
    1.0 + moments::sum(gaps)
}
