//! Survival curves, the screens and the Cox model.

mod support;

mod survival {
    pub mod agreement;
    pub mod awkward;
    pub mod cohorts;
    pub mod levels;
    pub mod prediction;
    pub mod shortcuts;
}
