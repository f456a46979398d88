//! The trimmed mean of M-values (Robinson and Oshlack 2010).

use std::ops::RangeInclusive;

use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::logarithm::log2_in_place;
use crate::math::moments::{dot, mean, sum};
use crate::math::order::median;

/// The shares of genes trimmed from each end, by fold change and by abundance.
const RATIO_TRIM: f64 = 0.3;
const ABUNDANCE_TRIM: f64 = 0.05;

/// One factor for each sample, with a geometric mean of 1. Library sizes must be positive.
///
/// A missing count takes no part, just as a zero does not.
pub fn tmm_factors(counts: &Matrix, library_sizes: &[f64], job: &Job) -> Result<Vec<f64>> {
    let chosen = reference_sample(counts, library_sizes, &job.part(0.25))?;
    let reference: Vec<f64> = counts.column(chosen).collect();
    let reference = Library { counts: &reference, size: library_sizes[chosen] };
    let logs =
        map_samples(counts, &job.part(0.75), Comparison::default, |work, sample, counts| {
            work.log_factor(Library { counts, size: library_sizes[sample] }, reference)
        })?;
    let centre = mean(&logs);
    Ok(logs.iter().map(|log| (log - centre).exp2()).collect())
}

/// `work(scratch, sample, its counts)` for every sample.
fn map_samples<S>(
    counts: &Matrix,
    job: &Job,
    scratch: impl Fn() -> S + Send + Sync,
    work: impl Fn(&mut S, usize, &[f64]) -> f64 + Sync,
) -> Result<Vec<f64>> {
    // Neighbours share cache lines, but the threads need enough blocks to finish together.
    let width = (counts.columns() / 16).clamp(1, 8);
    let scratch = || (scratch(), vec![0.0; width * counts.rows()]);
    let blocks = job.map_blocks(counts.columns(), width, scratch, |(scratch, copy), block| {
        counts.read_columns(block.clone(), copy);
        let columns = block.zip(copy.chunks_exact(counts.rows()));
        columns.map(|(sample, column)| work(scratch, sample, column)).collect::<Vec<f64>>()
    })?;
    Ok(blocks.concat())
}

/// The sample whose upper quartile is the most typical or, where counts are so sparse that most
/// upper quartiles are zero, the one with the most counts spread over the most genes.
fn reference_sample(counts: &Matrix, library_sizes: &[f64], job: &Job) -> Result<usize> {
    // Genes without a single read do not count towards the quartile.
    let is_silent = |&gene: &usize| !counts.row(gene).iter().any(|&count| count > 0.0);
    let silent = (0..counts.rows()).filter(is_silent).count();
    let position = silent as f64 + 0.75 * (counts.rows() - silent - 1) as f64;
    let quartiles = map_samples(counts, job, Vec::new, |keys: &mut Vec<u64>, sample, column| {
        keys.clear();
        keys.extend(column.iter().map(|&count| if count > 0.0 { count.to_bits() } else { 0 }));
        let (_, &mut low, above) = keys.select_nth_unstable(position as usize);
        let high = above.iter().min().map_or(low, |&next| next);
        let (low, high) = (f64::from_bits(low), f64::from_bits(high));
        (low + position.fract() * (high - low)) / library_sizes[sample]
    })?;

    let unsuitability: Vec<f64> = if median(&mut quartiles.clone()) > 0.0 {
        let typical = mean(&quartiles);
        quartiles.iter().map(|quartile| (quartile - typical).abs()).collect()
    } else {
        let spread = |_: &mut (), _, column: &[f64]| {
            -column.iter().map(|count| count.max(0.0).sqrt()).sum::<f64>()
        };
        map_samples(counts, &job.part(0.0), || (), spread)?
    };
    let samples = 0..counts.columns();
    Ok(samples.min_by(|&a, &b| unsuitability[a].total_cmp(&unsuitability[b])).unwrap_or(0))
}

#[derive(Clone, Copy)]
struct Library<'a> {
    counts: &'a [f64],
    size: f64,
}

/// Buffers for comparing one sample with the reference.
#[derive(Default)]
struct Comparison {
    /// A gene's share of the sample and of the reference, for genes counted in both.
    shares: Vec<[f64; 2]>,
    ratio: Trimmer,
    abundance: Trimmer,
    log_ratios: Vec<f64>,
    weights: Vec<f64>,
}

