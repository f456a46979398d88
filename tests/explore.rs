mod support;

use ogive::analysis::Output;
use ogive::data::{Dataset, SampleColumn, Scale};
use ogive::figure::{Body, Heatmap};
use ogive::math::Matrix;
use ogive::math::eigen::leading_eigenpairs;
use ogive::math::moments::dot;
use ogive::math::product::{Operand, gram};
use ogive::stats::cluster::{Distance, Distances};
use ogive::stats::correlation::{Method, correlate_rows};
use ogive::stats::fisher::fisher_exact;
use ogive::stats::sample_profile::profile_samples;
use rand::RngExt;
use rand_distr::StandardNormal;
use serde_json::{Value, json};
use support::{
    assert_close, assert_relative, dataset, job, matrix, numbers, on_threads, reference, run,
};

const NAN: f64 = f64::NAN;

fn rows(array: &Value) -> Vec<Vec<f64>> {
    array.as_array().unwrap().iter().map(numbers).collect()
}

/// The simulated study of the R script, with its `values` or its `gaps`.
fn study(r: &Value, values: &str) -> Dataset {
    let mut study = dataset(matrix(&rows(&r[values])), Scale::Log);
    let groups = r["group"].as_array().unwrap().iter().map(|group| group.as_str().map(Into::into));
    study.sheet.columns = vec![
        SampleColumn::from_numbers("age", numbers(&r["age"])),
        SampleColumn::from_labels("arm", groups.collect()),
    ];
    study
}

fn noise(rows: usize, columns: usize) -> Matrix {
    let mut random = job().random("noise", 0);
    Matrix::new(rows, columns, (0..rows * columns).map(|_| random.sample(StandardNormal)).collect())
}

fn column(output: &Output, table: &str, name: &str) -> Vec<f64> {
    let table = output.table(table).unwrap();
    (0..table.row_count()).map(|row| table.column(name).unwrap().number(row)).collect()
}

fn texts(output: &Output, table: &str, name: &str) -> Vec<String> {
    let table = output.table(table).unwrap();
    (0..table.row_count()).map(|row| table.column(name).unwrap().text(row).into()).collect()
}

/// The numbers in ids such as `g12`.
fn numbered(output: &Output, table: &str, name: &str) -> Vec<f64> {
    let number = |id: &String| id.trim_start_matches(['g', 's']).parse().unwrap();
    texts(output, table, name).iter().map(number).collect()
}

fn in_gene_order(output: &Output, values: Vec<f64>) -> Vec<f64> {
    let mut rows: Vec<_> = numbered(output, "results", "gene").into_iter().zip(values).collect();
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    rows.into_iter().map(|row| row.1).collect()
}

fn heatmap(output: &Output) -> &Heatmap {
    match &output.figures[0].body {
        Body::Heatmap(heatmap) => heatmap,
        _ => panic!("the first figure is a heatmap"),
    }
}

fn refusal(analysis: &str, dataset: &Dataset, options: Value) -> String {
    run(analysis, dataset, options).err().expect("a refusal").to_string()
}

#[test]
fn principal_components_match_prcomp() {
    let r = reference("explore");
    for (case, values, options) in [
        ("plain", "values", json!({ "components": 4 })),
        ("standardized", "values", json!({ "components": 4, "standardize": true })),
        ("top", "values", json!({ "components": 4, "top": 6 })),
        ("gaps", "gaps", json!({ "components": 4 })),
    ] {
        let (output, expected) =
            (run("pca", &study(&r, values), options).unwrap(), &r["pca"][case]);
        for (table, key) in [("results", "scores"), ("loadings", "loadings")] {
            for (k, expected) in (1..).zip(rows(&expected[key])) {
                assert_close(&column(&output, table, &format!("pc{k}")), &expected, 1e-10);
            }
        }
        for (name, key) in [("standard_deviation", "deviations"), ("share", "shares")] {
            assert_close(&column(&output, "variance", name), &numbers(&expected[key]), 1e-10);
        }
        assert_eq!(output.notices.len(), usize::from(case == "gaps"));
    }
}

