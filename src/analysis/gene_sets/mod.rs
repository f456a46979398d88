//! The gene_sets analyses.

pub fn entries() -> Vec<super::Entry> {
    vec![]
}
