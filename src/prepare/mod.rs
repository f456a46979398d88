//! From a dataset as it was read to the log2 matrix that analyses take.

mod options;

pub use options::Preparation;

use std::sync::Arc;

use crate::data::{Dataset, Expression, Notice, SampleSheet, Scale};
use crate::error::{Result, refuse};
use crate::job::Job;

#[derive(Clone, Debug)]
pub struct Prepared {
    /// The genes and samples that were kept, on a log2 scale. No gene id repeats.
    pub expression: Expression,
    /// One row for each sample of `expression`, in the same order.
    pub sheet: SampleSheet,
    /// The scale that the values had in the file.
    pub scale: Scale,
    /// What was done, step by step, for the user to review.
    pub steps: Vec<Notice>,
    /// The same as sentences for a paper's methods section.
    pub methods: String,
    /// The works that `methods` cites.
    pub references: Vec<&'static str>,
    pub source: Arc<Dataset>,
}

pub fn prepare(dataset: &Arc<Dataset>, _options: &Preparation, _job: &Job) -> Result<Prepared> {
    let Some(expression) = &dataset.expression else {
        refuse!(
            "No expression matrix is loaded. Add a file with genes in rows and samples in columns."
        )
    };
    Ok(Prepared {
        expression: expression.clone(),
        sheet: dataset.sheet.clone(),
        scale: Scale::Log,
        steps: Vec::new(),
        methods: String::new(),
        references: Vec::new(),
        source: dataset.clone(),
    })
}
