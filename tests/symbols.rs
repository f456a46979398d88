//! Figures name genes by their symbols where the rows are Ensembl ids.

mod support;

use ogive::engine::{Engine, Inputs};
use ogive::figure::{View, draw};
use ogive::import::{Limits, Role, Source};
use ogive::job::Unwatched;
use serde_json::json;

const TP53: &str = "ENSG00000141510";

#[test]
fn a_selected_mark_and_a_closer_look_show_the_symbol() {
    let matrix = format!(
        "gene,A,B,C,D,E,F\n{TP53},1,2,4,3,6,5\nENSG00000146648,2,3,4,4,7,6\n\
         ENSG00000136997,5,1,4,2,2,3\nENSG00000012048,3,4,1,6,2,2\n"
    );
    let sheet = "sample,arm\nA,old\nB,old\nC,old\nD,new\nE,new\nF,new\n";
    let sources = vec![
        Source::from_bytes("m.csv", matrix.as_bytes(), Some(Role::Expression)),
        Source::from_bytes("s.csv", sheet.as_bytes(), Some(Role::Samples)),
    ];
    let inputs = Inputs { id: 0, sources, choices: Default::default(), attached: Vec::new() };
    let mut engine = Engine::new(Limits::BROWSER);
    let options = support::options(json!({ "scale": "log" }));
    let look = engine.detail(&inputs, "heatmap", &options, TP53, &Unwatched).unwrap();
    assert_eq!(look.figures[0].figure.title, "TP53 by Sample cluster");

    let report = engine.run(&inputs, "differential", &options, &Unwatched).unwrap();
    let volcano = report.figures.iter().find(|sized| sized.figure.name == "volcano").unwrap();
    let svg = |selected: Option<&str>| {
        let view = View { selected: selected.map(Into::into), ..View::standalone(volcano.size) };
        draw(&volcano.figure, &view).unwrap().svg
    };
    let selected = svg(Some(TP53));
    assert!(selected.contains("TP53") && !selected.contains("ENSG"));
    assert!(selected != svg(None));
}
