//! Paints dots, lines and grids of values into pixels.

use std::ops::Range;

/// Red, green, blue and opacity, not premultiplied, as PNG stores them.
pub type Pixel = [u8; 4];

/// Colours for values.
#[derive(Clone, Copy)]
pub struct Gradient {
    /// At least two, evenly spaced, as `0xrrggbb`.
    pub stops: &'static [u32],
    /// The values at the first and the last stop.
    pub range: (f64, f64),
    pub missing: Pixel,
}

impl Gradient {
    /// How far along the gradient a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let (low, high) = (self.range.0 / 2.0, self.range.1 / 2.0);
        if high > low { ((value / 2.0 - low) / (high - low)).clamp(0.0, 1.0) } else { 0.5 }
    }

    pub fn color(&self, value: f64) -> Pixel {
        if value.is_nan() {
            return self.missing;
        }
        let position = self.share(value) * (self.stops.len() - 1) as f64;
        let stop = (position as usize).min(self.stops.len() - 2);
        let [from, to] = [stop, stop + 1].map(|stop| self.stops[stop].to_be_bytes());
        let mix = |channel: usize| {
            let (from, to) = (f64::from(from[channel]), f64::from(to[channel]));
            (from + (position - stop as f64) * (to - from) + 0.5) as u8
        };
        [mix(1), mix(2), mix(3), u8::MAX]
    }
}

pub struct Image {
    size: [usize; 2],
    pixels: Vec<Pixel>,
}

impl Image {
    pub fn transparent(size: [usize; 2]) -> Self {
        Self { size, pixels: vec![[0; 4]; size[0] * size[1]] }
    }

    /// Columns and rows.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    pub fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// The columns (axis 0) or rows (axis 1) within `reach` of a position.
    fn span(&self, axis: usize, centre: f32, reach: f32) -> Range<usize> {
        let end = ((centre + reach + 1.0) as usize).min(self.size[axis]);
        ((centre - reach) as usize).min(end)..end
    }

    pub fn dot(&mut self, [x, y]: [f32; 2], radius: f32, color: Pixel) {
        // Across the one-pixel rim, coverage is nearly linear in the squared distance.
        let (outer, slope) = ((radius + 0.5).powi(2), 0.5 / radius);
        let columns = self.span(0, x, radius);
        for row in self.span(1, y, radius) {
            let room = outer - (row as f32 + 0.5 - y).powi(2);
            let line = &mut self.pixels[row * self.size[0]..][columns.clone()];
            let mut offset = columns.start as f32 + 0.5 - x;
            for below in line {
                blend(below, color, (room - offset * offset) * slope);
                offset += 1.0;
            }
        }
    }

    pub fn segment(&mut self, from: [f32; 2], to: [f32; 2], width: f32, color: Pixel) {
        let long = usize::from((to[1] - from[1]).abs() > (to[0] - from[0]).abs());
        let short = 1 - long;
        let (from, to) = if from[long] <= to[long] { (from, to) } else { (to, from) };
        let slope = (to[short] - from[short]) / (to[long] - from[long]);
        let reach = 0.5 * width * (1.0 + slope * slope).sqrt();
        let strides = [1, self.size[0]];
        // Half-open, so that the joints of a translucent line are painted once.
        for step in (from[long] + 0.5) as usize..((to[long] + 0.5) as usize).min(self.size[long]) {
            let centre = from[short] + slope * (step as f32 + 0.5 - from[long]);
            for across in self.span(short, centre, reach) {
                let coverage = reach + 0.5 - (across as f32 + 0.5 - centre).abs();
                let below = &mut self.pixels[step * strides[long] + across * strides[short]];
                blend(below, color, coverage);
            }
        }
    }

    /// Gives each column (axis 0) or row (axis 1) one of `colors`.
    pub fn stripes(&mut self, axis: usize, colors: &[Pixel]) {
        for (row, line) in self.pixels.chunks_exact_mut(self.size[0]).enumerate() {
            if axis == 0 { line.copy_from_slice(colors) } else { line.fill(colors[row]) }
        }
    }

    /// Colours each pixel by the mean of the cells that its column and row show, in a grid of
    /// `values` that is `width` cells wide. No cell counts as beyond the ends of the gradient.
    pub fn cells(
        &mut self,
        values: &[f32],
        width: usize,
        [columns, rows]: [&[Range<usize>]; 2],
        gradient: &Gradient,
    ) {
        let (low, high) = (gradient.range.0 as f32, gradient.range.1 as f32);
        let color = |rows: &Range<usize>, columns: &Range<usize>| {
            let (mut sum, mut count) = (0.0, 0_u32);
            for row in rows.clone() {
                let shown = columns.clone().filter_map(|column| values.get(row * width + column));
                for value in shown.filter(|value| !value.is_nan()) {
                    sum += f64::from(value.clamp(low, high));
                    count += 1;
                }
            }
            gradient.color(sum / f64::from(count))
        };
        for (y, shown) in rows.iter().enumerate() {
            let mut start = y * self.size[0];
            if y > 0 && *shown == rows[y - 1] {
                self.pixels.copy_within(start - self.size[0]..start, start);
                continue;
            }
            for run in columns.chunk_by(|a, b| a == b) {
                self.pixels[start..start + run.len()].fill(color(shown, &run[0]));
                start += run.len();
            }
        }
    }
}

#[inline]
fn blend(below: &mut Pixel, color: Pixel, coverage: f32) {
    let opacity = (coverage.min(1.0) * f32::from(color[3])) as u32;
    if opacity == 0 {
        return;
    }
    let showing = u32::from(below[3]) * (255 - opacity) / 255;
    let total = opacity + showing;
    if showing == 0 || below[..3] == color[..3] {
        *below = color;
    } else {
        let weight = (opacity << 8) / total;
        for (old, new) in below.iter_mut().zip(color) {
            *old = ((u32::from(new) * weight + u32::from(*old) * (256 - weight) + 128) >> 8) as u8;
        }
    }
    below[3] = total as u8;
}

/// The red, green and blue of each pixel.
pub fn without_opacity(pixels: &[Pixel]) -> Vec<u8> {
    let colors: Vec<_> = pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
    colors.into_flattened()
}
