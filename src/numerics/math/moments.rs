//! Sums and moments of slices without missing values.
//!
//! Every sum runs in the same four lanes on every platform, so its rounding never varies.

use wide::f64x4;

pub fn sum(values: &[f64]) -> f64 {
    let [total] = sum_terms(values, 0.0, |x| [x]);
    total
}

/// NaN if there are no values.
pub fn mean(values: &[f64]) -> f64 {
    sum(values) / values.len() as f64
}

/// With divisor n - 1. NaN for fewer than two values, and exactly 0 if all are equal.
pub fn variance(values: &[f64]) -> f64 {
    let (count, centre) = (values.len() as f64, mean(values));
    let [drift, squares] = sum_terms(values, centre, |x| [x, x * x]);
    // The drift is the rounding error of the mean.
    let variance = (squares - drift * (drift / count)) / (count - 1.0);
    if variance < 0.0 { 0.0 } else { variance }
}

/// Skewness and excess kurtosis, from moments with divisor n. Both are 0 for a normal law.
pub fn skewness_and_kurtosis(values: &[f64]) -> (f64, f64) {
    let powers = sum_terms(values, mean(values), |x| [x * x, x * x * x, (x * x) * (x * x)]);
    let [second, third, fourth] = powers.map(|total| total / values.len() as f64);
    (third / (second * second.sqrt()), fourth / (second * second) - 3.0)
}

pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    assert_eq!(left.len(), right.len());
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks(), right.as_chunks());
    let lanes = (left.iter().zip(right))
        .fold(f64x4::ZERO, |total, (&a, &b)| total + f64x4::from(a) * f64x4::from(b));
    left_rest.iter().zip(right_rest).fold(add_lanes(lanes), |total, (a, b)| total + a * b)
}

/// The sums of `terms(value - centre)`. The terms of zero must be zero.
#[inline]
pub fn sum_terms<const N: usize>(
    values: &[f64],
    centre: f64,
    terms: impl Fn(f64x4) -> [f64x4; N],
) -> [f64; N] {
    let (chunks, rest) = values.as_chunks();
    let last = std::array::from_fn(|lane| rest.get(lane).map_or(0.0, |value| value - centre));
    let mut totals = terms(f64x4::from(last));
    for &chunk in chunks {
        let terms = terms(f64x4::from(chunk) - centre);
        totals = std::array::from_fn(|index| totals[index] + terms[index]);
    }
    totals.map(add_lanes)
}

/// `reduce_add` would do, but its order depends on the instruction set.
pub fn add_lanes(lanes: f64x4) -> f64 {
    let [a, b, c, d] = lanes.to_array();
    (a + c) + (b + d)
}

/// The dot product of each of `vectors` with `values`. Four at a time share their reads of it.
pub fn dots(vectors: &[Vec<f64>], values: &[f64], into: &mut [f64]) {
    let ((chunks, rest), (fours, others)) = (values.as_chunks(), vectors.as_chunks::<4>());
    let (into_fours, into_others) = into.as_chunks_mut::<4>();
    for (four, into) in fours.iter().zip(into_fours) {
        let [a, b, c, d] = four.each_ref().map(|vector| &vector.as_chunks().0[..chunks.len()]);
        let mut totals = [f64x4::ZERO; 4];
        for (at, &chunk) in chunks.iter().enumerate() {
            let parts = [a[at], b[at], c[at], d[at]];
            for (total, part) in totals.iter_mut().zip(parts) {
                *total += f64x4::from(part) * f64x4::from(chunk);
            }
        }
        for ((into, total), vector) in into.iter_mut().zip(totals).zip(four) {
            *into = add_lanes(total) + dot(&vector[4 * chunks.len()..], rest);
        }
    }
    others.iter().zip(into_others).for_each(|(vector, into)| *into = dot(vector, values));
}
