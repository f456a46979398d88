//! What the command tells the user on standard output: the same review as the page shows.

use std::io::{Write, stdout};

use ogive::data::{Level, Notice, words};
use ogive::engine::{GeneReport, Reading, Report};
use ogive::import::Decision;

pub fn reading(Reading { review, data, .. }: &Reading) {
    for file in &review.files {
        say(&format!("{}: {}", file.name, file.description));
    }
    review.decisions.iter().for_each(decision);
    notices(&review.notices);
    if let Some(data) = data {
        say(&format!("  {}", data.scale.reason));
    }
}

pub fn report(report: &Report) {
    notices(&report.preparation);
    say(&format!("\n{}", report.headline));
    notices(&report.notices);
}

pub fn detail(detail: &GeneReport) {
    say(&format!("\n{}", detail.headline));
    notices(&detail.notices);
}

pub fn warning(text: &str) {
    notices(&[Notice::warning(text)]);
}

fn decision(decision: &Decision) {
    let Decision { key, question, alternatives, chosen, .. } = decision;
    let values: Vec<&str> = alternatives.iter().map(|choice| choice.value.as_str()).collect();
    let answer = alternatives.iter().find(|choice| Some(&choice.value) == chosen.as_ref());
    let answer = answer.map_or("Not answered", |choice| &choice.label);
    say(&format!("  {question} {answer}. [--choose {key}={}]", values.join("|")));
}

fn notices(notices: &[Notice]) {
    for Notice { level, text, items } in notices {
        say(&format!("  {}{text}", if *level == Level::Warning { "Check: " } else { "" }));
        if !items.is_empty() {
            say(&format!("    {}", words::list(items, "and")));
        }
    }
}

/// Unlike `println!`, goes on to write the results when the reader of a pipe has left.
fn say(line: &str) {
    let _ = writeln!(stdout(), "{line}");
}
