//! Harrell's concordance: how often, of two patients, the one at higher risk has the event first.

use wide::i16x16;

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
        Estimate::of_share(value, Z_95 * dot(&influences, &influences).sqrt() / pairs)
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
    /// Each patient's place in the order of risk.
    ranks: Vec<u32>,
    /// For each patient, the place after the last one with the same risk.
    tie_ends: Vec<u32>,
    outliving: RankSet,
}

impl PairCounter {
    /// As [`Concordance::of`].
    pub fn count(&mut self, cohort: &Cohort, risks: &[f64]) -> Concordance {
        self.ranking.sort(risks);
        let order = self.ranking.order();
        self.ranks.resize(risks.len(), 0);
        let ranks = &mut self.ranks[..];
        order.iter().zip(0..).for_each(|(&at, rank)| ranks[at as usize] = rank);
        // Equal risks are ranked by position, so a survivor ranks above an event that it ties with.
        let concordant = self.outliving.count_below(cohort, ranks, ranks);
        let mut tied = 0;
        if self.ranking.ties().next().is_some() {
            self.ranks.clone_into(&mut self.tie_ends);
            for tie in self.ranking.ties() {
                let end = tie.end as u32;
                order[tie].iter().for_each(|&at| self.tie_ends[at as usize] = end);
            }
            tied = self.outliving.count_below(cohort, &self.ranks, &self.tie_ends) - concordant;
        }
        let sets = cohort.risk_sets().iter();
        let pairs: u64 = sets.map(|set| set.events as u64 * set.survivors().len() as u64).sum();
        Concordance { concordant, discordant: pairs - concordant - tied, tied }
    }
}

/// A set of ranks that can tell how many of them lie below a limit.
#[derive(Default)]
struct RankSet {
    blocks: Vec<Block>,
}

/// 1,024 ranks as bits.
#[derive(Clone, Default)]
struct Block {
    words: [u64; 16],
    /// The members in the earlier words of this block, and in all earlier blocks.
    before_word: i16x16,
    before_block: u32,
}

impl RankSet {
    /// The pairs of an event and a survivor whose rank is below the limit of that event's patient.
    fn count_below(&mut self, cohort: &Cohort, ranks: &[u32], limits: &[u32]) -> u64 {
        self.blocks.resize(ranks.len() / 1024 + 1, Block::default());
        let (blocks, limits) = (&mut self.blocks[..], &limits[..ranks.len()]);
        let (mut pairs, mut inserted_from, mut end) = (0, 0, 0);
        for set in cohort.risk_sets().iter().rev() {
            if set.end != end {
                blocks.fill(Block::default());
                (inserted_from, end) = (set.end, set.end);
            }
            while inserted_from > set.survivors().start {
                inserted_from -= 1;
                Self::insert(blocks, ranks[inserted_from] as usize);
            }
            for at in set.with_event() {
                pairs += u64::from(Self::below(blocks, limits[at] as usize));
            }
        }
        pairs
    }

    fn insert(blocks: &mut [Block], rank: usize) {
        const WORDS: i16x16 =
            i16x16::from_array([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
        let (block, word) = (&mut blocks[rank / 1024], rank / 64 % 16);
        block.words[word] |= 1 << (rank % 64);
        block.before_word -= WORDS.simd_gt(i16x16::splat(word as i16));
        blocks[rank / 1024 + 1..].iter_mut().for_each(|later| later.before_block += 1);
    }

    fn below(blocks: &[Block], limit: usize) -> u32 {
        let (block, word) = (&blocks[limit / 1024], limit / 64 % 16);
        let in_word = (block.words[word] & ((1 << (limit % 64)) - 1)).count_ones();
        block.before_block + block.before_word.as_array()[word] as u32 + in_word
    }
}
