//! Legends and colour bars. They flow in rows beside the plot, so they never cover data.

use super::canvas::Canvas;
use super::font::{Align, HEADING, LABEL, SMALL};
use super::geometry::Point;
use super::numerals::{self, Tick};
use super::palette::{Gradient, Paint};
use super::{Frame, Stroke};

const ROW_HEIGHT: f64 = 18.0;
const ENTRY_GAP: f64 = 13.0;
const KEY_GAP: f64 = 11.0;
const WIDEST_STACK: f64 = 180.0;
const BAR_WIDTH: f64 = 120.0;
/// What the ticks of a colour bar add to its row.
const BAR_TICKS_HEIGHT: f64 = 12.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Swatch {
    /// With its radius.
    Dot(f64),
    Square,
    Line(Stroke),
    Tick,
}

/// One thing that a legend explains. Layers that share it lay their swatches over each other.
pub enum Item {
    Heading(String),
    Entry(String, Vec<(Swatch, Paint)>),
    /// With its title.
    ColorBar(String, Gradient),
}

pub struct Legend {
    /// Each with the left end and the middle of its line, from the legend's corner.
    items: Vec<(Item, Point)>,
    pub height: f64,
}

impl Swatch {
    fn width(self) -> f64 {
        match self {
            Self::Dot(radius) => 2.0 * radius,
            Self::Square => 11.0,
            Self::Line(_) => 22.0,
            Self::Tick => 4.0,
        }
    }

    fn draw(self, [x, y]: Point, paint: Paint, canvas: &mut Canvas) {
        let reach = self.width() / 2.0;
        match self {
            Self::Dot(radius) => canvas.dot([x, y], radius, paint),
            Self::Square => canvas.rectangle(Frame::around([x, y], reach), paint),
            Self::Tick => canvas.line(&[[x, y - 4.0], [x, y + 4.0]], 1.1, paint),
            Self::Line(stroke) => stroke.apply(canvas, |canvas| {
                canvas.line(&[[x - reach, y], [x + reach, y]], stroke.width().max(1.5), paint);
            }),
        }
    }
}

fn swatch_width(swatches: &[(Swatch, Paint)]) -> f64 {
    swatches.iter().map(|(swatch, _)| swatch.width() + 5.0).fold(0.0, f64::max)
}

fn title_width(title: &str) -> f64 {
    if title.is_empty() { 0.0 } else { HEADING.width(title) + 9.0 }
}

impl Item {
    fn width(&self) -> f64 {
        match self {
            Self::Heading(text) => HEADING.width(text) - 4.0,
            Self::Entry(text, swatches) => swatch_width(swatches) + LABEL.width(text),
            Self::ColorBar(title, _) => title_width(title) + BAR_WIDTH,
        }
    }

    fn shorten(&mut self, room: f64) {
        let excess = self.width() + 4.0 - room;
        let (text, font) = match self {
            Self::Heading(text) | Self::ColorBar(text, _) => (text, HEADING),
            Self::Entry(text, _) => (text, LABEL),
        };
        *text = font.shorten(text, font.width(text) - excess);
    }

    fn draw(&self, [x, y]: Point, canvas: &mut Canvas) {
        let ink = canvas.palette.ink;
        match self {
            Self::Heading(text) => canvas.text(text, [x, y], HEADING.styled(ink, Align::Start)),
            Self::Entry(text, swatches) => {
                let width = swatch_width(swatches);
                for &(swatch, paint) in swatches {
                    swatch.draw([x + (width - 5.0) / 2.0, y], paint, canvas);
                }
                canvas.text(text, [x + width, y], LABEL.styled(ink, Align::Start));
            }
            Self::ColorBar(title, gradient) => {
                canvas.text(title, [x, y], HEADING.styled(ink, Align::Start));
                let left = x + title_width(title);
                let bar = Frame { left, top: y - 5.0, width: BAR_WIDTH, height: 9.0 };
                draw_color_bar(bar, gradient, canvas);
            }
        }
    }
}

