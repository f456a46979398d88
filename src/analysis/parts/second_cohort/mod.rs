//! A second cohort, for a model that was fitted on the first to score.

mod matching;

pub use matching::Matching;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::Context;
use crate::analysis::survival::outcome::{Outcome, OutcomeOptions};
use crate::data::option::{AnyColumn, FileName, NumberColumn};
use crate::data::{Endpoint, Level, Notice, words};
use crate::error::{Error, Result, refuse};
use crate::import::{self, Choices, Review, Role, Source};
use crate::job::Job;
use crate::math::Matrix;
use crate::prepare::{Filter, Normalization, Preparation, Prepared, ScaleOption, prepare};
use crate::stats::spread::Spread;
use matching::{FEWEST_TO_RESCALE, judge};

// The options of every analysis that can score a second cohort, through `#[serde(flatten)]`.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SecondCohortOptions {
    /// # Second cohort
    /// The expression matrix of other patients, for the fitted model to score. Genes are matched
    /// by id.
    pub second_expression: Option<FileName>,
    /// # Second cohort's sample sheet
    /// With their follow-up, the scores are also checked against what happened.
    pub second_samples: Option<FileName>,
    /// # Second cohort's time
    /// The name of the time column in its sheet. By default, that of the same outcome.
    #[schemars(extend("advanced" = true))]
    pub second_time: Option<String>,
    /// # Second cohort's status
    /// The name of the status column in its sheet. By default, that of the same outcome.
    #[schemars(extend("advanced" = true))]
    pub second_event: Option<String>,
    /// # Second cohort's scale
    /// What the values in its matrix are.
    #[schemars(extend("advanced" = true))]
    pub second_scale: ScaleOption,
    /// # Matching the cohorts
    /// How to make the second cohort's values comparable with the first's.
    #[schemars(extend("advanced" = true))]
    pub second_matching: Matching,
}

pub struct SecondCohort {
    pub data: Prepared,
    pub notices: Vec<Notice>,
    first: Arc<Prepared>,
    options: SecondCohortOptions,
    /// For each gene of the first cohort, its row in this one if it was measured here.
    rows: Vec<Option<usize>>,
}

/// Some of the first cohort's genes, as measured in the second.
pub struct Matched {
    /// On the scale of the first cohort.
    pub values: Matrix,
    pub is_rescaled: bool,
    pub notice: Notice,
}

impl SecondCohortOptions {
    /// Reads the files and prepares them like the first cohort, but keeps every gene and sample.
    /// `None` if the options name no second cohort.
    pub fn load(&self, context: &Context, job: &Job) -> Result<Option<SecondCohort>> {
        let Some(expression) = &self.second_expression else {
            if self.second_samples.is_some() {
                refuse!(
                    "The second cohort has a sample sheet but no expression matrix. Add one as \
                     `second_expression`."
                );
            }
            return job.advance(1.0).map(|()| None);
        };
        let first = context.data()?.clone();
        let mut sources = vec![in_role(context.file(expression)?, Role::Expression)];
        if let Some(sheet) = &self.second_samples {
            sources.push(in_role(context.file(sheet)?, Role::Samples));
        }
        let preparation = Preparation {
            scale: self.second_scale,
            filter: Filter::None,
            // TMM is automatic for counts, and an error for anything else.
            normalize: match first.options.normalize {
                Normalization::Tmm => Normalization::Auto,
                normalization => normalization,
            },
            duplicates: first.options.duplicates,
            log_offset: first.options.log_offset,
            ..Preparation::default()
        };
        let (choices, mut review) = (Choices::default(), Review::default());
        let data = import::load(&sources, &choices, &context.limits, &mut review, &job.part(0.7))
            .and_then(|dataset| prepare(&Arc::new(dataset), &preparation, &job.part(0.3)))
            .map_err(about_second)?;

        let warnings = review.notices.iter().chain(&data.steps);
        let notices = (warnings.filter(|notice| notice.level == Level::Warning))
            .map(|notice| Notice {
                text: format!("Second cohort: {}", notice.text),
                ..notice.clone()
            })
            .collect();
        let (rows, options) = (match_genes(&first, &data), self.clone());
        let mut cohort = SecondCohort { data, notices, first, options, rows };
        cohort.note_missing_genes()?;
        cohort.note_shared_samples();
        Ok(Some(cohort))
    }
}

impl SecondCohort {
    /// This cohort's outcome: from the columns that the options name, else from those that the
    /// `first` cohort's came from, else from any that were recognised as the same kind of outcome.
    /// `None` if there are none, so that predictions can be made but not checked.
    pub fn outcome(&self, first: &Endpoint) -> Result<Option<Outcome>> {
        let (sheet, options) = (&self.data.sheet, &self.options);
        let is_here = |name: &String| sheet.column(name).is_ok();
        let columns = if options.second_time.is_some() || options.second_event.is_some() {
            (options.second_time.clone(), options.second_event.clone())
        } else if is_here(&first.time) && is_here(&first.event) {
            (Some(first.time.clone()), Some(first.event.clone()))
        } else if let Some(alike) = sheet.endpoints.iter().find(|own| own.label == first.label) {
            (Some(alike.time.clone()), Some(alike.event.clone()))
        } else {
            return Ok(None);
        };
        let (time, event) = (columns.0.map(NumberColumn), columns.1.map(AnyColumn));
        let outcome = OutcomeOptions { time, event }.read(sheet, &self.data.expression.samples);
        outcome.map(Some).map_err(about_second)
    }

