//! Statistics: slices in, typed structs out. Nothing here knows of labels, files or figures.

pub mod cluster;
pub mod correlation;
pub mod differential;
pub mod fdr;
pub mod fisher;
pub mod histogram;
pub mod kruskal;
pub mod lowess;
pub mod normalize;
pub mod pca;
pub mod sample_profile;
pub mod shape;
pub mod spline;
pub mod spread;
pub mod survival;
