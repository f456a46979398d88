//! Survival analyses.

pub mod outcome;

pub fn entries() -> Vec<super::Entry> {
    vec![]
}
