//! Figures as data, and their drawing. The only home of plotters.
//!
//! An analysis describes a [`Figure`]; [`draw`] turns it into SVG at any size, theme and zoom.

mod canvas;
mod cells;
mod chart;
mod drawing;
mod font;
mod geometry;
mod heatmap;
mod legend;
mod names;
mod numerals;
mod palette;
mod plot;
mod raster;
mod scale;

pub use drawing::{Drawing, Frame, Hotspot, Theme, View};
pub use heatmap::{Annotation, AnnotationValues, Heatmap, Merge};
pub use names::Labels;
pub use palette::series_colors;
pub use plot::{Axis, AxisScale, Color, Layer, Marks, Plot, Ramp, Stroke};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::{Result, refuse};
use canvas::Canvas;
use cells::Cells;
use chart::Chart;
use drawing::Scene;

/// In CSS pixels. Browsers cannot show a larger image.
const LONGEST_SIDE: u32 = 16_384;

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
        let [width, height] = match &self.body {
            Body::Plot(plot) => chart::natural_size(plot),
            Body::Heatmap(heatmap) => cells::natural_size(heatmap),
        };
        (width as u32, height as u32)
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

pub fn draw(figure: &Figure, view: &View) -> Result<Drawing> {
    if view.width.max(view.height) > LONGEST_SIDE {
        refuse!(
            "A figure can be at most {LONGEST_SIDE} pixels wide and high. Ask for a smaller one."
        );
    }
    let (mut canvas, area) = Canvas::new(&figure.title, view);
    let (frame, scene) = match &figure.body {
        Body::Plot(plot) => {
            let chart = Chart::draw(plot, view, area, &mut canvas);
            (chart.frame, Scene::Chart(chart))
        }
        Body::Heatmap(heatmap) => {
            let cells = Cells::draw(heatmap, view, area, &mut canvas);
            (cells.frame, Scene::Cells(cells))
        }
    };
    Ok(Drawing { svg: canvas.finish(), frame, scene })
}
