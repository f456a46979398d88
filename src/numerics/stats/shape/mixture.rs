//! Two normal modes with one spread, and the bimodality index (Wang et al. 2009).

use std::f64::consts::TAU;

use wide::f64x4;

use super::BIMODAL_INDEX;
use super::curve::{invert, normal_density};
use crate::math::tail::normal_upper;
use crate::math::{lanes, moments, order};

/// On the relative change of the log-likelihood. The likelihood of a gene with one mode is so
/// flat that its index depends on where the search stops, and the cut-off of 1.1 was set with this.
const TOLERANCE: f64 = 1e-5;
const MOST_STEPS: usize = 2000;

/// In standard deviations of the gene.
const BIN_WIDTH: f64 = 0.35;

/// As a share of the gene's variance. It keeps the index of a gene with two values finite.
const SMALLEST_VARIANCE: f64 = 1e-8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mixture {
    pub low_mean: f64,
    pub high_mean: f64,
    pub sd: f64,
    /// The share of samples in the higher mode.
    pub high_share: f64,
    pub log_likelihood: f64,
}

impl Mixture {
    pub fn bimodality_index(&self) -> f64 {
        let balance = (self.high_share * (1.0 - self.high_share)).sqrt();
        balance * (self.high_mean - self.low_mean) / self.sd
    }

    /// The value above which a sample more likely belongs to the higher mode.
    pub fn cut(&self) -> f64 {
        let log_odds = (self.high_share / (1.0 - self.high_share)).ln();
        self.low_mean.midpoint(self.high_mean)
            - self.sd * self.sd * log_odds / (self.high_mean - self.low_mean)
    }

    pub fn density(&self, x: f64) -> f64 {
        self.weigh(x, |z| normal_density(z, self.sd))
    }

    pub fn quantile(&self, p: f64) -> f64 {
        let (low, high) = (self.low_mean - 8.0 * self.sd, self.high_mean + 8.0 * self.sd);
        invert(|x| self.weigh(x, |z| normal_upper(-z)), p, low, high)
    }

    fn weigh(&self, x: f64, of_mode: impl Fn(f64) -> f64) -> f64 {
        (1.0 - self.high_share) * of_mode((x - self.low_mean) / self.sd)
            + self.high_share * of_mode((x - self.high_mean) / self.sd)
    }
}

/// Fits by expectation-maximisation, on a few dozen weighted points that stand in for the values.
#[derive(Default)]
pub(super) struct MixtureFitter {
    /// Standardised, and padded to whole vectors.
    points: Vec<f64>,
    /// The share of the values that each point stands for.
    weights: Vec<f64>,
}

/// The higher mode's share of standardised values and of their mean. All else follows from these.
#[derive(Clone, Copy)]
struct HighMode {
    share: f64,
    moment: f64,
}

impl HighMode {
    /// The two means and the common variance.
    fn parameters(self) -> (f64, f64, f64) {
        let (low, high) = (-self.moment / (1.0 - self.share), self.moment / self.share);
        (low, high, (1.0 + low * high).max(SMALLEST_VARIANCE))
    }
}

impl MixtureFitter {
    /// Starts from a split at the median. `sd` has divisor n and is not zero.
    pub fn fit(&mut self, sorted: &[f64], mean: f64, sd: f64) -> Mixture {
        self.condense(sorted, mean, sd);
        let (count, median) = (sorted.len() as f64, order::quantile(sorted, 0.5));
        let high = &sorted[sorted.partition_point(|&x| x < median || x == sorted[0])..];
        let share = high.len() as f64 / count;
        let mut mode = HighMode { share, moment: share * (moments::mean(high) - mean) / sd };

        let (log_sd, mut log_likelihood) = (sd.ln(), f64::NEG_INFINITY);
        for _ in 0..MOST_STEPS {
            let (next, mean_log_density) = self.step(mode);
            let previous = log_likelihood;
            (mode, log_likelihood) = (next, count * (mean_log_density - log_sd));
            if log_likelihood - previous <= TOLERANCE * (1.0 + log_likelihood.abs()) {
                break;
            }
        }
        let (low, high, variance) = mode.parameters();
        Mixture {
            low_mean: mean + sd * low,
            high_mean: mean + sd * high,
            sd: sd * variance.sqrt(),
            high_share: mode.share,
            log_likelihood,
        }
    }

