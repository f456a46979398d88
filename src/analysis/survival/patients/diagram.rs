//! The diagram of who was left out, and why, on the way from the samples to the analysis.

use crate::data::words;
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Marks, Plot, Stroke};

/// The left and right edges of the boxes, as shares of the width. Heights are in lines of text.
const STAGES: [f64; 2] = [0.01, 0.45];
const LOSSES: [f64; 2] = [0.5, 0.99];
const MARGIN: f64 = 0.012;
/// A longer line would be cut short.
const LETTERS: usize = 32;

/// A box at the side with how many were left out and why, and a box below for those who remain.
pub struct Step {
    pub left_out: Vec<(usize, String)>,
    pub remaining: String,
}

#[derive(Default)]
struct Diagram {
    lines: Vec<([f64; 2], [f64; 2])>,
    texts: Vec<([f64; 2], String)>,
}

/// A step that leaves nobody out is skipped. The last box closes with `end`.
pub fn figure(start: String, steps: &[Step], end: String) -> Figure {
    let (mut diagram, mut y, mut stage) = (Diagram::default(), 0.0, start);
    let middle = f64::midpoint(STAGES[0], STAGES[1]);
    for Step { left_out, remaining } in steps {
        let mut losses = vec!["Left out:".to_owned()];
        let some = left_out.iter().filter(|(lost, _)| *lost > 0);
        losses.extend(some.map(|(lost, why)| format!("{} {why}", words::count(*lost))));
        if losses.len() > 1 {
            let top = diagram.add_box(STAGES, y, &[stage]);
            y = diagram.add_box(LOSSES, top - 0.3, &losses) - 0.3;
            let level = f64::midpoint(top, y);
            diagram.add_arrow([middle, level], [LOSSES[0], level], [[-0.015, 0.2], [-0.015, -0.2]]);
            diagram.add_arrow([middle, top], [middle, y], [[-0.008, 0.35], [0.008, 0.35]]);
            stage = remaining.clone();
        }
    }
    y = diagram.add_box(STAGES, y, &[stage, end]);
    let (from, to) = diagram.lines.into_iter().unzip();
    let (places, text): (Vec<[f64; 2]>, _) = diagram.texts.into_iter().unzip();
    let marks = [
        Marks::Segments { from, to, stroke: Stroke::Thin },
        Marks::Text {
            x: places.iter().map(|place| place[0]).collect(),
            y: places.iter().map(|place| place[1]).collect(),
            text,
        },
    ];
    let axis = |from, to| Axis::new("", AxisScale::Hidden).from(from).to(to);
    let layers = marks.map(|marks| Layer::new(marks, Color::Ink));
    let caption = "Each sample that was left out is counted once, under its first reason.";
    Figure::new(
        "flow",
        "Patient flow",
        caption,
        Plot::new(axis(0.0, 1.0), axis(y - 0.2, 0.2), layers),
    )
}

impl Diagram {
    /// Returns the level of its lower edge.
    fn add_box(&mut self, [left, right]: [f64; 2], top: f64, sentences: &[String]) -> f64 {
        let mut y = top;
        for line in sentences.iter().flat_map(|sentence| wrapped(sentence)) {
            y -= 1.0;
            self.texts.push(([left + MARGIN, y], line));
        }
        let corners = [[left, top], [right, top], [right, y - 1.0], [left, y - 1.0], [left, top]];
        self.lines.extend(corners.windows(2).map(|side| (side[0], side[1])));
        y - 1.0
    }

    /// `barbs` are relative to the tip.
    fn add_arrow(&mut self, from: [f64; 2], tip: [f64; 2], barbs: [[f64; 2]; 2]) {
        self.lines.push((from, tip));
        self.lines.extend(barbs.map(|[x, y]| ([tip[0] + x, tip[1] + y], tip)));
    }
}

fn wrapped(sentence: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in sentence.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < LETTERS) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines
}
