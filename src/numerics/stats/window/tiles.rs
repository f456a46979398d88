//! A few genes at a time, so that many randomisations work on values that stay in the cache.

use std::ops::Range;

use wide::f64x8;

use super::Arrangements;
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;

/// The genes in a tile.
pub const WIDTH: usize = 8;
/// Memory is read fastest in long runs, so this many tiles are copied together.
const COPIED_AT_ONCE: usize = 8;

/// `work(first_gene, tile)` for each tile in order. A tile has an entry for every pair, which is
/// zero outside `pairs` and past the last gene. Stops early if the `job` is cancelled.
pub fn for_each_tile(
    values: &Matrix,
    pairs: Range<usize>,
    job: &Job,
    work: &mut dyn FnMut(usize, &[f64x8]),
) {
    let (length, genes) = (values.rows(), values.columns());
    let mut tiles = vec![f64x8::ZERO; COPIED_AT_ONCE * length];
    for first in (0..genes).step_by(COPIED_AT_ONCE * WIDTH).take_while(|_| job.advance(0.0).is_ok())
    {
        let end = genes.min(first + COPIED_AT_ONCE * WIDTH);
        for pair in pairs.clone() {
            let (whole, rest) = values.row(pair)[first..end].as_chunks::<WIDTH>();
            for (tile, &own) in whole.iter().enumerate() {
                tiles[tile * length + pair] = own.into();
            }
            if !rest.is_empty() {
                let padded = std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(0.0));
                tiles[whole.len() * length + pair] = f64x8::from(padded);
            }
        }
        for (gene, tile) in (first..end).step_by(WIDTH).zip(tiles.chunks(length)) {
            work(gene, tile);
        }
    }
}

/// The numbers that `work` gives for the labels of each `size` arrangements, end to end.
pub fn in_batches(
    all: &Arrangements,
    size: usize,
    job: &Job,
    work: &(impl Fn(&[Vec<u32>]) -> Vec<f64> + Sync),
) -> Result<Vec<f64>> {
    let batches = job.map_blocks(all.count(), size, Vec::new, |batch, indices| {
        batch.resize(indices.len(), Vec::new());
        indices.zip(batch.iter_mut()).for_each(|(index, labels)| all.fill(index, job, labels));
        work(batch)
    })?;
    Ok(batches.concat())
}

/// The lanes whose bits are set.
pub fn lanes_of(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// The sums and the sums of squares of a tile's genes.
#[derive(Clone, Copy, Default)]
pub struct Sums {
    pub values: f64x8,
    squares: f64x8,
}

impl Sums {
    #[inline(always)]
    pub fn over(tile: &[f64x8], pairs: &[usize]) -> Self {
        let mut sums = Self::default();
        pairs.iter().for_each(|&pair| sums.change(tile[pair], 1.0));
        sums
    }

    /// Adds a pair if `sign` is 1, and takes it out if it is -1.
    #[inline(always)]
    pub fn change(&mut self, pair: f64x8, sign: f64) {
        let signed = pair * sign;
        self.values += signed;
        self.squares += signed * pair;
    }

    /// The means, and the sums of squares about them. `per_pair` is one over the number of pairs.
    #[inline(always)]
    pub fn centred(&self, per_pair: f64) -> (f64x8, f64x8) {
        let means = self.values * per_pair;
        (means, self.squares - self.values * means)
    }
}
