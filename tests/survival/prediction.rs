//! Cross-validation, and the frozen model in a second cohort.

use ogive::analysis::Output;
use ogive::data::{Dataset, SampleColumn};
use ogive::error::Result;
use ogive::import::Source;
use ogive::math::moments::mean;
use ogive::stats::survival::{Cohort, CrossValidation};
use serde_json::{Value, json};

use super::cohorts::*;
use crate::support::{self, assert_close, run, run_with_files};

/// Risk rises with the first gene and with age.
fn simulate(patients: usize, stream: u64) -> Dataset {
    let [gene, noise, age] = [0, 1, 2].map(|part| normals(patients, 10 * stream + part));
    let risks: Vec<f64> = gene.iter().zip(&age).map(|(gene, age)| 0.8 * gene + 0.4 * age).collect();
    let (times, events) = follow(&risks, 0.4, stream);
    let mut dataset = study(&[gene, noise], &times, &events);
    dataset.sheet.columns.push(SampleColumn::from_numbers("age", age));
    dataset
}

fn options() -> Value {
    json!({ "genes": ["g1", "g2"], "covariates": "age" })
}

/// The first `columns` of the second cohort's sheet are time, status and age.
fn apply(first: &Dataset, second: &Dataset, columns: usize, shift: f64) -> Result<Output> {
    let values = &second.expression.as_ref().unwrap().values;
    let (mut matrix, mut sheet) = ("gene".to_owned(), "sample".to_owned());
    let columns = &second.sheet.columns[..columns];
    columns.iter().for_each(|column| sheet += &format!(",{}", column.name));
    for sample in 0..values.columns() {
        matrix += &format!(",new{sample}");
        sheet += &format!("\nnew{sample}");
        columns.iter().for_each(|c| sheet += &format!(",{}", c.labels[sample].as_ref().unwrap()));
    }
    for gene in (0..values.rows()).rev() {
        matrix += &format!("\ng{}", gene + 1);
        values.row(gene).iter().for_each(|value| matrix += &format!(",{}", value + shift));
    }
    let files = [("m.csv", &matrix), ("s.csv", &sheet)]
        .map(|(name, text)| Source::from_bytes(name, text.as_bytes(), None));
    let mut options = options();
    options["second_expression"] = "m.csv".into();
    options["second_samples"] = "s.csv".into();
    options["second_scale"] = "log".into();
    run_with_files("cox-model", first, options, &files)
}

#[test]
fn cross_validation_gives_noise_no_credit() {
    let concordances: Vec<f64> = (0..40)
        .map(|stream| {
            let (times, events) = follow(&[0.0; 80], 0.4, stream);
            let rows: Vec<Vec<f64>> = (0..6).map(|term| normals(80, 6 * stream + term)).collect();
            let rows: Vec<&[f64]> = rows.iter().map(Vec::as_slice).collect();
            let cohort = Cohort::new(&times, &events);
            CrossValidation::of(&cohort, &rows, &support::job()).unwrap().concordance()
        })
        .collect();

    assert_close(&[mean(&concordances)], &[0.5], 0.025);
}

#[test]
fn a_real_gene_beats_the_covariates_alone() {
    let output = run("cox-model", &simulate(200, 1), options()).unwrap();
    let [both, clinical] = ["concordance", "clinical_concordance"].map(|name| value(&output, name));
    assert!(both > clinical + 0.05 && both < value(&output, "apparent_concordance"));
    assert!(value(&output, "p_genes") < 1e-6);
}

#[test]
fn with_nothing_chosen_the_model_is_clinical() {
    let output = run("cox-model", &reference().0, json!({})).unwrap();
    assert_eq!(texts(&output, "results", "term"), ["age", "stage", "stage"]);
    assert!(mentions(&output, "age and stage"));
}

#[test]
fn the_same_patients_on_another_platform_get_the_same_scores() {
    let first = simulate(120, 2);
    let output = apply(&first, &first, 3, 5.0).unwrap();
    assert!(mentions(&output, "rescaled"));
    let [mut own, mut frozen] =
        ["patients", "second-cohort"].map(|t| column(&output, t, "risk_score"));
    own.sort_by(f64::total_cmp);
    frozen.sort_by(f64::total_cmp);
    assert_close(&frozen, &own, 1e-9);
    assert_close(&column(&output, "second-validation", "calibration_slope"), &[1.0; 2], 1e-6);
    let apparent = column(&output, "validation", "apparent_concordance");
    assert_close(&column(&output, "second-validation", "concordance"), &apparent, 1e-9);
    assert_eq!(column(&output, "second-groups", "patients"), [60.0, 60.0]);
}

#[test]
fn the_second_cohort_has_no_say_in_the_model() {
    let (first, second) = (simulate(150, 3), simulate(150, 4));
    let (alone, applied) = (run("cox-model", &first, options()), apply(&first, &second, 3, 0.0));
    let (alone, applied) = (alone.unwrap(), applied.unwrap());
    assert_eq!(
        column(&applied, "results", "coefficient"),
        column(&alone, "results", "coefficient")
    );
    assert!(column(&applied, "second-validation", "concordance_low")[0] > 0.6);
    let message = apply(&first, &second, 2, 0.0).err().unwrap().to_string();
    assert!(message.contains("The model uses \"age\""), "{message}");
}
