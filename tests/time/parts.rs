//! Selection, arrangements and windows, against their definitions.

use std::collections::BTreeSet;

use ogive::stats::window::ranked::{Hypothesis, RankedTest};
use ogive::stats::window::{Arrangements, Selector, Windows, time_blocks};
use rand::RngExt;

use crate::support::{job, matrix};

#[test]
fn selection_equals_sorting_however_the_scores_move() {
    let (mut random, mut selector) = (job().random("scores", 0), Selector::default());
    for round in 0..300 {
        let genes = [1, 5, 32, 33, 700, 40_000][round % if round < 12 { 6 } else { 5 }];
        let scale = 10_f32.powi(random.random_range(-30..30));
        let mut scores = Selector::scores(genes);
        scores[..genes].fill_with(|| match round % 4 {
            0 => scale * random.random_range(0..3) as f32,
            1 => scale * (1.0 + random.random::<f32>() / 1000.0),
            2 => [0.0, scale, f32::INFINITY][random.random_range(0..3_usize)],
            _ => scale * random.random::<f32>(),
        });
        let (ranks, mut found) = ([1, genes.div_ceil(4), genes], [0.0; 3]);
        selector.select(&scores, &ranks, &mut found);
        scores.sort_by(|a, b| b.total_cmp(a));
        assert_eq!(found, ranks.map(|rank| scores[rank - 1]), "round {round}");
    }
}

fn all_of(arrangements: &Arrangements) -> Vec<Vec<u32>> {
    let one = |index| {
        let mut labels = Vec::new();
        arrangements.fill(index, &job(), &mut labels);
        labels
    };
    (0..arrangements.count()).map(one).collect()
}

#[test]
fn few_arrangements_are_each_used_once() {
    let labels = vec![1, 0, 0, 1, 2, 0, 1, 7];
    let shuffles = Arrangements::shuffles(labels.clone(), 35, &|p| (p < 7).then_some([p / 4; 3]));
    for (arrangements, count) in [(&shuffles, 6 * 6), (&Arrangements::flips(5, 15), 16)] {
        assert!(arrangements.is_complete());
        assert_eq!(arrangements.count(), count);
        assert_eq!(all_of(arrangements).into_iter().collect::<BTreeSet<_>>().len(), count);
    }
    assert_eq!(all_of(&shuffles)[0], labels);
    assert!(!Arrangements::flips(5, 14).is_complete());
    assert!(!Arrangements::flips(64, 100_000).is_complete());
}

#[test]
fn random_shuffles_are_uniform_within_their_blocks() {
    let shuffles = Arrangements::shuffles((0..24).collect(), 3999, &|pair| Some([pair / 4; 3]));
    let mut seen = [0_u32; 4];
    for labels in all_of(&shuffles) {
        assert!(labels.iter().zip(0..).all(|(label, place)| label / 4 == place / 4));
        seen[labels[0] as usize] += 1;
    }
    assert!(seen.iter().all(|count| count.abs_diff(1000) < 100), "{seen:?}");
}

#[test]
fn tied_times_stay_together() {
    let times = [1.0, 1.0, 1.0, 2.0, 3.0, 3.0, 3.0, 3.0, 4.0, 5.0, 6.0];
    let windows = Windows::new(&times, 3);
    assert_eq!(windows.pairs, [0..3, 0..4, 0..8, 3..8, 4..8, 4..9, 4..10, 8..11]);
    assert_eq!(windows.lengths().iter().sum::<f64>(), 5.0);
    assert_eq!(time_blocks(&times), [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1]);
}

#[test]
fn a_window_that_a_randomisation_leaves_alone_ties_exactly() {
    // Of the flips of three positive pairs, a quarter keep them together and tie. The pairs that
    // passed through before are far larger, and would leave their rounding in a float.
    let mut random = job().random("values", 0);
    let mut pair = |size: f64| (0..50).map(|_| size * random.random_range(0.5..1.0)).collect();
    let values = matrix(&[900.0, 700.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0].map(&mut pair));
    let windows = Windows::new(&(0..9).map(f64::from).collect::<Vec<f64>>(), 3);
    let flips = Arrangements::flips(9, 1000);
    let test = RankedTest::new(&values, &windows, Hypothesis::CaseControl, false, &flips, &job());
    assert!(test.unwrap().adjusted.cells.iter().all(|cell| cell.p_value == 0.25));
}
