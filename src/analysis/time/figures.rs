//! Figures that the time analyses share.

use std::sync::Arc;

use super::study::Study;
use super::text::{self, DIFFERENCE};
use crate::analysis::parts::annotation::pick;
use crate::analysis::{Detail, Details};
use crate::data::words;
use crate::figure::{Axis, Color, Figure, Layer, Link, Marks, Plot, Stroke};
use crate::stats::window::{Windows, area};

/// More strata than this cannot be told apart in one figure.
const MOST_SHOWN: usize = 8;
const BINS: f64 = 25.0;

pub fn time_axis(study: &Study) -> Axis {
    Axis::linear(&format!("{} (middle of the window)", study.time_label()))
}

/// The label, name and colour of each stratum to draw; without strata, of all pairs together.
pub fn shown_strata(study: &Study) -> Vec<(u32, &str, Color)> {
    let Some(strata) = &study.strata else { return vec![(0, "All pairs", Color::Series(0))] };
    let all = strata.names.iter().enumerate();
    all.map(|(label, name)| (label as u32, name.as_str(), strata.color(label)))
        .filter(|(label, ..)| study.size_of(*label) > 0)
        .take(MOST_SHOWN)
        .collect()
}

/// A line, or points where there are too few values to make one.
pub fn curve(x: &[f64], y: Vec<f64>, stroke: Stroke, color: Color) -> Layer {
    let has_segment = y.windows(2).any(|two| !two[0].is_nan() && !two[1].is_nan());
    let x = x.to_vec();
    Layer::new(
        if has_segment { Marks::Line { x, y, stroke } } else { Marks::Points { x, y } },
        color,
    )
}

pub fn pairs_in_windows(study: &Study, windows: &Windows) -> Figure {
    let layers = shown_strata(study).into_iter().map(|(label, name, color)| {
        let counts = text::window_counts(study, windows, label).into_iter().map(|n| n as f64);
        curve(&windows.midpoints(), counts.collect(), Stroke::Solid, color).in_legend(name)
    });
    Figure::new(
        "pairs",
        "Pairs in each window",
        "Where a stratum has few pairs, little can be said of it. Tied times make a window larger.",
        Plot::new(time_axis(study), Axis::linear("Pairs").from(0.0), layers),
    )
}

/// The observed value of a statistic against those that randomisation gave.
pub fn against_chance(observed: f64, draws: &[f64], is_whole: bool, label: &str) -> Plot {
    let present = || draws.iter().copied().filter(|value| !value.is_nan());
    let (low, high) = (present().fold(observed, f64::min), present().fold(observed, f64::max));
    let (first, width) = match is_whole {
        true => (low - 0.5, ((high - low + 1.0) / BINS).ceil()),
        false => (low, ((high - low) / (BINS - 0.5)).max(1e-3)),
    };
    let bin = |value: f64| ((value - first) / width) as usize;
    let mut heights = vec![0.0; bin(high) + 1];
    present().for_each(|value| heights[bin(value)] += 1.0);
    let edges = (0..=heights.len()).map(|edge| first + edge as f64 * width).collect();
    let layers = [
        Layer::new(Marks::Histogram { edges, heights }, Color::Muted),
        Layer::new(Marks::VerticalRule(observed), Color::Ink),
    ];
    Plot::new(Axis::linear(label), Axis::linear("Randomisations").from(0.0), layers)
}

/// The closer look at a gene: every pair, and each stratum's moving mean.
pub fn gene_details(study: Arc<Study>, windows: Windows) -> Details {
    Box::new(move |id, _| {
        let gene = study.find_gene(id)?;
        let (id, values) = (&study.genes[gene], study.values.column(gene).collect::<Vec<f64>>());
        let mut layers = vec![Layer::new(Marks::HorizontalRule(0.0), Color::Muted)];
        let mut furthest = (0.0_f64, 0, "");
        for (label, name, color) in shown_strata(&study) {
            let own: Vec<usize> = (0..values.len()).filter(|&p| study.labels[p] == label).collect();
            let points = Marks::Points { x: pick(&study.times, &own), y: pick(&values, &own) };
            let ids = pick(&study.ids, &own);
            layers
                .push(Layer::new(points, color.clone()).in_legend(name).labelled(ids, Link::None));
            let means = area::curve(&values, &windows, &study.labels, label);
            for (window, &mean) in means.iter().enumerate() {
                if mean.abs() > furthest.0.abs() {
                    furthest = (mean, window, name);
                }
            }
            layers.push(curve(&windows.midpoints(), means, Stroke::Bold, color).in_legend(name));
        }
        let figure = Figure::new(
            "trajectory",
            &format!("{id} over time"),
            "Each point is a pair. A line is the mean in a moving window, drawn at its middle.",
            Plot::new(Axis::linear(&study.time_label()), Axis::linear(DIFFERENCE), layers),
        );
        let (mean, window, name) = furthest;
        let headline = format!(
            "The mean difference in {id} is furthest from zero, at {}, where {} is {}{}.",
            words::number(mean),
            study.time_label(),
            text::span(windows.spans[window]),
            if study.strata.is_some() { format!(", in {name}") } else { String::new() }
        );
        Ok(Detail { headline, figures: vec![figure], ..Detail::default() })
    })
}
