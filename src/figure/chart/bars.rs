//! Bars, histograms, and estimates with their intervals.

use super::layers::Painter;
use super::{Chart, key};
use crate::figure::font::{Align, Font, LABEL, SMALL};
use crate::figure::geometry::{Point, crisp};
use crate::figure::{Frame, Marks, Plot};

const MOST_VALUE_LABELS: usize = 30;

fn count(plot: &Plot) -> usize {
    let counts = plot.layers.iter().map(|layer| match &layer.marks {
        Marks::Bars { at, .. } => at.len(),
        _ => 0,
    });
    counts.sum()
}

pub fn are_present(plot: &Plot) -> bool {
    count(plot) > 0
}

pub fn have_value_labels(plot: &Plot) -> bool {
    count(plot) <= MOST_VALUE_LABELS
}

impl Chart {
    /// The index and the visible bounds of each bar, interval or box of a layer.
    pub(super) fn blocks(&self, layer: usize) -> Vec<(usize, Frame)> {
        let [base, measure] = self.base_and_measure();
        let block = |mark: usize, at: f64, ends: [f64; 2], reach: f64| {
            let middle = self.lanes.middle(base, layer, mark, at);
            let corner = |side: f64, value| self.plot.orient([middle + side, measure.pixel(value)]);
            Frame::between(corner(-reach, ends[0]), corner(reach, ends[1]))
        };
        let width = self.lanes.width(base);
        let reach =
            if self.lanes.most > 1 && width > 6.0 { width / 2.0 - 0.5 } else { width / 2.0 };
        let blocks: Vec<Frame> = match &self.plot.layers[layer].marks {
            Marks::Histogram { edges, heights } => (edges.windows(2).zip(heights))
                .map(|(bin, &top)| {
                    Frame::between(self.pixel([bin[0], 0.0]), self.pixel([bin[1], top]))
                })
                .collect(),
            Marks::Bars { at, length } => (at.iter().zip(length).enumerate())
                .map(|(mark, (&at, &length))| block(mark, at, [0.0, length], reach))
                .collect(),
            Marks::Intervals { at, estimate, low, high } => (at.iter().zip(estimate).enumerate())
                .zip(low.iter().zip(high))
                .map(|((mark, (&at, &value)), (low, high))| {
                    block(mark, at, [low.min(value), high.max(value)], reach.min(7.0))
                })
                .collect(),
            Marks::Box { at, values, .. } => super::boxes::Summary::of(values)
                .map(|summary| block(0, *at, summary.whiskers, reach))
                .into_iter()
                .collect(),
            _ => Vec::new(),
        };
        let shown = blocks.into_iter().map(|block| block.intersection(self.frame));
        shown.enumerate().filter_map(|(mark, block)| Some((mark, block?))).collect()
    }
}

