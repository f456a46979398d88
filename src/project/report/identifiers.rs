//! Recognises the ids of samples and patients, wherever a result may hold them.
//!
//! Most ids are hidden wherever they stand. A plain one such as `17` or `A` also occurs as a count
//! or a word, so it is hidden only where it stands as a name.

use foldhash::HashSet;

use super::{Cohort, Finding};
use crate::data::{Column, RowKind, Table, Values};
use crate::figure::{Body, Link};

pub const HIDDEN: &str = "[id]";

/// What a column of ids is called, with or without one of the `ID_ENDINGS`.
const BEARERS: &str = "sample patient subject participant donor individual person case specimen \
                       pair mrn barcode accession";
const ID_ENDINGS: &str = "ids id name number no nr code";
/// More distinct values than this are no longer the names of a few groups.
const MOST_GROUPS: usize = 12;

/// The default knows no ids, and so hides nothing.
#[derive(Default)]
pub struct Identifiers {
    ids: HashSet<String>,
    /// Those of the ids, in bytes, in rising order.
    lengths: Vec<usize>,
    /// The sheet's columns of ids, in lower case.
    columns: Vec<String>,
    samples: usize,
}

impl Identifiers {
    pub fn of(cohort: Cohort, findings: &[Finding]) -> Self {
        let mut known = Self::default();
        if let Some(sheet) = cohort.samples {
            known.samples = sheet.row_count();
            for (position, column) in sheet.columns.iter().enumerate() {
                let labels = labels(column, known.samples);
                if position == 0 || is_pairing(column, findings) || holds_ids(column, &labels) {
                    known.columns.push(column.name.to_lowercase());
                    labels.iter().for_each(|label| known.add(label));
                }
            }
        }
        findings.iter().for_each(|finding| known.add_from(finding));
        let telling = cohort.files.iter().filter(|name| known.is_in_file_name(name));
        telling.collect::<Vec<_>>().into_iter().for_each(|name| known.add(name));
        known
    }

    fn add(&mut self, id: &str) {
        // A TCGA barcode begins with the patient's own id.
        let patient = id.get(..12).filter(|_| id.starts_with("TCGA"));
        for id in patient.into_iter().chain([id]).filter(|id| !id.is_empty()) {
            if let Err(place) = self.lengths.binary_search(&id.len()) {
                self.lengths.insert(place, id.len());
            }
            self.ids.insert(id.into());
        }
    }

    /// A result may name samples that are not in the sheet, such as those of a second cohort.
    fn add_from(&mut self, finding: &Finding) {
        let tables = finding.tables.iter().map(|excerpt| &excerpt.table);
        for table in tables.filter(|table| lists_samples(table)) {
            (0..table.row_count()).for_each(|row| self.add(table.columns[0].values.text(row)));
        }
        for sized in &finding.figures {
            if let Body::Plot(plot) = &sized.figure.body {
                let layers = plot.layers.iter().filter(|layer| layer.link == Link::Sample);
                layers.flat_map(|layer| layer.labels.iter()).for_each(|label| self.add(label));
            }
        }
    }

    /// Files join words without spaces, and change their letter case.
    fn is_in_file_name(&self, name: &str) -> bool {
        let lower = name.to_lowercase();
        let mut numbers = name.split(|letter: char| !letter.is_ascii_digit());
        self.occur_in(name)
            || numbers.any(|number| self.has(number))
            || self.ids.iter().any(|id| !is_plain(id) && lower.contains(&id.to_lowercase()))
    }

    pub fn are_hidden(&self) -> bool {
        !self.ids.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.ids.contains(name)
    }

    /// Whether `name` is an id or is made from one, as `pair_17` is.
    pub fn are_behind(&self, name: &str) -> bool {
        self.has(name) || self.hide_in(name) != name
    }

    pub fn is_column(&self, name: &str) -> bool {
        self.columns.contains(&name.to_lowercase())
    }

    /// Whether `names` has too many ids to be groups or clusters that happen to be numbered alike.
    pub fn abound_in<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> bool {
        let found: HashSet<&String> =
            names.into_iter().filter(|name| self.are_behind(name)).collect();
        found.len() > MOST_GROUPS || (!found.is_empty() && 2 * found.len() >= self.samples)
    }

    /// Whether a notice's items could be ids, known or not.
    pub fn may_be_listed(&self, text: &str, items: &[String]) -> bool {
        self.are_hidden()
            && (speaks_of_samples(text) || items.iter().any(|item| self.occur_in(item)))
    }

    fn occur_in(&self, text: &str) -> bool {
        text.char_indices().any(|(start, _)| self.id_at(text, start).is_some())
    }

