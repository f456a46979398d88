//! Survival analyses.

pub mod outcome;
