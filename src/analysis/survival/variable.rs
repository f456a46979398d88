//! A gene or a column of the sample sheet, as the terms that it adds to a Cox model.

use super::groups::usual_reference;
use crate::data::option::GeneId;
use crate::data::{ColumnKind, SampleColumn, words};
use crate::error::{Result, refuse};
use crate::math::moments;
use crate::prepare::Prepared;
use crate::stats::survival::Cohort;

const MOST_LEVELS: usize = 30;
/// With more different numbers than this, a column measures something.
const MOST_CODES: usize = 12;

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub coding: Coding,
    /// One for each term, with a value for each sample: NaN where it is missing.
    pub rows: Vec<Vec<f64>>,
}

#[derive(Clone)]
pub enum Coding {
    /// The gene in this row of the matrix.
    Gene(usize),
    Number,
    /// Those that occur among the patients. Each is compared with the first.
    Levels(Vec<String>),
}

/// The rows of the genes, each once.
pub fn find_genes(data: &Prepared, ids: &[GeneId]) -> Result<Vec<usize>> {
    let mut rows = Vec::new();
    for row in data.expression.find_genes(ids.iter().map(|id| &**id)) {
        let row = row?;
        if !rows.contains(&row) {
            rows.push(row);
        }
    }
    Ok(rows)
}

/// One age of ">89" makes a column text, and each of its numbers would become a group.
pub fn refuse_spoilt_numbers(column: &SampleColumn) -> Result<()> {
    let is_number = |label: &String| label.replace([',', '%'], "").trim().parse::<f64>().is_ok();
    let (numbers, others): (Vec<_>, Vec<_>) =
        column.as_factor().levels.into_iter().partition(is_number);
    if !others.is_empty() && numbers.len() > MOST_CODES.max(others.len()) {
        let name = &column.name;
        refuse!(
            "The column \"{name}\" holds numbers, but also {}. Correct that in the sheet, or \
             choose the type number (type:{name}=number) to read it as missing.",
            words::list(others.iter().map(|label| format!("\"{label}\"")), "and")
        );
    }
    Ok(())
}

impl Variable {
    pub fn of_gene(data: &Prepared, gene: usize) -> Self {
        let rows = vec![data.expression.values.row(gene).into()];
        Self { name: data.expression.genes[gene].clone(), coding: Coding::Gene(gene), rows }
    }

    pub fn of_column(column: &SampleColumn, patients: &Cohort) -> Result<Self> {
        let coding = if column.kind == ColumnKind::Number {
            Coding::Number
        } else {
            refuse_spoilt_numbers(column)?;
            let factor = column.as_factor();
            // `None` for a level that no patient has.
            let mut events: Vec<Option<usize>> = vec![None; factor.levels.len()];
            for (&sample, &event) in patients.samples().iter().zip(patients.events()) {
                if let Some(code) = factor.codes[sample] {
                    *events[code].get_or_insert(0) += usize::from(event);
                }
            }
            let (mut levels, events): (Vec<String>, Vec<usize>) =
                (factor.levels.into_iter().zip(events))
                    .filter_map(|(level, events)| Some((level, events?)))
                    .unzip();
            if let Some(moved) = levels.get_mut(..=usual_reference(&events)) {
                moved.rotate_right(1);
            }
            if levels.len() > MOST_LEVELS {
                refuse!(
                    "The column \"{}\" has {} different values that are not numbers, and a \
                     covariate can have at most {MOST_LEVELS}. Merge some, or stratify by it.",
                    column.name,
                    words::count(levels.len())
                );
            }
            Coding::Levels(levels)
        };
        Ok(Self { name: column.name.clone(), rows: coding.encode(column)?, coding })
    }

    pub fn is_gene(&self) -> bool {
        matches!(self.coding, Coding::Gene(_))
    }

    /// For each term, the contrast that its hazard ratio describes: in words, and in units.
    pub fn contrasts(&self, patients: &Cohort) -> Vec<(String, f64)> {
        if let Coding::Levels(levels) = &self.coding {
            return levels[1..]
                .iter()
                .map(|level| (format!("{level} vs {}", levels[0]), 1.0))
                .collect();
        }
        let values = patients.gather(&self.rows[0]);
        let sd = moments::variance(&values).sqrt();
        if self.is_gene() {
            return vec![("per SD".into(), sd)];
        }
        // The power of ten nearest to the spread, such as ten years of age.
        let least = if values.iter().all(|value| value.fract() == 0.0) { 0.0 } else { -9.0 };
        let exponent = if sd.is_normal() { sd.log10().round().clamp(least, 9.0) } else { 0.0 };
        let step = 10_f64.powi(exponent as i32);
        vec![(format!("per {step:.*}", -exponent.min(0.0) as usize), step)]
    }
}

impl Coding {
    /// The rows of a column from any cohort. A level that the model does not know is missing.
    pub fn encode(&self, column: &SampleColumn) -> Result<Vec<Vec<f64>>> {
        let Self::Levels(levels) = self else { return Ok(vec![column.as_numbers()?.into()]) };
        let code = |label: &Option<String>| {
            let label = label.as_ref()?;
            let any_case = || levels.iter().position(|level| level.eq_ignore_ascii_case(label));
            levels.iter().position(|level| level == label).or_else(any_case)
        };
        let codes: Vec<Option<usize>> = column.labels.iter().map(code).collect();
        let row = |level| codes.iter().map(move |c| c.map_or(f64::NAN, |c| f64::from(c == level)));
        Ok((1..levels.len()).map(|level| row(level).collect()).collect())
    }
}

/// The terms of all `variables`, in order.
pub fn rows_of<'a>(variables: impl IntoIterator<Item = &'a Variable>) -> Vec<&'a [f64]> {
    variables.into_iter().flat_map(|variable| &variable.rows).map(Vec::as_slice).collect()
}
