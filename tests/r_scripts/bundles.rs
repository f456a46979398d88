//! What can be checked without R.

use std::fs;
use std::io::{Cursor, Read};

use ogive::data::Scale;
use ogive::engine::{Engine, Inputs};
use ogive::import::{Limits, Role, Source};
use ogive::job::Unwatched;
use serde_json::json;

use crate::cohort::Cohort;
use crate::support::{dataset, job, matrix, options, run};

/// A script without its strings, by R's rules for quotes, escapes and comments.
fn outside_strings(script: &str) -> String {
    let (mut rest, mut letters) = (String::new(), script.chars());
    while let Some(letter) = letters.next() {
        rest.push(letter);
        match letter {
            '#' => rest.extend(letters.by_ref().take_while(|&letter| letter != '\n')),
            '"' => {
                while let Some(letter) = letters.next().filter(|&letter| letter != '"') {
                    assert_ne!(letter, '\n', "a string runs over its line");
                    if letter == '\\' {
                        letters.next();
                    }
                }
            }
            _ => {}
        }
    }
    rest
}

#[test]
fn names_enter_a_script_only_as_escaped_strings() {
    let cohort = Cohort::new();
    cohort.run(
        "cox-model logs --time months --event status --genes=$4,$5,$6 --covariates=$0,$3",
        "a",
    );
    let script = fs::read_to_string(cohort.path("a/r/script.R")).unwrap();
    for literal in [
        r#"sheet[["arm\"]]); stop(\"run\") #"]]"#,
        r#""'=control\\""#,
        r#""<b>tr\u{00e9}at'd</b> `x` \U{0001f9ec}""#,
        r#"sheet[["'+age \"years\""]]"#,
        r#"x["'=SUM(A1)", ]"#,
        r#"x["\"); quit(status = 9) #\\", ]"#,
        r#"x["NA `g`", ]"#,
    ] {
        assert!(script.contains(literal), "{literal} is not in {script}");
    }
    assert!(script.is_ascii());
    let code = outside_strings(&script);
    for word in ["stop(", "control", "<b>", "years", "SUM", "quit", "`g`"] {
        assert!(!code.contains(word), "{word} is code or comment in {script}");
    }
    assert!(
        fs::read_to_string(cohort.path("a/r/expression.csv")).unwrap().contains("\n'=SUM(A1),")
    );
}

/// Import turns these into spaces, so they are put into the data directly.
#[test]
fn line_breaks_and_control_characters_are_escaped() {
    let genes = ["a\nb", "c\r\nd", "e\tf\u{202e}"].map(String::from);
    let rows = [vec![1.0, 2.0, 4.0], vec![3.0, 1.0, 2.0], vec![5.0, 9.0, 6.0]];
    let mut data = dataset(matrix(&rows), Scale::Log);
    data.expression.as_mut().unwrap().genes = genes.to_vec().into();
    let output = run("heatmap", &data, json!({"genes": genes})).unwrap();
    let script =
        output.r_script.as_ref().unwrap()(&output.tables, &output.summary, &job()).unwrap().script;
    for literal in [r#""a\nb""#, r#""c\nd""#, r#""e\u{0009}f\u{202e}""#] {
        assert!(script.contains(literal), "{literal} is not in {script}");
    }
}

#[test]
fn a_method_that_r_lacks_gets_its_results_and_a_reason() {
    let cohort = Cohort::new();
    for (command, reason) in [
        ("differential logs --group=$0 --method robust", "no standard R package"),
        ("gsva gaps --sets sets.gmt", "takes no missing values"),
    ] {
        assert!(cohort.run(command, "a").contains(reason));
        assert!(cohort.path("a/results.csv").exists() && !cohort.path("a/r").exists());
    }
}

#[test]
fn the_zip_holds_the_same_files_whether_or_not_the_run_is_remembered() {
    let cohort = Cohort::new();
    cohort.run("pca counts", "a");
    let path = cohort.path("counts.csv");
    let source = Source {
        name: "counts.csv".into(),
        size: fs::metadata(&path).unwrap().len(),
        role: Some(Role::Expression),
        open: Box::new(|| Ok(Box::new(fs::File::open(&path)?))),
    };
    let inputs =
        Inputs { id: 0, sources: vec![source], choices: Default::default(), attached: vec![] };
    let (mut engine, options) = (Engine::new(Limits::BROWSER), options(json!({"scale": "counts"})));
    let mut zips = [Vec::new(), Vec::new()];
    for zip in &mut zips {
        engine.r_bundle(&inputs, "pca", &options, &Unwatched).unwrap().write_zip(zip).unwrap();
    }
    assert_eq!(zips[0], zips[1]);
    assert!(engine.run(&inputs, "pca", &options, &Unwatched).unwrap().has_r_script);
    assert!(!engine.run(&inputs, "projection", &options, &Unwatched).unwrap().has_r_script);

    let mut archive = zip::ZipArchive::new(Cursor::new(&zips[0])).unwrap();
    assert_eq!(archive.len(), fs::read_dir(cohort.path("a/r")).unwrap().count());
    for name in ["script.R", "expression.csv", "ogive-results.csv"] {
        let mut text = String::new();
        archive.by_name(name).unwrap().read_to_string(&mut text).unwrap();
        assert_eq!(text, fs::read_to_string(cohort.path("a/r").join(name)).unwrap());
    }
}
