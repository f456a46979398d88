//! Level and power. The long ones print the figures in docs/gene-sets.md.

use ogive::data::{Dataset, Scale};
use ogive::math::moments::{mean, variance};
use serde_json::{Value, json};

use crate::preranked::multilevel_errors;
use crate::support::run;
use crate::{blocks, by_set, cohort, noise, ranked, share_up_to};

/// The p-values of 50 sets in each of several cohorts without any effect.
fn null_p_values(analysis: &str, options: &Value, correlation: f64, cohorts: u64) -> Vec<f64> {
    let loading = (correlation / (1.0 - correlation)).sqrt();
    let of_cohort = |seed: u64| {
        let shared = noise(50, 20, 1000 + seed, |_, _| 0.0);
        let values = noise(1000, 20, seed, |gene, sample| loading * shared.row(gene / 20)[sample]);
        let mut options = options.clone();
        (options["group"], options["permutations"]) = (json!("group"), json!(199));
        let dataset = cohort(values, Scale::Log, &blocks(50, 20));
        by_set(&run(analysis, &dataset, options).unwrap(), "p_value")
    };
    (0..cohorts).flat_map(of_cohort).collect()
}

#[track_caller]
fn assert_uniform(p_values: &[f64]) {
    for level in [0.01, 0.05, 0.25, 0.5] {
        let error = (level * (1.0 - level) / p_values.len() as f64).sqrt();
        let share = share_up_to(p_values, level);
        assert!((share - level).abs() < 4.0 * error, "{share} are at most {level}");
    }
}

#[test]
fn null_p_values_are_uniform_with_correlated_genes() {
    for statistic in ["maxmean", "gsea"] {
        assert_uniform(&null_p_values("gene-sets", &json!({ "statistic": statistic }), 0.3, 10));
    }
}

#[test]
fn random_sets_have_uniform_preranked_p_values() {
    let scores = noise(15_000, 1, 7, |_, _| 0.3);
    let mut sets = blocks(700, 15);
    sets.extend(blocks(150, 100).drain(105..));
    let output = run("preranked", &ranked(scores.values(), &sets), json!({})).unwrap();
    assert_uniform(&by_set(&output, "p_value"));
}

/// The mean p-value of a statistic in each of the five scenarios.
fn mean_p_values(options: Value) -> impl Fn(&str) -> Vec<f64> {
    let mut output = run("gene-set-simulation", &Dataset::default(), options).unwrap();
    let table = output.tables.remove(0);
    move |statistic| {
        let is_own = |&row: &usize| table.column("statistic").unwrap().text(row) == statistic;
        let rows = (0..table.row_count()).filter(is_own);
        rows.map(|row| table.column("mean_p").unwrap().number(row)).collect()
    }
}

#[test]
fn opposite_shifts_escape_the_mean_but_not_maxmean() {
    let p = mean_p_values(json!({ "repeats": 6, "permutations": 99 }));
    assert!(p("maxmean").len() == 5 && p("maxmean").iter().all(|&p| p < 0.05));
    assert!(p("mean")[4] > 0.2 && p("absmean")[4] < 0.02);
}

#[test]
#[ignore = "a long simulation"]
fn the_simulation_has_the_pattern_of_the_paper() {
    let p = mean_p_values(json!({ "repeats": 100, "permutations": 199 }));
    let names = [
        "maxmean",
        "maxmean, power 2",
        "maxmean, power 3",
        "mean",
        "mean, power 2",
        "mean, power 3",
        "absmean",
        "GSEA",
        "GSEA.abs, power 0",
    ];
    names.iter().for_each(|name| println!("{name}: {:.4?}", p(name)));
    let worst = |name: &str| p(name).into_iter().fold(0.0, f64::max);
    assert!(names[1..].iter().all(|name| worst("maxmean") < worst(name)));
    assert!(["mean", "mean, power 3", "GSEA"].iter().all(|name| p(name)[4] > 0.05));
    for unsigned in ["absmean", "mean, power 2", "GSEA.abs, power 0"] {
        assert!(p(unsigned)[0] > 0.025 && p(unsigned)[4] < 0.01);
    }
}

#[test]
#[ignore = "a long simulation"]
fn the_level_of_every_test() {
    let permuted =
        ["maxmean", "mean", "absmean", "gsea", "gsea-abs"].map(|s| json!({ "statistic": s }));
    let tests = permuted.into_iter().map(|options| ("gene-sets", options, true)).chain([
        ("gene-sets", json!({ "power": 2, "pair": "pair" }), true),
        ("compare-set-statistics", json!({}), true),
        ("gene-sets", json!({ "statistic": "camera", "estimate_correlation": true }), false),
        ("gene-sets", json!({ "statistic": "camera" }), false),
        ("preranked", json!({}), false),
    ]);
    for (analysis, options, is_exact) in tests {
        let p_values = [0.0, 0.01, 0.3].map(|r| null_p_values(analysis, &options, r, 60));
        println!("{analysis} {options}: {:.3?}", p_values.each_ref().map(|p| share_up_to(p, 0.05)));
        p_values.iter().filter(|_| is_exact).for_each(|p_values| assert_uniform(p_values));
    }
}

#[test]
#[ignore = "a long simulation"]
fn the_error_of_multilevel_estimates() {
    let designs = [(2000, 15, 1.0), (2000, 15, 4.0), (2000, 40, 1.0), (2000, 60, 3.0)];
    let runs = (0..80).flat_map(|seed| {
        let (genes, size, weight) = designs[seed % designs.len()];
        multilevel_errors(genes, size, weight, seed as u64)
    });
    let errors: Vec<(f64, f64)> = runs.collect();
    for range in [1e-12..1.0, 1e-25..1e-12, 1e-48..1e-25] {
        let logs: Vec<f64> = errors.iter().filter(|e| range.contains(&e.0)).map(|e| e.1).collect();
        let ratios: Vec<f64> = logs.iter().map(|log| log.exp2()).collect();
        let spread = variance(&logs).sqrt();
        println!(
            "{range:?}: {} estimates, mean ratio {:.2}, log2 SD {spread:.2}",
            logs.len(),
            mean(&ratios)
        );
        assert!(mean(&logs).abs() < 1.0 && spread < 2.0);
    }
}
