//! Clustering the rows of a matrix that may have missing values.

mod cells;
mod distance;
mod kmeans;
mod neighbours;
mod tree;

pub use cells::Cells;
pub use distance::{Distance, Distances, MOST_ROWS};
pub use kmeans::{KMEANS_STARTS, kmeans};
pub use neighbours::{Likeness, Neighbours};
pub use tree::{Join, Linkage, Tree};

/// Rows arranged so that each cluster's members are neighbours.
#[derive(Clone, Debug, PartialEq)]
pub struct Partition {
    pub order: Vec<usize>,
    /// Each row's cluster. Clusters are numbered from 0 as they appear in `order`.
    pub clusters: Vec<usize>,
}

impl Partition {
    /// `label` gives the same number for the rows of one cluster.
    pub fn new(order: Vec<usize>, label: impl Fn(usize) -> usize) -> Self {
        let mut clusters = vec![0; order.len()];
        for (cluster, rows) in order.chunk_by(|&a, &b| label(a) == label(b)).enumerate() {
            rows.iter().for_each(|&row| clusters[row] = cluster);
        }
        Self { order, clusters }
    }

    pub fn count(&self) -> usize {
        self.order.last().map_or(0, |&row| self.clusters[row] + 1)
    }
}
