//! `kaplan-meier`: survival curves by a gene, a score of several genes or a column.

mod cutting;
mod subject;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::curves::{CurveOptions, Curves};
use super::groups::Groups;
use super::measure::Measure;
use super::outcome::{Outcome, OutcomeOptions};
use super::text::{self, decimals};
use crate::analysis::parts::annotation::pick;
use crate::analysis::{About, Analysis, Context, Output, Product, SummaryValue, Topic};
use crate::data::{Column, Notice, RowKind, Table, TimeUnit, words};
use crate::error::Result;
use crate::job::Job;
use cutting::CutOptions;
use subject::{Subject, SubjectOptions};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SurvivalCurves {
    #[serde(flatten)]
    subject: SubjectOptions,
    #[serde(flatten)]
    outcome: OutcomeOptions,
    #[serde(flatten)]
    cutting: CutOptions,
    #[serde(flatten)]
    curves: CurveOptions,

    /// # Unit of time
    /// What the time column counts, where its name does not say.
    #[schemars(extend("advanced" = true))]
    time_unit: Unit,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Unit {
    /// # From the column's name
    /// Such as months for "os_months".
    #[default]
    Auto,
    /// # Days
    /// The times are in days.
    Days,
    /// # Weeks
    /// The times are in weeks.
    Weeks,
    /// # Months
    /// The times are in months.
    Months,
    /// # Years
    /// The times are in years.
    Years,
}

impl Analysis for SurvivalCurves {
    const ABOUT: About = About {
        id: "kaplan-meier",
        topic: Topic::Survival,
        title: "Survival curves",
        question: "Does survival differ by a gene, a signature or a clinical feature?",
        explanation: "Parts the patients into groups and draws the share of each that is still \
            free of the event over time, with the log-rank test and the hazard ratio. With \
            nothing chosen, it draws all patients. It assumes that patients whose follow-up ended \
            early were at the same risk as those who stayed. Choose the cut before you look: \
            trying several makes chance look like a finding.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let data = context.data()?;
        let samples = &data.expression.samples;
        let mut outcome = self.outcome.read(&data.sheet, samples)?;
        outcome.endpoint.unit = match self.time_unit {
            Unit::Auto => outcome.endpoint.unit,
            Unit::Days => Some(TimeUnit::Days),
            Unit::Weeks => Some(TimeUnit::Weeks),
            Unit::Months => Some(TimeUnit::Months),
            Unit::Years => Some(TimeUnit::Years),
        };
        let mut output = Output {
            notices: outcome.notices(),
            methods: outcome.methods(),
            references: vec![text::KAPLAN_MEIER],
            ..Output::default()
        };
        if outcome.unit().is_none() {
            output.notices.push(Notice::info(format!(
                "The name \"{}\" does not give the unit of time. Choose it among the further options \
                 to label the axis and to read off survival in years.",
                outcome.endpoint.time
            )));
        }
        let (groups, measure, searched) = match self.subject.read(data, &outcome, &mut output)? {
            Subject::Groups(groups) => (groups, None, None),
            Subject::Measure(measure) => {
                let (groups, searched) =
                    self.cutting.part(&measure, &mut output, &job.part(0.8))?;
                (groups, Some(measure), searched)
            }
        };
        note_missing(&outcome, &groups, samples, &mut output);
        let outcome = Outcome { cohort: groups.cohort.clone(), ..outcome };
        let mut comparison = groups.compare(&job.part(0.2))?;
        if let Some(p_value) = searched {
            comparison = comparison.map(|comparison| comparison.corrected(p_value));
        } else if !self.subject.has_genes() {
            comparison = comparison.map(|comparison| comparison.allowing_for_follow_up(&groups));
        }
        let curves = Curves::new(&outcome, &groups, comparison.as_ref()).with(self.curves);

        let mut title = outcome.endpoint.label.clone();
        if groups.groups.len() > 1 {
            title += &format!(" by {}", groups.title);
        }
        output.figures.insert(0, curves.figure("kaplan-meier", &title, ""));
        output.tables = vec![curves.table("results"), curves.steps()];
        output.summary.splice(0..0, outcome.summary());
        output.summary.push(SummaryValue::new("landmark", curves.landmark().0));
        output.methods += " Survival was estimated as by Kaplan and Meier (1958), with 95% \
            intervals from Greenwood's variance on the log scale.";
        match &comparison {
            Some(comparison) => {
                output.headline = comparison.sentence(&outcome, &groups.title);
                output.summary.extend(comparison.summary());
                output.notices.extend(comparison.notices());
                output.methods += &format!(" {}", comparison.methods());
                output.references.extend(comparison.references());
            }
            None if groups.groups.len() == 1 => {
                output.headline = describe_one(&outcome, &groups, &curves);
            }
            None => {
                output.headline = format!(
                    "The groups of {} cannot be compared: no event sets a patient apart while two \
                     of them are followed.",
                    groups.title
                );
            }
        }
        if let Some(measure) = measure {
            output.tables.push(patients_table(&measure, &groups, samples));
            let columns = vec!["score".into(), "score_group".into()];
            output.products.push(Product::Columns { table: "patients", columns });
        }
        Ok(output)
    }
}

fn note_missing(outcome: &Outcome, groups: &Groups, samples: &[String], output: &mut Output) {
    let mut is_in = vec![false; samples.len()];
    groups.cohort.samples().iter().for_each(|&sample| is_in[sample] = true);
    let missing: Vec<usize> =
        outcome.cohort.samples().iter().copied().filter(|&sample| !is_in[sample]).collect();
    if !missing.is_empty() {
        let patients = words::counted(missing.len(), "patient");
        let text = format!("Left out: {patients} with no value for {}.", groups.title);
        output.methods += &format!(" {text}");
        output.notices.push(Notice::info(text).listing(pick(samples, &missing)));
    }
}

fn describe_one(outcome: &Outcome, groups: &Groups, curves: &Curves) -> String {
    let group = &groups.groups[0];
    let mut text = format!(
        "Among {}, median {} was {}",
        words::counted(group.cohort.len(), "patient"),
        outcome.name(),
        outcome.duration(group.curve.median().value)
    );
    let survival = curves.at_landmark(group);
    if survival.value > 0.0 {
        let [value, low, high] = [survival.value, survival.low, survival.high].map(words::percent);
        let time = curves.landmark().1;
        text += &format!(", and survival at {time} was {value} (95% CI {low} to {high})");
    }
    text + "."
}

fn patients_table(measure: &Measure, groups: &Groups, samples: &[String]) -> Table {
    let names = groups.groups.iter().map(|group| &group.label.name);
    let columns = vec![
        Column::samples(pick(samples, groups.cohort.samples())),
        decimals("score", &measure.name, measure.values.iter().copied()),
        Column::category("score_group", "Group", names, groups.codes.iter().copied().map(Some)),
    ];
    Table::new("patients", "Patients", RowKind::Samples, columns)
}
