//! The library's file: a zip archive whose sections hold lines of text or lists of numbers.
//!
//! A list is its length, then the steps from zero to each of its ascending numbers, all in LEB128.
//!
//! | Section | Holds |
//! |---|---|
//! | `SPECIES.entrez` | One list of Entrez ids. A gene is a position in it |
//! | `SPECIES.names` | A line for each gene: its symbol, then its aliases, with tabs between |
//! | `SPECIES.ensembl` | A list for each gene: the numbers in its Ensembl ids |
//! | `orthologues` | A list for each human gene: its mouse genes |
//! | `COLLECTION.sets` | A line for each set: its name, a tab and its description |
//! | `COLLECTION.members` | A list for each set: its human genes |

use std::io::{Cursor, Read};
use std::sync::OnceLock;

use zip::ZipArchive;

use crate::error::{Error, Result};

#[cfg(target_arch = "wasm32")]
static INSTALLED: OnceLock<Vec<u8>> = OnceLock::new();

/// Hands over the content of `library.bin`. Only the first call counts.
#[cfg(target_arch = "wasm32")]
pub fn install(bytes: Vec<u8>) {
    INSTALLED.get_or_init(|| bytes);
}

#[cfg(target_arch = "wasm32")]
fn file() -> &'static [u8] {
    INSTALLED.get().map_or(&[][..], Vec::as_slice)
}

#[cfg(not(target_arch = "wasm32"))]
fn file() -> &'static [u8] {
    static FILE: &[u8] = include_bytes!("../../data/library/library.bin");
    FILE
}

fn unavailable() -> Error {
    Error::Input("The built-in gene sets and gene ids did not load. Reload the page.".into())
}

fn section(name: &str) -> Option<Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(file())).ok()?;
    let mut entry = archive.by_name(name).ok()?;
    let mut bytes = Vec::with_capacity(entry.size() as usize);
    entry.read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// The text stays in memory for good, so that names can be slices of it.
pub fn text(name: &str) -> Result<&'static str> {
    let text = section(name).and_then(|bytes| String::from_utf8(bytes).ok());
    Ok(text.ok_or_else(unavailable)?.leak())
}

/// The value in `cell`, decoded on first use. A failure is not kept, as the file may yet come.
pub fn once<T>(cell: &OnceLock<T>, decode: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => decode().map(|value| cell.get_or_init(|| value)),
    }
}

/// Lists of ascending numbers, end to end.
pub struct Lists {
    numbers: Vec<u32>,
    bounds: Vec<usize>,
}

impl Lists {
    pub fn read(name: &str) -> Result<Self> {
        let bytes = section(name).ok_or_else(unavailable)?;
        let mut steps = bytes.split_inclusive(|byte| byte & 0x80 == 0).map(|digits| {
            digits.iter().rev().fold(0, |number, digit| (number << 7) | u32::from(digit & 0x7f))
        });
        let mut lists = Self { numbers: Vec::with_capacity(bytes.len()), bounds: vec![0] };
        while let Some(length) = steps.next() {
            let mut number = 0;
            for step in steps.by_ref().take(length as usize) {
                number += step;
                lists.numbers.push(number);
            }
            lists.bounds.push(lists.numbers.len());
        }
        Ok(lists)
    }

    pub fn get(&self, index: usize) -> &[u32] {
        &self.numbers[self.bounds[index]..self.bounds[index + 1]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.bounds.len() - 1).map(|index| self.get(index))
    }
}