fn draw_color_bar(bar: Frame, gradient: &Gradient, canvas: &mut Canvas) {
    canvas.gradient(bar, gradient);
    let (low, high) = gradient.range;
    let fits = |ticks: &Vec<Tick>| {
        let width = SMALL.widest(ticks.iter().map(|tick| &tick.label));
        ticks.len() >= 2 && ticks.len() as f64 * (width + 9.0) <= bar.width
    };
    let ticks = (2..=4).rev().map(|count| numerals::round_ticks(low, high, count, 0.0)).find(fits);
    let ends = || [low, high].map(|value| Tick { value, label: numerals::value(value) }).into();
    let mut ticks = ticks.unwrap_or_else(ends);
    ticks.dedup_by_key(|tick| tick.value);
    for Tick { value, label } in ticks {
        let x = bar.left + bar.width * gradient.share(value);
        canvas.line(&[[x, bar.bottom()], [x, bar.bottom() + 2.5]], 0.8, canvas.palette.axis);
        let reach = SMALL.width(&label) / 2.0 - 3.0;
        let at = [x.max(bar.left + reach).min(bar.right() - reach), bar.bottom() + 9.0];
        canvas.text(&label, at, SMALL.styled(canvas.palette.soft_ink, Align::Middle));
    }
}

impl Legend {
    /// Lays out groups of items. Where they would be too high, the longest groups are cut short.
    pub fn new(mut groups: Vec<Vec<Item>>, width: f64, most_height: f64) -> Self {
        groups.retain(|group| !group.is_empty());
        groups.iter_mut().flatten().for_each(|item| item.shorten(width));
        let widths: Vec<Vec<f64>> =
            groups.iter().map(|group| group.iter().map(Item::width).collect()).collect();
        let more = |hidden: usize| Item::Entry(format!("and {hidden} more"), Vec::new());
        let flow = |most: usize| {
            let mut flow = Flow { width, ..Flow::default() };
            for (group, widths) in groups.iter().zip(&widths) {
                let mut shown = widths[..most.min(widths.len())].to_vec();
                shown.extend((widths.len() > most).then(|| more(widths.len() - most).width()));
                flow.add(&shown, matches!(group[0], Item::ColorBar(..)));
            }
            flow
        };
        let longest = groups.iter().map(Vec::len).max().unwrap_or(0).min(100);
        let most = (4..=longest).rev().find(|&most| flow(most).height <= most_height).unwrap_or(4);
        let Flow { positions, height, .. } = flow(most);
        let items = groups.into_iter().flat_map(|group| {
            let rest = (group.len() > most).then(|| more(group.len() - most));
            group.into_iter().take(most).chain(rest)
        });
        Self { items: items.zip(positions).collect(), height }
    }

    /// Lays out the groups in one column, a row for each item.
    pub fn stacked(groups: Vec<Vec<Item>>) -> Self {
        let (mut items, mut height) = (Vec::new(), 0.0);
        for group in groups {
            for item in group {
                let rows = match item {
                    Item::ColorBar(title, gradient) => vec![
                        (Item::Heading(title), ROW_HEIGHT),
                        (Item::ColorBar(String::new(), gradient), ROW_HEIGHT + BAR_TICKS_HEIGHT),
                    ],
                    item => vec![(item, ROW_HEIGHT)],
                };
                for (mut item, row_height) in rows {
                    item.shorten(WIDEST_STACK);
                    items.push((item, [0.0, height + ROW_HEIGHT / 2.0]));
                    height += row_height - 2.0;
                }
            }
            height += KEY_GAP;
        }
        Self { items, height: height - KEY_GAP + 2.0 }
    }

    pub fn width(&self) -> f64 {
        self.items.iter().map(|(item, at)| at[0] + item.width() + 4.0).fold(0.0, f64::max)
    }

    /// Draws it from `left`, or as near to that as lets it end by `right`.
    pub fn draw(&self, [left, top]: Point, right: f64, canvas: &mut Canvas) {
        let left = left.min(right - self.width());
        for (item, [x, y]) in &self.items {
            item.draw([left + x, top + y], canvas);
        }
    }
}

#[derive(Default)]
struct Flow {
    width: f64,
    next: Point,
    height: f64,
    positions: Vec<Point>,
}

impl Flow {
    fn add(&mut self, widths: &[f64], is_color_bar: bool) {
        // A group shares a row only if all of it fits there.
        self.make_room(widths.iter().map(|width| width + ENTRY_GAP).sum::<f64>() - ENTRY_GAP);
        let height = ROW_HEIGHT + if is_color_bar { BAR_TICKS_HEIGHT } else { 0.0 };
        for &width in widths {
            self.make_room(width);
            self.positions.push([self.next[0], self.next[1] + ROW_HEIGHT / 2.0]);
            self.next[0] += width + ENTRY_GAP;
            self.height = self.height.max(self.next[1] + height);
        }
        self.next[0] += KEY_GAP;
    }

    fn make_room(&mut self, width: f64) {
        if self.next[0] + width + 4.0 > self.width {
            self.next = [0.0, self.height];
        }
    }
}
