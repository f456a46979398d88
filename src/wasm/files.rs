//! A browser's `File` as a reader, so that it is never held in memory whole.

use std::io::{self, Read};

use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use web_sys::{File, FileReaderSync};

use crate::import::{Role, Source};

pub fn source(file: &File, role: Option<Role>) -> Source<'_> {
    Source {
        name: file.name(),
        size: file.size() as u64,
        role,
        open: Box::new(move || Ok(Box::new(Slices { file, position: 0.0 }))),
    }
}

struct Slices<'a> {
    file: &'a File,
    position: f64,
}

impl Slices<'_> {
    fn next(&self, length: usize) -> Result<Uint8Array, JsValue> {
        let slice =
            self.file.slice_with_f64_and_f64(self.position, self.position + length as f64)?;
        Ok(Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&slice)?.into()))
    }
}

impl Read for Slices<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.next(buffer.len()).map_err(|_| {
            io::Error::other("it was changed or moved after it was added, so add it again")
        })?;
        let length = bytes.length() as usize;
        bytes.copy_to(&mut buffer[..length]);
        self.position += length as f64;
        Ok(length)
    }
}
