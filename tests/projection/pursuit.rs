use std::f64::consts::PI;

use ogive::job::Job;
use ogive::math::Matrix;
use ogive::math::moments::variance;
use ogive::math::order::{median, sort};
use ogive::stats::projection::evidence::{Design, Null, mardia, test_projections};
use ogive::stats::projection::pursuit::{Index, pursue};
use ogive::stats::projection::sphere::Sphered;
use ogive::stats::projection::{combine, correlation};

use crate::support::{assert_close, job};
use crate::{draw, normal, scenario};

const SEARCHED: [Index; 3] = [Index::Skewness, Index::Kurtosis, Index::LeastKurtosis];

#[test]
fn in_two_dimensions_the_search_equals_a_dense_one_over_angles() {
    for case in 0..60 {
        let (df, shape) = [(f64::INFINITY, 1e-9), (4.0, 3.0), (12.0, 6.0)][case % 3];
        let features = draw(scenario(2, [20, 60, 150, 40][case % 4], df, shape), case as u64);
        for index in SEARCHED {
            let at = |angle: f64| {
                index.sign() * index.of(&combine(&features, &[angle.cos(), angle.sin()]))
            };
            let best_of = |centre: f64, step: f64| {
                let angles = (-360..=360).map(|k| centre + f64::from(k) * step);
                angles.map(|angle| (angle, at(angle))).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
            };
            let dense = best_of(best_of(0.0, PI / 360.0).0, PI / 360.0 / 360.0).1;
            let found = index.sign() * pursue(&Sphered::of(&features), index, 1)[0].value;
            assert!((-1e-10..1e-7).contains(&(found - dense)), "{case} {index:?}: {found} {dense}");
        }
    }
}

#[test]
fn projections_are_uncorrelated_and_follow_from_their_weights() {
    let features = draw(scenario(5, 300, 8.0, 4.0), 0);
    for index in [Index::Skewness, Index::Kurtosis, Index::LeastKurtosis, Index::SkewnessVector] {
        let found = pursue(&Sphered::of(&features), index, 9);
        assert_eq!(found.len(), 5);
        for (k, one) in found.iter().enumerate() {
            let rebuilt = combine(&features, &one.weights);
            let seen = [correlation(&rebuilt, &one.scores), variance(&rebuilt), one.value];
            assert_close(&seen, &[1.0, 300.0 / 299.0, index.of(&rebuilt)], 1e-9);
            assert!(found[..k].iter().all(|e| correlation(&e.scores, &one.scores).abs() < 1e-9));
        }
    }
}

#[test]
fn the_skewness_projection_finds_the_direction_of_a_large_skew_t_sample() {
    for shape in [5.0, 10.0] {
        let trial = |repeat| {
            let mut random = job().random("recovery", repeat);
            scenario(8, 5_000, 12.0, shape).trial(&mut random, &job()).unwrap()[0].correlation
        };
        let mut correlations: Vec<f64> = (0..10).map(trial).collect();
        assert!(median(&mut correlations) > 0.95, "{correlations:?}");
    }
}

fn p_values(count: u64, design: (Index, Null, usize), data: impl Fn(u64) -> Matrix) -> Vec<f64> {
    let (index, null, null_draws) = design;
    let design = Design { index, null, components: 1, null_draws, resamples: 1 };
    let test = |seed| test_projections(&Sphered::of(&data(seed)), &design, &Job::unwatched(seed));
    (0..count).map(|seed| test(seed).unwrap()[0].p_value).collect()
}

fn share_up_to(p_values: &[f64], level: f64) -> f64 {
    p_values.iter().filter(|&&p| p <= level + 1e-12).count() as f64 / p_values.len() as f64
}

/// Kolmogorov's distance at the multiples of 5%, against its 99.9th percentile.
#[track_caller]
fn assert_uniform(p_values: &[f64]) {
    let levels = (1..20).map(|step| f64::from(step) / 20.0);
    let distance = levels.map(|at| (share_up_to(p_values, at) - at).abs()).fold(0.0, f64::max);
    assert!(distance < 1.95 / (p_values.len() as f64).sqrt(), "{distance}");
}

#[test]
fn p_values_are_uniform_on_normal_data() {
    for (index, null) in [(Index::Skewness, Null::SignFlips), (Index::Kurtosis, Null::Gaussian)] {
        assert_uniform(&p_values(200, (index, null, 19), |seed| normal(3, 80, seed)));
    }
    let tests =
        (0..200).map(|seed| mardia(&Sphered::of(&normal(3, 30, seed)), 19, &Job::unwatched(seed)));
    assert_uniform(&tests.map(|tests| tests.unwrap()[0].p_value).collect::<Vec<f64>>());
}

#[test]
fn sign_flips_tell_skewness_from_heavy_tails() {
    let rejected = |null, df, shape| {
        let data = |seed| draw(scenario(3, 300, df, shape), seed);
        share_up_to(&p_values(50, (Index::Skewness, null, 19), data), 0.05)
    };
    assert!(rejected(Null::SignFlips, 5.0, 1e-9) < 0.15);
    assert!(rejected(Null::Gaussian, 5.0, 1e-9) > 0.6);
    assert!(rejected(Null::SignFlips, 30.0, 5.0) > 0.8);
}

#[test]
#[ignore = "a long simulation, which prints the figures in docs/projection.md"]
fn level_and_recovery_at_length() {
    for (size, samples) in [(2, 50), (5, 100), (10, 200)] {
        for (index, null) in [(Index::Skewness, Null::SignFlips), (Index::Kurtosis, Null::Gaussian)]
        {
            let found = p_values(400, (index, null, 19), |seed| normal(size, samples, seed));
            let shares = [0.05, 0.25, 0.5, 0.75].map(|level| share_up_to(&found, level));
            println!("normal, {size} x {samples}, {index:?}: {shares:?}");
            assert_uniform(&found);
        }
        let heavy = |seed| draw(scenario(size, samples, 5.0, 1e-9), seed);
        let found = p_values(400, (Index::Skewness, Null::SignFlips, 19), heavy);
        println!("symmetric t, {size} x {samples}: {}", share_up_to(&found, 0.05));
        assert!(share_up_to(&found, 0.05) < 0.08);
    }
    for shape in [5.0, 10.0] {
        let trial = |repeat| {
            let mut random = job().random("recovery", repeat);
            scenario(8, 5_000, 12.0, shape).trial(&mut random, &job()).unwrap()[0].correlation
        };
        let mut found: Vec<f64> = (0..200).map(trial).collect();
        sort(&mut found);
        let above = 1.0 - share_up_to(&found, 0.95);
        println!("shape {shape}: least {}, median {}, above 0.95 {above}", found[0], found[100]);
    }
}
