//! Finds the mark under the pointer and describes it.

use super::boxes::Summary;
use super::{Chart, key};
use crate::figure::geometry::{Point, distance, nearest_on_segment};
use crate::figure::{Axis, Color, Frame, Hotspot, Layer, Link, Marks, numerals};

/// How far from a mark the pointer may be, in pixels.
const REACH: f64 = 12.0;

struct Hit {
    /// The distance, plus a handicap that lets small marks win over the large ones under them.
    score: f64,
    layer: usize,
    mark: usize,
    bounds: Frame,
}

type Fact = (String, String);

fn fact(axis: &Axis, text: String) -> Fact {
    (if axis.label.is_empty() { "Value" } else { &axis.label }.into(), text)
}

fn range(axis: &Axis, low: f64, high: f64) -> String {
    format!("{} to {}", axis.describe(low), axis.describe(high))
}

impl Chart {
    pub fn hotspot_at(&self, pointer: Point) -> Option<Hotspot> {
        if !self.frame.grown(REACH / 2.0).contains(pointer) {
            return None;
        }
        // Of equals the first is kept, so start from the layer on top.
        let hits = (0..self.plot.layers.len()).rev().filter_map(|layer| self.hit(layer, pointer));
        let Hit { layer, mark, bounds, .. } = hits.min_by(|a, b| a.score.total_cmp(&b.score))?;
        let layer = &self.plot.layers[layer];
        let (category, mut facts) = self.describe(layer, mark, bounds.centre());
        let group = match &layer.color {
            Color::ByValue { values, .. } => {
                let title = key::color_bar_title(&self.plot, layer);
                let title = if title.is_empty() { "Colour" } else { title };
                facts.extend(values.get(mark).map(|&value| (title.into(), numerals::value(value))));
                None
            }
            _ => layer.legend.clone(),
        };
        let own = layer.labels.get(mark).map(String::from);
        let link = if own.is_some() { layer.link.clone() } else { Link::None };
        let label = own.or(category).or(group.clone()).unwrap_or_default();
        let heading = self.plot.legend_title.clone().unwrap_or("Group".into());
        facts.extend(group.filter(|group| *group != label).map(|group| (heading, group)));
        Some(Hotspot { bounds, label, facts, link })
    }

    fn hit(&self, index: usize, pointer: Point) -> Option<Hit> {
        let layer = &self.plot.layers[index];
        let near = |handicap: f64, mark: usize, nearest: Point, bounds: Frame| {
            let away = distance(nearest, pointer);
            (away <= REACH).then_some(Hit { score: away + handicap, layer: index, mark, bounds })
        };
        let spot =
            |handicap: f64, mark, at: Point| near(handicap, mark, at, Frame::around(at, 5.0));
        let nameless = if layer.labels.is_empty() { 2.0 } else { 0.0 };
        let points = self.points(&layer.marks).filter_map(|(mark, at)| spot(nameless, mark, at));

        let is_named = !layer.labels.is_empty() || layer.legend.is_some();
        let line = if is_named { self.line(&layer.marks) } else { Vec::new() };
        let segments =
            line.windows(2).filter_map(|pair| self.frame.grown(0.6).clip(pair[0], pair[1]));
        let on_line =
            segments.filter_map(|[from, to]| spot(4.0, 0, nearest_on_segment(from, to, pointer)));

        let blocks = self.blocks(index).into_iter();
        let blocks =
            blocks.filter_map(|(mark, bounds)| near(8.0, mark, bounds.nearest_to(pointer), bounds));
        points.chain(on_line).chain(blocks).min_by(|a, b| a.score.total_cmp(&b.score))
    }

    /// The category that a mark stands on, if any, and its values.
    fn describe(&self, layer: &Layer, mark: usize, centre: Point) -> (Option<String>, Vec<Fact>) {
        let plot = &self.plot;
        let at_position = |position: [f64; 2]| {
            let (mut category, mut facts) = (None, Vec::new());
            for (axis, value) in [&plot.x, &plot.y].into_iter().zip(position) {
                let text = axis.describe(value);
                match axis.names() {
                    Some(_) if layer.labels.get(mark).is_none_or(|label| label == text) => {
                        category = Some(text)
                    }
                    Some(_) if axis.label.is_empty() => facts.push(("Group".into(), text)),
                    _ if axis.is_hidden() || value.is_nan() => {}
                    _ => facts.push(fact(axis, text)),
                }
            }
            (category, facts)
        };
        let with = |position: [f64; 2], more: Vec<Fact>| {
            let (category, facts) = at_position(position);
            (category, [facts, more].concat())
        };
        let [_, measure] = plot.orient([&plot.x, &plot.y]);
        match &layer.marks {
            Marks::Points { x, y } => at_position([x[mark], y[mark]]),
            Marks::Bubbles { x, y, size, size_label } => {
                let size = size.get(mark).map(|&size| (size_label.clone(), numerals::value(size)));
                with([x[mark], y[mark]], size.into_iter().collect())
            }
            Marks::Histogram { edges, heights } => {
                let bin = fact(&plot.x, range(&plot.x, edges[mark], edges[mark + 1]));
                (None, vec![bin, fact(&plot.y, plot.y.describe(heights[mark]))])
            }
            Marks::Bars { at, length } => at_position(plot.orient([at[mark], length[mark]])),
            Marks::Intervals { at, estimate, low, high } => {
                let interval = ("Interval".into(), range(measure, low[mark], high[mark]));
                with(plot.orient([at[mark], estimate[mark]]), vec![interval])
            }
            Marks::Box { at, values, .. } => {
                let facts = Summary::of(values).map(|Summary { count, quartiles, .. }| {
                    vec![
                        ("Median".into(), measure.describe(quartiles[1])),
                        ("Middle half".into(), range(measure, quartiles[0], quartiles[2])),
                        ("Values".into(), numerals::value(count as f64)),
                    ]
                });
                with(plot.orient([*at, f64::NAN]), facts.unwrap_or_default())
            }
            _ => at_position([self.x.value_at(centre[0]), self.y.value_at(centre[1])]),
        }
    }
}
