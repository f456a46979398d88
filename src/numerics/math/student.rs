//! The logarithm of Student's distribution function, for many values at one degree of freedom.
//!
//! All that depends on the degrees of freedom alone is worked out once, which leaves no division
//! in the loops.

use std::f64::consts::{PI, TAU};

use super::special::{ln_gamma, polynomial};
use super::tail::normal_upper;

const TERMS: usize = 96;
const PRECISION: f64 = 1e-15;
/// Up to this square, a lower tail that is found by subtraction keeps twelve digits.
const SERIES_UP_TO: f64 = 9.0;

pub struct Student {
    df: f64,
    ln_peak: f64,
    series_ratios: [f64; TERMS],
    fraction_terms: [f64; TERMS],
}

impl Student {
    /// `df` is positive, and may be infinite.
    pub fn new(df: f64) -> Self {
        let half = df / 2.0;
        Self {
            df,
            ln_peak: ln_gamma_half_step(half) - 0.5 * (PI * df).ln(),
            series_ratios: std::array::from_fn(|k| (half + 0.5 + k as f64) / (1.5 + k as f64)),
            // Abramowitz and Stegun, 26.5.8.
            fraction_terms: std::array::from_fn(|index| {
                let (order, k) = (index as f64 + 1.0, index.div_ceil(2) as f64);
                let above =
                    if index % 2 == 0 { -(half + k) * (half + 0.5 + k) } else { k * (0.5 - k) };
                above / ((half + order - 1.0) * (half + order))
            }),
        }
    }

    /// ln P(T < x), and its derivative.
    pub fn ln_lower(&self, x: f64) -> (f64, f64) {
        if self.df.is_infinite() {
            return ln_normal_lower(x);
        }
        let square = x * x;
        let ln_density = self.ln_peak - 0.5 * (self.df + 1.0) * (square / self.df).ln_1p();
        let density = ln_density.exp();
        let lower = if square < SERIES_UP_TO.min(self.df) {
            0.5 + x * density * self.series(square / (self.df + square))
        } else {
            let tail_ratio = x.abs() / self.df * self.fraction(self.df / (self.df + square));
            if x < 0.0 {
                return (ln_density + tail_ratio.ln(), tail_ratio.recip());
            }
            1.0 - density * tail_ratio
        };
        (lower.ln(), density / lower)
    }

    /// Abramowitz and Stegun, 26.5.4.
    fn series(&self, share: f64) -> f64 {
        let (mut term, mut total) = (1.0, 1.0);
        for [first, second] in self.series_ratios.as_chunks().0 {
            let between = term * (first * share);
            term = between * (second * share);
            total += between + term;
            if term < PRECISION * total {
                break;
            }
        }
        total
    }

    /// The continued fraction, as the ratio of two recurrences.
    fn fraction(&self, share: f64) -> f64 {
        let (mut above, mut below) = ([0.0, 1.0], [1.0, 1.0]);
        for [odd, even] in self.fraction_terms.as_chunks().0 {
            let two_steps = |[earlier, latest]: [f64; 2]| {
                let between = latest + odd * share * earlier;
                [between, between + even * share * latest]
            };
            let (next_above, next_below) = (two_steps(above), two_steps(below));
            let (new, old) = (next_above[1] * below[1], above[1] * next_below[1]);
            // Many degrees of freedom make both recurrences shrink fast.
            let rescale = if next_below[1] < 1e-100 { 1e100 } else { 1.0 };
            (above, below) = (next_above.map(|v| v * rescale), next_below.map(|v| v * rescale));
            if (new - old).abs() < 10.0 * PRECISION * new {
                break;
            }
        }
        above[1] / below[1]
    }
}

/// ln Γ(x + ½) - ln Γ(x), without the cancellation that large values would bring.
fn ln_gamma_half_step(x: f64) -> f64 {
    if x < 50.0 {
        return ln_gamma(x + 0.5) - ln_gamma(x);
    }
    0.5 * x.ln() + polynomial(&[-1.0 / 8.0, 1.0 / 192.0, -1.0 / 640.0], (x * x).recip()) / x
}

fn ln_normal_lower(x: f64) -> (f64, f64) {
    let ln_density = -0.5 * (x * x + TAU.ln());
    if x < -30.0 {
        let ratio = polynomial(&[1.0, -1.0, 3.0, -15.0, 105.0], (x * x).recip()) / -x;
        return (ln_density + ratio.ln(), ratio.recip());
    }
    let lower = normal_upper(-x);
    (lower.ln(), ln_density.exp() / lower)
}
