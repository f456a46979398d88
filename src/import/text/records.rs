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
    rest: Option<&'a [u8]>,
    separator: u8,
}

impl<'a> Fields<'a> {
    pub fn new(record: &'a [u8], separator: u8) -> Self {
        Self { rest: Some(if separator == b' ' { record.trim_ascii() } else { record }), separator }
    }

    /// Takes the next field if it is a finite number as programs write it, with nothing around it.
    #[inline]
    pub fn next_plain_number(&mut self, mark: u8) -> Option<f64> {
        let rest = self.rest?;
        if let Some((number, after)) = decimal::read(rest, mark, self.separator) {
            self.rest = Some(after);
            return Some(number);
        }
        if mark == b'.' { self.next_long_number(rest) } else { None }
    }

    #[inline(never)]
    fn next_long_number(&mut self, rest: &'a [u8]) -> Option<f64> {
        let (number, length) = fast_float2::parse_partial::<f64, _>(rest).ok()?;
        if !number.is_finite() {
            return None;
        }
        self.rest = match rest[length..].split_first() {
            Some((&next, after)) if next == self.separator => Some(after),
            Some(_) => return None,
            None => None,
        };
        Some(number)
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let rest = self.rest?;
        let rest = &rest[rest.iter().take_while(|&&byte| byte == b' ').count()..];
        let quoted = match rest.first().filter(|&&byte| byte == b'"') {
            Some(_) => closing_quote(rest, self.separator),
            None => Quote::Stray,
        };
        let from = if let Quote::ClosedAt(end) = quoted { end } else { 0 };
        let end = memchr(self.separator, &rest[from..]).map(|offset| from + offset);
        self.rest = end.map(|end| &rest[end + 1..]);
        Some(if from > 0 { &rest[1..from] } else { &rest[..end.unwrap_or(rest.len())] })
    }
}
