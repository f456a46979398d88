//! The clustered heatmap of any list of genes.

use super::annotation::{pick, reordered};
use super::clustering::{Arrangement, ClusterMethod, Clustering, FEWEST_TO_CORRELATE};
use crate::data::{Expression, Factor, Notice, words};
use crate::error::{Result, refuse};
use crate::figure::{Annotation, AnnotationValues, Heatmap, Link, Ramp};
use crate::job::Job;
use crate::math::Matrix;
use crate::math::order::arrange;
use crate::stats::cluster::{Cells, MOST_ROWS, Partition};
use crate::stats::spread::{Spread, centre_rows};

/// A heatmap of this many values takes 120 MB, and its clustering four times as much.
const MOST_CELLS: usize = 30_000_000;

/// How a heatmap is made. The default clusters both genes and samples by their z-scores.
#[derive(Clone, Debug)]
pub struct HeatmapDesign {
    /// Divide each gene by its standard deviation, as well as centring it.
    pub standardize: bool,
    pub clustering: Clustering,
    /// How many clusters to form. A single cluster gets no bar.
    pub gene_clusters: usize,
    pub sample_clusters: usize,
    /// Put the samples in the order of these groups, and leave them unclustered.
    pub sample_groups: Option<Factor>,
    /// The bars above the heatmap, in the order of the samples in the data.
    pub annotations: Vec<Annotation>,
}

pub struct GeneHeatmap {
    pub heatmap: Heatmap,
    /// The rows of the expression matrix that `genes` arranges: those asked for that vary.
    pub rows: Vec<usize>,
    pub genes: Arrangement,
    pub samples: Arrangement,
    pub notices: Vec<Notice>,
}

impl Default for HeatmapDesign {
    fn default() -> Self {
        Self {
            standardize: true,
            clustering: Clustering::default(),
            gene_clusters: 1,
            sample_clusters: 1,
            sample_groups: None,
            annotations: Vec::new(),
        }
    }
}

impl HeatmapDesign {
    pub fn build(&self, expression: &Expression, rows: &[usize], job: &Job) -> Result<GeneHeatmap> {
        let varies = job.part(0.01).map(rows.len(), Vec::new, |scratch, at| {
            Spread::of(expression.values.row(rows[at]), scratch).varies()
        })?;
        let [rows, constant] = [true, false].map(|wanted| -> Vec<usize> {
            (0..rows.len()).filter(|&at| varies[at] == wanted).map(|at| rows[at]).collect()
        });
        let (gene_count, sample_count) = (rows.len(), expression.samples.len());
        self.check_size(gene_count, sample_count)?;
        let mut values = expression.values.select_rows(&rows)?;
        centre_rows(&mut values, self.standardize, &job.part(0.02))?;

        let share = 0.96 * gene_count as f64 / (gene_count + sample_count) as f64;
        // The samples are usually fewer. With them first, a browser has optimised the one long call
        // that grows a tree by the time that the genes need it.
        let samples =
            self.arrange_samples(&values, &job.stage("Clustering samples", 0.96 - share))?;
        let gene_job = job.stage("Clustering genes", share);
        let genes = self.clustering.arrange(values.try_clone()?, self.gene_clusters, &gene_job)?;

        let (gene_order, sample_order) = (&genes.partition.order, &samples.partition.order);
        let Cells { values: cells, missing, limit } =
            Cells::of(&values, gene_order, sample_order, &job.part(0.01))?;
        let bars = |own: &[Annotation], name: &str, partition: &Partition| {
            let clusters = (partition.count() > 1).then(|| cluster_annotation(name, partition));
            clusters.iter().chain(own).map(|bar| reordered(bar, &partition.order)).collect()
        };
        let heatmap = Heatmap {
            rows: pick(&expression.genes, &pick(&rows, gene_order)),
            columns: pick(&expression.samples, sample_order),
            value_label: if self.standardize { "z-score" } else { "log2, less the mean" }.into(),
            values: cells,
            ramp: Ramp::Diverging,
            range: (-limit, limit),
            row_tree: genes.dendrogram(),
            column_tree: samples.dendrogram(),
            row_annotations: bars(&[], "Gene cluster", &genes.partition),
            column_annotations: bars(&self.annotations, "Sample cluster", &samples.partition),
            link: Link::Gene,
        };
        let mut result = GeneHeatmap { heatmap, rows, genes, samples, notices: Vec::new() };
        result.notices = self.notices(&result, missing, pick(&expression.genes, &constant));
        Ok(result)
    }

