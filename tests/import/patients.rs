//! Which sample stands for each patient in a survival analysis.

use ogive::analysis::Output;
use serde_json::{Value, json};

use super::files::*;
use crate::support::run;

fn curves(loaded: &Loaded, mut options: Value) -> Output {
    options["scale"] = json!("log");
    run("kaplan-meier", loaded.data(), options).unwrap()
}

/// What the analysis says that it left out.
fn left_out(loaded: &Loaded, options: Value) -> String {
    let notices = curves(loaded, options).notices.into_iter();
    let notices = notices.filter(|notice| notice.text.starts_with("Left out"));
    notices.flat_map(|notice| notice.items).collect::<Vec<_>>().join(",")
}

/// Four samples, of which the first two come from one patient.
fn cohort(patient: &str, column: &str, [a, b, c, d]: [&str; 4]) -> Loaded {
    let sheet = format!(
        "Sample,{patient},{column},os_months,os_status\nS1,A,{a},5,1\nS2,A,{b},5,1\n\
         S3,B,{c},9,0\nS4,C,{d},12,1\n"
    );
    with_sheet("S1,S2,S3,S4", &sheet, &[])
}

#[test]
fn a_tcga_patient_counts_by_a_tumour_of_any_kind() {
    let sheet = "patient,OS.time,OS\nTCGA-ZZ-0001,100,1\nTCGA-ZZ-0002,200,0\n";
    for tumour in ["01A", "03A", "06A"] {
        let samples = format!("TCGA-ZZ-0001-11A,TCGA-ZZ-0001-{tumour},TCGA-ZZ-0002-01A");
        let loaded = with_sheet(&samples, sheet, &[]);
        assert_eq!(left_out(&loaded, json!({})), "TCGA-ZZ-0001-11A");
        loaded.notes(&["Left out of survival", "11A"]);
        assert_eq!(loaded.labels("tcga_tissue"), "normal,tumour,tumour");
    }
}

#[test]
fn the_names_of_samples_tell_normal_tissue() {
    let sheet = "Patient,os_months,os_status\nP1,5,1\nP2,9,0\nP3,12,1\n";
    for [normal, tumour] in [["N", "T"], ["adjacent", "tumor"], ["Normal", "x"]] {
        let samples = format!("P1_{normal},P1_{tumour},P2_{tumour},P3_{normal}");
        let loaded = with_sheet(&samples, sheet, &[]);
        assert_eq!(left_out(&loaded, json!({})), format!("P1_{normal},P3_{normal}"));
    }
    let sheet = "id,os_months,os_status\nN1,5,1\nT1,9,0\nT2,12,1\n";
    assert_eq!(left_out(&with_sheet("N1,T1,T2", sheet, &[]), json!({})), "");
}

#[test]
fn a_column_tells_the_tissue() {
    for (column, labels, expected) in [
        ("Tissue", ["Non-tumor", "Tumor", "Tumor", "Tumor"], "S1"),
        ("Tissue", ["N", "T", "T", "N"], "S1,S4"),
        ("Tissue", ["Tumour", "Normal", "Normal", "Tumour"], "S2,S3"),
        ("Type", ["Normal", "HCC", "HCC", "HCC"], "S1"),
        ("Tissue", ["Metastasis", "Primary", "Metastasis", "Primary"], "S1 (S2 was taken)"),
        ("PAM50 type", ["LumA", "LumA", "Normal", "Basal"], "S2 (S1 was taken)"),
    ] {
        assert_eq!(left_out(&cohort("Patient", column, labels), json!({})), expected, "{labels:?}");
    }
}

#[test]
fn the_sample_is_chosen_among_those_that_are_kept() {
    let loaded = cohort("Patient", "Tissue", ["Primary", "Normal", "Primary", "Normal"]);
    let normals = curves(&loaded, json!({ "keep_column": "Tissue", "keep_values": "Normal" }));
    assert_eq!(normals.summary_value("patients").unwrap().as_f64(), Some(2.0));
    let loaded = cohort("Patient", "Tissue", ["Tumour"; 4]);
    let others = curves(&loaded, json!({ "exclude": "S1" }));
    assert_eq!(others.summary_value("patients").unwrap().as_f64(), Some(3.0));
}

#[test]
fn patients_go_by_many_names_and_a_tie_is_admitted() {
    for name in ["Patient No", "Case ID", "patient_code", "SUBJID", "Participant #"] {
        let output = curves(&cohort(name, "Sex", ["f"; 4]), json!({}));
        let tie = output.notices.iter().find(|notice| notice.text.contains("first by name"));
        assert_eq!(tie.expect(name).items, ["S2 (S1 was taken)"]);
    }
    for name in ["Patient group", "pT"] {
        assert_eq!(left_out(&cohort(name, "Sex", ["f"; 4]), json!({})), "", "{name}");
    }
}
