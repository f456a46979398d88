//! Draws the layers of a plot in order: as vectors, or into an image where they are dense.

use foldhash::HashSet;

use super::labels::Crowding;
use super::{Chart, key, stepped};
use crate::figure::canvas::Canvas;
use crate::figure::geometry::{Point, crisp, is_missing};
use crate::figure::palette::{Gradient, Paint, paint_at};
use crate::figure::raster::Raster;
use crate::figure::{Color, Frame, Layer, Marks, Stroke};

const MOST_VECTOR_POINTS: usize = 3000;
const MOST_VECTOR_SEGMENTS: usize = 3000;
const MOST_VECTOR_LINES: usize = 100;
/// How far marks on the edge of the frame may reach past it.
const OVERHANG: f64 = 6.0;

pub struct Painter<'a> {
    pub chart: &'a Chart,
    pub canvas: &'a mut Canvas,
    pub crowding: Crowding,
    gradient: Option<Gradient>,
    /// While this is open, points and lines go into it.
    raster: Option<Raster>,
    /// How many points are in view: all, and those that are not just context.
    point_counts: [usize; 2],
    line_count: usize,
}

impl<'a> Painter<'a> {
    pub fn new(chart: &'a Chart, canvas: &'a mut Canvas) -> Self {
        let (mut point_counts, mut line_count) = ([0, 0], 0);
        for layer in &chart.plot.layers {
            let count = chart.points(&layer.marks).count();
            point_counts[0] += count;
            point_counts[1] += if layer.color == Color::Muted { 0 } else { count };
            line_count +=
                usize::from(matches!(layer.marks, Marks::Line { .. } | Marks::Steps { .. }));
        }
        let gradient = key::gradient(&chart.plot, &canvas.palette);
        let crowding = Crowding::new(chart.frame);
        Self { chart, canvas, crowding, gradient, raster: None, point_counts, line_count }
    }

    pub fn draw(mut self, selected: Option<&str>) {
        let layers = &self.chart.plot.layers;
        // One image holds every dense layer, and lies where the first of them does.
        let mut imaged = false;
        for (index, layer) in layers.iter().enumerate() {
            if !self.is_dense(&layer.marks) {
                self.draw_layer(index);
            } else if !std::mem::replace(&mut imaged, true) {
                self.raster =
                    Some(Raster::new(self.chart.frame.grown(OVERHANG), self.canvas.density));
                for (index, layer) in layers.iter().enumerate().skip(index) {
                    if self.is_dense(&layer.marks) {
                        self.draw_layer(index);
                    }
                }
                self.raster.take().inspect(|raster| self.canvas.image(raster));
            }
        }
        self.draw_annotations(selected);
    }

    fn is_dense(&self, marks: &Marks) -> bool {
        match marks {
            Marks::Points { .. } | Marks::Bubbles { .. } => {
                self.point_counts[0] > MOST_VECTOR_POINTS
            }
            Marks::Line { stroke, .. } | Marks::Steps { stroke, .. } => {
                self.line_count > MOST_VECTOR_LINES
                    && matches!(stroke, Stroke::Thin | Stroke::Solid)
            }
            Marks::Segments { from, .. } => from.len() > MOST_VECTOR_SEGMENTS,
            _ => false,
        }
    }

    /// The colour of one mark of a layer.
    pub fn paint(&self, layer: &Layer, mark: usize) -> Paint {
        match (&layer.color, &self.gradient) {
            (Color::ByValue { values, .. }, Some(gradient)) => {
                paint_at(gradient, values.get(mark).copied().unwrap_or(f64::NAN))
            }
            (color, _) => self.canvas.palette.paint(color),
        }
    }

