//! The moderated minimum beta-divergence t test.
//!
//! Group means are weighted as in Akond et al. (2018), but by distances in a standard deviation that
//! is moderated across genes, which keeps a fit of few values from locking onto the nearest two.
//! The test's variance then counts every value, with a cap on how much one can add.

mod choice;
mod published;
mod weights;

pub use choice::{FEWEST_TO_VALIDATE, cross_validate_beta};
pub use published::published_tests;

use super::groups::{Sides, filled};
use super::moderation::Prior;
use super::{Test, TwoGroups};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::moments::{mean, variance};
use weights::{Weighted, median_variance, medians, residuals};

pub const USUAL_BETA: f64 = 0.2;
/// A value more than this many standard deviations from its group's centre is an outlier.
pub const OUTLIER_DISTANCE: f64 = 3.0;
/// The first round borrows from variances that outliers inflate, and the second from robust ones.
const ROUNDS: usize = 2;
const MOST_STEPS: usize = 10;
/// In standard deviations for a mean, and relative for the variance.
const TOLERANCE: f64 = 1e-3;
/// A variance on fewer degrees of freedom would swamp the prior with the noise of its logarithm.
const LEAST_DF: f64 = 0.5;

pub struct Robust<'a> {
    pub values: &'a Matrix,
    pub groups: &'a TwoGroups,
    /// Each gene's mean, if the prior variance is to follow it.
    pub trend: Option<&'a [f64]>,
}

pub struct RobustTests {
    pub tests: Vec<Test>,
    /// The moderated t test of the same values with equal weights.
    pub ordinary: Vec<Test>,
    pub fits: Vec<GeneFit>,
    pub prior_df: f64,
}

/// What a gene's weights follow from.
#[derive(Clone, Copy, Debug)]
pub struct GeneFit {
    /// Of the reference and the compared group; with pairs, zero and the centre of the differences.
    pub centres: [f64; 2],
    /// Moderated. NaN if the gene has too few values.
    pub variance: f64,
    pub outliers: usize,
}

impl GeneFit {
    /// How many standard deviations a value lies from the centre of its `side`.
    pub fn distance(&self, value: f64, side: usize) -> f64 {
        if self.variance > 0.0 { (value - self.centres[side]) / self.variance.sqrt() } else { 0.0 }
    }
}

/// The weight of a value at this [`GeneFit::distance`].
pub fn weight(distance: f64, beta: f64) -> f64 {
    (-0.5 * beta * distance * distance).exp()
}

/// One gene's centres and its own variance.
#[derive(Clone, Copy)]
struct Estimate {
    centres: [f64; 2],
    variance: f64,
    df: f64,
    /// The variance of the difference between the centres, for values of variance 1.
    unit_variance: f64,
}

impl Estimate {
    const NONE: Self =
        Self { centres: [f64::NAN; 2], variance: f64::NAN, df: 0.0, unit_variance: f64::NAN };

    fn ordinary(sides: &Sides) -> Self {
        let (mut centres, mut squares, mut df, mut unit_variance) = ([0.0; 2], 0.0, 0.0, 0.0);
        for (side, values) in filled(sides) {
            let count = values.len() as f64;
            centres[side] = mean(values);
            squares += if count > 1.0 { (count - 1.0) * variance(values) } else { 0.0 };
            df += count - 1.0;
            unit_variance += count.recip();
        }
        Self { centres, variance: squares / df, df, unit_variance }
    }

    fn resistant(sides: &mut Sides, scratch: &mut Vec<f64>) -> Self {
        let centres = medians(sides);
        let variance = median_variance(residuals(sides, centres), scratch);
        Self { centres, variance, ..Self::ordinary(sides) }
    }

    /// Weighs the values and estimates anew, until little changes.
    fn reweigh(mut self, sides: &Sides, beta: f64, moderate: impl Fn(&Self) -> f64) -> Self {
        for _ in 0..MOST_STEPS {
            let (spread, mut moved) = (moderate(&self), 0.0_f64);
            let (mut squares, mut divisor) = (0.0, 0.0);
            (self.df, self.unit_variance) = (0.0, 0.0);
            for (side, values) in filled(sides) {
                let weighted = Weighted::of(values, self.centres[side], spread, beta);
                moved = moved.max((weighted.mean - self.centres[side]).abs());
                self.centres[side] = weighted.mean;
                squares += weighted.squares;
                divisor += weighted.total * (1.0 - weighted.effective_size.recip());
                self.df += weighted.effective_size - 1.0;
                self.unit_variance += weighted.effective_size.recip();
            }
            self.variance = if divisor > 0.0 { (1.0 + beta) * squares / divisor } else { 0.0 };
            let change = (moderate(&self) - spread).abs();
            if moved <= TOLERANCE * spread.sqrt() && change <= TOLERANCE * spread {
                break;
            }
        }
        self
    }

