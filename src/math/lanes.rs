//! Working on four values at once.

use wide::f64x4;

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
    coefficients.iter().rev().fold(f64x4::ZERO, |value, &coefficient| value * x + coefficient)
}
