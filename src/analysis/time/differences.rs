//! `pair-differences`: each case minus its control, as a matrix for other analyses.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::pairing::{Pair, PairOptions, Pairs};
use super::text::DIFFERENCE;
use crate::analysis::{About, Analysis, Context, Output, Product, SummaryValue, Topic};
use crate::data::{
    Column, Expression, Notice, NumberStyle, RowKind, SampleColumn, SampleSheet, Table, words,
};
use crate::error::Result;
use crate::figure::{Axis, Color, Figure, Layer, Link, Marks, Plot};
use crate::job::Job;
use crate::stats::spread::Spread;
use crate::stats::window::differences::by_gene;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PairDifferences {
    #[serde(flatten)]
    pub pairs: PairOptions,
}

impl Analysis for PairDifferences {
    const ABOUT: About = About {
        id: "pair-differences",
        topic: Topic::Time,
        title: "Pair differences",
        question: "How does each case differ from its own control?",
        explanation: "Takes each control's log2 values from those of its case, which gives a \
            matrix with one column for each pair. Its sample sheet keeps what a pair has in \
            common, and has a column for the case and one for the control where they differ. Use \
            it in place of the expression matrix to relate the differences to covariates, gene by \
            gene or through gene-set scores.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let data = context.data()?;
        let source = &data.expression;
        let pairing = self.pairs.read(&data.sheet, &source.samples)?;
        let pairs = &pairing.pairs;
        let values = by_gene(&source.values, &pairing.columns(), &job.part(0.5))?;
        let spreads = Spread::of_columns(&values, &job.part(0.5))?;

        // A header of bare numbers would read as a row of values.
        let id = |pair: &Pair| match pair.id.parse::<f64>() {
            Ok(_) => format!("pair_{}", pair.id),
            Err(_) => pair.id.clone(),
        };
        let ids: Vec<String> = pairs.iter().map(id).collect();
        let (figure, sheet) = (spread_figure(&spreads, &ids), sheet(&data.sheet, &pairing, &ids));
        let differences =
            Expression { genes: source.genes.clone(), samples: ids.into(), values: values.into() };

        let (genes, count) = (source.genes.len(), words::counted(pairs.len(), "pair"));
        let mut notices = pairing.notices.clone();
        let headline = if pairing.options.pair.is_some() {
            format!(
                "Each case minus its control gives {count} of {}.",
                words::counted(genes, "gene")
            )
        } else {
            notices.push(Notice::warning(
                "To take controls from their cases, choose the column that a case shares with its \
                 control, and the column that says which is which.",
            ));
            "The sample sheet shows no pairs, so the columns were taken to be differences already \
             and are unchanged."
                .into()
        };
        let counted = |name, label, count: usize| {
            SummaryValue::new(name, count).shown_as(label, words::count(count))
        };
        Ok(Output {
            headline,
            summary: vec![
                counted("pairs", "Pairs", pairs.len()),
                counted("broken_pairs", "Broken pairs", pairing.broken),
                counted("genes", "Genes", genes),
            ],
            tables: vec![Table::of_expression("results", DIFFERENCE, &differences), sheet],
            figures: vec![figure],
            notices,
            methods: pairing.methods().into(),
            products: vec![Product::Matrix { table: "results", sheet: Some("samples") }],
            ..Output::default()
        })
    }
}

fn sheet(sheet: &SampleSheet, Pairs { pairs, options, .. }: &Pairs, ids: &[String]) -> Table {
    let is_spent = |column: &SampleColumn| {
        [options.pair.as_deref(), options.role.as_deref()].contains(&Some(&column.name))
    };
    let mut columns = vec![Column::samples(ids.to_vec())];
    for column in sheet.columns.iter().filter(|column| !is_spent(column)) {
        let is_whole = column.numbers.iter().flatten().all(|x| x.is_nan() || x.fract() == 0.0);
        let style = if is_whole { NumberStyle::Integer } else { NumberStyle::Decimal };
        let of = |suffix: &str, sample: &dyn Fn(&Pair) -> usize| {
            let (name, samples) = (format!("{}{suffix}", column.name), pairs.iter().map(sample));
            match &column.numbers {
                Some(numbers) => {
                    Column::numbers(&name, &name, style, samples.map(|at| numbers[at]))
                }
                None => {
                    let labels = samples.map(|at| column.labels[at].as_deref().unwrap_or_default());
                    Column::text(&name, &name, labels)
                }
            }
        };
        let control = |pair: &Pair| pair.control.unwrap_or(pair.case);
        let agrees = |pair: &Pair| match &column.labels[control(pair)] {
            None => true,
            label => *label == column.labels[pair.case],
        };
        if pairs.iter().all(agrees) {
            columns.push(of("", &|pair| pair.case));
        } else {
            columns.extend([of("_case", &|pair| pair.case), of("_control", &control)]);
        }
    }
    Table::new("samples", "Pairs", RowKind::Other, columns)
}

fn spread_figure(spreads: &[Spread], ids: &[String]) -> Figure {
    let (x, y) = spreads.iter().map(|spread| (spread.mean, spread.standard_deviation)).unzip();
    let layers = [
        Layer::new(Marks::VerticalRule(0.0), Color::Muted),
        Layer::new(Marks::Points { x, y }, Color::Series(0)).labelled(ids, Link::None),
    ];
    let [x, y] =
        ["Mean difference over genes (log₂)", "Standard deviation over genes"].map(Axis::linear);
    Figure::new(
        "pairs",
        "How far each case lies from its control",
        "Each point is a pair. One that stands apart may hold a poor sample, or a case and a \
         control that were not processed together.",
        Plot::new(x, y, layers),
    )
}
