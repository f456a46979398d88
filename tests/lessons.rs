//! Each lesson gives the numbers of the real analysis, and teaches what it claims to.

mod support;

use std::ops::Range;

use ogive::analysis::{Entry, OptionKind, Topic, analyses_and_lessons, registry};
use ogive::data::Table;
use ogive::engine::{Engine, Inputs, Report};
use ogive::figure::{Body, View, draw};
use ogive::import::{Limits, Role, Source};
use ogive::job::Unwatched;
use ogive::stats::window::ranked::{Hypothesis, RankedTest};
use ogive::stats::window::{Arrangements, Windows};
use serde_json::{Value, json};
use support::{assert_close, assert_relative};

fn lessons() -> &'static [Entry] {
    &analyses_and_lessons()[registry().len()..]
}

fn run(id: &str, files: &[(Role, &str)], options: Value) -> Report {
    let name = |role| if role == Role::Sets { "sets.gmt" } else { "table.csv" };
    let sources = files
        .iter()
        .map(|&(role, text)| Source::from_bytes(name(role), text.as_bytes(), Some(role)));
    let inputs =
        Inputs { id: 0, sources: sources.collect(), choices: Default::default(), attached: vec![] };
    let options = support::options(options);
    let report = Engine::new(Limits::BROWSER).run(&inputs, id, &options, &Unwatched);
    report.unwrap_or_else(|error| panic!("{id} with {options:?}: {error}"))
}

fn lesson(name: &str, options: Value) -> Report {
    run(&format!("lesson-{name}"), &[], options)
}

/// An analysis of these rows of log values, with the columns of a sample sheet.
fn analysis(
    id: &str,
    rows: &[Vec<f64>],
    sheet: &[(&str, Vec<String>)],
    mut options: Value,
) -> Report {
    let samples = 0..rows[0].len();
    let mut matrix = samples.clone().fold("gene".to_owned(), |line, s| format!("{line},S{s}"));
    for (gene, row) in (1..).zip(rows) {
        matrix += &format!("\nG{gene},{}", texts(row).join(","));
    }
    let mut table = sheet.iter().fold("sample".to_owned(), |line, (name, _)| line + "," + name);
    for s in samples {
        table += &sheet.iter().fold(format!("\nS{s}"), |line, (_, cells)| line + "," + &cells[s]);
    }
    options["scale"] = json!("log");
    let files = [(Role::Expression, &matrix[..]), (Role::Samples, &table[..])];
    run(id, &files[..1 + usize::from(!sheet.is_empty())], options)
}

fn texts(numbers: &[f64]) -> Vec<String> {
    numbers.iter().map(f64::to_string).collect()
}

fn groups(samples: usize, is_treated: impl Fn(usize) -> bool) -> [(&'static str, Vec<String>); 1] {
    let name = |sample| if is_treated(sample) { "treated" } else { "control" }.into();
    [("group", (0..samples).map(name).collect())]
}

fn value<'a>(report: &'a Report, name: &str) -> &'a Value {
    &report.summary.iter().find(|value| value.name == name).expect(name).value
}

fn number(report: &Report, name: &str) -> f64 {
    value(report, name).as_f64().expect(name)
}

fn table<'a>(report: &'a Report, name: &str) -> &'a Table {
    report.tables.iter().find(|table| table.name == name).expect(name)
}

fn column(table: &Table, name: &str) -> Vec<f64> {
    (0..table.row_count()).map(|row| table.column(name).expect(name).number(row)).collect()
}

/// A column of an analysis's results, in the order of the genes.
fn by_gene(report: &Report, name: &str) -> Vec<f64> {
    let (results, genes) = (&report.tables[0], report.tables[0].column("gene").unwrap());
    let mut rows: Vec<(usize, f64)> = column(results, name).into_iter().enumerate().collect();
    rows.sort_by_key(|&(row, _)| genes.text(row)[1..].parse::<usize>().unwrap());
    rows.into_iter().map(|(_, value)| value).collect()
}

fn simulated(report: &Report) -> Vec<Vec<f64>> {
    let table = table(report, "simulated");
    let row = |row| table.columns[1..].iter().map(|column| column.values.number(row)).collect();
    (0..table.row_count()).map(row).collect()
}

