//! Negative binomial regression with a log link (McCarthy et al. 2012), four genes at a time.

use std::f64::consts::LOG2_E;

use wide::f64x4;

use super::basis::{Basis, add_multiple, dot, sum};
use super::{CountMatrix, is_count};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::lanes::{exp, ln, ln_gamma};
use crate::stats::differential::Design;

/// A fit may end when no log mean moves by more. The error left is about the square of this.
pub const PRECISE: f64 = 1e-4;
/// Means that head for zero never settle, so a fit also ends when it gains less than this.
const NEGLIGIBLE_GAIN: f64 = 1e-9;
const MOST_STEPS: usize = 100;
/// A zero count whose fitted mean is below this says nothing about the spread (Lun and Smyth 2017).
const FITTED_ZERO: f64 = 1e-4;
/// The reads that an average sample gets so that every fold change is finite.
const FOLD_CHANGE_PRIOR: f64 = 0.125;

/// The indices of the genes in the four lanes. The last gene fills any spare lanes.
pub type Four = [usize; 4];

pub fn gather(values: &[f64], genes: Four) -> f64x4 {
    genes.map(|gene| values[gene]).into()
}

/// A row of `width` values for each gene, which `work` writes for the four that the model holds.
pub fn fit_genes(
    matrix: CountMatrix,
    design: &Design,
    width: usize,
    job: &Job,
    work: &(dyn Fn(&mut Glm, Four, &mut [f64x4]) + Sync),
) -> Result<Matrix> {
    let mut results = Matrix::zeros(matrix.genes, width)?;
    let scratch = || (Glm::new(matrix, design), vec![f64x4::ZERO; width]);
    let mut fours: Vec<&mut [f64]> = results.values_mut().chunks_mut(4 * width).collect();
    job.for_each_row(&mut fours, 1, scratch, |(glm, lanes), index, rows| {
        let genes = std::array::from_fn(|lane| (4 * index + lane).min(matrix.genes - 1));
        glm.load(genes);
        work(glm, genes, lanes);
        for (lane, row) in rows[0].chunks_mut(width).enumerate() {
            row.iter_mut().zip(&*lanes).for_each(|(value, all)| *value = all.as_array()[lane]);
        }
    })?;
    Ok(results)
}

/// The variance of a count is mean + dispersion × mean².
pub struct Glm<'a> {
    matrix: CountMatrix<'a>,
    basis: Basis,
    row: Vec<f64>,
    counts: Vec<f64x4>,
    /// 1 for a count that takes part, and otherwise 0.
    included: Vec<f64x4>,
    sizes: Vec<f64x4>,
    /// The logarithm of each mean's share of its library.
    predictor: Vec<f64x4>,
    means: Vec<f64x4>,
    weights: Vec<f64x4>,
    scores: Vec<f64x4>,
    step: Vec<f64x4>,
}

impl<'a> Glm<'a> {
    fn new(matrix: CountMatrix<'a>, design: &Design) -> Self {
        let zeros = || vec![f64x4::ZERO; design.samples.len()];
        Self {
            matrix,
            basis: Basis::new(design),
            row: vec![0.0; matrix.sizes.len()],
            counts: zeros(),
            included: zeros(),
            sizes: zeros(),
            predictor: zeros(),
            means: zeros(),
            weights: zeros(),
            scores: zeros(),
            step: zeros(),
        }
    }

    /// Reads the genes' counts, and forgets any fit.
    pub fn load(&mut self, genes: Four) {
        for (lane, gene) in genes.into_iter().enumerate() {
            (self.matrix.read)(gene, &mut self.row);
            for (at, &sample) in self.basis.samples.iter().enumerate() {
                let (count, is_present) = (self.row[sample], is_count(self.row[sample]));
                self.counts[at].as_mut_array()[lane] = if is_present { count } else { 0.0 };
                self.included[at].as_mut_array()[lane] = f64::from(is_present);
                self.sizes[at] = self.matrix.sizes[sample].into();
            }
        }
        self.restart();
    }

    /// Gives each block its overall rate, which every model can take as a start.
    pub fn restart(&mut self) {
        for block in &self.basis.blocks {
            let reads = sum(&self.counts[block.clone()]).fast_max(f64x4::splat(1e-12));
            self.predictor[block.clone()].fill(ln(reads / sum(&self.sizes[block.clone()])));
        }
        self.update_means();
    }

    /// Adds reads in proportion to each library's size, `prior` on average, and restarts.
    pub fn add_prior_count(&mut self, prior: f64) {
        let share = prior * self.sizes.len() as f64 / sum(&self.sizes);
        add_multiple(&mut self.counts, share, &self.sizes);
        self.sizes.iter_mut().for_each(|size| *size *= share * 2.0 + 1.0);
        self.restart();
    }

    fn update_means(&mut self) {
        for ((mean, &log), &size) in self.means.iter_mut().zip(&self.predictor).zip(&self.sizes) {
            *mean = exp(log.fast_min(f64x4::splat(100.0))) * size;
        }
    }

