//! Drawing in CSS pixels through plotters' SVG backend.
//!
//! plotters' own fonts ask the browser's `window` for the size of a text, which panics in a worker.
//! None is ever made: the backend is only given our [`TextStyle`], which measures itself.

use std::convert::Infallible;

use plotters::backend::SVGBackend;
use plotters::style::{RGBAColor, ShapeStyle};
use plotters_backend::text_anchor::{HPos, Pos, VPos};
use plotters_backend::{
    BackendCoord, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontFamily, FontStyle,
};

use super::font::{self, Align, TextStyle};
use super::geometry::Point;
use super::palette::{Gradient, Paint, Palette, hex};
use super::raster::Raster;
use super::{Frame, Stroke, View};

/// plotters has whole coordinates only, so we draw this much larger and shrink by the `viewBox`.
const ENLARGEMENT: f64 = 10.0;

pub struct Canvas {
    svg: String,
    scratch: String,
    pub palette: Palette,
    /// Pixels of an embedded image to a CSS pixel.
    pub density: f64,
}

type Drawn = Result<(), DrawingErrorKind<std::io::Error>>;

fn enlarged(length: f64) -> i32 {
    (length.clamp(-1e6, 1e6) * ENLARGEMENT).round() as i32
}

fn position([x, y]: Point) -> BackendCoord {
    (enlarged(x), enlarged(y))
}

fn stroke(paint: Paint, width: f64) -> ShapeStyle {
    let ((red, green, blue), opacity) = (paint.rgb, (paint.alpha * 100.0).round() / 100.0);
    let color = RGBAColor(red, green, blue, opacity);
    ShapeStyle { color, filled: false, stroke_width: enlarged(width) as u32 }
}

fn placement(frame: Frame) -> String {
    let [x, y, width, height] = [frame.left, frame.top, frame.width, frame.height].map(enlarged);
    format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#)
}

