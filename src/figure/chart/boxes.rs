//! Box plots.

use super::layers::Painter;
use crate::figure::Marks;
use crate::figure::geometry::Point;
use crate::math::order::{quantile, sort};

pub struct Summary {
    pub count: usize,
    pub quartiles: [f64; 3],
    /// The furthest values within 1.5 interquartile ranges of the box.
    pub whiskers: [f64; 2],
    outliers: Vec<f64>,
}

impl Summary {
    pub fn of(values: &[f64]) -> Option<Self> {
        let mut sorted: Vec<f64> =
            values.iter().copied().filter(|value| value.is_finite()).collect();
        sort(&mut sorted);
        let quartiles @ [lower, _, upper] = [0.25, 0.5, 0.75].map(|p| quantile(&sorted, p));
        let fences = lower - 1.5 * (upper - lower)..=upper + 1.5 * (upper - lower);
        let (within, outliers): (Vec<f64>, Vec<f64>) =
            sorted.iter().partition(|value| fences.contains(value));
        let whiskers = [within.first()?.min(lower), within.last()?.max(upper)];
        Some(Self { count: sorted.len(), quartiles, whiskers, outliers })
    }
}

impl Painter<'_> {
    pub(super) fn draw_box(&mut self, index: usize) {
        let chart = self.chart;
        let (layer, [base, measure]) = (&chart.plot.layers[index], chart.base_and_measure());
        let Marks::Box { at, values, notched } = &layer.marks else { return };
        let Some(summary) = Summary::of(values).filter(|_| at.is_finite()) else { return };
        let (middle, reach) =
            (chart.lanes.middle(base, index, 0, *at), 0.43 * chart.lanes.width(base));
        let place = |side: f64, value: f64| -> Point {
            chart.plot.orient([middle + side * reach, measure.pixel(value)])
        };

        let [lower, median, upper] = summary.quartiles;
        let notch =
            if *notched { 1.58 * (upper - lower) / (summary.count as f64).sqrt() } else { 0.0 };
        let waist = if *notched { 0.55 } else { 1.0 };
        let side = [
            (1.0, lower),
            (1.0, median - notch),
            (waist, median),
            (1.0, median + notch),
            (1.0, upper),
        ];
        let mirrored = side.iter().rev().map(|&(side, value)| (-side, value));
        let outline: Vec<Point> = side
            .into_iter()
            .chain(mirrored)
            .chain([side[0]])
            .map(|(side, value)| place(side, value))
            .collect();

        let (paint, surface) = (self.paint(layer, 0), self.canvas.palette.surface);
        let has_points = chart.plot.layers.iter().any(|layer| layer.marks.points().is_some());
        chart.blocks(index).into_iter().for_each(|(_, bounds)| self.crowding.add_block(bounds));
        self.canvas.clipped(chart.frame.grown(1.0), |canvas| {
            if !has_points {
                // Hides the grid, as it must not hide points that were drawn first.
                canvas.polygon(&outline, surface);
                for &outlier in &summary.outliers {
                    canvas.ring(place(0.0, outlier), 2.2, 1.0, paint);
                }
            }
            canvas.polygon(&outline, paint.mix(if has_points { 0.12 } else { 0.25 }));
            canvas.line(&outline, 1.2, paint);
            canvas.line(&[place(-waist, median), place(waist, median)], 2.4, paint);
            for (hinge, end) in [lower, upper].into_iter().zip(summary.whiskers) {
                canvas.line(&[place(0.0, hinge), place(0.0, end)], 1.2, paint);
                canvas.line(&[place(-0.35, end), place(0.35, end)], 1.2, paint);
            }
        });
    }
}
