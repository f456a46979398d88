//! Negative binomial counts in two groups, with known differences and outliers.

use rand::RngExt;
use rand::seq::index::sample;
use rand_distr::{Distribution, Gamma, Poisson, StandardNormal};

use crate::error::Result;
use crate::job::{Job, Random};
use crate::math::Matrix;

/// Mean counts are spread evenly between these powers of 2.
const LOG_MEANS: (f64, f64) = (4.0, 11.0);
/// An outlier is its count times or divided by a factor between these.
const OUTLIER_FACTORS: (f64, f64) = (5.0, 10.0);

#[derive(Clone, Copy, Debug)]
pub struct Experiment {
    pub genes: usize,
    /// The first this many genes differ, up and down in turn.
    pub changed: usize,
    /// The reference group's samples come first, then as many compared ones.
    pub group_size: usize,
    /// A changed gene's is from half to one and a half times this.
    pub log_fold_change: f64,
    /// The typical dispersion of a gene with many reads.
    pub dispersion: f64,
}

impl Experiment {
    pub fn counts(&self, repeat: usize, job: &Job) -> Result<Matrix> {
        let width = 2 * self.group_size;
        let mut counts = Matrix::zeros(self.genes, width)?;
        let fill = |_: &mut (), gene: usize, row: &mut [f64]| {
            let mut random = job.random("counts", (repeat as u64) << 32 | gene as u64);
            let mean = between(LOG_MEANS, &mut random).exp2();
            let scatter: f64 = random.sample(StandardNormal);
            let dispersion = (self.dispersion + mean.recip()) * (0.5 * scatter).exp();
            let size = between((0.5, 1.5), &mut random) * f64::from(gene < self.changed);
            let half = 0.5 * size * self.log_fold_change * [1.0, -1.0][gene % 2];
            for (group, change) in row.chunks_mut(self.group_size).zip([-half, half]) {
                let rates = Gamma::new(dispersion.recip(), dispersion * mean * change.exp2());
                group.fill_with(|| {
                    let rate = rates.map_or(0.0, |rates| rates.sample(&mut random));
                    Poisson::new(rate).map_or(0.0, |counts| counts.sample(&mut random))
                });
            }
        };
        job.for_each_row(counts.values_mut(), width, || (), fill)?;
        Ok(counts)
    }
}

/// Multiplies one count in each of a `share` of the genes.
pub fn spoil_genes(counts: &mut Matrix, share: f64, random: &mut Random) {
    let (genes, samples) = (counts.rows(), counts.columns());
    for gene in sample(random, genes, (share * genes as f64).round() as usize) {
        let count = &mut counts.row_mut(gene)[random.random_range(0..samples as u32) as usize];
        *count = (*count * between(OUTLIER_FACTORS, random)).round();
    }
}

/// Multiplies or divides each count with a chance of `share`.
pub fn spoil_counts(counts: &mut Matrix, share: f64, random: &mut Random) {
    for count in counts.values_mut() {
        if random.random::<f64>() < share {
            let factor = between(OUTLIER_FACTORS, random);
            *count = if random.random() { *count * factor } else { *count / factor }.round();
        }
    }
}

fn between((low, high): (f64, f64), random: &mut Random) -> f64 {
    low + (high - low) * random.random::<f64>()
}
