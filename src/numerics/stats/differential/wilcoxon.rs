//! Wilcoxon's rank-sum test, and his signed-rank test for pairs, with the defaults of R.
//!
//! The p-value is exact for fewer than 50 values a side without ties or zero differences. Otherwise
//! it is from the normal law, with corrections for ties and for continuity.

use std::sync::OnceLock;

use super::groups::Sides;
use super::{Test, TwoGroups};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::order::sort;
use crate::math::tail::normal_upper;

const EXACT_BELOW: usize = 50;

#[derive(Clone, Copy, Debug)]
pub struct RankTest {
    /// The statistic is in standard deviations from what chance gives, and the effect is Hodges and
    /// Lehmann's estimate, which never has the opposite sign.
    pub test: Test,
    /// R's W, or its V for pairs.
    pub rank_sum: f64,
}

pub fn wilcoxon_tests(values: &Matrix, groups: &TwoGroups, job: &Job) -> Result<Vec<RankTest>> {
    // One for each two sizes, since missing values give genes sizes of their own.
    let tails: Vec<OnceLock<Vec<f64>>> = vec![OnceLock::new(); EXACT_BELOW * EXACT_BELOW];
    job.map(values.rows(), Sides::default, |sides, gene| {
        if !groups.read(values.row(gene), sides) {
            return RankTest { test: Test::untested(f64::NAN), rank_sum: f64::NAN };
        }
        sides.iter_mut().for_each(|side| sort(side));
        let sizes = sides.each_ref().map(Vec::len);
        let Ranking { effect, rank_sum, expected, variance, is_tied } =
            if groups.paired { signed_ranks(sides) } else { rank_sums(sides) };
        let untested = Test::untested(effect);
        if variance <= 0.0 {
            return RankTest { test: untested, rank_sum };
        }
        let excess = rank_sum - expected;
        let tail = if is_tied || sizes.iter().any(|&size| size >= EXACT_BELOW) {
            normal_upper((excess.abs() - 0.5).max(0.0) / variance.sqrt())
        } else {
            let tails = tails[sizes[0] * EXACT_BELOW + sizes[1]].get_or_init(|| lower_tails(sizes));
            tails[(expected - excess.abs()) as usize]
        };
        let (statistic, p_value) = (excess / variance.sqrt(), (2.0 * tail).min(1.0));
        RankTest { test: Test { statistic, p_value, ..untested }, rank_sum }
    })
}

/// The exact two-sided p-value of groups that do not overlap, or of pairs that all agree.
pub fn smallest_p_value(groups: &TwoGroups) -> f64 {
    let (first, second) = (groups.reference.len(), groups.compared.len());
    let chance =
        |step: usize| if groups.paired { 0.5 } else { step as f64 / (first + step) as f64 };
    2.0 * (1..=second).map(chance).product::<f64>()
}

struct Ranking {
    effect: f64,
    rank_sum: f64,
    expected: f64,
    variance: f64,
    is_tied: bool,
}

/// Both sides are sorted.
fn rank_sums([reference, compared]: &mut Sides) -> Ranking {
    let (first, second) = (reference.len() as f64, compared.len() as f64);
    let (rank_total, ties) = merge_ranks(reference, compared);
    let all = first + second;
    reference.reverse();
    reference.iter_mut().for_each(|value| *value = -*value);
    Ranking {
        effect: median_of_sums(compared, reference, false),
        rank_sum: rank_total - second * (second + 1.0) / 2.0,
        expected: first * second / 2.0,
        variance: first * second / 12.0 * (all + 1.0 - ties / (all * (all - 1.0))),
        is_tied: ties > 0.0,
    }
}