impl Canvas {
    /// Also gives the area that the margins and the title leave.
    pub fn new(title: &str, view: &View) -> (Self, Frame) {
        let (width, height) = (f64::from(view.width.max(1)), f64::from(view.height.max(1)));
        let (across, down) = position([width, height]);
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {across} {down}\" \
             stroke-linejoin=\"round\">\n"
        );
        let palette = Palette::of(view.theme);
        // Print wants at least 300 dpi, which is 3.125; twice the size suits the best screens.
        let density = if view.standalone { 4.0 } else { 2.0 };
        let mut canvas = Self { svg, scratch: String::new(), palette, density };
        let margin = if view.standalone { 12.0 } else { 3.0 };
        let mut top = margin;
        if view.standalone {
            canvas.rectangle(Frame::between([0.0, 0.0], [width, height]), palette.surface);
            let lines = font::TITLE.wrap(title, width - 2.0 * margin, 2);
            let style = font::TITLE.styled(palette.ink, Align::Start);
            let block = lines.len() as f64 * font::TITLE.line_height();
            canvas.lines(&lines, [margin, top + block / 2.0], style);
            top += block + 6.0;
        }
        (canvas, Frame::snapped([margin, top], [width - margin, height - margin]))
    }

    pub fn finish(self) -> String {
        self.svg + "</svg>\n"
    }

    /// The element that plotters writes, without its document: ours also needs clipping, dashes,
    /// slanted text and images, which the backend lacks.
    fn element(scratch: &mut String, draw: impl FnOnce(&mut SVGBackend) -> Drawn) -> &str {
        scratch.clear();
        draw(&mut SVGBackend::with_string(scratch, (0, 0))).expect("a string takes any drawing");
        let (_, content) = scratch.split_once('\n').unwrap_or_default();
        content.trim_end_matches("</svg>\n")
    }

    fn add(&mut self, draw: impl FnOnce(&mut SVGBackend) -> Drawn) {
        self.svg += Self::element(&mut self.scratch, draw);
    }

    fn group(&mut self, attributes: &str, draw: impl FnOnce(&mut Self)) {
        self.svg += &format!("<g {attributes}>\n");
        draw(self);
        self.svg += "</g>\n";
    }

    pub fn clipped(&mut self, frame: Frame, draw: impl FnOnce(&mut Self)) {
        // Named after its shape, so that figures pasted into one document cannot disagree on an id.
        let placement = placement(frame);
        let id = placement.replace(['"', '=', ' '], "");
        let definition = format!("<clipPath id=\"{id}\"><rect {placement}/></clipPath>\n");
        if !self.svg.contains(&definition) {
            self.svg += &definition;
        }
        self.group(&format!("clip-path=\"url(#{id})\""), draw);
    }

    pub fn line(&mut self, points: &[Point], width: f64, paint: Paint) {
        self.add(|svg| svg.draw_path(points.iter().copied().map(position), &stroke(paint, width)));
    }

    pub fn polygon(&mut self, points: &[Point], paint: Paint) {
        self.add(|svg| svg.fill_polygon(points.iter().copied().map(position), &stroke(paint, 0.0)));
    }

    pub fn rectangle(&mut self, frame: Frame, paint: Paint) {
        let (first, last) =
            (position([frame.left, frame.top]), position([frame.right(), frame.bottom()]));
        self.add(|svg| svg.draw_rect(first, last, &stroke(paint, 0.0), true));
    }

    pub fn outline(&mut self, frame: Frame, width: f64, paint: Paint) {
        let (left, top, right, bottom) = (frame.left, frame.top, frame.right(), frame.bottom());
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
        self.line(&[&corners[..], &corners[..2]].concat(), width, paint);
    }

    pub fn dot(&mut self, centre: Point, radius: f64, paint: Paint) {
        let radius = enlarged(radius) as u32;
        self.add(|svg| svg.draw_circle(position(centre), radius, &stroke(paint, 0.0), true));
    }

    pub fn ring(&mut self, centre: Point, radius: f64, width: f64, paint: Paint) {
        let radius = enlarged(radius) as u32;
        self.add(|svg| svg.draw_circle(position(centre), radius, &stroke(paint, width), false));
    }

    pub fn image(&mut self, raster: &Raster) {
        self.svg += &format!("<image {} preserveAspectRatio=\"none\" ", placement(raster.frame));
        self.svg += "xlink:href=\"data:image/png;base64,";
        raster.append_as_base64_png(&mut self.svg);
        self.svg += "\"/>\n";
    }

    pub fn gradient(&mut self, frame: Frame, gradient: &Gradient) {
        let id = format!("ramp{}{:x}", self.svg.len(), gradient.stops[0]);
        self.svg += &format!("<linearGradient id=\"{id}\">");
        for stop in 0..gradient.stops.len() {
            let offset = stop as f64 / (gradient.stops.len() - 1) as f64;
            let color = format!("#{:06x}", gradient.stops[stop]);
            self.svg += &format!("<stop offset=\"{offset:.3}\" stop-color=\"{color}\"/>");
        }
        self.svg += &format!("</linearGradient><rect {} fill=\"url(#{id})\"/>\n", placement(frame));
    }

    pub fn text(&mut self, text: &str, [x, y]: Point, style: TextStyle) {
        // XML cannot hold these characters even when they are escaped.
        let text =
            text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
        if text.trim().is_empty() {
            return;
        }
        // plotters sets the baseline 0.76 em below the position; a capital is 0.72 em high.
        let top = position([x, y - 0.4 * style.font.size]);
        let element = Self::element(&mut self.scratch, |svg| svg.draw_text(&text, &style, top));
        let (tag, rest) = element.split_once('\n').unwrap_or_default();
        self.svg += tag;
        append_with_scripts(&mut self.svg, rest.trim_end_matches("\n</text>\n"), style.font.size);
        self.svg += "</text>\n";
    }

    /// Lines of text, with the middle of the block at `y`.
    pub fn lines(&mut self, lines: &[String], [x, y]: Point, style: TextStyle) {
        for (index, line) in lines.iter().enumerate() {
            let offset = index as f64 - (lines.len() - 1) as f64 / 2.0;
            self.text(line, [x, y + offset * style.font.line_height()], style);
        }
    }

    /// Turns what is drawn anticlockwise about a point.
    pub fn turned(&mut self, degrees: f64, about: Point, draw: impl FnOnce(&mut Self)) {
        let (x, y) = position(about);
        self.group(&format!("transform=\"rotate({} {x} {y})\"", -degrees), draw);
    }

    /// Text that stays legible over marks. The halo is a second copy, since drawing programs
    /// ignore `paint-order`.
    pub fn haloed_text(&mut self, text: &str, at: Point, style: TextStyle) {
        let (paint, width) = (self.palette.surface, enlarged(3.0));
        let halo = format!("stroke=\"{}\" stroke-width=\"{width}\" opacity=\"0.85\"", hex(paint));
        self.group(&halo, |canvas| canvas.text(text, at, TextStyle { paint, ..style }));
        self.text(text, at, style);
    }
}

