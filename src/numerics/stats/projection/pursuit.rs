//! The direction in which sphered samples are most skewed, or have the most or least kurtosis.
//!
//! The samples are read once, into their tensor of third or fourth moments. Every step of every
//! climb then costs the same whatever their number.

use super::sphere::Sphered;
use super::{pair_position, pairs, triangle};
use crate::math::eigen::add_multiple;
use crate::math::moments::{dot, skewness_and_kurtosis};

const MOST_STEPS: usize = 300;
/// At this slope along the sphere, the index is within rounding of its peak.
const FLAT: f64 = 1e-7;
/// Up to this many dimensions, more starts cost next to nothing.
const MOST_WITH_DIAGONALS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Index {
    Skewness,
    Kurtosis,
    LeastKurtosis,
    /// No search: the direction of mean(|z|² z), after Móri, Rohatgi and Székely.
    SkewnessVector,
}

impl Index {
    /// The order of the moment.
    pub fn order(self) -> i32 {
        if matches!(self, Self::Kurtosis | Self::LeastKurtosis) { 4 } else { 3 }
    }

    /// Times this, a more extreme value is a larger one.
    pub fn sign(self) -> f64 {
        if self == Self::LeastKurtosis { -1.0 } else { 1.0 }
    }

    /// The skewness or the excess kurtosis of some scores.
    pub fn of(self, scores: &[f64]) -> f64 {
        let (skewness, kurtosis) = skewness_and_kurtosis(scores);
        if self.order() == 3 { skewness } else { kurtosis }
    }
}

/// The buffers of a search, to be reused.
#[derive(Default)]
pub struct Search {
    moments: Moments,
    distances: Vec<f64>,
    by_distance: Vec<usize>,
    here: Position,
    trial: Position,
    best: Vec<f64>,
}

#[derive(Default)]
struct Position {
    direction: Vec<f64>,
    /// The gradient along the sphere, over the moment's order.
    slope: Vec<f64>,
    height: f64,
}

impl Search {
    /// The best unit direction and the index there. There must be at least one dimension.
    pub fn run(&mut self, data: &Sphered, index: Index) -> (&[f64], f64) {
        let (size, samples) = (data.dimensions(), data.samples());
        data.squared_distances(&mut self.distances);
        self.moments.fill(data, index);
        for position in [&mut self.here, &mut self.trial] {
            position.direction.resize(size, 0.0);
            position.slope.resize(size, 0.0);
        }
        self.best.clear();
        self.best.extend((0..size).map(|axis| f64::from(axis == 0)));
        let mut highest = f64::NEG_INFINITY;

        for (axis, weight) in self.here.direction.iter_mut().enumerate() {
            *weight = dot(data.coordinate(axis), &self.distances);
        }
        if index == Index::SkewnessVector {
            if normalize(&mut self.here.direction) {
                self.best.copy_from_slice(&self.here.direction);
            }
            return (&self.best, self.moments.height(&self.best, &mut self.here.slope).abs());
        }
        self.climb(&mut highest);

        // A peak is often one far sample. Nearer ones spread the starts whatever the seed.
        self.by_distance.clear();
        self.by_distance.extend(0..samples);
        let distances = &self.distances;
        self.by_distance.sort_unstable_by_key(|&sample| (!distances[sample].to_bits(), sample));
        for rank in (0..size).chain((1..=size).map(|step| step * samples / (size + 1))) {
            for (axis, weight) in self.here.direction.iter_mut().enumerate() {
                *weight = data.coordinate(axis)[self.by_distance[rank]];
            }
            self.climb(&mut highest);
        }
        for (a, b) in pairs(size).filter(|(a, b)| a == b || size <= MOST_WITH_DIAGONALS) {
            for &sign in if a == b { &[1.0][..] } else { &[1.0, -1.0] } {
                self.here.direction.fill(0.0);
                (self.here.direction[a], self.here.direction[b]) = (1.0, sign);
                self.climb(&mut highest);
            }
        }
        (&self.best, highest * index.sign())
    }

    /// Gradient ascent from `here` with Barzilai and Borwein's step, shortened whenever the index
    /// would fall. A fixed step would be the shifted power method.
    fn climb(&mut self, highest: &mut f64) {
        let Self { moments, here, trial, best, .. } = self;
        if !normalize(&mut here.direction) {
            return;
        }
        here.height = moments.height(&here.direction, &mut here.slope);
        if moments.is_third && here.height < 0.0 {
            here.direction.iter_mut().for_each(|weight| *weight = -*weight);
            here.height = moments.height(&here.direction, &mut here.slope);
        }
        let mut step = 0.5 / (here.height.abs() + 0.5);
        for _ in 0..MOST_STEPS {
            let steepness = dot(&here.slope, &here.slope).sqrt();
            if steepness < FLAT * (1.0 + here.height.abs()) || step * steepness < 1e-10 {
                break;
            }
            // A turn of more than about 25 degrees could leap over a peak.
            step = step.min(0.5 / steepness);
            trial.direction.copy_from_slice(&here.direction);
            add_multiple(&mut trial.direction, step, &here.slope);
            normalize(&mut trial.direction);
            trial.height = moments.height(&trial.direction, &mut trial.slope);
            if trial.height < here.height {
                step *= 0.25;
                continue;
            }
            let bend = 1.0 - dot(&trial.slope, &here.slope) / (steepness * steepness);
            step /= bend.max(0.1);
            std::mem::swap(here, trial);
        }
        if here.height > *highest {
            *highest = here.height;
            best.copy_from_slice(&here.direction);
        }
    }
}

