//! Which samples stand out and why, as a table and in words.

use foldhash::HashMap;

use super::swaps::Swaps;
use crate::analysis::parts::annotation::pick;
use crate::data::{Column, Notice, NumberStyle, RowKind, Scale, Table, words};
use crate::prepare::Prepared;
use crate::stats::cluster::Likeness;
use crate::stats::correlation::FEWEST_PAIRS;
use crate::stats::sample_profile::{
    OUTLIER_DEVIATIONS, OUTLIER_RATIO, Profiles, Totals, median_of_present,
};

/// A library is small below this share of the median library.
const SMALL_LIBRARY: f64 = 0.2;
/// Below this typical correlation, the genes have probably been centred.
const WEAK_CORRELATION: f64 = 0.5;
/// Two samples that correlate this well are probably one sample twice.
const COPY_CORRELATION: f64 = 0.999_999;

pub struct Checks<'a> {
    pub data: &'a Prepared,
    pub totals: Option<Totals>,
    pub profiles: Profiles,
    pub likenesses: Vec<Likeness>,
    pub swaps: Option<Swaps<'a>>,
}

/// Over all genes of the file, before any filter or normalisation. `None` for logged values, whose
/// sums mean nothing.
pub fn totals(data: &Prepared) -> Option<Totals> {
    let raw = data.source.expression.as_ref().filter(|_| data.scale != Scale::Log)?;
    let Totals { sums, detected } = Totals::of_columns(&raw.values);
    let columns: HashMap<&String, usize> = raw.samples.iter().zip(0..).collect();
    let kept = data.expression.samples.iter().map(|sample| columns.get(sample).copied());
    let kept: Vec<usize> = kept.collect::<Option<_>>()?;
    Some(Totals { sums: pick(&sums, &kept), detected: pick(&detected, &kept) })
}

