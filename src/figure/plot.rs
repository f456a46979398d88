//! A plot: layers of marks between two axes. A mark with a NaN coordinate is left out.

use serde::{Deserialize, Serialize};

use super::Link;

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
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layer {
    pub marks: Marks,
    pub color: Color,
    /// The layer's entry in the legend. Layers with the same entry share one.
    pub legend: Option<String>,
    /// A name for each point or bar, or one for a whole line, shown on hover. May be empty.
    pub labels: Vec<String>,
    pub link: Link,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Marks {
    Points {
        x: Vec<f64>,
        y: Vec<f64>,
    },
    Line {
        x: Vec<f64>,
        y: Vec<f64>,
        stroke: Stroke,
    },
    /// The translucent area between two curves.
    Band {
        x: Vec<f64>,
        low: Vec<f64>,
        high: Vec<f64>,
    },
    /// Adjacent bars, with one more edge than heights.
    Histogram {
        edges: Vec<f64>,
        heights: Vec<f64>,
    },
    /// Bars from zero, standing on the axis of categories (on the x axis if neither is one).
    Bars {
        at: Vec<f64>,
        length: Vec<f64>,
    },
    /// Separate straight lines, each from one `[x, y]` to another.
    Segments {
        from: Vec<[f64; 2]>,
        to: Vec<[f64; 2]>,
        stroke: Stroke,
    },
    /// A dashed line right across the plot, at this x.
    VerticalRule(f64),
    /// A dashed line right across the plot, at this y.
    HorizontalRule(f64),
    /// Text beside each position, moved or left out where it would overlap other text.
    Text {
        x: Vec<f64>,
        y: Vec<f64>,
        text: Vec<String>,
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
    /// A colour for each mark by its value, explained by a colour bar.
    ByValue { values: Vec<f64>, ramp: Ramp },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ramp {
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

impl Layer {
    pub fn new(marks: Marks, color: Color) -> Self {
        Self { marks, color, legend: None, labels: Vec::new(), link: Link::None }
    }

    pub fn in_legend(self, entry: &str) -> Self {
        Self { legend: Some(entry.into()), ..self }
    }

    pub fn labelled(self, labels: impl IntoIterator<Item: Into<String>>, link: Link) -> Self {
        Self { labels: labels.into_iter().map(Into::into).collect(), link, ..self }
    }
}
