//! What a report holds, and what it must not.

use ogive::analysis::registry;
use ogive::data::{Column, Notice, NumberStyle, RowKind, Table};
use ogive::project::report::png_for_print;
use serde_json::{Value, json};

use super::cohort::{Cohort, OUTLIER, legible, opened};

/// Every analysis, and the options that put a column of patients into figures and notices.
fn all_runs(cohort: &Cohort) -> Vec<(&'static str, Value)> {
    let usual = registry().iter().map(|entry| (entry.about.id, cohort.quick_options(entry)));
    let telling = [
        ("pca", json!({ "color": "trial_no" })),
        ("heatmap", json!({ "annotate": ["trial_no"], "genes": [cohort.list_name()] })),
        ("differential", json!({ "pair": "trial_no", "exclude": [cohort.samples[3]] })),
        ("differential", json!({ "group": "group", "covariates": ["age"] })),
        (
            "pair-differences",
            json!({ "pair": "trial_no", "role": "group", "exclude": [cohort.samples[3]] }),
        ),
        ("prepare", json!({ "combat": "trial_no" })),
    ];
    usual.chain(telling).collect()
}

#[test]
fn no_analysis_shows_a_sample_or_patient_id_unless_asked() {
    let long_numbers = Cohort::new(|s| format!("7391827{s:02}"), |p| format!("7391827{p:03}"));
    for (cohort, mark) in [(Cohort::distinctive(), "qz"), (long_numbers, "7391827")] {
        let mut naming = 0;
        for (analysis, options) in all_runs(&cohort) {
            let run = cohort.run(analysis, &options).unwrap_or_else(|e| panic!("{analysis}: {e}"));
            // An axis or a colour bar would group the digits.
            let text = |with_ids| legible(&run.html(with_ids)).to_lowercase().replace(',', "");
            assert_eq!(text(false).lines().find(|line| line.contains(mark)), None, "{analysis}");
            naming += usize::from(text(true).contains(mark));
        }
        assert!(naming >= registry().len());
    }
}

#[test]
fn samples_that_are_numbered_from_one_are_hidden_and_counts_are_not() {
    let numbered = Cohort::new(|sample| (sample + 1).to_string(), |p| format!("Qzp{p}"));
    let quality = numbered.run("quality", &json!({})).unwrap();
    assert!(quality.html(true).contains(&format!("40 samples stands out: {}.", OUTLIER + 1)));
    assert!(quality.html(false).contains("One of the 40 samples stands out: [id]."));

    // If no id is left, a report cannot depend on what the samples are called.
    let named = Cohort::distinctive();
    for analysis in ["prepare", "quality", "pca", "heatmap", "shapes", "differential"] {
        let [a, b] = [&numbered, &named].map(|cohort| {
            let options = json!({ "exclude": [cohort.samples[3]] });
            legible(&cohort.run(analysis, &options).unwrap().html(false))
        });
        assert_eq!(a.lines().zip(b.lines()).find(|(a, b)| a != b), None, "{analysis}");
    }
}

#[test]
fn a_plain_id_is_hidden_where_it_stands_as_a_name() {
    let cohort = Cohort::new(|sample| (sample + 1).to_string(), |p| format!("Qzp{p}"));
    let mut run = cohort.run("prepare", &json!({})).unwrap();
    for (sentence, expected) in [
        ("3 samples stand out: 3, 17 and 40.", "3 samples stand out: [id], [id] and [id]."),
        ("Patient 7 has 2 samples.", "Patient [id] has 2 samples."),
        ("Samples 7 and 8 are alike.", "Samples [id] and [id] are alike."),
        ("Its sample median: 7.25, in 1,020 genes.", "Its sample median: 7.25, in 1,020 genes."),
        ("Über Qzp1, not Qzp100.", "Über [id], not Qzp100."),
    ] {
        run.report.headline = sentence.into();
        assert!(run.html(false).contains(&format!(">{expected}<")), "{sentence}");
    }
}

#[test]
fn the_reason_for_an_exclusion_stays_text_and_loses_its_ids() {
    let options = json!({ "exclude": "Qzx-3-k", "exclusion_reason": "Qzx-3-k <u>failed" });
    let run = Cohort::distinctive().run("prepare", &options).unwrap();
    assert!(run.html(true).contains("(reason: Qzx-3-k &lt;u&gt;failed)"));
    let hidden = run.html(false);
    assert!(hidden.contains("(reason: [id] &lt;u&gt;failed)"));
    assert!(!hidden.contains("Qzx-3-k") && !hidden.contains("<u>"));
}

#[test]
fn the_samples_of_a_second_cohort_are_hidden_too() {
    let mut run = Cohort::distinctive().run("shapes", &json!({})).unwrap();
    let scored = vec![Column::samples(["Other-1".to_owned()])];
    run.report.tables.push(Table::new("second", "Second cohort", RowKind::Samples, scored));
    run.report.headline = "The highest risk is that of Other-1.".into();
    run.report.notices.push(Notice::warning("Second cohort: 1 has no reads.").listing(["Other-2"]));
    assert!(run.html(true).contains("Other-2"));
    assert!(!run.html(false).contains("Other-"));
}

