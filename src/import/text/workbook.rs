//! Turns each sheet of a workbook into tab-separated text, so that one reader serves both.

use std::io::{self, Cursor, Read};

use calamine::{Data, Range, Reader, SheetVisible, open_workbook_auto_from_rs};
use zip::ZipArchive;

use super::stream::{Text, unreadable};
use crate::error::{Result, refuse, try_with_capacity};
use crate::import::{Limits, Source};
use crate::job::Job;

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

    let Ok(mut workbook) = open_workbook_auto_from_rs(Cursor::new(bytes.as_slice())) else {
        refuse!(
            "{file} is not a workbook that can be read. If it is a zip archive, unpack it. If it \
             has a password or is damaged, save it again without one."
        );
    };
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
    sheets.retain(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
    let mut texts = Vec::new();
    for sheet in sheets {
        job.advance(0.0)?;
        let name = format!("sheet \"{}\" of {file}", sheet.name);
        let cells =
            workbook.worksheet_range(&sheet.name).map_err(|error| unreadable(file, error))?;
        let text = as_text(&cells).map_err(|error| unreadable(file, error))?;
        texts.push((Some(sheet.name), Text::of_sheet(text, name, limits)));
    }
    Ok(texts)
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

/// Each row is on the line of its number, so that messages point to the right one.
fn as_text(cells: &Range<Data>) -> csv::Result<Vec<u8>> {
    let mut text = vec![b'\n'; cells.start().map_or(0, |(row, _)| row as usize)];
    let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(&mut text);
    for row in cells.rows() {
        writer.write_record(row.iter().map(|cell| match cell {
            Data::DateTime(moment) if moment.is_datetime() => {
                let (year, month, day, ..) = moment.to_ymd_hms_milli();
                format!("{year}-{month:02}-{day:02}")
            }
            Data::String(text) => text.replace(['\n', '\r'], " "),
            Data::Error(_) => "#N/A".into(),
            other => other.to_string(),
        }))?;
    }
    drop(writer);
    Ok(text)
}
