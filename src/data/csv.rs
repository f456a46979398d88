//! A table as a CSV file that R, Python and spreadsheets all read back.

use std::borrow::Cow;
use std::io::{self, Write};
use std::mem;

use super::{NumberStyle, Table, Values};
use crate::job::beside;

/// Cells formatted by one thread at a time. Two batches of such blocks are all that is held.
const BLOCK_CELLS: usize = 20_000;
const BLOCKS_IN_BATCH: usize = 8;

impl Table {
    /// Writes the header and then `rows`, in that order, at full precision.
    pub fn write_csv(&self, rows: &[usize], mut file: impl Write) -> io::Result<()> {
        self.stream_csv(rows, &mut file)
    }

    /// Each batch is written while the next is formatted, into buffers that are used again.
    fn stream_csv(&self, rows: &[usize], file: &mut dyn Write) -> io::Result<()> {
        let mut ready = vec![Vec::new(); BLOCKS_IN_BATCH];
        let mut next = ready.clone();
        let names = self.columns.iter().map(|column| inert(&column.name).into_owned());
        csv::Writer::from_writer(&mut ready[0]).write_record(names)?;

        let mut write = |blocks: &mut [Vec<u8>]| {
            for text in blocks.iter_mut().filter(|text| !text.is_empty()) {
                file.write_all(text)?;
                text.clear();
            }
            io::Result::Ok(())
        };
        let block_rows = BLOCK_CELLS.div_ceil(self.columns.len().max(1));
        for batch in rows.chunks(block_rows * BLOCKS_IN_BATCH) {
            let blocks = batch.chunks(block_rows).zip(&mut next);
            let format = |(rows, text)| self.format_rows(rows, text).expect("it goes to memory");
            beside(blocks, format, || write(&mut ready))?;
            mem::swap(&mut ready, &mut next);
        }
        write(&mut ready)?;
        file.flush()
    }

    fn format_rows(&self, rows: &[usize], buffer: &mut Vec<u8>) -> csv::Result<()> {
        let mut text = csv::Writer::from_writer(buffer);
        let mut digits = zmij::Buffer::new();
        for &row in rows {
            for column in &self.columns {
                match &column.values {
                    Values::Number { style, .. } => {
                        text.write_field(number(column.values.number(row), *style, &mut digits))?;
                    }
                    words => text.write_field(&*inert(words.text(row)))?,
                }
            }
            text.write_record(None::<&str>)?;
        }
        Ok(text.flush()?)
    }
}

/// The shortest text that reads back as the same number, with R's words for the rest.
fn number(value: f64, style: NumberStyle, digits: &mut zmij::Buffer) -> &str {
    match value {
        f64::INFINITY => "Inf",
        f64::NEG_INFINITY => "-Inf",
        _ if value.is_nan() => "NA",
        _ if style == NumberStyle::Integer => digits.format_finite(value).trim_end_matches(".0"),
        _ => digits.format_finite(value),
    }
}

/// Text that a spreadsheet would run as a formula gets a leading apostrophe.
pub fn inert(text: &str) -> Cow<'_, str> {
    let starts_formula = text.len() > 1 && text.starts_with(['=', '+', '-', '@', '\t', '\r']);
    if starts_formula && !text.parse().is_ok_and(f64::is_finite) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}
