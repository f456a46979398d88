//! Reads the values of a matrix: one block is parsed in parallel while the next is read.

use std::mem;

use super::layout::Layout;
use super::room::{could_be_row, expect_rows};
use crate::data::{Notice, words};
use crate::error::{Error, Result, refuse, try_with_capacity};
use crate::import::review::Reviewer;
use crate::import::text::cell::{self, DecimalMark};
use crate::import::text::{Block, Document, Fields, Record, Row, is_comment};
use crate::import::{Limits, names};
use crate::job::{Job, share_out};
use crate::math::{Matrix, extend_with_zeros};

/// More rows than this are not listed one by one.
const LISTED_ROWS: usize = 1000;
/// A thread takes rows with about this many values at a time.
const VALUES_TOGETHER: usize = 8192;

pub struct Body {
    /// The cells of each of the layout's label columns.
    pub labels: Vec<Vec<String>>,
    pub values: Matrix,
}

#[derive(Clone, Copy)]
enum Outcome {
    Values {
        infinite: usize,
    },
    /// Only a closer look tells a note from a fault.
    Irregular,
}

/// The rows read so far. It holds no reader, so that it can go to another thread.
struct Collector<'a> {
    layout: &'a Layout,
    name: &'a str,
    file: &'a str,
    limits: &'a Limits,
    separator: u8,
    labels: Vec<Vec<String>>,
    values: Vec<f64>,
    outcomes: Vec<Outcome>,
    infinite: usize,
    bytes_set_aside: u64,
    notes: Vec<String>,
    summaries: Vec<String>,
    without_id: Vec<String>,
}

pub fn read(
    document: &Document,
    layout: &Layout,
    reviewer: &mut Reviewer,
    job: &Job,
) -> Result<Body> {
    let width = layout.value_names.len();
    let mut collector = Collector {
        layout,
        name: document.name(),
        file: &document.file,
        limits: document.limits(),
        separator: document.head.separator,
        labels: vec![Vec::new(); layout.label_columns.len()],
        values: Vec::new(),
        outcomes: Vec::new(),
        infinite: 0,
        bytes_set_aside: 0,
        notes: Vec::new(),
        summaries: Vec::new(),
        without_id: Vec::new(),
    };
    let mut blocks = document.blocks()?;
    let (mut current, mut next) = (Block::default(), Block::default());
    let mut has_block = blocks.read(&mut current)?;
    let (mut expected_rows, mut progress) = (0, 0.0);
    while has_block {
        let rows = collector.labels[0].len()
            + current.records.iter().filter(|r| could_be_row(r, layout)).count();
        if rows > expected_rows {
            expected_rows = expect_rows(document, layout, &current, rows, blocks.bytes_read, job)?;
            let earlier =
                mem::replace(&mut collector.values, try_with_capacity(expected_rows * width)?);
            collector.values.extend_from_slice(&earlier);
        }
        let mut parsed = Ok(());
        let more = rayon::in_place_scope(|scope| {
            scope.spawn(|_| parsed = collector.add(&current));
            blocks.read(&mut next)
        });
        parsed?;
        has_block = more?;
        mem::swap(&mut current, &mut next);
        let done =
            if has_block { (rows as f64 / expected_rows.max(1) as f64).max(progress) } else { 1.0 };
        job.advance(done - mem::replace(&mut progress, done))?;
    }
    document.limits().check_matrix(document.name(), collector.labels[0].len(), width)?;
    collector.finish(reviewer)
}

/// Fills `values` from one record, without allocating. `runs` are those of [`Layout::holds_values`].
fn parse_row(
    record: &[u8],
    separator: u8,
    decimal_mark: DecimalMark,
    runs: &[&[bool]],
    values: &mut [f64],
) -> Option<Outcome> {
    let mut fields = Fields::new(record, separator);
    let (mut filled, mut blank, mut infinite) = (0, 0, 0);
    let mark = if decimal_mark == DecimalMark::Comma { b',' } else { b'.' };
    for run in runs {
        if !run[0] {
            fields.nth(run.len() - 1)?;
            continue;
        }
        let end = filled + run.len();
        loop {
            filled += fields.plain_numbers(mark, values.get_mut(filled..end)?);
            if filled == end {
                break;
            }
            let text = cell::trim(str::from_utf8(fields.next()?).ok()?);
            values[filled] = match cell::number(text, decimal_mark) {
                Some(number) if number.is_finite() => number,
                None if !cell::is_placeholder(text) => return None,
                other => {
                    infinite += usize::from(other.is_some());
                    blank += usize::from(text.is_empty());
                    f64::NAN
                }
            };
            filled += 1;
        }
    }
    let is_row = fields.all(|extra| extra.trim_ascii().is_empty()) && blank < values.len();
    (is_row && !is_comment(record)).then_some(Outcome::Values { infinite })
}

