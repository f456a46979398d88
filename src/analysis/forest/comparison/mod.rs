//! `forest-comparison`: does choosing genes by their shape give a better forest?

mod figures;
mod scores;
mod tables;
mod text;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::study::{FOREST_PAPER, ForestOptions, Study, seconds_to_grow};
use crate::analysis::shapes::SHAPE_PAPER;
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic};
use crate::data::{Notice, words};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::stats::survival::forest::{Selection, Selector, Settings, compare};
use scores::{Measure, RIVALS, Scores, title};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ForestComparison {
    #[serde(flatten)]
    forest: ForestOptions,
    /// # Splits
    /// How many times the patients are split at random into a training and a test part.
    #[schemars(range(min = 1, max = 10_000))]
    repeats: usize,
}

impl Default for ForestComparison {
    fn default() -> Self {
        Self { forest: ForestOptions::default(), repeats: 100 }
    }
}

impl Analysis for ForestComparison {
    const ABOUT: About = About {
        id: "forest-comparison",
        topic: Topic::Survival,
        title: "Compare gene selections",
        question: "Does choosing genes by their shape predict survival better?",
        explanation: "Repeats the experiment of de Torrenté et al. (2020) on your cohort. Again and \
            again, two thirds of the patients choose genes in four ways (by a split that suits \
            each gene's shape, by both tails, at random and by Cox models) and grow a survival \
            forest on each choice. The other third tests the four forests. The splits share \
            patients, so they show how steady a difference is in this cohort, and give no p-value.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let data = context.data()?;
        let Study { outcome, candidates, mut notices } = self.forest.study(data, &job.part(0.0))?;
        let top = self.top_among(candidates.len(), &mut notices)?;
        let patients = 2 * outcome.cohort.len() / 3;
        let settings = Settings::usual(self.forest.trees, top, patients);
        let seconds = 4.0 * seconds_to_grow(settings, patients, candidates.len());
        context.limits.check_work(self.repeats, "split", seconds)?;
        let rule = self.forest.rule.into();
        let mut selector = Selector::new(&data.expression.values, &candidates, top, rule);
        let trials = (0..self.repeats).map(|repeat| {
            let stage = format!("Split {} of {}", repeat + 1, self.repeats);
            let job = job.stage(&stage, 1.0 / self.repeats as f64);
            compare(&outcome.cohort, &mut selector, settings, repeat, &job)
        });
        let scores = Scores { trials: trials.collect::<Result<_>>()? };
        if scores.of(Selection::Shape, Measure::Concordance).is_empty() {
            refuse!(
                "In no test part was a patient known to have outlived another, so the forests \
                 could not be compared. It takes more events, or more splits."
            );
        }
        notices.extend(text::notices(&scores, &outcome));
        Ok(Output {
            headline: text::headline(&scores),
            summary: [summary(&scores, top), hidden(outcome.summary())].concat(),
            tables: vec![tables::results(&scores), tables::wins(&scores), tables::means(&scores)],
            figures: figures::all(&scores),
            notices,
            methods: text::methods(&scores, &outcome, [top, candidates.len()], settings, rule),
            references: vec![SHAPE_PAPER, FOREST_PAPER],
            ..Output::default()
        })
    }
}

impl ForestComparison {
    /// Selections can only differ if they leave some genes out.
    fn top_among(&self, candidates: usize, notices: &mut Vec<Notice>) -> Result<usize> {
        if self.forest.top < candidates {
            return Ok(self.forest.top);
        }
        if candidates < 2 {
            refuse!("Only one gene varies, so there is nothing to choose. Load more genes.");
        }
        notices.push(Notice::warning(format!(
            "There are only {}, so each selection took {} of them instead of {}. Otherwise all \
             four would be the same.",
            words::counted(candidates, "usable gene"),
            words::count(candidates / 2),
            words::count(self.forest.top)
        )));
        Ok(candidates / 2)
    }
}

fn summary(scores: &Scores, top: usize) -> Vec<SummaryValue> {
    let repeats = scores.trials.len();
    let mut summary = Vec::new();
    for selection in Selection::ALL {
        let [concordance, misclassification] = Measure::ALL.map(|measure| {
            let name = format!("{}_{}", measure.name(), selection.name());
            SummaryValue::new(&name, scores.mean(selection, measure))
        });
        let label = format!("{} concordance", title(selection));
        let shown = format!("{:.3}", scores.mean(selection, Measure::Concordance));
        summary.extend([concordance.shown_as(&label, shown), misclassification]);
    }
    summary.extend(RIVALS.map(|rival| {
        let name = format!("shape_wins_over_{}", rival.name());
        SummaryValue::new(&name, scores.against(rival, Measure::Concordance).wins)
    }));
    summary.push(SummaryValue::new("repeats", repeats).shown_as("Splits", words::count(repeats)));
    summary.push(SummaryValue::new("genes", top));
    summary
}

fn hidden(values: Vec<SummaryValue>) -> Vec<SummaryValue> {
    values.into_iter().map(|value| SummaryValue { shown: None, ..value }).collect()
}
