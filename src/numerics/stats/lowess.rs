//! Cleveland's (1979) robust locally weighted regression, with the settings of R's `lowess`.

use wide::f64x4;

use crate::error::Result;
use crate::job::Job;
use crate::math::lanes::map_in_place;
use crate::math::moments::{add_lanes, mean};
use crate::math::order::{ascending, median};

const ROBUST_ROUNDS: usize = 3;
/// The curve is fitted at points about this share of the range apart, and is straight between.
const STEP: f64 = 0.01;
/// Far more than there are corners, so that a look-up rarely has to search.
const CELLS: usize = 2048;

/// Straight between its corners, and level beyond them.
#[derive(Clone, Debug)]
pub struct Curve {
    /// Strictly rising.
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    slopes: Vec<f64>,
    /// For each of [`CELLS`] equal stretches of x, a corner that lies at or before it.
    corners: Vec<u16>,
    cells_per_unit: f64,
}

impl Curve {
    fn new(x: Vec<f64>, y: Vec<f64>) -> Self {
        let slope = |at: usize| (y[at + 1] - y[at]) / (x[at + 1] - x[at]);
        let slopes = (0..x.len() - 1).map(slope).chain([0.0]).collect();
        let cells_per_unit = (CELLS - 1) as f64 / (x[x.len() - 1] - x[0]);
        let cell_of = |at: f64| ((at - x[0]) * cells_per_unit) as usize;
        let corner = |cell| x.partition_point(|&at| cell_of(at) < cell).saturating_sub(1) as u16;
        Self { corners: (0..CELLS).map(corner).collect(), x, y, slopes, cells_per_unit }
    }

    /// NaN counts as the lowest x.
    #[inline]
    pub fn at(&self, x: f64) -> f64 {
        let x = if x > self.x[0] { x } else { self.x[0] };
        let cell = ((x - self.x[0]) * self.cells_per_unit) as u32 as usize;
        let mut corner = usize::from(self.corners[cell.min(CELLS - 1)]);
        while self.x.get(corner + 1).is_some_and(|&next| next <= x) {
            corner += 1;
        }
        self.y[corner] + self.slopes[corner] * (x - self.x[corner])
    }
}

/// Each point of the curve is fitted to the nearest `span` of the points. Those with a missing
/// coordinate are left out. `None` for fewer than two points.
pub fn lowess(x: &[f64], y: &[f64], span: f64, job: &Job) -> Result<Option<Curve>> {
    let mut order = ascending(x);
    order.retain(|&point| (x[point] + y[point]).is_finite());
    if order.len() < 2 {
        return job.advance(1.0).map(|()| None);
    }
    let [x, y]: [Vec<f64>; 2] = [x, y].map(|all| order.iter().map(|&point| all[point]).collect());
    let neighbours = ((span * x.len() as f64 + 1e-7) as usize).clamp(2, x.len());
    let mut smoother = Smoother { trust: vec![1.0; x.len()], x, y, neighbours };
    let anchors = smoother.anchors();

    let job = job.part(1.0 / (ROBUST_ROUNDS + 1) as f64);
    let fit = |smoother: &Smoother| {
        let heights = job.map(anchors.len(), || (), |_, at| smoother.fit_at(anchors[at]))?;
        Ok(Curve::new(anchors.iter().map(|&anchor| smoother.x[anchor]).collect(), heights))
    };
    let mut curve = fit(&smoother)?;
    for _ in 0..ROBUST_ROUNDS {
        if smoother.distrust_outliers(&curve) {
            curve = fit(&smoother)?;
        }
    }
    Ok(Some(curve))
}

struct Smoother {
    /// Sorted.
    x: Vec<f64>,
    y: Vec<f64>,
    trust: Vec<f64>,
    neighbours: usize,
}

impl Smoother {
    fn range(&self) -> f64 {
        self.x[self.x.len() - 1] - self.x[0]
    }

    /// The points at which a line is fitted: each is the last within a step of the one before,
    /// or else the next.
    fn anchors(&self) -> Vec<usize> {
        let beyond = |limit: f64| self.x.partition_point(|&x| x <= limit);
        let (mut anchors, mut here) = (vec![0], self.x[0]);
        while beyond(here) < self.x.len() {
            let next = beyond(here).max(beyond(here + STEP * self.range()) - 1);
            anchors.push(next);
            here = self.x[next];
        }
        anchors
    }

    fn fit_at(&self, anchor: usize) -> f64 {
        let (x, here) = (&self.x, self.x[anchor]);
        // The window starts at the first point that is no farther than the one past its end.
        let (mut first, mut limit) = (0, x.len() - self.neighbours);
        while first < limit {
            let middle = first.midpoint(limit);
            if here - x[middle] > x[middle + self.neighbours] - here {
                first = middle + 1;
            } else {
                limit = middle;
            }
        }
        let radius = (here - x[first]).max(x[first + self.neighbours - 1] - here);
        let window = first..x.partition_point(|&x| x - here <= radius);
        let scale = if radius > 0.0 { radius.recip() } else { 0.0 };

        let mut sums = [f64x4::ZERO; 5];
        let mut add = |[x, y, trust]: [[f64; 4]; 3]| {
            let (offset, y) = (f64x4::from_array(x) - here, f64x4::from_array(y));
            let distance = offset.abs() * scale;
            let rest = 1.0 - distance * distance * distance;
            let weight = f64x4::from_array(trust) * taper(distance, rest * rest * rest);
            let moment = weight * offset;
            let terms = [weight, moment, moment * offset, weight * y, moment * y];
            sums = std::array::from_fn(|index| sums[index] + terms[index]);
        };
        let parts = [x, &self.y, &self.trust].map(|all| all[window.clone()].as_chunks());
        for ((&x, &y), &trust) in parts[0].0.iter().zip(parts[1].0).zip(parts[2].0) {
            add([x, y, trust]);
        }
        // The lanes beyond the last point get no trust.
        add(parts.map(|(_, rest)| std::array::from_fn(|lane| *rest.get(lane).unwrap_or(&0.0))));
        let sums = sums.map(add_lanes);
        if sums[0] <= 0.0 {
            return self.y[anchor];
        }
        let [_, centre, square, level, product] = sums.map(|total| total / sums[0]);
        let spread = square - centre * centre;
        if spread.sqrt() > 1e-3 * self.range() {
            level - centre * (product - centre * level) / spread
        } else {
            level
        }
    }

    /// Lowers the trust in points far from the curve. False if the curve passes through most.
    fn distrust_outliers(&mut self, curve: &Curve) -> bool {
        let mut misses: Vec<f64> =
            self.x.iter().zip(&self.y).map(|(&x, y)| (y - curve.at(x)).abs()).collect();
        let limit = 6.0 * median(&mut misses.clone());
        if limit <= 1e-7 * mean(&misses) {
            return false;
        }
        map_in_place(&mut misses, |miss| {
            let distance = miss / limit;
            let rest = 1.0 - distance * distance;
            taper(distance, rest * rest)
        });
        self.trust = misses;
        true
    }
}

/// A `kernel`'s value at a distance from 0 to 1, rounded to 1 and 0 at the very ends.
#[inline(always)]
fn taper(distance: f64x4, kernel: f64x4) -> f64x4 {
    let within = distance.simd_le(f64x4::splat(0.999)) & kernel;
    distance.simd_le(f64x4::splat(0.001)).select(f64x4::ONE, within)
}
