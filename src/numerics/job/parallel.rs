//! Parallel loops with progress and cancellation.
//!
//! Work is cut into blocks by its size alone and collected in order, so results do not depend on
//! the number of threads. Each loop hands out `scratch` to be reused, because allocation in
//! WebAssembly takes one global lock and can make two threads slower than one.

use std::ops::Range;

use super::{Job, share_out};
use crate::error::Result;

/// Enough blocks for smooth progress and a prompt cancel, few enough to cost nothing.
const BLOCKS: usize = 512;

fn block_length(count: usize) -> usize {
    count.div_ceil(BLOCKS).max(1)
}

impl Job<'_> {
    /// `work(scratch, index)` for every index below `count`, in order.
    pub fn map<S, T: Send>(
        &self,
        count: usize,
        scratch: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, usize) -> T + Sync,
    ) -> Result<Vec<T>> {
        let blocks = self.map_blocks(count, block_length(count), scratch, |scratch, block| {
            block.map(|index| work(scratch, index)).collect::<Vec<T>>()
        })?;
        let mut results = Vec::with_capacity(count);
        blocks.into_iter().for_each(|mut block| results.append(&mut block));
        Ok(results)
    }

    /// `work(scratch, indices)` for consecutive blocks of `length` indices, in order.
    ///
    /// Add up the results in that order to get a sum that is the same on any number of threads.
    pub fn map_blocks<S, T: Send>(
        &self,
        count: usize,
        length: usize,
        scratch: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, Range<usize>) -> T + Sync,
    ) -> Result<Vec<T>> {
        let mut results: Vec<Option<T>> = (0..count.div_ceil(length)).map(|_| None).collect();
        share_out(results.iter_mut().enumerate(), scratch, |scratch, (block, result)| {
            let indices = block * length..count.min((block + 1) * length);
            let fraction = indices.len() as f64 / count as f64;
            *result = Some(work(scratch, indices));
            self.advance(fraction)
        })?;
        Ok(results.into_iter().flatten().collect())
    }

    /// `work(scratch, index, row)` for every row of `width` values, which it may change.
    pub fn for_each_row<S, T: Send>(
        &self,
        values: &mut [T],
        width: usize,
        scratch: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, usize, &mut [T]) + Sync,
    ) -> Result<()> {
        if values.is_empty() {
            return self.advance(1.0);
        }
        let total = values.len() as f64;
        let length = block_length(values.len() / width);
        let blocks = values.chunks_mut(length * width).enumerate();
        share_out(blocks, scratch, |scratch, (block, rows)| {
            for (offset, row) in rows.chunks_exact_mut(width).enumerate() {
                work(scratch, block * length + offset, row);
            }
            self.advance(rows.len() as f64 / total)
        })
    }
}
