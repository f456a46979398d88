//! Designs and awkward inputs.

use ogive::data::{Dataset, Scale};
use ogive::math::Matrix;
use serde_json::{Value, json};

use crate::support::{assert_close, assert_relative, job, matrix, on_threads, run};
use crate::{column, noise, says, study, texts};

const METHODS: [&str; 9] =
    ["limma", "voom", "edger", "edger-exact", "samseq", "robust", "student", "welch", "wilcoxon"];
const ARMS: (&str, &str) = ("arm", "ctrl 7d ctrl 7d ctrl 7d ctrl 7d ctrl 7d ctrl 7d");
const PATIENTS: (&str, &str) = ("patient", "a a b b c c d d e e f f");

/// The first gene is eight times higher at 7d.
fn counted_study() -> Dataset {
    let mut counts = noise(120, 12);
    counts.row_mut(0).iter_mut().skip(1).step_by(2).for_each(|value| *value += 3.0);
    counts.values_mut().iter_mut().for_each(|value| *value = value.exp2().round());
    let columns = [
        ARMS,
        PATIENTS,
        ("batch", "1 1 2 2 3 3 1 1 2 2 3 3"),
        ("age", "31 45 52 38 61 47 55 42 36 58 49 64"),
        ("stage", "x y z x y z x y z x y z"),
    ];
    study(counts, Scale::Counts, &columns)
}

fn refusal(data: &Dataset, options: Value) -> String {
    run("differential", data, options).err().expect("a refusal").to_string()
}

#[test]
fn every_method_has_the_same_sign_and_flips_with_the_reference() {
    let data = counted_study();
    for method in METHODS {
        let [usual, swapped] = [None, Some("7d")].map(|reference| {
            let options = json!({ "method": method, "group": "arm", "reference": reference });
            run("differential", &data, options).unwrap()
        });
        assert_eq!(usual.summary_value("reference").unwrap(), "ctrl");
        for (output, sign) in [(&usual, 1.0), (&swapped, -1.0)] {
            assert_close(&column(output, "log2_fold_change")[..1], &[3.0 * sign], 0.5);
            assert!(column(output, "statistic")[0] * sign > 0.0, "{method}");
        }
        // SAMseq redraws the counts, in the order of the groups.
        if method != "samseq" {
            assert_relative(&column(&usual, "p_value"), &column(&swapped, "p_value"), 1e-3);
        }
    }
}

#[test]
fn the_default_reference_is_the_control_or_the_earliest() {
    for (reference, other) in [("siControl", "siATF4"), ("scramble", "kd"), ("D2", "D10")] {
        let labels = [other, other, reference, reference].join(" ");
        let values = Matrix::new(2, 4, vec![1.0, 2.0, 5.0, 7.0, 3.0, 1.0, 2.0, 2.5]);
        let data = study(values, Scale::Log, &[("arm", &labels)]);
        let output = run("differential", &data, json!({ "group": "arm" })).unwrap();
        assert_eq!(output.summary_value("reference").unwrap(), reference);
    }
}

#[test]
fn voom_refuses_a_gene_that_is_its_own_library() {
    let values = Matrix::new(1, 4, vec![80.0, 90.0, 10.0, 12.0]);
    let data = study(values, Scale::Counts, &[("arm", "a a b b")]);
    assert!(refusal(&data, json!({ "group": "arm" })).contains("set the scale to linear"));
}

#[test]
fn every_method_gives_the_same_on_any_number_of_threads() {
    let data = counted_study();
    let options = json!({ "group": "arm", "published": true, "beta_choice": "cross-validation" });
    let [one, three] = [1, 3].map(|threads| {
        on_threads(threads, || {
            json!(run("compare-methods", &data, options.clone()).unwrap().tables)
        })
    });
    assert!(one == three);
}

