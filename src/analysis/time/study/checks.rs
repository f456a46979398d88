//! The pairs and genes that cannot be used, and what else the user should know of the input.

use crate::analysis::time::guesses::{PERSON_WORDS, mentions};
use crate::data::{Expression, Notice, SampleSheet, words};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::stats::window::differences::{Columns, Gene, classify, count_present};

/// Whether each pair has a difference for at least half of the genes that any pair has.
pub fn well_measured(expression: &Expression, pairs: &[Columns], job: &Job) -> Result<Vec<bool>> {
    let present = count_present(&expression.values, pairs, job)?;
    let most = present.iter().copied().max().unwrap_or(0);
    Ok(present.iter().map(|count| 2 * count >= most).collect())
}

/// The rows of the genes whose differences are all there, and vary.
pub fn usable_genes(
    expression: &Expression,
    pairs: &[Columns],
    notices: &mut Vec<Notice>,
    job: &Job,
) -> Result<Vec<usize>> {
    let genes = classify(&expression.values, pairs, job)?;
    let ids = |kind: Gene| -> Vec<&String> {
        expression.genes.iter().zip(&genes).filter(|(_, is)| **is == kind).map(|g| g.0).collect()
    };
    if let Some(id) = ids(Gene::Huge).first() {
        refuse!("{id} has a difference of over a million, which is no logarithm. Check the scale.");
    }
    let (incomplete, constant) = (ids(Gene::Incomplete), ids(Gene::Constant));
    let is_usable = |&row: &usize| matches!(genes[row], Gene::Positive | Gene::Usual);
    let rows: Vec<usize> = (0..genes.len()).filter(is_usable).collect();
    if rows.is_empty() {
        refuse!(
            "No gene can be used: {} lack a value in some pair, and {} do not vary between pairs. \
             Exclude the samples with many missing values, or check the file.",
            words::count(incomplete.len()),
            words::count(constant.len())
        );
    }
    if pairs[0].control.is_none() && 2 * ids(Gene::Positive).len() > rows.len() {
        notices.push(Notice::warning(
            "Each column was taken to be a case minus its control, but most genes are never \
             negative, which looks like plain expression. If it is, choose the columns with the \
             pair and with case or control: without them, any test against zero means nothing.",
        ));
    }
    for (ids, why) in [(incomplete, "a missing value in some pair"), (constant, "no variation")] {
        if !ids.is_empty() {
            let text = format!("Left out: {} with {why}.", words::counted(ids.len(), "gene"));
            let is_many = 4 * ids.len() > genes.len();
            notices.push(
                if is_many { Notice::warning(text) } else { Notice::info(text) }.listing(ids),
            );
        }
    }
    Ok(rows)
}

/// `sheet` has one row for each pair.
pub fn repeated_people(sheet: &SampleSheet) -> Option<Notice> {
    let mut people = sheet.columns.iter().filter(|column| mentions(&column.name, PERSON_WORDS));
    let column = people.find(|column| {
        let sizes = column.as_factor().sizes();
        sizes.len() > 2 && sizes.iter().any(|&size| size > 1)
    })?;
    Some(Notice::warning(format!(
        "Several pairs share a value of \"{}\". The tests take pairs to be independent, so if these \
         come from the same person, the p-values may be too small.",
        column.name
    )))
}
