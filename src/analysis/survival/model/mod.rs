//! `cox-model`: one Cox model of chosen genes and clinical columns, and how well it predicts.

pub(super) mod fit;
mod second;
mod validation;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::outcome::{Outcome, OutcomeOptions};
use super::patients::{Adjustment, Patients};
use super::text::{self, LEVEL};
use super::variable::{find_genes, rows_of};
use crate::analysis::parts::annotation::is_informative;
use crate::analysis::parts::second_cohort::SecondCohortOptions;
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic};
use crate::data::option::{AnyColumn, GeneId};
use crate::data::status::squash;
use crate::data::{ColumnKind, Notice, SampleColumn, SampleSheet, words};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::math::tail::chi_square_upper;
use crate::stats::survival::{CoxModel, NoEstimate};
use fit::Fit;

/// The usual names of each clinical covariate, without spaces or punctuation.
const CLINICAL: [&str; 5] = [
    "age ageyears ageatdiagnosis diagnosisage ageatinitialpathologicdiagnosis",
    "sex gender",
    "stage tumorstage tumourstage pathologicstage clinicalstage ajccpathologictumorstage",
    "grade tumorgrade tumourgrade histologicgrade histologicalgrade",
    "erstatus",
];

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ChosenModel {
    /// # Genes
    /// The genes of the model. With no genes and no columns chosen, it takes the usual clinical
    /// columns that the sheet has, such as age and stage.
    #[schemars(extend("in_example" = ["AURKA", "ESR1"]))]
    genes: Vec<GeneId>,
    #[serde(flatten)]
    adjustment: Adjustment,
    #[serde(flatten)]
    outcome: OutcomeOptions,
    #[serde(flatten)]
    second: SecondCohortOptions,
}

impl Analysis for ChosenModel {
    const ABOUT: About = About {
        id: "cox-model",
        topic: Topic::Survival,
        title: "Cox model",
        question: "Do my genes predict survival beyond age, stage and the like?",
        explanation: "Fits one Cox model to the genes and clinical columns that you choose, so \
            that each hazard ratio is adjusted for the others. It assumes that these ratios stay \
            the same over time, and checks that. Concordance is how often the model knows which \
            of two patients has the event first: 0.5 is a coin toss. It is measured on patients \
            left out of the fit, and can be tested in a second cohort.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let data = context.data()?;
        let outcome = self.outcome.read(&data.sheet, &data.expression.samples)?;
        let genes = find_genes(data, &self.genes)?;
        let (mut adjustment, mut notices) = (self.adjustment.clone(), Vec::new());
        if adjustment.covariates.is_empty() {
            let usual = clinical_columns(&data.sheet, &outcome, &adjustment);
            let names = words::list(usual.iter().map(|name| &name.0), "and");
            if genes.is_empty() {
                adjustment.covariates = usual;
                notices.push(Notice::info(format!(
                    "Nothing was chosen, so the model has the sheet's usual clinical columns: \
                     {names}. Choose genes, and these columns to adjust for, to see what the genes \
                     contribute."
                )));
            } else if !usual.is_empty() {
                notices.push(Notice::warning(format!(
                    "The model has genes alone. To see what they add to the clinical columns, \
                     adjust for {names}."
                )));
            }
        }
        let patients = adjustment.select(data, &outcome, &genes)?;
        if rows_of(&patients.variables).is_empty() {
            refuse!("Choose the genes of the model, or columns that differ between the patients.");
        }
        let fit = Fit::of(&patients, &job.stage("Fitting the model", 0.1))?;
        refuse_failure(&fit)?;

        let mut output = Output {
            headline: headline(&patients, &fit),
            summary: patients.outcome.summary(),
            tables: vec![
                fit.table("results"),
                fit.hazards_table(),
                patients.flow(),
                patients.baseline(),
            ],
            figures: vec![fit.figure(&patients)],
            notices: [notices, patients.notices(fit.terms.len()), fit.notices()].concat(),
            methods: methods(&patients),
            references: vec![text::COX, text::EFRON, text::GRAMBSCH, text::HARRELL],
            r_script: patients
                .in_r(data)
                .cox_model(genes, fit.terms.iter().map(|term| term.step).collect()),
            ..Output::default()
        };
        output.summary.push(SummaryValue::new("log_likelihood", fit.model.log_likelihood()));
        output.summary.push(SummaryValue::new("p_proportional_hazards", fit.hazards_p_value()));
        let clinical = CoxModel::fit(&patients.cohort, &rows_of(patients.covariates()));
        add_likelihood_ratio(&patients, &fit, &clinical, &mut output);
        validation::add(data, &patients, &fit, &mut output, &job.stage("Cross-validating", 0.6))?;
        if let Some(second) = self.second.load(context, &job.part(0.3))? {
            second::add(&second, &patients, [&fit.model, &clinical], &mut output, &job.part(0.0))?;
        }
        output.figures.extend(patients.flow_diagram(data));
        Ok(output)
    }
}

