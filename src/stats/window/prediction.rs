//! Predicting a pair's stratum from the weights of genes in the window around its time.

use rand::seq::SliceRandom;

use super::moments::Moments;
use super::{Arrangements, Selector, Windows};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::order::average_ranks;

/// The training pairs that a window needs of each stratum, to have a standard deviation.
pub const FEWEST_TO_TRAIN: usize = 2;

/// A sum of variances below this is the rounding error of zero, and gives a gene no weight.
const NO_VARIANCE: f64 = 1e-12;

/// Every label is 0 or 1.
pub struct Predictor<'a> {
    values: &'a Matrix,
    times: &'a [f64],
    windows: &'a Windows,
    top: usize,
    is_training: Vec<bool>,
    moments: [Moments; 2],
    squared_weights: Vec<f32>,
    selector: Selector,
    /// Each gene of the last fit, with its weight and its mean over the training pairs.
    chosen: Vec<(usize, f64, f64)>,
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
        let genes = values.columns();
        Self {
            values,
            times,
            windows,
            top: top.min(genes),
            is_training: vec![false; times.len()],
            moments: [(); 2].map(|()| Moments::new(genes)),
            squared_weights: Selector::scores(genes),
            selector: Selector::default(),
            chosen: Vec::new(),
        }
    }

    /// The score of a pair from elsewhere, by all pairs of its window. Positive points to stratum 1.
    pub fn score_new(&mut self, labels: &[u32], time: f64, genes: &[f64]) -> f64 {
        self.clear();
        self.fit(labels, time, &|_| true);
        self.score(genes)
    }

    /// Scores each pair by genes and weights that owe nothing to the pairs of its fold.
    pub fn validate(&mut self, labels: &[u32], folds: &[usize], job: &Job) -> Result<Validation> {
        let (mut scores, mut uses) = (vec![f64::NAN; folds.len()], vec![0; self.values.columns()]);
        let mut order: Vec<usize> = (0..folds.len()).collect();
        order.sort_unstable_by_key(|&pair| (folds[pair], pair));
        self.clear();
        for pair in order {
            self.fit(labels, self.times[pair], &|other| folds[other] != folds[pair]);
            scores[pair] = self.score(self.values.row(pair));
            self.chosen.iter().for_each(|&(gene, ..)| uses[gene] += 1);
            job.advance(0.0)?;
        }
        Ok(Validation { scores, uses })
    }

    /// The area under the ROC curve that the whole procedure gives for each arrangement.
    pub fn areas(&self, strata: &Arrangements, folds: &[usize], job: &Job) -> Result<Vec<f64>> {
        let scratch = || (Self::new(self.values, self.times, self.windows, self.top), Vec::new());
        let areas = job.map(strata.count(), scratch, |(predictor, labels), index| {
            strata.fill(index, job, labels);
            Ok(area_under_roc(&predictor.validate(labels, folds, job)?.scores, labels))
        });
        areas?.into_iter().collect()
    }

    fn clear(&mut self) {
        self.is_training.fill(false);
        self.moments.iter_mut().for_each(Moments::clear);
    }

    fn fit(&mut self, labels: &[u32], time: f64, may_train: &dyn Fn(usize) -> bool) {
        let window = &self.windows.pairs[self.windows.nearest(time)];
        for (pair, is_training) in self.is_training.iter_mut().enumerate() {
            let (moments, row) = (&mut self.moments[labels[pair] as usize], self.values.row(pair));
            let should_train = window.contains(&pair) && may_train(pair);
            match (std::mem::replace(is_training, should_train), should_train) {
                (false, true) => moments.add(row),
                (true, false) => moments.remove(row),
                _ => {}
            }
        }
        self.chosen.clear();
        let [first, second] = &self.moments;
        if first.count().min(second.count()) < FEWEST_TO_TRAIN {
            return;
        }
        let genes = first.genes().zip(second.genes());
        for (square, (first, second)) in self.squared_weights.iter_mut().zip(genes) {
            let (gap, spread) = (second.0 - first.0, first.1 + second.1);
            *square = if spread > NO_VARIANCE { (gap * gap / spread) as f32 } else { 0.0 };
        }
        let mut least = [0.0];
        self.selector.select(&self.squared_weights, &[self.top], &mut least);
        let least = least[0].max(f32::MIN_POSITIVE);
        let [n, m] = [first, second].map(|stratum| stratum.count() as f64);
        for (gene, &square) in self.squared_weights.iter().enumerate() {
            if square >= least {
                let (a, b) = (first.sum(gene), second.sum(gene));
                let weight = f64::from(square).sqrt().copysign(b / m - a / n);
                self.chosen.push((gene, weight, (a + b) / (n + m)));
            }
        }
    }

    /// A weighted mean, so that the scores of different windows are on one scale.
    fn score(&self, genes: &[f64]) -> f64 {
        let present = self.chosen.iter().filter(|(gene, ..)| genes[*gene].is_finite());
        let (sum, weights) = present.fold((0.0, 0.0), |(sum, weights), &(gene, weight, centre)| {
            (sum + weight * (genes[gene] - centre), weights + weight.abs())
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
