//! Slices reduced to a number or two, four values at a time.

use std::f64::consts::LN_2;

use wide::{f64x4, u64x4};

use crate::math::lanes;
use crate::math::moments::add_lanes;

/// The least and the greatest of values that are not NaN.
pub fn extremes(values: &[f64]) -> [f64; 2] {
    let (chunks, rest) = values.as_chunks();
    let (mut least, mut most) = (f64x4::splat(f64::INFINITY), f64x4::splat(f64::NEG_INFINITY));
    let lanes = chunks.iter().map(|&chunk| f64x4::from(chunk));
    lanes.chain(rest.iter().map(|&value| f64x4::splat(value))).for_each(|lanes| {
        (least, most) = (least.fast_min(lanes), most.fast_max(lanes));
    });
    [
        least.to_array().into_iter().fold(f64::INFINITY, f64::min),
        most.to_array().into_iter().fold(f64::NEG_INFINITY, f64::max),
    ]
}

pub fn weighted_dot(weights: &[f64], left: &[f64], right: &[f64]) -> f64 {
    let [(weights, a), (left, b), (right, c)] = [weights, left, right].map(<[f64]>::as_chunks::<4>);
    let lanes = (weights.iter().zip(left).zip(right)).fold(f64x4::ZERO, |total, ((&a, &b), &c)| {
        total + f64x4::from(a) * f64x4::from(b) * f64x4::from(c)
    });
    a.iter().zip(b).zip(c).fold(add_lanes(lanes), |total, ((a, b), c)| total + a * b * c)
}

/// The sum of the logarithms of positive, normal values. Their exponents are added and their
/// significands multiplied, which takes one logarithm for as many as cannot overflow.
pub fn ln_of_product(values: &[f64]) -> f64 {
    let (significand, one) = (u64x4::splat((1 << 52) - 1), f64x4::ONE.to_bits());
    let ln_of_block = |block: &[[f64; 4]]| {
        let (mut exponents, mut products) = (u64x4::splat(0), f64x4::ONE);
        for bits in block.iter().map(|&chunk| f64x4::from(chunk).to_bits()) {
            exponents += bits >> 52u32;
            products *= f64x4::from_bits(bits & significand | one);
        }
        let exponent = exponents.to_array().iter().sum::<u64>() as f64;
        (exponent - 1023.0 * 4.0 * block.len() as f64) * LN_2 + add_lanes(lanes::ln(products))
    };
    let (chunks, rest) = values.as_chunks();
    chunks.chunks(1000).map(ln_of_block).chain(rest.iter().map(|value| value.ln())).sum()
}
