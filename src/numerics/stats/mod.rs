//! Statistics: slices in, typed structs out. Nothing here knows of labels, files or figures.

pub mod cluster;
pub mod correlation;
pub mod counts;
pub mod differential;
pub mod fdr;
pub mod fisher;
pub mod gene_set;
pub mod histogram;
pub mod kruskal;
pub mod lowess;
pub mod network;
pub mod normalize;
pub mod pca;
pub mod projection;
pub mod sample_profile;
pub mod shape;
pub mod spline;
pub mod spread;
pub mod survival;
pub mod window;
