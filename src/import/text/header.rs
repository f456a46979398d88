//! Finds the row of column names among titles, comments and data.

use super::grid::mode;
use super::{Document, Grid, Row, cell};
use crate::data::Notice;
use crate::data::distinct::distinct;
use crate::error::{Result, refuse};
use crate::import::names;
use crate::import::review::{Decision, Reviewer};

/// How far down a file the header may be.
const SEARCHED_ROWS: usize = 12;

pub struct Header {
    /// One for each column, and empty for a column without a name. No names at all if the file
    /// starts with data.
    pub names: Vec<String>,
    /// The index in the grid of the first row below.
    pub body: usize,
}

impl Header {
    pub fn find(grid: &Grid) -> Self {
        let rows = &grid.rows;
        let filled = |row: &Row| row.filled().count() + usize::from(row.cell(0).is_empty());
        let mut sizes: Vec<usize> = grid.rows_from(0).map(filled).collect();
        sizes.sort_unstable();
        let usual = sizes.get(sizes.len() * 3 / 4).copied().unwrap_or(0);
        let is_wide = |row: &Row| 2 * filled(row) >= usual;
        let Some(first) = rows.iter().position(|row| !row.is_comment() && is_wide(row)) else {
            return Self::absent(rows.len());
        };

        // Of several rows of words, such as groups above samples, the header has the most names.
        let variety =
            |row: &Row| distinct(row.filled()).len() + usize::from(row.cell(0).is_empty());
        let mut best = first;
        for index in (first + 1..rows.len()).take(SEARCHED_ROWS) {
            let row = &rows[index];
            if row.is_comment() || !is_wide(row) {
                continue;
            }
            let follows_title = filled(&rows[best]) < filled(row) && names::is_id(row.cell(0));
            if !follows_title && !holds_names(grid, index) {
                break;
            }
            if variety(row) > variety(&rows[best]) {
                best = index;
            }
        }

        let above = best.checked_sub(1).filter(|&above| {
            let row = &rows[above];
            row.cell(0).starts_with('#') && row.extent() == rows[best].extent() && row.extent() > 1
        });
        match above {
            Some(above) if !holds_names(grid, best) => Self::at(grid, above),
            _ if holds_data(grid, best) => Self::absent(best),
            _ => Self::at(grid, best),
        }
    }

    /// Like [`Header::find`], but the user has the last word and is told of rows above it.
    pub fn decide(document: &Document, grid: &Grid, reviewer: &mut Reviewer) -> Result<Self> {
        let found = Self::find(grid);
        if found.body >= grid.rows.len() {
            refuse!("{} has no rows of data below its first lines.", document.name());
        }
        let mut decision =
            Decision::on_file("header", &document.file, "Which line names the columns?");
        for row in &grid.rows[found.body.saturating_sub(SEARCHED_ROWS)..=found.body] {
            decision = decision.or(row.line.to_string(), row.excerpt());
        }
        let line = (!found.names.is_empty()).then(|| grid.rows[found.body - 1].line.to_string());
        let decision = decision.or("none", "None").guess(Some(line.as_deref().unwrap_or("none")));
        let is_doubtful = !found.titles(grid).is_empty()
            || (found.names.is_empty() && grid.rows[found.body].extent() > 4);
        let chosen = reviewer.decide_showing(is_doubtful, decision)?;
        let header = match grid.rows.iter().position(|row| Some(row.line.to_string()) == chosen) {
            Some(index) => Self::at(grid, index),
            None => Self::absent(found.body - usize::from(line.is_some())),
        };
        header.report_titles(document, grid, reviewer);
        Ok(header)
    }

