//! Every number has a range, and absurd work is refused before it starts.

use std::sync::atomic::{AtomicUsize, Ordering};

use ogive::analysis::{OptionKind, analyses_and_lessons, find};
use ogive::engine::catalog;
use ogive::import::Limits;
use ogive::job::Monitor;
use serde_json::json;

use super::cohort::{Cohort, cohort, quick_options};
use crate::support;

#[test]
fn every_number_has_a_range_and_one_past_it_is_refused() {
    for entry in analyses_and_lessons() {
        for spec in catalog().options_of(Some(entry)) {
            let (id, name) = (entry.about.id, &spec.name);
            let OptionKind::Number { min, max, .. } = spec.kind else { continue };
            let (min, max) = min.zip(max).unwrap_or_else(|| panic!("{id} {name} has no range"));
            let check = |value: f64| {
                let mut options = quick_options(entry);
                options.insert(name.clone(), json!(value));
                catalog().check(&options, Some(entry))
            };
            assert!(check(min).is_ok() && check(max).is_ok(), "{id} {name}");
            for past in [min - 1.0, max + 1.0] {
                let message = check(past).unwrap_err().to_string();
                let range = format!("from {min} to {max}");
                assert!(message.contains(name) && message.contains(&range), "{id}: {message}");
            }
        }
    }
}

/// Stops work that was not refused.
#[derive(Default)]
struct Impatient(AtomicUsize);

impl Monitor for Impatient {
    fn is_cancelled(&self) -> bool {
        self.0.fetch_add(1, Ordering::Relaxed) > 20_000
    }
}

#[test]
fn hours_of_work_are_refused_with_a_number_that_would_do() {
    let members = Vec::from_iter((0..500).map(|gene| format!("G{gene}")));
    let set = |set: usize| format!("SET{set}\t\t{}\n", members[set % 50..].join("\t"));
    let large = Cohort { sets: (0..1_300).map(set).collect(), ..cohort(2_500, 240, |value| value) };
    for (id, options) in [
        ("forest-comparison", json!({ "repeats": 10_000, "trees": 20_000 })),
        ("compare-set-statistics", json!({ "permutations": 1_000_000 })),
        ("time-prediction", json!({ "permutations": 100_000, "folds": 239, "top": 10 })),
        (
            "module-projections",
            json!({ "permutations": 100_000, "dimensions": 20, "index": "kurtosis" }),
        ),
        (
            "projection-simulation",
            json!({ "repeats": 5_000, "dimensions": [18, 19, 20], "sizes": [19_000, 20_000] }),
        ),
        (
            "differential-simulation",
            json!({ "repeats": 1_000, "gene_count": 50_000, "group_size": 200 }),
        ),
        (
            "gene-set-simulation",
            json!({ "repeats": 2_000, "permutations": 10_000, "group_size": 500 }),
        ),
    ] {
        let outcome =
            large.run(find(id).unwrap(), &support::options(options), &Impatient::default());
        let message = outcome.err().unwrap().to_string();
        assert!(message.contains("hours of processor time"), "{id}: {message}");
        assert!(message.contains("at most") && message.contains("command line"), "{id}: {message}");
    }
}

#[test]
fn the_number_that_a_refusal_offers_is_accepted() {
    let message = Limits::BROWSER.check_work(100_000, "draw", 0.7).unwrap_err().to_string();
    assert_eq!(
        message,
        "100,000 draws of this size would take about 20 hours of processor time, and the limit \
         here is 2. Ask for at most 10,000, or use the `ogive` command line."
    );
    assert!(Limits::BROWSER.check_work(10_000, "draw", 0.7).is_ok());
    assert!(Limits::COMMAND_LINE.check_work(100_000, "draw", 0.7).is_ok());
}
