//! Reads plain lists of genes.

use super::names;
use super::review::Reviewer;
use super::text::{Document, Grid, Header, Row, cell};
use crate::data::Notice;

/// The ids in a list or in the id column of a table, repeats included.
pub fn listed_genes(document: &Document, grid: &Grid, reviewer: &mut Reviewer) -> Vec<String> {
    let header = Header::of_ids(document, grid, reviewer);
    let rows = rows_of_ids(grid, &header, reviewer);
    let cells: Vec<&str> = match rows[..] {
        [row]
            if header.names.is_empty() && cell::are_numbers(row.filled().skip(1)) != Some(true) =>
        {
            row.filled().collect()
        }
        _ => {
            let first = rows.iter().filter_map(|row| row.first_filled()).min().unwrap_or(0);
            let is_unnamed_text = header.name(first).is_empty()
                && cell::are_numbers(rows.iter().map(|row| row.cell(first))) == Some(false);
            let named = header.names.iter().position(|name| names::is_gene_id(name));
            let column = named.filter(|_| !is_unnamed_text).unwrap_or(first);
            rows.iter().map(|row| row.cell(column)).collect()
        }
    };
    cells.into_iter().filter(|id| !id.is_empty()).map(Into::into).collect()
}

/// The rows below `header`, without its repeats, a row of dashes for units, or totals.
pub fn rows_of_ids<'a>(grid: &'a Grid, header: &Header, reviewer: &mut Reviewer) -> Vec<&'a Row> {
    let (totals, rows): (Vec<&Row>, Vec<&Row>) = (grid.rows_from(header.body))
        .filter(|row| row.cells != header.names)
        .filter(|row| !row.cell(0).is_empty() || !row.filled().all(|text| text == "-"))
        .partition(|row| names::is_summary_row(row.cell(0)));
    let totals = totals.into_iter().map(Row::excerpt).collect();
    reviewer.list(Notice::info, "Set aside as totals, not genes", "row", totals);
    rows
}
