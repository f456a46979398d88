//! Requests in, responses out: all that the page and the command line ask of the core.
//!
//! Every request carries its whole recipe, from the files to the last option. The engine only
//! remembers work so as not to repeat it, and a new engine gives the same answers. That is why the
//! page can replace a crashed one without replaying anything.

mod catalog;
mod gene_files;
mod overview;
mod report;
mod request;
mod runs;
mod symbols;

pub use catalog::{Catalog, catalog};
pub use overview::{ColumnOverview, DataOverview, PreparedOverview, Reading};
pub use report::{GeneReport, Report, SizedFigure};
pub use request::{Request, Task};

use std::sync::Arc;

use crate::analysis::{Context, Entry, Options, RBundle, find, parse_options};
use crate::data::Dataset;
use crate::error::{Error, Result, refuse};
use crate::import::{Choices, Limits, Review, Source, load};
use crate::job::{DEFAULT_SEED, Job, Monitor};
use crate::prepare::{Preparation, Prepared, prepare};
use runs::{Run, Runs};
use symbols::Symbols;

/// Files, and the user's answers about them.
pub struct Inputs<'a> {
    /// Stands for `sources` and `choices`: inputs with the same id are not read again.
    pub id: u32,
    pub sources: Vec<Source<'a>>,
    pub choices: Choices,
    /// The files that options name.
    pub attached: Vec<Source<'a>>,
}

pub struct Engine {
    limits: Limits,
    loaded: Option<Loaded>,
    prepared: Option<(Preparation, Arc<Prepared>)>,
    /// Of the genes of `prepared`, once a run has needed them.
    symbols: Option<Arc<Symbols>>,
    /// On `prepared`.
    runs: Runs,
}

struct Loaded {
    inputs: u32,
    review: Review,
    dataset: Result<Arc<Dataset>>,
}

impl Engine {
    pub fn new(limits: Limits) -> Self {
        Self { limits, loaded: None, prepared: None, symbols: None, runs: Runs::default() }
    }

    /// What the files hold. Files that cannot be used still have a review, beside the problem.
    pub fn read(&mut self, inputs: &Inputs, monitor: &dyn Monitor) -> Result<Reading> {
        let loaded = self.load(inputs, &Job::new(monitor, DEFAULT_SEED))?;
        Ok(Reading::new(loaded.review.clone(), loaded.dataset.as_deref()))
    }

    pub fn prepare(
        &mut self,
        inputs: &Inputs,
        options: &Options,
        monitor: &dyn Monitor,
    ) -> Result<PreparedOverview> {
        let job = Job::new(monitor, catalog().check(options, None)?);
        Ok(PreparedOverview::of(self.context(inputs, options, &job)?.0.data()?))
    }

    /// `options` holds those of the analysis and the shared ones.
    pub fn run(
        &mut self,
        inputs: &Inputs,
        analysis: &str,
        options: &Options,
        monitor: &dyn Monitor,
    ) -> Result<Report> {
        let (entry, job) = checked(analysis, options, monitor)?;
        let (context, job) = self.context(inputs, options, &job)?;
        let (expanded, mut notices) = gene_files::expand(entry, options, &context, &job)?;
        let mut output = entry.run(&expanded, &context, &job.stage(entry.about.title, 1.0))?;
        output.notices.append(&mut notices);
        let symbols = match (&output.other_genes, &context.prepared) {
            (None, Some(data)) => self
                .symbols
                .get_or_insert_with(|| Symbols::of(&data.expression.genes).into())
                .clone(),
            (genes, _) => Symbols::of(genes.as_deref().unwrap_or_default()).into(),
        };
        symbols.show_in(&mut output.tables, &mut output.figures);

        let run = Run::of(entry.about.id, options, &mut output, symbols);
        let report = Report::new(output, context.prepared.as_deref(), &run, job.seed());
        self.runs.remember(run);
        Ok(report)
    }

