//! A figure's pixels as a PNG file that records its resolution.

use std::io::Write;

use crate::error::{Error, Result};
use crate::math::raster::without_opacity;

/// 300 dots an inch. `www/components/chart/export.ts` counts out the pixels.
const DOTS_A_METRE: u32 = 11_811;

/// `pixels` are red, green, blue and opacity, row by row. The file has no opacity, which some
/// journals refuse.
pub fn png_for_print(pixels: &[u8], width: u32, height: u32, mut file: impl Write) -> Result<()> {
    let colors = without_opacity(pixels.as_chunks().0);
    let mut encoder = png::Encoder::<&mut dyn Write>::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let (xppu, yppu, unit) = (DOTS_A_METRE, DOTS_A_METRE, png::Unit::Meter);
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu, yppu, unit }));
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(&colors)?;
        writer.finish()
    });
    written.map_err(|error| Error::Input(format!("The image cannot be written: {error}.")))
}
