use ogive::analysis::Output;
use ogive::data::{Dataset, Level, Scale, words as prose};
use rand::seq::IndexedRandom;
use rand_distr::{Distribution, StandardNormal};
use serde_json::{Value, json};

use super::support::{assert_relative, dataset, job, matrix, numbers, reference, run};
use super::{cohort, notice, numbered, with_sets, words};

fn test(dataset: &Dataset, options: Value) -> Output {
    run("over-representation", dataset, options).unwrap()
}

fn row_of(output: &Output, set: &str) -> usize {
    let table = &output.tables[0];
    (0..table.row_count()).find(|&row| table.columns[0].values.text(row) == set).unwrap()
}

fn number(output: &Output, set: &str, column: &str) -> f64 {
    output.tables[0].column(column).unwrap().number(row_of(output, set))
}

fn text<'a>(output: &'a Output, set: &str, column: &str) -> &'a str {
    output.tables[0].column(column).unwrap().text(row_of(output, set))
}

#[test]
fn agrees_with_phyper() {
    let r = reference("library");
    let genes = numbered("g", 1..=r["genes"].as_u64().unwrap() as usize);
    let sets = r["sets"].as_array().unwrap().iter().map(|set| words(set.as_str().unwrap()));
    let (sets, list) = (sets.collect::<Vec<_>>(), words(r["list"].as_str().unwrap()));
    let on_matrix = test(&with_sets(cohort(&genes), &sets), json!({ "genes": list }));
    let options = json!({ "genes": list, "background": genes });
    let on_list = test(&with_sets(Dataset::default(), &sets), options);
    for output in [&on_matrix, &on_list] {
        for column in ["size", "overlap", "p_value", "q_value"] {
            let own = numbered("set", 1..=sets.len());
            let own: Vec<f64> = own.iter().map(|set| number(output, set, column)).collect();
            assert_relative(&own, &numbers(&r[column]), 1e-9);
        }
    }
    assert_eq!(on_matrix.summary_value("background_from").unwrap(), "matrix");
    assert_eq!(on_list.summary_value("background_from").unwrap(), "list");
    assert_eq!(text(&on_list, "set1", "genes"), "g1, g2, g3, g4, g5");

    let detail = on_list.details.unwrap()("set3", &job()).unwrap();
    let odds = format!("odds ratio {}", prose::number(r["third_odds_ratio"].as_f64().unwrap()));
    assert!(detail.headline.contains(&odds), "{}", detail.headline);
    assert_eq!(r["overlap"][2], detail.tables[1].row_count());
}

#[test]
fn random_lists_keep_the_level() {
    let (genes, mut random) = (numbered("g", 1..=2000), job().random("lists", 0));
    let mut draw = |count| genes.sample(&mut random, count).cloned().collect::<Vec<_>>();
    let sets: Vec<_> = (0..1000).map(|_| draw(200)).collect();
    let output = test(&with_sets(cohort(&genes), &sets), json!({ "genes": draw(600) }));
    let p_values = output.tables[0].column("p_value").unwrap();
    let called = (0..1000).filter(|&row| p_values.number(row) <= 0.05).count();
    assert!((20..=65).contains(&called), "{called}");
    assert!(output.headline.starts_with("None of 1,000 sets"), "{}", output.headline);
}

#[test]
fn a_list_alone_is_tested_against_the_collection_with_a_warning() {
    for list in [
        "TP53 MDM2 CDKN1A BAX DDB2 SESN1 FAS",
        "7157 4193 1026 581 1643 27244 355",
        "Trp53 Mdm2 Cdkn1a Bax Ddb2 Sesn1 Fas",
    ] {
        let output = test(&Dataset::default(), json!({ "genes": words(list) }));
        assert_eq!(row_of(&output, "HALLMARK_P53_PATHWAY"), 0);
        assert_eq!(number(&output, "HALLMARK_P53_PATHWAY", "overlap"), 7.0);
        assert_eq!(notice(&output.notices, "any set of the collection").level, Level::Warning);
    }
    let human = [words("TP53 MDM2 CDKN1A BAX FAS"), words("ACTB EGFR MYC KRAS PTEN")];
    let mouse = json!({ "genes": ["22059", "17246"] });
    let output = test(&with_sets(Dataset::default(), &human), mouse);
    assert_eq!(text(&output, "set1", "genes"), "Mdm2, Trp53");
}

