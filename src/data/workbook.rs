//! Tables as an Excel workbook, written row by row so that a whole matrix takes no more memory.

use std::io::{self, BufWriter, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{Table, Values, words};
use crate::error::{Error, Result, refuse};

// Excel's limits.
const MOST_ROWS: usize = 1_048_576;
const MOST_COLUMNS: usize = 16_384;
/// In UTF-16 units, as is the length of a sheet's name.
const LONGEST_CELL: usize = 32_767;
const LONGEST_NAME: usize = 31;

const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"#;
const SPREADSHEET: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const CONTENT: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";

/// Format 49 is "Text", in which a name stays a name when its cell is edited.
const STYLES: &str = concat!(
    r#"<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>"#,
    r#"<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>"#,
    r#"<fills count="2"><fill><patternFill patternType="none"/></fill>"#,
    r#"<fill><patternFill patternType="gray125"/></fill></fills>"#,
    r#"<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>"#,
    r#"<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>"#,
    r#"<cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>"#,
    r#"<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>"#,
    r#"<xf numFmtId="49" fontId="1" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" "#,
    r#"applyFont="1"/></cellXfs>"#,
    r#"<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>"#,
);
const TEXT_STYLE: u8 = 1;
const HEADER_STYLE: u8 = 2;

const FROZEN_HEADER: &str = concat!(
    r#"<sheetViews><sheetView workbookViewId="0"><pane xSplit="1" ySplit="1" topLeftCell="B2" "#,
    r#"activePane="bottomRight" state="frozen"/></sheetView></sheetViews>"#,
);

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
    write_parts(sheets, file)
        .map_err(|error| Error::Input(format!("The workbook cannot be written: {error}.")))
}

fn write_parts(sheets: &[Sheet], file: impl Write) -> io::Result<()> {
    let mut archive = ZipWriter::new_stream(file);
    let quickly = SimpleFileOptions::DEFAULT
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(2));
    for (name, content) in fixed_parts(&sheet_names(sheets)) {
        archive.start_file(name, quickly)?;
        write!(archive, "{DECLARATION}{content}")?;
    }
    for (sheet, number) in sheets.iter().zip(1..) {
        archive.start_file(format!("xl/worksheets/sheet{number}.xml"), quickly)?;
        let mut part = BufWriter::with_capacity(1 << 16, &mut archive as &mut dyn Write);
        sheet.write(&mut part)?;
        part.flush()?;
    }
    archive.finish()?.flush()
}