#[test]
fn the_column_behind_the_first_component_is_found_and_colours_the_samples() {
    let r = reference("explore");
    let output = run("pca", &study(&r, "values"), json!({})).unwrap();
    assert_eq!(output.summary_value("color").unwrap(), "arm");
    assert_eq!(texts(&output, "associations", "column")[0], "arm");
    let p_value = column(&output, "associations", "p_value")[0];
    assert_relative(&[p_value], &[r["group_pc1"].as_f64().unwrap()], 1e-10);
    let detail = output.details.unwrap()("g1", &job()).unwrap();
    assert_eq!(detail.tables[0].row_count(), 3);
}

#[test]
fn large_matrices_give_true_eigenpairs_also_at_low_rank() {
    for depth in [400, 3] {
        let factor = noise(330, depth);
        let large = gram(Operand::of(&factor), &job()).unwrap();
        let pairs = leading_eigenpairs(&large, 8, &job()).unwrap();
        for (k, value) in pairs.values.iter().enumerate() {
            let vector = pairs.vectors.row(k);
            let image: Vec<f64> = (0..330).map(|row| dot(large.row(row), vector)).collect();
            assert_close(&image, &vector.iter().map(|v| v * value).collect::<Vec<_>>(), 1e-9);
            assert_close(&[dot(vector, vector)], &[1.0], 1e-12);
        }
        // The other side's Gram matrix has the same eigenvalues, and is small at low rank.
        let other = gram(Operand::of(&factor).transposed(), &job()).unwrap();
        let mut expected = leading_eigenpairs(&other, 8, &job()).unwrap().values;
        expected.resize(8, 0.0);
        assert_close(&pairs.values, &expected, 1e-9);
    }
}

#[test]
fn trees_match_hclust_with_and_without_missing_values() {
    let r = reference("explore");
    for case in r["trees"].as_array().unwrap() {
        let data = study(&r, if case["gaps"] == true { "gaps" } else { "values" });
        let options = json!({ "distance": case["distance"], "linkage": case["linkage"] });
        let output = run("heatmap", &data, options).unwrap();
        for (id, table) in [("gene", "results"), ("sample", "samples")] {
            let expected = &case[format!("{id}s")];
            let heights = column(&output, &format!("{id}_tree"), "height");
            assert_close(&heights, &numbers(&expected["heights"]), 1e-10);
            assert_eq!(numbered(&output, table, id), numbers(&expected["order"]));
            assert_eq!(column(&output, table, "cluster"), numbers(&expected["clusters"]));
        }
    }
}

#[test]
fn nearly_equal_rows_keep_their_euclidean_distance() {
    let values = matrix(&[vec![1e3, 2e3, 3e3], vec![1e3, 2e3, 3e3 + 1e-6], vec![NAN; 3]]);
    let distances = Distances::between_rows(values, Distance::Euclidean, &job()).unwrap();
    assert_close(&[distances.get(0, 1), distances.get(2, 0)], &[1e-6, NAN], 1e-12);
}

#[test]
fn k_means_finds_the_best_split_of_r_on_any_number_of_threads() {
    let r = reference("explore");
    let options = json!({ "method": "kmeans", "gene_clusters": 2 });
    let clusters = |data: &Dataset, threads| {
        let output = on_threads(threads, || run("heatmap", data, options.clone())).unwrap();
        in_gene_order(&output, column(&output, "results", "cluster"))
    };
    let with_first = |clusters: Vec<f64>| clusters.iter().map(|&c| c == clusters[0]).collect();
    let found: Vec<bool> = with_first(clusters(&study(&r, "values"), 1));
    assert_eq!(found, with_first(numbers(&r["kmeans"])));

    let unstructured = dataset(noise(50, 300), Scale::Log);
    assert_eq!(clusters(&unstructured, 1), clusters(&unstructured, 3));
}

#[test]
fn a_missing_value_does_not_blank_its_gene() {
    let data = dataset(matrix(&[vec![1.0, 2.0, 3.0, NAN], vec![5.0; 4]]), Scale::Log);
    let output = run("heatmap", &data, json!({ "genes": ["G1", "g2", "TP53"] })).unwrap();
    let shown = heatmap(&output);
    let cell = |id| f64::from(shown.values[shown.columns.iter().position(|c| c == id).unwrap()]);
    assert_close(&["s1", "s2", "s3", "s4"].map(cell), &[-1.0, 0.0, 1.0, NAN], 0.0);
    assert_eq!(output.notices[0].items, ["TP53"]);
    assert_eq!(output.notices[1].items, ["g2"]);
    assert!(refusal("heatmap", &data, json!({ "genes": ["TP53"] })).contains("look like g1"));
}

