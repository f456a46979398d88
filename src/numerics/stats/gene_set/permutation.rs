//! Gene-set tests that permute samples, and so keep the correlation between genes.

use super::block::Block;
use super::tally::{Tally, visit};
use super::{
    Arrangements, Catalogue, GeneScore, LANES, Lanes, Residuals, SetScore, Statistic, TIE,
};
use crate::error::{Result, try_with_capacity};
use crate::job::Job;

/// Null scores are kept for about this many bytes at a time, and then tallied.
const ROUND_BYTES: usize = 32_000_000;
/// The permutations that put several statistics on one scale before they are combined.
const PILOT: usize = 256;

pub struct Permuter<'a> {
    pub(super) residuals: &'a Residuals,
    pub(super) catalogue: &'a Catalogue,
    pub(super) gene_score: GeneScore,
    /// How often each gene counts when averages are standardised.
    pub(super) basis: Vec<f64>,
    arrangements: &'a Arrangements,
}

#[derive(Clone, Copy, Debug)]
pub struct SetTest {
    pub observed: SetScore,
    /// For GSEA, the score over the mean null score of its sign. Otherwise how many standard
    /// deviations it is stronger than the mean null score, or 0, with the sign of its direction.
    pub normalized: f64,
    pub p_value: f64,
}

pub struct Permuted {
    pub gene_scores: Vec<f64>,
    /// For each statistic, for each set.
    pub tests: Vec<Vec<SetTest>>,
    /// For each set, the p-value of its strongest statistic, allowing for that choice. Empty
    /// unless asked for.
    pub combined: Vec<f64>,
    /// Every arrangement was tried, so the p-values are exact.
    pub enumerated: bool,
    pub permutations: usize,
    pub smallest_p: f64,
}

#[derive(Clone, Copy)]
enum Draws {
    All,
    Random(&'static str),
}

impl<'a> Permuter<'a> {
    /// With `by_catalogue`, averages are standardised against the genes of the sets, each counted
    /// once for every set that holds it, and otherwise against all genes.
    pub fn new(
        residuals: &'a Residuals,
        catalogue: &'a Catalogue,
        arrangements: &'a Arrangements,
        gene_score: GeneScore,
        by_catalogue: bool,
    ) -> Self {
        let count = |&holders: &u32| if by_catalogue { f64::from(holders) } else { 1.0 };
        let basis = catalogue.holder_counts().iter().map(count).collect();
        Self { residuals, catalogue, gene_score, basis, arrangements }
    }

