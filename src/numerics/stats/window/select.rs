//! A few order statistics of scores that change little from one call to the next.
//!
//! Each score gets a key of one byte, so that sixteen are compared in one instruction. The key of
//! each rank is found by counting, and only the few scores that share it are then put in order.
//! The keys are spread over where the ranks are expected. A poor guess costs time, never exactness.
//!
//! The bits of a score, as a whole number, keep its order and are close to its logarithm.

use wide::bytemuck::{cast, cast_slice};
use wide::{f32x16, i8x16, i8x64, i16x8, i32x8, i32x16};

use crate::math::bits::set_bits;

/// The number of scores must be a multiple of this. Zeros can make it so.
pub const LANES: usize = 64;

/// So many vectors cannot overflow a count of one byte.
const COUNTED_AT_ONCE: usize = 127;
/// The keys between the first and the last rank, as expected. The rest are a margin.
const KEYS_BETWEEN: f32 = 140.0;

#[derive(Default)]
pub struct Selector {
    keys: Vec<i8x64>,
    /// Where each rank was last time, as a share of the way between the [`landmarks`].
    places: Vec<f32>,
    matches: Vec<(usize, u64)>,
    candidates: Vec<i32>,
}

impl Selector {
    /// Room for the scores of this many genes.
    pub fn scores(genes: usize) -> Vec<f32> {
        vec![0.0; genes.next_multiple_of(LANES)]
    }

    /// Writes the score of each of `ranks` to `found`. Rank 1 is the largest score, and no score
    /// may be negative (or minus zero) or NaN.
    pub fn select(&mut self, scores: &[f32], ranks: &[usize], found: &mut [f32]) {
        let groups = cast_slice::<f32, i32>(scores).as_chunks::<LANES>().0;
        let (low, distance) = landmarks(groups);
        self.places.resize(ranks.len(), 0.0);
        let ends = [self.places[0], self.places[ranks.len() - 1]].map(|at| low + at * distance);
        let scale = KeyScale::between(ends);
        self.keys.resize(groups.len(), i8x64::ZERO);
        self.keys.iter_mut().zip(groups).for_each(|(keys, group)| *keys = scale.keys(group));

        for (index, &rank) in ranks.iter().enumerate() {
            let guess = scale.estimate(low + self.places[index] * distance);
            let (key, above) = self.find_key(rank, guess);
            self.collect(key, groups);
            let bits = nth_largest(&mut self.candidates, rank - above);
            found[index] = f32::from_bits(bits as u32);
            self.places[index] = (bits as f32 - low) / distance;
        }
    }

    /// The key of the score at `rank`, and the number of larger keys.
    fn find_key(&self, rank: usize, guess: i32) -> (i8, usize) {
        // At least `rank` keys exceed `low`, and only `above` exceed `high`.
        let (mut low, mut high, mut above) = (i32::from(i8::MIN) - 1, i32::from(i8::MAX), 0);
        let (mut probe, mut tries) = (guess.clamp(low + 1, high - 1), 0);
        while high - low > 1 {
            let count = self.count_above(probe as i8);
            // The keys are about even in the logarithm of the rank, and this is half its error.
            let miss = count.abs_diff(rank) as f32 / (count + rank) as f32;
            let step = ((miss * KEYS_BETWEEN * 0.6) as i32 + 1).max(tries);
            if count >= rank {
                (low, probe) = (probe, probe + step);
            } else {
                (high, above, probe) = (probe, count, probe - step);
            }
            if probe <= low || probe >= high {
                probe = (low + high) >> 1;
            }
            tries += 1;
        }
        (high as i8, above)
    }

    fn count_above(&self, key: i8) -> usize {
        let key = i8x64::splat(key);
        let count = |keys: &[i8x64]| {
            // A comparison that holds gives -1.
            let counts = keys.iter().fold(i8x64::ZERO, |count, keys| count - keys.simd_gt(key));
            let twos: [i16x8; 4] = cast(counts);
            let sum = twos
                .iter()
                .fold(i16x8::ZERO, |sum, &two| sum + (two & i16x8::splat(0xFF)) + (two >> 8));
            sum.reduce_add() as usize
        };
        self.keys.chunks(COUNTED_AT_ONCE).map(count).sum()
    }

