//! Finds each sample's patient, so that survival analyses can count a patient once.

use foldhash::HashMap;

use super::tissue;
use crate::data::specimen::{self, Specimen, Standing};
use crate::data::status;
use crate::data::{Notice, SampleColumn, SampleSheet};
use crate::error::Result;
use crate::import::names;
use crate::import::review::{Decision, Reviewer};
use crate::import::text::cell;

const PERSONS: &str = "patient patients pat pt subject subj participant donor individual case";
const NUMBERINGS: &str = "id ids no nr num number code name identifier barcode uuid";

/// Gives `sheet` its specimens, unless all samples are to count.
///
/// `shared_rows` gives for each sample the first that has the same row in a sheet.
pub fn identify(
    sheet: &mut SampleSheet,
    samples: &[String],
    shared_rows: &[usize],
    reviewer: &mut Reviewer,
) -> Result<()> {
    let patients = patients(sheet, samples, shared_rows);
    let tissues = tissue::read(&sheet.columns, samples, &patients);
    let specimens: Vec<Specimen> = patients
        .into_iter()
        .zip(tissues)
        .map(|(patient, tissue)| Specimen { patient, tissue })
        .collect();
    let standings = specimen::standings(&specimens, samples, |_| true);
    let left_out: Vec<String> = (samples.iter().zip(standings))
        .filter(|(_, standing)| *standing != Standing::Counts)
        .map(|(sample, _)| sample.clone())
        .collect();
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
    sheet.specimens = specimens;
    if has_survival {
        let text = "Left out of survival analyses of all samples, as normal tissue or a patient's \
            further sample";
        reviewer.list(Notice::info, text, "sample", left_out);
    }
    Ok(())
}

fn holds_patients(column: &SampleColumn) -> bool {
    let name = &column.name;
    let squashed = status::squash(name);
    if squashed == "case" {
        // It may as well tell cases from controls.
        let levels = column.as_factor().levels.len();
        return levels > 2 && 4 * levels >= column.labels.len();
    }
    let is_joined = |person| {
        squashed.strip_prefix(person).is_some_and(|rest| names::is_among(rest, NUMBERINGS))
    };
    let is_spelled_out = names::has_word(name, PERSONS)
        && names::consists_of(name, &[PERSONS, NUMBERINGS, "bcr submitter study unique of"]);
    // pT is a stage.
    (is_spelled_out && !names::is_among(&squashed, "pt pat"))
        || PERSONS.split(' ').any(is_joined)
        || names::is_among(&squashed, "usubjid mrn")
}

/// For each sample, the first that comes from the same patient.
fn patients(sheet: &SampleSheet, samples: &[String], shared_rows: &[usize]) -> Vec<usize> {
    let column = sheet.columns.iter().find(|column| holds_patients(column));
    let patient = |sample: usize| {
        (names::tcga_patient(&samples[sample]))
            .or_else(|| column?.labels[sample].clone().filter(|id| !cell::is_placeholder(id)))
            .unwrap_or_else(|| format!("row {}", shared_rows[sample]))
    };
    let mut firsts = HashMap::default();
    (0..samples.len()).map(|sample| *firsts.entry(patient(sample)).or_insert(sample)).collect()
}
