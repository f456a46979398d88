//! The multivariate skew-t law of Azzalini and Capitanio, and its skew-normal limit.

use std::f64::consts::{LN_2, PI, TAU};

use rand_distr::{ChiSquared, Distribution, StandardNormal};

use crate::error::{Result, refuse};
use crate::job::Random;
use crate::math::Matrix;
use crate::math::cholesky::Cholesky;
use crate::math::moments::dot;
use crate::math::special::ln_gamma;
use crate::math::student::Student;

#[derive(Clone, Debug)]
pub struct SkewT {
    /// ξ.
    pub location: Vec<f64>,
    /// Ω.
    pub scale: Matrix,
    /// η: the weights of the features in the one direction that is skewed.
    pub direction: Vec<f64>,
    /// ν. Infinite for the skew-normal.
    pub df: f64,
    factor: Cholesky,
}

impl SkewT {
    pub fn new(location: Vec<f64>, scale: Matrix, direction: Vec<f64>, df: f64) -> Result<Self> {
        let mut factor = Cholesky::new(location.len());
        if !factor.factor(0.0, |a, b| scale.row(a)[b]) {
            refuse!(
                "The skew-t model collapses onto a few samples, because too many values are tied \
                 or the samples are too few. Use fewer dimensions, or other genes."
            );
        }
        Ok(Self { location, scale, direction, df, factor })
    }

    /// α: the direction, for features on a unit scale.
    pub fn shape(&self) -> Vec<f64> {
        (self.direction.iter().enumerate())
            .map(|(a, eta)| eta * self.scale.row(a)[a].sqrt())
            .collect()
    }

    /// The shape of the projection on the direction, which holds all of the law's skewness.
    pub fn shape_length(&self) -> f64 {
        let terms = self.direction.iter().enumerate();
        terms.map(|(a, eta)| eta * dot(self.scale.row(a), &self.direction)).sum::<f64>().sqrt()
    }

    /// The law of a weighted sum of the features.
    pub fn projected(&self, weights: &[f64]) -> Result<Self> {
        let image: Vec<f64> = (0..weights.len()).map(|a| dot(self.scale.row(a), weights)).collect();
        let variance = dot(&image, weights);
        let slope = dot(&image, &self.direction) / variance;
        let unseen = (self.shape_length().powi(2) - slope * slope * variance).max(0.0);
        let (location, direction) = (dot(&self.location, weights), slope / (1.0 + unseen).sqrt());
        Self::new(vec![location], Matrix::new(1, 1, vec![variance]), vec![direction], self.df)
    }

    /// Each sample's squared distance from the location, and its position along the direction.
    pub fn positions(&self, features: &Matrix) -> Vec<(f64, f64)> {
        let mut offset = self.location.clone();
        let position = |sample| {
            let offsets = features.column(sample).zip(&self.location).map(|(x, centre)| x - centre);
            offset.iter_mut().zip(offsets).for_each(|(offset, value)| *offset = value);
            let along = dot(&offset, &self.direction);
            self.factor.whiten(&mut offset);
            (dot(&offset, &offset), along)
        };
        (0..features.columns()).map(position).collect()
    }

    pub fn log_densities(&self, features: &Matrix) -> Vec<f64> {
        let size = self.location.len();
        let kernel = Kernel::new(size, self.df);
        let ln_root: f64 = (0..size).map(|a| self.factor.row(a)[a].ln()).sum();
        (self.positions(features).into_iter())
            .map(|(distance, along)| kernel.at(distance, along).log_density - ln_root)
            .collect()
    }

    /// A normal draw is mirrored unless its position along the direction beats a further normal
    /// draw, and is then divided by the root of a chi-square over its degrees of freedom.
    pub fn simulate(&self, samples: usize, random: &mut Random) -> Result<Matrix> {
        let size = self.location.len();
        let mut features = Matrix::zeros(size, samples)?;
        let chi_square = ChiSquared::new(self.df).ok().filter(|_| self.df.is_finite());
        let mut draw = vec![0.0; size];
        for sample in 0..samples {
            draw.fill_with(|| StandardNormal.sample(random));
            for a in (0..size).rev() {
                draw[a] = dot(self.factor.row(a), &draw[..=a]);
            }
            let threshold: f64 = StandardNormal.sample(random);
            let spread = chi_square.map_or(1.0, |law| (self.df / law.sample(random)).sqrt());
            let factor = spread.copysign(dot(&draw, &self.direction) - threshold);
            for (a, (centre, value)) in self.location.iter().zip(&draw).enumerate() {
                features.row_mut(a)[sample] = centre + factor * value;
            }
        }
        Ok(features)
    }
}

/// The log density for a unit scale matrix, which depends on a sample through two numbers.
pub(super) struct Kernel {
    df: f64,
    total_df: f64,
    constant: f64,
    student: Student,
}

pub(super) struct Term {
    pub log_density: f64,
    /// Its derivative by the squared distance.
    pub by_distance: f64,
    /// Its derivative by the position along the direction.
    pub by_along: f64,
}

impl Kernel {
    pub fn new(size: usize, df: f64) -> Self {
        let (half_size, total_df) = (size as f64 / 2.0, df + size as f64);
        let constant = if df.is_finite() {
            ln_gamma(total_df / 2.0) - ln_gamma(df / 2.0) - half_size * (df * PI).ln()
        } else {
            -half_size * TAU.ln()
        };
        Self { df, total_df, constant: constant + LN_2, student: Student::new(total_df) }
    }

    pub fn at(&self, distance: f64, along: f64) -> Term {
        let (symmetric, weight) = if self.df.is_finite() {
            (self.total_df * (distance / self.df).ln_1p(), self.total_df / (self.df + distance))
        } else {
            (distance, 1.0)
        };
        let root = weight.sqrt();
        // A symmetric law is spared the tail, and so gets no pull away from symmetry.
        let (ln_lower, slope) =
            if along == 0.0 { (-LN_2, 0.0) } else { self.student.ln_lower(along * root) };
        Term {
            log_density: self.constant - 0.5 * symmetric + ln_lower,
            by_distance: -0.5 * (weight + slope * along * root / (self.df + distance)),
            by_along: slope * root,
        }
    }
}
