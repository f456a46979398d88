//! The log-rank statistic of a node's patients, for several cuts of one gene at once.

use wide::f32x4;

const VECTORS: usize = 3;

/// The number of cuts that are tried on each gene.
pub const CUTS: usize = 4 * VECTORS;

/// Each side of a split holds at least this many bootstrap draws.
pub const SMALLEST_LEAF: f32 = 3.0;

/// A patient in a node, with all that the log-rank statistic needs and no gene changes.
#[derive(Clone, Copy)]
pub struct Member {
    pub patient: u32,
    /// How often the bootstrap drew the patient.
    pub draws: f32,
    /// Observed less expected events, over all of the patient's draws.
    pub score: f32,
    /// The draws at risk at the patient's time.
    pub at_risk: f32,
    /// Times `low (at_risk - low)`, this is the hypergeometric variance at the patient's time.
    /// It is 0 in all but the last of the members who share a time.
    pub variance_factor: f32,
}

impl Member {
    /// Its log-rank terms depend on the node, and are yet to be filled in.
    pub fn new(patient: u32, draws: f32) -> Self {
        Self { patient, draws, score: 0.0, at_risk: 0.0, variance_factor: 0.0 }
    }
}

/// The greatest chi-square for splitting `members` into those with `values` up to one of `cuts`
/// and the rest, and that cut, if it exceeds `to_beat`. The members run from the longest time to
/// the shortest.
// On its own, a browser optimises it in a moment; inside the whole grower, only after many trees.
#[inline(never)]
pub fn best_cut(
    members: &[Member],
    values: &[f32],
    cuts: [f32; CUTS],
    to_beat: f32,
) -> Option<(f32, f32)> {
    let lanes: [f32x4; VECTORS] = std::array::from_fn(|index| cuts.as_chunks().0[index].into());
    let [mut low, mut score, mut variance] = [[f32x4::ZERO; VECTORS]; 3];
    for member in members {
        let value = f32x4::splat(values[member.patient as usize]);
        let [draws, own_score, at_risk, factor] =
            [member.draws, member.score, member.at_risk, member.variance_factor].map(f32x4::splat);
        for index in 0..VECTORS {
            let is_low = value.simd_le(lanes[index]);
            low[index] += is_low & draws;
            score[index] += is_low & own_score;
            variance[index] += factor * low[index] * (at_risk - low[index]);
        }
    }

    let most = members.last().map_or(0.0, |last| last.at_risk) - SMALLEST_LEAF;
    let chi_squares: [f32x4; VECTORS] = std::array::from_fn(|index| {
        let allowed = low[index].simd_ge(f32x4::splat(SMALLEST_LEAF))
            & low[index].simd_le(f32x4::splat(most))
            & variance[index].simd_gt(f32x4::ZERO);
        allowed & (score[index] * score[index] / variance[index])
    });
    let larger = |a: f32, b: f32| if b > a { b } else { a };
    let [a, b, c, d] = chi_squares.into_iter().fold(f32x4::ZERO, f32x4::fast_max).to_array();
    let largest = larger(larger(a, b), larger(c, d));
    if largest <= to_beat {
        return None;
    }
    let reaching = chi_squares
        .iter()
        .rev()
        .fold(0, |bits, lanes| bits << 4 | lanes.simd_eq(f32x4::splat(largest)).to_bitmask());
    Some((largest, cuts[reaching.trailing_zeros() as usize]))
}
