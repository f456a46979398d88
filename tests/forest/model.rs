//! The `forest` analysis.

use std::sync::{Arc, Mutex};

use ogive::analysis::{Context, Product, find};
use ogive::import::Limits;
use ogive::job::{Job, Monitor};
use ogive::stats::survival::Concordance;
use serde_json::json;

use crate::cohorts::{
    NOISE, TAILS, TREND, has_notice, numbers, simulate, texts, value, with_outcome,
};
use crate::support::{self, assert_close, job};

#[test]
fn the_genes_that_matter_come_first_with_their_direction() {
    let patients = simulate(40, 200, TREND, 1);
    let hazard = |&sample: &usize| TREND(&patients.values.column(sample).collect::<Vec<_>>());
    let hazards: Vec<f64> = patients.cohort().samples().iter().map(hazard).collect();
    let best_possible = Concordance::of(&patients.cohort(), &hazards).index();
    for (top, validation) in [(40, "out-of-bag"), (10, "cross-validation")] {
        let output = patients.run("forest", json!({ "top": top, "trees": 300 }));
        assert_eq!(output.summary_value("validation").unwrap(), validation);
        assert_eq!(texts(&output, "results", "gene")[..2], ["g1", "g2"]);
        assert_eq!(texts(&output, "results", "direction")[..2], ["Higher risk", "Lower risk"]);
        let importance = numbers(&output, "results", "importance");
        assert!(importance.len() == top && importance[1] > 2.0 * importance[2], "{importance:?}");
        assert_close(&[value(&output, "concordance")], &[best_possible], 0.08);
        assert!(output.headline.contains("better than the 0.5 of chance"));
    }
}

#[test]
fn the_shape_selection_finds_a_gene_whose_two_tails_fare_badly() {
    let options = json!({ "top": 2, "trees": 50, "selection": "shape" });
    let output = simulate(100, 200, TAILS, 2).run("forest", options);
    assert_eq!(texts(&output, "results", "gene")[0], "g1");
    assert_eq!(numbers(&output, "results", "folds_choosing")[0], 1.0);
}

#[test]
fn the_concordance_is_that_of_the_listed_risks_which_are_a_product() {
    let mut patients = simulate(30, 90, TREND, 3);
    patients.times[4] = f64::NAN;
    let (output, cohort) =
        (patients.run("forest", json!({ "top": 5, "trees": 50 })), patients.cohort());
    let risks = numbers(&output, "patients", "forest_risk");
    assert_eq!(
        Concordance::of(&cohort, &cohort.gather(&risks)).index(),
        value(&output, "concordance")
    );
    assert!(risks.iter().all(|&risk| risk > 0.0));
    assert_close(&numbers(&output, "patients", "time"), &patients.times, 0.0);
    assert!(output.notices.iter().any(|notice| notice.items == ["s5"]));
    let [Product::Columns { table, columns }] = &output.products[..] else { panic!() };
    assert!(columns.iter().all(|name| output.table(table).unwrap().column(name).is_some()));

    let curves = output.table("curves").unwrap();
    for patient in 0..90 {
        let curve: Vec<f64> =
            curves.columns[1..].iter().map(|c| c.values.number(patient)).collect();
        assert!(curve.len() >= 10 && curve.is_sorted_by(|a, b| a >= b), "{curve:?}");
        assert!(curve.iter().all(|chance| (0.0..=1.0).contains(chance)));
    }
}

#[test]
fn a_forest_of_noise_says_so() {
    let output = simulate(500, 80, NOISE, 4).run("forest", json!({ "top": 10, "trees": 50 }));
    assert!(output.headline.contains("not clearly different from"), "{}", output.headline);
    assert!(has_notice(&output, "may be noise"));
}

#[test]
fn a_closer_look_shows_the_effect_that_was_learned() {
    let output = simulate(30, 150, TREND, 5).run("forest", json!({ "top": 2, "trees": 50 }));
    let look = |gene| output.details.as_ref().unwrap()(gene, &job()).unwrap();
    let headline = look("g1").headline;
    let risks: Vec<f64> = headline.split(' ').filter_map(|word| word.parse().ok()).collect();
    assert!(risks.len() == 3 && risks.is_sorted() && risks[2] > 2.0 * risks[0], "{headline}");
    assert!(look("g9").notices[0].text.contains("not among the genes"));
}

#[test]
fn what_cannot_be_learned_is_refused_with_the_reason() {
    assert!(
        simulate(5, 11, NOISE, 6).refusal("forest", json!({})).contains("at least 12 patients")
    );
    let mut patients = simulate(5, 30, NOISE, 6);
    patients.times.fill(3.0);
    patients.events.fill(1.0);
    assert!(patients.refusal("forest", json!({})).contains("outlived"));
    let many = simulate(2, 3000, NOISE, 6).refusal("forest", json!({ "trees": 20_000 }));
    assert!(many.contains("at most 16,666"), "{many}");
}

#[test]
fn one_tree_and_events_at_time_zero_still_give_every_risk() {
    let mut patients = simulate(3, 20, TREND, 7);
    patients.times[..5].fill(0.0);
    let output = patients.run("forest", json!({ "trees": 1 }));
    assert!(numbers(&output, "patients", "forest_risk").iter().all(|risk| risk.is_finite()));
    assert!(value(&output, "concordance").is_finite());
}

struct Progress(Mutex<Vec<f64>>);

impl Monitor for Progress {
    fn advance(&self, share: f64) {
        self.0.lock().unwrap().push(share);
    }
}

#[test]
fn progress_reaches_the_end_in_small_steps() {
    let dataset = simulate(300, 90, NOISE, 8).dataset();
    let prepared = Some(Arc::new(support::prepared(&dataset, json!({})).unwrap()));
    let context =
        Context { dataset: Arc::new(dataset), prepared, attached: &[], limits: Limits::BROWSER };
    for (analysis, options) in [
        ("forest", json!({ "trees": 200, "top": 300 })),
        ("forest", json!({ "trees": 100, "top": 10, "selection": "shape" })),
        ("forest-comparison", json!({ "trees": 50, "top": 10, "repeats": 4 })),
    ] {
        let (progress, options) =
            (Progress(Mutex::default()), support::options(with_outcome(options)));
        find(analysis).unwrap().run(&options, &context, &Job::new(&progress, 1)).unwrap();
        let steps = progress.0.into_inner().unwrap();
        assert_close(&[steps.iter().sum()], &[1.0], 1e-6);
        assert!(steps.iter().all(|step| (0.0..0.1).contains(step)), "{analysis}");
    }
}