    /// Whether this cohort measured the gene in row `gene` of the first.
    pub fn has(&self, gene: usize) -> bool {
        self.rows[gene].is_some()
    }

    /// The values of `genes` (rows of the first cohort) in all of this cohort's samples, made
    /// comparable with those of the first cohort's `samples`.
    pub fn matched(&self, genes: &[usize], samples: &[usize]) -> Result<Matched> {
        if !genes.iter().all(|&gene| self.has(gene)) {
            let lacking = genes.iter().filter(|&&gene| !self.has(gene));
            refuse!(
                "The second cohort has no varying values of {}. Leave out the genes that it lacks.",
                words::list(lacking.map(|&gene| &self.first.expression.genes[gene]), "and")
            );
        }
        let rows: Vec<usize> = genes.iter().filter_map(|&gene| self.rows[gene]).collect();
        let mut values = self.data.expression.values.select_rows(&rows)?;
        let mut scratch = Vec::new();
        let spreads: Vec<[Spread; 2]> = (genes.iter().enumerate())
            .map(|(index, &gene)| {
                let row = self.first.expression.values.row(gene);
                let first = Spread::of_some(row, samples, &mut scratch);
                [first, Spread::of(values.row(index), &mut scratch)]
            })
            .collect();
        let sizes = [samples.len(), values.columns()];
        let (is_rescaled, notice) = judge(&spreads, sizes, self.options.second_matching)?;
        if is_rescaled {
            for (index, [first, second]) in spreads.iter().enumerate() {
                second.rescale(values.row_mut(index), first);
            }
        }
        Ok(Matched { values, is_rescaled, notice })
    }

    fn note_missing_genes(&mut self) -> Result<()> {
        let genes = &self.first.expression.genes;
        let missing: Vec<&String> = genes
            .iter()
            .zip(&self.rows)
            .filter(|(_, row)| row.is_none())
            .map(|(id, _)| id)
            .collect();
        if missing.len() == genes.len() {
            refuse!(
                "The two cohorts have no measured gene in common: the first has ids such as \
                 \"{}\", and the second such as \"{}\". Use the same kind of id in both files.",
                genes[0],
                self.data.expression.genes[0]
            );
        }
        if !missing.is_empty() {
            let text = format!(
                "The second cohort lacks {} of the {}, or has no variation in them. Only the \
                 others can be part of the model.",
                words::count(missing.len()),
                words::counted(genes.len(), "gene")
            );
            let is_most = 2 * missing.len() > genes.len();
            let notice = if is_most { Notice::warning(text) } else { Notice::info(text) };
            self.notices.push(notice.listing(missing));
        }
        Ok(())
    }

    fn note_shared_samples(&mut self) {
        let known: HashSet<&String> = self.first.expression.samples.iter().collect();
        let shared: Vec<&String> =
            self.data.expression.samples.iter().filter(|id| known.contains(id)).collect();
        if !shared.is_empty() {
            let text = format!(
                "The two cohorts have {} in common. If these are the same patients, the second \
                 cohort is no independent test and its results are too good.",
                words::counted(shared.len(), "sample id")
            );
            self.notices.push(Notice::warning(text).listing(shared));
        }
    }
}

fn about_second(error: Error) -> Error {
    match error {
        Error::Input(message) => Error::Input(format!("Second cohort: {message}")),
        error => error,
    }
}

fn in_role<'a>(source: &'a Source, role: Role) -> Source<'a> {
    let open = Box::new(|| (source.open)().map(|reader| reader as Box<dyn std::io::Read + 'a>));
    Source { name: source.name.clone(), size: source.size, role: Some(role), open }
}

/// By exact id, or else in another letter case.
fn match_genes(first: &Prepared, second: &Prepared) -> Vec<Option<usize>> {
    let (ids, values) = (&second.expression.genes, &second.expression.values);
    let exact: HashMap<&String, usize> = ids.iter().zip(0..).collect();
    let any_case: HashMap<String, usize> =
        ids.iter().map(|id| id.to_uppercase()).zip(0..).collect();
    let is_measured = |&row: &usize| {
        let mut present = values.row(row).iter().filter(|value| !value.is_nan());
        let is_small = values.columns() < FEWEST_TO_RESCALE;
        present.next().is_some_and(|one| is_small || present.any(|other| other != one))
    };
    let find = |id: &String| exact.get(id).or_else(|| any_case.get(&id.to_uppercase())).copied();
    first.expression.genes.iter().map(|id| find(id).filter(is_measured)).collect()
}
