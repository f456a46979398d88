//! Tables as an Excel workbook, written row by row so that a whole matrix takes no more memory.

use std::io::{self, Write};
use std::sync::mpsc::{Sender, channel};

use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

use super::{Table, Values, words};
use crate::error::{Error, Result, refuse};

// Excel's limits.
const MOST_ROWS: usize = 1_048_576;
const MOST_COLUMNS: usize = 16_384;
/// In UTF-16 units, as is the length of a sheet's name.
const LONGEST_CELL: usize = 32_767;
const LONGEST_NAME: usize = 31;

/// With 50 bytes to a cell, a sheet of more may need the 64-bit zip format.
const MANY_CELLS: usize = 80_000_000;

pub struct Sheet<'a> {
    pub table: &'a Table,
    /// Those to write, in this order.
    pub rows: &'a [usize],
}

/// Writes nothing if a table is more than Excel can hold.
pub fn write(sheets: &[Sheet], file: impl Write) -> Result<()> {
    if sheets.is_empty() {
        refuse!("A workbook needs at least one table.");
    }
    sheets.iter().try_for_each(Sheet::check)?;
    stream(sheets, file)
        .map_err(|error| Error::Input(format!("The workbook cannot be written: {error}.")))
}

type Written = std::result::Result<(), XlsxError>;

/// The library wants a writer that it can own and send to another thread, which a page's file is
/// not. So it gets this one, and what it writes is passed on after each row.
struct Relay(Sender<Vec<u8>>);

impl Write for Relay {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(bytes.into()).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn stream(sheets: &[Sheet], mut file: impl Write) -> Written {
    let (sender, written) = channel::<Vec<u8>>();
    let mut pass_on = || written.try_iter().try_for_each(|bytes| file.write_all(&bytes));
    let cells = |sheet: &Sheet| sheet.rows.len().saturating_mul(sheet.table.columns.len());
    let mut workbook = Workbook::new();
    workbook.use_zip_large_file(sheets.iter().any(|sheet| cells(sheet) > MANY_CELLS));
    workbook.set_zip_compression_level(2).save_to_writer_start(Relay(sender))?;
    // In the format "Text", a name stays a name when its cell is edited.
    let as_text = Format::new().set_num_format_index(49);
    for (sheet, name) in sheets.iter().zip(sheet_names(sheets)) {
        let cells = workbook.add_worksheet_with_streaming()?.set_name(name)?;
        sheet.write_header(cells, &as_text.clone().set_bold())?;
        for (&row, line) in sheet.rows.iter().zip(1..) {
            sheet.write_row(cells, row, line, &as_text)?;
            pass_on()?;
        }
    }
    workbook.save_to_writer_finish()?;
    pass_on()?;
    Ok(file.flush()?)
}

/// The tables' names, made short, distinct and free of anything that Excel or XML would refuse.
fn sheet_names(sheets: &[Sheet]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for Sheet { table, .. } in sheets {
        let stem = table.name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
        let mut name = stem[..stem.len().min(LONGEST_NAME)].to_owned();
        let mut copy = 1;
        // Excel keeps "History" for itself.
        while (["", "history"].into_iter().chain(names.iter().map(String::as_str)))
            .any(|taken| taken.eq_ignore_ascii_case(&name))
        {
            copy += 1;
            let ending = format!("_{copy}");
            name = format!("{}{ending}", &stem[..stem.len().min(LONGEST_NAME - ending.len())]);
        }
        names.push(name);
    }
    names
}

impl Sheet<'_> {
    fn check(&self) -> Result<()> {
        let Table { title, columns, .. } = self.table;
        let within = |size: usize, most: usize, what: &str| {
            if size > most {
                refuse!(
                    "The table \"{title}\" has {} {what}, and Excel holds at most {}. Save it as CSV.",
                    words::count(size),
                    words::count(most)
                );
            }
            Ok(())
        };
        within(self.rows.len(), MOST_ROWS - 1, "rows under its header")?;
        within(columns.len(), MOST_COLUMNS, "columns")?;
        let of_text = columns.iter().filter(|c| !matches!(c.values, Values::Number { .. }));
        let cells = of_text.flat_map(|c| self.rows.iter().map(|&row| c.values.text(row)));
        let texts = columns.iter().map(|column| column.name.as_str()).chain(cells);
        let longest = texts.map(|text| text.encode_utf16().count()).max();
        within(longest.unwrap_or(0), LONGEST_CELL, "characters in one cell")
    }

    fn write_header(&self, cells: &mut Worksheet, format: &Format) -> Written {
        cells.set_freeze_panes(1, 1)?;
        for (column, at) in self.table.columns.iter().zip(0..) {
            let first = self.rows.iter().take(100).map(|&row| column.values.text(row).len());
            let width = first.fold(column.name.len(), usize::max).clamp(11, 48) + 2;
            cells.set_column_width(at, width as f64)?;
            cells.write_string_with_format(0, at, &column.name, format)?;
        }
        Ok(())
    }

    fn write_row(&self, cells: &mut Worksheet, row: usize, line: u32, as_text: &Format) -> Written {
        for (column, at) in self.table.columns.iter().zip(0..) {
            let text = match column.values.number(row) {
                f64::INFINITY => "Inf",
                f64::NEG_INFINITY => "-Inf",
                missing if missing.is_nan() => column.values.text(row),
                number => {
                    cells.write_number(line, at, number)?;
                    continue;
                }
            };
            if !text.is_empty() {
                cells.write_string_with_format(line, at, text, as_text)?;
            }
        }
        Ok(())
    }
}
