//! Scoring a second cohort.

use ogive::analysis::Output;
use ogive::error::Result;
use ogive::import::Source;
use serde_json::{Value, json};

use crate::cohorts::{Simulated, TREND, has_notice, numbers, simulate, texts, value, with_outcome};
use crate::support::{self, assert_close};

/// The second cohort's file, with these `genes` in this order and each value `changed`.
fn matrix(
    second: &Simulated,
    genes: impl Iterator<Item = usize>,
    changed: fn(f64) -> f64,
) -> String {
    let header: String = (0..second.times.len()).map(|sample| format!(",n{sample}")).collect();
    genes.fold(format!("gene{header}\n"), |text, gene| {
        let cells = second.values.row(gene).iter().map(|&value| format!(",{}", changed(value)));
        format!("{text}g{}{}\n", gene + 1, cells.collect::<String>())
    })
}

fn score(second: &Simulated, matrix: &str, mut options: Value) -> Result<Output> {
    let rows = second.times.iter().zip(&second.events).enumerate();
    let sheet = rows.fold("sample,time,event\n".to_owned(), |text, (sample, (time, event))| {
        format!("{text}n{sample},{time},{event}\n")
    });
    let files = [("second.csv", matrix), ("sheet.csv", &sheet)]
        .map(|(name, text)| Source::from_bytes(name, text.as_bytes(), None));
    (options["second_expression"], options["second_scale"]) = (json!("second.csv"), json!("log"));
    options["trees"] = json!(60);
    let first = simulate(20, 150, TREND, 1).dataset();
    support::run_with_files("forest", &first, with_outcome(options), &files)
}

fn risks(output: &Output) -> Vec<f64> {
    numbers(output, "second_patients", "forest_risk")
}

#[test]
fn genes_are_matched_by_id_and_the_scores_are_checked() {
    let (second, options) = (simulate(20, 100, TREND, 2), json!({ "second_samples": "sheet.csv" }));
    let output = score(&second, &matrix(&second, 0..20, |x| x), options).unwrap();
    assert!(
        value(&output, "second_concordance_low") > 0.65 && has_notice(&output, "used as given")
    );
    assert!(output.headline.contains("second cohort of 100 patients"));

    let reversed = matrix(&second, (0..20).rev(), |x| x).replace("\ng", "\nG");
    let unchecked = score(&second, &reversed, json!({})).unwrap();
    assert_eq!(risks(&unchecked), risks(&output));
    assert!(unchecked.summary_value("second_concordance").is_none());
    assert!(has_notice(&unchecked, "could not be checked"));
}

#[test]
fn another_platform_is_rescaled() {
    let second = simulate(20, 100, TREND, 3);
    let shifted = score(&second, &matrix(&second, 0..20, |x| x / 2.0 + 7.0), json!({})).unwrap();
    let options = json!({ "second_matching": "rescale" });
    let plain = score(&second, &matrix(&second, 0..20, |x| x), options).unwrap();
    assert!(has_notice(&shifted, "was rescaled"));
    assert_close(&risks(&shifted), &risks(&plain), 1e-9);

    let few = simulate(20, 4, TREND, 3);
    let refusal = score(&few, &matrix(&few, 0..20, |x| x + 5.0), json!({})).err().unwrap();
    assert!(refusal.to_string().contains("at least 10 samples"), "{refusal}");
}

#[test]
fn the_forest_keeps_to_the_genes_of_both_cohorts() {
    let second = simulate(20, 30, TREND, 4);
    let output = score(&second, &matrix(&second, 1..20, |x| x), json!({})).unwrap();
    assert_eq!(texts(&output, "results", "gene")[0], "g2");
    assert!(output.notices.iter().any(|notice| notice.items == ["g1"]));

    let strangers = matrix(&second, 0..20, |x| x).replace("\ng", "\nprobe");
    let refusal = score(&second, &strangers, json!({})).err().unwrap();
    assert!(refusal.to_string().contains("no measured gene in common"), "{refusal}");
}
