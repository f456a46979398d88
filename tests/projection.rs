//! Projection pursuit, skew-t models and mixtures, against R and by simulation.

#[path = "projection/analyses.rs"]
mod analyses;
#[path = "projection/models.rs"]
mod models;
#[path = "projection/pursuit.rs"]
mod pursuit;
mod support;

use ogive::math::Matrix;
use ogive::stats::projection::recovery::Scenario;
use rand_distr::{Distribution, StandardNormal};

fn normal(features: usize, samples: usize, draw: u64) -> Matrix {
    let draws = StandardNormal.sample_iter(support::job().random("normal", draw));
    Matrix::new(features, samples, draws.take(features * samples).collect())
}

fn scenario(dimensions: usize, samples: usize, df: f64, shape_length: f64) -> Scenario {
    Scenario { dimensions, samples, df, shape_length, correlation: 0.5 }
}

fn draw(scenario: Scenario, draw: u64) -> Matrix {
    let mut random = support::job().random("skew-t", draw);
    scenario.law().unwrap().simulate(scenario.samples, &mut random).unwrap()
}
