//! `box-cox`: how many genes are normal after each Box-Cox transformation.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::shapes::{ROUNDING_METHOD, SHAPE_PAPER, normality_test_name, reason, tie_notice};
use super::{About, Analysis, Context, Detail, Output, SummaryValue, Topic, r_script};
use crate::data::NumberStyle::{Integer, PValue, Share};
use crate::data::{Column, Notice, RowKind, Table, words};
use crate::error::{Result, refuse};
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Link, Marks, Plot, Stroke};
use crate::job::Job;
use crate::stats::shape::{FEWEST_VALUES, LAMBDAS, LEVEL, Obstacle, Sweep, box_cox_sweep};

type Outcome = std::result::Result<Sweep, Obstacle>;

/// The lowest p-value drawn for a gene, so that the part near the threshold stays readable.
const LOWEST_P_DRAWN: f64 = 1e-12;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct BoxCox {}

impl Analysis for BoxCox {
    const ABOUT: About = About {
        id: "box-cox",
        topic: Topic::Distributions,
        title: "Box-Cox sweep",
        question: "Would a power transformation make more genes follow a bell curve?",
        explanation: "Raises every gene's log2 values to each power (lambda) from -10 to 10, and \
            counts the genes that then pass a test of normality. Lambda 1 leaves the shape as it \
            is, and lambda 0 takes a further logarithm. If the count peaks at or near 1, no \
            common transformation helps. Only genes whose values are all above zero take part.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let data = context.data()?;
        let expression = data.expression.clone();
        let outcomes = box_cox_sweep(&expression.values, &job.stage("Transforming genes", 1.0))?;
        let tested = outcomes.iter().flatten().count();
        if tested == 0 {
            refuse!(
                "No gene can be transformed. A Box-Cox sweep needs genes with at least \
                 {FEWEST_VALUES} values that vary and are all above zero on the log2 scale, so use \
                 enough samples, and expression levels rather than ratios or standardised values."
            );
        }
        let normal_at = |step| outcomes.iter().flatten().filter(move |s| s.p_values[step] >= LEVEL);
        let counts: Vec<f64> = (0..LAMBDAS.count()).map(|i| normal_at(i).count() as f64).collect();
        let shares: Vec<f64> = counts.iter().map(|count| count / tested as f64).collect();
        let (best, before) = (best_step(&counts), Sweep::UNTRANSFORMED);
        let share = |name, label, step: usize| {
            SummaryValue::new(name, shares[step]).shown_as(label, words::percent(shares[step]))
        };
        Ok(Output {
            headline: headline(&counts, tested),
            summary: vec![
                SummaryValue::new("genes", tested).shown_as("Genes tested", words::count(tested)),
                SummaryValue::new("best_lambda", lambda(best))
                    .shown_as("Best lambda", lambda(best).to_string()),
                SummaryValue::new("count_untransformed", counts[before] as usize),
                SummaryValue::new("count_best", counts[best] as usize),
                share("share_untransformed", "Normal as they are", before),
                share("share_best", "Normal at the best lambda", best),
            ],
            tables: vec![sweep_table(&counts, &shares), gene_table(&expression.genes, &outcomes)],
            figures: vec![Figure::new(
                "sweep",
                "Normal genes after each transformation",
                "The share of genes that pass the test of normality when all are given the same \
                 lambda. The dashed line marks the share without a transformation.",
                sweep_plot(
                    Axis::new("Genes that fit a bell curve", AxisScale::Percent).from(0.0),
                    &shares,
                    shares[before],
                ),
            )],
            notices: notices(&expression.genes, &outcomes),
            methods: format!(
                "Following de Torrenté et al. (2020), the log2 values x of each gene with all \
                 values above zero were transformed to (x^λ - 1) / λ for each whole λ from -10 to \
                 10 (ln x for λ = 0; Box and Cox 1964). A gene was counted as normal if the {} \
                 test gave p ≥ {LEVEL}.{}",
                normality_test_name(expression.samples.len()),
                if outcomes.iter().flatten().any(|sweep| sweep.rounded) {
                    ROUNDING_METHOD
                } else {
                    ""
                }
            ),
            references: vec![
                SHAPE_PAPER,
                "Box GEP, Cox DR (1964). An analysis of transformations. Journal of the Royal \
                 Statistical Society B 26, 211-252.",
            ],
            r_script: r_script::explore::box_cox(data),
            details: Some(Box::new(move |id, _| {
                let row = expression.find_gene(id)?;
                Ok(detail(&expression.genes[row], &outcomes[row]))
            })),
            ..Output::default()
        })
    }
}

fn lambda(step: usize) -> i32 {
    LAMBDAS.start() + step as i32
}

/// The step with the largest value; among equals, the mildest transformation.
fn best_step(values: &[f64]) -> usize {
    let strength = |step: usize| step.abs_diff(Sweep::UNTRANSFORMED);
    (0..values.len())
        .max_by(|&a, &b| values[a].total_cmp(&values[b]).then(strength(b).cmp(&strength(a))))
        .unwrap_or(Sweep::UNTRANSFORMED)
}

fn headline(counts: &[f64], tested: usize) -> String {
    let describe = |step: usize| {
        let share = words::percent(counts[step] / tested as f64);
        format!("{} ({share})", words::count(counts[step] as usize))
    };
    let (genes, before) = (words::counted(tested, "gene"), describe(Sweep::UNTRANSFORMED));
    match best_step(counts) {
        Sweep::UNTRANSFORMED => format!(
            "No transformation helps: of {genes}, the number that fit a bell curve is highest, at \
             {before}, when the values are left as they are."
        ),
        best => format!(
            "Of {genes}, the number that fit a bell curve rises from {before} to {} with the best \
             transformation, lambda = {}.",
            describe(best),
            lambda(best)
        ),
    }
}

