//! Awkward designs get a right answer or a stated reason.

use ogive::data::{Dataset, SampleColumn, Scale};
use serde_json::{Value, json};

use super::cohorts::{Design, column, labels, no_shift, notice, texts, value};
use crate::support::{dataset, matrix, run};

fn refusal(analysis: &str, data: &Dataset, options: Value) -> String {
    run(analysis, data, options).err().expect("a refusal").to_string()
}

fn spaced(pairs: usize, stratum: fn(usize) -> bool) -> Design {
    let times = (0..pairs).map(|pair| pair as f64).collect();
    Design { times, strata: (0..pairs).map(stratum).collect() }
}

#[test]
fn broken_pairs_are_listed_and_the_control_can_be_named() {
    let values = matrix(&[vec![5.0, 3.0, 1.0, 8.0, 2.0, 2.0, 2.0, 2.0, 2.0]]);
    let mut data = dataset(values, Scale::Log);
    let roles =
        ["case", "control", "control", "case", "case", "case", "control", "control", "case"];
    data.sheet.columns =
        vec![labels("set", ["1", "1", "2", "2", "3", "4", "4", "4", ""]), labels("role", roles)];
    for (control, sign) in [(None, 1.0), (Some("case"), -1.0)] {
        let options = json!({ "pair": "set", "role": "role", "control": control });
        let output = run("pair-differences", &data, options).unwrap();
        let differences = ["pair_1", "pair_2"].map(|pair| column(&output.tables[0], pair)[0]);
        assert_eq!(differences, [2.0 * sign, 7.0 * sign]);
        assert_eq!(notice(&output, "3 broken pairs").len(), 3);
    }
    let output = run("pair-differences", &data, json!({ "pair": "set", "role": "role" })).unwrap();
    let listed =
        ["s9: no value in \"set\"", "3: 1 case and 0 controls", "4: 1 case and 2 controls"];
    assert_eq!(notice(&output, "broken"), listed);
    let swapped = json!({ "pair": "role", "role": "set" });
    assert!(refusal("pair-differences", &data, swapped).contains("has to hold two values"));
}

#[test]
fn few_pairs_give_an_exact_p_value_and_say_how_small_it_can_be() {
    let data = spaced(5, |_| false).differences(30, 0, |_, _, _| 10.0);
    let output = run("time-windows", &data, json!({})).unwrap();
    assert_eq!(value(&output, "p_case_control"), 1.0 / 16.0);
    assert!(value(&output, "p_time").is_nan() && value(&output, "p_strata").is_nan());
    for words in ["only 16 arrangements", "One window holds all", "looks like plain expression"] {
        notice(&output, words);
    }
    let two = spaced(2, |_| false).differences(30, 0, no_shift);
    assert!(refusal("time-windows", &two, json!({})).contains("at least 3 pairs"));
    assert!(refusal("curve-groups", &data, json!({})).contains("three periods"));
    assert!(refusal("time-area", &data, json!({})).contains("two strata"));
}

#[test]
fn with_one_time_only_the_change_over_time_cannot_be_tested() {
    let design = Design { times: vec![3.0; 20], ..spaced(20, |pair| pair % 2 == 0) };
    let data = design.differences(30, 0, |_, _, is_b| f64::from(is_b) * 3.0);
    let output = run("time-windows", &data, json!({})).unwrap();
    assert!(value(&output, "p_strata") < 0.01 && value(&output, "p_time").is_nan());
    assert!(refusal("time-windows", &data, json!({ "hypothesis": "time" })).contains("One window"));
    assert_eq!(value(&run("time-area", &data, json!({})).unwrap(), "significant"), 30.0);
    assert!(value(&run("time-prediction", &data, json!({})).unwrap(), "auc") > 0.9);
}

#[test]
fn windows_that_lack_a_stratum_are_named_and_left_out() {
    let data = spaced(48, |pair| pair >= 24 && pair % 2 == 0).differences(30, 0, no_shift);
    let options = || json!({ "permutations": 99 });
    let output = run("time-windows", &data, options()).unwrap();
    // The window from 17 to 28 is the first with three pairs of "b".
    assert_eq!(notice(&output, "were not compared in 17 of 37 windows").len(), 17);
    let table = &output.tables[0];
    let (questions, windows) = (texts(table, "hypothesis"), column(table, "window"));
    for (row, p_value) in column(table, "adjusted_p_value").into_iter().enumerate() {
        assert_eq!(p_value.is_nan(), questions[row] == "strata" && windows[row] <= 17.0);
    }
    notice(&run("time-area", &data, options()).unwrap(), "leaves out 13 of 37 windows");
    let prediction = run("time-prediction", &data, options()).unwrap();
    assert!(notice(&prediction, "no score").contains(&"s1".into()));
    notice(&run("curve-groups", &data, options()).unwrap(), "Period 1 has fewer than 2 pairs of b");
}

#[test]
fn strata_or_times_that_are_confounded_are_refused() {
    let apart = spaced(48, |pair| pair >= 24).differences(30, 0, no_shift);
    for analysis in ["time-area", "time-prediction"] {
        assert!(refusal(analysis, &apart, json!({})).contains("never occur at similar times"));
    }
    let mut design = spaced(24, |pair| pair % 2 == 0);
    design.times.iter_mut().for_each(|time| *time = (*time / 8.0).floor());
    let mut data = design.differences(30, 0, no_shift);
    data.sheet.columns.push(SampleColumn::from_numbers("plate", design.times.clone()));
    let options = json!({ "batch": "plate", "hypothesis": "time" });
    assert!(refusal("time-windows", &data, options).contains("time cannot be told"));
    assert!(refusal("curve-groups", &data, json!({ "batch": "plate" })).contains("cannot be told"));
}

#[test]
fn any_two_of_several_strata_can_be_compared() {
    let mut data =
        spaced(36, |pair| pair % 3 == 2).differences(20, 0, |_, _, z| f64::from(z) * 4.0);
    data.sheet.columns[1] = labels("stratum", (0..36).map(|pair| ["x", "y", "z"][pair % 3]));
    let area = |strata: &[&str]| {
        let output = run("time-area", &data, json!({ "strata": strata, "permutations": 199 }));
        let output = output.unwrap();
        let gap = column(&output.tables[0], "largest_gap")[0];
        (value(&output, "pairs"), value(&output, "significant") * gap.signum())
    };
    assert_eq!(
        [area(&[]), area(&["z"]), area(&["z", "x"])],
        [(24.0, 0.0), (36.0, 20.0), (24.0, -20.0)]
    );
    assert!(refusal("time-area", &data, json!({ "strata": ["w"] })).contains("x, y and z"));
}

#[test]
fn unusable_genes_and_pairs_are_listed() {
    let mut data = spaced(12, |pair| pair % 2 == 0).differences(10, 0, no_shift);
    let values = std::sync::Arc::make_mut(&mut data.expression.as_mut().unwrap().values);
    values.row_mut(0).fill(0.0);
    (1..8).for_each(|gene| values.row_mut(gene)[5] = f64::NAN);
    values.row_mut(9)[2] = f64::NAN;
    let output = run("time-windows", &data, json!({ "permutations": 19 })).unwrap();
    assert_eq!(notice(&output, "no variation"), ["g1"]);
    assert_eq!(notice(&output, "most values missing"), ["s6"]);
    assert_eq!(notice(&output, "missing value in some pair"), ["g10"]);
    assert_eq!((value(&output, "genes"), value(&output, "pairs")), (8.0, 11.0));
}
