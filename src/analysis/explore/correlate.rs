//! `correlate`: each gene against a number that was measured on the samples.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::shape_check::ShapeCheck;
use crate::analysis::parts::annotation::pick;
use crate::analysis::parts::gene_plot::gene_detail;
use crate::analysis::parts::p_values::{
    by_significance, p_value_column, p_value_histogram, q_value_column,
};
use crate::analysis::parts::references::BENJAMINI_HOCHBERG;
use crate::analysis::parts::volcano::Volcano;
use crate::analysis::{
    About, Analysis, Context, Detail, Details, Output, SummaryValue, Topic, r_script,
};
use crate::data::option::NumberColumn;
use crate::data::{Column, Expression, Notice, NumberStyle, RowKind, SampleColumn, Table, words};
use crate::error::{Result, refuse};
use crate::figure::{Annotation, AnnotationValues, Axis, Figure};
use crate::job::Job;
use crate::prepare::Prepared;
use crate::stats::correlation::{
    Correlation, FEWEST_PAIRS, MOST_PAIRS_ENUMERATED, Method, correlate_rows,
};
use crate::stats::fdr::benjamini_hochberg;
use crate::stats::spread::Spread;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Correlate {
    /// # Correlate with
    /// The numeric column to compare each gene with, such as age or tumour purity.
    #[schemars(extend("needed" = true, "in_example" = "er_level"))]
    pub with: NumberColumn,

    /// # Correlation
    /// The kind of relation to look for.
    pub method: CorrelationOption,

    /// # Compare with shapes
    /// Also test whether genes that do not follow a bell curve are correlated more often. With
    /// tumour purity as the column, this shows whether mixed tissue explains their shapes.
    pub shape_check: bool,

    /// # False discovery rate
    /// Genes with a q-value up to this count as correlated.
    #[schemars(range(min = 0.000_001, max = 0.5), extend("advanced" = true))]
    pub fdr: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CorrelationOption {
    /// # Spearman
    /// Any steady rise or fall. It uses ranks, so it needs no bell curve and resists outliers.
    #[default]
    Spearman,
    /// # Pearson
    /// A straight line. One extreme sample can make or break it.
    Pearson,
}

impl Default for Correlate {
    fn default() -> Self {
        Self {
            with: NumberColumn::default(),
            method: CorrelationOption::default(),
            shape_check: false,
            fdr: 0.05,
        }
    }
}

/// One entry for each gene, in the order of the data.
struct Screen {
    tests: Vec<Correlation>,
    coefficients: Vec<f64>,
    p_values: Vec<f64>,
    q_values: Vec<f64>,
}

impl Analysis for Correlate {
    const ABOUT: About = About {
        id: "correlate",
        topic: Topic::Explore,
        title: "Correlation screen",
        question: "Which genes rise or fall with a measurement, such as age or purity?",
        explanation: "Correlates every gene with one numeric column of the sample sheet, and \
            corrects for the number of genes tested. It treats samples as independent and adjusts \
            for nothing else, so a correlation can come from a third factor such as batch.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let data = context.data()?;
        let (expression, column) = (&data.expression, data.sheet.column(&self.with)?);
        let (name, with) = (&column.name, usable_numbers(column)?);
        let method = match self.method {
            CorrelationOption::Spearman => Method::Spearman,
            CorrelationOption::Pearson => Method::Pearson,
        };
        let share = if self.shape_check { 0.1 } else { 1.0 };
        let stage = job.stage("Correlating genes", share);
        let screen = Screen::new(correlate_rows(&expression.values, with, method, &stage)?);

        let all = || 0..expression.genes.len();
        let untested: Vec<usize> = all().filter(|&gene| screen.p_values[gene].is_nan()).collect();
        let found: Vec<usize> = all().filter(|&gene| screen.q_values[gene] <= self.fdr).collect();
        let rising = found.iter().filter(|&&gene| screen.coefficients[gene] > 0.0).count();
        let (tested, falling) = (all().len() - untested.len(), found.len() - rising);
        let samples = with.iter().filter(|value| !value.is_nan()).count();
        let (genes, level) = (words::counted(tested, "gene"), self.level());
        let headline = match found.len() {
            0 => format!("Of {genes}, none correlates with {name} at {level}."),
            _ => format!(
                "Of {genes}, expression rises with {name} in {} and falls in {}, at {level}.",
                words::count(rising),
                words::count(falling)
            ),
        };
        let mut output = Output {
            headline,
            summary: vec![
                SummaryValue::new("genes", tested),
                SummaryValue::new("samples", samples).shown_as("Samples", words::count(samples)),
                SummaryValue::new("significant", found.len()),
                SummaryValue::new("positive", rising).shown_as("Rise", words::count(rising)),
                SummaryValue::new("negative", falling).shown_as("Fall", words::count(falling)),
            ],
            tables: vec![screen.table(expression, self.coefficient_name())],
            figures: vec![
                self.volcano(expression, name, &screen),
                p_value_histogram(&screen.p_values, "Genes"),
            ],
            notices: notices(expression, name, with, &untested),
            methods: self.methods(name, samples),
            references: vec![BENJAMINI_HOCHBERG],
            r_script: r_script::explore::correlate(data, name, method == Method::Spearman),
            ..Output::default()
        };
        if self.shape_check {
            let correlated: Vec<Option<bool>> =
                screen.q_values.iter().map(|&q| (!q.is_nan()).then_some(q <= self.fdr)).collect();
            let stage = job.stage("Fitting shapes", 1.0 - share);
            let check = ShapeCheck::new(&expression.values, &correlated, &stage)?;
            check.report(name, &by_significance(&screen.p_values), &mut output);
        }
        Ok(Output { details: Some(self.details(data.clone(), name, with, screen)), ..output })
    }
}

impl Correlate {
    fn coefficient_name(&self) -> &'static str {
        match self.method {
            CorrelationOption::Spearman => "Spearman correlation",
            CorrelationOption::Pearson => "Pearson correlation",
        }
    }

    fn level(&self) -> String {
        format!("a false discovery rate of {}%", (self.fdr * 1e8).round() / 1e6)
    }

    fn volcano(&self, expression: &Expression, name: &str, screen: &Screen) -> Figure {
        let volcano = Volcano {
            genes: &expression.genes,
            effects: &screen.coefficients,
            p_values: &screen.p_values,
            q_values: &screen.q_values,
            fdr: self.fdr,
            effect_axis: Axis::linear(&format!("{} with {name}", self.coefficient_name())),
            directions: ["Falls", "Rises"],
        };
        let caption = format!(
            "Each point is a gene, and higher is stronger evidence. Coloured genes pass {}.",
            self.level()
        );
        Figure::new("correlations", &format!("Correlation with {name}"), &caption, volcano.plot())
    }

    fn methods(&self, name: &str, samples: usize) -> String {
        let test = match self.method {
            CorrelationOption::Pearson => "a t test".into(),
            CorrelationOption::Spearman => format!(
                "the exact permutation distribution for up to {MOST_PAIRS_ENUMERATED} samples and \
                 the t approximation for more"
            ),
        };
        format!(
            "The {} of each gene's log2 expression with {name} was computed over the samples with \
             both values (up to {}). Two-sided p-values came from {test}, and were adjusted by \
             the method of Benjamini and Hochberg (1995), with {}.",
            self.coefficient_name(),
            words::count(samples),
            self.level()
        )
    }

    fn details(&self, data: Arc<Prepared>, name: &str, with: &[f64], screen: Screen) -> Details {
        let by = Annotation { name: name.into(), values: AnnotationValues::Numbers(with.into()) };
        let coefficient_name = self.coefficient_name();
        Box::new(move |gene, _| {
            let row = data.expression.find_gene(gene)?;
            let (gene, test) = (&data.expression.genes[row], screen.tests[row]);
            let headline = if test.p_value.is_nan() {
                format!("{gene} has too few differing values to be correlated with {}.", by.name)
            } else {
                format!(
                    "{gene} has a {coefficient_name} of {} with {} in {} (p = {}, q = {}).",
                    words::number(test.coefficient),
                    by.name,
                    words::counted(test.pairs, "sample"),
                    words::number(test.p_value),
                    words::number(screen.q_values[row])
                )
            };
            Ok(Detail { headline, ..gene_detail(&data, row, Some(&by)) })
        })
    }
}

