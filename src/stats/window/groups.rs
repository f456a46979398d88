//! Curve groups (Lund et al. 2016): genes sorted by the order of their means in three periods.

use super::Arrangements;
use super::adjust::Adjusted;
use super::moments::Moments;
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::moments::{mean, variance};
use crate::math::tail::t_two_sided;

/// Each group's periods, from the lowest mean to the highest.
pub const ORDERS: [[usize; 3]; 6] =
    [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// The pairs that a period needs, in each stratum that is looked at by itself.
pub const FEWEST_IN_PERIOD: usize = 2;

/// A pooled variance below this is the rounding error of zero.
const NO_VARIANCE: f64 = 1e-12;

#[derive(Clone, Copy, Debug)]
pub struct GeneCurve {
    pub means: [f64; 3],
    /// Student's t of the highest period against the lowest; NaN if neither has any spread.
    pub t: f64,
    /// The index into [`ORDERS`], if `t` is large enough.
    pub group: Option<usize>,
}

/// Sorts genes into groups, for periods that always have the same numbers of pairs.
#[derive(Clone)]
pub struct Sorter<'a> {
    values: &'a Matrix,
    moments: [Moments; 3],
    /// The t that a gene has to pass, by the period that lies between the other two.
    critical: [f64; 3],
}

impl<'a> Sorter<'a> {
    /// A gene joins a group if its p-value is below `threshold`. Periods above 2 take no part.
    pub fn new(values: &'a Matrix, periods: &[u32], threshold: f64) -> Self {
        let critical = [0, 1, 2].map(|middle| {
            let outer = periods.iter().filter(|&&period| period < 3 && period != middle).count();
            critical_t(threshold, outer as f64 - 2.0)
        });
        Self { values, moments: [(); 3].map(|()| Moments::new(values.columns())), critical }
    }

    pub fn sort(&mut self, periods: &[u32]) -> impl Iterator<Item = GeneCurve> {
        self.moments.iter_mut().for_each(Moments::clear);
        for (pair, &period) in periods.iter().enumerate().filter(|(_, period)| **period < 3) {
            self.moments[period as usize].add(self.values.row(pair));
        }
        let (sizes, critical) = (self.moments.each_ref().map(|m| m.count() as f64), self.critical);
        let [first, second, third] = self.moments.each_ref().map(Moments::genes);
        first.zip(second).zip(third).map(move |((first, second), third)| {
            let (means, variances) = ([first.0, second.0, third.0], [first.1, second.1, third.1]);
            let is_rising = |&[low, middle, high]: &[usize; 3]| {
                means[low] <= means[middle] && means[middle] <= means[high]
            };
            let order = ORDERS.iter().position(is_rising).unwrap_or(0);
            let [low, middle, high] = ORDERS[order];
            let [low, high] = [low, high].map(|at| (sizes[at], means[at], variances[at]));
            let t = student_t(low, high);
            GeneCurve { means, t, group: (t > critical[middle]).then_some(order) }
        })
    }

    /// Tests the number of genes in each group, and then in all, against shuffled periods.
    pub fn test_sizes(&self, periods: &Arrangements, job: &Job) -> Result<Adjusted> {
        let scratch = || (self.clone(), Vec::new());
        let sizes = job.map(periods.count(), scratch, |(sorter, labels), index| {
            let mut sizes = [0.0; 7];
            if job.advance(0.0).is_ok() {
                periods.fill(index, job, labels);
                sorter.sort(labels).flat_map(|gene| gene.group).for_each(|at| sizes[at] += 1.0);
                sizes[6] = sizes.iter().sum();
            }
            sizes
        })?;
        Adjusted::new(sizes.as_flattened(), 7, &[1.0], &job.part(0.0))
    }
}

pub struct StrataTest {
    /// Stratum 1 against stratum 0, by the stratum that chose the genes, then group, then period.
    pub t: Vec<f64>,
    /// Of the size of `t`.
    pub adjusted: Adjusted,
}

/// Chooses each group's genes in one stratum, averages their standardised values in each pair, and
/// compares the strata in each period. Strata may only be shuffled within periods.
pub fn compare_strata(
    values: &Matrix,
    periods: &[u32],
    strata: &Arrangements,
    threshold: f64,
    job: &Job,
) -> Result<StrataTest> {
    let mut all = Moments::new(values.columns());
    (0..values.rows()).for_each(|pair| all.add(values.row(pair)));
    // A gene's mean cancels between the strata, so only its spread has to be taken out.
    let scales: Vec<f64> =
        all.genes().map(|(_, own)| own.max(NO_VARIANCE).sqrt().recip()).collect();
    let sorters = [0, 1].map(|stratum| {
        Sorter::new(values, &periods_within(periods, strata.observed(), stratum), threshold)
    });

    let scratch = || (sorters.clone(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let t = job.map(strata.count(), scratch, |(sorters, labels, chosen, sums, side), index| {
        let mut t = [[[f64::NAN; 3]; 6]; 2];
        strata.fill(index, job, labels);
        for stratum in (0..2).take_while(|_| job.advance(0.0).is_ok()) {
            let own = periods_within(periods, labels, stratum as u32);
            chosen.clear();
            let genes = sorters[stratum].sort(&own).enumerate();
            chosen.extend(genes.filter_map(|(gene, curve)| Some((gene, curve.group?))));
            sums.clear();
            sums.extend((0..values.rows()).map(|pair| {
                let (row, mut sums) = (values.row(pair), [0.0; 6]);
                chosen.iter().for_each(|&(gene, group)| sums[group] += row[gene] * scales[gene]);
                sums
            }));
            for (cell, t) in t[stratum].as_flattened_mut().iter_mut().enumerate() {
                let [first, second] = [0, 1].map(|label| {
                    let is_in =
                        |&pair: &usize| labels[pair] == label && periods[pair] as usize == cell % 3;
                    side.clear();
                    side.extend((0..sums.len()).filter(is_in).map(|pair| sums[pair][cell / 3]));
                    (side.len() as f64, mean(side), variance(side))
                });
                *t = student_t(first, second);
            }
        }
        t
    })?;
    let t = t.as_flattened().as_flattened().as_flattened();
    let sizes: Vec<f32> = t.iter().map(|t| t.abs() as f32).collect();
    let width = t.len() / strata.count();
    let adjusted = Adjusted::new(&sizes, width, &[1.0], &job.part(0.0))?;
    Ok(StrataTest { t: t[..width].to_vec(), adjusted })
}

/// The periods of one stratum's pairs, and one that takes no part for the others.
pub fn periods_within(periods: &[u32], strata: &[u32], stratum: u32) -> Vec<u32> {
    periods
        .iter()
        .zip(strata)
        .map(|(&period, &own)| if own == stratum { period } else { 3 })
        .collect()
}

/// The second against the first, each given by its size, mean and variance.
fn student_t(first: (f64, f64, f64), second: (f64, f64, f64)) -> f64 {
    let (n, m) = (first.0, second.0);
    let pooled = ((n - 1.0) * first.2 + (m - 1.0) * second.2) / (n + m - 2.0);
    let error = (pooled * (n + m) / (n * m)).sqrt();
    if pooled > NO_VARIANCE { (second.1 - first.1) / error } else { f64::NAN }
}

/// The t with this two-sided p-value, by bisection.
fn critical_t(p_value: f64, df: f64) -> f64 {
    let (mut low, mut high) = (0.0_f64, 1e6);
    for _ in 0..70 {
        let middle = low.midpoint(high);
        *(if t_two_sided(middle, df) > p_value { &mut low } else { &mut high }) = middle;
    }
    high
}
