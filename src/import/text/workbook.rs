//! Turns each sheet of a workbook into tab-separated text, so that one reader serves both.

use std::io::{self, Cursor, Read, Write};
use std::ops::Range;

use calamine::{Data, Reader, Sheet, SheetType, SheetVisible, Xls, Xlsx};
use zip::ZipArchive;

use super::stream::{Text, unreadable};
use crate::data::indices::pick;
use crate::error::{Result, refuse, try_with_capacity};
use crate::import::{Limits, Source};
use crate::job::Job;
use crate::math::order::arrange;

/// The name and text of each sheet, hidden ones last.
pub fn sheets<'a>(
    source: &Source,
    file: &str,
    limits: &'a Limits,
    job: &Job,
) -> Result<Vec<(Option<String>, Text<'a>)>> {
    let too_large = || limits.too_many_bytes(file, "expands to", limits.workbook_bytes);
    if source.size > limits.workbook_bytes {
        return Err(too_large());
    }
    let mut bytes = try_with_capacity(source.size as usize)?;
    bytes.resize(source.size as usize, 0);
    (source.open)()
        .and_then(|mut reader| reader.read_exact(&mut bytes))
        .map_err(|error| unreadable(file, error))?;
    if expands_past(&bytes, limits.workbook_bytes) {
        return Err(too_large());
    }

    let mut texts = Vec::new();
    let mut bytes_left = limits.workbook_bytes;
    let mut add = |sheet: String, cells: Cells| -> Result<()> {
        let name = format!("sheet \"{sheet}\" of {file}");
        let text = cells.into_text(&name)?;
        bytes_left = bytes_left.checked_sub(text.len() as u64).ok_or_else(too_large)?;
        texts.push((Some(sheet), Text::of_sheet(text, name, limits)));
        job.advance(0.0)
    };
    let no_cells = || Cells { file, limits, job, text: Vec::new(), places: Vec::new() };
    if let Ok(mut workbook) = Xlsx::new(Cursor::new(bytes.as_slice())) {
        // Cell by cell, since a whole range takes memory for every empty cell within it.
        for sheet in worksheets(workbook.sheets_metadata()) {
            let damaged = |error| unreadable(file, error);
            let mut reader = workbook.worksheet_cells_reader(&sheet).map_err(damaged)?;
            let mut cells = no_cells();
            while let Some(cell) = reader.next_cell().map_err(damaged)? {
                cells.push(cell.get_position(), &cell.get_value().clone().into())?;
            }
            add(sheet, cells)?;
        }
    } else if let Ok(mut workbook) = Xls::new(Cursor::new(bytes.as_slice())) {
        for sheet in worksheets(workbook.sheets_metadata()) {
            let range =
                workbook.worksheet_range(&sheet).map_err(|error| unreadable(file, error))?;
            let (top, left) = range.start().unwrap_or_default();
            let mut cells = no_cells();
            for (row, column, value) in range.used_cells() {
                cells.push((top + row as u32, left + column as u32), value)?;
            }
            add(sheet, cells)?;
        }
    } else {
        refuse!(
            "{file} is not an Excel workbook that can be read. If it is a zip archive, unpack it. \
             Otherwise save it again as .xlsx or CSV, without a password."
        );
    }
    Ok(texts)
}

fn worksheets(sheets: &[Sheet]) -> Vec<String> {
    let (shown, hidden): (Vec<&Sheet>, Vec<&Sheet>) = (sheets.iter())
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
        .partition(|sheet| sheet.visible == SheetVisible::Visible);
    shown.into_iter().chain(hidden).map(|sheet| sheet.name.clone()).collect()
}

/// Measures by unpacking, since the sizes that an archive states may be wrong.
fn expands_past(bytes: &[u8], limit: u64) -> bool {
    let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes)) else { return false };
    let mut total = 0;
    archive.decompressed_size().is_some_and(|size| size > limit.into())
        || (0..archive.len()).any(|index| {
            if let Ok(entry) = archive.by_index(index) {
                total += io::copy(&mut entry.take(limit + 1), &mut io::sink()).unwrap_or(0);
            }
            total > limit
        })
}

/// The filled cells of one sheet.
struct Cells<'a> {
    file: &'a str,
    limits: &'a Limits,
    job: &'a Job<'a>,
    text: Vec<u8>,
    places: Vec<Place>,
}

#[derive(Clone)]
struct Place {
    row: u32,
    column: u32,
    text: Range<usize>,
}

impl Cells<'_> {
    fn push(&mut self, (row, column): (u32, u32), value: &Data) -> Result<()> {
        let start = self.text.len();
        let written = match value {
            Data::Float(number) if (1e-4..1e15).contains(&number.abs()) => {
                // In this range it writes what `Display` does, in a fraction of the time.
                let mut digits = zmij::Buffer::new();
                let digits = digits.format_finite(*number).as_bytes();
                self.text.write_all(digits.strip_suffix(b".0").unwrap_or(digits))
            }
            Data::DateTime(moment) if moment.is_datetime() => {
                let (year, month, day, ..) = moment.to_ymd_hms_milli();
                write!(self.text, "{year}-{month:02}-{day:02}")
            }
            Data::String(text) => self.text.write_all(text.replace(['\n', '\r'], " ").as_bytes()),
            Data::Error(_) => self.text.write_all(b"#N/A"),
            other => write!(self.text, "{other}"),
        };
        written.map_err(|error| unreadable(self.file, error))?;
        if self.text.len() > start {
            self.places.push(Place { row, column, text: start..self.text.len() });
        }
        // One long text may stand in any number of cells.
        let limit = self.limits.workbook_bytes;
        if self.text.len() as u64 > limit {
            return Err(self.limits.too_many_bytes(self.file, "expands to", limit));
        }
        if self.places.len() % 4096 == 1 { self.job.advance(0.0) } else { Ok(()) }
    }

    /// Each row is on the line of its number, so that messages point to the right one.
    fn into_text(mut self, name: &str) -> Result<Vec<u8>> {
        let position = |place: &Place| (place.row, place.column);
        if !self.places.is_sorted_by(|a, b| position(a) < position(b)) {
            let mut order = Vec::from_iter(0..self.places.len());
            arrange(&mut order, &|a, b| position(&self.places[a]).cmp(&position(&self.places[b])));
            self.places = pick(&self.places, &order);
            self.places.dedup_by_key(|place| position(place));
        }
        let rows: Vec<&[Place]> = self.places.chunk_by(|a, b| a.row == b.row).collect();
        let left = rows.iter().map(|places| places[0].column).min();
        let right = rows.iter().map(|places| places[places.len() - 1].column).max();
        let (Some(left), Some(right)) = (left, right) else { return Ok(Vec::new()) };
        self.limits.check_matrix(name, rows.len(), (right - left) as usize)?;

        let (mut text, mut lines) = (try_with_capacity(self.text.len() + self.places.len())?, 0);
        for run in rows.chunk_by(|above, below| above[0].row + 1 == below[0].row) {
            let first = run[0][0].row as usize;
            self.limits.check_lines(name, first + run.len() - 1)?;
            text.resize(text.len() + first - lines, b'\n');
            lines = first + run.len();
            let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(&mut text);
            for places in run {
                let mut places = places.iter().peekable();
                let fields = (left..=right).map(|column| {
                    let place = places.next_if(|place| place.column == column);
                    place.map_or(&[][..], |place| &self.text[place.text.clone()])
                });
                writer.write_record(fields).map_err(|error| unreadable(self.file, error))?;
            }
        }
        Ok(text)
    }
}
