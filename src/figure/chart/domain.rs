//! The range of values that each axis spans.

use super::lanes::Lanes;
use crate::figure::scale::{Extent, Scale, are_distinct, coordinate};
use crate::figure::{Axis, Marks, Plot};

/// What the marks ask of one axis.
struct Span<'a> {
    axis: &'a Axis,
    extent: Extent,
    /// Bars rest on zero, so an axis that ends there gets no margin.
    grounded: bool,
    /// The share of the extent to leave free at each end.
    margin: f64,
}

impl<'a> Span<'a> {
    fn new(axis: &'a Axis) -> Self {
        Self { axis, extent: Extent::default(), grounded: false, margin: 0.04 }
    }

    fn include(&mut self, value: f64) {
        self.extent.include(coordinate(value, self.axis.is_log()));
    }

    fn ground(&mut self) {
        self.include(0.0);
        self.grounded = !self.axis.is_log();
    }

    /// The lowest and highest coordinate.
    fn ends(&self) -> [f64; 2] {
        let fixed = [self.axis.min, self.axis.max].map(|end| {
            end.map(|end| coordinate(end, self.axis.is_log())).filter(|end| end.is_finite())
        });
        let (least, greatest) = self.extent.ends().unwrap_or((0.0, 1.0));
        let (low, high) = (fixed[0].unwrap_or(least), fixed[1].unwrap_or(greatest));
        let free_low = fixed[0].is_none() && !(self.grounded && low == 0.0);
        let free_high = fixed[1].is_none() && !(self.grounded && high == 0.0);
        if low < high && are_distinct([low, high]) {
            let margin = |free| if free { self.margin * (high - low) } else { 0.0 };
            return [low - margin(free_low), high + margin(free_high)];
        }
        let centre = fixed[0].or(fixed[1]).unwrap_or(low);
        let reach = if centre.abs() > 1e-280 { 0.5 * centre.abs() } else { 1.0 };
        match (free_low, free_high) {
            (true, true) => [centre - reach, centre + reach],
            (true, false) => [centre - reach, centre],
            (false, _) => [centre, centre + reach],
        }
    }

    fn scale(&self, upward: bool) -> Scale {
        if let Some(names) = self.axis.names() {
            return Scale::of_categories(names.len());
        }
        let [low, high] = self.ends();
        Scale::new(if upward { [high, low] } else { [low, high] }, self.axis.is_log())
    }
}

fn include_pairs([first, second]: [&mut Span; 2], firsts: &[f64], seconds: &[f64]) {
    for (&one, &other) in firsts.iter().zip(seconds) {
        if !one.is_nan() && !other.is_nan() {
            first.include(one);
            second.include(other);
        }
    }
}

pub fn scales(plot: &Plot, lanes: &Lanes) -> [Scale; 2] {
    let (mut across, mut up) = (Span::new(&plot.x), Span::new(&plot.y));
    let stand = |base: &mut Span, positions: &[f64]| {
        for at in positions {
            base.include(at - lanes.spacing / 2.0);
            base.include(at + lanes.spacing / 2.0);
        }
    };
    for layer in &plot.layers {
        match &layer.marks {
            Marks::Points { x, y }
            | Marks::Line { x, y, .. }
            | Marks::Steps { x, y, .. }
            | Marks::Ticks { x, y } => include_pairs([&mut across, &mut up], x, y),
            Marks::Bubbles { x, y, .. } | Marks::Text { x, y, .. } => {
                include_pairs([&mut across, &mut up], x, y);
                (across.margin, up.margin) = (across.margin.max(0.08), up.margin.max(0.08));
            }
            Marks::Band { x, low, high } | Marks::StepBand { x, low, high } => {
                include_pairs([&mut across, &mut up], x, low);
                include_pairs([&mut across, &mut up], x, high);
            }
            Marks::Histogram { edges, heights } => {
                edges.iter().for_each(|&edge| across.include(edge));
                heights.iter().for_each(|&height| up.include(height));
                up.ground();
            }
            Marks::Segments { from, to, .. } => {
                for [x, y] in from.iter().chain(to) {
                    include_pairs([&mut across, &mut up], &[*x], &[*y]);
                }
            }
            Marks::VerticalRule(x) => across.include(*x),
            Marks::HorizontalRule(y) => up.include(*y),
            Marks::Bars { at, length } => {
                let [base, measure] = plot.orient([&mut across, &mut up]);
                stand(base, at);
                length.iter().for_each(|&length| measure.include(length));
                measure.ground();
                if super::bars::have_value_labels(plot) {
                    measure.margin = if plot.has_upright_bars() { 0.09 } else { 0.15 };
                }
            }
            Marks::Intervals { at, estimate, low, high } => {
                let [base, measure] = plot.orient([&mut across, &mut up]);
                stand(base, at);
                estimate.iter().chain(low).chain(high).for_each(|&value| measure.include(value));
            }
            Marks::Box { at, values, .. } => {
                let [base, measure] = plot.orient([&mut across, &mut up]);
                stand(base, &[*at]);
                values.iter().for_each(|&value| measure.include(value));
            }
            Marks::AtRisk { .. } | Marks::Note(_) | Marks::TextColumn { .. } => {}
        }
    }
    [across.scale(false), up.scale(true)]
}
