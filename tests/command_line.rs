//! The `ogive` command, run as a user runs it.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data/breast-gse3143/expression.csv.gz");

fn ogive(folder: &Path, words: &str) -> Output {
    let words = words.split(' ').map(|word| if word == "EXAMPLE" { EXAMPLE } else { word });
    Command::new(env!("CARGO_BIN_EXE_ogive")).current_dir(folder).args(words).output().unwrap()
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn shapes_writes_its_table_summary_methods_and_figures() {
    let folder = folder_with(&[]);
    let run =
        ogive(folder.path(), "shapes --expression EXAMPLE --rule paper --detail esr1 --out a");
    assert!(run.status.success(), "{run:?}");

    let results = read(&folder, "a/results.csv");
    let header: Vec<&str> = results.lines().next().unwrap().split(',').collect();
    let promised = "gene shape bimodality_index p_normal p_lognormal p_cauchy p_gamma p_pareto";
    assert!(promised.split(' ').all(|name| header.contains(&name)), "{header:?}");
    assert!(results.contains("\nGSTT1,bimodal,"));
    assert!(
        serde_json::from_str::<serde_json::Value>(&read(&folder, "a/summary.json"))
            .unwrap()
            .is_object()
    );
    assert!(read(&folder, "a/methods.md").contains("Shapiro"));
    for figures in ["a/figures", "a/genes/esr1/figures"] {
        assert!(fs::read_dir(folder.path().join(figures)).unwrap().count() >= 2);
    }

    ogive(folder.path(), "shapes --expression EXAMPLE --rule paper --threads 1 --out b");
    assert!(results == read(&folder, "b/results.csv"));
}

#[test]
fn numbers_keep_every_digit_and_names_stay_text() {
    let matrix = "gene,=a,-1,c\n@SUM(1),0.1234567890123456,NA,1e-300\n\"x,\"\"y\",-2.5,3,4\n";
    let folder = folder_with(&[("m.csv", matrix)]);
    ogive(folder.path(), "prepare --expression m.csv --scale log --out out");
    let expected =
        "gene,'=a,-1,c\n'@SUM(1),0.1234567890123456,NA,1e-300\n\"x,\"\"y\",-2.5,3.0,4.0\n";
    assert_eq!(read(&folder, "out/results.csv"), expected);
}

#[test]
fn bad_input_gives_status_2_one_message_and_no_files() {
    let folder = folder_with(&[("ragged.csv", "gene,a,b\ng1,1,2\ng2,1,2,3\ng3,4,5\n")]);
    for (words, cause) in [
        ("shapes --expression ragged.csv", "ine 3"),
        ("shapes --expression absent.csv", "absent.csv cannot be read"),
        ("shapes --expression EXAMPLE --rule best", "parsimonious or paper"),
        ("shapes --expression EXAMPLE --seed -1", "a whole number from 0"),
        ("shapes --expression EXAMPLE --combat plate", "needs a sample sheet"),
        ("shape --expression EXAMPLE", "no analysis \"shape\""),
    ] {
        let run = ogive(folder.path(), &format!("{words} --out out"));
        let message = String::from_utf8(run.stderr).unwrap();
        assert_eq!((run.status.code(), message.lines().count()), (Some(2), 1), "{message}");
        assert!(message.contains(cause), "{message}");
        assert!(!folder.path().join("out").exists());
    }
}

#[test]
fn a_result_never_replaces_an_input() {
    let matrix = "gene,a,b,c\ng1,1.5,2,3\ng2,4,5,6\n";
    let folder = folder_with(&[("results.csv", matrix)]);
    let run = ogive(folder.path(), "prepare --expression results.csv --scale linear --out .");
    assert_eq!(run.status.code(), Some(2));
    assert_eq!(read(&folder, "results.csv"), matrix);
}

#[test]
fn a_saved_run_gives_the_same_again_and_runs_on_another_cohort() {
    let folder = folder_with(&[("m.csv", "gene,a,b,c\ng1,1,3,7\ng2,15,31,63\n")]);
    let run = |words: &str| ogive(folder.path(), words);
    run(
        "prepare --expression m.csv --scale linear --log-offset 1 --exclude b --save with.ogive --with-data --out a",
    );
    run(
        "prepare --expression m.csv --scale linear --log-offset 1 --exclude b --save without.ogive --out a",
    );
    assert!(run("run without.ogive --out b").status.success());
    assert_eq!(read(&folder, "b/results.csv"), "gene,a,c\ng1,1.0,3.0\ng2,4.0,6.0\n");

    fs::remove_file(folder.path().join("m.csv")).unwrap();
    run("run with.ogive --out c");
    assert_eq!(read(&folder, "c/results.csv"), read(&folder, "a/results.csv"));
    let refused = run("run without.ogive --out d");
    assert_eq!(refused.status.code(), Some(2));
    assert!(String::from_utf8(refused.stderr).unwrap().contains("m.csv cannot be read"));

    fs::create_dir(folder.path().join("other")).unwrap();
    fs::write(folder.path().join("other/m.csv"), "gene,a,b,c\ng9,3,3,3\n").unwrap();
    run("run with.ogive --data other --out e");
    assert_eq!(read(&folder, "e/results.csv"), "gene,a,c\ng9,2.0,2.0\n");
}
