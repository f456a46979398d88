//! The projection analyses.

pub fn entries() -> Vec<super::Entry> {
    vec![]
}
