//! The patients who have everything that a Cox model needs, and the tables that describe them.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::flow::{self, Step};
use super::outcome::Outcome;
use super::text::counts;
use super::variable::{Coding, Variable, rows_of};
use crate::analysis::parts::annotation::{as_scale, pick};
use crate::analysis::r_script;
use crate::data::option::{AnyColumn, CategoryColumn};
use crate::data::{Column, ColumnKind, Notice, RowKind, SampleColumn, Table, words};
use crate::error::{Result, refuse};
use crate::figure::Figure;
use crate::math::order;
use crate::prepare::Prepared;
use crate::stats::survival::Cohort;

pub const MOST_TERMS: usize = 100;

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

    /// From all samples to the patients who were analysed.
    pub fn flow(&self) -> Table {
        let no_outcome = self.outcome.left_out.iter();
        let mut steps: Vec<(String, usize)> =
            no_outcome.map(|(why, ids)| (format!("With {}", why.reason()), ids.len())).collect();
        steps.extend(
            self.incomplete.iter().map(|(name, ids)| (format!("With no {name}"), ids.len())),
        );
        steps.insert(0, ("Samples".into(), 0));
        steps.push(("Analysed".into(), 0));
        let mut remaining = self.cohort.len() + steps.iter().map(|step| step.1).sum::<usize>();
        let left = steps.iter().map(|step| {
            remaining -= step.1;
            remaining
        });
        let columns = vec![
            Column::text("step", "Step", steps.iter().map(|step| &step.0)),
            counts("left_out", "Left out", steps.iter().map(|step| step.1)),
            counts("remaining", "Remaining", left),
        ];
        Table::new("flow", "Patient flow", RowKind::Other, columns)
    }

    /// `None` if nobody was left out.
    pub fn flow_diagram(&self, data: &Prepared) -> Option<Figure> {
        const MOST_COLUMNS: usize = 3;
        let kept = data.expression.samples.len();
        let all = data.source.expression.as_ref().map_or(kept, |raw| raw.samples.len());
        let mut no_outcome = vec![(all - kept, "excluded beforehand".to_owned())];
        let reasons = self.outcome.left_out.iter();
        no_outcome.extend(reasons.map(|(why, ids)| (ids.len(), format!("with {}", why.reason()))));
        let (named, rest) = self.incomplete.split_at(self.incomplete.len().min(MOST_COLUMNS));
        let mut incomplete: Vec<(usize, String)> =
            named.iter().map(|(name, ids)| (ids.len(), format!("with no {name}"))).collect();
        incomplete.push((rest.iter().map(|(_, ids)| ids.len()).sum(), "lacking others".into()));

        let eligible = words::counted(self.eligible.cohort.len(), "patient") + " with an outcome";
        let steps = [
            Step { left_out: no_outcome, remaining: eligible },
            Step {
                left_out: incomplete,
                remaining: words::counted(self.cohort.len(), "complete case"),
            },
        ];
        let end = format!("Analysed, with {}", words::counted(self.cohort.event_count(), "event"));
        (all > self.cohort.len()).then(|| flow::figure(words::counted(all, "sample"), &steps, end))
    }

    /// The usual first table of a paper.
    pub fn baseline(&self) -> Table {
        let cohort = &self.cohort;
        let mut rows =
            vec![("All patients".to_owned(), words::count(cohort.len()), cohort.event_count())];
        for Variable { name, coding, rows: terms } in &self.variables {
            let Coding::Levels(levels) = coding else {
                let mut values = cohort.gather(&terms[0]);
                order::sort(&mut values);
                let [median, low, high] =
                    [0.5, 0.25, 0.75].map(|p| words::number(order::quantile(&values, p)));
                let summary = format!("{median} ({low} to {high})");
                rows.push((format!("{name}, median (quartiles)"), summary, cohort.event_count()));
                continue;
            };
            let code =
                |sample: usize| terms.iter().position(|row| row[sample] > 0.0).map_or(0, |t| t + 1);
            for (level, label) in levels.iter().enumerate() {
                let members = cohort.subset(|at| code(cohort.samples()[at]) == level);
                let share = words::percent(members.len() as f64 / cohort.len() as f64);
                let summary = format!("{} ({share})", words::count(members.len()));
                rows.push((format!("{name}: {label}"), summary, members.event_count()));
            }
        }
        let columns = vec![
            Column::text("characteristic", "Characteristic", rows.iter().map(|row| &row.0)),
            Column::text("patients", "Patients", rows.iter().map(|row| &row.1)),
            counts("events", "Events", rows.iter().map(|row| row.2)),
        ];
        Table::new("baseline", "Baseline characteristics", RowKind::Other, columns)
    }
}
