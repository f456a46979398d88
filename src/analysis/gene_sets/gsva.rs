//! `gsva`: a score for each set in each sample, as a matrix for other analyses.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::references::HANZELMANN;
use super::study::{catalogue_of, left_out};
use crate::analysis::parts::annotation::{bars, pick, sample_points};
use crate::analysis::parts::gene_heatmap::HeatmapDesign;
use crate::analysis::parts::gene_plot::gene_detail;
use crate::analysis::parts::sets::{SetOptions, short_name};
use crate::analysis::{
    About, Analysis, Context, Detail, Output, Product, SummaryValue, Topic, r_script,
};
use crate::data::words::{count, counted, number};
use crate::data::{Column, Expression, Notice, RowKind, Table};
use crate::error::{Error, Result, refuse};
use crate::figure::{Annotation, Axis, AxisScale, Color, Figure, Layer, Marks, Plot};
use crate::job::Job;
use crate::math::moments::variance;
use crate::math::order::{ascending, copy_present, descending};
use crate::stats::gene_set::gsva;

const PLOTTED: usize = 40;
/// With fewer samples, a gene's distribution is too rough for the scores to be steady.
const ADVISED_SAMPLES: usize = 10;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Gsva {
    #[serde(flatten)]
    sets: SetOptions,
}

impl Analysis for Gsva {
    const ABOUT: About = About {
        id: "gsva",
        topic: Topic::GeneSets,
        title: "Pathway scores",
        question: "How active is each pathway in each sample?",
        explanation: "GSVA gives every sample a score between -1 and 1 for every set: above 0, the \
            set's genes are higher than in the other samples. It uses no groups, so the scores can \
            go on to differential expression, survival or the time analyses in place of genes. \
            They are relative to this cohort, and cannot be compared with another's.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let data = context.data()?;
        let Expression { genes, samples, values } = &data.expression;
        let spreads = job.part(0.05).map(genes.len(), Vec::new, |present, gene| {
            copy_present(values.row(gene), present);
            (variance(present).is_normal(), samples.len() - present.len())
        })?;
        let rows: Vec<usize> = (0..genes.len()).filter(|&gene| spreads[gene].0).collect();
        if rows.len() < 2 {
            refuse!(
                "GSVA compares each sample with the others, and {} of {} between samples. Use data \
                 with more samples and genes.",
                if rows.is_empty() { "none" } else { "only one" },
                counted(genes.len(), "gene") + " varies"
            );
        }
        let mut sets = self.sets.matched(context, &pick(genes, &rows), &job.part(0.0))?;
        let matrix = gsva::scores(values, &rows, &catalogue_of(&sets), &job.part(0.9))?;
        let scores = Expression::new(sets.names.clone(), samples.to_vec(), matrix);

        let mut notices: Vec<Notice> = left_out(genes, &rows).into_iter().collect();
        let missing: usize = rows.iter().map(|&gene| spreads[gene].1).sum();
        notices.extend((missing > 0).then(|| {
            Notice::info(format!(
                "A missing value ranks in the middle of its sample's genes, where it carries almost \
                 no weight. That concerns {}.",
                counted(missing, "value")
            ))
        }));
        notices.extend((samples.len() < ADVISED_SAMPLES).then(|| {
            Notice::warning(format!(
                "With fewer than {ADVISED_SAMPLES} samples, each one moves the scores of the others."
            ))
        }));
        notices.append(&mut sets.notices);

        let spread: Vec<f64> =
            (0..sets.names.len()).map(|set| variance(scores.values.row(set))).collect();
        let mut varied = descending(&spread);
        varied.truncate(PLOTTED);
        let annotations = bars(data, &[])?;
        let by = annotations.first().cloned();
        let figures = match heatmap(&scores, &varied, annotations, &job.part(0.05)) {
            Err(Error::Input(reason)) => {
                notices.push(Notice::info(format!("There is no heatmap. {reason}")));
                Vec::new()
            }
            figure => vec![figure?],
        };

        let mut table = Table::of_expression("results", "Scores", &scores);
        (table.rows, table.columns[0]) = (RowKind::Sets, Column::text("set", "Set", &sets.names));
        let shown = |name, label, size| SummaryValue::new(name, size).shown_as(label, count(size));
        let mut summary =
            vec![shown("samples", "Samples", samples.len()), shown("genes", "Genes", rows.len())];
        summary.append(&mut sets.summary);
        let (unit, data) = (data.unit(), data.clone());
        Ok(Output {
            headline: format!(
                "Each of {} has a score for {}. {} varies most between them.",
                counted(samples.len(), "sample"),
                counted(sets.names.len(), "gene set"),
                short_name(&sets.names[varied[0]])
            ),
            summary,
            tables: vec![table],
            figures,
            notices,
            methods: format!(
                "{} Each sample was scored for each set by GSVA (Hänzelmann et al. 2013), with a \
                 Gaussian kernel on {unit} and the difference between the running sum's largest \
                 positive and negative deviations.",
                sets.methods
            ),
            references: [&sets.references[..], &[HANZELMANN]].concat(),
            products: vec![Product::Matrix { table: "results", sheet: None }],
            r_script: r_script::gene_sets::gsva(&data, &sets, rows),
            details: Some(Box::new(move |name, _| match sets.find(name) {
                Ok(set) => Ok(set_detail(&scores, set, by.as_ref())),
                Err(error) => {
                    let row = data.expression.find_gene(name).map_err(|_| error)?;
                    Ok(gene_detail(&data, row, by.as_ref()))
                }
            })),
            ..Output::default()
        })
    }
}

fn heatmap(
    scores: &Expression,
    sets: &[usize],
    annotations: Vec<Annotation>,
    job: &Job,
) -> Result<Figure> {
    let design = HeatmapDesign { standardize: false, annotations, ..HeatmapDesign::default() };
    let mut heatmap = design.build(scores, sets, job)?.heatmap;
    heatmap.value_label = "Score, less the mean".into();
    Ok(Figure::new(
        "scores",
        "The sets that vary most",
        "Each row is a set and each column a sample, both clustered by their scores.",
        heatmap,
    ))
}

/// The samples from the lowest score to the highest.
fn set_detail(scores: &Expression, set: usize, by: Option<&Annotation>) -> Detail {
    let (name, values) = (short_name(&scores.genes[set]), scores.values.row(set));
    let order = ascending(values);
    let mut ranks = vec![0.0; values.len()];
    order.iter().zip(1..).for_each(|(&sample, rank)| ranks[sample] = f64::from(rank));
    let zero = Layer::new(Marks::HorizontalRule(0.0), Color::Muted);
    let layers = [zero].into_iter().chain(sample_points(&scores.samples, &ranks, values, by));
    let x = Axis::new("Samples, by score", AxisScale::Integer);
    let mut plot = Plot::new(x, Axis::linear("GSVA score"), layers);
    plot.legend_title = by.map(|annotation| annotation.name.clone());
    let [lowest, highest] = [order[0], order[order.len() - 1]].map(|sample| number(values[sample]));
    let caption = "Each point is a sample. A colour that gathers at one end goes with the set.";
    Detail {
        headline: format!("The scores of {name} run from {lowest} to {highest}."),
        figures: vec![Figure::new("set-scores", &name, caption, plot)],
        ..Detail::default()
    }
}
