//! Text inside the frame, put where it covers least.

use super::layers::Painter;
use crate::figure::font::{Align, Font, HEADING, LABEL, SMALL};
use crate::figure::geometry::{Point, along, distance};
use crate::figure::palette::Paint;
use crate::figure::{Color, Frame, Marks, Plot};

/// The side of the squares in which crowding is recorded, in pixels.
const SQUARE: f64 = 4.0;
/// More than could ever be read, and few enough to place at once.
const MOST_LABELS: usize = 300;
/// Where a label may lie from its point, best first.
const DIRECTIONS: [Point; 8] = [
    [1.0, 0.0],
    [-1.0, 0.0],
    [0.0, -1.0],
    [0.0, 1.0],
    [0.7, -0.7],
    [-0.7, -0.7],
    [0.7, 0.7],
    [-0.7, 0.7],
];

/// Which parts of the frame have marks in them.
pub struct Crowding {
    frame: Frame,
    columns: usize,
    taken: Vec<bool>,
}

impl Crowding {
    pub fn new(frame: Frame) -> Self {
        let [columns, rows] = [frame.width, frame.height].map(|side| (side / SQUARE) as usize + 1);
        Self { frame, columns, taken: vec![false; columns * rows] }
    }

    fn square(&self, point: Point) -> [usize; 2] {
        let [x, y] = self.frame.nearest_to(point);
        let column = ((x - self.frame.left) / SQUARE) as usize;
        [column, ((y - self.frame.top) / SQUARE) as usize]
    }

    fn squares(&self, block: Frame) -> impl Iterator<Item = usize> + use<> {
        let [left, top] = self.square([block.left, block.top]);
        let ([right, bottom], columns) =
            (self.square([block.right(), block.bottom()]), self.columns);
        (top..=bottom).flat_map(move |row| row * columns + left..=row * columns + right)
    }

    pub fn add(&mut self, point: Point) {
        let [column, row] = self.square(point);
        self.taken[row * self.columns + column] = true;
    }

    pub fn add_line(&mut self, line: &[Point]) {
        for pair in line.windows(2) {
            let steps = (distance(pair[0], pair[1]) / SQUARE) as usize + 1;
            (0..steps)
                .for_each(|step| self.add(along(pair[0], pair[1], step as f64 / steps as f64)));
        }
    }

    pub fn add_block(&mut self, block: Frame) {
        self.squares(block).for_each(|square| self.taken[square] = true);
    }

    fn within(&self, block: Frame) -> usize {
        self.squares(block).filter(|&square| self.taken[square]).count()
    }
}

/// What a new label must keep clear of.
#[derive(Default)]
struct Obstacles {
    texts: Vec<Frame>,
    /// The points that have labels.
    anchors: Vec<Frame>,
    leaders: Vec<[Point; 2]>,
}

