//! A column of the sample sheet as a term of the model.

use crate::analysis::parts::annotation::pick;
use crate::data::{ColumnKind, Factor, Notice, SampleColumn, words};
use crate::error::{Result, refuse};
use crate::math::order::sort_distinct;

/// Whole numbers with no more values than this may well be labels.
const MOST_NUMBERED_BATCHES: usize = 12;

/// Its vectors have one entry for each sample in the model.
pub(super) struct Term {
    pub name: String,
    /// The levels that occur. A term of numbers has a single one.
    pub levels: Vec<String>,
    pub codes: Vec<usize>,
    pub numbers: Option<Vec<f64>>,
}

impl Term {
    pub fn of(
        column: &SampleColumn,
        is_batch: bool,
        samples: &[usize],
        notices: &mut Vec<Notice>,
    ) -> Result<Self> {
        let categories = Self::categories(column, samples);
        if is_batch || column.kind != ColumnKind::Number {
            return Ok(categories);
        }
        let (term, levels) = (Self::numbers(column, samples)?, categories.levels);
        let are_whole = term.numbers.iter().flatten().all(|number| number.fract() == 0.0);
        if are_whole && (3..=MOST_NUMBERED_BATCHES.min(samples.len() / 2)).contains(&levels.len()) {
            notices.push(Notice::warning(format!(
                "The values of {} ({}) enter as a straight line. If they only label batches or \
                 other categories, choose the column under batches instead.",
                column.name,
                words::list(levels, "and")
            )));
        }
        Ok(term)
    }

    pub fn categories(column: &SampleColumn, samples: &[usize]) -> Self {
        let factor = column.as_factor();
        let codes: Vec<usize> = samples.iter().filter_map(|&sample| factor.codes[sample]).collect();
        let mut used = codes.clone();
        sort_distinct(&mut used);
        Self {
            name: column.name.clone(),
            levels: pick(&factor.levels, &used),
            codes: codes.iter().map(|code| used.partition_point(|other| other < code)).collect(),
            numbers: None,
        }
    }

    pub fn numbers(column: &SampleColumn, samples: &[usize]) -> Result<Self> {
        let numbers = pick(column.as_numbers()?, samples);
        if numbers.iter().any(|number| !(number * number).is_finite()) {
            refuse!("The column \"{}\" has a value that is no usable number.", column.name);
        }
        let (levels, codes) = (vec!["All".into()], vec![0; samples.len()]);
        Ok(Self { name: column.name.clone(), levels, codes, numbers: Some(numbers) })
    }

    pub fn width(&self) -> usize {
        if self.numbers.is_some() { 1 } else { self.levels.len() - 1 }
    }

    /// Its columns of the design.
    pub fn columns(&self) -> Vec<Vec<f64>> {
        match &self.numbers {
            // Counted from the first, so that a date or the like keeps its digits.
            Some(numbers) => vec![numbers.iter().map(|number| number - numbers[0]).collect()],
            None => (1..self.levels.len()).map(|level| self.scores(&[(level, 1.0)])).collect(),
        }
    }

    /// A column with these scores for some levels, and 0 for the others.
    pub fn scores(&self, scores: &[(usize, f64)]) -> Vec<f64> {
        let score = |code: &usize| scores.iter().find(|s| s.0 == *code).map_or(0.0, |s| s.1);
        self.codes.iter().map(score).collect()
    }

    /// The levels for all `count` samples of the data, of which the model has `samples`.
    pub fn for_all_samples(&self, samples: &[usize], count: usize) -> Factor {
        let mut codes = vec![None; count];
        samples.iter().zip(&self.codes).for_each(|(&sample, &code)| codes[sample] = Some(code));
        Factor { levels: self.levels.clone(), codes }
    }

    /// What each level of this term holds of the `other`, such as "batch 1 (3 × case, 0 × control)".
    pub fn cross_table(&self, other: &Self) -> Vec<String> {
        if self.numbers.is_some() {
            return if other.numbers.is_some() { Vec::new() } else { other.cross_table(self) };
        }
        let row = |(level, label): (usize, &String)| {
            let members = || (0..self.codes.len()).filter(move |&s| self.codes[s] == level);
            let contents = match &other.numbers {
                Some(numbers) => {
                    let [least, most] = [f64::min, f64::max]
                        .map(|extreme| members().map(|s| numbers[s]).fold(f64::NAN, extreme));
                    let reach = if most > least { format!(" to {most}") } else { String::new() };
                    format!("{} {least}{reach}", other.name)
                }
                None => {
                    let mut sizes = vec![0; other.levels.len()];
                    members().for_each(|sample| sizes[other.codes[sample]] += 1);
                    let cells = sizes.iter().zip(&other.levels);
                    let cells = cells.map(|(size, name)| format!("{size} \u{d7} {name}"));
                    cells.collect::<Vec<String>>().join(", ")
                }
            };
            format!("{} {label} ({contents})", self.name)
        };
        self.levels.iter().enumerate().map(row).collect()
    }
}
