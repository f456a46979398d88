//! Projection pursuit, and models of skewed or mixed populations.
