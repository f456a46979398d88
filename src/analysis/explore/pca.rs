//! `pca`: the main directions in which samples differ.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::pca_columns::{ColumnAssociations, component_name};
use crate::analysis::parts::annotation::{of_column, pick, sample_points};
use crate::analysis::parts::gene_plot::gene_detail;
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic, r_script};
use crate::data::option::{AnyColumn, CategoryColumn};
use crate::data::{Column, Expression, Factor, Notice, NumberStyle, RowKind, Table, words};
use crate::error::{Result, refuse};
use crate::figure::{Annotation, Axis, AxisScale, Color, Figure, Layer, Marks, Plot, Stroke};
use crate::job::Job;
use crate::math::Matrix;
use crate::math::moments::dot;
use crate::stats::pca::{Components, principal_components};
use crate::stats::spread::{Spread, most_variable};

/// With more samples than this, their names would hide the points.
const MOST_NAMED: usize = 16;
/// The headline names a column whose q-value is at most this.
const NOTEWORTHY: f64 = 0.05;
/// Among this many samples or more, one that holds this share of a component is all that it shows.
const LONE_SAMPLE: (usize, f64) = (8, 2.0 / 3.0);

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Pca {
    /// # Colour by
    /// The column that colours the samples. With none, it is the study's groups if they are set,
    /// and otherwise the column that goes best with the components shown.
    #[schemars(extend("guessed" = true))]
    pub color: Option<AnyColumn>,

    /// # Join pairs
    /// Draw a line between samples that share a value of this column, such as the patient.
    pub pair: Option<CategoryColumn>,

    /// # Component across
    /// The component on the horizontal axis.
    #[schemars(range(min = 1, max = 50))]
    pub component_x: usize,

    /// # Component up
    /// The component on the vertical axis.
    #[schemars(range(min = 1, max = 50))]
    pub component_y: usize,

    /// # Most variable genes
    /// Use only this many genes, those that vary most. With no number, all genes are used.
    #[schemars(range(min = 2, max = 1_000_000), extend("advanced" = true))]
    pub top: Option<usize>,

    /// # Components
    /// How many components to report.
    #[schemars(range(min = 1, max = 50), extend("advanced" = true))]
    pub components: usize,

    /// # Standardise genes
    /// Give every gene the same variance first. Otherwise genes with large changes count most.
    #[schemars(extend("advanced" = true))]
    pub standardize: bool,
}

impl Default for Pca {
    fn default() -> Self {
        Self {
            color: None,
            pair: None,
            component_x: 1,
            component_y: 2,
            top: None,
            components: 10,
            standardize: false,
        }
    }
}

