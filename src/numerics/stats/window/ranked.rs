//! The ranked mean, standard deviation and weight of genes in each window, and their tests.

use std::ops::Range;

use wide::bytemuck::cast;
use wide::f32x16;

use super::adjust::Adjusted;
use super::fixed_point::{ExactSums, FixedPoint};
use super::{Arrangements, Selector, Windows};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;

/// A window with fewer pairs of either stratum has no weights.
pub const FEWEST_OF_A_STRATUM: usize = 3;

/// The ranks that are followed, in thousandths of the genes.
const RANKS: [usize; 5] = [10, 25, 50, 100, 250];
/// So many arrangements move through the windows side by side. They meet the same pairs at the
/// same time, and fetching a pair from memory takes longer than adding it.
const TOGETHER: usize = 8;
/// The size of all their sums that still stays in the cache.
const CACHED_BYTES: usize = 1 << 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hypothesis {
    /// The label 1 flips a pair's sign.
    CaseControl,
    /// The label at each place in time is the pair that stands there.
    Time,
    /// The label is the stratum.
    Strata,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    /// The size of the mean, ranked from the largest.
    Mean,
    /// The size of the mean over the standard deviation, ranked from the largest.
    StandardizedMean,
    /// The standard deviation, ranked from the smallest.
    Deviation,
    /// The size of (m₁ - m₀) / √(s₁² + s₀²), ranked from the largest.
    Weight,
}

#[derive(Clone, Debug)]
pub struct RankedTest {
    pub hypothesis: Hypothesis,
    pub statistics: Vec<Statistic>,
    pub ranks: Vec<usize>,
    /// The cells go by window, then by statistic, then by rank.
    pub adjusted: Adjusted,
}

impl RankedTest {
    /// With `standardize`, [`Statistic::StandardizedMean`] takes the place of the mean.
    pub fn new(
        values: &Matrix,
        windows: &Windows,
        hypothesis: Hypothesis,
        standardize: bool,
        arrangements: &Arrangements,
        job: &Job,
    ) -> Result<Self> {
        let genes = values.columns();
        let mean = if standardize { Statistic::StandardizedMean } else { Statistic::Mean };
        let statistics = match hypothesis {
            Hypothesis::CaseControl => vec![mean],
            Hypothesis::Time => vec![Statistic::Deviation, mean],
            Hypothesis::Strata => vec![Statistic::Weight],
        };
        let mut ranks = RANKS.map(|share| (genes * share).div_ceil(1000)).to_vec();
        ranks.dedup();

        let is_centred = hypothesis != Hypothesis::CaseControl;
        let data = FixedPoint::new(values, windows.largest(), is_centred, &job.part(0.01))?;
        let width = windows.count() * statistics.len() * ranks.len();
        let sweep = || Sweep::new(&data, genes, hypothesis, &statistics, &ranks);
        let together = sweep().side_by_side();
        let scratch = || (Vec::from_iter((0..together).map(|_| sweep())), Selector::scores(genes));
        let cells = width / windows.count();
        let pass = |(sweeps, scores): &mut (Vec<Sweep>, Vec<f32>),
                    batch: &[Vec<u32>],
                    rows: &mut [f32],
                    job: &Job| {
            sweeps.iter_mut().zip(batch).for_each(|(sweep, labels)| sweep.restart(labels));
            for (window, (leaving, entering)) in windows.steps().enumerate() {
                for (sweep, row) in sweeps.iter_mut().zip(rows.chunks_exact_mut(width)) {
                    let cells = &mut row[window * cells..][..cells];
                    sweep.step(leaving.clone(), entering.clone(), scores, cells);
                }
                job.advance(1.0 / windows.count() as f64)?;
            }
            Ok(())
        };
        let found = arrangements.tabulate(together, width, &job.part(0.96), scratch, pass)?;

        let sign = |&statistic| if statistic == Statistic::Deviation { -1.0 } else { 1.0 };
        let signs: Vec<f64> = statistics.iter().flat_map(|s| vec![sign(s); ranks.len()]).collect();
        let adjusted = Adjusted::new(&found, width, &signs, &job.part(0.03))?;
        Ok(Self { hypothesis, statistics, ranks, adjusted })
    }

    /// The window, the statistic and the rank of a cell.
    pub fn place(&self, cell: usize) -> (usize, Statistic, usize) {
        let (row, statistics) = (cell / self.ranks.len(), &self.statistics);
        let rank = self.ranks[cell % self.ranks.len()];
        (row / statistics.len(), statistics[row % statistics.len()], rank)
    }
}

/// One pass over the windows, for one arrangement.
struct Sweep<'a> {
    data: &'a FixedPoint,
    hypothesis: Hypothesis,
    labels: Vec<u32>,
    /// One for each stratum that is told apart.
    sums: Vec<ExactSums<'a>>,
    /// Each statistic, with its ranks counted from the largest score.
    followed: Vec<(Statistic, Vec<usize>, Selector)>,
}