impl Collector<'_> {
    fn add(&mut self, block: &Block) -> Result<()> {
        let (layout, separator) = (self.layout, self.separator);
        let width = layout.value_names.len();
        let text = |record: &Record| &block.text[record.range.clone()];
        let rows: Vec<&Record> = block.records.iter().filter(|r| could_be_row(r, layout)).collect();

        let start = self.values.len();
        extend_with_zeros(&mut self.values, rows.len() * width);
        self.outcomes.resize(rows.len(), Outcome::Irregular);
        let runs: Vec<&[bool]> = layout.holds_values.chunk_by(|a, b| a == b).collect();
        let together = VALUES_TOGETHER.div_ceil(width);
        let pieces = (self.values[start..].chunks_mut(together * width))
            .zip(rows.chunks(together).zip(self.outcomes.chunks_mut(together)));
        share_out(
            pieces,
            || (),
            |(), (values, (rows, outcomes))| {
                for ((values, record), outcome) in values.chunks_mut(width).zip(rows).zip(outcomes)
                {
                    *outcome = parse_row(text(record), separator, layout.mark, &runs, values)
                        .unwrap_or(Outcome::Irregular);
                }
                Ok(())
            },
        )?;

        let (mut parsed, mut end) = (0, start);
        for record in block.records.iter().filter(|record| record.line >= layout.first_line) {
            let from = start + parsed * width;
            let outcome = if could_be_row(record, layout) {
                parsed += 1;
                self.outcomes[parsed - 1]
            } else {
                Outcome::Irregular
            };
            match outcome {
                Outcome::Irregular if text(record).iter().all(|&byte| byte == separator) => {}
                Outcome::Irregular => {
                    self.bytes_set_aside += record.range.len() as u64;
                    self.limits.check_table(self.name, "has notes of", self.bytes_set_aside)?;
                    self.set_aside(&Row::new(text(record), record.line, separator))?
                }
                Outcome::Values { infinite } if self.add_labels(text(record), record.line) => {
                    self.infinite += infinite;
                    if from != end {
                        self.values.copy_within(from..from + width, end);
                    }
                    end += width;
                }
                Outcome::Values { .. } => {}
            }
        }
        self.values.truncate(end);
        Ok(())
    }

    /// False if the row is not to be kept.
    fn add_labels(&mut self, record: &[u8], line: usize) -> bool {
        let columns = &self.layout.label_columns;
        let label = |column| Fields::new(record, self.separator).nth(column).map(cell::text);
        let mut id = label(columns[0]).unwrap_or_default();
        if id.is_empty() && !self.layout.samples_in_rows {
            id = columns.get(1).and_then(|&column| label(column)).unwrap_or_default();
        }
        if id.is_empty() {
            push_listed(&mut self.without_id, || format!("line {line}"));
        } else if names::is_summary_row(&id) {
            push_listed(&mut self.summaries, || id);
        } else if !self.repeats_header(&id, record) {
            self.labels[0].push(id);
            for (cells, &column) in self.labels.iter_mut().zip(columns).skip(1) {
                cells.push(
                    label(column).filter(|_| self.layout.samples_in_rows).unwrap_or_default(),
                );
            }
            return true;
        }
        false
    }

    /// Files that were pasted together repeat their header, which may be all numbers.
    fn repeats_header(&self, id: &str, record: &[u8]) -> bool {
        let Layout { names, label_columns, .. } = self.layout;
        id == names[label_columns[0]]
            && Row::new(record, 0, self.separator).cells.starts_with(names)
    }

    /// Passes over a comment, a note or a repeated header, and refuses anything else.
    fn set_aside(&mut self, row: &Row) -> Result<()> {
        let Layout { names, holds_values, value_names, mark, label_columns, .. } = self.layout;
        if row.extent() == 0 || row.cell(0).starts_with('!') {
            return Ok(());
        }
        let columns = || (0..names.len()).filter(|&column| holds_values[column]);
        let filled = columns().filter(|&column| !row.cell(column).is_empty()).count();
        let is_note = !columns().any(|column| cell::is_number(row.cell(column)))
            && (row.cells.len() != names.len() || 2 * filled <= value_names.len());
        if row.is_comment()
            || is_note
            || row.cells.starts_with(names)
            || names::is_summary_row(row.cell(label_columns[0]))
        {
            push_listed(&mut self.notes, || row.excerpt());
            return Ok(());
        }

        let is_bad =
            |text: &str| cell::number(text, *mark).is_none() && !cell::is_placeholder(text);
        let is_right_length = row.cells.len() >= names.len() && row.extent() <= names.len();
        let Some(column) = columns().find(|&column| is_right_length && is_bad(row.cell(column)))
        else {
            return Err(Error::Input(row.length_problem(self.name, names.len())));
        };
        let text: String = row.cell(column).chars().take(40).collect();
        let named =
            if names[column].is_empty() { "".into() } else { format!(" ({})", names[column]) };
        let place = format!("{}, line {}, column {}{named}", self.name, row.line, column + 1);
        if cell::is_number(&text) {
            refuse!("{}", cell::mark_question(&place, &text, &format!("decimal:{}", self.file)));
        }
        refuse!("In {place}, \"{text}\" is not a number. Correct it, or write NA if it is missing.")
    }

    fn finish(mut self, reviewer: &mut Reviewer) -> Result<Body> {
        reviewer.list(Notice::info, "Set aside as totals, not genes", "row", self.summaries);
        reviewer.list(
            Notice::info,
            "Set aside as notes or for having no values",
            "line",
            self.notes,
        );
        reviewer.list(Notice::warning, "Set aside for having no id", "row", self.without_id);
        if self.infinite > 0 {
            reviewer.note(Notice::warning(format!(
                "Read as missing for being infinite, as the log of zero is: {}.",
                words::counted(self.infinite, "value")
            )));
        }
        self.values.shrink_to_fit();
        let values = Matrix::new(self.labels[0].len(), self.layout.value_names.len(), self.values);
        Ok(Body { labels: self.labels, values })
    }
}

fn push_listed(list: &mut Vec<String>, item: impl FnOnce() -> String) {
    if list.len() < LISTED_ROWS {
        list.push(item());
    }
}