    /// The longest id that begins at `start` and is no part of a longer word or number.
    fn id_at<'a>(&self, text: &'a str, start: usize) -> Option<&'a str> {
        if splits_word(text, start) {
            return None;
        }
        let mut candidates = self.lengths.iter().rev().filter_map(|&n| text.get(start..start + n));
        candidates.find(|id| {
            let end = start + id.len();
            let is_digits_of_more =
                || is_plain(id) && (splits_number(text, start) || splits_number(text, end));
            self.has(id) && !splits_word(text, end) && !is_digits_of_more()
        })
    }

    /// `text` with [`HIDDEN`] in the place of each id.
    pub fn hide_in(&self, text: &str) -> String {
        let (mut shown, mut at) = (String::new(), 0);
        while let Some(letter) = text[at..].chars().next() {
            match self.id_at(text, at) {
                Some(id) if !is_plain(id) || self.is_naming(&shown, &text[at + id.len()..]) => {
                    shown += HIDDEN;
                    at += id.len();
                }
                _ => {
                    shown.push(letter);
                    at += letter.len_utf8();
                }
            }
        }
        shown
    }

    /// Whether a name stands between these two, as in "patient 17" or "samples stand out: 3 and 8".
    fn is_naming(&self, before: &str, after: &str) -> bool {
        let sentence = before.rsplit(". ").next().unwrap_or_default().to_lowercase();
        let lead = sentence.trim_end_matches([' ', '"', '_']);
        let word = lead.rsplit([' ', '(']).next().unwrap_or_default();
        let continues_list = [",", " and", " or"]
            .iter()
            .any(|joint| lead.strip_suffix(joint).is_some_and(|list| list.ends_with(HIDDEN)));
        let ends_item = after.is_empty()
            || [".", ",", ";", ")", " and ", " or "].iter().any(|end| after.starts_with(end));
        let opens_list = lead.ends_with(':') || word.strip_suffix('s').is_some_and(is_bearer);
        is_bearer(word)
            || self.is_column(word)
            || (continues_list && !after.starts_with(" more"))
            || (ends_item && opens_list && speaks_of_samples(lead))
    }
}

/// The rows may also be pairs, which stand in for samples in a derived matrix.
pub fn lists_samples(table: &Table) -> bool {
    table.rows == RowKind::Samples || table.columns.first().is_some_and(|ids| ids.name == "sample")
}

fn is_bearer(word: &str) -> bool {
    BEARERS.split(' ').any(|bearer| bearer == word)
}

pub fn speaks_of_samples(text: &str) -> bool {
    let text = text.to_lowercase();
    ["sample", "patient", "subject", "second cohort"].iter().any(|word| text.contains(word))
}

/// Whether an id could as well be a count, a year or a small word.
fn is_plain(id: &str) -> bool {
    let only = |class: fn(&u8) -> bool| id.as_bytes().iter().all(class);
    id.len() == 1 || (id.len() <= 4 && (only(u8::is_ascii_digit) || only(u8::is_ascii_lowercase)))
}

fn splits_word(text: &str, at: usize) -> bool {
    text[..at].ends_with(char::is_alphanumeric) && text[at..].starts_with(char::is_alphanumeric)
}

/// Whether `at` is beside the separator in a number such as 0.17 or 16,218.
fn splits_number(text: &str, at: usize) -> bool {
    let bytes = text.as_bytes();
    let has_separator = |start: Option<usize>| {
        let three = start.and_then(|start| bytes.get(start..start + 3));
        matches!(three, Some([b'0'..=b'9', b'.' | b',', b'0'..=b'9']))
    };
    has_separator(at.checked_sub(1)) || has_separator(at.checked_sub(2))
}

/// The values that are present, as a result would write them.
fn labels(column: &Column, rows: usize) -> Vec<String> {
    let label = |row: usize| match column.values.number(row) {
        number if number.is_nan() => column.values.text(row).into(),
        number => number.to_string(),
    };
    (0..rows).map(label).filter(|label| !label.is_empty()).collect()
}

/// Whether an option such as `pair` says that the column tells patients apart.
fn is_pairing(column: &Column, findings: &[Finding]) -> bool {
    findings.iter().flat_map(|finding| &finding.options).any(|(option, value)| {
        is_bearer(option) && value.as_str().is_some_and(|v| v.eq_ignore_ascii_case(&column.name))
    })
}

fn holds_ids(column: &Column, labels: &[String]) -> bool {
    let distinct = labels.iter().collect::<HashSet<_>>().len();
    let letters = column.name.to_lowercase().replace(|letter: char| !letter.is_alphabetic(), "");
    let stem = ID_ENDINGS.split(' ').find_map(|ending| letters.strip_suffix(ending));
    let bearer = BEARERS.split(' ').find(|bearer| stem.unwrap_or(&letters).ends_with(bearer));
    // With two values, these tell cases from controls or tumours from normal tissue.
    let names_groups = |bearer: &str| ["case", "sample"].contains(&bearer) && distinct <= 2;
    if stem == Some("") || bearer.is_some_and(|bearer| !names_groups(bearer)) {
        return true;
    }
    let nearly_all_differ = labels.len() > 3 && 10 * distinct > 9 * labels.len();
    let few_share_each = distinct > MOST_GROUPS && 4 * distinct >= labels.len();
    let could_be_ids = match column.values {
        Values::Number { .. } => stem.is_some() && labels.iter().all(|label| !label.contains('.')),
        _ => true,
    };
    could_be_ids && (nearly_all_differ || few_share_each)
}