    /// The closer look at one gene that goes with the same call to [`Engine::run`].
    pub fn detail(
        &mut self,
        inputs: &Inputs,
        analysis: &str,
        options: &Options,
        gene: &str,
        monitor: &dyn Monitor,
    ) -> Result<GeneReport> {
        let (entry, job) = checked(analysis, options, monitor)?;
        let (context, _) = self.context(inputs, options, &job)?;
        let id = context.prepared.as_ref().and_then(|data| {
            let row = data.expression.find_gene(gene).ok()?;
            Some(data.expression.genes[row].clone())
        });
        let run = self.recall(inputs, entry, options, monitor)?;
        let Some(details) = &run.details else {
            refuse!("The analysis \"{analysis}\" has no closer look at single genes.")
        };
        let mut detail = details(gene, &job)?;
        run.symbols.show_in(&mut detail.tables, &mut detail.figures);
        run.symbols.show_in_text(&mut detail.headline);
        Ok(GeneReport::new(detail, id))
    }

    /// The R script, with its tables, that goes with the same call to [`Engine::run`].
    pub fn r_bundle(
        &mut self,
        inputs: &Inputs,
        analysis: &str,
        options: &Options,
        monitor: &dyn Monitor,
    ) -> Result<RBundle> {
        let (entry, job) = checked(analysis, options, monitor)?;
        // This forgets the runs on other data.
        self.context(inputs, options, &job)?;
        self.recall(inputs, entry, options, monitor)?.r_bundle(&job)
    }

    fn load(&mut self, inputs: &Inputs, job: &Job) -> Result<&Loaded> {
        let loaded = match self.loaded.take().filter(|loaded| loaded.inputs == inputs.id) {
            Some(loaded) => loaded,
            None => {
                self.forget_prepared();
                let mut review = Review::default();
                let job = job.stage("Reading the files", 1.0);
                let dataset = match inputs.sources.as_slice() {
                    [] => Ok(Dataset::default()),
                    sources => load(sources, &inputs.choices, &self.limits, &mut review, &job),
                };
                match dataset {
                    Err(Error::Cancelled) => return Err(Error::Cancelled),
                    dataset => Loaded { inputs: inputs.id, review, dataset: dataset.map(Arc::new) },
                }
            }
        };
        Ok(self.loaded.insert(loaded))
    }

    /// The data to run on, and the part of `job` that is left after any reading and preparing.
    fn context<'a, 'files>(
        &mut self,
        inputs: &'a Inputs<'files>,
        options: &Options,
        job: &Job<'a>,
    ) -> Result<(Context<'a, 'files>, Job<'a>)> {
        const SHARE_OF_EACH_STEP: f64 = 0.2;
        let preparation: Preparation = parse_options(&catalog().preparation, options)?;
        let step = job.part(SHARE_OF_EACH_STEP);
        let mut left = 1.0;

        if self.loaded.as_ref().is_none_or(|loaded| loaded.inputs != inputs.id) {
            left -= SHARE_OF_EACH_STEP;
        }
        let dataset = self.load(inputs, &step)?.dataset.clone()?;
        let prepared = match &self.prepared {
            Some((known, data)) if *known == preparation => Some(data.clone()),
            _ if dataset.expression.is_none() => None,
            _ => {
                left -= SHARE_OF_EACH_STEP;
                self.forget_prepared();
                let step = step.stage("Preparing the data", 1.0);
                let data = Arc::new(prepare(&dataset, &preparation, &step)?);
                self.prepared = Some((preparation, data.clone()));
                Some(data)
            }
        };
        let context =
            Context { dataset, prepared, attached: &inputs.attached, limits: self.limits };
        Ok((context, job.part(left)))
    }

    /// Called before the next matrix is built, so that two are never held at once.
    fn forget_prepared(&mut self) {
        (self.prepared, self.symbols, self.runs) = Default::default();
    }

    /// What was kept of a run, which is repeated if it has been forgotten.
    fn recall(
        &mut self,
        inputs: &Inputs,
        entry: &Entry,
        options: &Options,
        monitor: &dyn Monitor,
    ) -> Result<&Run> {
        let analysis = entry.about.id;
        if self.runs.find(analysis, options).is_none() {
            self.run(inputs, analysis, options, monitor)?;
        }
        Ok(self.runs.find(analysis, options).expect("the last run is remembered"))
    }
}

/// The analysis and its seeded job, once the options have been checked.
fn checked<'a>(
    analysis: &str,
    options: &Options,
    monitor: &'a dyn Monitor,
) -> Result<(&'static Entry, Job<'a>)> {
    let entry = find(analysis)?;
    Ok((entry, Job::new(monitor, catalog().check(options, Some(entry))?)))
}
