//! The patients who have everything that a Cox model needs.

mod diagram;
mod overview;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::outcome::Outcome;
use super::variable::{Coding, Variable, rows_of};
use crate::analysis::parts::annotation::{as_scale, pick};
use crate::analysis::r_script;
use crate::data::option::{AnyColumn, CategoryColumn};
use crate::data::{ColumnKind, Notice, SampleColumn, words};
use crate::error::{Result, refuse};
use crate::prepare::Prepared;
use crate::stats::survival::Cohort;

const MOST_TERMS: usize = 100;

/// With fewer events for each term, a model fits its own patients better than it will new ones.
const EVENTS_PER_TERM: usize = 10;

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Adjustment {
    /// # Adjust for
    /// Columns such as age and stage. Numbers enter as a straight line, and groups are compared
    /// with the first of them. Patients who lack a value are left out.
    pub covariates: Vec<AnyColumn>,

    /// # Stratify by
    /// A column, such as the centre, within whose groups alone patients are compared. It gets no
    /// hazard ratio, and its hazards need not be proportional.
    pub stratum: Option<CategoryColumn>,
}

pub struct Patients {
    /// Of all who have a time and a status.
    eligible: Outcome,
    /// Of those who are analysed.
    pub outcome: Outcome,
    /// The same patients, in their strata.
    pub cohort: Cohort,
    /// The covariates, then the genes.
    pub variables: Vec<Variable>,
    pub stratum: Option<String>,
    /// Who else was left out, under the first thing that they lack.
    incomplete: Vec<(String, Vec<String>)>,
    remarks: Vec<Notice>,
}

impl Adjustment {
    /// Those of `eligible` who have a value for each of these columns and of `genes`.
    pub fn select(&self, data: &Prepared, eligible: &Outcome, genes: &[usize]) -> Result<Patients> {
        let stratum = self.stratum.as_deref().map(|name| data.sheet.column(name)).transpose()?;
        let mut columns: Vec<&SampleColumn> = Vec::new();
        for name in &self.covariates {
            let column = data.sheet.column(name)?;
            if stratum.is_some_and(|stratum| stratum.name == column.name) {
                refuse!("Either adjust for \"{}\" or stratify by it, not both.", column.name);
            }
            if columns.iter().all(|known| known.name != column.name) {
                columns.push(column);
            }
        }
        let (mut cohort, mut incomplete) = (eligible.cohort.clone(), Vec::new());
        let mut require = |name: &String, has: &dyn Fn(usize) -> bool| {
            let lacking: Vec<usize> =
                cohort.samples().iter().copied().filter(|&s| !has(s)).collect();
            if !lacking.is_empty() {
                incomplete.push((name.clone(), pick(&data.expression.samples, &lacking)));
                cohort = cohort.subset(|at| has(cohort.samples()[at]));
            }
        };
        for column in columns.iter().chain(&stratum) {
            eligible.refuse_as_predictor(column)?;
            require(&column.name, &|sample| match &column.numbers {
                Some(numbers) => numbers[sample].is_finite(),
                None => column.labels[sample].is_some(),
            });
        }
        let genes: Vec<Variable> =
            genes.iter().map(|&gene| Variable::of_gene(data, gene)).collect();
        genes.iter().for_each(|gene| require(&gene.name, &|s| gene.rows[0][s].is_finite()));
        if cohort.len() < 2 || cohort.event_count() == 0 {
            refuse!(
                "Missing values in {} leave {} with {}, too few for a model. Leave out what is \
                 missing most often.",
                words::list(incomplete.iter().map(|(name, _)| name), "and"),
                words::counted(cohort.len(), "patient"),
                words::counted(cohort.event_count(), "event")
            );
        }
        let variables = columns.iter().map(|column| Variable::of_column(column, &cohort));
        let variables = variables.chain(genes.into_iter().map(Ok)).collect::<Result<Vec<_>>>()?;
        let terms = rows_of(&variables).len();
        if terms > MOST_TERMS {
            refuse!(
                "The model has {terms} terms, and the most is {MOST_TERMS}. Choose fewer, or \
                 combine the genes in a score."
            );
        }
        let remarks = columns.iter().zip(&variables).filter_map(|(c, v)| remark(c, v)).collect();
        let strata = stratum.map(|column| cohort.stratified(&column.as_factor().codes));
        Ok(Patients {
            eligible: eligible.clone(),
            cohort: strata.unwrap_or_else(|| cohort.clone()),
            outcome: Outcome { cohort, ..eligible.clone() },
            variables,
            stratum: stratum.map(|column| column.name.clone()),
            incomplete,
            remarks,
        })
    }
}