/// The parts that tell a reader where the sheets are.
fn fixed_parts(names: &[String]) -> [(&'static str, String); 5] {
    let relation = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{RELATIONS}/{kind}" Target="{target}"/>"#)
    };
    let relations = |all: String| {
        format!(r#"<Relationships xmlns="{PACKAGE}/relationships">{all}</Relationships>"#)
    };
    let typed = |part: &str, kind: &str| {
        format!(r#"<Override PartName="/xl/{part}" ContentType="{CONTENT}.{kind}+xml"/>"#)
    };
    let mut types = format!(
        "<Default Extension=\"xml\" ContentType=\"application/xml\"/><Default Extension=\"rels\" \
         ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>{}{}",
        typed("workbook.xml", "sheet.main"),
        typed("styles.xml", "styles")
    );
    let (mut links, mut sheets) = (relation("rId0", "styles", "styles.xml"), String::new());
    for (name, number) in names.iter().zip(1..) {
        let part = format!("worksheets/sheet{number}.xml");
        types += &typed(&part, "worksheet");
        links += &relation(&format!("rId{number}"), "worksheet", &part);
        sheets += &format!(r#"<sheet name="{name}" sheetId="{number}" r:id="rId{number}"/>"#);
    }
    let workbook = format!(
        "<workbook xmlns=\"{SPREADSHEET}\" xmlns:r=\"{RELATIONS}\"><bookViews><workbookView/>\
         </bookViews><sheets>{sheets}</sheets></workbook>"
    );
    [
        (
            "[Content_Types].xml",
            format!(r#"<Types xmlns="{PACKAGE}/content-types">{types}</Types>"#),
        ),
        ("_rels/.rels", relations(relation("rId1", "officeDocument", "xl/workbook.xml"))),
        ("xl/workbook.xml", workbook),
        ("xl/_rels/workbook.xml.rels", relations(links)),
        ("xl/styles.xml", format!(r#"<styleSheet xmlns="{SPREADSHEET}">{STYLES}</styleSheet>"#)),
    ]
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

    fn write(&self, part: &mut impl Write) -> io::Result<()> {
        let columns = &self.table.columns;
        write!(part, r#"{DECLARATION}<worksheet xmlns="{SPREADSHEET}">{FROZEN_HEADER}<cols>"#)?;
        for (column, at) in columns.iter().zip(1..) {
            let first = self.rows.iter().take(100).map(|&row| column.values.text(row).len());
            let width = first.fold(column.name.len(), usize::max).clamp(11, 48) + 2;
            write!(part, r#"<col min="{at}" max="{at}" width="{width}" customWidth="1"/>"#)?;
        }
        let letters: Vec<String> = (0..columns.len()).map(column_letters).collect();
        write!(part, r#"</cols><sheetData><row r="1">"#)?;
        for (column, letter) in columns.iter().zip(&letters) {
            write_text(part, [letter, "1"], HEADER_STYLE, &column.name)?;
        }
        let mut digits = zmij::Buffer::new();
        for (&row, line) in self.rows.iter().zip(2_usize..) {
            let line = line.to_string();
            write!(part, r#"</row><row r="{line}">"#)?;
            for (column, letter) in columns.iter().zip(&letters) {
                let text = match column.values.number(row) {
                    f64::INFINITY => "Inf",
                    f64::NEG_INFINITY => "-Inf",
                    missing if missing.is_nan() => column.values.text(row),
                    number => {
                        let number = digits.format_finite(number);
                        let pieces = ["<c r=\"", letter, &line, "\"><v>", number, "</v></c>"];
                        pieces.iter().try_for_each(|piece| part.write_all(piece.as_bytes()))?;
                        continue;
                    }
                };
                write_text(part, [letter, &line], TEXT_STYLE, text)?;
            }
        }
        write!(part, "</row></sheetData></worksheet>")
    }
}

/// A, B, ... Z, AA, AB and so on.
fn column_letters(position: usize) -> String {
    let (mut letters, mut left) = (String::new(), position + 1);
    while left > 0 {
        letters.insert(0, char::from(b'A' + ((left - 1) % 26) as u8));
        left = (left - 1) / 26;
    }
    letters
}

/// An inline string, which is never read as a formula, a number or a date.
fn write_text(part: &mut impl Write, cell: [&str; 2], style: u8, text: &str) -> io::Result<()> {
    if text.is_empty() {
        return Ok(());
    }
    let [letter, line] = cell;
    write!(
        part,
        r#"<c r="{letter}{line}" s="{style}" t="inlineStr"><is><t xml:space="preserve">"#
    )?;
    for (at, character) in text.char_indices() {
        // Excel reads `_x000D_` as a character code, so text that looks like one is escaped too.
        let starts_code = matches!(text.as_bytes()[at..], [b'_', b'x', _, _, _, _, b'_', ..]);
        match character {
            '&' => part.write_all(b"&amp;"),
            '<' => part.write_all(b"&lt;"),
            '>' => part.write_all(b"&gt;"),
            '_' if starts_code => part.write_all(b"_x005F_"),
            '\0'..='\u{8}' | '\u{b}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => {
                write!(part, "_x{:04X}_", u32::from(character))
            }
            _ => part.write_all(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }?;
    }
    part.write_all(b"</t></is></c>")
}
