//! The low-expression filter.

use super::{Filter, Record, Selection};
use crate::data::words::{count, counted, number};
use crate::data::{Notice, Scale};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::math::order::median;
use crate::stats::normalize::{Abundance, Logarithm};

const EDGER_REFERENCE: &str = "Chen Y, Lun ATL, Smyth GK (2016). From reads to genes to pathways: \
    differential expression analysis of RNA-Seq experiments using Rsubread and the edgeR \
    quasi-likelihood pipeline. F1000Research 5:1438.";
const PAPER_REFERENCE: &str = "de Torrenté L, Zimmerman S, Suzuki M, Christopeit M, Greally JM, \
    Mar JC (2020). The shape of gene expression distributions matter: how incorporating \
    distribution shape improves the interpretation of cancer transcriptomic data. BMC \
    Bioinformatics 21(Suppl 21):562.";

/// The reads that count as expression in a library of median size, and that a gene needs in all.
const READS_IN_SAMPLE: f64 = 10.0;
const READS_IN_ALL: f64 = 15.0;

/// What the filter saw, for every gene before it.
#[derive(Clone, Debug)]
pub struct Filtering {
    /// The number of samples in which each gene reaches `level`.
    pub expressed_in: Vec<usize>,
    pub kept: Vec<bool>,
    /// What counts as expressed, in words.
    pub level: String,
    pub samples: usize,
}

pub struct Rule {
    /// Not [`Filter::None`].
    pub filter: Filter,
    pub scale: Scale,
    pub logarithm: Option<Logarithm>,
    pub smallest_group: Option<usize>,
}

impl Rule {
    pub fn apply(
        &self,
        selection: &mut Selection,
        record: &mut Record,
        job: &Job,
    ) -> Result<Filtering> {
        let samples = selection.columns().len();
        let (per_unit, threshold, level) = self.threshold(selection, &job.part(0.0))?;
        let needed = self.samples_needed(samples);
        let found = selection.abundances(&per_unit, threshold, job)?;
        let is_kept = |&Abundance { expressed, present, total }: &Abundance| match (
            self.filter,
            self.scale,
        ) {
            (Filter::Paper, _) => expressed > 0 && 4 * expressed >= 3 * present,
            (_, Scale::Counts) => expressed >= needed && total >= READS_IN_ALL - 1e-14,
            _ => expressed >= needed,
        };
        let kept: Vec<bool> = found.iter().map(is_kept).collect();
        let expressed_in = found.iter().map(|gene| gene.expressed).collect();

        let condition = format!("at least {level} in {}", self.describe_samples(samples));
        let ids = selection.genes();
        let dropped = ids.iter().zip(&kept).filter(|(_, kept)| !**kept).map(|(id, _)| id);
        let dropped: Vec<&String> = dropped.collect();
        if dropped.len() == ids.len() {
            refuse!(
                "The filter would drop every gene: none has {condition}. Check the scale, or set \
                 the filter to none."
            )
        }
        selection.retain_genes(&kept);

        let tally = format!("{} of {}", count(selection.gene_count()), counted(ids.len(), "gene"));
        let text = format!(
            "Kept {tally}: those with {condition}. Set aside {}.",
            counted(dropped.len(), "other")
        );
        record.step(Notice::info(text).listing(dropped));
        let (source, reference) = match (self.filter, self.scale) {
            (Filter::Paper, _) => (", following de Torrenté et al. (2020)", Some(PAPER_REFERENCE)),
            (_, Scale::Counts) => (", following Chen et al. (2016)", Some(EDGER_REFERENCE)),
            _ => ("", None),
        };
        record.method(format!("Genes with {condition} were kept ({tally}){source}."), reference);
        Ok(Filtering { expressed_in, kept, level, samples })
    }

    /// A gene is expressed in a sample if its value times the sample's weight reaches a threshold.
    /// Gives the weights, the threshold and its description.
    fn threshold(&self, selection: &Selection, job: &Job) -> Result<(Vec<f64>, f64, String)> {
        if self.scale != Scale::Counts {
            let weights = vec![1.0; selection.columns().len()];
            return Ok(match (self.filter, self.logarithm) {
                (Filter::Auto, Some(logarithm)) => {
                    let mut level = [logarithm.faint];
                    logarithm.apply(&mut level);
                    (weights, level[0], format!("{} on the linear scale", plain(logarithm.faint)))
                }
                _ => (weights, 1.0, "1 on the log2 scale".into()),
            });
        }
        let mut sizes = selection.totals(job)?.to_vec();
        let per_million = sizes.iter().map(|size| 1e6 / size).collect();
        let threshold = match self.filter {
            Filter::Paper => 2.0,
            _ => READS_IN_SAMPLE / median(&mut sizes) * 1e6,
        };
        Ok((per_million, threshold, format!("{} counts per million", number(threshold))))
    }

    fn samples_needed(&self, samples: usize) -> usize {
        // As in edgeR, only 70% of a group's samples beyond the tenth are needed.
        let of_group = |size: usize| size.min(10) + (7 * size.saturating_sub(10)).div_ceil(10);
        let in_group = of_group(self.smallest_group.unwrap_or(samples));
        if self.filter == Filter::Edger { in_group } else { in_group.min(samples.div_ceil(10)) }
    }

    fn describe_samples(&self, samples: usize) -> String {
        if self.filter == Filter::Paper {
            return "75% of the samples or more".into();
        }
        let needed = self.samples_needed(samples);
        let why = match self.smallest_group {
            _ if self.filter == Filter::Auto && needed == samples.div_ceil(10) => "10% of them",
            Some(_) => "going by the smallest group",
            None => "taken as one group",
        };
        let total = match self.scale {
            Scale::Counts => format!(" and {READS_IN_ALL} reads in all"),
            _ => String::new(),
        };
        format!("{} or more of the {} ({why}){total}", count(needed), counted(samples, "sample"))
    }
}

/// A power of ten without a long row of zeros.
fn plain(value: f64) -> String {
    if (1e-3..=1e3).contains(&value) { value.to_string() } else { format!("{value:.0e}") }
}
