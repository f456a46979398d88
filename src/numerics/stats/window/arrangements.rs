//! The randomisations behind each test. An arrangement gives every pair a label.

use rand::RngExt;

use crate::error::{Result, try_with_capacity};
use crate::job::{Job, share_out};
use crate::math::order::arrange;

/// Arrangement 0 is the observed one.
#[derive(Clone, Debug)]
pub struct Arrangements {
    observed: Vec<u32>,
    others: Others,
    draws: usize,
    is_complete: bool,
}

#[derive(Clone, Debug)]
enum Others {
    Listed(Vec<Vec<u32>>),
    Flipped,
    /// Labels change places within each of these blocks of pairs.
    Shuffled(Vec<Vec<usize>>),
}

impl Arrangements {
    /// Random `draws` that were made elsewhere.
    pub fn listed(observed: Vec<u32>, draws: Vec<Vec<u32>>) -> Self {
        Self { observed, draws: draws.len(), others: Others::Listed(draws), is_complete: false }
    }

    /// The label 1 swaps a pair's case and control. If `draws` can cover every way, it does.
    pub fn flips(pairs: usize, draws: usize) -> Self {
        let observed = vec![0; pairs];
        // Swapping all pairs changes no statistic, so the last pair can stay as it is.
        let ways = 1_usize.checked_shl(pairs.saturating_sub(1) as u32);
        match ways.filter(|&ways| ways <= draws + 1) {
            Some(ways) => {
                let bits = |way: usize| (0..pairs).map(|pair| (way >> pair) as u32 & 1).collect();
                Self { is_complete: true, ..Self::listed(observed, (1..ways).map(bits).collect()) }
            }
            None => Self { observed, others: Others::Flipped, draws, is_complete: false },
        }
    }

    /// Shuffles labels among the pairs that have the same `block`; a pair with none keeps its own.
    /// If `draws` can cover every way, it does.
    pub fn shuffles(
        observed: Vec<u32>,
        draws: usize,
        block: &dyn Fn(usize) -> Option<[usize; 3]>,
    ) -> Self {
        let mut pairs: Vec<usize> = (0..observed.len()).filter(|&at| block(at).is_some()).collect();
        arrange(&mut pairs, &|a, b| block(a).cmp(&block(b)));
        let blocks: Vec<Vec<usize>> =
            pairs.chunk_by(|&a, &b| block(a) == block(b)).map(Vec::from).collect();
        let ways: f64 = blocks.iter().map(|block| orderings(&observed, block)).product();
        if ways.round() > (draws + 1) as f64 {
            return Self { observed, others: Others::Shuffled(blocks), draws, is_complete: false };
        }
        // An odometer with a wheel for each block, which goes round once.
        let (mut labels, mut all) = (observed.clone(), Vec::new());
        loop {
            let _ = blocks.iter().any(|block| next_ordering(&mut labels, block));
            if labels == observed {
                return Self { is_complete: true, ..Self::listed(observed, all) };
            }
            all.push(labels.clone());
        }
    }

    /// The label 1 marks `size` of the pairs that have `stratum` in `strata`; at first the earliest.
    pub fn subsamples(strata: &[u32], stratum: u32, size: usize, draws: usize) -> Self {
        let mut first = vec![0; strata.len()];
        let members = first.iter_mut().zip(strata).filter(|(_, own)| **own == stratum);
        members.take(size).for_each(|(label, _)| *label = 1);
        Self::shuffles(first, draws, &|pair| (strata[pair] == stratum).then_some([0; 3]))
    }

    pub fn observed(&self) -> &[u32] {
        &self.observed
    }

    /// With the observed one.
    pub fn count(&self) -> usize {
        self.draws + 1
    }

    /// Whether these are all the arrangements that there are.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// A row of `width` statistics for each arrangement, which start as NaN.
    ///
    /// `work(scratch, labels, rows, job)` fills the rows of up to `batch` arrangements at a time, and
    /// reports its progress on a job of its own.
    pub(super) fn tabulate<S, T: From<f32> + Clone + Send>(
        &self,
        batch: usize,
        width: usize,
        job: &Job,
        scratch: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &[Vec<u32>], &mut [T], &Job) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        let length = width.saturating_mul(self.count());
        let mut table = try_with_capacity(length)?;
        table.resize(length, T::from(f32::NAN));
        let batches = table.chunks_mut(batch * width).enumerate();
        let scratch = || (vec![Vec::new(); batch], scratch());
        share_out(batches, scratch, |(labels, scratch), (number, rows)| {
            let labels = &mut labels[..rows.len() / width];
            (number * batch..)
                .zip(&mut *labels)
                .for_each(|(index, own)| self.fill(index, job, own));
            work(scratch, labels, rows, &job.part(labels.len() as f64 / self.count() as f64))
        })?;
        Ok(table)
    }

    /// Replaces the contents of `labels` by arrangement `index`.
    pub fn fill(&self, index: usize, job: &Job, labels: &mut Vec<u32>) {
        labels.clone_from(&self.observed);
        if index == 0 {
            return;
        }
        let mut random = job.random("arrangement of pairs", index as u64);
        match &self.others {
            Others::Listed(draws) => labels.copy_from_slice(&draws[index - 1]),
            Others::Flipped => labels.fill_with(|| random.random::<bool>().into()),
            Others::Shuffled(blocks) => {
                for block in blocks {
                    for last in 1..block.len() {
                        let other = random.random_range(0..=last as u32) as usize;
                        labels.swap(block[last], block[other]);
                    }
                }
            }
        }
    }
}

/// The number of different orders of a block's labels.
fn orderings(labels: &[u32], block: &[usize]) -> f64 {
    let mut sorted: Vec<u32> = block.iter().map(|&pair| labels[pair]).collect();
    sorted.sort_unstable();
    let repeats = sorted.chunk_by(|a, b| a == b).flat_map(|same| 1..=same.len());
    repeats.enumerate().map(|(placed, repeat)| (placed + 1) as f64 / repeat as f64).product()
}

/// Moves a block's labels on in dictionary order. False if that took them from last to first.
fn next_ordering(labels: &mut [u32], block: &[usize]) -> bool {
    let rise = block.windows(2).rposition(|two| labels[two[0]] < labels[two[1]]);
    let tail = &block[rise.map_or(0, |rise| rise + 1)..];
    for (&front, &back) in tail.iter().zip(tail.iter().rev()).take(tail.len() / 2) {
        labels.swap(front, back);
    }
    let Some(pivot) = rise.map(|rise| block[rise]) else { return false };
    let larger = tail.partition_point(|&pair| labels[pair] <= labels[pivot]);
    labels.swap(pivot, tail[larger]);
    true
}
