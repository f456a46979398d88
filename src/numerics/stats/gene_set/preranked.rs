//! GSEA of a given ranking, against random sets of the same size.
//!
//! The null law depends on a set's size alone. The first members of a random set are a random set
//! too, so one draw serves every size, and one multilevel run serves all sets of a size and sign.

use rand::RngExt;
use wide::f32x8;

use super::walk::Ranking;
use super::{Catalogue, TIE, multilevel};
use crate::error::Result;
use crate::job::Job;
use crate::math::order::{arrange, descending, sort_distinct};

pub use multilevel::SMALLEST_P;

const LANES: usize = 8;
/// With fewer random sets than this beyond a score, the multilevel estimate is the more precise.
const ENOUGH: usize = 10;
/// From this many new members on, sorting a set afresh is quicker than inserting each.
const MANY_NEW: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct RankedTest {
    pub score: f64,
    /// The score over the mean size of the null scores with its sign.
    pub normalized: f64,
    /// Among the random sets whose score has the same sign.
    pub p_value: f64,
    pub is_multilevel: bool,
}

pub fn test(
    ranking: &Ranking,
    catalogue: &Catalogue,
    draws: usize,
    job: &Job,
) -> Result<Vec<RankedTest>> {
    let size_of = |set: usize| catalogue.members(set).len();
    let mut sizes: Vec<usize> = (0..catalogue.sets()).map(size_of).collect();
    sort_distinct(&mut sizes);
    let weights: Vec<f32> = ranking.weights.iter().map(|&weight| weight as f32).collect();
    let scratch = || RandomSets::new(weights.len());
    let nulls = job.part(0.5).map(draws.div_ceil(LANES), scratch, |sets, block| {
        sets.scores(&weights, &sizes, job, block as u64)
    })?;

    let mut tests = job.part(0.05).map(catalogue.sets(), Vec::new, |positions, set| {
        let walk = ranking.walk(catalogue.members(set), positions);
        let score = walk.peak(walk.is_up()).height;
        let size = sizes.partition_point(|&size| size < size_of(set));
        let (sign, threshold) = (score.signum() as f32, score.abs() as f32 - TIE);
        let (mut alike, mut beyond, mut of_alike, mut of_all) = (0, 0, 0.0, 0.0);
        for null in nulls.iter().flat_map(|block| block[size].to_array()).take(draws) {
            let is_alike = null * sign >= 0.0;
            alike += usize::from(is_alike);
            beyond += usize::from(is_alike & (null.abs() >= threshold));
            of_all += f64::from(null.abs());
            of_alike += f64::from(null.abs() * f32::from(is_alike));
        }
        let typical = if alike > 0 { of_alike / alike as f64 } else { of_all / draws as f64 };
        let p_value = (beyond + 1) as f64 / (alike + 1) as f64;
        let is_multilevel = beyond < ENOUGH;
        let share_alike = (alike + 1) as f64 / (draws + 1) as f64;
        (RankedTest { score, normalized: score / typical, p_value, is_multilevel }, share_alike)
    })?;

    let law = |set: usize| (size_of(set), tests[set].0.score >= 0.0);
    let mut rare: Vec<usize> = (0..tests.len()).filter(|&set| tests[set].0.is_multilevel).collect();
    arrange(&mut rare, &|a, b| law(a).cmp(&law(b)));
    let groups: Vec<&[usize]> = rare.chunk_by(|&a, &b| law(a) == law(b)).collect();
    // A run's time grows with size times score. With the longest first, the threads end together.
    let reach = |&set: &usize| size_of(set) as f64 * tests[set].0.score.abs();
    let lengths: Vec<f64> =
        groups.iter().map(|g| g.iter().map(reach).fold(0.0, f64::max)).collect();
    let groups: Vec<&[usize]> = descending(&lengths).into_iter().map(|at| groups[at]).collect();
    let reversed: Vec<f64> = ranking.weights.iter().rev().copied().collect();
    let of_group = |_: &mut (), group: usize| {
        let (size, is_up) = law(groups[group][0]);
        let scores = groups[group].iter().map(|&set| tests[set].0.score.abs() - 1e-10);
        let weights = if is_up { &ranking.weights } else { &reversed };
        let random = job.random("multilevel", 2 * size as u64 + u64::from(is_up));
        multilevel::tails(weights, size, &scores.collect::<Vec<f64>>(), random, job)
    };
    let tails = job.part(0.45).map(groups.len(), || (), of_group)?;
    for (sets, tails) in groups.into_iter().zip(tails) {
        for (&set, tail) in sets.iter().zip(tails?) {
            let (test, share_alike) = &mut tests[set];
            test.p_value = (tail / *share_alike).clamp(SMALLEST_P, 1.0);
        }
    }
    Ok(tests.into_iter().map(|(test, _)| test).collect())
}

