//! What belongs to the rows or to the columns of a heatmap: dendrogram, annotations and labels.

use crate::figure::font::{Font, LABEL, SMALL};
use crate::figure::legend::{Item, Swatch};
use crate::figure::palette::{Gradient, Paint, Palette};
use crate::figure::{Annotation, AnnotationValues, Color, Heatmap, Merge, Ramp, numerals};

pub const STRIP_PITCH: f64 = 13.0;
/// Between the cells and what stands around them.
pub const GAP: f64 = 4.0;
const SMALLEST_LABEL: f64 = 7.5;
/// A heatmap's natural size leaves room to label up to this many rows or columns.
const MOST_LABELLED: usize = 80;

/// How the labels of a side are set.
#[derive(Clone, Copy)]
pub struct Lettering {
    pub font: Font,
    /// Columns wide enough to hold their labels without turning them.
    pub along: bool,
}

pub struct Side<'a> {
    pub is_rows: bool,
    pub names: &'a [String],
    pub tree: &'a [Merge],
    pub annotations: &'a [Annotation],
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

pub fn gradient(numbers: &[f64], palette: &Palette) -> Gradient {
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

    pub fn tree_depth(&self, room: f64) -> f64 {
        if self.tree.is_empty() { 0.0 } else { (0.1 * room).min(64.0) }
    }

    pub fn strips_depth(&self) -> f64 {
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

    pub fn level_paint(&self, annotation: usize, level: usize, palette: &Palette) -> Paint {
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
