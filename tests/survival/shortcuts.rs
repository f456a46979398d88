//! The screen's shortcuts, against whole fits and against visiting every pair.

use std::f64::consts::PI;

use ogive::math::tail::normal_quantile;
use ogive::stats::survival::{
    Cohort, Concordance, CoxModel, Cut, SplitRule, screen_cox, screen_markers,
};

use super::cohorts::{follow, normals};
use crate::support::{self, assert_relative};

/// With tied times, in one stratum and in three.
fn cohorts(risks: &[f64]) -> [Cohort; 2] {
    let (times, events) = follow(risks, 0.4, 1);
    let cohort = Cohort::new(&times, &events);
    let codes: Vec<_> = (0..risks.len()).map(|sample| Some(sample % 3)).collect();
    [cohort.stratified(&codes), cohort]
}

fn every_pair(cohort: &Cohort, risks: &[f64]) -> Concordance {
    let mut pairs = Concordance::default();
    for set in cohort.risk_sets() {
        for (first, later) in set.with_event().flat_map(|a| set.survivors().map(move |b| (a, b))) {
            pairs.concordant += u64::from(risks[first] > risks[later]);
            pairs.discordant += u64::from(risks[first] < risks[later]);
            pairs.tied += u64::from(risks[first] == risks[later]);
        }
    }
    pairs
}

#[test]
fn pairs_are_counted_exactly_however_the_risks_are_spread() {
    let shapes: [fn(f64) -> f64; 7] = [
        |x| x,
        f64::round,
        |x| x * 0.0,
        |x| (20.0 * x).exp(),
        |x| x * 1e-310,
        |x| x * 1e308,
        |x| 1.0 + x * 1e-15,
    ];
    for count in [2, 65, 1024, 2100] {
        let values = normals(count, 1);
        for cohort in cohorts(&values) {
            for shape in shapes {
                let risks: Vec<f64> = cohort.gather(&values).into_iter().map(shape).collect();
                assert_eq!(Concordance::of(&cohort, &risks), every_pair(&cohort, &risks));
            }
        }
    }
}

fn d_index(cohort: &Cohort, risks: &[f64]) -> f64 {
    let mut scores = vec![0.0; cohort.samples().iter().max().unwrap() + 1];
    for (risk, &sample) in risks.iter().zip(cohort.samples()) {
        let below = risks.iter().filter(|other| *other < risk).count();
        let equal = risks.iter().filter(|other| *other == risk).count();
        let rankit = |rank| normal_quantile((rank as f64 + 0.625) / (risks.len() as f64 + 0.25));
        let total: f64 = (below..below + equal).map(rankit).sum();
        scores[sample] = total / equal as f64 * (PI / 8.0).sqrt();
    }
    CoxModel::fit(cohort, &[&scores]).coefficient(0).unwrap().value
}

#[test]
fn the_screen_agrees_with_a_whole_fit_of_each_gene() {
    let risks = normals(150, 2);
    let noisy = |weight: f64, stream| -> Vec<f64> {
        risks.iter().zip(normals(150, stream)).map(|(risk, noise)| weight * risk + noise).collect()
    };
    let shapes: [fn(f64) -> f64; 4] =
        [|x| x, f64::exp, f64::round, |x| if x > 1.5 { f64::NAN } else { x }];
    let genes: Vec<Vec<f64>> = (0..12)
        .map(|gene| {
            noisy([0.0, -0.3, 1.0][gene % 3], 10 + gene as u64).into_iter().map(shapes[gene % 4])
        })
        .map(Iterator::collect)
        .collect();
    let covariates: Vec<Vec<f64>> = (3..7).map(|stream| noisy(0.4, stream)).collect();
    for cohort in cohorts(&risks) {
        for count in 0..=covariates.len() {
            let mut rows: Vec<&[f64]> = covariates[..count].iter().map(Vec::as_slice).collect();
            let screen = screen_cox(&cohort, &support::matrix(&genes), &rows, &support::job());
            for (gene, found) in genes.iter().zip(screen.unwrap()) {
                let present = cohort.subset(|at| gene[cohort.samples()[at]].is_finite());
                rows.truncate(count);
                rows.push(gene);
                let model = CoxModel::fit(&present, &rows);
                let (found, whole) = (found.unwrap(), model.coefficient(count).unwrap());
                let (fit, risks) = (found.coefficient, model.predictor());
                let concordance = every_pair(&present, risks).index();
                assert_relative(
                    &[fit.value, fit.standard_error, found.concordance, found.d_index],
                    &[whole.value, whole.standard_error, concordance, d_index(&present, risks)],
                    1e-6,
                );
            }
        }
    }
}

#[test]
fn the_hazard_ratio_from_counts_is_that_of_a_whole_fit() {
    let (mut fitted, mut separated) = (0, 0);
    for (count, longest_tie) in [(12, 1e-9), (12, 0.5), (150, 1e-9), (150, 0.5)] {
        let risks = normals(count, 2);
        let (times, events) = follow(&risks, 0.4, 1);
        let coarse = |time: &f64| (time.ln_1p() / longest_tie).ceil();
        let cohort = Cohort::new(&times.iter().map(coarse).collect::<Vec<_>>(), &events);
        let mut genes: Vec<Vec<f64>> = (10..30).map(|stream| normals(count, stream)).collect();
        genes.extend([risks, times]);
        for cut in [Cut::Median, Cut::BothTails, Cut::UpperTail] {
            let (values, rule) = (support::matrix(&genes), SplitRule::Fixed(cut));
            let markers = screen_markers(&cohort, &values, rule, &support::job()).unwrap();
            for (gene, marker) in genes.iter().zip(markers) {
                let Ok(marker) = marker else { continue };
                let row: Vec<f64> = gene.iter().map(|&x| marker.split.contains(x).into()).collect();
                let whole = CoxModel::fit(&cohort, &[&row]).coefficient(0);
                let (Ok(found), Ok(whole)) = (marker.coefficient, whole) else {
                    assert_eq!(marker.coefficient, whole);
                    separated += 1;
                    continue;
                };
                let expected = [whole.value.exp(), whole.standard_error];
                assert_relative(&[found.value.exp(), found.standard_error], &expected, 1e-6);
                fitted += 1;
            }
        }
    }
    assert!(fitted > 150 && separated > 3, "{fitted} and {separated}");
}
