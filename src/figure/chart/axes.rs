//! The axes of a plot: which ticks and labels fit, and the frame that they leave.

use super::tables::{self, Column};
use crate::figure::canvas::Canvas;
use crate::figure::font::{AXIS_TITLE, Align, LABEL};
use crate::figure::geometry::crisp;
use crate::figure::numerals::{self, Tick};
use crate::figure::scale::Scale;
use crate::figure::{Axis, AxisScale, Frame, Plot};

const TICK_LENGTH: f64 = 4.0;
/// From an axis to its labels.
const LABEL_GAP: f64 = 7.0;
const TITLE_GAP: f64 = 7.0;
/// The room for a category beside the y axis.
pub const WIDEST_NAME: f64 = 320.0;
const SLANT: f64 = std::f64::consts::FRAC_1_SQRT_2;

/// A tick with its label as it is set.
struct Label {
    value: f64,
    lines: Vec<String>,
}

pub struct Axes<'a> {
    plot: &'a Plot,
    area: Frame,
    pub frame: Frame,
    pub scales: [Scale; 2],
    /// For x and for y.
    labels: [Vec<Label>; 2],
    titles: [Vec<String>; 2],
    /// How far the labels of the x axis are turned, in degrees.
    turn: f64,
    columns: Vec<Column<'a>>,
}

/// Ticks for a numeric axis, about `spacing` pixels apart, with `size` pixels for each label.
fn numeric_labels(
    axis: &Axis,
    scale: &Scale,
    spacing: f64,
    size: impl Fn(&str) -> f64,
) -> Vec<Label> {
    let (low, high) = scale.range();
    let ticks = |count: usize| match &axis.scale {
        AxisScale::Hidden => Vec::new(),
        AxisScale::Log => numerals::log_ticks(low, high, count),
        AxisScale::Integer => numerals::round_ticks(low, high, count, 1.0),
        AxisScale::Percent => {
            // The margin above 100% is not part of the scale.
            let high = if low < 1.0 && high < 1.15 { high.min(1.0) } else { high };
            let ticks = numerals::round_ticks(100.0 * low, 100.0 * high, count, 0.0).into_iter();
            ticks.map(|tick| Tick { value: tick.value / 100.0, label: tick.label + "%" }).collect()
        }
        AxisScale::Marked(values) if values.iter().filter(|&&at| scale.shows(at)).count() > 1 => {
            let shown: Vec<f64> = values.iter().copied().filter(|&at| scale.shows(at)).collect();
            let kept = shown.iter().step_by(shown.len().div_ceil(2 * count));
            kept.map(|&value| Tick { value, label: numerals::value(value) }).collect()
        }
        _ => numerals::round_ticks(low, high, count, 0.0),
    };
    let fit = |ticks: &Vec<Tick>| {
        ticks.windows(2).all(|pair| {
            let apart = (scale.pixel(pair[1].value) - scale.pixel(pair[0].value)).abs();
            apart >= (size(&pair[0].label) + size(&pair[1].label)) / 2.0
        })
    };
    let wanted = ((scale.length() / spacing).round() as usize).clamp(3, 10);
    let enough = (wanted..wanted + 4).find(|&count| ticks(count).len() >= 3).unwrap_or(wanted);
    let chosen = (1..=enough).rev().map(ticks).find(fit).unwrap_or_default();
    chosen.into_iter().map(|tick| Label { value: tick.value, lines: vec![tick.label] }).collect()
}

/// Every category in view. Where they are less than a line apart, short names such as years are
/// thinned out; others are left to hover and zoom, since a few would say nothing about the rest.
fn category_labels(
    names: &[String],
    scale: &Scale,
    set: impl Fn(f64, &str) -> Vec<String>,
) -> Vec<Label> {
    let step = ((LABEL.size / scale.pitch()).ceil() as usize).max(1);
    if step > 2 && LABEL.widest(names) > 32.0 {
        return Vec::new();
    }
    let shown = scale.categories(names.len()).step_by(step);
    shown
        .map(|index| Label { value: index as f64, lines: set(index as f64, &names[index]) })
        .collect()
}

fn widest(labels: &[Label]) -> f64 {
    LABEL.widest(labels.iter().flat_map(|label| &label.lines))
}

fn title_depth(lines: &[String]) -> f64 {
    if lines.is_empty() { 0.0 } else { TITLE_GAP + lines.len() as f64 * AXIS_TITLE.line_height() }
}

