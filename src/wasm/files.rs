//! A browser's files as readers and writers, so that none is ever held in memory whole.

use std::io::{self, Read, Seek, SeekFrom, Write};

use js_sys::{Array, Uint8Array};
use web_sys::File;

use super::host;
use crate::import::{Role, Source};

/// Each read of a file, and each part of a new one, has a fixed cost.
pub const BUFFER_BYTES: usize = 1 << 20;

pub fn source(file: &File, role: Option<Role>) -> Source<'_> {
    Source {
        name: file.name(),
        size: file.size() as u64,
        role,
        open: Box::new(move || Ok(Box::new(Slices::of(file)))),
    }
}

pub struct Slices<'a> {
    file: &'a File,
    position: f64,
}

impl<'a> Slices<'a> {
    pub fn of(file: &'a File) -> Self {
        Self { file, position: 0.0 }
    }
}

impl Read for Slices<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = host::read_file(self.file, self.position, buffer).map_err(|_| {
            io::Error::other("it was changed or moved after it was added, so add it again")
        })?;
        self.position += length as f64;
        Ok(length)
    }
}

impl Seek for Slices<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => offset as f64,
            SeekFrom::End(offset) => self.file.size() + offset as f64,
            SeekFrom::Current(offset) => self.position + offset as f64,
        };
        if position < 0.0 {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        self.position = position;
        Ok(position as u64)
    }
}

/// The parts of a new `Blob`. A clone writes to the same parts.
#[derive(Clone, Default)]
pub struct Parts(pub Array);

impl Write for Parts {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.push(&Uint8Array::from(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
