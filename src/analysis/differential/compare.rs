//! `compare-methods`: the same comparison by several methods, and where they disagree.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::dependence::Dependence;
use super::detail::{Outliers, gene_name, points};
use super::method::{Findings, Method, Procedure, Study, Tuning, lineup};
use super::results::{Thresholds, effect_column};
use super::{agreement, text};
use crate::analysis::parts::annotation::pick;
use crate::analysis::parts::model::ModelOptions;
use crate::analysis::parts::p_values::{by_significance, p_value_column, q_value_column};
use crate::analysis::parts::references::BENJAMINI_HOCHBERG;
use crate::analysis::{About, Analysis, Context, Details, Output, SummaryValue, Topic};
use crate::data::words::{count, counted, list};
use crate::data::{Column, Notice, NumberStyle, RowKind, Table};
use crate::error::{Error, Result, refuse};
use crate::job::Job;
use crate::prepare::Prepared;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CompareMethods {
    #[serde(flatten)]
    model: ModelOptions,

    /// # Methods
    /// The methods to compare. If empty, all that suit the data and the design.
    methods: Vec<Method>,

    /// # Robust t as published
    /// Also run the robust t without moderation, as in its paper. It calls far too many genes.
    #[schemars(extend("advanced" = true))]
    published: bool,

    #[serde(flatten)]
    thresholds: Thresholds,

    #[serde(flatten)]
    tuning: Tuning,
}

/// One method's result, with genes in the order of the data.
pub struct Run {
    pub procedure: &'static Procedure,
    findings: Findings,
    q_values: Vec<f64>,
    pub calls: Vec<Option<usize>>,
}

impl Analysis for CompareMethods {
    const ABOUT: About = About {
        id: "compare-methods",
        topic: Topic::Differential,
        title: "Compare methods",
        question: "Do my genes depend on the method, or on an outlier?",
        explanation: "Runs the same comparison by every method that suits the design, and shows \
            which genes they agree on. It lists the genes that the usual method and the robust t \
            call differently because of an outlying value. Use it to check a result, not to pick \
            the method that finds the most.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let data = context.data()?;
        let (study, mut runs, mut notices) = self.run_all(data, job)?;
        let (genes, usual) = (&data.expression.genes, &runs[0]);
        notices.extend(untested(&runs, genes));
        let votes = votes(&runs);
        let p_values: Vec<f64> = usual.findings.tests.iter().map(|test| test.p_value).collect();
        let rows = by_significance(&p_values);
        let mut tables = vec![results(&runs, &votes, &rows, &study), agreement::table(&runs)];
        let mut figures = vec![agreement::calls(&runs, &study.model, &self.thresholds)];
        figures.extend(agreement::overlaps(&runs));

        let [by_any, by_most, by_all] = [1, runs.len() / 2 + 1, runs.len()]
            .map(|least| votes.iter().filter(|&&votes| votes >= least).count());
        let mut summary = vec![
            SummaryValue::new("methods", runs.len()).shown_as("Methods", count(runs.len())),
            SummaryValue::new("called_by_any", by_any).shown_as("Called by any", count(by_any)),
            SummaryValue::new("called_by_most", by_most).shown_as("Called by most", count(by_most)),
            SummaryValue::new("called_by_all", by_all).shown_as("Called by all", count(by_all)),
            SummaryValue::new("group_column", study.model.column.clone()),
        ];
        let mut headline = self.headline(runs.len(), by_any, by_most);
        if let Some(dependence) = self.dependence(&runs) {
            tables[0].columns.insert(3, dependence.column(&rows));
            let dependent = rows.iter().copied().filter(|&row| dependence.kinds[row].is_some());
            let dependent: Vec<usize> = dependent.collect();
            if !dependent.is_empty() {
                let mut columns = results(&runs, &votes, &dependent, &study).columns;
                columns.insert(1, dependence.column(&dependent));
                let title = "Calls that depend on an outlier";
                tables.push(Table::new("outlier-dependent", title, RowKind::Genes, columns));
                headline +=
                    &format!("; for {}, the call depends on an outlier", count(dependent.len()));
            }
            summary.push(dependence.summary());
            notices.extend(dependence.notice(genes));
            figures.insert(0, dependence.figure(genes));
        }

        let (mut methods, mut references) = (text::design(&study), vec![BENJAMINI_HOCHBERG]);
        for Run { findings, procedure, .. } in &mut runs {
            methods += &format!(" {}: {}", procedure.name, findings.methods);
            references.append(&mut findings.references);
            findings.figures.clear();
        }
        references.sort_unstable();
        references.dedup();
        methods += &format!(
            " Each method's p-values were adjusted by the method of Benjamini and Hochberg (1995), \
             and genes were called at {}.",
            self.thresholds.in_words()
        );
        let (headline, details) = (headline + ".", Some(details(study, runs)));
        Ok(Output {
            headline,
            summary,
            tables,
            figures,
            notices,
            methods,
            references,
            details,
            ..Output::default()
        })
    }
}

