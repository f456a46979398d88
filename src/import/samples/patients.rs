//! Keeps normal tissue and second samples from counting as more patients in survival analyses.

use std::collections::HashSet;

use super::RawColumn;
use crate::data::{Notice, SampleSheet};
use crate::error::Result;
use crate::import::names;
use crate::import::review::{Decision, Reviewer};

const TISSUE_COLUMN: &str = "tcga_tissue";

fn is_normal(sample: &str) -> bool {
    names::tcga_sample_type(sample).is_some_and(|code| code >= 10)
}

/// Tumour or normal, where TCGA barcodes show both.
pub fn tissue_column(samples: &[String], columns: &[RawColumn]) -> Option<RawColumn> {
    let tissue = |sample: &String| match names::tcga_sample_type(sample) {
        Some(_) if is_normal(sample) => "normal",
        Some(_) => "tumour",
        None => "",
    };
    let has = |kind| samples.iter().any(|sample| tissue(sample) == kind);
    let is_free = columns.iter().all(|column| column.name != TISSUE_COLUMN);
    (has("normal") && has("tumour") && is_free).then(|| RawColumn {
        name: TISSUE_COLUMN.into(),
        cells: samples.iter().map(|sample| tissue(sample).into()).collect(),
    })
}

/// Makes the status missing for all but one sample of each patient.
///
/// `shared_rows` gives for each sample the first that has the same row in a sheet.
pub fn count_each_once(
    sheet: &mut SampleSheet,
    samples: &[String],
    shared_rows: &[usize],
    reviewer: &mut Reviewer,
) -> Result<()> {
    let left_out = further_samples(sheet, samples, shared_rows);
    if left_out.is_empty() {
        return Ok(());
    }
    let subject = sheet.endpoints.first().map_or("", |endpoint| &endpoint.event);
    let decision = Decision::on_column("", subject, "Which samples count in survival analyses?");
    let decision = Decision { key: "survival-samples".into(), ..decision }
        .or("one", "One for each patient, and no normal tissue")
        .or("all", "All")
        .guess(Some("one"));
    let has_survival = !sheet.endpoints.is_empty();
    if reviewer.decide_showing(has_survival, decision)?.as_deref() == Some("all") {
        return Ok(());
    }
    for events in sheet.columns.iter_mut().flat_map(|column| &mut column.events) {
        left_out.iter().for_each(|&sample| events[sample] = f64::NAN);
    }
    if has_survival {
        let text = "Left out of survival analyses, as normal tissue or a patient's further sample";
        let samples = left_out.iter().map(|&sample| samples[sample].clone()).collect();
        reviewer.list(Notice::info, text, "sample", samples);
    }
    Ok(())
}

/// The samples that do not stand for their patient.
fn further_samples(sheet: &SampleSheet, samples: &[String], shared_rows: &[usize]) -> Vec<usize> {
    let patients = sheet.columns.iter().find(|column| {
        names::is_sample_id(&column.name)
            && names::has_word(&column.name, "patient patientid subject participant donor")
    });
    let patient = |sample: usize| {
        (names::tcga_patient(&samples[sample]))
            .or_else(|| patients?.labels[sample].clone())
            .unwrap_or_else(|| format!("row {}", shared_rows[sample]))
    };
    let tissues: Vec<_> = (sheet.columns.iter())
        .filter(|column| names::has_word(&column.name, "tissue type"))
        .collect();
    let is_called_normal = |sample: usize| {
        let mut labels = tissues.iter().flat_map(|column| &column.labels[sample]);
        labels.any(|label| names::has_word(label, "normal adjacent"))
    };
    // By name, so that the order of the matrix's columns does not matter.
    let mut order: Vec<usize> = (0..samples.len()).collect();
    order.sort_by_cached_key(|&sample| {
        (names::tcga_sample_type(&samples[sample]), is_called_normal(sample), &samples[sample])
    });
    let has_tumours = samples.iter().any(|sample| !is_normal(sample));
    let mut seen = HashSet::new();
    order.retain(|&sample| {
        (has_tumours && is_normal(&samples[sample])) || !seen.insert(patient(sample))
    });
    order
}
