//! Saving and opening projects. Called in a worker of its own.

use std::io::{BufReader, BufWriter};

use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::File;

use super::files::{self, BUFFER_BYTES, Parts, Slices};
use super::{refusal, to_js};
use crate::import::Limits;
use crate::project;

/// The parts of the saved file. `project` is JSON text.
#[wasm_bindgen(js_name = saveProject)]
pub fn save_project(project: &str, contents: Vec<File>) -> Result<Array, JsValue> {
    let project = serde_json::from_str(project).map_err(refusal)?;
    let contents: Vec<_> = contents.iter().map(|file| files::source(file, None)).collect();
    let parts = Parts::default();
    let file = BufWriter::with_capacity(BUFFER_BYTES, parts.clone());
    project::save(project, &contents, file).map_err(refusal)?;
    Ok(parts.0)
}

/// The project, and then the parts of each file that it holds.
#[wasm_bindgen(js_name = openProject)]
pub fn open_project(file: &File) -> Result<Array, JsValue> {
    let reader = BufReader::with_capacity(BUFFER_BYTES, Slices::of(file));
    let (project, contents) =
        project::open::<Parts>(&file.name(), reader, &Limits::BROWSER).map_err(refusal)?;
    let contents = contents.into_iter().map(|parts| parts.0.into());
    Ok([to_js(&project)?].into_iter().chain(contents).collect())
}
