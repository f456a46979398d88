//! Quantile normalisation (Bolstad et al. 2003), with limma's handling of ties and missing values.

use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::order::{average_ranks, copy_present, quantile};

/// Samples are ranked this many at a time, so that no second matrix is needed.
const WIDTH: usize = 16;

/// Gives every sample the samples' average distribution. Missing values stay missing.
pub fn normalize_quantiles(values: &mut Matrix, job: &Job) -> Result<()> {
    let (genes, samples) = (values.rows(), values.columns());
    let mut target = vec![0.0; genes];
    let mut contributors = 0;
    let mut columns = Matrix::zeros(WIDTH, genes)?;
    let mut quantiles = Matrix::zeros(WIDTH, genes)?;

    for start in (0..samples).step_by(WIDTH) {
        let block = start..samples.min(start + WIDTH);
        values.read_columns(block.clone(), columns.values_mut());
        let mut pairs: Vec<_> = (columns.values_mut().chunks_exact_mut(genes))
            .zip(quantiles.values_mut().chunks_exact_mut(genes))
            .take(block.len())
            .collect();
        job.part(0.9 * block.len() as f64 / samples as f64).for_each_row(
            &mut pairs,
            1,
            Ranker::default,
            |ranker, _, pair| ranker.rank(pair[0].0, pair[0].1),
        )?;
        for (_, quantiles) in pairs.iter().filter(|(_, quantiles)| !quantiles[0].is_nan()) {
            target.iter_mut().zip(quantiles.iter()).for_each(|(sum, value)| *sum += value);
            contributors += 1;
        }
        values.write_columns(block, columns.values());
    }
    target.iter_mut().for_each(|sum| *sum /= f64::from(contributors));

    let look_up = |_: &mut (), _, row: &mut [f64]| {
        for value in row.iter_mut().filter(|value| !value.is_nan()) {
            *value = quantile(&target, *value);
        }
    };
    job.part(0.1).for_each_row(values.values_mut(), samples, || (), look_up)
}

#[derive(Default)]
struct Ranker {
    present: Vec<f64>,
    order: Vec<u32>,
    ranks: Vec<f64>,
}

impl Ranker {
    /// Replaces a sample's values by their positions from 0 to 1, and gives its evenly spaced
    /// `quantiles`: NaN if it has no values.
    fn rank(&mut self, column: &mut [f64], quantiles: &mut [f64]) {
        let position = |index: f64, count: usize| match count {
            1 => 0.5,
            _ => index / (count - 1) as f64,
        };
        copy_present(column, &mut self.present);
        let count = self.present.len();
        self.ranks.resize(count, 0.0);
        average_ranks(&self.present, &mut self.order, &mut self.ranks);
        for (value, rank) in column.iter_mut().filter(|value| !value.is_nan()).zip(&self.ranks) {
            *value = position(rank - 1.0, count);
        }

        let sorted = &mut self.ranks;
        for (value, &index) in sorted.iter_mut().zip(&self.order) {
            *value = self.present[index as usize];
        }
        if count == quantiles.len() {
            return quantiles.copy_from_slice(sorted);
        }
        for (index, value) in quantiles.iter_mut().enumerate() {
            *value = quantile(sorted, position(index as f64, column.len()));
        }
    }
}