#[test]
fn names_that_cannot_be_placed_are_reported_and_repeats_count_once() {
    let genes = words("7157 4193 1026 581 355 60 1956 4609");
    let dataset = with_sets(cohort(&genes), &[words("TP53 MDM2 CDKN1A BAX FAS")]);
    let output = test(&dataset, json!({ "genes": ["TP53", "p53", "7157", "mdm2", "p21", "KRAS"] }));
    assert_eq!(output.summary_value("genes").unwrap(), 2);
    assert_relative(&[number(&output, "set1", "p_value")], &[10.0 / 28.0], 1e-12);
    assert_eq!(text(&output, "set1", "genes"), "MDM2, TP53");
    assert_eq!(notice(&output.notices, "not found among").items, ["KRAS"]);
    assert!(notice(&output.notices, "alias of several").items[0].starts_with("p21 ("));

    for (list, part) in [
        (json!([]), "empty"),
        (json!(["AT1G01010"]), "AT1G01010, and the background has ids such as 7157"),
        (json!(["p21"]), "alias of several"),
        (json!(genes), "none to compare"),
    ] {
        let error = run("over-representation", &dataset, json!({ "genes": list })).err().unwrap();
        assert!(error.to_string().contains(part), "{error}");
    }
}

#[test]
fn sets_are_found_in_the_shape_that_their_genes_have() {
    let mut random = job().random("shapes", 0);
    let mut value = |gene: usize, sample: usize| {
        let noise: f64 = StandardNormal.sample(&mut random);
        match gene {
            0..30 => 8.0 + noise + 8.0 * (sample % 2) as f64,
            // A spike, as of zeros, fits no shape.
            30..60 if !sample.is_multiple_of(3) => 0.0,
            30..60 => noise.abs(),
            60..65 => 5.0,
            _ => 8.0 + noise,
        }
    };
    let rows: Vec<Vec<f64>> = (0..300).map(|g| (0..90).map(|s| value(g, s)).collect()).collect();
    let sets = [numbered("g", 1..=20), numbered("g", 1..=60), numbered("g", 61..=70)];
    let cohort = with_sets(dataset(matrix(&rows), Scale::Log), &sets);
    let output = run("shape-enrichment", &cohort, json!({})).unwrap();
    assert_eq!(text(&output, "set1", "unique_to"), "bimodal");
    assert!(text(&output, "set2", "enriched_in").contains("bimodal, unknown"));
    assert_eq!(text(&output, "set2", "unique_to"), "");
    assert_eq!(text(&output, "set3", "enriched_in"), "");
    // Constant genes have no shape, so they are in neither a set nor the background.
    assert_eq!(number(&output, "set3", "size"), 5.0);

    let shapes = &run("shapes", &cohort, json!({})).unwrap().tables[0];
    let ids = |wanted: &dyn Fn(usize) -> bool| {
        let rows = (0..shapes.row_count()).filter(|&row| wanted(row));
        rows.map(|row| shapes.columns[0].values.text(row)).collect::<Vec<_>>()
    };
    let bimodal = ids(&|row| shapes.column("shape").unwrap().text(row) == "bimodal");
    let background = ids(&|row| !(60..65).contains(&row));
    let as_list = test(&cohort, json!({ "genes": bimodal, "background": background }));
    assert_eq!(number(&output, "set1", "p_value"), number(&as_list, "set1", "p_value"));
}
