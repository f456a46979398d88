//! Against R's survival package, on data with tied times, tied values and missing values.

use ogive::analysis::Output;
use ogive::stats::survival::{Cohort, Concordance};
use serde_json::{Value, json};

use super::cohorts::{by_gene, column, reference, texts, value};
use crate::support::{assert_close, assert_relative, numbers, run};

const TOLERANCE: f64 = 1e-6;

fn assert_columns(expected: &Value, read: impl Fn(&str) -> Vec<f64>) {
    for (name, values) in expected.as_object().unwrap() {
        println!("{name}");
        assert_relative(&read(name), &numbers(values), TOLERANCE);
    }
}

fn assert_value(output: &Output, name: &str, expected: &Value) {
    assert_relative(&[value(output, name)], &[expected.as_f64().unwrap()], TOLERANCE);
}

#[test]
fn curves_medians_and_the_test_of_three_groups() {
    let (dataset, r) = reference();
    let output =
        run("kaplan-meier", &dataset, json!({ "column": "stage", "landmark": 24 })).unwrap();
    assert_columns(&r["steps"], |name| column(&output, "curves", name));
    assert_columns(&r["groups"], |name| column(&output, "results", name));
    assert_value(&output, "chisq", &r["stages_chisq"]);
}

#[test]
fn log_rank_statistics_and_hazard_ratios() {
    let (dataset, r) = reference();
    for split in ["median", "symmetric", "best"] {
        let output = run("markers", &dataset, json!({ "split": split })).unwrap();
        assert_columns(&r[split], |name| by_gene(&output, name));
    }
}

#[test]
fn the_cox_screen_with_and_without_adjustment() {
    let (dataset, r) = reference();
    let adjusted = json!({ "covariates": ["age", "stage"], "stratum": "centre" });
    for (key, options) in [("cox", json!({})), ("adjusted", adjusted)] {
        let output = run("cox", &dataset, options).unwrap();
        assert_columns(&r[key], |name| by_gene(&output, name));
    }
}

#[test]
fn the_model_and_its_hazards_check() {
    let (dataset, r) = reference();
    for (key, stratum) in [("model", None), ("stratified_model", Some("centre"))] {
        let options =
            json!({ "genes": ["g1", "g5"], "covariates": ["age", "stage"], "stratum": stratum });
        let (output, r) = (run("cox-model", &dataset, options).unwrap(), &r[key]);
        for name in ["coefficient", "standard_error"] {
            assert_relative(&column(&output, "results", name), &numbers(&r[name]), TOLERANCE);
        }
        assert_columns(&r["check"], |name| column(&output, "hazards-check", name));
        assert_value(&output, "log_likelihood", &r["log_likelihood"]);
        assert_value(&output, "apparent_concordance", &r["concordance"]);
        let contrasts = ["per 10", "II vs I", "III vs I", "per SD", "per SD"];
        assert_eq!(texts(&output, "results", "contrast"), contrasts);
        assert_eq!(column(&output, "flow", "remaining"), [120.0, 117.0, 117.0]);
    }
}

#[test]
fn the_interval_of_a_concordance() {
    let (_, r) = reference();
    let complete = |name: &str| -> Vec<f64> {
        let pairs = numbers(&r[name]).into_iter().zip(numbers(&r["age"]));
        pairs.filter(|(_, age)| !age.is_nan()).map(|(value, _)| value).collect()
    };
    let cohort = Cohort::new(&complete("time"), &complete("event"));
    let index = Concordance::estimate(&cohort, &cohort.gather(&numbers(&r["model"]["risk"])));
    let error = r["model"]["concordance_error"].as_f64().unwrap();
    assert_close(&[(index.high - index.value) / 1.959_963_984_5], &[error], 1e-8);
}

#[test]
fn a_plot_shows_the_p_value_of_the_table() {
    let (dataset, _) = reference();
    for split in ["shape", "symmetric", "median", "best"] {
        let screen =
            run("markers", &dataset, json!({ "split": split, "compare": "never" })).unwrap();
        let curves =
            run("kaplan-meier", &dataset, json!({ "genes": "g7", "split": split })).unwrap();
        for name in ["p_value", "chisq", "hazard_ratio"] {
            assert_relative(&[value(&curves, name)], &[by_gene(&screen, name)[6]], TOLERANCE);
        }
        let detail = screen.details.unwrap()("g7", &crate::support::job()).unwrap();
        assert!(detail.headline.starts_with(&curves.headline), "{}", detail.headline);
        assert_eq!(json!(detail.figures[0]), json!(curves.figures[0]));
    }
}
