//! What is tested, as columns of the design and in words.

use super::terms::Term;
use super::{Model, ModelOptions, contrast, guesses};
use crate::data::{Notice, SampleColumn, words};
use crate::error::{Result, refuse};

/// More than this are ids or measurements rather than groups.
const MOST_GROUPS: usize = 100;

/// Labels that mean little without their column's name.
const BARE_WORDS: [&str; 14] = [
    "yes", "no", "true", "false", "positive", "negative", "pos", "neg", "high", "low", "before",
    "after", "pre", "post",
];

/// Groups are given by their position among the model's levels.
#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// Any other groups only add to what is known of the variance.
    Difference { reference: usize, compared: usize },
    /// One tested coefficient for each group but the reference, in their order.
    AnyDifference { reference: usize },
    /// A weight for each group. They add up to zero.
    Contrast { text: String, weights: Vec<f64> },
    /// The number for each sample in the design.
    Trend { numbers: Vec<f64> },
}

impl ModelOptions {
    pub(super) fn question(
        &self,
        column: &SampleColumn,
        samples: &[usize],
        notices: &mut Vec<Notice>,
    ) -> Result<(Term, Question)> {
        let name = &column.name;
        let names_groups = self.reference.is_some() || self.compare.is_some();
        let ways = [names_groups, self.contrast.is_some(), self.trend.is_some()];
        if ways.iter().filter(|&&is_used| is_used).count() > 1 {
            refuse!(
                "Ask one thing at a time: a reference and a compared group, or a contrast, or a \
                 trend. Leave the others empty."
            );
        }
        if self.trend.is_some() {
            let term = Term::numbers(column, samples)?;
            let numbers = term.numbers.clone().unwrap_or_default();
            if numbers.iter().all(|&number| number == numbers[0]) {
                refuse!("Every sample has the same \"{name}\", so there is no trend to test.");
            }
            return Ok((term, Question::Trend { numbers }));
        }

        let term = Term::categories(column, samples);
        let levels = &term.levels;
        if let [only] = &levels[..] {
            refuse!(
                "Every sample's \"{name}\" is {only}. Choose a column with two or more groups."
            );
        }
        if levels.len() > MOST_GROUPS || (levels.len() == samples.len() && levels.len() > 2) {
            refuse!(
                "The column \"{name}\" has {} different values in {}, too many to be groups. \
                 Choose another column or, if it holds a measurement, test it as a trend.",
                words::count(levels.len()),
                words::counted(samples.len(), "sample")
            );
        }
        if let Some(text) = &self.contrast {
            let weights = contrast::parse(text, levels)?;
            return Ok((term, Question::Contrast { text: text.trim().into(), weights }));
        }

        let find = |wanted: &Option<String>| wanted.as_ref().map(|w| find_level(&term, w));
        let compared = find(&self.compare).transpose()?;
        let reference = match find(&self.reference) {
            Some(reference) => reference?,
            None => guesses::reference(levels, compared, notices),
        };
        let question = match compared.or((levels.len() == 2).then(|| 1 - reference)) {
            Some(compared) if compared == reference => {
                refuse!("{} cannot be compared with itself. Choose two groups.", levels[compared])
            }
            Some(compared) => Question::Difference { reference, compared },
            None => Question::AnyDifference { reference },
        };
        Ok((term, question))
    }
}

fn find_level(Term { name, levels, .. }: &Term, wanted: &str) -> Result<usize> {
    let wanted = wanted.trim();
    let exact = levels.iter().position(|level| level == wanted);
    match exact.or_else(|| levels.iter().position(|level| level.eq_ignore_ascii_case(wanted))) {
        Some(level) => Ok(level),
        None => refuse!(
            "No sample in the comparison has \"{wanted}\" in \"{name}\". Choose {}.",
            words::list(levels, "or")
        ),
    }
}

impl Question {
    /// The columns of the design for the tested `term`, and how many of the last are tested.
    pub(super) fn columns(&self, term: &Term) -> (Vec<Vec<f64>>, usize) {
        let levels = 0..term.levels.len();
        let weights = match *self {
            Self::Trend { .. } => return (term.columns(), 1),
            Self::AnyDifference { reference } => {
                let others = levels.filter(|&level| level != reference);
                return (others.map(|level| term.scores(&[(level, 1.0)])).collect(), term.width());
            }
            Self::Difference { reference, compared } => {
                let weight = |level| f64::from(level == compared) - f64::from(level == reference);
                levels.clone().map(weight).collect()
            }
            Self::Contrast { ref weights, .. } => weights.clone(),
        };
        // The contrast is 1 for the last column and 0 for the others, so it is the last coefficient.
        let by_weight = |a: &usize, b: &usize| weights[*a].total_cmp(&weights[*b]);
        let low = levels.clone().min_by(by_weight).unwrap_or_default();
        let high = levels.clone().max_by(by_weight).unwrap_or_default();
        let mut columns: Vec<Vec<f64>> = (levels.filter(|&level| level != low && level != high))
            .map(|level| term.scores(&[(level, 1.0), (high, -weights[level] / weights[high])]))
            .collect();
        columns.push(term.scores(&[(high, weights[high].recip())]));
        (columns, 1)
    }
}

impl Model {
    /// A group's name as a sentence needs it: "1" or "yes" alone would not say of what.
    pub fn group_name(&self, level: usize) -> String {
        let label = &self.groups.levels[level];
        let is_bare = label.parse::<f64>().is_ok()
            || label.chars().count() < 2
            || BARE_WORDS.contains(&label.to_lowercase().as_str());
        if is_bare { format!("{} {label}", self.column) } else { label.clone() }
    }

    /// Such as "treated against control".
    pub fn comparison(&self) -> String {
        match &self.question {
            &Question::Difference { reference, compared } => {
                format!("{} against {}", self.group_name(compared), self.group_name(reference))
            }
            &Question::AnyDifference { reference } => {
                format!("the group farthest from {}", self.group_name(reference))
            }
            Question::Contrast { text, .. } => text.clone(),
            Question::Trend { .. } => format!("per unit of {}", self.column),
        }
    }

    /// What a negative and a positive effect mean, such as "Lower in treated".
    pub fn directions(&self) -> [String; 2] {
        match self.question {
            Question::Difference { compared, .. } => {
                ["Lower", "Higher"].map(|way| format!("{way} in {}", self.group_name(compared)))
            }
            Question::AnyDifference { reference } => {
                ["Lower", "Higher"].map(|way| format!("{way} than {}", self.group_name(reference)))
            }
            Question::Contrast { .. } => ["Negative", "Positive"].map(|s| format!("{s} contrast")),
            Question::Trend { .. } => {
                ["Falls", "Rises"].map(|way| format!("{way} with {}", self.column))
            }
        }
    }
}
