//! Bootstrap null distributions of the Kolmogorov-Smirnov distance, shared by all genes.
//!
//! Every draw is refitted, so the distance does not depend on a family's parameters, except
//! slightly on the gamma shape. Once scaled it hardly depends on the number of values either.

use std::f64::consts::PI;

use rand_distr::{Distribution, Exp1, Gamma, StandardNormal};

use super::curve::{self, Curve, Positive};
use super::normality::MOST_FOR_SHAPIRO;
use crate::error::Result;
use crate::job::{Job, Random};
use crate::math::{lanes, order};

pub const DRAWS: usize = 9999;

const GAMMA_SHAPES: [f64; 5] = [0.2, 0.5, 1.0, 3.0, 100.0];

/// Fewer values than the first of these have a table of their own; more use the nearest.
const SHARED_SIZES: [usize; 8] = [32, 48, 64, 96, 128, 192, 256, 512];

/// A scaled distance that under 1 in 100,000 draws reach, so no table is needed to judge it.
const BEYOND_ALL_DRAWS: f64 = 2.2;

/// What a table is drawn from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Law {
    Normal,
    Cauchy,
    /// With the shape at this position in [`GAMMA_SHAPES`].
    Gamma(usize),
    Pareto,
}

impl Law {
    pub fn of(curve: Curve) -> Self {
        match curve {
            Curve::Normal { .. } | Curve::Lognormal { .. } => Self::Normal,
            Curve::Cauchy { .. } => Self::Cauchy,
            Curve::Gamma { shape, .. } => Self::Gamma(nearest_by_ratio(&GAMMA_SHAPES, shape)),
            Curve::Pareto { .. } => Self::Pareto,
        }
    }
}

/// Sorted scaled distances, by law and number of values.
#[derive(Default)]
pub struct NullTables(Vec<((Law, usize), Vec<f64>)>);

impl NullTables {
    /// Draws the tables still lacking to judge each `(law, number of values, distance)`.
    pub fn prepare(
        &mut self,
        tests: impl Iterator<Item = (Law, usize, f64)>,
        job: &Job,
    ) -> Result<()> {
        let mut lacking = Vec::new();
        for (law, count, distance) in tests {
            let key = (law, table_size(count));
            if scaled(distance, count) < BEYOND_ALL_DRAWS && !lacking.contains(&key) {
                lacking.push(key);
            }
        }
        lacking.retain(|&key| self.table(key).is_none());
        let work: usize = lacking.iter().map(|(_, size)| size).sum();
        for (law, size) in lacking {
            let table = draw_table(law, size, &job.part(size as f64 / work as f64))?;
            self.0.push(((law, size), table));
        }
        job.advance(if work == 0 { 1.0 } else { 0.0 })
    }

    /// Gets ready for tests of normality on up to `count` values. It reports no progress.
    pub fn prepare_for_normality(&mut self, count: usize, job: &Job) -> Result<()> {
        let test = (count > MOST_FOR_SHAPIRO).then_some((Law::Normal, count, 0.0));
        self.prepare(test.into_iter(), &job.part(0.0))
    }

    pub fn p_value(&self, law: Law, count: usize, distance: f64) -> f64 {
        let observed = scaled(distance, count);
        let as_far = if observed < BEYOND_ALL_DRAWS {
            // With few values many draws have the same distance, and rounding must not part them.
            let table = self.table((law, table_size(count))).expect("the test was prepared");
            DRAWS - table.partition_point(|&drawn| drawn < observed - 1e-9)
        } else {
            0
        };
        (as_far + 1) as f64 / (DRAWS + 1) as f64
    }

    fn table(&self, key: (Law, usize)) -> Option<&[f64]> {
        self.0.iter().find(|(own, _)| *own == key).map(|(_, table)| &table[..])
    }
}

/// Bolshev's correction, which removes the leading effect of the number of values.
fn scaled(distance: f64, count: usize) -> f64 {
    (count as f64 * distance + 1.0 / 6.0) / (count as f64).sqrt()
}

fn table_size(count: usize) -> usize {
    let nearest = nearest_by_ratio(&SHARED_SIZES.map(|size| size as f64), count as f64);
    if count < SHARED_SIZES[0] { count } else { SHARED_SIZES[nearest] }
}

fn nearest_by_ratio(rising: &[f64], value: f64) -> usize {
    rising.windows(2).take_while(|pair| pair[0] * pair[1] < value * value).count()
}

fn draw_table(law: Law, size: usize, job: &Job) -> Result<Vec<f64>> {
    let purpose = format!("shape null {law:?} {size}");
    let mut table = job.map(DRAWS, <[Vec<f64>; 2]>::default, |[sorted, scratch], draw| {
        let curve =
            draw_and_fit(law, size, &mut job.random(&purpose, draw as u64), sorted, scratch);
        scaled(curve.distance(sorted, scratch), size)
    })?;
    order::sort(&mut table);
    Ok(table)
}

fn draw_and_fit(
    law: Law,
    size: usize,
    random: &mut Random,
    sorted: &mut Vec<f64>,
    logs: &mut Vec<f64>,
) -> Curve {
    match law {
        Law::Normal => {
            draw_sorted(StandardNormal, size, random, sorted);
            curve::fit_normal(sorted).0
        }
        Law::Gamma(position) => {
            let gamma = Gamma::new(GAMMA_SHAPES[position], 1.0).expect("the shapes are positive");
            draw_sorted(gamma, size, random, sorted);
            curve::fit_gamma(Positive::of(sorted, logs)).0
        }
        Law::Cauchy => {
            // Running sums of exponentials, over their total, are uniform values in order.
            let total = running_sums(size + 1, random, sorted, |_| 1.0);
            sorted.pop();
            lanes::map_in_place(sorted, |sum| (sum * (PI / total) - PI / 2.0).tan());
            curve::cauchy_curve(sorted).expect("continuous draws have distinct quartiles")
        }
        Law::Pareto => {
            // Rényi's spacings give exponential values in order: the logs of Pareto values.
            running_sums(size, random, sorted, |index| 1.0 / (size - index) as f64);
            lanes::map_in_place(sorted, lanes::exp);
            curve::fit_pareto(Positive::of(sorted, logs), sorted[0]).0
        }
    }
}

fn draw_sorted(law: impl Distribution<f64>, size: usize, random: &mut Random, into: &mut Vec<f64>) {
    into.clear();
    into.extend(law.sample_iter(random).take(size));
    order::sort(into);
}

/// Fills `into` with the running sums of weighted exponential draws, and returns the last.
fn running_sums(
    count: usize,
    random: &mut Random,
    into: &mut Vec<f64>,
    weight: impl Fn(usize) -> f64,
) -> f64 {
    let mut total = 0.0;
    into.clear();
    into.extend((0..count).map(|index| {
        let spacing: f64 = Exp1.sample(random);
        total += weight(index) * spacing;
        total
    }));
    total
}
