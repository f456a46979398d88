//! The columns and the histogram that go with one test for each gene or set.

use crate::data::{Column, NumberStyle};
use crate::figure::{Axis, Color, Figure, Layer, Marks, Plot};
use crate::math::order::ascending;

const BINS: usize = 20;

/// Row numbers from the smallest p-value up, with rows that have none last.
pub fn by_significance(p_values: &[f64]) -> Vec<usize> {
    let key = |&p_value: &f64| if p_value.is_nan() { f64::INFINITY } else { p_value };
    ascending(&p_values.iter().map(key).collect::<Vec<f64>>())
}

/// Such as "5% FDR".
pub fn fdr_in_words(fdr: f64) -> String {
    format!("{}% FDR", (fdr * 1e8).round() / 1e6)
}

pub fn p_value_column(p_values: impl IntoIterator<Item = f64>) -> Column {
    Column::numbers("p_value", "p-value", NumberStyle::PValue, p_values).with_help(
        "How often chance alone would give a result this strong, for one test by itself.",
    )
}

pub fn q_value_column(q_values: impl IntoIterator<Item = f64>) -> Column {
    Column::numbers("q_value", "q-value", NumberStyle::PValue, q_values).with_help(
        "The p-value adjusted for the number of tests (Benjamini-Hochberg): the false discovery \
         rate if this row and all stronger ones are called findings.",
    )
}

/// `counted` names what was tested, such as "Genes". Missing p-values are left out.
pub fn p_value_histogram(p_values: &[f64], counted: &str) -> Figure {
    let mut heights = vec![0.0; BINS];
    for p_value in p_values.iter().filter(|p_value| !p_value.is_nan()) {
        heights[((p_value * BINS as f64) as usize).min(BINS - 1)] += 1.0;
    }
    let by_chance = heights.iter().sum::<f64>() / BINS as f64;
    let edges = (0..=BINS).map(|edge| edge as f64 / BINS as f64).collect();
    let layers = [
        Layer::new(Marks::Histogram { edges, heights }, Color::Series(0)),
        Layer::new(Marks::HorizontalRule(by_chance), Color::Ink),
    ];
    let (x, y) = (Axis::linear("p-value").from(0.0).to(1.0), Axis::linear(counted).from(0.0));
    Figure::new(
        "p-values",
        "Distribution of p-values",
        "With no real effects, every bar would reach about the dashed line. A peak at the left \
         shows real effects; a hump elsewhere suggests that the test does not suit the data.",
        Plot::new(x, y, layers),
    )
}
