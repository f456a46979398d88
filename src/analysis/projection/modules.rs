//! `module-projections`: one projection for each module of co-expressed genes.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PAPER;
use super::features::{Features, usual_dimensions};
use super::figures::{by_strength, loadings_figure, score_caption, score_histogram};
use super::genes::{FeatureOptions, Genes};
use super::search::{self, LEVEL, SearchOptions, aim, hypothesis, measure};
use crate::analysis::parts::annotation::{bars, pick};
use crate::analysis::parts::gene_heatmap::HeatmapDesign;
use crate::analysis::parts::gene_plot::gene_detail;
use crate::analysis::parts::p_values::q_value_column;
use crate::analysis::{About, Analysis, Context, Detail, Output, Product, SummaryValue, Topic};
use crate::data::{Column, Expression, Notice, NumberStyle, RowKind, Table, words};
use crate::error::{Result, refuse};
use crate::figure::{Axis, Color, Figure, Heatmap, Layer, Link, Marks, Plot};
use crate::job::Job;
use crate::math::Matrix;
use crate::math::order::{descending, quantile, sort};
use crate::prepare::Prepared;
use crate::stats::cluster::{Distance, Distances, Linkage, MOST_ROWS, Tree};
use crate::stats::fdr::benjamini_hochberg;
use crate::stats::projection::evidence::{Design, Tested, test_projections};
use crate::stats::projection::sphere::Sphered;
use crate::stats::spread::count_missing;

const FEWEST_GENES_A_MODULE: usize = 3;
/// A module's later components are mostly single genes, and no longer what its genes share.
const MOST_USUAL_DIMENSIONS: usize = 3;
const LEADING_GENES: usize = 5;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ModuleProjections {
    /// # Modules
    /// How many groups of co-expressed genes to form: at most one for every three genes.
    #[schemars(range(min = 1, max = 500))]
    pub modules: usize,

    #[serde(flatten)]
    pub search: SearchOptions,

    #[serde(flatten)]
    pub features: FeatureOptions,
}

impl Default for ModuleProjections {
    fn default() -> Self {
        Self { modules: 20, search: Default::default(), features: Default::default() }
    }
}

struct Module {
    name: String,
    /// All of its genes, of which the features may leave out collinear ones.
    size: usize,
    features: Features,
    tested: Tested,
    correlations: Vec<f64>,
}

