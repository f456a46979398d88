//! Hierarchical clustering, with the joins, heights and leaf order of R's `hclust`.

use super::{Distances, Partition};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    Average,
    Complete,
    /// R's `ward.D2`.
    Ward,
    Single,
}

/// In a tree of `n` rows, node `i < n` is row `i` and node `n + k` is the result of join `k`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Join {
    pub left: usize,
    pub right: usize,
    pub height: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    /// From the lowest up.
    pub joins: Vec<Join>,
    /// How many pairs of rows had no distance, and were taken to be as far apart as any.
    pub undefined_pairs: usize,
}

impl Tree {
    /// There must be at least one row.
    pub fn grow(distances: Distances, linkage: Linkage) -> Self {
        let Distances { rows, mut values, undefined: undefined_pairs } = distances;
        if undefined_pairs > 0 {
            let largest = values.iter().copied().filter(|v| v.is_finite()).fold(0.0, f64::max);
            values.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = largest);
        }
        let method = match linkage {
            Linkage::Average => kodama::Method::Average,
            Linkage::Complete => kodama::Method::Complete,
            Linkage::Ward => kodama::Method::Ward,
            Linkage::Single => kodama::Method::Single,
        };
        let dendrogram = kodama::linkage(&mut values, rows, method);
        let joins = (dendrogram.steps().iter())
            .map(|s| Join { left: s.cluster1, right: s.cluster2, height: s.dissimilarity })
            .collect();
        Self { joins, undefined_pairs }
    }

    /// The leaves from left to right, in the `count` clusters that the highest joins unite.
    pub fn cut(&self, count: usize) -> Partition {
        let rows = self.joins.len() + 1;
        let first_undone = 2 * rows - count.clamp(1, rows);
        let (mut order, mut labels) = (Vec::with_capacity(rows), vec![0; rows]);
        // Each node, with the highest node above it that the cut leaves whole.
        let mut pending = vec![(2 * rows - 2, 2 * rows - 2)];
        while let Some((node, label)) = pending.pop() {
            if let Some(join) = node.checked_sub(rows).map(|step| self.joins[step]) {
                let labelled = |child| (child, if node >= first_undone { child } else { label });
                pending.extend([join.right, join.left].map(labelled));
            } else {
                order.push(node);
                labels[node] = label;
            }
        }
        Partition::new(order, |row| labels[row])
    }
}
