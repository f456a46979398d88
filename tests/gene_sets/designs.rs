//! Which test a design gets, what is refused, and awkward data.

use ogive::data::{Dataset, Scale};
use ogive::figure::{View, draw};
use serde_json::{Value, json};

use crate::support::{assert_close, job, run};
use crate::{add_column, blocks, by_set, cohort, leading_edge, mentions, noise};

/// The first of 51 sets is far higher in the treated.
fn one_strong_set(samples: usize) -> Dataset {
    let values =
        noise(765, samples, 5, |gene, sample| 4.0 * f64::from(gene < 15 && sample % 2 == 1));
    cohort(values, Scale::Log, &blocks(51, 15))
}

fn refusal(dataset: &Dataset, options: Value) -> String {
    run("gene-sets", dataset, options).err().unwrap().to_string()
}

#[test]
fn a_p_value_is_never_zero_and_q_follows_p() {
    let options = json!({ "group": "group", "permutations": 1999 });
    let output = run("gene-sets", &one_strong_set(30), options).unwrap();
    assert_eq!(output.summary_value("statistic").unwrap(), "maxmean");
    assert_eq!(by_set(&output, "p_value")[0], 1.0 / 2000.0);
    assert!(output.headline.contains("higher") && output.headline.ends_with("is set1."));
    let q_values = output.table("results").unwrap().column("q_value").unwrap();
    assert!((0..51).map(|row| q_values.number(row)).is_sorted());
}

#[test]
fn four_pairs_get_camera_unless_permutation_is_asked_for() {
    let dataset = one_strong_set(8);
    let automatic =
        run("gene-sets", &dataset, json!({ "group": "group", "pair": "pair" })).unwrap();
    assert_eq!(automatic.summary_value("statistic").unwrap(), "camera");
    assert!(mentions(&automatic, "only 16 ways") && by_set(&automatic, "q_value")[0] < 1e-6);

    for statistic in ["maxmean", "gsea", "absmean"] {
        let options = json!({ "group": "group", "pair": "pair", "statistic": statistic });
        let permuted = run("gene-sets", &dataset, options).unwrap();
        assert_eq!(permuted.summary_value("smallest_p").unwrap(), 0.125);
        assert!(by_set(&permuted, "p_value").iter().all(|p| (8.0 * p).fract() == 0.0));
        assert!(mentions(&permuted, "No set can pass"));
    }
}

#[test]
fn a_term_that_permutation_cannot_honour_is_named() {
    let mut dataset = one_strong_set(30);
    add_column(&mut dataset, "age", |sample| format!("{}.5", 30 + sample * 7 % 41));
    add_column(&mut dataset, "arm", |sample| ["a", "b", "c"][sample % 3].into());
    for (mut options, cause) in [
        (json!({ "group": "group", "covariates": ["age"] }), "cannot adjust for age"),
        (json!({ "group": "arm", "contrast": "(a + b)/2 - c" }), "cannot test the contrast"),
    ] {
        let automatic = run("gene-sets", &dataset, options.clone()).unwrap();
        assert!(
            automatic.summary_value("statistic").unwrap() == "camera"
                && mentions(&automatic, cause)
        );
        options["statistic"] = json!("gsea");
        assert!(refusal(&dataset, options).contains(cause));
    }
    assert!(refusal(&dataset, json!({ "statistic": "camera", "power": 2 })).contains("no power"));
    assert!(
        refusal(&dataset, json!({ "statistic": "gsea", "exponential": true })).contains("GSEA")
    );
    assert!(refusal(&dataset, json!({ "power": 0 })).contains("power of 0"));

    let three = run("gene-sets", &dataset, json!({ "group": "arm", "permutations": 99 })).unwrap();
    assert!(mentions(&three, "This compares b with a"));
    let trend = run("gene-sets", &dataset, json!({ "trend": "age", "permutations": 99 })).unwrap();
    assert_eq!(trend.summary_value("statistic").unwrap(), "maxmean");
}

#[test]
fn swapping_the_reference_flips_the_sign_and_labels_do_not_matter() {
    let mut dataset = one_strong_set(10);
    add_column(&mut dataset, "days", |sample| ["ctrl", "7d"][sample % 2].into());
    for statistic in ["camera", "maxmean", "mean", "gsea"] {
        let test = |group: &str, reference: Option<&str>| {
            let options = json!({ "group": group, "reference": reference, "statistic": statistic });
            let output = run("gene-sets", &dataset, options).unwrap();
            (by_set(&output, "score"), by_set(&output, "p_value"))
        };
        let (scores, p_values) = test("group", None);
        assert!(scores[0] > 0.0);
        for (other, sign) in [(test("group", Some("treated")), -1.0), (test("days", None), 1.0)] {
            assert_close(&other.0.iter().map(|s| sign * s).collect::<Vec<f64>>(), &scores, 1e-9);
            assert_close(&other.1, &p_values, 1e-9);
        }
    }
}

#[test]
fn constant_perfect_and_incomplete_genes_leave_every_result_defined() {
    let mut values = noise(100, 12, 6, |_, _| 0.0);
    values.row_mut(0).fill(0.1);
    values.row_mut(1).iter_mut().zip(0..).for_each(|(x, sample)| *x = f64::from(sample % 2));
    values.row_mut(2)[3] = f64::NAN;
    values.row_mut(3).iter_mut().step_by(2).for_each(|x| *x = f64::NAN);
    let dataset = cohort(values, Scale::Log, &blocks(5, 20));
    for options in [
        json!({ "group": "group", "statistic": "camera" }),
        json!({ "group": "group", "statistic": "gsea", "power": 10 }),
        json!({ "group": "group", "power": 10, "exponential": true, "gene_score": "t" }),
        json!({ "group": "group", "power": 3 }),
    ] {
        let output = run("gene-sets", &dataset, options).unwrap();
        assert_eq!(by_set(&output, "size")[0], 18.0);
        assert!(by_set(&output, "score").iter().all(|score| score.is_finite()));
        assert!(by_set(&output, "p_value").iter().all(|&p| p > 0.0 && p <= 1.0));
    }
    let scores = run("gsva", &dataset, json!({})).unwrap();
    assert!(by_set(&scores, "s4").iter().all(|score| score.abs() <= 1.0));
}

#[test]
fn a_set_opens_with_its_running_sum_and_leading_edge() {
    let dataset = one_strong_set(12);
    let output = run("gene-sets", &dataset, json!({ "group": "group" })).unwrap();
    assert_eq!(leading_edge(&output, 0).len(), 15);
    let details = output.details.unwrap();
    let detail = details("set1", &job()).unwrap();
    let names: Vec<&str> = detail.figures.iter().map(|figure| figure.name.as_str()).collect();
    assert_eq!((names, detail.tables[0].row_count()), (vec!["running-sum", "leading-edge"], 15));
    assert!(details("g1", &job()).is_ok() && details("nothing", &job()).is_err());

    let scores =
        run("gsva", &dataset, json!({})).unwrap().details.unwrap()("set1", &job()).unwrap();
    for figure in detail.figures.iter().chain(&scores.figures) {
        assert!(
            draw(figure, &View::standalone(figure.natural_size())).unwrap().svg.contains("set1")
        );
    }
}
