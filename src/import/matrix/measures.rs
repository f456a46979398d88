//! Matrices with several columns for each sample, such as its counts and its FPKM.

use foldhash::HashSet;

use super::formats::{self, Format, STAR_COLUMNS};
use super::preview::Preview;
use crate::data::distinct::tally;
use crate::error::Result;
use crate::import::names;
use crate::import::review::{Decision, Reviewer};

/// Stands for the columns whose names are only those of their samples.
const PLAIN: &str = "plain";
/// What may come before or after a sample's name, in order of preference.
const IN_NAMES: &str = "expected_count,read_count,readcount,counts,count,plain,avg_signal,tpm,fpkm,\
    rpkm,cpm,detection pval,detection.pval,detection_pval,detection p-value";

pub struct Measure {
    pub name: String,
    /// Whether it is a part of each column's name.
    is_in_names: bool,
}

impl Measure {
    pub fn sample_of<'a>(&self, column: &'a str) -> &'a str {
        if self.is_in_names { split(column).0 } else { column }
    }
}

/// The sample and the measure in a name such as `A_fpkm` or `TPM.A`.
fn split(name: &str) -> (&str, &'static str) {
    const GAPS: [char; 4] = ['_', '.', ' ', '-'];
    let sample = |measure: &str| {
        let (before, end) = name.split_at_checked(name.len().checked_sub(measure.len())?)?;
        if end.eq_ignore_ascii_case(measure) {
            return before.strip_suffix(GAPS).or(before.is_empty().then_some(name));
        }
        let (start, after) = name.split_at_checked(measure.len())?;
        after.strip_prefix(GAPS).filter(|_| start.eq_ignore_ascii_case(measure))
    };
    let mut measures = IN_NAMES.split(',').filter(|&measure| measure != PLAIN);
    measures.find_map(|measure| Some((sample(measure)?, measure))).unwrap_or((name, PLAIN))
}

/// Leaves one column of each sample in `holds_values`, and returns what it measures.
pub fn choose(
    preview: &Preview,
    format: Format,
    holds_values: &mut [bool],
    reviewer: &mut Reviewer,
) -> Result<Option<Measure>> {
    let columns = || (0..holds_values.len()).filter(|&column| holds_values[column]);
    let mut cells: Vec<&str> = preview.names.iter().map(String::as_str).collect();
    let subheader = preview.subheaders.first().filter(|row| names::is_gene_id(row.cell(0)));
    let mut is_in_names = false;
    let mut measures: Vec<&str> = match (format, subheader) {
        (Format::Star, _) => STAR_COLUMNS[1..].into(),
        (Format::Quantified(_, measures), _) => measures.into(),
        // Firehose says under each barcode what the column holds.
        (_, Some(row)) => {
            cells = (0..cells.len()).map(|column| row.cell(column)).collect();
            columns().map(|column| cells[column]).collect()
        }
        (_, None) => {
            cells.iter_mut().for_each(|cell| *cell = split(cell).1);
            let sizes = tally(columns().map(|column| cells[column]));
            if sizes.len() < 2 || sizes.iter().any(|(_, size)| *size != sizes[0].1) {
                return Ok(None);
            }
            is_in_names = true;
            IN_NAMES
                .split(',')
                .filter(|measure| sizes.iter().any(|(found, _)| found == measure))
                .collect()
        }
    };
    let mut seen = HashSet::default();
    measures.retain(|measure| seen.insert(*measure) && cells.contains(measure));
    let is_known = |measure: &&str| is_in_names || formats::scale_of_measure(measure).is_some();
    if measures.is_empty() || !measures.iter().all(is_known) {
        return Ok(None);
    }
    let question = "Which values should be used for every sample?";
    let decision = Decision::on_file("values", &preview.document.file, question);
    let decision = Decision { key: "values".into(), ..decision.among(&measures) };
    let chosen = reviewer.decide_showing(measures.len() > 1, decision.guess(Some(measures[0])))?;
    for (holds, cell) in holds_values.iter_mut().zip(cells) {
        *holds &= Some(cell) == chosen.as_deref();
    }
    Ok(chosen.map(|name| Measure { name, is_in_names }))
}
