//! The figures of all genes.

use super::method::Study;
use super::results::{CHANGE, Results};
use crate::analysis::parts::annotation::pick;
use crate::analysis::parts::model::Model;
use crate::analysis::parts::volcano::Volcano;
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Link, Marks, Plot, Stroke};
use crate::stats::spline::spaced_points;

/// How many points draw a trend.
const CURVE_POINTS: usize = 200;

fn effect_axis(model: &Model) -> Axis {
    Axis::linear(&format!("log2 fold change, {}", model.comparison()))
}

/// The lines at the smallest fold change that is called, if there is one.
fn fold_limits(results: &Results, rule: fn(f64) -> Marks) -> impl Iterator<Item = Layer> {
    let limit = results.thresholds.fold_change.log2();
    let limits = [-limit, limit].into_iter().filter(|&limit| limit != 0.0);
    limits.map(move |limit| Layer::new(rule(limit), Color::Ink))
}

pub fn volcano(results: &Results, model: &Model) -> Figure {
    let [lower, higher] = model.directions();
    let if_called = |(call, &q): (&Option<usize>, &f64)| call.map_or(f64::NAN, |_| q);
    let mut plot = Volcano {
        genes: &results.genes,
        effects: &results.effects,
        p_values: &results.p_values,
        q_values: &results.calls.iter().zip(&results.q_values).map(if_called).collect::<Vec<f64>>(),
        fdr: results.thresholds.fdr,
        effect_axis: effect_axis(model),
        directions: [&lower, &higher],
    }
    .plot();
    plot.layers.extend(fold_limits(results, Marks::VerticalRule));
    let caption = format!(
        "Each point is a gene: farther out is a larger change, and higher is stronger evidence. \
         Coloured genes pass {}.",
        results.thresholds.in_words()
    );
    Figure::new("volcano", "Volcano plot", &caption, plot)
}

pub fn ma(results: &Results, study: &Study) -> Figure {
    let [lower, higher] = study.model.directions();
    let styles = [
        (None, "Not significant", Color::Muted),
        (Some(0), &lower, Color::Series(0)),
        (Some(1), &higher, Color::Series(1)),
    ];
    let (mut layers, tested) = (Vec::new(), results.tested());
    for (call, name, color) in styles {
        let genes: Vec<usize> = (0..tested).filter(|&g| results.calls[g] == call).collect();
        if !genes.is_empty() {
            let (x, y) = (pick(&results.means, &genes), pick(&results.effects, &genes));
            let layer = Layer::new(Marks::Points { x, y }, color).in_legend(name);
            layers.push(layer.labelled(genes.iter().map(|&gene| &results.genes[gene]), Link::Gene));
        }
    }
    layers.push(Layer::new(Marks::HorizontalRule(0.0), Color::Ink));
    layers.extend(fold_limits(results, Marks::HorizontalRule));
    let x = Axis::linear(&format!("Mean {}", study.data.unit()));
    Figure::new(
        "ma",
        "Change against expression (MA plot)",
        "Each point is a gene. The grey cloud should lie level about zero: a tilt or a bend \
         suggests that the samples need normalising.",
        Plot::new(x, effect_axis(&study.model), layers),
    )
}

/// A bar for the genes that are called in each direction, which leads to their list.
pub fn tally(results: &Results, model: &Model) -> Option<Figure> {
    let (called, names) = (results.called(), model.directions());
    let bars = [1, 0].into_iter().enumerate().map(|(place, way)| {
        let marks = Marks::Bars { at: vec![place as f64], length: vec![called[way] as f64] };
        Layer::new(marks, Color::Series(way)).labelled([&names[way]], Link::Filter(CHANGE.into()))
    });
    let x = Axis::new("Genes", AxisScale::Integer).from(0.0);
    let plot = Plot::new(x, Axis::categories("", names.iter().rev()), bars);
    let caption = format!("The genes that pass {}.", results.thresholds.in_words());
    (called != [0, 0]).then(|| Figure::new("changes", "Genes up and down", &caption, plot))
}

/// `points` are each gene's mean and the square root of its standard deviation.
pub fn mean_variance(
    mean_label: &str,
    (x, y): (Vec<f64>, Vec<f64>),
    curve: Option<(Vec<f64>, Vec<f64>)>,
    reading: &str,
) -> Figure {
    let line = curve.map(|(x, y)| Marks::Line { x, y, stroke: Stroke::Bold });
    let line = line.map(|line| Layer::new(line, Color::Series(1)));
    let layers = [Layer::new(Marks::Points { x, y }, Color::Muted)].into_iter().chain(line);
    let spread = Axis::linear("Square root of the standard deviation").from(0.0);
    Figure::new(
        "mean-variance",
        "Noise against expression",
        &format!("Each point is a gene's variation that the model does not explain. {reading}"),
        Plot::new(Axis::linear(mean_label), spread, layers),
    )
}

/// A line from left to right through the `height` of one gene from each stretch of `x`.
pub fn curve_through(x: &[f64], height: impl Fn(usize) -> f64) -> (Vec<f64>, Vec<f64>) {
    spaced_points(x, CURVE_POINTS).into_iter().map(|gene| (x[gene], height(gene))).unzip()
}
