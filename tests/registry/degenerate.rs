//! Degenerate data gets an answer or a reason from every analysis.

use ogive::analysis::{Entry, Topic, registry};
use ogive::data::{Table, Values};
use ogive::engine::Report;
use ogive::job::Unwatched;
use rayon::prelude::*;

use super::cohort::{Cohort, cohort, quick_options};

fn cohorts() -> Vec<(&'static str, Cohort)> {
    let sound = || cohort(40, 30, |value| value);
    let edited =
        |from: &str, to: &str| Cohort { sheet: sound().sheet.replace(from, to), ..sound() };
    let linear = |value: fn(f64) -> f64| Cohort { scale: "linear", ..cohort(40, 30, value) };
    vec![
        ("one gene", cohort(1, 30, |value| value)),
        ("one sample", cohort(40, 1, |value| value)),
        ("two samples", cohort(40, 2, |value| value)),
        ("four samples", cohort(40, 4, |value| value)),
        ("constant", cohort(40, 30, |_| 5.0)),
        ("two values", cohort(40, 30, |value| (value / 9.0).floor())),
        ("all missing", cohort(40, 30, |_| f64::NAN)),
        ("mostly missing", cohort(40, 30, |value| if value > 9.5 { value } else { f64::NAN })),
        (
            "infinities",
            cohort(40, 30, |x| if (6.5..11.0).contains(&x) { x } else { (x - 8.0) / 0.0 }),
        ),
        ("huge", cohort(40, 30, |value| value * 1e300)),
        ("tiny", cohort(40, 30, |value| value * 1e-300)),
        ("no events", edited("dead", "alive")),
        ("one group", edited("treated", "control")),
        ("counts of one gene", Cohort::of_counts(1, 30, |count| count)),
        ("counts of two samples", Cohort::of_counts(40, 2, |count| count)),
        ("constant counts", Cohort::of_counts(40, 30, |_| 50.0)),
        ("no reads", Cohort::of_counts(40, 30, |_| 0.0)),
        ("huge counts", Cohort::of_counts(40, 30, |count| count * 1e9)),
        ("huge linear values", linear(|value| value * 1e307)),
    ]
}

/// The columns with a missing number in a row that has no note of its own, and whose help does not
/// say when they are empty.
fn unexplained(table: &Table) -> impl Iterator<Item = &str> {
    let notes = ["note", "reason"].map(|name| table.column(name));
    let is_noted = move |row| notes.iter().flatten().any(|notes| !notes.text(row).is_empty());
    let of_numbers = table
        .columns
        .iter()
        .filter(|c| matches!(c.values, Values::Number { .. }) && !c.help.contains("Empty"));
    of_numbers
        .filter(move |c| {
            (0..table.row_count()).any(|row| c.values.number(row).is_nan() && !is_noted(row))
        })
        .map(|column| &*column.name)
}

fn gaps(report: &Report) -> Vec<String> {
    let of_table = |table: &Table| {
        Vec::from_iter(unexplained(table).map(|name| format!("{}.{name}", table.name)))
    };
    report.tables.iter().flat_map(of_table).collect()
}

/// The words of each notice, without its numbers.
fn wordings(report: &Report) -> Vec<String> {
    let notices = report.notices.iter().chain(&report.preparation);
    let own = notices.filter(|notice| !notice.text.starts_with("The values were treated as"));
    own.map(|notice| notice.text.replace(|c: char| !c.is_alphabetic(), "")).collect()
}

/// A column that is complete on sound data may have gaps only beside a note or a further notice.
fn faults(entry: &Entry, cohorts: &[(&str, Cohort)]) -> Vec<String> {
    let (id, options) = (entry.about.id, quick_options(entry));
    let sound = ["log", "counts", "linear"].map(|scale| {
        let value = |log: f64| if scale == "log" { log } else { log.exp2().round() };
        Cohort { scale, ..cohort(40, 30, value) }.run(entry, &options, &Unwatched)
    });
    let usual_gaps = Vec::from_iter(sound.iter().flatten().flat_map(gaps));
    let usual_wordings = Vec::from_iter(sound.iter().flatten().flat_map(wordings));
    let fault = |(name, cohort): &(&str, Cohort)| {
        let report = match std::panic::catch_unwind(|| cohort.run(entry, &options, &Unwatched)) {
            Ok(outcome) => outcome.ok()?,
            Err(_) => return Some(format!("{id} on {name}: see above")),
        };
        let mut gaps = gaps(&report);
        gaps.retain(|gap| !usual_gaps.contains(gap));
        let says_more = wordings(&report).iter().any(|words| !usual_wordings.contains(words));
        (!gaps.is_empty() && !says_more)
            .then(|| format!("{id} on {name}: {gaps:?} {}", report.headline))
    };
    cohorts.iter().filter_map(fault).collect()
}

#[test]
fn there_is_no_panic_and_no_unexplained_gap() {
    let cohorts = cohorts();
    let on_data = registry().par_iter().filter(|entry| entry.about.topic != Topic::Simulations);
    let faults: Vec<String> = on_data.flat_map_iter(|entry| faults(entry, &cohorts)).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}
