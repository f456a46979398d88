//! Permutation p-values against their definition, worked out slowly.

use std::collections::HashSet;

use ogive::data::Scale;
use ogive::math::Matrix;
use ogive::math::moments::{dot, mean, variance};
use ogive::math::tail::{normal_quantile, t_two_sided};
use ogive::stats::differential::Design;
use ogive::stats::gene_set::Arrangements;
use serde_json::json;

use crate::support::{assert_close, run};
use crate::{add_column, blocks, by_set, cohort, noise, share_up_to};

fn z_scores(values: &Matrix, treated: u32) -> Vec<f64> {
    let z = |gene: usize| {
        let [a, b]: [Vec<f64>; 2] = [0, 1].map(|side| {
            let row = values.row(gene).iter().zip(0..);
            row.filter(|(_, sample)| treated >> sample & 1 == side).map(|(&x, _)| x).collect()
        });
        let (m, n) = (a.len() as f64, b.len() as f64);
        let pooled = ((m - 1.0) * variance(&a) + (n - 1.0) * variance(&b)) / (m + n - 2.0);
        let t = (mean(&b) - mean(&a)) / (pooled * (1.0 / m + 1.0 / n)).sqrt();
        -normal_quantile(t_two_sided(t, m + n - 2.0) / 2.0) * t.signum()
    };
    (0..values.rows()).map(z).collect()
}

/// A set's score, and how strong that is.
fn plain_score(z: &[f64], set: &[usize], name: &str, power: f64, exponential: bool) -> (f64, f64) {
    let average = |score: &dyn Fn(f64) -> f64| {
        let all: Vec<f64> =
            z.iter().map(|&z| if exponential { score(z).exp() } else { score(z) }).collect();
        let own: Vec<f64> = set.iter().map(|&gene| all[gene]).collect();
        (mean(&own) - mean(&all)) / variance(&all).sqrt()
    };
    let walk = |z: &[f64]| {
        let mut order: Vec<usize> = (0..z.len()).collect();
        order.sort_by(|&a, &b| z[b].total_cmp(&z[a]));
        let total: f64 = set.iter().map(|&gene| z[gene].abs().powf(power)).sum();
        let (mut sum, mut high, mut low) = (0.0_f64, 0.0_f64, 0.0_f64);
        for gene in order {
            sum += match set.contains(&gene) {
                true => z[gene].abs().powf(power) / total,
                false => -1.0 / (z.len() - set.len()) as f64,
            };
            (high, low) = (high.max(sum), low.min(sum));
        }
        (high, -low)
    };
    let (root, signed) = ((set.len() as f64).sqrt(), |z: f64| z.abs().powf(power) * z.signum());
    let (up, down) = match name {
        "maxmean" => {
            (average(&|z| z.max(0.0).powf(power)), average(&|z| (-z).max(0.0).powf(power)))
        }
        "mean" if power != 2.0 => (root * average(&signed), root * average(&|z| signed(-z))),
        "mean" | "absmean" => (root * average(&|z| z.abs().powf(power)), f64::MIN),
        "gsea" => walk(z),
        _ => (walk(&z.iter().map(|z| z.abs()).collect::<Vec<f64>>()).0, f64::MIN),
    };
    (if up >= down { up } else { -down }, up.max(down))
}

#[test]
fn enumerated_p_values_are_those_of_a_plain_loop() {
    let values = noise(91, 9, 1, |gene, sample| f64::from(gene < 15 && sample % 2 == 1));
    let sets = [(0..15).collect(), (10..40).collect(), (30..91).step_by(3).collect()];
    let dataset = cohort(values.clone(), Scale::Log, &sets);
    let all = (0..1 << 9).filter(|treated: &u32| treated.count_ones() == 4);
    let nulls: Vec<Vec<f64>> = all.map(|treated| z_scores(&values, treated)).collect();
    let observed = z_scores(&values, 0b0_1010_1010);
    for (name, power, exponential) in [
        ("maxmean", 1.0, false),
        ("maxmean", 2.0, true),
        ("maxmean", 1.5, false),
        ("mean", 1.0, false),
        ("mean", 1.0, true),
        ("mean", 2.0, false),
        ("mean", 3.0, false),
        ("absmean", 1.0, false),
        ("gsea", 1.0, false),
        ("gsea", 2.0, false),
        ("gsea-abs", 1.0, false),
        ("gsea-abs", 0.0, false),
    ] {
        let options = json!({ "group": "group", "statistic": name, "power": power, "exponential": exponential });
        let output = run("gene-sets", &dataset, options).unwrap();
        let (scores, p_values) = (by_set(&output, "score"), by_set(&output, "p_value"));
        for (index, set) in sets.iter().enumerate() {
            let of = |z: &[f64]| plain_score(z, set, name, power, exponential);
            let (score, strength) = of(&observed);
            assert_close(&[scores[index]], &[score], 1e-9);
            // Null scores are in single precision, and count as ties within 2e-5 of the observed
            // one, before the factor for a set's size. That can only raise a p-value.
            let [exact, with_ties] = [1e-9, 2e-5 * (set.len() as f64).sqrt()].map(|margin| {
                nulls.iter().filter(|z| of(z).1 >= strength - margin).count() as f64 / 126.0
            });
            assert!((exact..=with_ties).contains(&p_values[index]), "{name} {power}, set {index}");
        }
    }
}