impl Analysis for Pca {
    const ABOUT: About = About {
        id: "pca",
        topic: Topic::Explore,
        title: "Principal components",
        question: "What are the main differences between my samples?",
        explanation: "Draws the samples on a map where those with similar expression lie close \
            together, and checks each direction of the map against the sample sheet. Groups that \
            follow a batch or a centre, and not the biology, are a warning.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let data = context.data()?;
        let expression = &data.expression;
        let color = self.color.as_deref().or(data.options.group.as_deref());
        let color = color.map(|name| data.sheet.column(name)).transpose()?;
        let pairs = self.pair.as_ref().map(|name| data.sheet.column(name)).transpose()?;
        let spreads = Spread::of_rows(&expression.values, &job.part(0.03))?;
        let genes = most_variable(&spreads, self.top);
        if genes.is_empty() {
            refuse!(
                "Principal components need at least two samples and a gene that differs between them."
            );
        }
        let count = self.components.max(self.component_x).max(self.component_y);
        let (values, stage) = (&expression.values, job.stage("Finding components", 0.95));
        let found = principal_components(values, &genes, self.standardize, count, &stage)?;
        let shown = self.shown_components(found.variances.len())?;
        let shares: Vec<f64> = found.variances.iter().map(|v| v / found.total_variance).collect();

        let associations = ColumnAssociations::new(&data.sheet, &found, &job.part(0.02))?;
        let ranked = associations.ranked(&shown);
        let color = color.or(ranked.first().map(|best| best.0)).map(of_column);
        let mut headline = format!(
            "{} {} of the variation between the {} samples.",
            words::list(shown.iter().map(|&k| component_name(k)), "and")
                + if shown.len() > 1 { " hold" } else { " holds" },
            words::list(shown.iter().map(|&k| words::percent(shares[k])), "and"),
            words::count(expression.samples.len())
        );
        for &component in &shown {
            let best = associations.ranked(&[component]).first().map(|(c, t)| (*c, t[component]));
            if let Some(sample) = lone_sample(found.scores.row(component)) {
                let (name, id) = (component_name(component), &expression.samples[sample]);
                headline += &format!(" {name} mostly sets one sample apart: {id}.");
            } else if let Some((column, test)) = best.filter(|(_, test)| test.q_value <= NOTEWORTHY)
            {
                headline += &format!(
                    " {} goes best with {}, which explains {} of it.",
                    component_name(component),
                    column.name,
                    words::percent(test.explained)
                );
            }
        }

        let map = SampleMap { samples: &expression.samples, found: &found, shares: &shares };
        let pairs = pairs.map(|column| column.as_factor());
        let mut figures = vec![map.figure(&shown, color.as_ref(), pairs), variance_figure(&shares)];
        figures.extend(associations.figure());
        let mut tables = tables(expression, &genes, &found, &shares);
        tables.extend(associations.table());

        let mut summary = vec![
            SummaryValue::new("genes", genes.len())
                .shown_as("Genes used", words::count(genes.len())),
        ];
        summary.extend(shares.iter().enumerate().map(|(k, &share)| {
            let value = SummaryValue::new(&format!("variance_explained_{}", k + 1), share);
            match shown.contains(&k) {
                true => value.shown_as(&component_name(k), words::percent(share)),
                false => value,
            }
        }));
        summary.push(SummaryValue::new("color", color.as_ref().map(|color| color.name.clone())));
        let filled = (found.filled > 0).then(|| {
            format!(
                "Missing values ({}, or {} of all) were replaced by their gene's mean, which \
                 draws a sample with many of them towards the centre.",
                words::count(found.filled),
                words::percent(found.filled as f64 / (genes.len() * values.columns()) as f64)
            )
        });
        let methods = self.methods(genes.len(), found.filled > 0, !ranked.is_empty());
        let data = data.clone();
        Ok(Output {
            headline,
            summary,
            tables,
            figures,
            notices: filled.into_iter().map(Notice::info).collect(),
            methods,
            references: Vec::new(),
            r_script: r_script::explore::pca(&data, self.top, self.standardize),
            details: Some(Box::new(move |gene, _| {
                Ok(gene_detail(&data, data.expression.find_gene(gene)?, color.as_ref()))
            })),
            ..Output::default()
        })
    }
}

impl Pca {
    /// Two components, or one if the data has no other or the same was asked for twice.
    fn shown_components(&self, available: usize) -> Result<Vec<usize>> {
        let mut shown = vec![self.component_x - 1, self.component_y - 1];
        shown.dedup();
        if available == 1 && shown == [0, 1] {
            shown.pop();
        }
        match shown.iter().find(|&&component| component >= available) {
            None => Ok(shown),
            Some(&component) => refuse!(
                "There is no {}: these genes and samples have {}.",
                component_name(component),
                words::counted(available, "component")
            ),
        }
    }

    fn methods(&self, genes: usize, has_missing: bool, has_columns: bool) -> String {
        let mut text = format!(
            "Principal components were computed from the log2 expression of the {}, each {}.",
            match self.top {
                Some(_) => words::counted(genes, "most variable gene"),
                None => words::counted(genes, "non-constant gene"),
            },
            if self.standardize { "centred and scaled to unit variance" } else { "centred" }
        );
        if has_missing {
            text += " Missing values were replaced by the gene's mean.";
        }
        if has_columns {
            text += " Components were compared with sample characteristics by the Kruskal-Wallis \
                test (groups) or Spearman's correlation (numbers), with Benjamini-Hochberg \
                adjustment.";
        }
        text
    }
}

/// Ranks would hide such a sample, and credit a column with the little that is left.
fn lone_sample(scores: &[f64]) -> Option<usize> {
    let (fewest, share) = LONE_SAMPLE;
    let total = dot(scores, scores);
    scores.iter().position(|score| scores.len() >= fewest && score * score > share * total)
}

struct SampleMap<'a> {
    samples: &'a [String],
    found: &'a Components,
    shares: &'a [f64],
}

