//! Very small tail probabilities of the enrichment score, by multilevel splitting.
//!
//! A population of random sets is pushed up a ladder of levels. At each, the weaker half is replaced
//! by copies of the stronger, and swaps of members make the copies differ again while staying above
//! the level. The shares that survive multiply (Korotkevich et al. 2021).
//!
//! Judging a swap by the set's score would take a walk over all its members. So each set carries a
//! cut in the ranking, and only the running sum at that cut has to stay above the level, which takes
//! a few operations to check. A set then turns up in proportion to its number of cuts above the
//! level, and dividing by that number undoes it, as in Karp and Luby's estimate for a union.

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::walk::steps;
use crate::error::Result;
use crate::job::{Job, Random};

/// Smaller probabilities are reported as this.
pub const SMALLEST_P: f64 = 1e-50;
const POPULATION: usize = 128;
/// A tail is the mean of the estimates from this many of the last levels below its score.
const AVERAGED: usize = 4;
/// A population that stays tied for this many rounds has reached the highest possible score.
const PATIENCE: usize = 20;
/// A set gets a swap for each member, and at least this many.
const FEWEST_SWAPS: usize = 30;
/// Heights this close are equal but for rounding.
const ROUNDING: f64 = 1e-12;

#[derive(Clone, Copy, Default)]
struct State {
    /// How many genes of the ranking lie before the cut.
    cut: u32,
    /// The running sum there.
    height: f64,
    /// The enrichment score, or 0 if that is negative.
    score: f64,
    /// How many cuts lie above the level.
    cuts: u32,
}

/// The chance that a random set of this `size` has each of the positive `scores` or more.
pub fn tails(
    weights: &[f64],
    size: usize,
    scores: &[f64],
    random: Random,
    job: &Job,
) -> Result<Vec<f64>> {
    let taken = vec![0; weights.len().div_ceil(64)];
    let mut mover = Mover { weights, random, taken, cuts: vec![0; size + 1] };
    let mut members = vec![0; POPULATION * size];
    let mut states: Vec<State> = members.chunks_mut(size).map(|set| mover.start(set)).collect();

    // The sum is never below -1, so at first every cut of every set counts.
    let (mut level, mut mean_cuts, mut stalled) = (-2.0, weights.len() as f64, 0);
    let (mut estimates, mut levels) = (vec![[0.0; AVERAGED]; scores.len()], vec![0; scores.len()]);
    let mut order: Vec<usize> = (0..POPULATION).collect();
    while scores.iter().any(|&score| score > level) && stalled < PATIENCE {
        job.advance(0.0)?;
        for (set, state) in members.chunks_mut(size).zip(&mut states) {
            mover.swap_members(set, state.cut, level);
            *state = mover.recut(set, level);
        }
        for (target, &score) in scores.iter().enumerate().filter(|(_, score)| **score > level) {
            let reaching = states.iter().filter(|state| state.score >= score);
            let share: f64 = reaching.map(|state| f64::from(state.cuts).recip()).sum();
            estimates[target][levels[target] % AVERAGED] = mean_cuts * share / POPULATION as f64;
            levels[target] += 1;
        }
        if mean_cuts < SMALLEST_P / 100.0 {
            break;
        }

        order.sort_unstable_by(|&a, &b| states[b].height.total_cmp(&states[a].height));
        let above = |level: f64| order.partition_point(|&set| states[set].height > level);
        let mut next = states[order[POPULATION / 2]].height + ROUNDING;
        if above(next) == 0 {
            // More than half tie for first place: keep those.
            next -= 2.0 * ROUNDING;
        }
        let survivors = above(next);
        if survivors == POPULATION {
            stalled += 1;
            continue;
        }
        (level, stalled) = (next, 0);
        mean_cuts *= survivors as f64 / POPULATION as f64;
        // Where the copies do not come out even, chance decides who gets one more.
        order[..survivors].shuffle(&mut mover.random);
        for (turn, &weak) in order[survivors..].iter().enumerate() {
            let strong = order[turn % survivors];
            members.copy_within(strong * size..(strong + 1) * size, weak * size);
            states[weak] = states[strong];
        }
    }

    // No set is rarer than one among all sets.
    let rarest: f64 = (0..size).map(|i| (i + 1) as f64 / (weights.len() - i) as f64).product();
    let tail = |(estimates, levels): (&[f64; AVERAGED], usize)| {
        let mean = estimates.iter().sum::<f64>() / levels.clamp(1, AVERAGED) as f64;
        // If no set got there, the chance of the last level is a bound.
        if mean > 0.0 { mean } else { mean_cuts / POPULATION as f64 }.max(rarest)
    };
    Ok(estimates.iter().zip(levels).map(tail).collect())
}