fn over_seeds(name: &str, seeds: Range<u64>, options: Value) -> Vec<Report> {
    let with_seed = |seed| {
        let mut options = options.clone();
        options["seed"] = json!(seed);
        lesson(name, options)
    };
    seeds.map(with_seed).collect()
}

fn mean(reports: &[Report], name: &str) -> f64 {
    reports.iter().map(|report| number(report, name)).sum::<f64>() / reports.len() as f64
}

fn share(reports: &[Report], holds: impl Fn(&Report) -> bool) -> f64 {
    reports.iter().filter(|report| holds(report)).count() as f64 / reports.len() as f64
}

#[test]
fn a_lesson_follows_its_seed_and_not_the_number_of_threads() {
    assert_eq!(lessons().len(), 8);
    for Entry { about, options, needs_expression, .. } in lessons() {
        assert!(about.topic == Topic::Lessons && !needs_expression);
        assert_eq!(about.explanation.lines().count(), 2, "{}", about.id);
        assert!(options.iter().all(|spec| !spec.label.is_empty() && !spec.help.is_empty()));
        let on = |threads, seed: u64| {
            json!(support::on_threads(threads, || run(about.id, &[], json!({ "seed": seed }))))
        };
        let first = on(1, 7);
        assert!(first == on(3, 7), "{}", about.id);
        assert!(first["tables"] != on(3, 8)["tables"], "{}", about.id);
    }
}

#[test]
fn every_slider_works_at_both_ends_and_spans_the_figure_that_drags_it() {
    for Entry { about, options, .. } in lessons() {
        for end in 0..2 {
            let ends = options.iter().filter_map(|spec| match spec.kind {
                OptionKind::Number { min, max, .. } => Some((&spec.name, [min, max])),
                _ => None,
            });
            let settings =
                ends.clone().map(|(name, ends)| (name.clone(), json!(ends[end].unwrap())));
            let report = run(about.id, &[], Value::Object(settings.collect()));
            assert!(!report.headline.contains("NaN"), "{}", report.headline);
            for sized in &report.figures {
                draw(&sized.figure, &View::standalone(sized.size)).unwrap();
                let Body::Plot(plot) = &sized.figure.body else { continue };
                if let Some((_, ends)) = ends.clone().find(|(name, _)| **name == sized.figure.name)
                {
                    assert_eq!([plot.x.min, plot.x.max], ends);
                }
            }
        }
    }
}

#[test]
fn the_shape_is_hidden_until_a_guess_and_then_is_that_of_the_analysis() {
    let hidden = lesson("shape", json!({ "n": 30 }));
    assert!(hidden.summary.iter().all(|value| value.name == "samples"));
    let guessed = lesson("shape", json!({ "n": 30, "guess": "gamma" }));
    let gene = column(&guessed.tables[0], "value");
    assert_eq!(gene, column(&hidden.tables[0], "value"));
    assert_eq!(gene, column(&lesson("shape", json!({ "n": 50 })).tables[0], "value")[..30]);
    assert_eq!(value(&guessed, "guess"), "gamma");
    assert!(guessed.figures.iter().any(|sized| sized.figure.name == "qq"));
    let real = analysis("shapes", &[gene], &[], json!({}));
    assert_eq!(value(&guessed, "called"), real.tables[0].column("shape").unwrap().text(0));
}

#[test]
fn more_samples_tell_more_shapes_apart() {
    let [few, many] =
        [10, 60].map(|n| over_seeds("shape", 1..3, json!({ "n": n, "guess": "normal" })));
    assert!(mean(&many, "called_right") > mean(&few, "called_right") + 25.0);
}

#[test]
fn both_tests_of_the_outlier_are_those_of_the_analysis() {
    let report = lesson("outlier", json!({ "position": 13.3 }));
    let (rows, sheet) = (simulated(&report), groups(12, |sample| sample % 2 == 1));
    assert_eq!(rows[0][1], 13.3);
    for (method, name) in [("welch", "classical_p"), ("robust", "robust_p")] {
        let real = analysis("differential", &rows, &sheet, json!({ "method": method }));
        assert_relative(&[number(&report, name)], &by_gene(&real, "p_value")[..1], 1e-9);
    }
}

