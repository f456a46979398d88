//! Works out from the first rows of a matrix which columns hold ids, values and annotation.

use super::formats::{self, Format, STAR_COLUMNS};
use super::preview::Preview;
use super::{measures, orientation};
use crate::data::ScaleEvidence;
use crate::error::{Result, refuse};
use crate::import::review::Reviewer;
use crate::import::samples::RawColumn;
use crate::import::text::cell::{self, DecimalMark};
use crate::import::text::{Document, Grid, Header};

pub struct Layout {
    pub format: Format,
    /// The line of the first row of values.
    pub first_line: usize,
    /// The name of every column; empty where it has none.
    pub names: Vec<String>,
    /// For every column, whether it holds values.
    pub holds_values: Vec<bool>,
    /// The samples (or with samples in rows, the genes) that the columns of values stand for.
    pub value_names: Vec<String>,
    /// The column of row ids. After it come the columns that describe samples in rows, or one that
    /// names the genes without an id.
    pub label_columns: Vec<usize>,
    pub samples_in_rows: bool,
    pub mark: DecimalMark,
    /// The rows that describe samples in columns.
    pub attributes: Vec<RawColumn>,
    pub scale: Option<ScaleEvidence>,
}

impl Layout {
    pub fn recognise(
        document: &Document,
        sheet_cells: &[&str],
        reviewer: &mut Reviewer,
    ) -> Result<Self> {
        let format = Format::of(&document.head);
        let longer_head;
        let (grid, header) = match format {
            Format::Gct { header, sample_rows, .. } => {
                longer_head = document.longer_head(sample_rows.min(10_000))?;
                (&longer_head, Header::at(&longer_head, header))
            }
            Format::Geo if document.head.rows_from(0).count() < 2 => refuse!(
                "The table in {} is empty: GEO keeps the values of this series, as of most \
                 sequencing series, in its supplementary files. Add the matrix from those, and \
                 this file will serve as its sample sheet.",
                document.name()
            ),
            Format::Star => {
                (&document.head, Header { names: STAR_COLUMNS.map(Into::into).into(), body: 0 })
            }
            _ => (&document.head, Header::decide(document, &document.head, reviewer)?),
        };
        let preview = Preview::new(document, grid, &header, format)?;
        let id_column = preview.id_column()?;
        let samples_in_rows = format == Format::Plain
            && !header.names.is_empty()
            && orientation::samples_in_rows(&preview, id_column, sheet_cells, reviewer)?;

        let mut holds_values =
            preview.value_columns(id_column, format, samples_in_rows, reviewer)?;
        let measure = measures::choose(&preview, format, &mut holds_values, reviewer)?;
        let (values, others): (Vec<usize>, Vec<usize>) =
            (0..holds_values.len()).partition(|&column| holds_values[column]);
        if values.is_empty() {
            refuse!(
                "{} has no columns of numbers under sample names, so it is not an expression \
                 matrix. Its header reads \"{}\".",
                document.name(),
                preview.names.join(" ").chars().take(80).collect::<String>()
            );
        }
        if values.len() == 1 {
            preview.refuse_long_table(&others)?;
        }
        let label_columns = preview.label_columns(id_column, &others, samples_in_rows, reviewer)?;
        let cells =
            preview.rows.iter().flat_map(|row| values.iter().map(|&column| row.cell(column)));
        let mark = cell::settle_mark(document, cells, reviewer)?;

        let mut value_names = preview.value_names(&values, format, samples_in_rows);
        if let Some(measure) = &measure {
            value_names.iter_mut().for_each(|name| *name = measure.sample_of(name).into());
        }
        let attributes = match format {
            _ if samples_in_rows => Vec::new(),
            Format::Geo => geo_attributes_of(grid, &value_names),
            _ => preview.attributes(id_column, &values, reviewer),
        };
        Ok(Self {
            format,
            first_line: preview.rows[0].line,
            names: preview.names,
            holds_values,
            value_names,
            label_columns,
            samples_in_rows,
            mark,
            attributes,
            scale: format.scale().or_else(|| formats::scale_of_measure(&measure?.name)),
        })
    }
}

/// The attributes in the order of `samples`.
fn geo_attributes_of(grid: &Grid, samples: &[String]) -> Vec<RawColumn> {
    let mut columns = formats::geo_attributes(grid);
    let Some(ids) = columns.iter().position(|column| column.name == "geo_accession") else {
        return Vec::new();
    };
    let ids = columns.remove(ids).cells;
    let rows: Vec<_> =
        samples.iter().map(|sample| ids.iter().position(|id| id == sample)).collect();
    for column in &mut columns {
        let cell = |row: &Option<usize>| row.map_or(String::new(), |row| column.cells[row].clone());
        column.cells = rows.iter().map(cell).collect();
    }
    columns
}
