//! Runs the scripts in R, and holds them to the tolerances in `docs/r-scripts.md`.

use std::process::Command;

use crate::cohort::Cohort;

const EXACT: f64 = 1e-6;

#[derive(serde::Deserialize, Debug)]
struct Difference {
    column: String,
    difference: f64,
    /// "NA" for a constant column.
    correlation: String,
    missing_on_one_side: usize,
}

fn check(commands: &[&str], agrees: impl Fn(&Difference) -> bool) {
    let (cohort, mut failures) = (Cohort::new(), Vec::new());
    for (command, out) in commands.iter().zip(0..) {
        cohort.run(command, &out.to_string());
        let folder = cohort.path(&format!("{out}/r"));
        let run = Command::new("Rscript").arg("script.R").current_dir(&folder).output().unwrap();
        if !run.status.success() {
            failures.push(format!("{command}: {}", String::from_utf8_lossy(&run.stderr)));
            continue;
        }
        let printed = String::from_utf8_lossy(&run.stdout);
        println!("{command}\n    {}", printed.lines().last().unwrap());
        assert!(folder.join("r-results.csv").exists());
        let mut file = csv::Reader::from_path(folder.join("differences.csv")).unwrap();
        let columns: Vec<Difference> = file.deserialize().map(Result::unwrap).collect();
        assert!(!columns.is_empty());
        let apart = columns.iter().filter(|c| c.missing_on_one_side > 0 || !agrees(c));
        failures.extend(apart.map(|column| format!("{command}: {column:?}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn within(tolerance: f64) -> impl Fn(&Difference) -> bool {
    move |column| column.difference <= tolerance
}

#[test]
#[ignore = "needs R"]
fn preparation_and_exploration() {
    let commands = [
        "prepare counts",
        "prepare counts --normalize quantile --filter none",
        "prepare linear",
        "prepare linear --log-offset 0.5 --normalize quantile",
        "quality counts",
        "quality gaps",
        "box-cox logs",
        "box-cox gaps",
        "network logs --min-score 0.4",
        "pca counts --top 50",
        "pca gaps --standardize",
        "heatmap logs",
        "heatmap gaps --genes=$4,$5,$6,$7,g30 --distance euclidean --linkage ward --order-by stage",
        "correlate counts --with=$3",
        "correlate gaps --with=$3 --method pearson",
    ];
    check(&commands, within(EXACT));
}

#[test]
#[ignore = "needs R"]
fn combat() {
    check(
        &["prepare counts --combat batch --group=$0", "prepare gaps --combat batch"],
        within(1e-4),
    );
}

#[test]
#[ignore = "needs R"]
fn shapes() {
    check(&["shapes logs", "shapes gaps --rule paper"], |column| {
        column.difference <= if column.column == "bimodality_index" { 0.01 } else { EXACT }
    });
}

#[test]
#[ignore = "needs R"]
fn linear_models_and_classical_tests() {
    let commands = [
        "differential counts --group=$0 --reference=$1 --covariates=$3 --batch batch",
        "differential counts --group=$0 --pair pair --normalize quantile",
        "differential counts --group stage --contrast III-(I+II)/2 --covariates=$0",
        "differential counts --group stage --combat batch",
        "differential counts-gaps --group=$0 --covariates=$3",
        "differential counts-gaps --group=$0 --pair pair --normalize quantile",
        "differential linear --group stage --reference III --compare I --batch batch,plate",
        "differential gaps --trend=$3 --group=$0",
        "differential gaps --group=$0 --pair pair --method student",
        "differential gaps --group stage --method student",
        "differential gaps --group stage --compare II --method welch",
        "differential counts --group=$0 --method wilcoxon",
        "differential gaps --group=$0 --pair pair --method wilcoxon",
    ];
    check(&commands, within(EXACT));
}

#[test]
#[ignore = "needs R"]
fn edger() {
    let commands = [
        "differential counts --group=$0 --covariates=$3 --method edger",
        "differential counts --group stage --method edger",
        "differential counts --group stage --compare III --method edger-exact",
    ];
    check(&commands, within(1e-3));
}

#[test]
#[ignore = "needs R"]
fn samseq() {
    let commands = [
        "differential counts --group=$0 --method samseq",
        "differential counts --group=$0 --pair pair --method samseq",
        "differential counts --group stage --method samseq",
        "differential counts-gaps --group=$0 --method samseq",
    ];
    check(&commands, |column| {
        column.column == "q_value" || column.correlation.parse::<f64>().unwrap() > 0.95
    });
}

#[test]
#[ignore = "needs R"]
fn gene_sets() {
    let commands = [
        "gene-sets counts --sets sets.gmt --group=$0 --statistic camera --covariates=$3",
        "gene-sets counts --sets sets.gmt --group=$0 --statistic camera --filter none",
        "gene-sets gaps --sets sets.gmt --group=$0 --statistic camera",
        "gene-sets logs --sets sets.gmt --group=$0 --statistic camera --estimate-correlation",
        "gene-sets counts --sets sets.gmt --group=$0 --pair pair --permutations 99",
        "gene-sets logs --sets sets.gmt --group=$0 --gene-score t --permutations 99",
        "gene-sets logs --sets sets.gmt --group=$0 --statistic mean --basis catalogue --permutations 99",
        "gene-sets logs --sets sets.gmt --group=$0 --statistic absmean --permutations 99",
        "gene-sets counts-gaps --sets sets.gmt --group=$0 --statistic camera",
        "gene-sets gaps --sets sets.gmt --group=$0 --gene-score t --permutations 99",
        "gene-sets gaps --sets sets.gmt --group=$0 --pair pair --permutations 99",
        "over-representation logs --sets sets.gmt --genes=$4,$7,g4,g5,g6,g8,g19,g70",
    ];
    check(&commands, within(EXACT));
}

#[test]
#[ignore = "needs R"]
fn gsva() {
    check(&["gsva counts --sets sets.gmt"], within(0.01));
}

#[test]
#[ignore = "needs R"]
fn mixture() {
    let commands = [
        "mixture counts",
        "mixture gaps --dimensions 3",
        "mixture gaps --genes=$4,$5,$6",
        "mixture logs --genes=$4",
        "mixture logs --genes=g40,g41",
        "mixture logs --dimensions 1",
    ];
    check(&commands, |column| {
        column.difference <= if column.column == "probability" { 1e-3 } else { EXACT }
    });
}

#[test]
#[ignore = "needs R"]
fn skew_t() {
    let commands = [
        "skew-t counts",
        "skew-t gaps --dimensions 3",
        "skew-t gaps --genes=$4,$5,$6 --family skew-normal",
        "skew-t logs --genes=$4",
    ];
    check(&commands, within(EXACT));
}

#[test]
#[ignore = "needs R"]
fn survival() {
    let commands = [
        "markers gaps",
        "markers counts --split median",
        "markers linear --split symmetric",
        "markers logs --split best",
        "kaplan-meier logs",
        "kaplan-meier logs --column=$0",
        "kaplan-meier logs --column stage --reference III",
        "kaplan-meier logs --column=$3 --split tertiles",
        "kaplan-meier counts --genes=$4",
        "kaplan-meier gaps --genes=$4,$5 --down-genes=$6 --split symmetric",
        "cox gaps",
        "cox counts --covariates=$3,stage --stratum=$0",
        "cox-model gaps --genes=$4,$5,$6 --covariates=$3,stage --stratum=$0",
    ];
    let commands = commands.map(|command| format!("{command} --time months --event status"));
    check(&commands.each_ref().map(String::as_str), within(EXACT));
}
