//! From the bytes of a file to rows of cells.

pub mod cell;
pub mod date;
mod grid;
mod header;
mod stream;
mod workbook;

pub use crate::text::{Fields, Record};
pub use grid::{Grid, Row, is_comment};
pub use header::Header;
pub use stream::{Block, Blocks};

use super::{Limits, Source};
use crate::error::{Result, refuse};
use crate::job::Job;
use stream::Text;

/// A text file, or one sheet of a workbook.
pub struct Document<'a> {
    /// The name of the file, made unique among the sources.
    pub file: String,
    pub sheet: Option<String>,
    /// The first rows, from which the role and the layout are recognised.
    pub head: Grid,
    text: Text<'a>,
}

impl<'a> Document<'a> {
    /// The documents in a file: at least one, and none of them empty.
    pub fn open(
        source: &'a Source,
        file: &str,
        limits: &'a Limits,
        job: &Job,
    ) -> Result<Vec<Self>> {
        let texts = match Text::of_file(source, file, limits)? {
            Some(text) => vec![(None, text)],
            None => workbook::sheets(source, file, limits, job)?,
        };
        let mut documents = Vec::new();
        for (sheet, text) in texts {
            let head = Grid::of_head(&text, 0)?;
            if !head.rows.is_empty() {
                documents.push(Self { file: file.into(), sheet, head, text });
            }
        }
        if documents.is_empty() {
            refuse!("{file} is empty. Save or download it again.");
        }
        Ok(documents)
    }

    /// The file and the sheet, for messages.
    pub fn name(&self) -> &str {
        &self.text.name
    }

    pub fn limits(&self) -> &'a Limits {
        self.text.limits
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        let name = self.file.to_lowercase();
        name.split(['.', ' ']).skip(1).any(|part| part == extension)
    }

    /// Such as "Comma-separated text, gzipped".
    pub fn format(&self) -> String {
        if let Some(sheet) = &self.sheet {
            return format!("Workbook, sheet \"{sheet}\"");
        }
        let separator = match self.head.separator {
            b'\t' => "Tab",
            b',' => "Comma",
            b';' => "Semicolon",
            b'|' => "Bar",
            _ => "Space",
        };
        format!(
            "{separator}-separated text{}",
            if self.text.is_gzipped() { ", gzipped" } else { "" }
        )
    }

    /// The first rows, with at least `rows` that are not comments.
    pub fn longer_head(&self, rows: usize) -> Result<Grid> {
        Grid::of_head(&self.text, rows)
    }

    /// Every row, for files that are small enough to hold as cells.
    pub fn whole(&self) -> Result<Grid> {
        Grid::of_whole(&self.text, self.head.separator)
    }

    pub fn blocks(&self) -> Result<Blocks<'_>> {
        self.text.blocks(self.head.separator)
    }

    pub fn is_gzipped(&self) -> bool {
        self.text.is_gzipped()
    }

    /// A guess at the length of the text, in bytes.
    pub fn expected_length(&self) -> u64 {
        self.text.expected_length()
    }
}
