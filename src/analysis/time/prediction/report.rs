//! The tables and figures of `time-prediction`.

use crate::analysis::parts::annotation::pick;
use crate::analysis::time::figures::{curve, shown_strata, time_axis};
use crate::analysis::time::study::Study;
use crate::analysis::time::text::{self, integers};
use crate::data::{Column, NumberStyle, RowKind, Table};
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Link, Marks, Plot, Stroke};
use crate::math::order::arrange;
use crate::stats::window::Windows;
use crate::stats::window::prediction::{Validation, area_under_roc};

fn call(score: f64) -> Option<usize> {
    (!score.is_nan()).then_some(usize::from(score > 0.0))
}

/// In each stratum, the share of the scored pairs that are called rightly; NaN if there are none.
pub fn shares_correct(scores: &[f64], labels: &[u32]) -> [f64; 2] {
    let mut calls = [[0.0; 2]; 2];
    for (&score, &label) in scores.iter().zip(labels) {
        call(score).into_iter().for_each(|call| calls[label as usize][call] += 1.0);
    }
    [0, 1].map(|label| calls[label][label] / (calls[label][0] + calls[label][1]))
}

pub fn pair_table(
    (name, title): (&str, &str),
    study: &Study,
    ids: &[String],
    times: &[f64],
    strata: &[Option<usize>],
    scores: &[f64],
) -> Table {
    let names = study.names();
    let columns = vec![
        Column::text("pair", "Pair", ids),
        Column::numbers("time", "Time", NumberStyle::Decimal, times.iter().copied()),
        Column::category("stratum", "Stratum", names, strata.iter().copied()),
        Column::numbers("score", "Score", NumberStyle::Decimal, scores.iter().copied())
            .with_help(&format!("Above zero points to {}. It is not a probability.", names[1])),
        Column::category("predicted", "Predicted", names, scores.iter().map(|&score| call(score))),
    ];
    Table::new(name, title, RowKind::Other, columns)
}

pub fn genes(study: &Study, Validation { scores, uses }: &Validation) -> Table {
    let mut used: Vec<usize> = (0..uses.len()).filter(|&gene| uses[gene] > 0).collect();
    arrange(&mut used, &|a, b| uses[b].cmp(&uses[a]));
    let scored = scores.iter().filter(|score| !score.is_nan()).count() as f64;
    let shares = used.iter().map(|&gene| f64::from(uses[gene]) / scored);
    let columns = vec![
        Column::genes(pick(&study.genes, &used)),
        Column::numbers("share", "Used for", NumberStyle::Share, shares)
            .with_help("The share of the pairs whose score has this gene in it."),
    ];
    Table::new("genes", "Genes in the scores", RowKind::Genes, columns)
}

pub fn over_time(study: &Study, windows: &Windows, scores: &[f64]) -> (Table, Figure) {
    let inside = || windows.pairs.iter().map(|at| (&scores[at.clone()], &study.labels[at.clone()]));
    let correct: Vec<[f64; 2]> =
        inside().map(|(own, labels)| shares_correct(own, labels)).collect();
    let of = |label: usize| correct.iter().map(move |shares| shares[label]);
    let balanced = || correct.iter().map(|[first, second]| first.midpoint(*second));
    let [from, to] = text::span_columns(&windows.spans);
    let share =
        |name, label, shares: Vec<f64>| Column::numbers(name, label, NumberStyle::Share, shares);
    let [reference, compared] = study.names().map(|name| format!("Right in {name}"));
    let areas = inside().map(|(own, labels)| area_under_roc(own, labels));
    let columns = vec![
        integers("window", "Window", 1..=windows.count()),
        from,
        to,
        share("sensitivity", &compared, of(1).collect()),
        share("specificity", &reference, of(0).collect()),
        share("balanced_accuracy", "Balanced accuracy", balanced().collect()),
        Column::numbers("auc", "AUC", NumberStyle::Decimal, areas),
    ];

    let (x, mut layers) =
        (windows.midpoints(), vec![Layer::new(Marks::HorizontalRule(0.5), Color::Muted)]);
    layers.extend(shown_strata(study).into_iter().map(|(label, name, color)| {
        curve(&x, of(label as usize).collect(), Stroke::Solid, color).in_legend(name)
    }));
    layers.push(curve(&x, balanced().collect(), Stroke::Bold, Color::Ink).in_legend("Balanced"));
    let y = Axis::new("Called rightly", AxisScale::Percent).from(0.0).to(1.0);
    let figure = Figure::new(
        "accuracy",
        "Accuracy over time",
        "The cross-validated calls of the pairs in each window. Balanced accuracy is the mean of \
         the two strata, and guessing gives 50%. A window holds few pairs, so it swings by chance.",
        Plot::new(time_axis(study), y, layers),
    );
    (Table::new("windows", "Accuracy over time", RowKind::Other, columns), figure)
}

/// `curves` holds a name, scores and their labels.
pub fn roc(study: &Study, curves: &[(&str, Vec<f64>, Vec<u32>)]) -> Figure {
    let diagonal = Marks::Line { x: vec![0.0, 1.0], y: vec![0.0, 1.0], stroke: Stroke::Dashed };
    let mut layers = vec![Layer::new(diagonal, Color::Muted)];
    for (index, (name, scores, labels)) in curves.iter().enumerate() {
        let mut order: Vec<usize> = (0..scores.len()).filter(|&at| !scores[at].is_nan()).collect();
        arrange(&mut order, &|a, b| scores[b].total_cmp(&scores[a]));
        let (mut passed, mut corners) = ([0.0; 2], vec![[0.0; 2]]);
        for tied in order.chunk_by(|&a, &b| scores[a] == scores[b]) {
            tied.iter().for_each(|&pair| passed[labels[pair] as usize] += 1.0);
            corners.push(passed);
        }
        let [x, y] =
            [0, 1].map(|at| corners.iter().map(|corner| corner[at] / passed[at]).collect());
        let entry = format!("{name} (AUC {:.2})", area_under_roc(scores, labels));
        let line = Marks::Line { x, y, stroke: Stroke::Bold };
        layers.push(Layer::new(line, Color::group(index)).in_legend(&entry));
    }
    let [reference, compared] = study.names();
    let axis = |label: String| Axis::new(&label, AxisScale::Percent).from(0.0).to(1.0);
    let (x, y) =
        (format!("False positives, of {reference}"), format!("True positives, of {compared}"));
    Figure::new(
        "roc",
        "ROC curve",
        "Each point of a curve is one cut-off for the score. Guessing follows the dashed line.",
        Plot::new(axis(x), axis(y), layers),
    )
}

pub fn scores(study: &Study, scores: &[f64]) -> Figure {
    let mut layers = vec![Layer::new(Marks::HorizontalRule(0.0), Color::Muted)];
    for (label, name, color) in shown_strata(study) {
        let own: Vec<usize> = (0..scores.len()).filter(|&at| study.labels[at] == label).collect();
        let points = Marks::Points { x: pick(&study.times, &own), y: pick(scores, &own) };
        let ids = pick(&study.ids, &own);
        layers.push(Layer::new(points, color).in_legend(name).labelled(ids, Link::None));
    }
    Figure::new(
        "scores",
        "Each pair's cross-validated score",
        &format!("A pair above the dashed line is called {}.", study.names()[1]),
        Plot::new(Axis::linear(&study.time_label()), Axis::linear("Score"), layers),
    )
}
