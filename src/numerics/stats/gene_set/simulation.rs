//! The simulation of Efron and Tibshirani (2007): independent normal genes, one set of them shifted.

use rand_distr::{Distribution, StandardNormal};

use super::permutation::Permuter;
use super::{Arrangements, Catalogue, GeneScore, Residuals, Statistic};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::stats::differential::Design;

pub const GENES: usize = 1000;
pub const SET_SIZE: usize = 20;

/// Of the set's genes, `up` are raised and `down` lowered by `shift` standard deviations.
#[derive(Clone, Copy, Debug)]
pub struct Scenario {
    pub up: usize,
    pub down: usize,
    pub shift: f64,
}

pub const SCENARIOS: [Scenario; 5] = [
    Scenario { up: 20, down: 0, shift: 0.2 },
    Scenario { up: 15, down: 0, shift: 0.3 },
    Scenario { up: 10, down: 0, shift: 0.4 },
    Scenario { up: 5, down: 0, shift: 0.6 },
    Scenario { up: 10, down: 10, shift: 0.4 },
];

impl Scenario {
    /// For each statistic, the p-values of the shifted set and of an untouched one, in a cohort
    /// with `group_size` samples in each of two groups. Each number of `cohort` gives other values.
    pub fn p_values(
        &self,
        statistics: &[Statistic],
        group_size: usize,
        permutations: usize,
        cohort: usize,
        job: &Job,
    ) -> Result<Vec<[f64; 2]>> {
        let treated: Vec<bool> = (0..2 * group_size).map(|sample| sample >= group_size).collect();
        let mut values = Matrix::zeros(GENES, treated.len())?;
        let draw = |_: &mut (), gene: usize, row: &mut [f64]| {
            let mut random = job.random("simulated gene", (cohort * GENES + gene) as u64);
            let sign = if gene < self.up { 1.0 } else { -f64::from(gene < self.up + self.down) };
            for (value, &is_treated) in row.iter_mut().zip(&treated) {
                let noise: f64 = StandardNormal.sample(&mut random);
                *value = noise + sign * self.shift * f64::from(is_treated);
            }
        };
        job.part(0.0).for_each_row(values.values_mut(), treated.len(), || (), draw)?;

        // The sets cover each gene once, so all genes stand for the catalogue, and two sets will do.
        let genes: Vec<usize> = (0..GENES).collect();
        let catalogue = Catalogue::new(GENES, genes.chunks(SET_SIZE).take(2));
        let design = Design::of_two_groups(&treated);
        let arrangements = Arrangements::of(&design).expect("two groups have no other terms");
        let residuals = Residuals::new(&values, &genes, &design, &job.part(0.0))?;
        let permuter = Permuter::new(&residuals, &catalogue, &arrangements, GeneScore::Z, false);
        let tests = permuter.test(statistics, permutations, false, job)?.tests;
        Ok(tests.iter().map(|sets| [sets[0].p_value, sets[1].p_value]).collect())
    }
}
