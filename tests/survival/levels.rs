//! Whether p-values are as rare under chance as they claim.

use ogive::job::Job;
use ogive::math::Matrix;
use ogive::stats::shape::{Classifier, Rule};
use ogive::stats::survival::{
    Cohort, Cut, ScoreLaw, SplitRule, log_rank_scores, screen_markers, shuffled_p_value,
};
use rand_distr::{Distribution, StandardNormal};
use serde_json::json;

use super::cohorts::{follow, labels, study, value};
use crate::support::{self, assert_close, assert_relative};

const RULES: [&str; 5] = ["shape", "symmetric", "median", "best", "random"];

fn null_cohort(patients: usize, loss: f64) -> Cohort {
    let (times, events) = follow(&vec![0.0; patients], loss, 0);
    Cohort::new(&times, &events)
}

/// Bell curves, tails to either side, two modes, rounded values and many zeros, in turn.
fn null_genes(genes: usize, patients: usize, job: &Job) -> Matrix {
    let mut normals = Distribution::<f64>::sample_iter(StandardNormal, job.random("null genes", 0));
    let values = (0..genes * patients).map(|cell| {
        let mut draw = || normals.next().unwrap();
        match cell / patients % 8 {
            0..3 => 8.0 + draw(),
            3 => 4.0 + (0.5 * draw()).exp(),
            4 => 14.0 - (0.5 * draw()).exp(),
            5 => 6.0 + draw() + 5.0 * f64::from(draw() > 0.5),
            6 => 8.0 + (5.0 * draw()).round() / 10.0,
            _ => draw().max(0.0),
        }
    });
    Matrix::new(genes, patients, values.collect())
}

/// For each rule and level, the share of p-values below the level, divided by the level.
fn excesses(cohort: &Cohort, batches: u64, genes: usize, levels: &[f64]) -> Vec<Vec<f64>> {
    let (mut below, mut tested) = (vec![vec![0.0; levels.len()]; RULES.len()], [0.0; RULES.len()]);
    let mut classifier = Classifier::new(Rule::Parsimonious);
    for job in (0..batches).map(Job::unwatched) {
        let values = null_genes(genes, cohort.len(), &job);
        let shapes = classifier.classify(&values, &job).unwrap();
        let [tails, halves] = [Cut::BothTails, Cut::Median].map(SplitRule::Fixed);
        let rules = [SplitRule::Shapes(&shapes), tails, halves, SplitRule::Best, SplitRule::Random];
        for (index, rule) in rules.into_iter().enumerate() {
            for marker in screen_markers(cohort, &values, rule, &job).unwrap().iter().flatten() {
                tested[index] += 1.0;
                for (count, level) in below[index].iter_mut().zip(levels) {
                    *count += f64::from(marker.p_value < *level) / level;
                }
            }
        }
    }
    below
        .iter()
        .zip(tested)
        .map(|(row, all)| row.iter().map(|count| count / all).collect())
        .collect()
}

#[test]
fn every_split_holds_the_five_per_cent_level() {
    for (rule, excess) in RULES.iter().zip(excesses(&null_cohort(60, 0.5), 1, 8000, &[0.05])) {
        assert!((0.8..1.2).contains(&excess[0]), "{rule}: {excess:?}");
    }
}

#[test]
#[ignore = "three million genes under five rules"]
fn every_split_holds_its_level_far_into_the_tail() {
    let mut all = Vec::new();
    for (patients, loss) in [(50, 0.5), (150, 0.25), (180, 2.0)] {
        let cohort = null_cohort(patients, loss);
        println!("{patients} patients, {} events", cohort.event_count());
        for (rule, excess) in RULES.iter().zip(excesses(&cohort, 10, 100_000, &[0.05, 1e-3, 1e-4]))
        {
            println!("{rule}: {excess:.2?}");
            all.extend(excess);
        }
    }
    assert!(all.iter().all(|excess| (0.5..1.5).contains(excess)));
}

#[test]
fn the_saddlepoint_follows_a_count_of_all_groups() {
    let (cohort, mut scores) = (null_cohort(44, 0.5), Vec::new());
    log_rank_scores(&cohort, &mut scores);
    let mut sums: [Vec<f64>; 6] = std::array::from_fn(|size| vec![0.0; usize::from(size == 0)]);
    for score in scores {
        for size in (1..sums.len()).rev() {
            let larger: Vec<f64> = sums[size - 1].iter().map(|sum| sum + score).collect();
            sums[size].extend(larger);
        }
    }
    let [.., mut sums] = sums;
    sums.sort_by(f64::total_cmp);
    let (mut law, groups) = (ScoreLaw::of(&cohort), sums.len() as f64);
    for tail in [0.2, 0.025, 5e-4, 5e-5, 2e-6] {
        let rank = (tail * groups) as usize;
        let (low, high) = (sums[rank], sums[sums.len() - 1 - rank]);
        let below = sums.partition_point(|&sum| sum <= low + 1e-9);
        let above = sums.len() - sums.partition_point(|&sum| sum < high - 1e-9);
        let exact = [below, above].map(|count| 2.0 * count as f64 / groups);
        assert_relative(&[law.p_value(5, low), law.p_value(5, high)], &exact, 0.1);
    }
}

#[test]
fn shuffling_two_equal_groups_agrees_with_the_saddlepoint() {
    let (cohort, mut scores) = (null_cohort(60, 0.5), Vec::new());
    log_rank_scores(&cohort, &mut scores);
    let groups: Vec<usize> =
        (0..60).map(|at| usize::from(at < 5 || at < 55 && at % 2 == 0)).collect();
    let excess = groups.iter().zip(scores).map(|(&group, score)| group as f64 * score).sum();
    let shuffled = shuffled_p_value(&cohort, &groups, 2, &support::job()).unwrap();
    assert_close(&[shuffled], &[ScoreLaw::of(&cohort).p_value(30, excess)], 0.004);
}

#[test]
fn groups_with_unequal_follow_up_hold_the_level() {
    let rejected = (0..400).filter(|&stream| {
        let (long, short) =
            (follow(&[0.0; 30], 0.1, stream), follow(&[0.0; 120], 3.0, 999 + stream));
        let mut dataset =
            study(&[vec![0.0; 150]], &[long.0, short.0].concat(), &[long.1, short.1].concat());
        dataset
            .sheet
            .columns
            .push(labels("era", (0..150).map(|s| if s < 30 { "old" } else { "new" })));
        let output = support::run("kaplan-meier", &dataset, json!({ "column": "era" })).unwrap();
        value(&output, "p_value") < 0.05
    });
    let rejected = rejected.count();
    assert!((8..=32).contains(&rejected), "{rejected} of 400");
}
