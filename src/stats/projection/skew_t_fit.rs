//! Maximum likelihood for the skew-t and the three laws that it contains.
//!
//! The fit is made on sphered data, where all parameters are of about the same size.

use std::f64::consts::FRAC_2_PI;

use super::pursuit::{Index, normalize, pursue};
use super::skew_t::{Kernel, SkewT};
use super::sphere::Sphered;
use super::{bic, pair_position, pairs, triangle};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::eigen::add_multiple;
use crate::math::minimize::minimize;
use crate::math::moments::{dot, mean, sum};

/// Below this, tied samples can make the likelihood as large as one likes.
pub const FEWEST_DF: f64 = 0.5;
/// Beyond this the skew-normal takes over.
const MOST_DF: f64 = 1e4;
const STARTING_DF: f64 = 12.0;
const STARTING_SHAPE: f64 = 2.0;
/// In the log-likelihood of all samples.
const TOLERANCE: f64 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Family {
    pub is_skewed: bool,
    pub is_heavy_tailed: bool,
}

impl Family {
    /// The normal, t, skew-normal and skew-t.
    pub const ALL: [Self; 4] = [
        Self { is_skewed: false, is_heavy_tailed: false },
        Self { is_skewed: false, is_heavy_tailed: true },
        Self { is_skewed: true, is_heavy_tailed: false },
        Self { is_skewed: true, is_heavy_tailed: true },
    ];

    /// Its position in [`Self::ALL`].
    pub fn position(self) -> usize {
        2 * usize::from(self.is_skewed) + usize::from(self.is_heavy_tailed)
    }

    fn contains(self, other: Self) -> bool {
        self.is_skewed >= other.is_skewed && self.is_heavy_tailed >= other.is_heavy_tailed
    }
}

pub struct Fit {
    pub family: Family,
    pub law: SkewT,
    pub log_likelihood: f64,
    pub parameters: usize,
    pub bic: f64,
}

/// A fit for each of [`Family::ALL`]. No feature may be collinear with the others.
pub fn fit_families(features: &Matrix, job: &Job) -> Result<Vec<Fit>> {
    let (data, size) = (Sphered::of(features), features.rows());
    let (directions, none) = (starting_directions(features, &data), vec![vec![0.0; size]]);
    let starts: Vec<(Family, &Vec<f64>)> = (Family::ALL.into_iter())
        .flat_map(|family| {
            let own = if family.is_skewed { &directions } else { &none };
            own.iter().map(move |direction| (family, direction))
        })
        .collect();
    // The skew-t takes longest, so its starts are dealt out evenly between the others.
    let mut order: Vec<usize> = (0..starts.len()).collect();
    order.sort_by_key(|start| start % 2);
    let climb = |(): &mut (), position: usize| {
        let (family, direction) = starts[order[position]];
        let mut point = starting_point(direction, family);
        let mut likelihood = Likelihood::new(&data, family);
        let tolerance = TOLERANCE / data.samples() as f64;
        let function = &mut |point: &[f64], gradient: &mut [f64]| likelihood.loss(point, gradient);
        Ok((family, minimize(&mut point, tolerance, function, job)?, point))
    };
    let ends = job.map(starts.len(), || (), climb)?.into_iter().collect::<Result<Vec<_>>>()?;

    let fit = |family: Family| {
        // The maximum of a family may lie in one that it contains.
        let inside = ends.iter().filter(|end| family.contains(end.0));
        let (own, _, point) =
            inside.fold(&ends[0], |best, end| if end.1 < best.1 { end } else { best });
        let law = in_feature_space(features, &data, point, *own)?;
        let log_likelihood = sum(&law.log_densities(features));
        let extras = size * usize::from(family.is_skewed) + usize::from(family.is_heavy_tailed);
        let parameters = size + triangle(size) + extras;
        let bic = bic(log_likelihood, parameters, features.columns());
        Ok(Fit { family, law, log_likelihood, parameters, bic })
    };
    Family::ALL.into_iter().map(fit).collect()
}

pub fn best_by_bic(fits: &[Fit]) -> &Fit {
    fits.iter().fold(&fits[0], |best, fit| if fit.bic > best.bic { fit } else { best })
}

