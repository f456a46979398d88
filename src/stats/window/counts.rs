//! The number of genes that limma finds in each window, and whether strata differ in it.

use super::adjust::share_at_least;
use super::moments::Moments;
use super::{Arrangements, Windows};
use crate::error::Result;
use crate::job::Job;
use crate::math::moments::{mean, variance};
use crate::math::order::sort;
use crate::math::tail::{normal_quantile, t_two_sided};
use crate::math::{Matrix, lanes};
use crate::stats::differential::moderation::Prior;

/// Where every variance exceeds this share of their mean, the prior's floor cannot act.
const CLEAR_OF_FLOOR: f64 = 2e-5;

#[derive(Clone, Copy)]
pub struct Counter<'a> {
    pub values: &'a Matrix,
    pub times: &'a [f64],
    /// The number of pairs in a window.
    pub size: usize,
    pub false_discovery_rate: f64,
}

pub struct Curve {
    /// Over the stratum's own pairs.
    pub windows: Windows,
    /// For each window, the genes found lower in cases and those found higher.
    pub found: Vec<[usize; 2]>,
    /// For each gene, the number of windows in which it is found.
    pub windows_of_gene: Vec<u32>,
}

impl Curve {
    /// The genes found in at least one window.
    pub fn total(&self) -> usize {
        self.windows_of_gene.iter().filter(|&&windows| windows > 0).count()
    }
}

impl Counter<'_> {
    /// The curve of the pairs that have this `label`, of which there must be at least two.
    pub fn curve(&self, labels: &[u32], label: u32, job: &Job) -> Result<Curve> {
        let members: Vec<usize> = (0..labels.len()).filter(|&pair| labels[pair] == label).collect();
        let times: Vec<f64> = members.iter().map(|&pair| self.times[pair]).collect();
        let (windows, genes) = (Windows::new(&times, self.size), self.values.columns());
        let (mut moments, mut test) = (Moments::new(genes), Moderated::default());
        let (mut found, mut windows_of_gene) = (Vec::new(), vec![0; genes]);
        for (leaving, entering) in windows.steps() {
            members[leaving].iter().for_each(|&pair| moments.remove(self.values.row(pair)));
            members[entering].iter().for_each(|&pair| moments.add(self.values.row(pair)));
            let mut by_sign = [0; 2];
            if let Some(least) = test.least_found(&moments, self.false_discovery_rate) {
                for gene in (0..genes).filter(|&gene| test.squares[gene] >= least) {
                    by_sign[usize::from(moments.sum(gene) > 0.0)] += 1;
                    windows_of_gene[gene] += 1;
                }
            }
            found.push(by_sign);
            job.advance(1.0 / windows.count() as f64)?;
        }
        Ok(Curve { windows, found, windows_of_gene })
    }

    /// For each arrangement, the total of the pairs labelled 1, less that of the pairs labelled 0
    /// if it is to be a `difference`.
    pub fn totals(&self, all: &Arrangements, difference: bool, job: &Job) -> Result<Vec<f64>> {
        let totals = job.map(all.count(), Vec::new, |labels, index| {
            all.fill(index, job, labels);
            let total = |label| Ok(self.curve(labels, label, &job.part(0.0))?.total() as f64);
            Ok(total(1)? - if difference { total(0)? } else { 0.0 })
        });
        totals?.into_iter().collect()
    }
}

/// Twice the smaller tail of `observed` among itself and the `others`.
pub fn two_sided(observed: f64, others: &[f64]) -> f64 {
    let tail = |sign: f64| {
        share_at_least(sign * observed, others.iter().chain([&observed]).map(|value| sign * value))
    };
    (2.0 * tail(1.0).min(tail(-1.0))).min(1.0)
}

/// limma's one-sample test, which works out only the few p-values that decide the count.
#[derive(Default)]
struct Moderated {
    variances: Vec<f64>,
    logs: Vec<f64>,
    /// Of each gene's moderated t.
    squares: Vec<f64>,
    candidates: Vec<f64>,
}

impl Moderated {
    /// The smallest squared t that Benjamini and Hochberg's rule accepts, if it accepts any.
    fn least_found(&mut self, moments: &Moments, rate: f64) -> Option<f64> {
        let (pairs, df) = (moments.count() as f64, moments.count() as f64 - 1.0);
        self.variances.clear();
        self.variances.extend(moments.genes().map(|(_, own)| if own > 0.0 { own } else { 0.0 }));
        let (prior, genes) = (self.prior(df), self.variances.len() as f64);
        // The posterior variance is linear in the gene's own.
        let base = prior.squeeze(0, 0.0, df);
        let slope = prior.squeeze(0, 1.0, df) - base;
        self.squares.clear();
        let square = |(mean, own): (f64, f64)| pairs * mean * mean / (base + slope * own.abs());
        self.squares.extend(moments.genes().map(square));

        let too_small = normal_quantile(rate / 2.0).powi(2);
        self.candidates.clear();
        self.candidates.extend(self.squares.iter().filter(|&&square| square > too_small));
        sort(&mut self.candidates);
        let p_value = |square: f64| t_two_sided(square.sqrt(), (df + prior.df).min(df * genes));
        // Dropping genes lowers the bar for the rest, until all that are left pass it.
        let mut left = &self.candidates[..];
        loop {
            let bar = rate * left.len() as f64 / genes;
            match left.partition_point(|&square| p_value(square) > bar) {
                0 => return left.first().copied(),
                failed => left = &left[failed..],
            }
        }
    }

    fn prior(&mut self, df: f64) -> Prior {
        let (variances, typical) = (&self.variances, mean(&self.variances));
        if variances.len() < 3 || variances.iter().any(|&own| own <= CLEAR_OF_FLOOR * typical) {
            return Prior::fit(variances, &vec![df; variances.len()], None);
        }
        // The fit sees only the mean and variance of the logarithms, which two genes can stand for.
        lanes::map_into(variances, &mut self.logs, lanes::ln);
        let (centre, gap) = (mean(&self.logs), (variance(&self.logs) / 2.0).sqrt());
        match Prior::fit(&[(centre - gap).exp(), (centre + gap).exp()], &[df; 2], None) {
            prior if prior.df.is_infinite() => Prior { variances: vec![typical], ..prior },
            prior => prior,
        }
    }
}
