//! What import understood, in a form that the page and the command line both show.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use super::Role;
use crate::data::{Notice, words};
use crate::error::{Result, refuse};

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

impl Review {
    pub(super) fn of_unread<'a>(files: impl IntoIterator<Item = &'a String>) -> Self {
        let unread = |name: &String| FileSummary {
            name: name.clone(),
            role: None,
            description: "Not read".into(),
        };
        Self { files: files.into_iter().map(unread).collect(), ..Self::default() }
    }
}

impl Decision {
    /// A decision with the key `topic:file`.
    pub(super) fn on_file(topic: &str, file: &str, question: impl Into<String>) -> Self {
        Self {
            key: format!("{topic}:{file}"),
            subject: Subject::File(file.into()),
            question: question.into(),
            alternatives: Vec::new(),
            chosen: None,
        }
    }

    /// A decision with the key `topic:column`.
    pub(super) fn on_column(topic: &str, column: &str, question: impl Into<String>) -> Self {
        Self { subject: Subject::Column(column.into()), ..Self::on_file(topic, column, question) }
    }

    pub(super) fn or(mut self, value: impl Into<String>, label: impl Into<String>) -> Self {
        self.alternatives.push(Alternative { value: value.into(), label: label.into() });
        self
    }

    /// Adds alternatives that are their own labels.
    pub(super) fn among(self, values: impl IntoIterator<Item: AsRef<str>>) -> Self {
        values.into_iter().fold(self, |decision, value| decision.or(value.as_ref(), value.as_ref()))
    }

    pub(super) fn guess(self, value: Option<&str>) -> Self {
        Self { chosen: value.map(Into::into), ..self }
    }
}

/// Applies the user's choices to decisions, and writes the review.
pub(super) struct Reviewer<'a> {
    choices: &'a Choices,
    review: &'a mut Review,
}

impl<'a> Reviewer<'a> {
    pub fn new(choices: &'a Choices, review: &'a mut Review) -> Self {
        Self { choices, review }
    }

    /// The user's choice, or else the guess.
    pub fn decide(&mut self, decision: Decision) -> Result<Option<String>> {
        self.decide_showing(true, decision)
    }

    /// Like [`Reviewer::decide`]. A decision that leaves little doubt need not be `shown`: it can
    /// still be made, and then appears in the review.
    pub fn decide_showing(
        &mut self,
        shown: bool,
        mut decision: Decision,
    ) -> Result<Option<String>> {
        let choice = self.choices.get(&decision.key);
        let values = || decision.alternatives.iter().map(|alternative| &alternative.value);
        let invalid =
            choice.filter(|&choice| values().all(|value| value != choice)).map(|choice| {
                let values = words::list(values(), "or");
                format!("\"{choice}\" is not a choice for {}. It can be {values}.", decision.key)
            });
        if choice.is_some() && invalid.is_none() {
            decision.chosen = choice.cloned();
        }
        let chosen = decision.chosen.clone();
        if (shown || choice.is_some()) && !self.has_decided(&decision.key) {
            self.review.decisions.push(decision);
        }
        match invalid {
            Some(message) => refuse!("{message}"),
            None => Ok(chosen),
        }
    }

    pub fn choice(&self, key: &str) -> Option<&'a str> {
        self.choices.get(key).map(String::as_str)
    }

    fn has_decided(&self, key: &str) -> bool {
        self.review.decisions.iter().any(|decision| decision.key == key)
    }

    pub fn refuse_unknown_choices(&self) -> Result<()> {
        match self.choices.keys().find(|key| !self.has_decided(key)) {
            Some(key) => refuse!(
                "There is no choice \"{key}\" for these files. The choices are {}.",
                words::list(self.review.decisions.iter().map(|decision| &decision.key), "and")
            ),
            None => Ok(()),
        }
    }

    /// Files of one kind give the same notice, which is kept once.
    pub fn note(&mut self, notice: Notice) {
        if !self.review.notices.contains(&notice) {
            self.review.notices.push(notice);
        }
    }

    /// Notes "`text`: 3 `noun`s." with its items, if there are any.
    pub fn list(
        &mut self,
        level: fn(String) -> Notice,
        text: &str,
        noun: &str,
        items: Vec<String>,
    ) {
        if !items.is_empty() {
            self.note(
                level(format!("{text}: {}.", words::counted(items.len(), noun))).listing(items),
            );
        }
    }

    pub fn summary(&mut self, source: usize) -> &mut FileSummary {
        &mut self.review.files[source]
    }
}
