//! A plot: layers of marks between two axes. A mark with a NaN coordinate is left out, and
//! a point with an infinite one is a triangle on the edge.

use serde::{Deserialize, Serialize};

use super::{Labels, Link};
use crate::data::bytes;

pub(super) const GREY_SERIES: usize = 6;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plot {
    pub x: Axis,
    pub y: Axis,
    /// Drawn in order, so the last lies on top.
    pub layers: Vec<Layer>,
    pub legend_title: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Axis {
    pub label: String,
    pub scale: AxisScale,
    /// The ends of the axis. One that is `None` follows from the marks.
    pub min: Option<f64>,
    pub max: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum AxisScale {
    Linear,
    /// Linear, with ticks on whole numbers only.
    Integer,
    /// Fractions of 1, with ticks in per cent.
    Percent,
    Log,
    /// Category `i` lies at coordinate `i`: from the left, or from the top.
    Categories(Vec<String>),
    /// Linear, with ticks at these values, such as every twelfth month.
    Marked(Vec<f64>),
    /// Linear, with no line, ticks or grid: for a layout whose coordinates mean nothing.
    Hidden,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layer {
    pub marks: Marks,
    pub color: Color,
    /// The layer's entry in the legend. Layers with the same entry share one.
    pub legend: Option<String>,
    /// A name for each point or bar, or one for a whole line, shown on hover. May be empty.
    pub labels: Labels,
    pub link: Link,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Marks {
    Points {
        #[serde(with = "bytes")]
        x: Vec<f64>,
        #[serde(with = "bytes")]
        y: Vec<f64>,
    },
    Line {
        #[serde(with = "bytes")]
        x: Vec<f64>,
        #[serde(with = "bytes")]
        y: Vec<f64>,
        stroke: Stroke,
    },
    /// The translucent area between two curves.
    Band {
        #[serde(with = "bytes")]
        x: Vec<f64>,
        #[serde(with = "bytes")]
        low: Vec<f64>,
        #[serde(with = "bytes")]
        high: Vec<f64>,
    },
    /// Adjacent bars, with one more edge than heights.
    Histogram {
        #[serde(with = "bytes")]
        edges: Vec<f64>,
        #[serde(with = "bytes")]
        heights: Vec<f64>,
    },
    /// Bars from zero, standing on the axis of categories (on the x axis if neither is one).
    /// Layers that have a position in common stand side by side.
    Bars {
        #[serde(with = "bytes")]
        at: Vec<f64>,
        #[serde(with = "bytes")]
        length: Vec<f64>,
    },
    /// Separate straight lines, each from one `[x, y]` to another.
    Segments {
        #[serde(with = "bytes")]
        from: Vec<[f64; 2]>,
        #[serde(with = "bytes")]
        to: Vec<[f64; 2]>,
        stroke: Stroke,
    },
    /// A dashed line right across the plot, at this x.
    VerticalRule(f64),
    /// A dashed line right across the plot, at this y.
    HorizontalRule(f64),
    /// Text beside each position, moved or left out where it would overlap other text.
    Text {
        #[serde(with = "bytes")]
        x: Vec<f64>,
        #[serde(with = "bytes")]
        y: Vec<f64>,
        text: Vec<String>,
    },
    /// A line that holds each y until the next x, such as a Kaplan-Meier curve.
    Steps {
        #[serde(with = "bytes")]
        x: Vec<f64>,
        #[serde(with = "bytes")]
        y: Vec<f64>,
        stroke: Stroke,
    },
    /// A band that holds each `low` and `high` until the next x.
    StepBand {
        #[serde(with = "bytes")]
        x: Vec<f64>,
        #[serde(with = "bytes")]
        low: Vec<f64>,
        #[serde(with = "bytes")]
        high: Vec<f64>,
    },
    /// Short upright strokes, such as the censored patients on a Kaplan-Meier curve.
    Ticks {
        #[serde(with = "bytes")]
        x: Vec<f64>,
        #[serde(with = "bytes")]
        y: Vec<f64>,
    },
    /// A row of the table under the x axis: at each tick, how many `times` are that long or longer.
    AtRisk {
        group: String,
        #[serde(with = "bytes")]
        times: Vec<f64>,
    },
    /// A few short lines, separated by `\n`, in the emptiest corner.
    Note(String),
    /// Estimates with their intervals, placed like bars. An arrow shows an end that is off the axis.
    Intervals {
        #[serde(with = "bytes")]
        at: Vec<f64>,
        #[serde(with = "bytes")]
        estimate: Vec<f64>,
        #[serde(with = "bytes")]
        low: Vec<f64>,
        #[serde(with = "bytes")]
        high: Vec<f64>,
    },
    /// A column at the right of the plot, with a text for each category of the y axis. A narrow
    /// view leaves out the last columns.
    TextColumn { heading: String, text: Vec<String> },
    /// Tukey's box plot of `values`, placed like a bar. Its outliers are drawn unless the plot has
    /// `Points`, which are taken to show the values. Notches reach 1.58 IQR / √n from the median.
    Box {
        at: f64,
        #[serde(with = "bytes")]
        values: Vec<f64>,
        notched: bool,
    },
    /// Points whose area shows a third value, which the legend explains under `size_label`.
    Bubbles {
        #[serde(with = "bytes")]
        x: Vec<f64>,
        #[serde(with = "bytes")]
        y: Vec<f64>,
        #[serde(with = "bytes")]
        size: Vec<f64>,
        size_label: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stroke {
    Solid,
    Bold,
    Thin,
    Dashed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Color {
    /// The colour of text.
    Ink,
    /// Grey, for context.
    Muted,
    /// A colour-blind-safe colour by its position. Series 6 is grey, for "unknown" or "other".
    Series(usize),
    /// A colour for each mark by its value, explained by a colour bar under the layer's legend
    /// entry, or else the plot's legend title.
    ByValue {
        #[serde(with = "bytes")]
        values: Vec<f64>,
        ramp: Ramp,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ramp {
    #[default]
    Sequential,
    /// Centred on zero.
    Diverging,
}

impl Plot {
    pub fn new(x: Axis, y: Axis, layers: impl IntoIterator<Item = Layer>) -> Self {
        Self { x, y, layers: layers.into_iter().collect(), legend_title: None }
    }

    pub fn with_legend_title(self, title: &str) -> Self {
        Self { legend_title: Some(title.into()), ..self }
    }
}

impl Axis {
    pub fn new(label: &str, scale: AxisScale) -> Self {
        Self { label: label.into(), scale, min: None, max: None }
    }

    pub fn linear(label: &str) -> Self {
        Self::new(label, AxisScale::Linear)
    }

    pub fn categories(label: &str, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self::new(label, AxisScale::Categories(names.into_iter().map(Into::into).collect()))
    }

    pub fn from(self, min: f64) -> Self {
        Self { min: Some(min), ..self }
    }

    pub fn to(self, max: f64) -> Self {
        Self { max: Some(max), ..self }
    }
}

impl Color {
    /// The colour of one of several ordinary groups: as `Series`, but never the grey one.
    pub fn group(position: usize) -> Self {
        Self::Series(position + usize::from(position >= GREY_SERIES))
    }
}

impl Layer {
    pub fn new(marks: Marks, color: Color) -> Self {
        Self { marks, color, legend: None, labels: Labels::default(), link: Link::None }
    }

    pub fn in_legend(self, entry: &str) -> Self {
        Self { legend: Some(entry.into()), ..self }
    }

    pub fn labelled(self, labels: impl IntoIterator<Item: AsRef<str>>, link: Link) -> Self {
        Self { labels: labels.into_iter().collect(), link, ..self }
    }
}
