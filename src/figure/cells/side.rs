//! What belongs to the rows or to the columns of a heatmap: dendrogram, annotations and labels.

use super::image::cells_of_pixels;
use crate::figure::canvas::Canvas;
use crate::figure::font::{Align, Font, LABEL, SMALL};
use crate::figure::geometry::Point;
use crate::figure::legend::{Item, Swatch};
use crate::figure::palette::{Gradient, Paint, Palette};
use crate::figure::raster::{Raster, pixel};
use crate::figure::scale::{Extent, Scale};
use crate::figure::{Annotation, AnnotationValues, Color, Frame, Heatmap, Merge, Ramp, numerals};

const STRIP_DEPTH: f64 = 11.0;
const STRIP_PITCH: f64 = 13.0;
/// Between the cells and what stands around them.
const GAP: f64 = 4.0;
const SMALLEST_LABEL: f64 = 7.5;
/// A heatmap's natural size leaves room to label up to this many rows or columns.
const MOST_LABELLED: usize = 80;

/// How the labels of a side are set.
#[derive(Clone, Copy)]
pub struct Lettering {
    font: Font,
    /// Columns wide enough to hold their labels without turning them.
    along: bool,
}

pub struct Side<'a> {
    is_rows: bool,
    pub names: &'a [String],
    tree: &'a [Merge],
    annotations: &'a [Annotation],
    /// Each annotation takes its colours where the one before left off, so that none are confused.
    first_color: usize,
}

fn level_count(annotations: &[Annotation]) -> usize {
    let counts = annotations.iter().map(|annotation| match &annotation.values {
        AnnotationValues::Categories { levels, .. } => levels.len(),
        AnnotationValues::Numbers(_) => 0,
    });
    counts.sum()
}

fn gradient(numbers: &[f64], palette: &Palette) -> Gradient {
    palette.gradient_over(Ramp::Sequential, numbers.iter().copied())
}

impl<'a> Side<'a> {
    /// The columns, then the rows.
    pub fn both(heatmap: &'a Heatmap) -> [Self; 2] {
        let Heatmap {
            rows,
            columns,
            row_tree,
            column_tree,
            row_annotations,
            column_annotations,
            ..
        } = heatmap;
        let first_color = level_count(column_annotations);
        [
            Self {
                is_rows: false,
                names: columns,
                tree: column_tree,
                annotations: column_annotations,
                first_color: 0,
            },
            Self {
                is_rows: true,
                names: rows,
                tree: row_tree,
                annotations: row_annotations,
                first_color,
            },
        ]
    }

    pub fn place(&'a self, scale: Scale, frame: Frame) -> Placed<'a> {
        Placed { side: self, scale, frame }
    }

    pub fn natural_length(&self) -> f64 {
        let count = self.names.len() as f64;
        if self.names.len() > MOST_LABELLED {
            560.0
        } else {
            (26.0 * count).min(170.0 + 8.5 * count).max(60.0)
        }
    }

    pub fn natural_depth(&self, length: f64) -> f64 {
        let lettering = self.lettering(length / self.names.len() as f64);
        self.depth_before(600.0) + self.label_depth(lettering).clamp(40.0, 160.0)
    }

    /// None if rows or columns that lie `pitch` apart leave no room for labels.
    pub fn lettering(&self, pitch: f64) -> Option<Lettering> {
        (pitch >= SMALLEST_LABEL).then(|| {
            let font = Font { size: (pitch - 0.5).clamp(SMALLEST_LABEL, LABEL.size), bold: false };
            Lettering { font, along: !self.is_rows && font.widest(self.names) + 8.0 <= pitch }
        })
    }

    fn tree_depth(&self, room: f64) -> f64 {
        if self.tree.is_empty() { 0.0 } else { (0.1 * room).min(64.0) }
    }

    fn strips_depth(&self) -> f64 {
        self.annotations.len() as f64 * STRIP_PITCH + 2.0
    }

    /// What the dendrogram and the annotations take of the figure's width or height, `room`.
    pub fn depth_before(&self, room: f64) -> f64 {
        self.tree_depth(room) + self.strips_depth()
    }

    pub fn label_depth(&self, lettering: Option<Lettering>) -> f64 {
        lettering.map_or(0.0, |Lettering { font, along }| {
            GAP + 1.0
                + if along {
                    font.line_height()
                } else {
                    Font { bold: true, ..font }.widest(self.names)
                }
        })
    }

    pub fn strip_names_depth(&self, room: f64) -> f64 {
        let widths =
            self.annotations.iter().map(|annotation| SMALL.width(&annotation.name) + GAP + 1.0);
        widths.fold(0.0, f64::max).min(room)
    }

    fn level_paint(&self, annotation: usize, level: usize, palette: &Palette) -> Paint {
        palette.paint(&Color::group(
            self.first_color + level_count(&self.annotations[..annotation]) + level,
        ))
    }

    pub fn legend_items(&self, palette: &Palette) -> Vec<Vec<Item>> {
        let items = |(index, Annotation { name, values }): (usize, &Annotation)| match values {
            AnnotationValues::Numbers(numbers) => {
                vec![Item::ColorBar(name.clone(), gradient(numbers, palette))]
            }
            AnnotationValues::Categories { levels, codes } => {
                let entry =
                    |name: &str, paint| Item::Entry(name.into(), vec![(Swatch::Square, paint)]);
                let known = levels.iter().enumerate();
                let known =
                    known.map(|(level, name)| entry(name, self.level_paint(index, level, palette)));
                let missing = codes.contains(&None).then(|| entry("missing", palette.missing));
                [Item::Heading(name.clone())].into_iter().chain(known).chain(missing).collect()
            }
        };
        self.annotations.iter().enumerate().map(items).collect()
    }

    /// The annotations of one row or column.
    pub fn facts(&self, index: usize) -> impl Iterator<Item = (String, String)> {
        self.annotations.iter().map(move |Annotation { name, values }| {
            let text = match values {
                AnnotationValues::Numbers(numbers) => {
                    numbers.get(index).map(|&number| numerals::value(number))
                }
                AnnotationValues::Categories { levels, codes } => {
                    codes.get(index).and_then(|code| levels.get((*code)?)).cloned()
                }
            };
            (name.clone(), text.unwrap_or("missing".into()))
        })
    }
}

/// A side at its place. Positions are a pixel along it and a depth from where the cells begin:
/// negative towards the dendrogram, positive through the cells to the labels.
pub struct Placed<'a> {
    side: &'a Side<'a>,
    scale: Scale,
    frame: Frame,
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
            let paints: Vec<Paint> = match values {
                AnnotationValues::Numbers(numbers) => {
                    let gradient = gradient(numbers, &palette);
                    numbers.iter().map(|&number| gradient.paint(number)).collect()
                }
                AnnotationValues::Categories { codes, .. } => (codes.iter())
                    .map(|code| {
                        code.map_or(palette.missing, |level| {
                            side.level_paint(index, level, &palette)
                        })
                    })
                    .collect(),
            };
            let start = index as f64 * STRIP_PITCH - side.strips_depth() + 1.0;
            let mut raster =
                Raster::new(self.band(ends, [start, start + STRIP_DEPTH]), canvas.density);
            let (width, length) = (raster.size[0], raster.size[usize::from(side.is_rows)]);
            let cells = cells_of_pixels(&self.scale, ends[0], length, side.names.len());
            for (position, color) in raster.pixels.iter_mut().enumerate() {
                let cell =
                    cells[if side.is_rows { position / width } else { position % width }].start;
                *color = pixel(paints.get(cell).copied().unwrap_or(palette.missing));
            }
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
