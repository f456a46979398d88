//! Works out from the first rows of a matrix which columns hold ids, values and annotation.

use std::collections::BTreeSet;

use super::formats::{self, Format, STAR_COLUMNS};
use super::orientation;
use crate::data::{Notice, ScaleEvidence};
use crate::error::{Result, refuse};
use crate::import::names;
use crate::import::review::{Decision, Reviewer};
use crate::import::samples::RawColumn;
use crate::import::text::cell::{self, DecimalMark};
use crate::import::text::{Document, Grid, Header, Row};

/// How many columns are offered as the first sample.
const OFFERED_COLUMNS: usize = 12;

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

/// The first rows of a matrix, told apart.
pub struct Preview<'a> {
    pub document: &'a Document<'a>,
    pub names: Vec<String>,
    /// Rows of text between the header and the values.
    pub subheaders: Vec<&'a Row>,
    pub rows: Vec<&'a Row>,
    /// For every column, whether it holds numbers; `None` if it holds nothing so far.
    pub is_numeric: Vec<Option<bool>>,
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
            Format::Gct { sample_rows, .. } => {
                longer_head = document.longer_head(sample_rows.min(10_000))?;
                (&longer_head, Header::at(&longer_head, 2))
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
        let measure = preview.choose_measure(format, &mut holds_values, reviewer)?;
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
        let label_columns = preview.label_columns(id_column, &others, samples_in_rows, reviewer)?;
        let cells =
            preview.rows.iter().flat_map(|row| values.iter().map(|&column| row.cell(column)));
        let mark = cell::settle_mark(document, cells, reviewer)?;

        let value_names = preview.value_names(&values, format, samples_in_rows);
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
            scale: format.scale().or_else(|| formats::scale_of_measure(&measure?)),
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

impl<'a> Preview<'a> {
    fn new(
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
            Format::Gct { sample_rows, .. } => sample_rows.min(rows.len()),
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
    fn label(&self, column: usize) -> String {
        match self.names[column].as_str() {
            "" => format!("column {}", column + 1),
            name => name.into(),
        }
    }

    /// The first column, unless it numbers the rows or describes the genes and another names them.
    fn id_column(&self) -> Result<usize> {
        let columns =
            || (0..self.names.len()).filter(|&column| self.cells(column).any(|c| !c.is_empty()));
        let first = columns().next().unwrap_or(0);
        let is_text = |column: usize| self.is_numeric[column] != Some(true);
        let name = &self.names[first];
        if is_text(first) && (names::is_id(name) || !names::is_gene_annotation(name)) {
            return Ok(first);
        }
        let numbers: Option<Vec<u64>> = (self.cells(first).filter(|text| cell::is_number(text)))
            .map(|text| text.parse().ok())
            .collect();
        let counts_rows = !is_text(first)
            && numbers
                .as_ref()
                .is_some_and(|numbers| numbers.is_sorted_by(|a, b| *b == a.wrapping_add(1)));
        let named = columns()
            .find(|&column| names::is_id(&self.names[column]) && !(column == first && counts_rows));
        let text = columns().find(|&column| self.is_numeric[column] == Some(false));
        match named.or(text.filter(|_| counts_rows || numbers.is_none())) {
            Some(column) => Ok(column),
            None if numbers.is_some() || is_text(first) => Ok(first),
            None => refuse!(
                "{} has no column of gene ids: its first column holds values such as \"{}\". Save \
                 it with the ids in the first column.",
                self.document.name(),
                self.rows[0].cell(first)
            ),
        }
    }

    fn value_columns(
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
        let is_annotation = |column: usize| match format {
            Format::Gct { gene_columns, .. } => column <= gene_columns,
            _ if samples_in_rows => names::is_clinical(&self.names[column]),
            _ => names::is_gene_annotation(&self.names[column]),
        };
        let mut holds: Vec<bool> =
            (0..width).map(|column| could_hold(column) && !is_annotation(column)).collect();
        let first = holds.iter().position(|&holds| holds);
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

    /// Where each sample has several columns, keeps one and returns what it measures.
    fn choose_measure(
        &self,
        format: Format,
        holds_values: &mut [bool],
        reviewer: &mut Reviewer,
    ) -> Result<Option<String>> {
        let columns = || (0..self.names.len()).filter(|&column| holds_values[column]);
        let (cells, mut measures): (&[String], Vec<&str>) = match format {
            Format::Star => (&self.names, STAR_COLUMNS[1..].into()),
            Format::Quantified(_, measures) => (&self.names, measures.into()),
            // Firehose says under each barcode what the column holds.
            _ => match self.subheaders.first().filter(|row| names::is_gene_id(row.cell(0))) {
                Some(row) => (&row.cells, columns().map(|column| row.cell(column)).collect()),
                None => return Ok(None),
            },
        };
        let mut seen = BTreeSet::new();
        measures.retain(|&measure| seen.insert(measure) && cells.iter().any(|c| c == measure));
        if measures.is_empty() || !measures.iter().all(|m| formats::scale_of_measure(m).is_some()) {
            return Ok(None);
        }
        let question = "Which values should be used for every sample?";
        let decision = Decision::on_file("values", &self.document.file, question);
        let decision = Decision { key: "values".into(), ..decision.among(&measures) };
        let chosen =
            reviewer.decide_showing(measures.len() > 1, decision.guess(Some(measures[0])))?;
        for (column, holds) in holds_values.iter_mut().enumerate() {
            *holds &= cells.get(column) == chosen.as_ref();
        }
        Ok(chosen)
    }

    fn label_columns(
        &self,
        id_column: usize,
        others: &[usize],
        samples_in_rows: bool,
        reviewer: &mut Reviewer,
    ) -> Result<Vec<usize>> {
        let mut others: Vec<usize> = (others.iter().copied())
            .filter(|&column| self.is_numeric[column].is_some() || !self.names[column].is_empty())
            .collect();
        let could_name = |&&column: &&usize| {
            let name = &self.names[column];
            column == id_column
                || names::is_id(name)
                || (self.is_numeric[column] == Some(false) && names::has_word(name, "description"))
        };
        let candidates: Vec<usize> = others.iter().filter(could_name).copied().collect();
        let question = format!(
            "Which column names the {}?",
            if samples_in_rows { "samples" } else { "genes" }
        );
        let decision = Decision::on_file("ids", &self.document.file, question)
            .among(candidates.iter().map(|&column| self.label(column)))
            .guess(Some(&self.label(id_column)));
        let chosen = reviewer.decide_showing(candidates.len() > 1, decision)?;
        let is_chosen = |&&column: &&usize| Some(self.label(column)) == chosen;
        let id_column = *candidates.iter().find(is_chosen).unwrap_or(&id_column);
        others.retain(|&column| column != id_column);

        let (named, unnamed): (Vec<usize>, Vec<usize>) =
            others.iter().partition(|&&column| !self.names[column].is_empty());
        let labels = |columns: &[usize]| columns.iter().map(|&column| self.label(column)).collect();
        let unnamed: Vec<usize> =
            unnamed.into_iter().filter(|&column| column > id_column).collect();
        reviewer.list(Notice::warning, "Set aside for having no name", "column", labels(&unnamed));
        let mut columns = vec![id_column];
        if samples_in_rows {
            reviewer.list(
                Notice::info,
                "Read as facts about the samples",
                "column",
                labels(&named),
            );
            columns.extend(named);
        } else {
            reviewer.list(Notice::info, "Set aside, not being samples", "column", labels(&named));
            columns.extend(named.iter().find(|&&column| names::is_id(&self.names[column])));
        }
        Ok(columns)
    }

    fn value_names(&self, values: &[usize], format: Format, samples_in_rows: bool) -> Vec<String> {
        let given = || values.iter().map(|&column| self.names[column].as_str());
        let names_measure = |name: &str| {
            name.is_empty()
                || names::consists_of(name, &["raw read reads count counts tpm fpkm value"])
        };
        if matches!(format, Format::Star | Format::Quantified(..))
            || (values.len() == 1 && given().all(names_measure))
        {
            return vec![names::file_stem(&self.document.file).into(); values.len()];
        }
        let is_alignment =
            |name: &str| [".bam", ".sam", ".cram"].iter().any(|end| name.ends_with(end));
        if !samples_in_rows && given().all(is_alignment) {
            let stems: Vec<String> = given().map(|path| names::file_stem(path).into()).collect();
            if stems.iter().collect::<BTreeSet<_>>().len() == stems.len() {
                return stems;
            }
        }
        given().map(Into::into).collect()
    }

    fn attributes(
        &self,
        id_column: usize,
        values: &[usize],
        reviewer: &mut Reviewer,
    ) -> Vec<RawColumn> {
        let lines = self.subheaders.iter().map(|row| row.excerpt()).collect();
        reviewer.list(Notice::info, "Read as describing the samples, not as genes", "line", lines);
        let column = |row: &&Row| RawColumn {
            name: match row.cell(id_column) {
                "" => format!("line {}", row.line),
                name => name.into(),
            },
            // The Connectivity Map writes -666 for a missing value.
            cells: values
                .iter()
                .map(|&column| match row.cell(column) {
                    "-666" => String::new(),
                    text => text.into(),
                })
                .collect(),
        };
        self.subheaders
            .iter()
            .filter(|row| !names::is_gene_id(row.cell(id_column)))
            .map(column)
            .collect()
    }
}
