//! What has to hold for every analysis, present and future.

mod support;

mod registry {
    pub mod cohort;
    mod degenerate;
    mod fuzz;
    mod limits;
    mod symbols;
}

use std::sync::atomic::{AtomicUsize, Ordering};

use ogive::analysis::{Entry, Options, registry};
use ogive::error::Error;
use ogive::job::{Monitor, Unwatched};
use registry::cohort::{quick_options, usual};
use serde_json::{Value, json};

fn as_json(entry: &Entry, options: &Options) -> Value {
    let report = usual().run(entry, options, &Unwatched);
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
        let outcome = usual().run(entry, &quick_options(entry), &monitor).map(|_| ());
        if monitor.0.into_inner() > 0 {
            assert_eq!(outcome, Err(Error::Cancelled), "{}", entry.about.id);
            cancelled += 1;
        }
    }
    assert!(cancelled > registry().len() / 2);
}
