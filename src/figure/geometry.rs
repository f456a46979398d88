//! Points and rectangles in CSS pixels.

use super::Frame;

pub type Point = [f64; 2];

pub fn distance(a: Point, b: Point) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

pub fn along(from: Point, to: Point, share: f64) -> Point {
    [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])]
}

pub fn is_missing(point: Point) -> bool {
    point[0].is_nan() || point[1].is_nan()
}

pub fn nearest_on_segment(from: Point, to: Point, point: Point) -> Point {
    let [across, down] = [to[0] - from[0], to[1] - from[1]];
    let product = (point[0] - from[0]) * across + (point[1] - from[1]) * down;
    along(from, to, (product / (across * across + down * down).max(1e-12)).clamp(0.0, 1.0))
}

/// The middle of a one-pixel line that is sharp on screen.
pub fn crisp(position: f64) -> f64 {
    position.floor() + 0.5
}

impl Frame {
    pub(super) fn between(a: Point, b: Point) -> Self {
        let (width, height) = ((a[0] - b[0]).abs(), (a[1] - b[1]).abs());
        Self { left: a[0].min(b[0]), top: a[1].min(b[1]), width, height }
    }

    /// The frame with these edges on whole pixels, at least a pixel wide and high.
    pub(super) fn snapped([left, top]: Point, [right, bottom]: Point) -> Self {
        let (left, top) = (left.ceil(), top.ceil());
        Self::between([left, top], [right.floor().max(left + 1.0), bottom.floor().max(top + 1.0)])
    }

    pub(super) fn around(centre: Point, radius: f64) -> Self {
        Self::between(centre, centre).grown(radius)
    }

    pub(super) fn right(self) -> f64 {
        self.left + self.width
    }

    pub(super) fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub(super) fn centre(self) -> Point {
        [self.left + self.width / 2.0, self.top + self.height / 2.0]
    }

    pub(super) fn grown(self, by: f64) -> Self {
        let (width, height) = (self.width + 2.0 * by, self.height + 2.0 * by);
        Self { left: self.left - by, top: self.top - by, width, height }
    }

    pub(super) fn contains(self, [x, y]: Point) -> bool {
        x >= self.left && x <= self.right() && y >= self.top && y <= self.bottom()
    }

    pub(super) fn encloses(self, other: Self) -> bool {
        self.contains([other.left, other.top]) && self.contains([other.right(), other.bottom()])
    }

    pub(super) fn nearest_to(self, [x, y]: Point) -> Point {
        [x.min(self.right()).max(self.left), y.min(self.bottom()).max(self.top)]
    }

    pub(super) fn intersection(self, other: Self) -> Option<Self> {
        let first = [self.left.max(other.left), self.top.max(other.top)];
        let last = [self.right().min(other.right()), self.bottom().min(other.bottom())];
        let known = !(self.width + self.height).is_nan();
        (known && first[0] <= last[0] && first[1] <= last[1]).then(|| Self::between(first, last))
    }

    /// The part of a straight line that lies inside, by the method of Liang and Barsky.
    pub(super) fn clip(self, from: Point, to: Point) -> Option<[Point; 2]> {
        if self.contains(from) && self.contains(to) {
            return Some([from, to]);
        }
        if is_missing(from) || is_missing(to) {
            return None;
        }
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for (axis, low, high) in [(0, self.left, self.right()), (1, self.top, self.bottom())] {
            let step = to[axis] - from[axis];
            if step != 0.0 {
                let (first, second) = ((low - from[axis]) / step, (high - from[axis]) / step);
                enter = enter.max(first.min(second));
                leave = leave.min(first.max(second));
            } else if from[axis] < low || from[axis] > high {
                return None;
            }
        }
        (enter < leave).then(|| [enter, leave].map(|share| self.nearest_to(along(from, to, share))))
    }

    /// The unbroken pieces of a line that lie inside, without vertices too close to tell apart.
    pub(super) fn pieces(self, line: &[Point]) -> Vec<Vec<Point>> {
        let mut pieces: Vec<Vec<Point>> = Vec::new();
        for [from, to] in line.windows(2).filter_map(|pair| self.clip(pair[0], pair[1])) {
            match pieces.last_mut() {
                Some(piece) if distance(piece[piece.len() - 1], from) < 1e-6 => {
                    if distance(piece[piece.len() - 2], from) < 0.25 {
                        piece.pop();
                    }
                    piece.push(to);
                }
                _ => pieces.push(vec![from, to]),
            }
        }
        pieces
    }
}
