//! The tables and figures of `projection`.

use super::features::Features;
use super::figures::{by_strength, line};
use super::search::{direction_name, hypothesis, measure};
use crate::analysis::parts::annotation::pick;
use crate::data::{Column, NumberStyle, RowKind, Table};
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Marks, Plot, Stroke};
use crate::math::order::sort;
use crate::stats::histogram::Histogram;
use crate::stats::projection::combine;
use crate::stats::projection::evidence::{Design, MardiaTest, Tested};
use crate::stats::projection::pursuit::{Index, Projection};

pub fn loadings_table(features: &Features, found: &[Tested], correlations: &[Vec<f64>]) -> Table {
    let order = by_strength(&correlations[0]);
    let mut columns = vec![Column::genes(pick(&features.gene_ids(), &order))];
    for (k, (tested, correlations)) in (1..).zip(found.iter().zip(correlations)) {
        let column = |name: &str, label: &str, values: &[f64]| {
            let (name, label) = (format!("{name}_{k}"), format!("{label} {k}"));
            Column::numbers(&name, &label, NumberStyle::Decimal, pick(values, &order))
        };
        columns.extend([
            column("weight", "Weight", &features.gene_weights(&tested.projection.weights))
                .with_help("The score is the sum of these times each gene less its mean."),
            column("correlation", "Correlation", correlations)
                .with_help("The gene's correlation with the score."),
        ]);
    }
    Table::new("loadings", "Loadings of genes", RowKind::Genes, columns)
}

pub fn mardia_table(tests: &[MardiaTest; 2]) -> Table {
    let column = |name, label, style, value: fn(&MardiaTest) -> f64| {
        Column::numbers(name, label, style, tests.iter().map(value))
    };
    let columns = vec![
        Column::text("test", "Test", ["skewness", "kurtosis"]),
        column("coefficient", "Coefficient", NumberStyle::Decimal, |test| test.coefficient),
        column("statistic", "Statistic", NumberStyle::Decimal, |test| test.statistic)
            .with_help("A chi-square for the skewness, and a z-score for the kurtosis."),
        column("p_value", "p-value", NumberStyle::PValue, |test| test.p_value)
            .with_help("From simulated normal data of the same size."),
        column("asymptotic_p_value", "Large-sample p", NumberStyle::PValue, |test| {
            test.asymptotic_p_value
        }),
    ];
    Table::new("mardia", "Mardia's tests of normality", RowKind::Other, columns)
}

pub fn null_figure(tested: &Tested, design: &Design) -> Figure {
    let mut sorted = tested.null_values.clone();
    sort(&mut sorted);
    let (like, observed) = (hypothesis(design.null).0, tested.projection.value);
    let mut layers = Vec::new();
    if sorted[sorted.len() - 1] - sorted[0] > 1e-9 {
        let Histogram { edges, densities, .. } = Histogram::of(&sorted);
        let bars = Layer::new(Marks::Histogram { edges, heights: densities }, Color::Muted);
        layers.push(bars.in_legend("Noise"));
    }
    layers.push(Layer::new(Marks::VerticalRule(observed), Color::Series(1)).in_legend("Your data"));
    let x = Axis::linear(&format!("{} of projection 1", measure(design.index)));
    let caption = format!(
        "What the same procedure finds in {like} noise of the same size. The projection is more \
         than noise only if its line lies beyond nearly all of the bars."
    );
    let plot = Plot::new(x, Axis::linear("Density").from(0.0), layers);
    Figure::new("null", "The projection against noise", &caption, plot)
}

/// For two features, the index of every direction.
pub fn angle_figure(features: &Features, found: &Projection, index: Index) -> Option<Figure> {
    let [first, second] = &features.names[..] else { return None };
    let height = |value: f64| if index.order() == 3 { value.abs() } else { value };
    let best = found.weights[1].atan2(found.weights[0]).to_degrees().rem_euclid(180.0);
    let mut angles: Vec<f64> = (0..=360).map(|step| f64::from(step) / 2.0).chain([best]).collect();
    sort(&mut angles);
    let at = |angle: &f64| {
        let (sine, cosine) = angle.to_radians().sin_cos();
        height(index.of(&combine(&features.values, &[cosine, sine])))
    };
    let values = angles.iter().map(at).collect();
    let peak = Marks::Points { x: vec![best], y: vec![height(found.value)] };
    let ticks = AxisScale::Marked((0..=6).map(|tick| 30.0 * f64::from(tick)).collect());
    let plot = Plot::new(
        Axis::new(&format!("Angle from {first} towards {second} (degrees)"), ticks)
            .from(0.0)
            .to(180.0),
        Axis::linear(if index.order() == 3 { "Size of the skewness" } else { measure(index) }),
        [
            line(angles, values, Stroke::Solid, Color::Series(0)),
            Layer::new(peak, Color::Series(1)).in_legend(direction_name(index)),
        ],
    );
    let caption = format!("The index of the score {first} × cos(angle) + {second} × sin(angle).");
    Some(Figure::new("angle", "The index in every direction", &caption, plot))
}
