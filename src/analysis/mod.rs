//! Analyses. Each is declared once, as a struct of options that implements [`Analysis`].
//!
//! The page's form, the command line's flags, validation and the results view all derive from
//! that declaration, so a new analysis costs one module and one line in the registry.

mod box_cox;
mod context;
mod differential;
mod explore;
mod forest;
mod gene_sets;
mod lessons;
mod network;
mod options;
mod output;
mod over_representation;
pub mod parts;
mod prepare;
mod projection;
mod r_script;
mod registry;
mod shapes;
pub mod survival;
mod time;

pub use context::Context;
pub use options::{Choice, OptionKind, OptionSpec, Options, describe_options, parse_options};
pub use output::{Detail, Details, Output, Product, SummaryValue};
pub use r_script::{RBundle, RScript};
pub use registry::{Entry, analyses_and_lessons, find, registry};

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use ts_rs::TS;

use crate::error::Result;
use crate::job::Job;

/// The fields are the options, and the struct has `#[serde(default)]`.
///
/// A field's doc comment gives its label (`# Label`) and its help, and so does each variant's of
/// an enum. `#[schemars(range(min = 1, max = 9))]` gives limits,
/// `#[schemars(extend("advanced" = true))]` folds a rare option away, and
/// `#[schemars(extend("needed" = true))]` marks one that the user has to set, with `"in_example"`
/// for its value on the page's example; `"guessed"` marks one that is worked out from the data
/// when it is left unset, and `"of_subject"` one that a click on another gene clears. Options that
/// name columns, genes or samples use the types in [`crate::data::option`], and one that names a value
/// of the column in the option `group` has `#[schemars(extend("levels_of" = "group"))]`.
pub trait Analysis: Default + Serialize + DeserializeOwned + JsonSchema {
    const ABOUT: About;

    /// False for one that can run on other files alone, or on none.
    const NEEDS_EXPRESSION: bool = true;

    fn run(&self, context: &Context, job: &Job) -> Result<Output>;
}

#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct About {
    /// The command's name, and the id in scripts.
    pub id: &'static str,
    pub topic: Topic,
    /// Two or three words, for menus.
    pub title: &'static str,
    /// The question that it answers, as the user would ask it.
    pub question: &'static str,
    /// A few plain lines on what it does, what it assumes and how to read it.
    pub explanation: &'static str,
}

/// The heading under which the page lists an analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
pub enum Topic {
    #[serde(rename = "Quality and overview")]
    Explore,
    Distributions,
    Survival,
    #[serde(rename = "Differential expression")]
    Differential,
    #[serde(rename = "Gene sets")]
    GeneSets,
    #[serde(rename = "Time to diagnosis")]
    Time,
    #[serde(rename = "Projections and groups")]
    Projection,
    Simulations,
    /// These have a screen of their own.
    Lessons,
}