    /// Newton's method on the blocks and the first `width` columns, from the present means.
    pub fn fit(&mut self, width: usize, dispersion: f64x4, tolerance: f64) {
        // A gene that has settled is left alone, so that its result never depends on its neighbours.
        let mut is_moving = !f64x4::ZERO;
        for _ in 0..MOST_STEPS {
            let cells = self.counts.iter().zip(&self.means).zip(&self.included);
            for ((weight, score), ((&count, &mean), &included)) in
                self.weights.iter_mut().zip(&mut self.scores).zip(cells)
            {
                let damping = included / (dispersion * mean + 1.0);
                *score = (count - mean) * damping;
                *weight = (mean * damping) * ((dispersion * count + 1.0) * damping);
            }
            self.basis.weigh(&self.weights, width);
            self.basis.project(&self.scores, &mut self.step);

            // A sample's curvature peaks where dispersion × mean is 1, and grows at most e-fold for
            // each unit that its log mean moves that way. A step shortened to ln(1 + the longest
            // such move) therefore always gains, and no likelihood need be computed to check it.
            let (mut longest, mut riskiest) = (f64x4::ZERO, f64x4::ZERO);
            for ((&step, &mean), &included) in self.step.iter().zip(&self.means).zip(&self.included)
            {
                let step = step * included;
                longest = longest.fast_max(step.abs());
                riskiest = riskiest.fast_max(step.flipsign(1.0 - dispersion * mean));
            }
            let shortened = ln(riskiest + 1.0).fast_max(f64x4::ONE) / riskiest;
            let length = riskiest.simd_gt(f64x4::ONE).select(shortened, f64x4::ONE);
            add_multiple(&mut self.predictor, is_moving & length, &self.step);
            self.update_means();

            is_moving &= longest.simd_gt(f64x4::splat(tolerance))
                & dot(&self.scores, &self.step).simd_gt(f64x4::splat(NEGLIGIBLE_GAIN));
            if is_moving.none() {
                return;
            }
        }
    }

    /// Twice the log-likelihood by which the fit falls short of a perfect one.
    /// `None` stands for the Poisson law.
    pub fn deviance(&self, dispersion: Option<f64x4>) -> f64x4 {
        let shape = dispersion.map(|dispersion| 1.0 / dispersion);
        let half = self.sum_over_cells(|count, mean| {
            let rest = match shape {
                Some(shape) => (count + shape) * ln((count + shape) / (mean + shape)),
                None => count - mean,
            };
            count * ln((count / mean).fast_max(f64x4::splat(1e-300))) - rest
        });
        (half * 2.0).fast_max(f64x4::ZERO)
    }

    /// Cox and Reid's adjusted profile log-likelihood at the present fit, up to a constant.
    pub fn adjusted_likelihood(&mut self, width: usize, dispersion: f64) -> f64x4 {
        let shape = f64x4::splat(dispersion.recip());
        let ln_gamma_of_shape = ln_gamma(shape);
        let likelihood = self.sum_over_cells(|count, mean| {
            let scale = 1.0 / (mean + shape);
            (ln_gamma(count + shape) - ln_gamma_of_shape)
                + (count * ln(mean * scale) + shape * ln(shape * scale))
        });
        let cells = self.means.iter().zip(&self.included);
        for (weight, (&mean, &included)) in self.weights.iter_mut().zip(cells) {
            *weight = included * mean / (mean * dispersion + 1.0);
        }
        self.basis.weigh(&self.weights, width);
        likelihood - self.basis.ln_determinant() * 0.5
    }

    #[inline(always)]
    fn sum_over_cells(&self, term: impl Fn(f64x4, f64x4) -> f64x4) -> f64x4 {
        let mut total = f64x4::ZERO;
        for ((&count, &mean), &included) in self.counts.iter().zip(&self.means).zip(&self.included)
        {
            total += included * term(count, mean);
        }
        total
    }

    /// Leaves out the zeros that the model fits exactly, and gives the residual degrees of freedom.
    pub fn drop_fitted_zeros(&mut self, width: usize) -> f64x4 {
        for ((included, count), &mean) in
            self.included.iter_mut().zip(&self.counts).zip(&self.means)
        {
            *included &= count.fast_max(mean).simd_ge(f64x4::splat(FITTED_ZERO));
        }
        self.basis.weigh(&self.included, width);
        sum(&self.included) - self.basis.rank()
    }

    pub fn reads(&self) -> f64x4 {
        sum(&self.counts)
    }

    pub fn smallest_mean(&self) -> f64x4 {
        self.means.iter().fold(f64x4::splat(f64::INFINITY), |least, &mean| least.fast_min(mean))
    }

    /// The fitted share of the library, as a natural logarithm, in a model of one intercept.
    pub fn common_log_rate(&mut self, dispersion: f64x4) -> f64x4 {
        self.fit(0, dispersion, PRECISE);
        sum(&self.included).simd_gt(f64x4::ZERO).select(self.predictor[0], f64::NAN.into())
    }

    /// Adds the prior count, refits, and writes the last coefficients on the log2 scale.
    pub fn fold_changes(&mut self, width: usize, dispersion: f64x4, last: &mut [f64x4]) {
        self.add_prior_count(FOLD_CHANGE_PRIOR);
        self.fit(width, dispersion, PRECISE);
        self.basis.weigh(&self.included, width);
        self.basis.last_coefficients(&self.predictor, last);
        last.iter_mut().for_each(|coefficient| *coefficient *= f64x4::splat(LOG2_E));
    }
}
