//! Patients in order of a value.

use std::ops::Range;

use super::sums::extremes;

/// The buffers for one ordering after another.
#[derive(Default)]
pub(super) struct Ranking {
    /// For each patient, which of 65,536 equal parts of the range holds the value.
    parts: Vec<[u8; 2]>,
    half_sorted: Vec<u32>,
    order: Vec<u32>,
    ties: Vec<Range<usize>>,
}

impl Ranking {
    /// A radix sort by parts of the range leaves few values to be compared. None is NaN.
    pub fn sort(&mut self, values: &[f64]) {
        self.sort_by_part(values);
        self.ties.clear();
        let (parts, order) = (&self.parts[..], &mut self.order[..]);
        let value = |at: &u32| values[*at as usize] + 0.0;
        let mut rank = 0;
        while let Some(skipped) = (order[rank..].windows(2))
            .position(|pair| parts[pair[0] as usize] == parts[pair[1] as usize])
        {
            rank += skipped;
            let part = parts[order[rank] as usize];
            let count = order[rank..].iter().take_while(|&&at| parts[at as usize] == part).count();
            let close = &mut order[rank..][..count];
            close.sort_unstable_by(|a, b| value(a).total_cmp(&value(b)).then(a.cmp(b)));
            for equal in close.chunk_by(|a, b| value(a) == value(b)) {
                if equal.len() > 1 {
                    self.ties.push(rank..rank + equal.len());
                }
                rank += equal.len();
            }
        }
    }

    /// The positions from the lowest value up. Those of equal values are in their own order.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// The stretches of the order in which several patients have the same value.
    pub fn ties(&self) -> impl Iterator<Item = Range<usize>> {
        self.ties.iter().cloned()
    }

    /// The positions of each distinct value, from the lowest up. `values` are those last sorted.
    pub fn runs(&self, values: &[f64]) -> impl Iterator<Item = &[u32]> {
        self.order.chunk_by(|&a, &b| values[a as usize] == values[b as usize])
    }

    fn sort_by_part(&mut self, values: &[f64]) {
        /// Adding this rounds to a whole number, and leaves it in the lowest bits.
        const ROUNDER: f64 = (1u64 << 52) as f64;
        let [least, most] = extremes(values);
        let scale = f64::from(u16::MAX) / (most - least);
        self.parts.clear();
        if scale.is_normal() {
            let part = |value: &f64| ((value - least) * scale + ROUNDER).to_bits() as u16;
            self.parts.extend(values.iter().map(|value| part(value).to_le_bytes()));
        }
        self.parts.resize(values.len(), [0; 2]);
        let mut next = [[0_u32; 2]; 256];
        for &[low, high] in &self.parts {
            next[usize::from(low)][0] += 1;
            next[usize::from(high)][1] += 1;
        }
        let mut total = [0; 2];
        for next in &mut next {
            (*next, total) = (total, [total[0] + next[0], total[1] + next[1]]);
        }
        self.half_sorted.resize(values.len(), 0);
        self.order.resize(values.len(), 0);
        let parts = &self.parts[..];
        let mut place = |at: u32, digit: usize, into: &mut [u32]| {
            let next = &mut next[usize::from(parts[at as usize][digit])][digit];
            into[*next as usize] = at;
            *next += 1;
        };
        let (half_sorted, order) = (&mut self.half_sorted[..], &mut self.order[..]);
        (0..parts.len()).for_each(|at| place(at as u32, 0, half_sorted));
        half_sorted.iter().for_each(|&at| place(at, 1, order));
    }
}
