//! Survival curves, log-rank tests and Cox models.

use std::sync::Arc;

use foldhash::HashMap;

use super::design::Term;
use super::literal::{number, quoted, strings, vector};
use super::script::Script;
use super::{RScript, recipe};
use crate::analysis::parts::annotation::pick;
use crate::analysis::survival::outcome::Outcome;
use crate::data::{Column, Endpoint, NumberStyle, RowKind, Table};
use crate::error::Result;
use crate::math::order::arrange;
use crate::prepare::Prepared;
use crate::stats::survival::clear_of_values;

/// Those who were analysed, and the columns that their model allows for.
pub struct Patients {
    data: Arc<Prepared>,
    endpoint: Endpoint,
    samples: Vec<usize>,
    covariates: Vec<Covariate>,
    stratum: Option<String>,
}

/// A column's name and, unless it enters as numbers, its levels with the reference first.
type Covariate = (String, Option<Vec<String>>);

/// What the curves are drawn by.
pub enum Subject {
    Nothing,
    Column(String),
    /// The rows of the genes that raise a score, and of those that lower it.
    Genes([Vec<usize>; 2]),
}

impl Patients {
    pub fn of(data: &Arc<Prepared>, outcome: &Outcome) -> Self {
        let (endpoint, samples) = (outcome.endpoint.clone(), outcome.cohort.samples().to_vec());
        Self { data: data.clone(), endpoint, samples, covariates: Vec::new(), stratum: None }
    }

    pub fn adjusted(self, covariates: Vec<Covariate>, stratum: Option<String>) -> Self {
        Self { covariates, stratum, ..self }
    }

    /// `split` is the name of the rule. The random one cannot be repeated.
    pub fn markers(self, split: &'static str) -> Option<RScript> {
        if split == "random" {
            return None;
        }
        recipe("the log-rank screen", move |script| {
            self.write(script, Vec::new())?;
            match split {
                "median" | "symmetric" => {
                    script.step("Equal values stay in one group, and no cut leaves a side empty.");
                    script.code(include_str!("templates/quantile_cut.R"));
                    script.code(match split {
                        "median" => "in_group <- function(y, row) y > cut_at(y, 0.5)",
                        _ => include_str!("templates/both_tails.R"),
                    });
                }
                _ => {
                    script.add_table(self.cuts(script.results("results")?));
                    script.step("The cuts that Ogive chose, each moved halfway to the next value.");
                    script.code(include_str!("templates/given_cuts.R"));
                }
            }
            script.with_gene_loop();
            script.step(
                "The log-rank test and the hazard ratio. R has only the chi-square p-value, which\n\
                 Ogive gives as p_chisq beside its permutation p-value.",
            );
            script.code(include_str!("templates/markers.R"));
            script.compare("results")
        })
    }

    /// A cut may equal a patient's value, which rounding in R could then put on its other side.
    fn cuts(&self, results: &Table) -> Table {
        let (expression, ids) = (&self.data.expression, &results.columns[0]);
        let rows: HashMap<&str, usize> =
            expression.genes.iter().map(String::as_str).zip(0..).collect();
        let moved = |name: &str| {
            let cuts = (0..results.row_count()).map(|row| {
                let cut = results.column(name).map_or(f64::NAN, |cuts| cuts.number(row));
                clear_of_values(
                    cut,
                    expression.values.row(rows[ids.values.text(row)]),
                    &self.samples,
                )
            });
            Column::numbers(name, "", NumberStyle::Decimal, cuts)
        };
        let columns = vec![ids.clone(), moved("cut"), moved("lower_cut")];
        Table::new("cuts", "", RowKind::Genes, columns)
    }

    pub fn cox_screen(self) -> Option<RScript> {
        recipe("the Cox screen", move |script| {
            let terms = self.write(script, Vec::new())?;
            script.with_gene_loop();
            script.step("A model for each gene. One whose estimate runs to infinity has none.");
            script.assign("formula", self.formula(terms.into_iter().chain(["y".into()])));
            script.code(include_str!("templates/cox.R"));
            script.compare("results")
        })
    }

    /// `steps` has the units of each coefficient's hazard ratio.
    pub fn cox_model(self, genes: Vec<usize>, steps: Vec<f64>) -> Option<RScript> {
        recipe("the Cox model", move |script| {
            let genes = pick(&self.data.expression.genes, &genes);
            let term = |(id, position): (&String, usize)| {
                Term::new(&format!("gene_{position}"), format!("x[{}, ]", quoted(id)))
            };
            let terms = self.write(script, genes.iter().zip(1..).map(term).collect())?;
            script.step(
                "Each hazard ratio is for so many units: for a gene, one standard deviation.",
            );
            script.assign("units", vector(steps.iter().copied().map(number)));
            let covariates = self.covariates.iter().map(|covariate| &covariate.0);
            script.assign("variables", strings(covariates.chain(&genes)));
            script.assign("formula", self.formula(terms.into_iter()));
            script.code(include_str!("templates/cox_model.R"));
            script.compare_with("hazards_check", script.results("hazards-check")?.clone());
            script.compare("results")
        })
    }

