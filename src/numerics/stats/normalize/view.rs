//! Some columns of a matrix, and genes that are made of its rows, without a copy of either.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::Logarithm;
use super::library::library_sizes;
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;

#[derive(Clone, Debug)]
pub struct View {
    source: Arc<Matrix>,
    /// In rising order.
    columns: Vec<usize>,
    /// Each gene's stretch of `rows`.
    spans: Vec<Range<usize>>,
    rows: Vec<usize>,
    merge: Merge,
    logarithm: Option<Logarithm>,
    hides_infinities: bool,
    /// Several steps ask for them, so they are kept until the view changes.
    totals: OnceLock<Vec<f64>>,
}

/// How a gene's rows become one.
#[derive(Clone, Copy, Debug)]
pub enum Merge {
    /// Before the logarithm. Missing if any part is, since the total is then unknown.
    Sum,
    /// After the logarithm, over the parts that are present.
    Mean,
}

/// A kind of value to count.
#[derive(Clone, Copy)]
pub enum Sought {
    MissingOrInfinite,
    Infinite,
    Negative,
    NegativeOrAbove(f64),
}

/// One gene's part in a filter for low expression.
#[derive(Clone, Copy)]
pub struct Abundance {
    /// The samples in which it reaches the threshold.
    pub expressed: usize,
    /// The samples in which it has a value.
    pub present: usize,
    pub total: f64,
}

impl View {
    /// Every row as a gene of its own.
    pub fn new(source: Arc<Matrix>, columns: Vec<usize>) -> Self {
        let rows = 0..source.rows();
        Self {
            source,
            columns,
            spans: rows.clone().map(|row| row..row + 1).collect(),
            rows: rows.collect(),
            merge: Merge::Sum,
            logarithm: None,
            hides_infinities: false,
            totals: OnceLock::new(),
        }
    }

    pub fn gene_count(&self) -> usize {
        self.spans.len()
    }

    /// Each sample's column in the source.
    pub fn columns(&self) -> &[usize] {
        &self.columns
    }

    /// Writes a gene's value in each sample.
    pub fn read(&self, gene: usize, into: &mut [f64]) {
        let rows = &self.rows[self.spans[gene].clone()];
        match (rows, self.merge) {
            (&[row], _) => self.read_row(row, 0, into),
            (_, Merge::Sum) => {
                into.fill(0.0);
                for &row in rows {
                    let values = self.source.row(row);
                    into.iter_mut().zip(&self.columns).for_each(|(sum, &at)| *sum += values[at]);
                }
                self.transform(into);
            }
            (_, Merge::Mean) => self.read_mean(rows, into),
        }
    }

    pub fn to_matrix(&self, job: &Job) -> Result<Matrix> {
        let width = self.columns.len();
        let mut matrix = Matrix::zeros(self.gene_count(), width)?;
        job.for_each_row(matrix.values_mut(), width, || (), |_, gene, row| self.read(gene, row))?;
        Ok(matrix)
    }

    /// The source, if the view shows it exactly as it is.
    pub fn whole_source(&self) -> Option<&Arc<Matrix>> {
        let has_all_rows = self.gene_count() == self.source.rows() && self.rows.is_sorted();
        (has_all_rows && self.shows_rows_unchanged()).then_some(&self.source)
    }

    /// The same view without its logarithm, and that. `None` if it has none, or takes the mean of
    /// logarithms.
    pub fn before_logarithm(&self) -> Option<(Self, Logarithm)> {
        let has_means =
            matches!(self.merge, Merge::Mean) && self.spans.iter().any(|span| span.len() > 1);
        let logarithm = self.logarithm.filter(|_| !has_means)?;
        Some((Self { logarithm: None, totals: OnceLock::new(), ..self.clone() }, logarithm))
    }

    /// Each sample's sum of the values above zero.
    pub fn totals(&self, job: &Job) -> Result<&[f64]> {
        if let Some(totals) = self.totals.get() {
            return job.advance(1.0).map(|()| totals.as_slice());
        }
        let totals = library_sizes(self, job)?;
        Ok(self.totals.get_or_init(|| totals))
    }

