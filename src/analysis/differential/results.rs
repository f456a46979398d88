//! The genes from the strongest evidence down, with their calls, and the main table.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::method::Findings;
use crate::analysis::parts::annotation::pick;
use crate::analysis::parts::model::{Model, Question};
use crate::analysis::parts::p_values::{
    by_significance, fdr_in_words, p_value_column, q_value_column,
};
use crate::data::{Column, NumberStyle, RowKind, Table};
use crate::stats::differential::Test;
use crate::stats::fdr::benjamini_hochberg;

/// The column that holds the lists of lower and higher genes.
pub const CHANGE: &str = "change";

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Thresholds {
    /// # False discovery rate
    /// Genes with a q-value up to this are called changed.
    #[schemars(range(min = 0.000_001, max = 0.5), extend("advanced" = true))]
    pub fdr: f64,

    /// # Smallest fold change
    /// Call only genes that change at least this many times, up or down. 1 sets no limit, and 2
    /// asks for a doubling or halving. The p-values stay the same.
    #[schemars(range(min = 1, max = 1000), extend("advanced" = true))]
    pub fold_change: f64,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { fdr: 0.05, fold_change: 1.0 }
    }
}

impl Thresholds {
    /// The q-values, and the calls: 0 for a gene that is lower, and 1 for one that is higher.
    pub fn calls(&self, tests: &[Test]) -> (Vec<f64>, Vec<Option<usize>>) {
        let p_values: Vec<f64> = tests.iter().map(|test| test.p_value).collect();
        let (q_values, least) = (benjamini_hochberg(&p_values), self.fold_change.log2());
        let call = |(test, &q_value): (&Test, &f64)| {
            // Among many ties, ranks can differ although the typical difference is zero.
            let direction = if test.effect == 0.0 { test.statistic } else { test.effect };
            let is_called = q_value <= self.fdr && test.effect.abs() >= least;
            is_called.then_some(usize::from(direction > 0.0))
        };
        let calls = tests.iter().zip(&q_values).map(call).collect();
        (q_values, calls)
    }

    pub fn in_words(&self) -> String {
        let rate = fdr_in_words(self.fdr);
        match self.fold_change {
            fold if fold > 1.0 => format!("{rate} and a fold change of {fold} or more"),
            _ => rate,
        }
    }
}

/// Every vector is in the order of the p-values, with untested genes last.
pub struct Results {
    /// Each gene's row in the data.
    pub rows: Vec<usize>,
    pub genes: Arc<[String]>,
    pub effects: Vec<f64>,
    pub means: Vec<f64>,
    pub p_values: Vec<f64>,
    pub q_values: Vec<f64>,
    pub calls: Vec<Option<usize>>,
    pub thresholds: Thresholds,
}

impl Results {
    pub fn new(genes: &[String], findings: &Findings, thresholds: &Thresholds) -> Self {
        let p_values: Vec<f64> = findings.tests.iter().map(|test| test.p_value).collect();
        let rows = by_significance(&p_values);
        let tests = pick(&findings.tests, &rows);
        let (q_values, calls) = thresholds.calls(&tests);
        Self {
            genes: rows.iter().map(|&row| genes[row].clone()).collect(),
            means: pick(&findings.means, &rows),
            effects: tests.iter().map(|test| test.effect).collect(),
            p_values: pick(&p_values, &rows),
            rows,
            q_values,
            calls,
            thresholds: *thresholds,
        }
    }

    pub fn tested(&self) -> usize {
        self.p_values.partition_point(|p_value| !p_value.is_nan())
    }

    /// How many genes are called lower, and how many higher.
    pub fn called(&self) -> [usize; 2] {
        [0, 1].map(|way| self.calls.iter().filter(|&&call| call == Some(way)).count())
    }

    /// The genes that are called higher, and those that are called lower, where there are any.
    pub fn lists(&self, model: &Model) -> impl Iterator<Item = Table> {
        let titles = model.directions();
        [(1, "up"), (0, "down")].into_iter().filter_map(move |(way, name)| {
            let ranks: Vec<usize> =
                (0..self.tested()).filter(|&rank| self.calls[rank] == Some(way)).collect();
            let columns = vec![
                Column::genes(pick(&self.genes, &ranks)),
                effect_column(pick(&self.effects, &ranks), model),
                q_value_column(pick(&self.q_values, &ranks)),
            ];
            (!ranks.is_empty()).then(|| Table::new(name, &titles[way], RowKind::Genes, columns))
        })
    }

    pub fn table(&self, findings: &Findings, model: &Model, unit: &str) -> Table {
        let tests = || self.rows.iter().map(|&row| &findings.tests[row]);
        let decimals = |name: &str, label: &str, values: Vec<f64>| {
            Column::numbers(name, label, NumberStyle::Decimal, values)
        };
        let mut columns = vec![
            Column::genes(self.genes.clone()),
            effect_column(self.effects.clone(), model),
            decimals("statistic", findings.statistic, tests().map(|t| t.statistic).collect())
                .with_help("The farther from 0, the stronger the evidence."),
            p_value_column(self.p_values.iter().copied()),
            q_value_column(self.q_values.iter().copied()),
            Column::category(CHANGE, "Change", model.directions(), self.calls.iter().copied())
                .with_help(&format!("Given for genes that pass {}.", self.thresholds.in_words())),
            decimals("mean_expression", "Mean", self.means.clone())
                .with_help(&format!("The mean {unit} of the samples in the comparison.")),
        ];
        if tests().any(|test| !test.standard_error.is_nan()) {
            let errors = tests().map(|test| test.standard_error).collect();
            let column = decimals("standard_error", "Standard error", errors);
            columns.push(column.with_help("Of the log2 fold change."));
        }
        if let Question::AnyDifference { reference } = model.question {
            let levels = &model.groups.levels;
            let others = levels.iter().filter(|level| **level != levels[reference]);
            columns.extend(others.zip(&findings.group_effects).map(|(level, effects)| {
                decimals(&format!("log2_fold_change_{level}"), level, pick(effects, &self.rows))
                    .with_help(&format!("log2 fold change, {level} against {}.", levels[reference]))
            }));
        }
        columns.extend(findings.columns.iter().map(|own| {
            Column::numbers(own.name, own.label, own.style, pick(&own.values, &self.rows))
                .with_help(own.help)
        }));
        Table::new("results", "Genes", RowKind::Genes, columns)
    }
}

pub fn effect_column(effects: Vec<f64>, model: &Model) -> Column {
    let meaning = match model.question {
        Question::Trend { .. } => format!("each unit of {}", model.column),
        _ => model.comparison(),
    };
    Column::numbers("log2_fold_change", "log2 fold change", NumberStyle::Decimal, effects)
        .with_help(&format!("For {meaning}: 1 is a doubling, and -1 a halving."))
}
