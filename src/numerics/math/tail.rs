//! Tail probabilities, each computed directly so that small ones keep their digits.
//!
//! NaN, or degrees of freedom that are not positive, give NaN.

use std::f64::consts::SQRT_2;

use statrs::distribution::{DiscreteCDF, Hypergeometric};
use statrs::function::beta::checked_beta_reg;
use statrs::function::erf::{erfc, erfc_inv};
use statrs::function::gamma::{checked_gamma_ur, ln_gamma};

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

/// P(X < x) for a beta X.
pub fn beta_lower(a: f64, b: f64, x: f64) -> f64 {
    if a.min(b) < 5e3 {
        return checked_beta_reg(a, b, x).unwrap_or(f64::NAN);
    }
    // The continued fraction is too slow here, and Paulson's (1942) cube root nearly exact.
    let (root, first, second) =
        ((b * x / (a * (1.0 - x))).cbrt(), 1.0 / (9.0 * a), 1.0 / (9.0 * b));
    normal_upper((1.0 - first - (1.0 - second) * root) / (first + second * root * root).sqrt())
}

/// The tails of a gamma law with scale 1, as logarithms so that no outlier is too far out.
pub struct GammaTails {
    shape: f64,
    ln_gamma: f64,
}

impl GammaTails {
    pub fn new(shape: f64) -> Self {
        Self { shape, ln_gamma: ln_gamma(shape) }
    }

    /// The value with the same tail probability under `other` as `x` has under this law.
    pub fn same_quantile(&self, x: f64, other: &Self) -> f64 {
        if x <= 0.0 {
            return 0.0;
        }
        let is_upper = x >= self.shape;
        let (target, _) = self.ln_tail(x, is_upper);
        // Cube roots are nearly normal (Wilson and Hilferty 1931), which gives a close start.
        let mut quantile = x;
        if self.shape.min(other.shape) > 1.0 {
            let centre = |shape: f64| 1.0 - 1.0 / (9.0 * shape);
            let excess = (x / self.shape).cbrt() - centre(self.shape);
            let root = centre(other.shape) + excess * (self.shape / other.shape).sqrt();
            quantile = other.shape * root.max(0.1).powi(3);
        }
        // Newton's method: both log tails are concave in ln x, so it cannot cycle.
        for _ in 0..100 {
            let (ln_tail, slope) = other.ln_tail(quantile, is_upper);
            let step = ((target - ln_tail) / slope).clamp(-5.0, 2.0);
            quantile *= step.exp();
            if step.abs() < 1e-5 || quantile < 1e-30 {
                break;
            }
        }
        quantile
    }

    /// The logarithm of one tail, and its derivative with respect to ln x.
    fn ln_tail(&self, x: f64, is_upper: bool) -> (f64, f64) {
        let ln_density = self.shape * x.ln() - x - self.ln_gamma;
        let is_beyond = x > self.shape + 1.0;
        let ratio = if is_beyond { self.upper_ratio(x) } else { self.lower_ratio(x) };
        let sign = if is_upper { -1.0 } else { 1.0 };
        if is_beyond == is_upper {
            return (ln_density + ratio.ln(), sign / ratio);
        }
        let density = ln_density.exp();
        let tail = (1.0 - density * ratio).max(1e-16);
        (tail.ln(), sign * density / tail)
    }

    /// The lower tail over x times the density: Abramowitz and Stegun, 6.5.29.
    fn lower_ratio(&self, x: f64) -> f64 {
        let (mut divisor, mut term, mut total) = (self.shape, 1.0, 1.0);
        while term > 1e-14 * total {
            divisor += 1.0;
            term *= x / divisor;
            total += term;
        }
        total / self.shape
    }

    /// The same for the upper tail: Legendre's continued fraction, summed by Steed's method.
    fn upper_ratio(&self, x: f64) -> f64 {
        let mut divisor = x + 1.0 - self.shape;
        let (mut index, mut ratio) = (0.0, divisor.recip());
        let (mut term, mut total) = (ratio, ratio);
        while term.abs() > 1e-14 * total {
            index += 1.0;
            divisor += 2.0;
            ratio = (divisor + index * (self.shape - index) * ratio).recip();
            term *= divisor * ratio - 1.0;
            total += term;
        }
        total
    }
}
