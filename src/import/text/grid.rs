//! Rows of cells, and the separator that they were cut at.

use super::cell;
use super::stream::Text;
use crate::error::Result;
use crate::text::{Fields, count_breaks, split_records};

/// In order of preference: a decimal comma may stand between tabs or semicolons, but not the
/// other way round.
const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];
const HEAD_ROWS: usize = 200;

pub struct Grid {
    pub separator: u8,
    /// Without the rows that are blank.
    pub rows: Vec<Row>,
}

pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
    /// The columns whose cells were trimmed of invisible characters at their end.
    pub padded: Vec<usize>,
}

impl Row {
    pub fn new(record: &[u8], line: usize, separator: u8) -> Self {
        let mut row = Self { line, cells: Vec::new(), padded: Vec::new() };
        for (column, field) in Fields::new(record, separator).enumerate() {
            row.cells.push(cell::text(field));
            let ends_plainly = field.last().is_some_and(u8::is_ascii_graphic);
            if !ends_plainly && String::from_utf8_lossy(field).ends_with(cell::is_invisible) {
                row.padded.push(column);
            }
        }
        row
    }

    /// Empty past the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    pub fn first_filled(&self) -> Option<usize> {
        self.cells.iter().position(|cell| !cell.is_empty())
    }

    /// The number of cells up to the last that is filled.
    pub fn extent(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn is_comment(&self) -> bool {
        is_comment(self.cell(0).as_bytes())
    }

    /// The line number and the start of the text, for a list of rows.
    pub fn excerpt(&self) -> String {
        let text = self.filled().take(4).collect::<Vec<_>>().join(" ");
        format!("line {}: {}", self.line, text.chars().take(60).collect::<String>())
    }

    /// Why a row of the wrong length cannot be read.
    pub fn length_problem(&self, name: &str, expected: usize) -> String {
        let (found, remedy) = match self.extent() {
            found if found > expected => {
                (found, "If a value holds the separator, put it in quotes; or add the missing name")
            }
            _ => {
                (self.cells.len(), "Write NA for a missing value, and check that the file is whole")
            }
        };
        format!(
            "Line {} of {name} has {found} fields where {expected} are expected. {remedy}.",
            self.line
        )
    }
}

/// Also Excel's hint at the separator, and the fence around a table copied from Markdown.
pub fn is_comment(record: &[u8]) -> bool {
    let text = record.strip_prefix(b"\"").unwrap_or(record);
    (matches!(text.first(), Some(b'#' | b'!')) && !text.starts_with(b"#N/A"))
        || text.starts_with(b"sep=")
        || text.starts_with(b"```")
}

/// The most frequent of `values`, the largest if several are, and how often it occurs.
pub fn mode(values: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut values: Vec<usize> = values.collect();
    values.sort_unstable();
    let commonest = values.chunk_by(|a, b| a == b).max_by_key(|run| run.len());
    commonest.map_or((0, 0), |run| (run[0], run.len()))
}

impl Grid {
    /// The first rows: at least `least` besides comments, and more unless they are very long.
    pub fn of_head(text: &Text, least: usize) -> Result<Self> {
        let (start, is_whole) = text.start(|start| {
            let lines = start.split(|&byte| byte == b'\n' || byte == b'\r');
            let mut rows = lines.filter(|line| !line.is_empty() && !is_comment(line));
            rows.nth(least + if start.len() < 1 << 20 { 48 } else { 4 }).is_some()
        })?;
        text.limits.check_lines(&text.name, count_breaks(&start))?;
        let separator = if text.is_sheet() { b'\t' } else { find_separator(&start, is_whole) };
        Ok(Self::new(&start, separator, is_whole, least + HEAD_ROWS))
    }

    pub fn of_whole(text: &Text, separator: u8) -> Result<Self> {
        let whole = text.start(|_| false)?.0;
        let lines = count_breaks(&whole);
        let cells = lines + memchr::memchr_iter(separator, &whole).count();
        text.limits.check_lines(&text.name, lines)?;
        text.limits.check_cells(&text.name, cells as u64)?;
        Ok(Self::new(&whole, separator, true, usize::MAX))
    }

    fn new(text: &[u8], separator: u8, is_whole: bool, most_rows: usize) -> Self {
        let mut taken = 0;
        let rows = records(text, separator, is_whole)
            .map(|(record, line)| Row::new(record, line, separator))
            .filter(|row| row.extent() > 0)
            .take_while(|row| {
                taken += usize::from(!row.is_comment());
                taken <= most_rows
            });
        Self { separator, rows: rows.collect() }
    }

    /// The rows from `first` on that are not comments.
    pub fn rows_from(&self, first: usize) -> impl Iterator<Item = &Row> + Clone {
        self.rows.iter().skip(first).filter(|row| !row.is_comment())
    }
}

/// Each record and its line. They are split off in growing pieces, as often only a few are wanted.
fn records(text: &[u8], separator: u8, is_whole: bool) -> impl Iterator<Item = (&[u8], usize)> {
    let (mut unread, mut length, mut line) = (Some(text), 4096, 1);
    let pieces = std::iter::from_fn(move || {
        let rest = unread?;
        let (piece, mut records) = (&rest[..length.min(rest.len())], Vec::new());
        let is_last = piece.len() == rest.len();
        let used = split_records(piece, separator, is_whole && is_last, &mut line, &mut records);
        (unread, length) = ((!is_last).then(|| &rest[used..]), 2 * length);
        Some(records.into_iter().map(move |record| (&piece[record.range], record.line)))
    });
    pieces.flatten()
}

/// The separator that cuts the most lines into the same number of fields.
fn find_separator(text: &[u8], is_whole: bool) -> u8 {
    let rate = |separator: u8| {
        let lines = records(text, separator, is_whole).map(|(record, _)| record);
        let counts: Vec<usize> = (lines.filter(|line| !is_comment(line)).take(48))
            .map(|line| Fields::new(line, separator).count())
            .collect();
        let cut = || counts.iter().copied().filter(|&count| count > 1);
        let (fields, agreeing) = mode(cut());
        // Tabs are hardly ever part of a value, so they count even where rows differ in length.
        let is_tabbed = separator == b'\t' && 2 * cut().count() > counts.len();
        // In a list of one column, only a title or a header holds a separator.
        let is_stray = 2 * agreeing <= counts.len() - cut().count() && agreeing <= 2;
        match (is_tabbed, is_stray) {
            (true, _) => (usize::MAX, fields),
            (false, true) => (0, fields),
            (false, false) => (agreeing, fields),
        }
    };
    let mut best = (b'\t', (0, 0));
    for separator in SEPARATORS {
        let rating = rate(separator);
        if rating.0 > best.1.0 {
            best = (separator, rating);
        }
    }
    // Spaces are common within values, so they must do clearly better.
    let ((lines, fields), (best_lines, best_fields)) = (rate(b' '), best.1);
    let is_spaced = lines / 2 > best_lines || (lines > best_lines && fields > best_fields);
    if is_spaced { b' ' } else { best.0 }
}
