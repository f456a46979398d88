//! `differential-simulation`: every method on simulated counts with outliers (Akond et al. 2018).

mod report;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::method::{Method, Procedure, Study, Tuning, lineup};
use super::results::Thresholds;
use crate::analysis::parts::model::ModelOptions;
use crate::analysis::{About, Analysis, Context, Output, Topic};
use crate::data::{Dataset, Expression, SampleColumn, Scale, words};
use crate::error::{Result, refuse};
use crate::job::{Job, Monitor};
use crate::math::Matrix;
use crate::math::order::sort;
use crate::prepare::{Filter, Preparation, Prepared, ScaleOption, prepare};
use crate::stats::differential::Test;
use crate::stats::differential::scoring::{CallRates, Roc};
use crate::stats::differential::simulation::{Experiment, spoil_counts, spoil_genes};

const MOST_LEVELS: usize = 11;
/// The false positive rate up to which the partial AUC runs.
const PARTIAL_LIMIT: f64 = 0.1;
const LEVEL: f64 = 0.05;
const ROC_POINTS: usize = 101;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Simulation {
    /// # Samples in each group
    /// The paper has three.
    #[schemars(range(min = 2, max = 200))]
    group_size: usize,

    /// # Outliers, in per cent
    /// The amounts of outliers to try.
    #[schemars(inner(range(min = 0, max = 100)))]
    outliers: Vec<f64>,

    /// # Outliers fall in
    /// What the percentages are of.
    outliers_in: Placement,

    /// # Repeats
    /// How many data sets to average over, at each amount of outliers.
    #[schemars(range(min = 1, max = 1000))]
    repeats: usize,

    /// # Methods
    /// The methods to compare. If empty, all of them.
    methods: Vec<Method>,

    /// # Robust t as published
    /// Also run the robust t without moderation, as in its paper.
    #[schemars(extend("advanced" = true))]
    published: bool,

    /// # Call genes by
    /// The rule behind sensitivity, specificity, misclassification and the false discovery rate.
    #[schemars(extend("advanced" = true))]
    call_by: Rule,

    /// # Genes
    /// How many genes each data set has.
    #[schemars(range(min = 100, max = 50_000), extend("advanced" = true))]
    gene_count: usize,

    /// # Changed genes, in per cent
    /// The share of genes that truly differ, half of them up and half down.
    #[schemars(range(min = 1, max = 50), extend("advanced" = true))]
    changed: f64,

    /// # Typical fold change
    /// If empty, threefold with three samples in a group and less with more, so that the task stays
    /// about as hard.
    #[schemars(range(min = 1, max = 100), extend("advanced" = true))]
    effect: Option<f64>,

    /// # Dispersion
    /// The squared coefficient of variation between samples: about 0.01 for cell lines and inbred
    /// animals, and 0.15 for people.
    #[schemars(range(min = 0.001, max = 2), extend("advanced" = true))]
    dispersion: f64,

    #[serde(flatten)]
    tuning: Tuning,
}

