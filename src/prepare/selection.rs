//! A view of the file's matrix: some of its samples, and genes that are made of its rows.

use std::ops::Range;
use std::sync::Arc;

use super::linear::Logarithm;
use crate::data::Expression;
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;

#[derive(Clone, Debug)]
pub struct Selection {
    source: Expression,
    columns: Vec<usize>,
    ids: Arc<[String]>,
    /// Each gene's stretch of `rows`.
    spans: Vec<Range<usize>>,
    rows: Vec<usize>,
    merge: Merge,
    logarithm: Option<Logarithm>,
    hides_infinities: bool,
}

/// How a gene's rows become one.
#[derive(Clone, Copy, Debug)]
pub(super) enum Merge {
    /// Before the logarithm. Missing if any part is, since the total is then unknown.
    Sum,
    /// After the logarithm, over the parts that are present.
    Mean,
}

impl Selection {
    /// Every row as a gene of its own.
    pub(super) fn new(source: &Expression, columns: Vec<usize>) -> Self {
        let rows = 0..source.genes.len();
        Self {
            source: source.clone(),
            columns,
            ids: source.genes.clone(),
            spans: rows.clone().map(|row| row..row + 1).collect(),
            rows: rows.collect(),
            merge: Merge::Sum,
            logarithm: None,
            hides_infinities: false,
        }
    }

    pub fn gene_count(&self) -> usize {
        self.spans.len()
    }

    /// Each sample's column in the file's matrix.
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
                    let values = self.source.values.row(row);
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

    /// The same view without its logarithm, and that. `None` if it has none, or takes the mean of
    /// logarithms.
    pub fn before_logarithm(&self) -> Option<(Self, Logarithm)> {
        let has_means =
            matches!(self.merge, Merge::Mean) && self.spans.iter().any(|span| span.len() > 1);
        let logarithm = self.logarithm.filter(|_| !has_means)?;
        Some((Self { logarithm: None, ..self.clone() }, logarithm))
    }

    /// `work(values)` for every gene.
    pub(super) fn map<T: Send>(
        &self,
        job: &Job,
        work: impl Fn(&[f64]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let whole = self.whole_source();
        let scratch = || vec![0.0; self.columns.len()];
        job.map(self.gene_count(), scratch, |row, gene| {
            if let Some(values) = whole {
                return work(values.row(gene));
            }
            self.read(gene, row);
            work(row)
        })
    }

    /// The number of values that pass `test`, and the genes that hold them.
    pub(super) fn find(
        &self,
        test: impl Fn(f64) -> bool + Sync,
        job: &Job,
    ) -> Result<(usize, Vec<String>)> {
        let found = self.map(job, |row| row.iter().filter(|&&value| test(value)).count())?;
        let genes = self.ids.iter().zip(&found).filter(|(_, found)| **found > 0);
        Ok((found.iter().sum(), genes.map(|(id, _)| id.clone()).collect()))
    }

    /// The file's matrix, if the view shows it exactly as it is.
    pub(super) fn whole_source(&self) -> Option<&Arc<Matrix>> {
        let is_whole = Arc::ptr_eq(&self.ids, &self.source.genes)
            && self.has_all_columns()
            && self.logarithm.is_none()
            && !self.hides_infinities;
        is_whole.then_some(&self.source.values)
    }

    pub(super) fn genes(&self) -> Arc<[String]> {
        self.ids.clone()
    }

    pub(super) fn samples(&self) -> Arc<[String]> {
        self.columns.iter().map(|&column| self.source.samples[column].clone()).collect()
    }

    pub(super) fn hide_infinities(&mut self) {
        self.hides_infinities = true;
    }

    pub(super) fn take_logs(&mut self, logarithm: Logarithm) {
        self.logarithm = Some(logarithm);
    }

    /// Makes each gene from the given rows of the file, combined in that order.
    pub(super) fn regroup(&mut self, genes: Vec<(String, Vec<usize>)>, merge: Merge) {
        self.merge = merge;
        self.rows.clear();
        self.spans.clear();
        for (_, rows) in &genes {
            self.spans.push(self.rows.len()..self.rows.len() + rows.len());
            self.rows.extend(rows);
        }
        self.ids = genes.into_iter().map(|(id, _)| id).collect();
    }

    pub(super) fn retain_genes(&mut self, keep: &[bool]) {
        if keep.contains(&false) {
            self.ids = kept(&self.ids, keep).collect();
            self.spans = kept(&self.spans, keep).collect();
        }
    }

    pub(super) fn retain_samples(&mut self, keep: &[bool]) {
        self.columns = kept(&self.columns, keep).collect();
    }

    fn has_all_columns(&self) -> bool {
        self.columns.len() == self.source.samples.len()
    }

    /// Fills `into` from one row of the file, starting at sample `first`.
    fn read_row(&self, row: usize, first: usize, into: &mut [f64]) {
        let values = self.source.values.row(row);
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

fn kept<T: Clone>(items: &[T], keep: &[bool]) -> impl Iterator<Item = T> {
    items.iter().zip(keep).filter(|(_, keep)| **keep).map(|(item, _)| item.clone())
}
