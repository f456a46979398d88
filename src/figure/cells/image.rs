//! The cells of a heatmap as an image.

use std::ops::Range;

use super::Cells;
use crate::figure::canvas::Canvas;
use crate::figure::raster::Raster;
use crate::figure::scale::Scale;

/// For each of `pixels` image pixels from `start` on, which of `count` cells it shows.
pub fn cells_of_pixels(
    scale: &Scale,
    start: f64,
    pixels: usize,
    count: usize,
) -> Vec<Range<usize>> {
    let size = scale.length() / pixels as f64;
    let cell = |position: f64| scale.category_at(start + position * size, count);
    // From the middle of the first cell to the middle of the last, so that each counts once.
    let inset = (0.5 * scale.pitch() / size).min(0.5);
    let range = |index: f64| {
        let first = cell(index + inset);
        first..cell(index + 1.0 - inset).max(first) + 1
    };
    (0..pixels).map(|index| range(index as f64)).collect()
}

/// The image has the pixels of the page, since not every program can enlarge one without blurring
/// it. Where cells are smaller than that, a pixel shows their mean.
pub fn draw_values(cells: &Cells, canvas: &mut Canvas) {
    let (heatmap, frame) = (&cells.heatmap, cells.frame);
    if heatmap.rows.is_empty() || heatmap.columns.is_empty() {
        return;
    }
    let gradient = canvas.palette.gradient(heatmap.ramp, heatmap.range);
    let mut raster = Raster::new(frame, canvas.density);
    let [width, height] = raster.image.size();
    let columns = cells_of_pixels(&cells.scales[0], frame.left, width, heatmap.columns.len());
    let rows = cells_of_pixels(&cells.scales[1], frame.top, height, heatmap.rows.len());
    raster.image.cells(&heatmap.values, heatmap.columns.len(), [&columns, &rows], &gradient);
    canvas.image(&raster);
}