fn remark(column: &SampleColumn, variable: &Variable) -> Option<Notice> {
    let (name, levels) = (&column.name, column.as_factor().levels);
    let are_few = column.kind == ColumnKind::Number && as_scale(column).is_none();
    if variable.rows.is_empty() {
        Some(Notice::warning(format!("All patients have the same {name}, so it adjusts nothing.")))
    } else if are_few && levels.len() > 2 {
        Some(Notice::warning(format!(
            "The values of {name} ({}) enter as a straight line. If they only label groups, \
             change the column's type to groups.",
            words::list(levels, "and")
        )))
    } else {
        None
    }
}

impl Patients {
    pub fn covariates(&self) -> impl Iterator<Item = &Variable> {
        self.variables.iter().filter(|variable| !variable.is_gene() && !variable.rows.is_empty())
    }

    pub fn in_r(&self, data: &Arc<Prepared>) -> r_script::survival::Patients {
        let describe = |variable: &Variable| match &variable.coding {
            Coding::Levels(levels) => (variable.name.clone(), Some(levels.clone())),
            _ => (variable.name.clone(), None),
        };
        let covariates = self.covariates().map(describe).collect();
        r_script::survival::Patients::of(data, &self.outcome)
            .adjusted(covariates, self.stratum.clone())
    }

    pub fn covariate_names(&self) -> String {
        words::list(self.covariates().map(|variable| &variable.name), "and")
    }

    /// Such as ", adjusted for age and stratified by centre,". Empty for neither.
    pub fn adjustment(&self) -> String {
        let adjusted =
            self.covariates().next().map(|_| format!("adjusted for {}", self.covariate_names()));
        let stratified = self.stratum.as_ref().map(|name| format!("stratified by {name}"));
        match words::list(adjusted.into_iter().chain(stratified), "and") {
            text if text.is_empty() => text,
            text => format!(", {text},"),
        }
    }

    /// For a model of so many `terms`.
    pub fn notices(&self, terms: usize) -> Vec<Notice> {
        let mut notices = self.outcome.notices();
        let lost = self.eligible.cohort.len() - self.cohort.len();
        for (name, ids) in &self.incomplete {
            let text =
                format!("Left out: {} with no {name}.", words::counted(ids.len(), "patient"));
            let is_many = 10 * lost > self.eligible.cohort.len();
            notices.push(
                if is_many { Notice::warning(text) } else { Notice::info(text) }.listing(ids),
            );
        }
        notices.extend(self.remarks.clone());
        let events = self.cohort.event_count();
        if terms > 1 && events < EVENTS_PER_TERM * terms {
            notices.push(Notice::warning(format!(
                "The model has {terms} terms and {}. With fewer than {EVENTS_PER_TERM} events for \
                 each term, hazard ratios tend to be exaggerated.",
                words::counted(events, "event")
            )));
        }
        notices
    }

    pub fn methods(&self) -> String {
        if self.incomplete.is_empty() {
            return self.outcome.methods();
        }
        let lacking =
            self.incomplete.iter().map(|(name, ids)| format!("{} with no {name}", ids.len()));
        format!(
            "{} These were the complete cases among {}, without {}.",
            self.outcome.methods(),
            words::counted(self.eligible.cohort.len(), "patient"),
            words::list(lacking, "and")
        )
    }
}
