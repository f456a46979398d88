//! The genes and samples that preparation has kept so far, with their ids.

use std::ops::Deref;
use std::sync::Arc;

use crate::data::Expression;
use crate::error::Result;
use crate::job::Job;
use crate::stats::normalize::{Logarithm, Merge, Sought, View};

/// A [`View`] of the file's matrix, whose ids change with it.
#[derive(Clone, Debug)]
pub struct Selection {
    view: View,
    genes: Arc<[String]>,
    all_samples: Arc<[String]>,
}

impl Deref for Selection {
    type Target = View;

    fn deref(&self) -> &View {
        &self.view
    }
}

impl Selection {
    /// Every row as a gene of its own.
    pub(super) fn new(source: &Expression, columns: Vec<usize>) -> Self {
        let view = View::new(source.values.clone(), columns);
        Self { view, genes: source.genes.clone(), all_samples: source.samples.clone() }
    }

    pub(super) fn genes(&self) -> Arc<[String]> {
        self.genes.clone()
    }

    pub(super) fn samples(&self) -> Arc<[String]> {
        self.columns().iter().map(|&column| self.all_samples[column].clone()).collect()
    }

    /// The number of such values, and the genes that hold them.
    pub(super) fn find(&self, sought: Sought, job: &Job) -> Result<(usize, Vec<String>)> {
        let found = self.count(sought, job)?;
        let genes = self.genes.iter().zip(&found).filter(|(_, found)| **found > 0);
        Ok((found.iter().sum(), genes.map(|(id, _)| id.clone()).collect()))
    }

    pub(super) fn hide_infinities(&mut self) {
        self.view.hide_infinities();
    }

    pub(super) fn take_logs(&mut self, logarithm: Logarithm) {
        self.view.take_logs(logarithm);
    }

    /// Makes each gene from the given rows of the file, combined in that order.
    pub(super) fn regroup(&mut self, genes: Vec<(String, Vec<usize>)>, merge: Merge) {
        let (ids, rows): (Vec<String>, Vec<Vec<usize>>) = genes.into_iter().unzip();
        self.view.regroup(&rows, merge);
        self.genes = ids.into();
    }

    pub(super) fn retain_genes(&mut self, keep: &[bool]) {
        if keep.contains(&false) {
            let kept = self.genes.iter().zip(keep).filter(|(_, keep)| **keep);
            self.genes = kept.map(|(id, _)| id.clone()).collect();
            self.view.retain_genes(keep);
        }
    }

    pub(super) fn retain_samples(&mut self, keep: &[bool]) {
        self.view.retain_samples(keep);
    }
}
