//! Finished results as pictures and files. Called in workers that stay free during a run.

use js_sys::Array;
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;

use super::files::Parts;
use super::{refusal, to_js};
use crate::data::Table;
use crate::figure::{Drawing, Figure, View, draw, series_colors};

/// A figure on the page. It remembers where its marks were last drawn.
#[wasm_bindgen]
pub struct Chart {
    figure: Figure,
    drawing: Option<Drawing>,
}

#[wasm_bindgen]
impl Chart {
    pub fn of(figure: &[u8]) -> Result<Chart, JsValue> {
        Ok(Self { figure: postcard::from_bytes(figure).map_err(refusal)?, drawing: None })
    }

    /// The SVG text and the area inside the axes.
    pub fn draw(&mut self, view: JsValue) -> Result<JsValue, JsValue> {
        let view: View = from_value(view).map_err(refusal)?;
        let drawing = draw(&self.figure, &view).map_err(refusal)?;
        let picture = to_js(&(&drawing.svg, drawing.frame));
        if !view.standalone {
            self.drawing = Some(drawing);
        }
        picture
    }

    #[wasm_bindgen(js_name = hotspotAt)]
    pub fn hotspot_at(&self, x: f64, y: f64) -> Result<JsValue, JsValue> {
        to_js(&self.drawing.as_ref().and_then(|drawing| drawing.hotspot_at(x, y)))
    }
}

#[wasm_bindgen(js_name = seriesColors)]
pub fn series_colors_for_page(theme: JsValue) -> Result<Vec<String>, JsValue> {
    Ok(series_colors(from_value(theme).map_err(refusal)?))
}

/// The parts of a CSV file with these rows of a table.
#[wasm_bindgen(js_name = csvParts)]
pub fn csv_parts(table: JsValue, rows: &[usize]) -> Result<Array, JsValue> {
    let table: Table = from_value(table).map_err(refusal)?;
    let parts = Parts::default();
    table.write_csv(rows, parts.clone()).map_err(refusal)?;
    Ok(parts.0)
}