impl CompareMethods {
    /// The first method's study, the methods that could run, and what there is to say of them.
    fn run_all(&self, data: &Arc<Prepared>, job: &Job) -> Result<(Study, Vec<Run>, Vec<Notice>)> {
        let procedures = lineup(&self.methods, self.published, data.scale);
        let (mut first, mut runs, mut notices) = (None, Vec::new(), Vec::<Notice>::new());
        let (mut refusals, dispersions) = (Vec::new(), Arc::default());
        for &procedure in &procedures {
            let job = job.stage(procedure.name, 1.0 / procedures.len() as f64);
            let study = Study::new(data, &self.model, &self.tuning, procedure, &job)?;
            let study = Study { dispersions: Arc::clone(&dispersions), ..study };
            let mut findings = match study.run(&job) {
                Err(Error::Input(reason)) if self.methods.is_empty() => {
                    refusals.push((procedure.name, reason));
                    job.advance(1.0)?;
                    continue;
                }
                outcome => outcome?,
            };
            for notice in study.model.notices.iter().cloned().chain(findings.notices.drain(..)) {
                if !notices.contains(&notice) {
                    notices.push(notice);
                }
            }
            let (q_values, calls) = self.thresholds.calls(&findings.tests);
            runs.push(Run { procedure, findings, q_values, calls });
            first.get_or_insert(study);
        }
        let (names, reasons): (Vec<&str>, Vec<String>) = refusals.into_iter().unzip();
        let Some(study) = first.filter(|_| runs.len() > 1) else {
            refuse!("A comparison needs two methods or more. {}", reasons.join(" "));
        };
        if !names.is_empty() {
            let text =
                format!("Left out, as unable to honour this design: {}.", list(names, "and"));
            notices.push(Notice::warning(text).listing(reasons));
        }
        notices.extend(text::unequal_spreads(&study));
        Ok((study, runs, notices))
    }

    /// The robust test against the first of the others.
    fn dependence(&self, runs: &[Run]) -> Option<Dependence> {
        let robust = runs.iter().map(|run| &run.findings).find(|f| f.weighting.is_some())?;
        let usual = runs.iter().find(|run| run.findings.weighting.is_none())?;
        let (usual, fits) =
            ((usual.procedure.name, &usual.findings.tests[..]), &robust.weighting.as_ref()?.fits);
        Some(Dependence::new(usual, &robust.tests, fits, &self.thresholds))
    }

    fn headline(&self, methods: usize, by_any: usize, by_most: usize) -> String {
        let level = self.thresholds.in_words();
        match by_any {
            0 => format!("Nothing survives correction at {level} by any of the {methods} methods"),
            _ => format!(
                "At {level}, {} {} called by at least one of {methods} methods, and {} by most of them",
                counted(by_any, "gene"),
                if by_any == 1 { "is" } else { "are" },
                count(by_most)
            ),
        }
    }
}

/// How many methods call each gene.
fn votes(runs: &[Run]) -> Vec<usize> {
    let of_gene = |gene: usize| runs.iter().filter(|run| run.calls[gene].is_some()).count();
    (0..runs[0].calls.len()).map(of_gene).collect()
}

fn results(runs: &[Run], votes: &[usize], rows: &[usize], study: &Study) -> Table {
    let effects = rows.iter().map(|&row| runs[0].findings.tests[row].effect).collect();
    let mut effects = effect_column(effects, &study.model);
    effects.help += &format!(" As {} estimates it.", runs[0].procedure.name);
    let votes = rows.iter().map(|&row| votes[row] as f64);
    let mut columns = vec![
        Column::genes(pick(&study.shown.expression.genes, rows)),
        effects,
        Column::numbers("methods_calling", "Methods", NumberStyle::Integer, votes)
            .with_help("How many of the methods call the gene."),
    ];
    columns.extend(runs.iter().map(|Run { procedure, q_values, .. }| {
        let (name, label) = (format!("q_{}", procedure.id), format!("q, {}", procedure.name));
        Column::numbers(&name, &label, NumberStyle::PValue, pick(q_values, rows))
    }));
    Table::new("results", "Genes", RowKind::Genes, columns)
}

fn untested(runs: &[Run], genes: &[String]) -> Option<Notice> {
    let lacks_a_test = |&gene: &usize| runs.iter().any(|run| run.q_values[gene].is_nan());
    let ids: Vec<&String> = (0..genes.len()).filter(lacks_a_test).map(|at| &genes[at]).collect();
    let text = format!(
        "At least one method has no test for {} with too few values, no variation within the \
         groups, or values far from a log scale. That counts as no call.",
        counted(ids.len(), "gene")
    );
    (!ids.is_empty()).then(|| Notice::info(text).listing(ids))
}

fn details(Study { shown, model, .. }: Study, runs: Vec<Run>) -> Details {
    Box::new(move |gene, _| {
        let row = shown.expression.find_gene(gene)?;
        let weighting = runs.iter().find_map(|run| run.findings.weighting.as_ref());
        let outliers = weighting.map(|weighting| Outliers::of(weighting, row));
        let mut detail = points(&shown, &model, row, outliers);

        let names = |is_called: bool| -> Vec<&str> {
            let those = runs.iter().filter(|run| run.calls[row].is_some() == is_called);
            those.map(|run| run.procedure.name).collect()
        };
        let gene = gene_name(&shown, row);
        detail.headline = match (names(true), names(false)) {
            (with, _) if with.is_empty() => format!("No method calls {gene}."),
            (_, without) if without.is_empty() => format!("Every method calls {gene}."),
            (with, without) => {
                format!(
                    "{gene} is called by {}, but not by {}.",
                    list(with, "and"),
                    list(without, "or")
                )
            }
        };
        let tests = || runs.iter().map(|run| run.findings.tests[row]);
        let columns = vec![
            Column::text("method", "Method", runs.iter().map(|run| run.procedure.name)),
            effect_column(tests().map(|test| test.effect).collect(), &model),
            p_value_column(tests().map(|test| test.p_value)),
            q_value_column(runs.iter().map(|run| run.q_values[row])),
        ];
        detail.tables.insert(0, Table::new("methods", "By each method", RowKind::Other, columns));
        Ok(detail)
    })
}
