//! `pca`: the main directions in which samples differ.

mod columns;
mod report;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::parts::annotation::of_column;
use crate::analysis::parts::gene_plot::gene_detail;
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic, r_script};
use crate::data::option::{AnyColumn, CategoryColumn};
use crate::data::{Notice, words};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::stats::pca::principal_components;
use crate::stats::spread::{Spread, most_variable};
use columns::{ColumnAssociations, component_name};
use report::{SampleMap, lone_sample, tables, variance_figure};

/// The headline names a column whose q-value is at most this.
const NOTEWORTHY: f64 = 0.05;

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
