//! Classifying every gene of a matrix.

use super::gene::Measurer;
use super::null::{Law, NullTables};
use super::{Fit, GeneShape, Rule};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;

/// Keeps its bootstrap tables between calls, so use one for all the subsets of a cohort.
pub struct Classifier {
    rule: Rule,
    nulls: NullTables,
}

impl Classifier {
    pub fn new(rule: Rule) -> Self {
        Self { rule, nulls: NullTables::default() }
    }

    /// The shape of each row of `values`.
    pub fn classify(&mut self, values: &Matrix, job: &Job) -> Result<Vec<GeneShape>> {
        self.classify_among(values, &Vec::from_iter(0..values.columns()), job)
    }

    /// The shape of each row of `values` among the columns `samples` alone.
    pub fn classify_among(
        &mut self,
        values: &Matrix,
        samples: &[usize],
        job: &Job,
    ) -> Result<Vec<GeneShape>> {
        self.nulls.prepare_for_normality(samples.len(), job)?;
        let mut genes = job.part(0.7).map(values.rows(), Measurer::default, |measurer, gene| {
            let row = values.row(gene);
            measurer.measure(samples.iter().map(|&sample| row[sample]), self.rule, &self.nulls)
        })?;

        let is_pending = |fit: &Fit| fit.p_value.is_nan();
        let tests = genes.iter().flat_map(|gene| {
            let pending = gene.fits.iter().flatten().filter(|fit| is_pending(fit));
            pending.map(|fit| (Law::of(fit.curve), gene.count, fit.statistic))
        });
        self.nulls.prepare(tests, &job.part(0.29))?;

        let judge = |(): &mut (), _, genes: &mut [GeneShape]| {
            let gene = &mut genes[0];
            for fit in gene.fits.iter_mut().flatten().filter(|fit| is_pending(fit)) {
                fit.p_value = self.nulls.p_value(Law::of(fit.curve), gene.count, fit.statistic);
            }
            gene.shape = self.rule.choose(gene);
        };
        job.part(0.01).for_each_row(&mut genes, 1, || (), judge)?;
        Ok(genes)
    }
}
