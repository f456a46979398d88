//! Agreement with R.

use ogive::data::{Dataset, Scale};
use ogive::figure::Body;
use ogive::math::order::median;
use serde_json::{Value, json};

use crate::support::{assert_close, matrix, numbers, reference, run};
use crate::{column, study};

fn rows(array: &Value) -> Vec<Vec<f64>> {
    array.as_array().unwrap().iter().map(numbers).collect()
}

fn study_of(r: &Value, name: &str) -> Dataset {
    let joined = |cells: &Value| cells.to_string().replace(['[', ']', '"', ','], " ");
    let mut sheet: Vec<(&str, String)> = r["sheet"]
        .as_object()
        .unwrap()
        .iter()
        .map(|(name, cells)| (&**name, joined(cells)))
        .collect();
    if name == "many" {
        let patients = (0..110).map(|sample| format!("p{} ", sample / 2)).collect();
        sheet = vec![("group", "control treated ".repeat(55)), ("patient", patients)];
    }
    let sheet: Vec<(&str, &str)> = sheet.iter().map(|(name, cells)| (*name, &**cells)).collect();
    let scale = if name == "counts" { Scale::Counts } else { Scale::Log };
    study(matrix(&rows(&r[name])), scale, &sheet)
}

#[test]
fn every_method_and_design_matches_r() {
    let (r, mut faults) = (reference("differential"), Vec::new());
    for case in r["cases"].as_array().unwrap() {
        let mut options = case["options"].clone();
        options["filter"] = json!("none");
        let data = study_of(&r, case["values"].as_str().unwrap());
        let output = run("differential", &data, options).unwrap();
        for (name, expected) in case["expected"].as_object().unwrap() {
            let floor = if name == "p_value" { 0.0 } else { 1e-9 };
            for (gene, (ours, theirs)) in
                column(&output, name).iter().zip(numbers(expected)).enumerate()
            {
                let agree = (ours - theirs).abs() <= 1e-6 * theirs.abs() + floor;
                if !(agree || ours.is_nan() && theirs.is_nan()) {
                    let (values, options) = (&case["values"], &case["options"]);
                    faults.push(format!("{values} {options} {name} {gene}: {ours}, not {theirs}"));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn edger_gets_the_counts_the_sizes_and_the_whole_design() {
    let mut r = reference("differential");
    // Two genes with hardly any reads have no finite coefficients to agree on.
    r["counts"].as_array_mut().unwrap().drain(2..4);
    let options = json!({
        "method": "edger", "group": "group", "batch": "batch", "covariates": "age", "filter": "none"
    });
    let output = run("differential", &study_of(&r, "counts"), options).unwrap();
    let expected = numbers(&r["edger"]["log2_fold_change"]);
    assert_close(&column(&output, "log2_fold_change"), &expected, 1e-3);
    let logs = |p_values: Vec<f64>| p_values.iter().map(|p| p.ln()).collect::<Vec<f64>>();
    assert_close(&logs(column(&output, "p_value")), &logs(numbers(&r["edger"]["p_value"])), 0.01);
}

#[test]
fn the_heatmap_shows_what_remove_batch_effect_gives() {
    let r = reference("differential");
    let options = json!({ "group": "group", "batch": "batch", "covariates": "age" });
    let output = run("differential", &study_of(&r, "logs"), options).unwrap();
    let figure = output.figures.iter().find(|figure| figure.name == "top-genes").unwrap();
    assert!(figure.caption.contains("batch and age are taken out, for display only"));
    let Body::Heatmap(heatmap) = &figure.body else { panic!("not a heatmap") };
    let index = |id: &String| id[1..].parse::<usize>().unwrap() - 1;
    let (expected, mut checked) = (rows(&r["adjusted"]), 0);
    for (gene, cells) in heatmap.rows.iter().zip(heatmap.values.chunks(heatmap.columns.len())) {
        let Some(expected) = expected.get(index(gene)) else { continue };
        let expected: Vec<f64> = heatmap.columns.iter().map(|id| expected[index(id)]).collect();
        assert_close(&cells.iter().map(|&cell| cell.into()).collect::<Vec<f64>>(), &expected, 1e-5);
        checked += 1;
    }
    assert!(checked >= 10);
}

#[test]
fn wilcoxon_fold_changes_are_the_medians_of_all_differences() {
    let r = reference("differential");
    for name in ["logs", "tied", "many"] {
        let (mut between, mut within) = (Vec::new(), Vec::new());
        for row in rows(&r[name]) {
            let pairs = row.as_chunks::<2>().0;
            let all = pairs.iter().flat_map(|a| pairs.iter().map(|b| a[1] - b[0]));
            between.push(median(&mut all.collect::<Vec<f64>>()));
            let steps: Vec<f64> = pairs.iter().map(|[a, b]| b - a).filter(|&d| d != 0.0).collect();
            let means = (0..steps.len()).flat_map(|i| (0..=i).map(move |j| (i, j)));
            let mut means: Vec<f64> = means.map(|(i, j)| steps[i].midpoint(steps[j])).collect();
            within.push(if steps.is_empty() { 0.0 } else { median(&mut means) });
        }
        for (pair, expected) in [(None, between), (Some("patient"), within)] {
            let options = json!({ "method": "wilcoxon", "group": "group", "pair": pair });
            let output = run("differential", &study_of(&r, name), options).unwrap();
            assert_close(&column(&output, "log2_fold_change"), &expected, 1e-12);
        }
    }
}
