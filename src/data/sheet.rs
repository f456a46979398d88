//! What is known about each sample.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::distinct::distinct;
use super::indices::pick;
use super::{status, words};
use crate::error::{Error, Result, refuse};
use crate::math::order::arrange;

#[derive(Clone, Debug, Default)]
pub struct SampleSheet {
    pub columns: Vec<SampleColumn>,
    /// The survival outcomes that were recognised, best first.
    pub endpoints: Vec<Endpoint>,
    /// One for each sample, or none if every sample counts as a patient of its own.
    pub specimens: Vec<super::specimen::Specimen>,
}

/// A time and a status that belong together.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Endpoint {
    /// Such as "Overall survival".
    pub label: String,
    /// The name of the column to read with [`SampleColumn::as_numbers`].
    pub time: String,
    /// The name of the column to read with [`SampleColumn::as_events`].
    pub event: String,
    pub unit: Option<TimeUnit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum TimeUnit {
    Days,
    Weeks,
    Months,
    Years,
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
    /// The column read as a survival status, or why it cannot be.
    pub events: Result<Vec<f64>>,
    /// What the user has to settle before the column has numbers.
    pub question: Option<String>,
}

/// A column read as groups.
#[derive(Clone, Debug, PartialEq)]
pub struct Factor {
    /// In numeric order if they are numbers, and in alphabetical order otherwise.
    pub levels: Vec<String>,
    /// Each sample's index into `levels`; `None` where it is missing.
    pub codes: Vec<Option<usize>>,
}

impl TimeUnit {
    /// The unit that a column's name gives.
    pub fn in_name(name: &str) -> Option<Self> {
        let units = [
            ("day days", Self::Days),
            ("week weeks", Self::Weeks),
            ("month months", Self::Months),
            ("year years yrs", Self::Years),
        ];
        let words = status::words_of(name);
        let is_there = |known: &str| words.iter().any(|word| word == known);
        units.into_iter().find(|(all, _)| all.split(' ').any(is_there)).map(|(_, unit)| unit)
    }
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
        let columns = self.columns.iter().map(|column| column.select(samples)).collect();
        let specimens = samples.iter().filter_map(|&sample| self.specimens.get(sample)).copied();
        Self { columns, endpoints: self.endpoints.clone(), specimens: specimens.collect() }
    }
}

impl SampleColumn {
    /// A column of groups.
    pub fn from_labels(name: &str, labels: Vec<Option<String>>) -> Self {
        let events = read_events(name, &labels);
        let kind = ColumnKind::Category;
        Self { name: name.into(), kind, labels, numbers: None, events, question: None }
    }

    /// A column of numbers, with NaN where one is missing.
    pub fn from_numbers(name: &str, numbers: Vec<f64>) -> Self {
        let labels = numbers.iter().map(|x| (!x.is_nan()).then(|| x.to_string())).collect();
        Self { kind: ColumnKind::Number, numbers: Some(numbers), ..Self::from_labels(name, labels) }
    }

    pub fn as_numbers(&self) -> Result<&[f64]> {
        if let Some(numbers) = &self.numbers {
            return Ok(numbers);
        }
        if let Some(question) = &self.question {
            refuse!("{question}");
        }
        let text = self.labels.iter().flatten().find(|label| label.parse::<f64>().is_err());
        let example = text.map_or(String::new(), |text| format!(" such as \"{text}\""));
        refuse!("The column \"{}\" holds text{example}, and numbers are needed.", self.name)
    }

    /// 1 where the event happened, 0 where the sample is censored, and NaN where the status is
    /// unknown.
    pub fn as_events(&self) -> Result<Vec<f64>> {
        self.events.clone()
    }

    pub fn as_factor(&self) -> Factor {
        let number = |sample: usize| self.numbers.as_ref().map_or(0.0, |numbers| numbers[sample]);
        let labels = &self.labels;
        let mut order = Vec::from_iter(0..labels.len());
        arrange(&mut order, &|a, b| {
            number(a).total_cmp(&number(b)).then(labels[a].cmp(&labels[b]))
        });

        let mut factor = Factor { levels: Vec::new(), codes: vec![None; self.labels.len()] };
        for sample in order {
            let Some(label) = &labels[sample] else { continue };
            if factor.levels.last() != Some(label) {
                factor.levels.push(label.clone());
            }
            factor.codes[sample] = Some(factor.levels.len() - 1);
        }
        factor
    }

    fn select(&self, samples: &[usize]) -> Self {
        Self {
            name: self.name.clone(),
            kind: self.kind,
            labels: pick(&self.labels, samples),
            numbers: self.numbers.as_ref().map(|numbers| pick(numbers, samples)),
            events: self.events.clone().map(|events| pick(&events, samples)),
            question: self.question.clone(),
        }
    }
}

fn read_events(name: &str, labels: &[Option<String>]) -> Result<Vec<f64>> {
    let read = |label: &Option<String>| match label {
        Some(label) if !status::is_unknown(label) => status::is_event(name, label).map(f64::from),
        _ => Some(f64::NAN),
    };
    labels.iter().map(read).collect::<Option<_>>().ok_or_else(|| {
        let values = distinct(labels.iter().flatten().map(String::as_str));
        Error::Input(format!(
            "It is not clear which value of \"{name}\" means that the event happened: it holds {}. \
             Choose that value (event:{name}), or use a column with 1 for an event and 0 for \
             censored.",
            words::list(values, "and")
        ))
    })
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
