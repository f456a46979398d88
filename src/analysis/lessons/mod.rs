//! Lessons: small simulations with a known truth, quick enough to follow a slider.
//!
//! The page shows a lesson's numbers as sliders, and its other options as things to reveal. The two
//! lines of `explanation` say what to do and what to notice. A figure that is named after an option
//! has that option's range as its x axis, and dragging across it sets the option.

mod cut;
mod noise;
mod outlier;
mod projection;
mod sets;
mod shape;
mod shuffle;
mod window;

pub use cut::CutLesson;
pub use noise::NoiseLesson;
pub use outlier::OutlierLesson;
pub use projection::ProjectionLesson;
pub use sets::SetsLesson;
pub use shape::ShapeLesson;
pub use shuffle::ShuffleLesson;
pub use window::WindowLesson;

use super::SummaryValue;
use crate::data::{Column, Expression, NumberStyle, RowKind, Table, words};
use crate::figure::{Axis, AxisScale, Color, Layer, Marks, Stroke};
use crate::job::Job;
use crate::math::Matrix;
use crate::math::order::sort;
use crate::stats::histogram::Histogram;

const LEVEL: f64 = 0.05;

const BLUE: Color = Color::Series(0);
const ORANGE: Color = Color::Series(1);
const GREEN: Color = Color::Series(2);

/// Standard normal values. Each row has its own stream, so a larger matrix extends a smaller one.
fn normal(rows: usize, columns: usize, purpose: &str, job: &Job) -> Matrix {
    let mut values = Matrix::new(rows, columns, vec![0.0; rows * columns]);
    (0..rows).for_each(|row| job.fill_normal(purpose, row as u64, values.row_mut(row)));
    values
}

/// Controls and treated samples take turns, so that adding samples changes none that are there.
fn alternating(group_size: usize) -> Vec<bool> {
    (0..2 * group_size).map(|sample| sample % 2 == 1).collect()
}

fn numbered(values: Matrix) -> Expression {
    let names = |prefix: &str, count: usize| (1..=count).map(|i| format!("{prefix}{i}")).collect();
    Expression::new(names("G", values.rows()), names("S", values.columns()), values)
}

/// For checking a lesson with an analysis, or in R.
fn simulated(values: Matrix) -> Table {
    Table::of_expression("simulated", "The simulated values", &numbered(values))
}

fn results(title: &str, columns: Vec<Column>) -> Table {
    Table::new("results", title, RowKind::Other, columns)
}

fn column(name: &str, label: &str, style: NumberStyle, values: &[f64]) -> Column {
    Column::numbers(name, label, style, values.to_vec())
}

fn significant(p_values: &[f64]) -> usize {
    p_values.iter().filter(|&&p| p <= LEVEL).count()
}

fn p_number(p: f64) -> String {
    match p {
        ..0.001 => "< 0.001".into(),
        ..0.1 => format!("{p:.3}"),
        _ => format!("{p:.2}"),
    }
}

fn p_phrase(p: f64) -> String {
    format!("p {}{}", if p < 0.001 { "" } else { "= " }, p_number(p))
}

fn shown_p(name: &str, label: &str, p: f64) -> SummaryValue {
    SummaryValue::new(name, p).shown_as(label, p_number(p))
}

fn shown_number(name: &str, label: &str, value: f64) -> SummaryValue {
    SummaryValue::new(name, value).shown_as(label, format!("{value:.2}"))
}

fn shown_count(name: &str, label: &str, count: usize) -> SummaryValue {
    SummaryValue::new(name, count).shown_as(label, words::count(count))
}

/// With fixed ends, which stay still while a slider moves.
fn axis(label: &str, low: f64, high: f64) -> Axis {
    Axis::linear(label).from(low).to(high)
}

/// Reaches down to `low` at least.
fn p_axis(label: &str, low: f64, p_values: &[f64]) -> Axis {
    let lowest = p_values.iter().fold(low, |lowest, p| lowest.min(p / 2.0));
    Axis::new(label, AxisScale::Log).from(lowest).to(1.0)
}

fn points(x: &[f64], y: &[f64], color: Color) -> Layer {
    Layer::new(Marks::Points { x: x.into(), y: y.into() }, color)
}

fn line(x: &[f64], y: &[f64], stroke: Stroke, color: Color) -> Layer {
    Layer::new(Marks::Line { x: x.into(), y: y.into(), stroke }, color)
}

fn upright(x: f64, color: Color) -> Layer {
    Layer::new(Marks::VerticalRule(x), color)
}

fn level_rule() -> Layer {
    Layer::new(Marks::HorizontalRule(LEVEL), Color::Muted)
}

/// On the scale of a density, with bins that suit the values.
fn histogram(values: &[f64], color: Color) -> Layer {
    let mut sorted = values.to_vec();
    sort(&mut sorted);
    let Histogram { edges, densities, .. } = Histogram::of(&sorted);
    Layer::new(Marks::Histogram { edges, heights: densities }, color)
}

/// Counts in fixed bins, which stay still while a slider moves. The outer ones take what lies beyond.
fn binned(values: &[f64], (low, high): (f64, f64), bins: usize, color: Color) -> Layer {
    let (width, mut heights) = ((high - low) / bins as f64, vec![0.0; bins]);
    for value in values {
        heights[(((value - low) / width) as usize).min(bins - 1)] += 1.0;
    }
    Layer::new(Marks::Histogram { edges: grid(low, high, bins), heights }, color)
}

/// From `low` to `high`, with both.
fn grid(low: f64, high: f64, steps: usize) -> Vec<f64> {
    (0..=steps).map(|step| low + (high - low) * step as f64 / steps as f64).collect()
}
