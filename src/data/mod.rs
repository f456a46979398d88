//! What analyses take and give: a labelled matrix, a sample sheet, tables and notices.

pub(crate) mod bytes;
pub(crate) mod csv;
mod dataset;
pub mod distinct;
mod expression;
mod gene_sets;
pub mod indices;
pub(crate) mod json_text;
mod notice;
pub mod option;
mod sheet;
pub mod specimen;
pub mod status;
mod table;
pub mod words;
pub mod workbook;
pub(crate) mod zip_file;

pub use dataset::Dataset;
pub use expression::{Expression, Scale, ScaleEvidence};
pub use gene_sets::{GeneSet, GeneSets, Ranks};
pub use notice::{Level, Notice};
pub use sheet::{ColumnKind, Endpoint, Factor, SampleColumn, SampleSheet, TimeUnit};
pub use table::{Column, NumberStyle, Numbers, RowKind, Table, Values};
