//! The flags for reports and workbooks.

use std::fs;
use std::process::Command;

use calamine::{Reader, Xlsx, open_workbook};
use tempfile::TempDir;

use super::cohort::{Cohort, legible};

#[test]
fn an_analysis_and_its_saved_project_write_the_same_report() {
    let (folder, cohort) = (TempDir::new().unwrap(), Cohort::distinctive());
    let path = |name: &str| folder.path().join(name);
    fs::write(path("m.csv"), &cohort.matrix).unwrap();
    let ogive = |words: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ogive"));
        command.current_dir(&folder).args(words.split(' ')).output().unwrap().status.code()
    };
    let read = |name: &str| fs::read_to_string(path(name)).unwrap();

    let pca = "pca --expression m.csv --scale log --exclude Qzx-3-k";
    assert_eq!(ogive(&format!("{pca} --out a --report a.html --xlsx --save p.ogive")), Some(0));
    assert_eq!(ogive("run p.ogive --out b --report b/r.html --xlsx"), Some(0));
    assert_eq!(ogive("run p.ogive --out c --report c.html --sample-ids"), Some(0));
    assert!(read("a.html") == read("b/r.html"));
    assert!(!legible(&read("a.html")).contains("Qzx") && read("c.html").contains("Qzx-3-k"));

    assert!(path("b/results.xlsx").exists() && !path("c/results.xlsx").exists());
    let mut workbook: Xlsx<_> = open_workbook(path("a/results.xlsx")).unwrap();
    let sheets = workbook.worksheets();
    assert!(sheets.len() > 1 && sheets[0].0 == "results");
    for (name, cells) in sheets {
        assert_eq!(cells.height(), read(&format!("a/{name}.csv")).lines().count());
    }

    assert_eq!(ogive(&format!("{pca} --out d --report m.csv")), Some(2));
    assert_eq!(ogive(&format!("{pca} --out d --sample-ids")), Some(2));
    assert!(read("m.csv") == cohort.matrix && !path("d").exists());
}
