//! The forest's genes, from the most important to the least.

use super::Model;
use crate::data::{Column, NumberStyle, RowKind, Table};
use crate::error::Result;
use crate::job::Job;
use crate::math::order;
use crate::stats::survival::forest::Importance;
use crate::stats::survival::{Gatherer, SingleCox};

/// In the order that gives lower risk blue and higher risk red.
pub const DIRECTIONS: [&str; 3] = ["Lower risk", "Higher risk", "No steady trend"];

/// A trend is named below this p-value. It only describes the gene, and is no finding.
const TREND_LEVEL: f64 = 0.05;

pub struct Gene {
    pub row: usize,
    pub importance: Importance,
    /// The share of folds that chose it.
    pub chosen: f64,
    /// The position in [`DIRECTIONS`].
    pub direction: usize,
}

pub fn rank(model: &Model, job: &Job) -> Result<Vec<Gene>> {
    let (values, held_out) = (&model.data.expression.values, &model.held_out);
    let (rows, importances) = (held_out.forest.genes(), held_out.forest.importance(job)?);
    let mut ranked = Vec::from_iter(0..rows.len());
    order::arrange(&mut ranked, &|a, b| {
        importances[b].loss.total_cmp(&importances[a].loss).then(rows[a].cmp(&rows[b]))
    });
    let scratch = <(Gatherer, SingleCox)>::default;
    job.part(0.0).map(rows.len(), scratch, |(gatherer, cox), place| {
        let index = ranked[place];
        let row = rows[index];
        let (cohort, values) = gatherer.gather(&model.outcome.cohort, values.row(row));
        let direction = match cox.fit(cohort, values) {
            Ok(trend) if trend.p_value() < TREND_LEVEL => usize::from(trend.value > 0.0),
            _ => 2,
        };
        Gene { row, importance: importances[index], chosen: held_out.chosen[index], direction }
    })
}

pub fn table(model: &Model, genes: &[Gene]) -> Table {
    let ids = genes.iter().map(|gene| model.data.expression.genes[gene.row].clone());
    let numbers = |name, label, style, value: fn(&Gene) -> f64| {
        Column::numbers(name, label, style, genes.iter().map(value))
    };
    let directions = genes.iter().map(|gene| Some(gene.direction));
    let mut columns = vec![
        Column::genes(ids.collect::<Vec<_>>()),
        numbers("importance", "Importance", NumberStyle::Decimal, |gene| gene.importance.loss)
            .with_help(
                "How far a tree's concordance falls, on average, when this gene's values are \
                 shuffled among the patients that the tree was not grown on.",
            ),
        Column::category("direction", "Higher expression", DIRECTIONS, directions)
            .with_help("The gene's own trend, where a Cox model of it alone has p below 0.05."),
        numbers("trees_using", "Trees that use it", NumberStyle::Share, |gene| {
            gene.importance.used
        }),
    ];
    if model.selection.is_some() {
        columns.push(
            numbers("folds_choosing", "Chosen again", NumberStyle::Share, |gene| gene.chosen)
                .with_help("The share of cross-validation folds that also chose this gene."),
        );
    }
    Table::new("results", "Genes of the forest", RowKind::Genes, columns)
}