fn sweep_table(counts: &[f64], shares: &[f64]) -> Table {
    let columns = vec![
        Column::numbers("lambda", "Lambda", Integer, LAMBDAS.map(f64::from))
            .with_help("The power. 1 leaves the shape as it is, and 0 takes the logarithm."),
        Column::numbers("normal_genes", "Normal genes", Integer, counts.iter().copied())
            .with_help(&format!("Genes whose test of normality gives p of {LEVEL} or more.")),
        Column::numbers("share", "Share", Share, shares.iter().copied()),
    ];
    Table::new("results", "Normal genes by lambda", RowKind::Other, columns)
}

fn gene_table(ids: &Arc<[String]>, outcomes: &[Outcome]) -> Table {
    let numbers = |name, label, style, value: fn(&[f64]) -> f64| {
        let values = outcomes.iter().map(|o| o.as_ref().map_or(f64::NAN, |s| value(&s.p_values)));
        Column::numbers(name, label, style, values)
    };
    let notes = outcomes.iter().map(|outcome| match outcome {
        Ok(sweep) if sweep.rounded => "rounded: judged with ties spread out".into(),
        Ok(sweep) if sweep.tied => "many tied values".into(),
        Ok(_) => String::new(),
        Err(obstacle) => format!("not tested: {}", reason(*obstacle)),
    });
    let columns = vec![
        Column::genes(ids.clone()),
        numbers("p_untransformed", "p as it is", PValue, |p| p[Sweep::UNTRANSFORMED])
            .with_help(&format!("Below {LEVEL}, the gene does not fit a bell curve.")),
        numbers("best_lambda", "Best lambda", Integer, |p| lambda(best_step(p)).into())
            .with_help("The power that brings this gene closest to a bell curve."),
        numbers("p_best", "p at best lambda", PValue, |p| p[best_step(p)])
            .with_help("The largest of the gene's 21 p-values, so it flatters the fit."),
        Column::text("reason", "Note", notes),
    ];
    Table::new("genes", "Best lambda of each gene", RowKind::Genes, columns)
}

fn sweep_plot(axis: Axis, values: &[f64], rule: f64) -> Plot {
    let (x, y): (Vec<f64>, _) = (LAMBDAS.map(f64::from).collect(), values.to_vec());
    let untransformed = Marks::Points { x: vec![1.0], y: vec![y[Sweep::UNTRANSFORMED]] };
    let line = Marks::Line { x: x.clone(), y: y.clone(), stroke: Stroke::Solid };
    let layers = [
        Layer::new(Marks::HorizontalRule(rule), Color::Muted),
        Layer::new(line, Color::Series(0)),
        Layer::new(Marks::Points { x, y }, Color::Series(0))
            .labelled(LAMBDAS.map(|lambda| format!("lambda = {lambda}")), Link::None),
        Layer::new(untransformed, Color::Ink).in_legend("Untransformed"),
    ];
    Plot::new(Axis::new("Lambda", AxisScale::Integer), axis, layers)
}

fn notices(ids: &[String], outcomes: &[Outcome]) -> Vec<Notice> {
    use Obstacle::{Constant, Infinite, NotPositive, TooFewValues};
    let ids_where = |holds: &dyn Fn(&Outcome) -> bool| -> Vec<&String> {
        ids.iter().zip(outcomes).filter(|(_, outcome)| holds(outcome)).map(|(id, _)| id).collect()
    };
    let left_out = [NotPositive, TooFewValues, Constant, Infinite].map(|obstacle| {
        let ids = ids_where(&|outcome| *outcome == Err(obstacle));
        let genes = words::counted(ids.len(), "gene");
        let text = format!("The sweep leaves out {genes} with {}.", reason(obstacle));
        let is_most = 2 * ids.len() > outcomes.len();
        let notice = if is_most { Notice::warning(text) } else { Notice::info(text) };
        (!ids.is_empty()).then(|| notice.listing(ids))
    });
    let tied = ids_where(&|outcome| outcome.as_ref().is_ok_and(|sweep| sweep.tied));
    left_out.into_iter().chain([tie_notice(tied, ids.len())]).flatten().collect()
}

fn detail(id: &str, outcome: &Outcome) -> Detail {
    let p_values = match outcome {
        Ok(sweep) => sweep.p_values,
        Err(obstacle) => {
            let headline = format!("{id} was not transformed: it has {}.", reason(*obstacle));
            return Detail { headline, ..Detail::default() };
        }
    };
    let best = best_step(&p_values);
    let headline = if p_values[Sweep::UNTRANSFORMED] >= LEVEL {
        format!("{id} fits a bell curve as it is.")
    } else if p_values[best] >= LEVEL {
        format!("{id} fits a bell curve after a transformation, best at lambda = {}.", lambda(best))
    } else {
        format!("No lambda from -10 to 10 makes {id} fit a bell curve.")
    };
    let axis = Axis::new("p-value of the test of normality", AxisScale::Log).to(1.0);
    let figure = Figure::new(
        "sweep",
        &format!("Normality of {id} by lambda"),
        &format!(
            "Above the dashed line (p = {LEVEL}) the transformed gene fits a bell curve. Values \
             below {LOWEST_P_DRAWN:e} are drawn at that level."
        ),
        sweep_plot(axis, &p_values.map(|p| p.max(LOWEST_P_DRAWN)), LEVEL),
    );
    Detail { headline, figures: vec![figure], ..Detail::default() }
}