#[test]
fn samples_can_follow_a_column_and_too_many_genes_are_refused() {
    let r = reference("explore");
    let output = run("heatmap", &study(&r, "values"), json!({ "order_by": "arm" })).unwrap();
    assert_eq!(heatmap(&output).columns[..6], ["s1", "s4", "s7", "s10", "s13", "s2"]);
    assert!(heatmap(&output).column_tree.is_empty());

    let many = dataset(noise(10_001, 3), Scale::Log);
    assert!(refusal("heatmap", &many, json!({ "top": 20_000 })).contains("at most 10,000 genes"));
}

#[test]
fn correlations_match_cor_test() {
    let r = reference("explore");
    let mut tied = study(&r, "values");
    let rounded = rows(&r["values"]).concat().iter().map(|v| v.round_ties_even()).collect();
    tied.expression = dataset(Matrix::new(40, 14, rounded), Scale::Log).expression;
    let first_eight: Vec<Vec<f64>> = rows(&r["values"]).iter().map(|v| v[..8].into()).collect();
    let mut small = dataset(matrix(&first_eight), Scale::Log);
    small.sheet.columns = vec![SampleColumn::from_numbers("age", (1..9).map(f64::from).collect())];

    for (case, data, method) in [
        ("pearson", study(&r, "gaps"), "pearson"),
        ("spearman", tied, "spearman"),
        ("spearman_exact", small, "spearman"),
    ] {
        let output = run("correlate", &data, json!({ "with": "age", "method": method })).unwrap();
        assert!(column(&output, "results", "p_value").is_sorted());
        for name in ["correlation", "p_value", "q_value"] {
            let values = in_gene_order(&output, column(&output, "results", name));
            assert_close(&values, &numbers(&r[case][name]), 1e-10);
        }
    }
}

#[test]
fn few_samples_with_ties_get_the_permutation_p_value() {
    let values = matrix(&[vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0], vec![2.0; 6]]);
    let dose = [0.0, 0.0, 0.0, 1.0, 1.0, 1.0];
    let tests = correlate_rows(&values, &dose, Method::Spearman, &job()).unwrap();
    // Two of the 20 ways to choose three samples separate the doses completely.
    assert_close(&[tests[0].p_value, tests[1].p_value], &[0.1, NAN], 1e-15);
}

#[test]
fn fishers_test_matches_r() {
    for case in reference("explore")["fisher"].as_array().unwrap() {
        let count = |cell: usize| case["counts"][cell].as_u64().unwrap() as usize;
        let test = fisher_exact([[count(0), count(1)], [count(2), count(3)]]);
        assert_relative(&[test.p_value], &[case["p_value"].as_f64().unwrap()], 1e-9);
        // R finds the odds ratio, or its inverse if that is smaller, to about 1e-4 only.
        let folded = |odds: f64| if odds.is_nan() { 0.0 } else { odds.min(odds.recip()) };
        let expected: Vec<f64> = numbers(&case["odds"]).into_iter().map(folded).collect();
        let odds = [test.odds_ratio, test.interval.0, test.interval.1];
        assert_close(&odds.map(folded), &expected, 2e-4);
        assert_eq!(test.odds_ratio > 1.0, count(0) * count(3) > count(1) * count(2));
    }
}

