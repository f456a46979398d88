//! A closer look at one gene's shape.

use super::figures::color;
use super::table::shape_column;
use super::text;
use crate::analysis::Detail;
use crate::data::NumberStyle::{Decimal, PValue};
use crate::data::{Column, Expression, Notice, RowKind, Table, words};
use crate::figure::{Axis, Color, Figure, Layer, Link, Marks, Plot, Stroke};
use crate::math::order;
use crate::stats::histogram::Histogram;
use crate::stats::shape::{Curve, Fit, GeneShape, Mixture, Obstacle, Shape};

const CURVE_POINTS: usize = 240;

pub fn of(expression: &Expression, row: usize, gene: &GeneShape) -> Detail {
    let id = &expression.genes[row];
    let values = expression.values.row(row);
    let present = order::ascending(values).into_iter().filter(|&sample| !values[sample].is_nan());
    let (sorted, names): (Vec<f64>, Vec<&String>) =
        present.map(|sample| (values[sample], &expression.samples[sample])).unzip();

    let mut detail = Detail { headline: headline(id, gene), ..Detail::default() };
    let (Some(mixture), Some(normal)) = (&gene.mixture, gene.fit(Shape::Normal)) else {
        return detail;
    };
    let chosen = match gene.shape {
        Shape::Bimodal => Model::Two(mixture),
        shape => Model::One(gene.fit(shape).unwrap_or(normal).curve),
    };
    detail.figures =
        vec![histogram(id, &sorted, gene, chosen), quantiles(id, sorted, names, chosen)];
    detail.tables = vec![fits(gene, mixture)];
    if gene.tied || gene.rounded.is_some() || gene.obstacle == Some(Obstacle::NotPositive) {
        detail.notices.push(Notice::info(format!("Note: {}.", text::caveats(gene))));
    }
    detail
}

/// The curve of the gene's shape; for an unknown shape, the normal curve that it departs from.
#[derive(Clone, Copy)]
enum Model<'a> {
    One(Curve),
    Two(&'a Mixture),
}

impl Model<'_> {
    fn shape(self) -> Shape {
        match self {
            Self::One(curve) => curve.family(),
            Self::Two(_) => Shape::Bimodal,
        }
    }

    fn density(self, x: f64) -> f64 {
        match self {
            Self::One(curve) => curve.density(x),
            Self::Two(mixture) => mixture.density(x),
        }
    }

    fn quantile(self, p: f64) -> f64 {
        match self {
            Self::One(curve) => curve.quantile(p),
            Self::Two(mixture) => mixture.quantile(p),
        }
    }

    fn parameters(self) -> String {
        let named: &[(&str, f64)] = match self {
            Self::One(Curve::Normal { mean, sd }) => &[("mean", mean), ("SD", sd)],
            Self::One(Curve::Lognormal { log_mean, log_sd }) => {
                &[("log mean", log_mean), ("log SD", log_sd)]
            }
            Self::One(Curve::Cauchy { location, scale }) => {
                &[("location", location), ("scale", scale)]
            }
            Self::One(Curve::Gamma { shape, mean }) => &[("shape", shape), ("scale", mean / shape)],
            Self::One(Curve::Pareto { minimum, index }) => {
                &[("minimum", minimum), ("index", index)]
            }
            Self::Two(two) => &[("low", two.low_mean), ("high", two.high_mean), ("SD", two.sd)],
        };
        let parts = named.iter().map(|&(name, value)| format!("{name} {}", words::number(value)));
        parts.collect::<Vec<_>>().join(", ")
    }
}

fn headline(id: &str, gene: &GeneShape) -> String {
    match (gene.shape, &gene.mixture) {
        (_, None) => {
            let reason = gene.obstacle.map(text::reason).unwrap_or_default();
            format!("The shape of {id} cannot be judged: it has {reason}.")
        }
        (Shape::Unknown, _) => format!(
            "{id} fits none of the six shapes. Its longer tail is towards {} values (skewness {}).",
            if gene.skewness < 0.0 { "low" } else { "high" },
            words::number(gene.skewness)
        ),
        (Shape::Bimodal, Some(mixture)) => format!(
            "{id} is bimodal: about {} of samples form a high group near {}, and the rest a low \
             group near {}.",
            words::percent(mixture.high_share),
            words::number(mixture.high_mean),
            words::number(mixture.low_mean)
        ),
        (shape, _) if text::is_weak_fit(gene) => format!(
            "{id} is labelled {}, but the fit is weak: that curve passes its more lenient test, \
             yet describes the gene no better than the rejected normal curve.",
            text::adjective(shape)
        ),
        (shape, _) => {
            let others = gene.accepted().map(|fit| fit.curve.family()).filter(|&s| s != shape);
            let also = match words::list(others.map(text::adjective), "or") {
                none if none.is_empty() => none,
                others => format!(" A {others} curve is not ruled out."),
            };
            format!("{id} is {}: {}.{also}", text::adjective(shape), text::meaning(shape))
        }
    }
}