impl<'a> Axes<'a> {
    pub fn fit(plot: &'a Plot, scales: [Scale; 2], area: Frame) -> Self {
        let mut columns = tables::columns(plot);
        while tables::columns_width(&columns) > 0.45 * area.width {
            columns.pop();
        }
        let (labels, titles) = Default::default();
        let mut axes = Self { plot, area, frame: area, scales, labels, titles, turn: 0.0, columns };
        // Labels decide the frame and the frame decides the labels. After the first round the
        // frame only shrinks, so this settles.
        for round in 0..5 {
            axes.choose_labels();
            let wanted = axes.frame_for_labels();
            let frame = if round < 2 { Some(wanted) } else { wanted.intersection(axes.frame) };
            axes.frame =
                frame.filter(|frame| frame.width.min(frame.height) >= 1.0).unwrap_or(wanted);
        }
        axes.choose_labels();
        axes
    }

    fn choose_labels(&mut self) {
        let (plot, frame) = (self.plot, self.frame);
        let [x, y] = [self.scales[0].across(frame), self.scales[1].down(frame)];
        self.scales = [x, y];
        self.titles = [
            AXIS_TITLE.wrap(&plot.x.label, self.area.width, 2),
            AXIS_TITLE.wrap(&plot.y.label, frame.height + 24.0, 2),
        ];
        self.labels[1] = match plot.y.names() {
            Some(names) => {
                let room = 0.46 * (self.area.width - tables::columns_width(&self.columns));
                let room = room.min(WIDEST_NAME);
                let most_lines = if y.pitch() >= 2.0 * LABEL.line_height() + 2.0 { 2 } else { 1 };
                category_labels(names, &y, |_, name| LABEL.wrap(name, room, most_lines))
            }
            None => numeric_labels(&plot.y, &y, 55.0, |_| LABEL.line_height()),
        };
        let counts = tables::at_risk_count_width(plot);
        (self.labels[0], self.turn) = match plot.x.names() {
            Some(names) => self.category_labels_below(names),
            None => {
                (numeric_labels(&plot.x, &x, 75.0, |text| LABEL.width(text).max(counts) + 9.0), 0.0)
            }
        };
    }

    /// Level if they fit on three lines, else slanted, else upright.
    fn category_labels_below(&self, names: &[String]) -> (Vec<Label>, f64) {
        let x = &self.scales[0];
        let level = |name: &str| LABEL.wrap(name, x.pitch().min(self.frame.width) - 5.0, 3);
        let is_whole =
            |name: &String| !level(name).iter().any(|line| line.is_empty() || line.contains('…'));
        let depth = (0.3 * self.area.height).min(150.0);
        if x.pitch() >= 110.0 || names[x.categories(names.len())].iter().all(is_whole) {
            (category_labels(names, x, |_, name| level(name)), 0.0)
        } else if x.pitch() * SLANT >= LABEL.line_height() {
            let room = |at: f64| depth.min(x.pixel(at) - self.area.left) / SLANT;
            (category_labels(names, x, |at, name| vec![LABEL.shorten(name, room(at))]), 45.0)
        } else {
            (category_labels(names, x, |_, name| vec![LABEL.shorten(name, depth)]), 90.0)
        }
    }

    /// From the x axis to the bottom of its labels.
    fn label_depth(&self) -> f64 {
        let lines = self.labels[0].iter().map(|label| label.lines.len()).max().unwrap_or(0);
        let (sine, cosine) = self.turn.to_radians().sin_cos();
        LABEL_GAP + sine * widest(&self.labels[0]) + cosine * lines as f64 * LABEL.line_height()
    }

    fn frame_for_labels(&self) -> Frame {
        let (area, x) = (self.area, &self.scales[0]);
        let counts = tables::at_risk_count_width(self.plot);
        let overhang = |label: Option<&Label>, end: f64| {
            let level = label.filter(|_| self.turn == 0.0);
            level.map_or(0.0, |label| {
                LABEL.widest(&label.lines).max(counts) / 2.0 - (x.pixel(label.value) - end).abs()
            })
        };
        let left = (title_depth(&self.titles[1]) + widest(&self.labels[1]) + LABEL_GAP + 1.0)
            .max(overhang(self.labels[0].first(), self.frame.left))
            .max(tables::at_risk_names_width(self.plot, area));
        let right = overhang(self.labels[0].last(), self.frame.right()).max(7.0);
        let right = right.max(tables::columns_width(&self.columns));
        let top = if self.columns.is_empty() { 7.0 } else { tables::ROW_HEIGHT + 2.0 };
        let bottom =
            self.label_depth() + title_depth(&self.titles[0]) + tables::at_risk_height(self.plot);
        Frame::snapped(
            [area.left + left, area.top + top],
            [area.right() - right, area.bottom() - bottom],
        )
    }