impl SampleMap<'_> {
    fn figure(&self, shown: &[usize], color: Option<&Annotation>, pairs: Option<Factor>) -> Figure {
        let axis = |k: usize| {
            let share = words::percent(self.shares[k]);
            Axis::linear(&format!("{} ({share} of variance)", component_name(k)))
        };
        let (x, level) = (self.found.scores.row(shown[0]), vec![0.0; self.samples.len()]);
        let (y, y_axis) = match shown.get(1) {
            Some(&k) => (self.found.scores.row(k), axis(k)),
            None => (&level[..], Axis::categories("", [""])),
        };
        let mut caption = String::from(
            "Each point is a sample. Samples that lie close together have similar expression.",
        );
        let mut layers = Vec::new();
        if let Some(pairs) = pairs {
            let mut latest = vec![None; pairs.levels.len()];
            let (from, to) = (pairs.codes.iter().enumerate())
                .filter_map(|(sample, code)| {
                    let point = [x[sample], y[sample]];
                    Some((latest[(*code)?].replace(point)?, point))
                })
                .unzip();
            layers
                .push(Layer::new(Marks::Segments { from, to, stroke: Stroke::Thin }, Color::Muted));
            caption += " Lines join samples that belong together.";
        }
        layers.extend(sample_points(self.samples, x, y, color));
        let named: Vec<usize> = match self.samples.len() {
            few @ ..=MOST_NAMED => (0..few).collect(),
            _ => [x, y].into_iter().filter_map(lone_sample).collect(),
        };
        if !named.is_empty() {
            let text = pick(self.samples, &named);
            let names = Marks::Text { x: pick(x, &named), y: pick(y, &named), text };
            layers.push(Layer::new(names, Color::Ink));
        }
        let legend_title = color.map(|color| color.name.clone());
        let plot = Plot { legend_title, ..Plot::new(axis(shown[0]), y_axis, layers) };
        Figure::new("pca", "Samples on the principal components", &caption, plot)
    }
}

fn variance_figure(shares: &[f64]) -> Figure {
    let at = (0..shares.len()).map(|component| component as f64).collect();
    let plot = Plot::new(
        Axis::categories("Component", (1..=shares.len()).map(|k| k.to_string())),
        Axis::new("Share of variance", AxisScale::Percent).from(0.0),
        [Layer::new(Marks::Bars { at, length: shares.into() }, Color::Series(0))],
    );
    let caption = "The share of all variation between samples that each component holds.";
    Figure::new("variance", "Variance explained", caption, plot)
}

fn tables(
    expression: &Expression,
    genes: &[usize],
    found: &Components,
    shares: &[f64],
) -> Vec<Table> {
    let by_component = |first: Column, matrix: &Matrix, help: &str| {
        let columns = (0..matrix.rows()).map(|k| {
            let (label, values) = (component_name(k), matrix.row(k).iter().copied());
            Column::numbers(&label.to_lowercase(), &label, NumberStyle::Decimal, values)
                .with_help(help)
        });
        std::iter::once(first).chain(columns).collect()
    };
    let scores = by_component(
        Column::samples(expression.samples.clone()),
        &found.scores,
        "The sample's position along this component.",
    );
    let loadings = by_component(
        Column::genes(pick(&expression.genes, genes)),
        &found.loadings,
        "The gene's weight in this component. Genes far from zero, on either side, define it.",
    );
    let deviations = found.variances.iter().map(|variance| variance.sqrt());
    let cumulative = (1..=shares.len()).map(|count| shares[..count].iter().sum::<f64>().min(1.0));
    let variance = vec![
        Column::text("component", "Component", (0..shares.len()).map(component_name)),
        Column::numbers(
            "standard_deviation",
            "Standard deviation",
            NumberStyle::Decimal,
            deviations,
        ),
        Column::numbers("share", "Share of variance", NumberStyle::Share, shares.iter().copied()),
        Column::numbers("cumulative", "Cumulative share", NumberStyle::Share, cumulative),
    ];
    vec![
        Table::new("results", "Scores of samples", RowKind::Samples, scores),
        Table::new("loadings", "Loadings of genes", RowKind::Genes, loadings),
        Table::new("variance", "Variance explained", RowKind::Other, variance),
    ]
}
