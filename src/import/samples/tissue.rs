//! Tells tumours from normal tissue, by TCGA barcodes, a column of the sheet or the samples' names.

use foldhash::HashMap;

use super::RawColumn;
use crate::data::SampleColumn;
use crate::data::specimen::Tissue;
use crate::data::status::squash;
use crate::import::names;

const TCGA_COLUMN: &str = "tcga_tissue";
/// Looked for in a label without its spaces and punctuation.
const NOT_TUMOUR: &str = "nontum noncancer nonmalig nonneopl paratum peritum paracancer";
const WORDS: [(Tissue, &str); 4] = [
    (Tissue::Normal, "normal adjacent healthy"),
    (Tissue::Later, "metastasis metastases metastatic recurrence recurrent relapse relapsed"),
    (Tissue::Primary, "primary"),
    (Tissue::Tumour, "tumor tumour tumoral cancer carcinoma malignant"),
];
const ABBREVIATIONS: [(Tissue, &str); 3] = [
    (Tissue::Normal, "n nt nat adj norm"),
    (Tissue::Later, "m met mets r rec"),
    (Tissue::Tumour, "t tu tum"),
];

fn of_barcode(sample: &str) -> Option<Tissue> {
    names::tcga_sample_type(sample).map(|code| match code {
        1 | 3 | 9 => Tissue::Primary,
        10.. => Tissue::Normal,
        _ => Tissue::Later,
    })
}

/// Tumour or normal, where TCGA barcodes show both.
pub fn tcga_column(samples: &[String], columns: &[RawColumn]) -> Option<RawColumn> {
    let tissue = |sample: &String| match of_barcode(sample) {
        Some(Tissue::Normal) => "normal",
        Some(_) => "tumour",
        None => "",
    };
    let has = |kind| samples.iter().any(|sample| tissue(sample) == kind);
    let is_free = columns.iter().all(|column| column.name != TCGA_COLUMN);
    (has("normal") && has("tumour") && is_free).then(|| RawColumn {
        name: TCGA_COLUMN.into(),
        cells: samples.iter().map(|sample| tissue(sample).into()).collect(),
    })
}

fn spelled_out(label: &str) -> Option<Tissue> {
    let squashed = squash(label);
    if NOT_TUMOUR.split(' ').any(|part| squashed.contains(part)) {
        return Some(Tissue::Normal);
    }
    // "Normal-like" and "non-metastatic" describe a tumour.
    let is_qualified = names::has_word(label, "like non no not");
    let mut fitting = WORDS.iter().filter(|(tissue, _)| *tissue < Tissue::Later || !is_qualified);
    fitting.find(|(_, words)| names::has_word(label, words)).map(|(tissue, _)| *tissue)
}

fn abbreviated(word: &str) -> Option<Tissue> {
    let word = word.to_lowercase();
    ABBREVIATIONS.iter().find(|(_, all)| names::is_among(&word, all)).map(|(tissue, _)| *tissue)
}

/// As in `P1_N`, `12T` or `P1-normal2`.
fn of_name(sample: &str) -> Tissue {
    let letters = sample.replace(|letter: char| !letter.is_alphabetic(), " ");
    (spelled_out(&letters).or_else(|| letters.rsplit(' ').find_map(abbreviated)))
        .unwrap_or(Tissue::Unstated)
}

/// Whether two samples with the same key have different tissues.
fn differ_within<K: Eq + std::hash::Hash>(
    keys: impl Iterator<Item = K>,
    tissues: &[Tissue],
) -> bool {
    let mut seen = HashMap::default();
    keys.zip(tissues).any(|(key, tissue)| *seen.entry(key).or_insert(tissue) != tissue)
}

fn of_column(column: &SampleColumn, patients: &[usize]) -> Option<Vec<Tissue>> {
    let name = &column.name;
    let is_named = names::has_word(name, "tissue")
        || (names::has_word(name, "sample specimen") && names::has_word(name, "type"));
    let may_be = names::has_word(name, "type source site origin lesion")
        || names::consists_of(name, &["sample group condition class"]);
    if !is_named && !may_be {
        return None;
    }
    let labels = || column.labels.iter().map(|label| label.as_deref().unwrap_or(""));
    let read =
        |label| spelled_out(label).or_else(|| abbreviated(label)).unwrap_or(Tissue::Unstated);
    let tissues: Vec<Tissue> = labels().map(read).collect();
    let has_words = labels().any(|label| spelled_out(label).is_some());
    let has_tumours = tissues.iter().any(|&tissue| tissue <= Tissue::Tumour);
    // Otherwise "Normal" may be a subtype, and "N" may be "no" or "not treated".
    let is_clear = (is_named && (has_words || has_tumours))
        || (has_words && has_tumours)
        || differ_within(patients.iter(), &tissues);
    is_clear.then_some(tissues)
}

/// The tissue of each of `samples`, which come from these `patients`.
pub fn read(columns: &[SampleColumn], samples: &[String], patients: &[usize]) -> Vec<Tissue> {
    let mut sources: Vec<Vec<Tissue>> =
        columns.iter().filter_map(|column| of_column(column, patients)).collect();
    // A letter in a name means a tissue only where it sets samples of one origin apart.
    let named: Vec<Tissue> = samples.iter().map(|sample| of_name(sample)).collect();
    let stems = samples.iter().map(|sample| match sample.trim_end_matches(char::is_alphabetic) {
        "" => sample.as_str(),
        stem => stem,
    });
    let has_both = named.contains(&Tissue::Normal) && named.contains(&Tissue::Tumour);
    if differ_within(patients.iter(), &named) || (has_both && differ_within(stems, &named)) {
        sources.push(named);
    }
    let combined = |sample: usize| {
        let said = || sources.iter().map(|tissues| tissues[sample]);
        said().max().filter(|&worst| worst > Tissue::Unstated).or(said().min())
    };
    (samples.iter().enumerate())
        .map(|(sample, id)| of_barcode(id).or_else(|| combined(sample)).unwrap_or(Tissue::Unstated))
        .collect()
}
