//! The analyses find what the simulated example holds, with default options.

use std::sync::LazyLock;

use ogive::analysis::{Output, Product};
use ogive::data::{Dataset, Table};
use ogive::import::{self, Choices, Limits, Review, Role, Source};
use serde_json::{Value, json};

use super::cohorts::{Design, column, notice, texts, value};
use crate::support::{assert_close, job, run, run_with_files};

fn load(expression: &[u8], sheet: &[u8]) -> Dataset {
    let sources = [
        Source::from_bytes("expression.csv", expression, Some(Role::Expression)),
        Source::from_bytes("samples.csv", sheet, Some(Role::Samples)),
    ];
    let (choices, mut review) = (Choices::default(), Review::default());
    import::load(&sources, &choices, &Limits::BROWSER, &mut review, &job()).unwrap()
}

const EXPRESSION: &[u8] = include_bytes!("../../data/simulated-curves/expression.csv.gz");
const SHEET: &[u8] = include_bytes!("../../data/simulated-curves/samples.csv");
static EXAMPLE: LazyLock<Dataset> = LazyLock::new(|| load(EXPRESSION, SHEET));

fn on_example(analysis: &str, options: Value) -> Output {
    run(analysis, &EXAMPLE, options).unwrap()
}

fn csv(table: &Table) -> Vec<u8> {
    let mut text = Vec::new();
    table.write_csv(&(0..table.row_count()).collect::<Vec<usize>>(), &mut text).unwrap();
    text
}

fn middle(output: &Output, key: &str) -> f64 {
    value(output, &format!("{key}_from")).midpoint(value(output, &format!("{key}_to")))
}

#[test]
fn windows_reject_all_three_hypotheses_in_the_right_periods() {
    let output = on_example("time-windows", json!({ "permutations": 199 }));
    for name in ["p_case_control", "p_time", "p_strata"] {
        assert!(value(&output, name) <= 0.01, "{}", output.headline);
    }
    assert!(middle(&output, "case_control") < 2.5, "{}", output.headline);
    assert!((3.0..6.0).contains(&middle(&output, "strata")), "{}", output.headline);
}

#[test]
fn a_signal_is_found_in_its_period_and_nowhere_else() {
    let planted = |gene, time: f64, _| f64::from(gene < 40 && (0.4..0.6).contains(&time)) * 1.5;
    let data = Design::random(100, 0, |_| 0.5).differences(200, 0, planted);
    let output = run("time-windows", &data, json!({ "permutations": 199 })).unwrap();
    assert!(value(&output, "p_case_control") <= 0.01 && value(&output, "p_time") <= 0.01);
    assert!(value(&output, "p_strata") > 0.05);
    assert!((0.4..0.6).contains(&middle(&output, "case_control")), "{}", output.headline);
    let [from, to, p] = ["from", "to", "adjusted_p_value"].map(|c| column(&output.tables[0], c));
    assert!((0..p.len()).all(|row| p[row] > 0.05 || (from[row] < 0.6 && to[row] > 0.4)));
}

#[test]
fn counts_are_higher_in_the_stratum_with_more_changes() {
    let output = on_example("time-counts", json!({ "permutations": 79 }));
    assert!(value(&output, "found_second") > value(&output, "found") + 30.0);
    assert!(value(&output, "p_value") <= 0.05, "{}", output.headline);
    assert!(value(&output, "p_subsampling") <= 0.05);
}

#[test]
fn areas_pick_out_the_genes_that_differ_between_strata() {
    let output = on_example("time-area", json!({ "permutations": 1999 }));
    let (table, found) = (&output.tables[0], value(&output, "significant") as usize);
    let genes = texts(table, "gene");
    let right = genes[..found].iter().filter(|gene| gene.starts_with("SPREAD")).count();
    assert!(right >= 45 && 10 * right >= 9 * found, "{right} of {found}");
    let (gaps, times) = (column(table, "largest_gap"), column(table, "time_of_gap"));
    for row in 0..20 {
        assert_eq!(gaps[row] > 0.0, genes[row].contains("UP"));
        assert!((3.0..6.0).contains(&times[row]));
    }
    let detail = output.details.unwrap()(genes[0], &job()).unwrap();
    assert!(detail.headline.ends_with("in metastatic."), "{}", detail.headline);
}

