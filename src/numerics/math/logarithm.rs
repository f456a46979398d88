//! Logarithms of many values at once. WebAssembly has no instruction for them.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};

use wide::{f64x4, u64x4};

/// Replaces each value by its base-2 logarithm, to within a few units in the last place.
///
/// Powers of two give exact results, and equal values give equal results wherever they stand.
pub fn log2_in_place(values: &mut [f64]) {
    let (chunks, rest) = values.as_chunks_mut::<4>();
    for chunk in chunks {
        *chunk = log2(*chunk);
    }
    let mut padded = [1.0; 4];
    padded[..rest.len()].copy_from_slice(rest);
    rest.copy_from_slice(&log2(padded)[..rest.len()]);
}

#[inline(always)]
fn log2(values: [f64; 4]) -> [f64; 4] {
    let lanes = f64x4::from_array(values);
    let mut logs = log2_of_normal(lanes).to_array();
    let is_normal =
        lanes.simd_ge(f64x4::splat(f64::MIN_POSITIVE)) & lanes.simd_le(f64x4::splat(f64::MAX));
    if !is_normal.all() {
        for (log, value) in logs.iter_mut().zip(values) {
            if !(f64::MIN_POSITIVE..=f64::MAX).contains(&value) {
                *log = value.log2();
            }
        }
    }
    logs
}

/// Writes x as m * 2^e with m within a factor sqrt(2) of 1, and sums the series
/// ln m = 2 (s + s^3/3 + s^5/5 + ...), where s = (m - 1) / (m + 1).
#[inline(always)]
pub(super) fn log2_of_normal(x: f64x4) -> f64x4 {
    const FRACTION_BITS: u32 = 52;
    /// A small whole number put into the low bits of this value adds to it exactly.
    const CARRIER: f64 = (1u64 << FRACTION_BITS) as f64;
    const EXPONENT_BIAS: f64 = 1023.0;

    let lowest = FRAC_1_SQRT_2.to_bits();
    let shifted = x.to_bits() + u64x4::splat(1f64.to_bits() - lowest);
    let exponent = f64x4::from_bits((shifted >> FRACTION_BITS) | u64x4::splat(CARRIER.to_bits()))
        - (CARRIER + EXPONENT_BIAS);
    let fraction = shifted & u64x4::splat((1 << FRACTION_BITS) - 1);
    let m = f64x4::from_bits(fraction + u64x4::splat(lowest));

    let s = (m - 1.0) / (m + 1.0);
    let s2 = s * s;
    let s4 = s2 * s2;
    // Two terms a step halve the chain of operations that wait for each other.
    let pair = |power: f64| s2 * (2.0 * LOG2_E / (power + 2.0)) + 2.0 * LOG2_E / power;
    let series =
        (((pair(17.0) * s4 + pair(13.0)) * s4 + pair(9.0)) * s4 + pair(5.0)) * s4 + pair(1.0);
    exponent + s * series
}
