//! Numerical building blocks. The only home of statrs and faer.

pub mod bits;
pub mod cdf;
pub mod cholesky;
pub mod columns;
pub mod eigen;
pub mod lanes;
pub mod logarithm;
mod matrix;
pub mod minimize;
pub mod moments;
pub mod order;
pub mod product;
pub mod raster;
mod reshape;
pub mod special;
pub mod student;
pub mod tail;

pub use matrix::{Matrix, extend_with_zeros};