#[test]
fn curve_groups_name_the_course_of_each_kind_of_gene() {
    let output = on_example("curve-groups", json!({ "permutations": 99 }));
    assert!(value(&output, "p_value") <= 0.01 && value(&output, "p_strata") <= 0.05);
    let (genes, groups) = (texts(&output.tables[0], "gene"), texts(&output.tables[0], "group"));
    let mut sorted = 0;
    for (gene, group) in genes.iter().zip(groups).filter(|(_, group)| !group.is_empty()) {
        assert!(!gene.starts_with("NEAR_UP") || group.ends_with('1'), "{gene} is {group}");
        assert!(!gene.starts_with("NEAR_DOWN") || group.starts_with('1'), "{gene} is {group}");
        sorted += usize::from(gene.starts_with("NEAR"));
    }
    assert!(sorted >= 35, "{sorted} of 40");
}

#[test]
fn prediction_works_only_where_the_strata_differ() {
    for folds in [None, Some(5)] {
        let output = on_example("time-prediction", json!({ "permutations": 39, "folds": folds }));
        assert!(value(&output, "p_value") <= 0.05, "{}", output.headline);
        let windows = output.table("windows").unwrap();
        let [from, to, auc] = ["from", "to", "auc"].map(|name| column(windows, name));
        for row in 0..auc.len() {
            assert!(from[row] < 3.2 || to[row] > 5.8 || auc[row] > 0.95);
            assert!(to[row] > 2.5 || auc[row] < 0.8);
        }
    }
}

#[test]
fn new_pairs_are_scored_by_the_genes_that_they_have() {
    let planted = |gene, _, is_b| f64::from(gene < 20 && is_b) * 1.5;
    let first = Design::random(60, 1, |_| 0.5).differences(60, 1, planted);
    let mut design = Design::random(30, 2, |_| 0.5);
    (design.times[0], design.times[1]) = (f64::NAN, 7.0);
    let second = run("pair-differences", &design.differences(50, 2, planted), json!({})).unwrap();
    let (matrix, sheet) = (csv(&second.tables[0]), csv(&second.tables[1]));
    let files = [("new.csv", &matrix), ("sheet.csv", &sheet)]
        .map(|(name, bytes)| Source::from_bytes(name, bytes, None));
    let options = json!({
        "second_expression": "new.csv", "second_samples": "sheet.csv", "permutations": 19, "top": 20
    });
    let output = run_with_files("time-prediction", &first, options, &files).unwrap();
    assert_eq!(value(&output, "new_pairs"), 29.0);
    assert!(value(&output, "new_auc") > 0.85, "{}", output.headline);
    assert_eq!(notice(&output, "without a time"), ["s1"]);
    assert_eq!(notice(&output, "times outside"), ["s2"]);
    assert_eq!(notice(&output, "lacks 10").len(), 10);
}

#[test]
fn pair_differences_are_a_cohort_for_other_analyses() {
    let output = on_example("pair-differences", json!({}));
    assert!(matches!(output.products[..], [Product::Matrix { sheet: Some("samples"), .. }]));
    let gene = EXAMPLE.expression.as_ref().unwrap().values.row(0);
    assert_eq!(column(&output.tables[0], "P002")[0], gene[1] - gene[121]);

    let derived = load(&csv(&output.tables[0]), &csv(output.table("samples").unwrap()));
    let options = json!({ "permutations": 19, "hypothesis": "time" });
    let observed =
        |data| column(&run("time-windows", data, options.clone()).unwrap().tables[0], "observed");
    assert_close(&observed(&derived), &observed(&EXAMPLE), 0.0);
    let model = json!({ "group": "stratum", "covariates": ["parity_case", "parity_control"] });
    let limma = run("differential", &derived, model).unwrap();
    assert!(texts(&limma.tables[0], "gene")[0].starts_with("SPREAD"));
}
