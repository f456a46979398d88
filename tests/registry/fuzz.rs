//! Odd options, and damage to the texts and files that options hold, give a result or a reason.

use ogive::analysis::{Entry, OptionKind, OptionSpec, Topic, analyses_and_lessons, find};
use ogive::data::option::Names;
use ogive::engine::catalog;
use ogive::job::{Random, Unwatched};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use super::cohort::{Cohort, cohort, quick_options};
use crate::support::fuzz::{mutate_text, try_cases};
use crate::support::options;

/// Options whose largest values are valid, and too slow to try.
const EFFORTS: [&str; 8] = [
    "permutations",
    "repeats",
    "resamples",
    "trees",
    "simulate",
    "gene_count",
    "group_size",
    "sizes",
];
const COLUMNS: [&str; 9] =
    ["group", "age", "os_months", "os_status", "pair", "stage", "same", "sparse", "sample"];
const WORDS: [&str; 9] =
    ["treated", "control", "A", "C", "dead", "SET0", "1", "2", "(A + B)/2 - C"];
const CONTRASTS: [&str; 3] = ["(A + B)/2 - C", "2*A - B - C", "-(A - (B*0.5 + .5*C))"];
const FILES: [(&str, &str); 7] = [
    (
        "links.tsv",
        "#node1\tnode2\tcombined_score\nG0\tG1\t0.9\nG1\tG2\t0.4\nG2\tG0\t700\nG3\tG3\t1\n",
    ),
    (
        "links.csv",
        "geneSymbol,diseaseName,score\nG0,\"Flu, mild\",0.3\nG1,\"Flu, mild\",-1\nG2,Gout,\n",
    ),
    ("links.sif", "G0\tpp\tG1\nG1\tpd\tG2\nG4\tpp\tG5\n"),
    ("probes.csv", "id,symbol\nG0,TP53\nG1,MYC /// EGFR\nG2,7157\nG3,\nG4,CDK1\nG5,CCNB1\n"),
    ("genes.txt", "G0\nG1, g2\nG3\nG16\nnone\n"),
    ("ranks.rnk", "G0\t3\nG1\t2\nG2\tInf\nG20\t0\nG21\t-1\nG22\t-1\nG23\t-4\n"),
    ("own.gmt", "UP\tna\tG0\tG1\tG2\nDOWN\t\tG20\tG21\tG22\tG23\n"),
];

/// With columns of every awkward kind, and the text of `changed` in place of that file's own.
fn study(is_counts: bool, changed: Option<(&str, &str)>) -> Cohort {
    let mut study = match is_counts {
        true => Cohort::of_counts(40, 24, |count| if count < 100.0 { 0.0 } else { count }),
        false => cohort(40, 24, |value| if value < 5.7 { f64::NAN } else { value }),
    };
    let further = |(line, text): (usize, &str)| match line.checked_sub(1) {
        None => format!("{text},pair,stage,same,sparse\n"),
        Some(s) => {
            let (stage, sparse) = (["A", "B", "C"][s / 2 % 3], ["1", "2", ""][s.min(2)]);
            format!("{text},p{},{stage},7,{sparse}\n", s / 2)
        }
    };
    study.sheet = study.sheet.lines().enumerate().map(further).collect();
    let text = |name, own| changed.filter(|file| file.0 == name).map_or(own, |file| file.1);
    study.attached = FILES.map(|(name, own)| (name, text(name, own).into())).into();
    study
}

fn one_value(spec: &OptionSpec, random: &mut Random) -> Value {
    let any = |words: &[&str], random: &mut Random| json!(words.choose(random).unwrap());
    match &spec.kind {
        OptionKind::Switch => json!(random.random_bool(0.5)),
        OptionKind::Choice { choices } => json!(choices.choose(random).unwrap().value),
        OptionKind::Number { min, .. } if EFFORTS.contains(&&*spec.name) => json!(min),
        &OptionKind::Number { min, max, .. } => {
            let (min, max) = (min.unwrap(), max.unwrap());
            let between = f64::from(random.random_range(0..45)).clamp(min, max);
            json!([min, max, between].choose(random))
        }
        OptionKind::Text { names } => match names {
            Some(Names::Gene) => json!(format!("G{}", random.random_range(0..42))),
            Some(Names::Sample) => json!(format!("S{}", random.random_range(0..25))),
            Some(Names::File) => json!(FILES.choose(random).unwrap().0),
            Some(_) => any(&COLUMNS, random),
            None => any(&WORDS, random),
        },
    }
}

