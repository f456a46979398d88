//! The skew-t's likelihood of sphered data, and its gradient.

use super::skew_t::Kernel;
use super::skew_t_fit::{FEWEST_DF, Family};
use super::sphere::Sphered;
use super::{pair_position, pairs, triangle};
use crate::math::eigen::add_multiple;
use crate::math::moments::{dot, sum};

/// Beyond this the skew-normal takes over.
const MOST_DF: f64 = 1e4;

/// The parameters as they are optimised.
pub struct Point<'a> {
    pub location: &'a [f64],
    pub direction: &'a [f64],
    /// The packed lower triangle of A, where A'A is the inverse scale, with a logged diagonal.
    whitener: &'a [f64],
    ln_df: f64,
}

impl<'a> Point<'a> {
    pub fn of(values: &'a [f64], size: usize) -> Self {
        let (location, direction) = (&values[..size], &values[size..2 * size]);
        let whitener = &values[2 * size..][..triangle(size)];
        Self { location, direction, whitener, ln_df: values[values.len() - 1] }
    }

    pub fn whitener(&self, a: usize, b: usize) -> f64 {
        let entry = self.whitener[pair_position(a, b)];
        if a == b { entry.exp() } else { entry }
    }

    pub fn df(&self, family: Family) -> f64 {
        if family.is_heavy_tailed {
            (FEWEST_DF + self.ln_df.exp()).min(MOST_DF)
        } else {
            f64::INFINITY
        }
    }
}

/// The buffers for one climb.
pub struct Likelihood<'a> {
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
    pub fn new(data: &'a Sphered, family: Family) -> Self {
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
    pub fn loss(&mut self, values: &[f64], gradient: &mut [f64]) -> f64 {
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
