//! A request as the page sends it. The files themselves travel beside it.

use serde::Deserialize;
use ts_rs::TS;

use crate::analysis::Options;
use crate::import::{Choices, Role};

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// See [`Inputs::id`](super::Inputs::id).
    pub inputs: u32,
    /// One for each file.
    pub roles: Vec<Option<Role>>,
    #[ts(type = "Record<string, string>")]
    pub choices: Choices,
    pub task: Task,
}

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Task {
    /// Only checks the names and values of shared options.
    Check {
        #[ts(type = "Record<string, unknown>")]
        options: Options,
    },
    Read,
    Prepare {
        #[ts(type = "Record<string, unknown>")]
        options: Options,
    },
    Run {
        analysis: String,
        #[ts(type = "Record<string, unknown>")]
        options: Options,
    },
    Detail {
        analysis: String,
        #[ts(type = "Record<string, unknown>")]
        options: Options,
        gene: String,
    },
    /// Gives the parts of a zip file.
    #[serde(rename = "r_bundle")]
    RBundle {
        analysis: String,
        #[ts(type = "Record<string, unknown>")]
        options: Options,
    },
}
