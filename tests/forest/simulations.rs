//! What is reported when survival has nothing to do with expression.

use ogive::math::moments::{mean, variance};
use serde_json::{Value, json};

use crate::cohorts::{NOISE, simulate, value};

const SELECTIONS: [&str; 4] =
    ["concordance_shape", "concordance_symmetric", "concordance_random", "concordance_cox"];

/// The summary values `names`, each over so many `cohorts` of noise.
fn under_null<const N: usize>(
    analysis: &str,
    options: Value,
    [genes, patients, cohorts]: [usize; 3],
    names: [&str; N],
) -> [Vec<f64>; N] {
    let mut values = names.map(|_| Vec::new());
    for seed in 0..cohorts {
        let output = simulate(genes, patients, NOISE, seed as u64).run(analysis, options.clone());
        values.iter_mut().zip(names).for_each(|(values, name)| values.push(value(&output, name)));
    }
    values
}

#[track_caller]
fn assert_chance(name: &str, concordances: &[f64]) {
    let (mean, error) =
        (mean(concordances), (variance(concordances) / concordances.len() as f64).sqrt());
    println!("{name}: mean {mean:.4}, standard error {error:.4}");
    assert!((mean - 0.5).abs() < 3.0 * error, "{name}: {mean} with standard error {error}");
}

#[test]
fn choosing_among_many_genes_leaks_nothing() {
    let options = json!({ "top": 5, "trees": 20 });
    let [forest] = under_null("forest", options, [200, 60, 20], ["concordance"]);
    assert_chance("forest", &forest);
    let options = json!({ "top": 5, "trees": 20, "repeats": 2 });
    let compared = under_null("forest-comparison", options, [200, 60, 10], SELECTIONS);
    SELECTIONS.iter().zip(compared).for_each(|(name, values)| assert_chance(name, &values));
}

#[test]
#[ignore = "a long simulation"]
fn the_forest_averages_one_half_and_its_interval_holds() {
    for (name, top, genes, patients) in [
        ("out-of-bag, 40 patients", 20, 20, 40),
        ("out-of-bag, 150 patients", 20, 20, 150),
        ("cross-validated, 40 patients", 10, 200, 40),
        ("cross-validated, 150 patients", 10, 200, 150),
    ] {
        let options = json!({ "top": top, "trees": if top < genes { 50 } else { 300 } });
        let names = ["concordance", "concordance_low", "concordance_high"];
        let [values, low, high] = under_null("forest", options, [genes, patients, 400], names);
        let above = low.iter().filter(|&&low| low > 0.5).count();
        let below = high.iter().filter(|&&high| high < 0.5).count();
        println!("{name}: of 400 intervals, {above} above 0.5 and {below} below");
        assert_chance(name, &values);
        assert!(above <= 20 && above + below <= 32);
    }
}

#[test]
#[ignore = "a long simulation"]
fn the_comparison_averages_one_half_and_finds_no_winner() {
    let (mut claims, mut means) = (0, SELECTIONS.map(|_| Vec::new()));
    for seed in 0..100 {
        let options = json!({ "top": 10, "trees": 30, "repeats": 20 });
        let output = simulate(200, 90, NOISE, seed).run("forest-comparison", options);
        claims += usize::from(output.headline.contains("shape was consistently"));
        means.iter_mut().zip(SELECTIONS).for_each(|(means, name)| means.push(value(&output, name)));
    }
    println!("{claims} of 100 headlines claim a consistent difference");
    SELECTIONS.iter().zip(means).for_each(|(name, values)| assert_chance(name, &values));
    assert!(claims <= 10);
}
