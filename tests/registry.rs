//! What has to hold for every analysis, present and future.

mod support;

use std::sync::atomic::{AtomicUsize, Ordering};

use ogive::analysis::{Entry, OptionKind, Options, registry};
use ogive::data::option::Names;
use ogive::engine::{Engine, Inputs, Report};
use ogive::error::{Error, Result};
use ogive::figure::{View, draw};
use ogive::import::{Limits, Role, Source};
use ogive::job::{Monitor, Unwatched};
use rand_distr::{Distribution, StandardNormal};
use serde_json::{Value, json};

struct Cohort {
    expression: String,
    sheet: String,
    sets: String,
}

/// A cohort with something for every analysis to pick: groups, survival, a number and gene sets.
fn cohort(genes: usize, samples: usize, value: impl Fn(f64) -> f64) -> Cohort {
    let mut random = support::job().random("cohort", 0);
    let line = |first: String, cells: Vec<String>| format!("{first},{}\n", cells.join(","));
    let mut expression = line("gene".into(), (0..samples).map(|s| format!("S{s}")).collect());
    for gene in 0..genes {
        let cells = (0..samples).map(|sample| {
            let noise: f64 = StandardNormal.sample(&mut random);
            let effect = if gene < 15 && sample % 2 == 0 { 2.0 } else { 0.0 };
            value(8.0 + effect + noise).to_string()
        });
        expression += &line(format!("G{gene}"), cells.collect());
    }
    let rows = (0..samples).map(|s| {
        let (group, status) = (["treated", "control"][s % 2], ["alive", "dead", "dead"][s % 3]);
        format!("S{s},{group},{}.5,{},{status}\n", 30 + s * 7 % 41, 1 + s * 37 % 53)
    });
    let sets = (0..4).map(|set| {
        let members: Vec<String> =
            (0..20).map(|member| format!("G{}", set * 20 + member)).collect();
        format!("SET{set}\t\t{}\n", members.join("\t"))
    });
    Cohort {
        expression,
        sheet: format!("sample,group,age,os_months,os_status\n{}", rows.collect::<String>()),
        sets: sets.collect(),
    }
}

fn usual() -> Cohort {
    cohort(120, 60, |value| value)
}

/// The defaults, but with few repeats, and a value for each option that has no default.
fn quick_options(entry: &Entry) -> Options {
    let mut options = support::options(json!({ "scale": "log" }));
    for spec in &entry.options {
        let value = match (&spec.kind, spec.name.as_str()) {
            (OptionKind::Number { min, .. }, "repeats") => json!(min.unwrap_or(2.0).max(2.0)),
            (OptionKind::Number { min, .. }, "trees" | "permutations") => {
                json!(min.unwrap_or(0.0).max(49.0))
            }
            (OptionKind::Text { names: Some(names) }, _) if spec.needed => match names {
                Names::NumberColumn => json!("age"),
                Names::Gene if spec.list => (0..15).map(|gene| format!("G{gene}")).collect(),
                Names::Gene => json!("G0"),
                _ => json!("group"),
            },
            _ => continue,
        };
        options.insert(spec.name.clone(), value);
    }
    options
}

fn run(entry: &Entry, cohort: &Cohort, options: &Options, monitor: &dyn Monitor) -> Result<Report> {
    let sources = vec![
        Source::from_bytes("matrix.csv", cohort.expression.as_bytes(), Some(Role::Expression)),
        Source::from_bytes("sheet.csv", cohort.sheet.as_bytes(), Some(Role::Samples)),
        Source::from_bytes("sets.gmt", cohort.sets.as_bytes(), Some(Role::Sets)),
    ];
    let inputs = Inputs { id: 0, sources, choices: Default::default(), attached: Vec::new() };
    let mut engine = Engine::new(Limits::BROWSER);
    // Apart from the run, so that `monitor` watches the analysis alone.
    engine.prepare(&inputs, &support::options(json!({ "scale": "log" })), &Unwatched)?;
    let report = engine.run(&inputs, entry.about.id, options, monitor)?;
    for sized in &report.figures {
        draw(&sized.figure, &View::standalone(sized.size))?;
    }
    if report.has_details {
        // Any refusal will do for a gene that an analysis left out: this is looking for panics.
        let _ = engine.detail(&inputs, entry.about.id, options, "G0", &Unwatched);
    }
    Ok(report)
}

