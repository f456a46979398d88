//! What is known about each sample.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::words;
use crate::error::{Result, refuse};

#[derive(Clone, Debug, Default)]
pub struct SampleSheet {
    pub columns: Vec<SampleColumn>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum ColumnKind {
    Number,
    Category,
    Date,
    /// Ids and free text: nearly every value differs.
    Text,
}

#[derive(Clone, Debug)]
pub struct SampleColumn {
    pub name: String,
    /// How the column enters a model unless an option asks for it in another way.
    pub kind: ColumnKind,
    /// Each sample's value as text; `None` where it is missing.
    pub labels: Vec<Option<String>>,
    /// Each sample's value, NaN where missing, if every value that is present is a number.
    pub numbers: Option<Vec<f64>>,
}

/// A column read as groups.
#[derive(Clone, Debug, PartialEq)]
pub struct Factor {
    /// In numeric order if they are numbers, and in alphabetical order otherwise.
    pub levels: Vec<String>,
    /// Each sample's index into `levels`; `None` where it is missing.
    pub codes: Vec<Option<usize>>,
}

impl SampleSheet {
    /// The column with this name, in this or else in any letter case.
    pub fn column(&self, name: &str) -> Result<&SampleColumn> {
        let columns = || self.columns.iter();
        let exact = columns().find(|column| column.name == name);
        match exact.or_else(|| columns().find(|column| column.name.eq_ignore_ascii_case(name))) {
            Some(column) => Ok(column),
            None if self.columns.is_empty() => {
                refuse!("The column \"{name}\" needs a sample sheet, and none is loaded.")
            }
            None => refuse!(
                "The sample sheet has no column \"{name}\". Its columns are {}.",
                words::list(columns().map(|column| &column.name), "and")
            ),
        }
    }

    /// The sheet for these samples only, in this order.
    pub fn select(&self, samples: &[usize]) -> Self {
        Self { columns: self.columns.iter().map(|column| column.select(samples)).collect() }
    }
}

impl SampleColumn {
    pub fn as_numbers(&self) -> Result<&[f64]> {
        match &self.numbers {
            Some(numbers) => Ok(numbers),
            None => refuse!("The column \"{}\" holds text, and numbers are needed.", self.name),
        }
    }

    pub fn as_factor(&self) -> Factor {
        let number = |sample: usize| self.numbers.as_ref().map_or(0.0, |numbers| numbers[sample]);
        let mut present: Vec<(usize, &String)> = (self.labels.iter().enumerate())
            .filter_map(|(sample, label)| Some((sample, label.as_ref()?)))
            .collect();
        present.sort_by(|a, b| number(a.0).total_cmp(&number(b.0)).then(a.1.cmp(b.1)));

        let mut factor = Factor { levels: Vec::new(), codes: vec![None; self.labels.len()] };
        for (sample, label) in present {
            if factor.levels.last() != Some(label) {
                factor.levels.push(label.clone());
            }
            factor.codes[sample] = Some(factor.levels.len() - 1);
        }
        factor
    }

    fn select(&self, samples: &[usize]) -> Self {
        fn pick<T: Clone>(values: &[T], samples: &[usize]) -> Vec<T> {
            samples.iter().map(|&sample| values[sample].clone()).collect()
        }
        Self {
            name: self.name.clone(),
            kind: self.kind,
            labels: pick(&self.labels, samples),
            numbers: self.numbers.as_ref().map(|numbers| pick(numbers, samples)),
        }
    }
}

impl Factor {
    /// The number of samples at each level.
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.levels.len()];
        for &code in self.codes.iter().flatten() {
            sizes[code] += 1;
        }
        sizes
    }
}
