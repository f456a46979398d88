//! What each sample's values look like, and which samples are unlike the rest.

use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::moments::{dot, sum};
use crate::math::order::{copy_present, median, quantile, sort};

/// A sample stands out when it is beyond both of these.
pub const OUTLIER_DEVIATIONS: f64 = 3.0;
pub const OUTLIER_RATIO: f64 = 1.5;
/// With fewer samples, an odd one sways the median that it is judged against.
pub const FEWEST_TO_JUDGE: usize = 4;

/// Makes the median absolute deviation estimate a normal law's standard deviation.
const MAD_TO_DEVIATION: f64 = 1.4826;
const GRID_POINTS: usize = 200;

pub struct Profiles {
    /// Each sample's lower quartile, median and upper quartile.
    pub quartiles: Vec<[f64; 3]>,
    pub missing: Vec<usize>,
    pub grid: Vec<f64>,
    /// One row for each sample: its kernel density at each point of `grid`.
    pub densities: Matrix,
}

/// For each sample.
pub struct Totals {
    pub sums: Vec<f64>,
    /// The number of values above zero.
    pub detected: Vec<f64>,
}

impl Totals {
    pub fn of_columns(values: &Matrix) -> Self {
        let (mut sums, mut detected) = (vec![0.0; values.columns()], vec![0.0; values.columns()]);
        for row in (0..values.rows()).map(|gene| values.row(gene)) {
            for ((sum, detected), &value) in sums.iter_mut().zip(&mut detected).zip(row) {
                *sum += if value.is_finite() { value } else { 0.0 };
                *detected += f64::from(value > 0.0);
            }
        }
        Self { sums, detected }
    }
}

/// `samples` has one row for each sample. All share one bandwidth, so that curves can be compared.
pub fn profile_samples(samples: &Matrix, job: &Job) -> Result<Profiles> {
    let summaries = job.part(0.8).map(samples.rows(), Vec::new, |sorted, sample| {
        copy_present(samples.row(sample), sorted);
        sort(sorted);
        // A few extreme values would squeeze every curve into a corner.
        let quantiles = [0.001, 0.25, 0.5, 0.75, 0.999].map(|p| quantile(sorted, p));
        (quantiles, samples.columns() - sorted.len())
    })?;
    let low = summaries.iter().map(|(q, _)| q[0]).fold(f64::INFINITY, f64::min);
    let high = summaries.iter().map(|(q, _)| q[4]).fold(f64::NEG_INFINITY, f64::max);
    let span = if high > low { high - low } else { 1.0 };
    let typical_range = median_of_present(summaries.iter().map(|(q, _)| q[3] - q[1]));
    // Silverman's rule, but no finer than the grid can show.
    let bandwidth = (0.9 * typical_range / 1.34 * (samples.columns() as f64).powf(-0.2))
        .max(1.5 * span / GRID_POINTS as f64);
    let (start, step) = (low - 3.0 * bandwidth, (span + 6.0 * bandwidth) / GRID_POINTS as f64);
    let grid: Vec<f64> = (0..GRID_POINTS).map(|point| start + step * point as f64).collect();

    // The kernel at every offset between two points of the grid, from the most negative.
    let kernel: Vec<f64> = (1..2 * GRID_POINTS)
        .map(|index| (index as f64 - GRID_POINTS as f64) * step / bandwidth)
        .map(|z| (-0.5 * z * z).exp())
        .collect();
    let area = sum(&kernel) * step;
    let mut densities = Matrix::zeros(samples.rows(), GRID_POINTS)?;
    let smooth = |(): &mut (), sample: usize, density: &mut [f64]| {
        let mut counts = [0.0; GRID_POINTS];
        for position in samples.row(sample).iter().map(|value| (value - start) / step) {
            if (0.0..(GRID_POINTS - 1) as f64).contains(&position) {
                counts[position as usize] += 1.0 - position.fract();
                counts[position as usize + 1] += position.fract();
            }
        }
        let total = area * (samples.columns() - summaries[sample].1) as f64;
        for (point, density) in density.iter_mut().enumerate() {
            *density = dot(&counts, &kernel[GRID_POINTS - 1 - point..][..GRID_POINTS]) / total;
        }
    };
    job.part(0.2).for_each_row(densities.values_mut(), GRID_POINTS, || (), smooth)?;

    let (quartiles, missing) = summaries.iter().map(|(q, n)| ([q[1], q[2], q[3]], *n)).unzip();
    Ok(Profiles { quartiles, missing, grid, densities })
}

/// The median correlation with the other samples below which a sample stands out.
///
/// Deviations alone would flag a sample at 0.990 among others at 0.992, so its distance from
/// perfect correlation must also be a multiple of the typical one.
pub fn correlation_threshold(median_correlations: &[f64]) -> Option<f64> {
    let present = || median_correlations.iter().copied().filter(|value| !value.is_nan());
    let typical = median_of_present(present());
    let deviation = MAD_TO_DEVIATION * median_of_present(present().map(|r| (r - typical).abs()));
    let by_ratio = 1.0 - OUTLIER_RATIO * (1.0 - typical).max(1e-9);
    (present().count() >= FEWEST_TO_JUDGE)
        .then(|| by_ratio.min(typical - OUTLIER_DEVIATIONS * deviation))
}

pub fn median_of_present(values: impl Iterator<Item = f64>) -> f64 {
    median(&mut values.filter(|value| !value.is_nan()).collect::<Vec<f64>>())
}
