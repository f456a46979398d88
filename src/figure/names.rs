//! The names of a layer's marks.

use serde::{Deserialize, Serialize};

use crate::data::bytes;

/// One text and where each name ends in it, since a plot may name each of 60,000 genes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Labels {
    text: String,
    #[serde(with = "bytes")]
    ends: Vec<u32>,
}

impl Labels {
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn get(&self, mark: usize) -> Option<&str> {
        let end = *self.ends.get(mark)?;
        let start = mark.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.text.get(start as usize..end as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.ends.len()).filter_map(|mark| self.get(mark))
    }

    fn push(&mut self, name: &str) {
        self.text.push_str(name);
        self.ends.push(self.text.len() as u32);
    }
}

impl<Name: AsRef<str>> FromIterator<Name> for Labels {
    fn from_iter<Names: IntoIterator<Item = Name>>(names: Names) -> Self {
        let mut labels = Self::default();
        names.into_iter().for_each(|name| labels.push(name.as_ref()));
        labels
    }
}
