//! Text that is aligned with an axis: numbers at risk under the plot, and columns at its right.

use crate::data::words;
use crate::figure::canvas::Canvas;
use crate::figure::font::{Align, HEADING, LABEL};
use crate::figure::geometry::Point;
use crate::figure::{Color, Frame, Marks, Plot};

pub const ROW_HEIGHT: f64 = 17.0;
const COLUMN_GAP: f64 = 14.0;
const WIDEST_COLUMN: f64 = 190.0;
/// The dash of colour before the name of a group, with the space after it.
const DASH_ROOM: f64 = 15.0;

pub struct Column<'a> {
    heading: &'a str,
    text: &'a [String],
    width: f64,
}

pub fn columns(plot: &Plot) -> Vec<Column<'_>> {
    let columns = plot.layers.iter().filter_map(|layer| match &layer.marks {
        Marks::TextColumn { heading, text } if plot.y.names().is_some() => {
            let width = HEADING.width(heading).max(LABEL.widest(text)).min(WIDEST_COLUMN);
            Some(Column { heading, text, width })
        }
        _ => None,
    });
    columns.collect()
}

pub fn columns_width(columns: &[Column]) -> f64 {
    columns.iter().map(|column| COLUMN_GAP + column.width).sum()
}

/// `rows` are categories with their pixels.
pub fn draw_columns(columns: &[Column], rows: &[(usize, f64)], frame: Frame, canvas: &mut Canvas) {
    let (mut right, ink) = (frame.right(), canvas.palette.ink);
    for Column { heading, text, width } in columns {
        right += COLUMN_GAP + width;
        let at = [right, frame.top - ROW_HEIGHT / 2.0 - 2.0];
        canvas.text(&HEADING.shorten(heading, *width), at, HEADING.styled(ink, Align::End));
        for &(row, y) in rows {
            let text = LABEL.shorten(text.get(row).map_or("", String::as_str), *width);
            canvas.text(&text, [right, y], LABEL.styled(ink, Align::End));
        }
    }
}

fn risk_groups(plot: &Plot) -> impl Iterator<Item = (&str, &[f64], &Color)> {
    plot.layers.iter().filter_map(|layer| match &layer.marks {
        Marks::AtRisk { group, times } => Some((group.as_str(), times.as_slice(), &layer.color)),
        _ => None,
    })
}

pub fn at_risk_height(plot: &Plot) -> f64 {
    match risk_groups(plot).count() {
        0 => 0.0,
        groups => (groups + 1) as f64 * ROW_HEIGHT + 2.0,
    }
}

pub fn at_risk_count_width(plot: &Plot) -> f64 {
    LABEL.widest(risk_groups(plot).map(|(_, times, _)| words::count(times.len())))
}

/// Between the name of a group and the frame, where half of the first count lies.
fn name_gap(plot: &Plot) -> f64 {
    at_risk_count_width(plot) / 2.0 + 9.0
}

/// The room that the names of the groups need to the left of the frame.
pub fn at_risk_names_width(plot: &Plot, area: Frame) -> f64 {
    let widths = risk_groups(plot).map(|(name, ..)| LABEL.width(name).min(0.22 * area.width));
    widths.reduce(f64::max).map_or(0.0, |width| DASH_ROOM + width + name_gap(plot))
}

/// `ticks` are times with their pixels.
pub fn draw_at_risk(
    plot: &Plot,
    ticks: &[(f64, f64)],
    [left, top]: Point,
    frame: Frame,
    canvas: &mut Canvas,
) {
    let (palette, room) = (canvas.palette, frame.left - left - DASH_ROOM - name_gap(plot));
    let middle = |row: usize| top + 2.0 + (row as f64 + 0.5) * ROW_HEIGHT;
    for (row, (name, times, color)) in risk_groups(plot).enumerate() {
        if row == 0 {
            canvas.text(
                "Number at risk",
                [left, middle(0)],
                HEADING.styled(palette.ink, Align::Start),
            );
        }
        let y = middle(row + 1);
        canvas.line(&[[left, y], [left + DASH_ROOM - 5.0, y]], 2.6, palette.paint(color));
        let style = LABEL.styled(palette.ink, Align::Start);
        canvas.text(&LABEL.shorten(name, room), [left + DASH_ROOM, y], style);
        for &(tick, x) in ticks {
            let count = times.iter().filter(|&&time| time >= tick).count();
            canvas.text(&words::count(count), [x, y], LABEL.styled(palette.ink, Align::Middle));
        }
    }
}