impl Screen {
    fn new(tests: Vec<Correlation>) -> Self {
        let (coefficients, p_values): (_, Vec<f64>) =
            tests.iter().map(|test| (test.coefficient, test.p_value)).unzip();
        Self { tests, coefficients, q_values: benjamini_hochberg(&p_values), p_values }
    }

    fn table(&self, expression: &Expression, coefficient_name: &str) -> Table {
        let order = by_significance(&self.p_values);
        let coefficients = pick(&self.coefficients, &order);
        let samples = order.iter().map(|&gene| self.tests[gene].pairs as f64);
        let columns = vec![
            Column::genes(pick(&expression.genes, &order)),
            Column::numbers("correlation", coefficient_name, NumberStyle::Decimal, coefficients)
                .with_help("From -1 to 1. Positive means higher expression at higher values."),
            p_value_column(pick(&self.p_values, &order)),
            q_value_column(pick(&self.q_values, &order)),
            Column::numbers("samples", "Samples", NumberStyle::Integer, samples)
                .with_help("The samples with a value for both the gene and the column."),
        ];
        Table::new("results", "Genes", RowKind::Genes, columns)
    }
}

fn usable_numbers(column: &SampleColumn) -> Result<&[f64]> {
    let (numbers, mut present) = (column.as_numbers()?, Vec::new());
    let varies = Spread::of(numbers, &mut present).varies();
    if present.len() < FEWEST_PAIRS {
        refuse!(
            "The column \"{}\" has a value for {}, and a correlation needs at least {FEWEST_PAIRS}.",
            column.name,
            words::counted(present.len(), "sample")
        );
    }
    if !varies {
        refuse!("The column \"{}\" is the same for every sample. Choose another.", column.name);
    }
    Ok(numbers)
}

fn notices(expression: &Expression, name: &str, with: &[f64], untested: &[usize]) -> Vec<Notice> {
    let mut notices = Vec::new();
    let without: Vec<usize> = (0..with.len()).filter(|&sample| with[sample].is_nan()).collect();
    if !without.is_empty() {
        let samples = words::counted(without.len(), "sample");
        let text = format!("The correlations leave out {samples} without a value for {name}.");
        notices.push(Notice::info(text).listing(pick(&expression.samples, &without)));
    }
    if !untested.is_empty() {
        let text = format!(
            "There is no correlation for {} with constant values, or values in fewer than \
             {FEWEST_PAIRS} samples. These come last and do not count as tests.",
            words::counted(untested.len(), "gene")
        );
        notices.push(Notice::info(text).listing(pick(&expression.genes, untested)));
    }
    notices
}
