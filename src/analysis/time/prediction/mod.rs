//! `time-prediction`: telling a case's stratum from its pair's differences.

mod new_pairs;
mod report;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::figures::{self, against_chance};
use super::study::{Study, StudyOptions, Takes, window_size};
use super::text::{self, LEVEL, SHUFFLED_STRATA};
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic};
use crate::data::{Notice, words};
use crate::error::{Result, refuse};
use crate::figure::Figure;
use crate::job::Job;
use crate::stats::window::Windows;
use crate::stats::window::adjust::share_at_least;
use crate::stats::window::prediction::{FEWEST_TO_TRAIN, Predictor, area_under_roc, deal_folds};
use new_pairs::NewPairOptions;

/// In smaller windows, many pairs lack enough others of each stratum to be scored.
const SMALLEST_DEFAULT_WINDOW: usize = 16;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TimePrediction {
    #[serde(flatten)]
    pub study: StudyOptions,

    /// # Genes in the score
    /// The genes with the largest weights in each window. Settle this beforehand: picking the
    /// number that does best makes the result too good.
    #[schemars(range(min = 1, max = 100_000))]
    pub top: usize,

    /// # Folds
    /// For k-fold cross-validation. If empty, one pair is left out at a time.
    #[schemars(range(min = 2, max = 1000))]
    pub folds: Option<usize>,

    /// # Pairs in a window
    /// The pairs around a time from which weights are learned. If empty, a quarter of the pairs,
    /// and at least 16.
    #[schemars(range(min = 5, max = 100_000))]
    pub window: Option<usize>,

    /// # Randomisations
    /// How often the whole procedure is repeated with shuffled strata.
    #[schemars(range(min = 19, max = 100_000), extend("advanced" = true))]
    pub permutations: usize,

    #[serde(flatten)]
    pub new: NewPairOptions,
}

impl Default for TimePrediction {
    fn default() -> Self {
        Self {
            study: StudyOptions::default(),
            top: 50,
            folds: None,
            window: None,
            permutations: 499,
            new: NewPairOptions::default(),
        }
    }
}