struct Mover<'a> {
    weights: &'a [f64],
    random: Random,
    /// A bit for each position in the set at hand. All clear between sets.
    taken: Vec<u64>,
    /// How many cuts above the level come before the first member, and after each.
    cuts: Vec<u32>,
}

impl Mover<'_> {
    fn is_taken(&self, position: u32) -> bool {
        self.taken[position as usize / 64] >> (position % 64) & 1 == 1
    }

    fn flip(&mut self, position: u32) {
        self.taken[position as usize / 64] ^= 1 << (position % 64);
    }

    fn start(&mut self, set: &mut [u32]) -> State {
        for _ in 0..set.len() {
            let mut position = self.random.random_range(0..self.weights.len() as u32);
            while self.is_taken(position) {
                position = self.random.random_range(0..self.weights.len() as u32);
            }
            self.flip(position);
        }
        self.read_sorted(set);
        self.recut(set, -2.0)
    }

    /// Moves the positions from `taken` to `set`.
    fn read_sorted(&mut self, set: &mut [u32]) {
        let mut count = 0;
        for (word, first) in self.taken.iter_mut().zip((0..).step_by(64)) {
            while *word != 0 {
                set[count] = first + word.trailing_zeros();
                (*word, count) = (*word & (*word - 1), count + 1);
            }
        }
    }

    /// Tries random swaps, and keeps those that leave the sum at the `cut` above the `level`.
    ///
    /// Half look for the new gene on the old one's side of the cut, where it is far likelier to be
    /// kept. Either way the reverse swap is as likely, so all sets above the level stay equally so.
    fn swap_members(&mut self, set: &mut [u32], cut: u32, level: f64) {
        let (weights, genes, size) = (self.weights, self.weights.len() as u32, set.len() as u32);
        let fall = f64::from(genes - size).recip();
        let parts = |position: u32| {
            let (weight, is_early) = (weights[position as usize], f64::from(position < cut));
            [weight, weight * is_early, is_early]
        };
        let mut sums = [0.0; 3];
        for &position in &*set {
            self.flip(position);
            sums.iter_mut().zip(parts(position)).for_each(|(sum, part)| *sum += part);
        }
        let below =
            |bits: u64, count: u32| (((bits & 0xffff_ffff) * u64::from(count)) >> 32) as u32;
        for turn in 0..set.len().max(FEWEST_SWAPS) {
            let bits = self.random.next_u64();
            let member = &mut set[below(bits, size) as usize];
            let (start, end) = match (turn % 2 == 0, *member < cut) {
                (true, _) => (0, genes),
                (false, true) => (0, cut),
                (false, false) => (cut, genes),
            };
            let candidate = start + below(bits >> 32, end - start);
            let (old, new) = (parts(*member), parts(candidate));
            let [total, early, passed] = std::array::from_fn(|i| sums[i] - old[i] + new[i]);
            let needed = level + (f64::from(cut) - passed) * fall;
            if early > needed * total && !self.is_taken(candidate) {
                self.flip(*member);
                self.flip(candidate);
                (*member, sums) = (candidate, [total, early, passed]);
            }
        }
        self.read_sorted(set);
    }

    /// Scores a sorted set, and draws its cut evenly from those above the `level`.
    fn recut(&mut self, set: &[u32], level: f64) -> State {
        let genes = self.weights.len() as u32;
        let others = f64::from(genes - set.len() as u32);
        // How many cuts of a stretch that starts at this height stay above the level as it falls.
        let above =
            |height: f64, length: u32| (((height - level) * others).ceil() as u32).min(length);
        self.cuts[0] = above(-others.recip(), set[0]);
        let (mut high, mut low) = (0.0, 0.0);
        for (index, [before, after]) in steps(self.weights, set).enumerate() {
            let length = set.get(index + 1).unwrap_or(&genes) - set[index];
            self.cuts[index + 1] = self.cuts[index] + above(after, length);
            high = if after > high { after } else { high };
            low = if before < low { before } else { low };
        }
        // Rounding may hide the one cut that is known to be there.
        let cuts = self.cuts[set.len()].max(1);
        let chosen = self.random.random_range(0..cuts);
        let passed = self.cuts.partition_point(|&before| before <= chosen).min(set.len());
        let cut = match passed.checked_sub(1) {
            Some(last) => (set[last] + 1 + chosen - self.cuts[last]).min(genes),
            None => chosen + 1,
        };
        let weight = |members: &[u32]| members.iter().map(|&at| self.weights[at as usize]).sum();
        let (early, late): (f64, f64) = (weight(&set[..passed]), weight(&set[passed..]));
        let height = early / (early + late) - f64::from(cut - passed as u32) / others;
        State { cut, height, score: if high >= -low { high } else { 0.0 }, cuts }
    }
}