fn histogram(id: &str, sorted: &[f64], gene: &GeneShape, chosen: Model) -> Figure {
    let Histogram { edges, densities, outside } = Histogram::of(sorted);
    let (low, high) = (edges[0], edges[edges.len() - 1]);
    let tallest = densities.iter().copied().fold(0.0, f64::max);
    let x: Vec<f64> =
        (0..=CURVE_POINTS).map(|i| low + (high - low) * i as f64 / CURVE_POINTS as f64).collect();
    let curve = |model: Model, stroke, entry: &str| {
        // A spike far above the bars would flatten them.
        let y = x.iter().map(|&x| model.density(x));
        let y = y.map(|y| if y > 2.0 * tallest { f64::NAN } else { y }).collect();
        Layer::new(Marks::Line { x: x.clone(), y, stroke }, color(model.shape())).in_legend(entry)
    };

    let mut layers = vec![Layer::new(Marks::Histogram { edges, heights: densities }, Color::Muted)];
    for fit in gene.fits.iter().flatten().filter(|fit| fit.curve.family() != gene.shape) {
        let (model, family) = (Model::One(fit.curve), fit.curve.family());
        if fit.is_accepted() {
            layers.push(curve(model, Stroke::Thin, text::title(family)));
        } else if family == Shape::Normal {
            layers.push(curve(model, Stroke::Dashed, "Normal (rejected)"));
        }
    }
    let mut caption = format!("Bars show {}.", words::counted(sorted.len() - outside, "sample"));
    if outside > 0 {
        caption += &format!(" Far outliers ({}) are left out.", words::count(outside));
    }
    if gene.shape != Shape::Unknown {
        layers.push(curve(chosen, Stroke::Bold, text::title(gene.shape)));
        caption += " The bold curve is the chosen shape, and any thin ones also fit.";
    }
    if let Model::Two(mixture) = chosen {
        layers.push(Layer::new(Marks::VerticalRule(mixture.cut()), Color::Ink));
        caption += " The upright line parts the low and high groups.";
    }
    let plot =
        Plot::new(Axis::linear("log2 expression"), Axis::linear("Density").from(0.0), layers);
    Figure::new("histogram", &format!("Distribution of {id}"), &caption, plot)
}

fn quantiles(id: &str, sorted: Vec<f64>, samples: Vec<&String>, model: Model) -> Figure {
    let (count, name) = (sorted.len(), text::adjective(model.shape()));
    let expected: Vec<f64> =
        (0..count).map(|rank| model.quantile((rank as f64 + 0.5) / count as f64)).collect();
    let ends = vec![expected[0].max(sorted[0]), expected[count - 1].min(sorted[count - 1])];
    let layers = [
        Layer::new(Marks::Line { x: ends.clone(), y: ends, stroke: Stroke::Dashed }, Color::Ink),
        Layer::new(Marks::Points { x: expected, y: sorted }, color(model.shape()))
            .labelled(samples, Link::Sample),
    ];
    let x = Axis::linear(&format!("Expected if {name}"));
    Figure::new(
        "qq",
        &format!("{id} against a {name} curve"),
        "A QQ plot: each point is a sample, placed against the value that the fitted curve \
         expects at its rank. Points follow the dashed line where the curve fits.",
        Plot::new(x, Axis::linear("Observed log2 expression"), layers),
    )
}

fn fits(gene: &GeneShape, mixture: &Mixture) -> Table {
    let fits: Vec<&Fit> = gene.fits.iter().flatten().collect();
    let models = || fits.iter().map(|fit| Model::One(fit.curve)).chain([Model::Two(mixture)]);
    let tests = fits.iter().map(|fit| match fit.curve.family() {
        Shape::Normal | Shape::Lognormal => text::normality_test_name(gene.count),
        _ => "Kolmogorov-Smirnov",
    });
    let statistics = fits.iter().map(|fit| fit.statistic).chain([mixture.bimodality_index()]);
    let p_values = fits.iter().map(|fit| fit.p_value).chain([f64::NAN]);
    let aic = fits.iter().map(|fit| 4.0 - 2.0 * fit.log_likelihood);
    let columns = vec![
        shape_column(models().map(Model::shape)),
        Column::numbers("p_value", "p", PValue, p_values)
            .with_help("A small value speaks against the shape."),
        Column::numbers("aic", "AIC", Decimal, aic.chain([8.0 - 2.0 * mixture.log_likelihood]))
            .with_help("Akaike's information criterion: lower is better."),
        Column::text("parameters", "Fitted curve", models().map(Model::parameters)),
        Column::text("test", "Test", tests.chain(["Bimodality index"])),
        Column::numbers("statistic", "Statistic", Decimal, statistics),
    ];
    Table::new("fits", "Fit of each shape", RowKind::Other, columns)
}
