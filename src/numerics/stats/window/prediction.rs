//! Predicting a pair's stratum from the weights of genes in the window around its time.

use rand::seq::SliceRandom;
use wide::f64x8;

use super::moments::Sums;
use super::tiles::for_each_tile;
use super::{Arrangements, Windows};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::bits::set_bits;
use crate::math::order::{arrange, average_ranks};

/// The training pairs that a window needs of each stratum, to have a standard deviation.
pub const FEWEST_TO_TRAIN: usize = 2;

/// A sum of variances below this is the rounding error of zero, and gives a gene no weight.
const NO_VARIANCE: f64 = 1e-12;

/// The arrangements that share one reading of the matrix.
const BATCH: usize = 8;
/// The fits that are made together choose about this many genes in all, which bounds the memory.
const CHOSEN_AT_ONCE: usize = 1 << 17;

/// Every label is 0 or 1.
pub struct Predictor<'a> {
    values: &'a Matrix,
    times: &'a [f64],
    windows: &'a Windows,
    top: usize,
}

pub struct Validation {
    /// NaN for a pair whose window has too few training pairs of a stratum.
    pub scores: Vec<f64>,
    /// For each gene, the number of pairs that it helped to score.
    pub uses: Vec<u32>,
}

impl<'a> Predictor<'a> {
    /// Scores use the `top` genes with the largest weights.
    pub fn new(values: &'a Matrix, times: &'a [f64], windows: &'a Windows, top: usize) -> Self {
        Self { values, times, windows, top: top.min(values.columns()).max(1) }
    }

    /// The score of a pair from elsewhere, by all pairs of its window. Positive points to stratum 1.
    pub fn score_new(&self, labels: &[u32], time: f64, genes: &[f64]) -> f64 {
        let mut fits = [self.plan(labels, time, &|_| true, &mut vec![false; labels.len()])];
        self.fit(&mut fits, &Job::unwatched(0));
        fits[0].score(genes)
    }

    /// Scores each pair by genes and weights that owe nothing to the pairs of its fold.
    pub fn validate(&self, labels: &[u32], folds: &[usize], job: &Job) -> Result<Validation> {
        let validation = self.validate_all(&[labels.to_vec()], folds, job);
        job.advance(0.0).map(|()| validation)
    }

    /// The area under the ROC curve that the whole procedure gives for each arrangement.
    pub fn areas(&self, strata: &Arrangements, folds: &[usize], job: &Job) -> Result<Vec<f64>> {
        let validate = |(): &mut (), batch: &[Vec<u32>], areas: &mut [f64], job: &Job| {
            let scores = self.validate_all(batch, folds, job).scores;
            for ((area, scores), labels) in
                areas.iter_mut().zip(scores.chunks(folds.len())).zip(batch)
            {
                *area = area_under_roc(scores, labels);
            }
            job.advance(1.0)
        };
        strata.tabulate(BATCH, 1, job, || (), validate)
    }

    /// The scores of the arrangements follow one another. Some are missing if the `job` is cancelled.
    fn validate_all(&self, batch: &[Vec<u32>], folds: &[usize], job: &Job) -> Validation {
        let pairs = folds.len();
        let mut scores = vec![f64::NAN; batch.len() * pairs];
        let mut uses = vec![0; self.values.columns()];
        let mut by_fold: Vec<usize> = (0..pairs).collect();
        arrange(&mut by_fold, &|a, b| folds[a].cmp(&folds[b]));
        let order: Vec<usize> =
            (0..scores.len()).map(|at| at / pairs * pairs + by_fold[at % pairs]).collect();
        for together in
            order.chunks(CHOSEN_AT_ONCE.div_ceil(self.top)).take_while(|_| job.advance(0.0).is_ok())
        {
            let mut fits = Vec::with_capacity(together.len());
            for run in together.chunk_by(|a, b| a / pairs == b / pairs) {
                let (labels, mut is_training) = (&batch[run[0] / pairs], vec![false; pairs]);
                fits.extend(run.iter().map(|at| {
                    let may_train = |other: usize| folds[other] != folds[at % pairs];
                    self.plan(labels, self.times[at % pairs], &may_train, &mut is_training)
                }));
            }
            self.fit(&mut fits, job);
            for (fit, &at) in fits.iter().zip(together) {
                scores[at] = fit.score(self.values.row(at % pairs));
                fit.chosen.iter().for_each(|chosen| uses[chosen.gene] += 1);
            }
        }
        Validation { scores, uses }
    }

    /// The fit that follows the one whose pairs are marked in `is_training`.
    fn plan(
        &self,
        labels: &[u32],
        time: f64,
        may_train: &dyn Fn(usize) -> bool,
        is_training: &mut [bool],
    ) -> Fit {
        let window = &self.windows.pairs[self.windows.nearest(time)];
        let (is_first, mut changes, mut sizes) = (!is_training.contains(&true), Vec::new(), [0; 2]);
        for (pair, is_training) in is_training.iter_mut().enumerate() {
            let should_train = window.contains(&pair) && may_train(pair);
            let label = labels[pair] == 1;
            sizes[usize::from(label)] += usize::from(should_train);
            if std::mem::replace(is_training, should_train) != should_train {
                changes.push((pair, label, if should_train { 1.0 } else { -1.0 }));
            }
        }
        let can_train = sizes[0].min(sizes[1]) >= FEWEST_TO_TRAIN;
        let sizes = sizes.map(|size| size as f64);
        Fit {
            is_first,
            changes,
            per_pair: sizes.map(f64::recip),
            per_df: sizes.map(|size| (size - 1.0).recip()),
            pairs: sizes[0] + sizes[1],
            least: if can_train { f32::MIN_POSITIVE } else { f32::NAN },
            bar: if can_train { 0.0 } else { f64::NAN },
            room: 2 * self.top,
            chosen: Vec::with_capacity(2 * self.top),
        }
    }