impl Default for Simulation {
    fn default() -> Self {
        Self {
            group_size: 3,
            outliers: vec![0.0, 5.0, 10.0, 15.0, 20.0],
            outliers_in: Placement::Genes,
            repeats: 10,
            methods: Vec::new(),
            published: true,
            call_by: Rule::Fdr,
            gene_count: 1000,
            changed: 10.0,
            effect: None,
            dispersion: 0.08,
            tuning: Tuning::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Placement {
    /// # Genes
    /// As in the paper: in that share of the genes, one count is 5 to 10 times too high.
    Genes,
    /// # Counts
    /// That share of all counts is 5 to 10 times too high or too low.
    Counts,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Rule {
    /// # 5% FDR
    /// A q-value up to 0.05.
    Fdr,
    /// # p below 0.05
    /// Without correction for the number of genes, as in the paper.
    PValue,
}

/// How one method did on one data set.
struct Score {
    auc: f64,
    partial_auc: f64,
    type_one_error: f64,
    rates: CallRates,
}

/// One method at one amount of outliers.
struct Series {
    procedure: &'static Procedure,
    /// In per cent.
    outliers: f64,
    scores: Vec<Score>,
    /// The mean sensitivity at each of [`roc_rates`].
    curve: Vec<f64>,
}

/// Closer together near zero, where the curve bends.
fn roc_rates() -> impl Iterator<Item = f64> {
    (0..ROC_POINTS).map(|step| (step as f64 / (ROC_POINTS - 1) as f64).powi(2))
}

impl Analysis for Simulation {
    const ABOUT: About = About {
        id: "differential-simulation",
        topic: Topic::Simulations,
        title: "Tests under outliers",
        question: "Which test finds the changed genes when there are outliers?",
        explanation: "Simulates read counts in two groups, in which the changed genes are known, \
            spoils some counts, and runs every method on them. The area under the ROC curve (AUC) \
            says how well a method ranks the genes: 1 is perfect, and 0.5 is chance. The false \
            discovery rate says whether its calls can be trusted. It needs no files.",
    };
    const NEEDS_EXPRESSION: bool = false;

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let (levels, experiment) = (self.levels()?, self.experiment());
        let procedures = lineup(&self.methods, self.published, Scale::Counts);
        let mut all: Vec<Series> = Vec::new();
        for &outliers in &levels {
            all.extend(procedures.iter().map(|&procedure| Series {
                procedure,
                outliers,
                scores: Vec::new(),
                curve: vec![0.0; ROC_POINTS],
            }));
        }
        let seconds = self.gene_count as f64 * (5e-6 + 6e-7 * self.group_size as f64);
        context.limits.check_work(self.repeats, "repeat", seconds * all.len() as f64)?;
        let steps = self.repeats * all.len();
        let monitor = OneStage(job.stage("Simulating and testing", 1.0 / steps as f64));
        let job = Job::new(&monitor, job.seed());
        for repeat in 0..self.repeats {
            // Every amount of outliers spoils the same counts, which sharpens their comparison.
            let clean = experiment.counts(repeat, &job.part(0.0))?;
            for level in all.chunks_mut(procedures.len()) {
                let (mut counts, share) = (clean.try_clone()?, level[0].outliers / 100.0);
                let mut random = job.random("outliers", repeat as u64);
                match self.outliers_in {
                    Placement::Genes => spoil_genes(&mut counts, share, &mut random),
                    Placement::Counts => spoil_counts(&mut counts, share, &mut random),
                }
                let (data, dispersions) = (prepared(counts, &job.part(0.0))?, Arc::default());
                for series in level {
                    let model = ModelOptions::default();
                    let study = Study::new(&data, &model, &self.tuning, series.procedure, &job)?;
                    let study = Study { dispersions: Arc::clone(&dispersions), ..study };
                    self.score(&study.run(&job)?.tests, experiment.changed, series);
                }
            }
        }
        Ok(report::output(self, &all, procedures.len()))
    }
}

impl Simulation {
    fn levels(&self) -> Result<Vec<f64>> {
        let mut levels = self.outliers.clone();
        sort(&mut levels);
        levels.dedup();
        if !(1..=MOST_LEVELS).contains(&levels.len()) {
            let given = words::count(levels.len());
            refuse!(
                "Give from 1 to {MOST_LEVELS} amounts of outliers, not {given}: say, 0 and 10."
            );
        }
        Ok(levels)
    }

    fn experiment(&self) -> Experiment {
        let usual = 3.0_f64.log2() * (3.0 / self.group_size as f64).sqrt();
        Experiment {
            genes: self.gene_count,
            changed: (self.gene_count as f64 * self.changed / 100.0).round() as usize,
            group_size: self.group_size,
            log_fold_change: self.effect.map_or(usual, f64::log2),
            dispersion: self.dispersion,
        }
    }

    fn score(&self, tests: &[Test], changed: usize, series: &mut Series) {
        let p_values: Vec<f64> = tests.iter().map(|test| test.p_value).collect();
        let uncorrected: Vec<bool> = p_values.iter().map(|&p_value| p_value < LEVEL).collect();
        let (_, calls) = Thresholds { fdr: LEVEL, fold_change: 1.0 }.calls(tests);
        let corrected: Vec<bool> = calls.iter().map(Option::is_some).collect();
        let is_called = if self.call_by == Rule::Fdr { &corrected } else { &uncorrected };
        let roc = Roc::new(&p_values, changed);
        for (mean, rate) in series.curve.iter_mut().zip(roc_rates()) {
            *mean += roc.at(rate) / self.repeats as f64;
        }
        series.scores.push(Score {
            auc: roc.area(1.0),
            partial_auc: roc.area(PARTIAL_LIMIT),
            type_one_error: 1.0 - CallRates::new(&uncorrected, changed).specificity,
            rates: CallRates::new(is_called, changed),
        });
    }
}

/// The counts as a user's would be prepared, but with every gene kept.
fn prepared(counts: Matrix, job: &Job) -> Result<Arc<Prepared>> {
    let (genes, samples) = (counts.rows(), counts.columns());
    let names = |count: usize| (0..count).map(|number| number.to_string()).collect();
    let group = |sample: usize| Some(["control", "treated"][2 * sample / samples].into());
    let expression = Some(Expression::new(names(genes), names(samples), counts));
    let mut dataset = Dataset { expression, ..Dataset::default() };
    dataset
        .sheet
        .columns
        .push(SampleColumn::from_labels("group", (0..samples).map(group).collect()));
    let options =
        Preparation { scale: ScaleOption::Counts, filter: Filter::None, ..Preparation::default() };
    prepare(&Arc::new(dataset), &options, job).map(Arc::new)
}

/// Passes on progress and cancel, but not the stages of the many small runs.
struct OneStage<'a>(Job<'a>);

impl Monitor for OneStage<'_> {
    fn advance(&self, share: f64) {
        // A cancel is seen by the call below, which follows each of these.
        let _ = self.0.advance(share);
    }

    fn is_cancelled(&self) -> bool {
        self.0.advance(0.0).is_err()
    }
}
