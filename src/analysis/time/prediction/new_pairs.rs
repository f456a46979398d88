//! Scores for pairs from a second file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{report, unscored_notice};
use crate::analysis::parts::annotation::pick;
use crate::analysis::parts::second_cohort::{Matching, SecondCohort, SecondCohortOptions};
use crate::analysis::time::pairing::{Pair, Pairs};
use crate::analysis::time::study::Study;
use crate::analysis::time::text;
use crate::analysis::{Context, SummaryValue};
use crate::data::option::FileName;
use crate::data::{Notice, SampleSheet, Table, words};
use crate::error::{Error, Result, refuse};
use crate::job::Job;
use crate::prepare::ScaleOption;
use crate::stats::window::Windows;
use crate::stats::window::differences::by_pair;
use crate::stats::window::prediction::{Predictor, area_under_roc};

// Taken in with `#[serde(flatten)]`.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct NewPairOptions {
    /// # New pairs: expression
    /// A second matrix, laid out like the first, whose pairs are scored by weights from all the
    /// pairs of the first.
    pub second_expression: Option<FileName>,

    /// # New pairs: sample sheet
    /// Its sheet, with the same columns for time, pair and role. If it has the stratum too, the
    /// scores are checked against that.
    pub second_samples: Option<FileName>,

    /// # New pairs: scale
    /// What the values in the second matrix are. By default, they are read like the first.
    #[schemars(extend("advanced" = true))]
    pub second_scale: ScaleOption,
}

pub struct NewPairs {
    pub table: Table,
    pub notices: Vec<Notice>,
    scored: usize,
    /// These three are of the pairs whose stratum is known.
    pub scores: Vec<f64>,
    pub labels: Vec<u32>,
    pub auc: f64,
}

impl NewPairOptions {
    pub fn score(
        &self,
        context: &Context,
        study: &Study,
        windows: &Windows,
        top: usize,
        job: &Job,
    ) -> Result<Option<NewPairs>> {
        if self.second_expression.is_some() != self.second_samples.is_some() {
            refuse!("New pairs need both a matrix and a sample sheet with their times.");
        }
        let first = context.data()?;
        let files = SecondCohortOptions {
            second_expression: self.second_expression.clone(),
            second_samples: self.second_samples.clone(),
            second_scale: match self.second_scale {
                ScaleOption::Auto => first.options.scale,
                scale => scale,
            },
            // Rescaling each gene would change the very differences that are scored.
            second_matching: Matching::None,
            ..SecondCohortOptions::default()
        };
        let Some(cohort) = files.load(context, job)? else { return Ok(None) };
        let (pairs, times) = read_pairs(study, &cohort).map_err(|error| match error {
            Error::Input(message) => Error::Input(format!("New pairs: {message}")),
            error => error,
        })?;

        let is_shared: Vec<bool> = study.rows.iter().map(|&row| cohort.has(row)).collect();
        let rows: Vec<usize> = study.rows.iter().copied().filter(|&row| cohort.has(row)).collect();
        if rows.is_empty() {
            refuse!("The new pairs have none of the genes that vary in the first cohort.");
        }
        let samples: Vec<usize> = (0..first.expression.samples.len()).collect();
        let matched = cohort.matched(&rows, &samples)?;
        let mut training = study.values.try_clone()?;
        training.keep_columns(&is_shared);
        let predictor = Predictor::new(&training, &study.times, windows, top);
        let genes: Vec<usize> = (0..rows.len()).collect();
        let differences = by_pair(&matched.values, &genes, &pairs.columns(), &job.part(0.0))?;
        let mut scores = Vec::new();
        for (pair, &time) in times.iter().enumerate() {
            job.advance(0.0)?;
            let score = || predictor.score_new(&study.labels, time, differences.row(pair));
            scores.push(time.is_finite().then(score).unwrap_or(f64::NAN));
        }

        let ids: Vec<String> = pairs.pairs.iter().map(|pair| pair.id.clone()).collect();
        let mut own = pairs.notices.clone();
        own.extend(time_notices(study, &ids, &times));
        let timed: Vec<usize> = (0..ids.len()).filter(|&pair| times[pair].is_finite()).collect();
        own.extend(unscored_notice(&pick(&ids, &timed), &pick(&scores, &timed)));
        let mut notices = cohort.notices.clone();
        notices.extend(
            own.into_iter().map(|n| Notice { text: format!("New pairs: {}", n.text), ..n }),
        );
        // A shift between the cohorts cancels where a control is taken from its case.
        notices.extend(pairs.options.pair.is_none().then_some(matched.notice));

        let strata = known_strata(study, &cohort.data.sheet, &pairs);
        let table =
            report::pair_table(("new-pairs", "New pairs"), study, &ids, &times, &strata, &scores);
        let scored = scores.iter().filter(|score| !score.is_nan()).count();
        let known =
            scores.iter().zip(&strata).filter_map(|(&score, &of)| Some((score, of? as u32)));
        let (scores, labels): (Vec<f64>, Vec<u32>) = known.unzip();
        let auc = area_under_roc(&scores, &labels);
        Ok(Some(NewPairs { table, notices, scored, scores, labels, auc }))
    }
}

impl NewPairs {
    /// To follow the headline.
    pub fn sentence(&self) -> String {
        let pairs = words::counted(self.scored, "new pair");
        match self.auc.is_nan() {
            true => format!(" Scores were given to {pairs}."),
            false => format!(" In {pairs}, the AUC is {:.2}.", self.auc),
        }
    }

    pub fn summary(&self) -> [SummaryValue; 2] {
        [SummaryValue::new("new_pairs", self.scored), SummaryValue::new("new_auc", self.auc)]
    }
}

/// The pairs, formed like those of the study, and their times.
fn read_pairs(study: &Study, cohort: &SecondCohort) -> Result<(Pairs, Vec<f64>)> {
    let (sheet, samples) = (&cohort.data.sheet, &cohort.data.expression.samples);
    let pairs = match &study.pairing.options {
        options if options.pair.is_some() => options.read(sheet, samples)?,
        _ => Pairs::of_differences(samples),
    };
    let times = pairs.numbers(sheet.column(&study.time_column)?)?;
    Ok((pairs, times))
}

fn known_strata(study: &Study, sheet: &SampleSheet, pairs: &Pairs) -> Vec<Option<usize>> {
    let label = |pair| {
        let strata = study.strata.as_ref()?;
        let column = sheet.column(&strata.column).ok()?;
        strata.compared_label(column.labels[Pair::speaker(pair, column)].as_ref()?)
    };
    pairs.pairs.iter().map(label).collect()
}

fn time_notices(study: &Study, ids: &[String], times: &[f64]) -> Vec<Notice> {
    let (first, last) = (study.times[0], study.times[study.times.len() - 1]);
    let outside = format!(
        "times outside those of the first cohort ({}) were scored by the nearest window.",
        text::span((first, last))
    );
    let notice = |text: &str, applies: &dyn Fn(f64) -> bool| {
        let ids: Vec<_> = ids.iter().zip(times).filter(|p| applies(*p.1)).map(|p| p.0).collect();
        (!ids.is_empty()).then(|| Notice::warning(text).listing(ids))
    };
    let notices = [
        notice("those without a time have no score.", &|time| !time.is_finite()),
        notice(&outside, &|time| time.is_finite() && !(first..=last).contains(&time)),
    ];
    notices.into_iter().flatten().collect()
}
