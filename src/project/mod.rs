//! A project: the recipe for a set of results, and the file that it is saved as.
//!
//! Results are not saved. The same files, choices, options and seed give them again.

mod archive;
pub mod report;

pub use archive::{open, save};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::analysis::{OptionSpec, Options, find};
use crate::engine::catalog;
use crate::error::Result;
use crate::import::{Choices, Role};

/// Part of the saved format: a change here needs a new format number and a migration.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Project {
    /// The saved file has the content of every file, and not only its name.
    pub holds_data: bool,
    /// The cohort.
    pub files: Vec<NamedFile>,
    #[ts(type = "Record<string, string>")]
    pub choices: Choices,
    /// The preparation and the seed.
    #[ts(type = "Record<string, unknown>")]
    pub shared: Options,
    pub analyses: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct NamedFile {
    pub name: String,
    #[ts(type = "number")]
    pub size: u64,
    pub role: Option<Role>,
}

/// One analysis, as it was set up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Step {
    pub analysis: String,
    #[ts(type = "Record<string, unknown>")]
    pub options: Options,
    /// The files that `options` name.
    pub attached: Vec<NamedFile>,
    /// False if it was set up but had no result.
    pub run: bool,
}

impl Project {
    /// The cohort's files, then those of each analysis: the order in which contents are given.
    pub fn all_files(&self) -> impl Iterator<Item = &NamedFile> {
        self.files.iter().chain(self.analyses.iter().flat_map(|step| &step.attached))
    }

    /// All that an analysis is run with.
    pub fn options_of(&self, step: &Step) -> Options {
        let own = step.options.iter().filter(|(_, value)| !value.is_null());
        self.shared.iter().chain(own).map(|(name, value)| (name.clone(), value.clone())).collect()
    }

    /// Writes out the defaults, so that a later change of one does not change the results.
    fn spelled_out(mut self) -> Result<Self> {
        let inherited = self.shared.clone();
        for step in &mut self.analyses {
            let own = &find(&step.analysis)?.options;
            let specs = own.iter().filter(|spec| !inherited.contains_key(&spec.name));
            add_defaults(&mut step.options, specs);
        }
        add_defaults(&mut self.shared, catalog().options_of(None).into_iter());
        Ok(self)
    }
}

fn add_defaults<'a>(options: &mut Options, specs: impl Iterator<Item = &'a OptionSpec>) {
    for spec in specs.filter(|spec| !spec.needed) {
        options.entry(&spec.name).or_insert_with(|| spec.default.clone());
    }
}
