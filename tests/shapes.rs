//! Distribution shapes and the Box-Cox sweep, against R and on simulated genes.

mod support;

use ogive::analysis::Output;
use ogive::data::Scale;
use ogive::job::Random;
use ogive::math::tail::normal_quantile;
use ogive::math::{Matrix, cdf, order};
use ogive::stats::histogram::Histogram;
use ogive::stats::shape::{Classifier, GeneShape, ModeBounds, Rule, Shape, box_cox_sweep};
use rand::RngExt;
use rand_distr::{Cauchy, Gamma, LogNormal, Normal, Pareto, StudentT};
use serde_json::{Value, json};
use support::{
    assert_close, assert_relative, dataset, job, matrix, numbers, on_threads, reference, run,
};

fn classify(rows: &[Vec<f64>], rule: Rule) -> Vec<GeneShape> {
    Classifier::new(rule).classify(&matrix(rows), &job()).unwrap()
}

fn share(genes: &[GeneShape], holds: impl Fn(&GeneShape) -> bool) -> f64 {
    genes.iter().filter(|gene| holds(gene)).count() as f64 / genes.len() as f64
}

/// One value of a gene of this shape. `place`, from 0 to 1, varies the parameters between genes.
fn draw(shape: Shape, place: f64, random: &mut Random) -> f64 {
    match shape {
        Shape::Normal => random.sample(Normal::new(6.0 + 4.0 * place, 0.7).unwrap()),
        Shape::Lognormal => random.sample(LogNormal::new(1.5, 0.45 + 0.1 * place).unwrap()),
        Shape::Cauchy => random.sample(Cauchy::new(8.0, 0.1 + 0.3 * place).unwrap()),
        Shape::Gamma => random.sample(Gamma::new(3.0 + 3.0 * place, 1.2).unwrap()),
        Shape::Pareto => random.sample(Pareto::new(4.0, 5.0 + 3.0 * place).unwrap()),
        Shape::Bimodal => {
            let mean = if random.random_bool(0.2 + 0.6 * place) { 8.5 } else { 6.0 };
            random.sample(Normal::new(mean, 0.5).unwrap())
        }
        Shape::Unknown => 14.0 - random.sample(Gamma::new(4.0, 0.5).unwrap()),
    }
}

fn simulate_with(
    genes: usize,
    samples: usize,
    draw: impl Fn(f64, &mut Random) -> f64,
) -> Vec<Vec<f64>> {
    let random = &mut job().random("simulated genes", samples as u64);
    let mut gene = |place| (0..samples).map(|_| draw(place, random)).collect();
    (0..genes).map(|index| gene(index as f64 / genes as f64)).collect()
}

fn simulate(shape: Shape, genes: usize, samples: usize) -> Vec<Vec<f64>> {
    simulate_with(genes, samples, |place, random| draw(shape, place, random))
}

fn every_shape(genes_of_each: usize, samples: usize) -> Vec<Vec<f64>> {
    Shape::ALL.iter().flat_map(|&shape| simulate(shape, genes_of_each, samples)).collect()
}

fn analyse(analysis: &str, rows: &[Vec<f64>]) -> Output {
    run(analysis, &dataset(matrix(rows), Scale::Log), json!({ "scale": "log" })).unwrap()
}

/// The reference genes, padded with missing values into one matrix, beside R's results.
fn reference_genes() -> Vec<(GeneShape, Value)> {
    let expected = reference("shapes")["genes"].as_array().unwrap().clone();
    let mut rows: Vec<_> = expected.iter().map(|gene| numbers(&gene["values"])).collect();
    rows.iter_mut().for_each(|row| row.resize(550, f64::NAN));
    classify(&rows, Rule::Paper).into_iter().zip(expected).collect()
}

#[test]
fn shapiro_wilk_matches_r_from_3_to_550_values() {
    for (gene, r) in reference_genes() {
        let actual = [gene.p_value(Shape::Normal), gene.p_value(Shape::Lognormal)];
        assert_relative(&actual, &numbers(&json!([r["p_normal"], r["p_lognormal"]])), 1e-6);
    }
}

