//! The colours of each theme.

use plotters_backend::BackendColor;

use super::plot::GREY_SERIES;
use super::raster::pixel;
use super::{Color, Ramp, Theme};
pub use crate::math::raster::Gradient;

pub type Paint = BackendColor;

/// On light and on dark. The first six are after Okabe and Ito; most of the rest after Paul Tol.
const SERIES: [[u32; 2]; 19] = [
    [0x0072b2, 0x459be0],
    [0xd55e00, 0xf07a3a],
    [0x009e73, 0x25b88c],
    [0xcc79a7, 0xe08fbd],
    [0xe69f00, 0xf0c544],
    [0x56b4e9, 0xa3dcf7],
    [0x8d939c, 0x8b929d],
    [0x332288, 0x9585f0],
    [0x999933, 0xb0b23f],
    [0x882255, 0xcf4f7f],
    [0x7fcdbb, 0x9be8cf],
    [0x8c510a, 0xb98546],
    [0xaa4499, 0xc562d6],
    [0x115f2c, 0x4a9440],
    [0xf4a582, 0xffbfa3],
    [0x9e9ae0, 0xcfc6ff],
    [0xddcc77, 0xf2ebb0],
    [0x1f4e5f, 0x2f8c9e],
    [0xb2182b, 0xe5484d],
];
const VIRIDIS: [u32; 9] =
    [0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725];
/// ColorBrewer's blue to red.
const DIVERGING_ON_LIGHT: [u32; 9] =
    [0x2166ac, 0x4393c3, 0x92c5de, 0xd1e5f0, 0xf7f7f7, 0xfddbc7, 0xf4a582, 0xd6604d, 0xb2182b];
const DIVERGING_ON_DARK: [u32; 9] =
    [0x8fd0ff, 0x55a5e8, 0x3777b0, 0x2f5072, 0x2e3138, 0x703f3a, 0xb1503f, 0xe87353, 0xffab85];

/// The colours of `Color::Series(0)`, `Color::Series(1)` and so on, as `#rrggbb`.
pub fn series_colors(theme: Theme) -> Vec<String> {
    (0..SERIES.len()).map(|series| hex(Palette::of(theme).series(series))).collect()
}

pub fn hex(paint: Paint) -> String {
    let (red, green, blue) = paint.rgb;
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn opaque(code: u32) -> Paint {
    let [_, red, green, blue] = code.to_be_bytes();
    Paint { alpha: 1.0, rgb: (red, green, blue) }
}

#[derive(Clone, Copy)]
pub struct Palette {
    dark: bool,
    pub surface: Paint,
    pub ink: Paint,
    /// For tick labels and other secondary text.
    pub soft_ink: Paint,
    pub axis: Paint,
    pub grid: Paint,
    pub muted: Paint,
    pub missing: Paint,
}

impl Palette {
    pub fn of(theme: Theme) -> Self {
        let dark = theme == Theme::Dark;
        let pick = |on_light, on_dark| opaque(if dark { on_dark } else { on_light });
        Self {
            dark,
            surface: pick(0xffffff, 0x1a1d23),
            ink: pick(0x1c2026, 0xe8eaee),
            soft_ink: pick(0x474e58, 0xb4bac4),
            axis: pick(0x6b727d, 0x7d8591),
            grid: pick(0xeceef1, 0x292d35),
            muted: pick(0xa3a9b3, 0x6f7783),
            missing: pick(0xb9bdc4, 0x666c76),
        }
    }

    /// Past the last colour they repeat, without the grey.
    fn series(&self, series: usize) -> Paint {
        let position = match series.checked_sub(SERIES.len()) {
            Some(beyond) => {
                let group = beyond % (SERIES.len() - 1);
                group + usize::from(group >= GREY_SERIES)
            }
            None => series,
        };
        opaque(SERIES[position][usize::from(self.dark)])
    }

    /// The one colour of a layer. Where it is coloured by value, that of what has no value.
    pub fn paint(&self, color: &Color) -> Paint {
        match color {
            Color::Ink => self.ink,
            Color::Muted => self.muted,
            Color::Series(series) => self.series(*series),
            Color::ByValue { .. } => self.missing,
        }
    }

    pub fn gradient(&self, ramp: Ramp, range: (f64, f64)) -> Gradient {
        let stops = match ramp {
            // The darkest purple would vanish on a dark surface.
            Ramp::Sequential => &VIRIDIS[usize::from(self.dark)..],
            Ramp::Diverging if self.dark => &DIVERGING_ON_DARK,
            Ramp::Diverging => &DIVERGING_ON_LIGHT,
        };
        let usable = range.0.is_finite() && range.1.is_finite();
        let range = if usable { (range.0.min(range.1), range.0.max(range.1)) } else { (0.0, 1.0) };
        Gradient { stops, range, missing: pixel(self.missing) }
    }

    /// The gradient that spans the finite `values`.
    pub fn gradient_over(&self, ramp: Ramp, values: impl Iterator<Item = f64>) -> Gradient {
        let (low, high) = values.collect::<super::scale::Extent>().ends().unwrap_or((0.0, 1.0));
        let reach = low.abs().max(high.abs());
        self.gradient(ramp, if ramp == Ramp::Diverging { (-reach, reach) } else { (low, high) })
    }
}

pub fn paint_at(gradient: &Gradient, value: f64) -> Paint {
    let [red, green, blue, _] = gradient.color(value);
    Paint { alpha: 1.0, rgb: (red, green, blue) }
}
