//! The rows of a list of genes, for analyses that can do without some of them.

use crate::data::option::GeneId;
use crate::data::{Expression, Notice, words};
use crate::error::{Result, refuse};
use crate::library::{Finder, Found};

/// In the order of the list, each once, and at least one. A gene with several rows gives them all.
pub fn listed_rows(
    expression: &Expression,
    genes: &[GeneId],
    notices: &mut Vec<Notice>,
) -> Result<Vec<usize>> {
    let (finder, mut rows, mut unknown) = (Finder::new(&expression.genes), vec![], vec![]);
    for gene in genes {
        match finder.find(gene) {
            Found::Rows(found) => rows.extend(found),
            _ => unknown.push(&**gene),
        }
    }
    let mut is_listed = vec![false; expression.genes.len()];
    rows.retain(|&row| !std::mem::replace(&mut is_listed[row], true));
    if rows.is_empty() {
        refuse!(
            "None of the listed genes ({}) is among the genes that were kept, whose ids look like \
             {}. Use ids of that kind.",
            words::list(unknown, "and"),
            words::list(expression.genes.iter().take(3), "and")
        );
    }
    if !unknown.is_empty() {
        let count = words::counted(unknown.len(), "listed gene");
        let text = format!("Left out as ambiguous, filtered out or not in the data: {count}.");
        notices.push(Notice::warning(text).listing(unknown));
    }
    Ok(rows)
}