    /// The variance for the test. No value adds more than one at the outlier distance would, unless
    /// the groups lie farther apart than that. A value that near may belong with the other group:
    /// discounting it would turn every gene with two modes into a finding on some chance split.
    fn capped(self, sides: &Sides, spread: f64, beta: f64) -> Self {
        let cap = (OUTLIER_DISTANCE.powi(2) * spread).max(self.effect().powi(2));
        let squares: f64 = residuals(sides, self.centres).map(|r| (r * r).min(cap)).sum();
        let df = filled(sides).map(|(_, values)| values.len() - 1).sum::<usize>() as f64;
        // Weights that depend on the values cost this much more than their effective size shows.
        let inflation = (1.0 + beta).powi(2) / (1.0 + 2.0 * beta);
        Self { variance: squares / df, df, unit_variance: inflation * self.unit_variance, ..self }
    }

    fn effect(&self) -> f64 {
        self.centres[1] - self.centres[0]
    }

    fn moderated(&self, prior: &Prior, gene: usize) -> f64 {
        prior.squeeze(gene, self.variance, self.df)
    }
}

/// Takes a gene's values, scratch space and its row.
type Estimator<'a> = dyn Fn(&mut Sides, &mut Vec<f64>, usize) -> Estimate + Sync + 'a;

impl Robust<'_> {
    pub fn test(&self, beta: f64, job: &Job) -> Result<RobustTests> {
        let (pass, round) = (job.part(0.06), job.part(0.6 / ROUNDS as f64));
        let plain = self.each_gene(&pass, &|sides, _, _| Estimate::ordinary(sides))?;
        let mut prior = self.prior(&plain);
        let ordinary = moderated_tests(&plain, &prior, &pass)?;

        let mut estimates = self
            .each_gene(&job.part(0.1), &|sides, scratch, _| Estimate::resistant(sides, scratch))?;
        for index in 0..ROUNDS {
            if index > 0 {
                prior = self.prior(&estimates);
            }
            estimates = self.each_gene(&round, &|sides, _, gene| {
                estimates[gene].reweigh(sides, beta, |estimate| estimate.moderated(&prior, gene))
            })?;
        }
        let fits = pass.map(estimates.len(), Sides::default, |sides, gene| {
            let (centres, variance) =
                (estimates[gene].centres, estimates[gene].moderated(&prior, gene));
            self.groups.read(self.values.row(gene), sides);
            let is_far = |r: &f64| variance > 0.0 && r * r > OUTLIER_DISTANCE.powi(2) * variance;
            GeneFit {
                centres,
                variance,
                outliers: residuals(sides, centres).filter(is_far).count(),
            }
        })?;

        let capped = self.each_gene(&pass, &|sides, _, gene| {
            estimates[gene].capped(sides, fits[gene].variance, beta)
        })?;
        let prior = self.prior(&capped);
        let tests = moderated_tests(&capped, &prior, &pass)?;
        Ok(RobustTests { tests, ordinary, fits, prior_df: prior.df })
    }

    /// The `estimate` of every gene that has values to compare.
    fn each_gene(&self, job: &Job, estimate: &Estimator) -> Result<Vec<Estimate>> {
        job.map(self.values.rows(), <(Sides, Vec<f64>)>::default, |(sides, scratch), gene| {
            match self.groups.read(self.values.row(gene), sides) {
                true => estimate(sides, scratch, gene),
                false => Estimate::NONE,
            }
        })
    }

    fn prior(&self, estimates: &[Estimate]) -> Prior {
        let usable = |e: &Estimate| (e.variance, if e.df < LEAST_DF { 0.0 } else { e.df });
        let (variances, dfs): (Vec<f64>, Vec<f64>) = estimates.iter().map(usable).unzip();
        Prior::fit(&variances, &dfs, self.trend)
    }
}

fn moderated_tests(estimates: &[Estimate], prior: &Prior, job: &Job) -> Result<Vec<Test>> {
    let pooled_df: f64 = estimates.iter().map(|estimate| estimate.df).sum();
    let test = |_: &mut (), gene: usize| {
        let estimate = &estimates[gene];
        let error = (estimate.moderated(prior, gene) * estimate.unit_variance).sqrt();
        Test::t(estimate.effect(), error, (estimate.df + prior.df).min(pooled_df))
    };
    job.map(estimates.len(), || (), test)
}
