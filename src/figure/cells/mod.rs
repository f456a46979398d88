//! Lays out and draws a [`Heatmap`].

mod image;
mod placed;
mod side;

use super::canvas::Canvas;
use super::geometry::Point;
use super::legend::{Item, Legend};
use super::palette::Palette;
use super::scale::Scale;
use super::{Frame, Heatmap, Hotspot, Link, Theme, View, numerals};
use side::{Lettering, Side};

/// Cells at least this large are set apart by hairlines.
const LEAST_RULED_CELL: f64 = 9.0;
const LEAST_WIDTH_BESIDE_LEGEND: f64 = 380.0;
const LEGEND_GAP: f64 = 16.0;

/// A heatmap that has been given its place.
#[derive(Clone, Debug)]
pub struct Cells {
    heatmap: Heatmap,
    pub frame: Frame,
    /// For the columns and for the rows.
    scales: [Scale; 2],
}

fn legend_items(heatmap: &Heatmap, palette: &Palette) -> Vec<Vec<Item>> {
    let gradient = palette.gradient(heatmap.ramp, heatmap.range);
    let mut groups = vec![vec![Item::ColorBar(heatmap.value_label.clone(), gradient)]];
    groups.extend(Side::both(heatmap).iter().flat_map(|side| side.legend_items(palette)));
    groups
}

pub fn natural_size(heatmap: &Heatmap) -> [f64; 2] {
    let ([columns, rows], palette) = (Side::both(heatmap), Palette::of(Theme::Light));
    let (across, down) = (columns.natural_length(), rows.natural_length());
    let width = across + rows.natural_depth(down) + 24.0;
    let height = down + columns.natural_depth(across) + 50.0;
    let beside = Legend::stacked(legend_items(heatmap, &palette));
    if beside.height + 50.0 <= height.max(420.0) {
        let width = width.max(LEAST_WIDTH_BESIDE_LEGEND + 24.0) + beside.width() + LEGEND_GAP;
        [width.ceil(), height.max(beside.height + 50.0)]
    } else {
        let width = width.max(560.0);
        [width, height + Legend::new(legend_items(heatmap, &palette), width - 24.0, 200.0).height]
    }
}

/// Draws the legend at the right if there is room, else below, and gives the area that is left.
fn draw_legend(heatmap: &Heatmap, area: Frame, canvas: &mut Canvas) -> Frame {
    let beside = Legend::stacked(legend_items(heatmap, &canvas.palette));
    let width = area.width - beside.width() - LEGEND_GAP;
    if width >= LEAST_WIDTH_BESIDE_LEGEND && beside.height <= area.height {
        let top = area.top + Side::both(heatmap)[0].depth_before(area.height) - 4.0;
        beside.draw([area.right(), top.min(area.bottom() - beside.height)], area.right(), canvas);
        return Frame { width, ..area };
    }
    let below = Legend::new(legend_items(heatmap, &canvas.palette), area.width, 0.3 * area.height);
    below.draw([area.left, area.bottom() - below.height], area.right(), canvas);
    Frame::snapped([area.left, area.top], [area.right(), area.bottom() - below.height - 8.0])
}

impl Cells {
    pub fn draw(heatmap: &Heatmap, view: &View, area: Frame, canvas: &mut Canvas) -> Self {
        let (area, sides) = (draw_legend(heatmap, area, canvas), Side::both(heatmap));
        let [columns, rows] = &sides;
        let whole = sides.each_ref().map(|side| Scale::of_categories(side.names.len()));
        let [x, y] = Scale::zoomed(whole, view.zoom);
        let scales = |frame: Frame| [x.across(frame), y.down(frame)];

        let corner = [
            area.left + rows.depth_before(area.width),
            area.top + columns.depth_before(area.height),
        ];
        let rooms = [0.28 * area.height, 0.3 * area.width];
        let frame_for = |labels: [Option<Lettering>; 2]| {
            let [below, beside] =
                [0, 1].map(|axis| sides[axis].label_depth(labels[axis]).min(rooms[axis]));
            let right = area.right() - beside.max(columns.strip_names_depth(rooms[1]));
            Frame::snapped(
                corner,
                [right, area.bottom() - below.max(rows.strip_names_depth(rooms[0]))],
            )
        };
        let lettering =
            |frame: Frame| [0, 1].map(|axis| sides[axis].lettering(scales(frame)[axis].pitch()));
        // The labels of each side take room from the other, whose labels then shrink, turn or go.
        let labels = lettering(frame_for(lettering(frame_for([None, None]))));
        let frame = frame_for(labels);
        let cells = Self { heatmap: heatmap.clone(), frame, scales: scales(frame) };

        image::draw_values(&cells, canvas);
        cells.draw_rules(canvas);
        let ends = [area.bottom() - frame.bottom(), area.right() - frame.right()];
        for (axis, side) in sides.iter().enumerate() {
            let placed = side.place(cells.scales[axis], frame);
            placed.draw_tree([area.height, area.width][axis], canvas);
            placed.draw_strips(ends[1 - axis], canvas);
            placed.draw_labels(labels[axis], ends[axis], view.selected.as_deref(), canvas);
        }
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
