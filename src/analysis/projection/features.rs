//! From genes to a few complete, linearly independent features: the genes themselves, or their
//! leading principal components.

use std::sync::Arc;

use super::genes::Genes;
use crate::analysis::parts::annotation::pick;
use crate::analysis::parts::gene_plot::gene_detail;
use crate::analysis::{Details, Output, SummaryValue, r_script};
use crate::data::indices::others;
use crate::data::{Column, Expression, Notice, NumberStyle, words};
use crate::error::{Result, refuse};
use crate::figure::Annotation;
use crate::job::Job;
use crate::math::Matrix;
use crate::prepare::Prepared;
use crate::stats::pca::principal_components;
use crate::stats::projection::sphere::Sphered;
use crate::stats::projection::{combine, correlations};

/// A search for kurtosis costs the fourth power of this.
pub const MOST_DIMENSIONS: usize = 20;
const FEWEST_SAMPLES_A_GENE: usize = 5;

/// Noise has ever more extreme projections as the dimensions grow beside the samples.
pub fn usual_dimensions(samples: usize) -> usize {
    (samples / 20).clamp(2, 10)
}

pub struct Features {
    /// One row for each feature, and one column for each of `samples`.
    pub values: Matrix,
    pub names: Vec<String>,
    /// The columns of the expression matrix that are used, ascending.
    pub samples: Vec<usize>,
    pub genes: Genes,
    pub expression: Expression,
    /// One row for each principal component. `None` if the features are the genes.
    loadings: Option<Matrix>,
}

impl Features {
    pub fn new(
        expression: &Expression,
        genes: Genes,
        dimensions: Option<usize>,
        job: &Job,
    ) -> Result<Self> {
        let (count, all) = (genes.rows.len(), expression.samples.len());
        let has_all = |&sample: &usize| {
            genes.rows.iter().all(|&row| !expression.values.row(row)[sample].is_nan())
        };
        if count <= dimensions.unwrap_or(MOST_DIMENSIONS) {
            let complete: Vec<usize> = (0..all).filter(has_all).collect();
            let is_wanted = dimensions.is_some() || count <= 2;
            let needed = if is_wanted { 2 * count + 2 } else { FEWEST_SAMPLES_A_GENE * count };
            if complete.len() >= needed.max(all / 2) {
                return Self::of_genes(expression, genes, complete);
            }
        }
        let dimensions = dimensions.unwrap_or(usual_dimensions(all)).min(count);
        if all < 2 * dimensions + 2 {
            refuse!(
                "With {all} samples, some direction among {dimensions} dimensions always singles \
                 one out. Use at most {}, and preferably {}.",
                all / 2 - 1,
                usual_dimensions(all)
            );
        }
        Self::of_components(expression, genes, dimensions, job)
    }

    /// Filling a gap with a mean would put its sample off the plane of correlated genes, and so
    /// make the very outlier that the search is drawn to. Such samples are left out instead.
    fn of_genes(expression: &Expression, mut genes: Genes, samples: Vec<usize>) -> Result<Self> {
        let cells = genes.rows.iter().flat_map(|&row| pick(expression.values.row(row), &samples));
        let values = Matrix::new(genes.rows.len(), samples.len(), cells.collect());
        let independent = Sphered::of(&values).independent;
        if independent.is_empty() {
            refuse!("No gene varies among the samples that have all of them. Choose other genes.");
        }
        let names = pick(&expression.genes, &genes.rows);
        let (collinear, incomplete) =
            (others(&names, &independent), others(&expression.samples, &samples));
        if !collinear.is_empty() {
            let count = words::counted(collinear.len(), "gene");
            let text = format!(
                "Left out as collinear: {count}. Such a gene is a weighted sum of the others, and \
                 adds no direction of its own."
            );
            genes.notices.push(Notice::info(text).listing(collinear));
            genes.description += &format!(" (less {count} collinear with the others)");
        }
        if !incomplete.is_empty() {
            let count = words::counted(incomplete.len(), "sample");
            let text = format!("Left without a result, for missing one of the genes: {count}.");
            genes.notices.push(Notice::warning(text).listing(incomplete));
        }
        genes.rows = pick(&genes.rows, &independent);
        let (values, names) = (values.select_rows(&independent)?, pick(&names, &independent));
        Ok(Self { values, names, samples, genes, expression: expression.clone(), loadings: None })
    }

