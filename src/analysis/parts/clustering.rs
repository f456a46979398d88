//! Clustering the rows or columns of a heatmap, and the options that choose how.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::figure::Merge;
use crate::job::Job;
use crate::math::Matrix;
use crate::stats::cluster::{Distance, Distances, KMEANS_STARTS, Linkage, Partition, Tree, kmeans};

/// A correlation of fewer values than this is always 1, -1 or undefined.
pub const FEWEST_TO_CORRELATE: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ClusterMethod {
    /// # Hierarchical
    /// Join the most alike step by step, and draw the joins as a tree.
    #[default]
    Hierarchical,
    /// # k-means
    /// Split into a chosen number of compact clusters.
    Kmeans,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DistanceOption {
    /// # Correlation
    /// One minus Pearson's correlation: alike means rising and falling together.
    #[default]
    Correlation,
    /// # Euclidean
    /// The straight-line distance between the values that are shown.
    Euclidean,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LinkageOption {
    /// # Complete
    /// Two clusters are as far apart as their farthest members.
    #[default]
    Complete,
    /// # Average
    /// Two clusters are as far apart as their members are on average.
    Average,
    /// # Ward
    /// Join the clusters that add least to the spread within clusters (R's ward.D2).
    Ward,
    /// # Single
    /// Two clusters are as far apart as their nearest members.
    Single,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Clustering {
    pub method: ClusterMethod,
    pub distance: DistanceOption,
    pub linkage: LinkageOption,
}

/// The order and clusters of a heatmap's rows or columns.
pub struct Arrangement {
    pub partition: Partition,
    pub tree: Option<Tree>,
}

impl Clustering {
    /// The rows of `matrix` in `count` clusters.
    pub fn arrange(&self, matrix: Matrix, count: usize, job: &Job) -> Result<Arrangement> {
        let distance = match self.distance {
            DistanceOption::Correlation if matrix.columns() >= FEWEST_TO_CORRELATE => {
                Distance::Correlation
            }
            _ => Distance::Euclidean,
        };
        if let ClusterMethod::Kmeans = self.method {
            let partition = kmeans(matrix, count, distance, job)?;
            return Ok(Arrangement { partition, tree: None });
        }
        let distances = Distances::between_rows(matrix, distance, &job.part(0.8))?;
        let linkage = match self.linkage {
            LinkageOption::Complete => Linkage::Complete,
            LinkageOption::Average => Linkage::Average,
            LinkageOption::Ward => Linkage::Ward,
            LinkageOption::Single => Linkage::Single,
        };
        let tree = Tree::grow(distances, linkage);
        job.advance(0.2)?;
        Ok(Arrangement::of_tree(tree, count))
    }

    /// What follows "were clustered" in a methods section.
    pub fn describe(&self) -> String {
        let distance = match self.distance {
            DistanceOption::Correlation => "correlation distance (one minus Pearson's r)",
            DistanceOption::Euclidean => "Euclidean distance",
        };
        let linkage = match self.linkage {
            LinkageOption::Complete => "complete linkage",
            LinkageOption::Average => "average linkage",
            LinkageOption::Ward => "Ward's linkage (ward.D2)",
            LinkageOption::Single => "single linkage",
        };
        match self.method {
            ClusterMethod::Hierarchical => format!("hierarchically, by {distance} and {linkage}"),
            ClusterMethod::Kmeans => {
                format!("by k-means on {distance}, keeping the best of {KMEANS_STARTS} starts")
            }
        }
    }
}

impl Arrangement {
    pub fn of_tree(tree: Tree, count: usize) -> Self {
        Self { partition: tree.cut(count), tree: Some(tree) }
    }

    /// The tree with its leaves numbered by where they are shown.
    pub fn dendrogram(&self) -> Vec<Merge> {
        let order = &self.partition.order;
        let mut positions = vec![0; order.len()];
        order.iter().enumerate().for_each(|(position, &row)| positions[row] = position);
        let shown = |node: usize| positions.get(node).copied().unwrap_or(node);
        (self.tree.iter().flat_map(|tree| &tree.joins))
            .map(|join| Merge {
                left: shown(join.left),
                right: shown(join.right),
                height: join.height,
            })
            .collect()
    }
}
