//! Which columns of the sample sheet go with which principal component.

use crate::analysis::parts::annotation::{as_scale, is_informative};
use crate::analysis::parts::p_values::{by_significance, p_value_column, q_value_column};
use crate::data::{Column, NumberStyle, RowKind, SampleColumn, SampleSheet, Table};
use crate::error::Result;
use crate::figure::{Figure, Heatmap, Ramp};
use crate::job::Job;
use crate::math::order::descending;
use crate::stats::correlation::{Method, correlate_rows};
use crate::stats::fdr::benjamini_hochberg;
use crate::stats::kruskal::kruskal_wallis;
use crate::stats::pca::Components;

/// How many columns the figure shows.
const MOST_SHOWN: usize = 25;

/// One column against one component, by ranks.
#[derive(Clone, Copy)]
pub struct Association {
    /// The share of the variance of the component's ranks that the column explains, less the share
    /// that a column with as many groups would explain by chance.
    pub explained: f64,
    pub p_value: f64,
    pub q_value: f64,
    pub samples: usize,
}

pub struct ColumnAssociations<'a> {
    /// Each informative column, with its association with each component.
    columns: Vec<(&'a SampleColumn, Vec<Association>)>,
    variances: &'a [f64],
}

impl Association {
    fn new(r_squared: f64, p_value: f64, samples: usize, parameters: usize) -> Self {
        let unexplained =
            (1.0 - r_squared) * (samples as f64 - 1.0) / (samples as f64 - parameters as f64);
        let explained = (1.0 - unexplained).clamp(0.0, 1.0);
        Self { explained, p_value, q_value: f64::NAN, samples }
    }

    fn with_each(column: &SampleColumn, components: &Components, job: &Job) -> Result<Vec<Self>> {
        let scores = &components.scores;
        Ok(if let Some(numbers) = as_scale(column) {
            (correlate_rows(scores, numbers, Method::Spearman, job)?.iter())
                .map(|test| Self::new(test.coefficient.powi(2), test.p_value, test.pairs, 2))
                .collect()
        } else {
            let groups = column.as_factor().codes;
            (0..scores.rows())
                .map(|component| kruskal_wallis(scores.row(component), &groups))
                .map(|test| Self::new(test.r_squared, test.p_value, test.samples, test.groups))
                .collect()
        })
    }
}

impl<'a> ColumnAssociations<'a> {
    pub fn new(sheet: &'a SampleSheet, components: &'a Components, job: &Job) -> Result<Self> {
        let job = job.part(1.0 / sheet.columns.len().max(1) as f64);
        let mut columns = (sheet.columns.iter().filter(|column| is_informative(column)))
            .map(|column| Ok((column, Association::with_each(column, components, &job)?)))
            .collect::<Result<Vec<_>>>()?;
        let tests = columns.iter_mut().flat_map(|(_, tests)| tests);
        let (p_values, tests): (Vec<f64>, Vec<_>) = tests.map(|test| (test.p_value, test)).unzip();
        for (test, q_value) in tests.into_iter().zip(benjamini_hochberg(&p_values)) {
            test.q_value = q_value;
        }
        Ok(Self { columns, variances: &components.variances })
    }

    /// The columns, from the one that explains most of the variance of these `components` down.
    ///
    /// A column counts for the samples that have a value in it, so that one with three values,
    /// which fit by luck, does not come first.
    pub fn ranked(&self, components: &[usize]) -> Vec<(&'a SampleColumn, &[Association])> {
        let weight = |tests: &[Association]| -> f64 {
            let term = |k: usize| self.variances[k] * tests[k].explained * tests[k].samples as f64;
            components.iter().map(|&k| term(k)).filter(|term| !term.is_nan()).sum()
        };
        let weights: Vec<f64> = self.columns.iter().map(|(_, tests)| weight(tests)).collect();
        let ranked = descending(&weights).into_iter().map(|at| &self.columns[at]);
        ranked.map(|(column, tests)| (*column, &tests[..])).collect()
    }

    pub fn table(&self) -> Option<Table> {
        let all: Vec<(&str, usize, Association)> = (self.columns.iter())
            .flat_map(|(column, tests)| {
                tests.iter().enumerate().map(|(k, &test)| (column.name.as_str(), k, test))
            })
            .filter(|(.., test)| !test.p_value.is_nan())
            .collect();
        let order = by_significance(&all.iter().map(|row| row.2.p_value).collect::<Vec<_>>());
        let rows = || order.iter().map(|&row| all[row]);
        let tests = || rows().map(|(.., test)| test);
        let columns = vec![
            Column::text("column", "Column", rows().map(|row| row.0)),
            Column::text("component", "Component", rows().map(|row| component_name(row.1))),
            Column::numbers(
                "explained",
                "Explained",
                NumberStyle::Share,
                tests().map(|t| t.explained),
            )
            .with_help(
                "How much of the samples' order along the component the column explains, \
                     beyond chance: the adjusted R\u{b2} of ranks.",
            ),
            p_value_column(tests().map(|test| test.p_value)),
            q_value_column(tests().map(|test| test.q_value)),
            Column::numbers(
                "samples",
                "Samples",
                NumberStyle::Integer,
                tests().map(|t| t.samples as f64),
            ),
        ];
        let title = "Sample columns and components";
        (!all.is_empty()).then(|| Table::new("associations", title, RowKind::Other, columns))
    }

    pub fn figure(&self) -> Option<Figure> {
        let components: Vec<usize> = (0..self.variances.len()).collect();
        let mut shown = self.ranked(&components);
        shown.truncate(MOST_SHOWN);
        let heatmap = Heatmap {
            rows: shown.iter().map(|(column, _)| column.name.clone()).collect(),
            columns: components.into_iter().map(component_name).collect(),
            values: shown.iter().flat_map(|row| row.1).map(|t| t.explained as f32).collect(),
            value_label: "Adjusted R\u{b2}".into(),
            ramp: Ramp::Sequential,
            range: (0.0, 1.0),
            ..Heatmap::default()
        };
        let caption = "How much of each component each column of the sample sheet explains. A \
            technical column, such as batch or plate, that goes with a leading component is a \
            batch effect.";
        (!shown.is_empty())
            .then(|| Figure::new("associations", "What goes with each component", caption, heatmap))
    }
}

/// "PC1" for component 0.
pub fn component_name(component: usize) -> String {
    format!("PC{}", component + 1)
}
