//! Empirical Bayes moderation of variances (Smyth 2004), with an optional trend.

use crate::math::moments::mean;
use crate::math::order::median;
use crate::math::special::{digamma, inverse_trigamma, trigamma};
use crate::stats::spline::natural_spline;

/// Variances below this share of the median count as that share, so that zero has a logarithm.
const FLOOR: f64 = 1e-5;

/// The scaled inverse chi-square law that the genes' true variances are taken to follow.
#[derive(Clone, Debug)]
pub struct Prior {
    /// 0 if nothing can be borrowed, and infinite if all genes have the same true variance.
    pub df: f64,
    /// For each gene; all the same without a trend.
    pub variances: Vec<f64>,
}

impl Prior {
    /// Matches the mean and variance of the log variances, about a spline in `trend` if given.
    /// Genes without a variance take no part.
    pub fn fit(variances: &[f64], dfs: &[f64], trend: Option<&[f64]>) -> Self {
        let is_usable = |gene: &usize| dfs[*gene] > 1e-15 && variances[*gene].is_finite();
        let usable: Vec<usize> = (0..variances.len()).filter(is_usable).collect();
        let constant = |df, variance| Self { df, variances: vec![variance; variances.len()] };
        let mut floored: Vec<f64> = usable.iter().map(|&gene| variances[gene].max(0.0)).collect();
        if usable.len() < 2 {
            return constant(0.0, mean(&floored));
        }
        let typical = median(&mut floored.clone());
        let floor = FLOOR * if typical > 0.0 { typical } else { 1.0 };
        floored.iter_mut().for_each(|variance| *variance = variance.max(floor));

        let mut logs = vec![f64::NAN; variances.len()];
        let (mut noise, mut sampling) = (LogChiSquare::new(dfs[usable[0]]), 0.0);
        for (&gene, variance) in usable.iter().zip(&floored) {
            if dfs[gene] != noise.df {
                noise = LogChiSquare::new(dfs[gene]);
            }
            logs[gene] = variance.ln() - noise.mean;
            sampling += noise.variance;
        }
        let knots = 1 + [3, 6, 30].iter().filter(|&&needed| usable.len() >= needed).count();
        let curve = natural_spline(trend.unwrap_or(&logs), &logs, trend.map_or(1, |_| knots));

        let excess = curve.residual_variance - sampling / usable.len() as f64;
        let (df, shift) = if excess > 0.0 {
            let df = 2.0 * inverse_trigamma(excess);
            (df, LogChiSquare::new(df).mean)
        } else if curve.is_flat {
            return constant(f64::INFINITY, mean(&floored));
        } else {
            (f64::INFINITY, 0.0)
        };
        if curve.is_flat {
            return constant(df, (curve.fitted[0] + shift).exp());
        }
        Self { df, variances: curve.fitted.iter().map(|log| (log + shift).exp()).collect() }
    }

    /// The posterior variance of a gene whose own is `variance`, on `df` degrees of freedom.
    pub fn squeeze(&self, gene: usize, variance: f64, df: f64) -> f64 {
        if self.df.is_infinite() || df <= 0.0 {
            self.variances[gene]
        } else {
            (self.df * self.variances[gene] + df * variance) / (self.df + df)
        }
    }
}

/// The moments of the logarithm of a chi-square variable that is divided by its `df`.
pub(super) struct LogChiSquare {
    df: f64,
    pub mean: f64,
    variance: f64,
}

impl LogChiSquare {
    pub fn new(df: f64) -> Self {
        Self { df, mean: digamma(df / 2.0) - (df / 2.0).ln(), variance: trigamma(df / 2.0) }
    }
}
