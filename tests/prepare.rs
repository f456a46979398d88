//! Preparation: agreement with edgeR, limma and sva, and the rules that R has no oracle for.

mod support;

use std::sync::Arc;

use ogive::data::{Dataset, Expression, Level, Notice, SampleColumn, Scale};
use ogive::math::logarithm::log2_in_place;
use ogive::prepare::Prepared;
use rand::RngExt;
use serde_json::{Value, json};
use support::{assert_close, dataset, job, matrix, numbers, on_threads, prepared, reference, run};

const NA: f64 = f64::NAN;

fn rows(json: &Value) -> Vec<Vec<f64>> {
    json.as_array().unwrap().iter().map(numbers).collect()
}

fn data<const N: usize>(rows: &[[f64; N]], scale: Scale) -> Dataset {
    dataset(matrix(&rows.iter().map(Vec::from).collect::<Vec<_>>()), scale)
}

/// An empty label is a missing one.
fn with_column(mut data: Dataset, name: &str, labels: &[&str]) -> Dataset {
    let labels = labels.iter().map(|l| (!l.is_empty()).then(|| l.to_string())).collect();
    data.sheet.columns.push(SampleColumn::from_labels(name, labels));
    data
}

fn with_genes(mut data: Dataset, genes: &[&str]) -> Dataset {
    data.expression.as_mut().unwrap().genes = genes.iter().map(|gene| gene.to_string()).collect();
    data
}

/// Prepares a case of the fixture, whose `batch` and `group` become columns, and compares.
fn check_case(name: &str, case: &Value, scale: Scale, mut options: Value, within: f64) -> Prepared {
    let mut data = dataset(matrix(&rows(&case["input"])), scale);
    for (column, option) in [("batch", "combat"), ("group", "group")] {
        if let Some(labels) = case[column].as_array() {
            let labels: Vec<String> = labels.iter().map(Value::to_string).collect();
            data = with_column(data, column, &labels.iter().map(|l| &**l).collect::<Vec<_>>());
            options[option] = column.into();
        }
    }
    let result = prepared(&data, options).unwrap();
    let shown = numbers(&case["expected"]["rows"]).into_iter();
    let actual: Vec<f64> =
        shown.flat_map(|row| result.expression.values.row(row as usize).to_vec()).collect();
    let expected = rows(&case["expected"]["values"]).concat();
    let worst = actual.iter().zip(&expected).map(|(a, e)| (a - e).abs()).fold(0.0, f64::max);
    println!("{name}: largest difference {worst:.1e}");
    assert_close(&actual, &expected, within);
    result
}

fn step<'a>(prepared: &'a Prepared, words: &str) -> &'a Notice {
    let found = prepared.steps.iter().find(|step| step.text.contains(words));
    found.unwrap_or_else(|| panic!("no step mentions {words}: {:#?}", prepared.steps))
}

