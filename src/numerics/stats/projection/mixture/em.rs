//! The EM algorithm for one Gaussian mixture.

use std::f64::consts::TAU;

use wide::f64x4;

use super::terms::{Terms, in_blocks, weighted_rows, weighted_totals};
use super::{Covariance, Model};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::cholesky::Cholesky;
use crate::math::lanes;
use crate::math::moments::{add_lanes, dot};
use crate::stats::projection::{pair_position, pairs, triangle};

const MOST_ROUNDS: usize = 2_000;
/// A group has collapsed when it has less than this share of a feature's variance.
const COLLAPSED: f64 = 1e-8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// Enough to tell which models are worth a closer look.
    Rough,
    /// That of mclust.
    Usual,
    /// Enough to choose between close models, whatever the unit of the data.
    Close,
    /// For the one that is reported.
    Fine,
}

pub struct Em<'a> {
    terms: &'a Terms,
    /// One row for each group: log densities, and then probabilities.
    memberships: Vec<f64x4>,
    /// One row for each group: its weighted totals of the terms that the model reads.
    totals: Vec<f64>,
    /// One group's weights of those terms in its log density.
    weights: Vec<f64>,
    /// Two rows of scratch.
    per_sample: Vec<f64x4>,
    spread: CovarianceMatrix,
    groups: usize,
}

impl<'a> Em<'a> {
    pub fn new(terms: &'a Terms) -> Self {
        let spread = CovarianceMatrix {
            covariance: Covariance::Full,
            entries: Vec::new(),
            factor: Cholesky::new(terms.size),
            column: vec![0.0; terms.size],
            ln_determinant: 0.0,
        };
        let (memberships, totals, weights) = (Vec::new(), Vec::new(), Vec::new());
        let per_sample = vec![f64x4::ZERO; 2 * terms.blocks];
        Self { terms, memberships, totals, weights, per_sample, spread, groups: 0 }
    }

    /// The log-likelihood that is reached from a partition, or NaN if a group collapses.
    pub fn fit(
        &mut self,
        model: Model,
        groups: usize,
        labels: &[usize],
        precision: Precision,
        job: &Job,
    ) -> Result<f64> {
        let terms = self.terms;
        let rows: Vec<&[f64x4]> = terms.read_by(model).iter().map(|&row| terms.row(row)).collect();
        let overall: Vec<f64> =
            terms.quadratic(model.covariance).iter().map(|&row| terms.totals[row]).collect();
        (self.groups, self.spread.covariance) = (groups, model.covariance);
        self.totals.resize(groups * rows.len(), 0.0);
        self.weights.resize(1 + terms.size + overall.len(), 0.0);
        self.memberships.clear();
        for group in 0..groups {
            self.memberships.extend(in_blocks(terms.samples, |s| f64::from(labels[s] == group)));
        }
        let values = (terms.size * terms.samples) as f64;
        let mut reached = f64::NEG_INFINITY;
        for round in 1..=MOST_ROUNDS {
            let Some(shared) = self.estimate(model, &rows, &overall) else { return Ok(f64::NAN) };
            let before = std::mem::replace(&mut reached, shared + self.assign());
            let tolerance = match precision {
                Precision::Usual => 1e-5 * (1.0 + reached.abs()),
                Precision::Close => 1e-5 * values,
                Precision::Rough => 2e-4 * values,
                Precision::Fine => 1e-9 * values,
            };
            if groups == 1 || reached - before < tolerance {
                break;
            }
            if round % 8 == 0 {
                job.advance(0.0)?;
            }
        }
        Ok(reached)
    }

    /// Estimates each group, and replaces its probabilities by its log densities.
    ///
    /// Those leave out the terms that all groups share, whose total is returned.
    fn estimate(&mut self, model: Model, rows: &[&[f64x4]], overall: &[f64]) -> Option<f64> {
        let Self { terms, memberships, totals, weights, spread, .. } = self;
        let (size, samples) = (terms.size, terms.samples as f64);
        for (totals, own) in totals.chunks_mut(rows.len()).zip(memberships.chunks(terms.blocks)) {
            weighted_totals(rows, own, totals);
            if totals[0] < 1e-6 {
                return None;
            }
        }
        let mut shared = 0.0;
        if !model.varies {
            spread.estimate(terms, overall, totals.chunks(rows.len()), samples)?;
            spread.quadratic_weights(&mut weights[1 + size..]);
            shared = dot(&weights[1 + size..], overall);
        }
        for (totals, own) in totals.chunks(rows.len()).zip(memberships.chunks_mut(terms.blocks)) {
            let (count, sums) = (totals[0], &totals[1..=size]);
            if model.varies {
                spread.estimate(terms, &totals[1 + size..], totals.chunks(rows.len()), count)?;
                spread.quadratic_weights(&mut weights[1 + size..]);
            }
            let linear = &mut weights[1..=size];
            linear.iter_mut().zip(sums).for_each(|(weight, sum)| *weight = sum / count);
            spread.solve(linear);
            let penalty =
                dot(linear, sums) / count + spread.ln_determinant + size as f64 * TAU.ln();
            weights[0] = (count / samples).ln() - 0.5 * penalty;
            weighted_rows(rows, &weights[..rows.len()], own);
        }
        Some(shared)
    }