    /// The lowest and highest cut of any mixture that [`Self::fit`] could reach with a bimodal
    /// index. `None` if it could reach none.
    ///
    /// Such an index needs modes that explain a share `B` of the variance, and a mode of a given
    /// share explains most if it takes the outermost points. That bounds the shares `p` and `q` of
    /// the high and the low mode. As `ln(q / p) <= (q - p) / √(pq)` and `B <= 1`, the standardised
    /// cut is then at most `(q - p) (1 / (2 √(pq)) + (1 - B) / √B)`, which falls as `p` rises.
    pub fn cut_bounds(&mut self, sorted: &[f64], mean: f64, sd: f64) -> Option<[f64; 2]> {
        const SQUARE: f64 = BIMODAL_INDEX * BIMODAL_INDEX;
        const EXPLAINED: f64 = SQUARE / (1.0 + SQUARE) - 1e-6;
        self.condense(sorted, mean, sd);
        // Between two points, the low mode's moment comes closest to enough at one of the ends.
        let (mut share, mut moment, mut low_shares) = (0.0, 0.0, None);
        let mut was_enough = false;
        for (&z, &weight) in self.points.iter().zip(&self.weights) {
            let before = share;
            (share, moment) = (share + weight, moment + weight * z);
            let is_enough =
                share < 1.0 - 1e-9 && moment * moment > EXPLAINED * share * (1.0 - share);
            if is_enough || was_enough {
                low_shares.get_or_insert([before, share])[1] = share;
            }
            was_enough = is_enough;
        }
        let reach = |smaller: f64| {
            let p = smaller.clamp(0.0, 0.5);
            let factor = 0.5 / (p * (1.0 - p)).sqrt() + (1.0 - EXPLAINED) / EXPLAINED.sqrt();
            sd * (1.0 - 2.0 * p) * factor
        };
        low_shares.map(|[least, most]: [f64; 2]| [mean - reach(least), mean + reach(1.0 - most)])
    }

    /// Replaces each narrow bin of values by the two points that have the same first three
    /// moments (Gauss's rule), so that sums of smooth functions err only in the fourth order.
    fn condense(&mut self, sorted: &[f64], mean: f64, sd: f64) {
        self.points.clear();
        self.weights.clear();
        let mut rest = sorted;
        while let Some(&first) = rest.first() {
            let bin;
            (bin, rest) = rest.split_at(rest.partition_point(|&x| x - first <= BIN_WIDTH * sd));
            let sums = moments::sum_terms(bin, first, |x| [x, x * x, x * x * x]);
            let [centre, second, third] = sums.map(|sum| sum / bin.len() as f64);
            let variance = second - centre * centre;
            let mut add = |offset: f64, share: f64| {
                self.points.push((first - mean + centre + offset) / sd);
                self.weights.push(share * bin.len() as f64 / sorted.len() as f64);
            };
            if variance <= 1e-14 * sd * sd {
                add(0.0, 1.0);
            } else {
                let lean = (third - centre * (3.0 * variance + centre * centre)) / (2.0 * variance);
                let reach = (lean * lean + variance).sqrt();
                add(lean - reach, 0.5 + 0.5 * lean / reach);
                add(lean + reach, 0.5 - 0.5 * lean / reach);
            }
        }
        let padded = self.points.len().next_multiple_of(4);
        self.points.resize(padded, 0.0);
        self.weights.resize(padded, 0.0);
    }

    /// The next estimate, and the mean log density under this one.
    fn step(&self, mode: HighMode) -> (HighMode, f64) {
        let (low, high, variance) = mode.parameters();
        let slope = (high - low) / variance;
        let intercept = (mode.share / (1.0 - mode.share)).ln() - slope * low.midpoint(high);
        let mut totals = [f64x4::ZERO; 3];
        for (&z, &weight) in self.points.as_chunks().0.iter().zip(self.weights.as_chunks().0) {
            let (z, weight) = (f64x4::from(z), f64x4::from(weight));
            let log_odds = z * slope + intercept;
            let lesser_odds = lanes::exp(-log_odds.abs());
            let odds = log_odds.simd_gt(f64x4::ZERO).select(f64x4::ONE, lesser_odds);
            let in_high = weight * odds / (lesser_odds + 1.0);
            totals[0] += in_high;
            totals[1] += in_high * z;
            totals[2] += weight * (log_odds.fast_max(f64x4::ZERO) + lanes::ln(lesser_odds + 1.0));
        }
        let [share, moment, gain_over_low] = totals.map(moments::add_lanes);
        let under_low = ((1.0 - mode.share) / (TAU * variance).sqrt()).ln()
            - (1.0 + low * low) / (2.0 * variance);
        (HighMode { share, moment }, under_low + gain_over_low)
    }
}
