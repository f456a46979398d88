//! Tidies the labels of a column of groups.

use foldhash::HashMap;

use super::RawColumn;
use crate::data::distinct::{distinct, tally};
use crate::data::{Notice, status, words};
use crate::error::Result;
use crate::import::names;
use crate::import::review::{Decision, Reviewer};
use crate::import::text::cell;

/// "Treated" and "treated" are one group, under the spelling that is used most.
pub fn unify_case(column: &RawColumn, reviewer: &mut Reviewer) -> Result<Vec<Option<String>>> {
    let mut labels = column.labels();
    let mut spellings: HashMap<String, Vec<(&str, usize)>> = HashMap::default();
    let written = column.cells.iter().map(String::as_str).filter(|text| !cell::is_missing(text));
    for (label, count) in tally(written) {
        spellings.entry(label.to_lowercase()).or_default().push((label, count));
    }
    spellings.retain(|_, spellings| spellings.len() > 1);
    if spellings.is_empty() {
        return Ok(labels);
    }
    let name = &column.name;
    // In genotypes such as AA, Aa and aa the case is the point.
    let are_genotypes = spellings.keys().all(|label| matches!(label.as_bytes(), [a, b] if a == b));
    let decision =
        Decision::on_column("case", name, format!("Does letter case matter in \"{name}\"?"))
            .or("ignore", "No, join values that differ only in case")
            .or("keep", "Yes, keep them apart")
            .guess(Some(if are_genotypes { "keep" } else { "ignore" }));
    if reviewer.decide(decision)?.as_deref() == Some("ignore") {
        for label in labels.iter_mut().flatten() {
            let all = spellings.get(&label.to_lowercase()).into_iter().flatten();
            if let Some(&(usual, _)) = all.max_by_key(|(_, count)| *count) {
                *label = usual.into();
            }
        }
        let list = |key: &str| words::list(spellings[key].iter().map(|(label, _)| label), "and");
        let joined = distinct(spellings.keys().map(String::as_str)).into_iter().map(list).collect();
        let text = format!("Spelled in more than one letter case in \"{name}\", and joined");
        reviewer.list(Notice::info, &text, "group", joined);
    }
    Ok(labels)
}

/// "Unknown" is no stage, and must not be compared with the real ones.
pub fn blank_unknown(
    name: &str,
    labels: &mut [Option<String>],
    reviewer: &mut Reviewer,
) -> Result<()> {
    const UNKNOWN: &str = "unknown unk notknown missing nodata notreported notavailable \
        notapplicable notspecified unspecified notassessed notevaluated notdetermined notdone \
        nottested unstaged notstaged stageunknown unknownstage";
    // Staging writes X for "cannot be assessed".
    const UNASSESSED: &str = "x tx nx mx gx ptx pnx pmx stagex";
    let is_staging = ["stage", "grade"].iter().any(|part| name.to_lowercase().contains(part));
    let is_unknown = |label: &str| {
        let word = status::squash(label);
        label == "?"
            || names::is_among(&word, UNKNOWN)
            || (is_staging && names::is_among(&word, UNASSESSED))
    };
    let found = distinct(labels.iter().flatten().map(String::as_str).filter(|l| is_unknown(l)));
    if found.is_empty() {
        return Ok(());
    }
    let found = words::list(found.iter().map(|label| format!("\"{label}\"")), "or");
    let decision = Decision::on_column("unknown", name, format!("What is {found} in \"{name}\"?"))
        .or("missing", "A missing value")
        .or("keep", "A group of its own")
        .guess(Some("missing"));
    if reviewer.decide(decision)?.as_deref() == Some("missing") {
        let count = labels.iter_mut().filter_map(|label| label.take_if(|l| is_unknown(l))).count();
        reviewer.note(Notice::info(format!(
            "In \"{name}\", {found} is read as missing: {}.",
            words::counted(count, "sample")
        )));
    }
    Ok(())
}
