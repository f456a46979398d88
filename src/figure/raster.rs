//! Marks that are too many for SVG, painted into an image.

use std::io::Write;

use base64::Engine;

use super::Frame;
use super::geometry::Point;
use super::palette::Paint;
use crate::math::raster::{Image, Pixel};

/// Larger images are made less dense, to bound time and memory.
const MOST_PIXELS: f64 = 12e6;

pub fn pixel(paint: Paint) -> Pixel {
    [paint.rgb.0, paint.rgb.1, paint.rgb.2, (255.0 * paint.alpha) as u8]
}

pub struct Raster {
    pub frame: Frame,
    /// Image pixels to a CSS pixel.
    density: f64,
    pub image: Image,
}

impl Raster {
    pub fn new(frame: Frame, density: f64) -> Self {
        let density = density.min((MOST_PIXELS / (frame.width * frame.height)).sqrt());
        let size =
            [frame.width, frame.height].map(|side| ((side * density).round() as usize).max(1));
        Self { frame, density, image: Image::transparent(size) }
    }

    fn locate(&self, [x, y]: Point) -> [f32; 2] {
        [
            ((x - self.frame.left) * self.density) as f32,
            ((y - self.frame.top) * self.density) as f32,
        ]
    }

    pub fn dot(&mut self, centre: Point, radius: f64, paint: Paint) {
        self.image.dot(self.locate(centre), (radius * self.density) as f32, pixel(paint));
    }

    pub fn segment(&mut self, from: Point, to: Point, width: f64, paint: Paint) {
        let (from, to) = (self.locate(from), self.locate(to));
        self.image.segment(from, to, (width * self.density) as f32, pixel(paint));
    }

    pub fn append_as_base64_png(&self, text: &mut String) {
        let mut file = Vec::new();
        let [width, height] = self.image.size();
        let mut encoder =
            png::Encoder::<&mut dyn Write>::new(&mut file, width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fastest);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(self.image.bytes()))
            .expect("an image of at least one pixel can be written to memory");
        base64::engine::general_purpose::STANDARD.encode_string(file, text);
    }
}
