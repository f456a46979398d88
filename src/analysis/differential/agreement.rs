//! How many genes each of several methods calls, and how many they share.

use super::compare::Run;
use super::results::Thresholds;
use crate::analysis::parts::model::Model;
use crate::data::{Column, NumberStyle, RowKind, Table};
use crate::figure::{Axis, AxisScale, Color, Figure, Heatmap, Layer, Marks, Plot, Ramp};
use crate::stats::differential::scoring::shared_calls;

fn names(runs: &[Run]) -> impl Iterator<Item = &'static str> {
    runs.iter().map(|run| run.procedure.name)
}

fn called(run: &Run, way: usize) -> f64 {
    run.calls.iter().filter(|&&call| call == Some(way)).count() as f64
}

pub fn table(runs: &[Run]) -> Table {
    let column = |name, label: &str, value: &dyn Fn(&Run) -> f64| {
        Column::numbers(name, label, NumberStyle::Integer, runs.iter().map(value))
    };
    let with_first = format!("Shared with {}", runs[0].procedure.name);
    let columns = vec![
        Column::text("method", "Method", names(runs)),
        column("called", "Called", &|run| called(run, 0) + called(run, 1)),
        column("up", "Up", &|run| called(run, 1)),
        column("down", "Down", &|run| called(run, 0)),
        column("shared", &with_first, &|run| shared_calls(&run.calls, &runs[0].calls).0),
    ];
    Table::new("methods", "Methods", RowKind::Other, columns)
}

pub fn calls(runs: &[Run], model: &Model, thresholds: &Thresholds) -> Figure {
    let directions = model.directions();
    let bars = [1, 0].map(|way| {
        let at = (0..runs.len()).map(|place| place as f64).collect();
        let length = runs.iter().map(|run| called(run, way)).collect();
        Layer::new(Marks::Bars { at, length }, Color::Series(way)).in_legend(&directions[way])
    });
    let x = Axis::new("Genes", AxisScale::Integer).from(0.0);
    let caption = format!(
        "The genes that pass {}. More is not better: some of them may be false.",
        thresholds.in_words()
    );
    let plot = Plot::new(x, Axis::categories("", names(runs)), bars);
    Figure::new("calls", "Genes called by each method", &caption, plot)
}

/// `None` if no method calls anything.
pub fn overlaps(runs: &[Run]) -> Option<Figure> {
    let pairs =
        runs.iter().flat_map(|a| runs.iter().map(move |b| shared_calls(&a.calls, &b.calls)));
    let values: Vec<f32> = pairs.map(|(both, either)| (100.0 * both / either) as f32).collect();
    if values.iter().all(|value| value.is_nan()) {
        return None;
    }
    let names: Vec<String> = names(runs).map(Into::into).collect();
    let heatmap = Heatmap {
        rows: names.clone(),
        columns: names,
        values,
        value_label: "Shared (%)".into(),
        ramp: Ramp::Sequential,
        range: (0.0, 100.0),
        ..Heatmap::default()
    };
    let caption = "Of the genes that either of two methods calls, the share that both call in the \
        same direction. Grey means that neither calls any.";
    Some(Figure::new("agreement", "Agreement between methods", caption, heatmap))
}
