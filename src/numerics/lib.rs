//! The loops that take Ogive's time.
//!
//! They are a crate of their own so that the page can have them compiled for speed, and all other
//! code for size. The modules are listed from the bottom up: each uses only those above it.

pub mod error;

pub mod job;

pub mod math;

pub mod text;

pub mod stats;
