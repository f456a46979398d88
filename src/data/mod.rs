//! What analyses take and give: a labelled matrix, a sample sheet, tables and notices.

mod csv;
mod dataset;
mod expression;
mod notice;
pub mod option;
mod sheet;
mod table;
pub mod words;

pub use dataset::Dataset;
pub use expression::{Expression, Scale, ScaleEvidence};
pub use notice::{Level, Notice};
pub use sheet::{ColumnKind, Factor, SampleColumn, SampleSheet};
pub use table::{Column, NumberStyle, Numbers, RowKind, Table, Values};