#[test]
fn an_outlier_on_either_side_defeats_the_classical_t_alone() {
    let finds = |position: f64| {
        let reports = over_seeds("outlier", 1..6, json!({ "position": position }));
        ["classical_p", "robust_p"].map(|name| share(&reports, |r| number(r, name) < 0.05))
    };
    assert_eq!(finds(8.5), [1.0, 1.0]);
    for [classical, robust] in [finds(1.0), finds(16.0)] {
        assert!(classical <= 0.2 && robust >= 0.8, "{classical} {robust}");
    }
}

#[test]
fn shuffled_labels_are_tested_as_by_the_analysis() {
    let report = lesson("shuffle", json!({ "shuffled": true }));
    let treated: Vec<&str> = value(&report, "treated").as_str().unwrap().split(' ').collect();
    let sheet = groups(20, |sample| treated.contains(&&*format!("S{}", sample + 1)));
    let real = analysis("differential", &simulated(&report), &sheet, json!({ "method": "limma" }));
    for name in ["p_value", "q_value"] {
        assert_relative(&column(&report.tables[0], name), &by_gene(&real, name), 1e-9);
    }
}

#[test]
fn shuffling_leaves_dozens_of_raw_hits_and_hardly_any_at_5_percent_fdr() {
    let shuffled = over_seeds("shuffle", 1..21, json!({ "shuffled": true }));
    // The genes that did differ now vary within the groups, so they pass less often than noise.
    assert!((36.0..50.0).contains(&mean(&shuffled, "raw_hits")));
    let noise = over_seeds("shuffle", 1..21, json!({ "shuffled": true, "changed": 0 }));
    assert_close(&[mean(&noise, "raw_hits")], &[50.0], 5.0);
    assert!(share(&shuffled, |report| number(report, "fdr_hits") == 0.0) >= 0.85);
    let real = over_seeds("shuffle", 1..21, json!({}));
    assert!(mean(&real, "raw_false") > 0.25 * mean(&real, "raw_hits"));
    assert!(mean(&real, "fdr_hits") > 50.0);
    assert!(mean(&real, "fdr_false") < 0.07 * mean(&real, "fdr_hits"));
}

#[test]
fn the_cut_and_its_correction_are_those_of_the_analysis() {
    let report = lesson("cut", json!({ "corrected": true }));
    let of = |name| column(&report.tables[0], name);
    let sheet = [("os_years", texts(&of("years"))), ("os_event", texts(&of("died")))];
    let real = |split| {
        let options = json!({ "genes": "G1", "split": split });
        analysis("kaplan-meier", &[of("expression")], &sheet, options)
    };
    assert_relative(&[number(&report, "p_value")], &[number(&real("median"), "p_chisq")], 1e-9);
    assert_relative(&[number(&report, "corrected_p")], &[number(&real("best"), "p_value")], 1e-9);

    // The first gene that a class sees has a cut to find, and the correction removes it.
    assert!(number(&report, "p_value") > 0.05 && number(&report, "smallest_p") < 0.05);
    assert!(number(&report, "corrected_p") > 0.05);
    assert_close(&[number(&report, "searched_hits")], &[40.0], 15.0);
    assert!(number(&report, "corrected_hits") <= 11.0);
}

#[test]
fn sets_are_permuted_as_by_the_analyses() {
    let report = lesson("sets", json!({ "correlation": 0.3, "size": 5 }));
    let set = |set: usize| {
        (0..5).fold(format!("SET{set:02}\t"), |line, at| format!("{line}\tG{}", 1 + set + 100 * at))
    };
    let sets = (0..100).map(set).collect::<Vec<_>>().join("\n");
    let mut matrix = Vec::new();
    table(&report, "simulated").write_csv(&Vec::from_iter(0..500), &mut matrix).unwrap();
    let sheet = (1..=20).map(|s| format!("\nS{s},{}", ["treated", "control"][s % 2]));
    let (matrix, sheet) = (String::from_utf8(matrix).unwrap(), sheet.collect::<String>());
    let sheet = format!("sample,group{sheet}");
    let files = [(Role::Expression, &matrix[..]), (Role::Samples, &sheet), (Role::Sets, &sets)];
    let options = json!({
        "scale": "log", "statistic": "gsea", "gene_score": "t", "permutations": 399, "min_size": 5
    });
    let sorted = |mut p_values: Vec<f64>| {
        p_values.sort_by(f64::total_cmp);
        p_values
    };
    let real = sorted(column(&run("gene-sets", &files, options).tables[0], "p_value"));
    assert_close(&sorted(column(&report.tables[0], "samples_p_value")), &real, 1e-12);
}