#[test]
fn the_test_of_normality_changes_beyond_5000_values() {
    let value =
        |i: usize| [2.0, 3.0, 5.0, 7.0, 11.0, 13.0].map(|k: f64| (i as f64 * k.sqrt()).fract());
    let long: Vec<f64> = (1..=6000).map(|i| value(i).iter().sum()).collect();
    let shorter = [&long[..5000], &[f64::NAN; 1000]].concat();
    let genes = classify(&[shorter, long], Rule::Parsimonious);
    let expected = reference("shapes");
    let expected = numbers(&json!([expected["p_of_5000"], expected["distance_of_6000"]]));
    assert_relative(&[genes[0].p_value(Shape::Normal)], &expected[..1], 1e-6);
    assert_close(&[genes[1].fit(Shape::Normal).unwrap().statistic], &expected[1..], 1e-6);

    let normal = classify(&simulate(Shape::Normal, 600, 6000), Rule::Parsimonious);
    assert_close(&[share(&normal, |gene| gene.p_value(Shape::Normal) < 0.2)], &[0.2], 0.05);
    assert!(share(&normal, |gene| gene.shape == Shape::Normal) > 0.97);
    let gamma = classify(&simulate(Shape::Gamma, 50, 6000), Rule::Parsimonious);
    assert!(share(&gamma, |gene| gene.shape == Shape::Gamma) > 0.9);
}

#[test]
fn the_bimodality_index_matches_mclust() {
    let mut clearly_bimodal = 0;
    for (gene, r) in reference_genes() {
        let Some(expected) = r["index"].as_f64() else { continue };
        assert_close(&[gene.mixture.unwrap().bimodality_index()], &[expected], 0.02);
        clearly_bimodal += usize::from(expected > 1.8 && gene.shape == Shape::Bimodal);
    }
    assert!(clearly_bimodal >= 6);
}

#[test]
fn fits_and_distances_match_r() {
    let genes = reference_genes();
    let positive: Vec<_> = genes.iter().filter(|(_, r)| r["distances"].is_array()).collect();
    assert!(positive.len() >= 18);
    for (gene, r) in positive {
        let fits = gene.fits.map(Option::unwrap);
        assert_close(&fits.map(|fit| fit.statistic)[2..], &numbers(&r["distances"]), 2e-6);
        assert_close(&fits.map(|fit| fit.log_likelihood), &numbers(&r["log_likelihoods"]), 1e-6);
    }
}

#[test]
fn the_gamma_distribution_function_matches_r_at_any_shape() {
    let r = &reference("shapes")["gamma"];
    let points = numbers(&r["shape"]).into_iter().zip(numbers(&r["x"]));
    let actual: Vec<_> =
        points.map(|(shape, x)| cdf::gamma(shape)(x.into()).to_array()[0]).collect();
    assert_close(&actual, &numbers(&r["p"]), 1e-6);
}

#[test]
fn each_density_is_the_slope_of_its_quantiles() {
    for gene in classify(&every_shape(1, 200), Rule::Parsimonious) {
        let check = |quantile: &dyn Fn(f64) -> f64, density: &dyn Fn(f64) -> f64| {
            let slope = 0.002 / (quantile(0.901) - quantile(0.899));
            assert_relative(&[density(quantile(0.9))], &[slope], 1e-3);
        };
        let two = gene.mixture.unwrap();
        check(&|p| two.quantile(p), &|x| two.density(x));
        for fit in gene.fits.iter().flatten() {
            check(&|p| fit.curve.quantile(p), &|x| fit.curve.density(x));
        }
    }
}

#[test]
fn distinct_shapes_get_their_true_label_with_550_samples() {
    let mut classifier = Classifier::new(Rule::Parsimonious);
    let mut total = 0.0;
    for &shape in &Shape::ALL[..6] {
        let genes = classifier.classify(&matrix(&simulate(shape, 1000, 550)), &job()).unwrap();
        let right = share(&genes, |gene| gene.shape == shape);
        println!("{shape:?}: {right}");
        assert!(right > 0.95, "{shape:?}: {right}");
        total += right / 6.0;
    }
    assert!(total >= 0.97, "{total}");
}

#[test]
fn few_normal_genes_are_called_bimodal_with_50_samples() {
    let rows = simulate(Shape::Normal, 5000, 50);
    let bimodal = |rule| share(&classify(&rows, rule), |gene| gene.shape == Shape::Bimodal);
    let (guarded, unguarded) = (bimodal(Rule::Parsimonious), bimodal(Rule::Paper));
    println!("{guarded} with the guards, {unguarded} without");
    assert!(guarded < 0.03 && unguarded > 0.2);
}

#[test]
fn few_normal_genes_are_called_bimodal_in_tiny_cohorts() {
    for samples in [8, 12, 20, 30] {
        let genes = classify(&simulate(Shape::Normal, 5000, samples), Rule::Parsimonious);
        let bimodal = share(&genes, |gene| gene.shape == Shape::Bimodal);
        println!("{samples} samples: {bimodal}");
        assert!(bimodal < 0.05, "{samples} samples: {bimodal}");
    }
}

