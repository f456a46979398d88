//! The simulation, and what it shows of the robust t.

use ogive::data::Dataset;
use ogive::stats::differential::scoring::{CallRates, Roc};
use serde_json::{Value, json};

use crate::says;
use crate::support::{assert_close, run};

#[test]
fn scores_match_a_count_by_hand() {
    // Of the 12 pairs of a changed and an unchanged gene, 7 are in order and 2 are tied.
    let roc = Roc::new(&[0.01, 0.2, f64::NAN, 0.2, 0.5, 0.9, f64::NAN], 3);
    assert_close(
        &[roc.area(1.0), roc.area(0.125), roc.at(0.125)],
        &[8.0 / 12.0, 5.0 / 96.0, 0.5],
        1e-12,
    );
    let rates = CallRates::new(&[true, true, false, true, false, false, false], 3);
    assert_close(
        &[rates.sensitivity, rates.specificity, rates.false_discovery, rates.misclassification],
        &[2.0 / 3.0, 0.75, 1.0 / 3.0, 2.0 / 7.0],
        1e-12,
    );
}

/// A measure for voom and the robust t without outliers, then for both with them.
fn measured(options: Value) -> impl Fn(&str) -> [f64; 4] {
    let output = run("differential-simulation", &Dataset::default(), options).unwrap();
    move |name| [0, 1, 2, 3].map(|row| output.tables[0].column(name).unwrap().number(row))
}

#[test]
fn the_robust_t_holds_its_level_and_beats_voom_only_with_outliers() {
    for size in [3, 10, 30] {
        let measure = measured(json!({
            "group_size": size, "methods": ["voom", "robust"], "published": false,
            "outliers": [0, 20], "repeats": 8
        }));
        let ([voom, robust, spoiled_voom, spoiled_robust], levels) =
            (measure("auc"), measure("type_one_error"));
        assert!(levels[1] <= 0.06 && levels[3] <= 0.06, "{size}: {levels:?}");
        assert!(voom > 0.9 && robust >= voom - 0.01, "{size}: {robust} against {voom}");
        assert!(spoiled_robust > spoiled_voom, "{size}: {spoiled_robust} against {spoiled_voom}");
    }
}

#[test]
fn the_published_form_is_shown_to_call_too_many_genes() {
    let options = json!({ "methods": "robust", "outliers": 0, "repeats": 3 });
    let output = run("differential-simulation", &Dataset::default(), options).unwrap();
    let rates = output.tables[0].column("fdr").unwrap();
    assert!(rates.number(0) < 0.1 && rates.number(1) > 0.3);
    assert!(says(&output, "Robust t as published"));
}