#[test]
fn a_trend_in_overlapping_sets_has_the_p_values_of_a_plain_loop() {
    let values = noise(70, 7, 5, |_, _| 0.0);
    // The first genes are in every set, and the last in none.
    let sets: Vec<Vec<usize>> =
        (0..21).map(|set| (0..5).chain(5 + 2 * set..20 + 2 * set).collect()).collect();
    let mut dataset = cohort(values.clone(), Scale::Log, &sets);
    // One sample has a dose of 1, another of 3, and the others of 0.
    let dose = |[low, high]: [usize; 2], at| f64::from(at == low) + 3.0 * f64::from(at == high);
    add_column(&mut dataset, "dose", |sample| dose([2, 6], sample).to_string());
    let t_scores = |dosed: [usize; 2]| -> Vec<f64> {
        let doses: Vec<f64> = (0..7).map(|sample| dose(dosed, sample) - 4.0 / 7.0).collect();
        let t = |gene: usize| {
            let row = values.row(gene);
            let r = dot(row, &doses) / (6.0 * (variance(row) * variance(&doses)).sqrt());
            r * (5.0 / (1.0 - r * r)).sqrt()
        };
        (0..70).map(t).collect()
    };
    let all = (0..49).map(|index| [index / 7, index % 7]).filter(|[low, high]| low != high);
    let nulls: Vec<Vec<f64>> = all.map(t_scores).collect();
    for name in ["maxmean", "gsea"] {
        let options = json!({ "trend": "dose", "statistic": name, "gene_score": "t" });
        let p_values = by_set(&run("gene-sets", &dataset, options).unwrap(), "p_value");
        for (set, p_value) in sets.iter().zip(p_values) {
            let strength = |t: &[f64]| plain_score(t, set, name, 1.0, false).1;
            let observed = strength(&t_scores([2, 6]));
            let [exact, with_ties] = [1e-9, 3e-5].map(|margin| {
                nulls.iter().filter(|t| strength(t) >= observed - margin).count() as f64 / 42.0
            });
            assert!((exact..=with_ties).contains(&p_value), "{name}: {p_value} for {exact}");
        }
    }
}

#[test]
fn each_arrangement_comes_once_and_stays_within_its_block() {
    let (labels, blocks) = ([0.0, 1.0, 2.0, 1.0, 0.0, 0.0, 1.0, 5.0], [0, 0, 0, 0, 1, 1, 1, 2]);
    let design = Design {
        samples: (0..8).collect(),
        blocks: blocks.into(),
        columns: vec![labels.into()],
        tested: 1,
    };
    let arrangements = Arrangements::of(&design).unwrap();
    assert_eq!((arrangements.count, arrangements.mirrored), (36.0, false));
    let arranged = |index: u64| {
        let mut sources = [0; 8];
        arrangements.enumerated(index, &mut sources, &mut Vec::new());
        assert_eq!(sources.map(|source| blocks[source]), blocks);
        sources.map(|source| labels[source] as u8)
    };
    assert_eq!((0..36).map(arranged).collect::<HashSet<_>>().len(), 36);
}

#[test]
fn random_permutations_approach_the_exact_p_values() {
    let dataset = cohort(noise(160, 14, 2, |_, _| 0.0), Scale::Log, &blocks(8, 20));
    let p_values = |permutations: usize, enumerated: bool| {
        let options = json!({ "group": "group", "permutations": permutations });
        let output = run("gene-sets", &dataset, options).unwrap();
        assert_eq!(output.summary_value("enumerated").unwrap(), enumerated);
        by_set(&output, "p_value")
    };
    // Four standard errors at p = 0.5.
    assert_close(&p_values(3000, false), &p_values(3431, true), 0.037);
}

#[test]
fn permuting_within_batches_is_not_fooled_by_them() {
    // The second batch is mostly treated, and raises the first set.
    let is_late = |sample: usize| (sample % 2 == 1) != (sample < 8);
    let values = noise(200, 40, 3, |gene, sample| 3.0 * f64::from(gene < 20 && is_late(sample)));
    let mut dataset = cohort(values, Scale::Log, &blocks(10, 20));
    add_column(&mut dataset, "batch", |sample| is_late(sample).to_string());
    let first = |options| by_set(&run("gene-sets", &dataset, options).unwrap(), "p_value")[0];
    assert!(first(json!({ "group": "group", "permutations": 499 })) < 0.01);
    let within = first(json!({ "group": "group", "batch": ["batch"], "permutations": 499 }));
    assert!(within > 0.05);
    assert_eq!(first(json!({ "group": "group", "combat": "batch", "permutations": 499 })), within);
}

#[test]
fn the_comparison_uses_the_same_permutations_and_pays_for_the_choice() {
    let values = noise(1500, 20, 4, |gene, sample| 2.0 * f64::from(gene < 15 && sample % 2 == 1));
    let dataset = cohort(values, Scale::Log, &blocks(100, 15));
    let options = json!({ "group": "group", "permutations": 199 });
    let output = run("compare-set-statistics", &dataset, options).unwrap();
    for (column, statistic, power) in [("p_maxmean_2", "maxmean", 2), ("p_gsea", "gsea", 1)] {
        let options = json!({ "group": "group", "permutations": 199, "statistic": statistic, "power": power });
        let alone = run("gene-sets", &dataset, options).unwrap();
        assert_eq!(by_set(&output, column), by_set(&alone, "p_value"));
    }
    let combined = by_set(&output, "p_value");
    assert_eq!(combined[0], 0.005);
    assert!((0.35..0.65).contains(&share_up_to(&combined[1..], 0.5)));
}
