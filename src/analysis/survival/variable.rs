//! A gene or a column of the sample sheet, as the terms that it adds to a Cox model.

use crate::data::option::GeneId;
use crate::data::{ColumnKind, SampleColumn, words};
use crate::error::{Result, refuse};
use crate::math::moments;
use crate::prepare::Prepared;
use crate::stats::survival::Cohort;

const MOST_LEVELS: usize = 30;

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

impl Variable {
    pub fn of_gene(data: &Prepared, gene: usize) -> Self {
        let rows = vec![data.expression.values.row(gene).into()];
        Self { name: data.expression.genes[gene].clone(), coding: Coding::Gene(gene), rows }
    }

    pub fn of_column(column: &SampleColumn, patients: &Cohort) -> Result<Self> {
        let coding = if column.kind == ColumnKind::Number {
            Coding::Number
        } else {
            let factor = column.as_factor();
            let mut occurs = vec![false; factor.levels.len()];
            let codes = patients.samples().iter().filter_map(|&sample| factor.codes[sample]);
            codes.for_each(|code| occurs[code] = true);
            let levels = factor.levels.into_iter().zip(occurs).filter(|(_, occurs)| *occurs);
            let levels: Vec<String> = levels.map(|(level, _)| level).collect();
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
