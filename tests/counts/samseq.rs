use ogive::job::Job;
use ogive::stats::counts::samseq::{PERMUTATIONS, Samseq, several_groups, two_groups};
use ogive::stats::differential::{Test, TwoGroups};

use super::cases::*;
use crate::support::{job, numbers, on_threads, reference};

fn two(reads: &Reads, groups: &TwoGroups) -> Samseq {
    reads.with(|counts| two_groups(counts, groups, PERMUTATIONS, &job())).unwrap()
}

fn several(reads: &Reads, size: usize) -> Samseq {
    let groups = [0, 1, 2].map(|group| (group * size..(group + 1) * size).collect());
    reads.with(|counts| several_groups(counts, &groups, PERMUTATIONS, &job())).unwrap()
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    (a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>() / a.len() as f64).sqrt()
}

#[test]
fn agrees_with_samr_as_well_as_samr_does_with_itself() {
    for kind in ["unpaired", "paired", "several"] {
        let case = &reference("counts")["samseq"][kind];
        let reads = Reads::of(case, "depths");
        let run = |seed: u64| {
            let (job, thirds) = (Job::unwatched(seed), [0, 4, 8].map(|s| (s..s + 4).collect()));
            let found = reads.with(|counts| match kind {
                "unpaired" => two_groups(counts, &split(5, 12, false), PERMUTATIONS, &job),
                "paired" => two_groups(counts, &split(6, 12, true), PERMUTATIONS, &job),
                _ => several_groups(counts, &thirds, PERMUTATIONS, &job),
            });
            found.unwrap().tests
        };
        let runs: Vec<Test> = (1..=10).flat_map(run).collect();
        let ours = [field(&runs, |test| test.statistic), field(&runs, |test| test.p_value)];
        for (name, ours) in ["statistic", "p"].into_iter().zip(ours) {
            let apart = distance(&ours, &numbers(&case[name]["mean"]).repeat(10));
            let noise = case[name]["noise"].as_f64().unwrap();
            println!("{kind} {name}: {apart:.3} from samr's mean, and samr itself {noise:.3}");
            assert!(apart < 1.3 * noise);
        }
    }
}

#[test]
fn holds_its_level_although_depth_follows_the_groups() {
    let reads = Reads::null(2000, 12);
    let paired = two(&reads, &split(6, 12, true));
    for found in [two(&reads, &split(6, 12, false)), paired, several(&reads, 4)] {
        let level = share_below(&found.tests, 0.05);
        println!("level {level}, null share {}", found.null_share);
        assert!((0.035..0.065).contains(&level) && found.null_share > 0.9);
    }
}

#[test]
fn few_arrangements_are_all_used() {
    let mut reads = Reads::null(1, 6);
    reads.counts.row_mut(0).copy_from_slice(&[1e2, 1e3, 1e4, 1e5, 1e6, 1e7]);
    let found =
        [two(&reads, &split(3, 6, false)), two(&reads, &split(3, 6, true)), several(&reads, 2)];
    for (found, (count, extreme)) in found.iter().zip([(20, 2.0), (8, 2.0), (90, 6.0)]) {
        assert!(found.is_exhaustive && found.tests[0].effect > 0.0);
        assert_eq!((found.arrangements, found.tests[0].p_value), (count, extreme / count as f64));
    }
}

#[test]
fn silent_and_incomplete_genes_are_not_tested_on_any_number_of_threads() {
    let mut reads = Reads::null(40, 14);
    reads.counts.row_mut(0).fill(0.0);
    reads.counts.row_mut(1)[3] = f64::NAN;
    let [one, three] = [1, 3].map(|threads| {
        field(&on_threads(threads, || two(&reads, &split(7, 14, false))).tests, |t| t.p_value)
    });
    assert!(one[..2].iter().all(|p| p.is_nan()) && one[2..].iter().all(|&p| p > 0.0));
    assert_eq!(one[2..], three[2..]);
}
