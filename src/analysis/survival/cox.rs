//! `cox`: a Cox model for every gene.

use std::f64::consts::LN_2;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::curves::Curves;
use super::findings::{Findings, Threshold, notices_of};
use super::measure::{Measure, cut_in_words};
use super::model::fit::{Fit, forest_plot};
use super::outcome::OutcomeOptions;
use super::patients::{Adjustment, Patients};
use super::text::{self, Fitted, estimate_columns};
use super::variable::rows_of;
use crate::analysis::parts::annotation::pick;
use crate::analysis::parts::p_values::p_value_histogram;
use crate::analysis::parts::references::BENJAMINI_HOCHBERG;
use crate::analysis::{About, Analysis, Context, Detail, Output, Product, Topic};
use crate::data::NumberStyle::{Decimal, Integer};
use crate::data::{Column, Notice, RowKind, Table, words};
use crate::error::Result;
use crate::figure::{Figure, Link};
use crate::job::Job;
use crate::prepare::Prepared;
use crate::stats::survival::{Cut, GeneCox, NoEstimate, screen_cox};

const GENES_IN_PLOT: usize = 15;

/// A value so many standard deviations from the mean can decide a gene's p-value alone.
const FAR_OUT: f64 = 5.0;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CoxScreen {
    #[serde(flatten)]
    outcome: OutcomeOptions,
    #[serde(flatten)]
    adjustment: Adjustment,
    #[serde(flatten)]
    threshold: Threshold,
}

struct Screen {
    data: Arc<Prepared>,
    adjustment: Adjustment,
    patients: Patients,
    genes: Vec<std::result::Result<GeneCox, NoEstimate>>,
    findings: Findings,
}

impl Analysis for CoxScreen {
    const ABOUT: About = About {
        id: "cox",
        topic: Topic::Survival,
        title: "Cox screen",
        question: "For which genes does the risk rise or fall steadily with expression?",
        explanation: "Fits a Cox model to each gene, with no cut, and corrects for the number of \
            genes. It can adjust for columns such as age and stage. A hazard ratio of 1.5 means \
            half as much risk again, at any time, for each standard deviation more of the gene. \
            It assumes a straight trend, so it misses risks at both ends, and a few far outliers \
            can mislead it.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let data = context.data()?.clone();
        let outcome = self.outcome.read(&data.sheet, &data.expression.samples)?;
        let patients = self.adjustment.select(&data, &outcome, &[])?;
        let (covariates, job) = (rows_of(&patients.variables), job.stage("Fitting genes", 1.0));
        let genes = screen_cox(&patients.cohort, &data.expression.values, &covariates, &job)?;
        let tests = genes.iter().map(|gene| match per_sd(gene) {
            Ok(coefficient) => (coefficient.p_value(), coefficient.value / LN_2),
            Err(_) => (f64::NAN, f64::NAN),
        });
        let findings = Findings::new(tests.unzip(), self.threshold);
        let screen =
            Screen { data, adjustment: self.adjustment.clone(), patients, genes, findings };
        let output = screen.report(&job.part(0.0))?;
        Ok(Output { details: Some(Box::new(move |id, job| screen.detail(id, job))), ..output })
    }
}

fn per_sd(gene: &std::result::Result<GeneCox, NoEstimate>) -> Fitted {
    gene.map(|gene| gene.coefficient.per(gene.standard_deviation))
}

impl Screen {
    fn report(&self, job: &Job) -> Result<Output> {
        let Self { data, patients, findings, .. } = self;
        let (ids, order) = (&data.expression.genes, findings.order());
        let notes: Vec<&str> = (0..ids.len()).map(|gene| self.note(gene)).collect();
        let link = patients.outcome.name() + &patients.adjustment();
        let terms = rows_of(&patients.variables).len() + 1;
        let mut output = Output {
            headline: findings.headline(&link, "higher values"),
            summary: [findings.summary(), patients.outcome.summary()].concat(),
            tables: vec![self.table(&order, &notes), patients.flow()],
            notices: [patients.notices(terms), notices_of(ids, &notes)].concat(),
            methods: format!(
                "{} Each gene{} entered a model of its own as a linear term, among the patients \
                 with a value for it, and was tested by Wald's test. {} Concordance (Harrell et al. \
                 1982) and the D-index (Royston and Sauerbrei 2004) describe the whole fitted \
                 model. {}",
                patients.methods(),
                patients.adjustment(),
                text::RATIO_METHOD,
                findings.methods()
            ),
            references: vec![
                text::COX,
                text::EFRON,
                text::HARRELL,
                text::ROYSTON,
                BENJAMINI_HOCHBERG,
            ],
            r_script: patients.in_r(data).cox_screen(),
            ..Output::default()
        };
        if terms > 1 {
            let without_gene = Fit::of(patients, job)?;
            output.notices.extend(without_gene.notices());
            output.tables.push(Table {
                title: "Covariates alone".into(),
                ..without_gene.table("covariates")
            });
        }
        if findings.tested() > 0 {
            output.figures = self.figures(&order);
            output.products.push(Product::Ranks { table: "results", column: "z" });
        }
        Ok(output)
    }

