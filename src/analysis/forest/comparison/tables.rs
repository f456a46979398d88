//! The comparison's tables.

use super::scores::{Contest, Measure, RIVALS, Scores};
use crate::data::{Column, NumberStyle, RowKind, Table};
use crate::math::{moments, order};
use crate::stats::survival::forest::Selection;

pub fn results(scores: &Scores) -> Table {
    let rows = || {
        let trials = scores.trials.iter().enumerate();
        trials
            .flat_map(|(repeat, trial)| Selection::ALL.map(|selection| (repeat, trial, selection)))
    };
    let mut columns = vec![
        Column::numbers(
            "repeat",
            "Split",
            NumberStyle::Integer,
            rows().map(|row| (row.0 + 1) as f64),
        ),
        selections("selection", "Selection", rows().map(|row| row.2).collect()),
    ];
    columns.extend(Measure::ALL.map(|measure| {
        let score =
            rows().map(|(_, trial, selection)| measure.of(&trial.accuracies[selection as usize]));
        measured(measure, score.collect())
    }));
    columns.push(
        Column::numbers(
            "horizon",
            "Horizon",
            NumberStyle::Decimal,
            rows().map(|row| row.1.horizon),
        )
        .with_help("An event up to this time counts as a poor outcome."),
    );
    Table::new("results", "Each forest on its test patients", RowKind::Other, columns)
}

pub fn means(scores: &Scores) -> Table {
    let mut columns = vec![selections("selection", "Selection", Selection::ALL.into())];
    columns.extend(Measure::ALL.map(|measure| {
        measured(measure, Selection::ALL.map(|selection| scores.mean(selection, measure)).into())
    }));
    let above = Selection::ALL.map(|selection| scores.against_chance(selection).wins as f64);
    columns.push(
        Column::numbers("above_chance", "Splits above chance", NumberStyle::Integer, above)
            .with_help("The splits with a concordance above 0.5."),
    );
    Table::new("means", "Means over the splits", RowKind::Other, columns)
}

pub fn wins(scores: &Scores) -> Table {
    let rows = Measure::ALL.map(|measure| RIVALS.map(|rival| (measure, rival))).concat();
    let contests: Vec<Contest> =
        rows.iter().map(|&(measure, rival)| scores.against(rival, measure)).collect();
    let column = |name, label, style, value: fn(&Contest) -> f64| {
        Column::numbers(name, label, style, contests.iter().map(value))
    };
    let (whole, decimal) = (NumberStyle::Integer, NumberStyle::Decimal);
    let columns = vec![
        Column::text("measure", "Measure", rows.iter().map(|row| row.0.name())),
        selections("rival", "Shape against", rows.iter().map(|row| row.1).collect()),
        column("wins", "Shape better", whole, |contest| contest.wins as f64),
        column("ties", "Tied", whole, |contest| contest.ties() as f64),
        column("losses", "Shape worse", whole, |contest| contest.losses as f64),
        column("at_least_as_good", "At least as good", NumberStyle::Share, |contest| {
            (contest.wins + contest.ties()) as f64 / contest.splits() as f64
        })
        .with_help("Wins and ties together, as the paper counts them."),
        column("mean_difference", "Mean difference", decimal, |contest| {
            moments::mean(&contest.differences)
        })
        .with_help("Shape less its rival, in the same split."),
        column("lower_quartile", "Lower quartile", decimal, |contest| {
            order::quantile(&contest.differences, 0.25)
        }),
        column("upper_quartile", "Upper quartile", decimal, |contest| {
            order::quantile(&contest.differences, 0.75)
        }),
    ];
    Table::new("wins", "Wins and ties of the shape selection", RowKind::Other, columns)
}

fn selections(name: &str, label: &str, rows: Vec<Selection>) -> Column {
    let codes = rows.into_iter().map(|selection| Some(selection as usize));
    Column::category(name, label, Selection::ALL.map(Selection::name), codes)
}

fn measured(measure: Measure, scores: Vec<f64>) -> Column {
    let (style, help) = match measure {
        Measure::Concordance => (
            NumberStyle::Decimal,
            "How often, of two test patients, the one at higher risk had the event first. Chance \
             gives 0.5.",
        ),
        Measure::Misclassification => (
            NumberStyle::Share,
            "The share of test patients whose outcome, good or poor, was predicted wrongly.",
        ),
    };
    Column::numbers(measure.name(), measure.title(), style, scores).with_help(help)
}
