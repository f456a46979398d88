//! The robust t test, and the calls that depend on an outlier.

use ogive::data::{Dataset, Scale};
use ogive::figure::{Body, Marks};
use ogive::math::Matrix;
use ogive::stats::differential::TwoGroups;
use ogive::stats::differential::robust::{Robust, cross_validate_beta, published_tests};
use ogive::stats::fdr::benjamini_hochberg;
use rand::RngExt;
use rand::seq::SliceRandom;
use serde_json::json;

use crate::support::{assert_close, assert_relative, job, matrix, run};
use crate::{column, noise, says, study, texts};

fn halves(size: usize, paired: bool) -> TwoGroups {
    TwoGroups { reference: (0..size).collect(), compared: (size..2 * size).collect(), paired }
}

/// Eight pairs. An outlier hides the change in the first gene, and the second changes plainly.
fn spoiled_study() -> Dataset {
    let mut values = noise(300, 16);
    for gene in 0..2 {
        values.row_mut(gene)[8..].iter_mut().for_each(|value| *value += 1.5);
    }
    values.row_mut(0)[2] += 9.0;
    let groups = "control ".repeat(8) + &"treated ".repeat(8);
    study(values, Scale::Log, &[("group", &groups), ("patient", &"a b c d e f g h ".repeat(2))])
}

#[test]
fn the_published_form_solves_its_equations() {
    let cases = [
        (vec![4.8, 5.1, 5.0, 5.3, 4.9, 5.2, 9.0], 5.05, 0.032_756_9),
        (vec![5.0, 5.2, 9.0], 5.1, 0.012),
    ];
    for (values, mean, variance) in cases {
        let (size, row) = (values.len(), [vec![0.0; values.len()], values].concat());
        let test = published_tests(&matrix(&[row]), &halves(size, true), 0.2, &job()).unwrap()[0];
        let found = [test.effect, test.standard_error.powi(2) * size as f64];
        assert_relative(&found, &[mean, variance], 1e-5);
    }
}

#[test]
fn the_fit_solves_its_equations() {
    let data = spoiled_study();
    let values = &data.expression.unwrap().values;
    let robust = Robust { values, groups: &halves(8, false), trend: None };
    for (gene, fit) in robust.test(0.2, &job()).unwrap().fits.iter().enumerate() {
        for (group, centre) in values.row(gene).chunks(8).zip(fit.centres) {
            let weight = |x: &f64| (-0.1 * (x - centre).powi(2) / fit.variance).exp();
            let total: f64 = group.iter().map(weight).sum();
            assert_close(
                &[group.iter().map(|x| x * weight(x)).sum::<f64>() / total],
                &[centre],
                1e-3,
            );
        }
    }
}

#[test]
fn an_outlier_is_weighted_down_marked_and_listed() {
    let data = spoiled_study();
    for (pair, marked) in [(None, &["s3"][..]), (Some("patient"), &["s3", "s11"])] {
        let output =
            run("differential", &data, json!({ "method": "robust", "pair": pair })).unwrap();
        let limma = run("differential", &data, json!({ "pair": pair })).unwrap();
        assert_relative(&column(&output, "limma_p_value"), &column(&limma, "p_value"), 1e-9);
        assert_close(&column(&output, "log2_fold_change")[..2], &[1.5, 1.5], 0.4);
        assert_eq!(texts(&output, "outlier_effect")[..2], ["Hidden by an outlier", ""]);

        let compared = run("compare-methods", &data, json!({ "pair": pair })).unwrap();
        let listed = compared.table("outlier-dependent").unwrap();
        assert_eq!((listed.row_count(), listed.columns[0].values.text(0)), (1, "g1"));
        for output in [output, compared] {
            let detail = output.details.unwrap()("g1", &job()).unwrap();
            let Body::Plot(plot) = &detail.figures[0].body else { panic!("not a plot") };
            let layer = plot.layers.iter().find(|layer| layer.legend.is_some()).unwrap();
            assert_eq!(Vec::from_iter(layer.labels.iter()), marked);
            let is_joined =
                matches!(&plot.layers[0].marks, Marks::Segments { from, .. } if from.len() == 8);
            assert_eq!(is_joined, pair.is_some());
        }
    }
}

