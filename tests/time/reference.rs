//! Agreement with plain R, given the same randomisations.

use ogive::math::Matrix;
use ogive::stats::window::adjust::{Adjusted, Cell};
use ogive::stats::window::counts::Counter;
use ogive::stats::window::groups::{Sorter, compare_strata};
use ogive::stats::window::prediction::Predictor;
use ogive::stats::window::ranked::{Hypothesis, RankedTest};
use ogive::stats::window::{Arrangements, Windows, area};
use serde_json::Value;

use crate::support::{assert_close, assert_relative, job, matrix, numbers, reference};

struct Fixture {
    r: Value,
    values: Matrix,
    times: Vec<f64>,
    windows: Windows,
}

fn rows(array: &Value) -> Vec<Vec<f64>> {
    array.as_array().unwrap().iter().map(numbers).collect()
}

impl Fixture {
    fn new() -> Self {
        let r = reference("time");
        let (values, times) = (matrix(&rows(&r["values"])), numbers(&r["times"]));
        let windows = Windows::new(&times, r["size"].as_u64().unwrap() as usize);
        Self { r, values, times, windows }
    }

    fn arrangements(&self, name: &str) -> Arrangements {
        let whole = |row: Vec<f64>| row.into_iter().map(|label| label as u32).collect();
        let mut all: Vec<Vec<u32>> = rows(&self.r[name]).into_iter().map(whole).collect();
        Arrangements::listed(all.remove(0), all)
    }
}

#[track_caller]
fn assert_cells(actual: &Adjusted, expected: &Value, tolerance: f64) {
    let all = |value: fn(&Cell) -> f64| actual.cells.iter().map(value).collect::<Vec<f64>>();
    assert_relative(&all(|cell| cell.observed), &numbers(&expected["observed"]), tolerance);
    assert_close(&all(|cell| cell.p_value), &numbers(&expected["p"]), 1e-9);
    assert_close(&all(|cell| cell.adjusted_p_value), &numbers(&expected["adjusted"]), 1e-9);
}

#[test]
fn ranked_statistics_and_their_p_values() {
    let data = Fixture::new();
    for (standardize, kind) in [(false, "plain"), (true, "standardized")] {
        for (hypothesis, name, draws) in [
            (Hypothesis::CaseControl, "case_control", "flips"),
            (Hypothesis::Time, "time", "orders"),
            (Hypothesis::Strata, "strata", "labels"),
        ] {
            let (values, windows, draws) = (&data.values, &data.windows, data.arrangements(draws));
            let test = RankedTest::new(values, windows, hypothesis, standardize, &draws, &job());
            // The sums are rounded to 22 bits.
            assert_cells(&test.unwrap().adjusted, &data.r[kind][name], 1e-5);
        }
    }
}

#[test]
fn counts_are_those_of_limma() {
    let data = Fixture::new();
    let (times, expected, usual) = (&data.times, &data.r["counts"], rows(&data.r["values"]));
    let changed = |change: &dyn Fn(usize, &[f64]) -> Vec<f64>| {
        matrix(&usual.iter().enumerate().map(|(pair, row)| change(pair, row)).collect::<Vec<_>>())
    };
    let floored = changed(&|pair, row| [row, &[if pair < 12 { 0.2 } else { row[0] }]].concat());
    let alike = changed(&|_, row| (1..=row.len()).map(|g| row[0] + g as f64 / 100.0).collect());
    let counter = |values| Counter { values, times, size: 6, false_discovery_rate: 0.05 };
    for (values, name) in [(&data.values, "usual"), (&floored, "floored"), (&alike, "alike")] {
        let curve = counter(values).curve(&vec![0; times.len()], 0, &job()).unwrap();
        let found: Vec<f64> = curve.found.as_flattened().iter().map(|&n| n as f64).collect();
        assert!(curve.total() > 0);
        assert_eq!(found, numbers(&expected[name]), "{name}");
    }
    for (draws, difference, name) in [("labels", true, "gaps"), ("subsamples", false, "subsampled")]
    {
        let totals = counter(&data.values).totals(&data.arrangements(draws), difference, &job());
        assert_eq!(totals.unwrap(), numbers(&expected[name]), "{name}");
    }
}

