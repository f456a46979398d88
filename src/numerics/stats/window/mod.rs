//! Statistics of sparsely sampled curves (Holden and Holden 2020): each case-control pair is seen once,
//! and windows that move along time stand in for a curve.
//!
//! The statistics take the matrix of [`differences::by_pair`]: one row for each pair, in order of
//! time, and one column for each gene, with no missing values. A window then changes by whole rows,
//! and all genes are updated together.
//! Where two strata are compared they have the labels 0 and 1, and any other label takes no part.

pub mod adjust;
pub mod area;
mod arrangements;
pub mod counts;
pub mod differences;
mod fixed_point;
pub mod groups;
mod layout;
mod moments;
pub mod prediction;
pub mod ranked;
mod select;
mod tiles;

pub use arrangements::Arrangements;
pub use layout::{Windows, time_blocks};
pub use select::Selector;
