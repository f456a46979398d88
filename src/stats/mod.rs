//! Statistics: slices in, typed structs out. Nothing here knows of labels, files or figures.

pub mod fdr;
pub mod normalize;
