//! The tables and figures of `skew-t`.

use super::features::Features;
use super::figures::{grid, line, score_histogram};
use super::search::direction_name;
use crate::data::{Column, NumberStyle, RowKind, Table};
use crate::error::Result;
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Marks, Plot, Stroke};
use crate::job::Job;
use crate::math::Matrix;
use crate::math::order::sort;
use crate::math::tail::f_upper;
use crate::stats::pca::principal_components;
use crate::stats::projection::correlation;
use crate::stats::projection::pursuit::pursue;
use crate::stats::projection::recovery::INDICES;
use crate::stats::projection::skew_t::SkewT;
use crate::stats::projection::skew_t_fit::{Family, Fit};
use crate::stats::projection::sphere::Sphered;

pub const FIRST_COMPONENT: &str = "First principal component";

pub fn family_name(family: Family) -> &'static str {
    ["normal", "t", "skew-normal", "skew-t"][family.position()]
}

/// The size of each projection's correlation with the shape score.
pub struct Comparison {
    names: Vec<&'static str>,
    correlations: Vec<f64>,
}

impl Comparison {
    /// The scores of the projections that are compared. They do not depend on the fit.
    pub fn projections(features: &Features, job: &Job) -> Result<Vec<Vec<f64>>> {
        let data = Sphered::of(&features.values);
        let projections = INDICES.iter().flat_map(|&index| pursue(&data, index, 1));
        let mut scores: Vec<Vec<f64>> = projections.map(|projection| projection.scores).collect();
        let all: Vec<usize> = (0..features.names.len()).collect();
        let components = principal_components(&features.values, &all, false, 1, job)?;
        scores.push(components.scores.row(0).to_vec());
        Ok(scores)
    }

    pub fn new(projections: &[Vec<f64>], shape_scores: &[f64]) -> Self {
        Self {
            names: INDICES.map(direction_name).into_iter().chain([FIRST_COMPONENT]).collect(),
            correlations: projections
                .iter()
                .map(|own| correlation(own, shape_scores).abs())
                .collect(),
        }
    }

    pub fn with_skewness(&self) -> f64 {
        self.correlations[0]
    }

    pub fn table(&self) -> Table {
        let values = self.correlations.iter().copied();
        let columns = vec![
            Column::text("projection", "Projection", self.names.iter().copied()),
            Column::numbers("correlation", "Correlation", NumberStyle::Decimal, values)
                .with_help("The size of its correlation with the shape score."),
        ];
        Table::new("directions", "Projections against the shape direction", RowKind::Other, columns)
    }

    pub fn figure(&self) -> Figure {
        let at = (0..self.names.len()).map(|bar| bar as f64).collect();
        let plot = Plot::new(
            Axis::linear("Size of the correlation with the shape score").from(0.0).to(1.0),
            Axis::categories("", self.names.iter().copied()),
            [Layer::new(Marks::Bars { at, length: self.correlations.clone() }, Color::Series(0))],
        );
        let caption = "In a large skew-t sample the first three approach 1. The principal \
            component follows variance, and need not.";
        Figure::new("directions", "Projections against the shape direction", caption, plot)
    }
}

pub fn model_table(fits: &[Fit]) -> Table {
    let column = |name, label, style, value: fn(&Fit) -> f64| {
        Column::numbers(name, label, style, fits.iter().map(value))
    };
    let columns = vec![
        Column::text("model", "Model", fits.iter().map(|fit| family_name(fit.family))),
        column("log_likelihood", "Log-likelihood", NumberStyle::Decimal, |fit| fit.log_likelihood),
        column("parameters", "Parameters", NumberStyle::Integer, |fit| fit.parameters as f64),
        column("bic", "BIC", NumberStyle::Decimal, |fit| fit.bic).with_help("Higher is better."),
        column("df", "Degrees of freedom", NumberStyle::Decimal, |fit| fit.law.df)
            .with_help("The fewer, the heavier the tails. Normal tails have infinitely many."),
        column("shape_length", "Strength of the skew", NumberStyle::Decimal, |fit| {
            fit.law.shape_length()
        }),
    ];
    Table::new("models", "Models compared", RowKind::Other, columns)
}

pub fn parameter_table(features: &Features, law: &SkewT) -> Table {
    let column = |name: &str, label: &str, values: &[f64]| {
        Column::numbers(name, label, NumberStyle::Decimal, values.iter().copied())
    };
    let mut columns = vec![
        Column::text("feature", "Feature", &features.names),
        column("location", "Location ξ", &law.location),
        column("shape", "Shape α", &law.shape()),
        column("direction", "Direction η", &law.direction),
    ];
    columns.extend(features.names.iter().enumerate().map(|(feature, name)| {
        column(&format!("scale_{name}"), &format!("Scale Ω, {name}"), law.scale.row(feature))
    }));
    Table::new("parameters", "Fitted parameters", RowKind::Other, columns)
}

/// `marginal` is the fitted law of the `scores`.
pub fn density_figure(scores: &[f64], marginal: &SkewT, name: &str) -> Figure {
    let (mut plot, at) = (score_histogram("Shape score", scores), grid(scores, 0.3));
    let logs = marginal.log_densities(&Matrix::new(1, at.len(), at.clone()));
    let curve = line(at, logs.into_iter().map(f64::exp).collect(), Stroke::Bold, Color::Series(1));
    plot.layers.push(curve.in_legend(&format!("Fitted {name}")));
    let caption = "The samples along the one direction that holds all of the model's skewness.";
    Figure::new("shape", "Samples along the shape direction", caption, plot)
}

/// Skewed or not, the squared distance from the location, over the dimensions, follows an F law.
pub fn distance_figure(features: &Features, fits: &[&Fit]) -> Figure {
    let (size, count) = (features.names.len() as f64, features.samples.len());
    let expected: Vec<f64> = (0..count).map(|rank| (rank as f64 + 0.5) / count as f64).collect();
    let mut layers = vec![line(vec![0.0, 1.0], vec![0.0, 1.0], Stroke::Dashed, Color::Muted)];
    for (series, Fit { law, family, .. }) in fits.iter().enumerate() {
        let positions = law.positions(&features.values).into_iter();
        let mut shares: Vec<f64> =
            positions.map(|(distance, _)| 1.0 - f_upper(distance / size, size, law.df)).collect();
        sort(&mut shares);
        let curve = line(expected.clone(), shares, Stroke::Solid, Color::Series(series));
        layers.push(curve.in_legend(family_name(*family)));
    }
    let axis = |label| Axis::new(label, AxisScale::Percent).from(0.0).to(1.0);
    let plot = Plot::new(axis("Samples within a distance"), axis("Expected by the model"), layers);
    let caption = "The samples' distances from the centre, against what each model expects. A \
        model that fits follows the diagonal.";
    Figure::new("distances", "Fit of the tails", caption, plot.with_legend_title("Model"))
}
