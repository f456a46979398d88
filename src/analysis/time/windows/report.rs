//! The table, figures and words of `time-windows`.

use crate::analysis::SummaryValue;
use crate::analysis::parts::p_values::p_value_column;
use crate::analysis::time::figures::{curve, time_axis};
use crate::analysis::time::study::Study;
use crate::analysis::time::text::{self, LEVEL, SHUFFLED_STRATA, integers};
use crate::data::{Column, NumberStyle, RowKind, Table, words};
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Marks, Plot, Stroke};
use crate::stats::window::Windows;
use crate::stats::window::adjust::Cell;
use crate::stats::window::ranked::{Hypothesis, RankedTest, Statistic};

/// By hypothesis: the name in tables, the key in the summary, and the title.
const NAMES: [(&str, &str, &str); 3] = [
    ("case-control", "case_control", "Cases against controls"),
    ("time", "time", "Change over time"),
    ("strata", "strata", "Between strata"),
];

/// By statistic: the name in tables, and what a ranked gene has.
const STATISTICS: [(&str, &str); 4] = [
    ("mean", "absolute mean"),
    ("standardized_mean", "absolute mean over standard deviation"),
    ("sd", "standard deviation"),
    ("weight", "absolute weight"),
];

/// What follows "the test of".
pub fn subject(hypothesis: Hypothesis) -> &'static str {
    ["cases against controls", "change over time", "the strata"][hypothesis as usize]
}

pub fn global_p_values(tests: &[RankedTest], asked: &[Hypothesis]) -> [SummaryValue; 3] {
    super::HYPOTHESES.map(|hypothesis| {
        let test = tests.iter().find(|test| test.hypothesis == hypothesis);
        let p_value = test.map_or(f64::NAN, |test| test.adjusted.p_value());
        let (_, key, title) = NAMES[hypothesis as usize];
        let value = text::shown_p_value(&format!("p_{key}"), &format!("{title}, p"), p_value);
        SummaryValue { shown: value.shown.filter(|_| asked.contains(&hypothesis)), ..value }
    })
}

/// The cell that gives the global p-value. Every test that is reported has one.
fn strongest(test: &RankedTest) -> (usize, Statistic, usize) {
    test.place(test.adjusted.strongest.unwrap_or_default())
}

pub fn strongest_span(test: &RankedTest, windows: &Windows) -> [SummaryValue; 2] {
    let ((from, to), key) = (windows.spans[strongest(test).0], NAMES[test.hypothesis as usize].1);
    [("from", from), ("to", to)].map(|(end, at)| SummaryValue::new(&format!("{key}_{end}"), at))
}

pub fn headline(tests: &[RankedTest], study: &Study, windows: &Windows) -> String {
    let strata = study.strata.as_ref().map(|strata| strata.compared()).unwrap_or_default();
    let sentence = |test: &RankedTest| {
        let p_value = test.adjusted.p_value();
        let span = text::span(windows.spans[strongest(test).0]);
        let place = format!("most clearly where {} is {span}", study.time_label());
        let finding = match (test.hypothesis, p_value <= LEVEL) {
            (Hypothesis::CaseControl, true) => format!("Cases differ from controls, {place}"),
            (Hypothesis::CaseControl, false) => "Cases do not differ clearly from controls".into(),
            (Hypothesis::Time, true) => "The difference changes with time".into(),
            (Hypothesis::Time, false) => "There is no clear change with time".into(),
            (Hypothesis::Strata, true) => format!("The strata {strata} differ, {place}"),
            (Hypothesis::Strata, false) => format!("The strata {strata} do not differ clearly"),
        };
        format!("{finding} (p = {}).", text::p_value(p_value))
    };
    tests.iter().map(sentence).collect::<Vec<_>>().join(" ")
}

pub fn results(tests: &[RankedTest], windows: &Windows) -> Table {
    let rows: Vec<(&RankedTest, usize)> = (tests.iter())
        .flat_map(|test| (0..test.adjusted.cells.len()).map(move |cell| (test, cell)))
        .collect();
    let places: Vec<_> = rows.iter().map(|&(test, cell)| test.place(cell)).collect();
    let cells = || rows.iter().map(|&(test, cell)| test.adjusted.cells[cell]);
    let spans: Vec<(f64, f64)> = places.iter().map(|place| windows.spans[place.0]).collect();
    let [from, to] = text::span_columns(&spans);
    let hypotheses = rows.iter().map(|(test, _)| Some(test.hypothesis as usize));
    let statistics = places.iter().map(|place| Some(place.1 as usize));
    let adjusted = cells().map(|cell| cell.adjusted_p_value);
    let columns = vec![
        Column::category("hypothesis", "Question", NAMES.map(|names| names.0), hypotheses),
        Column::category("statistic", "Statistic", STATISTICS.map(|names| names.0), statistics),
        integers("window", "Window", places.iter().map(|place| place.0 + 1)),
        from,
        to,
        integers("pairs", "Pairs", places.iter().map(|place| windows.pairs[place.0].len())),
        integers("rank", "Rank", places.iter().map(|place| place.2))
            .with_help("Counted from the largest mean or weight, or from the smallest sd."),
        Column::numbers("observed", "Observed", NumberStyle::Decimal, cells().map(|c| c.observed))
            .with_help("The statistic of the gene at this rank in this window."),
        Column::numbers("expected", "By chance", NumberStyle::Decimal, cells().map(|c| c.expected))
            .with_help("Its mean over the randomisations."),
        p_value_column(cells().map(|cell| cell.p_value)),
        Column::numbers("adjusted_p_value", "Adjusted p", NumberStyle::PValue, adjusted)
            .with_help("Allows for all the windows, ranks and statistics of this question."),
    ];
    Table::new("results", "Windows and ranks", RowKind::Other, columns)
}

