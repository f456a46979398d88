//! SAMseq (Li and Tibshirani 2013): rank tests on counts that are redrawn at one sequencing depth.

use std::sync::{Mutex, PoisonError};

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use rand_distr::Poisson;

use super::{CountMatrix, is_count};
use crate::error::{Result, refuse};
use crate::job::{Job, Random};
use crate::math::Matrix;
use crate::math::logarithm::log2_in_place;
use crate::math::moments::{dot, mean};
use crate::stats::differential::{Test, TwoGroups};
use crate::stats::fdr::benjamini_hochberg;

/// How often each count is redrawn.
pub const RESAMPLES: usize = 20;
/// Enough for q-values down to 0.002, since all genes share one null distribution.
pub const PERMUTATIONS: usize = 500;
/// The null distribution is counted in this many equal stretches of the statistic's range.
const BINS: usize = 1 << 18;

pub struct Samseq {
    /// The statistic is the centred rank sum of the compared group, or Kruskal and Wallis's for
    /// several groups. The effect is the difference in mean log2(count + 0.5) at equal depth.
    /// A gene without reads, or with a missing count, is not tested.
    pub tests: Vec<Test>,
    /// For each group after the first, every gene's log2 fold change from the first.
    pub effects: Vec<Vec<f64>>,
    /// The paper's permutation estimate of the false discovery rate at each gene's statistic.
    pub false_discovery_rates: Vec<f64>,
    /// The estimated share of the genes that do not differ.
    pub null_share: f64,
    /// How many arrangements of the labels were used, with the observed one.
    pub arrangements: usize,
    /// They are all that there are.
    pub is_exhaustive: bool,
}

/// Pairs have their labels swapped only within the pair.
pub fn two_groups(
    matrix: CountMatrix,
    groups: &TwoGroups,
    permutations: usize,
    job: &Job,
) -> Result<Samseq> {
    run(matrix, &[&groups.reference, &groups.compared], groups.paired, permutations, job)
}

/// Each of `groups` lists its columns of the matrix. The first is the reference.
pub fn several_groups(
    matrix: CountMatrix,
    groups: &[Vec<usize>],
    permutations: usize,
    job: &Job,
) -> Result<Samseq> {
    run(matrix, &groups.iter().map(Vec::as_slice).collect::<Vec<_>>(), false, permutations, job)
}

