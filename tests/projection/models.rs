use ogive::math::Matrix;
use ogive::math::moments::{mean, skewness_and_kurtosis, sum};
use ogive::stats::projection::combine;
use ogive::stats::projection::evidence::mardia;
use ogive::stats::projection::mixture::{Precision, adjusted_rand, choose_mixture};
use ogive::stats::projection::skew_t::SkewT;
use ogive::stats::projection::skew_t_fit::{RESTARTS, fit_families};
use ogive::stats::projection::sphere::Sphered;
use serde_json::Value;

use crate::support::{assert_close, assert_relative, job, matrix, numbers, reference};
use crate::{draw, normal, scenario};

fn cases(name: &str) -> Vec<Value> {
    reference("projection")[name].as_array().unwrap().clone()
}

fn rows(value: &Value) -> Matrix {
    matrix(&value.as_array().unwrap().iter().map(numbers).collect::<Vec<_>>())
}

#[test]
fn densities_match_sn() {
    for case in cases("densities") {
        let (scale, df) = (rows(&case["Omega"]), case["nu"].as_f64().unwrap_or(f64::INFINITY));
        let shape = numbers(&case["alpha"]);
        let direction = (0..3).map(|a| shape[a] / scale.row(a)[a].sqrt()).collect();
        let law = SkewT::new(numbers(&case["xi"]), scale, direction, df).unwrap();
        assert_close(&law.shape(), &shape, 1e-12);
        assert_close(&law.log_densities(&rows(&case["x"])), &numbers(&case["log_density"]), 1e-8);
    }
}

#[test]
fn fits_are_at_least_as_likely_as_those_of_sn() {
    for case in cases("fits") {
        let fits = fit_families(&rows(&case["x"]), RESTARTS, &job()).unwrap();
        for (fit, name) in fits[2..].iter().zip(["skew_normal", "skew_t"]) {
            let lead = fit.log_likelihood - case[name].as_f64().unwrap_or(f64::MIN);
            assert!(lead > -0.01, "{name}: {lead}");
        }
    }
}

#[test]
fn mardia_s_coefficients_match_their_definition() {
    for case in cases("fits") {
        let tests = mardia(&Sphered::of(&rows(&case["x"])), 1, &job()).unwrap();
        assert_relative(&tests.map(|test| test.coefficient), &numbers(&case["mardia"]), 1e-9);
    }
}

#[test]
fn simulated_samples_follow_the_law() {
    let scenario = scenario(3, 200_000, 8.0, 3.0);
    let (law, features) = (scenario.law().unwrap(), draw(scenario, 0));
    // The skewness of a skew-t with shape 3 and 8 degrees of freedom.
    assert_close(&[skewness_and_kurtosis(&combine(&features, &law.direction)).0], &[1.284], 0.08);

    let weights = [1.0, 0.2, 0.5];
    let points: Vec<f64> = (0..4_000).map(|step| 0.5 - 0.01 * (f64::from(step) + 0.5)).collect();
    let logs = law.projected(&weights).unwrap().log_densities(&Matrix::new(1, 4_000, points));
    let expected = 0.01 * sum(&logs.iter().map(|log| log.exp()).collect::<Vec<f64>>());
    let below: Vec<f64> =
        combine(&features, &weights).iter().map(|&x| f64::from(x < 0.5)).collect();
    assert_close(&[mean(&below)], &[expected], 0.004);
}

#[test]
fn no_bic_is_worse_than_that_of_mclust() {
    for case in cases("mixtures") {
        let (found, theirs) = (
            choose_mixture(&rows(&case["x"]), 6, Precision::Usual, &job()).unwrap(),
            rows(&case["bic"]),
        );
        for fit in &found.candidates {
            let bic = theirs.row(fit.groups - 1)[fit.model.position() % theirs.columns()];
            assert!(bic.is_nan() || fit.bic > bic - 1e-5 * bic.abs(), "{fit:?} against {bic}");
            assert!(fit.groups > 1 || (fit.bic - bic).abs() < 1e-6, "{fit:?} against {bic}");
        }
        let labels: Vec<usize> = numbers(&case["labels"]).iter().map(|&l| l as usize).collect();
        assert_eq!(case["groups"], found.best.groups);
        assert!(adjusted_rand(&labels, &found.groups) > 0.8);
    }
}

#[test]
fn a_cohort_too_large_for_the_trees_is_grouped_whole() {
    let mut features = normal(2, 2_400, 0);
    features.row_mut(0)[..800].iter_mut().for_each(|value| *value += 14.0);
    assert_eq!(
        choose_mixture(&features, 3, Precision::Rough, &job()).unwrap().sizes(),
        [1_600, 800]
    );
}

#[test]
fn the_adjusted_rand_index_matches_a_worked_case() {
    let index = adjusted_rand(&[0, 0, 0, 1, 1, 1], &[0, 0, 1, 1, 2, 2]);
    assert_close(&[index], &[(2.0 - 1.2) / (4.5 - 1.2)], 1e-12);
}
