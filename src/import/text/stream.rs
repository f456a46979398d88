//! The UTF-8 text of a file, whatever its compression and encoding, read a block at a time.

use std::io::{self, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::error::{Error, Result, refuse};
use crate::import::{Limits, Source};
use crate::text::{Record, append, split_records};

const SMALL_READ: usize = 128 << 10;
/// One read of the file makes one block, so that reading and parsing keep in step. A browser has a
/// fixed cost for each read; but nothing is parsed during the first, and nothing read after the last.
const BLOCK: usize = 4 << 20;

const GZIP: &[u8] = b"\x1f\x8b";
const WORKBOOKS: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];

pub struct Text<'a> {
    pub name: String,
    pub limits: &'a Limits,
    content: Content<'a>,
}

enum Content<'a> {
    File { source: &'a dyn Stored, gzipped: bool, encoding: &'static Encoding },
    Sheet(Vec<u8>),
}

/// A [`Source`] without its own lifetime, which every type that holds a text would have to carry.
trait Stored {
    fn size(&self) -> u64;
    fn reader(&self) -> io::Result<Box<dyn Read + '_>>;
}

impl Stored for Source<'_> {
    fn size(&self) -> u64 {
        self.size
    }

    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        (self.open)()
    }
}

pub fn unreadable(name: &str, error: impl ToString) -> Error {
    Error::Input(format!(
        "{name} cannot be read: {}. If it is damaged or cut short, save or download it again.",
        error.to_string().trim_end_matches('.')
    ))
}

fn bytes(source: &dyn Stored, gzipped: bool, read: usize) -> io::Result<Box<dyn Read + '_>> {
    let capacity = source.size().clamp(1, read as u64) as usize;
    let file = BufReader::with_capacity(capacity, source.reader()?);
    Ok(if gzipped { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) })
}

impl<'a> Text<'a> {
    /// `None` for a workbook.
    pub fn of_file(source: &'a Source, name: &str, limits: &'a Limits) -> Result<Option<Self>> {
        let first_bytes = |gzipped| {
            let mut start = Vec::new();
            bytes(source, gzipped, SMALL_READ)
                .and_then(|mut reader| append(&mut reader, SMALL_READ, &mut start))
                .map(|is_whole| (start, is_whole))
                .map_err(|error| unreadable(name, error))
        };
        let stored = first_bytes(false)?;
        if WORKBOOKS.iter().any(|signature| stored.0.starts_with(signature)) {
            return Ok(None);
        }
        let gzipped = stored.0.starts_with(GZIP);
        let (start, is_whole) = if gzipped { first_bytes(true)? } else { stored };

        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&start, is_whole);
        let encoding = detector.guess(None, Utf8Detection::Allow);
        let content = Content::File { source, gzipped, encoding };
        Ok(Some(Self { name: name.into(), limits, content }))
    }

    pub fn of_sheet(text: Vec<u8>, name: String, limits: &'a Limits) -> Self {
        Self { name, limits, content: Content::Sheet(text) }
    }

    pub fn is_gzipped(&self) -> bool {
        matches!(self.content, Content::File { gzipped: true, .. })
    }

    pub fn is_sheet(&self) -> bool {
        matches!(self.content, Content::Sheet(_))
    }

    pub fn expected_length(&self) -> u64 {
        match &self.content {
            Content::File { source, gzipped: true, .. } => source.size() * 5 / 2,
            Content::File { source, .. } => source.size(),
            Content::Sheet(text) => text.len() as u64,
        }
    }

    fn reader(&self, read: usize) -> Result<Box<dyn Read + '_>> {
        match self.content {
            Content::Sheet(ref text) => Ok(Box::new(text.as_slice())),
            Content::File { source, gzipped, encoding } => {
                let decoder = bytes(source, gzipped, read).and_then(|bytes| {
                    // UTF-8 goes through untouched, which saves a pass over the whole file.
                    DecodeReaderBytesBuilder::new()
                        .encoding((encoding != UTF_8).then_some(encoding))
                        .utf8_passthru(true)
                        .bom_override(true)
                        .strip_bom(true)
                        .build_with_buffer(bytes, vec![0; SMALL_READ])
                });
                Ok(Box::new(decoder.map_err(|error| unreadable(&self.name, error))?))
            }
        }
    }

    /// The text until it is `enough`, and whether that is all of it.
    pub fn start(&self, enough: impl Fn(&[u8]) -> bool) -> Result<(Vec<u8>, bool)> {
        let mut reader = self.reader(SMALL_READ)?;
        let mut text = Vec::new();
        loop {
            let length = (text.len() / 2).max(SMALL_READ);
            let is_whole = append(&mut reader, length, &mut text)
                .map_err(|error| unreadable(&self.name, error))?;
            if text[..text.len().min(1024)].contains(&0) || text.starts_with(b"%PDF") {
                refuse!(
                    "{} is not a table in text or a workbook. Save it as CSV (UTF-8) or as an \
                     Excel workbook.",
                    self.name
                );
            }
            let line_start = memchr::memrchr2(b'\n', b'\r', &text).map_or(0, |end| end + 1);
            self.check_line(text.len() - line_start)?;
            self.limits.check_table(&self.name, "holds", text.len() as u64)?;
            if is_whole || enough(&text) {
                return Ok((text, is_whole));
            }
        }
    }

    fn check_line(&self, length: usize) -> Result<()> {
        let limit = self.limits.line_bytes;
        if length as u64 > limit {
            return Err(self.limits.too_many_bytes(&self.name, "has a line of", limit));
        }
        Ok(())
    }

    fn check_length(&self, length: u64) -> Result<()> {
        let limit = self.limits.text_bytes;
        if length > limit {
            return Err(self.limits.too_many_bytes(&self.name, "holds", limit));
        }
        Ok(())
    }

    pub fn blocks(&self, separator: u8) -> Result<Blocks<'_>> {
        if let Content::File { source, .. } = self.content {
            self.check_length(source.size())?;
        }
        let reader = self.reader(BLOCK)?;
        let rest = Vec::new();
        Ok(Blocks { text: self, reader, separator, rest, line: 1, bytes_read: 0, is_done: false })
    }
}

/// Whole records, and the text that they lie in.
#[derive(Default)]
pub struct Block {
    pub text: Vec<u8>,
    pub records: Vec<Record>,
}

pub struct Blocks<'a> {
    text: &'a Text<'a>,
    reader: Box<dyn Read + 'a>,
    separator: u8,
    /// The start of the record that the last block cut off.
    rest: Vec<u8>,
    line: usize,
    pub bytes_read: u64,
    is_done: bool,
}

impl Blocks<'_> {
    /// Replaces the contents of `block`. False once the text has ended.
    pub fn read(&mut self, block: &mut Block) -> Result<bool> {
        if self.is_done {
            return Ok(false);
        }
        block.text.clear();
        block.text.append(&mut self.rest);
        let carried = block.text.len();
        self.is_done = append(&mut self.reader, BLOCK.max(carried), &mut block.text)
            .map_err(|error| unreadable(&self.text.name, error))?;
        self.bytes_read += (block.text.len() - carried) as u64;
        self.text.check_length(self.bytes_read)?;

        let Block { text, records } = block;
        let used = split_records(text, self.separator, self.is_done, &mut self.line, records);
        self.text.limits.check_lines(&self.text.name, self.line)?;
        self.rest.extend_from_slice(&text[used..]);
        self.text.check_line(self.rest.len())?;
        Ok(true)
    }
}
