//! The prepared matrix itself, with figures of what the filter and normalisation did.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::parts::annotation::{of_column, sample_points};
use super::parts::gene_plot::gene_detail;
use super::{About, Analysis, Context, Output, SummaryValue, Topic, r_script};
use crate::data::words::{count, counted};
use crate::data::{Column, NumberStyle, RowKind, Scale, Table};
use crate::error::Result;
use crate::figure::{Annotation, Axis, AxisScale, Color, Figure, Layer, Marks, Plot, Stroke};
use crate::job::Job;
use crate::math::logarithm::log2_in_place;
use crate::prepare::{Filtering, Normalization, Prepared};
use crate::stats::normalize::{missing_by_sample, relative_quartiles};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Prepare {}

impl Analysis for Prepare {
    const ABOUT: About = About {
        id: "prepare",
        topic: Topic::Explore,
        title: "Prepared data",
        question: "What was done to my data, and what do the analyses see?",
        explanation: "Every analysis starts from this matrix: repeated genes merged, faint genes \
            set aside, and values on a log2 scale, where a difference of 1 is a doubling. The \
            figures show what the filter kept and how well the samples line up.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let data = context.data()?;
        let expression = &data.expression;
        let (genes, samples) = (expression.genes.len(), expression.samples.len());
        let mut summary = vec![
            SummaryValue::new("genes", genes).shown_as("Genes", count(genes)),
            SummaryValue::new("samples", samples).shown_as("Samples", count(samples)),
            SummaryValue::new("scale", serde_json::json!(data.scale)),
        ];
        let mut figures = Vec::new();
        if let Some(filtering) = &data.filtering {
            let dropped = filtering.kept.len() - genes;
            let value = SummaryValue::new("genes_filtered_out", dropped);
            summary.push(value.shown_as("Genes filtered out", count(dropped)));
            figures.push(filter_figure(filtering));
        }
        let name = data.options.combat.as_ref().or(data.options.group.as_ref());
        let color = name.map(|name| data.sheet.column(name).map(of_column)).transpose()?;
        figures.extend(alignment_figures(data, color.as_ref(), job)?);

        let prepared = data.clone();
        Ok(Output {
            headline: format!(
                "The analyses use {} in {}, as {}.",
                counted(genes, "gene"),
                counted(samples, "sample"),
                data.unit()
            ),
            summary,
            tables: vec![
                Table::of_expression("results", "Prepared values", expression),
                sample_table(data),
            ],
            figures,
            r_script: r_script::explore::prepare(data),
            details: Some(Box::new(move |gene, _| {
                Ok(gene_detail(&prepared, prepared.expression.find_gene(gene)?, color.as_ref()))
            })),
            ..Output::default()
        })
    }
}

fn sample_table(data: &Prepared) -> Table {
    let values = &data.expression.values;
    let mut columns = vec![Column::samples(data.expression.samples.clone())];
    if let Some(counts) = &data.counts {
        let (sizes, factors) = (counts.library_sizes.clone(), counts.factors.clone());
        columns.extend([
            Column::numbers("library_size", "Library size", NumberStyle::Integer, sizes)
                .with_help("The sample's reads in the genes that were kept."),
            Column::numbers("normalization_factor", "TMM factor", NumberStyle::Decimal, factors)
                .with_help(
                    "Multiplies the library size. Below 1 where a few genes take up much of the \
                     library; 1 without TMM.",
                ),
        ]);
    }
    let missing = match data.source.is_complete {
        true => vec![0.0; values.columns()],
        false => missing_by_sample(values),
    };
    columns.push(
        Column::numbers("missing_values", "Missing values", NumberStyle::Integer, missing)
            .with_help("The number of kept genes that have no value in this sample."),
    );
    Table::new("samples", "Samples", RowKind::Samples, columns)
}

