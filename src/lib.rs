//! Gene-expression statistics that do not assume a bell curve.
//!
//! The modules are listed from the bottom up: each uses only those above it.
//! `docs/architecture.md` gives the reasons.

pub use ogive_numerics::{error, job, math, stats, text};

pub mod library;

pub mod data;

pub mod import;

pub mod prepare;

pub mod figure;

pub mod analysis;

pub mod engine;

pub mod project;

#[cfg(target_arch = "wasm32")]
mod wasm;
