//! Typed tables of results, stored column by column.

use std::sync::Arc;

use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use ts_rs::TS;

use super::{Expression, bytes, json_text};
use crate::job::beside;
use crate::math::Matrix;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Table {
    /// The key in scripts and the stem of the file name. The main table is `results`.
    pub name: String,
    pub title: String,
    pub rows: RowKind,
    /// The first column names the row.
    #[serde(serialize_with = "in_batches")]
    #[ts(as = "Vec<Column>")]
    pub columns: Vec<Column>,
}

/// What a row stands for, which decides what a click on it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum RowKind {
    Genes,
    Samples,
    Sets,
    Other,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Column {
    /// The header in files and the key in scripts.
    pub name: String,
    /// The header in the page.
    pub label: String,
    /// A sentence on how to read the column; may be empty.
    pub help: String,
    pub values: Values,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Values {
    /// A missing value is the empty string.
    Text(
        #[serde(with = "json_text")]
        #[ts(type = "Json<string[]>")]
        Arc<[String]>,
    ),
    /// One of a few `levels`. The level at position `i` has the colour of series `i` everywhere.
    Category {
        levels: Vec<String>,
        #[serde(with = "json_text")]
        #[ts(type = "Json<(number | null)[]>")]
        codes: Vec<Option<usize>>,
    },
    /// A missing value is NaN.
    Number {
        #[ts(type = "Uint8Array")]
        bytes: Numbers,
        style: NumberStyle,
    },
}

/// How the page rounds a number. Files always have full precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum NumberStyle {
    Decimal,
    Integer,
    PValue,
    /// A fraction of 1, shown as a percentage.
    Share,
}

/// One column of a shared matrix, so that a table of a whole matrix copies nothing.
#[derive(Clone, Debug)]
pub struct Numbers {
    matrix: Arc<Matrix>,
    column: usize,
    /// False if `matrix` only wraps this column.
    is_shared: bool,
}

impl Table {
    pub fn new(name: &str, title: &str, rows: RowKind, columns: Vec<Column>) -> Self {
        let table = Self { name: name.into(), title: title.into(), rows, columns };
        assert!(table.columns.iter().all(|column| column.values.length() == table.row_count()));
        table
    }

    /// `gene`, then one column for each sample.
    pub fn of_expression(name: &str, title: &str, expression: &Expression) -> Self {
        let mut columns = vec![Column::genes(expression.genes.clone())];
        columns.extend(expression.samples.iter().enumerate().map(|(column, sample)| {
            let bytes = Numbers { matrix: expression.values.clone(), column, is_shared: true };
            Column::new(sample, sample, Values::Number { bytes, style: NumberStyle::Decimal })
        }));
        Self::new(name, title, RowKind::Genes, columns)
    }

    /// Whether it was made by [`Table::of_expression`].
    pub fn is_matrix(&self) -> bool {
        let last = self.columns.last().map(|column| &column.values);
        matches!(last, Some(Values::Number { bytes, .. }) if bytes.is_shared)
    }

    pub fn row_count(&self) -> usize {
        self.columns.first().map_or(0, |column| column.values.length())
    }

    pub fn column(&self, name: &str) -> Option<&Values> {
        self.columns.iter().find(|column| column.name == name).map(|column| &column.values)
    }
}

impl Column {
    fn new(name: &str, label: &str, values: Values) -> Self {
        Self { name: name.into(), label: label.into(), help: String::new(), values }
    }

    pub fn genes(ids: impl Into<Arc<[String]>>) -> Self {
        Self::new("gene", "Gene", Values::Text(ids.into()))
    }

    pub fn samples(ids: impl Into<Arc<[String]>>) -> Self {
        Self::new("sample", "Sample", Values::Text(ids.into()))
    }

    pub fn text(name: &str, label: &str, texts: impl IntoIterator<Item: Into<String>>) -> Self {
        Self::new(name, label, Values::Text(texts.into_iter().map(Into::into).collect()))
    }