    /// Tests every set by all `statistics` over the same permutations, and may `combine` them.
    pub fn test(
        &self,
        statistics: &[Statistic],
        permutations: usize,
        combine: bool,
        job: &Job,
    ) -> Result<Permuted> {
        let (sets, width) = (self.catalogue.sets(), statistics.len() + 1);
        let enumerated = self.arrangements.count <= (permutations + 1) as f64;
        let (draws, count, unseen) = match enumerated {
            true => (Draws::All, self.arrangements.count as usize, 0),
            false => (Draws::Random("gene sets"), permutations, 1),
        };
        let pilot_share = if combine { PILOT as f64 / (PILOT + count) as f64 } else { 0.0 };
        let mut scales = Vec::new();
        if combine {
            let (mut pilot, job) = (vec![Tally::default(); sets * width], job.part(pilot_share));
            self.tally(
                statistics,
                (Draws::Random("gene-set pilot"), PILOT),
                &[],
                &mut pilot,
                &job,
            )?;
            scales = pilot.iter().map(|tally| tally.scale(PILOT)).collect();
        }

        // The observed labels take the path of the others, and are rounded as they are.
        let mut observed = vec![Lanes::ZERO; sets * statistics.len()];
        Block::new(self).score(1, |_, _, _| (), statistics, &mut observed);
        let mut tallies = vec![Tally::default(); sets * width];
        for (set, tallies) in tallies.chunks_mut(width).enumerate() {
            visit(statistics, &observed, &scales, set, |index, scores, strengths| {
                tallies[index] = Tally::of(scores, strengths);
            });
        }
        self.tally(
            statistics,
            (draws, count),
            &scales,
            &mut tallies,
            &job.part(1.0 - pilot_share),
        )?;

        let smallest_p = self.arrangements.smallest_p().max(((count + unseen) as f64).recip());
        let p_value = |tally: &Tally| {
            ((tally.beyond as usize + unseen) as f64 / (count + unseen) as f64).max(smallest_p)
        };
        let gene_scores = self.residuals.observed(self.gene_score, &job.part(0.0))?;
        let mut tests = Vec::new();
        for (index, statistic) in statistics.iter().enumerate() {
            let scores =
                statistic.scores(&gene_scores, self.catalogue, &self.basis, &job.part(0.0))?;
            let test = |(set, score): (usize, SetScore)| {
                let tally = &tallies[set * width + index];
                let (mean, scale) = tally.scale(count);
                let normalized = match tally.alike {
                    _ if !statistic.is_walk() => {
                        let excess = (observed[index * sets + set].as_array()[0] - mean) * scale;
                        let sign = if score.is_up == Some(false) { -1.0 } else { 1.0 };
                        sign * f64::from(excess.max(0.0))
                    }
                    (alike, total) if total > 0.0 => score.score * f64::from(alike) / total,
                    _ => score.score / f64::from(mean.max(TIE)),
                };
                SetTest { observed: score, normalized, p_value: p_value(tally) }
            };
            tests.push(scores.into_iter().enumerate().map(test).collect());
        }
        let combined = tallies.chunks(width).filter(|_| combine).map(|t| p_value(&t[width - 1]));
        let combined = combined.collect();
        Ok(Permuted { gene_scores, tests, combined, enumerated, permutations: count, smallest_p })
    }

    /// `tallies` has, for each set, one for each statistic and one for their combination.
    fn tally(
        &self,
        statistics: &[Statistic],
        (draws, count): (Draws, usize),
        scales: &[(f32, f32)],
        tallies: &mut [Tally],
        job: &Job,
    ) -> Result<()> {
        let length = self.catalogue.sets() * statistics.len();
        let round = (ROUND_BYTES / (length * size_of::<Lanes>())).clamp(4, 64);
        let capacity = length * round.min(count.div_ceil(LANES));
        let mut scores = try_with_capacity(capacity)?;
        scores.resize(capacity, Lanes::ZERO);
        for first in (0..count).step_by(round * LANES) {
            let drawn = (count - first).min(round * LANES);
            let (job, blocks) = (job.part(drawn as f64 / count as f64), drawn.div_ceil(LANES));
            let (scores, lanes) =
                (&mut scores[..blocks * length], |block: usize| LANES.min(drawn - block * LANES));
            let new_block = || Block::new(self);
            job.for_each_row(scores, length, new_block, |scratch, block, into| {
                let arrange = |lane: usize, into: &mut [usize], spare: &mut Vec<usize>| {
                    let index = (first + block * LANES + lane) as u64;
                    match draws {
                        Draws::All => self.arrangements.enumerated(index, into, spare),
                        Draws::Random(purpose) => {
                            self.arrangements.shuffled(&mut job.random(purpose, index), into, spare)
                        }
                    }
                };
                scratch.score(lanes(block), arrange, statistics, into);
            })?;
            let add = |_: &mut (), set: usize, tallies: &mut [Tally]| {
                for (block, scores) in scores.chunks(length).enumerate() {
                    visit(statistics, scores, scales, set, |index, scores, strengths| {
                        tallies[index].add(scores, strengths, lanes(block));
                    });
                }
            };
            job.part(0.0).for_each_row(tallies, statistics.len() + 1, || (), add)?;
        }
        Ok(())
    }
}
