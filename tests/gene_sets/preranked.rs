//! Awkward rankings, and multilevel p-values against exact ones.

use std::sync::Arc;

use ogive::data::{Dataset, Ranks};
use ogive::job::Job;
use ogive::stats::gene_set::walk::Ranking;
use ogive::stats::gene_set::{Catalogue, preranked};
use serde_json::json;

use crate::support::run;
use crate::{by_set, leading_edge, mentions, ranked};

/// The same ranking with its lines in another order.
fn shuffled(dataset: &Dataset) -> Dataset {
    let Ranks { genes, scores } = &**dataset.ranks.as_ref().unwrap();
    let (genes, scores) = (0..genes.len())
        .map(|row| row * 7 % genes.len())
        .map(|row| (genes[row].clone(), scores[row]))
        .unzip();
    Dataset { ranks: Some(Arc::new(Ranks { genes, scores })), ..dataset.clone() }
}

#[test]
fn the_leading_edge_of_the_top_five_is_those_five() {
    let scores: Vec<f64> = (0..30).map(|gene| 14.5 - f64::from(gene)).collect();
    let dataset = ranked(&scores, &[(0..5).collect(), (25..30).collect(), (0..30).collect()]);
    for dataset in [shuffled(&dataset), dataset] {
        let output = run("preranked", &dataset, json!({})).unwrap();
        assert_eq!(leading_edge(&output, 0), ["g1", "g2", "g3", "g4", "g5"]);
        assert_eq!(leading_edge(&output, 1), ["g30", "g29", "g28", "g27", "g26"]);
        // The third set covers the whole ranking.
        assert!(by_set(&output, "score").len() == 2 && mentions(&output, "holding every gene"));
        // One of 142,506 sets, and half of them go up.
        assert!((0.99..3.0).contains(&(by_set(&output, "p_value")[0] * 142_506.0 / 1.8)));
    }
}

#[test]
fn infinite_and_tied_scores_do_not_depend_on_the_order_of_lines() {
    let mut scores: Vec<f64> = (0..60).map(|gene| 29.5 - f64::from(gene)).collect();
    scores[0] = f64::INFINITY;
    scores[25..35].fill(0.0);
    let dataset =
        ranked(&scores, &[(0..30).step_by(2).collect(), (25..35).collect(), vec![26, 28]]);
    let [first, second] = [shuffled(&dataset), dataset]
        .map(|dataset| run("preranked", &dataset, json!({ "min_size": 2 })).unwrap());
    for column in ["score", "normalized_score", "p_value"] {
        assert_eq!(by_set(&first, column), by_set(&second, column));
    }
    assert!(mentions(&first, "10 genes (17%) share") && mentions(&first, "infinite score"));
    assert_eq!(leading_edge(&first, 0)[0], "g1");
}

#[test]
fn a_sign_that_random_sets_never_have_still_gets_a_score() {
    let scores: Vec<f64> = (1..=400).map(|rank| f64::from(rank).powi(-2)).collect();
    let output = run("preranked", &ranked(&scores, &[(250..400).collect()]), json!({})).unwrap();
    assert!(by_set(&output, "normalized_score")[0] < 0.0 && mentions(&output, "same sign"));
    let flat = run("preranked", &ranked(&[1.0; 40], &[(0..20).collect()]), json!({}));
    assert!(flat.err().unwrap().to_string().contains("same score"));
    assert!(run("preranked", &Dataset::default(), json!({})).is_err());
}

/// The chance that the running sum of a random set reaches `score`, where the first `heavy` genes
/// weigh `weight` and the others 1. It counts paths, for each number of heavy members in turn.
fn exact_tail(genes: usize, size: usize, (heavy, weight): (usize, f64), score: f64) -> f64 {
    let with_heavy = |taken: usize| {
        let total = taken as f64 * weight + (size - taken) as f64;
        // For each number of members so far: the paths that have not got there, and those that have.
        let mut paths = vec![[0.0; 2]; size + 1];
        paths[0][0] = 1.0;
        for passed in 1..=genes {
            for members in (1..=size.min(passed)).rev() {
                let gained = members as f64 + (weight - 1.0) * members.min(taken) as f64;
                let height = gained / total - (passed - members) as f64 / (genes - size) as f64;
                let [below, reached] = paths[members - 1];
                paths[members][usize::from(height >= score - 1e-10)] += below;
                paths[members][1] += reached;
            }
            if passed == heavy {
                (0..=size).filter(|&members| members != taken).for_each(|m| paths[m] = [0.0; 2]);
            }
        }
        paths[size][1]
    };
    let sets: f64 = (0..size).map(|i| (genes - i) as f64 / (i + 1) as f64).product();
    (0..=size.min(heavy)).map(with_heavy).sum::<f64>() / sets
}

/// For sets ever nearer the top: the exact tail, and the log2 ratio of the estimate to it.
pub fn multilevel_errors(genes: usize, size: usize, weight: f64, seed: u64) -> Vec<(f64, f64)> {
    let heavy = genes / 20;
    let scores: Vec<f64> = (0..genes).map(|gene| if gene < heavy { weight } else { 1.0 }).collect();
    let ranking = Ranking::new(&scores, true, 1.0);
    let reaches = [0.3, 0.2, 0.1, 0.05].map(|share| (share * genes as f64) as usize);
    let sets = reaches.map(|reach| (0..size).map(|i| i * reach / size).collect::<Vec<usize>>());
    let catalogue = Catalogue::new(genes, sets.iter().map(Vec::as_slice));
    let job = Job::unwatched(seed);
    let tests = preranked::test(&ranking, &catalogue, 2000, &job).unwrap();

    // The p-values are shares of the random sets that go up.
    let mut random = job.random("signs", 0);
    let is_up = |_: &usize| {
        let members = rand::seq::index::sample(&mut random, genes, size);
        let members: Vec<u32> = members.iter().map(|gene| gene as u32).collect();
        ranking.walk(&members, &mut Vec::new()).is_up()
    };
    let share_up = (0..2000).filter(is_up).count() as f64 / 2000.0;
    let error = |test: &preranked::RankedTest| {
        let exact = exact_tail(genes, size, (heavy, weight), test.score) / share_up;
        (exact, (test.p_value / exact).log2())
    };
    tests.iter().filter(|test| test.is_multilevel).map(error).filter(|e| e.0 > 1e-48).collect()
}

#[test]
fn multilevel_p_values_are_near_the_exact_ones() {
    for (size, weight) in [(15, 1.0), (15, 4.0), (30, 2.0)] {
        let errors = multilevel_errors(1000, size, weight, 1);
        assert!(errors.iter().any(|&(exact, _)| exact < 1e-15));
        for (exact, error) in errors {
            // Each halving adds a relative variance of about 1/128: this is four standard errors
            // of a sampler whose copies mix half as well as independent ones.
            let limit = 4.0 * (2.0 * (7.0 - exact.log2()) / 128.0).sqrt() / 2_f64.ln();
            assert!(error.abs() < limit, "size {size}, p {exact:e}: {error}");
        }
    }
}
