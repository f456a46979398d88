//! Where the windows lie. `times` are in ascending order throughout.

use std::ops::Range;

/// A block this small holds little of any trend, and still leaves many ways to shuffle it.
const SMALLEST_BLOCK: usize = 6;
const MOST_BLOCKS: usize = 20;

#[derive(Clone, Debug)]
pub struct Windows {
    /// The pairs of each window. Neither end ever moves back.
    pub pairs: Vec<Range<usize>>,
    /// The first and the last time of each window.
    pub spans: Vec<(f64, f64)>,
}

impl Windows {
    /// Each run of `size` pairs, widened to take in tied times. No window occurs twice.
    pub fn new(times: &[f64], size: usize) -> Self {
        let runs = times.windows(size.min(times.len()).max(1));
        let mut spans: Vec<(f64, f64)> = runs.map(|run| (run[0], run[run.len() - 1])).collect();
        spans.dedup();
        let inside = |&(from, to): &(f64, f64)| {
            times.partition_point(|&time| time < from)..times.partition_point(|&time| time <= to)
        };
        Self { pairs: spans.iter().map(inside).collect(), spans }
    }

    pub fn count(&self) -> usize {
        self.pairs.len()
    }

    /// The number of pairs in the fullest window.
    pub fn largest(&self) -> usize {
        self.pairs.iter().map(|pairs| pairs.len()).max().unwrap_or(0)
    }

    pub fn midpoints(&self) -> Vec<f64> {
        self.spans.iter().map(|(from, to)| from.midpoint(*to)).collect()
    }

    /// For each window, the pairs that leave and those that enter on the way from the one before.
    pub fn steps(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        self.pairs.iter().scan(0..0, |before, pairs| {
            let step = (before.start..pairs.start, before.end..pairs.end);
            *before = pairs.clone();
            Some(step)
        })
    }

    /// The window whose midpoint is nearest to `time`; of two, the earlier.
    pub fn nearest(&self, time: f64) -> usize {
        let distance = |window: usize| {
            let (from, to) = self.spans[window];
            (from.midpoint(to) - time).abs()
        };
        let above = self.spans.partition_point(|(from, to)| from.midpoint(*to) < time);
        let (below, above) = (above.saturating_sub(1), above.min(self.count() - 1));
        // The margin keeps a draw between rounded times from depending on their unit.
        if distance(above) < distance(below) * (1.0 - 1e-9) { above } else { below }
    }

    /// The length of time that is nearest to each window's midpoint; 1 if all times are equal.
    pub fn lengths(&self) -> Vec<f64> {
        let (first, last) = (self.spans[0].0, self.spans[self.count() - 1].1);
        if first == last {
            return vec![1.0];
        }
        let mut edges = vec![first];
        edges.extend(self.midpoints().windows(2).map(|two| two[0].midpoint(two[1])));
        edges.push(last);
        edges.windows(2).map(|two| two[1] - two[0]).collect()
    }
}

/// Each pair's block, of a few neighbours in time. Tied times share a block.
///
/// Labels that are shuffled within these blocks keep each stratum's distribution over time.
pub fn time_blocks(times: &[f64]) -> Vec<usize> {
    let size = SMALLEST_BLOCK.max(times.len() / MOST_BLOCKS);
    let (mut blocks, mut block, mut start) = (Vec::new(), 0, 0);
    for tied in times.chunk_by(|a, b| a == b) {
        if blocks.len() - start >= size && 2 * (times.len() - blocks.len()) >= size {
            (block, start) = (block + 1, blocks.len());
        }
        blocks.extend(tied.iter().map(|_| block));
    }
    blocks
}
