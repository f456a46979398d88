//! Where bars, intervals and boxes stand, so that none covers another of its kind.

use crate::data::indices::pick;
use crate::figure::scale::Scale;
use crate::figure::{Marks, Plot};
use crate::math::order::arrange;

const THICKEST: f64 = 76.0;

#[derive(Clone, Debug)]
pub struct Lanes {
    /// For each layer and mark, how many lanes it is moved from its position.
    shifts: Vec<Vec<f64>>,
    /// The most marks that share a position.
    pub most: usize,
    /// The least distance between two positions.
    pub spacing: f64,
}

fn kind_and_positions(marks: &Marks) -> (u8, &[f64]) {
    match marks {
        Marks::Bars { at, .. } => (0, at),
        Marks::Intervals { at, .. } => (1, at),
        Marks::Box { at, .. } => (2, std::slice::from_ref(at)),
        _ => (3, &[]),
    }
}

impl Lanes {
    pub fn of(plot: &Plot) -> Self {
        let (mut marks, mut shifts) = (Vec::new(), Vec::new());
        for (index, layer) in plot.layers.iter().enumerate() {
            let (kind, positions) = kind_and_positions(&layer.marks);
            shifts.push(vec![0.0; positions.len()]);
            let placed = positions.iter().enumerate().filter(|(_, at)| at.is_finite());
            marks.extend(placed.map(|(mark, &at)| (kind, at, index, mark)));
        }
        let mut order = Vec::from_iter(0..marks.len());
        arrange(&mut order, &|a, b| {
            marks[a].0.cmp(&marks[b].0).then(marks[a].1.total_cmp(&marks[b].1))
        });
        let marks = pick(&marks, &order);
        let mut most = 1;
        for sharing in marks.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            most = most.max(sharing.len());
            for (lane, &(_, _, layer, mark)) in sharing.iter().enumerate() {
                shifts[layer][mark] = lane as f64 - (sharing.len() - 1) as f64 / 2.0;
            }
        }
        let neighbours = marks.windows(2).filter(|pair| pair[0].0 == pair[1].0);
        let gaps = neighbours.map(|pair| pair[1].1 - pair[0].1).filter(|&gap| gap > 0.0);
        let category = plot.orient([&plot.x, &plot.y])[0].names().map(|_| 1.0);
        Self { shifts, most, spacing: gaps.chain(category).reduce(f64::min).unwrap_or(1.0) }
    }

    /// The width of a lane in pixels.
    pub fn width(&self, base: &Scale) -> f64 {
        let filled = if self.spacing < 0.6 { 0.92 } else { 0.72 };
        (filled * self.spacing * base.pitch() / self.most as f64).clamp(0.3, THICKEST)
    }

    /// The pixel of the middle of a mark's lane.
    pub fn middle(&self, base: &Scale, layer: usize, mark: usize, at: f64) -> f64 {
        base.pixel(at) + self.shifts[layer][mark] * self.width(base)
    }
}
