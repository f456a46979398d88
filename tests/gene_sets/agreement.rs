//! Against GSA, limma, GSVA and GSEApy.

use ogive::data::{Dataset, Scale};
use ogive::math::moments::{dot, mean};
use serde_json::{Value, json};

use crate::support::{assert_close, assert_relative, matrix, numbers, reference, run};
use crate::{add_column, by_set, cohort, fixture_sets, leading_edge, ranked};

fn table(rows: &Value) -> Vec<Vec<f64>> {
    rows.as_array().unwrap().iter().map(numbers).collect()
}

fn data(fixture: &Value, name: &str, scale: Scale) -> Dataset {
    let mut dataset = cohort(matrix(&table(&fixture[name])), scale, &fixture_sets(fixture));
    add_column(&mut dataset, "age", |sample| fixture["age"][sample].to_string());
    dataset
}

#[test]
fn mean_and_maxmean_match_gsa() {
    let fixture = reference("gene_sets");
    let dataset = data(&fixture, "values", Scale::Log);
    let scores = |statistic: &str, basis: &str, pair: Option<&str>| {
        let options = json!({
            "group": "group", "pair": pair, "statistic": statistic, "basis": basis,
            "gene_score": "t", "permutations": 19,
        });
        by_set(&run("gene-sets", &dataset, options).unwrap(), "score")
    };
    for statistic in ["mean", "maxmean"] {
        for basis in ["catalogue", "genes"] {
            let expected = numbers(&fixture["gsa"][statistic][basis]);
            assert_close(&scores(statistic, basis, None), &expected, 1e-10);
        }
    }
    let paired = scores("maxmean", "catalogue", Some("pair"));
    assert_close(&paired, &numbers(&fixture["gsa_paired"]), 1e-10);
}

#[test]
fn camera_matches_limma() {
    let fixture = reference("gene_sets");
    let check = |dataset: &Dataset, mut options: Value, name: &str| {
        (options["group"], options["statistic"]) = (json!("group"), json!("camera"));
        let output = run("gene-sets", dataset, options).unwrap();
        assert_relative(&by_set(&output, "p_value"), &numbers(&fixture[name]), 1e-7);
        output
    };
    let logged = data(&fixture, "values", Scale::Log);
    let plain = check(&logged, json!({}), "camera");
    let is_up: Vec<bool> = by_set(&plain, "score").iter().map(|&t| t > 0.0).collect();
    assert_eq!(json!(is_up), fixture["camera_up"]);
    assert_close(&by_set(&plain, "correlation"), &numbers(&fixture["correlation"]), 1e-10);
    check(&logged, json!({ "estimate_correlation": true }), "camera_estimated");
    let paired = json!({ "pair": "pair", "covariates": ["age"], "filter": "none" });
    check(&logged, paired.clone(), "camera_paired");
    check(&data(&fixture, "counts", Scale::Counts), paired, "camera_voom");
}

#[test]
fn gsva_follows_the_r_package() {
    let fixture = reference("gene_sets");
    let output = run("gsva", &data(&fixture, "values", Scale::Log), json!({})).unwrap();
    let columns: Vec<Vec<f64>> = (1..=12).map(|s| by_set(&output, &format!("s{s}"))).collect();
    for (set, expected) in table(&fixture["gsva"]).iter().enumerate() {
        let own: Vec<f64> = columns.iter().map(|column| column[set]).collect();
        assert_close(&own, expected, 0.02);
        let [a, b]: [Vec<f64>; 2] =
            [&own, expected].map(|x| x.iter().map(|v| v - mean(x)).collect());
        assert!(dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt() > 0.999, "set {set}");
    }
}

#[test]
fn preranked_matches_gseapy() {
    let fixture = reference("gene_sets_gsea");
    let dataset = ranked(&numbers(&fixture["scores"]), &fixture_sets(&fixture));
    for expected in fixture["runs"].as_array().unwrap() {
        let options = json!({ "power": expected["power"], "permutations": 20_000 });
        let output = run("preranked", &dataset, options).unwrap();
        let both = |name: &str| (by_set(&output, name), numbers(&expected[name]));
        let (own, theirs) = both("score");
        assert_close(&own, &theirs, 1e-10);
        // These two come from 20,000 random sets on each side.
        let (own, theirs) = both("normalized_score");
        assert_relative(&own, &theirs, 0.015);
        let (own, theirs) = both("p_value");
        assert_close(&own, &theirs, 0.025);
        for (set, edge) in expected["leading_edge"].as_array().unwrap().iter().enumerate() {
            assert_eq!(&json!(leading_edge(&output, set)), edge);
        }
    }
}
