//! The account that preparation gives of itself.

use crate::data::Notice;

#[derive(Default)]
pub struct Record {
    pub steps: Vec<Notice>,
    pub methods: Vec<String>,
    pub references: Vec<&'static str>,
}

impl Record {
    pub fn step(&mut self, notice: Notice) {
        self.steps.push(notice);
    }

    /// A sentence for the methods section, and the work that it cites, if any.
    pub fn method(&mut self, sentence: impl Into<String>, cites: impl Into<Option<&'static str>>) {
        self.methods.push(sentence.into());
        self.references.extend(cites.into().filter(|work| !self.references.contains(work)));
    }
}
