//! Distribution functions for four values at once, good to about 1e-6 absolutely.
//!
//! That suits distances between distributions. For p-values, use [`super::tail`].

use std::f64::consts::TAU;

use wide::f64x4;

use super::lanes::{exp, ln, polynomial};
use super::special::ln_gamma;

/// From this shape on, the gamma law is near enough to the normal for an expansion around it.
const LARGE_SHAPE: f64 = 10.0;

#[inline]
pub fn normal(z: f64x4) -> f64x4 {
    normal_and_density(z).0
}

/// Abramowitz and Stegun, 26.2.17.
#[inline]
fn normal_and_density(z: f64x4) -> (f64x4, f64x4) {
    const MILLS_RATIO: [f64; 5] =
        [0.319381530, -0.356563782, 1.781477937, -1.821255978, 1.330274429];
    let size = z.abs();
    let density = exp(size * size * -0.5) * (1.0 / TAU.sqrt());
    let t = 1.0 / (size * 0.2316419 + 1.0);
    let tail = density * t * polynomial(&MILLS_RATIO, t);
    (z.simd_lt(f64x4::ZERO).select(tail, 1.0 - tail), density)
}

/// The distribution function of the gamma law with this `shape` and mean 1, for positive values.
pub fn gamma(shape: f64) -> impl Fn(f64x4) -> f64x4 {
    let ln_factorial = ln_gamma(shape + 1.0);
    move |x| {
        if shape < LARGE_SHAPE {
            gamma_by_series(shape, ln_factorial, x * shape)
        } else {
            gamma_near_normal(shape, x)
        }
    }
}

/// Abramowitz and Stegun, 6.5.29, for scale 1.
#[inline]
fn gamma_by_series(shape: f64, ln_factorial: f64, x: f64x4) -> f64x4 {
    // Under 1e-8 of the law lies beyond this, and the series would grow long.
    let x = x.fast_min(f64x4::splat(20.0 + 2.5 * shape));
    let mut term = exp(ln(x) * shape - x - ln_factorial);
    let (mut total, mut divisor) = (term, shape);
    loop {
        for _ in 0..4 {
            divisor += 1.0;
            term *= x * (1.0 / divisor);
            total += term;
        }
        if term.simd_gt(total * 1e-7).none() {
            return total;
        }
    }
}

/// Temme's (1979) uniform expansion, for mean 1.
#[inline]
fn gamma_near_normal(shape: f64, x: f64x4) -> f64x4 {
    const FIRST: [f64; 5] = [-1.0 / 3.0, 1.0 / 12.0, -2.0 / 135.0, 1.0 / 864.0, 1.0 / 2835.0];
    const SECOND: [f64; 3] = [-1.0 / 540.0, -1.0 / 288.0, 1.0 / 378.0];
    const THIRD: f64 = 25.0 / 6048.0;
    let (excess, root) = (x - 1.0, shape.sqrt());
    let eta = ((excess - ln(x)) * 2.0).abs().sqrt().copysign(excess);
    let (normal, density) = normal_and_density(eta * root);
    let later_terms = (polynomial(&SECOND, eta) + THIRD / shape) * (1.0 / shape);
    normal - density * (polynomial(&FIRST, eta) + later_terms) * (1.0 / root)
}
