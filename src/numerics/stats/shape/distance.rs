//! The Kolmogorov-Smirnov distance between a sample and a distribution function.

use wide::f64x4;

use crate::math::lanes;

/// The largest gap between `cdf` and the steps of the `sorted` values.
///
/// `cdf` is evaluated at every few values first. It never falls, so those bound the gaps between
/// them, and only the stretches that could hold the largest gap are evaluated in full.
#[inline]
pub fn kolmogorov_smirnov(
    sorted: &[f64],
    coarse: &mut Vec<f64>,
    cdf: impl Fn(f64x4) -> f64x4,
) -> f64 {
    let (count, last) = (sorted.len() as f64, sorted.len() - 1);
    // Gaps are measured in steps. A stretch holds whole vectors, and is short beside a usual gap.
    let stride = 4 * (count.sqrt() / 12.0).ceil() as usize + 1;
    let gap = |index: usize, height: f64| (height - (index as f64 + 0.5)).abs() + 0.5;
    let larger = |a: f64, b: f64| if b > a { b } else { a };
    let index_of = |knot: usize| (knot * stride).min(last);

    coarse.clear();
    coarse.extend((0..=last.div_ceil(stride)).map(|knot| sorted[index_of(knot)]));
    lanes::map_in_place(coarse, |x| cdf(x) * count);
    let mut largest = (coarse.iter().enumerate())
        .fold(0.0, |largest, (knot, &height)| larger(largest, gap(index_of(knot), height)));

    for (knot, heights) in coarse.windows(2).enumerate() {
        let (start, end) = (index_of(knot) + 1, index_of(knot + 1));
        if larger(end as f64 - heights[0], heights[1] - start as f64) <= largest {
            continue;
        }
        for first in (start..end).step_by(4) {
            let indices: [usize; 4] = std::array::from_fn(|lane| (first + lane).min(last));
            let heights = cdf(f64x4::from(indices.map(|index| sorted[index]))) * count;
            for (index, height) in indices.into_iter().zip(heights.to_array()) {
                largest = larger(largest, gap(index, height));
            }
        }
    }
    largest / count
}
