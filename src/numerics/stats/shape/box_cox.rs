//! The test of normality after each of a range of Box-Cox transformations.

use std::ops::RangeInclusive;

use super::gene::{FEWEST_VALUES, Obstacle, has_heavy_ties};
use super::normality::NormalityTest;
use super::null::NullTables;
use super::rounding::{rounding_step, spread_ties};
use crate::error::Result;
use crate::job::Job;
use crate::math::{Matrix, lanes, moments, order};

const HIGHEST_POWER: usize = 10;
pub const LAMBDAS: RangeInclusive<i32> = -(HIGHEST_POWER as i32)..=HIGHEST_POWER as i32;

#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    /// One for each of [`LAMBDAS`].
    pub p_values: [f64; 2 * HIGHEST_POWER + 1],
    /// As in [`super::GeneShape`].
    pub tied: bool,
    /// The values were rounded, and their ties were spread out first.
    pub rounded: bool,
}

impl Sweep {
    /// A lambda of 1 only shifts the values.
    pub const UNTRANSFORMED: usize = HIGHEST_POWER + 1;
}

/// The sweep of each row of `values`, or why there is none.
pub fn box_cox_sweep(
    values: &Matrix,
    job: &Job,
) -> Result<Vec<std::result::Result<Sweep, Obstacle>>> {
    let mut nulls = NullTables::default();
    nulls.prepare_for_normality(values.columns(), job)?;
    let scratch = <(NormalityTest, [Vec<f64>; 3])>::default;
    job.map(values.rows(), scratch, |(test, [sorted, ratios, powers]), gene| {
        order::copy_present(values.row(gene), sorted);
        order::sort(sorted);
        if sorted.len() < FEWEST_VALUES {
            return Err(Obstacle::TooFewValues);
        }
        let step = rounding_step(sorted, moments::variance(sorted).sqrt());
        if let Some(step) = step {
            spread_ties(sorted, step);
        }
        Obstacle::of(sorted).map_or(Ok(()), Err)?;
        let (lowest, highest) = (sorted[0], sorted[sorted.len() - 1]);
        let mut p_values = [0.0; 2 * HIGHEST_POWER + 1];
        lanes::map_into(sorted, powers, |x| lanes::ln(x * (1.0 / highest)));
        p_values[HIGHEST_POWER] = test.run(powers, &nulls).1;

        // The test ignores shift and scale, so powers of ratios up to 1 can stand in for
        // (x^λ - 1) / λ. They cannot overflow, and each is one product away from the last.
        for sign in [1, -1] {
            lanes::map_into(sorted, ratios, |x| if sign > 0 { x / highest } else { lowest / x });
            powers.fill(sign as f64);
            for power in 1..=HIGHEST_POWER as isize {
                powers.iter_mut().zip(ratios.iter()).for_each(|(value, ratio)| *value *= ratio);
                p_values[HIGHEST_POWER.strict_add_signed(sign * power)] =
                    test.run(powers, &nulls).1;
            }
        }
        Ok(Sweep { p_values, tied: has_heavy_ties(sorted), rounded: step.is_some() })
    })
}
