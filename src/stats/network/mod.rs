//! Networks of genes.