    pub fn curves(self, subject: Subject) -> Option<RScript> {
        recipe("the survival curves", move |script| {
            let (sheet, ids) = (&self.data.sheet, &self.data.expression.genes);
            let scores = script.table("patients");
            let term = match &subject {
                Subject::Column(name) => {
                    let name_in_r = if scores.is_some() { "score" } else { "group" };
                    Some(script.term(
                        name_in_r,
                        sheet.column(name)?,
                        scores.is_some(),
                        &self.samples,
                    )?)
                }
                _ => None,
            };
            self.write(script, term.into_iter().collect())?;
            match &subject {
                Subject::Nothing => script.code("samples$group <- factor(\"all\")"),
                Subject::Column(_) => {}
                Subject::Genes([up, down]) if up.len() == 1 && down.is_empty() => {
                    script.assign("samples$score", format!("x[{}, ]", quoted(&ids[up[0]])));
                }
                Subject::Genes([up, down]) => {
                    script.step(
                        "The score is the mean z-score, with the sign reversed for some genes.",
                    );
                    script.assign("up", strings(up.iter().map(|&row| &ids[row])));
                    script.assign("down", strings(down.iter().map(|&row| &ids[row])));
                    script.code(include_str!("templates/score.R"));
                }
            }
            if let Some(scores) = scores {
                write_groups(script, scores);
            }
            let groups = script.results("results")?;
            let names =
                (0..groups.row_count()).map(|row| quoted(groups.columns[0].values.text(row)));
            script.step("Kaplan-Meier estimates, with intervals on the log scale.");
            script.assign("group_names", vector(names));
            if scores.is_none() && matches!(subject, Subject::Column(_)) {
                script.code("samples$group <- factor(samples$group, group_names)");
            }
            let landmark = script.summary_number("landmark");
            script.assign("landmark", number(landmark.unwrap_or(f64::NAN)));
            script.code(include_str!("templates/curves.R"));
            if groups.column("hazard_ratio").is_some() {
                script.step(
                    "The log-rank test and the hazard ratios. R has only the chi-square p-value, which\n\
                     Ogive gives as p_chisq beside its permutation p-value.",
                );
                script.code(include_str!("templates/log_rank.R"));
                script.compare_summary("log_rank", &["chisq", "p_chisq"]);
            }
            script.compare("results")
        })
    }

    /// Defines `x` and `samples`. Gives the names of the covariates and then of the `further` terms.
    fn write(&self, script: &mut Script, further: Vec<Term>) -> Result<Vec<String>> {
        let (sheet, Endpoint { time, event, .. }) = (&self.data.sheet, &self.endpoint);
        script.values(&self.data)?;
        script.library("survival");
        let mut terms = vec![
            Term::new("time", script.numbers(time, sheet.column(time)?.as_numbers()?)),
            Term::new("event", script.numbers(event, &sheet.column(event)?.as_events()?)),
        ];
        for ((name, levels), position) in self.covariates.iter().zip(1..) {
            let column = sheet.column(name)?;
            let source = match levels {
                Some(levels) => script.factor(column, levels.iter()),
                None => script.numbers(name, column.as_numbers()?),
            };
            terms.push(Term::new(&format!("covariate_{position}"), source));
        }
        terms.extend(further);
        let names = terms[2..].iter().map(|term| term.name.clone()).collect();
        if let Some(name) = &self.stratum {
            terms.push(Term::new("stratum", script.labels(sheet.column(name)?)));
        }
        script.step("The patients. An event is 1, and the end of follow-up without one is 0.");
        script.sample_frame(&terms, &self.samples, "x");
        Ok(names)
    }

    fn formula(&self, terms: impl Iterator<Item = String>) -> String {
        let terms: Vec<String> =
            terms.chain(self.stratum.iter().map(|_| "strata(stratum)".into())).collect();
        format!("Surv(time, event) ~ {}", terms.join(" + "))
    }
}

/// Cuts `samples$score` where the groups of Ogive's table of patients change.
fn write_groups(script: &mut Script, patients: &Table) {
    let (scores, groups) = (&patients.columns[1].values, &patients.columns[2].values);
    let mut order: Vec<usize> = (0..patients.row_count()).collect();
    arrange(&mut order, &|a, b| scores.number(a).total_cmp(&scores.number(b)));
    let changes = order.windows(2).filter(|two| groups.text(two[0]) != groups.text(two[1]));
    let cuts = changes.map(|two| number(scores.number(two[0]).midpoint(scores.number(two[1]))));
    let cuts: Vec<String> = cuts.collect();
    let pools_tails =
        cuts.len() == 2 && groups.text(order[0]) == groups.text(order[order.len() - 1]);
    script.step("The cuts that Ogive chose, each moved halfway between the two nearest patients.");
    let has_several = cuts.len() > 1 && !pools_tails;
    script.assign("cuts", vector(cuts));
    script.code(match pools_tails {
        true => "samples$group <- factor(samples$score < cuts[1] | samples$score > cuts[2])",
        false => "samples$group <- cut(samples$score, c(-Inf, cuts, Inf))",
    });
    if has_several {
        script.step("If the lowest group has no events, the one with the most is the reference.");
        script.code("events <- tapply(samples$event, samples$group, sum)");
        script
            .code("if (events[1] == 0) samples$group <- relevel(samples$group, which.max(events))");
    }
}
