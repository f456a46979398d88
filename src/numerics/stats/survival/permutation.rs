//! The permutation law of a group's observed minus expected events.
//!
//! That difference is the sum of the group's log-rank scores, so under chance it is the sum of
//! scores drawn without replacement. For a small group its law is far from normal in the tails.

use wide::f64x4;

use super::{Cohort, log_rank_scores};
use crate::math::tail::normal_upper;
use crate::math::{lanes, moments, order};

/// A tail with no more groups than this is too coarse for a smooth curve, and is counted.
const FEW_GROUPS: f64 = 1000.0;
const MOST_BRANCHES: usize = 50_000;
const MOST_STEPS: usize = 100;

/// Sums of scores that differ by less than this are equal.
pub(super) const ROUNDING: f64 = 1e-9;

/// Within so many standard deviations of the mean, the saddlepoint formula is nearly 0 / 0.
const CENTRE: f64 = 0.1;

/// Can be refitted to one cohort after another without allocating.
#[derive(Clone, Default)]
pub struct ScoreLaw {
    scores: Vec<f64>,
    descending: Vec<f64>,
    /// The sum of the largest 0, 1, 2, ... scores.
    largest: Vec<f64>,
    squares: f64,
    cubes: f64,
    /// Of the number of ways to take some of each distinct score.
    log_selections: f64,
    log_factorials: Vec<f64>,
    branches: Vec<Branch>,
}

/// The groups that have made the same choice among the scores before `position`.
#[derive(Clone, Copy)]
struct Branch {
    position: usize,
    to_take: usize,
    sum: f64,
    log_ways: f64,
}

impl ScoreLaw {
    pub fn of(cohort: &Cohort) -> Self {
        let mut law = Self::default();
        law.refit(cohort);
        law
    }

    pub fn refit(&mut self, cohort: &Cohort) {
        log_rank_scores(cohort, &mut self.scores);
        self.scores.clone_into(&mut self.descending);
        order::sort(&mut self.descending);
        self.descending.reverse();
        self.largest.clear();
        self.largest.push(0.0);
        self.largest.extend(self.descending.iter().scan(0.0, |sum, score| {
            *sum += score;
            Some(*sum)
        }));
        [self.squares, self.cubes] = moments::sum_terms(&self.scores, 0.0, |x| [x * x, x * x * x]);
        for number in self.log_factorials.len()..=cohort.len() + 1 {
            let previous = self.log_factorials.last();
            self.log_factorials.push(previous.map_or(0.0, |log| log + (number as f64).ln()));
        }
        let tied = self.descending.chunk_by(|a, b| a == b);
        self.log_selections = tied.map(|tied| self.log_choose(tied.len() + 1, 1)).sum();
    }

    /// In the order of the patients.
    pub(super) fn scores(&self) -> &[f64] {
        &self.scores
    }

    /// Of the sum of `size` scores.
    pub(super) fn variance(&self, size: usize) -> f64 {
        let (all, size) = (self.scores.len() as f64, size as f64);
        size * (all - size) / (all * (all - 1.0)) * self.squares
    }

    /// Twice the smaller tail at `excess`, for a group of `size` that is neither nobody nor all.
    pub fn p_value(&mut self, size: usize, excess: f64) -> f64 {
        // All scores add up to zero, so one group's lower tail is the upper tail of the rest.
        let rest = self.scores.len() - size;
        let (worse, better) = if excess >= 0.0 { (size, rest) } else { (rest, size) };
        let mut tail = self.upper_tail(worse, excess.abs());
        if tail > 0.5 {
            tail = self.upper_tail(better, -excess.abs());
        }
        (2.0 * tail).min(1.0)
    }

    /// The chance that `size` scores add up to `sum` or more.
    pub(super) fn upper_tail(&mut self, size: usize, sum: f64) -> f64 {
        let log_groups = self.log_choose(self.scores.len(), size);
        let is_small = log_groups.min(self.log_selections) <= (2.0 * FEW_GROUPS).ln();
        let is_inside = sum < self.largest[size] - ROUNDING;
        let smooth = (is_inside && !is_small).then(|| self.saddlepoint(size, sum));
        match smooth {
            Some(tail) if tail.ln() + log_groups > FEW_GROUPS.ln() => tail,
            _ => {
                self.count_tail(size, sum).or(smooth).unwrap_or_else(|| self.saddlepoint(size, sum))
            }
        }
    }

    fn log_choose(&self, from: usize, taken: usize) -> f64 {
        self.log_factorials[from] - self.log_factorials[taken] - self.log_factorials[from - taken]
    }