fn run(
    matrix: CountMatrix,
    groups: &[&[usize]],
    paired: bool,
    permutations: usize,
    job: &Job,
) -> Result<Samseq> {
    if groups.len() < 2 || groups.iter().any(|group| group.is_empty()) {
        refuse!("SAMseq needs at least two groups with samples in them.");
    }
    let samples = groups.concat();
    let sizes: Vec<usize> = groups.iter().map(|group| group.len()).collect();
    let labels = Arrangements::new(&sizes, paired, permutations, job);
    let log_depths: Vec<f64> = samples.iter().map(|&sample| matrix.sizes[sample].ln()).collect();
    let typical = mean(&log_depths);
    let scales: Vec<f64> = log_depths.iter().map(|depth| (typical - depth).exp()).collect();

    let null = Mutex::new(vec![0.0; BINS + 1]);
    let width = groups.len();
    let mut rows = Matrix::zeros(matrix.genes, width)?;
    let scratch = || {
        let own = NullCounts { bins: vec![0.0; BINS + 1], all: &null };
        (vec![0.0; matrix.sizes.len()], scales.clone(), Ranks::new(&sizes), own)
    };
    job.for_each_row(rows.values_mut(), width, scratch, |scratch, gene, results| {
        let (row, counts, ranks, null) = scratch;
        (matrix.read)(gene, row);
        results.fill(f64::NAN);
        if !samples.iter().all(|&sample| is_count(row[sample])) {
            return;
        }
        for ((count, &sample), scale) in counts.iter_mut().zip(&samples).zip(&scales) {
            *count = row[sample] * scale;
        }
        if counts.iter().any(|&count| count > 0.0) {
            ranks.resample(counts, &mut job.random("samseq counts", gene as u64));
            results[0] = ranks.statistic(&labels, 0);
            for arrangement in 0..labels.count {
                null.bins[labels.bin(ranks.statistic(&labels, arrangement))] += 1.0;
            }
        }
        write_fold_changes(counts, &sizes, &mut results[1..]);
    })?;

    let mut at_least = null.into_inner().unwrap_or_else(PoisonError::into_inner);
    (0..BINS).rev().for_each(|bin| at_least[bin] += at_least[bin + 1]);
    let test = |gene: usize| {
        let (statistic, effects) = (rows.row(gene)[0], &rows.row(gene)[1..]);
        let share = at_least[labels.bin(statistic)] / at_least[0];
        let p_value = if statistic.is_nan() { f64::NAN } else { share };
        Test { statistic, p_value, ..Test::of_largest(effects) }
    };
    let tests: Vec<Test> = (0..matrix.genes).map(test).collect();
    let p_values: Vec<f64> = tests.iter().map(|test| test.p_value).collect();
    let above = |limit: f64| p_values.iter().filter(|&&p| p > limit).count() as f64;
    let null_share = (2.0 * above(0.5).max(1.0) / above(0.0)).min(1.0);
    Ok(Samseq {
        tests,
        effects: (1..width).map(|group| rows.column(group).collect()).collect(),
        false_discovery_rates: benjamini_hochberg(&p_values)
            .iter()
            .map(|q| q * null_share)
            .collect(),
        null_share,
        arrangements: labels.count,
        is_exhaustive: labels.is_exhaustive,
    })
}

/// One thread's null statistics, which join `all` when it is done. Threads that counted in the same
/// bins would wait for each other. Whole numbers add up to the same in any order.
struct NullCounts<'a> {
    bins: Vec<f64>,
    all: &'a Mutex<Vec<f64>>,
}

impl Drop for NullCounts<'_> {
    fn drop(&mut self) {
        let mut all = self.all.lock().unwrap_or_else(PoisonError::into_inner);
        all.iter_mut().zip(&self.bins).for_each(|(all, own)| *all += own);
    }
}

/// `counts` are in the order of the groups, and are replaced by their logarithms.
fn write_fold_changes(counts: &mut [f64], sizes: &[usize], effects: &mut [f64]) {
    counts.iter_mut().for_each(|count| *count += 0.5);
    log2_in_place(counts);
    let (reference, mut start) = (mean(&counts[..sizes[0]]), sizes[0]);
    for (effect, size) in effects.iter_mut().zip(&sizes[1..]) {
        *effect = mean(&counts[start..start + size]) - reference;
        start += size;
    }
}

/// Ways to label the samples, one after the other. The first is the observed one.
struct Arrangements {
    sizes: Vec<usize>,
    samples: usize,
    /// Group numbers, as floats so that a dot product sums the second of two groups.
    labels: Vec<f64>,
    count: usize,
    is_exhaustive: bool,
}

impl Arrangements {
    fn new(sizes: &[usize], paired: bool, permutations: usize, job: &Job) -> Self {
        let (mut current, mut possible) = (Vec::new(), 1.0);
        for (group, &size) in sizes.iter().enumerate() {
            for member in 1..=size {
                current.push(group as f64);
                possible *= current.len() as f64 / member as f64;
            }
        }
        let possible = if paired { (sizes[0] as f64).exp2() } else { possible.round() };
        let is_exhaustive = possible <= (permutations + 1) as f64;
        let count = if is_exhaustive { possible as usize } else { permutations + 1 };
        let (mut labels, mut random) = (current.clone(), job.random("samseq labels", 0));
        for index in 1..count {
            if paired {
                for pair in 0..sizes[0] {
                    let swaps =
                        if is_exhaustive { index >> pair & 1 == 1 } else { random.random() };
                    (current[pair], current[sizes[0] + pair]) = (swaps.into(), (!swaps).into());
                }
            } else if is_exhaustive {
                next_in_order(&mut current);
            } else {
                current.shuffle(&mut random);
            }
            labels.extend_from_slice(&current);
        }
        Self { sizes: sizes.to_vec(), samples: current.len(), labels, count, is_exhaustive }
    }

