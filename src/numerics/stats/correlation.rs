//! Pearson's and Spearman's correlation with their tests, on the pairs that are complete.

use super::spread::Spread;
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::moments::dot;
use crate::math::order::average_ranks;
use crate::math::tail::t_two_sided;

pub const FEWEST_PAIRS: usize = 3;
/// Up to this many pairs, Spearman's p-value counts every ordering.
pub const MOST_PAIRS_ENUMERATED: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Pearson,
    Spearman,
}

/// The numbers are NaN if there are too few pairs or either side is constant.
#[derive(Clone, Copy, Debug)]
pub struct Correlation {
    pub coefficient: f64,
    /// Two-sided.
    pub p_value: f64,
    pub pairs: usize,
}

/// The correlation of each row of `values` with `with`.
pub fn correlate_rows(
    values: &Matrix,
    with: &[f64],
    method: Method,
    job: &Job,
) -> Result<Vec<Correlation>> {
    let mut results = job.map(values.rows(), Pairs::default, |pairs, row| {
        pairs.fill(values.row(row), with, method);
        pairs.correlation()
    })?;
    if method == Method::Spearman {
        let (mut pairs, mut nulls) = (Pairs::default(), RankNulls::new());
        for (row, result) in results.iter_mut().enumerate() {
            if result.pairs <= MOST_PAIRS_ENUMERATED && !result.coefficient.is_nan() {
                pairs.fill(values.row(row), with, method);
                result.p_value = pairs.exact_rank_p_value(&mut nulls);
                job.advance(0.0)?;
            }
        }
    }
    Ok(results)
}

/// The least-squares line of `y` on `x`, as its value at x = 0 and its slope.
pub fn fitted_line(x: &[f64], y: &[f64]) -> Option<(f64, f64)> {
    let mut pairs = Pairs::default();
    pairs.fill(y, x, Method::Pearson);
    let (of_y, of_x) = (pairs.row.spread, pairs.with.spread);
    let slope = dot(&pairs.row.centred, &pairs.with.centred) / pairs.with.squares();
    of_x.varies().then_some((of_y.mean - slope * of_x.mean, slope))
}

/// The complete pairs of a row and the variable that it is correlated with.
#[derive(Default)]
struct Pairs {
    row: Side,
    with: Side,
    incoming: Vec<f64>,
}

#[derive(Default)]
struct Side {
    given: Vec<f64>,
    /// The values or their ranks, less their mean.
    centred: Vec<f64>,
    spread: Spread,
    order: Vec<u32>,
}

/// In the order of the two sides' sorted ranks, each with its [`rank_tails`].
type RankNulls = Vec<([Vec<i32>; 2], Vec<f64>)>;

impl Pairs {
    fn fill(&mut self, row: &[f64], with: &[f64], method: Method) {
        for (side, own, other) in [(&mut self.row, row, with), (&mut self.with, with, row)] {
            let complete = own.iter().zip(other).filter(|(a, b)| !a.is_nan() && !b.is_nan());
            self.incoming.clear();
            self.incoming.extend(complete.map(|(value, _)| value));
            // Most rows keep the same samples of `with`, which then need not be ranked again.
            if self.incoming != side.given {
                std::mem::swap(&mut self.incoming, &mut side.given);
                side.centre(method, &mut self.incoming);
            }
        }
    }

    fn correlation(&self) -> Correlation {
        let pairs = self.row.given.len();
        if pairs < FEWEST_PAIRS || !self.row.spread.varies() || !self.with.spread.varies() {
            return Correlation { coefficient: f64::NAN, p_value: f64::NAN, pairs };
        }
        let lengths = (self.row.squares() * self.with.squares()).sqrt();
        let coefficient = (dot(&self.row.centred, &self.with.centred) / lengths).clamp(-1.0, 1.0);
        let df = (pairs - 2) as f64;
        let t = coefficient * (df / (1.0 - coefficient * coefficient)).sqrt();
        Correlation { coefficient, p_value: t_two_sided(t, df), pairs }
    }

    fn exact_rank_p_value(&self, nulls: &mut RankNulls) -> f64 {
        // Centred ranks are multiples of a half.
        let ranks = [&self.row, &self.with].map(|side| -> Vec<i32> {
            side.order.iter().map(|&at| (2.0 * side.centred[at as usize]).round() as i32).collect()
        });
        let observed = (4.0 * dot(&self.row.centred, &self.with.centred)).abs().round() as usize;
        let known = nulls.binary_search_by(|null| null.0.cmp(&ranks)).unwrap_or_else(|at| {
            let tails = rank_tails(&ranks[0], &ranks[1]);
            nulls.insert(at, (ranks, tails));
            at
        });
        nulls[known].1[observed]
    }
}

impl Side {
    fn centre(&mut self, method: Method, scratch: &mut Vec<f64>) {
        self.centred.clone_from(&self.given);
        if method == Method::Spearman {
            average_ranks(&self.given, &mut self.order, &mut self.centred);
        }
        self.spread = Spread::of(&self.centred, scratch);
        self.centred.iter_mut().for_each(|value| *value -= self.spread.mean);
    }

    fn squares(&self) -> f64 {
        dot(&self.centred, &self.centred)
    }
}

/// For each size, the share of all pairings of the sorted ranks `left` and `right` whose sum of
/// products is at least that far from zero.
fn rank_tails(left: &[i32], right: &[i32]) -> Vec<f64> {
    let squares = |ranks: &[i32]| ranks.iter().map(|rank| rank * rank).sum::<i32>();
    let bound = squares(left).max(squares(right)) as usize;
    // `ways[used][bound + s]` counts the ways to reach the sum s by pairing the first ranks of
    // `left` with the set `used` of those of `right`.
    let mut ways = vec![vec![0_u32; 2 * bound + 1]; 1 << right.len()];
    ways[0][bound] = 1;
    let all = ways.len() - 1;
    for used in 0..all {
        let reached = std::mem::take(&mut ways[used]);
        for free in (0..right.len()).filter(|free| used & (1 << free) == 0) {
            let step = (left[used.count_ones() as usize] * right[free]) as isize;
            for (sum, count) in reached.iter().enumerate().filter(|(_, count)| **count > 0) {
                ways[used | (1 << free)][sum.wrapping_add_signed(step)] += count;
            }
        }
    }
    let mut tails = vec![0.0; bound + 1];
    for (sum, &count) in ways[all].iter().enumerate() {
        tails[sum.abs_diff(bound)] += f64::from(count);
    }
    (0..bound).rev().for_each(|size| tails[size] += tails[size + 1]);
    tails.iter().map(|count| count / tails[0]).collect()
}
