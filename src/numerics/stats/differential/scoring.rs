//! How well a ranking of genes, and a list of calls, recover a known truth or each other.

use crate::math::order::ascending;

/// The receiver operating characteristic: the share of changed genes that a threshold passes,
/// against the share of unchanged ones. It runs straight across tied scores.
pub struct Roc {
    corners: Vec<[f64; 2]>,
}

impl Roc {
    /// The first `changed` genes truly differ, and there are others. A missing p-value ranks last.
    pub fn new(p_values: &[f64], changed: usize) -> Self {
        let keys: Vec<f64> = p_values.iter().map(|p_value| p_value.min(2.0)).collect();
        let genes = ascending(&keys);
        let (mut corners, mut passed) = (vec![[0.0; 2]], [0.0; 2]);
        for tied in genes.chunk_by(|&a, &b| keys[a] == keys[b]) {
            tied.iter().for_each(|&gene| passed[usize::from(gene < changed)] += 1.0);
            corners.push([passed[0] / (genes.len() - changed) as f64, passed[1] / changed as f64]);
        }
        Self { corners }
    }

    /// The highest sensitivity at this false positive rate.
    pub fn at(&self, rate: f64) -> f64 {
        let next = self.corners.partition_point(|corner| corner[0] <= rate);
        match (self.corners[next - 1], self.corners.get(next)) {
            ([x, y], Some([right, top])) => y + (top - y) * (rate - x) / (right - x),
            ([_, y], None) => y,
        }
    }

    /// The area under the curve, up to a false positive rate of `limit`.
    pub fn area(&self, limit: f64) -> f64 {
        let within = self.corners.iter().copied().take_while(|corner| corner[0] <= limit);
        let (mut area, mut last) = (0.0, [0.0; 2]);
        for corner in within.chain([[limit, self.at(limit)]]) {
            area += (corner[0] - last[0]) * corner[1].midpoint(last[1]);
            last = corner;
        }
        area
    }
}

pub struct CallRates {
    pub sensitivity: f64,
    pub specificity: f64,
    /// The share of the calls that are false; 0 if there are none.
    pub false_discovery: f64,
    pub misclassification: f64,
}

impl CallRates {
    /// The first `changed` genes truly differ.
    pub fn new(is_called: &[bool], changed: usize) -> Self {
        let count = |calls: &[bool]| calls.iter().filter(|&&call| call).count() as f64;
        let (right, wrong) = (count(&is_called[..changed]), count(&is_called[changed..]));
        let (genes, changed) = (is_called.len() as f64, changed as f64);
        Self {
            sensitivity: right / changed,
            specificity: 1.0 - wrong / (genes - changed),
            false_discovery: wrong / (right + wrong).max(1.0),
            misclassification: (wrong + changed - right) / genes,
        }
    }
}

/// How many genes have the same call in both lists, and how many have one in either.
pub fn shared_calls(first: &[Option<usize>], second: &[Option<usize>]) -> (f64, f64) {
    let either = || first.iter().zip(second).filter(|(a, b)| a.or(**b).is_some());
    (either().filter(|(a, b)| a == b).count() as f64, either().count() as f64)
}