/// The likelihood has a peak for each direction that is skewed.
fn starting_directions(features: &Matrix, data: &Sphered) -> Vec<Vec<f64>> {
    let projections =
        pursue(data, Index::Skewness, 2).into_iter().chain(pursue(data, Index::SkewnessVector, 1));
    let mut directions: Vec<Vec<f64>> =
        projections.map(|projection| data.covariances(&projection.scores)).collect();
    // The shift of the mean from the mode, as each feature's own skewness suggests it.
    let shifts: Vec<f64> = (0..features.rows())
        .map(|feature| {
            let loadings = data.covariances(features.row(feature));
            Index::Skewness.of(features.row(feature)).cbrt() * dot(&loadings, &loadings).sqrt()
        })
        .collect();
    let mut marginal: Vec<f64> = (0..shifts.len()).map(|a| dot(data.weights(a), &shifts)).collect();
    if normalize(&mut marginal) {
        directions.push(marginal);
    }
    // One far sample can give the skewness the opposite sign from that of all the others.
    directions.push(directions[0].iter().map(|weight| -weight).collect());
    directions
}

/// The parameters as they are optimised.
struct Point<'a> {
    location: &'a [f64],
    direction: &'a [f64],
    /// The packed lower triangle of A, where A'A is the inverse scale, with a logged diagonal.
    whitener: &'a [f64],
    ln_df: f64,
}

impl<'a> Point<'a> {
    fn of(values: &'a [f64], size: usize) -> Self {
        let (location, direction) = (&values[..size], &values[size..2 * size]);
        let whitener = &values[2 * size..][..triangle(size)];
        Self { location, direction, whitener, ln_df: values[values.len() - 1] }
    }

    fn whitener(&self, a: usize, b: usize) -> f64 {
        let entry = self.whitener[pair_position(a, b)];
        if a == b { entry.exp() } else { entry }
    }

    fn df(&self, family: Family) -> f64 {
        if family.is_heavy_tailed {
            (FEWEST_DF + self.ln_df.exp()).min(MOST_DF)
        } else {
            f64::INFINITY
        }
    }
}

/// A skew-normal with mean 0 and unit covariance that leans along a unit or zero `direction`.
fn starting_point(direction: &[f64], family: Family) -> Vec<f64> {
    let squared_mean = FRAC_2_PI * STARTING_SHAPE.powi(2) / (1.0 + STARTING_SHAPE.powi(2));
    let squared_shift = squared_mean / (1.0 - squared_mean);
    let mut point: Vec<f64> = direction.iter().map(|u| -squared_shift.sqrt() * u).collect();
    point.extend(direction.iter().map(|u| STARTING_SHAPE * u / (1.0 + squared_shift).sqrt()));
    // The inverse of the Cholesky factor of I + k u u', which has a closed form.
    let mut before = 1.0;
    for (a, &u) in direction.iter().enumerate() {
        let after = before + squared_shift * u * u;
        let factor = -squared_shift * u / (before * after).sqrt();
        point.extend(direction[..a].iter().map(|other| factor * other));
        point.push(0.5 * (before / after).ln());
        before = after;
    }
    point.push(if family.is_heavy_tailed { STARTING_DF.ln() } else { 0.0 });
    point
}

fn in_feature_space(
    features: &Matrix,
    data: &Sphered,
    values: &[f64],
    family: Family,
) -> Result<SkewT> {
    let size = features.rows();
    let point = Point::of(values, size);
    let mut location = Vec::new();
    // Each feature's weights on the coordinates that have the unit matrix as their scale.
    let mut roots = Matrix::zeros(size, size)?;
    for feature in 0..size {
        let centre = mean(features.row(feature));
        let centred: Vec<f64> = features.row(feature).iter().map(|x| x - centre).collect();
        let loadings = data.covariances(&centred);
        location.push(centre + dot(&loadings, point.location));
        let root = roots.row_mut(feature);
        for b in (0..size).rev() {
            let known: f64 = (b + 1..size).map(|a| root[a] * point.whitener(a, b)).sum();
            root[b] = (loadings[b] - known) / point.whitener(b, b);
        }
    }
    let scale = (0..size * size).map(|at| dot(roots.row(at / size), roots.row(at % size)));
    let scale = Matrix::new(size, size, scale.collect());
    SkewT::new(location, scale, data.weights_along(point.direction), point.df(family))
}

