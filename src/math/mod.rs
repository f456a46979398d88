//! Numerical building blocks. The only home of statrs and faer.

pub mod cholesky;
pub mod logarithm;
mod matrix;
pub mod moments;
pub mod order;
pub mod special;
pub mod tail;
pub mod product;

pub use matrix::Matrix;
