//! How a figure is to be shown, and what drawing it gives.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Link;
use super::cells::Cells;
use super::chart::Chart;

#[derive(Clone, Debug, Deserialize, TS)]
pub struct View {
    /// In CSS pixels.
    pub width: u32,
    pub height: u32,
    pub theme: Theme,
    /// For a file: an opaque background and the title. The page shows the title itself.
    pub standalone: bool,
    /// The part to show, as fractions of the whole plot from its top left corner.
    pub zoom: Option<Frame>,
    /// The label of a mark to single out, such as the gene that is selected in the table.
    pub selected: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    Light,
    Dark,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Frame {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Debug)]
pub struct Drawing {
    pub svg: String,
    /// The area inside the axes, in CSS pixels.
    pub frame: Frame,
    pub(super) scene: Scene,
}

/// The marks and where they were put.
#[derive(Clone, Debug)]
pub(super) enum Scene {
    Chart(Chart),
    Cells(Cells),
}

/// The mark under the pointer.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Hotspot {
    /// Its bounds, in CSS pixels.
    pub bounds: Frame,
    pub label: String,
    /// Names and values to show under the label, such as `("PC1", "12.4")`.
    pub facts: Vec<(String, String)>,
    pub link: Link,
}

impl Drawing {
    /// The mark at or close to a position in CSS pixels.
    pub fn hotspot_at(&self, x: f64, y: f64) -> Option<Hotspot> {
        match &self.scene {
            Scene::Chart(chart) => chart.hotspot_at([x, y]),
            Scene::Cells(cells) => cells.hotspot_at([x, y]),
        }
    }
}

impl View {
    /// The view for a file.
    pub fn standalone((width, height): (u32, u32)) -> Self {
        Self { width, height, theme: Theme::Light, standalone: true, zoom: None, selected: None }
    }
}
