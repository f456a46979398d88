//! Damaged files of every format give a sound dataset or a message, and never a panic.

use ogive::import::{Limits, Source, read_gene_list, read_gene_sets, read_ranks, read_table};
use ogive::job::Random;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::files::*;
use super::formats::*;
use crate::support::fuzz::{mutate, mutate_text, try_cases};
use crate::support::job;

const SEEDS: [(&str, &str); 19] = [
    ("m.csv", MATRIX),
    ("m.txt", "Title\n\"A\" \"B\"\n\"7-Sep\" 1,5 NA\n\"ENSG00000182378.15_PAR_Y\" 1.234,5 2\n"),
    ("m.csv", "sample,group,TP53,EGFR\nTCGA-ZZ-0001-01A,x,1.5,4\nTCGA-ZZ-0001-11A,y,2,5\n"),
    ("m.gct", GCT),
    ("m.gct", GCT_13),
    ("g.txt", GEO),
    ("f.txt", FEATURE_COUNTS),
    ("f.txt", FIREHOSE),
    ("D.tab", STAR),
    ("D.txt", "TP53\t1\nMYC\t2\n__no_feature\t9\n"),
    ("c.cls", CLS),
    ("s.csv", "id,OS.time,OS,batch\nA,5,1,1\nB,\"9,5\",0,2\nC,NA,Dead,2\n"),
    ("s.csv", "id;dx date;death date;last contact\nA;1/2/2020;;3 Mar 21\nB;13/2/2020;45000;\n"),
    ("s.csv", "id,A,B,C\ngroup,x,y,X\ndays_to_death,1,,3\ndays_to_last_followup,,2,\n"),
    (
        "s.csv",
        "id,diagnosis,last seen,status\nA,2019-12-31T23:59:59,29 February 2020,dead\nB,20200105,Jan-21,alive\n",
    ),
    ("l.txt", "# hits\nTP53, myc;ENSG00000146648.7\n\"7-Sep\" 7157\n"),
    ("s.gmt", "UP\tna\tTP53\tMYC\nDOWN\twords\tEGFR\n"),
    ("s.gmx", "UP\tDOWN\nna\tna\nTP53\tEGFR\nMYC\t\n"),
    ("r.rnk", "gene\tlogFC\tt\nTP53\t2.5\t1\nMYC\t-Inf\t2\n"),
];
const ROLES: [&str; 4] = ["expression", "samples", "sets", "ranks"];

fn read_in_every_way(name: &str, bytes: &[u8], role: &str) -> bool {
    let input = [(name, bytes), ("matrix.csv", MATRIX.as_bytes())];
    let key = format!("role:{name}");
    let given = [(key.as_str(), role)];
    let all = [
        files(&input[..1]),
        files(&input),
        choosing(&input[..1], &given),
        choosing(&input, &given),
    ];
    for dataset in all.iter().flat_map(|loaded| &loaded.result) {
        if let Some(expression) = &dataset.expression {
            assert!(!expression.genes.is_empty() && !expression.samples.is_empty());
            assert!(expression.values.values().iter().all(|value| !value.is_infinite()));
            assert!(
                dataset.sheet.columns.iter().all(|c| c.labels.len() == expression.samples.len())
            );
        }
    }
    let (source, limits) = (Source::from_bytes(name, bytes, None), &Limits::BROWSER);
    if let Ok(ranks) = read_ranks(&source, limits, &job()) {
        assert!(ranks.content.scores.iter().all(|score| !score.is_nan()));
    }
    if let Ok(sets) = read_gene_sets(&source, limits, &job()) {
        assert!(sets.content.sets.iter().all(|set| !set.genes.is_empty()));
    }
    if let Ok(genes) = read_gene_list(&source, limits, &job()) {
        assert!(!genes.content.is_empty());
    }
    if let Ok(table) = read_table(&source, limits, &job()) {
        let rows = table.content.rows;
        assert!(rows.iter().all(|row| row.cells.len() == rows[0].cells.len()));
    }
    all.iter().any(|loaded| loaded.result.is_ok())
}

fn fuzz(cases: u64) {
    let make = |random: &mut Random| {
        let (name, text) = *SEEDS.choose(random).unwrap();
        let book = |xml: &[u8]| workbook(&[("S", String::from_utf8_lossy(xml).into())]);
        let xml = sheet_xml(&text.replace('\t', ","));
        let bytes = match random.random_range(0..20) {
            0 => mutate(&gzip(text), random),
            1 => mutate(&book(xml.as_bytes()), random),
            2 => book(&mutate(xml.as_bytes(), random)),
            3 => book(sheet_xml(&mutate_text(text, random)).as_bytes()),
            _ => mutate(text.as_bytes(), random),
        };
        (name, *ROLES.choose(random).unwrap(), bytes)
    };
    try_cases(cases, make, |(name, role, bytes)| read_in_every_way(name, bytes, role));
}

#[test]
fn mutated_files() {
    fuzz(1500);
}

#[test]
#[ignore = "long"]
fn many_mutated_files() {
    fuzz(40_000);
}
