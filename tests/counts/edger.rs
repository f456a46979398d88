use ogive::stats::counts::{
    DispersionCache, ExactTests, QuasiTests, exact_tests, quasi_likelihood_tests,
};
use ogive::stats::differential::{Design, TwoGroups};
use serde_json::Value;

use super::cases::*;
use crate::support::{assert_close, assert_relative, job, matrix, numbers, on_threads, reference};

fn cases() -> Vec<Value> {
    reference("counts")["edger"].as_array().unwrap().clone()
}

fn halves(samples: usize) -> Design {
    Design::of_two_groups(&(0..samples).map(|s| 2 * s >= samples).collect::<Vec<_>>())
}

fn quasi(reads: &Reads, design: &Design) -> QuasiTests {
    reads
        .with(|counts| quasi_likelihood_tests(counts, design, &DispersionCache::default(), &job()))
        .unwrap()
}

fn exact(reads: &Reads, groups: &TwoGroups) -> ExactTests {
    reads.with(|counts| exact_tests(counts, groups, &DispersionCache::default(), &job())).unwrap()
}

#[test]
fn quasi_likelihood_agrees_with_edger() {
    for case in cases() {
        println!("{}", case["name"]);
        let found = quasi(&Reads::of(&case, "sizes"), &design_of(&case));
        let dispersions = &found.dispersions;
        assert_relative(&[dispersions.common], &[case["common"].as_f64().unwrap()], 2e-3);
        assert_relative(&dispersions.trended, &numbers(&case["trended"]), 5e-3);
        assert_relative(&dispersions.tagwise, &numbers(&case["tagwise"]), 1e-2);
        assert_close(&dispersions.average_log_cpm, &numbers(&case["average"]), 1e-3);
        assert_close(&found.effects.concat(), &rows(&case["effects"]).concat(), 1e-3);
        let (ours, theirs) =
            (logs(&field(&found.tests, |t| t.p_value)), logs(&numbers(&case["p"])));
        assert!(correlation(&ours, &theirs) > 0.9999);
        assert!(ours.iter().zip(&theirs).all(|(a, b)| (a - b).abs() < 0.01 * (1.0 - b)));
    }
}

#[test]
fn the_exact_test_agrees_with_edger() {
    for case in cases().iter().filter(|case| case["exact"].is_object()) {
        println!("{}", case["name"]);
        let compared = numbers(&case["columns"][0]);
        let groups = split(compared.partition_point(|&x| x == 0.0), compared.len(), false);
        let found = exact(&Reads::of(case, "sizes"), &groups);
        assert_close(&field(&found.tests, |t| t.effect), &numbers(&case["exact"]["effects"]), 1e-3);
        let ours = logs(&field(&found.tests, |test| test.p_value));
        let theirs = logs(&numbers(&case["exact"]["p"]));
        assert!(correlation(&ours, &theirs) > 0.9999);
        assert!(ours.iter().zip(&theirs).all(|(a, b)| (a - b).abs() < 0.02 * (1.0 - b)));
    }
}

#[test]
fn both_tests_hold_their_level() {
    let reads = Reads::null(3000, 8);
    let exact = exact(&reads, &split(4, 8, false));
    for tests in [quasi(&reads, &halves(8)).tests, exact.tests] {
        let level = share_below(&tests, 0.05);
        assert!((0.035..0.065).contains(&level), "{level}");
    }
}

#[test]
fn swapping_the_groups_flips_the_sign_and_keeps_p() {
    let (reads, mut swapped) = (Reads::null(101, 6), halves(6));
    swapped.columns[0].reverse();
    let (one, other) = (quasi(&reads, &halves(6)).tests, quasi(&reads, &swapped).tests);
    assert_close(&field(&one, |t| t.effect), &field(&other, |t| -t.effect), 1e-6);
    assert_relative(&field(&one, |t| t.p_value), &field(&other, |t| t.p_value), 1e-5);
}

#[test]
fn a_missing_sample_is_as_good_as_left_out() {
    let mut reads = Reads::null(101, 8);
    reads.sizes.fill(1e6);
    let mut without = halves(8);
    without.samples.pop();
    without.blocks.pop();
    without.columns[0].pop();
    let expected = quasi(&reads, &without).tests;
    (0..101).for_each(|gene| reads.counts.row_mut(gene)[7] = f64::NAN);
    let found = quasi(&reads, &halves(8)).tests;
    assert_close(&field(&found, |t| t.effect), &field(&expected, |t| t.effect), 1e-6);
    assert_relative(&field(&found, |t| t.p_value), &field(&expected, |t| t.p_value), 1e-4);
}

#[test]
fn a_gene_that_lacks_a_group_is_not_tested() {
    let mut reads = Reads::null(50, 6);
    reads.counts.row_mut(0)[..3].fill(f64::NAN);
    reads.counts.row_mut(1).fill(f64::NAN);
    reads.counts.row_mut(2)[0] = 1e15;
    let exact = exact(&reads, &split(3, 6, false));
    for tests in [quasi(&reads, &halves(6)).tests, exact.tests] {
        assert!(tests[..2].iter().all(|test| test.p_value.is_nan() && test.effect.is_nan()));
        assert!(tests[2..].iter().all(|test| (0.0..=1.0).contains(&test.p_value)), "{tests:?}");
    }
}

#[test]
fn degenerate_counts_get_an_answer_or_a_reason() {
    let run = |rows: &[Vec<f64>]| {
        let (samples, job) = (rows[0].len(), job());
        let reads = Reads { counts: matrix(rows), sizes: vec![1e6; samples] };
        let quasi = reads.with(|counts| {
            quasi_likelihood_tests(counts, &halves(samples), &DispersionCache::default(), &job)
        });
        let exact = reads.with(|c| {
            exact_tests(c, &split(samples / 2, samples, false), &DispersionCache::default(), &job)
        });
        [quasi.map(|found| found.tests), exact.map(|found| found.tests)]
    };
    for tests in run(&[vec![10.0, 14.0, 90.0, 120.0]]) {
        assert!(tests.unwrap()[0].p_value < 0.05);
    }
    for tests in run(&vec![vec![7.0; 4]; 9]) {
        assert!(tests.unwrap().iter().all(|test| test.p_value > 0.99));
    }
    for (row, reason) in [(vec![0.0; 4], "enough reads"), (vec![5.0, 9.0], "needs replicates")] {
        for tests in run(&[row]) {
            assert!(tests.unwrap_err().to_string().contains(reason));
        }
    }
}

#[test]
fn threads_do_not_change_the_result() {
    let reads = Reads::null(203, 6);
    let [one, three] = [1, 3].map(|n| on_threads(n, || quasi(&reads, &halves(6)).tests));
    assert_eq!(field(&one, |test| test.p_value), field(&three, |test| test.p_value));
}

#[test]
fn dispersions_are_shared_only_within_one_design() {
    let (reads, cache) = (Reads::null(60, 8), DispersionCache::default());
    reads.with(|counts| quasi_likelihood_tests(counts, &halves(8), &cache, &job())).unwrap();
    for groups in [split(4, 8, false), split(3, 8, false)] {
        let shared = reads.with(|counts| exact_tests(counts, &groups, &cache, &job())).unwrap();
        assert_eq!(shared.dispersions.tagwise, exact(&reads, &groups).dispersions.tagwise);
    }
}
