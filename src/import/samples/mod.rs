//! Builds one sample sheet from every file that describes the samples.

mod cls;
mod columns;
mod dates;
mod endpoints;
mod events;
mod follow_up;
mod groups;
mod join;
mod levels;
mod matching;
mod patients;
mod table;
mod tissue;

pub use cls::is_cls;
pub use matching::loose_id;

use super::review::{Decision, Reviewer};
use super::roles::Input;
use super::text::{Document, cell};
use crate::data::{Notice, SampleSheet};
use crate::error::Result;
use join::Joiner;
use table::Table;

/// A column as text, before its type is known.
pub struct RawColumn {
    pub name: String,
    /// Empty where there is no value.
    pub cells: Vec<String>,
}

impl RawColumn {
    /// The column called `name`, added with `length` empty cells if there is none.
    pub fn find_or_add(columns: &mut Vec<Self>, name: String, length: usize) -> &mut Self {
        let index = columns.iter().position(|column| column.name == name).unwrap_or(columns.len());
        if index == columns.len() {
            columns.push(Self { name, cells: vec![String::new(); length] });
        }
        &mut columns[index]
    }

    /// The cells that could be numbers or dates.
    fn present(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|text| !cell::is_placeholder(text))
    }

    fn labels(&self) -> Vec<Option<String>> {
        self.cells.iter().map(|text| (!cell::is_missing(text)).then(|| text.clone())).collect()
    }
}

/// `attributes` are what the matrix itself says about its `samples`.
pub fn read(
    samples: &[String],
    attributes: Vec<RawColumn>,
    sheets: &[&Input],
    matrices: &[&Input],
    reviewer: &mut Reviewer,
) -> Result<SampleSheet> {
    let mut joiner = Joiner::new(samples, attributes);
    let mut tables = Vec::new();
    for &input in sheets {
        if is_cls(input.document()) {
            joiner.add(
                cls::read(input, samples.len(), reviewer)?,
                &input.document().file,
                reviewer,
            );
        } else if let Some(document) = choose_sheet(&input.documents, samples, true, reviewer)? {
            tables.push((input, Table::read(document, samples, reviewer)?));
        }
    }
    // A workbook often has its samples on the sheet beside the matrix.
    if let ([input], []) = (matrices, sheets)
        && let Some(document) = choose_sheet(&input.documents[1..], samples, false, reviewer)?
    {
        tables.push((input, Table::read(document, samples, reviewer)?));
    }
    joiner.join(tables, reviewer)?;

    let (mut raw, shared_rows) = joiner.finish(reviewer);
    if raw.is_empty() {
        raw.extend(groups::guess(samples, reviewer)?);
    }
    raw.extend(tissue::tcga_column(samples, &raw));
    let (columns, dates) = columns::interpret(&raw, reviewer)?;
    let mut sheet = SampleSheet { columns, ..SampleSheet::default() };
    endpoints::recognise(&mut sheet, samples, &raw, &dates, reviewer)?;
    patients::identify(&mut sheet, samples, &shared_rows, reviewer)?;
    Ok(sheet)
}

/// The sheet of a workbook that lists the most samples. Unless one `is_required`, it has to list
/// half of them.
fn choose_sheet<'a>(
    documents: &'a [Document<'a>],
    samples: &[String],
    is_required: bool,
    reviewer: &mut Reviewer,
) -> Result<Option<&'a Document<'a>>> {
    if documents.len() <= usize::from(is_required) {
        return Ok(documents.first());
    }
    let listed = |document: &Document| {
        let rows = &document.head.rows;
        let matched = |column| {
            let ids: Vec<&str> = rows.iter().map(|row| row.cell(column)).collect();
            matching::match_ids(samples, &ids).distinct
        };
        let best = (0..rows[0].cells.len().min(8)).map(matched).max().unwrap_or(0);
        if is_required || 2 * best >= samples.len().min(rows.len()) { best } else { 0 }
    };
    let best = documents
        .iter()
        .rev()
        .map(|document| (listed(document), document))
        .max_by_key(|best| best.0);
    let guess = best.filter(|&(listed, _)| is_required || listed > 0);
    let decision =
        Decision::on_file("sample-sheet", &documents[0].file, "Which sheet describes the samples?")
            .among(documents.iter().flat_map(|document| &document.sheet))
            .or("none", "None")
            .guess(guess.map_or(Some("none"), |(_, document)| document.sheet.as_deref()));
    let chosen = reviewer.decide(decision)?;
    Ok(documents.iter().find(|document| document.sheet == chosen))
}

/// Sheets mean nothing until there is a matrix to join them to.
pub fn await_matrix(sheets: &[&Input], reviewer: &mut Reviewer) {
    for input in sheets {
        reviewer.summary(input.source).description = input.document().format();
        reviewer.note(Notice::warning("A sample sheet was found, but no expression matrix yet."));
    }
}
