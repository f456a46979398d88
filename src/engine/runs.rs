//! What later requests need of finished runs.

use std::collections::VecDeque;
use std::sync::Arc;

use super::symbols::Symbols;
use crate::analysis::{Details, Options, Output, RBundle, RScript, SummaryValue};
use crate::data::Table;
use crate::error::{Result, refuse};
use crate::job::Job;

/// An older run is repeated when it is asked for.
const REMEMBERED: usize = 4;

pub struct Run {
    analysis: &'static str,
    options: Options,
    pub details: Option<Details>,
    /// With the results that it compares R's with.
    r_script: Option<(RScript, Vec<Table>, Vec<SummaryValue>)>,
    pub symbols: Arc<Symbols>,
}

impl Run {
    /// Takes the closer look and the R script out of `output`.
    pub fn of(
        analysis: &'static str,
        options: &Options,
        output: &mut Output,
        symbols: Arc<Symbols>,
    ) -> Self {
        // A table's clone shares its numbers and texts.
        let with_results = |script| (script, output.tables.clone(), output.summary.clone());
        let r_script = output.r_script.take().map(with_results);
        Self {
            analysis,
            options: options.clone(),
            details: output.details.take(),
            r_script,
            symbols,
        }
    }

    pub fn has_r_script(&self) -> bool {
        self.r_script.is_some()
    }

    pub fn r_bundle(&self, job: &Job) -> Result<RBundle> {
        let Some((script, tables, summary)) = &self.r_script else {
            refuse!("There is no R script, because no standard R package repeats this method.")
        };
        script(tables, summary, job)
    }
}

/// The last run of each of a few analyses, the latest last.
#[derive(Default)]
pub struct Runs(VecDeque<Run>);

impl Runs {
    pub fn find(&self, analysis: &str, options: &Options) -> Option<&Run> {
        self.0.iter().find(|run| run.analysis == analysis && run.options == *options)
    }

    pub fn remember(&mut self, run: Run) {
        self.0.retain(|known| known.analysis != run.analysis);
        if self.0.len() == REMEMBERED {
            self.0.pop_front();
        }
        self.0.push_back(run);
    }
}
