//! Reads the expression matrix from one file, or from one file for each sample.

mod body;
mod formats;
mod genes;
mod labels;
mod layout;
mod measures;
mod merge;
mod orientation;
mod preview;
mod repeats;
mod room;
mod scale;

pub use formats::{Format, geo_attributes};
pub use genes::tidy_ids;

use super::review::Reviewer;
use super::roles::Input;
use super::samples::RawColumn;
use super::text::Document;
use crate::data::{Expression, Notice, ScaleEvidence, words};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::math::Matrix;
use crate::stats::normalize::census::Census;
use layout::Layout;

/// A matrix on its way to becoming an [`Expression`].
struct Part {
    genes: Vec<String>,
    samples: Vec<String>,
    values: Matrix,
    /// What the file itself says about each sample.
    attributes: Vec<RawColumn>,
    /// The scale, where the format settles it.
    scale: Option<ScaleEvidence>,
}

pub struct Imported {
    pub expression: Expression,
    pub is_complete: bool,
    pub scale: ScaleEvidence,
    pub attributes: Vec<RawColumn>,
}

/// The ids in `sheets` help to tell whether samples are in rows or in columns.
pub fn read(
    inputs: &[&Input],
    sheets: &[&Input],
    reviewer: &mut Reviewer,
    job: &Job,
) -> Result<Imported> {
    let mut merger = merge::Merger::default();
    let reading = job.part(0.95 / inputs.len() as f64);
    let sheet_rows = sheets.iter().flat_map(|sheet| &sheet.document().head.rows);
    let sheet_cells: Vec<&str> = sheet_rows.flat_map(|row| row.filled().take(4)).collect();
    for input in inputs {
        let document = input.document();
        let layout = Layout::recognise(document, &sheet_cells, reviewer)?;
        let format = layout.format.describe(document);
        let part = read_part(document, layout, reviewer, &reading)?;
        reviewer.summary(input.source).description = format!(
            "{format}: {} by {}",
            words::counted(part.genes.len(), "gene"),
            words::counted(part.samples.len(), "sample")
        );
        merger.add(document, part)?;
    }
    let first = inputs[0].document();
    let mut part = merger.finish(reviewer, &job.part(0.0))?;
    repeats::settle(&mut part, first, reviewer)?;
    genes::tidy(&mut part, &first.file, reviewer)?;

    let census = Census::of(&part.values, &job.part(0.05))?;
    if census.missing > 0 {
        reviewer.note(Notice::info(format!(
            "Left missing, and never read as zero: {}.",
            words::counted(census.missing, "value")
        )));
    }
    let scale = part.scale.unwrap_or_else(|| scale::evidence(&census, &part.values, &first.file));
    let expression = Expression::new(part.genes, part.samples, part.values);
    Ok(Imported {
        expression,
        is_complete: census.is_complete(),
        scale,
        attributes: part.attributes,
    })
}

fn read_part(
    document: &Document,
    layout: Layout,
    reviewer: &mut Reviewer,
    job: &Job,
) -> Result<Part> {
    let body::Body { mut labels, values } = body::read(document, &layout, reviewer, job)?;
    layout.format.check_size(document, &values, reviewer);
    let row_ids = labels.remove(0);
    let Layout { value_names, attributes, scale, .. } = layout;
    let mut part = if layout.samples_in_rows {
        let names = layout.label_columns[1..].iter().map(|&column| layout.names[column].clone());
        let attributes = names.zip(labels).map(|(name, cells)| RawColumn { name, cells }).collect();
        Part {
            genes: value_names,
            samples: row_ids,
            values: values.transposed()?,
            attributes,
            scale,
        }
    } else {
        Part { genes: row_ids, samples: value_names, values, attributes, scale }
    };

    let has_values = |sample| part.values.column(sample).any(|value| !value.is_nan());
    let keep: Vec<bool> = (0..part.samples.len()).map(has_values).collect();
    if !keep.contains(&true) {
        refuse!("{} holds no numbers, so it is not an expression matrix.", document.name());
    }
    let empty = part.keep_samples(&keep);
    reviewer.list(Notice::warning, "Set aside for having no values", "sample", empty);
    Ok(part)
}

impl Part {
    /// Returns the names of those that were dropped.
    fn keep_samples(&mut self, keep: &[bool]) -> Vec<String> {
        self.values.keep_columns(keep);
        for column in &mut self.attributes {
            split_off(&mut column.cells, keep);
        }
        split_off(&mut self.samples, keep)
    }
}

/// Removes and returns the items that are not to be kept.
fn split_off(items: &mut Vec<String>, keep: &[bool]) -> Vec<String> {
    let mut keep = keep.iter();
    items.extract_if(.., |_| keep.next() == Some(&false)).collect()
}