/// The cell of each window that has this statistic and rank.
fn along(
    test: &RankedTest,
    statistic: Statistic,
    rank: usize,
    value: fn(&Cell) -> f64,
) -> Vec<f64> {
    let is_wanted = |&(cell, _): &(usize, &Cell)| {
        let (_, own_statistic, own_rank) = test.place(cell);
        (own_statistic, own_rank) == (statistic, rank)
    };
    test.adjusted.cells.iter().enumerate().filter(is_wanted).map(|(_, cell)| value(cell)).collect()
}

fn p_value_plot(study: &Study, label: &str, mut layers: Vec<Layer>) -> Plot {
    layers.insert(0, Layer::new(Marks::HorizontalRule(LEVEL), Color::Muted));
    Plot::new(time_axis(study), Axis::new(label, AxisScale::Log).to(1.0), layers)
}

pub fn overview(tests: &[RankedTest], study: &Study, windows: &Windows) -> Figure {
    let layers = tests.iter().map(|test| {
        let by_window = test.adjusted.cells.chunks(test.statistics.len() * test.ranks.len());
        let least =
            |cells: &[Cell]| cells.iter().map(|c| c.adjusted_p_value).fold(f64::NAN, f64::min);
        let (index, y) = (test.hypothesis as usize, by_window.map(least).collect());
        curve(&windows.midpoints(), y, Stroke::Bold, Color::Series(index)).in_legend(NAMES[index].2)
    });
    Figure::new(
        "adjusted-p-values",
        "When the evidence is strongest",
        "The smallest adjusted p-value in each window. A curve below the dashed line at 0.05 is a \
         finding that allows for all windows and ranks; its lowest point is the global p-value.",
        p_value_plot(study, "Adjusted p-value", layers.collect()),
    )
}

/// The p-values by rank for each statistic, and the strongest rank against its randomisations.
pub fn figures(test: &RankedTest, study: &Study, windows: &Windows) -> Vec<Figure> {
    let ((name, _, title), x) = (NAMES[test.hypothesis as usize], windows.midpoints());
    let by_rank = |&statistic: &Statistic| {
        let (key, measure) = STATISTICS[statistic as usize];
        let layers = test.ranks.iter().enumerate().map(|(index, &rank)| {
            let p_values = along(test, statistic, rank, |cell| cell.p_value);
            curve(&x, p_values, Stroke::Solid, Color::group(index)).in_legend(&words::count(rank))
        });
        Figure::new(
            &format!("{name}-{key}-p-values"),
            &format!("{title}: p-values of the {measure}"),
            "Each line follows the gene at one rank, which may be another gene in each window. \
             These p-values are not adjusted, so some dip below the dashed line at 0.05 by chance.",
            p_value_plot(study, "p-value", layers.collect()).with_legend_title("Rank"),
        )
    };
    let mut figures: Vec<Figure> = test.statistics.iter().map(by_rank).collect();

    let (_, statistic, rank) = strongest(test);
    let series = |value| along(test, statistic, rank, value);
    let band =
        Marks::Band { x: x.clone(), low: series(|c| c.usual.0), high: series(|c| c.usual.1) };
    let color = Color::Series(test.hypothesis as usize);
    let layers = [
        Layer::new(band, Color::Muted).in_legend("By chance"),
        curve(&x, series(|cell| cell.expected), Stroke::Dashed, Color::Muted),
        curve(&x, series(|cell| cell.observed), Stroke::Bold, color).in_legend("Observed"),
    ];
    let label = format!("Rank {} by {}", words::count(rank), STATISTICS[statistic as usize].1);
    figures.push(Figure::new(
        &format!("{name}-curve"),
        &format!("{title}: the data against chance"),
        "The statistic at the rank with the strongest evidence. The band holds the middle 95% of \
         the randomisations in each window, and the dashed line is their mean.",
        Plot::new(time_axis(study), Axis::linear(&label), layers),
    ));
    figures
}

pub fn methods(tests: &[RankedTest], study: &Study, size: usize, permutations: usize) -> String {
    let sentence = |test: &RankedTest| {
        let measures = test.statistics.iter().map(|&statistic| STATISTICS[statistic as usize].1);
        let (subject, randomisation) = match test.hypothesis {
            Hypothesis::CaseControl => ("cases and controls", "flipping the signs of pairs".into()),
            Hypothesis::Time if study.strata.is_some() => {
                ("times", "permuting times within strata".into())
            }
            Hypothesis::Time => ("times", "permuting times".into()),
            Hypothesis::Strata => ("strata", format!("permuting strata {SHUFFLED_STRATA}")),
        };
        let measures = words::list(measures, "and");
        format!("Differences between {subject} were tested on the {measures}, by {randomisation}.")
    };
    format!(
        "{} {} In each window, the genes at ranks {} were followed. {} Each test used up to {} \
         randomisations of whole pairs, and was adjusted over windows and ranks by the largest \
         standardised statistic of each randomisation.",
        text::data_methods(study),
        text::window_methods(size),
        words::list(tests[0].ranks.iter().map(usize::to_string), "and"),
        tests.iter().map(sentence).collect::<Vec<_>>().join(" "),
        words::count(permutations)
    )
}
