//! The network analyses.

pub fn entries() -> Vec<super::Entry> {
    vec![]
}
