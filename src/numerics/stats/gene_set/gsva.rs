//! GSVA (Hänzelmann et al. 2013): a score for each set in each sample.

use wide::{f32x4, f32x8};

use super::Catalogue;
use super::walk::LEAST_WEIGHT;
use super::walker::Walker;
use crate::error::{Result, try_with_capacity};
use crate::job::Job;
use crate::math::Matrix;
use crate::math::moments::{mean, variance};
use crate::math::order::copy_present;
use crate::math::tail::normal_upper;

/// The kernel's standard deviation, as a share of the gene's.
const BANDWIDTH: f64 = 0.25;
/// The grid has this many points to a bandwidth.
const FINENESS: usize = 16;
/// Beyond this many grid points, five bandwidths, the kernel's distribution is 0 or 1.
const REACH: usize = 5 * FINENESS;

/// One row for each set. The genes are `rows` of `values`, and each has a finite, positive variance.
pub fn scores(values: &Matrix, rows: &[usize], catalogue: &Catalogue, job: &Job) -> Result<Matrix> {
    let (genes, samples, sets) = (rows.len(), values.columns(), catalogue.sets());
    let mut levels = try_with_capacity(genes * samples)?;
    levels.resize(genes * samples, 0.0);
    let kernel: Vec<f32> = (0..2 * REACH)
        .map(|point| normal_upper((point as f64 - REACH as f64) / FINENESS as f64) as f32)
        .collect();
    job.part(0.5).for_each_row(&mut levels, samples, Grid::default, |grid, gene, levels| {
        grid.distribution(values.row(rows[gene]), &kernel, levels);
    })?;

    let mut scores = Matrix::zeros(samples, sets)?;
    let scratch = || (Walker::new(catalogue), vec![0.0; genes], vec![0.0; sets]);
    job.part(0.5).for_each_row(scores.values_mut(), sets, scratch, |scratch, sample, scores| {
        let (walker, weights, totals) = scratch;
        walker.rank(levels[sample..].iter().step_by(samples).copied());
        for (position, gene) in walker.order().enumerate() {
            weights[gene] = (genes as f32 / 2.0 - position as f32).abs() + LEAST_WEIGHT as f32;
        }
        for (set, total) in totals.iter_mut().enumerate() {
            *total = total_weight(catalogue.members(set), weights);
        }
        for (score, [height, depth]) in scores.iter_mut().zip(walker.walk(weights, totals)) {
            *score = f64::from(height - depth);
        }
    })?;
    scores.transposed()
}

fn total_weight(genes: &[u32], weights: &[f32]) -> f32 {
    let (weight, (fours, rest)) = (|gene: u32| weights[gene as usize], genes.as_chunks());
    let lanes =
        fours.iter().fold(f32x4::ZERO, |total, four| total + f32x4::from_array(four.map(weight)));
    lanes.to_array().into_iter().chain(rest.iter().copied().map(weight)).sum()
}

/// Sharing the values out over a grid makes the time linear in the number of samples.
#[derive(Default)]
struct Grid {
    present: Vec<f64>,
    masses: Vec<f32>,
    /// The mass before each point.
    before: Vec<f32>,
    /// The distribution at each point, once it is needed; NaN until then.
    known: Vec<f32>,
}

impl Grid {
    /// Writes the gene's kernel distribution function at each of its values, and a half for a
    /// missing one.
    fn distribution(&mut self, row: &[f64], kernel: &[f32], into: &mut [f32]) {
        copy_present(row, &mut self.present);
        let Self { present, masses, before, known } = self;
        let (centre, scale) =
            (mean(present), FINENESS as f64 / BANDWIDTH / variance(present).sqrt());
        // A grid that is symmetric about the mean treats high and low values alike.
        let half = present.iter().fold(0.0, |most: f64, x| most.max((x - centre).abs()));
        let middle = (half * scale) as usize + 2 + REACH;
        let place = |value: f64| {
            let at = (value - centre) * scale + middle as f64;
            (at as usize, at.fract() as f32)
        };
        for (buffer, value) in [(&mut *masses, 0.0), (&mut *before, 0.0), (&mut *known, f32::NAN)] {
            buffer.clear();
            buffer.resize(2 * middle + 1, value);
        }
        for (point, share) in present.iter().map(|&value| place(value)) {
            masses[point] += 1.0 - share;
            masses[point + 1] += share;
        }
        (1..masses.len()).for_each(|point| before[point] = before[point - 1] + masses[point - 1]);

        let mut at = |point: usize| {
            if known[point].is_nan() {
                let near = masses[point - REACH..].as_chunks().0.iter().zip(kernel.as_chunks().0);
                let sum = near.fold(f32x8::ZERO, |sum, (&m, &k)| {
                    sum + f32x8::from_array(m) * f32x8::from_array(k)
                });
                known[point] = before[point - REACH] + sum.to_array().iter().sum::<f32>();
            }
            known[point]
        };
        for (level, &value) in into.iter_mut().zip(row) {
            *level = if value.is_nan() {
                0.5
            } else {
                let (point, share) = place(value);
                ((1.0 - share) * at(point) + share * at(point + 1)) / present.len() as f32
            };
        }
    }
}
