//! `differential`: which genes differ between groups, by any of several methods.
//!
//! A method is a variant of [`Method`] and a module with a [`method::Procedure`].

mod agreement;
mod classical;
mod compare;
mod counts;
mod dependence;
mod detail;
mod figures;
mod heatmap;
mod linear;
mod method;
mod results;
mod robust;
mod simulation;
mod text;

pub use compare::CompareMethods;
pub use simulation::Simulation;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::parts::model::ModelOptions;
use super::parts::p_values::p_value_histogram;
use super::{About, Analysis, Context, Output, Product, Topic, r_script};
use crate::analysis::parts::references::BENJAMINI_HOCHBERG;
use crate::error::Result;
use crate::job::Job;
use dependence::Dependence;
use method::{Method, Study, Tuning};
use results::{Results, Thresholds};

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Differential {
    #[serde(flatten)]
    model: ModelOptions,

    /// # Method
    /// How each gene is tested.
    method: Method,

    #[serde(flatten)]
    thresholds: Thresholds,

    #[serde(flatten)]
    tuning: Tuning,
}

impl Analysis for Differential {
    const ABOUT: About = About {
        id: "differential",
        topic: Topic::Differential,
        title: "Differential expression",
        question: "Which genes differ between groups?",
        explanation: "Tests every gene for a difference between groups, or for a trend, and \
            corrects for the number of genes tested. It can compare within pairs and adjust for \
            batches and other columns. The usual methods, limma and voom, borrow information \
            between genes, so they work with as few as two or three samples in a group. The \
            robust t gives less weight to outlying values, and shows which calls depend on them.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let data = context.data()?;
        let procedure = self.method.procedure(data.scale);
        let study = Study::new(data, &self.model, &self.tuning, procedure, job)?;
        let mut findings = study.run(&job.stage("Testing genes", 0.9))?;
        let model = &study.model;
        let results = Results::new(&data.expression.genes, &findings, &self.thresholds);

        let mut notices = model.notices.clone();
        notices.append(&mut findings.notices);
        notices.extend(text::untested(&results));
        if self.method != Method::Welch {
            notices.extend(text::unequal_spreads(&study));
        }
        let mut summary = text::summary(&results, &study, &findings);
        let mut table = results.table(&findings, model, data.unit());
        let mut figures = vec![figures::volcano(&results, model), figures::ma(&results, &study)];
        figures.push(p_value_histogram(&results.p_values, "Genes"));
        figures.extend(heatmap::top_genes(&results, data, model, &job.part(0.1))?);
        figures.extend(figures::tally(&results, model));
        figures.append(&mut findings.figures);
        if let Some(weighting) = &findings.weighting {
            let (usual, genes) = (("limma", &weighting.ordinary[..]), &data.expression.genes);
            let dependence =
                Dependence::new(usual, &findings.tests, &weighting.fits, &self.thresholds);
            table.columns.push(dependence.column(&results.rows));
            summary.push(dependence.summary());
            notices.extend(dependence.notice(genes));
            figures.push(dependence.figure(genes));
        }
        let ranks = Product::Ranks { table: "results", column: "statistic" };
        let comparison = r_script::Comparison::new(&study.data, data, model, &self.model);
        Ok(Output {
            headline: text::headline(&results, model),
            summary,
            tables: [table].into_iter().chain(results.lists(model)).collect(),
            figures,
            notices,
            methods: text::methods(&study, &findings, &self.thresholds),
            references: [&findings.references[..], &[BENJAMINI_HOCHBERG]].concat(),
            // An F statistic has no sign to rank by.
            products: (model.design.tested == 1).then_some(ranks).into_iter().collect(),
            r_script: r_script::differential::of(
                comparison,
                procedure.id,
                study.has_variance_trend(),
            ),
            details: Some(detail::details(study, findings, results)),
            ..Output::default()
        })
    }
}