impl Comparison {
    fn log_factor(&mut self, sample: Library, reference: Library) -> f64 {
        let Self { shares, ratio, abundance, log_ratios, weights } = self;
        shares.resize(sample.counts.len(), [0.0; 2]);
        let mut length = 0;
        // Always writing, and advancing only for a gene that counts, avoids a branch that the
        // processor cannot predict.
        for (&own, &other) in sample.counts.iter().zip(reference.counts) {
            shares[length] = [own / sample.size, other / reference.size];
            length += usize::from((own > 0.0) & (other > 0.0));
        }
        let shares = &shares[..length];
        if shares.is_empty() {
            return 0.0;
        }

        let by_ratio = ratio.trim(shares, RATIO_TRIM, |[a, b]| a / b, |[a, b]| (a / b).log2());
        let by_abundance =
            abundance.trim(shares, ABUNDANCE_TRIM, |[a, b]| a * b, |[a, b]| a.log2() + b.log2());
        log_ratios.resize(length, 0.0);
        weights.resize(length, 0.0);
        let mut kept = 0;
        for (gene, &[own, other]) in shares.iter().enumerate() {
            log_ratios[kept] = own / other;
            // The inverse of the log ratio's binomial variance.
            let (count, reference_count) = (own * sample.size, other * reference.size);
            weights[kept] =
                count * reference_count / ((1.0 - own) * reference_count + (1.0 - other) * count);
            kept += usize::from(by_ratio[gene] & by_abundance[gene]);
        }
        log2_in_place(&mut log_ratios[..kept]);
        let log_factor = dot(&log_ratios[..kept], &weights[..kept]) / sum(&weights[..kept]);
        if log_factor.is_finite() { log_factor } else { 0.0 }
    }
}

/// Finds the genes whose average rank lies within the untrimmed middle, without sorting them.
#[derive(Default)]
struct Trimmer {
    /// Positive numbers are in the same order as their bits, which are quicker to compare.
    keys: Vec<u64>,
    inside: Vec<bool>,
    borderline: Vec<(f64, usize)>,
}

impl Trimmer {
    /// Genes are ranked by `log_key`, but the cheap `key` has the same order up to rounding. The
    /// logarithm is taken only next to the two cuts, where its rounding decides which genes tie.
    fn trim(
        &mut self,
        shares: &[[f64; 2]],
        trimmed_share: f64,
        key: impl Fn([f64; 2]) -> f64,
        log_key: impl Fn([f64; 2]) -> f64,
    ) -> &[bool] {
        let trimmed = (shares.len() as f64 * trimmed_share) as usize;
        let middle = trimmed..=shares.len() - 1 - trimmed;
        self.keys.clear();
        self.keys.extend(shares.iter().map(|&pair| key(pair).to_bits()));
        let high = *self.keys.select_nth_unstable(*middle.end()).1;
        let low = *self.keys[..=*middle.end()].select_nth_unstable(*middle.start()).1;

        self.keys.clear();
        self.keys.extend(shares.iter().map(|&pair| key(pair).to_bits()));
        self.inside.clear();
        self.inside.extend(self.keys.iter().map(|key| (low..=high).contains(key)));
        for cut in [low, high] {
            self.settle_ties(cut, &middle, |gene| log_key(shares[gene]));
        }
        &self.inside
    }

    fn settle_ties(
        &mut self,
        cut: u64,
        middle: &RangeInclusive<usize>,
        log_key: impl Fn(usize) -> f64,
    ) {
        /// In units of the last place: far more than rounding can move a key.
        const NEAR: u64 = 4096;
        let from = cut.saturating_sub(NEAR);
        let mut below = 0;
        self.borderline.clear();
        for (gene, &key) in self.keys.iter().enumerate() {
            below += usize::from(key < from);
            if key.wrapping_sub(from) <= 2 * NEAR {
                self.borderline.push((log_key(gene), gene));
            }
        }
        self.borderline.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for tied in self.borderline.chunk_by(|a, b| a.0 == b.0) {
            let twice_rank = 2 * below + tied.len() - 1;
            let is_inside = (2 * middle.start()..=2 * middle.end()).contains(&twice_rank);
            tied.iter().for_each(|&(_, gene)| self.inside[gene] = is_inside);
            below += tied.len();
        }
    }
}