fn as_json(entry: &Entry, options: &Options) -> Value {
    let report = run(entry, &usual(), options, &Unwatched);
    json!(report.unwrap_or_else(|error| panic!("{}: {error}", entry.about.id)))
}

#[test]
fn every_analysis_runs_and_gives_the_same_on_any_number_of_threads() {
    for entry in registry() {
        let options = quick_options(entry);
        let one = support::on_threads(1, || as_json(entry, &options));
        assert_eq!(one["tables"][0]["name"], "results", "{}", entry.about.id);
        assert!(one["headline"].as_str().unwrap().ends_with('.'), "{}", entry.about.id);

        // Defaults that are spelled out have to mean the same as defaults that are left out.
        let defaults = entry.options.iter().filter(|spec| !spec.needed);
        let mut spelled_out: Options =
            defaults.map(|spec| (spec.name.clone(), spec.default.clone())).collect();
        spelled_out.extend(options);
        let three = support::on_threads(3, || as_json(entry, &spelled_out));
        assert!(one == three, "{} differs", entry.about.id);
    }
}

#[test]
fn every_option_is_labelled_and_explained() {
    for entry in registry() {
        for spec in &entry.options {
            assert!(
                !spec.label.is_empty() && !spec.help.is_empty(),
                "{} {}",
                entry.about.id,
                spec.name
            );
        }
    }
}

struct CancelledAtOnce(AtomicUsize);

impl Monitor for CancelledAtOnce {
    fn is_cancelled(&self) -> bool {
        self.0.fetch_add(1, Ordering::Relaxed);
        true
    }
}

#[test]
fn a_cancel_that_was_seen_is_never_swallowed() {
    let mut cancelled = 0;
    for entry in registry() {
        let monitor = CancelledAtOnce(AtomicUsize::new(0));
        let outcome = run(entry, &usual(), &quick_options(entry), &monitor).map(|_| ());
        if monitor.0.into_inner() > 0 {
            assert_eq!(outcome, Err(Error::Cancelled), "{}", entry.about.id);
            cancelled += 1;
        }
    }
    assert!(cancelled > registry().len() / 2);
}

#[test]
fn degenerate_data_gets_an_answer_or_a_reason() {
    let edited =
        |from: &str, to: &str| Cohort { sheet: usual().sheet.replace(from, to), ..usual() };
    let cohorts = [
        ("one gene", cohort(1, 30, |value| value)),
        ("one sample", cohort(40, 1, |value| value)),
        ("two samples", cohort(40, 2, |value| value)),
        ("four samples", cohort(40, 4, |value| value)),
        ("constant", cohort(40, 30, |_| 5.0)),
        ("two values", cohort(40, 30, |value| (value / 9.0).floor())),
        ("all missing", cohort(40, 30, |_| f64::NAN)),
        ("mostly missing", cohort(40, 30, |value| if value > 9.5 { value } else { f64::NAN })),
        ("infinities", cohort(40, 30, |value| if value < 6.5 { f64::NEG_INFINITY } else { value })),
        ("huge", cohort(40, 30, |value| value * 1e300)),
        ("tiny", cohort(40, 30, |value| value * 1e-300)),
        ("no events", edited("dead", "alive")),
        ("one group", edited("treated", "control")),
    ];
    let mut faults = Vec::new();
    for entry in registry().iter().filter(|entry| entry.needs_expression) {
        for (name, cohort) in &cohorts {
            let words = std::panic::catch_unwind(|| {
                match run(entry, cohort, &quick_options(entry), &Unwatched) {
                    Ok(report) => {
                        let shown = report.summary.into_iter().filter_map(|value| value.shown);
                        shown.fold(report.headline, |words, (_, value)| words + " " + &value)
                    }
                    Err(error) => error.to_string(),
                }
            });
            let words = words.unwrap_or_default();
            if words.is_empty() || words.contains("NaN") {
                faults.push(format!("{} on {name}: {words}", entry.about.id));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