/// The buffers for one climb.
struct Likelihood<'a> {
    data: &'a Sphered,
    family: Family,
    /// One row for each dimension: the samples less the location, and those times the whitener.
    offsets: Vec<f64>,
    whitened: Vec<f64>,
    /// For each sample first the value, and then the derivative of the log density by it.
    distances: Vec<f64>,
    alongs: Vec<f64>,
}

impl<'a> Likelihood<'a> {
    fn new(data: &'a Sphered, family: Family) -> Self {
        let row = vec![0.0; data.samples()];
        let rows = row.repeat(data.dimensions());
        Self {
            data,
            family,
            offsets: rows.clone(),
            whitened: rows,
            distances: row.clone(),
            alongs: row,
        }
    }

    /// Minus the mean log density, and its gradient.
    fn loss(&mut self, values: &[f64], gradient: &mut [f64]) -> f64 {
        /// The step in ln ν for the one derivative that has no closed form.
        const STEP: f64 = 1e-4;
        let (size, samples) = (self.data.dimensions(), self.data.samples());
        let (point, count) = (Point::of(values, size), samples as f64);
        self.place_samples(&point);

        let df = point.df(self.family);
        let kernel = Kernel::new(size, df);
        let nudged = (df < MOST_DF).then(|| Kernel::new(size, df + STEP * (df - FEWEST_DF)));
        let (mut total, mut by_ln_df) = (0.0, 0.0);
        for (distance, along) in self.distances.iter_mut().zip(&mut self.alongs) {
            let term = kernel.at(*distance, *along);
            total += term.log_density;
            if let Some(nudged) = &nudged {
                by_ln_df += (nudged.at(*distance, *along).log_density - term.log_density) / STEP;
            }
            (*distance, *along) = (2.0 * term.by_distance / count, term.by_along / count);
        }

        gradient.fill(0.0);
        gradient[values.len() - 1] = -by_ln_df / count;
        add_multiple(&mut gradient[..size], sum(&self.alongs), point.direction);
        let mut ln_determinant = 0.0;
        for (a, whitened) in self.whitened.chunks_exact_mut(samples).enumerate() {
            whitened.iter_mut().zip(&self.distances).for_each(|(y, weight)| *y *= weight);
            let pull = sum(whitened);
            for (b, offsets) in self.offsets.chunks_exact(samples).enumerate().take(a + 1) {
                let (entry, slope) = (point.whitener(a, b), dot(whitened, offsets));
                gradient[b] += entry * pull;
                gradient[2 * size + pair_position(a, b)] =
                    if a == b { -1.0 - slope * entry } else { -slope };
            }
            gradient[size + a] = -dot(&self.alongs, &self.offsets[a * samples..][..samples]);
            ln_determinant += point.whitener[pair_position(a, a)];
        }
        -total / count - ln_determinant
    }

    fn place_samples(&mut self, point: &Point) {
        let (size, samples) = (self.data.dimensions(), self.data.samples());
        for buffer in [&mut self.whitened, &mut self.distances, &mut self.alongs] {
            buffer.fill(0.0);
        }
        for (a, offsets) in self.offsets.chunks_exact_mut(samples).enumerate() {
            offsets
                .iter_mut()
                .zip(self.data.coordinate(a))
                .for_each(|(r, z)| *r = z - point.location[a]);
            add_multiple(&mut self.alongs, point.direction[a], offsets);
        }
        for (a, b) in pairs(size) {
            let offsets = &self.offsets[b * samples..][..samples];
            add_multiple(
                &mut self.whitened[a * samples..][..samples],
                point.whitener(a, b),
                offsets,
            );
        }
        for whitened in self.whitened.chunks_exact(samples) {
            self.distances.iter_mut().zip(whitened).for_each(|(total, y)| *total += y * y);
        }
    }
}
