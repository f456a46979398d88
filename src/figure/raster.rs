//! Marks that are too many for SVG, painted into an image.

use base64::Engine;

use super::Frame;
use super::geometry::Point;
use super::palette::Paint;

/// Larger images are made less dense, to bound time and memory.
const MOST_PIXELS: f64 = 12e6;

/// Red, green, blue and opacity, not premultiplied, as PNG stores them.
pub type Pixel = [u8; 4];

pub fn pixel(paint: Paint) -> Pixel {
    [paint.rgb.0, paint.rgb.1, paint.rgb.2, (255.0 * paint.alpha) as u8]
}

pub struct Raster {
    pub frame: Frame,
    /// Image pixels to a CSS pixel.
    density: f64,
    /// Columns and rows.
    pub size: [usize; 2],
    pub pixels: Vec<Pixel>,
}

impl Raster {
    pub fn new(frame: Frame, density: f64) -> Self {
        let density = density.min((MOST_PIXELS / (frame.width * frame.height)).sqrt());
        let size =
            [frame.width, frame.height].map(|side| ((side * density).round() as usize).max(1));
        Self { frame, density, size, pixels: vec![[0; 4]; size[0] * size[1]] }
    }

    fn locate(&self, [x, y]: Point) -> [f32; 2] {
        [x - self.frame.left, y - self.frame.top].map(|offset| (offset * self.density) as f32)
    }

    /// The columns (axis 0) or rows (axis 1) within `reach` of a position.
    fn span(&self, axis: usize, centre: f32, reach: f32) -> std::ops::Range<usize> {
        let end = ((centre + reach + 1.0) as usize).min(self.size[axis]);
        ((centre - reach) as usize).min(end)..end
    }

    pub fn dot(&mut self, centre: Point, radius: f64, paint: Paint) {
        let ([x, y], radius) = (self.locate(centre), (radius * self.density) as f32);
        let color = pixel(paint);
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

    pub fn segment(&mut self, from: Point, to: Point, width: f64, paint: Paint) {
        let (from, to) = (self.locate(from), self.locate(to));
        let long = usize::from((to[1] - from[1]).abs() > (to[0] - from[0]).abs());
        let short = 1 - long;
        let (from, to) = if from[long] <= to[long] { (from, to) } else { (to, from) };
        let slope = (to[short] - from[short]) / (to[long] - from[long]);
        let reach = (0.5 * width * self.density) as f32 * (1.0 + slope * slope).sqrt();
        let (color, strides) = (pixel(paint), [1, self.size[0]]);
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

    pub fn append_as_base64_png(&self, text: &mut String) {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size[0] as u32, self.size[1] as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fastest);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(self.pixels.as_flattened()))
            .expect("an image of at least one pixel can be written to memory");
        base64::engine::general_purpose::STANDARD.encode_string(file, text);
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
