//! Helpers shared by the test files.

// Each test file is its own crate and uses only some of these.
#![allow(dead_code)]

pub mod fuzz;

use std::sync::Arc;

use ogive::analysis::{
    Context, Entry, OptionKind, Options, Output, describe_options, find, parse_options,
};
use ogive::data::option::Names;
use ogive::data::{Dataset, Expression, Scale, ScaleEvidence};
use ogive::error::Result;
use ogive::import::{Limits, Source};
use ogive::job::{DEFAULT_SEED, Job};
use ogive::math::Matrix;
use ogive::prepare::{Preparation, Prepared, prepare};
use serde_json::{Value, json};

pub fn job() -> Job<'static> {
    Job::unwatched(DEFAULT_SEED)
}

/// A JSON file in `tests/fixtures`, written by the script of the same name in `tests/reference`.
pub fn reference(name: &str) -> Value {
    let path = format!("{}/tests/fixtures/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// A JSON array as numbers, with NaN for R's `NA`.
pub fn numbers(array: &Value) -> Vec<f64> {
    array.as_array().unwrap().iter().map(|value| value.as_f64().unwrap_or(f64::NAN)).collect()
}

pub fn matrix(rows: &[Vec<f64>]) -> Matrix {
    Matrix::new(rows.len(), rows.first().map_or(0, Vec::len), rows.concat())
}

/// A dataset with genes `g1, g2, ...`, samples `s1, s2, ...` and no sample sheet.
pub fn dataset(values: Matrix, scale: Scale) -> Dataset {
    let names = |prefix: &str, count| (1..=count).map(|i| format!("{prefix}{i}")).collect();
    let (genes, samples) = (names("g", values.rows()), names("s", values.columns()));
    Dataset {
        expression: Some(Expression::new(genes, samples, values)),
        scale: ScaleEvidence { scale: Some(scale), reason: String::new() },
        ..Dataset::default()
    }
}

pub fn options(json: Value) -> Options {
    serde_json::from_value(json).unwrap()
}

/// Few repeats, and a value for each option that has no default, for a sheet with `group` and `age`.
pub fn quick_options(entry: &Entry, genes: &[String]) -> Options {
    let mut options = Options::new();
    for spec in &entry.options {
        let value = match (&spec.kind, spec.name.as_str()) {
            (OptionKind::Number { min, .. }, "repeats" | "resamples") => {
                json!(min.unwrap().max(2.0))
            }
            (OptionKind::Number { min, .. }, "trees" | "permutations") => {
                json!(min.unwrap().max(49.0))
            }
            (OptionKind::Text { names: Some(names) }, _) if spec.needed => match names {
                Names::NumberColumn => json!("age"),
                Names::Gene => json!(genes),
                _ => json!("group"),
            },
            _ => continue,
        };
        options.insert(spec.name.clone(), value);
    }
    options
}

pub fn prepared(dataset: &Dataset, json: Value) -> Result<Prepared> {
    let preparation: Preparation =
        parse_options(&describe_options::<Preparation>(), &options(json))?;
    prepare(&Arc::new(dataset.clone()), &preparation, &job())
}

/// Prepares `dataset` and runs an analysis on it. `json` holds the options of both.
pub fn run(analysis: &str, dataset: &Dataset, json: Value) -> Result<Output> {
    run_with_files(analysis, dataset, json, &[])
}

/// Like [`run`], with the files that the options name.
pub fn run_with_files(
    analysis: &str,
    dataset: &Dataset,
    json: Value,
    attached: &[Source],
) -> Result<Output> {
    let prepared = dataset.expression.as_ref().map(|_| prepared(dataset, json.clone()));
    let context = Context {
        dataset: Arc::new(dataset.clone()),
        prepared: prepared.transpose()?.map(Arc::new),
        attached,
        limits: Limits::BROWSER,
    };
    find(analysis)?.run(&options(json), &context, &job())
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Asserts agreement within an absolute `tolerance`, with missing values in the same places.
#[track_caller]
pub fn assert_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    for (index, (a, e)) in actual.iter().zip(expected).enumerate() {
        let agree = a == e || (a - e).abs() <= tolerance || (a.is_nan() && e.is_nan());
        assert!(agree, "value {index} is {a}, expected {e} within {tolerance}");
    }
}

/// Asserts agreement within a `tolerance` relative to each expected value.
#[track_caller]
pub fn assert_relative(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    for (&a, &e) in actual.iter().zip(expected) {
        assert_close(&[a], &[e], tolerance * e.abs());
    }
}