    /// How many such values each gene has.
    pub fn count(&self, sought: Sought, job: &Job) -> Result<Vec<usize>> {
        fn count(row: &[f64], test: impl Fn(f64) -> bool) -> usize {
            row.iter().filter(|&&value| test(value)).count()
        }
        let count_in = |scratch: &mut Vec<f64>, gene| {
            let row = self.row(gene, scratch);
            match sought {
                Sought::MissingOrInfinite => count(row, |value| !value.is_finite()),
                Sought::Infinite => count(row, f64::is_infinite),
                Sought::Negative => count(row, |value| value < 0.0),
                Sought::NegativeOrAbove(most) => count(row, |value| (value < 0.0) | (value > most)),
            }
        };
        job.map(self.gene_count(), Vec::new, count_in)
    }

    /// A gene is expressed in a sample if its value times the sample's weight reaches `threshold`.
    pub fn abundances(&self, weights: &[f64], threshold: f64, job: &Job) -> Result<Vec<Abundance>> {
        job.map(self.gene_count(), Vec::new, |scratch, gene| {
            let mut found = Abundance { expressed: 0, present: 0, total: 0.0 };
            for (&value, weight) in self.row(gene, scratch).iter().zip(weights) {
                found.expressed += usize::from(value * weight >= threshold);
                found.present += usize::from(!value.is_nan());
                found.total += if value.is_nan() { 0.0 } else { value };
            }
            found
        })
    }

    pub fn hide_infinities(&mut self) {
        self.hides_infinities = true;
        self.totals.take();
    }

    pub fn take_logs(&mut self, logarithm: Logarithm) {
        self.logarithm = Some(logarithm);
        self.totals.take();
    }

    /// Makes each gene from the given rows of the source, combined in that order.
    pub fn regroup(&mut self, genes: &[Vec<usize>], merge: Merge) {
        self.merge = merge;
        self.rows.clear();
        self.spans.clear();
        for rows in genes {
            self.spans.push(self.rows.len()..self.rows.len() + rows.len());
            self.rows.extend(rows);
        }
        self.totals.take();
    }

    pub fn retain_genes(&mut self, keep: &[bool]) {
        let mut keep = keep.iter();
        self.spans.retain(|_| keep.next() == Some(&true));
        self.totals.take();
    }

    pub fn retain_samples(&mut self, keep: &[bool]) {
        let mut keep = keep.iter();
        self.columns.retain(|_| keep.next() == Some(&true));
        self.totals.take();
    }

    /// A gene's values: the source's own where that is possible, and else written to `scratch`.
    pub(super) fn row<'a>(&'a self, gene: usize, scratch: &'a mut Vec<f64>) -> &'a [f64] {
        match self.rows[self.spans[gene].clone()] {
            [row] if self.shows_rows_unchanged() => self.source.row(row),
            _ => {
                scratch.resize(self.columns.len(), 0.0);
                self.read(gene, scratch);
                scratch
            }
        }
    }

    fn has_all_columns(&self) -> bool {
        self.columns.len() == self.source.columns()
    }

    fn shows_rows_unchanged(&self) -> bool {
        self.has_all_columns() && self.logarithm.is_none() && !self.hides_infinities
    }

    /// Fills `into` from one row of the source, starting at sample `first`.
    fn read_row(&self, row: usize, first: usize, into: &mut [f64]) {
        let values = self.source.row(row);
        if self.has_all_columns() {
            into.copy_from_slice(&values[first..][..into.len()]);
        } else {
            into.iter_mut().zip(&self.columns[first..]).for_each(|(to, &at)| *to = values[at]);
        }
        self.transform(into);
    }

    /// Works through the samples in stretches that fit on the stack.
    fn read_mean(&self, rows: &[usize], into: &mut [f64]) {
        const STRETCH: usize = 64;
        for (index, means) in into.chunks_mut(STRETCH).enumerate() {
            let (mut part, mut present) = ([0.0; STRETCH], [0.0; STRETCH]);
            means.fill(0.0);
            for &row in rows {
                self.read_row(row, index * STRETCH, &mut part[..means.len()]);
                for ((sum, count), value) in means.iter_mut().zip(&mut present).zip(part) {
                    if !value.is_nan() {
                        *sum += value;
                        *count += 1.0;
                    }
                }
            }
            means.iter_mut().zip(present).for_each(|(sum, count)| *sum /= count);
        }
    }

    fn transform(&self, values: &mut [f64]) {
        if self.hides_infinities {
            values.iter_mut().filter(|value| value.is_infinite()).for_each(|v| *v = f64::NAN);
        }
        if let Some(logarithm) = &self.logarithm {
            logarithm.apply(values);
        }
    }
}
