//! From the files that people really have to a [`Dataset`]. Takes readers, never paths.
//!
//! [`load`] reads a cohort. A file that an option names is read by itself, from text or a workbook:
//!
//! | Reader | Gives |
//! |---|---|
//! | [`read_gene_list`] | Distinct gene ids |
//! | [`read_gene_sets`] | [`GeneSets`](crate::data::GeneSets) |
//! | [`read_ranks`] | [`Ranks`](crate::data::Ranks) |
//! | [`read_table`] | A header, if there is one, and rows of text |
//!
//! Each is called as `read_table(context.file(&option)?, &context.limits, job)?`, and returns its
//! `content` with `notices` for the analysis to pass on.

mod attached;
mod gene_lists;
mod gene_sets;
mod limits;
mod matrix;
mod names;
mod ranks;
mod review;
mod roles;
mod samples;
mod source;
mod text;

pub use attached::{
    Attached, TextRow, TextTable, read_gene_list, read_gene_sets, read_ranks, read_table,
};
pub use limits::Limits;
pub use review::{Alternative, Choices, Decision, FileSummary, Review, Subject};
pub use source::{Role, Source};

use std::sync::Arc;

use crate::data::Dataset;
use crate::error::{Result, refuse};
use crate::job::Job;
use review::Reviewer;
use roles::Input;

/// Reads `sources`, and records in `review` each guess and all that was dropped or recoded.
///
/// The review is filled as far as reading got even when it fails, so that the user can correct a
/// guess or answer a question through `choices`.
pub fn load(
    sources: &[Source],
    choices: &Choices,
    limits: &Limits,
    review: &mut Review,
    job: &Job,
) -> Result<Dataset> {
    let mut files: Vec<String> = sources.iter().map(|source| source.name.clone()).collect();
    names::make_unique(&mut files);
    *review = Review::of_unread(&files);
    let reviewer = &mut Reviewer::new(choices, review);

    let inputs = roles::assign(sources, &files, limits, reviewer, job)?;
    let with_role =
        |role| inputs.iter().filter(|input| input.role == role).collect::<Vec<&Input>>();
    let (matrices, sheets) = (with_role(Role::Expression), with_role(Role::Samples));
    let mut dataset = Dataset::default();
    if matrices.is_empty() {
        samples::await_matrix(&sheets, reviewer);
    } else {
        let imported = matrix::read(&matrices, &sheets, reviewer, job)?;
        let samples = &imported.expression.samples;
        dataset.sheet = samples::read(samples, imported.attributes, &sheets, &matrices, reviewer)?;
        dataset.is_complete = imported.is_complete;
        (dataset.expression, dataset.scale) = (Some(imported.expression), imported.scale);
    }
    let sets = with_role(Role::Sets);
    if !sets.is_empty() {
        dataset.sets = Some(Arc::new(gene_sets::read(&sets, reviewer)?));
    }
    dataset.ranks = match with_role(Role::Ranks)[..] {
        [] => None,
        [input] => Some(Arc::new(ranks::read(input, reviewer)?)),
        [first, second, ..] => refuse!(
            "{} and {} are both gene rankings. Use only one of them, or change the role of one.",
            first.document().name(),
            second.document().name()
        ),
    };
    reviewer.refuse_unknown_choices()?;
    Ok(dataset)
}

/// Whether a name has one of the words of `vocabulary`, as `siControl2` has "control".
pub fn mentions(name: &str, vocabulary: &str) -> bool {
    let spaced = name.replace(|letter: char| letter.is_numeric(), " ");
    names::has_word(&spaced, vocabulary) || names::has_word(&spaced.to_lowercase(), vocabulary)
}