    fn bin(&self, statistic: f64) -> usize {
        let share = match self.sizes[..] {
            [first, second] => statistic.abs() / (first as f64 * second as f64 / 2.0),
            _ => (statistic / self.samples as f64).sqrt(),
        };
        ((share * BINS as f64 + 0.5) as usize).min(BINS)
    }
}

/// Steps to the arrangement that follows in dictionary order.
fn next_in_order(labels: &mut [f64]) {
    if let Some(rise) = labels.windows(2).rposition(|pair| pair[0] < pair[1]) {
        labels[rise + 1..].reverse();
        let larger = rise + 1 + labels[rise + 1..].partition_point(|&label| label <= labels[rise]);
        labels.swap(rise, larger);
    }
}

/// One gene's ranks in each resample.
struct Ranks {
    keys: Vec<u64>,
    /// For each sample, less the mean rank. Sums of these halves are exact for 5,000 samples.
    centred: Vec<[f32; RESAMPLES]>,
    /// For each sample, over the resamples.
    totals: Vec<f64>,
    group_sums: Vec<[f32; RESAMPLES]>,
}

impl Ranks {
    fn new(sizes: &[usize]) -> Self {
        let samples: usize = sizes.iter().sum();
        Self {
            keys: vec![0; samples * RESAMPLES],
            centred: vec![[0.0; RESAMPLES]; samples],
            totals: vec![0.0; samples],
            group_sums: vec![[0.0; RESAMPLES]; sizes.len()],
        }
    }

    /// Draws Poisson counts with these `means`, and ranks them with ties broken at random.
    fn resample(&mut self, means: &[f64], random: &mut Random) {
        // A key holds the count, then random bits, then the sample, so whole numbers are sorted.
        let sample_bits = means.len().next_power_of_two() as u32 - 1;
        for (sample, &mean) in means.iter().enumerate() {
            let law = Poisson::new(mean).ok();
            for key in self.keys[sample..].iter_mut().step_by(means.len()) {
                let count = law.as_ref().map_or(mean, |law| random.sample(law)) as f32;
                let rest = random.next_u32() & !sample_bits | sample as u32;
                *key = u64::from(count.abs().to_bits()) << 32 | u64::from(rest);
            }
        }
        let middle = (means.len() - 1) as f32 / 2.0;
        for (resample, keys) in self.keys.chunks_mut(means.len()).enumerate() {
            keys.sort_unstable();
            for (rank, &key) in keys.iter().enumerate() {
                self.centred[(key as u32 & sample_bits) as usize][resample] = rank as f32 - middle;
            }
        }
        for (total, ranks) in self.totals.iter_mut().zip(&self.centred) {
            *total = ranks.iter().sum::<f32>().into();
        }
    }

    /// The mean over the resamples.
    fn statistic(&mut self, all: &Arrangements, arrangement: usize) -> f64 {
        let labels = &all.labels[arrangement * all.samples..][..all.samples];
        if all.sizes.len() == 2 {
            return dot(&self.totals, labels) / RESAMPLES as f64;
        }
        self.group_sums.fill([0.0; RESAMPLES]);
        for (&label, ranks) in labels.iter().zip(&self.centred) {
            let sums = &mut self.group_sums[label as usize];
            *sums = std::array::from_fn(|resample| sums[resample] + ranks[resample]);
        }
        let squares = self.group_sums.iter().zip(&all.sizes).map(|(sums, &size)| {
            let sums = sums.map(f64::from);
            dot(&sums, &sums) / size as f64
        });
        let samples = all.samples as f64;
        12.0 * squares.sum::<f64>() / (samples * (samples + 1.0) * RESAMPLES as f64)
    }
}
