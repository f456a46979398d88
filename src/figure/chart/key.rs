//! What the legend of a plot says, and the colours and sizes that it explains.

use crate::figure::legend::{Item, Swatch};
use crate::figure::numerals;
use crate::figure::palette::{Gradient, Paint, Palette};
use crate::figure::scale::Extent;
use crate::figure::{Color, Layer, Marks, Plot, Stroke};

pub const BAND_OPACITY: f64 = 0.16;
const LARGEST_BUBBLE: f64 = 8.5;

/// One gradient serves all the layers that are coloured by value.
pub fn gradient(plot: &Plot, palette: &Palette) -> Option<Gradient> {
    let by_value = plot.layers.iter().filter_map(|layer| match &layer.color {
        Color::ByValue { values, ramp } => Some((values, *ramp)),
        _ => None,
    });
    let (_, ramp) = by_value.clone().next()?;
    Some(palette.gradient_over(ramp, by_value.flat_map(|(values, _)| values).copied()))
}

pub fn color_bar_title<'a>(plot: &'a Plot, layer: &'a Layer) -> &'a str {
    layer.legend.as_deref().or(plot.legend_title.as_deref()).unwrap_or_default()
}

/// A histogram is paler where it is the background to curves or shows through another.
pub fn histogram_opacity(plot: &Plot, layer: &Layer) -> f64 {
    let rivals = plot.layers.iter().filter(|other| match other.marks {
        Marks::Histogram { .. } => other.color != Color::Muted && other.color != layer.color,
        Marks::Line { .. } => true,
        _ => false,
    });
    if rivals.count() > 0 { 0.55 } else { 0.9 }
}

pub fn bubble_sizes(plot: &Plot) -> Option<(f64, f64)> {
    let sizes = plot.layers.iter().flat_map(|layer| match &layer.marks {
        Marks::Bubbles { size, .. } => size.as_slice(),
        _ => &[],
    });
    sizes.copied().collect::<Extent>().ends()
}

pub fn bubble_radius(size: f64, largest: f64) -> f64 {
    (LARGEST_BUBBLE * (size / largest).min(1.0).sqrt()).max(2.0)
}

fn swatch(plot: &Plot, layer: &Layer, paint: Paint) -> Option<(Swatch, Paint)> {
    Some(match &layer.marks {
        Marks::Points { .. } | Marks::Bubbles { .. } | Marks::Intervals { .. } => {
            (Swatch::Dot(4.0), paint)
        }
        Marks::Line { stroke, .. }
        | Marks::Steps { stroke, .. }
        | Marks::Segments { stroke, .. } => (Swatch::Line(*stroke), paint),
        Marks::VerticalRule(_) | Marks::HorizontalRule(_) => (Swatch::Line(Stroke::Dashed), paint),
        Marks::Band { .. } | Marks::StepBand { .. } => {
            (Swatch::Square, paint.mix(1.5 * BAND_OPACITY))
        }
        Marks::Histogram { .. } => (Swatch::Square, paint.mix(histogram_opacity(plot, layer))),
        Marks::Bars { .. } | Marks::Box { .. } => (Swatch::Square, paint),
        Marks::Ticks { .. } => (Swatch::Tick, paint),
        Marks::Text { .. } | Marks::AtRisk { .. } | Marks::Note(_) | Marks::TextColumn { .. } => {
            return None;
        }
    })
}

fn series(plot: &Plot, heading: Option<&str>, palette: &Palette) -> Vec<Item> {
    let mut entries: Vec<(&String, Vec<(Swatch, Paint)>)> = Vec::new();
    for layer in plot.layers.iter().filter(|layer| !matches!(layer.color, Color::ByValue { .. })) {
        let Some(name) = &layer.legend else { continue };
        let Some(swatch) = swatch(plot, layer, palette.paint(&layer.color)) else {
            continue;
        };
        match entries.iter_mut().find(|entry| entry.0 == name) {
            Some((_, swatches)) if swatches.iter().any(|known| known.0 == swatch.0) => {}
            Some((_, swatches)) => swatches.push(swatch),
            None => entries.push((name, vec![swatch])),
        }
    }
    let heading = heading.filter(|_| !entries.is_empty()).map(|text| Item::Heading(text.into()));
    let entries = entries.into_iter().map(|(name, swatches)| Item::Entry(name.clone(), swatches));
    heading.into_iter().chain(entries).collect()
}

fn sizes(plot: &Plot, palette: &Palette) -> Option<Vec<Item>> {
    let (least, largest) = bubble_sizes(plot)?;
    let heading = plot.layers.iter().find_map(|layer| match &layer.marks {
        Marks::Bubbles { size_label, .. } => Some(Item::Heading(size_label.clone())),
        _ => None,
    })?;
    let ticks = numerals::round_ticks(least, largest, 3, 0.0).into_iter();
    let mut shown: Vec<f64> = ticks.map(|tick| tick.value).filter(|&size| size > 0.0).collect();
    if shown.len() < 2 {
        shown = vec![least, largest];
        shown.dedup();
    }
    let entries = shown.into_iter().map(|size| {
        let swatch = (Swatch::Dot(bubble_radius(size, largest)), palette.muted);
        Item::Entry(numerals::value(size), vec![swatch])
    });
    Some([heading].into_iter().chain(entries).collect())
}

pub fn items(plot: &Plot, palette: &Palette) -> Vec<Vec<Item>> {
    let by_value = plot.layers.iter().find(|layer| matches!(layer.color, Color::ByValue { .. }));
    let bar_title = by_value.map(|layer| color_bar_title(plot, layer));
    let color_bar = bar_title
        .zip(gradient(plot, palette))
        .map(|(title, gradient)| vec![Item::ColorBar(title.into(), gradient)]);
    let heading = plot.legend_title.as_deref().filter(|&title| Some(title) != bar_title);
    [color_bar, Some(series(plot, heading, palette)), sizes(plot, palette)]
        .into_iter()
        .flatten()
        .collect()
}
