//! `quality`: each sample's depth, spread and likeness to the others.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

use super::quality_figures::SampleFigures;
use super::swaps::Swaps;
use crate::analysis::parts::annotation::{bars, pick};
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic, r_script};
use crate::data::option::AnyColumn;
use crate::data::{Column, Notice, NumberStyle, RowKind, Scale, Table, words};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::prepare::Prepared;
use crate::stats::cluster::{Distance, Distances};
use crate::stats::correlation::FEWEST_PAIRS;
use crate::stats::sample_profile::{
    FEWEST_TO_JUDGE, OUTLIER_DEVIATIONS, OUTLIER_RATIO, Profiles, correlation_threshold,
    median_of_present, profile_samples,
};

/// The correlations between this many samples take 300 MB to cluster and show.
const MOST_SAMPLES: usize = 5_000;
/// A library is small below this share of the median library.
const SMALL_LIBRARY: f64 = 0.2;
/// Below this typical correlation, the genes have probably been centred.
const WEAK_CORRELATION: f64 = 0.5;
/// Two samples that correlate this well are probably one sample twice.
const COPY_CORRELATION: f64 = 0.999_999;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Quality {
    /// # Annotation bars
    /// The columns to show as coloured bars above the samples. With none, a few are chosen.
    pub annotate: Vec<AnyColumn>,
}

/// Sums over all genes of the file, before any filter or normalisation.
struct Totals {
    sums: Vec<f64>,
    detected: Vec<f64>,
}

/// How one sample correlates with the others.
struct Likeness {
    median: f64,
    /// The most similar other sample, and the correlation with it.
    closest: Option<(usize, f64)>,
}

struct Checks<'a> {
    data: &'a Prepared,
    totals: Option<Totals>,
    profiles: Profiles,
    likenesses: Vec<Likeness>,
    swaps: Option<Swaps<'a>>,
}

impl Analysis for Quality {
    const ABOUT: About = About {
        id: "quality",
        topic: Topic::Explore,
        title: "Sample quality",
        question: "Did any sample fail, or does any stand out?",
        explanation: "Compares the samples' sequencing depth, the spread of their values and how \
            well each correlates with the rest and with its own patient's. A sample that stands out \
            may have failed, have been swapped or be another tissue: find out why before \
            excluding it.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let data = context.data()?;
        let samples = &data.expression.samples;
        if samples.len() > MOST_SAMPLES {
            refuse!(
                "The quality check compares every two samples, and takes at most {}. There are {}: \
                 check one subgroup at a time.",
                words::count(MOST_SAMPLES),
                words::count(samples.len())
            );
        }
        let annotations = bars(data, &self.annotate)?;
        let by_sample = data.expression.values.transposed()?;
        let profiles = profile_samples(&by_sample, &job.stage("Describing samples", 0.3))?;
        let stage = job.stage("Correlating samples", 0.65);
        let distances = Distances::between_rows(by_sample, Distance::Correlation, &stage)?;
        let likeness = |(): &mut (), sample| Likeness::of(sample, samples.len(), &distances);
        let likenesses = job.part(0.05).map(samples.len(), || (), likeness)?;

        let swaps = Swaps::find(&data.sheet, &distances);
        let checks = Checks { data, totals: Totals::of(data), profiles, likenesses, swaps };
        let medians: Vec<f64> = checks.likenesses.iter().map(|likeness| likeness.median).collect();
        let typical = median_of_present(medians.iter().copied());
        let threshold = correlation_threshold(&medians).filter(|_| checks.has_enough_genes());
        let reasons = checks.reasons(threshold);
        let flagged: Vec<usize> = (0..samples.len()).filter(|&s| !reasons[s].is_empty()).collect();

        let draw = SampleFigures::new(samples, &flagged);
        let mut figures = vec![draw.likeness(&medians, threshold)];
        figures.push(draw.correlations(distances, &annotations)?);
        figures.extend(checks.totals.as_ref().map(|totals| draw.totals(&totals.sums, data.scale)));
        figures.push(draw.densities(&checks.profiles, data.unit()));

        let mut summary = vec![
            SummaryValue::new("samples", samples.len()),
            SummaryValue::new("outliers", flagged.len())
                .shown_as("Stand out", words::count(flagged.len())),
            SummaryValue::new("correlation_threshold", threshold),
        ];
        if !typical.is_nan() {
            let value = SummaryValue::new("median_correlation", typical);
            summary.push(value.shown_as("Typical correlation", words::number(typical)));
        }
        if let Some(size) = checks.median_library() {
            let value = SummaryValue::new("median_library_size", size);
            summary.push(value.shown_as("Median library", words::count(size.round() as usize)));
        }
        Ok(Output {
            headline: headline(samples, &flagged, threshold.map(|_| typical)),
            summary,
            tables: vec![checks.table(&reasons)],
            figures,
            notices: checks.notices(typical),
            methods: checks.methods(),
            r_script: r_script::explore::quality(data),
            ..Output::default()
        })
    }
}