impl Painter<'_> {
    pub(super) fn draw_bars(&mut self, index: usize) {
        let plot = &self.chart.plot;
        let layer = &plot.layers[index];
        let blocks = self.chart.blocks(index);
        for &(mark, mut bar) in &blocks {
            let mut paint = self.paint(layer, mark);
            if matches!(layer.marks, Marks::Histogram { .. }) {
                let gap = if bar.width > 4.0 { 0.8 } else { 0.0 };
                bar = Frame { left: bar.left + gap / 2.0, width: bar.width - gap, ..bar };
                paint = paint.mix(key::histogram_opacity(plot, layer));
            }
            self.crowding.add_block(bar);
            self.canvas.rectangle(bar, paint);
        }
        let Marks::Bars { length, .. } = &layer.marks else { return };
        let [base, measure] = self.chart.base_and_measure();
        if length.iter().any(|&length| length < 0.0) && measure.shows(0.0) {
            let zero = base.pixels().map(|end| plot.orient([end, crisp(measure.pixel(0.0))]));
            self.canvas.line(&zero, 1.0, self.canvas.palette.axis);
        }
        if have_value_labels(plot) {
            self.draw_value_labels(&blocks, length);
        }
    }

    /// Past the end of each bar, or just inside it where the frame leaves no room.
    fn draw_value_labels(&mut self, bars: &[(usize, Frame)], lengths: &[f64]) {
        let (chart, palette) = (self.chart, self.canvas.palette);
        let (plot, [base, measure]) = (&chart.plot, chart.base_and_measure());
        let describe = |length: f64| plot.orient([&plot.x, &plot.y])[1].describe(length);
        let lane = chart.lanes.width(base) * if chart.lanes.most == 1 { 1.3 } else { 1.0 };
        let widest = |font: Font| font.widest(bars.iter().map(|bar| describe(lengths[bar.0])));
        let fits = |font: &Font| plot.orient([widest(*font), font.size])[0] <= lane;
        let Some(font) = [LABEL, SMALL].into_iter().find(fits) else { return };
        for &(mark, bar) in bars.iter().filter(|(mark, _)| measure.shows(lengths[*mark])) {
            let text = describe(lengths[mark]);
            let size = [font.width(&text), font.size];
            let outward = if (lengths[mark] < 0.0) == plot.has_upright_bars() { 1.0 } else { -1.0 };
            let bounds = |side: f64| {
                let end = measure.pixel(lengths[mark]) + side * (plot.orient(size)[1] / 2.0 + 3.5);
                let [x, y] = plot.orient([plot.orient(bar.centre())[0], end]);
                Frame {
                    left: x - size[0] / 2.0,
                    top: y - size[1] / 2.0,
                    width: size[0],
                    height: size[1],
                }
            };
            let room = Frame {
                left: chart.frame.left + 1.0,
                top: chart.frame.top - 6.0,
                width: chart.frame.width + 5.0,
                height: chart.frame.height + 6.0,
            };
            let (bounds, paint) = match (bounds(outward), bounds(-outward)) {
                (outside, _) if room.encloses(outside) => (outside, palette.ink),
                (_, inside) if bar.encloses(inside.grown(-1.0)) => (inside, palette.surface),
                _ => continue,
            };
            self.crowding.add_block(bounds);
            self.canvas.text(&text, bounds.centre(), font.styled(paint, Align::Middle));
        }
    }

    pub(super) fn draw_intervals(&mut self, index: usize) {
        let chart = self.chart;
        let (layer, [base, measure]) = (&chart.plot.layers[index], chart.base_and_measure());
        let Marks::Intervals { at, estimate, low, high } = &layer.marks else { return };
        let size = (0.4 * chart.lanes.width(base)).clamp(1.5, 4.2);
        for (mark, bounds) in chart.blocks(index) {
            let (paint, middle) =
                (self.paint(layer, mark), chart.lanes.middle(base, index, mark, at[mark]));
            let place =
                |side: f64, pixel: f64| -> Point { chart.plot.orient([middle + side, pixel]) };
            if !chart.frame.contains(place(0.0, chart.plot.orient(bounds.centre())[1])) {
                continue;
            }
            self.crowding.add_block(bounds);
            let ends = [low[mark], high[mark]].map(|end| (end, measure.pixel(end)));
            if let Some(line) = chart.frame.clip(place(0.0, ends[0].1), place(0.0, ends[1].1)) {
                self.canvas.line(&line, 1.5, paint);
                let tips = line.map(|tip| chart.plot.orient(tip)[1]);
                for (side, (end, _)) in ends.into_iter().enumerate() {
                    let (tip, back) = (tips[side], (tips[1 - side] - tips[side]).signum());
                    if measure.is_infinite(end) || !measure.shows(end) {
                        let heel = tip + 6.0 * back;
                        let arrow =
                            [place(0.0, tip - 1.5 * back), place(-3.5, heel), place(3.5, heel)];
                        self.canvas.polygon(&arrow, paint);
                    } else {
                        self.canvas.line(
                            &[place(-0.75 * size, tip), place(0.75 * size, tip)],
                            1.2,
                            paint,
                        );
                    }
                }
            }
            if measure.shows(estimate[mark]) {
                self.canvas.dot(place(0.0, measure.pixel(estimate[mark])), size, paint);
            }
        }
    }
}
