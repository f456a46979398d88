//! The figures of all genes.

use super::method::Study;
use super::results::{CHANGE, Results};
use crate::analysis::parts::annotation::{of_column, pick};
use crate::analysis::parts::gene_heatmap::HeatmapDesign;
use crate::analysis::parts::model::{Model, Question};
use crate::analysis::parts::volcano::Volcano;
use crate::data::{Expression, Factor, words};
use crate::error::Result;
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Link, Marks, Plot, Stroke};
use crate::job::Job;
use crate::math::Matrix;
use crate::prepare::Prepared;
use crate::stats::spread::Spread;

const HEATMAP_GENES: usize = 50;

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
    let mut layers = Vec::new();
    for (call, name, color) in styles {
        let genes: Vec<usize> =
            (0..results.tested()).filter(|&g| results.calls[g] == call).collect();
        if !genes.is_empty() {
            let (x, y) = (pick(&results.means, &genes), pick(&results.effects, &genes));
            let layer = Layer::new(Marks::Points { x, y }, color).in_legend(name);
            layers.push(layer.labelled(pick(&results.genes, &genes), Link::Gene));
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

/// The genes with the strongest evidence, in the samples that were compared.
pub fn heatmap(
    results: &Results,
    data: &Prepared,
    model: &Model,
    job: &Job,
) -> Result<Option<Figure>> {
    let (expression, mut samples) = (&data.expression, model.design.samples.clone());
    if let Question::Trend { numbers } = &model.question {
        let mut order: Vec<usize> = (0..samples.len()).collect();
        order.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
        samples = pick(&samples, &order);
    } else if let Some((_, pairs)) = &model.pairs {
        samples.sort_by_key(|&sample| pairs.codes[sample]);
    }
    let values_of = |rank: usize| pick(expression.values.row(results.rows[rank]), &samples);
    let is_called = results.called() != [0, 0];
    let ranks: Vec<usize> = (0..results.tested())
        .filter(|&rank| !is_called || results.calls[rank].is_some())
        .filter(|&rank| Spread::of(&values_of(rank), &mut Vec::new()).varies())
        .take(HEATMAP_GENES)
        .collect();
    if ranks.len() < 2 {
        return job.advance(1.0).map(|()| None);
    }
    let values = ranks.iter().flat_map(|&rank| values_of(rank)).collect();
    let top = Expression::new(
        pick(&results.genes, &ranks),
        pick(&expression.samples, &samples),
        Matrix::new(ranks.len(), samples.len(), values),
    );
    let sheet = data.sheet.select(&samples);
    let bars = [&model.column].into_iter().chain(&model.adjusted_for);
    let groups = Factor { levels: Vec::new(), codes: pick(&model.groups.codes, &samples) };
    let design = HeatmapDesign {
        annotations: bars.map(|name| sheet.column(name).map(of_column)).collect::<Result<_>>()?,
        sample_groups: Some(groups),
        ..HeatmapDesign::default()
    };
    let heatmap = design.build(&top, &(0..ranks.len()).collect::<Vec<usize>>(), job)?.heatmap;
    let caption = format!(
        "Each row is a gene, scaled to its own mean and spread. {}",
        if is_called {
            "These genes were chosen because they differ, so the pattern is no further evidence."
        } else {
            "None of them survives correction: the best of many genes show a pattern by chance."
        }
    );
    let title = format!("The top {}", words::counted(ranks.len(), "gene"));
    Ok(Some(Figure::new("top-genes", &title, &caption, heatmap)))
}