#[test]
fn a_method_honours_a_term_or_names_it() {
    let data = counted_study();
    let terms = [
        (json!({ "group": "arm", "pair": "patient" }), "pair", &["edger-exact"][..]),
        (
            json!({ "group": "arm", "covariates": "age" }),
            "adjust for age",
            &["edger-exact", "samseq", "robust", "welch", "wilcoxon"],
        ),
        (
            json!({ "trend": "age" }),
            "trend",
            &["edger-exact", "samseq", "robust", "welch", "wilcoxon"],
        ),
        (json!({ "group": "stage" }), "has 3", &["edger-exact", "robust", "welch", "wilcoxon"]),
    ];
    for method in METHODS {
        let plain =
            run("differential", &data, json!({ "method": method, "group": "arm" })).unwrap();
        for (options, words, unable) in &terms {
            let mut options = options.clone();
            options["method"] = json!(method);
            if unable.contains(&method) {
                assert!(refusal(&data, options).contains(words), "{method}: {words}");
            } else {
                let output = run("differential", &data, options).unwrap();
                assert_ne!(
                    column(&output, "p_value"),
                    column(&plain, "p_value"),
                    "{method}: {words}"
                );
            }
        }
    }
    let logged = study(noise(5, 12), Scale::Log, &[ARMS]);
    assert!(refusal(&logged, json!({ "method": "edger" })).contains("needs read counts"));
}

#[test]
fn fold_changes_are_differences_of_mean_logs() {
    let change = |values: Vec<f64>, scale, groups| {
        let data = study(matrix(&[values]), scale, &[("group", groups)]);
        column(&run("differential", &data, json!({})).unwrap(), "log2_fold_change")
    };
    assert_close(&change(vec![10.0, 10.0, 8.0, 8.0], Scale::Log, "b b a a"), &[2.0], 1e-12);
    let linear = vec![1.0, 1.0, 64.0, 4.0, 4.0, 4.0];
    let logged = linear.iter().map(|value: &f64| value.log2()).collect();
    assert_close(&change(linear, Scale::Linear, "b b b a a a"), &[0.0], 1e-12);
    assert_close(&change(logged, Scale::Log, "b b b a a a"), &[0.0], 1e-12);
}

#[test]
fn pairs_are_used_when_chosen_and_pointed_out_when_not() {
    let values = matrix(&[vec![2.0, 6.0, 10.0, 14.0, 3.0, 7.1, 10.9, 15.0]]);
    let when = "before before before before after after after after";
    let data = study(values, Scale::Log, &[("when", when), ("patient", "a b c d a b c d")]);
    for method in ["student", "welch", "limma"] {
        let paired =
            run("differential", &data, json!({ "method": method, "pair": "patient" })).unwrap();
        assert_close(&column(&paired, "statistic"), &[24.495], 1e-3);
        assert_close(&column(&paired, "p_value"), &[0.000_149], 1e-6);
        let unpaired = run("differential", &data, json!({ "method": method })).unwrap();
        assert_close(&column(&unpaired, "p_value"), &[0.79], 0.005);
        assert!(says(&unpaired, "look paired by patient"));
    }
}

#[test]
fn a_confounded_design_gets_its_cross_table() {
    let columns = [("group", "case case case control control control"), ("batch", "1 1 1 2 2 2")];
    let message = refusal(&study(noise(5, 6), Scale::Log, &columns), json!({ "batch": "batch" }));
    assert!(message.contains("batch 1 (3 × case, 0 × control)"), "{message}");
}

#[test]
fn numbered_batches_can_be_categories_and_pairing_may_cover_them() {
    let data = counted_study();
    let with = |options: Value| run("differential", &data, options).unwrap();
    let line = with(json!({ "group": "arm", "covariates": "batch" }));
    assert!(says(&line, "enter as a straight line"));
    assert_eq!(line.summary_value("residual_df").unwrap(), 9);
    assert_eq!(
        with(json!({ "group": "arm", "batch": "batch" })).summary_value("residual_df").unwrap(),
        8
    );
    let covered =
        with(json!({ "group": "arm", "batch": "batch", "pair": "patient", "method": "robust" }));
    assert!(says(&covered, "Pairing already covers batch"));
    let widowed = with(json!({ "group": "arm", "pair": "patient", "exclude": "s1" }));
    assert!(says(&widowed, "without a partner"));
}

