//! The `forest-comparison` analysis.

use ogive::math::moments::mean;
use serde_json::json;

use crate::cohorts::{NOISE, TAILS, TREND, has_notice, numbers, simulate, texts, value};
use crate::support::assert_close;

const ANALYSIS: &str = "forest-comparison";

#[test]
fn the_headline_follows_the_data_whichever_way_they_go() {
    let options = json!({ "top": 2, "trees": 20, "repeats": 20 });
    let tails = simulate(150, 210, TAILS, 1).run(ANALYSIS, options.clone()).headline;
    assert!(tails.contains("consistently better than random and Cox selection"), "{tails}");
    let trend = simulate(150, 150, TREND, 2).run(ANALYSIS, options.clone()).headline;
    assert!(trend.contains("consistently worse than Cox selection"), "{trend}");
    let noise = simulate(150, 90, NOISE, 3).run(ANALYSIS, options).headline;
    assert!(noise.contains("not consistently better or worse"), "{noise}");
    assert!(noise.contains("No selection was consistently above"), "{noise}");
}

#[test]
fn wins_and_means_add_up_from_the_results() {
    let output =
        simulate(60, 60, TREND, 4).run(ANALYSIS, json!({ "top": 8, "trees": 20, "repeats": 9 }));
    assert!(output.headline.contains("It takes 20 splits"));
    assert_eq!(
        texts(&output, "results", "selection")[4..8],
        ["shape", "symmetric", "random", "cox"]
    );
    assert_eq!(numbers(&output, "results", "repeat")[3..5], [1.0, 2.0]);
    let mut expected = [Vec::new(), Vec::new(), Vec::new()];
    for (measure, sign) in [("concordance", 1.0), ("misclassification", -1.0)] {
        let scores = numbers(&output, "results", measure);
        let cox: Vec<f64> = scores.chunks(4).map(|split| split[3]).collect();
        assert_close(&[value(&output, &format!("{measure}_cox"))], &[mean(&cox)], 1e-12);
        for rival in 1..4 {
            let gains = || scores.chunks(4).map(|split| sign * (split[0] - split[rival]));
            expected[0].push(gains().filter(|&gain| gain > 1e-9).count() as f64);
            expected[1].push(gains().filter(|&gain| gain.abs() <= 1e-9).count() as f64);
            expected[2].push(sign * gains().sum::<f64>() / 9.0);
        }
    }
    for (column, expected) in ["wins", "ties", "mean_difference"].into_iter().zip(expected) {
        assert_close(&numbers(&output, "wins", column), &expected, 1e-12);
    }
}

#[test]
fn a_small_panel_is_halved_so_that_selections_differ() {
    let options = json!({ "trees": 10, "repeats": 2 });
    let output = simulate(30, 45, TREND, 5).run(ANALYSIS, options.clone());
    assert!(value(&output, "genes") == 15.0 && has_notice(&output, "instead of 100"));
    assert!(simulate(1, 45, NOISE, 5).refusal(ANALYSIS, options).contains("nothing to choose"));
}

#[test]
fn misclassification_has_a_horizon_when_most_patients_survive() {
    let options = json!({ "top": 3, "trees": 30, "repeats": 4 });
    let output = simulate(20, 240, |z| 1.5 * z[0] - 2.5, 6).run(ANALYSIS, options);
    assert!(has_notice(&output, "4 splits where under a tenth were followed"));
    assert!(
        numbers(&output, "results", "misclassification").iter().all(|x| (0.0..1.0).contains(x))
    );
}