#[test]
fn the_level_holds_on_normal_values_with_and_without_pairs() {
    for (size, paired) in [3, 10, 30].into_iter().flat_map(|size| [(size, false), (size, true)]) {
        let (values, groups) = (&noise(8000, 2 * size), &halves(size, paired));
        let tests = Robust { values, groups, trend: None }.test(0.2, &job()).unwrap().tests;
        let level = tests.iter().filter(|test| test.p_value < 0.05).count() as f64 / 8000.0;
        assert!((0.035..=0.06).contains(&level), "{level} with {size}, paired: {paired}");
    }
}

#[test]
fn genes_with_two_modes_are_not_findings() {
    let (mut values, mut random) = (noise(2000, 6), job().random("modes", 0));
    for gene in 0..200 {
        // Most of one group is in the upper mode, and most of the other in the lower.
        let mut is_high = [[true, false, false], [true, true, false]];
        is_high.iter_mut().for_each(|group| group.shuffle(&mut random));
        let modes = values.row_mut(gene).iter_mut().zip(is_high.as_flattened());
        modes.for_each(|(value, &is_high)| *value += 6.0 * f64::from(is_high));
    }
    let robust = Robust { values: &values, groups: &halves(3, false), trend: None };
    let tests = robust.test(0.2, &job()).unwrap().tests;
    let q_values = benjamini_hochberg(&tests.iter().map(|test| test.p_value).collect::<Vec<f64>>());
    assert!(q_values[..200].iter().all(|&q_value| q_value > 0.05));
}

#[test]
fn cross_validation_raises_beta_when_there_are_outliers() {
    let chosen = |values: &Matrix| {
        cross_validate_beta(&Robust { values, groups: &halves(15, false), trend: None }, &job())
            .unwrap()
    };
    let (mut values, mut random) = (noise(300, 30), job().random("outliers", 0));
    assert!(chosen(&values) <= 0.1);
    values
        .values_mut()
        .iter_mut()
        .for_each(|value| *value += 2.0 * f64::from(random.random_bool(0.1)));
    assert!(chosen(&values) >= 0.3);

    let few = study(noise(20, 6), Scale::Log, &[("group", "a a a b b b")]);
    let options = json!({ "method": "robust", "beta_choice": "cross-validation" });
    assert!(says(&run("differential", &few, options).unwrap(), "beta stayed at 0.2"));
}

/// `NULL_COHORT` is a CSV file of logged values, with a header and gene ids, from one population.
#[test]
#[ignore = "needs a real cohort; see docs/differential.md"]
fn random_splits_of_a_real_cohort_give_discoveries_about_as_often_as_limma() {
    let Ok(path) = std::env::var("NULL_COHORT") else {
        return eprintln!("NULL_COHORT is not set.");
    };
    let splits = std::env::var("SPLITS").map_or(1000, |splits| splits.parse().unwrap());
    let row = |line: &str| line.split(',').skip(1).map(|cell| cell.parse().unwrap()).collect();
    let rows: Vec<Vec<f64>> =
        std::fs::read_to_string(path).unwrap().lines().skip(1).map(row).collect();
    let (values, mut gaps) = (&matrix(&rows), Vec::new());
    for size in [3, 10, 30] {
        let mut with_any = [0.0; 2];
        for split in 0..splits {
            let mut samples: Vec<usize> = (0..values.columns()).collect();
            samples.shuffle(&mut job().random("split", split));
            let (reference, compared) = (samples[..size].into(), samples[size..2 * size].into());
            let groups = &TwoGroups { reference, compared, paired: false };
            let result = Robust { values, groups, trend: None }.test(0.2, &job()).unwrap();
            for (share, tests) in with_any.iter_mut().zip([result.ordinary, result.tests]) {
                let p_values: Vec<f64> = tests.iter().map(|test| test.p_value).collect();
                *share += f64::from(benjamini_hochberg(&p_values).iter().any(|&q| q <= 0.05));
            }
        }
        let [limma, robust] = with_any.map(|count| count / splits as f64);
        eprintln!("{size} a group: limma {limma:.3}, robust {robust:.3}");
        gaps.push((robust - limma).abs());
    }
    assert!(gaps.iter().all(|&gap| gap <= 0.03), "{gaps:?}");
}