    /// Takes each tile of genes through all `fits`, so that its sums never leave the cache.
    fn fit(&self, fits: &mut [Fit], job: &Job) {
        let used = || fits.iter().flat_map(|fit| &fit.changes).map(|change| change.0);
        let pairs = used().min().unwrap_or(0)..used().max().map_or(0, |last| last + 1);
        for_each_tile(self.values, pairs, job, &mut |first_gene, tile| {
            let mut sums = [Sums::default(); 2];
            for fit in fits.iter_mut() {
                if fit.is_first {
                    sums = Default::default();
                }
                for &(pair, label, sign) in &fit.changes {
                    sums[usize::from(label)].change(tile[pair], sign);
                }
                let (gap, spread) = fit.gap_and_spread(&sums);
                let may_pass = (gap * gap).simd_gt(spread * fit.bar);
                if may_pass.any() {
                    fit.consider(first_gene, may_pass.to_bitmask(), &sums, self.top);
                }
            }
        });
        fits.iter_mut().for_each(|fit| fit.keep(self.top));
    }
}

/// The choice of genes by one set of training pairs.
struct Fit {
    /// Whether the `changes` start from no pairs, and not from those of the fit before.
    is_first: bool,
    /// Each pair that enters or leaves, with its label and the sign of the change.
    changes: Vec<(usize, bool, f64)>,
    per_pair: [f64; 2],
    per_df: [f64; 2],
    pairs: f64,
    /// No smaller squared weight can be among the top. NaN if there are too few pairs.
    least: f32,
    /// Below `least` by more than its rounding.
    bar: f64,
    /// The length at which `chosen` is cut back.
    room: usize,
    chosen: Vec<Chosen>,
}

struct Chosen {
    gene: usize,
    /// The square of the weight, with the weight's sign.
    square: f32,
    /// The mean over the training pairs.
    centre: f64,
}

impl Fit {
    /// The difference of the strata's means, and the sum of their variances.
    #[inline(always)]
    fn gap_and_spread(&self, sums: &[Sums; 2]) -> (f64x8, f64x8) {
        let (first, second) =
            (sums[0].centred(self.per_pair[0]), sums[1].centred(self.per_pair[1]));
        (second.0 - first.0, first.1 * self.per_df[0] + second.1 * self.per_df[1])
    }

    #[inline(never)]
    fn consider(&mut self, first_gene: usize, lanes: u32, sums: &[Sums; 2], top: usize) {
        let ((gap, spread), total) = (self.gap_and_spread(sums), sums[0].values + sums[1].values);
        for lane in set_bits(lanes.into()) {
            let (gap, spread) = (gap.as_array()[lane], spread.as_array()[lane]);
            let square = (gap * gap.abs() / spread) as f32;
            if spread > NO_VARIANCE && square.abs() >= self.least {
                let centre = total.as_array()[lane] / self.pairs;
                self.chosen.push(Chosen { gene: first_gene + lane, square, centre });
            }
        }
        if self.chosen.len() >= self.room {
            self.keep(top);
        }
    }

    /// Keeps the `top` genes so far, and any that tie with the last of them.
    fn keep(&mut self, top: usize) {
        let Some(surplus) = self.chosen.len().checked_sub(top) else { return };
        let size = |chosen: &Chosen| chosen.square.abs();
        let last = self.chosen.select_nth_unstable_by_key(surplus, |own| size(own).to_bits()).1;
        self.least = size(last);
        self.bar = f64::from(self.least.next_down());
        self.chosen.retain(|chosen| size(chosen) >= self.least);
        self.room = 2 * self.chosen.len();
    }

    /// A weighted mean, so that the scores of different windows are on one scale.
    fn score(&self, genes: &[f64]) -> f64 {
        let present = self.chosen.iter().filter(|chosen| genes[chosen.gene].is_finite());
        let (sum, weights) = present.fold((0.0, 0.0), |(sum, weights), chosen| {
            let square = f64::from(chosen.square);
            let weight = square.abs().sqrt().copysign(square);
            (sum + weight * (genes[chosen.gene] - chosen.centre), weights + weight.abs())
        });
        sum / weights
    }
}

/// Each pair's fold. Neighbours in time are dealt to different folds, whatever their strata.
pub fn deal_folds(pairs: usize, folds: usize, job: &Job) -> Vec<usize> {
    let mut dealt: Vec<usize> = (0..pairs).map(|pair| pair % folds).collect();
    let mut random = job.random("folds of pairs", 0);
    dealt.chunks_mut(folds).for_each(|neighbours| neighbours.shuffle(&mut random));
    dealt
}

/// The chance that a pair labelled 1 outscores one labelled 0. Pairs without a score are left out.
pub fn area_under_roc(scores: &[f64], labels: &[u32]) -> f64 {
    let scored = scores.iter().zip(labels).filter(|(score, _)| !score.is_nan());
    let (scores, labels): (Vec<f64>, Vec<f64>) = scored.map(|(s, &l)| (s, f64::from(l))).unzip();
    let mut ranks = vec![0.0; scores.len()];
    average_ranks(&scores, &mut Vec::new(), &mut ranks);
    let ones: f64 = labels.iter().sum();
    let rank_sum: f64 = ranks.iter().zip(&labels).map(|(rank, label)| rank * label).sum();
    (rank_sum - ones * (ones + 1.0) / 2.0) / (ones * (labels.len() as f64 - ones))
}
