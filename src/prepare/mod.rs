//! From a dataset as it was read to the log2 matrix that analyses take.
//!
//! Samples are chosen first, so that every later step sees only those. Merging and filtering then
//! narrow a view of the file's matrix, and the one new matrix is made for the genes that remain.

mod batches;
mod counts;
mod duplicates;
mod filter;
mod linear;
mod options;
mod record;
mod samples;
mod scale;
mod selection;

pub use counts::Counts;
pub use filter::Filtering;
pub use options::{Duplicates, Filter, Normalization, Preparation, ScaleOption};
pub use selection::Selection;

use std::sync::Arc;

use crate::data::words::counted;
use crate::data::{Dataset, Expression, Notice, SampleSheet, Scale};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::math::Matrix;
use crate::stats::normalize::{Sought, normalize_quantiles};
use record::Record;

pub const NO_EXPRESSION: &str =
    "No expression matrix is loaded. Add a file with genes in rows and samples in columns.";

#[derive(Clone, Debug)]
pub struct Prepared {
    /// The genes and samples that were kept, on a log2 scale. No gene id repeats.
    pub expression: Expression,
    /// One row for each sample of `expression`, in the same order.
    pub sheet: SampleSheet,
    /// The scale that the values had in the file.
    pub scale: Scale,
    /// What was done, step by step, for the user to review.
    pub steps: Vec<Notice>,
    /// The same as sentences for a paper's methods section.
    pub methods: String,
    /// The works that `methods` cites.
    pub references: Vec<&'static str>,
    pub source: Arc<Dataset>,
    pub options: Preparation,
    /// The genes and samples of `expression` before normalisation and batch correction: counts as
    /// counts, and other values on the log2 scale. It reads from `source` and holds no copy.
    pub unnormalized: Selection,
    /// Present if the file holds counts.
    pub counts: Option<Counts>,
    /// Present if a filter was applied.
    pub filtering: Option<Filtering>,
}

impl Prepared {
    /// What the values of `expression` are, for the label of an axis.
    pub fn unit(&self) -> &'static str {
        match self.scale {
            Scale::Counts => "log2 counts per million",
            Scale::Linear => "log2 expression",
            Scale::Log => "log expression",
        }
    }
}

const QUANTILE_REFERENCE: &str = "Bolstad BM, Irizarry RA, Åstrand M, Speed TP (2003). A \
    comparison of normalization methods for high density oligonucleotide array data based on \
    variance and bias. Bioinformatics 19:185-193.";

pub fn prepare(dataset: &Arc<Dataset>, options: &Preparation, job: &Job) -> Result<Prepared> {
    let Some(source) = &dataset.expression else { refuse!("{NO_EXPRESSION}") };
    if source.values.values().is_empty() {
        refuse!("The expression matrix has no values. Add a file that has genes and samples.")
    }
    let mut record = Record::default();
    let scale = scale::choose(dataset, options, &mut record)?;
    let samples = samples::choose(source, &dataset.sheet, options, &mut record)?;
    let everything = Selection::new(source, samples);
    let Narrowed { selection, filtering } =
        narrow(everything, scale, dataset, options, &mut record, &job.stage("Filtering", 0.3))?;
    let sheet = dataset.sheet.select(selection.columns());

    let (values, counts) =
        normalize(&selection, scale, &sheet, options, &mut record, &job.stage("Normalising", 0.7))?;

    Ok(Prepared {
        expression: Expression { genes: selection.genes(), samples: selection.samples(), values },
        sheet,
        scale,
        steps: record.steps,
        methods: record.methods.join(" "),
        references: record.references,
        source: dataset.clone(),
        options: options.clone(),
        unnormalized: selection,
        counts,
        filtering,
    })
}

struct Narrowed {
    selection: Selection,
    filtering: Option<Filtering>,
}