impl Checks<'_> {
    pub fn has_enough_genes(&self) -> bool {
        self.data.expression.genes.len() >= FEWEST_PAIRS
    }

    pub fn median_library(&self) -> Option<f64> {
        let totals = self.totals.as_ref().filter(|_| self.data.scale == Scale::Counts)?;
        Some(median_of_present(totals.sums.iter().copied()))
    }

    /// Why each sample stands out; empty if it does not.
    pub fn reasons(&self, threshold: Option<f64>) -> Vec<String> {
        let libraries = self.totals.as_ref().zip(self.median_library());
        let genes = self.data.expression.genes.len();
        let reason = |(sample, likeness): (usize, &Likeness)| {
            let is_small =
                |(all, median): (&Totals, f64)| all.sums[sample] < SMALL_LIBRARY * median;
            let faults = [
                (threshold.is_some_and(|lowest| likeness.median < lowest), "low correlation"),
                (threshold.is_some() && likeness.median.is_nan(), "no variation"),
                (libraries.is_some_and(is_small), "small library"),
                (2 * self.profiles.missing[sample] > genes, "mostly missing"),
                (self.swaps.as_ref().is_some_and(|swaps| swaps.suspects(sample)), "possible swap"),
            ];
            words::list(faults.iter().filter(|fault| fault.0).map(|fault| fault.1), "and")
        };
        self.likenesses.iter().enumerate().map(reason).collect()
    }

    pub fn table(&self, reasons: &[String]) -> Table {
        use NumberStyle::{Decimal, Integer};
        let samples = &self.data.expression.samples;
        let flags = reasons.iter().map(|reason| Some(usize::from(!reason.is_empty())));
        let mut columns = vec![
            Column::samples(samples.clone()),
            Column::category("outlier", "Stands out", ["no", "yes"], flags).with_help(&self.rule()),
            Column::text("reason", "Reason", reasons),
        ];
        if let Some(Totals { sums, detected }) = &self.totals {
            let (name, label, style) = match self.data.scale {
                Scale::Counts => ("library_size", "Library size", Integer),
                _ => ("total", "Total", Decimal),
            };
            columns.extend([
                Column::numbers(name, label, style, sums.iter().copied())
                    .with_help("The sum over all genes in the file, before any filter."),
                Column::numbers("detected", "Genes detected", Integer, detected.iter().copied())
                    .with_help("The genes in the file with a value above zero."),
            ]);
        }
        let Profiles { missing, quartiles, .. } = &self.profiles;
        let closest = || self.likenesses.iter().map(|likeness| likeness.closest);
        let medians = self.likenesses.iter().map(|likeness| likeness.median);
        let ranges = quartiles.iter().map(|q| q[2] - q[0]);
        let closest_ids = closest().map(|closest| closest.map_or("", |(other, _)| &samples[other]));
        let highest = closest().map(|closest| closest.map_or(f64::NAN, |(_, r)| r));
        columns.extend([
            Column::numbers("missing", "Missing", Integer, missing.iter().map(|&n| n as f64))
                .with_help("The genes that were kept and have no value in this sample."),
            Column::numbers("median", "Median", Decimal, quartiles.iter().map(|q| q[1]))
                .with_help("Of the sample's prepared log2 values."),
            Column::numbers("interquartile_range", "Interquartile range", Decimal, ranges)
                .with_help("The width of the middle half of the sample's prepared log2 values."),
            Column::numbers("median_correlation", "Median correlation", Decimal, medians)
                .with_help("The median of the sample's Pearson correlations with the others."),
            Column::text("closest_sample", "Closest sample", closest_ids)
                .with_help("The most similar sample. An unexpected one can reveal a swap."),
            Column::numbers("closest_correlation", "Correlation with closest", Decimal, highest),
        ]);
        Table::new("results", "Samples", RowKind::Samples, columns)
    }

    pub fn notices(&self, typical: f64) -> Vec<Notice> {
        let samples = &self.data.expression.samples;
        let mut notices: Vec<Notice> = self.swaps.iter().map(|s| s.notice(samples)).collect();
        let copies: Vec<String> = (self.likenesses.iter().enumerate())
            .filter_map(|(sample, likeness)| Some((sample, likeness.closest?)))
            .filter(|&(sample, (other, r))| other < sample && r >= COPY_CORRELATION)
            .map(|(sample, (other, _))| format!("{} and {}", samples[other], samples[sample]))
            .collect();
        if !copies.is_empty() && self.has_enough_genes() {
            let text = format!(
                "The correlation is perfect in {} of samples. Check that no sample was entered twice.",
                words::counted(copies.len(), "pair")
            );
            notices.push(Notice::warning(text).listing(copies));
        }
        let apart = samples.iter().zip(&self.likenesses).filter(|(_, own)| own.closest.is_none());
        let apart: Vec<&String> = apart.map(|(sample, _)| sample).collect();
        if !apart.is_empty() {
            let text = format!(
                "There is no correlation for {}. It takes another sample, and enough values that \
                 vary and are on a log scale.",
                words::counted(apart.len(), "sample")
            );
            notices.push(Notice::info(text).listing(apart));
        }
        if typical < WEAK_CORRELATION {
            notices.push(Notice::warning(
                "The samples correlate only weakly, as is usual for ratios and for centred genes. \
                 Correlation then says little about a failed sample: look at the densities and \
                 the principal components too.",
            ));
        }
        notices
    }

    fn rule(&self) -> String {
        let library = self.median_library().map_or(String::new(), |_| {
            format!(", if its library is below {} of the median", words::percent(SMALL_LIBRARY))
        });
        format!(
            "A sample stands out if its median correlation with the others is more than \
             {OUTLIER_DEVIATIONS} robust standard deviations (scaled median absolute deviations) \
             below that of the median sample and more than {OUTLIER_RATIO} times as far from \
             1{library}, or if more than half of its values are missing.{}",
            self.swaps.as_ref().map(Swaps::rule).unwrap_or_default()
        )
    }

    pub fn methods(&self) -> String {
        format!(
            "Samples were compared by the Pearson correlation of their log2 expression over {}, \
             and clustered on one minus that correlation with average linkage. {}",
            words::counted(self.data.expression.genes.len(), "gene"),
            self.rule()
        )
    }
}
