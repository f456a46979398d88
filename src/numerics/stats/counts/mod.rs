//! Tests that take read counts as they are: edgeR's negative binomial tests, and SAMseq.
//!
//! [`quasi_likelihood_tests`] takes any [`Design`], [`exact_tests`] two independent groups, and
//! [`samseq`] two groups, pairs or several groups. A missing count leaves its sample out for that
//! gene, except in SAMseq, which does not test the gene.
//!
//! [`Design`]: super::differential::Design

mod basis;
mod dispersion;
mod exact;
mod glm;
mod quasi;
pub mod samseq;
mod smoothing;

pub use dispersion::{DispersionCache, Dispersions};
pub use exact::{ExactTests, exact_tests};
pub use quasi::{QuasiTests, quasi_likelihood_tests};

/// Reads for each gene and sample. They may be fractional.
#[derive(Clone, Copy)]
pub struct CountMatrix<'a> {
    pub genes: usize,
    /// Writes a gene's count in every sample.
    pub read: &'a (dyn Fn(usize, &mut [f64]) + Sync),
    /// Every sample's library size times its normalisation factor. All are positive.
    pub sizes: &'a [f64],
}

/// Whether a value can be a number of reads. Any other is taken as missing.
fn is_count(value: f64) -> bool {
    (0.0..1e18).contains(&value)
}
