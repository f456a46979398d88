//! Maximum likelihood for the skew-t and the three laws that it contains.
//!
//! The fit is made on sphered data, where all parameters are of about the same size.

use std::f64::consts::FRAC_2_PI;

use rand_distr::{Distribution, StandardNormal};

use super::pursuit::{Index, normalize, pursue};
use super::skew_t::SkewT;
use super::skew_t_likelihood::{Likelihood, Point};
use super::sphere::Sphered;
use super::{bic, triangle};
use crate::error::Result;
use crate::job::{DEFAULT_SEED, Job};
use crate::math::Matrix;
use crate::math::eigen::add_multiple;
use crate::math::minimize::Minimizer;
use crate::math::moments::{dot, mean, sum};
use crate::math::order::ascending;

/// Below this, tied samples can make the likelihood as large as one likes.
pub const FEWEST_DF: f64 = 0.5;
/// A longer shape cannot be told from an infinite one.
pub const UNBOUNDED_SHAPE: f64 = 100.0;
/// Enough for [`fit_families`] to report its fits, and not only to compare them.
pub const RESTARTS: usize = 8;
/// On the squared shape. The first few decide which edge a restart comes to rest on.
const PENALTIES: [f64; 8] = [1e-2, 1e-3, 1e-4, 1e-5, 1e-7, 1e-9, 1e-12, 0.0];
const DECIDING_PENALTIES: usize = 4;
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

/// Where a climb has come to.
#[derive(Clone)]
struct Climb {
    family: Family,
    search: Minimizer,
    loss: f64,
}

impl Climb {
    fn new(family: Family, point: Vec<f64>) -> Self {
        Self { family, search: Minimizer::new(point), loss: f64::INFINITY }
    }

    /// Climbs on under each of these penalties on the squared shape in turn.
    fn under(mut self, penalties: &[f64], data: &Sphered, job: &Job) -> Result<Self> {
        let (size, count) = (data.dimensions(), data.samples() as f64);
        let mut likelihood = Likelihood::new(data, self.family);
        for penalty in penalties {
            let function = &mut |point: &[f64], gradient: &mut [f64]| {
                let (loss, shape) =
                    (likelihood.loss(point, gradient), Point::of(point, size).direction);
                add_multiple(&mut gradient[size..2 * size], 2.0 * penalty / count, shape);
                loss + penalty / count * dot(shape, shape)
            };
            self.loss = self.search.descend(TOLERANCE / count, function, job)?;
        }
        Ok(self)
    }

    /// With an infinite shape all samples lie on one side of a plane, and each face of their convex
    /// hull is a peak. A plain climb stops at the first that it meets. Restarts under a fading
    /// penalty see the hull blurred at first, and so find higher ones.
    fn retry_edge(&self, restarts: usize, data: &Sphered, job: &Job) -> Result<Vec<Self>> {
        let size = data.dimensions();
        let shape = Point::of(&self.search.point, size).direction;
        let length = dot(shape, shape).sqrt();
        if length < UNBOUNDED_SHAPE {
            return Ok(Vec::new());
        }
        let (deciding, finishing) = PENALTIES.split_at(DECIDING_PENALTIES);
        let restart = |(): &mut (), number: usize| {
            // The fit is not random, so the user's seed has no say in this.
            let mut random = Job::unwatched(DEFAULT_SEED).random("skew-t restarts", number as u64);
            let spread = 0.1 * number as f64 / (size as f64).sqrt();
            let mut point = self.search.point.clone();
            for weight in &mut point[size..2 * size] {
                let noise: f64 = StandardNormal.sample(&mut random);
                *weight = 10.0 * (*weight / length + spread * noise);
            }
            // The strongest penalty forgets the start, so only the first restart gets it.
            let skipped = if number == 0 { 0 } else { 1 + number % 2 };
            Self::new(self.family, point).under(&deciding[skipped..], data, job)
        };
        let ends: Vec<Self> =
            job.map(restarts, || (), restart)?.into_iter().collect::<Result<_>>()?;
        let mut best = ascending(&ends.iter().map(|end| end.loss).collect::<Vec<f64>>());
        best.dedup_by(|a, b| (ends[*a].loss - ends[*b].loss) * (data.samples() as f64) < 1e-3);
        let finish = |(): &mut (), at: usize| ends[best[at]].clone().under(finishing, data, job);
        job.map(best.len().min(2), || (), finish)?.into_iter().collect()
    }
}

/// The maximum of a family may lie in one that it contains.
fn highest(ends: &[Climb], family: Family) -> &Climb {
    let inside = ends.iter().filter(|end| family.contains(end.family));
    inside.fold(&ends[0], |best, end| if end.loss < best.loss { end } else { best })
}

/// A fit for each of [`Family::ALL`]. No feature may be collinear with the others.
///
/// `restarts` are made only where the shape is unbounded, and gain a few units of likelihood.
pub fn fit_families(features: &Matrix, restarts: usize, job: &Job) -> Result<Vec<Fit>> {
    let (data, size) = (Sphered::of(features), features.rows());
    let (directions, none) = (starting_directions(features, &data), vec![vec![0.0; size]]);
    let starts: Vec<(Family, &Vec<f64>)> = (Family::ALL.into_iter())
        .flat_map(|family| {
            let own = if family.is_skewed { &directions } else { &none };
            own.iter().map(move |direction| (family, direction))
        })
        .collect();
    // The skew-t takes longest, so it goes first and the threads finish together.
    let climb = |(): &mut (), start: usize| {
        let (family, direction) = starts[starts.len() - 1 - start];
        Climb::new(family, starting_point(direction, family)).under(&[0.0], &data, job)
    };
    let mut ends: Vec<Climb> =
        job.map(starts.len(), || (), climb)?.into_iter().rev().collect::<Result<_>>()?;
    for family in Family::ALL.into_iter().filter(|family| family.is_skewed) {
        let best = highest(&ends, family);
        if best.family == family {
            let further = best.retry_edge(restarts, &data, &job.part(0.0))?;
            ends.extend(further);
        }
    }

    let fit = |family: Family| {
        let best = highest(&ends, family);
        let law = in_feature_space(features, &data, &best.search.point, best.family)?;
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
