use ogive::analysis::Output;
use ogive::data::{Dataset, Scale};
use ogive::error::Result;
use ogive::import::Source;
use ogive::math::Matrix;
use ogive::stats::projection::correlation;
use serde_json::{Value, json};

use crate::support::{self, dataset, job};
use crate::{draw, normal, scenario};

fn run(analysis: &str, values: &Matrix, mut options: Value) -> Result<Output> {
    (options["scale"], options["permutations"]) = (json!("log"), json!(99));
    support::run(analysis, &dataset(values.clone(), Scale::Log), options)
}

fn number(output: &Output, name: &str) -> f64 {
    output.summary_value(name).unwrap().as_f64().unwrap()
}

fn column(output: &Output, table: &str, name: &str) -> Vec<f64> {
    let table = output.table(table).unwrap();
    (0..table.row_count()).map(|row| table.column(name).unwrap().number(row)).collect()
}

fn listed<'a>(output: &'a Output, words: &str) -> &'a [String] {
    &output.notices.iter().find(|notice| notice.text.contains(words)).unwrap().items
}

/// Noise, with the first `shifted` samples higher in the first `genes` genes.
fn with_group(mut values: Matrix, genes: usize, shifted: usize, by: f64) -> Matrix {
    for gene in 0..genes {
        values.row_mut(gene)[..shifted].iter_mut().for_each(|value| *value += by);
    }
    values
}

#[test]
fn a_minority_is_found_among_more_genes_than_samples() {
    let values = with_group(normal(300, 120, 0), 30, 20, 2.5);
    let output = run("projection", &values, json!({})).unwrap();
    let is_member: Vec<f64> = (0..120).map(|sample| f64::from(sample < 20)).collect();
    assert!(correlation(&column(&output, "results", "projection_1"), &is_member) > 0.9);
    assert_eq!((number(&output, "dimensions"), number(&output, "p_value")), (6.0, 0.01));
    assert!(number(&output, "stability") > 0.9);
    assert!(column(&output, "projections", "p_value")[1] > 0.05);
}

#[test]
fn two_equal_groups_have_the_least_kurtosis() {
    let values = with_group(normal(4, 200, 0), 1, 100, 6.0);
    let output = run("projection", &values, json!({ "index": "least-kurtosis" })).unwrap();
    assert!(correlation(&column(&output, "results", "projection_1"), values.row(0)).abs() > 0.98);
    assert_eq!(number(&output, "p_value"), 0.01);
    assert!(
        run("projection", &values, json!({ "index": "kurtosis", "null": "sign-flips" })).is_err()
    );
}

#[test]
fn one_outlier_is_named_and_is_no_evidence_of_skewness() {
    let output = run("projection", &with_group(normal(3, 100, 0), 1, 1, 15.0), json!({})).unwrap();
    assert!(number(&output, "extreme_share") > 0.9 && number(&output, "p_value") > 0.05);
    assert_eq!(listed(&output, "One sample"), ["s1"]);
}

#[test]
fn collinear_genes_and_incomplete_samples_are_left_out_and_named() {
    let mut values = draw(scenario(4, 100, 10.0, 4.0), 0);
    let total: Vec<f64> = values.row(0).iter().zip(values.row(1)).map(|(a, b)| a + b).collect();
    values.row_mut(3).copy_from_slice(&total);
    values.row_mut(2)[6] = f64::NAN;
    for analysis in ["projection", "skew-t", "mixture"] {
        let output = run(analysis, &values, json!({})).unwrap();
        assert_eq!((number(&output, "dimensions"), number(&output, "samples")), (3.0, 99.0));
        assert_eq!(listed(&output, "collinear"), ["g4"]);
        assert_eq!(listed(&output, "missing one"), ["s7"]);
        assert_eq!(output.tables[0].row_count(), 100);
    }
}

