//! The forest analyses.

pub fn entries() -> Vec<super::Entry> {
    vec![]
}
