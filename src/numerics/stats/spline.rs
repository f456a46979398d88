//! Regression on a natural cubic spline with a few knots.

use super::differential::Design;
use super::differential::linear::{Basis, Solver};
use crate::math::order::{quantile, sort};

pub struct Spline {
    /// At every x, also where y is missing. Beyond the outer knots the curve is straight.
    pub fitted: Vec<f64>,
    pub residual_variance: f64,
    /// The curve is only the mean of y.
    pub is_flat: bool,
}

/// The least-squares curve with up to `knots` knots, at evenly spaced quantiles of the x whose y is
/// present. One knot gives the mean, and two a line.
pub fn natural_spline(x: &[f64], y: &[f64], knots: usize) -> Spline {
    let mut places = Vec::new();
    if knots > 1 {
        let mut sorted: Vec<f64> =
            x.iter().zip(y).filter(|(_, y)| !y.is_nan()).map(|(&x, _)| x).collect();
        sort(&mut sorted);
        let knots = knots.min(sorted.chunk_by(|a, b| a == b).count());
        let step = 1.0 / (knots.max(2) - 1) as f64;
        places.extend((0..knots).map(|knot| quantile(&sorted, (knot as f64 * step).min(1.0))));
        places.dedup();
    }

    let mut columns = Vec::new();
    if let [.., before_last, last] = places[..] {
        let column = |term: &dyn Fn(f64) -> f64| -> Vec<f64> {
            x.iter().map(|&x| if x.is_nan() { 0.0 } else { term(x) }).collect()
        };
        let cube = |x: f64, knot: f64| (x - knot).max(0.0).powi(3);
        let ramp = |x: f64, knot: f64| (cube(x, knot) - cube(x, last)) / (last - knot);
        columns.push(column(&|x| x - last));
        for &knot in &places[..places.len() - 2] {
            columns.push(column(&|x| ramp(x, knot) - ramp(x, before_last)));
        }
    }
    let is_flat = columns.is_empty();
    let design =
        Design { samples: (0..y.len()).collect(), blocks: vec![0; y.len()], columns, tested: 0 };
    let basis = Basis::new(&design);
    let mut solver = Solver::new(&design, &basis);
    let residual_variance = solver.fit(y, None).variance;
    let fitted = (y.iter().zip(solver.residuals()))
        .map(|(&y, residual)| if y.is_nan() { -residual } else { y - residual })
        .collect();
    Spline { fitted, residual_variance, is_flat }
}

/// From left to right, one point from each of `stretches` equal stretches of `x` that has any:
/// enough to draw a smooth curve that is known at every x.
pub fn spaced_points(x: &[f64], stretches: usize) -> Vec<usize> {
    let [least, most] = [f64::min, f64::max].map(|end| x.iter().copied().fold(f64::NAN, end));
    let (mut chosen, scale) = (vec![None; stretches + 1], stretches as f64 / (most - least));
    for (point, x) in x.iter().enumerate().filter(|(_, x)| !x.is_nan()) {
        chosen[(((x - least) * scale) as usize).min(stretches)] = Some(point);
    }
    chosen.into_iter().flatten().collect()
}
