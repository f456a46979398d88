//! From the samples to case-control pairs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::guesses;
use crate::data::option::{AnyColumn, CategoryColumn};
use crate::data::{Notice, SampleColumn, SampleSheet, words};
use crate::error::{Result, refuse};
use crate::stats::window::differences::Columns;

// Taken in with `#[serde(flatten)]`.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PairOptions {
    /// # Pair
    /// The column that a case shares with its control. If empty and the sheet shows no pairs, each
    /// column of the matrix is taken to be one pair's difference already.
    #[schemars(extend("guessed" = true))]
    pub pair: Option<AnyColumn>,

    /// # Case or control
    /// The column that says which sample of a pair is the case.
    #[schemars(extend("guessed" = true))]
    pub role: Option<CategoryColumn>,

    /// # Control value
    /// The value of that column that marks a control. If empty, the one named like a control.
    #[schemars(extend("levels_of" = "role", "advanced" = true))]
    pub control: Option<String>,
}

pub struct Pair {
    pub id: String,
    pub case: usize,
    /// None if the sample in `case` is a difference already.
    pub control: Option<usize>,
}

pub struct Pairs {
    pub pairs: Vec<Pair>,
    /// With every guess filled in. No `pair` means that the samples are differences.
    pub options: PairOptions,
    pub broken: usize,
    pub notices: Vec<Notice>,
}

impl Pair {
    /// The sample that speaks for the pair in this column: the case, unless it has no value.
    pub fn speaker(&self, column: &SampleColumn) -> usize {
        self.control.filter(|_| column.labels[self.case].is_none()).unwrap_or(self.case)
    }
}

impl Pairs {
    pub fn of_differences(samples: &[String]) -> Self {
        let pair = |(case, id): (usize, &String)| Pair { id: id.clone(), case, control: None };
        let pairs = samples.iter().enumerate().map(pair).collect();
        Self { pairs, options: PairOptions::default(), broken: 0, notices: Vec::new() }
    }

    pub fn columns(&self) -> Vec<Columns> {
        self.pairs.iter().map(|&Pair { case, control, .. }| Columns { case, control }).collect()
    }

    /// The number of each pair in this column; NaN where it has none.
    pub fn numbers(&self, column: &SampleColumn) -> Result<Vec<f64>> {
        let numbers = column.as_numbers()?;
        Ok(self.pairs.iter().map(|pair| numbers[pair.speaker(column)]).collect())
    }

    pub fn methods(&self) -> &'static str {
        match self.options.pair {
            Some(_) => "Each case's log2 expression was reduced by that of its matched control.",
            None => "The data were differences in log2 expression between cases and controls.",
        }
    }
}

impl PairOptions {
    /// `samples` holds the id of each row of `sheet`.
    pub fn read(&self, sheet: &SampleSheet, samples: &[String]) -> Result<Pairs> {
        let Some((pair, role)) = self.columns(sheet)? else {
            return Ok(Pairs::of_differences(samples));
        };
        let (ids, roles) = (pair.as_factor(), role.as_factor());
        let control = self.control_level(role, &roles.levels)?;
        let mut notices = Vec::new();
        if self.pair.is_none() || self.role.is_none() || self.control.is_none() {
            notices.push(Notice::info(format!(
                "Samples were paired by \"{}\". Each difference is {} minus {}, as \"{}\" has them.",
                pair.name,
                roles.levels[1 - control],
                roles.levels[control],
                role.name
            )));
        }

        let mut members = vec![[Vec::new(), Vec::new()]; ids.levels.len()];
        let mut broken = Vec::new();
        for (sample, id) in samples.iter().enumerate() {
            match (ids.codes[sample], roles.codes[sample]) {
                (Some(pair), Some(role)) => {
                    members[pair][usize::from(role == control)].push(sample)
                }
                (None, _) => broken.push(format!("{id}: no value in \"{}\"", pair.name)),
                (_, None) => broken.push(format!("{id}: no value in \"{}\"", role.name)),
            }
        }
        let mut pairs = Vec::new();
        for (id, [cases, controls]) in ids.levels.into_iter().zip(members) {
            match (&cases[..], &controls[..]) {
                (&[case], &[control]) => pairs.push(Pair { id, case, control: Some(control) }),
                _ => broken.push(format!(
                    "{id}: {} and {}",
                    words::counted(cases.len(), "case"),
                    words::counted(controls.len(), "control")
                )),
            }
        }
        if pairs.is_empty() {
            refuse!(
                "No value of \"{}\" has exactly one case and one control in \"{}\" ({}). Choose \
                 the column that a case shares with its control alone.",
                pair.name,
                role.name,
                broken.first().map_or("", String::as_str)
            );
        }
        if !broken.is_empty() {
            let text = format!(
                "Left out: {}. A pair needs exactly one case and one control.",
                words::counted(broken.len(), "broken pair")
            );
            notices.push(Notice::warning(text).listing(&broken));
        }
        let options = Self {
            pair: Some(AnyColumn(pair.name.clone())),
            role: Some(CategoryColumn(role.name.clone())),
            control: Some(roles.levels[control].clone()),
        };
        Ok(Pairs { pairs, options, broken: broken.len(), notices })
    }

    fn columns<'a>(
        &self,
        sheet: &'a SampleSheet,
    ) -> Result<Option<(&'a SampleColumn, &'a SampleColumn)>> {
        let role = self.role.as_deref().map(|name| sheet.column(name)).transpose()?;
        let chosen = self.pair.as_deref().map(|name| sheet.column(name)).transpose()?;
        let pair = chosen.or_else(|| guesses::pair(sheet, role));
        match (pair, role.or_else(|| guesses::role(sheet, pair?, chosen.is_some()))) {
            (Some(pair), Some(role)) => Ok(Some((pair, role))),
            (None, Some(_)) => refuse!("Choose the column that a case shares with its control."),
            (Some(pair), None) if chosen.is_some() => refuse!(
                "Choose the column that says which sample of each \"{}\" is the case and which \
                 the control.",
                pair.name
            ),
            _ => Ok(None),
        }
    }

    fn control_level(&self, role: &SampleColumn, levels: &[String]) -> Result<usize> {
        let (name, all) = (&role.name, words::list(levels, "and"));
        if levels.len() != 2 {
            refuse!(
                "The column \"{name}\" has to hold two values, one for cases and one for controls, \
                 and it holds {}.",
                if levels.is_empty() { "none" } else { &all }
            );
        }
        let found = match &self.control {
            Some(control) => levels.iter().position(|level| level.eq_ignore_ascii_case(control)),
            None => guesses::control(name, levels).or(Some(0)),
        };
        match found {
            Some(level) => Ok(level),
            None => refuse!("The control value has to be one of those in \"{name}\": {all}."),
        }
    }
}