#[test]
fn a_report_has_the_result_its_settings_and_the_strongest_rows() {
    let options =
        json!({ "seed": "7", "fdr": "0.050", "reference": "treated", "exclude": "Qzx-3-k" });
    let run = Cohort::distinctive().run("differential", &options).unwrap();
    let (text, images) = opened(&run.html(false));
    let report = &run.report;
    assert_eq!(images.len(), report.figures.len());
    assert!(images.iter().all(|svg| svg.starts_with("<svg") && svg.contains("<text")));

    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")];
    let plain = entities.iter().fold(text.clone(), |text, (from, to)| text.replace(from, to));
    let captions = report.figures.iter().map(|sized| &sized.figure.caption);
    let notices = report.notices.iter().chain(&report.preparation).map(|notice| &notice.text);
    let tiles = report.summary.iter().filter_map(|value| Some(&value.shown.as_ref()?.1));
    let sentences = captions.chain(notices).chain(tiles).chain(&report.methods);
    let fixed = [&report.headline, env!("CARGO_PKG_VERSION"), "Not shown: 80 more genes"];
    for words in sentences.map(String::as_str).chain(report.references.clone()).chain(fixed) {
        assert!(plain.contains(words), "{words}");
    }

    let settings = text.split("<dl class=\"settings\">").nth(1).unwrap();
    let values = settings.split("<dd>").skip(1).map(|rest| rest.split('<').next().unwrap());
    let mut values: Vec<&str> = values.collect();
    values.sort_unstable();
    assert_eq!(values.len(), 4, "the scale, and three of the options: {values:?}");
    assert_eq!([values[0], values[1], values[3]], ["1 sample", "7", "treated"]);

    let table = &report.tables[0];
    let p_value = |row: &usize| table.column("p_value").unwrap().number(*row);
    let mut rows: Vec<usize> = (0..table.row_count()).collect();
    rows.sort_by(|a, b| p_value(a).total_cmp(&p_value(b)));
    let shown = text.split("<tr><td class=\"text\">").skip(1).map(|r| r.split('<').next().unwrap());
    let expected = rows.iter().map(|&row| table.columns[0].values.text(row));
    assert_eq!(Vec::from_iter(shown.take(20)), Vec::from_iter(expected.take(20)));
}

#[test]
fn names_stay_text_and_nothing_is_run_or_fetched() {
    let mut cohort = Cohort::new(|s| format!("<script>{s}"), |p| p.to_string());
    cohort.matrix = cohort.matrix.replace("G40,", "\"=<u a=\"\"b\"\">&\",");
    cohort.sheet = cohort.sheet.replace("treated", "<iframe>");
    for analysis in ["differential", "heatmap", "quality"] {
        let options =
            if analysis == "differential" { json!({ "group": "group" }) } else { json!({}) };
        let html = cohort.run(analysis, &options).unwrap().html(true);
        let text = legible(&html);
        assert!(text.contains("&lt;script&gt;"), "{analysis}");
        assert!(["<script", "<iframe", "<u "].iter().all(|tag| !text.contains(tag)), "{analysis}");
        assert!(
            analysis != "differential" || text.contains(">=&lt;u a=&quot;b&quot;&gt;&amp;</td>")
        );
        assert!(html.contains("Content-Security-Policy\" content=\"default-src 'none';"));
        assert_eq!(html.matches("src=\"").count(), html.matches("src=\"data:").count());
        assert!(!html.contains("href=") && !html.contains("url("));
    }
}

#[test]
fn a_result_that_comes_back_from_the_page_gives_the_same_report() {
    let run = Cohort::distinctive().run("quality", &json!({ "exclude": ["Qzx-3-k"] })).unwrap();
    let mut sent = json!(run.report);
    let all = |list: &Value, change: fn(&Value) -> Option<Value>| -> Value {
        list.as_array().unwrap().iter().filter_map(change).collect()
    };
    sent["tiles"] = all(&sent["summary"], |value| Some(value["shown"].as_array()?.clone().into()));
    sent["tables"] = all(&sent["tables"], |table| {
        Some(json!({ "table": table, "columns": table["columns"].as_array()?.len() }))
    });
    sent["analysis"] = "quality".into();
    sent["options"] = json!(run.options).to_string().into();
    assert!(run.html_of(serde_json::from_value(sent).unwrap(), true) == run.html(true));
}

#[test]
fn a_png_records_300_dots_an_inch() {
    let mut file = Vec::new();
    png_for_print(&[1, 2, 3, 255, 4, 5, 6, 255], 2, 1, &mut file).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let density = reader.info().pixel_dims.unwrap();
    assert_eq!(density.unit, png::Unit::Meter);
    assert_eq!(
        [density.xppu, density.yppu].map(|dots| (f64::from(dots) * 0.0254).round()),
        [300.0; 2]
    );
    let mut pixels = [0; 6];
    reader.next_frame(&mut pixels).unwrap();
    assert_eq!(pixels, [1, 2, 3, 4, 5, 6]);
    assert!(png_for_print(&[0; 4], 2, 1, &mut Vec::new()).is_err());
}

#[test]
fn numbers_are_rounded_as_in_the_page() {
    use NumberStyle::{Decimal, Integer, PValue, Share};
    let mut run = Cohort::distinctive().run("prepare", &json!({})).unwrap();
    run.report.figures.clear();
    for (value, style, expected) in [
        (f64::NAN, Decimal, "–"),
        (f64::NEG_INFINITY, Decimal, "−∞"),
        (-1234.5, Decimal, "−1,235"),
        (2.125, Decimal, "2.13"),
        (0.000_123_4, Decimal, "1.23e−4"),
        (2.5e12, Decimal, "2.50e+12"),
        (16218.0, Integer, "16,218"),
        (0.592, Share, "59.2%"),
        (0.0, PValue, "&lt;1e−300"),
        (3.21e-8, PValue, "3.2e−8"),
        (0.004_56, PValue, "0.0046"),
        (0.0625, PValue, "0.063"),
    ] {
        let columns = vec![Column::numbers("n", "N", style, [value])];
        run.report.tables = vec![Table::new("results", "One", RowKind::Other, columns)];
        assert!(run.html(true).contains(&format!(">{expected}</td>")), "{expected}");
    }
}
