//! `quality`: each sample's depth, spread and likeness to the others.

mod checks;
mod figures;
mod swaps;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::parts::annotation::{bars, pick};
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic, r_script};
use crate::data::option::AnyColumn;
use crate::data::words;
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::stats::cluster::{Distance, Distances};
use crate::stats::correlation::FEWEST_PAIRS;
use crate::stats::sample_profile::{
    FEWEST_TO_JUDGE, correlation_threshold, median_of_present, profile_samples,
};
use checks::{Checks, totals};
use figures::SampleFigures;
use swaps::Swaps;

/// The correlations between this many samples take 300 MB to cluster and show.
const MOST_SAMPLES: usize = 5_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Quality {
    /// # Annotation bars
    /// The columns to show as coloured bars above the samples. With none, a few are chosen.
    pub annotate: Vec<AnyColumn>,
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
        let likenesses = distances.likenesses(&job.part(0.05))?;

        let swaps = Swaps::find(&data.sheet, &distances);
        let checks = Checks { data, totals: totals(data), profiles, likenesses, swaps };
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