/// False for a vector with no direction.
pub fn normalize(vector: &mut [f64]) -> bool {
    let factor = dot(vector, vector).sqrt().recip();
    vector.iter_mut().for_each(|value| *value *= factor);
    factor.is_finite()
}

/// A symmetric tensor of moments, with one column for each pair of axes.
#[derive(Default)]
pub(super) struct Moments {
    is_third: bool,
    sign: f64,
    /// One row for each axis (third moments) or each pair of axes (fourth).
    tensor: Vec<f64>,
    pair_weights: Vec<f64>,
    products: [Vec<f64>; 2],
}

impl Moments {
    pub(super) fn fill(&mut self, data: &Sphered, index: Index) {
        let (size, count) = (data.dimensions(), data.samples() as f64);
        let width = triangle(size);
        (self.is_third, self.sign) = (index.order() == 3, index.sign());
        self.tensor.resize(width * if self.is_third { size } else { width }, 0.0);
        self.pair_weights.resize(width, 0.0);
        let multiply = |into: &mut Vec<f64>, values: &[f64], axis: usize| {
            into.clear();
            into.extend(values.iter().zip(data.coordinate(axis)).map(|(x, z)| x * z));
        };
        let [two, three] = &mut self.products;
        for (a, b) in pairs(size) {
            multiply(two, data.coordinate(a), b);
            for c in 0..=b {
                if self.is_third {
                    let moment = dot(two, data.coordinate(c)) / count;
                    for [i, j, k] in [[a, b, c], [b, a, c], [c, a, b]] {
                        self.tensor[i * width + pair_position(j, k)] = moment;
                    }
                    continue;
                }
                multiply(three, two, c);
                for d in 0..=c {
                    let moment = dot(three, data.coordinate(d)) / count;
                    for [i, j, k, l] in [[a, b, c, d], [a, c, b, d], [a, d, b, c]] {
                        let (first, second) = (pair_position(i, j), pair_position(k, l));
                        self.tensor[first * width + second] = moment;
                        self.tensor[second * width + first] = moment;
                    }
                }
            }
        }
    }

    /// The sum of all squared third moments, which is Mardia's skewness.
    pub(super) fn squared_norm(&self, size: usize) -> f64 {
        let entries = self.tensor.chunks_exact(triangle(size)).flat_map(|row| pairs(size).zip(row));
        entries.map(|((a, b), moment)| moment * moment * if a == b { 1.0 } else { 2.0 }).sum()
    }

    /// The index along a unit `direction`, signed so that higher is better, and its `slope`.
    fn height(&mut self, direction: &[f64], slope: &mut [f64]) -> f64 {
        for (a, &weight) in direction.iter().enumerate() {
            let row = &mut self.pair_weights[triangle(a)..][..=a];
            row.iter_mut().zip(direction).for_each(|(pair, other)| *pair = 2.0 * weight * other);
            row[a] = weight * weight;
        }
        let rows = self.tensor.chunks_exact(self.pair_weights.len());
        let contracted = rows.map(|row| self.sign * dot(row, &self.pair_weights));
        if self.is_third {
            slope.iter_mut().zip(contracted).for_each(|(slope, value)| *slope = value);
        } else {
            slope.fill(0.0);
            for ((a, b), value) in pairs(direction.len()).zip(contracted) {
                slope[a] += value * direction[b];
                slope[b] += if a == b { 0.0 } else { value * direction[a] };
            }
        }
        let moment = dot(slope, direction);
        add_multiple(slope, -moment, direction);
        if self.is_third { moment } else { moment - 3.0 * self.sign }
    }
}

/// One projection of the features.
#[derive(Clone, Debug)]
pub struct Projection {
    /// The weights of the centred features.
    pub weights: Vec<f64>,
    /// With mean 0 and variance 1, and skewed to the right if at all.
    pub scores: Vec<f64>,
    /// The skewness or the excess kurtosis.
    pub value: f64,
}

impl Search {
    /// The best projection of `data`, which then loses that dimension.
    pub fn extract(&mut self, data: &mut Sphered, index: Index) -> Projection {
        let (direction, value) = self.run(data, index);
        let (mut scores, mut weights) =
            (data.scores_along(direction), data.weights_along(direction));
        if Index::Skewness.of(&scores) < 0.0 {
            scores.iter_mut().chain(&mut weights).for_each(|value| *value = -*value);
        }
        data.remove(direction);
        Projection { weights, scores, value }
    }
}

/// Up to `count` projections, each the best of those uncorrelated with the earlier ones.
pub fn pursue(data: &Sphered, index: Index, count: usize) -> Vec<Projection> {
    let (mut rest, mut search) = (data.clone(), Search::default());
    (0..count.min(data.dimensions())).map(|_| search.extract(&mut rest, index)).collect()
}

impl Projection {
    /// The sample that adds most to the moment of this order, and its share of it, at most 1.
    pub fn most_extreme(&self, order: i32) -> (usize, f64) {
        let powers = || self.scores.iter().map(|score| score.powi(order));
        let largest = powers().enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        largest
            .map_or((0, 0.0), |(sample, power)| (sample, power / powers().sum::<f64>().max(power)))
    }
}
