//! The report, the workbook and the R script, which every command can add to its folder.

use std::path::PathBuf;

use ogive::analysis::{Options, RBundle};
use ogive::data::workbook::{self, Sheet};
use ogive::engine::{Reading, Report};
use ogive::error::{Error, Result};
use ogive::project::report::{self, Cohort, Finding};

use super::arguments::Exports;
use super::files::Folder;
use super::printing;

pub struct Finished<'a> {
    pub analysis: &'a str,
    pub options: Options,
    pub report: Report,
    pub r_bundle: Option<RBundle>,
    /// The folder for its files.
    pub root: PathBuf,
}

impl Exports {
    /// The script, if it was asked for. A result that has none is still written.
    pub fn r_bundle(&self, make: impl FnOnce() -> Result<RBundle>) -> Result<Option<RBundle>> {
        match self.r_script.then(make).transpose() {
            Err(Error::Input(reason)) => {
                printing::warning(&reason);
                Ok(None)
            }
            bundle => bundle,
        }
    }

    /// The files of each result, and those that were asked for. `files` names all input files.
    pub fn folder<'a>(
        &self,
        results: &'a [Finished],
        reading: &Reading,
        files: &[String],
    ) -> Result<Folder<'a>> {
        let mut folder = Folder::default();
        for Finished { report, r_bundle, root, .. } in results {
            folder.add_report(root, report);
            if let Some(bundle) = r_bundle {
                folder.add_r_bundle(&root.join("r"), bundle);
            }
            if self.xlsx {
                folder.add_file(root.join("results.xlsx"), workbook_of(report)?);
            }
        }
        if let Some(path) = &self.report {
            let findings = results.iter().map(|r| Finding::new(r.analysis, &r.options, &r.report));
            let cohort = Cohort { samples: reading.data.as_ref().map(|data| &data.samples), files };
            folder.add_file(
                path.clone(),
                report::write(findings.collect(), cohort, self.sample_ids)?,
            );
        }
        Ok(folder)
    }
}

fn workbook_of(Report { tables, .. }: &Report) -> Result<Vec<u8>> {
    let rows: Vec<Vec<usize>> =
        tables.iter().map(|table| (0..table.row_count()).collect()).collect();
    let sheets: Vec<Sheet> =
        tables.iter().zip(&rows).map(|(table, rows)| Sheet { table, rows }).collect();
    let mut bytes = Vec::new();
    workbook::write(&sheets, &mut bytes)?;
    Ok(bytes)
}