#[test]
fn a_shape_that_passes_only_by_its_lenient_test_is_flagged() {
    let heavy_tails = StudentT::new(6.0).unwrap();
    let rows = simulate_with(200, 150, |_, random| 10.0 + 0.5 * random.sample(heavy_tails));
    let output = analyse("shapes", &rows);
    let column = |name| output.tables[0].column(name).unwrap();
    let leans_left_yet_gamma =
        |&row: &usize| column("shape").text(row) == "gamma" && column("skewness").number(row) < 0.0;
    let weak: Vec<usize> = (0..200).filter(leans_left_yet_gamma).collect();
    assert!(weak.len() > 5);
    assert!(weak.iter().all(|&row| column("reason").text(row).starts_with("weak fit")));
}

#[test]
fn skew_in_either_direction_is_not_taken_for_two_modes() {
    let bimodal = |draw: &dyn Fn(&mut Random) -> f64| {
        let genes = classify(&simulate_with(1000, 200, |_, random| draw(random)), Rule::default());
        share(&genes, |gene| gene.shape == Shape::Bimodal)
    };
    let (skewed, noise) = (Gamma::new(2.0, 0.5).unwrap(), Normal::new(8.0, 1.0).unwrap());
    let left = bimodal(&|random| 12.0 - random.sample(skewed));
    let right = bimodal(&|random| 6.0 + random.sample(skewed));
    let close_modes =
        bimodal(&|random| random.sample(noise) + if random.random_bool(0.3) { 3.0 } else { 0.0 });
    println!("left {left}, right {right}, modes 3 sd apart {close_modes}");
    assert!(left < 0.01 && right < 0.01 && close_modes > 0.8);
}

#[test]
fn rounding_changes_few_labels_and_leaves_the_reported_tests_as_in_r() {
    let exact: Vec<_> = [Shape::Normal, Shape::Gamma, Shape::Bimodal, Shape::Unknown]
        .iter()
        .flat_map(|&shape| simulate(shape, 200, 400))
        .collect();
    let round = |row: &Vec<f64>| row.iter().map(|x| (x * 5.0).round() / 5.0).collect();
    let rounded: Vec<Vec<f64>> = exact.iter().map(round).collect();
    let (before, after) = (classify(&exact, Rule::default()), classify(&rounded, Rule::default()));
    let kept = before.iter().zip(&after).filter(|(a, b)| a.shape == b.shape).count();
    println!("{kept} of 800 labels kept");
    assert!(kept > 760 && before.iter().all(|gene| gene.rounded.is_none()));

    let as_given = classify(&rounded[..200], Rule::Paper);
    assert!(share(&as_given, |gene| gene.p_value(Shape::Normal) < 0.01) > 0.3);
    let output = analyse("shapes", &rounded[..200]);
    let number = |name, row| output.tables[0].column(name).unwrap().number(row);
    for (row, gene) in as_given.iter().enumerate() {
        assert_eq!(number("p_normal", row), gene.p_value(Shape::Normal));
        assert_eq!(number("bimodality_index", row), gene.mixture.unwrap().bimodality_index());
        assert_eq!(number("p_normal_unrounded", row), after[row].p_value(Shape::Normal));
    }
    let sweep = analyse("box-cox", &rounded[..200]);
    assert!(sweep.summary_value("share_untransformed").unwrap().as_f64().unwrap() > 0.97);
}

#[test]
fn the_papers_rule_takes_the_largest_p_value() {
    let genes = classify(&simulate(Shape::Normal, 1000, 200), Rule::Paper);
    for gene in genes.iter().filter(|gene| gene.fit(gene.shape).is_some()) {
        assert!(gene.fits.iter().flatten().all(|fit| fit.p_value <= gene.p_value(gene.shape)));
    }
    assert_close(&[share(&genes, |gene| gene.shape == Shape::Normal)], &[0.5], 0.1);
}

#[test]
fn bootstrap_p_values_hold_their_level_at_sizes_between_tables() {
    let mut classifier = Classifier::new(Rule::Parsimonious);
    for family in [Shape::Cauchy, Shape::Gamma, Shape::Pareto] {
        for samples in [9, 39, 57, 155, 900] {
            let values = matrix(&simulate(family, 6000, samples));
            let genes = classifier.classify(&values, &job()).unwrap();
            // About four standard errors of the table's and the genes' sampling error together.
            for (level, tolerance) in [(0.01, 0.0065), (0.05, 0.015), (0.5, 0.035)] {
                let rejected = share(&genes, |gene| gene.p_value(family) < level);
                assert!((rejected - level).abs() < tolerance, "{family:?} {samples}: {rejected}");
            }
        }
    }
}