impl Stroke {
    pub(super) fn width(self) -> f64 {
        match self {
            Self::Solid => 1.8,
            Self::Bold => 2.6,
            Self::Thin => 1.0,
            Self::Dashed => 1.2,
        }
    }

    /// Dashes the lines that are drawn, if this stroke asks for it.
    pub(super) fn apply(self, canvas: &mut Canvas, draw: impl FnOnce(&mut Canvas)) {
        if self == Self::Dashed {
            canvas
                .group(&format!("stroke-dasharray=\"{} {}\"", enlarged(5.0), enlarged(3.5)), draw);
        } else {
            draw(canvas);
        }
    }
}

fn append_with_scripts(svg: &mut String, text: &str, size: f64) {
    let (mut level, mut open) = (0.0, false);
    for character in text.chars() {
        let (mut plain, drop) = font::script(character).unwrap_or((character, 0.0));
        if drop != level {
            let shift = enlarged((drop - level) * size);
            let size = enlarged(size * if drop == 0.0 { 1.0 } else { font::SCRIPT_SIZE });
            let close = if open { "</tspan>" } else { "" };
            *svg += &format!("{close}<tspan dy=\"{shift}\" font-size=\"{size}\">");
            (level, open) = (drop, true);
            // Some programs drop an ordinary space at the start of a span.
            if plain == ' ' {
                plain = '\u{a0}';
            }
        }
        svg.push(plain);
    }
    if open {
        *svg += "</tspan>";
    }
}

impl BackendTextStyle for TextStyle {
    type FontError = Infallible;

    fn color(&self) -> Paint {
        self.paint
    }

    /// The backend divides by 1.24.
    fn size(&self) -> f64 {
        1.24 * f64::from(enlarged(self.font.size))
    }

    fn style(&self) -> FontStyle {
        if self.font.bold { FontStyle::Bold } else { FontStyle::Normal }
    }

    fn anchor(&self) -> Pos {
        let horizontal = match self.align {
            Align::Start => HPos::Left,
            Align::Middle => HPos::Center,
            Align::End => HPos::Right,
        };
        Pos::new(horizontal, VPos::Top)
    }

    fn family(&self) -> FontFamily<'_> {
        FontFamily::Name("Helvetica, Arial, sans-serif")
    }

    fn layout_box(&self, text: &str) -> Result<(BackendCoord, BackendCoord), Infallible> {
        Ok(((0, 0), position([self.font.width(text), self.font.size])))
    }

    /// Only bitmap backends ask for the pixels of a text.
    fn draw<E, Plot: FnMut(i32, i32, Paint) -> Result<(), E>>(
        &self,
        _: &str,
        _: BackendCoord,
        _: Plot,
    ) -> Result<Result<(), E>, Infallible> {
        Ok(Ok(()))
    }
}
