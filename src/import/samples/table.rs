//! One sample sheet as columns of text, in its own row order.

use foldhash::HashSet;

use super::RawColumn;
use super::matching::match_ids;
use crate::data::Notice;
use crate::error::{Result, refuse};
use crate::import::matrix::{Format, geo_attributes};
use crate::import::names;
use crate::import::review::Reviewer;
use crate::import::text::{Document, Grid, Header, Row};

/// A table with samples in columns and more rows than this is a matrix.
const MOST_FACTS: usize = 500;

pub struct Table<'a> {
    pub document: &'a Document<'a>,
    /// At least one, and all of the same length.
    pub columns: Vec<RawColumn>,
    /// The cells that had invisible characters after them.
    pub padded: HashSet<String>,
}

impl<'a> Table<'a> {
    pub fn read(
        document: &'a Document<'a>,
        samples: &[String],
        reviewer: &mut Reviewer,
    ) -> Result<Self> {
        let (mut columns, padded) = if Format::of(&document.head) == Format::Geo {
            (geo_attributes(&document.head), HashSet::default())
        } else {
            let grid = document.whole()?;
            let padded =
                grid.rows.iter().flat_map(|row| row.padded.iter().map(|&at| row.cell(at).into()));
            (read_columns(document, &grid, samples, reviewer)?, padded.collect())
        };
        columns.retain(|column| column.cells.iter().any(|cell| !cell.is_empty()));
        if columns.is_empty() {
            refuse!("{} has a header but no rows of samples.", document.name());
        }
        let mut names: Vec<String> = columns.iter().map(|column| column.name.clone()).collect();
        names::make_unique(&mut names);
        columns.iter_mut().zip(names).for_each(|(column, name)| column.name = name);
        Ok(Self { document, columns, padded })
    }
}

fn read_columns(
    document: &Document,
    grid: &Grid,
    samples: &[String],
    reviewer: &mut Reviewer,
) -> Result<Vec<RawColumn>> {
    let mut header = Header::decide(document, grid, reviewer)?;
    let across =
        match_ids(samples, &header.names.iter().map(String::as_str).collect::<Vec<_>>()).distinct;
    let down =
        match_ids(samples, &grid.rows.iter().map(|row| row.cell(0)).collect::<Vec<_>>()).distinct;
    if across > down.max(1) && 2 * across >= header.names.len().min(samples.len()) {
        return read_sideways(document, grid, &header);
    }
    if header.names.first().is_some_and(|name| samples.contains(name)) {
        // What looked like the header is the first sample, perhaps under R's shorter header.
        let top = header.body - 1;
        let is_short = top > 0 && grid.rows[top - 1].extent() + 1 == grid.rows[top].extent();
        header = if is_short { Header::at(grid, top - 1) } else { Header::absent(top) };
    }

    let longest = grid.rows.iter().skip(header.body).map(Row::extent).max().unwrap_or(0);
    let is_free = document.sheet.is_some() || header.names.is_empty();
    let width = if is_free { longest } else { header.width(grid) };
    let is_comment = |row: &Row| row.is_comment() && !samples.iter().any(|id| id == row.cell(0));
    let rows: Vec<&Row> = (grid.rows.iter().skip(header.body))
        .filter(|row| !is_comment(row) && row.cells != header.names)
        .collect();
    if let Some(row) = rows.iter().find(|row| row.extent() > width) {
        refuse!("{}", row.length_problem(document.name(), width));
    }
    let short = rows.iter().filter(|row| (2..width).contains(&row.cells.len()));
    let text = format!(
        "Shorter than the header of {}, and read as ending in missing values",
        document.name()
    );
    reviewer.list(Notice::warning, &text, "row", short.map(|row| row.excerpt()).collect());

    let column = |index: usize| RawColumn {
        name: match header.name(index) {
            "" => format!("column {}", index + 1),
            name => name.into(),
        },
        cells: rows.iter().map(|row| row.cell(index).into()).collect(),
    };
    Ok((0..width).map(column).collect())
}

/// A sheet with its samples in columns, and a row for each fact about them.
fn read_sideways(document: &Document, grid: &Grid, header: &Header) -> Result<Vec<RawColumn>> {
    if grid.rows.len() > MOST_FACTS {
        refuse!(
            "{} has the samples in columns and many rows, so it looks like an expression matrix \
             and not a sample sheet. Check the role of each file.",
            document.name()
        );
    }
    let column = |cells: &[String]| RawColumn {
        name: if cells[0].is_empty() { "sample".into() } else { cells[0].clone() },
        cells: (1..header.names.len())
            .map(|at| cells.get(at).cloned().unwrap_or_default())
            .collect(),
    };
    let facts = grid.rows_from(header.body).map(|row| column(&row.cells));
    Ok([column(&header.names)].into_iter().chain(facts).collect())
}