fn odd_value(spec: &OptionSpec, random: &mut Random) -> Value {
    let misfits = json!([null, "", [], [[1]], { "a": 1 }, [null], -0.5, 1e308, true]);
    match random.random_range(0..20) {
        0 => misfits.as_array().unwrap().choose(random).unwrap().clone(),
        1 if !EFFORTS.contains(&&*spec.name) => {
            json!(mutate_text(one_value(spec, random).to_string().trim_matches('"'), random))
        }
        _ if spec.list => (0..random.random_range(1..4)).map(|_| one_value(spec, random)).collect(),
        _ => one_value(spec, random),
    }
}

fn attempt(study: &Cohort, entry: &Entry, changes: &Value) -> bool {
    let mut all = quick_options(entry);
    if entry.about.topic == Topic::Simulations {
        let small =
            options(json!({ "gene_count": 100, "sizes": [30], "df": [5], "group_size": 3 }));
        all.extend(
            small.into_iter().filter(|(name, _)| entry.options.iter().any(|o| o.name == *name)),
        );
    }
    all.extend(options(changes.clone()));
    let outcome = study.run(entry, &all, &Unwatched);
    outcome.inspect_err(|error| assert!(error.to_string().ends_with('.'), "{error}")).is_ok()
}

fn fuzz_options(cases: u64) {
    let studies = [study(false, None), study(true, None)];
    let make = |random: &mut Random| {
        let entry = analyses_and_lessons().choose(random).unwrap();
        let (all, mut changes) = (catalog().options_of(Some(entry)), json!({}));
        let takes = |name: &str| all.iter().any(|spec| spec.name == name);
        for (name, column) in [("group", "group"), ("stratum", "group"), ("time", "os_months")] {
            if takes(name) && (name != "stratum" || entry.about.topic == Topic::Time) {
                changes[name] = column.into();
            }
        }
        for _ in 0..random.random_range(1..=4) {
            let own = entry.options.choose(random).filter(|_| random.random_bool(0.75));
            let spec = own.unwrap_or_else(|| all.choose(random).unwrap());
            changes[&spec.name] = odd_value(spec, random);
        }
        (entry.about.id, random.random_range(0..studies.len()), changes)
    };
    try_cases(cases, make, |(id, study, changes)| {
        attempt(&studies[*study], find(id).unwrap(), changes)
    });
}

fn fuzz_texts(cases: u64) {
    let make = |random: &mut Random| {
        let (name, text) = *FILES.choose(random).unwrap();
        let file = (name, mutate_text(text, random));
        match name {
            "probes.csv" => {
                ("over-representation", json!({ "probes": name, "sets": "hallmark" }), file)
            }
            "ranks.rnk" => ("preranked", json!({ "ranks": name }), file),
            "own.gmt" => ("gsva", json!({ "sets": name }), file),
            "genes.txt" => {
                let kept = [
                    ["A".into(), mutate_text("B", random)].choose(random).unwrap().clone(),
                    "C".into(),
                ];
                (
                    "heatmap",
                    json!({ "genes": name, "keep_column": "stage", "keep_values": kept }),
                    file,
                )
            }
            _ => ("network", json!({ "edges": name }), file),
        }
    };
    try_cases(cases, make, |(id, changes, (name, text))| {
        attempt(&study(false, Some((name, text))), find(id).unwrap(), changes)
    });
}

fn fuzz_contrasts(cases: u64) {
    let (study, entry) = (study(false, None), find("differential").unwrap());
    let make = |random: &mut Random| mutate_text(CONTRASTS.choose(random).unwrap(), random);
    try_cases(cases, make, |text| {
        attempt(&study, entry, &json!({ "group": "stage", "contrast": text }))
    });
}

#[test]
fn odd_options() {
    fuzz_options(150);
}

#[test]
fn damaged_files_and_contrasts() {
    fuzz_texts(150);
    fuzz_contrasts(300);
}

#[test]
#[ignore = "long"]
fn many_odd_options() {
    fuzz_options(8_000);
}

#[test]
#[ignore = "long"]
fn many_damaged_files_and_contrasts() {
    fuzz_texts(5_000);
    fuzz_contrasts(10_000);
}
