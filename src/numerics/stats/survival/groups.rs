//! The permutation p-value of the log-rank test for more than two groups.

use rand::seq::SliceRandom;

use super::permutation::ROUNDING;
use super::{Cohort, log_rank_scores};
use crate::error::Result;
use crate::job::Job;

pub const GROUP_DRAWS: usize = 99_999;
const DRAWS_IN_A_BLOCK: usize = 500;

/// `groups` holds each patient's group, and each below `count` has a patient.
pub fn shuffled_p_value(cohort: &Cohort, groups: &[usize], count: usize, job: &Job) -> Result<f64> {
    let (mut scores, mut sizes) = (Vec::new(), vec![0.0; count]);
    log_rank_scores(cohort, &mut scores);
    groups.iter().for_each(|&group| sizes[group] += 1.0);
    let spread = |scores: &[f64], sums: &mut [f64]| -> f64 {
        sums.fill(0.0);
        groups.iter().zip(scores).for_each(|(&group, score)| sums[group] += score);
        sums.iter().zip(&sizes).map(|(sum, size)| sum * sum / size).sum()
    };
    let observed = spread(&scores, &mut vec![0.0; count]) - ROUNDING;
    let scratch = || (Vec::new(), vec![0.0; count]);
    let blocks =
        job.map_blocks(GROUP_DRAWS, DRAWS_IN_A_BLOCK, scratch, |(dealt, sums), draws| {
            let mut random = job.random("groups", draws.start as u64);
            scores.clone_into(dealt);
            let is_as_far = |_: &usize| {
                dealt.shuffle(&mut random);
                spread(dealt, sums) >= observed
            };
            draws.filter(is_as_far).count()
        })?;
    Ok((blocks.iter().sum::<usize>() + 1) as f64 / (GROUP_DRAWS + 1) as f64)
}
