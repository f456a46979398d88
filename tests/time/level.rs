//! How often each global test rejects a true null hypothesis, with correlated genes.

use ogive::math::moments;
use rayon::prelude::*;
use serde_json::json;

use super::cohorts::{Design, column, no_shift, value};
use crate::support::run;

/// Each analysis, with its p-values for the time course and then those for the strata.
const TESTS: [(&str, &[&str], &[&str]); 4] = [
    ("time-windows", &["p_case_control", "p_time"], &["p_strata"]),
    ("time-counts", &[], &["p_value", "p_subsampling"]),
    ("curve-groups", &["p_value"], &["p_strata"]),
    ("time-prediction", &[], &["p_value"]),
];

#[derive(Clone, Copy)]
struct Scenario {
    share: fn(f64) -> f64,
    /// The same in both strata. With one, only the strata's null hypotheses hold.
    course: Option<fn(usize, f64, bool) -> f64>,
}

/// The mean over `runs` of each outcome that a run has: 1 for a rejection at 5%, or a measure.
fn simulate(Scenario { share, course }: Scenario, runs: u64) -> Vec<(String, f64)> {
    let outcomes = |seed: u64| {
        let data =
            Design::random(48, seed, share).differences(40, seed, course.unwrap_or(no_shift));
        let rejects = |p: f64| if p.is_nan() { p } else { f64::from(p <= 0.05) };
        let mut outcomes = Vec::new();
        for (analysis, of_course, of_strata) in TESTS {
            let permutations = if analysis == "time-windows" { 99 } else { 39 };
            let output = run(analysis, &data, json!({ "permutations": permutations, "top": 10 }));
            let number = |name| output.as_ref().map_or(f64::NAN, |output| value(output, name));
            for &name in of_course.iter().filter(|_| course.is_none()).chain(of_strata) {
                outcomes.push((format!("{analysis} {name}"), rejects(number(name))));
            }
            if analysis == "time-prediction" {
                outcomes
                    .extend(["auc", "balanced_accuracy"].map(|name| (name.into(), number(name))));
            }
        }
        let areas = run("time-area", &data, json!({ "permutations": 199 })).unwrap();
        let genes = column(&areas.tables[0], "p_value").into_iter().map(rejects);
        outcomes.push(("time-area p_value".into(), genes.sum::<f64>() / 40.0));
        outcomes
    };
    let all: Vec<Vec<(String, f64)>> = (0..runs).into_par_iter().map(outcomes).collect();
    let mean = |at: usize| {
        let present: Vec<f64> = all.iter().map(|run| run[at].1).filter(|x| !x.is_nan()).collect();
        let (name, mean) = (all[0][at].0.clone(), moments::mean(&present));
        println!("{name}: {mean:.4} in {} runs", present.len());
        (name, mean)
    };
    (0..all[0].len()).map(mean).collect()
}

fn check(scenario: Scenario, runs: u64, highest_level: f64, from_chance: f64) {
    for (name, mean) in simulate(scenario, runs) {
        match name.as_str() {
            // The paper's test, which is reported with a caution because it does not hold its level.
            "time-counts p_subsampling" => {}
            "auc" | "balanced_accuracy" => {
                assert!((mean - 0.5).abs() < from_chance, "{name}: {mean}")
            }
            _ => assert!(mean <= highest_level, "{name}: {mean}"),
        }
    }
}

const ALIKE: Scenario = Scenario { share: |_| 0.4, course: None };
const APART: Scenario = Scenario { share: |time| 0.15 + 0.6 * time, course: None };
const APART_ON_A_SLOPE: Scenario =
    Scenario { course: Some(|gene, time, _| if gene < 20 { 3.0 * time } else { 0.0 }), ..APART };

#[test]
fn a_few_null_runs_give_few_rejections() {
    check(APART, 30, 0.2, 0.08);
}

#[test]
#[ignore = "2,000 runs"]
fn tests_hold_their_level() {
    check(ALIKE, 2000, 0.065, 0.02);
}

#[test]
#[ignore = "2,000 runs"]
fn tests_hold_their_level_when_strata_differ_in_their_times() {
    check(APART, 2000, 0.065, 0.02);
}

#[test]
#[ignore = "2,000 runs"]
fn tests_hold_their_level_when_such_strata_share_a_trend() {
    check(APART_ON_A_SLOPE, 2000, 0.065, 0.02);
}
