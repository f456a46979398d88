//! The tables and figures of `curve-groups`.

use super::Periods;
use crate::analysis::parts::annotation::pick;
use crate::analysis::parts::p_values::p_value_column;
use crate::analysis::time::study::Study;
use crate::analysis::time::text::{self, DIFFERENCE, integers};
use crate::data::{Column, NumberStyle, RowKind, Table, words};
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Link, Marks, Plot, Stroke};
use crate::math::order::descending;
use crate::stats::window::adjust::{Adjusted, Cell};
use crate::stats::window::groups::{GeneCurve, ORDERS, StrataTest};

/// "123" and so on.
fn names() -> [String; 6] {
    ORDERS.map(|order| order.map(|period| (period + 1).to_string()).concat())
}

fn adjusted_column(cells: impl Iterator<Item = Cell>, help: &str) -> Column {
    let adjusted = cells.map(|cell| cell.adjusted_p_value);
    Column::numbers("adjusted_p_value", "Adjusted p", NumberStyle::PValue, adjusted).with_help(help)
}

pub fn genes(study: &Study, periods: &Periods, genes: &[GeneCurve]) -> Table {
    // `max` puts a gene without a t last.
    let order = descending(&genes.iter().map(|gene| gene.t.max(-1.0)).collect::<Vec<f64>>());
    let genes = pick(genes, &order);
    let mut columns = vec![
        Column::genes(pick(&study.genes, &order)),
        Column::category("group", "Group", names(), genes.iter().map(|gene| gene.group))
            .with_help("The periods from the lowest mean to the highest. Empty if t is small."),
        Column::numbers("t", "t", NumberStyle::Decimal, genes.iter().map(|gene| gene.t)).with_help(
            "The highest period against the lowest. They were picked for that, so this is no test.",
        ),
    ];
    columns.extend(periods.spans.iter().enumerate().map(|(period, &span)| {
        let (name, label) = (format!("mean_{}", period + 1), format!("Period {}", period + 1));
        let help =
            format!("The mean difference where {} is {}.", study.time_label(), text::span(span));
        let means = genes.iter().map(|gene| gene.means[period]);
        Column::numbers(&name, &label, NumberStyle::Decimal, means).with_help(&help)
    }));
    Table::new("results", "Genes", RowKind::Genes, columns)
}

pub fn sizes(tests: &[(&str, Adjusted)]) -> Table {
    let cells = || tests.iter().flat_map(|(_, test)| test.cells.iter().copied());
    let groups = tests.iter().flat_map(|_| names().into_iter().chain(["any".into()]));
    let columns = vec![
        Column::text(
            "pairs",
            "Pairs",
            tests.iter().flat_map(|(name, t)| vec![*name; t.cells.len()]),
        ),
        Column::text("group", "Group", groups),
        integers("genes", "Genes", cells().map(|cell| cell.observed as usize)),
        Column::numbers("expected", "By chance", NumberStyle::Decimal, cells().map(|c| c.expected)),
        p_value_column(cells().map(|cell| cell.p_value)),
        adjusted_column(cells(), "Allows for the seven counts among these pairs."),
    ];
    Table::new("groups", "Sizes of the groups", RowKind::Other, columns)
}

pub fn strata(study: &Study, periods: &Periods, test: &StrataTest) -> Table {
    let (rows, cells) = (0..test.t.len(), || test.adjusted.cells.iter().copied());
    let [reference, compared] = study.names();
    let spans: Vec<(f64, f64)> = rows.clone().map(|row| periods.spans[row % 3]).collect();
    let [from, to] = text::span_columns(&spans);
    let choosers = rows.clone().map(|row| study.names()[row / (3 * ORDERS.len())]);
    let groups = rows.clone().map(|row| Some(row / 3 % ORDERS.len()));
    let columns = vec![
        Column::text("chosen_in", "Genes chosen in", choosers),
        Column::category("group", "Group", names(), groups),
        integers("period", "Period", rows.map(|row| row % 3 + 1)),
        from,
        to,
        Column::numbers("t", "t", NumberStyle::Decimal, test.t.iter().copied()).with_help(
            &format!(
                "The group's mean in {compared} against {reference}. Empty if it has no genes."
            ),
        ),
        p_value_column(cells().map(|cell| cell.p_value)),
        adjusted_column(cells(), "Allows for all the rows of this table."),
    ];
    Table::new("strata", "Comparison of the strata", RowKind::Other, columns)
}

pub fn size_figure(test: &Adjusted) -> Figure {
    let cells = &test.cells[..ORDERS.len()];
    let series = |value: fn(&Cell) -> f64| cells.iter().map(value).collect::<Vec<f64>>();
    let mut layers: Vec<Layer> = (cells.iter().zip(names()).enumerate())
        .map(|(group, (cell, name))| {
            let bar = Marks::Bars { at: vec![group as f64], length: vec![cell.observed] };
            Layer::new(bar, Color::group(group)).labelled([name], Link::Filter("group".into()))
        })
        .collect();
    let chance = Marks::Intervals {
        // To one side, clear of the number on each bar.
        at: (0..cells.len()).map(|group| group as f64 + 0.25).collect(),
        estimate: series(|cell| cell.expected),
        low: series(|cell| cell.usual.0),
        high: series(|cell| cell.usual.1),
    };
    layers.push(Layer::new(chance, Color::Ink).in_legend("By chance"));
    let x = Axis::categories("Periods, from the lowest mean to the highest", names());
    Figure::new(
        "sizes",
        "Genes in each curve group",
        "Bars are the observed sizes. Each interval holds the middle 95% of the sizes after \
         shuffling pairs among periods, around their mean.",
        Plot::new(x, Axis::new("Genes", AxisScale::Integer).from(0.0), layers),
    )
}

pub fn shapes(study: &Study, periods: &Periods, genes: &[GeneCurve]) -> Figure {
    let mut layers = vec![Layer::new(Marks::HorizontalRule(0.0), Color::Muted)];
    for (group, name) in names().iter().enumerate() {
        let members = || genes.iter().filter(|gene| gene.group == Some(group));
        let size = members().count();
        let mean =
            |period: usize| members().map(|gene| gene.means[period]).sum::<f64>() / size as f64;
        let y = (0..3).map(mean).collect();
        let line = Marks::Line { x: vec![0.0, 1.0, 2.0], y, stroke: Stroke::Bold };
        let entry = format!("{name} ({})", words::counted(size, "gene"));
        layers.extend((size > 0).then(|| Layer::new(line, Color::group(group)).in_legend(&entry)));
    }
    let spans = (1..).zip(periods.spans).map(|(at, span)| format!("{at}: {}", text::span(span)));
    let x = Axis::categories(&format!("Period of {}", study.time_label()), spans);
    Figure::new(
        "curves",
        "The course of each curve group",
        "The mean of each group's genes in each period. They were picked for their shape, so a \
         group that is no larger than by chance still shows one.",
        Plot::new(x, Axis::linear(DIFFERENCE), layers).with_legend_title("Group"),
    )
}
