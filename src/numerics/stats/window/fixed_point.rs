//! Running sums in 32-bit whole numbers.
//!
//! They are as quick as single-precision floats, and exact: a window's sums do not depend on the
//! pairs that have passed through it. So a randomisation that leaves a window as it was ties with
//! the observed statistic to the last bit, as a permutation p-value needs.

use wide::bytemuck::{cast, cast_slice_mut};
use wide::{f32x16, i32x16};

use super::select::LANES;
use crate::error::{Result, try_with_capacity};
use crate::job::{Job, share_out};
use crate::math::Matrix;

/// The genes in one vector.
const WIDTH: usize = 16;
/// The genes whose centres and units are found together. No such block is only padding.
const SCALED_AT_ONCE: usize = 4 * LANES;
/// Adding this to a float from 0 to 2²² leaves the nearest whole number in its low bits.
const ROUNDER: f32 = (1 << 23) as f32;

/// Each value is its gene's centre plus a whole number, within ±`limit`, of the gene's unit.
pub struct FixedPoint {
    values: Vec<i32x16>,
    pub centres: Vec<f32x16>,
    pub units: Vec<f32x16>,
    limit: f32,
}

impl FixedPoint {
    /// For sums of up to `most` pairs. Unless `is_centred`, every centre is zero.
    pub fn new(values: &Matrix, most: usize, is_centred: bool, job: &Job) -> Result<Self> {
        let (pairs, genes) = (values.rows(), values.columns().next_multiple_of(LANES));
        let limit = f64::from(1 << (i32::MAX as usize / most).ilog2().min(22));
        let (mut centres, mut units) = (vec![0.0; genes], vec![0.0; genes]);
        let blocks = centres.chunks_mut(SCALED_AT_ONCE).zip(units.chunks_mut(SCALED_AT_ONCE));
        let scale = |(): &mut (), (block, (centres, units)): (usize, (&mut [f64], &mut [f64]))| {
            let rows = || (0..pairs).map(|pair| &values.row(pair)[block * SCALED_AT_ONCE..]);
            for row in rows().filter(|_| is_centred) {
                let share = 1.0 / pairs as f64;
                centres.iter_mut().zip(row).for_each(|(centre, value)| *centre += share * value);
            }
            for row in rows() {
                for ((unit, centre), value) in units.iter_mut().zip(&*centres).zip(row) {
                    let needed = (value - centre).abs() / limit;
                    *unit = if needed > *unit { needed } else { *unit };
                }
            }
            job.advance(0.0)
        };
        share_out(blocks.enumerate(), || (), scale)?;

        let mut whole = try_with_capacity(pairs * genes / WIDTH)?;
        whole.resize(pairs * genes / WIDTH, i32x16::ZERO);
        let convert = |_: &mut (), pair: usize, row: &mut [i32]| {
            for (gene, value) in values.row(pair).iter().enumerate() {
                row[gene] = ((value - centres[gene]) / units[gene]).round_ties_even() as i32;
            }
        };
        job.for_each_row(cast_slice_mut(&mut whole), genes, || (), convert)?;
        let vectors = |numbers: &[f64]| {
            let chunks = numbers.as_chunks::<WIDTH>().0.iter();
            chunks.map(|chunk| f32x16::from(chunk.map(|number| number as f32))).collect()
        };
        let (centres, units) = (vectors(&centres), vectors(&units));
        Ok(Self { values: whole, centres, units, limit: limit as f32 })
    }

    fn pair(&self, pair: usize) -> &[i32x16] {
        &self.values[pair * self.units.len()..][..self.units.len()]
    }
}

pub struct ExactSums<'a> {
    data: &'a FixedPoint,
    count: i32,
    values: Vec<i32x16>,
    /// Of each square divided by the limit. Empty if no variances are needed.
    squares: Vec<i32x16>,
}

impl<'a> ExactSums<'a> {
    pub fn new(data: &'a FixedPoint, with_variances: bool) -> Self {
        let values = vec![i32x16::ZERO; data.units.len()];
        let squares = if with_variances { values.clone() } else { Vec::new() };
        Self { data, count: 0, values, squares }
    }

    pub fn clear(&mut self) {
        self.count = 0;
        self.values.fill(i32x16::ZERO);
        self.squares.fill(i32x16::ZERO);
    }

    pub fn count(&self) -> usize {
        self.count as usize
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.values) + size_of_val(&*self.squares)
    }

    /// Takes one pair out and one in, each with whether its sign is flipped, and gives the
    /// [`ExactSums::means`] in the same pass. For sums without variances; all means must be taken.
    #[inline]
    pub fn exchange(
        &mut self,
        leaving: (usize, bool),
        entering: (usize, bool),
    ) -> impl Iterator<Item = f32x16> {
        let (out, into) = (negated_if(leaving.1), negated_if(entering.1));
        let both = self.data.pair(leaving.0).iter().zip(self.data.pair(entering.0));
        let share = f32x16::splat(1.0 / self.count as f32);
        self.values.iter_mut().zip(both).map(move |(sum, (&old, &new))| {
            *sum += into(new) - out(old);
            sum.round_float() * share
        })
    }

    /// Takes a pair in, or out if it `leaves`.
    pub fn change(&mut self, pair: usize, is_flipped: bool, leaves: bool) {
        let (signed, directed) = (negated_if(is_flipped != leaves), negated_if(leaves));
        let values = self.values.iter_mut().zip(self.data.pair(pair));
        self.count += if leaves { -1 } else { 1 };
        if self.squares.is_empty() {
            return values.for_each(|(sum, &value)| *sum += signed(value));
        }
        let (shrink, rounder) = (f32x16::splat(self.data.limit.recip()), f32x16::splat(ROUNDER));
        for ((sum, &value), squares) in values.zip(&mut self.squares) {
            let float = value.round_float();
            let rounded: i32x16 = cast(float * float * shrink + rounder);
            *sum += signed(value);
            *squares += directed(rounded - cast::<_, i32x16>(rounder));
        }
    }

    /// In units, from the centres.
    #[inline]
    pub fn means(&self) -> impl Iterator<Item = f32x16> {
        let share = f32x16::splat(1.0 / self.count as f32);
        self.values.iter().map(move |sum| sum.round_float() * share)
    }

    /// In squared units, and never less than the rounding can tell from zero.
    #[inline]
    pub fn variances(&self) -> impl Iterator<Item = f32x16> {
        let (count, limit) = (self.count as f32, f32x16::splat(self.data.limit));
        let [of_squares, of_sum] = [1.0, count].map(|n| f32x16::splat(1.0 / (n * (count - 1.0))));
        let of_squares = of_squares * limit;
        self.values.iter().zip(&self.squares).map(move |(sum, squares)| {
            let sum = sum.round_float();
            (squares.round_float() * of_squares - sum * sum * of_sum).fast_max(limit)
        })
    }
}

fn negated_if(holds: bool) -> impl Fn(i32x16) -> i32x16 {
    let mask = i32x16::splat(-i32::from(holds));
    move |value| (value ^ mask) - mask
}
