//! A script that repeats an analysis with R's standard packages, and the tables that it reads.
//!
//! An analysis attaches a recipe for its script to its [`Output`](super::Output). Nothing is written or copied
//! until the script is asked for.

mod design;
pub(super) mod differential;
pub(super) mod explore;
pub(super) mod gene_sets;
mod literal;
pub(super) mod network;
pub(super) mod projection;
mod script;
pub(super) mod survival;
mod values;

use std::io::{self, Write};

use zip::ZipWriter;

use super::SummaryValue;
use crate::data::Table;
use crate::data::zip_file::ENTRY;
use crate::error::{Error, Result};
use crate::job::Job;
pub(super) use design::Comparison;
use script::Script;

/// It is given the tables and the summary of the run, to compare R's with.
pub type RScript = Box<dyn Fn(&[Table], &[SummaryValue], &Job) -> Result<RBundle> + Send + Sync>;

pub struct RBundle {
    pub script: String,
    /// The script reads each as the CSV file of its name.
    pub tables: Vec<Table>,
}

impl RBundle {
    pub const SCRIPT: &str = "script.R";

    pub fn write_zip(&self, file: impl Write) -> Result<()> {
        /// With 25 bytes to a number, a file of more cells may need the 64-bit format.
        const MANY_CELLS: usize = 100_000_000;
        let write = || -> io::Result<()> {
            let mut archive = ZipWriter::new_stream(file);
            archive.start_file(Self::SCRIPT, ENTRY)?;
            archive.write_all(self.script.as_bytes())?;
            for table in &self.tables {
                let is_large = table.row_count().saturating_mul(table.columns.len()) > MANY_CELLS;
                archive.start_file(format!("{}.csv", table.name), ENTRY.large_file(is_large))?;
                table.write_csv(&Vec::from_iter(0..table.row_count()), &mut archive)?;
            }
            archive.finish()?.flush()
        };
        write().map_err(|error| Error::Input(format!("The R script cannot be saved: {error}.")))
    }
}

/// `title` follows "Repeats", and `write` adds all between the opening and the comparison.
fn recipe(
    title: &'static str,
    write: impl Fn(&mut Script) -> Result<()> + Send + Sync + 'static,
) -> Option<RScript> {
    Some(Box::new(move |tables, summary, job| {
        let mut script = Script::new(tables, summary, *job);
        write(&mut script)?;
        Ok(script.finish(title))
    }))
}
