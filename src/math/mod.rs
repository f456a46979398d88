//! Numerical building blocks. The only home of statrs and faer.

mod matrix;

pub use matrix::Matrix;
