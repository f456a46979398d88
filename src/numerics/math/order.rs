//! Sorting, quantiles and ranks. Only [`copy_present`] expects NaN.
//!
//! Each call of the standard sort with a closure of its own adds 5 to 15 kB to the module. So code
//! outside the hottest loops orders indices with [`ascending`], [`descending`] or [`arrange`].

use std::cmp::Ordering;

/// The indices from the smallest value to the largest, ties by index.
pub fn ascending(values: &[f64]) -> Vec<usize> {
    by_key(values.iter().map(|&value| whole_key(value)).collect())
}

/// The indices from the largest value to the smallest, ties by index.
pub fn descending(values: &[f64]) -> Vec<usize> {
    by_key(values.iter().map(|&value| !whole_key(value)).collect())
}

fn by_key(keys: Vec<i64>) -> Vec<usize> {
    let mut keyed: Vec<(i64, usize)> = keys.into_iter().zip(0..).collect();
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, index)| index).collect()
}

/// Sorts `indices`, and leaves those that `compare` finds equal in the order they came.
#[inline(never)]
pub fn arrange(indices: &mut [usize], compare: &dyn Fn(usize, usize) -> Ordering) {
    indices.sort_by(|&a, &b| compare(a, b));
}

/// Replaces the contents of `into` by those of `values` that are not missing.
pub fn copy_present(values: &[f64], into: &mut Vec<f64>) {
    into.clear();
    into.extend(values.iter().filter(|value| !value.is_nan()));
}

/// Sorts from small to large.
pub fn sort(values: &mut [f64]) {
    // Recoding each value once is cheaper than `total_cmp`, which recodes both at each comparison.
    flip_negatives(values);
    values.sort_unstable_by_key(|value| value.to_bits() as i64);
    flip_negatives(values);
}

/// Sorts `indices` and drops the repeats.
pub fn sort_distinct(indices: &mut Vec<usize>) {
    indices.sort_unstable();
    indices.dedup();
}

/// Doing it twice restores the values.
fn flip_negatives(values: &mut [f64]) {
    values.iter_mut().for_each(|value| *value = f64::from_bits(whole_key(*value) as u64));
}

/// An integer that orders as `total_cmp` orders the value.
#[inline]
fn whole_key(value: f64) -> i64 {
    let bits = value.to_bits() as i64;
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}

/// The quantile at `p` by linear interpolation: R's default, type 7. NaN if there are no values.
pub fn quantile(sorted: &[f64], p: f64) -> f64 {
    if sorted.is_empty() {
        return f64::NAN;
    }
    let position = p * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[position as usize], sorted[position.ceil() as usize]);
    let weight = position.fract();
    if below == above { below } else { (1.0 - weight) * below + weight * above }
}

/// The median, found by selection, which reorders `values`. NaN if there are none.
pub fn median(values: &mut [f64]) -> f64 {
    let count = values.len();
    if count == 0 {
        return f64::NAN;
    }
    let (below, &mut middle, _) = values.select_nth_unstable_by(count / 2, f64::total_cmp);
    if count % 2 == 1 {
        middle
    } else {
        below.iter().copied().fold(f64::NEG_INFINITY, f64::max).midpoint(middle)
    }
}

/// Writes each value's rank, from 1, to `ranks`; tied values share their mean rank.
///
/// Afterwards `order` holds the indices from the smallest value to the largest, ties by index.
pub fn average_ranks(values: &[f64], order: &mut Vec<u32>, ranks: &mut [f64]) {
    order.clear();
    order.extend(0..values.len() as u32);
    // Adding zero makes -0 and 0 the same value.
    let value = |index: u32| values[index as usize] + 0.0;
    order.sort_unstable_by(|&a, &b| value(a).total_cmp(&value(b)).then(a.cmp(&b)));
    let mut smaller = 0;
    for tied in order.chunk_by(|&a, &b| value(a) == value(b)) {
        let rank = smaller as f64 + (tied.len() + 1) as f64 / 2.0;
        tied.iter().for_each(|&index| ranks[index as usize] = rank);
        smaller += tied.len();
    }
}