#[test]
fn excluding_samples_equals_never_loading_them() {
    let data = counted_study();
    let all = &data.expression.as_ref().unwrap().values;
    let kept: Vec<Vec<f64>> = (0..all.rows()).map(|gene| all.row(gene)[4..].into()).collect();
    let afresh = study(matrix(&kept), Scale::Counts, &[("arm", &"ctrl 7d ".repeat(4))]);
    let narrowed = json!({ "group": "arm", "exclude": ["s1", "s2", "s3", "s4"] });
    assert_eq!(
        column(&run("differential", &data, narrowed).unwrap(), "p_value"),
        column(&run("differential", &afresh, json!({ "group": "arm" })).unwrap(), "p_value")
    );
}

#[test]
fn the_lists_follow_both_thresholds() {
    let mut values = noise(100, 12);
    for (gene, change) in [3.0, -3.0, 1.5].into_iter().enumerate() {
        values.row_mut(gene).iter_mut().skip(1).step_by(2).for_each(|value| *value += change);
    }
    let data = study(values, Scale::Log, &[ARMS]);
    let output = run("differential", &data, json!({ "fold_change": 4 })).unwrap();
    assert_eq!(texts(&output, "change")[..3], ["Higher in 7d", "Lower in 7d", ""]);
    assert!(output.headline.contains("1 is higher and 1 lower in 7d than in ctrl"));
    for (name, gene) in [("up", "g1"), ("down", "g2")] {
        let list = output.table(name).unwrap();
        assert_eq!((list.row_count(), list.columns[0].values.text(0)), (1, gene));
    }
}

#[test]
fn a_more_variable_smaller_group_gets_a_warning() {
    let groups = "a ".repeat(20) + &"b ".repeat(5);
    for (stretch, is_doubtful) in [(1.0, false), (2.0, true)] {
        let mut values = noise(300, 25);
        for row in values.values_mut().chunks_mut(25) {
            row[20..].iter_mut().for_each(|value| *value = 8.0 + stretch * (*value - 8.0));
        }
        let data = study(values, Scale::Log, &[("group", &groups)]);
        assert_eq!(says(&run("differential", &data, json!({})).unwrap(), "Welch"), is_doubtful);
    }
}

#[test]
fn degenerate_values_get_an_answer_or_a_reason_from_every_method() {
    let changes: [fn(f64) -> f64; 6] = [
        |_| 5.0,
        |value| (value / 8.2).floor(),
        |value| if value > 8.2 { value } else { f64::NAN },
        |value| if value > 7.6 { value } else { f64::INFINITY },
        |value| value * 1e307,
        |value| value * 1e-300,
    ];
    for (change, genes) in changes.into_iter().flat_map(|change| [(change, 1), (change, 30)]) {
        let values = noise(genes, 12).values().iter().copied().map(change).collect();
        let values = Matrix::new(genes, 12, values);
        for (scale, pair) in
            [(Scale::Log, None), (Scale::Log, Some("patient")), (Scale::Counts, None)]
        {
            let data = study(values.clone(), scale, &[ARMS, PATIENTS]);
            for method in METHODS {
                let options = json!({
                    "method": method, "pair": pair, "filter": "none", "beta_choice": "cross-validation"
                });
                let Ok(output) = run("differential", &data, options) else { continue };
                let detail = output.details.as_ref().unwrap()("g1", &job()).unwrap();
                assert!(!(output.headline.clone() + &detail.headline).contains("NaN"), "{method}");
                let p_values = column(&output, "p_value");
                assert!(p_values.iter().all(|p| p.is_nan() || (0.0..=1.0).contains(p)), "{method}");
            }
        }
    }
}