/// One growing random set in each lane.
struct RandomSets {
    /// For each position, a bit for each lane that has drawn it.
    taken: Vec<u8>,
    drawn: Vec<[u32; LANES]>,
    /// The position and weight of each member, by rising position.
    members: Vec<[f32x8; 2]>,
    sorted: Vec<u32>,
}

impl RandomSets {
    fn new(genes: usize) -> Self {
        Self { taken: vec![0; genes], drawn: Vec::new(), members: Vec::new(), sorted: Vec::new() }
    }

    /// The enrichment scores at each of the rising `sizes`.
    fn scores(&mut self, weights: &[f32], sizes: &[usize], job: &Job, block: u64) -> Vec<f32x8> {
        let mut random = job.random("random sets", block);
        self.drawn.drain(..).flatten().for_each(|position| self.taken[position as usize] = 0);
        self.members.clear();
        let mut score = |&size: &usize| {
            while self.drawn.len() < size {
                self.drawn.push(std::array::from_fn(|lane| {
                    loop {
                        let position = random.random_range(0..weights.len() as u32);
                        let lanes = &mut self.taken[position as usize];
                        if *lanes & 1 << lane == 0 {
                            *lanes |= 1 << lane;
                            break position;
                        }
                    }
                }));
            }
            self.take_in(weights);
            self.walk(weights.len())
        };
        sizes.iter().map(&mut score).collect()
    }

    fn take_in(&mut self, weights: &[f32]) {
        let new = &self.drawn[self.members.len()..];
        if new.len() >= MANY_NEW {
            self.members.resize(self.drawn.len(), [f32x8::ZERO; 2]);
            for lane in 0..LANES {
                self.sorted.clear();
                self.sorted.extend(self.drawn.iter().map(|positions| positions[lane]));
                self.sorted.sort_unstable();
                for ([position, weight], &at) in self.members.iter_mut().zip(&self.sorted) {
                    position.as_mut_array()[lane] = at as f32;
                    weight.as_mut_array()[lane] = weights[at as usize];
                }
            }
            return;
        }
        for positions in new {
            let mut at = f32x8::from_array(positions.map(|at| at as f32));
            let mut carried = f32x8::from_array(positions.map(|at| weights[at as usize]));
            for [position, weight] in &mut self.members {
                let swap = at.simd_lt(*position);
                (*position, at) = (position.fast_min(at), position.fast_max(at));
                (*weight, carried) = (swap.select(carried, *weight), swap.select(*weight, carried));
            }
            self.members.push([at, carried]);
        }
    }

    fn walk(&self, genes: usize) -> f32x8 {
        let total = self.members.iter().fold(f32x8::ZERO, |total, &[_, weight]| total + weight);
        let fall = total / (genes - self.members.len()) as f32;
        let (mut gained, mut high, mut low) = (f32x8::ZERO, f32x8::ZERO, f32x8::ZERO);
        for &[position, weight] in &self.members {
            let before = gained - position * fall;
            (high, low) = (high.fast_max(before + weight), low.fast_min(before));
            gained += weight + fall;
        }
        high.simd_ge(-low).select(high, low) / total
    }
}
