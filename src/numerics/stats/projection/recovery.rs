//! How well projections recover the skewed direction of simulated skew-t samples.

use super::pursuit::{Index, normalize, pursue};
use super::skew_t::SkewT;
use super::sphere::Sphered;
use super::{combine, correlation};
use crate::error::Result;
use crate::job::{Job, Random};
use crate::math::Matrix;
use crate::math::moments::dot;
use crate::stats::pca::principal_components;

/// The estimates, in this order, and after them the first principal component.
pub const INDICES: [Index; 3] = [Index::Skewness, Index::Kurtosis, Index::SkewnessVector];
pub const METHODS: usize = INDICES.len() + 1;

#[derive(Clone, Copy, Debug)]
pub struct Scenario {
    pub dimensions: usize,
    pub samples: usize,
    pub df: f64,
    /// The root of α'Cα, for the shape α and the correlation matrix C.
    pub shape_length: f64,
    /// Features that are k apart have this to the power k as their correlation.
    pub correlation: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Recovery {
    /// The size of the correlation between the estimated and the true scores.
    pub correlation: f64,
    /// The squared distance between the two unit directions, with the better sign.
    pub squared_error: f64,
}

impl Scenario {
    /// The shape alternates in sign, so that it does not lie along the first principal component.
    pub fn law(&self) -> Result<SkewT> {
        let size = self.dimensions;
        let scale = (0..size * size)
            .map(|at| self.correlation.powi((at / size).abs_diff(at % size) as i32));
        let signs = (0..size).map(|a| if a % 2 == 0 { 1.0 } else { -1.0 }).collect();
        let scale = Matrix::new(size, size, scale.collect());
        let mut law = SkewT::new(vec![0.0; size], scale, signs, self.df)?;
        let factor = self.shape_length / law.shape_length();
        law.direction.iter_mut().for_each(|weight| *weight *= factor);
        Ok(law)
    }

    /// One simulated cohort, and how each method does on it.
    pub fn trial(&self, random: &mut Random, job: &Job) -> Result<Vec<Recovery>> {
        let law = self.law()?;
        let features = law.simulate(self.samples, random)?;
        let (data, true_scores) = (Sphered::of(&features), combine(&features, &law.direction));
        let mut truth = law.direction;
        normalize(&mut truth);
        let mut estimates: Vec<Vec<f64>> = (INDICES.iter())
            .flat_map(|&index| pursue(&data, index, 1))
            .map(|projection| projection.weights)
            .collect();
        let all: Vec<usize> = (0..self.dimensions).collect();
        let components = principal_components(&features, &all, false, 1, &job.part(0.0))?;
        estimates.push(components.loadings.row(0).to_vec());
        let recovery = |mut weights: Vec<f64>| {
            normalize(&mut weights);
            Recovery {
                correlation: correlation(&combine(&features, &weights), &true_scores).abs(),
                squared_error: (2.0 - 2.0 * dot(&weights, &truth).abs()).max(0.0),
            }
        };
        Ok(estimates.into_iter().map(recovery).collect())
    }
}
