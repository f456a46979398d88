//! The built-in gene sets, and the ids and aliases of genes.