    /// The pixels of the ticks of x (0) or y (1), if it is numeric.
    fn tick_pixels(&self, axis: usize) -> impl Iterator<Item = f64> {
        let numeric = [&self.plot.x, &self.plot.y][axis].names().is_none();
        let labels = self.labels[axis].iter().filter(move |_| numeric);
        // A tick at the very left continues the y axis, which lies just outside the frame.
        let nudge = [-0.01, 0.01][axis];
        labels.map(move |label| crisp(self.scales[axis].pixel(label.value) + nudge))
    }

    pub fn draw_grid(&self, canvas: &mut Canvas) {
        let (frame, paint) = (self.frame, canvas.palette.grid);
        for x in self.tick_pixels(0) {
            canvas.line(&[[x, frame.top], [x, frame.bottom()]], 1.0, paint);
        }
        for y in self.tick_pixels(1) {
            canvas.line(&[[frame.left, y], [frame.right(), y]], 1.0, paint);
        }
        // Without bars to follow, the eye needs a guide from each name to its mark.
        if self.plot.y.names().is_some() && !super::bars::are_present(self.plot) {
            for label in &self.labels[1] {
                let y = crisp(self.scales[1].pixel(label.value));
                canvas.line(&[[frame.left, y], [frame.right(), y]], 1.0, paint);
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let (frame, paint) = (self.frame, canvas.palette.axis);
        let (left, bottom) = (frame.left - 0.5, frame.bottom() + 0.5);
        if !self.plot.x.is_hidden() {
            canvas.line(&[[left - 0.5, bottom], [frame.right(), bottom]], 1.0, paint);
        }
        if !self.plot.y.is_hidden() {
            canvas.line(&[[left, frame.top], [left, bottom]], 1.0, paint);
        }
        for x in self.tick_pixels(0) {
            canvas.line(&[[x, bottom], [x, bottom + TICK_LENGTH]], 1.0, paint);
        }
        for y in self.tick_pixels(1) {
            canvas.line(&[[left - TICK_LENGTH, y], [left, y]], 1.0, paint);
        }
        self.draw_labels(canvas);
        let titles_end = self.draw_titles(canvas);
        let ticks =
            self.labels[0].iter().map(|label| (label.value, self.scales[0].pixel(label.value)));
        let corner = [self.area.left, titles_end];
        tables::draw_at_risk(self.plot, &ticks.collect::<Vec<_>>(), corner, frame, canvas);
        let rows =
            self.labels[1].iter().map(|row| (row.value as usize, self.scales[1].pixel(row.value)));
        tables::draw_columns(&self.columns, &rows.collect::<Vec<_>>(), frame, canvas);
    }

    fn draw_labels(&self, canvas: &mut Canvas) {
        let palette = canvas.palette;
        let ink = |axis: &Axis| if axis.names().is_some() { palette.ink } else { palette.soft_ink };
        for Label { value, lines } in &self.labels[0] {
            let [x, y] = [self.scales[0].pixel(*value), self.frame.bottom() + LABEL_GAP];
            if self.turn == 0.0 {
                let middle = y + lines.len() as f64 * LABEL.line_height() / 2.0;
                canvas.lines(lines, [x, middle], LABEL.styled(ink(&self.plot.x), Align::Middle));
            } else {
                let (end, style) =
                    ([x, y + (90.0 - self.turn) / 20.0], LABEL.styled(palette.ink, Align::End));
                canvas.turned(self.turn, end, |canvas| canvas.lines(lines, end, style));
            }
        }
        for Label { value, lines } in &self.labels[1] {
            let end = [self.frame.left - LABEL_GAP, self.scales[1].pixel(*value)];
            canvas.lines(lines, end, LABEL.styled(ink(&self.plot.y), Align::End));
        }
    }

    /// Gives the bottom of the title of the x axis.
    fn draw_titles(&self, canvas: &mut Canvas) -> f64 {
        let (area, frame) = (self.area, self.frame);
        let style = AXIS_TITLE.styled(canvas.palette.ink, Align::Middle);
        let reach = |axis: usize| AXIS_TITLE.widest(&self.titles[axis]) / 2.0;
        let half_block =
            |axis: usize| self.titles[axis].len() as f64 * AXIS_TITLE.line_height() / 2.0;

        let bottom = frame.bottom() + self.label_depth() + title_depth(&self.titles[0]);
        let x = frame.centre()[0].min(area.right() - reach(0)).max(area.left + reach(0));
        canvas.lines(&self.titles[0], [x, bottom - half_block(0) - 1.0], style);

        let labels_start = frame.left - LABEL_GAP - widest(&self.labels[1]);
        let x = (labels_start - TITLE_GAP).max(area.left + 2.0 * half_block(1)) - half_block(1);
        let middle = [x, frame.centre()[1].max(area.top + reach(1))];
        canvas.turned(90.0, middle, |canvas| canvas.lines(&self.titles[1], middle, style));
        bottom
    }
}
