//! Links between genes whose correlation is both strong and beyond chance.

use rand::seq::SliceRandom;

use super::Link;
use crate::error::{Result, try_with_capacity};
use crate::job::Job;
use crate::math::Matrix;
use crate::math::order::{average_ranks, copy_present};
use crate::stats::cluster::{Distance, Distances};

/// Of the links, at most this share is expected to be due to chance.
pub const FDR: f64 = 0.05;
/// Shuffling goes on until chance has had about this many pairs.
const CHANCE_PAIRS: usize = 2_000_000;
const MOST_SHUFFLES: usize = 1000;
/// Correlations are compared in steps of one over this, so that rounding cannot part equal ones.
const STEPS: usize = 100_000;

#[derive(Clone, Copy, Debug)]
pub struct Coexpression {
    /// Spearman's correlation instead of Pearson's.
    pub by_rank: bool,
    /// The weakest correlation that can make a link. It is positive.
    pub least: f64,
    /// Negative correlations count by their size; otherwise they make no link.
    pub negative: bool,
    /// Once there are this many links, no weaker ones are let in.
    pub most_links: usize,
}

impl Coexpression {
    /// The links between rows, and the weakest correlation that was let in.
    ///
    /// Chance is measured by shuffling each row by itself, which keeps its ties, gaps and outliers.
    pub fn links(&self, mut values: Matrix, job: &Job) -> Result<(Vec<Link>, f64)> {
        let rows = values.rows();
        if self.by_rank {
            rank_rows(&mut values, &job.part(0.0))?;
        }
        let pairs = || (0..rows).flat_map(|a| (a + 1..rows).map(move |b| [a, b]));
        let all = (rows * rows.saturating_sub(1) / 2).max(1);
        let shuffles = CHANCE_PAIRS.div_ceil(all).min(MOST_SHUFFLES);
        let part = job.part(1.0 / (shuffles + 1) as f64);
        let correlate =
            |values: &Matrix| Distances::between_rows(values.clone(), Distance::Correlation, &part);
        let step = |distances: &Distances, [a, b]: [usize; 2]| self.step(1.0 - distances.get(a, b));

        let (mut shuffled, mut by_chance) = (values.clone(), vec![0.0; STEPS + 1]);
        let mut random = job.random("coexpression", 0);
        for _ in 0..shuffles {
            (0..rows).for_each(|row| shuffled.row_mut(row).shuffle(&mut random));
            let distances = correlate(&shuffled)?;
            pairs().for_each(|pair| by_chance[step(&distances, pair)] += 1.0);
        }
        let (distances, mut observed) = (correlate(&values)?, vec![0; STEPS + 1]);
        pairs().for_each(|pair| observed[step(&distances, pair)] += 1);

        // Benjamini and Hochberg's rule, on p-values of (K + 1) / (N + 1).
        let (mut found, mut false_links, mut cut) = (0, 1.0, STEPS + 1);
        for step in (self.step(self.least).max(1)..=STEPS).rev() {
            found += observed[step];
            false_links += by_chance[step];
            let p_value = false_links / (shuffles * all + 1) as f64;
            if observed[step] > 0 && p_value * all as f64 <= FDR * found as f64 {
                cut = step;
                if found >= self.most_links {
                    break;
                }
            }
        }
        let links = pairs().filter(|&pair| step(&distances, pair) >= cut);
        let links = links.map(|ends| Link { ends, score: 1.0 - distances.get(ends[0], ends[1]) });
        let mut kept = try_with_capacity(observed[cut..].iter().sum())?;
        kept.extend(links);
        Ok((kept, cut as f64 / STEPS as f64))
    }

    /// 0 for a correlation that is missing or has the wrong sign.
    fn step(&self, correlation: f64) -> usize {
        let size = if self.negative { correlation.abs() } else { correlation };
        (size * STEPS as f64 + 0.5) as usize
    }
}

/// Missing values stay missing.
fn rank_rows(values: &mut Matrix, job: &Job) -> Result<()> {
    let width = values.columns();
    let scratch = || (Vec::new(), Vec::new(), vec![0.0; width]);
    job.for_each_row(values.values_mut(), width, scratch, |(present, order, ranks), _, row| {
        copy_present(row, present);
        average_ranks(present, order, ranks);
        let places = row.iter_mut().filter(|value| !value.is_nan());
        places.zip(&*ranks).for_each(|(value, &rank)| *value = rank);
    })
}
