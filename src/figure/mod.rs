//! Figures as data, and their drawing. The only home of plotters.
//!
//! An analysis describes a [`Figure`]; [`draw`] turns it into SVG at any size, theme and zoom.

mod drawing;
mod heatmap;
mod plot;

pub use drawing::{Drawing, Frame, Hotspot, Theme, View};
pub use heatmap::{Annotation, AnnotationValues, Heatmap, Merge};
pub use plot::{Axis, AxisScale, Color, Layer, Marks, Plot, Ramp, Stroke};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::Result;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Figure {
    /// The stem of the file name.
    pub name: String,
    pub title: String,
    /// How to read the figure. Shown under it, not drawn in it.
    pub caption: String,
    pub body: Body,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Body {
    Plot(Plot),
    Heatmap(Heatmap),
}

/// What a click on a labelled mark does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Link {
    #[default]
    None,
    /// The label is a gene: open its detail.
    Gene,
    /// The label is a sample: select it.
    Sample,
    /// The label is a value of this column of the main table: show only the rows that have it.
    Filter(String),
}

impl Figure {
    pub fn new(name: &str, title: &str, caption: &str, body: impl Into<Body>) -> Self {
        Self { name: name.into(), title: title.into(), caption: caption.into(), body: body.into() }
    }

    /// The width and height, in CSS pixels, at which the figure reads best.
    pub fn natural_size(&self) -> (u32, u32) {
        (560, 380)
    }
}

impl From<Plot> for Body {
    fn from(plot: Plot) -> Self {
        Self::Plot(plot)
    }
}

impl From<Heatmap> for Body {
    fn from(heatmap: Heatmap) -> Self {
        Self::Heatmap(heatmap)
    }
}

pub fn draw(_figure: &Figure, _view: &View) -> Result<Drawing> {
    crate::error::refuse!("No drawing is built yet.")
}
