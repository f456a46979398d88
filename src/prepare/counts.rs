//! Read counts: checks, library sizes, TMM and log-CPM.

use super::{Normalization, Preparation, Record, Selection};
use crate::data::Notice;
use crate::data::words::{count, counted, list, number};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::math::Matrix;
use crate::math::order::median;
use crate::stats::normalize::{LogCpm, Sought, tmm_factors};

const TMM_REFERENCE: &str = "Robinson MD, Oshlack A (2010). A scaling normalization method for \
    differential expression analysis of RNA-seq data. Genome Biology 11:R25.";

/// What count models need beside the counts, which [`super::Prepared::unnormalized`] gives.
#[derive(Clone, Debug)]
pub struct Counts {
    /// Each sample's total over the genes that were kept. Always above zero.
    pub library_sizes: Vec<f64>,
    /// TMM factors with a geometric mean of 1, or all 1 without TMM.
    pub factors: Vec<f64>,
}

impl Counts {
    pub fn effective_sizes(&self) -> Vec<f64> {
        self.library_sizes.iter().zip(&self.factors).map(|(size, factor)| size * factor).collect()
    }
}

/// Refuses what cannot be counts, and warns of what probably is not.
pub fn check(selection: &Selection, record: &mut Record, job: &Job) -> Result<()> {
    /// Far beyond any experiment, and far below where sums overflow.
    const MOST_READS: f64 = 1e15;
    let (impossible, genes) =
        selection.find(Sought::NegativeOrAbove(MOST_READS), &job.part(0.5))?;
    if impossible > 0 {
        refuse!(
            "Read counts cannot be negative or above {MOST_READS:e}, but the matrix has {}, in {}. \
             Set the scale to linear or log if these are not counts.",
            counted(impossible, "such value"),
            list(genes.iter().take(3), "and") + if genes.len() > 3 { " among others" } else { "" }
        )
    }
    if selection.totals(&job.part(0.5))?.iter().all(|total| (total / 1e6 - 1.0).abs() < 1e-3) {
        record.step(Notice::warning(
            "Every sample adds up to a million, as TPM and CPM do. If these are not read counts, \
             set the scale to linear.",
        ));
    }
    Ok(())
}

/// A sample without reads has no counts per million. `place` says where it has none.
pub fn drop_empty_samples(
    selection: &mut Selection,
    place: &str,
    record: &mut Record,
    job: &Job,
) -> Result<()> {
    let has_reads: Vec<bool> = selection.totals(job)?.iter().map(|&total| total > 0.0).collect();
    if !has_reads.contains(&true) {
        refuse!("No sample has any reads{place}. Check the file and its scale.")
    }
    let samples = selection.samples();
    let empty: Vec<&String> =
        samples.iter().zip(&has_reads).filter(|(_, has)| !**has).map(|(id, _)| id).collect();
    if !empty.is_empty() {
        let which = format!("{} with no reads{place}", counted(empty.len(), "sample"));
        record.step(Notice::warning(format!("Set aside {which}.")).listing(empty));
        record.method(format!("The analysis left out {which}."), None);
        selection.retain_samples(&has_reads);
    }
    Ok(())
}

/// Turns `values`, the counts of `selection`, into log2 counts per million.
pub fn normalize(
    values: &mut Matrix,
    selection: &Selection,
    options: &Preparation,
    record: &mut Record,
    job: &Job,
) -> Result<Counts> {
    let samples = values.columns();
    let library_sizes = selection.totals(&job.part(0.1))?.to_vec();
    let mut counts = Counts { library_sizes, factors: vec![1.0; samples] };
    if matches!(options.normalize, Normalization::Auto | Normalization::Tmm) {
        counts.factors = tmm_factors(values, &counts.library_sizes, &job.part(0.7))?;
        let (least, most) = range(&counts.factors);
        record.step(Notice::info(format!(
            "TMM allowed for differences in the libraries' composition, with factors from \
             {least:.2} to {most:.2}."
        )));
        record.method(
            "Library sizes were scaled by the trimmed mean of M-values (TMM; Robinson and Oshlack \
             2010).",
            TMM_REFERENCE,
        );
    } else {
        job.advance(0.7)?;
    }

    let log_cpm = LogCpm::new(&counts.effective_sizes());
    job.part(0.2).for_each_row(values.values_mut(), samples, || (), |_, _, r| log_cpm.apply(r))?;
    let (least, most) = range(&counts.library_sizes);
    record.step(Notice::info(format!(
        "Counts became log2 counts per million. Libraries hold {} to {} reads.",
        reads(least),
        reads(most)
    )));
    let prior = LogCpm::PRIOR_COUNT;
    record.method(
        format!("Counts were converted to log2 counts per million with a prior count of {prior}."),
        None,
    );
    note_small_libraries(&counts, &selection.samples(), record);
    Ok(counts)
}

/// Warns of libraries so small that their values are mostly noise.
fn note_small_libraries(counts: &Counts, samples: &[String], record: &mut Record) {
    let limit = median(&mut counts.library_sizes.clone()) / 10.0;
    let small = samples.iter().zip(&counts.library_sizes).filter(|(_, size)| **size < limit);
    let small: Vec<&String> = small.map(|(id, _)| id).collect();
    if !small.is_empty() {
        let text = format!(
            "Consider excluding {} with under a tenth of the median number of reads.",
            counted(small.len(), "sample")
        );
        record.step(Notice::warning(text).listing(small));
    }
}

fn range(values: &[f64]) -> (f64, f64) {
    values.iter().fold((f64::INFINITY, 0.0), |(least, most), &v| (least.min(v), most.max(v)))
}

fn reads(total: f64) -> String {
    match total {
        1e6.. => format!("{} million", number(total / 1e6)),
        _ => count(total.round() as usize),
    }
}
