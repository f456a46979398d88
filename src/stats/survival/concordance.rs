//! Harrell's concordance: how often, of two patients, the one at higher risk has the event first.

use wide::i32x4;

use super::ranking::Ranking;
use super::{Cohort, Estimate, Z_95};
use crate::math::moments::dot;

/// Counts of the pairs whose order is known: one has an event while the other is still followed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Concordance {
    pub concordant: u64,
    pub discordant: u64,
    /// The two have the same risk.
    pub tied: u64,
}

impl Concordance {
    /// `risks` holds no NaN. Patients are paired within strata.
    pub fn of(cohort: &Cohort, risks: &[f64]) -> Self {
        PairCounter::default().count(cohort, risks)
    }

    /// The index, with an interval from the infinitesimal jackknife. It visits every pair.
    pub fn estimate(cohort: &Cohort, risks: &[f64]) -> Estimate {
        let value = Self::of(cohort, risks).index();
        let (mut influences, mut pairs) = (vec![0.0; risks.len()], 0.0);
        for set in cohort.risk_sets() {
            for (first, later) in
                set.with_event().flat_map(|a| set.survivors().map(move |b| (a, b)))
            {
                let credit = f64::from(risks[first] > risks[later])
                    + f64::from(risks[first] >= risks[later]);
                influences[first] += credit / 2.0 - value;
                influences[later] += credit / 2.0 - value;
                pairs += 1.0;
            }
        }
        let reach = Z_95 * dot(&influences, &influences).sqrt() / pairs;
        Estimate {
            value,
            low: (value - reach).clamp(0.0, 1.0),
            high: (value + reach).clamp(0.0, 1.0),
        }
    }

    /// From 0 to 1, where chance gives 0.5. NaN if no pair has a known order.
    pub fn index(&self) -> f64 {
        let pairs = self.concordant + self.discordant + self.tied;
        (self.concordant as f64 + self.tied as f64 / 2.0) / pairs as f64
    }
}

/// The buffers for one concordance after another.
#[derive(Default)]
pub struct PairCounter {
    pub(super) ranking: Ranking,
    /// For each patient, the positions of those known to have outlived them.
    outlived_by: Vec<[u32; 2]>,
    seen: PositionSet,
}

impl PairCounter {
    /// As [`Concordance::of`].
    pub fn count(&mut self, cohort: &Cohort, risks: &[f64]) -> Concordance {
        self.ranking.sort(risks);
        self.outlived_by.clear();
        self.outlived_by.resize(risks.len(), [0; 2]);
        let mut pairs = 0;
        for set in cohort.risk_sets() {
            let survivors = set.survivors();
            pairs += set.events as u64 * survivors.len() as u64;
            self.outlived_by[set.with_event()].fill([survivors.start as u32, survivors.end as u32]);
        }
        self.seen.reset(risks.len());
        let (mut lower, mut tied) = (0, 0);
        for equal in self.ranking.runs(risks) {
            let outliving = |seen: &PositionSet| -> u64 {
                equal.iter().map(|&at| seen.count(self.outlived_by[at as usize])).sum()
            };
            let before = outliving(&self.seen);
            equal.iter().for_each(|&at| self.seen.insert(at));
            lower += before;
            if equal.len() > 1 {
                tied += outliving(&self.seen) - before;
            }
        }
        Concordance { concordant: lower, discordant: pairs - lower - tied, tied }
    }
}

/// Positions as bits, with the number of them that lie before each word.
#[derive(Default)]
struct PositionSet {
    words: Vec<u64>,
    before: Vec<i32x4>,
}

impl PositionSet {
    fn reset(&mut self, positions: usize) {
        self.words.clear();
        self.words.resize(positions / 64 + 1, 0);
        self.before.clear();
        self.before.resize(self.words.len().div_ceil(4), i32x4::splat(0));
    }

    fn insert(&mut self, at: u32) {
        self.words[at as usize / 64] |= 1 << (at % 64);
        // A loop of fixed length leaves the processor no branch to guess.
        let (word, mut words) = (i32x4::splat(at as i32 / 64), i32x4::from([0, 1, 2, 3]));
        for counts in &mut self.before {
            *counts -= words.simd_gt(word);
            words += i32x4::splat(4);
        }
    }

    fn count(&self, [start, end]: [u32; 2]) -> u64 {
        let below = |at: u32| {
            let word = at as usize / 64;
            self.before[word / 4].as_array()[word % 4] as u32
                + (self.words[word] & ((1 << (at % 64)) - 1)).count_ones()
        };
        u64::from(below(end) - below(start))
    }
}