#[test]
fn a_gene_that_is_off_in_most_samples_is_bimodal_and_one_outlier_is_not() {
    let on_off = simulate_with(50, 200, |place, random| {
        let noise: f64 = random.sample(Normal::new(0.0, 1.0).unwrap());
        if random.random_bool(0.25) { 7.0 + noise } else { 0.2 * place * noise.abs() }
    });
    for gene in classify(&on_off, Rule::Parsimonious) {
        assert_eq!(gene.shape, Shape::Bimodal);
        assert!((2.0..5.0).contains(&gene.mixture.unwrap().cut()));
    }
    let mut outlier = simulate(Shape::Normal, 50, 16);
    outlier.iter_mut().for_each(|row| row[0] = 30.0);
    assert!(classify(&outlier, Rule::Parsimonious).iter().all(|gene| gene.shape != Shape::Bimodal));
}

#[test]
fn a_subset_of_samples_equals_a_matrix_of_them_whatever_tables_were_kept() {
    let rows = every_shape(5, 60);
    let mut classifier = Classifier::new(Rule::Parsimonious);
    classifier.classify(&matrix(&rows), &job()).unwrap();
    let subset = classifier.classify_among(&matrix(&rows), &Vec::from_iter(20..60), &job());
    let alone: Vec<_> = rows.iter().map(|row| row[20..].to_vec()).collect();
    assert_eq!(subset.unwrap(), classify(&alone, Rule::Parsimonious));
}

#[test]
fn one_and_three_threads_agree_exactly() {
    let mut rows = every_shape(100, 70);
    rows.iter_mut().enumerate().for_each(|(gene, row)| row[..gene % 30].fill(f64::NAN));
    let both = || (classify(&rows, Rule::Paper), box_cox_sweep(&matrix(&rows), &job()).unwrap());
    assert_eq!(on_threads(1, both), on_threads(3, both));
}

#[test]
fn awkward_genes_get_an_answer_or_a_reason() {
    let normal = simulate(Shape::Normal, 1, 100).remove(0);
    let changed = |change: fn(usize, f64) -> f64| -> Vec<f64> {
        normal.iter().enumerate().map(|(index, &x)| change(index, x)).collect()
    };
    let cases = [
        (changed(|i, x| if i % 3 == 0 { f64::NAN } else { x }), "normal", ""),
        (changed(|_, x| 9.0 + x * 1e-8), "normal", ""),
        (changed(|_, x| x - 6.0), "normal", "zero or below"),
        (changed(|_, _| 7.1), "unknown", "the same value"),
        (changed(|i, _| 7.1 + i as f64 * 1e-16), "unknown", "the same value"),
        (changed(|i, x| if i < 5 { x } else { f64::NAN }), "unknown", "fewer than 8"),
        (changed(|i, x| if i == 0 { 1e200 } else { x }), "unknown", "extremely large"),
        (changed(|i, _| if i == 0 { 3.0 } else { 0.0 }), "unknown", "Cauchy not tested"),
        (changed(|i, _| 1.0 + (i % 2) as f64), "bimodal", "many tied values"),
        (changed(|_, x| 20.0 - (x - 6.0).exp()), "unknown", "tail to the left"),
    ];
    let output = analyse("shapes", &cases.clone().map(|case| case.0));
    let cell = |name, row| output.tables[0].column(name).unwrap().text(row);
    for (row, (_, shape, reason)) in cases.into_iter().enumerate() {
        assert_eq!(cell("shape", row), shape, "row {row}");
        assert!(cell("reason", row).contains(reason), "row {row}: {}", cell("reason", row));
        assert_eq!(cell("reason", row).is_empty(), reason.is_empty(), "row {row}");
        let detail = output.details.as_ref().unwrap()(cell("gene", row), &job()).unwrap();
        assert_eq!(detail.figures.is_empty(), cell("reason", row).contains("not classified"));
    }
    let unusable = classify(&[vec![f64::NAN; 9], vec![f64::INFINITY; 9]], Rule::Paper);
    assert!(unusable.iter().all(|gene| gene.shape == Shape::Unknown && gene.obstacle.is_some()));
}

#[test]
fn tiny_cohorts_are_told_so() {
    let two = dataset(Matrix::new(1, 2, vec![1.0, 2.0]), Scale::Log);
    for analysis in ["shapes", "box-cox"] {
        let message = run(analysis, &two, json!({})).err().unwrap().to_string();
        assert!(message.contains("at least 8"), "{message}");
    }
    assert!(analyse("shapes", &every_shape(1, 5)).headline.starts_with("No gene"));
    assert!(analyse("shapes", &every_shape(1, 12)).notices[0].text.contains("With 12 samples"));
}