/// Sets the logarithm, merges repeated genes and filters.
fn narrow(
    mut selection: Selection,
    scale: Scale,
    dataset: &Dataset,
    options: &Preparation,
    record: &mut Record,
    job: &Job,
) -> Result<Narrowed> {
    match dataset.is_complete {
        true => job.advance(0.2)?,
        false => note_gaps(&mut selection, record, &job.part(0.2))?,
    }
    let mut logarithm = None;
    match scale {
        Scale::Counts => counts::check(&selection, record, &job.part(0.3))?,
        Scale::Linear => {
            let chosen = linear::choose(&selection, options.log_offset, record, &job.part(0.3))?;
            selection.take_logs(chosen);
            logarithm = Some(chosen);
        }
        Scale::Log => {
            record.method("Expression values were supplied on a log scale.", None);
            job.advance(0.3)?;
        }
    }
    duplicates::merge(&mut selection, scale, options.duplicates, record);
    if scale == Scale::Counts {
        counts::drop_empty_samples(&mut selection, "", record, &job.part(0.0))?;
    }

    let sheet = dataset.sheet.select(selection.columns());
    let groups = options.group.as_deref().map(|name| sheet.column(name)).transpose()?;
    let smallest_group = groups.and_then(|column| column.as_factor().sizes().into_iter().min());
    let is_near_zero = logarithm.is_some_and(|logarithm| logarithm.faint > 0.0);
    let mut filtering = None;
    if options.filter == Filter::Auto && scale != Scale::Counts && !is_near_zero {
        record.step(Notice::info(match scale {
            Scale::Log => "All genes were kept: logged values do not show which are unexpressed.",
            _ => "All genes were kept, because none has values at zero.",
        }));
    } else if options.filter != Filter::None {
        let rule = filter::Rule { filter: options.filter, scale, logarithm, smallest_group };
        filtering = Some(rule.apply(&mut selection, record, &job.part(0.5))?);
        if scale == Scale::Counts {
            let place = " in the genes that were kept";
            counts::drop_empty_samples(&mut selection, place, record, &job.part(0.0))?;
        }
    }
    if filtering.is_none() {
        job.advance(0.5)?;
    }
    Ok(Narrowed { selection, filtering })
}

/// Makes the matrix, and makes its samples comparable in place.
fn normalize(
    selection: &Selection,
    scale: Scale,
    sheet: &SampleSheet,
    options: &Preparation,
    record: &mut Record,
    job: &Job,
) -> Result<(Arc<Matrix>, Option<Counts>)> {
    let is_counts = scale == Scale::Counts;
    let is_quantile = options.normalize == Normalization::Quantile;
    let correction = (options.combat.as_ref())
        .map(|batch| batches::Correction::plan(sheet, batch, options.group.as_deref()))
        .transpose()?;
    let is_changed = is_counts || is_quantile || correction.is_some();
    if let Some(shared) = selection.whole_source().filter(|_| !is_changed) {
        return job.advance(1.0).map(|()| (shared.clone(), None));
    }

    let stages = 1 + u8::from(is_counts) + u8::from(is_quantile) + u8::from(correction.is_some());
    let stage = job.part(1.0 / f64::from(stages));
    let mut values = selection.to_matrix(&stage)?;
    let counts = is_counts
        .then(|| counts::normalize(&mut values, selection, options, record, &stage))
        .transpose()?;
    if is_quantile {
        equalize_quantiles(&mut values, record, &stage)?;
    }
    if let Some(correction) = correction {
        correction.apply(
            &mut values,
            selection,
            record,
            &stage.stage("Correcting batches", 1.0),
        )?;
    }
    Ok((Arc::new(values), counts))
}

/// Reports missing values, and makes infinite ones missing.
fn note_gaps(selection: &mut Selection, record: &mut Record, job: &Job) -> Result<()> {
    let (gaps, genes) = selection.find(Sought::MissingOrInfinite, job)?;
    if gaps == 0 {
        return Ok(());
    }
    let (infinite, infinite_genes) = selection.find(Sought::Infinite, &job.part(0.0))?;
    if infinite > 0 {
        selection.hide_infinities();
        let text = format!("Treated {} as missing.", counted(infinite, "infinite value"));
        record.step(Notice::warning(text).listing(infinite_genes));
    }
    if gaps == selection.gene_count() * selection.columns().len() {
        refuse!("Every value of these samples is missing. Check the file, or keep other samples.")
    }
    let text = format!(
        "Left {} missing, in {}. Nothing was filled in.",
        counted(gaps, "value"),
        counted(genes.len(), "gene")
    );
    record.step(Notice::info(text).listing(genes));
    record.method("Missing values were not imputed.", None);
    Ok(())
}

fn equalize_quantiles(values: &mut Matrix, record: &mut Record, job: &Job) -> Result<()> {
    const FEW_GENES: usize = 1000;
    if values.rows() < 2 {
        refuse!("Quantile normalisation would make a single gene constant. Choose none instead.")
    }
    normalize_quantiles(values, job)?;
    let text = "Quantile normalisation gave every sample the same distribution.";
    record.step(match values.rows() {
        FEW_GENES.. => Notice::info(text),
        genes => Notice::warning(format!(
            "{text} With only {}, this can erase real differences between samples.",
            counted(genes, "gene")
        )),
    });
    record.method("Samples were quantile-normalised (Bolstad et al. 2003).", QUANTILE_REFERENCE);
    Ok(())
}
