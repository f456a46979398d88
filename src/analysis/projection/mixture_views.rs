//! The tables and figures of `mixture`.

use super::features::Features;
use super::figures::{line, score_caption, score_plot};
use super::mixture::{Rival, Space};
use super::skew_t_views::family_name;
use crate::analysis::parts::annotation::reordered;
use crate::data::{Column, NumberStyle, RowKind, Table, words};
use crate::figure::{
    Annotation, AnnotationValues, Axis, AxisScale, Color, Figure, Layer, Marks, Plot, Stroke,
};
use crate::math::moments::{dot, sum};
use crate::stats::projection::mixture::{Candidate, Mixture, Model, adjusted_rand};

/// For each of [`Model::ALL`], mclust's code and a name.
const MODELS: [(&str, &str); 6] = [
    ("EII", "spherical, equal"),
    ("VII", "spherical, varying"),
    ("EEI", "diagonal, equal"),
    ("VVI", "diagonal, varying"),
    ("EEE", "full, equal"),
    ("VVV", "full, varying"),
];

pub fn model_code(model: Model) -> &'static str {
    MODELS[model.position()].0
}

pub fn model_name(model: Model) -> &'static str {
    MODELS[model.position()].1
}

/// Not bare numbers, which a sample sheet would read as a measurement.
fn levels(mixture: &Mixture) -> Vec<String> {
    (1..=mixture.best.groups).map(|group| format!("C{group}")).collect()
}

fn codes(features: &Features, mixture: &Mixture) -> Vec<Option<usize>> {
    let groups: Vec<Option<usize>> = mixture.groups.iter().copied().map(Some).collect();
    features.for_all_samples(&groups, None)
}

/// The group of every sample in the data.
pub fn annotation_of_all(features: &Features, mixture: &Mixture) -> Annotation {
    let (levels, codes) = (levels(mixture), codes(features, mixture));
    Annotation { name: "Group".into(), values: AnnotationValues::Categories { levels, codes } }
}

pub fn groups_figure(features: &Features, space: &Space) -> Figure {
    let color = reordered(&annotation_of_all(features, &space.mixture), &features.samples);
    let axes: Vec<_> = space.axes.iter().map(|(label, row)| (label.clone(), &row[..])).collect();
    let title =
        format!("{} on {}", words::counted(space.mixture.best.groups, "group"), space.title);
    let remark = match space.prefix {
        "" if features.names.len() > 2 => {
            " Groups that overlap here may differ in other dimensions."
        }
        "projection_" => " The axes were chosen for their skewness, which favours finding groups.",
        _ => "",
    };
    let (caption, plot) = (
        format!("{}{remark}", score_caption(axes.len())),
        score_plot(features, &axes, Some(&color)),
    );
    Figure::new(&format!("{}groups", space.prefix), &title, &caption, plot)
}

pub fn bic_figure(space: &Space, rival: Option<&Rival>) -> Figure {
    let Mixture { candidates, best, .. } = &space.mixture;
    let mut layers = Vec::new();
    for (series, model) in Model::ALL.into_iter().enumerate() {
        let own = candidates.iter().filter(|fit| fit.model == model && fit.is_credible);
        let (x, y): (Vec<f64>, Vec<f64>) = own.map(|fit| (fit.groups as f64, fit.bic)).unzip();
        let curve = line(x.clone(), y.clone(), Stroke::Solid, Color::Series(series));
        let points = Layer::new(Marks::Points { x, y }, Color::Series(series));
        layers.extend([curve, points].map(|layer| layer.in_legend(model_name(model))));
    }
    layers.extend(rival.map(|rival| {
        let entry = format!("one {}", family_name(rival.family));
        Layer::new(Marks::HorizontalRule(rival.bic), Color::Ink).in_legend(&entry)
    }));
    let (x, y) = (vec![best.groups as f64], vec![best.bic]);
    layers.push(Layer::new(Marks::Text { x, y, text: vec!["Chosen".into()] }, Color::Ink));
    let plot = Plot::new(Axis::new("Groups", AxisScale::Integer), Axis::linear("BIC"), layers);
    let mut caption = String::from("Higher is better. BIC rewards fit and charges for parameters.");
    if rival.is_some() {
        caption += " Groups are convincing only well above the dashed line of one population.";
    }
    let (name, title) = (format!("{}bic", space.prefix), format!("BIC on {}", space.title));
    Figure::new(&name, &title, &caption, plot.with_legend_title("Covariance"))
}

