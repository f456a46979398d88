//! A few order statistics of scores that change little from one call to the next.
//!
//! The upper half of a float's bits orders scores to within 1%, and eight such keys are compared
//! in one instruction. The key of each rank is found by counting, starting from where it was last
//! time, and only the few scores that share that key are then put in order.

use wide::bytemuck::cast;
use wide::{i16x32, u32x16};

/// The number of scores must be a multiple of this. Zeros can make it so.
pub const LANES: usize = 32;

/// So many vectors cannot overflow a count of 16 bits.
const COUNTED_AT_ONCE: usize = 1000;

#[derive(Default)]
pub struct Selector {
    keys: Vec<i16x32>,
    last_keys: Vec<i32>,
    candidates: Vec<u32>,
}

impl Selector {
    /// Room for the scores of this many genes.
    pub fn scores(genes: usize) -> Vec<f32> {
        vec![0.0; genes.next_multiple_of(LANES)]
    }

    /// Writes the score of each of `ranks` to `found`. Rank 1 is the largest score, and no score
    /// may be negative (or minus zero) or NaN.
    pub fn select(&mut self, scores: &[f32], ranks: &[usize], found: &mut [f32]) {
        let groups = scores.as_chunks::<LANES>().0;
        self.keys.clear();
        self.keys.extend(groups.iter().map(|&group| {
            let [front, back]: [u32x16; 2] = cast(group);
            cast::<_, i16x32>((front >> 16u32) | (back & u32x16::splat(0xFFFF_0000)))
        }));
        self.last_keys.resize(ranks.len(), 0);

        // Correlated genes move together, so one rank's move predicts that of the next.
        let mut moved = 0;
        for (index, &rank) in ranks.iter().enumerate().rev() {
            let (key, above) = self.find_key(rank, self.last_keys[index] + moved);
            moved = key - std::mem::replace(&mut self.last_keys[index], key);

            self.candidates.clear();
            let wanted = i16x32::splat(key as i16);
            for (keys, group) in self.keys.iter().zip(groups) {
                let mut matches = keys.simd_eq(wanted).to_bitmask();
                while matches != 0 {
                    // The keys of a group's front and back halves alternate.
                    let lane = matches.trailing_zeros() as usize;
                    self.candidates.push(group[lane / 2 + lane % 2 * (LANES / 2)].to_bits());
                    matches &= matches - 1;
                }
            }
            let position = self.candidates.len() - (rank - above);
            found[index] = f32::from_bits(*self.candidates.select_nth_unstable(position).1);
        }
    }

    /// The key of the score at `rank`, and the number of larger keys.
    fn find_key(&self, rank: usize, guess: i32) -> (i32, usize) {
        // At least `rank` keys exceed `low`, and only `above` exceed `high`.
        let (mut low, mut high, mut above) = (-1, i32::from(i16::MAX), 0);
        let (mut probe, mut stride) = (guess.clamp(0, high - 1), 1);
        while high - low > 1 {
            let count = self.count_above(probe as i16);
            if count >= rank {
                low = probe;
                probe = (low + stride).min((low + high) / 2);
            } else {
                (high, above) = (probe, count);
                probe = (high - stride).max((low + high) / 2);
            }
            stride = (2 * stride).min(high - low);
        }
        (high, above)
    }

    fn count_above(&self, key: i16) -> usize {
        let key = i16x32::splat(key);
        let count = |keys: &[i16x32]| {
            // A comparison that holds gives -1.
            keys.iter().fold(i16x32::ZERO, |count, keys| count - keys.simd_gt(key)).reduce_add()
        };
        self.keys.chunks(COUNTED_AT_ONCE).map(|keys| count(keys) as usize).sum()
    }
}