#[test]
fn a_set_gives_the_same_as_the_list_of_its_genes() {
    let data = dataset(normal(30, 60, 0), Scale::Log);
    let files = [Source::from_bytes("own.gmt", b"PAIR\t\tg3\tg7\nOTHER\t\tg1\tg2\tg4\n", None)];
    let run = |options| support::run_with_files("projection", &data, options, &files);
    let by_set = run(json!({ "scale": "log", "sets": "own.gmt", "set": "pair" })).unwrap();
    let by_list = run(json!({ "scale": "log", "genes": ["g3", "g7", "g3", "nothing"] })).unwrap();
    assert_eq!(
        column(&by_set, "results", "projection_1"),
        column(&by_list, "results", "projection_1")
    );
    assert!(by_set.figures.iter().any(|figure| figure.name == "angle"));
    assert_eq!(listed(&by_list, "not in the data"), ["nothing"]);
    let refusal = run(json!({ "scale": "log", "sets": "own.gmt", "set": "oth" })).err().unwrap();
    assert!(refusal.to_string().contains("such as OTHER"));
}

#[test]
fn real_groups_beat_the_rival_and_one_skewed_population_does_not() {
    let grouped = run("mixture", &with_group(normal(3, 240, 0), 2, 90, 5.0), json!({})).unwrap();
    assert_eq!(column(&grouped, "groups", "samples"), [150.0, 90.0]);
    assert!(number(&grouped, "bic_lead") > 6.0);
    for dimensions in [6, 5] {
        let values = draw(scenario(6, 400, 6.0, 5.0), 0);
        let skewed = run("mixture", &values, json!({ "dimensions": dimensions })).unwrap();
        assert!(number(&skewed, "groups") > 1.0 && number(&skewed, "bic_lead") < 0.0);
        assert!(skewed.headline.contains("population fits better"), "{}", skewed.headline);
    }
    assert_eq!(number(&run("mixture", &normal(3, 200, 0), json!({})).unwrap(), "groups"), 1.0);
}

#[test]
fn the_skew_t_recovers_its_parameters_and_simulates() {
    let values = draw(scenario(3, 1_500, 8.0, 4.0), 0);
    let output = run("skew-t", &values, json!({ "simulate": 25 })).unwrap();
    assert_eq!(output.summary_value("best_model").unwrap(), "skew-t");
    assert!((5.5..12.0).contains(&number(&output, "df")));
    assert!((3.0..5.5).contains(&number(&output, "shape_length")));
    assert!(number(&output, "correlation_with_skewness") > 0.95);
    assert_eq!(output.table("simulated").unwrap().columns.len(), 26);
}

#[test]
fn each_module_gets_a_row_of_scores() {
    let mut values = with_group(normal(40, 120, 0), 24, 20, 4.0);
    let shared = normal(1, 120, 1);
    for gene in 24..40 {
        values.row_mut(gene).iter_mut().zip(shared.row(0)).for_each(|(x, by)| *x += 2.0 * by);
    }
    let output = run("module-projections", &values, json!({ "modules": 2 })).unwrap();
    assert_eq!(column(&output, "results", "size"), [24.0, 16.0]);
    let q_values = column(&output, "results", "q_value");
    assert!(q_values[0] <= 0.05 && q_values[1] > 0.05, "{q_values:?}");
    assert!(output.table("scores").unwrap().is_matrix());
    assert!(output.details.unwrap()("module_2", &job()).unwrap().headline.contains("16 genes"));
}

#[test]
fn the_simulation_needs_no_files_and_improves_with_more_samples() {
    let options = json!({ "dimensions": [4], "sizes": [1000, 50], "df": [15], "repeats": 20 });
    let output = support::run("projection-simulation", &Dataset::default(), options).unwrap();
    let errors = column(&output, "results", "squared_error");
    assert!(errors[4] < 0.5 * errors[0] && errors[4] < errors[5], "{errors:?}");
    let too_few = json!({ "sizes": [5] });
    assert!(support::run("projection-simulation", &Dataset::default(), too_few).is_err());
}
