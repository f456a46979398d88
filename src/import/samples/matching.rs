//! Finds the rows of a sheet that belong to each sample, by id and never by position.

use foldhash::{HashMap, HashSet};

use crate::data::distinct::distinct;
use crate::import::names;

pub struct Matches {
    /// For each sample, the rows that have its id. They all spell it alike.
    pub rows: Vec<Vec<usize>>,
    /// How many different ids of the sheet were matched.
    pub distinct: usize,
}

/// One way in which a sample's name and a sheet's id may differ.
struct Round {
    sample_spellings: fn(&str) -> Vec<String>,
    id_spellings: fn(&str) -> Vec<String>,
    /// Whether several samples may have one id, as those of a patient do.
    may_share: bool,
}

const ROUNDS: [Round; 4] = [
    Round { sample_spellings: loose, id_spellings: loose, may_share: false },
    Round { sample_spellings: shortened, id_spellings: dotted, may_share: true },
    Round { sample_spellings: dotted, id_spellings: shortened, may_share: false },
    Round { sample_spellings: without_vial, id_spellings: without_vial, may_share: true },
];

/// An id in lower case with a dot between its parts, and without what programs add to it.
fn dotted_id(id: &str) -> String {
    // The slash in a name such as MDA-MB-231/ATCC is no folder's.
    let id = if id.contains('.') || !id.contains('/') { names::file_stem(id) } else { id };
    // R puts an X before a name that starts with a digit, and spreadsheets drop leading zeros.
    let id = id.strip_prefix('X').filter(|id| id.starts_with(char::is_numeric)).unwrap_or(id);
    if let Ok(number) = id.strip_suffix(".0").unwrap_or(id).parse::<u64>() {
        return number.to_string();
    }
    let parts = id.split(|letter: char| !letter.is_alphanumeric() && letter != '+');
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".").to_lowercase()
}

/// What is left of an id however it was rewritten. Numbers stay apart: `1_12` is not `11_2`.
pub fn loose_id(id: &str) -> String {
    let mut loose = String::new();
    for part in dotted_id(id).split('.') {
        if loose.ends_with(char::is_numeric) && part.starts_with(char::is_numeric) {
            loose.push('.');
        }
        loose.push_str(part);
    }
    loose
}

fn loose(id: &str) -> Vec<String> {
    vec![loose_id(id)]
}

fn dotted(id: &str) -> Vec<String> {
    vec![dotted_id(id)]
}

/// The shorter ids that `id` could be written as, longest first.
fn shortened(id: &str) -> Vec<String> {
    let dotted = dotted_id(id);
    let mut ends: Vec<usize> = dotted.match_indices('.').map(|(end, _)| end).collect();
    if names::tcga_patient(id).is_some() && dotted.is_ascii() {
        ends.extend([15, 19].into_iter().filter(|&end| end < dotted.len()));
        ends.retain(|&end| end >= 12);
        ends.sort_unstable();
        ends.dedup();
    }
    ends.into_iter().rev().map(|end| dotted[..end].into()).collect()
}

/// A TCGA barcode up to its sample type.
fn without_vial(id: &str) -> Vec<String> {
    let parts = names::tcga_patient(id).zip(names::tcga_sample_type(id));
    parts.map(|(patient, code)| format!("{patient}-{code}")).into_iter().collect()
}

/// Tries ever looser spellings, each only on what is still unmatched and only where one id fits.
pub fn match_ids(samples: &[String], ids: &[&str]) -> Matches {
    let mut rows_of: HashMap<&str, Vec<usize>> = HashMap::default();
    for (row, &id) in ids.iter().enumerate().filter(|(_, id)| !id.is_empty()) {
        rows_of.entry(id).or_default().push(row);
    }
    let exact = |sample: &String| rows_of.get_key_value(sample.as_str()).map(|(&id, _)| id);
    let mut matched: Vec<Option<&str>> = samples.iter().map(exact).collect();

    for (index, round) in ROUNDS.iter().enumerate() {
        if matched.iter().all(Option::is_some) {
            break;
        }
        let taken: HashSet<&str> = matched.iter().flatten().copied().collect();
        let mut candidates: HashMap<String, Vec<&str>> = HashMap::default();
        for (&id, rows) in &rows_of {
            // Part of a name that fills several rows is a group, not an id.
            let is_id = index == 0 || rows.len() == 1 || names::tcga_patient(id).is_some();
            if is_id && !taken.contains(id) {
                for key in (round.id_spellings)(id).into_iter().filter(|key| !key.is_empty()) {
                    candidates.entry(key).or_default().push(id);
                }
            }
        }
        let find = |sample: usize| {
            let spellings = (round.sample_spellings)(&samples[sample]);
            Some((sample, only_fit(spellings.iter().find_map(|key| candidates.get(key))?)?))
        };
        let open = (0..samples.len()).filter(|&sample| matched[sample].is_none());
        let found: Vec<(usize, &str)> = open.filter_map(find).collect();
        let mut claims: HashMap<&str, usize> = HashMap::default();
        found.iter().for_each(|&(_, id)| *claims.entry(id).or_default() += 1);
        for (sample, id) in found.into_iter().filter(|(_, id)| round.may_share || claims[id] == 1) {
            matched[sample] = Some(id);
        }
    }
    Matches {
        distinct: distinct(matched.iter().flatten().copied()).len(),
        rows: matched.iter().map(|id| id.map_or(Vec::new(), |id| rows_of[id].clone())).collect(),
    }
}

/// The one id that fits. Of a TCGA patient's barcodes, that is the first tumour.
fn only_fit<'a>(ids: &[&'a str]) -> Option<&'a str> {
    match ids {
        [id] => Some(id),
        _ => {
            ids.iter().map(|&id| Some((names::tcga_sample_type(id)?, id))).min()?.map(|(_, id)| id)
        }
    }
}
