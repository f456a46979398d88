//! The list of analyses.

use std::sync::LazyLock;

use serde::Serialize;
use ts_rs::TS;

use super::{
    About, Analysis, Context, OptionSpec, Options, Output, describe_options, parse_options,
};
use crate::data::words;
use crate::error::{Result, refuse};
use crate::job::Job;

/// In the order in which the page and the help list them.
pub fn registry() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let mut entries = vec![
            // Data
            Entry::of::<super::prepare::Prepare>(),
            //
            // Explore
            Entry::of::<super::explore::Quality>(),
            Entry::of::<super::explore::Pca>(),
            Entry::of::<super::explore::ClusteredHeatmap>(),
            Entry::of::<super::explore::Correlate>(),
            //
            // Distributions
            Entry::of::<super::shapes::Shapes>(),
            Entry::of::<super::box_cox::BoxCox>(),
        ];
        entries.extend(super::survival::entries());
        entries.extend(super::forest::entries());
        entries.push(Entry::of::<super::differential::Differential>());
        entries.extend(super::differential::entries());
        entries.extend(super::network::entries());
        entries.extend(super::gene_sets::entries());
        entries.extend(super::over_representation::entries());
        entries.extend(super::time::entries());
        entries.extend(super::projection::entries());
        entries
    });
    &ENTRIES
}

pub fn find(id: &str) -> Result<&'static Entry> {
    match registry().iter().find(|entry| entry.about.id == id) {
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