impl<'a> Sweep<'a> {
    fn new(
        data: &'a FixedPoint,
        genes: usize,
        hypothesis: Hypothesis,
        statistics: &[Statistic],
        ranks: &[usize],
    ) -> Self {
        let strata = if hypothesis == Hypothesis::Strata { 2 } else { 1 };
        let sums =
            (0..strata).map(|_| ExactSums::new(data, statistics != [Statistic::Mean])).collect();
        let follow = |&statistic: &Statistic| {
            let is_reversed = statistic == Statistic::Deviation;
            let from_largest = |&rank: &usize| if is_reversed { genes + 1 - rank } else { rank };
            (statistic, ranks.iter().map(from_largest).collect(), Selector::default())
        };
        let followed = statistics.iter().map(follow).collect();
        Self { data, hypothesis, labels: Vec::new(), sums, followed }
    }

    /// How many sweeps should move through the windows together.
    fn side_by_side(&self) -> usize {
        match self.hypothesis {
            Hypothesis::CaseControl => TOGETHER,
            // Shuffled times share no pairs, and the sums of two strata outweigh the pairs.
            Hypothesis::Time | Hypothesis::Strata => {
                let bytes: usize = self.sums.iter().map(ExactSums::bytes).sum();
                (CACHED_BYTES / bytes).clamp(1, TOGETHER)
            }
        }
    }

    fn restart(&mut self, labels: &[u32]) {
        labels.clone_into(&mut self.labels);
        self.sums.iter_mut().for_each(ExactSums::clear);
    }

    /// Moves on to the next window, and fills its `cells`. `scores` is scratch space.
    fn step(
        &mut self,
        mut leaving: Range<usize>,
        mut entering: Range<usize>,
        scores: &mut [f32],
        cells: &mut [f32],
    ) {
        // Plain means need so little arithmetic that a second pass over the sums would double it.
        let is_plain = self.hypothesis == Hypothesis::CaseControl
            && self.followed[0].0 == Statistic::Mean
            && !(leaving.is_empty() || entering.is_empty());
        let exchanged = is_plain.then(|| leaving.next().zip(entering.next_back())).flatten();
        leaving.for_each(|place| self.change(place, true));
        entering.for_each(|place| self.change(place, false));
        if let Some((old, new)) = exchanged {
            let [old, new] = [old, new].map(|place| (place, self.labels[place] == 1));
            let means = self.sums[0].exchange(old, new).zip(&self.data.units);
            store(means.map(|(mean, &unit)| mean * unit).map(|mean| mean * mean), scores);
        }
        if self.sums.iter().any(|sums| sums.count() < FEWEST_OF_A_STRATUM) {
            return;
        }
        let by_statistic = cells.chunks_exact_mut(cells.len() / self.followed.len());
        for ((statistic, ranks, selector), found) in self.followed.iter_mut().zip(by_statistic) {
            if exchanged.is_none() {
                squared_scores(*statistic, self.data, &self.sums, scores);
            }
            selector.select(scores, ranks, found);
            found.iter_mut().for_each(|square| *square = square.sqrt());
        }
    }

    fn change(&mut self, place: usize, leaves: bool) {
        let label = self.labels[place];
        match self.hypothesis {
            Hypothesis::CaseControl => self.sums[0].change(place, label == 1, leaves),
            Hypothesis::Time => self.sums[0].change(label as usize, false, leaves),
            Hypothesis::Strata => {
                if let Some(sums) = self.sums.get_mut(label as usize) {
                    sums.change(place, false, leaves);
                }
            }
        }
    }
}

#[inline]
fn store(squares: impl Iterator<Item = f32x16>, scores: &mut [f32]) {
    let scores = scores.as_chunks_mut::<16>().0.iter_mut();
    scores.zip(squares).for_each(|(score, square)| *score = cast(square));
}

/// Squares are in the same order as the statistics, and need no root for each gene.
fn squared_scores(statistic: Statistic, data: &FixedPoint, sums: &[ExactSums], scores: &mut [f32]) {
    let means = (sums[0].means().zip(&data.units).zip(&data.centres))
        .map(|((mean, &unit), &centre)| mean * unit + centre);
    let variances =
        sums[0].variances().zip(&data.units).map(|(variance, &unit)| variance * unit * unit);
    match statistic {
        Statistic::Mean => store(means.map(|mean| mean * mean), scores),
        Statistic::Deviation => store(variances, scores),
        Statistic::StandardizedMean => {
            // The genes that fill the last vector have no variance.
            let least = f32x16::splat(f32::MIN_POSITIVE);
            let square =
                |(mean, variance): (f32x16, f32x16)| mean * mean / variance.fast_max(least);
            store(means.zip(variances).map(square), scores);
        }
        Statistic::Weight => {
            let gaps = sums[0].means().zip(sums[1].means()).map(|(a, b)| b - a);
            let spreads = sums[0].variances().zip(sums[1].variances()).map(|(a, b)| a + b);
            store(gaps.zip(spreads).map(|(gap, spread)| gap * gap / spread), scores);
        }
    }
}
