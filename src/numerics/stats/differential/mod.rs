//! Tests of differential expression, one for each gene.

mod basis;
mod design;
mod groups;
pub mod limma;
pub mod linear;
pub mod moderation;
pub mod robust;
pub mod scoring;
pub mod simulation;
pub mod voom;
pub mod welch;
pub mod wilcoxon;

pub use design::Design;
pub use groups::TwoGroups;

use crate::math::tail::t_two_sided;

/// One gene's result. What a method does not give, or cannot for this gene, is NaN.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    /// The log2 fold change; of several that are tested together, the largest in size.
    pub effect: f64,
    pub standard_error: f64,
    /// The degrees of freedom of the standard error.
    pub df: f64,
    pub statistic: f64,
    pub p_value: f64,
}

impl Test {
    pub fn untested(effect: f64) -> Self {
        let none = f64::NAN;
        Self { effect, standard_error: none, df: none, statistic: none, p_value: none }
    }

    /// Not yet tested, with the largest in size of several `effects`.
    pub fn of_largest(effects: &[f64]) -> Self {
        let largest = effects.iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs()));
        Self::untested(largest.unwrap_or(f64::NAN))
    }

    /// A two-sided t test. Without any spread there is nothing to judge the effect by.
    pub fn t(effect: f64, standard_error: f64, df: f64) -> Self {
        if standard_error > 0.0 && df > 0.0 {
            let statistic = effect / standard_error;
            Self { effect, standard_error, df, statistic, p_value: t_two_sided(statistic, df) }
        } else {
            Self::untested(effect)
        }
    }
}
