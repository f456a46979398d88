//! Numerical building blocks. The only home of statrs and faer.

mod matrix;
pub mod product;

pub use matrix::Matrix;