    /// Turns log densities into probabilities, and returns the sum of the logs of their totals.
    fn assign(&mut self) -> f64 {
        /// The product of this many totals, each at most the number of groups, cannot overflow.
        const BLOCKS_A_LOGARITHM: usize = 64;
        let (blocks, values) = (self.terms.blocks, &mut self.memberships);
        let (largest, sums) = self.per_sample.split_at_mut(blocks);
        largest.copy_from_slice(&values[..blocks]);
        for row in values[blocks..].chunks_exact(blocks) {
            largest.iter_mut().zip(row).for_each(|(most, &value)| *most = most.fast_max(value));
        }
        sums.fill(f64x4::ZERO);
        for row in values.chunks_exact_mut(blocks) {
            for ((value, &most), sum) in row.iter_mut().zip(&*largest).zip(&mut *sums) {
                *value = lanes::exp(*value - most);
                *sum += *value;
            }
        }
        let (mut total, mut product) = (f64x4::ZERO, f64x4::ONE);
        for (block, &is_sample) in self.terms.row(0).iter().enumerate() {
            total += is_sample * largest[block];
            product *= is_sample * (sums[block] - 1.0) + 1.0;
            sums[block] = is_sample / sums[block];
            if block % BLOCKS_A_LOGARITHM == 0 {
                total += lanes::ln(std::mem::replace(&mut product, f64x4::ONE));
            }
        }
        for row in values.chunks_exact_mut(blocks) {
            row.iter_mut().zip(&*sums).for_each(|(value, &factor)| *value *= factor);
        }
        add_lanes(total + lanes::ln(product))
    }

    /// The expected number of samples in the smallest group of the last fit.
    pub fn smallest_group(&self) -> f64 {
        let counts = self.totals.iter().step_by(self.totals.len() / self.groups);
        counts.copied().fold(f64::INFINITY, f64::min)
    }

    pub fn probabilities(&self) -> Matrix {
        let samples = self.terms.samples;
        let rows = self.memberships.chunks(self.terms.blocks);
        let values =
            rows.flat_map(|row| row.iter().flat_map(|block| block.to_array()).take(samples));
        Matrix::new(self.groups, samples, values.collect())
    }
}

struct CovarianceMatrix {
    covariance: Covariance,
    /// Its one variance, its diagonal, or its packed lower triangle.
    entries: Vec<f64>,
    factor: Cholesky,
    column: Vec<f64>,
    ln_determinant: f64,
}

impl CovarianceMatrix {
    /// From the `quadratic` totals of `count` samples, less the share of their `groups`' means.
    fn estimate(
        &mut self,
        terms: &Terms,
        quadratic: &[f64],
        groups: std::slice::Chunks<f64>,
        count: f64,
    ) -> Option<()> {
        let size = terms.size;
        quadratic.clone_into(&mut self.entries);
        for totals in groups {
            let (share, sums) = (totals[0].recip(), &totals[1..=size]);
            match self.covariance {
                Covariance::Spherical => self.entries[0] -= share * dot(sums, sums),
                Covariance::Diagonal => {
                    self.entries
                        .iter_mut()
                        .zip(sums)
                        .for_each(|(entry, s)| *entry -= share * s * s);
                }
                Covariance::Full => (self.entries.iter_mut().zip(pairs(size)))
                    .for_each(|(entry, (a, b))| *entry -= share * sums[a] * sums[b]),
            }
        }
        let pooled = if self.covariance == Covariance::Spherical { size as f64 } else { 1.0 };
        self.entries.iter_mut().for_each(|entry| *entry /= count * pooled);
        let is_full = self.covariance == Covariance::Full;
        if is_full && !self.factor.factor(0.0, |a, b| self.entries[pair_position(a, b)]) {
            return None;
        }
        self.ln_determinant = 0.0;
        for (a, overall) in terms.own_variances.iter().enumerate() {
            let variance = if is_full { self.factor.row(a)[a].powi(2) } else { self.variance(a) };
            (variance > COLLAPSED * overall).then_some(())?;
            self.ln_determinant += variance.ln();
        }
        Some(())
    }

    /// Of a spherical or diagonal matrix.
    fn variance(&self, feature: usize) -> f64 {
        self.entries[feature.min(self.entries.len() - 1)]
    }

    fn solve(&self, values: &mut [f64]) {
        if self.covariance == Covariance::Full {
            self.factor.solve(values);
        } else {
            values.iter_mut().enumerate().for_each(|(a, value)| *value /= self.variance(a));
        }
    }

    /// The weights of the second-order terms in the log density.
    fn quadratic_weights(&mut self, into: &mut [f64]) {
        if self.covariance != Covariance::Full {
            into.iter_mut().zip(&self.entries).for_each(|(weight, entry)| *weight = -0.5 / entry);
            return;
        }
        for a in 0..self.column.len() {
            self.column.fill(0.0);
            self.column[a] = -1.0;
            self.factor.solve(&mut self.column);
            self.column[a] *= 0.5;
            into[triangle(a)..][..=a].copy_from_slice(&self.column[..=a]);
        }
    }
}
