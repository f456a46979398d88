//! Draws what stands along one side of a heatmap's cells.

use super::image::cells_of_pixels;
use super::side::{GAP, Lettering, STRIP_PITCH, Side, gradient};
use crate::figure::canvas::Canvas;
use crate::figure::font::{Align, Font, SMALL};
use crate::figure::geometry::Point;
use crate::figure::raster::{Raster, pixel};
use crate::figure::scale::{Extent, Scale};
use crate::figure::{Annotation, AnnotationValues, Frame};
use crate::math::raster::Pixel;

const STRIP_DEPTH: f64 = 11.0;

/// A side at its place. Positions are a pixel along it and a depth from where the cells begin:
/// negative towards the dendrogram, positive through the cells to the labels.
pub struct Placed<'a> {
    side: &'a Side<'a>,
    scale: Scale,
    frame: Frame,
}

impl<'a> Side<'a> {
    pub fn place(&'a self, scale: Scale, frame: Frame) -> Placed<'a> {
        Placed { side: self, scale, frame }
    }
}

impl Placed<'_> {
    fn point(&self, along: f64, depth: f64) -> Point {
        if self.side.is_rows {
            [self.frame.left + depth, along]
        } else {
            [along, self.frame.top + depth]
        }
    }

    fn cells_depth(&self) -> f64 {
        if self.side.is_rows { self.frame.width } else { self.frame.height }
    }

    fn band(&self, [first, last]: [f64; 2], [from, to]: [f64; 2]) -> Frame {
        Frame::between(self.point(first, from), self.point(last, to))
    }

    /// The visible part of one row or column, between two depths.
    fn slice(&self, index: usize, depths: [f64; 2]) -> Option<Frame> {
        let edges = [-0.5, 0.5].map(|offset| self.scale.pixel(index as f64 + offset));
        self.band(edges, depths).intersection(self.band(self.scale.pixels(), depths))
    }

    pub fn strips_at(&self, index: usize) -> Option<Frame> {
        self.slice(index, [-self.side.strips_depth(), 0.0])
            .filter(|_| !self.side.annotations.is_empty())
    }

    pub fn draw_rules(&self, canvas: &mut Canvas) {
        let edges = (1..self.side.names.len()).map(|index| index as f64 - 0.5);
        for along in edges.filter(|&edge| self.scale.shows(edge)).map(|edge| self.scale.pixel(edge))
        {
            let line = [self.point(along, 0.0), self.point(along, self.cells_depth())];
            canvas.line(&line, 0.6, canvas.palette.surface);
        }
    }

    pub fn draw_tree(&self, room: f64, canvas: &mut Canvas) {
        let (side, base) = (self.side, -self.side.strips_depth());
        let heights: Extent = side.tree.iter().map(|merge| merge.height).collect();
        let Some((_, highest)) = heights.ends() else { return };
        let reach = side.tree_depth(room) - 1.0;
        let shown = self.band(self.scale.pixels(), [base, base - reach - 1.0]);
        let width = (0.35 * self.scale.pitch()).clamp(0.5, 1.0);
        let mut nodes: Vec<(f64, f64)> =
            (0..side.names.len()).map(|leaf| (self.scale.pixel(leaf as f64), base)).collect();
        for merge in side.tree {
            let (Some(&left), Some(&right)) = (nodes.get(merge.left), nodes.get(merge.right))
            else {
                return;
            };
            let share = merge.height / highest;
            let depth = base - reach * if share > 0.0 { share.min(1.0) } else { 0.0 };
            nodes.push((left.0.midpoint(right.0), depth));
            let bracket = [left, (left.0, depth), (right.0, depth), right];
            for piece in shown.pieces(&bracket.map(|(along, depth)| self.point(along, depth))) {
                canvas.line(&piece, width, canvas.palette.soft_ink);
            }
        }
    }

    /// Their names follow the strips, within `room`.
    pub fn draw_strips(&self, room: f64, canvas: &mut Canvas) {
        let (side, palette, ends) = (self.side, canvas.palette, self.scale.pixels());
        for (index, Annotation { name, values }) in side.annotations.iter().enumerate() {
            let colors: Vec<Pixel> = match values {
                AnnotationValues::Numbers(numbers) => {
                    let gradient = gradient(numbers, &palette);
                    numbers.iter().map(|&number| gradient.color(number)).collect()
                }
                AnnotationValues::Categories { codes, .. } => {
                    let paint = |level| side.level_paint(index, level, &palette);
                    codes.iter().map(|code| pixel(code.map_or(palette.missing, paint))).collect()
                }
            };
            let start = index as f64 * STRIP_PITCH - side.strips_depth() + 1.0;
            let mut raster =
                Raster::new(self.band(ends, [start, start + STRIP_DEPTH]), canvas.density);
            let axis = usize::from(side.is_rows);
            let length = raster.image.size()[axis];
            let shown = cells_of_pixels(&self.scale, ends[0], length, side.names.len());
            let color = |cell| colors.get(cell).copied().unwrap_or(pixel(palette.missing));
            let stripes: Vec<Pixel> = shown.iter().map(|cells| color(cells.start)).collect();
            raster.image.stripes(axis, &stripes);
            canvas.image(&raster);
            let at = self.point(ends[1] + GAP, start + STRIP_DEPTH / 2.0);
            write_outward(&SMALL.shorten(name, room - GAP), at, side.is_rows, SMALL, canvas);
        }
    }

    /// Outlines the selected row or column, and writes any labels within `room`.
    pub fn draw_labels(
        &self,
        lettering: Option<Lettering>,
        room: f64,
        selected: Option<&str>,
        canvas: &mut Canvas,
    ) {
        let (names, [first, last], ink) =
            (self.side.names, self.scale.pixels(), canvas.palette.ink);
        for index in self.scale.categories(names.len()) {
            let (name, middle) = (&names[index], self.scale.pixel(index as f64));
            let bold = selected == Some(name);
            if bold && let Some(slice) = self.slice(index, [0.0, self.cells_depth()]) {
                canvas.outline(slice.grown(0.6), 1.2, ink);
            }
            let Some(Lettering { font, along }) = lettering else { continue };
            let (font, start) = (Font { bold, ..font }, self.cells_depth() + GAP);
            let breadth = if along { font.width(name) } else { 0.8 * font.size };
            if (middle - first).min(last - middle) < breadth / 2.0 {
                continue;
            }
            if along {
                canvas.text(
                    name,
                    self.point(middle, start + font.size / 2.0),
                    font.styled(ink, Align::Middle),
                );
            } else {
                let text = font.shorten(name, room - GAP);
                write_outward(&text, self.point(middle, start), !self.side.is_rows, font, canvas);
            }
        }
    }
}

/// Text that runs from a point to the right, or down.
fn write_outward(text: &str, at: Point, down: bool, font: Font, canvas: &mut Canvas) {
    let ink = canvas.palette.ink;
    if down {
        canvas.turned(90.0, at, |canvas| canvas.text(text, at, font.styled(ink, Align::End)));
    } else {
        canvas.text(text, at, font.styled(ink, Align::Start));
    }
}