    fn draw_layer(&mut self, index: usize) {
        let chart = self.chart;
        let (layer, frame) = (&chart.plot.layers[index], chart.frame);
        let paint = self.paint(layer, 0);
        match &layer.marks {
            Marks::Points { .. } | Marks::Bubbles { .. } => self.draw_points(layer),
            Marks::Line { stroke, .. } | Marks::Steps { stroke, .. } => {
                // Among many lines, each is faint, so that where they run together shows.
                let among_many = matches!(stroke, Stroke::Thin | Stroke::Solid);
                let opacity = if among_many {
                    (4.0 / (self.line_count as f64).sqrt()).clamp(0.15, 1.0)
                } else {
                    1.0
                };
                self.draw_line(&chart.line(&layer.marks), *stroke, paint.mix(opacity));
            }
            Marks::Segments { from, to, stroke } => {
                for (mark, (&from, &to)) in from.iter().zip(to).enumerate() {
                    self.draw_line(
                        &[chart.pixel(from), chart.pixel(to)],
                        *stroke,
                        self.paint(layer, mark),
                    );
                }
            }
            Marks::VerticalRule(x) if chart.x.shows(*x) => {
                let x = crisp(chart.x.pixel(*x) - 0.01);
                self.draw_line(&[[x, frame.bottom()], [x, frame.top]], Stroke::Dashed, paint);
            }
            Marks::HorizontalRule(y) if chart.y.shows(*y) => {
                let y = crisp(chart.y.pixel(*y) + 0.01);
                self.draw_line(&[[frame.left, y], [frame.right(), y]], Stroke::Dashed, paint);
            }
            Marks::Band { x, low, high } => {
                self.draw_band(x, [low, high], <[Point]>::to_vec, paint)
            }
            Marks::StepBand { x, low, high } => self.draw_band(x, [low, high], stepped, paint),
            Marks::Ticks { x, y } => {
                let pixels = x.iter().zip(y).map(|(&x, &y)| chart.pixel([x, y]));
                let mut shown: Vec<Point> =
                    pixels.filter(|&at| frame.grown(0.01).contains(at)).collect();
                shown.dedup_by_key(|at| at.map(|pixel| (2.0 * pixel) as i64));
                for [x, y] in shown {
                    self.canvas.line(&[[x, y - 3.8], [x, y + 3.8]], 1.1, paint);
                }
            }
            Marks::Histogram { .. } | Marks::Bars { .. } => self.draw_bars(index),
            Marks::Intervals { .. } => self.draw_intervals(index),
            Marks::Box { .. } => self.draw_box(index),
            _ => {}
        }
    }

    /// The radius and opacity of points: smaller and fainter the more they crowd the frame.
    pub fn point_style(&self, color: &Color) -> (f64, f64) {
        let [all, coloured] = self.point_counts;
        let count = if *color == Color::Muted { all } else { coloured.max(all / 8) };
        let crowd =
            count.max(1) as f64 * 150_000.0 / (self.chart.frame.width * self.chart.frame.height);
        ((8.0 * crowd.powf(-0.175)).clamp(1.1, 4.5), (1.35 * crowd.powf(-0.09)).clamp(0.45, 0.9))
    }

    fn draw_points(&mut self, layer: &Layer) {
        let (radius, opacity) = self.point_style(&layer.color);
        let largest = key::bubble_sizes(&self.chart.plot).map_or(1.0, |(_, largest)| largest);
        // Where triangles already stand for infinite values, so that thousands are not piled up.
        let mut arrows = HashSet::default();
        let by_value = matches!(layer.color, Color::ByValue { .. });
        for (mark, centre) in self.chart.points(&layer.marks) {
            let radius = match &layer.marks {
                Marks::Bubbles { size, .. } => {
                    key::bubble_radius(size.get(mark).copied().unwrap_or(0.0), largest)
                }
                _ => radius,
            };
            let paint = self.paint(layer, mark);
            self.crowding.add(centre);
            if let Some(outward) = self.chart.off_scale(&layer.marks, mark) {
                if arrows.insert(centre.map(|pixel| pixel as i32)) {
                    let (reach, [across, down]) = (radius.max(2.5) + 1.0, outward);
                    let corner = |ahead: f64, aside: f64| {
                        [
                            centre[0] + reach * (ahead * across - aside * down),
                            centre[1] + reach * (ahead * down + aside * across),
                        ]
                    };
                    self.canvas
                        .polygon(&[corner(1.0, 0.0), corner(-0.7, 1.0), corner(-0.7, -1.0)], paint);
                }
                continue;
            }
            match &mut self.raster {
                Some(raster) => raster.dot(centre, radius, paint.mix(opacity)),
                None if by_value => {
                    // The pale colours of a gradient need an edge to stand out from the surface.
                    self.canvas.dot(centre, radius, paint);
                    self.canvas.ring(centre, radius, 0.6, self.canvas.palette.ink.mix(0.35));
                }
                None => self.canvas.dot(centre, radius, paint.mix(opacity)),
            }
        }
    }

