//! Figures of scores and loadings that several analyses draw.

use super::features::Features;
use crate::analysis::parts::annotation::{pick, sample_points};
use crate::figure::{
    Annotation, AnnotationValues, Axis, Color, Figure, Layer, Link, Marks, Plot, Stroke,
};
use crate::math::moments::{mean, variance};
use crate::math::order::{descending, quantile, sort};
use crate::stats::histogram::{Histogram, bell, sum_bells};

const CURVE_POINTS: usize = 120;
const MOST_BARS: usize = 20;
/// The height of a marginal density, as a share of the points' span.
const MARGIN: f64 = 0.16;

pub fn line(x: Vec<f64>, y: Vec<f64>, stroke: Stroke, color: Color) -> Layer {
    Layer::new(Marks::Line { x, y, stroke }, color)
}

/// Evenly spaced from the smallest value to the largest, and `beyond` both.
pub fn grid(values: &[f64], beyond: f64) -> Vec<f64> {
    let (low, high) = ends(values);
    let step = (high - low + 2.0 * beyond) / (CURVE_POINTS - 1) as f64;
    (0..CURVE_POINTS).map(|point| low - beyond + point as f64 * step).collect()
}

fn ends(values: &[f64]) -> (f64, f64) {
    values.iter().fold((f64::MAX, f64::MIN), |(low, high), &x| (low.min(x), high.max(x)))
}

/// The samples on two scores with the density of each along its edge, or the histogram of one.
///
/// `color` has a value for each sample that is used.
pub fn score_plot(
    features: &Features,
    axes: &[(String, &[f64])],
    color: Option<&Annotation>,
) -> Plot {
    let [(x_label, x), (y_label, y), ..] = axes else {
        return score_histogram(&axes[0].0, axes[0].1);
    };
    let everyone = vec![((0..x.len()).collect(), Color::Muted)];
    let groups: Vec<(Vec<usize>, Color)> = match color.map(|color| &color.values) {
        Some(AnnotationValues::Categories { levels, codes }) => (0..levels.len())
            .map(|level| {
                let members = (0..x.len()).filter(|&sample| codes[sample] == Some(level));
                (members.collect(), Color::Series(level))
            })
            .collect(),
        _ => everyone,
    };
    let mut layers = sample_points(&features.sample_ids(), x, y, color);
    for (values, across, is_upright) in [(x, y, false), (y, x, true)] {
        let (width, (low, high)) = (bandwidth(values), ends(across));
        let at = grid(values, 0.03 * (ends(values).1 - ends(values).0));
        let curves: Vec<Vec<f64>> =
            groups.iter().map(|group| sum_bells(&pick(values, &group.0), width, &at)).collect();
        let (peak, span) = (ends(&curves.concat()).1, high - low);
        for (curve, (_, color)) in curves.iter().zip(&groups) {
            let edge = curve.iter().map(|d| high + span * (0.06 + MARGIN * d / peak)).collect();
            let (x, y) = if is_upright { (edge, at.clone()) } else { (at.clone(), edge) };
            layers.push(line(x, y, Stroke::Thin, color.clone()));
        }
    }
    let legend_title = color.map(|color| color.name.clone());
    Plot { legend_title, ..Plot::new(Axis::linear(x_label), Axis::linear(y_label), layers) }
}

/// How to read a [`score_plot`] of this many axes.
pub fn score_caption(axes: usize) -> &'static str {
    match axes {
        1 => "The scores of the samples, with the normal curve of the same mean and spread.",
        _ => {
            "Each point is a sample. The curves at the top and the right are the scores' densities."
        }
    }
}

/// Silverman's rule of thumb, but never narrower than the curve can be drawn.
fn bandwidth(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sort(&mut sorted);
    let quartiles = (quantile(&sorted, 0.75) - quantile(&sorted, 0.25)) / 1.34;
    let width = 0.9 * variance(values).sqrt().min(quartiles) * (values.len() as f64).powf(-0.2);
    width.max((sorted[sorted.len() - 1] - sorted[0]) / CURVE_POINTS as f64)
}

/// With a normal curve, and a tick for each sample so that no outlier is hidden.
pub fn score_histogram(label: &str, scores: &[f64]) -> Plot {
    let mut sorted = scores.to_vec();
    sort(&mut sorted);
    let Histogram { edges, densities, .. } = Histogram::of(&sorted);
    let (at, centre, spread) = (grid(scores, 0.0), mean(scores), variance(scores).sqrt());
    let normal = at.iter().map(|x| bell((x - centre) / spread) / spread).collect();
    let layers = [
        Layer::new(Marks::Histogram { edges, heights: densities }, Color::Muted),
        Layer::new(Marks::Ticks { y: vec![0.0; sorted.len()], x: sorted }, Color::Ink),
        line(at, normal, Stroke::Dashed, Color::Ink).in_legend("Normal"),
    ];
    Plot::new(Axis::linear(label), Axis::linear("Density").from(0.0), layers)
}

/// The genes from the strongest correlation to the weakest.
pub fn by_strength(correlations: &[f64]) -> Vec<usize> {
    descending(&correlations.iter().map(|correlation| correlation.abs()).collect::<Vec<f64>>())
}

pub fn loadings_figure(genes: &[String], correlations: &[f64], score: &str) -> Figure {
    let mut shown = descending(correlations);
    if shown.len() > MOST_BARS {
        shown.drain(MOST_BARS / 2..shown.len() - MOST_BARS / 2);
    }
    let (at, names) = ((0..shown.len()).map(|bar| bar as f64).collect(), pick(genes, &shown));
    let bars = Layer::new(Marks::Bars { at, length: pick(correlations, &shown) }, Color::Series(0));
    let plot = Plot::new(
        Axis::linear(&format!("Correlation with {score}")),
        Axis::categories("", &names),
        [bars.labelled(&names, Link::Gene)],
    );
    let caption = "The genes with the highest and lowest correlations. One with a positive bar is \
        high in the samples that score high.";
    Figure::new("loadings", &format!("Genes behind {score}"), caption, plot)
}