#[test]
fn the_summary_counts_the_table() {
    let output = analyse("shapes", &every_shape(50, 120));
    let shapes = output.table("results").unwrap().column("shape").unwrap();
    for name in Shape::ALL.map(Shape::name) {
        let count = (0..350).filter(|&row| shapes.text(row) == name).count();
        assert!(count > 0);
        assert_eq!(output.summary_value(&format!("count_{name}")), Some(&json!(count)));
        assert_eq!(
            output.summary_value(&format!("share_{name}")),
            Some(&json!(count as f64 / 350.0))
        );
    }
}

#[test]
fn a_histogram_of_rounded_values_has_even_bars_and_drops_only_far_outliers() {
    let mut values: Vec<f64> = (0..600).map(|index| (index / 10) as f64 * 0.1).collect();
    values.push(500.0);
    let Histogram { edges, densities, outside } = Histogram::of(&values);
    assert_eq!(outside, 1);
    let full = &densities[..densities.len() - 1];
    assert_close(full, &vec![full[0]; full.len()], 1e-12);
    assert_close(&[densities.iter().sum::<f64>() * (edges[1] - edges[0])], &[600.0 / 601.0], 1e-9);
    assert_eq!(Histogram::of(&[vec![0.0; 195], vec![4.0; 5]].concat()).outside, 0);
}

#[test]
fn the_box_cox_sweep_matches_r_at_any_magnitude() {
    let r = reference("shapes");
    let scaled = |factor: f64| numbers(&r["swept"]).iter().map(|x| x * factor).collect();
    for sweep in box_cox_sweep(&matrix(&[1.0, 1e40, 1e-40].map(scaled)), &job()).unwrap() {
        assert_relative(&sweep.unwrap().p_values, &numbers(&r["sweep"]), 1e-6);
    }
}

#[test]
fn the_box_cox_sweep_finds_the_log_for_lognormal_genes() {
    let mut rows = simulate(Shape::Lognormal, 200, 200);
    rows[0][0] = 0.0;
    let output = analyse("box-cox", &rows);
    assert_eq!(output.summary_value("best_lambda"), Some(&json!(0)));
    assert_eq!(output.summary_value("genes"), Some(&json!(199)));
    assert!(output.table("results").unwrap().column("share").unwrap().number(10) > 0.96);
    assert_eq!(output.notices[0].items, ["g1"]);
    assert!(output.details.unwrap()("g2", &job()).unwrap().headline.contains("lambda = 0"));
}

#[test]
fn the_cut_of_every_bimodal_gene_is_within_its_bounds() {
    let (mut bounds, mut bimodal) = (ModeBounds::default(), 0);
    let rows: Vec<Vec<f64>> = (0..1200)
        .map(|gene| {
            let mut random = job().random("modes", gene as u64);
            let (share, gap) = (random.random::<f64>(), random.random_range(0.0..12.0));
            let reshape: [fn(f64) -> f64; 4] =
                [|x| x, f64::round, |x| (x / 2.0).exp(), |x| x.max(0.0)];
            let value = |_| {
                let z = random.sample(Normal::new(0.0, 1.0).unwrap());
                reshape[gene % 4](z + gap * f64::from(random.random_bool(share)))
            };
            let mut row: Vec<f64> = (0..[8, 32, 64][gene % 3]).map(value).collect();
            row.resize(64, f64::NAN);
            row
        })
        .collect();
    for rule in [Rule::Parsimonious, Rule::Paper] {
        for (row, gene) in rows.iter().zip(classify(&rows, rule)) {
            let (Shape::Bimodal, Some(mixture)) = (gene.shape, gene.mixture) else { continue };
            let mut sorted = row[..gene.count].to_vec();
            order::sort(&mut sorted);
            let [low, high] = bounds.of(&sorted, rule).unwrap();
            assert!((low..=high).contains(&mixture.cut()), "{low} to {high} for {mixture:?}");
            bimodal += 1;
        }
    }
    assert!(bimodal > 1000, "{bimodal}");

    // They have to be narrow for a bell curve, or they would spare no fits.
    let bell: Vec<f64> = (1..200).map(|rank| normal_quantile(f64::from(rank) / 200.0)).collect();
    let [low, high] = bounds.of(&bell, Rule::Parsimonious).unwrap();
    assert!(-1.3 < low && high < 1.3, "{low} to {high}");
}
