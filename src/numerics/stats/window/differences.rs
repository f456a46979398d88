//! Each case minus its control, from a matrix with a row for each gene and a column for each sample.

use std::ops::Range;

use crate::error::Result;
use crate::job::{Job, share_out};
use crate::math::Matrix;
use crate::math::moments::variance;

/// No difference of logarithms comes near this, and single precision can still square it.
const LARGEST_DIFFERENCE: f64 = 1e6;
/// A smaller standard deviation is rounding error.
const SMALLEST_SPREAD: f64 = 1e-9;
/// So many genes stay in the cache while each pair reads its two samples of them.
const GENES_AT_ONCE: usize = 128;

/// Where a pair stands among the samples.
#[derive(Clone, Copy)]
pub struct Columns {
    pub case: usize,
    /// None if the sample in `case` is a difference already.
    pub control: Option<usize>,
}

impl Columns {
    fn difference(&self, gene: &[f64]) -> f64 {
        gene[self.case] - self.control.map_or(0.0, |control| gene[control])
    }
}

/// What a gene's differences are like. The first that applies counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Gene {
    Incomplete,
    Huge,
    Constant,
    /// Never below zero.
    Positive,
    Usual,
}

/// For each pair, the number of genes that have a difference.
pub fn count_present(values: &Matrix, pairs: &[Columns], job: &Job) -> Result<Vec<usize>> {
    let count = |(): &mut (), genes: Range<usize>| {
        let mut counts = vec![0; pairs.len()];
        for gene in genes.map(|gene| values.row(gene)) {
            for (count, pair) in counts.iter_mut().zip(pairs) {
                *count += usize::from(pair.difference(gene).is_finite());
            }
        }
        counts
    };
    let blocks = job.map_blocks(values.rows(), GENES_AT_ONCE, || (), count)?;
    Ok((0..pairs.len()).map(|pair| blocks.iter().map(|counts| counts[pair]).sum()).collect())
}

pub fn classify(values: &Matrix, pairs: &[Columns], job: &Job) -> Result<Vec<Gene>> {
    job.map(values.rows(), Vec::new, |own: &mut Vec<f64>, gene| {
        let gene = values.row(gene);
        own.clear();
        own.extend(pairs.iter().map(|pair| pair.difference(gene)));
        if own.iter().any(|value| !value.is_finite()) {
            Gene::Incomplete
        } else if own.iter().any(|value| value.abs() > LARGEST_DIFFERENCE) {
            Gene::Huge
        } else if variance(own).sqrt() < SMALLEST_SPREAD {
            Gene::Constant
        } else if own.iter().all(|&value| value >= 0.0) {
            Gene::Positive
        } else {
            Gene::Usual
        }
    })
}

/// A row for each gene and a column for each pair.
pub fn by_gene(values: &Matrix, pairs: &[Columns], job: &Job) -> Result<Matrix> {
    let mut result = Matrix::zeros(values.rows(), pairs.len())?;
    let subtract = |(): &mut (), gene: usize, row: &mut [f64]| {
        let gene = values.row(gene);
        row.iter_mut().zip(pairs).for_each(|(value, pair)| *value = pair.difference(gene));
    };
    job.for_each_row(result.values_mut(), pairs.len(), || (), subtract)?;
    Ok(result)
}

/// A row for each pair and a column for each of `genes`, of which there must be one.
pub fn by_pair(values: &Matrix, genes: &[usize], pairs: &[Columns], job: &Job) -> Result<Matrix> {
    let mut result = Matrix::zeros(pairs.len(), genes.len())?;
    let mut rows: Vec<_> = result
        .values_mut()
        .chunks_mut(genes.len())
        .map(|row| row.chunks_mut(GENES_AT_ONCE))
        .collect();
    let blocks = genes.chunks(GENES_AT_ONCE).map(|block| {
        (block, rows.iter_mut().filter_map(Iterator::next).collect::<Vec<&mut [f64]>>())
    });
    let subtract = |(): &mut (), (block, parts): (&[usize], Vec<&mut [f64]>)| {
        for (pair, part) in pairs.iter().zip(parts) {
            for (value, &gene) in part.iter_mut().zip(block) {
                *value = pair.difference(values.row(gene));
            }
        }
        job.advance(block.len() as f64 / genes.len() as f64)
    };
    share_out(blocks, || (), subtract)?;
    Ok(result)
}
