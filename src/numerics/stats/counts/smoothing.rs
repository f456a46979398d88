//! Likelihood curves on a grid: their local average over genes, and where they peak.

use crate::math::Matrix;

/// Points on the grid of dispersions.
pub const GRID: usize = 21;
pub type Curve = [f64; GRID];

/// A stretch is halved while it is longer than this share of the bandwidth at either end.
const LONGEST_STRETCH: f64 = 0.8;
/// Nor is it halved below this share of the range, which many equal abundances would ask for.
const SHORTEST_STRETCH: f64 = 1e-4;

/// The tricube-weighted mean curve of the genes of similar abundance. As in Loader's (1999) local
/// regression, it is computed at the corners of an adaptive partition and is linear between.
pub struct LocalMean {
    /// From left to right.
    corners: Vec<Corner>,
}

struct Corner {
    at: f64,
    bandwidth: f64,
    curve: Curve,
}

impl LocalMean {
    /// Each of `genes`, of which there is at least one, has a curve at the start of its row.
    pub fn new(curves: &Matrix, abundances: &[f64], genes: &[usize], span: f64) -> Self {
        let neighbours = ((span * genes.len() as f64 + 1e-9) as usize).clamp(1, genes.len());
        let corner = |at: f64| {
            let distance = |gene: &usize| (abundances[*gene] - at).abs();
            let mut distances: Vec<f64> = genes.iter().map(distance).collect();
            let bandwidth = *distances.select_nth_unstable_by(neighbours - 1, f64::total_cmp).1;
            let (mut curve, mut total) = ([0.0; GRID], 0.0);
            for gene in genes.iter().filter(|gene| distance(gene) <= bandwidth) {
                let reach = distance(gene) / bandwidth.max(f64::MIN_POSITIVE);
                // The floor matters only if all neighbours lie on the very edge.
                let weight = (1.0 - reach.powi(3)).powi(3).max(1e-100);
                curve.iter_mut().zip(curves.row(*gene)).for_each(|(sum, y)| *sum += weight * y);
                total += weight;
            }
            Corner { at, bandwidth, curve: curve.map(|sum| sum / total) }
        };
        let [least, most] = [f64::min, f64::max]
            .map(|end| genes.iter().map(|&gene| abundances[gene]).fold(f64::NAN, end));
        let (mut corners, mut done) = (vec![corner(least), corner(most)], 0);
        while let [left, right, ..] = &corners[done..] {
            let longest = LONGEST_STRETCH * left.bandwidth.min(right.bandwidth);
            if right.at - left.at > longest.max(SHORTEST_STRETCH * (most - least)).max(1e-9) {
                corners.insert(done + 1, corner(left.at.midpoint(right.at)));
            } else {
                done += 1;
            }
        }
        Self { corners }
    }

    /// The curve at the lowest abundance.
    pub fn first(&self) -> Curve {
        self.corners[0].curve
    }

    pub fn at(&self, abundance: f64) -> Curve {
        let after = self.corners.partition_point(|corner| corner.at < abundance);
        let after = after.clamp(1, self.corners.len() - 1);
        let (left, right) = (&self.corners[after - 1], &self.corners[after]);
        let share = (abundance - left.at) / (right.at - left.at).max(f64::MIN_POSITIVE);
        std::array::from_fn(|at| left.curve[at] + share * (right.curve[at] - left.curve[at]))
    }
}

/// Where the cubic spline through `curve` peaks beside its highest point, in steps from the first.
pub fn peak(curve: &Curve) -> f64 {
    let top = (0..GRID).fold(0, |top, at| if curve[at] > curve[top] { at } else { top });
    let bends = second_derivatives(curve);
    let (mut place, mut height) = (top as f64, curve[top]);
    for start in top.saturating_sub(1)..(top + 1).min(GRID - 1) {
        let slope = curve[start + 1] - curve[start] - (2.0 * bends[start] + bends[start + 1]) / 6.0;
        let (square, cube) = (bends[start] / 2.0, (bends[start + 1] - bends[start]) / 6.0);
        let x = slope / ((square * square - 3.0 * cube * slope).sqrt() - square);
        let value = curve[start] + x * (slope + x * (square + x * cube));
        if (0.0..1.0).contains(&x) && value > height {
            (place, height) = (start as f64 + x, value);
        }
    }
    place
}

/// Of the spline whose third derivative at each end is that of the cubic through the four points
/// there (Forsythe, Malcolm and Moler 1977).
fn second_derivatives(curve: &Curve) -> Curve {
    const LAST: usize = GRID - 1;
    let second = |at: usize| curve[at - 1] - 2.0 * curve[at] + curve[at + 1];
    let (first_third, last_third) = (second(2) - second(1), second(LAST - 1) - second(LAST - 2));
    let (mut diagonal, mut bends) = ([4.0; GRID], [0.0; GRID]);
    (1..LAST).for_each(|at| bends[at] = 6.0 * second(at));
    (diagonal[1], diagonal[LAST - 1]) = (5.0, 5.0);
    bends[1] += first_third;
    bends[LAST - 1] -= last_third;
    for at in 2..LAST {
        diagonal[at] -= 1.0 / diagonal[at - 1];
        bends[at] -= bends[at - 1] / diagonal[at - 1];
    }
    for at in (1..LAST).rev() {
        bends[at] = (bends[at] - bends[at + 1]) / diagonal[at];
    }
    (bends[0], bends[LAST]) = (bends[1] - first_third, bends[LAST - 1] + last_third);
    bends
}