fn filter_figure(filtering: &Filtering) -> Figure {
    const MOST_BARS: usize = 60;
    let width = (filtering.samples + 1).div_ceil(MOST_BARS);
    let bars = filtering.samples / width + 1;
    let (mut all, mut kept) = (vec![0.0; bars], vec![0.0; bars]);
    for (samples, &is_kept) in filtering.expressed_in.iter().zip(&filtering.kept) {
        all[samples / width] += 1.0;
        kept[samples / width] += f64::from(is_kept);
    }
    let edges: Vec<f64> = (0..=bars).map(|bar| (bar * width) as f64 - 0.5).collect();
    let histogram = |heights| Marks::Histogram { edges: edges.clone(), heights };
    let plot = Plot::new(
        Axis::new("Samples in which the gene is expressed", AxisScale::Integer),
        Axis::new("Genes", AxisScale::Integer).from(0.0),
        [
            Layer::new(histogram(all), Color::Muted).in_legend("Set aside"),
            Layer::new(histogram(kept), Color::Series(0)).in_legend("Kept"),
        ],
    );
    let caption = format!(
        "A gene counts as expressed in a sample if it reaches {}. Genes on the left are silent \
         nearly everywhere; those in the middle are on in some samples and off in others.",
        filtering.level
    );
    Figure::new("filter", "What the filter kept", &caption, plot)
}

/// Relative log expression, before and after normalisation where there was any.
fn alignment_figures(
    data: &Prepared,
    color: Option<&Annotation>,
    job: &Job,
) -> Result<Vec<Figure>> {
    const READING: &str = "Each sample's values relative to each gene's median: the dot is the \
        sample's median and the line spans its middle half.";
    let is_counts = data.scale == Scale::Counts;
    let is_normalized = is_counts
        || data.options.normalize == Normalization::Quantile
        || data.options.combat.is_some();
    let job = job.part(if is_normalized { 0.5 } else { 1.0 });
    let values = &data.expression.values;
    let shape = (values.rows(), values.columns());
    let read_prepared = |gene: usize, row: &mut [f64]| row.copy_from_slice(values.row(gene));
    let after = relative_quartiles(shape, &read_prepared, &job)?;
    let mut panels = vec![(
        "samples",
        "How the samples line up",
        format!("{READING} Comparable samples have dots near zero and lines of like length."),
        after,
    )];
    if is_normalized {
        let read_original = |gene: usize, row: &mut [f64]| {
            data.unnormalized.read(gene, row);
            if is_counts {
                row.iter_mut().for_each(|count| *count += 1.0);
                log2_in_place(row);
            }
        };
        let before = relative_quartiles(shape, &read_original, &job)?;
        panels[0].1 = "Samples after normalisation";
        let caption = format!("{READING} Shifts come from sequencing depth, labelling or batch.");
        panels.insert(0, ("samples-before", "Samples before normalisation", caption, before));
    }

    // One range for both, so that they can be compared by eye.
    let ends = panels.iter().flat_map(|panel| panel.3.iter().flatten());
    let reach = 1.05 * ends.fold(0.1, |reach: f64, end| reach.max(end.abs()));
    let figure = |(name, title, caption, quartiles): (&str, &str, String, Vec<[f64; 3]>)| {
        Figure::new(name, title, &caption, quartile_plot(data, &quartiles, reach, color))
    };
    Ok(panels.into_iter().map(figure).collect())
}

fn quartile_plot(
    data: &Prepared,
    quartiles: &[[f64; 3]],
    reach: f64,
    color: Option<&Annotation>,
) -> Plot {
    let positions: Vec<f64> = (1..=quartiles.len()).map(|position| position as f64).collect();
    let ends = |end: usize| positions.iter().zip(quartiles).map(|(&x, q)| [x, q[end]]).collect();
    let spans = Marks::Segments { from: ends(0), to: ends(2), stroke: Stroke::Solid };
    let behind = [spans, Marks::HorizontalRule(0.0)].map(|marks| Layer::new(marks, Color::Muted));
    let medians: Vec<f64> = quartiles.iter().map(|quartiles| quartiles[1]).collect();
    let dots = sample_points(&data.expression.samples, &positions, &medians, color);

    let x = Axis::new("Sample, in the order of the file", AxisScale::Integer);
    let y = Axis::linear("Difference from the gene's median (log2)").from(-reach).to(reach);
    let x = x.from(0.5).to(quartiles.len() as f64 + 0.5);
    let legend_title = color.map(|annotation| annotation.name.clone());
    Plot { legend_title, ..Plot::new(x, y, behind.into_iter().chain(dots)) }
}
