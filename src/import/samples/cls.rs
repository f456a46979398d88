//! GenePattern's CLS files, which have no ids and follow the order of the matrix.

use super::RawColumn;
use crate::data::{Notice, words};
use crate::error::{Result, refuse};
use crate::import::review::Reviewer;
use crate::import::roles::Input;
use crate::import::text::{Document, Row};

fn tokens(row: &Row) -> Vec<&str> {
    row.filled().flat_map(str::split_whitespace).collect()
}

pub fn is_cls(document: &Document) -> bool {
    let rows = &document.head.rows;
    let first = tokens(&rows[0]);
    let has_sizes = matches!(first[..], [count, _, "1"] if count.parse::<usize>().is_ok());
    document.has_extension("cls")
        || first == ["#numeric"]
        || (has_sizes && rows.get(1).is_some_and(Row::is_comment))
}

pub fn read(input: &Input, samples: usize, reviewer: &mut Reviewer) -> Result<Vec<RawColumn>> {
    let document = input.document();
    let name = document.name();
    let rows = document.whole()?.rows;
    let mut columns: Vec<RawColumn> = Vec::new();
    if rows.first().is_some_and(|row| tokens(row) == ["#numeric"]) {
        for row in &rows[1..] {
            if row.is_comment() {
                let name = tokens(row).join(" ").trim_start_matches(['#', ' ']).into();
                columns.push(RawColumn { name, cells: Vec::new() });
            } else if let Some(column) = columns.last_mut() {
                column.cells.extend(tokens(row).into_iter().map(Into::into));
            }
        }
    } else if let [_, classes, labels @ ..] = &rows[..] {
        let mut classes: Vec<&str> =
            tokens(classes).iter().map(|t| t.trim_start_matches('#')).collect();
        classes.retain(|class| !class.is_empty());
        let labels: Vec<&str> = labels.iter().flat_map(tokens).collect();
        let Some(cells) = name_classes(&labels, &classes) else {
            refuse!("{name} uses more classes than the {} on its second line.", classes.len());
        };
        columns.push(RawColumn { name: "class".into(), cells });
    }

    let mut counts = columns.iter().map(|column| column.cells.len());
    if let Some(count) = counts.find(|&count| count != samples).or(columns.is_empty().then_some(0))
    {
        refuse!(
            "{name} has {}, but the matrix has {}. A CLS file has no ids, so it needs one label \
             for each column of the matrix.",
            words::counted(count, "label"),
            words::counted(samples, "sample")
        );
    }
    reviewer.summary(input.source).description =
        format!("CLS: {}", words::counted(samples, "label"));
    reviewer.note(Notice::info(format!(
        "{name} has no sample ids, so its labels follow the order of the matrix's columns."
    )));
    Ok(columns)
}

/// A label is a class's name or its number from 0. Other labels stand for the classes in the order
/// in which they first appear.
fn name_classes(labels: &[&str], classes: &[&str]) -> Option<Vec<String>> {
    let by_name = |label: &&str| classes.contains(label).then(|| label.to_string());
    let by_number = |label: &&str| Some(classes.get(label.parse::<usize>().ok()?)?.to_string());
    let mut seen = Vec::new();
    let by_appearance = |label| {
        if !seen.contains(&label) {
            seen.push(label);
        }
        Some(classes.get(seen.iter().position(|&other| other == label)?)?.to_string())
    };
    (labels.iter().map(by_name).collect::<Option<_>>())
        .or_else(|| labels.iter().map(by_number).collect())
        .or_else(|| labels.iter().map(by_appearance).collect())
}