impl Analysis for ModuleProjections {
    const ABOUT: About = About {
        id: "module-projections",
        topic: Topic::Projection,
        title: "Module scores",
        question: "Can I boil my genes down to a few scores that keep their skewness?",
        explanation: "Groups genes that rise and fall together into modules, and gives each sample \
            one score for each: its position along the module's least normal direction. The \
            scores form a small matrix for groups, survival or differential expression.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let (data, design) = (context.data()?, self.search.design(1)?);
        let expression = &data.expression;
        let mut genes = self.features.genes(context, &job.part(0.02))?;
        let members = self.cluster(expression, &genes.rows, &job.stage("Forming modules", 0.2))?;
        let usual = usual_dimensions(expression.samples.len()).min(MOST_USUAL_DIMENSIONS);
        let dimensions = self.features.dimensions.unwrap_or(usual);
        search::check_work(
            context,
            &design,
            members.len(),
            dimensions.min(genes.rows.len() / members.len()).max(1),
        )?;
        let each = job.stage("Searching and testing", 0.73).part(1.0 / members.len() as f64);
        let project = |(number, rows): (usize, Vec<usize>)| {
            let (size, own) = (rows.len(), Genes { rows, ..Genes::default() });
            let features = Features::new(expression, own, Some(dimensions), &each.part(0.1))?;
            let sphered = Sphered::of(&features.values);
            let tested = test_projections(&sphered, &design, &each.part(0.9))?.swap_remove(0);
            let correlations = features.gene_correlations(&tested.projection.scores);
            Ok(Module { name: format!("module_{number}"), size, features, tested, correlations })
        };
        let modules: Vec<Module> = (1..).zip(members).map(project).collect::<Result<_>>()?;

        let cells = modules.iter().flat_map(|module| {
            module.features.for_all_samples(&module.tested.projection.scores, f64::NAN)
        });
        let scores = Expression {
            genes: modules.iter().map(|module| module.name.clone()).collect(),
            samples: expression.samples.clone(),
            values: Arc::new(Matrix::new(modules.len(), expression.samples.len(), cells.collect())),
        };
        let p_values: Vec<f64> = modules.iter().map(|module| module.tested.p_value).collect();
        let q_values = benjamini_hochberg(&p_values);
        let significant = q_values.iter().filter(|&&q| q <= LEVEL).count();
        let mut figures = vec![index_figure(&modules, &design)];
        figures.extend(heatmap(data, &scores, &job.part(0.05))?);
        let has_gap = |&row: &usize| count_missing(expression.values.row(row)) > 0;
        if genes.rows.iter().any(has_gap) {
            genes.notices.push(Notice::info(
                "Missing values were replaced by their gene's mean. In a module that is small \
                 enough to be used as it is, a sample with one gets no score.",
            ));
        }
        genes.references.push(PAPER);
        let shown = |name, label, count: usize| {
            SummaryValue::new(name, count).shown_as(label, words::count(count))
        };
        let tables = vec![
            module_table(&modules, q_values, &design),
            Table::of_expression("scores", "Scores of samples", &scores),
            gene_table(&modules),
        ];
        let data = data.clone();
        Ok(Output {
            headline: format!(
                "The direction of {} is more extreme than in {} noise for {} of {} from {}, at 5% FDR.",
                aim(design.index),
                hypothesis(design.null).0,
                words::count(significant),
                words::counted(modules.len(), "module"),
                genes.description
            ),
            summary: vec![
                shown("modules", "Modules", modules.len()),
                shown("significant", "Beyond noise at 5% FDR", significant),
                shown("genes", "Genes", genes.rows.len()),
            ],
            tables,
            figures,
            notices: genes.notices,
            methods: format!(
                "Ward's clustering on one minus Pearson's correlation divided {} into {}. A module \
                 of more than {} was reduced to that many principal components, and each was \
                 summarised by one projection. {} P-values were adjusted over the modules by the \
                 Benjamini-Hochberg method.",
                genes.description,
                words::counted(modules.len(), "module"),
                words::counted(dimensions, "gene"),
                search::methods(&design)
            ),
            references: genes.references,
            products: vec![Product::Matrix { table: "scores", sheet: None }],
            details: Some(Box::new(move |name, _| {
                match modules.iter().find(|module| module.name == name) {
                    Some(module) => Ok(module.detail(&design)),
                    None => Ok(gene_detail(&data, data.expression.find_gene(name)?, None)),
                }
            })),
            ..Output::default()
        })
    }
}

impl ModuleProjections {
    /// The rows of each module, the largest first.
    fn cluster(&self, all: &Expression, rows: &[usize], job: &Job) -> Result<Vec<Vec<usize>>> {
        if rows.len() > MOST_ROWS {
            refuse!(
                "Modules are formed from at most {} genes, and there are {}. Use fewer.",
                words::count(MOST_ROWS),
                words::count(rows.len())
            );
        }
        let distances =
            Distances::between_rows(all.values.select_rows(rows)?, Distance::Correlation, job)?;
        let count = self.modules.min(rows.len() / FEWEST_GENES_A_MODULE);
        let partition = Tree::grow(distances, Linkage::Ward).cut(count);
        let mut members = vec![Vec::new(); partition.count()];
        partition.clusters.iter().zip(rows).for_each(|(&module, &row)| members[module].push(row));
        let sizes: Vec<f64> = members.iter().map(|rows| rows.len() as f64).collect();
        Ok(pick(&members, &descending(&sizes)))
    }
}

impl Module {
    fn detail(&self, design: &Design) -> Detail {
        let plot = score_histogram("Score", &self.tested.projection.scores);
        Detail {
            headline: format!(
                "{} has {}. Its score has {} {} (p = {}).",
                self.name,
                words::counted(self.size, "gene"),
                measure(design.index).to_lowercase(),
                words::number(self.tested.projection.value),
                words::number(self.tested.p_value)
            ),
            figures: vec![
                Figure::new("scores", &format!("Scores of {}", self.name), score_caption(1), plot),
                loadings_figure(&self.features.gene_ids(), &self.correlations, &self.name),
            ],
            ..Detail::default()
        }
    }
}

