//! What import understood, in a form that the page and the command line both show.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use super::Role;
use crate::data::Notice;

/// The user's answers: the `value` of an [`Alternative`] by the `key` of its [`Decision`].
pub type Choices = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Review {
    /// One for each source, in the same order.
    pub files: Vec<FileSummary>,
    pub decisions: Vec<Decision>,
    /// All that was dropped, merged, recoded or left unmatched.
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FileSummary {
    pub name: String,
    /// `None` if the file is not used or could not be recognised.
    pub role: Option<Role>,
    /// Such as "Comma-separated text, gzipped: 20,531 genes by 154 samples".
    pub description: String,
}

/// A guess that the user may change, or a question that they have to answer.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Decision {
    /// Short and stable, since users type it: `topic:subject`, such as `type:batch`.
    pub key: String,
    /// The file or sample column that it is about, beside which the page shows it.
    pub subject: Subject,
    /// Such as "Which value of \"status\" means that the event happened?"
    pub question: String,
    pub alternatives: Vec<Alternative>,
    /// The value in use. `None` while the evidence is unclear and the user has not said.
    pub chosen: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    File(String),
    Column(String),
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Alternative {
    pub value: String,
    pub label: String,
}