#[track_caller]
fn assert_refused(data: &Dataset, options: Value, words: &str) {
    let message = prepared(data, options).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

fn values(prepared: &Prepared) -> &[f64] {
    prepared.expression.values.values()
}

/// Skewed positive values with some zeros, roughly like TPM or counts.
fn simulated(genes: usize, samples: usize) -> Vec<Vec<f64>> {
    let mut random = job().random("prepare", 0);
    let mut gene = || {
        let level = random.random_range(-2.0..10.0);
        (0..samples).map(|_| f64::exp2(level + random.random_range(0.0..2.0)).floor()).collect()
    };
    (0..genes).map(|_| gene()).collect()
}

#[test]
fn filter_tmm_and_log_cpm_match_edger() {
    for (name, case) in reference("normalize")["counts"].as_object().unwrap() {
        let result = check_case(name, case, Scale::Counts, json!({"filter": case["filter"]}), 1e-8);
        let kept: Vec<String> =
            numbers(&case["kept"]).iter().map(|row| format!("g{row}")).collect();
        assert_eq!(*result.expression.genes, kept);
        let counts = result.counts.unwrap();
        assert_close(&counts.library_sizes, &numbers(&case["library_sizes"]), 1e-8);
        assert_close(&counts.factors, &numbers(&case["factors"]), 1e-8);
    }
}

#[test]
fn quantile_normalisation_matches_limma() {
    for (name, case) in reference("normalize")["quantiles"].as_object().unwrap() {
        check_case(name, case, Scale::Log, json!({"normalize": "quantile"}), 1e-8);
    }
}

#[test]
fn combat_matches_sva() {
    for (name, case) in reference("normalize")["combat"].as_object().unwrap() {
        let result = check_case(name, case, Scale::Log, json!({}), 1e-4);
        match name.as_str() {
            "constant_in_a_batch" => assert_eq!(step(&result, "uncorrected").items, ["g1", "g40"]),
            "one_sample_batch" => assert_eq!(step(&result, "one sample").items, ["s19"]),
            _ => {}
        }
    }
}

#[test]
fn the_vectorised_logarithm_is_accurate_and_exact_for_powers_of_two() {
    let mut inputs: Vec<f64> = (-70_000..70_000).map(|step| 1.01f64.powi(step)).collect();
    inputs.extend((-500..500).map(|step| 1.0 + f64::from(step) * 1e-9));
    let mut logs = inputs.clone();
    log2_in_place(&mut logs);
    for (input, log) in inputs.iter().zip(logs) {
        assert!((log - input.log2()).abs() <= 1e-15 * log.abs(), "{input}");
    }
    let mut special = [1.0, 8.0, 0.0, NA, -1.0, f64::INFINITY, 5e-324, 2.0, 0.125];
    log2_in_place(&mut special);
    let expected = [0.0, 3.0, f64::NEG_INFINITY, NA, NA, f64::INFINITY, -1074.0, 1.0, -3.0];
    assert_close(&special, &expected, 0.0);
}

#[test]
fn logged_values_are_shared_as_given() {
    let data = data(&[[0.0, 0.0, 0.0], [-1.5, NA, 10.0]], Scale::Counts);
    let result = prepared(&data, json!({"scale": "log"})).unwrap();
    assert!(Arc::ptr_eq(&result.expression.values, &data.expression.unwrap().values));
    assert_eq!(step(&result, "1 value missing").items, ["g2"]);
}

#[test]
fn an_unclear_scale_is_asked_for() {
    let mut data = data(&[[1.0, 2.0]], Scale::Log);
    data.scale.scale = None;
    data.scale.reason = "Too few values.".into();
    assert_refused(&data, json!({}), "Too few values. Set the scale");
    assert!(prepared(&data, json!({"scale": "linear"})).is_ok());
}

#[test]
fn a_chosen_scale_that_looks_wrong_gets_a_warning() {
    let tpm = data(&[[4e5, 1e5], [6e5, 9e5]], Scale::Linear);
    let result = prepared(&tpm, json!({"scale": "counts"})).unwrap();
    assert_eq!(step(&result, "seem to be linear").level, Level::Warning);
    assert_eq!(step(&result, "adds up to a million").level, Level::Warning);
}

#[test]
fn values_well_above_zero_get_no_offset() {
    let data = data(&[[1.0, 1.0, 64.0, 4.0, 4.0, 4.0]], Scale::Linear);
    assert_eq!(values(&prepared(&data, json!({})).unwrap()), [0.0, 0.0, 6.0, 2.0, 2.0, 2.0]);
    assert_eq!(values(&prepared(&data, json!({"log_offset": 1})).unwrap())[0], 1.0);
}

#[test]
fn zeros_get_an_offset_negatives_a_floor_and_infinities_go_missing() {
    let data = data(&[[0.0, 3.0, 63.0, NA], [-2.0, 7.0, f64::INFINITY, 15.0]], Scale::Linear);
    let result = prepared(&data, json!({})).unwrap();
    assert_close(values(&result), &[0.0, 2.0, 6.0, NA, 0.0, 3.0, NA, 4.0], 0.0);
    assert_eq!(step(&result, "1 negative value").level, Level::Warning);
    assert_eq!(step(&result, "1 infinite value").items, ["g2"]);
    assert_refused(&data, json!({"log_offset": 0}), "no logarithm");
}

#[test]
fn unusual_units_are_neither_flattened_nor_filtered_away() {
    let usual = simulated(500, 20);
    let in_unit = |unit: f64| {
        let rows: Vec<Vec<f64>> =
            usual.iter().map(|row| row.iter().map(|value| value * unit).collect()).collect();
        prepared(&dataset(matrix(&rows), Scale::Linear), json!({})).unwrap()
    };
    let strong = usual.iter().position(|row| row[0] > 1000.0).unwrap();
    for unit in [1.0, 1e-3, 1e-9, 1e6] {
        let result = in_unit(unit);
        assert!((300..500).contains(&result.expression.genes.len()), "unit {unit}");
        let row = result.expression.find_gene(&format!("g{}", strong + 1)).unwrap();
        let logs = result.expression.values.row(row);
        assert_close(&[logs[0] - logs[1]], &[(usual[strong][0] / usual[strong][1]).log2()], 0.05);
    }
}

#[test]
fn on_off_genes_survive_the_default_filter_but_not_the_papers() {
    let on_in = |samples: usize| (0..40).map(|s| if s < samples { 50.0 } else { 0.9 }).collect();
    let mut rows: Vec<Vec<f64>> = [40, 30, 29, 4, 3, 2].map(on_in).into();
    rows.push(vec![0.0; 40]);
    let mut groups = ["common"; 40];
    groups[..3].fill("rare");
    let data = with_column(dataset(matrix(&rows), Scale::Linear), "type", &groups);
    let kept = |options| prepared(&data, options).unwrap().expression.genes.len();
    assert_eq!(kept(json!({})), 4);
    assert_eq!(kept(json!({"group": "type"})), 5);
    assert_eq!(kept(json!({"filter": "paper"})), 2);
    assert_eq!(kept(json!({"filter": "none"})), 7);
    assert_eq!(step(&prepared(&data, json!({})).unwrap(), "Kept 4 of 7").items, ["g5", "g6", "g7"]);
}

#[test]
fn repeated_genes_merge_by_a_rule_that_suits_the_scale() {
    let merged = |scale, rule: &str| {
        let rows = [[1.0, 4.0, NA], [8.0, 8.0, 8.0], [4.0, 16.0, 2.0]];
        let data = with_genes(data(&rows, scale), &["TP53", "MYC", "TP53"]);
        let result = prepared(&data, json!({"filter": "none", "duplicates": rule})).unwrap();
        assert_eq!(step(&result, "2 rows of 1 gene").items, ["TP53"]);
        let first = result.unnormalized.to_matrix(&job()).unwrap().row(0).to_vec();
        (result.expression.genes.to_vec(), first)
    };
    assert_eq!(merged(Scale::Log, "auto").0, ["TP53", "MYC"]);
    assert_eq!(merged(Scale::Log, "auto").1, [2.5, 10.0, 2.0]);
    assert_eq!(merged(Scale::Linear, "auto").1, [1.0, 3.0, 1.0]);
    assert_close(&merged(Scale::Counts, "auto").1, &[5.0, 20.0, NA], 0.0);
    assert_close(&merged(Scale::Linear, "sum").1, &[5f64.log2(), 20f64.log2(), NA], 1e-14);
    assert_eq!(merged(Scale::Log, "highest").1, [4.0, 16.0, 2.0]);
    assert_eq!(merged(Scale::Log, "separate").0, ["TP53", "TP53#2", "MYC"]);
}

#[test]
fn merging_does_not_depend_on_the_order_of_rows() {
    let mut rows = [[0.1, 0.7], [0.7, 0.1], [0.3, 0.2], [0.2, 1e-9]];
    for rule in ["auto", "highest", "separate"] {
        let merged = |rows: &[[f64; 2]]| {
            let data = with_genes(data(rows, Scale::Log), &["TP53"; 4]);
            values(&prepared(&data, json!({"duplicates": rule})).unwrap()).to_vec()
        };
        let first = merged(&rows);
        for _ in 0..3 {
            rows.rotate_left(1);
            assert_eq!(merged(&rows), first);
        }
    }
}

#[test]
fn a_subgroup_with_exclusions_equals_loading_those_samples_afresh() {
    let rows = simulated(300, 12);
    let batches = ["x", "y", "x", "y", "x", "y", "x", "y", "x", "y", "z", "z"];
    let remaining = [0, 2, 3, 5, 6, 7, 8, 9];
    for scale in [Scale::Counts, Scale::Linear, Scale::Log] {
        let whole = with_column(dataset(matrix(&rows), scale), "batch", &batches);
        let narrow: Vec<Vec<f64>> =
            rows.iter().map(|row| remaining.map(|s| row[s]).into()).collect();
        let afresh =
            with_column(dataset(matrix(&narrow), scale), "batch", &remaining.map(|s| batches[s]));
        let afresh = prepared(&afresh, json!({"combat": "batch"})).unwrap();
        let options = json!({
            "combat": "batch", "exclude": ["s5", "s2"], "keep_column": "batch", "keep_values": ["x", "y"]
        });
        let subset = prepared(&whole, options).unwrap();
        assert_eq!(values(&subset), values(&afresh));
        assert_eq!(subset.sheet.columns[0].labels, afresh.sheet.columns[0].labels);
        assert_eq!(*subset.expression.samples, remaining.map(|s| format!("s{}", s + 1)));
        assert_eq!(step(&subset, "Excluded 2 samples").items, ["s2", "s5"]);
    }
}

#[test]
fn choices_that_cannot_work_are_refused_with_the_reason() {
    let logs = data(&[[1.0, 2.0, 0.0, -1.0], [0.5, 0.0, 0.2, 0.1]], Scale::Log);
    let logs = with_column(logs, "batch", &["1", "1", "2", "2"]);
    let logs = with_column(logs, "status", &["case", "case", "control", "control"]);
    let logs = with_column(logs, "id", &["a", "b", "c", "d"]);
    for (options, words) in [
        (json!({"exclude": ["s9"]}), "no sample \"s9\""),
        (json!({"exclude": ["s1", "s2", "s3", "s4"]}), "Every sample is excluded"),
        (json!({"keep_column": "status"}), "case and control"),
        (json!({"keep_column": "status", "keep_values": ["cas"]}), "No sample has \"cas\""),
        (json!({"keep_values": ["case"]}), "no column"),
        (json!({"group": "sex"}), "no column \"sex\""),
        (json!({"normalize": "tmm"}), "TMM is for read counts"),
        (json!({"scale": "counts"}), "cannot be negative"),
        (json!({"filter": "paper"}), "would drop every gene"),
        (json!({"combat": "id"}), "too few for 4 batches"),
        (json!({"combat": "batch", "group": "status"}), "batch 1 has 2 samples (case: 2)"),
    ] {
        assert_refused(&logs, options, words);
    }
}

#[test]
fn combat_leaves_samples_without_a_batch_and_genes_missing_from_one() {
    let mut rows = simulated(100, 7);
    rows[0] = vec![NA, NA, NA, 1.0, 2.0, 4.0, 8.0];
    let batches = ["a", "a", "a", "b", "b", "b", ""];
    let data = with_column(dataset(matrix(&rows), Scale::Log), "batch", &batches);
    let all = prepared(&data, json!({"combat": "batch"})).unwrap();
    let known = prepared(&data, json!({"combat": "batch", "exclude": ["s7"]})).unwrap();
    for (gene, row) in rows.iter().enumerate() {
        let corrected = all.expression.values.row(gene);
        assert_close(&corrected[..6], known.expression.values.row(gene), 0.0);
        assert_eq!(corrected[6], row[6]);
    }
    assert_close(all.expression.values.row(0), &rows[0], 0.0);
    assert_eq!(step(&all, "without a batch").items, ["s7"]);
    assert_eq!(step(&all, "too few values").items[0], "g1");
}

/// Every small matrix of awkward values gives finite results, or a reason, under every option.
#[test]
fn degenerate_input_gives_no_panic_and_no_new_missing_value() {
    let mut random = job().random("degenerate", 0);
    let mut pick = |count: usize| random.random_range(0..count);
    let mut answers = 0;
    for _ in 0..3000 {
        let (genes, samples) = (1 + pick(4), 1 + pick(6));
        let pool = &[0.0, 20.0, 35.0, 1.0, 0.5, 4e6, NA, f64::INFINITY, -3.0][..1 + pick(9)];
        let rows: Vec<Vec<f64>> =
            (0..genes).map(|_| (0..samples).map(|_| pool[pick(pool.len())]).collect()).collect();
        let mut data = dataset(matrix(&rows), [Scale::Counts, Scale::Linear, Scale::Log][pick(3)]);
        for name in ["batch", "group"] {
            let labels: Vec<&str> =
                (0..samples).map(|_| ["a", "a", "b", "b", ""][pick(5)]).collect();
            data = with_column(data, name, &labels);
        }
        let [filter, normalize] = [["auto", "paper", "none"], ["auto", "none", "quantile"]];
        let (combat, group) = ([None, Some("batch")][pick(2)], [None, Some("group")][pick(2)]);
        let options = json!({
            "filter": filter[pick(3)], "normalize": normalize[pick(3)], "combat": combat, "group": group
        });
        let Ok(result) = prepared(&data, options.clone()) else { continue };
        let given = result.unnormalized.to_matrix(&job()).unwrap();
        for (value, given) in values(&result).iter().zip(given.values()) {
            let is_sound = if given.is_nan() { value.is_nan() } else { value.is_finite() };
            assert!(is_sound, "{rows:?} with {options} gave {:?}", values(&result));
        }
        run("prepare", &data, options).unwrap();
        answers += 1;
    }
    assert!(answers > 1000);
}

#[test]
fn results_are_the_same_on_any_number_of_threads() {
    let data = dataset(matrix(&simulated(3000, 20)), Scale::Counts);
    let data = with_column(data, "batch", &["a", "b", "c", "d"].repeat(5));
    for normalize in ["tmm", "quantile"] {
        let options = json!({"normalize": normalize, "combat": "batch"});
        let on = |threads| on_threads(threads, || prepared(&data, options.clone()).unwrap());
        assert_eq!(values(&on(1)), values(&on(3)));
    }
}

#[test]
fn the_analysis_gives_the_matrix_the_libraries_and_figures() {
    let mut rows = simulated(200, 4);
    rows.iter_mut().for_each(|row| row[1] = 0.0);
    let data = dataset(matrix(&rows), Scale::Counts);
    let result = prepared(&data, json!({})).unwrap();
    assert_eq!(step(&result, "no reads").items, ["s2"]);
    let Expression { genes, values, .. } = &result.expression;

    let output = run("prepare", &data, json!({})).unwrap();
    let names: Vec<&str> = output.tables[0].columns.iter().map(|column| &*column.name).collect();
    assert_eq!(names, ["gene", "s1", "s3", "s4"]);
    assert_eq!(output.tables[0].column("s3").unwrap().number(5), values.row(5)[1]);
    let factors = output.table("samples").unwrap().column("normalization_factor").unwrap();
    assert_eq!(factors.number(2), result.counts.as_ref().unwrap().factors[2]);
    assert_eq!(output.figures.len(), 3);
    assert!(output.details.unwrap()(&genes[0], &job()).unwrap().headline.contains("median"));
}

#[test]
fn the_methods_give_the_reason_beside_an_exclusion() {
    let logs = data(&[[1.0, 2.0, 0.0, -1.0], [0.5, 0.0, 0.2, 0.1]], Scale::Log);
    let methods = |exclude: &[&str], reason: &str| {
        prepared(&logs, json!({"exclude": exclude, "exclusion_reason": reason})).unwrap().methods
    };
    let given = methods(&["s2"], " RIN < 4,\nfailed library. ");
    assert!(given.contains("excluded 1 sample (reason: RIN < 4, failed library)."), "{given}");
    assert!(methods(&["s2"], " ").contains("excluded 1 sample."));
    assert!(!methods(&[], "failed").contains("failed"));
}
