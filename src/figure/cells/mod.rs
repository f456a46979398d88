//! Lays out and draws a [`Heatmap`].

mod image;
mod side;

use super::canvas::Canvas;
use super::geometry::Point;
use super::legend::{Item, Legend};
use super::palette::Palette;
use super::scale::Scale;
use super::{Frame, Heatmap, Hotspot, Link, Theme, View, numerals};
use side::Side;

/// Cells at least this large are set apart by hairlines.
const LEAST_RULED_CELL: f64 = 9.0;

/// A heatmap that has been given its place.
#[derive(Clone, Debug)]
pub struct Cells {
    heatmap: Heatmap,
    pub frame: Frame,
    /// For the columns and for the rows.
    scales: [Scale; 2],
}

fn legend(heatmap: &Heatmap, palette: &Palette, width: f64, most_height: f64) -> Legend {
    let gradient = palette.gradient(heatmap.ramp, heatmap.range);
    let mut groups = vec![vec![Item::ColorBar(heatmap.value_label.clone(), gradient)]];
    groups.extend(Side::both(heatmap).iter().flat_map(|side| side.legend_items(palette)));
    Legend::new(groups, width, most_height)
}

pub fn natural_size(heatmap: &Heatmap) -> [f64; 2] {
    let [columns, rows] = Side::both(heatmap);
    let (across, down) = (columns.natural_length(), rows.natural_length());
    let width = (across + rows.natural_depth(down) + 24.0).clamp(480.0, 1100.0);
    let legend = legend(heatmap, &Palette::of(Theme::Light), width - 24.0, 160.0);
    [width, down + columns.natural_depth(across) + legend.height + 60.0]
}

impl Cells {
    pub fn draw(heatmap: &Heatmap, view: &View, area: Frame, canvas: &mut Canvas) -> Self {
        let (palette, sides) = (canvas.palette, Side::both(heatmap));
        let [columns, rows] = &sides;
        let legend = legend(heatmap, &palette, area.width, 0.3 * area.height);
        let bottom = area.bottom() - legend.height - 8.0;
        let whole = sides.each_ref().map(|side| Scale::of_categories(side.names.len()));
        let [x, y] = Scale::zoomed(whole, view.zoom);

        // Labels that do not fit with room made for the other side's are left out for good.
        let corner = [
            area.left + rows.depth_before(area.width),
            area.top + columns.depth_before(area.height),
        ];
        let rooms = [0.25 * area.height, 0.3 * area.width];
        let frame_for = |labelled: [bool; 2]| {
            let [below, beside] =
                [0, 1].map(|axis| sides[axis].label_depth(labelled[axis], rooms[axis]));
            let right = area.right() - beside.max(columns.strip_names_depth(rooms[1]));
            Frame::snapped(corner, [right, bottom - below.max(rows.strip_names_depth(rooms[0]))])
        };
        let fit = |frame: Frame| {
            [x.across(frame), y.down(frame)].map(|scale| side::has_room_for_labels(&scale))
        };
        let labelled = fit(frame_for(fit(frame_for([false, false]))));
        let frame = frame_for(labelled);
        let cells =
            Self { heatmap: heatmap.clone(), frame, scales: [x.across(frame), y.down(frame)] };

        image::draw_values(&cells, canvas);
        cells.draw_rules(canvas);
        let ends = [bottom - frame.bottom(), area.right() - frame.right()];
        for (axis, side) in sides.iter().enumerate() {
            let placed = side.place(cells.scales[axis], frame);
            placed.draw_tree([area.height, area.width][axis], canvas);
            placed.draw_strips(ends[1 - axis], canvas);
            placed.draw_labels(
                labelled[axis].then_some(ends[axis]),
                view.selected.as_deref(),
                canvas,
            );
        }
        legend.draw([frame.left, bottom + 8.0], area.right(), canvas);
        cells
    }

    fn draw_rules(&self, canvas: &mut Canvas) {
        if self.scales.iter().all(|scale| scale.pitch() >= LEAST_RULED_CELL) {
            for (side, scale) in Side::both(&self.heatmap).iter().zip(self.scales) {
                side.place(scale, self.frame).draw_rules(canvas);
            }
        }
    }

    fn value(&self, row: usize, column: usize) -> f32 {
        let index = row * self.heatmap.columns.len() + column;
        self.heatmap.values.get(index).copied().unwrap_or(f32::NAN)
    }

    pub fn hotspot_at(&self, pointer: Point) -> Option<Hotspot> {
        let (heatmap, sides) = (&self.heatmap, Side::both(&self.heatmap));
        if heatmap.rows.is_empty() || heatmap.columns.is_empty() {
            return None;
        }
        let [column, row] = [0, 1]
            .map(|axis| self.scales[axis].category_at(pointer[axis], sides[axis].names.len()));
        if !self.frame.contains(pointer) {
            return [(0, column, Link::None), (1, row, heatmap.link.clone())].into_iter().find_map(
                |(axis, index, link)| {
                    let bounds =
                        sides[axis].place(self.scales[axis], self.frame).strips_at(index)?;
                    let (label, facts) =
                        (sides[axis].names[index].clone(), sides[axis].facts(index).collect());
                    bounds.contains(pointer).then_some(Hotspot { bounds, label, facts, link })
                },
            );
        }
        let corner = |offset: f64| {
            [
                self.scales[0].pixel(column as f64 + offset),
                self.scales[1].pixel(row as f64 + offset),
            ]
        };
        let mut facts = vec![
            ("Column".into(), heatmap.columns[column].clone()),
            (heatmap.value_label.clone(), numerals::value(self.value(row, column).into())),
        ];
        facts.extend(sides[0].facts(column).chain(sides[1].facts(row)));
        let bounds = Frame::between(corner(-0.5), corner(0.5)).intersection(self.frame)?;
        Some(Hotspot {
            bounds,
            label: heatmap.rows[row].clone(),
            facts,
            link: heatmap.link.clone(),
        })
    }
}
