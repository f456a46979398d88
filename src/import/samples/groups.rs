//! Guesses groups from the names of the samples, for a matrix that comes without a sheet.

use super::RawColumn;
use crate::data::distinct::tally;
use crate::data::{Notice, words};
use crate::error::Result;
use crate::import::names;
use crate::import::review::{Decision, Reviewer};

const COLUMN: &str = "group";
const MOST_GROUPS: usize = 12;

/// `treated_rep2` without its replicate.
fn without_replicate(name: &str) -> &str {
    const GAPS: [char; 4] = ['_', '-', '.', ' '];
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    match stem.trim_end_matches(GAPS).rsplit_once(GAPS) {
        Some((group, last)) if names::has_word(last, "rep replicate r") => group,
        Some((group, last)) if last.len() == 1 && stem.len() == name.len() => group,
        _ => stem.trim_end_matches(GAPS),
    }
}

/// Only where every group has replicates.
pub fn guess(samples: &[String], reviewer: &mut Reviewer) -> Result<Option<RawColumn>> {
    let sizes = tally(samples.iter().map(|sample| without_replicate(sample)));
    let groups = || sizes.iter().map(|(group, _)| group);
    if !(2..=MOST_GROUPS).contains(&sizes.len())
        || sizes.iter().any(|&(group, size)| size < 2 || group.is_empty())
        || samples.iter().any(|sample| names::tcga_patient(sample).is_some())
    {
        return Ok(None);
    }
    let decision = Decision::on_column("guess", COLUMN, "Use the groups that the names suggest?")
        .or("yes", "Yes")
        .or("edit", "Yes, but set them sample by sample")
        .or("no", "No");
    let answer = reviewer.decide(decision.guess(Some("yes")))?.unwrap_or_default();
    if answer == "no" {
        return Ok(None);
    }
    let mut cells = Vec::new();
    for sample in samples {
        let decision = Decision::on_column(COLUMN, COLUMN, format!("Which group is {sample} in?"));
        let decision = Decision { key: format!("{COLUMN}:{sample}"), ..decision }
            .among(groups())
            .or("NA", "None")
            .guess(Some(without_replicate(sample)));
        cells.push(reviewer.decide_showing(answer == "edit", decision)?.unwrap_or_default());
    }
    let text = format!(
        "With no sample sheet, the column \"{COLUMN}\" was guessed from the names: {}.",
        words::list(groups(), "and")
    );
    let members = samples.iter().zip(&cells).map(|(sample, group)| format!("{sample} is {group}"));
    reviewer.note(Notice::warning(text).listing(members));
    Ok(Some(RawColumn { name: COLUMN.into(), cells }))
}
