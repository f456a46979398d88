//! How well the samples of a matrix line up, and how complete they are.

use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::order::{copy_present, median, quantile, sort};

/// Each sample's quartiles of its differences from the genes' medians, in evenly spaced genes.
pub fn relative_quartiles(
    (genes, samples): (usize, usize),
    read: &(dyn Fn(usize, &mut [f64]) + Sync),
    job: &Job,
) -> Result<Vec<[f64; 3]>> {
    const MOST_GENES: usize = 1000;
    let step = genes.div_ceil(MOST_GENES);
    let mut relative = Matrix::zeros(genes.div_ceil(step), samples)?;
    job.part(0.5).for_each_row(
        relative.values_mut(),
        samples,
        Vec::new,
        |present, index, row| {
            read(index * step, row);
            copy_present(row, present);
            let centre = median(present);
            row.iter_mut().for_each(|value| *value -= centre);
        },
    )?;
    job.part(0.5).map(samples, Vec::new, |present: &mut Vec<f64>, sample| {
        present.clear();
        present.extend(relative.column(sample).filter(|value| !value.is_nan()));
        sort(present);
        [0.25, 0.5, 0.75].map(|p| quantile(present, p))
    })
}

/// The number of missing values in each column.
pub fn missing_by_sample(values: &Matrix) -> Vec<f64> {
    let mut missing = vec![0.0; values.columns()];
    for gene in 0..values.rows() {
        let pairs = missing.iter_mut().zip(values.row(gene));
        pairs.for_each(|(missing, value)| *missing += f64::from(value.is_nan()));
    }
    missing
}
