//! What an analysis gives back.

use std::sync::Arc;

use serde::Serialize;
use ts_rs::TS;

use super::RScript;
use crate::data::{Notice, Table};
use crate::error::Result;
use crate::figure::Figure;
use crate::job::Job;

#[derive(Default)]
pub struct Output {
    /// The result in one plain sentence.
    pub headline: String,
    pub summary: Vec<SummaryValue>,
    /// The main table, named `results`, comes first.
    pub tables: Vec<Table>,
    pub figures: Vec<Figure>,
    pub notices: Vec<Notice>,
    /// Sentences for a paper's methods section, on this analysis alone: the engine adds those on
    /// preparation, the version and the seed.
    pub methods: String,
    /// The works that `methods` cites.
    pub references: Vec<&'static str>,
    pub products: Vec<Product>,
    /// Gives the closer look at one gene, or at one row of the main table. It keeps what it needs from the run.
    pub details: Option<Details>,
    /// Writes the script that repeats the run in R, if R has the method.
    pub r_script: Option<RScript>,
    /// All gene ids, where they are not those of the expression matrix: to find their symbols.
    pub other_genes: Option<Arc<[String]>>,
}

/// A table that other analyses can take as input. It is handed on as the file that it is saved as.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Product {
    /// Values to analyse like logged expression. `sheet` names the table that describes its
    /// columns, where they are not the samples.
    Matrix { table: &'static str, sheet: Option<&'static str> },
    /// Further columns for the sample sheet.
    Columns { table: &'static str, columns: Vec<String> },
    /// A signed score for each gene.
    Ranks { table: &'static str, column: &'static str },
}

pub type Details = Box<dyn Fn(&str, &Job) -> Result<Detail> + Send + Sync>;

/// A closer look at one gene. The page shows the gene's row of the main table beside it.
#[derive(Clone, Debug, Default)]
pub struct Detail {
    pub headline: String,
    pub figures: Vec<Figure>,
    /// Small tables, shown whole.
    pub tables: Vec<Table>,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SummaryValue {
    /// The key in `summary.json` and in scripts.
    pub name: String,
    #[ts(type = "number | string | boolean | null")]
    pub value: serde_json::Value,
    /// The label and the rounded value, for the few values that the page shows under the headline.
    pub shown: Option<(String, String)>,
}

impl SummaryValue {
    pub fn new(name: &str, value: impl Into<serde_json::Value>) -> Self {
        Self { name: name.into(), value: value.into(), shown: None }
    }

    pub fn shown_as(self, label: &str, text: String) -> Self {
        Self { shown: Some((label.into(), text)), ..self }
    }
}

impl Output {
    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.name == name)
    }

    pub fn summary_value(&self, name: &str) -> Option<&serde_json::Value> {
        self.summary.iter().find(|value| value.name == name).map(|value| &value.value)
    }
}
