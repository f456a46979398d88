//! What the page's workers call. The only home of wasm-bindgen, js-sys and web-sys.

mod exports;
mod files;
mod host;
mod projects;
mod showing;

use std::fmt::Display;
use std::io::BufWriter;

use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::File;

use crate::engine::{Engine, Inputs, Request, Task, catalog};
use crate::import::Limits;
use host::Progress;

// Linked for the `initThreadPool` that it exports.
use wasm_bindgen_rayon as _;

/// The engine of the worker that computes.
#[wasm_bindgen]
pub struct WorkerEngine(Engine);

#[wasm_bindgen]
impl WorkerEngine {
    /// `library` is the content of `data/library/library.bin`.
    pub fn start(library: Vec<u8>) -> Self {
        crate::library::install(library);
        Self(Engine::new(Limits::BROWSER))
    }

    /// `request` is JSON text, because serde-wasm-bindgen passes over fields that it does not know.
    pub fn answer(
        &mut self,
        request: &str,
        files: Vec<File>,
        attached: Vec<File>,
    ) -> Result<JsValue, JsValue> {
        let Request { inputs, roles, choices, task } =
            serde_json::from_str(request).map_err(refusal)?;
        let sources = files.iter().zip(roles).map(|(file, role)| files::source(file, role));
        let attached = attached.iter().map(|file| files::source(file, None)).collect();
        let inputs = Inputs { id: inputs, sources: sources.collect(), choices, attached };
        let (engine, progress) = (&mut self.0, &Progress::default());
        match task {
            Task::Check { options } => respond(catalog().check(&options, None)),
            Task::Read => respond(engine.read(&inputs, progress)),
            Task::Prepare { options } => respond(engine.prepare(&inputs, &options, progress)),
            Task::Run { analysis, options } => {
                respond(engine.run(&inputs, &analysis, &options, progress))
            }
            Task::Detail { analysis, options, gene } => {
                respond(engine.detail(&inputs, &analysis, &options, &gene, progress))
            }
            Task::RBundle { analysis, options } => {
                let bundle = engine.r_bundle(&inputs, &analysis, &options, progress);
                let parts = files::Parts::default();
                let file = BufWriter::with_capacity(files::BUFFER_BYTES, parts.clone());
                bundle.and_then(|bundle| bundle.write_zip(file)).map_err(refusal)?;
                Ok(parts.0.into())
            }
        }
    }
}

#[wasm_bindgen(js_name = catalog)]
pub fn catalog_for_page() -> Result<JsValue, JsValue> {
    to_js(catalog())
}

fn respond(result: crate::error::Result<impl Serialize>) -> Result<JsValue, JsValue> {
    to_js(&result.map_err(refusal)?)
}

fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    let plain_objects = serde_wasm_bindgen::Serializer::new()
        .serialize_missing_as_null(true)
        .serialize_maps_as_objects(true);
    value.serialize(&plain_objects).map_err(refusal)
}

/// A thrown string is a message for the user. Anything else that is thrown is a crash.
fn refusal(error: impl Display) -> JsValue {
    error.to_string().into()
}