pub fn tables(features: &Features, spaces: &[Space]) -> Vec<Table> {
    let mut tables =
        vec![sample_table(features, spaces), group_table(features, &spaces[0].mixture)];
    let mut chosen = vec![Column::text("space", "Found on", spaces.iter().map(|s| s.title))];
    chosen.extend(fit_columns(&spaces.iter().map(|space| space.mixture.best).collect::<Vec<_>>()));
    let agreements =
        spaces.iter().map(|s| adjusted_rand(&s.mixture.groups, &spaces[0].mixture.groups));
    chosen.push(
        Column::numbers("agreement", "Agreement", NumberStyle::Decimal, agreements).with_help(
            "The adjusted Rand index with the groups on all features: 1 if the same, 0 by chance.",
        ),
    );
    tables.push(Table::new(
        "spaces",
        "Projections and components compared",
        RowKind::Other,
        chosen,
    ));
    tables.extend(spaces.iter().map(|space| {
        let fits = &space.mixture.candidates;
        let mut columns = fit_columns(fits);
        let eligible = fits.iter().map(|fit| if fit.is_credible { "yes" } else { "no" });
        columns.push(Column::text("eligible", "Eligible", eligible).with_help(
            "No if a group collapsed, or had too few samples for a covariance of its own.",
        ));
        let (name, title) =
            (format!("{}bic", space.prefix), format!("All fits on {}", space.title));
        Table::new(&name, &title, RowKind::Other, columns)
    }));
    tables
}

fn sample_table(features: &Features, spaces: &[Space]) -> Table {
    let mut columns = vec![Column::samples(features.expression.samples.clone())];
    for Space { prefix, title, mixture, .. } in spaces {
        let label = if prefix.is_empty() { "Group".into() } else { format!("On {title}") };
        let name = format!("{prefix}cluster");
        columns.push(Column::category(&name, &label, levels(mixture), codes(features, mixture)));
    }
    let main = &spaces[0].mixture;
    let own = main.groups.iter().enumerate().map(|(s, &group)| main.probabilities.row(group)[s]);
    let own = features.for_all_samples(&own.collect::<Vec<f64>>(), f64::NAN);
    let certainty = Column::numbers("probability", "Probability", NumberStyle::Share, own);
    columns.insert(2, certainty.with_help("How sure the model is of the sample's group."));
    Table::new("results", "Groups of samples", RowKind::Samples, columns)
}

fn group_table(features: &Features, mixture: &Mixture) -> Table {
    let weights = || (0..mixture.best.groups).map(|group| mixture.probabilities.row(group));
    let sizes = mixture.sizes().into_iter().map(|size| size as f64);
    let shares = weights().map(|weights| sum(weights) / weights.len() as f64);
    let mut columns = vec![
        Column::text("cluster", "Group", levels(mixture)),
        Column::numbers("samples", "Samples", NumberStyle::Integer, sizes),
        Column::numbers("proportion", "Fitted proportion", NumberStyle::Share, shares),
    ];
    columns.extend(features.names.iter().enumerate().map(|(feature, name)| {
        let means = weights().map(|w| dot(w, features.values.row(feature)) / sum(w));
        Column::numbers(
            &format!("mean_{name}"),
            &format!("Mean {name}"),
            NumberStyle::Decimal,
            means,
        )
    }));
    Table::new("groups", "The groups", RowKind::Other, columns)
}

fn fit_columns(fits: &[Candidate]) -> Vec<Column> {
    let column = |name, label, style, value: fn(&Candidate) -> f64| {
        Column::numbers(name, label, style, fits.iter().map(value))
    };
    vec![
        Column::text("model", "Model", fits.iter().map(|fit| model_code(fit.model))),
        Column::text("covariance", "Covariance", fits.iter().map(|fit| model_name(fit.model))),
        column("groups", "Groups", NumberStyle::Integer, |fit| fit.groups as f64),
        column("log_likelihood", "Log-likelihood", NumberStyle::Decimal, |fit| fit.log_likelihood),
        column("parameters", "Parameters", NumberStyle::Integer, |fit| fit.parameters as f64),
        column("bic", "BIC", NumberStyle::Decimal, |fit| fit.bic)
            .with_help("Higher is better, among fits on the same features."),
    ]
}