    /// The exact tail, by branch and bound. `None` if that takes too long.
    fn count_tail(&mut self, size: usize, sum: f64) -> Option<f64> {
        let all = self.scores.len();
        let (log_groups, needed) = (self.log_choose(all, size), sum - ROUNDING);
        let (mut tail, mut branches) = (0.0, 0);
        self.branches.clear();
        self.branches.push(Branch { position: 0, to_take: size, sum: 0.0, log_ways: 0.0 });
        while let Some(Branch { position, to_take, sum, log_ways }) = self.branches.pop() {
            branches += 1;
            if branches > MOST_BRANCHES {
                return None;
            }
            if sum + self.largest[all] - self.largest[all - to_take] >= needed {
                tail += (log_ways + self.log_choose(all - position, to_take) - log_groups).exp();
            } else if to_take > 0
                && sum + self.largest[position + to_take] - self.largest[position] >= needed
            {
                let score = self.descending[position];
                let tied = self.descending[position..].partition_point(|&other| other == score);
                for taken in to_take.saturating_sub(all - position - tied)..=to_take.min(tied) {
                    self.branches.push(Branch {
                        position: position + tied,
                        to_take: to_take - taken,
                        sum: sum + taken as f64 * score,
                        log_ways: log_ways + self.log_choose(tied, taken),
                    });
                }
            }
        }
        Some(tail)
    }

    /// Skovgaard's (1987) double saddlepoint: patients join the group independently, with log odds
    /// `shift + tilt * score`, given the size of the group.
    fn saddlepoint(&self, size: usize, sum: f64) -> f64 {
        let (all, taken, variance) = (self.scores.len() as f64, size as f64, self.variance(size));
        let (share, z) = (taken / all, sum / variance.sqrt());
        if z.abs() < CENTRE {
            let skewness =
                (all - 2.0 * taken) / (all - 2.0) * self.cubes / self.squares / variance.sqrt();
            return normal_upper(z + skewness * (1.0 - z * z) / 6.0);
        }
        let even_odds = (share / (1.0 - share)).ln();
        let untilted = -all * (1.0 - share).ln() - even_odds * taken;
        let (mut point, mut step) = ([even_odds, 0.0], [0.0, sum / variance]);
        let mut lowest = untilted;
        for _ in 0..MOST_STEPS {
            let [shift, tilt] = [point[0] + step[0], point[1] + step[1]];
            let [cumulant, joined, total, a, b, c] = self.tilted(shift, tilt);
            let (objective, determinant) = (cumulant - shift * taken - tilt * sum, a * c - b * b);
            if objective > lowest + 1e-9 * all || determinant <= 0.0 {
                step = step.map(|step| step / 2.0);
                continue;
            }
            let gap = [taken - joined, sum - total];
            step = [c * gap[0] - b * gap[1], a * gap[1] - b * gap[0]].map(|x| x / determinant);
            (point, lowest) = ([shift, tilt], objective);
            let gain = step[0] * gap[0] + step[1] * gap[1];
            if gain < 1e-7 {
                let root = (2.0 * (untilted - objective) + gain).sqrt().copysign(z);
                let wald = (tilt + step[1]) * (determinant / (taken * (1.0 - share))).sqrt();
                return normal_upper(root + (wald / root).ln() / root);
            }
        }
        // Chernoff's bound holds at any tilt; the divisor is at most the chance of the group's size.
        ((lowest - untilted).exp() * (all + 1.0)).min(1.0)
    }

    /// The cumulant function, its two first derivatives and its three second derivatives.
    fn tilted(&self, shift: f64, tilt: f64) -> [f64; 6] {
        /// So many factors of at most 2 cannot overflow.
        const FACTORS: usize = 1000;
        let mut totals = [f64x4::ZERO; 6];
        let mut add = |chunks: &[[f64; 4]], shift: f64x4| {
            let mut product = f64x4::ONE;
            for &score in chunks {
                let score = f64x4::from(score);
                let log_odds = score * tilt + shift;
                let lesser_odds = lanes::exp(-log_odds.abs());
                let likelier = 1.0 / (lesser_odds + 1.0);
                let joins = log_odds.simd_gt(f64x4::ZERO).select(likelier, lesser_odds * likelier);
                let spread = lesser_odds * likelier * likelier;
                product *= lesser_odds + 1.0;
                totals[0] += log_odds.fast_max(f64x4::ZERO);
                totals[1] += joins;
                totals[2] += joins * score;
                totals[3] += spread;
                totals[4] += spread * score;
                totals[5] += spread * score * score;
            }
            totals[0] += lanes::ln(product);
        };
        let (chunks, rest) = self.scores.as_chunks();
        chunks.chunks(FACTORS).for_each(|chunks| add(chunks, f64x4::splat(shift)));
        let last = std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(0.0));
        let shifts: [f64; 4] =
            std::array::from_fn(|lane| if lane < rest.len() { shift } else { f64::MIN });
        add(&[last], f64x4::from(shifts));
        totals.map(moments::add_lanes)
    }
}
