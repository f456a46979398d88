//! The first rows of a matrix, and which of their columns hold the ids and the values.

use super::formats::Format;
use crate::error::{Result, refuse};
use crate::import::names;
use crate::import::review::{Decision, Reviewer};
use crate::import::text::{Document, Grid, Header, Row, cell};

/// How many columns are offered as the first sample.
const OFFERED_COLUMNS: usize = 12;

pub struct Preview<'a> {
    pub document: &'a Document<'a>,
    pub names: Vec<String>,
    /// Rows of text between the header and the values.
    pub subheaders: Vec<&'a Row>,
    pub rows: Vec<&'a Row>,
    /// For every column, whether it holds numbers; `None` if it holds nothing so far.
    pub is_numeric: Vec<Option<bool>>,
}

impl<'a> Preview<'a> {
    pub fn new(
        document: &'a Document,
        grid: &'a Grid,
        header: &Header,
        format: Format,
    ) -> Result<Self> {
        // A note beside the table of a workbook is harmless; in text it is a sign of shifted cells.
        let width =
            if document.sheet.is_some() { grid.rows[0].cells.len() } else { header.width(grid) };
        let mut rows: Vec<&Row> = grid.rows_from(header.body).collect();
        let is_subheader = |row: &Row| {
            let has_no_numbers = !row.filled().skip(1).any(cell::is_number);
            let has_text = row.filled().skip(1).any(|text| !cell::is_placeholder(text));
            (has_no_numbers && has_text) || names::is_clinical(row.cell(0))
        };
        let count = match format {
            // Files that were cut down often announce more of these rows than they still have.
            Format::Gct { sample_rows, gene_columns, .. } => {
                let is_filler = |text: &String| cell::is_placeholder(text) || text == "-666";
                let describes_samples = |row: &&&Row| {
                    row.cells.iter().skip(1).take(gene_columns).all(is_filler) || is_subheader(row)
                };
                rows.iter().take(sample_rows).take_while(describes_samples).count()
            }
            _ => rows.iter().position(|row| !is_subheader(row)).unwrap_or(0),
        };
        let subheaders = rows.drain(..count).collect();
        if rows.is_empty() || width == 0 {
            refuse!("{} has a header but no rows of values.", document.name());
        }
        if header.names.is_empty() && width > 2 && cell::is_number(rows[0].cell(width - 2)) {
            refuse!(
                "{} seems to have no header: line {} already holds values. Add a first line that \
                 names the samples, or choose the line that does (header:{}).",
                document.name(),
                rows[0].line,
                document.file
            );
        }
        // Rows that are too long would put their text into the wrong columns.
        let sound = || rows.iter().filter(|row| row.extent() <= width);
        if sound().next().is_none() {
            refuse!("{}", rows[0].length_problem(document.name(), width));
        }
        let is_numeric = (0..width)
            .map(|column| cell::are_numbers(sound().map(|row| row.cell(column))))
            .collect();
        let names = (0..width).map(|column| header.name(column).into()).collect();
        Ok(Self { document, names, subheaders, rows, is_numeric })
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.cell(column))
    }

    /// The name of a column, or else its position.
    pub fn label(&self, column: usize) -> String {
        match self.names[column].as_str() {
            "" => format!("column {}", column + 1),
            name => name.into(),
        }
    }

    /// The numbers of a column, if they are all whole.
    fn whole_numbers(&self, column: usize) -> Option<Vec<u64>> {
        self.cells(column)
            .filter(|text| cell::is_number(text))
            .map(|text| text.parse().ok())
            .collect()
    }

    fn counts_rows(&self, column: usize) -> bool {
        (self.whole_numbers(column))
            .is_some_and(|numbers| numbers.is_sorted_by(|a, b| *b == a.wrapping_add(1)))
    }

    /// The first column, unless it numbers the rows or describes the genes and another names them.
    pub fn id_column(&self) -> Result<usize> {
        let columns =
            || (0..self.names.len()).filter(|&column| self.cells(column).any(|c| !c.is_empty()));
        let first = columns().next().unwrap_or(0);
        let is_text = |column: usize| self.is_numeric[column] != Some(true);
        let name = &self.names[first];
        if is_text(first) && (names::is_id(name) || !names::is_gene_annotation(name)) {
            return Ok(first);
        }
        let numbers = self.whole_numbers(first);
        let counts_rows = !is_text(first) && self.counts_rows(first);
        let named = columns()
            .find(|&column| names::is_id(&self.names[column]) && !(column == first && counts_rows));
        let text = columns().find(|&column| self.is_numeric[column] == Some(false));
        let letters = |name: &'_ str| name.chars().take_while(|c| c.is_alphabetic()).collect();
        let stem: String = letters(name);
        let is_like_others =
            !stem.is_empty() && self.names[first + 1..].iter().any(|other| letters(other) == stem);
        match named.or(text.filter(|_| counts_rows || numbers.is_none())) {
            Some(column) => Ok(column),
            None if (numbers.is_some() && !is_like_others) || is_text(first) => Ok(first),
            None => refuse!(
                "{} has no column of gene ids: its first column holds values such as \"{}\". Save \
                 it with the ids in the first column.",
                self.document.name(),
                self.rows[0].cell(first)
            ),
        }
    }

    pub fn value_columns(
        &self,
        id_column: usize,
        format: Format,
        samples_in_rows: bool,
        reviewer: &mut Reviewer,
    ) -> Result<Vec<bool>> {
        let width = self.names.len();
        let is_headerless = self.names.iter().all(String::is_empty);
        let could_hold = |column: usize| {
            column != id_column
                && self.is_numeric[column] != Some(false)
                && (!self.names[column].is_empty() || (is_headerless && column + 1 == width))
        };
        // In a table of nothing but group means, those are the samples.
        let candidates = || {
            let columns = (0..width).filter(|&column| could_hold(column));
            columns
                .map(|column| &self.names[column])
                .filter(|name| !names::is_gene_annotation(name))
        };
        let is_summary =
            |name: &str| names::is_qualified_summary(name) || names::may_be_summary(name);
        let has_summaries = !samples_in_rows
            && candidates().any(|name| names::is_qualified_summary(name))
            && candidates().filter(|name| !is_summary(name)).nth(1).is_some();
        let is_annotation = |column: usize| match format {
            // Some leave out the column of descriptions.
            Format::Gct { gene_columns, samples, .. }
                if (gene_columns, samples) != (1, width - 1) =>
            {
                column <= gene_columns
            }
            _ if column < id_column && self.counts_rows(column) => true,
            _ if has_summaries && is_summary(&self.names[column]) => true,
            _ if samples_in_rows => names::is_clinical(&self.names[column]),
            _ => names::is_gene_annotation(&self.names[column]),
        };
        let mut holds: Vec<bool> =
            (0..width).map(|column| could_hold(column) && !is_annotation(column)).collect();
        let first = holds.iter().position(|&holds| holds);
        // Between samples, a column with some numbers is a sample with faults, which must be named.
        for column in first.unwrap_or(0)..holds.iter().rposition(|&holds| holds).unwrap_or(0) {
            holds[column] = holds[column]
                || (!samples_in_rows
                    && column != id_column
                    && !self.names[column].is_empty()
                    && !is_annotation(column)
                    && self.cells(column).any(cell::is_number));
        }
        let offered: Vec<usize> = (0..width)
            .filter(|&column| could_hold(column))
            .filter(|&column| column < first.unwrap_or(0) + OFFERED_COLUMNS)
            .collect();

        let question = "Which column is the first to hold expression values?";
        let decision = Decision::on_file("first-values", &self.document.file, question)
            .among(offered.iter().map(|&column| self.label(column)))
            .guess(first.map(|column| self.label(column)).as_deref());
        let has_annotation = offered.len() > 1 && first.is_none_or(|first| first > 1);
        let chosen =
            reviewer.decide_showing(has_annotation && format == Format::Plain, decision)?;
        if let Some(&start) = offered.iter().find(|&&column| Some(self.label(column)) == chosen) {
            holds[..start].fill(false);
            (start..first.unwrap_or(width)).for_each(|column| holds[column] = could_hold(column));
        }
        Ok(holds)
    }
}
