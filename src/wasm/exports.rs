//! Reports, workbooks and images for print. Called in a worker of its own.

use std::io::BufWriter;

use js_sys::Array;
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;

use super::files::{BUFFER_BYTES, Parts};
use super::refusal;
use crate::data::Table;
use crate::data::workbook::{self, Sheet};
use crate::project::report::{self, Cohort, Finding};

/// `samples` is the table of the data's overview, or null.
#[wasm_bindgen(js_name = reportHtml)]
pub fn report_html(
    findings: JsValue,
    samples: JsValue,
    files: Vec<String>,
    with_sample_ids: bool,
) -> Result<String, JsValue> {
    let findings: Vec<Finding> = from_value(findings).map_err(refusal)?;
    let samples: Option<Table> = from_value(samples).map_err(refusal)?;
    let cohort = Cohort { samples: samples.as_ref(), files: &files };
    report::write(findings, cohort, with_sample_ids).map_err(refusal)
}

/// The parts of a workbook with these rows of a table.
#[wasm_bindgen(js_name = workbookParts)]
pub fn workbook_parts(table: JsValue, rows: &[usize]) -> Result<Array, JsValue> {
    let table: Table = from_value(table).map_err(refusal)?;
    let parts = Parts::default();
    let file = BufWriter::with_capacity(BUFFER_BYTES, parts.clone());
    workbook::write(&[Sheet { table: &table, rows }], file).map_err(refusal)?;
    Ok(parts.0)
}

/// The parts of a PNG file with the pixels of a canvas.
#[wasm_bindgen(js_name = pngParts)]
pub fn png_parts(pixels: &[u8], width: u32, height: u32) -> Result<Array, JsValue> {
    let parts = Parts::default();
    report::png_for_print(pixels, width, height, parts.clone()).map_err(refusal)?;
    Ok(parts.0)
}