impl Painter<'_> {
    /// Draws the selection, then notes and labels, which lie on top of all marks.
    pub(super) fn draw_annotations(&mut self, selected: Option<&str>) {
        let (chart, ink) = (self.chart, self.canvas.palette.ink);
        let mut obstacles = Obstacles::default();
        let mut labels: Vec<(&str, Frame, Font, Paint)> = Vec::new();
        if let Some(selected) = selected {
            let name = shown_name(&chart.plot, selected);
            labels.extend(self.draw_selection(selected).map(|ring| (name, ring, HEADING, ink)));
        }
        let named = labels.first().map(|label| label.0);
        let radius = self.point_style(&Color::Ink).0;
        for layer in &chart.plot.layers {
            let paint = if layer.color == Color::Muted {
                self.canvas.palette.soft_ink
            } else {
                self.paint(layer, 0)
            };
            match &layer.marks {
                Marks::Note(note) => obstacles.texts.extend(self.draw_note(note, paint)),
                Marks::Text { x, y, text } => {
                    let placed = x.iter().zip(y).map(|(&x, &y)| chart.pixel([x, y])).zip(text);
                    let shown = placed.filter(|(at, text)| {
                        chart.frame.grown(0.01).contains(*at) && named != Some(text)
                    });
                    labels.extend(shown.map(|(at, text)| {
                        (text.as_str(), Frame::around(at, radius), SMALL, paint)
                    }));
                }
                _ => {}
            }
        }
        labels.truncate(MOST_LABELS);
        obstacles.anchors = labels.iter().map(|label| label.1).collect();
        for (text, anchor, font, paint) in labels {
            let text = font.shorten(text, (0.5 * chart.frame.width).min(220.0));
            let Some(bounds) = self.place([font.width(&text), font.size], anchor, &obstacles)
            else {
                continue;
            };
            if let Some(leader) = leader(anchor, bounds) {
                self.canvas.line(&leader, 0.7, self.canvas.palette.axis);
                obstacles.leaders.push(leader);
            }
            self.canvas.haloed_text(&text, bounds.centre(), font.styled(paint, Align::Middle));
            obstacles.texts.push(bounds);
        }
    }

    fn place(
        &self,
        [width, height]: [f64; 2],
        anchor: Frame,
        obstacles: &Obstacles,
    ) -> Option<Frame> {
        let [x, y] = anchor.centre();
        let candidates = [2.5, 12.0, 24.0, 40.0].into_iter().flat_map(|gap| {
            DIRECTIONS.map(|[across, down]| {
                let away = anchor.width / 2.0 + gap;
                let side = |direction: f64, size: f64| {
                    direction * away + (direction.round() - 1.0) * size / 2.0
                };
                (
                    gap,
                    Frame {
                        left: x + side(across, width),
                        top: y + side(down, height),
                        width,
                        height,
                    },
                )
            })
        });
        let is_free = |&(_, bounds): &(f64, Frame)| {
            let crosses = |[from, to]: [Point; 2], text: Frame| text.clip(from, to).is_some();
            self.chart.frame.grown(1.0).encloses(bounds)
                && obstacles.texts.iter().all(|text| text.intersection(bounds.grown(1.5)).is_none())
                && obstacles
                    .anchors
                    .iter()
                    .all(|point| point.intersection(bounds.grown(-0.5)).is_none())
                && !obstacles.leaders.iter().any(|&leader| crosses(leader, bounds))
                && !leader(anchor, bounds)
                    .is_some_and(|line| obstacles.texts.iter().any(|&text| crosses(line, text)))
        };
        let cost =
            |&(gap, bounds): &(f64, Frame)| 2 * self.crowding.within(bounds) + (gap / 2.0) as usize;
        candidates.filter(is_free).min_by_key(cost).map(|(_, bounds)| bounds)
    }

    fn draw_note(&mut self, note: &str, paint: Paint) -> Option<Frame> {
        let inner = self.chart.frame.grown(-8.0);
        let lines: Vec<String> =
            note.lines().flat_map(|line| SMALL.wrap(line, inner.width, 3)).collect();
        let font = if LABEL.widest(&lines) < 0.55 * inner.width { LABEL } else { SMALL };
        let (width, height) = (font.widest(&lines), lines.len() as f64 * font.line_height());
        let (right, bottom) = (inner.right() - width, inner.bottom() - height);
        let corners =
            [[right, inner.top], [inner.left, bottom], [inner.left, inner.top], [right, bottom]];
        let bounds = (corners.into_iter().map(|[left, top]| Frame { left, top, width, height }))
            .filter(|_| height <= inner.height)
            .min_by_key(|bounds| self.crowding.within(bounds.grown(3.0)))?;
        let (x, align) = if bounds.left == inner.left {
            (inner.left, Align::Start)
        } else {
            (inner.right(), Align::End)
        };
        self.canvas.rectangle(bounds.grown(2.0), self.canvas.palette.surface.mix(0.75));
        self.canvas.lines(&lines, [x, bounds.centre()[1]], font.styled(paint, align));
        self.crowding.add_block(bounds);
        Some(bounds)
    }
}

/// The text that shares a mark's label, such as the symbol for a gene's id, or else the label.
fn shown_name<'a>(plot: &'a Plot, label: &'a str) -> &'a str {
    let text = plot.layers.iter().find_map(|layer| match &layer.marks {
        Marks::Text { text, .. } => text.get(layer.labels.iter().position(|own| own == label)?),
        _ => None,
    });
    text.map_or(label, String::as_str)
}

/// The line from a point to a label that lies too far off to be plainly its own.
fn leader(anchor: Frame, label: Frame) -> Option<[Point; 2]> {
    let (centre, radius) = (anchor.centre(), anchor.width / 2.0);
    let end = label.grown(1.0).nearest_to(centre);
    let length = distance(centre, end);
    (length > radius + 6.0).then(|| [along(centre, end, radius / length), end])
}
