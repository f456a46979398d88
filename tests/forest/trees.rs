//! The forest itself, against R and against what it has to reduce to.

use ogive::math::{Matrix, moments};
use ogive::stats::shape::{Classifier, Rule};
use ogive::stats::survival::forest::{
    Forest, Selection, Selector, Settings, Training, concordance_interval, misclassification,
};
use ogive::stats::survival::{Cohort, Concordance, Cut, KaplanMeier, LogRank};
use rand::RngExt;
use serde_json::Value;

use crate::cohorts::{NOISE, TREND, simulate};
use crate::support::{self, assert_close, job, numbers};

fn grow(values: &Matrix, cohort: &Cohort, horizons: &[f64], trees: usize) -> Forest {
    let settings = Settings::usual(trees, values.rows(), cohort.len());
    let genes = Vec::from_iter(0..values.rows());
    Forest::grow(&Training { values, cohort, horizons, settings }, &genes, 0, &job()).unwrap()
}

fn lists(value: &Value) -> Vec<Vec<f64>> {
    value.as_array().unwrap().iter().map(numbers).collect()
}

#[test]
fn held_out_concordance_is_that_of_ranger_and_random_forest_src() {
    for (name, case) in support::reference("forest")["cohorts"].as_object().unwrap() {
        let values = support::matrix(&lists(&case["values"]));
        let cohort = Cohort::new(&numbers(&case["time"]), &numbers(&case["event"]));
        let score = |held_out: &Vec<f64>| {
            let is_test = |at: usize| held_out.contains(&(cohort.samples()[at] as f64));
            let (train, test) = (cohort.subset(|at| !is_test(at)), cohort.subset(is_test));
            let forest = grow(&values, &train, &[], 300);
            let predicted = forest.predict(&values, forest.genes(), test.samples(), &job());
            Concordance::of(&test, &predicted.unwrap().risks).index()
        };
        let mean = moments::mean(&lists(&case["held_out"]).iter().map(score).collect::<Vec<_>>());
        let peers = ["ranger", "rfsrc"].map(|peer| case[peer].as_f64().unwrap());
        println!("{name}: {mean:.4}, against {peers:?}");
        assert_close(&[mean; 2], &peers, 0.02);
    }
}

#[test]
fn two_plain_groups_get_their_kaplan_meier_curves() {
    let mut patients = simulate(1, 400, |z| 1.5 * f64::from(z[0] > 0.0), 1);
    patients.values.values_mut().iter_mut().for_each(|value| *value = f64::from(*value > 8.0));
    let (cohort, horizons) = (patients.cohort(), [2.0, 5.0, 10.0, 20.0]);
    let forest = grow(&patients.values, &cohort, &horizons, 500);
    let levels = Matrix::new(1, 2, vec![0.0, 1.0]);
    let predicted = forest.predict(&levels, &[0], &[0, 1], &job()).unwrap();
    for level in 0..2 {
        let values = cohort.gather(patients.values.row(0));
        let curve = KaplanMeier::of(&cohort.subset(|at| values[at] == level as f64));
        assert_close(predicted.survival.row(level), &horizons.map(|t| curve.at(t).value), 0.01);
    }
    assert!(predicted.risks[0] < 1.0 && predicted.risks[1] > 1.0);
}

#[test]
fn a_split_takes_the_gene_with_the_greatest_log_rank_statistic_in_the_bootstrap_sample() {
    const GENES: usize = 30;
    const PATIENTS: usize = 60;
    let times = Vec::from_iter((0..PATIENTS).map(|patient| (1 + patient / 4) as f64));
    let events = Vec::from_iter((0..PATIENTS).map(|patient| f64::from(patient % 5 != 1)));
    let (cohort, genes) = (Cohort::new(&times, &events), Vec::from_iter(0..GENES));
    // One new patient for each gene, in whom that gene alone is high, and one in whom none is.
    let cells = (0..GENES * (GENES + 1)).map(|at| f64::from(at % (GENES + 2) == 0));
    let probes = Matrix::new(GENES, GENES + 1, cells.collect());
    // Only the root is large enough to be split.
    let settings = Settings { trees: 1, node_size: PATIENTS / 2, genes_tried: GENES };
    for stream in 0..100 {
        let mut random = job().random("two levels", stream as u64);
        let cells = (0..GENES * PATIENTS).map(|_| f64::from(random.random_bool(0.35)));
        let values = Matrix::new(GENES, PATIENTS, cells.collect());
        let training = Training { values: &values, cohort: &cohort, horizons: &[], settings };
        let forest = Forest::grow(&training, &genes, stream, &job()).unwrap();
        let all = Vec::from_iter(0..=GENES);
        let risks = forest.predict(&probes, &genes, &all, &job()).unwrap().risks;
        let chosen = (0..GENES).find(|&gene| risks[gene] != risks[GENES]).unwrap();

        let mut random = job().random("tree", (stream as u64) << 32);
        let draw = |_| cohort.samples()[random.random_range(0..PATIENTS as u32) as usize];
        let drawn = Vec::from_iter((0..PATIENTS).map(draw));
        let of_drawn = |all: &[f64]| Vec::from_iter(drawn.iter().map(|&patient| all[patient]));
        let sample = Cohort::new(&of_drawn(&times), &of_drawn(&events));
        let chi_square = |gene: usize| {
            let levels = sample.gather(&of_drawn(values.row(gene)));
            LogRank::of(&sample, |at| levels[at] > 0.0).chi_square()
        };
        let greatest = (0..GENES).map(chi_square).fold(0.0, f64::max);
        assert_close(&[chi_square(chosen)], &[greatest], 1e-4);
    }
}

