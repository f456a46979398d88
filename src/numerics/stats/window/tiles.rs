//! A few genes at a time, so that many randomisations work on values that stay in the cache.

use std::ops::Range;

use wide::f64x8;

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
                tiles[whole.len() * length + pair] = padded(rest);
            }
        }
        for (gene, tile) in (first..end).step_by(WIDTH).zip(tiles.chunks(length)) {
            work(gene, tile);
        }
    }
}

/// The genes that are too few to fill a tile, and zeros.
pub fn padded(genes: &[f64]) -> f64x8 {
    f64x8::from(std::array::from_fn(|lane| genes.get(lane).copied().unwrap_or(0.0)))
}
