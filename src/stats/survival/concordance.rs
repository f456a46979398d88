//! Harrell's concordance: how often, of two patients, the one at higher risk has the event first.

use wide::i32x4;

use super::Cohort;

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

    /// From 0 to 1, where chance gives 0.5. NaN if no pair has a known order.
    pub fn index(&self) -> f64 {
        let pairs = self.concordant + self.discordant + self.tied;
        (self.concordant as f64 + self.tied as f64 / 2.0) / pairs as f64
    }
}

/// The buffers for one concordance after another.
#[derive(Default)]
pub struct PairCounter {
    /// A patient's position in the lowest bits, under as much of the risk as fits.
    keys: Vec<u64>,
    order: Vec<u32>,
    /// For each patient, the positions of those known to have outlived them.
    outlived_by: Vec<[u32; 2]>,
    seen: PositionSet,
}

impl PairCounter {
    /// As [`Concordance::of`].
    pub fn count(&mut self, cohort: &Cohort, risks: &[f64]) -> Concordance {
        self.sort(risks);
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
        for equal in self.order.chunk_by(|&a, &b| risks[a as usize] == risks[b as usize]) {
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

    /// The positions from the lowest risk to the highest, as last counted.
    pub(super) fn order(&self) -> &[u32] {
        &self.order
    }

    /// Sorting plain integers is several times faster than sorting positions by their risks.
    fn sort(&mut self, risks: &[f64]) {
        let mask = (risks.len() as u64).next_power_of_two() - 1;
        self.keys.clear();
        self.keys.extend(risks.iter().zip(0..).map(|(risk, at)| {
            let bits = (risk + 0.0).to_bits();
            let ordered = bits ^ (((bits as i64) >> 63) as u64 | 1 << 63);
            ordered & !mask | at
        }));
        self.keys.sort_unstable();
        self.order.clear();
        self.order.extend(self.keys.iter().map(|key| (key & mask) as u32));
        // Only risks that differ in their last bits can be out of order.
        let risk = |at: &u32| risks[*at as usize];
        if !self.order.is_sorted_by_key(risk) {
            self.order.sort_unstable_by(|a, b| risk(a).total_cmp(&risk(b)));
        }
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
