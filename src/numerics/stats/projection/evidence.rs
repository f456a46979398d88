//! How far a projection can be trusted: the same search on null data and on resamples.

use rand::RngExt;
use rand_distr::{Distribution, StandardNormal};

use super::pursuit::{Index, Moments, Projection, Search};
use super::sphere::Sphered;
use crate::error::Result;
use crate::job::{Job, Random};
use crate::math::moments::{dot, mean};
use crate::math::order::median;
use crate::math::tail::{chi_square_upper, normal_upper};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Null {
    /// Each sample is mirrored through the centre or not: symmetric data with the same tails.
    SignFlips,
    Gaussian,
}

#[derive(Clone, Copy, Debug)]
pub struct Design {
    pub index: Index,
    pub null: Null,
    pub components: usize,
    pub null_draws: usize,
    pub resamples: usize,
}

pub struct Tested {
    pub projection: Projection,
    /// The best index in each null draw.
    pub null_values: Vec<f64>,
    pub p_value: f64,
    /// The median size of the correlation with the same component of a bootstrap resample.
    pub stability: f64,
}

/// The projections with their evidence. A later one is tested on what the earlier ones leave.
pub fn test_projections(data: &Sphered, design: &Design, job: &Job) -> Result<Vec<Tested>> {
    let Design { index, null, null_draws, resamples, .. } = *design;
    let count = design.components.min(data.dimensions());
    let null_share = null_draws as f64 / (null_draws + resamples) as f64;
    let (mut rest, mut search, mut tested) = (data.clone(), Search::default(), Vec::new());
    for component in 0..count {
        let purpose = format!("null projections {component}");
        let part = job.part(null_share / count as f64);
        let centre = robust_centre(&rest);
        let null_values = repeat(null_draws, &purpose, &part, &|scratch, random| {
            scratch.draw_null(&rest, (null == Null::SignFlips).then_some(&centre[..]), random);
            // Mirroring two-valued data can leave nothing that varies.
            if scratch.data.dimensions() == 0 {
                0.0
            } else {
                scratch.search.run(&scratch.data, index).1
            }
        })?;
        let projection = search.extract(&mut rest, index);
        let signed = null_values.iter().map(|value| value * index.sign());
        let p_value = upper_p_value(projection.value * index.sign(), signed);
        tested.push(Tested { projection, null_values, p_value, stability: f64::NAN });
    }

    let directions: Vec<Vec<f64>> =
        tested.iter().map(|tested| data.covariances(&tested.projection.scores)).collect();
    let part = job.part(1.0 - null_share);
    let agreements = repeat(resamples, "projection resamples", &part, &|scratch, random| {
        scratch.resample(data, random);
        let agreement = |direction: &Vec<f64>| {
            if scratch.data.dimensions() == 0 {
                return 0.0;
            }
            let weights = scratch.search.extract(&mut scratch.data, index).weights;
            (dot(&weights, direction).abs() / dot(&weights, &weights).sqrt()).min(1.0)
        };
        directions.iter().map(agreement).collect::<Vec<f64>>()
    })?;
    for (component, tested) in tested.iter_mut().enumerate() {
        let mut own: Vec<f64> = agreements.iter().map(|draw| draw[component]).collect();
        tested.stability = median(&mut own);
    }
    Ok(tested)
}

/// The mean, with less weight on samples more than two standard deviations out in squared distance.
///
/// An outlier draws the plain mean towards itself, and so would look milder in every flip about
/// it than in the data. With heavy tails, that doubles the rate of false findings.
fn robust_centre(data: &Sphered) -> Vec<f64> {
    let (size, mut weights) = (data.dimensions() as f64, Vec::new());
    data.squared_distances(&mut weights);
    let usual = size + 2.0 * (2.0 * size).sqrt();
    weights.iter_mut().for_each(|distance| *distance = usual / distance.max(usual));
    let mean_weight = mean(&weights);
    data.covariances(&weights).iter().map(|moment| moment / mean_weight).collect()
}

/// Values that only rounding sets apart count as ties.
fn upper_p_value(observed: f64, null: impl ExactSizeIterator<Item = f64>) -> f64 {
    let draws = null.len();
    (null.filter(|&value| value >= observed - 1e-9).count() + 1) as f64 / (draws + 1) as f64
}

