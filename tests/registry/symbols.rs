//! The engine shows gene symbols beside other ids.

use ogive::engine::Engine;
use ogive::import::Limits;
use ogive::job::Unwatched;
use serde_json::json;

use super::cohort::{Cohort, cohort};
use crate::support::options;

const IDS: [&str; 4] = ["ENSG00000141510", "ENSG00000146648", "ENSG00000136997", "ENSG00000012048"];

#[test]
fn a_ranking_has_symbols_whatever_the_ids_of_the_matrix() {
    let ranks = IDS.iter().zip([3, 2, -1, -2]).map(|(id, score)| format!("{id}\t{score}\n"));
    let study = Cohort {
        sets: format!("TOP\t\t{}\t{}\n", IDS[0], IDS[1]),
        attached: vec![("scores.rnk", ranks.collect::<String>().into())],
        ..cohort(5, 6, |value| value)
    };
    let options = options(json!({ "scale": "log", "ranks": "scores.rnk", "permutations": 100 }));
    let mut engine = Engine::new(Limits::BROWSER);
    let detail = engine.detail(&study.inputs(), "preranked", &options, "TOP", &Unwatched).unwrap();
    let symbols = detail.tables[0].column("symbol").unwrap();
    assert_eq!([symbols.text(0), symbols.text(1)], ["TP53", "EGFR"]);
}

#[test]
fn a_matrix_gets_no_column_of_symbols_even_with_one_sample() {
    let rows = IDS.iter().zip(1..).map(|(id, value)| format!("{id},{value}.5\n"));
    let expression = format!("gene,S0\n{}", rows.collect::<String>());
    let study = Cohort { expression, ..cohort(4, 1, |value| value) };
    let (mut engine, options) = (Engine::new(Limits::BROWSER), options(json!({ "scale": "log" })));
    let report = engine.run(&study.inputs(), "prepare", &options, &Unwatched).unwrap();
    let names = Vec::from_iter(report.tables[0].columns.iter().map(|column| &column.name));
    assert_eq!(names, ["gene", "S0"]);
}
