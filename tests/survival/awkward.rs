//! Inputs that other tools get wrong, and the words for them.

use ogive::data::SampleColumn;
use serde_json::json;

use super::cohorts::*;
use crate::support::{self, assert_close, run};

const NAN: f64 = f64::NAN;

fn counting(count: usize) -> Vec<f64> {
    (1..=count).map(|number| number as f64).collect()
}

#[test]
fn a_patient_without_a_time_is_left_out_everywhere_and_listed() {
    let (times, events) = ([5.0, NAN, 2.0, 9.0, -1.0], [1.0; 5]);
    let dataset = study(&[vec![3.0, 9.0, 2.0, 1.0, 4.0]], &times, &events);
    for analysis in ["kaplan-meier", "markers", "cox", "cox-model"] {
        let output = run(analysis, &dataset, json!({ "genes": "g1" })).unwrap();
        assert_eq!(value(&output, "patients"), 3.0, "{analysis}");
        for (reason, id) in [("no time", "s2"), ("a negative time", "s5")] {
            let notice = output.notices.iter().find(|notice| notice.text.contains(reason)).unwrap();
            assert_eq!(notice.items, [id]);
        }
    }
}

#[test]
fn median_survival_is_not_median_follow_up() {
    let dataset = study(&[counting(5)], &[1.0, 2.0, 3.0, 20.0, 30.0], &[1.0, 1.0, 1.0, 0.0, 0.0]);
    let output = run("kaplan-meier", &dataset, json!({})).unwrap();
    assert_eq!(column(&output, "results", "median"), [3.0]);
    // As R's survfit, which takes the middle of a stretch at exactly one half.
    assert_eq!(value(&output, "median_follow_up"), 25.0);
    assert!(output.headline.contains("median overall survival was 3.00 months"));
}

#[test]
fn a_group_without_events_has_a_test_but_no_hazard_ratio() {
    let events: Vec<f64> = (0..20).map(|patient| f64::from(patient < 10)).collect();
    let dataset = study(&[counting(20)], &counting(20), &events);
    let curves =
        run("kaplan-meier", &dataset, json!({ "genes": "g1", "split": "median" })).unwrap();
    assert!(curves.headline.starts_with("Overall survival was better with high g1 than with low"));
    assert!(value(&curves, "hazard_ratio").is_nan() && mentions(&curves, "separation"));
    assert!(json!(curves.figures[0]).to_string().contains("median not reached"));

    let markers = run("markers", &dataset, json!({ "split": "median" })).unwrap();
    assert!(
        by_gene(&markers, "p_value")[0] < 0.001 && by_gene(&markers, "hazard_ratio")[0].is_nan()
    );
    assert_eq!(texts(&markers, "results", "prognosis"), ["better"]);
}

#[test]
fn separation_is_reported_for_that_gene_alone() {
    let genes = [counting(30), vec![4.0; 30], normals(30, 1)];
    let mut dataset = study(&genes, &counting(30), &[1.0; 30]);
    dataset.sheet.columns.push(SampleColumn::from_numbers("age", normals(30, 2)));
    for covariates in [vec![], vec!["age"]] {
        let output = run("cox", &dataset, json!({ "covariates": covariates })).unwrap();
        for name in ["coefficient", "standard_error", "p_value", "concordance"] {
            let values = by_gene(&output, name);
            assert!(values[0].is_nan() && values[1].is_nan() && values[2].is_finite(), "{name}");
        }
        let notes = texts(&output, "results", "note");
        assert!(notes[1].contains("separation") && notes[2].contains("does not vary"), "{notes:?}");
    }
}

#[test]
fn a_covariate_that_separates_leaves_the_genes_their_limit() {
    let (times, mut events) = follow(&[0.0; 60], 0.3, 1);
    events[..8].fill(0.0);
    let genes = [normals(60, 3)];
    let mut dataset = study(&genes, &times, &events);
    dataset.sheet.columns.push(labels("arm", (0..60).map(|s| if s < 8 { "b" } else { "a" })));
    let without_arm = study(&[genes[0][8..].into()], &times[8..], &events[8..]);
    let limit = by_gene(&run("cox", &without_arm, json!({})).unwrap(), "coefficient");

    let options = json!({ "genes": "g1", "covariates": "arm" });
    let screen = run("cox", &dataset, options.clone()).unwrap();
    assert_close(&by_gene(&screen, "coefficient"), &limit, 1e-6);
    let model = run("cox-model", &dataset, options).unwrap();
    assert_close(&column(&model, "results", "coefficient"), &[NAN, limit[0]], 1e-6);
    assert!(mentions(&screen, "separation") && mentions(&model, "separation"));
}

#[test]
fn zeros_that_defeat_the_cut_are_flagged() {
    let gene: Vec<f64> = normals(80, 4).iter().map(|x| (x - 1.0).max(0.0)).collect();
    let (times, events) = follow(&[0.0; 80], 0.5, 2);
    let dataset = study(&[gene], &times, &events);
    let options = json!({ "genes": "g1", "split": "median" });
    assert!(mentions(&run("kaplan-meier", &dataset, options.clone()).unwrap(), "the same value"));
    assert!(mentions(&run("markers", &dataset, options).unwrap(), "equal values"));
}