#[derive(Default)]
struct Scratch {
    data: Sphered,
    search: Search,
    moments: Moments,
    per_sample: Vec<f64>,
    drawn: Vec<u32>,
}

/// Draws are handed out singly, since one can take long enough to delay a cancel.
fn repeat<T: Send>(
    draws: usize,
    purpose: &str,
    job: &Job,
    work: &(dyn Fn(&mut Scratch, &mut Random) -> T + Sync),
) -> Result<Vec<T>> {
    job.map_blocks(draws, 1, Scratch::default, |scratch, draw| {
        work(scratch, &mut job.random(purpose, draw.start as u64))
    })
}

impl Scratch {
    /// Sign flips about a `centre`, or else Gaussian data.
    fn draw_null(&mut self, like: &Sphered, centre: Option<&[f64]>, random: &mut Random) {
        let signs = &mut self.per_sample;
        if centre.is_some() {
            signs.clear();
            signs.extend((0..like.samples()).map(|_| if random.random() { 1.0 } else { -1.0 }));
        }
        self.data.refill(like.dimensions(), like.samples(), &mut |axis, values| match centre {
            None => values.fill_with(|| StandardNormal.sample(random)),
            Some(centre) => {
                for ((value, z), sign) in values.iter_mut().zip(like.coordinate(axis)).zip(&*signs)
                {
                    *value = (z - centre[axis]) * sign;
                }
            }
        });
    }

    fn resample(&mut self, data: &Sphered, random: &mut Random) {
        let samples = data.samples();
        self.drawn.clear();
        self.drawn.extend((0..samples).map(|_| random.random_range(0..samples as u32)));
        self.data.refill(data.dimensions(), samples, &mut |axis, values| {
            for (value, &sample) in values.iter_mut().zip(&self.drawn) {
                *value = data.coordinate(axis)[sample as usize];
            }
        });
    }

    /// Mardia's skewness and kurtosis of `data`.
    fn mardia(&mut self) -> [f64; 2] {
        self.moments.fill(&self.data, Index::Skewness);
        self.data.squared_distances(&mut self.per_sample);
        let kurtosis = dot(&self.per_sample, &self.per_sample) / self.data.samples() as f64;
        [self.moments.squared_norm(self.data.dimensions()), kurtosis]
    }
}

pub struct MardiaTest {
    pub coefficient: f64,
    /// Chi-square for the skewness, and standard normal for the kurtosis, in large samples.
    pub statistic: f64,
    pub asymptotic_p_value: f64,
    /// From Gaussian draws of the same size.
    pub p_value: f64,
}

/// Mardia's (1970) tests of normality: by skewness, and two-sided by kurtosis.
pub fn mardia(data: &Sphered, draws: usize, job: &Job) -> Result<[MardiaTest; 2]> {
    let [skewness, kurtosis] = Scratch { data: data.clone(), ..Scratch::default() }.mardia();
    let null = repeat(draws, "mardia", job, &|scratch, random| {
        scratch.draw_null(data, None, random);
        scratch.mardia()
    })?;
    let (n, p) = (data.samples() as f64, data.dimensions() as f64);
    let chi_square = n * skewness / 6.0;
    let z = (kurtosis - p * (p + 2.0)) / (8.0 * p * (p + 2.0) / n).sqrt();
    let kurtosis_tail =
        |sign: f64| upper_p_value(sign * kurtosis, null.iter().map(|draw| sign * draw[1]));
    Ok([
        MardiaTest {
            coefficient: skewness,
            statistic: chi_square,
            asymptotic_p_value: chi_square_upper(chi_square, p * (p + 1.0) * (p + 2.0) / 6.0),
            p_value: upper_p_value(skewness, null.iter().map(|draw| draw[0])),
        },
        MardiaTest {
            coefficient: kurtosis,
            statistic: z,
            asymptotic_p_value: 2.0 * normal_upper(z.abs()),
            p_value: (2.0 * kurtosis_tail(1.0).min(kurtosis_tail(-1.0))).min(1.0),
        },
    ])
}
