//! The largest log-rank statistic among many cuts of a gene.
//!
//! It costs a fraction of fitting the gene's shape, and shows that most genes need no fit.

use wide::f64x2;

use crate::stats::survival::log_rank::variance_weight;
use crate::stats::survival::{Cohort, log_rank_scores};

/// A smaller variance is the rounding error of zero.
const LEAST_VARIANCE: f64 = 1e-9;

/// What the statistics of all groups of one cohort are made of.
///
/// A group's variance is the sum of `w s (1 - s)` over the event times, where `s` is its share of
/// those at risk. Expanded, that is a sum over its members less a sum over its pairs of members.
#[derive(Default)]
pub struct Ceiling {
    scores: Vec<f64>,
    /// For each patient, the sums up to their time of `w / n` and of `w / n²`, with `n` at risk.
    /// The first is their own term, and the second that of any pair in which they come first.
    terms: Vec<[f64; 2]>,
    /// A binary tree over positions. Each node has the number of members in its earlier half, and
    /// the sum of their terms for pairs.
    tree: Vec<f64x2>,
}

impl Ceiling {
    /// `cohort` has no strata.
    pub fn refit(&mut self, cohort: &Cohort) {
        log_rank_scores(cohort, &mut self.scores);
        self.terms.clear();
        let mut sums = [0.0; 2];
        for set in cohort.risk_sets() {
            self.terms.resize(set.first, sums);
            let (weight, at_risk) = (variance_weight(set), set.at_risk() as f64);
            sums = [sums[0] + weight / at_risk, sums[1] + weight / (at_risk * at_risk)];
        }
        self.terms.resize(cohort.len(), sums);
    }

    /// Never below the statistic of any cut within one of the ranges `cuts`. `order` holds the
    /// positions of the patients whose values are `sorted`.
    pub fn of(&mut self, order: &[u32], sorted: &[f64], cuts: [[f64; 2]; 3]) -> f64 {
        self.tree.clear();
        self.tree.resize(order.len().next_power_of_two(), f64x2::ZERO);
        let last_cut = cuts[0][1].max(cuts[1][1]).max(cuts[2][1]);
        let [mut size, mut excess, mut variance, mut largest] = [0.0; 4];
        for ((&at, &value), &next) in order.iter().zip(sorted).zip(&sorted[1..]) {
            if value > last_cut {
                break;
            }
            let [single, paired] = self.terms[at as usize];
            let [earlier, with_earlier] = insert(&mut self.tree, at as usize, paired);
            variance += single - paired - 2.0 * (with_earlier + (size - earlier) * paired);
            excess += self.scores[at as usize];
            size += 1.0;
            let is_cut =
                value < next && cuts.iter().any(|&[low, high]| low < next && value <= high);
            if is_cut && variance > LEAST_VARIANCE && excess * excess > largest * variance {
                largest = excess * excess / variance;
            }
        }
        largest * (1.0 + 1e-6)
    }
}

/// Adds a member, and returns the number of earlier ones and the sum of their terms for pairs.
fn insert(tree: &mut [f64x2], at: usize, paired: f64) -> [f64; 2] {
    // Every path is equally long and has no branch, which a Fenwick tree cannot offer.
    let own = f64x2::from([1.0, paired]);
    let halves = [(f64x2::ZERO, own), (f64x2::ONE, f64x2::ZERO)];
    let (mut node, mut earlier) = (tree.len() + at, f64x2::ZERO);
    while node > 1 {
        let (is_later, added) = halves[node % 2];
        node /= 2;
        earlier += tree[node] * is_later;
        tree[node] += added;
    }
    earlier.to_array()
}
