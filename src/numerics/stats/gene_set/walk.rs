//! The running sum of GSEA (Subramanian et al. 2005), in full precision, one set at a time.
//!
//! Down a ranking, the sum rises at each member by its share of the set's weight, and falls evenly
//! at the other genes. It turns only at members, so only their positions are needed.

use crate::math::order::descending;

/// The least weight, as a share of the largest. A set whose scores are all 0 takes equal steps.
pub(super) const LEAST_WEIGHT: f64 = 1e-20;

/// Genes from the highest score to the lowest, ties by index.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// The gene at each position.
    pub order: Vec<u32>,
    positions: Vec<u32>,
    /// For each position.
    pub(super) weights: Vec<f64>,
}

/// The highest and the lowest point of a running sum.
#[derive(Clone, Copy, Debug)]
pub struct Walk {
    top: Peak,
    bottom: Peak,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Peak {
    pub height: f64,
    /// How many members the sum has passed there.
    pub passed: usize,
}

impl Ranking {
    /// A gene's weight is the size of its finite score to the `power`. Unless `signed`, the genes
    /// are also ranked by size.
    pub fn new(scores: &[f64], signed: bool, power: f64) -> Self {
        let keys: Vec<f64> =
            scores.iter().map(|x| if signed { x + 0.0 } else { x.abs() }).collect();
        let order: Vec<u32> = descending(&keys).into_iter().map(|gene| gene as u32).collect();
        let mut positions = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&gene, position)| positions[gene as usize] = position);
        let largest = scores.iter().fold(f64::MIN_POSITIVE, |most, score| most.max(score.abs()));
        let weight = |&gene: &u32| {
            let share = scores[gene as usize].abs() / largest;
            (if power == 1.0 { share } else { share.powf(power) }).max(LEAST_WEIGHT)
        };
        Self { weights: order.iter().map(weight).collect(), order, positions }
    }

    /// Leaves the members' rising positions in `positions`.
    pub fn walk(&self, members: &[u32], positions: &mut Vec<u32>) -> Walk {
        positions.clear();
        positions.extend(members.iter().map(|&gene| self.positions[gene as usize]));
        positions.sort_unstable();
        let bottom = Peak { height: 0.0, passed: positions.len() };
        let mut walk = Walk { top: Peak::default(), bottom };
        for (passed, [before, after]) in self.steps(positions).enumerate() {
            if after > walk.top.height {
                walk.top = Peak { height: after, passed: passed + 1 };
            }
            if before < walk.bottom.height {
                walk.bottom = Peak { height: before, passed };
            }
        }
        walk
    }

    /// The genes that bring the sum to its peak or trough, the most extreme first. Leaves all the
    /// members' rising positions in `positions`.
    pub fn leading_edge(&self, members: &[u32], up: bool, positions: &mut Vec<u32>) -> Vec<usize> {
        let passed = self.walk(members, positions).peak(up).passed;
        let gene = |&position: &u32| self.order[position as usize] as usize;
        match up {
            true => positions[..passed].iter().map(gene).collect(),
            false => positions[passed..].iter().rev().map(gene).collect(),
        }
    }

    /// The sum just before and just after each member, given their rising positions.
    pub fn steps(&self, positions: &[u32]) -> impl Iterator<Item = [f64; 2]> {
        steps(&self.weights, positions)
    }
}

/// As [`Ranking::steps`], for any `weights` by position.
pub(super) fn steps(weights: &[f64], positions: &[u32]) -> impl Iterator<Item = [f64; 2]> {
    let rise = positions.iter().map(|&at| weights[at as usize]).sum::<f64>().recip();
    let (fall, mut gained) = (((weights.len() - positions.len()) as f64).recip(), 0.0);
    positions.iter().zip(0..).map(move |(&at, passed)| {
        let lost = f64::from(at - passed) * fall;
        let before = gained * rise - lost;
        gained += weights[at as usize];
        [before, gained * rise - lost]
    })
}

impl Walk {
    /// Whether the sum gets farther from 0 upwards than downwards.
    pub fn is_up(&self) -> bool {
        self.top.height >= -self.bottom.height
    }

    pub fn peak(&self, up: bool) -> Peak {
        if up { self.top } else { self.bottom }
    }
}
