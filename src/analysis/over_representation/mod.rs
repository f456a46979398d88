//! The over_representation analyses.

pub fn entries() -> Vec<super::Entry> {
    vec![]
}
