//! From values to pixels along one axis.

use super::Frame;

/// Values beyond this are drawn as this, so that no difference overflows.
const LARGEST: f64 = 1e300;

/// The least and greatest of the finite values seen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent(Option<(f64, f64)>);

impl Extent {
    pub fn include(&mut self, value: f64) {
        if value.is_finite() {
            let (low, high) = self.0.unwrap_or((value, value));
            self.0 = Some((low.min(value), high.max(value)));
        }
    }

    pub fn ends(self) -> Option<(f64, f64)> {
        self.0
    }
}

impl FromIterator<f64> for Extent {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut extent = Self::default();
        values.into_iter().for_each(|value| extent.include(value));
        extent
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Scale {
    log: bool,
    /// The coordinates (see [`coordinate`]) at the left or top end, and at the other.
    ends: [f64; 2],
    pixels: [f64; 2],
}

/// A value as it is spaced along an axis.
pub fn coordinate(value: f64, log: bool) -> f64 {
    match value {
        _ if log => value.log10(),
        _ if value.is_finite() => value.clamp(-LARGEST, LARGEST),
        _ => value,
    }
}

/// Ends that are far enough apart to divide by, and to put ticks between.
pub fn are_distinct([first, last]: [f64; 2]) -> bool {
    (last - first).abs() > (1e-12 * first.abs()).max(1.0 / LARGEST)
}

impl Scale {
    pub fn new(ends: [f64; 2], log: bool) -> Self {
        Self { log, ends, pixels: [0.0, 1.0] }
    }

    pub fn of_categories(count: usize) -> Self {
        Self::new([-0.5, count.max(1) as f64 - 0.5], false)
    }

    /// The parts of an x and a y scale that a view's zoom shows.
    pub fn zoomed([x, y]: [Self; 2], zoom: Option<Frame>) -> [Self; 2] {
        let Some(zoom) = zoom else { return [x, y] };
        [x.part(zoom.left, zoom.right()), y.part(zoom.top, zoom.bottom())]
    }

    fn part(self, from: f64, to: f64) -> Self {
        let [first, last] = self.ends;
        let ends = [from, to].map(|share| first + share.clamp(0.0, 1.0) * (last - first));
        if from < to && are_distinct(ends) { Self { ends, ..self } } else { self }
    }

    pub fn across(self, frame: Frame) -> Self {
        Self { pixels: [frame.left, frame.right()], ..self }
    }

    pub fn down(self, frame: Frame) -> Self {
        Self { pixels: [frame.top, frame.bottom()], ..self }
    }

    /// An infinite value lies at the end of the axis.
    pub fn pixel(&self, value: f64) -> f64 {
        let coordinate = coordinate(value, self.log);
        let share = (coordinate - self.ends[0]) / (self.ends[1] - self.ends[0]);
        let reach = if coordinate.is_infinite() { 0.0 } else { 1e6 };
        self.pixels[0] + share.clamp(-reach, 1.0 + reach) * self.length()
    }

    pub fn value_at(&self, pixel: f64) -> f64 {
        let share = (pixel - self.pixels[0]) / self.length();
        let coordinate = self.ends[0] + share * (self.ends[1] - self.ends[0]);
        if self.log { 10_f64.powf(coordinate) } else { coordinate }
    }

    pub fn shows(&self, value: f64) -> bool {
        (self.pixels[0] - 0.01..=self.pixels[1] + 0.01).contains(&self.pixel(value))
    }

    pub fn is_infinite(&self, value: f64) -> bool {
        value.is_infinite() || (self.log && value == 0.0)
    }

    /// The first and last pixel.
    pub fn pixels(&self) -> [f64; 2] {
        self.pixels
    }

    pub fn length(&self) -> f64 {
        self.pixels[1] - self.pixels[0]
    }

    /// The lowest and highest coordinate shown.
    pub fn range(&self) -> (f64, f64) {
        (self.ends[0].min(self.ends[1]), self.ends[0].max(self.ends[1]))
    }

    /// Pixels from one whole coordinate, or category, to the next.
    pub fn pitch(&self) -> f64 {
        self.length() / (self.ends[1] - self.ends[0]).abs()
    }

    /// Those of `count` categories whose middle is shown.
    pub fn categories(&self, count: usize) -> std::ops::Range<usize> {
        let (low, high) = self.range();
        let end = ((high + 1.0) as usize).min(count);
        (low.ceil() as usize).min(end)..end
    }

    /// The one of `count` categories that covers a pixel.
    pub fn category_at(&self, pixel: f64, count: usize) -> usize {
        ((self.value_at(pixel) + 0.5) as usize).min(count.saturating_sub(1))
    }
}