    /// Makes the scores with this `key` the candidates.
    fn collect(&mut self, key: i8, groups: &[[i32; LANES]]) {
        // No branch asks whether a group has a match, which a processor could not predict.
        let (wanted, mut count) = (i8x64::splat(key), 0);
        self.matches.resize(groups.len(), (0, 0));
        for (group, keys) in self.keys.iter().enumerate() {
            let lanes = keys.simd_eq(wanted).to_bitmask();
            self.matches[count] = (group, lanes);
            count += usize::from(lanes != 0);
        }
        self.candidates.clear();
        for &(group, lanes) in &self.matches[..count] {
            for lane in set_bits(lanes) {
                self.candidates.push(groups[group][lane]);
            }
        }
    }
}

/// Bits that about a quarter of the scores exceed, and the distance up to those that few do.
///
/// They are the mean of the largest of three, and of the largest of many, in part of the scores.
/// They move with the ranks when all genes rise or spread together.
fn landmarks(groups: &[[i32; LANES]]) -> (f32, f32) {
    let (mut sum, mut largest) = (f32x16::ZERO, i32x16::ZERO);
    let taken = groups.iter().step_by(groups.len().div_ceil(32));
    let count = taken.len() as f32;
    for &group in taken {
        let [a, b, c, _]: [i32x16; 4] = cast(group);
        let of_three = a.max(b).max(c);
        sum += of_three.round_float();
        largest = largest.max(of_three);
    }
    let low = sum.reduce_add() / (16.0 * count);
    (low, (largest.round_float().reduce_add() / 16.0 - low).max(1.0))
}

/// Turns the bits of scores into keys, which never fall as the bits rise.
struct KeyScale {
    middle: i32,
    /// Keys for each step, in units of 2⁻¹⁵.
    factor: i16,
}

impl KeyScale {
    /// The lowest bits, which no key tells apart.
    const STEP: i32 = 12;

    fn between([one, other]: [f32; 2]) -> Self {
        let steps = (one - other).abs() / (1 << Self::STEP) as f32;
        let factor = (KEYS_BETWEEN * 32768.0 / steps) as i16;
        Self { middle: (one.midpoint(other) as i32).max(0), factor: factor.max(128) }
    }

    fn estimate(&self, bits: f32) -> i32 {
        ((bits - self.middle as f32) * f32::from(self.factor) / (1 << (15 + Self::STEP)) as f32)
            as i32
    }

    #[inline]
    fn keys(&self, group: &[i32; LANES]) -> i8x64 {
        let (middle, factor) = (i32x8::splat(self.middle), i16x8::splat(self.factor));
        let eight = |bits: i32x8| {
            i16x8::from_i32x8_saturate((bits - middle) >> Self::STEP).mul_scale_round(factor)
        };
        let sixteen = |[a, b]: [i32x8; 2]| i8x16::from_i16x16_saturate(cast([eight(a), eight(b)]));
        let [a, b, c, d]: [[i32x8; 2]; 4] = cast(*group);
        cast([sixteen(a), sixteen(b), sixteen(c), sixteen(d)])
    }
}

/// The largest is the first.
fn nth_largest(values: &mut Vec<i32>, rank: usize) -> i32 {
    let count = values.len();
    if count > 48 {
        return *values.select_nth_unstable(count - rank).1;
    }
    // Among so few, counting is quicker than the wrong guesses of a sort's branches.
    values.resize(count.next_multiple_of(8), 0);
    let vectors = values.as_chunks::<8>().0;
    let mut best = i32x8::ZERO;
    for &own in vectors {
        let own = i32x8::from(own);
        let mut below = i32x8::ZERO;
        for &other in &values[..count] {
            below -= own.simd_gt(i32x8::splat(other));
        }
        best = best.max(own & below.simd_lt(i32x8::splat((count - rank + 1) as i32)));
    }
    best.reduce_max()
}
