//! Statistics of gene sets.