#[test]
fn a_score_follows_the_signs_of_its_genes() {
    let risk = normals(150, 5);
    let noisy = |sign: f64, stream| -> Vec<f64> {
        risk.iter().zip(normals(150, stream)).map(|(risk, noise)| sign * risk + noise).collect()
    };
    let (times, events) = follow(&risk, 0.3, 3);
    let dataset = study(&[noisy(1.0, 6), noisy(-1.0, 7)], &times, &events);
    let by = |up, down| {
        run("kaplan-meier", &dataset, json!({ "genes": up, "down_genes": down, "split": "median" }))
    };
    let (rising, falling) = (by("g1", "g2").unwrap(), by("g2", "g1").unwrap());
    assert!(rising.headline.contains("worse with high score"), "{}", rising.headline);
    assert!(falling.headline.contains("better with high score"), "{}", falling.headline);
    assert_close(&[value(&rising, "hazard_ratio") * value(&falling, "hazard_ratio")], &[1.0], 1e-6);
    assert!(by("g1", "g1").is_err());
}

#[test]
fn each_shape_gets_its_split_and_a_risk_in_both_tails_is_found() {
    let bell = normals(300, 8);
    let skewed: Vec<f64> = normals(300, 9).iter().map(|x| (0.5 * x).exp()).collect();
    let modes = normals(300, 10).into_iter().zip(0..).map(|(x, s)| x + f64::from(s % 3 == 0) * 9.0);
    let risks: Vec<f64> = bell.iter().map(|x| f64::from(x.abs() > 1.28) * 1.2).collect();
    let (times, events) = follow(&risks, 0.3, 4);
    let mirrored = skewed.iter().map(|x| 20.0 - x).collect();
    let dataset = study(&[bell, skewed, mirrored, modes.collect()], &times, &events);
    let output = run("markers", &dataset, json!({})).unwrap();
    assert_eq!(by_gene(&output, "group_size"), [60.0, 30.0, 270.0, 100.0]);
    assert!(by_gene(&output, "q_value")[0] < 1e-6 && by_gene(&output, "p_median")[0] > 0.01);
    assert_eq!(column(&output, "splits", "significant")[..3], [1.0, 1.0, 0.0]);
    assert_eq!(column(&output, "overlap", "significant")[..2], [1.0, 0.0]);
    assert_eq!(column(&output, "by-shape", "significant")[0], 1.0);
}

#[test]
fn the_closer_look_at_a_random_split_shows_the_groups_that_were_tested() {
    let (dataset, _) = reference();
    let output = run("markers", &dataset, json!({ "split": "random" })).unwrap();
    let expected = by_gene(&output, "expected")[9];
    let detail = output.details.unwrap()("g10", &support::job()).unwrap();
    assert_close(&[detail.tables[0].column("expected").unwrap().number(1)], &[expected], 1e-9);
}

#[test]
fn choices_that_make_no_sense_are_refused_with_the_reason() {
    let (dataset, _) = reference();
    let refusals = [
        ("cox", json!({ "covariates": "time" }), "part of the outcome"),
        ("cox", json!({ "covariates": "stage", "stratum": "stage" }), "not both"),
        ("kaplan-meier", json!({ "column": "event" }), "part of the outcome"),
        ("kaplan-meier", json!({ "genes": "g1", "column": "age" }), "not both"),
        ("kaplan-meier", json!({ "genes": "g1", "cut": 99 }), "one group empty"),
        ("cox-model", json!({ "genes": "TP53" }), "no gene \"TP53\""),
    ];
    for (analysis, options, words) in refusals {
        let message = run(analysis, &dataset, options).err().unwrap().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_reference_without_events_gives_way() {
    let events: Vec<f64> = (0..30).map(|s| f64::from(s % 3 != 0 && s != 1)).collect();
    let mut dataset = study(&[normals(30, 1)], &counting(30), &events);
    dataset.sheet.columns.push(labels("kind", (0..30).map(|s| ["a", "b", "c"][s % 3])));
    let model = run("cox-model", &dataset, json!({ "covariates": "kind" })).unwrap();
    let ratio = column(&model, "results", "coefficient")[1].exp();
    assert!(ratio.is_finite());

    let curves = run("kaplan-meier", &dataset, json!({ "column": "kind" })).unwrap();
    assert!(mentions(&curves, "against c"));
    assert_eq!(column(&curves, "results", "events"), [10.0, 0.0, 9.0]);
    assert_close(&column(&curves, "results", "hazard_ratio")[1..], &[NAN, ratio], 1e-6);

    let against =
        |name| run("kaplan-meier", &dataset, json!({ "column": "kind", "reference": name }));
    let ratios = column(&against("b").unwrap(), "results", "hazard_ratio");
    assert_close(&ratios[1..], &[1.0 / ratio, NAN], 1e-6);
    assert!(against("d").err().unwrap().to_string().contains("No patient has \"d\""));
}

#[test]
fn a_time_that_is_chosen_has_the_unit_of_its_name() {
    let mut dataset = study(&[counting(5)], &counting(5), &[1.0; 5]);
    dataset.sheet.columns.push(SampleColumn::from_numbers("os_weeks", counting(5)));
    let output = run("kaplan-meier", &dataset, json!({ "time": "os_weeks", "event": "event" }));
    assert!(output.unwrap().headline.contains("3.00 weeks"));
}

#[test]
fn text_among_numbers_is_named() {
    let mut dataset = study(&[normals(20, 1)], &counting(20), &[1.0; 20]);
    let ages: Vec<String> = (60..79).map(|age| age.to_string()).chain([">89".into()]).collect();
    dataset.sheet.columns.push(labels("Age", ages.iter().map(String::as_str)));
    for (analysis, options) in
        [("cox", json!({ "covariates": "Age" })), ("kaplan-meier", json!({ "column": "Age" }))]
    {
        let message = run(analysis, &dataset, options).err().unwrap().to_string();
        assert!(message.contains("\">89\"") && message.contains("type:Age"), "{message}");
    }
}