/// At most one for each kind, and only if nine patients in ten have a value.
fn clinical_columns(sheet: &SampleSheet, outcome: &Outcome, chosen: &Adjustment) -> Vec<AnyColumn> {
    let patients = outcome.cohort.samples();
    let is_usable = |column: &&SampleColumn| {
        let present = patients.iter().filter(|&&sample| column.labels[sample].is_some()).count();
        let is_stratum =
            chosen.stratum.as_ref().is_some_and(|s| s.eq_ignore_ascii_case(&column.name));
        matches!(column.kind, ColumnKind::Number | ColumnKind::Category)
            && is_informative(column)
            && 10 * present >= 9 * patients.len()
            && !is_stratum
    };
    let find = |names: &str| {
        let is_named = |column: &&SampleColumn| names.split(' ').any(|n| n == squash(&column.name));
        sheet.columns.iter().filter(is_named).find(is_usable)
    };
    CLINICAL.into_iter().filter_map(find).map(|column| AnyColumn(column.name.clone())).collect()
}

/// A model in which nothing can be estimated has nothing to show.
fn refuse_failure(fit: &Fit) -> Result<()> {
    let failures: Option<Vec<NoEstimate>> = fit.terms.iter().map(|t| t.adjusted.err()).collect();
    match failures.as_deref() {
        Some([failure, ..]) => refuse!(
            "No term of the model can be estimated. For {}, {}. Use fewer terms or more patients, \
             or compare the groups by their survival curves.",
            fit.terms[0].name,
            text::reason(*failure)
        ),
        _ => Ok(()),
    }
}

fn headline(patients: &Patients, fit: &Fit) -> String {
    let has_genes = fit.terms.iter().any(|term| term.is_gene);
    let of_interest: Vec<_> = fit.terms.iter().filter(|term| term.is_gene == has_genes).collect();
    let adjustment = if has_genes { patients.adjustment() } else { String::new() };
    let opening =
        format!("In a model of {}{}", patients.outcome.name(), adjustment.trim_end_matches(','));
    let mut clear: Vec<&String> =
        of_interest.iter().filter(|term| term.p_value() < LEVEL).map(|term| &term.name).collect();
    clear.dedup();
    match (&of_interest[..], clear.len()) {
        ([only], _) => format!("{opening}, {}.", only.in_words()),
        (_, 0) => {
            let noun = if has_genes { "gene" } else { "term" };
            format!("{opening}, no {noun} has a clear effect of its own (p < {LEVEL}).")
        }
        (_, count) => format!(
            "{opening}, {} {} (p < {LEVEL}).",
            words::list(clear, "and"),
            if count == 1 {
                "has a clear effect of its own"
            } else {
                "have clear effects of their own"
            }
        ),
    }
}

/// Whether the genes together add anything.
fn add_likelihood_ratio(patients: &Patients, fit: &Fit, clinical: &CoxModel, output: &mut Output) {
    let genes = fit.terms.iter().filter(|term| term.is_gene);
    let free = genes.filter(|term| term.adjusted != Err(NoEstimate::NoInformation)).count();
    if free == 0 || !clinical.converged() {
        return;
    }
    let chi_square = (2.0 * (fit.model.log_likelihood() - clinical.log_likelihood())).max(0.0);
    let p_value = chi_square_upper(chi_square, free as f64);
    output.summary.push(SummaryValue::new("p_genes", p_value));
    output.methods += &format!(
        " The likelihood-ratio test of the {} against {} gave {} (chi-square {} on {} of freedom).",
        if free == 1 { "gene" } else { "genes" },
        patients.covariates().next().map_or("no model", |_| "the covariates alone"),
        text::p_value(p_value),
        words::number(chi_square),
        words::counted(free, "degree")
    );
}

fn methods(patients: &Patients) -> String {
    let stratified = patients.stratum.as_ref().map(|name| format!(", stratified by {name}"));
    let names: Vec<&str> = patients.variables.iter().map(|variable| &*variable.name).collect();
    format!(
        "{} One model was fitted to {}{}. Genes and other numbers entered as linear terms, without \
         a cut or stepwise selection. {} Proportional hazards were checked by score tests against \
         Kaplan-Meier-transformed time (Grambsch and Therneau 1994).",
        patients.methods(),
        words::list(names, "and"),
        stratified.unwrap_or_default(),
        text::RATIO_METHOD
    )
}