/// The differences are sorted. Those that are zero get no rank.
fn signed_ranks([falls, differences]: &mut Sides) -> Ranking {
    falls.extend(differences.iter().rev().filter(|&&step| step < 0.0).map(|step| -step));
    let pairs = differences.len();
    differences.retain(|&step| step != 0.0);
    let (rank_sum, ties) = merge_ranks(falls, &differences[falls.len()..]);
    let count = differences.len() as f64;
    Ranking {
        effect: if count > 0.0 {
            median_of_sums(differences, differences, true) / 2.0
        } else {
            0.0
        },
        rank_sum,
        expected: count * (count + 1.0) / 4.0,
        variance: count * (count + 1.0) * (2.0 * count + 1.0) / 24.0 - ties / 48.0,
        is_tied: ties > 0.0 || differences.len() < pairs,
    }
}

/// Ranks two sorted lists together. Gives the total of the second's ranks, and that of t³ - t over
/// the runs of t equal values.
fn merge_ranks(mut first: &[f64], mut second: &[f64]) -> (f64, f64) {
    let (mut passed, mut total, mut ties) = (0.0, 0.0, 0.0);
    while let Some(least) =
        first.first().into_iter().chain(second.first()).copied().reduce(f64::min)
    {
        let take = |list: &mut &[f64]| {
            let count = list.iter().take_while(|&&value| value == least).count();
            *list = &list[count..];
            count as f64
        };
        let own = take(&mut second);
        let run = own + take(&mut first);
        total += own * (passed + (run + 1.0) / 2.0);
        ties += run * run * run - run;
        passed += run;
    }
    (total, ties)
}

/// The median of `rows[i] + columns[j]` for sorted lists, over `j >= i` only if `is_triangle`.
///
/// It halves the range of the sums rather than list them, which would take quadratic time.
fn median_of_sums(rows: &[f64], columns: &[f64], is_triangle: bool) -> f64 {
    let (height, width) = (rows.len() as u64, columns.len() as u64);
    let count = if is_triangle { height * (height + 1) / 2 } else { height * width };
    // How many sums are at most `limit`, the largest of those, and the smallest of the others.
    let split = |limit: f64| {
        let (mut within, mut below, mut above) = (0, f64::NEG_INFINITY, f64::INFINITY);
        let mut end = columns.len();
        for (index, row) in rows.iter().enumerate() {
            while end > 0 && row + columns[end - 1] > limit {
                end -= 1;
            }
            let start = if is_triangle { index } else { 0 };
            if end > start {
                within += (end - start) as u64;
                below = below.max(row + columns[end - 1]);
            }
            if let Some(column) = columns.get(end.max(start)) {
                above = above.min(row + column);
            }
        }
        (within, below, above)
    };
    let mut low = rows[0] + columns[0];
    let mut high = rows[rows.len() - 1] + columns[columns.len() - 1];
    if !(low + high).is_finite() {
        return f64::NAN;
    }
    while low < high {
        match split(low.midpoint(high).min(high.next_down())) {
            (within, below, _) if within >= count.div_ceil(2) => high = below,
            (_, _, above) => low = above,
        }
    }
    let (within, _, above) = split(low);
    if within > count / 2 { low } else { low.midpoint(above) }
}

/// The chance of each rank sum or a smaller one. An empty first side means signed ranks.
///
/// The counts are the coefficients of the product over i of 1 + x^i for signed ranks, and of
/// (1 - x^(first + i)) / (1 - x^i) for rank sums. They stay below 2^98, so they are exact.
fn lower_tails([first, second]: [usize; 2]) -> Vec<f64> {
    let largest = if first == 0 { second * (second + 1) / 2 } else { first * second };
    let mut ways = vec![0_i128; largest + 1];
    ways[0] = 1;
    for step in 1..=second {
        let (shift, sign) = (first + step, if first == 0 { 1 } else { -1 });
        (shift..=largest).rev().for_each(|sum| ways[sum] += sign * ways[sum - shift]);
        if first > 0 {
            (step..=largest).for_each(|sum| ways[sum] += ways[sum - step]);
        }
    }
    (1..=largest).for_each(|sum| ways[sum] += ways[sum - 1]);
    ways.iter().map(|&count| count as f64 / ways[largest] as f64).collect()
}