    fn arrange_samples(&self, values: &Matrix, job: &Job) -> Result<Arrangement> {
        if let Some(groups) = &self.sample_groups {
            return job.advance(1.0).map(|()| in_order_of(groups));
        }
        self.clustering.arrange(values.transposed()?, self.sample_clusters, job)
    }

    fn check_size(&self, genes: usize, samples: usize) -> Result<()> {
        if genes == 0 {
            refuse!("None of these genes differs between samples, so there is nothing to show.");
        }
        if genes.saturating_mul(samples) > MOST_CELLS {
            refuse!(
                "A heatmap holds at most {} values, which is {} for these samples. Use fewer genes.",
                words::count(MOST_CELLS),
                words::counted(MOST_CELLS / samples, "gene")
            );
        }
        let clustered_samples = if self.sample_groups.is_some() { 0 } else { samples };
        for (count, noun) in [(genes, "genes"), (clustered_samples, "samples")] {
            if self.clustering.method == ClusterMethod::Hierarchical && count > MOST_ROWS {
                refuse!(
                    "Hierarchical clustering takes at most {} {noun}, because it keeps the \
                     distance between every two, and there are {}. Use fewer, or use k-means.",
                    words::count(MOST_ROWS),
                    words::count(count)
                );
            }
        }
        Ok(())
    }

    fn notices(&self, result: &GeneHeatmap, missing: usize, constant: Vec<String>) -> Vec<Notice> {
        let mut notices = Vec::new();
        if !constant.is_empty() {
            let genes = words::counted(constant.len(), "gene");
            let text = format!("The heatmap leaves out {genes} without variation between samples.");
            notices.push(Notice::info(text).listing(constant));
        }
        let Heatmap { rows, columns, .. } = &result.heatmap;
        if rows.len().min(columns.len()) < FEWEST_TO_CORRELATE {
            notices.push(Notice::info(
                "A correlation needs three values, so Euclidean distance was used where there \
                 were fewer.",
            ));
        }
        if missing > 0 {
            let handling = match self.clustering.method {
                ClusterMethod::Hierarchical => "Each distance uses the values that both sides have",
                ClusterMethod::Kmeans => "For k-means, each counted as an average value",
            };
            let values = words::counted(missing, "missing value");
            notices.push(Notice::info(format!("The heatmap has {values}. {handling}.")));
        }
        for (arrangement, noun) in [(&result.genes, "genes"), (&result.samples, "samples")] {
            if let Some(tree) = arrangement.tree.as_ref().filter(|tree| tree.undefined_pairs > 0) {
                notices.push(Notice::warning(format!(
                    "There were too few differing values in common to compare {} of {noun}. They \
                     were taken to be as far apart as any two.",
                    words::counted(tree.undefined_pairs, "pair")
                )));
            }
        }
        notices
    }
}

/// The clusters as groups named 1, 2, ..., in the order of the data.
pub fn cluster_annotation(name: &str, partition: &Partition) -> Annotation {
    let levels = (1..=partition.count()).map(|cluster| cluster.to_string()).collect();
    let codes = partition.clusters.iter().copied().map(Some).collect();
    Annotation { name: name.into(), values: AnnotationValues::Categories { levels, codes } }
}

fn in_order_of(groups: &Factor) -> Arrangement {
    let mut order: Vec<usize> = (0..groups.codes.len()).collect();
    let group = |sample: usize| groups.codes[sample].unwrap_or(usize::MAX);
    arrange(&mut order, &|a, b| group(a).cmp(&group(b)));
    Arrangement { partition: Partition::new(order, |_| 0), tree: None }
}
