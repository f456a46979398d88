//! Lays out and draws a [`Plot`].

mod axes;
mod bars;
mod boxes;
mod domain;
mod hover;
mod key;
mod labels;
mod lanes;
mod layers;
mod tables;

use super::canvas::Canvas;
use super::font::LABEL;
use super::geometry::Point;
use super::legend::Legend;
use super::palette::Palette;
use super::scale::Scale;
use super::{Axis, AxisScale, Frame, Marks, Plot, Theme, View};
use axes::Axes;
use lanes::Lanes;
use layers::Painter;

/// A plot that has been given its place.
#[derive(Clone, Debug)]
pub struct Chart {
    plot: Plot,
    pub frame: Frame,
    x: Scale,
    y: Scale,
    lanes: Lanes,
}

pub fn natural_size(plot: &Plot) -> [f64; 2] {
    let (mut width, mut height) = (560.0, 380.0);
    if let Some(names) = plot.x.names() {
        width = (110.0 + 20.0 * names.len() as f64).clamp(width, 1000.0);
    }
    if let Some(names) = plot.y.names() {
        let pitch = (18.0 + 8.0 * Lanes::of(plot).most as f64).min(60.0);
        let labels = LABEL.widest(names).min(axes::WIDEST_NAME)
            + tables::columns_width(&tables::columns(plot));
        width = (labels + 410.0).clamp(width, 1000.0);
        height = (100.0 + pitch * names.len() as f64).clamp(200.0, 1200.0);
    }
    let legend = Legend::new(key::items(plot, &Palette::of(Theme::Light)), width - 24.0, 120.0);
    [width, height + legend.height + tables::at_risk_height(plot)]
}

impl Chart {
    pub fn draw(plot: &Plot, view: &View, area: Frame, canvas: &mut Canvas) -> Self {
        let legend = Legend::new(key::items(plot, &canvas.palette), area.width, 0.3 * area.height);
        let top = area.top + legend.height + if legend.height > 0.0 { 3.0 } else { 0.0 };
        let below_legend = Frame::snapped([area.left, top], [area.right(), area.bottom()]);
        let lanes = Lanes::of(plot);
        let scales = Scale::zoomed(domain::scales(plot, &lanes), view.zoom);
        let axes = Axes::fit(plot, scales, below_legend);
        let (frame, [x, y]) = (axes.frame, axes.scales);
        let chart = Self { plot: plot.clone(), frame, x, y, lanes };

        legend.draw([frame.left, area.top], area.right(), canvas);
        axes.draw_grid(canvas);
        Painter::new(&chart, canvas).draw(view.selected.as_deref());
        axes.draw(canvas);
        chart
    }

    fn pixel(&self, [x, y]: [f64; 2]) -> Point {
        [self.x.pixel(x), self.y.pixel(y)]
    }

    /// The scale that bars stand on, and the one that measures them.
    fn base_and_measure(&self) -> [&Scale; 2] {
        self.plot.orient([&self.x, &self.y])
    }

    /// The pixels that a line passes through; none if the marks are not a line.
    fn line(&self, marks: &Marks) -> Vec<Point> {
        let pixels = |x: &[f64], y: &[f64]| -> Vec<Point> {
            x.iter().zip(y).map(|(&x, &y)| self.pixel([x, y])).collect()
        };
        match marks {
            Marks::Line { x, y, .. } => pixels(x, y),
            Marks::Steps { x, y, .. } => stepped(&pixels(x, y)),
            _ => Vec::new(),
        }
    }

    /// For a point at infinity, which is put on the edge of the frame: the way out.
    fn off_scale(&self, marks: &Marks, mark: usize) -> Option<Point> {
        let (x, y) = marks.points()?;
        let side = |scale: &Scale, value: f64| {
            scale.is_infinite(value).then(|| if value > 0.0 { 1.0 } else { -1.0 })
        };
        side(&self.y, y[mark])
            .map(|up| [0.0, -up])
            .or(side(&self.x, x[mark]).map(|right| [right, 0.0]))
    }

    /// The index and pixel of each point in view; none if the marks are not points.
    fn points<'a>(&'a self, marks: &'a Marks) -> impl Iterator<Item = (usize, Point)> + 'a {
        let (x, y) = marks.points().unwrap_or_default();
        let shown = self.frame.grown(0.01);
        let pixels = x.iter().zip(y).map(|(&x, &y)| self.pixel([x, y]));
        pixels.enumerate().filter(move |(_, pixel)| shown.contains(*pixel))
    }
}

/// With a corner before each point, so that the line holds its height until it gets there.
fn stepped(points: &[Point]) -> Vec<Point> {
    let steps = points.windows(2).flat_map(|pair| [[pair[1][0], pair[0][1]], pair[1]]);
    points.first().copied().into_iter().chain(steps).collect()
}

impl Plot {
    fn has_upright_bars(&self) -> bool {
        self.y.names().is_none() || self.x.names().is_some()
    }

    /// Turns a pair for x and y into one for the base and the length of bars, or back.
    fn orient<T>(&self, [first, second]: [T; 2]) -> [T; 2] {
        if self.has_upright_bars() { [first, second] } else { [second, first] }
    }
}

impl Axis {
    fn names(&self) -> Option<&[String]> {
        match &self.scale {
            AxisScale::Categories(names) => Some(names),
            _ => None,
        }
    }

    fn is_log(&self) -> bool {
        matches!(self.scale, AxisScale::Log)
    }

    fn is_hidden(&self) -> bool {
        matches!(self.scale, AxisScale::Hidden)
    }

    /// A value as it is written beside a mark.
    fn describe(&self, value: f64) -> String {
        match &self.scale {
            AxisScale::Categories(names) => {
                names.get(value.round() as usize).cloned().unwrap_or_default()
            }
            AxisScale::Percent if value.is_finite() => crate::data::words::percent(value),
            _ => super::numerals::value(value),
        }
    }
}

impl Marks {
    fn points(&self) -> Option<(&[f64], &[f64])> {
        match self {
            Self::Points { x, y } | Self::Bubbles { x, y, .. } => Some((x, y)),
            _ => None,
        }
    }
}
