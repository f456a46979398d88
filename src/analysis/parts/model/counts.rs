//! Prepared read counts, as the models of counts take them.

use crate::error::Result;
use crate::job::Job;
use crate::prepare::{Counts, Normalization, Prepared};
use crate::stats::counts::CountMatrix;
use crate::stats::differential::Design;
use crate::stats::differential::voom::{VoomFit, voom};

/// `counts` are the library sizes of `data`.
pub fn with_counts<T>(data: &Prepared, counts: &Counts, fit: impl FnOnce(CountMatrix) -> T) -> T {
    fit(CountMatrix {
        genes: data.expression.genes.len(),
        read: &|gene, row| data.unnormalized.read(gene, row),
        sizes: &counts.effective_sizes(),
    })
}

pub fn voom_fit(data: &Prepared, counts: &Counts, design: &Design, job: &Job) -> Result<VoomFit> {
    let equalize_quantiles = data.options.normalize == Normalization::Quantile;
    with_counts(data, counts, |matrix| voom(matrix, equalize_quantiles, design, job))
}
