//! ComBat (Johnson, Li and Rabinovic 2007), with parametric priors.
//!
//! One pass over the genes estimates each batch's priors. A second fits each gene again and
//! corrects it in place, so that nothing is stored for each gene.

use super::batch_model::{BatchDesign, GeneFit};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;

/// Corrects the samples of `design`, and gives for each gene whether it could be corrected.
///
/// Nothing is corrected unless at least two genes can be, since the priors need their spread.
pub fn combat(values: &mut Matrix, design: &BatchDesign, job: &Job) -> Result<Vec<bool>> {
    let survey = Survey::of(values, design, &job.part(0.4))?;
    // As in sva, the pooled variance has divisor n, or n - 1 in all genes if any value is missing.
    let lost_degrees = usize::from(survey.has_missing);
    let priors = &survey.priors[lost_degrees];
    if priors[0].genes < 2.0 {
        return Ok(vec![false; values.rows()]);
    }

    let means_only = design.corrects_means_only();
    let samples = values.columns();
    let scratch = || (GeneFit::new(design), Vec::with_capacity(priors.len()));
    job.part(0.6).for_each_row(values.values_mut(), samples, scratch, |(fit, found), _, row| {
        if !fit.fit(row) {
            return;
        }
        let standard = Standard::of(fit, design, lost_degrees);
        found.clear();
        found.extend(standard.effects(fit).zip(priors).map(|(effect, prior)| {
            let (shift, variance) = prior.shrink(effect, means_only);
            (shift * standard.deviation, variance.sqrt().recip())
        }));
        for cell in &design.cells {
            let (shift, stretch) = found[cell.batch];
            let expected = standard.mean + fit.group_effects[cell.group];
            for &sample in &cell.samples {
                row[sample] = (row[sample] - (expected + shift)) * stretch + expected;
            }
        }
    })?;
    Ok(survey.correctable)
}

/// The centre and unit in which a gene's batch effects are comparable with other genes'.
struct Standard {
    mean: f64,
    deviation: f64,
}

/// What one batch does to one standardised gene.
#[derive(Clone, Copy)]
struct Effect {
    count: f64,
    shift: f64,
    squares: f64,
}

impl Standard {
    fn of(fit: &GeneFit, design: &BatchDesign, lost_degrees: usize) -> Self {
        let (mut weighted, mut samples, mut count, mut squares) = (0.0, 0.0, 0.0, 0.0);
        for (batch, size) in fit.batches.iter().zip(&design.batch_sizes) {
            weighted += size * batch.mean;
            samples += size;
            count += batch.count;
            squares += batch.squares;
        }
        let deviation = (squares / (count - lost_degrees as f64)).sqrt();
        Self { mean: weighted / samples, deviation }
    }

    fn effects(&self, fit: &GeneFit) -> impl Iterator<Item = Effect> {
        fit.batches.iter().map(|batch| Effect {
            count: batch.count,
            shift: (batch.mean - self.mean) / self.deviation,
            squares: batch.squares / (self.deviation * self.deviation),
        })
    }
}

impl Effect {
    fn variance(self) -> f64 {
        self.squares / (self.count - 1.0)
    }
}

struct Survey {
    /// Each batch's, for either number of lost degrees of freedom: only the whole pass tells which.
    priors: [Vec<Prior>; 2],
    correctable: Vec<bool>,
    has_missing: bool,
}

impl Survey {
    fn of(values: &Matrix, design: &BatchDesign, job: &Job) -> Result<Self> {
        let empty = |genes: usize| Self {
            priors: [(); 2].map(|()| vec![Prior::default(); design.batch_sizes.len()]),
            correctable: Vec::with_capacity(genes),
            has_missing: false,
        };
        let scratch = || GeneFit::new(design);
        let blocks = job.map_blocks(values.rows(), 128, scratch, |fit, genes| {
            let mut block = empty(genes.len());
            for gene in genes {
                let is_correctable = fit.fit(values.row(gene));
                block.correctable.push(is_correctable);
                if is_correctable {
                    block.has_missing |= fit.has_missing;
                    for (lost_degrees, priors) in block.priors.iter_mut().enumerate() {
                        let standard = Standard::of(fit, design, lost_degrees);
                        for (prior, effect) in priors.iter_mut().zip(standard.effects(fit)) {
                            prior.add(&Prior::of(effect));
                        }
                    }
                }
            }
            block
        })?;
        let mut whole = empty(values.rows());
        for block in blocks {
            let pairs = whole.priors.iter_mut().flatten().zip(block.priors.iter().flatten());
            pairs.for_each(|(sum, part)| sum.add(part));
            whole.correctable.extend(block.correctable);
            whole.has_missing |= block.has_missing;
        }
        Ok(whole)
    }
}

/// A batch's effects over all genes, as sums of their first and second powers.
#[derive(Clone, Copy, Default)]
struct Prior {
    genes: f64,
    shift: [f64; 2],
    variance: [f64; 2],
}

impl Prior {
    fn of(effect: Effect) -> Self {
        let powers = |value: f64| [value, value * value];
        Self { genes: 1.0, shift: powers(effect.shift), variance: powers(effect.variance()) }
    }

    fn add(&mut self, other: &Self) {
        self.genes += other.genes;
        for power in 0..2 {
            self.shift[power] += other.shift[power];
            self.variance[power] += other.variance[power];
        }
    }

    fn mean_and_variance(&self, [sum, squares]: [f64; 2]) -> (f64, f64) {
        let mean = sum / self.genes;
        (mean, ((squares - sum * mean) / (self.genes - 1.0)).max(0.0))
    }

    /// The posterior shift and variance, under a normal and an inverse gamma prior.
    fn shrink(&self, effect: Effect, means_only: bool) -> (f64, f64) {
        let (centre, spread) = self.mean_and_variance(self.shift);
        let shift_given = |count: f64, variance: f64| {
            (spread * count * effect.shift + variance * centre) / (spread * count + variance)
        };
        if means_only {
            // sva weighs every batch like a single sample here.
            return (shift_given(1.0, 1.0), 1.0);
        }

        let (typical, scatter) = self.mean_and_variance(self.variance);
        // The inverse gamma's parameters are multiplied by `scatter`, which may be 0.
        let prior_squares = typical * (scatter + typical * typical);
        let weight = (effect.count / 2.0 + 1.0) * scatter + typical * typical;
        let (mut shift, mut variance) = (effect.shift, effect.variance());
        for _ in 0..1000 {
            let squares = effect.squares + effect.count * (effect.shift - shift).powi(2);
            let previous = variance;
            variance = (0.5 * squares * scatter + prior_squares) / weight;
            let next = shift_given(effect.count, variance);
            let change = (next - shift).abs() + (variance - previous).abs() / variance;
            shift = next;
            if change < 1e-9 {
                break;
            }
        }
        // Without spread in any gene, a batch can only be shifted.
        if variance > 0.0 { (shift, variance) } else { (effect.shift, 1.0) }
    }
}
