//! What the user is shown of their data before any analysis.

use serde::Serialize;
use ts_rs::TS;

use super::symbols::Symbols;
use crate::data::{
    Column, ColumnKind, Dataset, Endpoint, Expression, Notice, NumberStyle, RowKind, SampleColumn,
    Scale, ScaleEvidence, Table, words,
};
use crate::error::Error;
use crate::import::Review;
use crate::prepare::Prepared;

#[derive(Serialize, TS)]
pub struct Reading {
    pub review: Review,
    /// Why the files cannot be used as they are.
    pub problem: Option<String>,
    pub data: Option<DataOverview>,
}

#[derive(Serialize, TS)]
pub struct DataOverview {
    pub genes: usize,
    pub scale: ScaleEvidence,
    /// The top left corner of the matrix, as it was read.
    pub preview: Table,
    /// Every sample, with its row of the sample sheet.
    pub samples: Table,
    pub columns: Vec<ColumnOverview>,
    /// The survival outcomes that were recognised, best first.
    pub endpoints: Vec<Endpoint>,
}

#[derive(Serialize, TS)]
pub struct ColumnOverview {
    pub name: String,
    pub kind: ColumnKind,
    /// Every value that is present is a number, whatever the kind.
    pub numeric: bool,
    /// Its distinct values, in order.
    pub levels: Vec<String>,
    pub missing: usize,
    /// The range of its numbers, or its values with their counts.
    pub description: String,
}

#[derive(Serialize, TS)]
pub struct PreparedOverview {
    /// The genes that were kept, with their symbols where the ids are something else.
    pub genes: Table,
    pub samples: usize,
    pub scale: Scale,
    pub steps: Vec<Notice>,
}

impl Reading {
    pub(super) fn new(review: Review, dataset: Result<&Dataset, &Error>) -> Self {
        Self {
            review,
            problem: dataset.err().map(Error::to_string),
            data: dataset.ok().and_then(DataOverview::of),
        }
    }
}

impl DataOverview {
    fn of(dataset: &Dataset) -> Option<Self> {
        let expression = dataset.expression.as_ref()?;
        let sheet = &dataset.sheet.columns;
        let ids = Column::samples(expression.samples.clone());
        let columns = [ids].into_iter().chain(sheet.iter().map(sheet_column)).collect();
        Some(Self {
            genes: expression.genes.len(),
            scale: dataset.scale.clone(),
            preview: preview(expression),
            samples: Table::new("samples", "Samples", RowKind::Samples, columns),
            columns: sheet.iter().map(ColumnOverview::of).collect(),
            endpoints: dataset.sheet.endpoints.clone(),
        })
    }
}

fn preview(expression: &Expression) -> Table {
    const GENES: usize = 5;
    const SAMPLES: usize = 8;
    let genes = &expression.genes[..expression.genes.len().min(GENES)];
    let samples = expression.samples.iter().take(SAMPLES).enumerate().map(|(column, sample)| {
        let values = expression.values.column(column).take(GENES);
        numbers_as_read(sample, values.collect())
    });
    let columns = [Column::genes(genes)].into_iter().chain(samples).collect();
    Table::new("preview", "The first values", RowKind::Genes, columns)
}

fn numbers_as_read(name: &str, numbers: Vec<f64>) -> Column {
    let has_fractions = numbers.iter().any(|number| number.fract().abs() > 0.0);
    let style = if has_fractions { NumberStyle::Decimal } else { NumberStyle::Integer };
    Column::numbers(name, name, style, numbers)
}

fn sheet_column(column: &SampleColumn) -> Column {
    let name = &column.name;
    match &column.numbers {
        Some(numbers) if column.kind == ColumnKind::Number => {
            numbers_as_read(name, numbers.to_vec())
        }
        _ => Column::text(name, name, column.labels.iter().map(|l| l.as_deref().unwrap_or(""))),
    }
}

impl ColumnOverview {
    fn of(column: &SampleColumn) -> Self {
        let factor = column.as_factor();
        let sizes = factor.sizes();
        let description = match (column.kind, factor.levels.as_slice()) {
            (ColumnKind::Number, [lowest, .., highest]) => format!("{lowest} to {highest}"),
            (ColumnKind::Category, levels) => {
                let counted = levels.iter().zip(&sizes);
                words::list(counted.map(|(level, size)| format!("{level} ({size})")), "and")
            }
            (_, levels) => words::counted(levels.len(), "distinct value"),
        };
        Self {
            name: column.name.clone(),
            kind: column.kind,
            numeric: column.numbers.is_some(),
            missing: factor.codes.len() - sizes.iter().sum::<usize>(),
            levels: factor.levels,
            description,
        }
    }
}

impl PreparedOverview {
    pub(super) fn of(prepared: &Prepared) -> Self {
        let ids = Column::genes(prepared.expression.genes.clone());
        let mut tables = [Table::new("genes", "Genes", RowKind::Genes, vec![ids])];
        Symbols::of(&prepared.expression.genes).show_in(&mut tables, &mut []);
        let [genes] = tables;
        Self {
            genes,
            samples: prepared.expression.samples.len(),
            scale: prepared.scale,
            steps: prepared.steps.clone(),
        }
    }
}
