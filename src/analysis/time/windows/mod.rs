//! `time-windows`: whether, and when, many genes together differ.

mod report;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::study::{Study, StudyOptions, Takes, window_size};
use super::{figures, text};
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic};
use crate::data::{Notice, words};
use crate::error::{Error, Result, refuse};
use crate::job::Job;
use crate::stats::window::ranked::{FEWEST_OF_A_STRATUM, Hypothesis, RankedTest};
use crate::stats::window::{Arrangements, Windows};

const HYPOTHESES: [Hypothesis; 3] = [Hypothesis::CaseControl, Hypothesis::Time, Hypothesis::Strata];

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TimeWindows {
    #[serde(flatten)]
    pub study: StudyOptions,

    /// # Question
    /// Which differences to test for.
    pub hypothesis: HypothesisOption,

    /// # Pairs in a window
    /// Fewer pairs place a change more sharply, and more find a weaker one. If empty, a quarter of
    /// the pairs, and at least six.
    #[schemars(range(min = 3, max = 100_000))]
    pub window: Option<usize>,

    /// # Randomisations
    /// The smallest p-value is one over this number plus one.
    #[schemars(range(min = 19, max = 100_000), extend("advanced" = true))]
    pub permutations: usize,

    /// # Divide means by their spread
    /// Rank genes by their mean over their standard deviation in the window. The plain mean
    /// favours the noisiest genes.
    #[schemars(extend("advanced" = true))]
    pub standardize: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum HypothesisOption {
    /// # All three
    /// Each that the data allow.
    #[default]
    All,
    /// # Cases against controls
    /// Do cases differ from their controls at any time?
    CaseControl,
    /// # Change over time
    /// Does that difference change with time?
    Time,
    /// # Between strata
    /// Does that difference depend on the stratum?
    Strata,
}

impl Default for TimeWindows {
    fn default() -> Self {
        Self {
            study: StudyOptions::default(),
            hypothesis: HypothesisOption::All,
            window: None,
            permutations: 1000,
            standardize: false,
        }
    }
}

impl Analysis for TimeWindows {
    const ABOUT: About = About {
        id: "time-windows",
        topic: Topic::Time,
        title: "Moving windows",
        question: "Do cases differ from their controls, and when?",
        explanation: "Each case-control pair is seen once, at some time before or after \
            diagnosis. A window moves along that time and ranks the genes in it, so that weak \
            changes in many genes add up. Randomising whole pairs gives one p-value for each of \
            three questions: whether cases differ from controls, whether that changes with time, \
            and whether it differs between strata. It shows when genes differ, not which. Pairs \
            must be independent, with case and control processed together.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let asked = match self.hypothesis {
            HypothesisOption::All => &HYPOTHESES[..],
            HypothesisOption::CaseControl => &HYPOTHESES[..1],
            HypothesisOption::Time => &HYPOTHESES[1..2],
            HypothesisOption::Strata => &HYPOTHESES[2..],
        };
        let study =
            self.study.read(context, Takes::AllPairs, &job.stage("Pairing samples", 0.02))?;
        study.check_work(context, self.permutations, 1.25e-9 * asked.len() as f64)?;
        let size = window_size(self.window, study.ids.len());
        let windows = Windows::new(&study.times, size);

        let (mut tests, mut notices) = (Vec::new(), study.notices.clone());
        for &hypothesis in asked {
            let stage = format!("Testing {}", report::subject(hypothesis));
            let job = job.stage(&stage, 0.98 / asked.len() as f64);
            match self.test(&study, &windows, hypothesis, &mut notices, &job) {
                Ok(test) => tests.push(test),
                Err(Error::Input(reason)) if asked.len() > 1 => {
                    let subject = report::subject(hypothesis);
                    notices.push(Notice::info(format!("There is no test of {subject}. {reason}")));
                }
                Err(error) => return Err(error),
            }
        }
        if tests.is_empty() {
            refuse!("No randomisation changes these data, so nothing can be tested.");
        }

        let mut summary = Vec::from(report::global_p_values(&tests, asked));
        summary.extend(study.summary());
        summary.extend([
            SummaryValue::new("window_size", size).shown_as("In a window", words::count(size)),
            SummaryValue::new("windows", windows.count()),
        ]);
        summary.extend(tests.iter().flat_map(|test| report::strongest_span(test, &windows)));
        let mut figures: Vec<_> =
            tests.iter().flat_map(|test| report::figures(test, &study, &windows)).collect();
        figures.insert(0, report::overview(&tests, &study, &windows));
        figures.push(figures::pairs_in_windows(&study, &windows));
        Ok(Output {
            headline: report::headline(&tests, &study, &windows),
            summary,
            tables: vec![report::results(&tests, &windows)],
            figures,
            notices,
            methods: report::methods(&tests, &study, size, self.permutations),
            references: vec![text::CURVES_PAPER],
            details: Some(figures::gene_details(study, windows)),
            ..Output::default()
        })
    }
}

impl TimeWindows {
    /// Fails with the reason if the data allow no such test.
    fn test(
        &self,
        study: &Study,
        windows: &Windows,
        hypothesis: Hypothesis,
        notices: &mut Vec<Notice>,
        job: &Job,
    ) -> Result<RankedTest> {
        let (pairs, draws) = (study.ids.len(), self.permutations);
        let arrangements = match hypothesis {
            Hypothesis::CaseControl => Arrangements::flips(pairs, draws),
            Hypothesis::Time if windows.count() == 1 => refuse!(
                "One window holds all the pairs. It takes more different times, or a smaller window."
            ),
            Hypothesis::Time if !study.varies_within_strata(&study.times) => refuse!(
                "The pairs of each stratum and batch all have the same time, so time cannot be \
                 told from these."
            ),
            Hypothesis::Time => study.shuffled_within_strata((0..pairs as u32).collect(), draws),
            Hypothesis::Strata => {
                let arrangements = study.shuffled_strata(&[], draws)?;
                notices.extend(thin_windows(study, windows)?);
                arrangements
            }
        };
        let (values, standardize) = (&study.values, self.standardize);
        let test = RankedTest::new(values, windows, hypothesis, standardize, &arrangements, job)?;
        if test.adjusted.strongest.is_none() {
            refuse!("No randomisation changes any window that has enough pairs.");
        }
        let name = format!("the test of {}", report::subject(hypothesis));
        notices.extend(text::floor_notice(&name, &arrangements));
        Ok(test)
    }
}

/// Lists the windows in which the strata cannot be compared, and refuses if that is all of them.
fn thin_windows(study: &Study, windows: &Windows) -> Result<Option<Notice>> {
    let [first, second] = [0, 1].map(|label| text::window_counts(study, windows, label));
    let thin: Vec<String> = (0..windows.count())
        .filter(|&window| first[window].min(second[window]) < FEWEST_OF_A_STRATUM)
        .map(|window| format!("Window {}: {}", window + 1, text::span(windows.spans[window])))
        .collect();
    if thin.len() == windows.count() {
        refuse!(
            "No window has {FEWEST_OF_A_STRATUM} pairs of each stratum. Use larger windows or \
             larger strata."
        );
    }
    let text = format!(
        "The strata were not compared in {} of {}, where one has fewer than \
         {FEWEST_OF_A_STRATUM} pairs. Those rows have no p-value.",
        words::count(thin.len()),
        words::counted(windows.count(), "window")
    );
    Ok((!thin.is_empty()).then(|| Notice::warning(text).listing(thin)))
}
