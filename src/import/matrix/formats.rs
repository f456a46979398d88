//! What is particular to the matrices of GenePattern, GEO and the tools that count reads.

use crate::data::{Notice, Scale, ScaleEvidence, words};
use crate::import::names;
use crate::import::review::Reviewer;
use crate::import::samples::RawColumn;
use crate::import::text::{Document, Grid, Header, Row};
use crate::math::Matrix;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Plain,
    /// With the sizes that its second line states.
    Gct {
        /// The index of the row of column names.
        header: usize,
        genes: usize,
        samples: usize,
        gene_columns: usize,
        sample_rows: usize,
    },
    Geo,
    FeatureCounts,
    Htseq,
    Star,
    /// One sample, with the tool's name and its columns of values, the usual one first.
    Quantified(&'static str, &'static [&'static str]),
}

const QUANTIFIERS: [(&str, &[&str]); 4] = [
    (
        "GDC STAR",
        &[
            "unstranded",
            "stranded_first",
            "stranded_second",
            "tpm_unstranded",
            "fpkm_unstranded",
            "fpkm_uq_unstranded",
        ],
    ),
    ("Salmon", &["NumReads", "TPM"]),
    ("kallisto", &["est_counts", "tpm"]),
    ("RSEM", &["expected_count", "TPM", "FPKM"]),
];
pub const STAR_COLUMNS: [&str; 4] = ["gene", "unstranded", "stranded_first", "stranded_second"];

impl Format {
    pub fn of(grid: &Grid) -> Self {
        let first = grid.rows[0].cell(0);
        let is_version = |row: &Row| ["#1.2", "#1.3"].contains(&row.cell(0));
        let version = grid.rows.iter().take(12).position(is_version);
        let size = |column| grid.rows.get(version? + 1)?.cell(column).parse().ok();
        let header = version.map(|version| version + 2).filter(|&row| row < grid.rows.len());
        if let (Some(header), Some(genes), Some(samples)) = (header, size(0), size(1)) {
            let (gene_columns, sample_rows) = (size(2).unwrap_or(1), size(3).unwrap_or(0));
            return Self::Gct { header, genes, samples, gene_columns, sample_rows };
        }
        if grid.rows.iter().any(|row| row.cell(0) == "!Sample_geo_accession") {
            return Self::Geo;
        }
        if first == "N_unmapped" && grid.rows[0].extent() == STAR_COLUMNS.len() {
            return Self::Star;
        }
        let header = Header::find(grid);
        let has =
            |columns: &[&str]| columns.iter().all(|name| header.names.iter().any(|n| n == name));
        if let Some((tool, columns)) = QUANTIFIERS.iter().find(|(_, columns)| has(&columns[..2])) {
            Self::Quantified(tool, columns)
        } else if has(&["Geneid", "Chr", "Start", "End", "Strand", "Length"]) {
            Self::FeatureCounts
        } else if header.names.is_empty() && header.width(grid) == 2 {
            Self::Htseq
        } else {
            Self::Plain
        }
    }

    pub fn describe(self, document: &Document) -> String {
        match self {
            Self::Plain | Self::Htseq => document.format(),
            Self::Gct { .. } => "GCT".into(),
            Self::Geo => "GEO series matrix".into(),
            Self::FeatureCounts => "featureCounts output".into(),
            Self::Star => "STAR gene counts".into(),
            Self::Quantified(tool, _) => format!("{tool} output"),
        }
    }

    pub(super) fn scale(self) -> Option<ScaleEvidence> {
        (self == Self::FeatureCounts).then(|| ScaleEvidence {
            scale: Some(Scale::Counts),
            reason: "featureCounts writes read counts.".into(),
        })
    }

    pub(super) fn check_size(self, document: &Document, values: &Matrix, reviewer: &mut Reviewer) {
        if let Self::Gct { genes, samples, .. } = self
            && (genes, samples) != (values.rows(), values.columns())
        {
            reviewer.note(Notice::warning(format!(
                "The second line of {} announces {} and {}, but it holds {} and {}. It may have \
                 been edited or cut short.",
                document.name(),
                words::counted(genes, "gene"),
                words::counted(samples, "sample"),
                words::count(values.rows()),
                words::count(values.columns())
            )));
        }
    }
}

/// The scale of the values that a tool writes under this name.
pub fn scale_of_measure(measure: &str) -> Option<ScaleEvidence> {
    let scale = if names::has_word(measure, "log log2") {
        Scale::Log
    } else if names::has_word(measure, "tpm fpkm rpkm cpm normalized scaled") {
        Scale::Linear
    } else if names::has_word(measure, "count counts reads unstranded stranded") {
        Scale::Counts
    } else {
        return None;
    };
    let meaning = match scale {
        Scale::Counts => "read counts",
        Scale::Linear => "normalised and not logged",
        Scale::Log => "on a log scale",
    };
    let reason = format!("The file calls its values \"{measure}\", which are {meaning}.");
    Some(ScaleEvidence { scale: Some(scale), reason })
}

/// The accession, title, source and characteristics of the samples of a GEO series.
pub fn geo_attributes(grid: &Grid) -> Vec<RawColumn> {
    let accessions = grid.rows.iter().find(|row| row.cell(0) == "!Sample_geo_accession");
    let count = accessions.map_or(0, |row| row.extent() - 1);
    let mut columns: Vec<RawColumn> = Vec::new();
    for row in &grid.rows {
        let Some(field) = row.cell(0).strip_prefix("!Sample_") else { continue };
        let channel = if field.ends_with("_ch2") { " (channel 2)" } else { "" };
        for sample in 0..count {
            let text = row.cell(sample + 1);
            // Samples need not list their characteristics in the same order.
            let (name, value) = match field.trim_end_matches("_ch1").trim_end_matches("_ch2") {
                "characteristics" => text.split_once(':').unwrap_or(("characteristics", text)),
                name @ ("geo_accession" | "title" | "source_name") => (name, text),
                _ => break,
            };
            if text.is_empty() {
                continue;
            }
            let name = format!("{}{channel}", name.trim());
            let cell = &mut RawColumn::find_or_add(&mut columns, name, count).cells[sample];
            cell.push_str(if cell.is_empty() { "" } else { "; " });
            cell.push_str(value.trim());
        }
    }
    columns
}
