//! Count matrices from the fixture and from simulation.

use ogive::math::Matrix;
use ogive::math::moments::{dot, mean};
use ogive::stats::counts::CountMatrix;
use ogive::stats::differential::{Design, Test, TwoGroups};
use rand::RngExt;
use rand_distr::{Gamma, Poisson};
use serde_json::Value;

use crate::support::{job, matrix, numbers};

pub struct Reads {
    pub counts: Matrix,
    pub sizes: Vec<f64>,
}

impl Reads {
    pub fn of(case: &Value, sizes: &str) -> Self {
        Self { counts: matrix(&rows(&case["counts"])), sizes: numbers(&case[sizes]) }
    }

    /// Negative binomial counts without any difference, in libraries that differ threefold.
    pub fn null(genes: usize, samples: usize) -> Self {
        let mut random = job().random("null counts", 0);
        let sizes: Vec<f64> =
            (0..samples).map(|s| 1e6 * (1.0 + 2.0 * s as f64 / samples as f64)).collect();
        let mut values = Vec::new();
        for _ in 0..genes {
            let rate = 1e-6 * random.random_range(2.0..8.0_f64).exp();
            let shape = random.random_range(5.0..20.0);
            for size in &sizes {
                let mean = rate * size * random.sample(Gamma::new(shape, 1.0 / shape).unwrap());
                values.push(random.sample(Poisson::new(mean).unwrap()));
            }
        }
        Self { counts: Matrix::new(genes, samples, values), sizes }
    }

    pub fn with<T>(&self, work: impl FnOnce(CountMatrix) -> T) -> T {
        let read = |gene: usize, row: &mut [f64]| row.copy_from_slice(self.counts.row(gene));
        work(CountMatrix { genes: self.counts.rows(), read: &read, sizes: &self.sizes })
    }
}

pub fn rows(arrays: &Value) -> Vec<Vec<f64>> {
    arrays.as_array().unwrap().iter().map(numbers).collect()
}

pub fn design_of(case: &Value) -> Design {
    let blocks: Vec<usize> = numbers(&case["blocks"]).iter().map(|&block| block as usize).collect();
    let tested = case["tested"].as_u64().unwrap() as usize;
    Design { samples: (0..blocks.len()).collect(), blocks, columns: rows(&case["columns"]), tested }
}

/// The samples before `boundary` against the rest.
pub fn split(boundary: usize, samples: usize, paired: bool) -> TwoGroups {
    TwoGroups {
        reference: (0..boundary).collect(),
        compared: (boundary..samples).collect(),
        paired,
    }
}

pub fn field(tests: &[Test], read: fn(&Test) -> f64) -> Vec<f64> {
    tests.iter().map(read).collect()
}

pub fn share_below(tests: &[Test], level: f64) -> f64 {
    tests.iter().filter(|test| test.p_value < level).count() as f64 / tests.len() as f64
}

pub fn logs(values: &[f64]) -> Vec<f64> {
    values.iter().map(|value| value.max(1e-300).ln()).collect()
}

pub fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let [a, b] = [a, b].map(|values| {
        let centre = mean(values);
        values.iter().map(|value| value - centre).collect::<Vec<_>>()
    });
    dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
}