fn headline(samples: &[String], flagged: &[usize], typical: Option<f64>) -> String {
    let all = words::count(samples.len());
    match (flagged, typical) {
        ([], Some(typical)) => format!(
            "None of the {all} samples stands out. A sample's typical correlation with the others \
             is {}.",
            words::number(typical)
        ),
        ([], None) => format!(
            "It takes at least {FEWEST_TO_JUDGE} samples and {FEWEST_PAIRS} genes, with values that \
             vary, to tell whether a sample is unlike the others."
        ),
        (&[only], _) => format!("One of the {all} samples stands out: {}.", samples[only]),
        ([_, _] | [_, _, _], _) => format!(
            "{} of the {all} samples stand out: {}.",
            flagged.len(),
            words::list(pick(samples, flagged), "and")
        ),
        _ => format!("{} of the {all} samples stand out.", words::count(flagged.len())),
    }
}

impl Totals {
    /// `None` for logged values, whose sums mean nothing.
    fn of(data: &Prepared) -> Option<Self> {
        let raw = data.source.expression.as_ref().filter(|_| data.scale != Scale::Log)?;
        let (mut sums, mut detected) = (vec![0.0; raw.samples.len()], vec![0.0; raw.samples.len()]);
        for row in (0..raw.genes.len()).map(|gene| raw.values.row(gene)) {
            for ((sum, detected), &value) in sums.iter_mut().zip(&mut detected).zip(row) {
                *sum += if value.is_finite() { value } else { 0.0 };
                *detected += f64::from(value > 0.0);
            }
        }
        let columns: HashMap<&String, usize> = raw.samples.iter().zip(0..).collect();
        let kept = data.expression.samples.iter().map(|sample| columns.get(sample).copied());
        let kept: Vec<usize> = kept.collect::<Option<_>>()?;
        Some(Self { sums: pick(&sums, &kept), detected: pick(&detected, &kept) })
    }
}

impl Likeness {
    fn of(sample: usize, count: usize, distances: &Distances) -> Self {
        let others = (0..count).filter(|&other| other != sample);
        let correlations = others.map(|other| (other, 1.0 - distances.get(sample, other)));
        let defined = correlations.filter(|(_, correlation)| !correlation.is_nan());
        Self {
            median: median_of_present(defined.clone().map(|(_, correlation)| correlation)),
            closest: defined.min_by(|a, b| b.1.total_cmp(&a.1)),
        }
    }
}

impl Checks<'_> {
    fn has_enough_genes(&self) -> bool {
        self.data.expression.genes.len() >= FEWEST_PAIRS
    }

    fn median_library(&self) -> Option<f64> {
        let totals = self.totals.as_ref().filter(|_| self.data.scale == Scale::Counts)?;
        Some(median_of_present(totals.sums.iter().copied()))
    }

    /// Why each sample stands out; empty if it does not.
    fn reasons(&self, threshold: Option<f64>) -> Vec<String> {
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

    fn table(&self, reasons: &[String]) -> Table {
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

    fn notices(&self, typical: f64) -> Vec<Notice> {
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

    fn methods(&self) -> String {
        format!(
            "Samples were compared by the Pearson correlation of their log2 expression over {}, \
             and clustered on one minus that correlation with average linkage. {}",
            words::counted(self.data.expression.genes.len(), "gene"),
            self.rule()
        )
    }
}
