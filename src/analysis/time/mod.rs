//! The time analyses.

pub fn entries() -> Vec<super::Entry> {
    vec![]
}
