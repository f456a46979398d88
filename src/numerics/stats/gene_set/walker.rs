//! The running sums of all sets in one pass down a ranking, for when there are many rankings.
//!
//! Each gene in turn moves the sums of the sets that hold it, so no set's members are sorted.

use super::Catalogue;

const DIGIT_BITS: usize = 11;
const DIGITS: usize = 1 << DIGIT_BITS;

pub(super) struct Walker<'a> {
    catalogue: &'a Catalogue,
    /// A sort key in the upper half, and a gene in the lower.
    ranked: Vec<u64>,
    spare: Vec<u64>,
    sums: Vec<Sum>,
}

/// In units of weight, so that a member's step is the same in every set.
#[derive(Clone, Copy, Default)]
struct Sum {
    /// The members' weights so far, and a `fall` for each, which they were spared.
    gained: f32,
    fall: f32,
    /// The bits of the greatest height and depth. Positive floats order like their bits, and the
    /// larger of two integers is found without a branch.
    height: i32,
    depth: i32,
}

impl<'a> Walker<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        let (genes, sums) = (catalogue.genes(), vec![Sum::default(); catalogue.sets()]);
        Self { catalogue, ranked: vec![0; genes], spare: vec![0; genes], sums }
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
        let (catalogue, sums) = (self.catalogue, &mut self.sums[..]);
        for (set, (sum, total)) in sums.iter_mut().zip(totals).enumerate() {
            let others = catalogue.genes() - catalogue.members(set).len();
            *sum = Sum { fall: total / others as f32, ..Sum::default() };
        }
        for (&item, passed) in self.ranked.iter().zip(1..) {
            let gene = item as u32 as usize;
            let (weight, passed) = (weights[gene], passed as f32);
            for &set in catalogue.holders(gene) {
                let sum = &mut sums[set as usize];
                sum.gained += weight + sum.fall;
                let after = sum.gained - passed * sum.fall;
                sum.height = sum.height.max(after.to_bits() as i32);
                sum.depth = sum.depth.max((weight - after).to_bits() as i32);
            }
        }
        (self.sums.iter().zip(totals))
            .map(|(sum, total)| [sum.height, sum.depth].map(|x| f32::from_bits(x as u32) / total))
    }
}
