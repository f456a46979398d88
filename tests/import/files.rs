//! Makes small files in memory, and loads them.

use std::io::{Cursor, Write};

use flate2::{Compression, write::GzEncoder};
use ogive::data::{Dataset, Expression, SampleColumn};
use ogive::error::Result;
use ogive::import::{Choices, Limits, Review, Source, load};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::support::{assert_close, job};

pub const MATRIX: &str = "gene,A,B,C\nTP53,1.5,2.25,3\nEGFR,4,5.5,-6.75\nMYC,7.5,8,9\n";

pub struct Loaded {
    pub result: Result<Dataset>,
    pub review: Review,
}

pub fn load_within(
    limits: &Limits,
    files: &[(&str, impl AsRef<[u8]>)],
    choices: &[(&str, &str)],
) -> Loaded {
    let sources: Vec<Source> =
        files.iter().map(|(name, bytes)| Source::from_bytes(name, bytes.as_ref(), None)).collect();
    let choices: Choices = choices.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    let mut review = Review::default();
    Loaded { result: load(&sources, &choices, limits, &mut review, &job()), review }
}

pub fn choosing(files: &[(&str, impl AsRef<[u8]>)], choices: &[(&str, &str)]) -> Loaded {
    load_within(&Limits::BROWSER, files, choices)
}

pub fn files(files: &[(&str, impl AsRef<[u8]>)]) -> Loaded {
    choosing(files, &[])
}

pub fn file(name: &str, bytes: impl AsRef<[u8]>) -> Loaded {
    files(&[(name, bytes)])
}

/// `sheet` beside a matrix with these comma-separated samples.
pub fn with_sheet(samples: &str, sheet: &str, choices: &[(&str, &str)]) -> Loaded {
    let values = ",1.5".repeat(samples.split(',').count());
    let matrix = format!("gene,{samples}\nTP53{values}\nEGFR{values}\n");
    let choices = [choices, &[("role:s.csv", "samples")]].concat();
    choosing(&[("m.csv", matrix.as_str()), ("s.csv", sheet)], &choices)
}

impl Loaded {
    #[track_caller]
    pub fn data(&self) -> &Dataset {
        self.result.as_ref().unwrap()
    }

    #[track_caller]
    pub fn expression(&self) -> &Expression {
        self.data().expression.as_ref().expect("a matrix")
    }

    #[track_caller]
    pub fn column(&self, name: &str) -> &SampleColumn {
        self.data().sheet.column(name).unwrap()
    }

    /// Joined by commas, with nothing for a missing value.
    #[track_caller]
    pub fn labels(&self, name: &str) -> String {
        let labels = self.column(name).labels.iter().map(|label| label.as_deref().unwrap_or(""));
        labels.collect::<Vec<_>>().join(",")
    }

    #[track_caller]
    pub fn holds(&self, genes: &str, samples: &str, values: &[f64]) -> &Self {
        let expression = self.expression();
        assert_eq!(expression.genes.join(","), genes);
        assert_eq!(expression.samples.join(","), samples);
        assert_close(expression.values.values(), values, 0.0);
        self
    }

    /// Whether it holds what [`MATRIX`] does.
    #[track_caller]
    pub fn is_the_matrix(&self) -> &Self {
        self.holds("TP53,EGFR,MYC", "A,B,C", &[1.5, 2.25, 3.0, 4.0, 5.5, -6.75, 7.5, 8.0, 9.0])
    }

    /// One notice, with its items, has all `parts`.
    #[track_caller]
    pub fn notes(&self, parts: &[&str]) -> &Self {
        let notices = self.review.notices.iter();
        let all: Vec<String> =
            notices.map(|n| format!("{} {}", n.text, n.items.join("; "))).collect();
        assert!(all.iter().any(|text| parts.iter().all(|part| text.contains(part))), "{all:#?}");
        self
    }

    #[track_caller]
    pub fn is_refused(&self, parts: &[&str]) {
        assert_refused(self.result.as_ref().map_err(Clone::clone), parts);
    }
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, parts: &[&str]) {
    let message = result.err().expect("a refusal").to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// Comma-separated `text` as the rows of a sheet. `@45000` is that day, formatted as a date.
pub fn sheet_xml(text: &str) -> String {
    let mut xml = String::new();
    for (row, line) in (1..).zip(text.lines()) {
        xml += &format!("<row r=\"{row}\">");
        for (column, cell) in ('A'..).zip(line.split(',')).filter(|(_, cell)| !cell.is_empty()) {
            let content = match (cell.strip_prefix('@'), cell.parse::<f64>()) {
                (Some(day), _) => format!(" s=\"1\"><v>{day}</v>"),
                (_, Ok(_)) => format!("><v>{cell}</v>"),
                _ if cell.starts_with('#') => format!(" t=\"e\"><v>{cell}</v>"),
                _ => format!(" t=\"inlineStr\"><is><t>{cell}</t></is>"),
            };
            xml += &format!("<c r=\"{column}{row}\"{content}</c>");
        }
        xml += "</row>";
    }
    xml
}

/// A workbook from the name and the [`sheet_xml`] of each sheet.
pub fn workbook(sheets: &[(&str, String)]) -> Vec<u8> {
    const SCHEMA: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: &str| {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    };
    let link = |id: &str, kind: &str, target: &str| {
        format!("<Relationship Id=\"{id}\" Type=\"{SCHEMA}/{kind}\" Target=\"{target}\"/>")
    };
    let (mut names, mut links) = (String::new(), String::new());
    for (number, (name, rows)) in (1..).zip(sheets) {
        let path = format!("worksheets/sheet{number}.xml");
        add(
            &format!("xl/{path}"),
            &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        );
        names += &format!("<sheet name=\"{name}\" sheetId=\"{number}\" r:id=\"r{number}\"/>");
        links += &link(&format!("r{number}"), "worksheet", &path);
    }
    let root = link("r0", "officeDocument", "xl/workbook.xml");
    add("_rels/.rels", &format!("<Relationships>{root}</Relationships>"));
    add("xl/_rels/workbook.xml.rels", &format!("<Relationships>{links}</Relationships>"));
    add(
        "xl/workbook.xml",
        &format!("<workbook xmlns:r=\"{SCHEMA}\"><sheets>{names}</sheets></workbook>"),
    );
    let formats = "<cellXfs><xf numFmtId=\"0\"/><xf numFmtId=\"14\"/></cellXfs>";
    add("xl/styles.xml", &format!("<styleSheet>{formats}</styleSheet>"));
    archive.finish().unwrap().into_inner()
}
