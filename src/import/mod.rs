//! From the files that people really have to a [`Dataset`]. Takes readers, never paths.

mod gene_lists;
mod limits;
mod matrix;
mod names;
mod review;
mod roles;
mod samples;
mod source;
mod text;

pub use limits::Limits;
pub use review::{Alternative, Choices, Decision, FileSummary, Review, Subject};
pub use source::{Role, Source};

use std::sync::Arc;

use crate::data::Dataset;
use crate::error::Result;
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
    let unread = |name: &String| FileSummary {
        name: name.clone(),
        role: None,
        description: "Not read".into(),
    };
    *review = Review { files: files.iter().map(unread).collect(), ..Review::default() };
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
        (dataset.expression, dataset.scale) = (Some(imported.expression), imported.scale);
    }
    dataset.sets = gene_lists::read_sets(&with_role(Role::Sets), reviewer)?.map(Arc::new);
    dataset.ranks = gene_lists::read_ranks(&with_role(Role::Ranks), reviewer)?.map(Arc::new);
    reviewer.refuse_unknown_choices()?;
    Ok(dataset)
}