#[test]
fn the_shape_check_finds_that_mixed_tissue_makes_genes_bimodal() {
    let purity: Vec<f64> = (0..80).map(|sample| f64::from(sample) / 80.0).collect();
    let mut values = noise(120, 80);
    (0..30).for_each(|gene| values.row_mut(gene)[40..].iter_mut().for_each(|v| *v += 6.0));
    let mut data = dataset(values, Scale::Log);
    data.sheet.columns = vec![SampleColumn::from_numbers("purity", purity)];
    let options = json!({ "with": "purity", "shape_check": true, "fdr": 0.001 });
    let output = run("correlate", &data, options).unwrap();

    assert!(output.headline.contains("Normal genes are correlated less often"));
    assert_eq!(texts(&output, "results", "shape")[..30], ["bimodal"; 30]);
    let bimodal = texts(&output, "shapes", "shape").iter().position(|s| s == "bimodal").unwrap();
    assert_eq!(column(&output, "shapes", "correlated")[bimodal], 30.0);
    assert!(column(&output, "shapes", "p_value")[bimodal] < 1e-20);
}

#[test]
fn median_correlations_match_r_with_missing_values() {
    let r = reference("explore");
    let output = run("quality", &study(&r, "gaps"), json!({})).unwrap();
    let medians = column(&output, "results", "median_correlation");
    assert_close(&medians, &numbers(&r["median_correlations"]), 1e-10);
}

#[test]
fn a_noisy_sample_and_a_small_library_stand_out_and_sound_samples_do_not() {
    let counts = |noisy: f64, depth: f64| {
        let mut values = noise(1_000, 8);
        for gene in 0..1_000 {
            let row = values.row_mut(gene);
            row[2] *= noisy;
            row.iter_mut().for_each(|v| *v = (8.0 + (gene % 8) as f64 + 0.3 * *v).exp2().round());
            row[5] = (row[5] * depth).round();
        }
        run("quality", &dataset(values, Scale::Counts), json!({})).unwrap()
    };
    assert!(counts(1.0, 1.0).headline.starts_with("None of the 8 samples"));
    let output = counts(3.0, 0.1);
    assert_eq!(output.headline, "2 of the 8 samples stand out: s3 and s6.");
    let reasons = texts(&output, "results", "reason");
    assert_eq!([&reasons[2], &reasons[5]], ["low correlation", "small library"]);
}

#[test]
fn a_density_follows_the_law_of_its_sample() {
    let profiles = profile_samples(&noise(1, 100_000), &job()).unwrap();
    let normal = |x: &f64| (-0.5 * x * x).exp() / std::f64::consts::TAU.sqrt();
    let expected: Vec<f64> = profiles.grid.iter().map(normal).collect();
    assert_close(profiles.densities.row(0), &expected, 0.015);
}

#[test]
fn degenerate_data_gives_a_result_or_a_reason() {
    let cases = [
        vec![vec![1.0]],
        vec![vec![1.0, 2.0]],
        vec![vec![1.0], vec![2.0], vec![4.0]],
        vec![vec![3.0; 5]; 4],
        vec![vec![1.0, 2.0, 4.0, 8.0, 9.0]; 6],
        vec![vec![1.0, 2.0, NAN, NAN, NAN], vec![NAN, NAN, 1.0, 2.0, NAN], vec![NAN; 5]],
        vec![
            vec![1.0, f64::INFINITY, 3.0, 1e200],
            vec![2.0, 1.0, -1e200, 5.0],
            vec![1.0, 2.0, 3.0, 5.0],
        ],
    ];
    for values in cases {
        let mut data = dataset(matrix(&values), Scale::Log);
        let ages = (0..values[0].len()).map(|sample| sample as f64).collect();
        data.sheet.columns = vec![SampleColumn::from_numbers("age", ages)];
        for (analysis, options) in [
            ("quality", json!({})),
            ("pca", json!({})),
            ("heatmap", json!({})),
            ("heatmap", json!({ "method": "kmeans", "distance": "euclidean" })),
            (
                "heatmap",
                json!({ "linkage": "ward", "distance": "euclidean", "standardize": false }),
            ),
            ("correlate", json!({ "with": "age" })),
            ("correlate", json!({ "with": "age", "method": "pearson" })),
        ] {
            let text = match run(analysis, &data, options) {
                Ok(Output { headline, details: Some(details), .. }) => {
                    headline + &details("g1", &job()).unwrap().headline
                }
                Ok(output) => output.headline,
                Err(reason) => reason.to_string(),
            };
            assert!(
                text.ends_with('.') && !text.contains("NaN"),
                "{analysis} on {values:?}: {text}"
            );
        }
    }
}
