//! Working on four values at once.

use std::f64::consts::{LN_2, LOG2_E};

use wide::f64x4;

use super::logarithm::log2_of_normal;

/// The natural logarithm of positive, finite values above 1e-307.
///
/// This and [`exp`] leave out the special cases that take most of the time in `wide`'s own.
#[inline(always)]
pub fn ln(x: f64x4) -> f64x4 {
    log2_of_normal(x) * LN_2
}

/// The exponential of values up to 700, to 1e-9 relatively. Values below -100 count as -100.
#[inline(always)]
pub fn exp(x: f64x4) -> f64x4 {
    /// Adding this rounds to a whole number, and leaves its biased exponent in the lowest bits.
    const ROUNDER: f64 = (3u64 << 51) as f64 + 1023.0;
    let x = x.fast_max(f64x4::splat(-100.0));
    let rounded = x * LOG2_E + ROUNDER;
    let rest = x - (rounded - ROUNDER) * LN_2;
    let square = rest * rest;
    let even = polynomial(&[1.0, 1.0 / 2.0, 1.0 / 24.0, 1.0 / 720.0, 1.0 / 40320.0], square);
    let odd = polynomial(&[1.0, 1.0 / 6.0, 1.0 / 120.0, 1.0 / 5040.0], square);
    (even + odd * rest) * f64x4::from_bits(rounded.to_bits() << 52u32)
}

/// Replaces each value by `function` of it.
#[inline]
pub fn map_in_place(values: &mut [f64], function: impl Fn(f64x4) -> f64x4) {
    let (chunks, rest) = values.as_chunks_mut();
    for chunk in chunks {
        *chunk = function(f64x4::from(*chunk)).to_array();
    }
    if let Some(&filler) = rest.first() {
        let last = std::array::from_fn(|lane| *rest.get(lane).unwrap_or(&filler));
        let mapped = function(f64x4::from(last)).to_array();
        rest.iter_mut().zip(mapped).for_each(|(value, mapped)| *value = mapped);
    }
}

/// Replaces the contents of `into` by `function` of each of `values`.
#[inline]
pub fn map_into(values: &[f64], into: &mut Vec<f64>, function: impl Fn(f64x4) -> f64x4) {
    values.clone_into(into);
    map_in_place(into, function);
}

/// The polynomial with these `coefficients`, the constant first, at `x`.
#[inline]
pub fn polynomial(coefficients: &[f64], x: f64x4) -> f64x4 {
    let Some((&highest, lower)) = coefficients.split_last() else { return f64x4::ZERO };
    lower.iter().rev().fold(f64x4::splat(highest), |value, &coefficient| value * x + coefficient)
}

/// The logarithm of the gamma function of positive values, to 4e-8 absolutely.
#[inline(always)]
pub fn ln_gamma(x: f64x4) -> f64x4 {
    const HALF_LN_TAU: f64 = 0.918_938_533_204_672_7;
    let stirling = |x: f64x4| {
        let inverse = 1.0 / x;
        let series = polynomial(&[1.0 / 12.0, -1.0 / 360.0, 1.0 / 1260.0], inverse * inverse);
        (x - 0.5) * ln(x) - x + (series * inverse + HALF_LN_TAU)
    };
    let is_small = x.simd_lt(f64x4::splat(4.0));
    if is_small.none() {
        return stirling(x);
    }
    let stepped_over = (x * (x + 1.0)) * ((x + 2.0) * (x + 3.0));
    stirling(is_small.select(x + 4.0, x)) - (is_small & ln(stepped_over))
}