#[test]
fn a_missing_value_counts_as_the_training_median() {
    let patients = simulate(2, 61, TREND, 2);
    let forest = grow(&patients.values, &patients.cohort(), &[], 50);
    let median = ogive::math::order::median(&mut patients.values.row(0).to_vec());
    let new = support::matrix(&[vec![f64::NAN, median, median + 2.0], vec![8.0; 3]]);
    let risks = forest.predict(&new, &[0, 1], &[0, 1, 2], &job()).unwrap().risks;
    assert!(risks[0] == risks[1] && risks[1] < risks[2], "{risks:?}");
}

#[test]
fn the_shape_selection_is_that_of_fitting_every_gene() {
    let mut patients = simulate(1500, 80, NOISE, 3);
    for gene in 0..1500 {
        let reshape: fn(f64) -> f64 = match gene % 5 {
            0 => |x| x + 6.0 * f64::from(x > 8.4),
            1 => |x| (x - 8.0).exp(),
            2 => |x| 20.0 - (x - 8.0).exp(),
            3 => |x| if x.fract() < 0.1 { f64::NAN } else { (2.0 * x).round() },
            _ => |x| x,
        };
        patients.values.row_mut(gene).iter_mut().for_each(|value| *value = reshape(*value));
    }
    let (values, cohort) = (&patients.values, patients.cohort().subset(|at| at % 4 != 0));
    for rule in [Rule::Parsimonious, Rule::Paper] {
        let shapes =
            Classifier::new(rule).classify_among(values, cohort.samples(), &job()).unwrap();
        let chi_square = |gene: usize| {
            let present = cohort.subset(|at| !values.row(gene)[cohort.samples()[at]].is_nan());
            let own = present.gather(values.row(gene));
            let split = Cut::for_shape(&shapes[gene]).split(&own, &mut Vec::new());
            split.map_or(0.0, |split| {
                LogRank::of(&present, |at| split.contains(own[at])).chi_square().max(0.0)
            })
        };
        let (all, mut expected) = (Vec::from_iter(0..1500), Vec::from_iter(0..1500));
        let chi_squares: Vec<f64> = (0..1500).map(chi_square).collect();
        expected.sort_by(|&a, &b| chi_squares[b].total_cmp(&chi_squares[a]));
        let chosen =
            Selector::new(values, &all, 30, rule).choose(Selection::Shape, &cohort, 0, &job());
        assert_eq!(chosen.unwrap(), expected[..30]);
    }
}

#[test]
fn misclassification_gives_the_weight_of_the_censored_to_those_who_remain() {
    // The patient censored at 2 is unknown at 3.5, and the three after count 4/3 each.
    let cohort = Cohort::new(&[1.0, 2.0, 3.0, 4.0, 5.0], &[1.0, 0.0, 1.0, 1.0, 0.0]);
    let errors = [0, 1, 3].map(|poor| misclassification(&cohort, 3.5, |at| at < poor));
    assert_close(&errors, &[7.0 / 15.0, 4.0 / 15.0, 0.0], 1e-12);
}

#[test]
fn the_interval_for_fixed_risks_is_as_wide_as_their_spread() {
    let estimates: Vec<_> = (0..200)
        .map(|seed| {
            let patients = simulate(2, 60, TREND, seed);
            let cohort = patients.cohort();
            concordance_interval(&cohort, &cohort.gather(patients.values.row(0)), false, &job())
                .unwrap()
        })
        .collect();
    let truth = moments::mean(&estimates.iter().map(|one| one.value).collect::<Vec<_>>());
    let covered = estimates.iter().filter(|one| (one.low..one.high).contains(&truth)).count();
    assert!((180..=198).contains(&covered), "{covered}");
}