    fn of_components(
        expression: &Expression,
        mut genes: Genes,
        dimensions: usize,
        job: &Job,
    ) -> Result<Self> {
        let found = principal_components(&expression.values, &genes.rows, false, dimensions, job)?;
        genes.notices.push(Notice::info(format!(
            "To keep the dimensions few beside the samples, {} were reduced to {}, with {} of \
             their variance.",
            genes.description,
            words::counted(found.variances.len(), "principal component"),
            words::percent((found.variances.iter().sum::<f64>() / found.total_variance).min(1.0))
        )));
        if found.filled > 0 {
            let count = words::count(found.filled);
            let text = format!("Missing values ({count}) were replaced by their gene's mean.");
            genes.notices.push(Notice::info(text));
            genes.description += " (missing values replaced by the gene's mean)";
        }
        Ok(Self {
            names: (1..=found.scores.rows()).map(|k| format!("PC{k}")).collect(),
            values: found.scores,
            samples: (0..expression.samples.len()).collect(),
            genes,
            expression: expression.clone(),
            loadings: Some(found.loadings),
        })
    }

    pub fn are_genes(&self) -> bool {
        self.loadings.is_none()
    }

    pub fn description(&self) -> String {
        match (self.are_genes(), self.names.len()) {
            (true, _) => self.genes.description.clone(),
            (_, 1) => format!("the first principal component of {}", self.genes.description),
            (_, k) => format!("the first {k} principal components of {}", self.genes.description),
        }
    }

    pub fn sample_ids(&self) -> Vec<String> {
        pick(&self.expression.samples, &self.samples)
    }

    pub fn gene_ids(&self) -> Vec<String> {
        pick(&self.expression.genes, &self.genes.rows)
    }

    /// One value for every sample of the data, from one for each that is used.
    pub fn for_all_samples<T: Copy>(&self, values: &[T], missing: T) -> Vec<T> {
        let mut all = vec![missing; self.expression.samples.len()];
        self.samples.iter().zip(values).for_each(|(&sample, &value)| all[sample] = value);
        all
    }

    pub fn score_column(&self, name: &str, label: &str, scores: &[f64]) -> Column {
        Column::numbers(name, label, NumberStyle::Decimal, self.for_all_samples(scores, f64::NAN))
    }

    /// The weights of the centred genes that give the same scores as these of the features.
    pub fn gene_weights(&self, weights: &[f64]) -> Vec<f64> {
        self.loadings.as_ref().map_or_else(|| weights.to_vec(), |by| combine(by, weights))
    }

    pub fn gene_correlations(&self, scores: &[f64]) -> Vec<f64> {
        correlations(&self.expression.values, &self.genes.rows, &self.samples, scores)
    }

    pub fn in_r(&self, data: &Arc<Prepared>) -> r_script::projection::Features {
        r_script::projection::Features {
            data: data.clone(),
            rows: self.genes.rows.clone(),
            samples: self.samples.clone(),
            components: self.loadings.as_ref().map(Matrix::rows),
        }
    }

    /// Adds what there is to say about the features to an analysis's own output.
    pub fn complete(self, mut output: Output) -> Output {
        output.summary.extend([
            SummaryValue::new("dimensions", self.names.len()),
            SummaryValue::new("genes", self.genes.rows.len()),
            SummaryValue::new("samples", self.samples.len()),
        ]);
        output.methods = format!(
            "The features were {}, in {} samples. {}",
            self.description(),
            words::count(self.samples.len()),
            output.methods
        );
        output.notices.extend(self.genes.notices);
        output.references.extend(self.genes.references);
        output
    }
}

/// The closer look at any gene, against a score or by group.
pub fn gene_details(data: &Arc<Prepared>, by: Annotation) -> Details {
    let data = data.clone();
    Box::new(move |gene, _| Ok(gene_detail(&data, data.expression.find_gene(gene)?, Some(&by))))
}
