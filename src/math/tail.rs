//! Tail probabilities, each computed directly so that small ones keep their digits.
//!
//! NaN, or degrees of freedom that are not positive, give NaN.

use std::f64::consts::SQRT_2;

use statrs::distribution::{DiscreteCDF, Hypergeometric};
use statrs::function::beta::checked_beta_reg;
use statrs::function::erf::{erfc, erfc_inv};
use statrs::function::gamma::checked_gamma_ur;

/// Beyond this the beta function loses more digits than the normal approximation does.
const MANY_DEGREES_OF_FREEDOM: f64 = 1e5;

/// P(Z > z) for a standard normal Z.
pub fn normal_upper(z: f64) -> f64 {
    0.5 * erfc(z / SQRT_2)
}

/// The z with P(Z < z) = `p`.
pub fn normal_quantile(p: f64) -> f64 {
    if (0.0..=1.0).contains(&p) { -SQRT_2 * erfc_inv(2.0 * p) } else { f64::NAN }
}

/// P(|T| > |t|) for Student's T. `df` may be fractional or infinite.
pub fn t_two_sided(t: f64, df: f64) -> f64 {
    let square = t * t;
    if t.is_nan() || df.is_nan() || df <= 0.0 {
        f64::NAN
    } else if df.is_infinite() || square.is_infinite() {
        2.0 * normal_upper(t.abs())
    } else if df > MANY_DEGREES_OF_FREEDOM {
        // The first two terms of Hill's (1970) expansion.
        let reduced = df - 0.5;
        let z = (reduced * (square / df).ln_1p()).sqrt();
        2.0 * normal_upper(z + z * (z * z + 3.0) / (48.0 * reduced * reduced))
    } else if square < df.min(1.0) {
        // Here p is large, and df / (df + t²) would round a small t away.
        1.0 - checked_beta_reg(0.5, df / 2.0, square / (df + square)).unwrap_or(f64::NAN)
    } else {
        checked_beta_reg(df / 2.0, 0.5, df / (df + square)).unwrap_or(f64::NAN)
    }
}

/// P(X > x) for a chi-square X.
pub fn chi_square_upper(x: f64, df: f64) -> f64 {
    if df.is_nan() || df <= 0.0 {
        f64::NAN
    } else if x <= 0.0 {
        1.0
    } else if x == f64::INFINITY {
        0.0
    } else {
        checked_gamma_ur(df / 2.0, x / 2.0).unwrap_or(f64::NAN)
    }
}

/// The chance of `hits` or more marked items among `draws` taken without replacement from a
/// `population` of which `marked` are marked.
pub fn hypergeometric_at_least(hits: usize, population: usize, marked: usize, draws: usize) -> f64 {
    match Hypergeometric::new(population as u64, marked as u64, draws as u64) {
        Ok(_) if hits == 0 => 1.0,
        Ok(law) => law.sf(hits as u64 - 1).min(1.0),
        Err(_) => f64::NAN,
    }
}

/// P(F > f) for Fisher's F. `df2` may be fractional or infinite.
pub fn f_upper(f: f64, df1: f64, df2: f64) -> f64 {
    if df2 > 10.0 * MANY_DEGREES_OF_FREEDOM {
        chi_square_upper(f * df1, df1)
    } else {
        checked_beta_reg(df2 / 2.0, df1 / 2.0, df2 / (df2 + df1 * f)).unwrap_or(f64::NAN)
    }
}