fn module_table(modules: &[Module], q_values: Vec<f64>, design: &Design) -> Table {
    let leading = modules.iter().map(|module| {
        let order = by_strength(&module.correlations);
        pick(&module.features.gene_ids(), &order[..order.len().min(LEADING_GENES)]).join(", ")
    });
    let rows: Vec<_> = modules.iter().map(|module| (&module.features, &module.tested)).collect();
    let mut columns = vec![
        Column::text("module", "Module", modules.iter().map(|module| &module.name)),
        Column::numbers(
            "size",
            "Genes",
            NumberStyle::Integer,
            modules.iter().map(|m| m.size as f64),
        ),
        Column::text("leading_genes", "Leading genes", leading)
            .with_help("The genes that follow the module's score most closely."),
    ];
    for column in search::evidence_columns(&rows, design.index) {
        let adjusted = (column.name == "p_value").then(|| q_value_column(q_values.iter().copied()));
        columns.extend([column].into_iter().chain(adjusted));
    }
    Table::new("results", "Modules", RowKind::Other, columns)
}

fn gene_table(modules: &[Module]) -> Table {
    let ids: Vec<String> = modules.iter().flat_map(|module| module.features.gene_ids()).collect();
    let names = modules.iter().flat_map(|module| module.correlations.iter().map(|_| &module.name));
    let weights =
        modules.iter().flat_map(|m| m.features.gene_weights(&m.tested.projection.weights));
    let correlations = modules.iter().flat_map(|module| module.correlations.iter().copied());
    let columns = vec![
        Column::genes(ids),
        Column::text("module", "Module", names),
        Column::numbers("weight", "Weight", NumberStyle::Decimal, weights)
            .with_help("The score is the sum of these times each gene less its mean."),
        Column::numbers("correlation", "Correlation", NumberStyle::Decimal, correlations),
    ];
    Table::new("loadings", "Genes of the modules", RowKind::Genes, columns)
}

fn index_figure(modules: &[Module], design: &Design) -> Figure {
    let at: Vec<f64> = (0..modules.len()).map(|module| module as f64).collect();
    let noise = |share: f64| -> Vec<f64> {
        let of = |module: &Module| {
            let mut sorted = module.tested.null_values.clone();
            sort(&mut sorted);
            quantile(&sorted, share)
        };
        modules.iter().map(of).collect()
    };
    let (low, estimate, high) = (noise(LEVEL), noise(0.5), noise(1.0 - LEVEL));
    let (names, x) =
        (modules.iter().map(|m| &m.name), modules.iter().map(|m| m.tested.projection.value));
    let layers = [
        Layer::new(Marks::Intervals { at: at.clone(), estimate, low, high }, Color::Muted)
            .in_legend("Noise"),
        Layer::new(Marks::Points { x: x.collect(), y: at }, Color::Series(1))
            .in_legend("Your data")
            .labelled(names.clone(), Link::Filter("module".into())),
    ];
    let plot = Plot::new(Axis::linear(measure(design.index)), Axis::categories("", names), layers);
    let caption = "Each module's score beside what the same procedure finds in noise: the median, \
        and the range from the 5th to the 95th percentile.";
    Figure::new("modules", "Modules against noise", caption, plot)
}

fn heatmap(data: &Prepared, scores: &Expression, job: &Job) -> Result<Option<Figure>> {
    if scores.genes.len() < 2 || scores.samples.len() > MOST_ROWS {
        return Ok(None);
    }
    let design = HeatmapDesign { annotations: bars(data, &[])?, ..HeatmapDesign::default() };
    let rows: Vec<usize> = (0..scores.genes.len()).collect();
    let link = Link::Filter("module".into());
    let heatmap = Heatmap { link, ..design.build(scores, &rows, job)?.heatmap };
    let caption = "Each row is a module and each column a sample, both clustered by correlation.";
    Ok(Some(Figure::new("scores", "Module scores", caption, heatmap)))
}
