//! The gamma function's logarithm and its derivatives, for positive arguments.

pub use statrs::function::gamma::{digamma, ln_gamma};

/// From here on the asymptotic series is good to the last digit or two.
const SERIES_FROM: f64 = 15.0;

/// The derivative of [`digamma`].
pub fn trigamma(mut x: f64) -> f64 {
    if x <= 0.0 {
        return f64::NAN;
    }
    let mut stepped_over = 0.0;
    while x < SERIES_FROM {
        stepped_over += 1.0 / (x * x);
        x += 1.0;
    }
    let bernoulli = [1.0, 1.0 / 6.0, -1.0 / 30.0, 1.0 / 42.0, -1.0 / 30.0, 5.0 / 66.0];
    let inverse_square = 1.0 / (x * x);
    stepped_over + 0.5 * inverse_square + polynomial(&bernoulli, inverse_square) / x
}

/// The polynomial with these `coefficients`, the constant first, at `x`.
pub fn polynomial(coefficients: &[f64], x: f64) -> f64 {
    coefficients.iter().rev().fold(0.0, |value, coefficient| value * x + coefficient)
}

/// The x at which [`trigamma`] is `y`, which is positive.
pub fn inverse_trigamma(y: f64) -> f64 {
    // The reciprocal is nearly a straight line, on which secants close in within a few steps.
    let miss = |x: f64| trigamma(x).recip() - y.recip();
    let mut x = if y > 1.0 { y.sqrt().recip() } else { 0.5 + y.recip() };
    let mut previous = 1.01 * x;
    for _ in 0..50 {
        let step = miss(x) * (x - previous) / (miss(x) - miss(previous));
        if !step.is_finite() || step.abs() < 1e-14 * x {
            break;
        }
        (previous, x) = (x, x - step);
    }
    x
}