    /// The header of a list or table of ids, in which only its words tell it from a row of data.
    pub fn of_ids(document: &Document, grid: &Grid, reviewer: &mut Reviewer) -> Self {
        let rows = &grid.rows;
        let usual = mode(grid.rows_from(0).map(|row| row.filled().count())).0;
        let is_heading = |index: &usize, by_words_only: bool| {
            let row = &rows[*index];
            let tops_numbers = |column: usize| {
                let below = grid.rows_from(index + 1).map(|row| row.cell(column));
                !cell::is_placeholder(row.cell(column))
                    && cell::are_numbers(below.take(SEARCHED_ROWS)) == Some(true)
            };
            let headings = row.filled().filter(|name| names::is_heading(name)).count();
            row.filled().count() + usize::from(row.cell(0).is_empty() || usual > 2) >= usual
                && (!row.is_comment() || (row.cell(0).starts_with('#') && row.extent() == usual))
                && !row.filled().any(cell::is_number)
                && !rows.get(index + 1).is_some_and(|next| are_serial(row.cell(0), next.cell(0)))
                && (2 * headings > row.filled().count()
                    || (!by_words_only && (headings > 0 || (0..row.extent()).any(tops_numbers))))
        };
        let is_title = |row: &Row| {
            let first = row.filled().next().unwrap_or("");
            row.is_comment() || first.contains(' ') || row.filled().count() < usual.min(2)
        };
        let first = rows.iter().position(|row| !is_title(row)).unwrap_or(0);
        let is_second_header = |index: &usize| {
            *index < rows.len() && usual > 1 && is_heading(index, true) && is_heading(&first, false)
        };
        let mut nearest = (first.saturating_sub(1)..=first).rev();
        let found = (Some(first + 1).filter(is_second_header))
            .or_else(|| nearest.find(|index| *index < rows.len() && is_heading(index, false)));
        let header = match found {
            Some(index) => Self::at(grid, index),
            None => Self::absent(first),
        };
        header.report_titles(document, grid, reviewer);
        header
    }

    fn titles(&self, grid: &Grid) -> Vec<String> {
        let above = &grid.rows[..self.body - usize::from(!self.names.is_empty())];
        above.iter().filter(|row| !row.is_comment()).map(Row::excerpt).collect()
    }

    fn report_titles(&self, document: &Document, grid: &Grid, reviewer: &mut Reviewer) {
        let text = format!("Set aside above the table in {}", document.name());
        reviewer.list(Notice::info, &text, "line", self.titles(grid));
    }

    pub fn absent(body: usize) -> Self {
        Self { names: Vec::new(), body }
    }

    pub fn at(grid: &Grid, index: usize) -> Self {
        let row = &grid.rows[index];
        let mut names = row.cells.clone();
        names[0] = names[0].trim_start_matches(['#', ' ']).into();

        // R leaves out the name of its first column.
        let below = || grid.rows_from(index + 1);
        let is_one_short = mode(below().map(|row| row.cells.len())).0 == names.len() + 1
            && 2 * below().filter(|below| below.extent() > row.extent()).count() > below().count();
        let names_ids =
            names::is_gene_id(&names[0]) && below().all(|row| cell::is_number(row.cell(1)));
        if is_one_short && !names_ids {
            names.insert(0, String::new());
        }
        Self { names, body: index + 1 }
    }

    /// Empty for a column without a name.
    pub fn name(&self, column: usize) -> &str {
        self.names.get(column).map_or("", String::as_str)
    }

    /// The number of columns, without those at the end that have neither name nor content.
    pub fn width(&self, grid: &Grid) -> usize {
        let named = self.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let usual = mode(grid.rows_from(self.body).map(Row::extent)).0;
        if self.names.is_empty() { usual } else { named.max(usual.min(self.names.len())) }
    }
}

/// Whether a row holds only words, none of which comes again further down its column.
fn holds_names(grid: &Grid, index: usize) -> bool {
    let mut cells = grid.rows[index].cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
    cells.all(|(column, name)| {
        !cell::is_number(name)
            && !cell::is_missing(name)
            && grid.rows_from(index + 1).take(SEARCHED_ROWS).all(|row| row.cell(column) != name)
    })
}

/// Whether a row is an id and its values, rather than the names of samples that are numbered.
fn holds_data(grid: &Grid, index: usize) -> bool {
    let row = &grid.rows[index];
    let values: Vec<&str> = row.filled().skip(1).collect();
    let is_one_short = mode(grid.rows_from(index + 1).map(Row::extent)).0 == row.extent() + 1;
    if values.is_empty()
        || !values.iter().all(|value| cell::is_number(value) || cell::is_missing(value))
        || row.cell(0).is_empty()
        || names::is_id(row.cell(0))
        || is_one_short
    {
        return false;
    }
    let numbers: Option<Vec<u64>> = values.iter().map(|value| value.parse().ok()).collect();
    let are_serial = numbers.is_some_and(|numbers| numbers.is_sorted_by(|a, b| a < b));
    !(are_serial && values.len() > 3 && !names::looks_like_gene(row.cell(0)))
}

/// Whether two ids differ only in their numbers, as `gene1` and `gene2` do.
fn are_serial(id: &str, next: &str) -> bool {
    let stem = id.trim_end_matches(|letter: char| letter.is_ascii_digit());
    stem.len() < id.len() && next.strip_prefix(stem).is_some_and(cell::is_number)
}