#[test]
fn areas_with_and_without_stopping() {
    let data = Fixture::new();
    for (enough, name) in [(1000, "p"), (5, "stopped_at_5")] {
        let draws = data.arrangements("labels");
        let areas = area::areas(&data.values, &data.windows, &draws, enough, &job()).unwrap();
        let (observed, p): (Vec<f64>, Vec<f64>) =
            areas.iter().map(|area| (area.observed, area.p_value)).unzip();
        assert_relative(&observed, &numbers(&data.r["area"]["observed"]), 1e-9);
        assert_close(&p, &numbers(&data.r["area"][name]), 1e-9);
    }
}

#[test]
fn curve_groups_and_both_their_tests() {
    let data = Fixture::new();
    let (expected, periods) = (&data.r["groups"], data.arrangements("period_labels"));
    let sorter = Sorter::new(&data.values, periods.observed(), 0.01);
    let genes = sorter.sort(periods.observed()).into_iter();
    let groups: Vec<f64> = genes.map(|gene| gene.group.map_or(f64::NAN, |at| at as f64)).collect();
    assert_close(&groups, &numbers(&expected["of_genes"]), 0.0);
    assert_cells(&sorter.test_sizes(&periods, &job()).unwrap(), &expected["sizes"], 0.0);

    let strata = data.arrangements("nested_labels");
    let test = compare_strata(&data.values, periods.observed(), &strata, 0.1, &job()).unwrap();
    assert_relative(&test.t, &numbers(&expected["t"]), 1e-9);
    assert_cells(&test.adjusted, &expected["between"], 1e-7);
}

#[test]
fn cross_validated_scores_and_their_areas() {
    let data = Fixture::new();
    let (expected, strata) = (&data.r["prediction"], data.arrangements("labels"));
    let predictor = Predictor::new(&data.values, &data.times, &data.windows, 12);
    let singly: Vec<usize> = (0..data.times.len()).collect();
    let folds: Vec<usize> = numbers(&expected["folds"]).iter().map(|&at| at as usize).collect();
    for (folds, name) in [(&singly, "left_out"), (&folds, "folded")] {
        let scores = predictor.validate(strata.observed(), folds, &job()).unwrap().scores;
        // Weights have single precision.
        assert_close(&scores, &numbers(&expected[name]), 1e-7);
    }
    let areas = predictor.areas(&strata, &singly, &job()).unwrap();
    assert_close(&areas, &numbers(&expected["areas"]), 1e-9);

    let new: Vec<f64> = data.values.row(0).iter().rev().copied().collect();
    let scores = [12.0, 18.2, 40.0].map(|time| predictor.score_new(strata.observed(), time, &new));
    assert_close(&scores, &numbers(&expected["new"]), 1e-7);
}

#[test]
fn genes_that_tie_for_the_last_place_all_count() {
    // So many copies also make the predictor fit the pairs in several goes.
    const COPIES: usize = 401;
    let data = Fixture::new();
    let (pairs, genes) = (data.values.rows(), data.values.columns());
    let copied = (0..pairs).flat_map(|pair| data.values.row(pair).repeat(COPIES)).collect();
    let values = Matrix::new(pairs, genes * COPIES, copied);
    let predictor = Predictor::new(&values, &data.times, &data.windows, 11 * COPIES + 1);
    let (strata, singly) = (data.arrangements("labels"), Vec::from_iter(0..pairs));
    let scores = predictor.validate(strata.observed(), &singly, &job()).unwrap().scores;
    assert_close(&scores, &numbers(&data.r["prediction"]["left_out"]), 1e-7);
}
