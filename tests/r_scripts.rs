//! The exported R scripts. The tests that run them need R, and so are ignored by default:
//! `cargo test --test r_scripts -- --ignored --nocapture`.

#[path = "r_scripts/agreement.rs"]
mod agreement;
#[path = "r_scripts/bundles.rs"]
mod bundles;
#[path = "r_scripts/cohort.rs"]
mod cohort;
mod support;