impl Analysis for TimePrediction {
    const ABOUT: About = About {
        id: "time-prediction",
        topic: Topic::Time,
        title: "Predict the stratum",
        question: "Can a case's stratum be told from its expression, and at which times?",
        explanation: "Scores each pair with the genes that best separate two strata among the \
            other pairs around the same time. Genes and weights are learned without the pair that \
            is scored. The area under the ROC curve (AUC) is 0.5 for guessing and 1 for a perfect \
            score; its p-value comes from repeating everything with shuffled strata. Pairs from a \
            second file can be scored too.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let study =
            self.study.read(context, Takes::TwoStrata, &job.stage("Pairing samples", 0.02))?;
        let (pairs, labels) = (study.ids.len(), &study.labels);
        let size = match self.window {
            None => window_size(None, pairs).max(SMALLEST_DEFAULT_WINDOW.min(pairs)),
            chosen => window_size(chosen, pairs),
        };
        let windows = Windows::new(&study.times, size);
        let shuffles = study.shuffled_strata(&[], self.permutations)?;
        let fold_count = self.folds.filter(|&folds| folds < pairs);
        study.check_work(
            context,
            self.permutations,
            fold_count.map_or(4.5e-9, |folds| 7e-10 * folds as f64),
        )?;
        let folds = fold_count.map_or((0..pairs).collect(), |folds| deal_folds(pairs, folds, job));

        let predictor = Predictor::new(&study.values, &study.times, &windows, self.top);
        let validation = predictor.validate(labels, &folds, job)?;
        let (scores, auc) = (&validation.scores, area_under_roc(&validation.scores, labels));
        // An AUC of a few pairs varies far more than those of the shuffles that it is judged by.
        if auc.is_nan() || 2 * scores.iter().filter(|score| score.is_nan()).count() > pairs {
            refuse!(
                "There are no scores in both strata, or none for most pairs: once a pair is left \
                 out, its window needs {FEWEST_TO_TRAIN} more of each stratum, and genes that \
                 vary. Use larger windows or more folds."
            );
        }
        let mut notices = study.notices.clone();
        notices.extend(unscored_notice(&study.ids, scores));
        notices.extend(text::floor_notice("the test of the prediction", &shuffles));
        let new = self.new.score(context, &study, &windows, self.top, &job.part(0.03))?;
        let areas = predictor.areas(&shuffles, &folds, &job.stage("Shuffling strata", 0.95))?;
        let p_value = share_at_least(auc, areas.iter().copied());

        let correct = report::shares_correct(scores, labels);
        let accuracy = correct[0].midpoint(correct[1]);
        let [reference, compared] = study.names();
        let mut headline = format!(
            "Expression tells {compared} from {reference} {} than chance: the AUC is {auc:.2} and \
             the balanced accuracy {} (p = {}).",
            if p_value <= LEVEL { "better" } else { "not clearly better" },
            words::percent(accuracy),
            text::p_value(p_value)
        );
        let mut summary = vec![
            SummaryValue::new("auc", auc).shown_as("AUC", format!("{auc:.2}")),
            SummaryValue::new("balanced_accuracy", accuracy)
                .shown_as("Balanced accuracy", words::percent(accuracy)),
            text::shown_p_value("p_value", "p-value", p_value),
            SummaryValue::new("sensitivity", correct[1]),
            SummaryValue::new("specificity", correct[0]),
            SummaryValue::new("window_size", size),
        ];
        summary.extend(study.summary());
        let known: Vec<Option<usize>> = labels.iter().map(|&label| Some(label as usize)).collect();
        let results = ("results", "Cross-validated scores");
        let (over_time, accuracy_figure) = report::over_time(&study, &windows, scores);
        let mut tables = vec![
            report::pair_table(results, &study, &study.ids, &study.times, &known, scores),
            over_time,
            report::genes(&study, &validation),
        ];
        let mut curves = vec![("Cross-validated", scores.clone(), labels.clone())];
        if let Some(new) = new {
            headline += &new.sentence();
            summary.extend(new.summary());
            curves.extend((!new.auc.is_nan()).then_some(("New pairs", new.scores, new.labels)));
            tables.push(new.table);
            notices.extend(new.notices);
        }
        let chance = Figure::new(
            "chance",
            "The AUC against chance",
            "The dashed line is the observed AUC. The bars show the whole procedure with shuffled \
             strata. They lie above 0.5 if the time itself gives the stratum away.",
            against_chance(auc, &areas[1..], false, "Area under the ROC curve"),
        );
        let figures = vec![
            accuracy_figure,
            report::roc(&study, &curves),
            report::scores(&study, scores),
            chance,
        ];
        Ok(Output {
            headline,
            summary,
            tables,
            figures,
            notices,
            methods: self.methods(&study, size, fold_count),
            references: vec![text::CURVES_PAPER],
            details: Some(figures::gene_details(study, windows)),
            ..Output::default()
        })
    }
}

impl TimePrediction {
    fn methods(&self, study: &Study, size: usize, folds: Option<usize>) -> String {
        format!(
            "{} {} In the window nearest to a pair's time, each gene was weighted by the \
             difference between the strata's means over the root of their summed variances. The \
             score was the weighted mean of the {} with the largest weights, each centred on its \
             training mean. Genes and weights were chosen anew in each fold of {} \
             cross-validation. The area under the ROC curve was compared with up to {} repeats of \
             the whole procedure, with strata permuted {SHUFFLED_STRATA}.",
            text::data_methods(study),
            text::window_methods(size),
            words::counted(self.top.min(study.genes.len()), "gene"),
            folds.map_or("leave-one-out".into(), |folds| format!("{folds}-fold")),
            words::count(self.permutations)
        )
    }
}

fn unscored_notice(ids: &[String], scores: &[f64]) -> Option<Notice> {
    let unscored: Vec<&String> =
        ids.iter().zip(scores).filter(|p| p.1.is_nan()).map(|p| p.0).collect();
    let text = format!(
        "There is no score for {}, whose window has fewer than {FEWEST_TO_TRAIN} pairs of a \
         stratum to learn from.",
        words::counted(unscored.len(), "pair")
    );
    (!unscored.is_empty()).then(|| Notice::warning(text).listing(unscored))
}