    pub fn category(
        name: &str,
        label: &str,
        levels: impl IntoIterator<Item: Into<String>>,
        codes: impl IntoIterator<Item = Option<usize>>,
    ) -> Self {
        let levels = levels.into_iter().map(Into::into).collect();
        Self::new(name, label, Values::Category { levels, codes: codes.into_iter().collect() })
    }

    pub fn numbers(
        name: &str,
        label: &str,
        style: NumberStyle,
        numbers: impl IntoIterator<Item = f64>,
    ) -> Self {
        Self::new(name, label, Values::Number { bytes: Vec::from_iter(numbers).into(), style })
    }

    pub fn with_help(self, help: &str) -> Self {
        Self { help: help.into(), ..self }
    }
}

impl Values {
    fn length(&self) -> usize {
        match self {
            Self::Text(texts) => texts.len(),
            Self::Category { codes, .. } => codes.len(),
            Self::Number { bytes, .. } => bytes.matrix.rows(),
        }
    }

    /// The text in a row; empty if it is missing or the column holds numbers.
    pub fn text(&self, row: usize) -> &str {
        match self {
            Self::Text(texts) => &texts[row],
            Self::Category { levels, codes } => codes[row].map_or("", |code| &levels[code]),
            Self::Number { .. } => "",
        }
    }

    /// The number in a row; NaN if it is missing or the column holds text.
    pub fn number(&self, row: usize) -> f64 {
        match self {
            Self::Number { bytes, .. } => bytes.matrix.row(row)[bytes.column],
            _ => f64::NAN,
        }
    }
}

impl From<Vec<f64>> for Numbers {
    fn from(values: Vec<f64>) -> Self {
        Self { matrix: Arc::new(Matrix::new(values.len(), 1, values)), column: 0, is_shared: false }
    }
}

/// The columns of a matrix are taken out a batch at a time, while the batch before is handed over.
fn in_batches<S: Serializer>(columns: &[Column], serializer: S) -> Result<S::Ok, S::Error> {
    const SIDE_BY_SIDE: usize = 16;
    let mut sequence = serializer.serialize_seq(Some(columns.len()))?;
    let mut hand_over = |batch: Vec<Vec<Column>>| {
        batch.iter().flatten().try_for_each(|c| sequence.serialize_element(c))
    };
    let mut ready = Vec::new();
    for batch in columns.chunks(2 * SIDE_BY_SIDE) {
        let mut next = vec![Vec::new(); batch.len().div_ceil(SIDE_BY_SIDE)];
        let pieces = next.iter_mut().zip(batch.chunks(SIDE_BY_SIDE));
        beside(pieces, |(copy, columns)| *copy = standing_alone(columns), || hand_over(ready))?;
        ready = next;
    }
    hand_over(ready)?;
    sequence.end()
}

/// The same columns, with those of a matrix copied out of it.
fn standing_alone(columns: &[Column]) -> Vec<Column> {
    let mut columns = columns.to_vec();
    let mut shared: Vec<&mut Numbers> = (columns.iter_mut())
        .filter_map(|column| match &mut column.values {
            Values::Number { bytes, .. } if bytes.is_shared => Some(bytes),
            _ => None,
        })
        .collect();
    let adjacent =
        shared.chunk_by_mut(|a, b| Arc::ptr_eq(&a.matrix, &b.matrix) && a.column + 1 == b.column);
    for run in adjacent {
        let first = run[0].column;
        let copies = run[0].matrix.copy_columns(first..first + run.len());
        run.iter_mut().zip(copies).for_each(|(numbers, copy)| **numbers = copy.into());
    }
    columns
}

impl Serialize for Numbers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        assert_eq!(self.matrix.columns(), 1, "a table copies the columns of a matrix out of it");
        bytes::serialize(self.matrix.values(), serializer)
    }
}

impl<'de> Deserialize<'de> for Numbers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(bytes::deserialize::<f64, D>(deserializer)?.into())
    }
}
