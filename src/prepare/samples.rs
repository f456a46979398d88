//! Which samples take part.

use foldhash::HashSet;

use super::{Preparation, Record};
use crate::data::words::{count, counted, list};
use crate::data::{Expression, Notice, SampleSheet};
use crate::error::{Result, refuse};

/// The columns that are in the subgroup and not excluded, in the file's order.
pub fn choose(
    source: &Expression,
    sheet: &SampleSheet,
    options: &Preparation,
    record: &mut Record,
) -> Result<Vec<usize>> {
    let mut kept = subgroup(source, sheet, options, record)?;

    let known: HashSet<&str> = source.samples.iter().map(String::as_str).collect();
    let unknown = || options.exclude.iter().filter(|id| !known.contains(&***id));
    if unknown().next().is_some() {
        refuse!(
            "There is no sample {} to exclude. The samples are {}.",
            list(unknown().map(|id| format!("\"{}\"", id.0)), "or"),
            list(source.samples.iter(), "and")
        )
    }
    let unwanted: HashSet<&str> = options.exclude.iter().map(|id| &**id).collect();
    let id = |sample: usize| source.samples[sample].as_str();
    let excluded: Vec<&str> =
        kept.extract_if(.., |sample| unwanted.contains(id(*sample))).map(id).collect();
    if kept.is_empty() {
        refuse!("Every sample is excluded. Keep at least one.")
    }
    if !excluded.is_empty() {
        let number = counted(excluded.len(), "sample");
        record.method(format!("The analysis excluded {number}{}.", reason(options)), None);
        let text = format!("Excluded {number}, leaving {}.", count(kept.len()));
        record.step(Notice::info(text).listing(excluded));
    }
    Ok(kept)
}

/// The user's words on one line, in brackets, where they need not fit the sentence.
fn reason(options: &Preparation) -> String {
    let typed = options.exclusion_reason.as_deref().unwrap_or_default();
    match Vec::from_iter(typed.split_whitespace()).join(" ").trim_end_matches('.') {
        "" => String::new(),
        reason => format!(" (reason: {reason})"),
    }
}

fn subgroup(
    source: &Expression,
    sheet: &SampleSheet,
    options: &Preparation,
    record: &mut Record,
) -> Result<Vec<usize>> {
    let all = 0..source.samples.len();
    let wanted = &options.keep_values;
    let Some(name) = &options.keep_column else {
        if !wanted.is_empty() {
            refuse!("The subgroup has values but no column. Choose the column that holds them.")
        }
        return Ok(all.collect());
    };
    let column = sheet.column(name)?;
    let (name, levels) = (&column.name, column.as_factor().levels);
    if wanted.is_empty() {
        refuse!("Choose the values of \"{name}\" to keep. It has {}.", list(&levels, "and"))
    }
    if let Some(value) = wanted.iter().find(|value| !levels.contains(value)) {
        refuse!("No sample has \"{value}\" in \"{name}\". Choose from {}.", list(&levels, "and"))
    }

    let (kept, others): (Vec<usize>, Vec<usize>) =
        all.partition(|&sample| column.labels[sample].as_ref().is_some_and(|l| wanted.contains(l)));
    let which =
        format!("the {} whose {name} is {}", counted(kept.len(), "sample"), list(wanted, "or"));
    record.method(format!("The analysis was restricted to {which}."), None);
    let text = format!("Kept {which}, and set aside {}.", counted(others.len(), "other"));
    record.step(Notice::info(text).listing(others.iter().map(|&sample| &source.samples[sample])));
    Ok(kept)
}
