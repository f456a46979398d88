//! A table as a CSV file that R, Python and spreadsheets all read back.

use std::borrow::Cow;
use std::io::{self, Write};

use rayon::prelude::*;

use super::{NumberStyle, Table, Values};

/// Cells formatted by one thread at a time. A few such blocks are all that is held in memory.
const BLOCK_CELLS: usize = 50_000;
const BLOCKS_AT_ONCE: usize = 16;

impl Table {
    /// Writes the header and then `rows`, in that order, at full precision.
    pub fn write_csv(&self, rows: &[usize], mut file: impl Write) -> io::Result<()> {
        let mut header = csv::Writer::from_writer(&mut file);
        header.write_record(self.columns.iter().map(|column| inert(&column.name).into_owned()))?;
        header.flush()?;
        drop(header);

        let block_rows = BLOCK_CELLS.div_ceil(self.columns.len().max(1));
        for batch in rows.chunks(block_rows * BLOCKS_AT_ONCE) {
            let blocks: Vec<_> =
                batch.par_chunks(block_rows).map(|rows| self.format_rows(rows)).collect();
            for block in blocks {
                file.write_all(&block?)?;
            }
        }
        file.flush()
    }

    fn format_rows(&self, rows: &[usize]) -> io::Result<Vec<u8>> {
        let mut text = csv::Writer::from_writer(Vec::new());
        let mut digits = zmij::Buffer::new();
        for &row in rows {
            for column in &self.columns {
                match &column.values {
                    Values::Number { style, .. } => {
                        text.write_field(number(column.values.number(row), *style, &mut digits))?;
                    }
                    words => text.write_field(inert(words.text(row)).as_bytes())?,
                }
            }
            text.write_record(None::<&[u8]>)?;
        }
        text.into_inner().map_err(|error| error.into_error())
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
