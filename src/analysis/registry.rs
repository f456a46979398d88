//! The list of analyses and lessons.

use std::sync::LazyLock;

use serde::Serialize;
use ts_rs::TS;

use super::{
    About, Analysis, Context, OptionSpec, Options, Output, Topic, describe_options, parse_options,
};
use crate::data::words;
use crate::error::{Result, refuse};
use crate::job::Job;

/// The analyses alone.
pub fn registry() -> &'static [Entry] {
    let all = analyses_and_lessons();
    &all[..all.partition_point(|entry| entry.about.topic != Topic::Lessons)]
}

/// In the order in which the page and the help list them.
pub fn analyses_and_lessons() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        vec![
            // Quality and overview
            Entry::of::<super::prepare::Prepare>(),
            Entry::of::<super::explore::Quality>(),
            Entry::of::<super::explore::Pca>(),
            Entry::of::<super::explore::ClusteredHeatmap>(),
            Entry::of::<super::explore::Correlate>(),
            // Distributions
            Entry::of::<super::shapes::Shapes>(),
            Entry::of::<super::box_cox::BoxCox>(),
            // Survival
            Entry::of::<super::survival::SurvivalCurves>(),
            Entry::of::<super::survival::Markers>(),
            Entry::of::<super::survival::CoxScreen>(),
            Entry::of::<super::survival::ChosenModel>(),
            Entry::of::<super::forest::SurvivalForest>(),
            Entry::of::<super::forest::ForestComparison>(),
            // Differential expression
            Entry::of::<super::differential::Differential>(),
            Entry::of::<super::differential::CompareMethods>(),
            Entry::of::<super::network::GeneNetwork>(),
            // Gene sets
            Entry::of::<super::gene_sets::GeneSetTest>(),
            Entry::of::<super::gene_sets::CompareSetStatistics>(),
            Entry::of::<super::gene_sets::Preranked>(),
            Entry::of::<super::gene_sets::Gsva>(),
            Entry::of::<super::over_representation::OverRepresentation>(),
            Entry::of::<super::over_representation::ShapeEnrichment>(),
            // Time to diagnosis
            Entry::of::<super::time::TimeWindows>(),
            Entry::of::<super::time::TimeCounts>(),
            Entry::of::<super::time::TimeArea>(),
            Entry::of::<super::time::CurveGroups>(),
            Entry::of::<super::time::TimePrediction>(),
            Entry::of::<super::time::PairDifferences>(),
            // Projections and groups
            Entry::of::<super::projection::ProjectionPursuit>(),
            Entry::of::<super::projection::ModuleProjections>(),
            Entry::of::<super::projection::SkewTModel>(),
            Entry::of::<super::projection::MixtureGroups>(),
            // Simulations
            Entry::of::<super::differential::Simulation>(),
            Entry::of::<super::gene_sets::GeneSetSimulation>(),
            Entry::of::<super::projection::ProjectionSimulation>(),
            // Lessons, which have to come last
            Entry::of::<super::lessons::ShapeLesson>(),
            Entry::of::<super::lessons::OutlierLesson>(),
            Entry::of::<super::lessons::ShuffleLesson>(),
            Entry::of::<super::lessons::CutLesson>(),
            Entry::of::<super::lessons::SetsLesson>(),
            Entry::of::<super::lessons::ProjectionLesson>(),
            Entry::of::<super::lessons::NoiseLesson>(),
            Entry::of::<super::lessons::WindowLesson>(),
        ]
    });
    &ENTRIES
}

pub fn find(id: &str) -> Result<&'static Entry> {
    match analyses_and_lessons().iter().find(|entry| entry.about.id == id) {
        Some(entry) => Ok(entry),
        None => refuse!(
            "There is no analysis \"{id}\". Choose {}.",
            words::list(registry().iter().map(|entry| entry.about.id), "or")
        ),
    }
}

/// An analysis with its type erased.
#[derive(Serialize, TS)]
pub struct Entry {
    pub about: About,
    pub options: Vec<OptionSpec>,
    pub needs_expression: bool,
    #[serde(skip)]
    run: fn(&Entry, &Options, &Context, &Job) -> Result<Output>,
}

impl Entry {
    pub fn of<A: Analysis>() -> Self {
        Self {
            about: A::ABOUT,
            options: describe_options::<A>(),
            needs_expression: A::NEEDS_EXPRESSION,
            run: |entry, options, context, job| {
                parse_options::<A>(&entry.options, options)?.run(context, job)
            },
        }
    }

    /// Runs with those of `options` that the analysis declares.
    pub fn run(&self, options: &Options, context: &Context, job: &Job) -> Result<Output> {
        (self.run)(self, options, context, job)
    }
}
