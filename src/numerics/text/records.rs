//! Cuts text into records and records into fields, without copying.
//!
//! A general CSV reader goes through a file byte by byte on one thread. Finding the records first
//! lets them be parsed in parallel, and keeps line numbers right for any line ends.

use std::ops::Range;

use memchr::{memchr, memchr2_iter, memchr3};

use super::decimal;

/// An opening quote with no partner within this many bytes is an ordinary character.
const LONGEST_QUOTED: usize = 1 << 16;

/// A line that is not empty, or several where a quoted field holds line breaks.
pub struct Record {
    pub range: Range<usize>,
    /// Counted from 1.
    pub line: usize,
}

/// Replaces `records` by the whole records in `text`, and returns how many bytes they use.
///
/// `line` is the number of the first line, and is moved past those that were used.
pub fn split_records(
    text: &[u8],
    separator: u8,
    is_end: bool,
    line: &mut usize,
    records: &mut Vec<Record>,
) -> usize {
    records.clear();
    let (mut start, mut position, mut inner_breaks) = (0, 0, 0);
    while let Some(offset) = memchr3(b'\n', b'\r', b'"', &text[position..]) {
        let found = position + offset;
        position = found + 1;
        if text[found] == b'"' {
            let before = text[start..found].iter().rfind(|&&byte| !is_padding(byte, separator));
            if before.is_none_or(|&byte| byte == separator) {
                match closing_quote(&text[found..], separator) {
                    Quote::ClosedAt(end) => {
                        inner_breaks += count_breaks(&text[found..found + end]);
                        position += end;
                    }
                    Quote::Open if !is_end => return start,
                    Quote::Open | Quote::Stray => {}
                }
            }
            continue;
        }
        if text[found] == b'\r' {
            match text.get(position) {
                Some(b'\n') => position += 1,
                None if !is_end => return start,
                _ => {}
            }
        }
        if found > start {
            records.push(Record { range: start..found, line: *line });
        }
        *line += 1 + inner_breaks;
        (start, inner_breaks) = (position, 0);
    }
    if is_end && start < text.len() {
        records.push(Record { range: start..text.len(), line: *line });
        return text.len();
    }
    start
}

pub fn count_breaks(text: &[u8]) -> usize {
    memchr2_iter(b'\n', b'\r', text).filter(|&at| !text[at..].starts_with(b"\r\n")).count()
}

/// The field as text, if it has no space, quote or letter outside ASCII that could need care.
pub fn bare_text(field: &[u8]) -> Option<String> {
    let is_bare = field.iter().all(|byte| matches!(byte, b'('..=b'~'));
    is_bare.then(|| String::from_utf8(field.to_vec()).ok())?
}

fn is_padding(byte: u8, separator: u8) -> bool {
    byte == b' ' && separator != b' '
}

enum Quote {
    ClosedAt(usize),
    /// More text could close it.
    Open,
    /// It does not enclose a field, as in `"5 prime" end`.
    Stray,
}

/// Where the quote that starts `text` ends.
fn closing_quote(text: &[u8], separator: u8) -> Quote {
    let mut position = 1;
    let window = &text[..text.len().min(LONGEST_QUOTED)];
    while let Some(offset) = window.get(position..).and_then(|rest| memchr(b'"', rest)) {
        let found = position + offset;
        let after = &text[found + 1..];
        let next = after.iter().find(|&&byte| !is_padding(byte, separator));
        if next.is_none_or(|&byte| byte == separator || byte == b'\n' || byte == b'\r') {
            return Quote::ClosedAt(found);
        }
        // Spreadsheets double a quote inside a field; R puts a backslash before it.
        position = match (text[found - 1], after[0]) {
            (b'\\', _) => found + 1,
            (_, b'"') => found + 2,
            _ => return Quote::Stray,
        };
    }
    if text.len() < LONGEST_QUOTED { Quote::Open } else { Quote::Stray }
}

/// The fields of one record, without their enclosing quotes. A run of spaces is one separator.
pub struct Fields<'a> {
    record: &'a [u8],
    /// Where the next field begins: past the end if there is none.
    start: usize,
    separator: u8,
}

impl<'a> Fields<'a> {
    pub fn new(record: &'a [u8], separator: u8) -> Self {
        let record = if separator == b' ' { record.trim_ascii() } else { record };
        Self { record, start: 0, separator }
    }

    /// Fills `values` for as long as the next fields are plain numbers, and counts those.
    pub fn plain_numbers(&mut self, mark: u8, values: &mut [f64]) -> usize {
        let count;
        (count, self.start) =
            decimal::read_run(self.record, self.start, [mark, self.separator], values);
        count
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        self.start += self.record.get(self.start..)?.iter().take_while(|&&b| b == b' ').count();
        let rest = &self.record[self.start..];
        let quoted = match rest.first().filter(|&&byte| byte == b'"') {
            Some(_) => closing_quote(rest, self.separator),
            None => Quote::Stray,
        };
        let from = if let Quote::ClosedAt(end) = quoted { end } else { 0 };
        let end = memchr(self.separator, &rest[from..]).map_or(rest.len(), |offset| from + offset);
        self.start += end + 1;
        Some(if from > 0 { &rest[1..from] } else { &rest[..end] })
    }
}
