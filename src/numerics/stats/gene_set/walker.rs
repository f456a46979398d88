//! The running sums of all sets in one pass down a ranking, for when there are many rankings.
//!
//! Each gene in turn moves the sums of the sets that hold it, so no set's members are sorted.

use wide::f32x4;

use super::Catalogue;
use super::catalogue::{FILLERS, Four, READ_AHEAD};

const DIGIT_BITS: usize = 11;
const DIGITS: usize = 1 << DIGIT_BITS;
/// Steps are listed until there are this many, and then taken.
const BATCH: usize = 256;

pub(super) struct Walker<'a> {
    catalogue: &'a Catalogue,
    /// A sort key in the upper half, and a gene in the lower.
    ranked: Vec<u64>,
    spare: Vec<u64>,
    steps: Vec<Step>,
    sums: Vec<Sum>,
}

/// A gene's move of the sums of four sets.
#[derive(Clone, Copy, Default)]
struct Step {
    sets: Four,
    weight: f32,
    /// The gene's rank, from 1.
    passed: f32,
}

/// In units of weight, so that a member's step is the same in every set.
///
/// A set's gain is its members' weights so far, and a fall for each, which they were spared. The
/// sum is that gain less a fall for every gene passed. Only the first two lanes are used.
#[derive(Clone, Copy, Default)]
struct Sum {
    /// The greatest height less the gain, and the greatest depth plus the gain. In this form a step
    /// is the same few operations for both, and needs no gain of its own.
    extremes: f32x4,
    /// The fall at a gene outside the set, times [`SIDES`].
    falls: f32x4,
}

const SIDES: f32x4 = f32x4::from_array([-1.0, 1.0, 0.0, 0.0]);
const DEPTH: f32x4 = f32x4::from_array([0.0, 1.0, 0.0, 0.0]);

impl<'a> Walker<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        let most_holders = catalogue.holder_counts().iter().copied().max().unwrap_or(0) as usize;
        Self {
            catalogue,
            ranked: vec![0; catalogue.genes()],
            spare: vec![0; catalogue.genes()],
            steps: vec![Step::default(); BATCH + most_holders.div_ceil(4) + READ_AHEAD],
            sums: vec![Sum::default(); catalogue.sets() + FILLERS],
        }
    }

    /// Sorts the genes from the highest score down, ties by index, by their digits.
    pub fn rank(&mut self, scores: impl Iterator<Item = f32>) {
        let digit = |item: u64, pass: usize| (item >> (32 + pass * DIGIT_BITS)) as usize % DIGITS;
        let mut starts = [[0_u32; DIGITS]; 3];
        for ((item, score), gene) in self.ranked.iter_mut().zip(scores).zip(0..) {
            let bits = (score + 0.0).to_bits();
            let falling = bits ^ (!((bits as i32) >> 31) as u32 >> 1);
            *item = u64::from(falling) << 32 | gene;
            (0..3).for_each(|pass| starts[pass][digit(*item, pass)] += 1);
        }
        for (pass, starts) in starts.iter_mut().enumerate() {
            starts.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
            for &item in &self.ranked {
                let start = &mut starts[digit(item, pass)];
                self.spare[*start as usize] = item;
                *start += 1;
            }
            std::mem::swap(&mut self.ranked, &mut self.spare);
        }
    }

    /// The genes as they were last ranked.
    pub fn order(&self) -> impl Iterator<Item = usize> {
        self.ranked.iter().map(|&item| item as u32 as usize)
    }

    /// For each set, how far its sum gets above and below 0.
    ///
    /// `weights` are positive, one for each gene, and `totals` holds their sum in each set.
    pub fn walk(&mut self, weights: &[f32], totals: &[f32]) -> impl Iterator<Item = [f32; 2]> {
        let catalogue = self.catalogue;
        let size = |set: usize| catalogue.members(set).len();
        for (set, (sum, total)) in self.sums.iter_mut().zip(totals).enumerate() {
            let fall = total / (catalogue.genes() - size(set)) as f32;
            *sum = Sum { extremes: f32x4::ZERO, falls: SIDES * fall };
        }
        let (holders, starts) = (&catalogue.holders[..], &catalogue.holder_starts[..]);
        let (steps, mut listed) = (&mut self.steps[..], 0);
        for (&item, passed) in self.ranked.iter().zip(1..) {
            let gene = item as u32 as usize;
            let (weight, passed) = (weights[gene], passed as f32);
            let (start, count) =
                (starts[gene] as usize, (starts[gene + 1] - starts[gene]) as usize);
            // Whatever is listed beyond the gene's own is overwritten by the next.
            let mut copied = 0;
            loop {
                let fours = &holders[start + copied..][..READ_AHEAD];
                for (step, &sets) in steps[listed + copied..][..READ_AHEAD].iter_mut().zip(fours) {
                    *step = Step { sets, weight, passed };
                }
                copied += READ_AHEAD;
                if copied >= count {
                    break;
                }
            }
            listed += count;
            if listed >= BATCH {
                take(&steps[..listed], &mut self.sums);
                listed = 0;
            }
        }
        take(&steps[..listed], &mut self.sums);

        self.sums.iter().zip(totals).enumerate().map(move |(set, (sum, total))| {
            let gain = total + size(set) as f32 * sum.falls.as_array()[1];
            let extremes = (sum.extremes - SIDES * gain).fast_max(f32x4::ZERO) / *total;
            [extremes.as_array()[0], extremes.as_array()[1]]
        })
    }
}

fn take(steps: &[Step], sums: &mut [Sum]) {
    for step in steps {
        let (weight, passed) = (f32x4::splat(step.weight), f32x4::splat(step.passed));
        let (gained, before) = (weight * SIDES, weight * DEPTH);
        for set in step.sets {
            let Sum { extremes, falls } = &mut sums[set as usize];
            *extremes = (*extremes + (gained + *falls)).fast_max(before + passed * *falls);
        }
    }
}