    pub fn draw_line(&mut self, line: &[Point], stroke: Stroke, paint: Paint) {
        let shown = self.chart.frame.grown(0.6);
        if let Some(raster) = &mut self.raster {
            for [from, to] in line.windows(2).filter_map(|pair| shown.clip(pair[0], pair[1])) {
                raster.segment(from, to, stroke.width(), paint);
                self.crowding.add(from);
            }
            return;
        }
        for piece in shown.pieces(line) {
            self.crowding.add_line(&piece);
            stroke.apply(self.canvas, |canvas| canvas.line(&piece, stroke.width(), paint));
        }
    }

    fn draw_band(
        &mut self,
        x: &[f64],
        [low, high]: [&[f64]; 2],
        shape: fn(&[Point]) -> Vec<Point>,
        paint: Paint,
    ) {
        let edge = |y: &[f64]| {
            shape(&x.iter().zip(y).map(|(&x, &y)| self.chart.pixel([x, y])).collect::<Vec<_>>())
        };
        let rungs: Vec<(Point, Point)> = edge(low).into_iter().zip(edge(high)).collect();
        for run in rungs.split(|&(low, high)| is_missing(low) || is_missing(high)) {
            let (lower, upper) = (run.iter().map(|rung| rung.0), run.iter().map(|rung| rung.1));
            let outline: Vec<Point> = lower.chain(upper.rev()).collect();
            outline.iter().for_each(|&corner| self.crowding.add(corner));
            if run.len() > 1 {
                let paint = paint.mix(key::BAND_OPACITY);
                self.canvas.clipped(self.chart.frame, |canvas| canvas.polygon(&outline, paint));
            }
        }
    }

    /// Singles out the marks that have this label, and gives the bounds of the first point.
    pub fn draw_selection(&mut self, selected: &str) -> Option<Frame> {
        let (chart, palette) = (self.chart, self.canvas.palette);
        let mut first = None;
        for (index, layer) in chart.plot.layers.iter().enumerate() {
            let is_selected = |mark: usize| layer.labels.get(mark) == Some(selected);
            let radius = self.point_style(&layer.color).0.max(3.0);
            for (mark, centre) in chart.points(&layer.marks).filter(|(mark, _)| is_selected(*mark))
            {
                let ring =
                    if matches!(layer.marks, Marks::Bubbles { .. }) { 11.0 } else { radius + 3.0 };
                self.canvas.ring(centre, ring - 1.0, 4.0, palette.surface);
                self.canvas.dot(centre, radius, self.paint(layer, mark));
                self.canvas.ring(centre, ring, 1.6, palette.ink);
                first.get_or_insert(Frame::around(centre, ring));
            }
            if is_selected(0) {
                self.draw_line(&chart.line(&layer.marks), Stroke::Bold, palette.ink);
            }
            for (_, bounds) in
                chart.blocks(index).into_iter().filter(|(mark, _)| is_selected(*mark))
            {
                self.canvas.outline(bounds, 1.6, palette.ink);
            }
        }
        first
    }
}
