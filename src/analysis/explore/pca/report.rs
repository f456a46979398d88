//! The tables and figures of the components themselves.

use super::columns::component_name;
use crate::analysis::parts::annotation::{pick, sample_points};
use crate::data::{Column, Expression, Factor, NumberStyle, RowKind, Table, words};
use crate::figure::{Annotation, Axis, AxisScale, Color, Figure, Layer, Marks, Plot, Stroke};
use crate::math::Matrix;
use crate::math::moments::dot;
use crate::stats::pca::Components;

/// With more samples than this, their names would hide the points.
const MOST_NAMED: usize = 16;
/// Among this many samples or more, one that holds this share of a component is all that it shows.
const LONE_SAMPLE: (usize, f64) = (8, 2.0 / 3.0);

/// Ranks would hide such a sample, and credit a column with the little that is left.
pub fn lone_sample(scores: &[f64]) -> Option<usize> {
    let (fewest, share) = LONE_SAMPLE;
    let total = dot(scores, scores);
    scores.iter().position(|score| scores.len() >= fewest && score * score > share * total)
}

pub struct SampleMap<'a> {
    pub samples: &'a [String],
    pub found: &'a Components,
    pub shares: &'a [f64],
}

impl SampleMap<'_> {
    pub fn figure(
        &self,
        shown: &[usize],
        color: Option<&Annotation>,
        pairs: Option<Factor>,
    ) -> Figure {
        let axis = |k: usize| {
            let share = words::percent(self.shares[k]);
            Axis::linear(&format!("{} ({share} of variance)", component_name(k)))
        };
        let (x, level) = (self.found.scores.row(shown[0]), vec![0.0; self.samples.len()]);
        let (y, y_axis) = match shown.get(1) {
            Some(&k) => (self.found.scores.row(k), axis(k)),
            None => (&level[..], Axis::categories("", [""])),
        };
        let mut caption = String::from(
            "Each point is a sample. Samples that lie close together have similar expression.",
        );
        let mut layers = Vec::new();
        if let Some(pairs) = pairs {
            let mut latest = vec![None; pairs.levels.len()];
            let (from, to) = (pairs.codes.iter().enumerate())
                .filter_map(|(sample, code)| {
                    let point = [x[sample], y[sample]];
                    Some((latest[(*code)?].replace(point)?, point))
                })
                .unzip();
            layers
                .push(Layer::new(Marks::Segments { from, to, stroke: Stroke::Thin }, Color::Muted));
            caption += " Lines join samples that belong together.";
        }
        layers.extend(sample_points(self.samples, x, y, color));
        let named: Vec<usize> = match self.samples.len() {
            few @ ..=MOST_NAMED => (0..few).collect(),
            _ => [x, y].into_iter().filter_map(lone_sample).collect(),
        };
        if !named.is_empty() {
            let text = pick(self.samples, &named);
            let names = Marks::Text { x: pick(x, &named), y: pick(y, &named), text };
            layers.push(Layer::new(names, Color::Ink));
        }
        let legend_title = color.map(|color| color.name.clone());
        let plot = Plot { legend_title, ..Plot::new(axis(shown[0]), y_axis, layers) };
        Figure::new("pca", "Samples on the principal components", &caption, plot)
    }
}

pub fn variance_figure(shares: &[f64]) -> Figure {
    let at = (0..shares.len()).map(|component| component as f64).collect();
    let plot = Plot::new(
        Axis::categories("Component", (1..=shares.len()).map(|k| k.to_string())),
        Axis::new("Share of variance", AxisScale::Percent).from(0.0),
        [Layer::new(Marks::Bars { at, length: shares.into() }, Color::Series(0))],
    );
    let caption = "The share of all variation between samples that each component holds.";
    Figure::new("variance", "Variance explained", caption, plot)
}

pub fn tables(
    expression: &Expression,
    genes: &[usize],
    found: &Components,
    shares: &[f64],
) -> Vec<Table> {
    let by_component = |first: Column, matrix: &Matrix, help: &str| {
        let columns = (0..matrix.rows()).map(|k| {
            let (label, values) = (component_name(k), matrix.row(k).iter().copied());
            Column::numbers(&label.to_lowercase(), &label, NumberStyle::Decimal, values)
                .with_help(help)
        });
        std::iter::once(first).chain(columns).collect()
    };
    let scores = by_component(
        Column::samples(expression.samples.clone()),
        &found.scores,
        "The sample's position along this component.",
    );
    let loadings = by_component(
        Column::genes(pick(&expression.genes, genes)),
        &found.loadings,
        "The gene's weight in this component. Genes far from zero, on either side, define it.",
    );
    let deviations = found.variances.iter().map(|variance| variance.sqrt());
    let cumulative = (1..=shares.len()).map(|count| shares[..count].iter().sum::<f64>().min(1.0));
    let variance = vec![
        Column::text("component", "Component", (0..shares.len()).map(component_name)),
        Column::numbers(
            "standard_deviation",
            "Standard deviation",
            NumberStyle::Decimal,
            deviations,
        ),
        Column::numbers("share", "Share of variance", NumberStyle::Share, shares.iter().copied()),
        Column::numbers("cumulative", "Cumulative share", NumberStyle::Share, cumulative),
    ];
    vec![
        Table::new("results", "Scores of samples", RowKind::Samples, scores),
        Table::new("loadings", "Loadings of genes", RowKind::Genes, loadings),
        Table::new("variance", "Variance explained", RowKind::Other, variance),
    ]
}
