//! The largest log-rank statistic that any single cut of a gene could give.
//!
//! It costs a fraction of fitting the gene's shape, and shows that most genes need no fit.

use crate::stats::survival::ranking::Ranking;
use crate::stats::survival::{Cohort, log_rank_scores};

/// A smaller variance is the rounding error of zero.
const LEAST_VARIANCE: f64 = 1e-9;

/// What the statistics of all groups of one cohort are made of.
///
/// A group's variance is the sum of `w s (1 - s)` over the event times, where `s` is its share of
/// those at risk. Expanded, that is a sum over its members less a sum over its pairs of members.
pub struct Ceiling {
    scores: Vec<f64>,
    /// For each patient, the sum of `w / n` up to their time, with `n` at risk.
    single: Vec<f64>,
    /// The same of `w / n²`, which is the term of any pair in which they come first.
    paired: Vec<f64>,
}

/// The buffers for one gene after another.
#[derive(Default)]
pub struct Scan {
    ranking: Ranking,
    /// A Fenwick tree over positions, of the group's size and its sum of [`Ceiling::paired`].
    sums: Vec<[f64; 2]>,
}

impl Ceiling {
    /// `cohort` has no strata.
    pub fn new(cohort: &Cohort) -> Self {
        let [mut scores, mut single, mut paired] = [(); 3].map(|()| vec![0.0; cohort.len()]);
        log_rank_scores(cohort, &mut scores);
        for set in cohort.risk_sets() {
            let at_risk = set.at_risk() as f64;
            let weight =
                set.events as f64 * set.survivors().len() as f64 / (at_risk - 1.0).max(1.0);
            single[set.first] = weight / at_risk;
            paired[set.first] = weight / (at_risk * at_risk);
        }
        for at in 1..cohort.len() {
            single[at] += single[at - 1];
            paired[at] += paired[at - 1];
        }
        Self { scores, single, paired }
    }

    /// `values` holds one for each patient of the cohort. Never below the true maximum.
    pub fn of(&self, values: &[f64], Scan { ranking, sums }: &mut Scan) -> f64 {
        ranking.sort(values);
        sums.clear();
        sums.resize(values.len(), [0.0; 2]);
        let [mut size, mut excess, mut variance, mut largest] = [0.0; 4];
        for equal in ranking.runs(values) {
            for &at in equal {
                let (at, paired) = (at as usize, self.paired[at as usize]);
                let [earlier, with_earlier] = sum_before(sums, at);
                let with_others = with_earlier + (size - earlier) * paired;
                variance += self.single[at] - paired - 2.0 * with_others;
                excess += self.scores[at];
                size += 1.0;
                insert(sums, at, paired);
            }
            if variance > LEAST_VARIANCE && excess * excess > largest * variance {
                largest = excess * excess / variance;
            }
        }
        largest * (1.0 + 1e-6)
    }
}

fn sum_before(sums: &[[f64; 2]], mut at: usize) -> [f64; 2] {
    let mut total = [0.0; 2];
    while at > 0 {
        total = [total[0] + sums[at - 1][0], total[1] + sums[at - 1][1]];
        at &= at - 1;
    }
    total
}

fn insert(sums: &mut [[f64; 2]], mut at: usize, paired: f64) {
    while let Some(sum) = sums.get_mut(at) {
        *sum = [sum[0] + 1.0, sum[1] + paired];
        at |= at + 1;
    }
}