    fn note(&self, gene: usize) -> &'static str {
        match self.genes[gene] {
            Err(failure) => text::reason(failure),
            Ok(fit) if fit.furthest > FAR_OUT && self.findings.is_called(gene) => {
                "the result may rest on a few outliers, more than five standard deviations out"
            }
            Ok(_) => "",
        }
    }

    fn table(&self, order: &[usize], notes: &[&str]) -> Table {
        let genes = || order.iter().map(|&gene| &self.genes[gene]);
        let numbers = |name: &str, label: &str, style, value: fn(&GeneCox) -> f64| {
            Column::numbers(name, label, style, genes().map(|g| g.as_ref().map_or(f64::NAN, value)))
        };
        let ratios: Vec<_> = genes().map(|gene| text::hazard_ratio(per_sd(gene))).collect();
        let help = "For one standard deviation more of the gene. Above 1 is worse survival.";
        let mut columns = vec![Column::genes(pick(&self.data.expression.genes, order))];
        columns.extend(estimate_columns(
            ["hazard_ratio_per_sd", "HR per SD", help],
            Decimal,
            &ratios,
        ));
        columns.extend(self.findings.columns(order));
        columns.extend([
            numbers("coefficient", "Coefficient", Decimal, |gene| gene.coefficient.value)
                .with_help("The log hazard ratio for one unit of expression, as in R's coxph."),
            numbers("standard_error", "Standard error", Decimal, |g| g.coefficient.standard_error),
            numbers("z", "z", Decimal, |gene| gene.coefficient.z()),
            numbers("concordance", "Concordance", Decimal, |gene| gene.concordance).with_help(
                "How often the model, with its covariates, knows which of two patients has the \
                 event first. Chance gives 0.5.",
            ),
            numbers("d_index", "D-index", Decimal, |gene| gene.d_index).with_help(
                "The log hazard ratio between the model's upper and lower half of the patients.",
            ),
            numbers("patients", "Patients", Integer, |gene| gene.patients as f64),
            Column::text("note", "Note", pick(notes, order)),
        ]);
        Table::new("results", "Genes", RowKind::Genes, columns)
    }

    fn figures(&self, order: &[usize]) -> Vec<Figure> {
        let (ids, findings) = (&self.data.expression.genes, &self.findings);
        let top = &order[..GENES_IN_PLOT.min(findings.tested())];
        let rows: Vec<_> = top.iter().map(|&g| (ids[g].clone(), per_sd(&self.genes[g]))).collect();
        let caption = format!(
            "The {} with the smallest p-values, each in a model of its own; at {}, correction \
             leaves {} of them. The intervals do not allow for their being picked as the best.",
            words::counted(top.len(), "gene"),
            findings.level(),
            top.iter().filter(|&&gene| findings.is_called(gene)).count()
        );
        vec![
            Figure::new(
                "volcano",
                "Hazard ratio and evidence",
                "Each point is a gene. To the right, patients with higher values fare worse.",
                findings.volcano(ids, "Hazard ratio per SD (log₂)"),
            ),
            p_value_histogram(&findings.p_values, "Genes"),
            Figure::new(
                "top-genes",
                "Strongest genes",
                &caption,
                forest_plot(&rows, "Hazard ratio per SD", Link::Gene),
            ),
        ]
    }

    fn detail(&self, id: &str, job: &Job) -> Result<Detail> {
        let gene = self.data.expression.find_gene(id)?;
        if let Err(failure) = self.genes[gene] {
            let (id, reason) = (&self.data.expression.genes[gene], text::reason(failure));
            return Ok(Detail {
                headline: format!("{id} has no estimate: {reason}."),
                ..Detail::default()
            });
        }
        let patients = self.adjustment.select(&self.data, &self.patients.outcome, &[gene])?;
        let (fit, outcome) = (Fit::of(&patients, job)?, &patients.outcome);
        let mut detail = Detail {
            headline: format!(
                "For {}{} {}. {}",
                outcome.name(),
                Some(patients.adjustment()).filter(|text| !text.is_empty()).unwrap_or(",".into()),
                fit.terms[fit.terms.len() - 1].in_words(),
                self.findings.verdict(gene)
            ),
            figures: Vec::new(),
            tables: vec![fit.table("model"), fit.hazards_table()],
            notices: fit.notices(),
        };
        if !self.note(gene).is_empty() {
            detail.notices.push(Notice::warning(text::capitalized(self.note(gene)) + "."));
        }
        let measure = Measure::of_gene(&self.data, gene, &outcome.cohort);
        if let Some(split) = Cut::Median.split(&measure.values, &mut Vec::new()) {
            let cuts = split.into();
            let groups = measure.parted(&cuts);
            let comparison = groups.compare(job)?;
            let title = format!("{} by {}", outcome.endpoint.label, measure.name);
            let remark =
                "The median split is for illustration and is not adjusted; the model uses no cut.";
            let curves = Curves::new(outcome, &groups, comparison.as_ref());
            detail.figures.push(curves.figure("kaplan-meier", &title, remark));
            detail.figures.push(measure.histogram(&cuts, &groups, cut_in_words(Cut::Median)));
        }
        detail.figures.extend((fit.terms.len() > 1).then(|| fit.figure(&patients)));
        Ok(detail)
    }
}