#[test]
fn correlation_misleads_only_the_permutation_of_genes() {
    let [free, correlated] =
        [0.0, 0.3].map(|r| over_seeds("sets", 1..3, json!({ "correlation": r, "size": 10 })));
    assert!(mean(&free, "by_genes") < 10.0 && mean(&free, "by_samples") < 10.0);
    assert!(mean(&correlated, "by_genes") > 20.0 && mean(&correlated, "by_samples") < 10.0);
}

#[test]
fn pca_and_pursuit_pick_the_peaks_of_their_curves_and_only_pursuit_finds_the_group() {
    for seed in 1..6 {
        let at = |angle: f64| {
            lesson("projection", json!({ "seed": seed, "revealed": true, "angle": angle.round() }))
        };
        let report = at(0.0);
        let genes = ["gene_1", "gene_2"].map(|name| column(&report.tables[0], name));
        let [pca, pursuit] = ["pca", "pursuit"].map(|name| number(&report, name));
        let real = analysis("pca", &genes, &[], json!({}));
        assert_close(
            &[number(&at(pca), "variance")],
            &[number(&real, "variance_explained_1")],
            1e-3,
        );
        let real =
            analysis("projection", &genes, &[], json!({ "permutations": 19, "resamples": 10 }));
        assert_close(&[number(&at(pursuit), "skewness")], &[number(&real, "index")], 1e-2);

        let gap = |degrees: f64| {
            let (sin, cos) = degrees.to_radians().sin_cos();
            let sum =
                |samples: Range<usize>| samples.map(|s| cos * genes[0][s] + sin * genes[1][s]);
            (sum(0..30).sum::<f64>() / 30.0 - sum(30..200).sum::<f64>() / 170.0).abs()
        };
        assert!(gap(pursuit) > 2.0 && gap(pca) < 1.2, "{} {}", gap(pursuit), gap(pca));
    }
}

#[test]
fn pursuit_of_noise_is_that_of_the_analysis_and_does_not_carry_over() {
    let report = lesson("noise", json!({ "genes": 5, "tested": true }));
    let options = json!({ "permutations": 99, "resamples": 10, "dimensions": 5, "components": 1 });
    let real = analysis("projection", &simulated(&report), &[], options);
    assert_relative(&[number(&report, "skewness")], &[number(&real, "index")], 1e-6);
    assert_eq!(number(&report, "p_value"), number(&real, "p_value"));

    let [few, many] = [2, 15].map(|genes| over_seeds("noise", 1..11, json!({ "genes": genes })));
    assert!(mean(&few, "skewness") < 0.7 && mean(&many, "skewness") > 2.0);
    assert!(mean(&many, "new_skewness").abs() < 0.3);
}

#[test]
fn the_window_is_tested_as_by_the_statistics_of_the_analysis() {
    let report = lesson("window", json!({ "window": 100 }));
    let values = support::matrix(&simulated(&report)).transposed().unwrap();
    let windows = Windows::new(&column(table(&report, "times"), "years"), 100);
    let (flips, job) = (Arrangements::flips(120, 199), support::job());
    let test = RankedTest::new(&values, &windows, Hypothesis::CaseControl, false, &flips, &job);
    let global = test.unwrap().adjusted.p_value();
    assert_eq!(number(&report, "global_p"), global);
    assert_eq!(
        column(&report.tables[0], "adjusted_p_value").into_iter().fold(1.0, f64::min),
        global
    );
}

#[test]
fn a_narrow_window_misses_the_change_and_a_wide_one_misplaces_it() {
    let p_value = |time: f64, window: usize| {
        number(&lesson("window", json!({ "time": time, "window": window })), "p_value")
    };
    assert!(p_value(2.5, 24) < 0.05 && p_value(2.5, 6) > 0.05);
    // Nothing changes from four years on.
    assert!(p_value(4.5, 24) > 0.05 && p_value(4.5, 100) < 0.05);
}
