//! The part of a finished analysis that goes into a report.
//!
//! The page builds the same from the result that it was sent (`www/engine/reports.ts`).

use serde::Deserialize;
use ts_rs::TS;

use crate::analysis::Options;
use crate::data::{Notice, Table, json_text};
use crate::engine::{Report, SizedFigure};

/// A table may be a whole matrix, of which a report shows a corner.
const MOST_COLUMNS_TAKEN: usize = 64;

#[derive(Deserialize, TS)]
pub struct Finding {
    pub(super) analysis: String,
    /// Its own and the shared ones.
    #[serde(with = "json_text")]
    #[ts(type = "string")]
    pub(super) options: Options,
    pub(super) headline: String,
    /// The summary values that are shown, each after its label.
    pub(super) tiles: Vec<(String, String)>,
    pub(super) notices: Vec<Notice>,
    pub(super) preparation: Vec<Notice>,
    pub(super) figures: Vec<SizedFigure>,
    pub(super) tables: Vec<Excerpt>,
    pub(super) methods: Vec<String>,
    pub(super) references: Vec<String>,
}

/// The first columns of a table.
#[derive(Deserialize, TS)]
pub(super) struct Excerpt {
    pub table: Table,
    /// In the whole table.
    pub columns: usize,
}

impl Finding {
    /// `options` are those that `report` was run with.
    pub fn new(analysis: &str, options: &Options, report: &Report) -> Self {
        Self {
            analysis: analysis.into(),
            options: options.clone(),
            headline: report.headline.clone(),
            tiles: report.summary.iter().filter_map(|value| value.shown.clone()).collect(),
            notices: report.notices.clone(),
            preparation: report.preparation.clone(),
            figures: report.figures.clone(),
            tables: report.tables.iter().map(Excerpt::of).collect(),
            methods: report.methods.clone(),
            references: report.references.iter().map(|&reference| reference.into()).collect(),
        }
    }
}

impl Excerpt {
    fn of(Table { name, title, rows, columns }: &Table) -> Self {
        let first = columns.iter().take(MOST_COLUMNS_TAKEN).cloned().collect();
        Self { table: Table::new(name, title, *rows, first), columns: columns.len() }
    }
}
