//! `markers`: a log-rank test for every gene, after a split that suits its shape.

mod overlap;
mod rule;
mod screen;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::findings::{Threshold, notices_of};
use super::outcome::OutcomeOptions;
use super::text;
use crate::analysis::parts::p_values::p_value_histogram;
use crate::analysis::parts::references::BENJAMINI_HOCHBERG;
use crate::analysis::shapes::{RuleOption, SHAPE_PAPER};
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic, r_script};
use crate::data::Notice;
use crate::error::Result;
use crate::figure::Figure;
use crate::job::Job;
use crate::stats::shape::Classifier;
use overlap::Overlap;
use rule::Splitting;
use screen::{Screen, Study};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Markers {
    #[serde(flatten)]
    outcome: OutcomeOptions,

    /// # Split
    /// How each gene parts the patients into two groups.
    split: Splitting,

    /// # Compare the splits
    /// Also run the other splits, and show how their markers overlap.
    #[schemars(extend("advanced" = true))]
    compare: Compare,

    /// # Rule for shapes
    /// How to choose when several shapes fit a gene.
    #[schemars(extend("advanced" = true))]
    rule: RuleOption,

    #[serde(flatten)]
    threshold: Threshold,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Compare {
    /// # With the split by shape
    /// Only if the split by shape is chosen.
    #[default]
    Auto,
    /// # Always
    /// Whichever split is chosen.
    Always,
    /// # Never
    /// The chosen split alone, which is faster.
    Never,
}

impl Analysis for Markers {
    const ABOUT: About = About {
        id: "markers",
        topic: Topic::Survival,
        title: "Prognostic markers",
        question: "Which genes part the patients into groups with different survival?",
        explanation: "Splits the patients in two for each gene, compares the groups by the \
            log-rank test, and corrects for the number of genes. By default the split follows \
            the gene's shape: both tails of a bell curve against its middle, the long tail of a \
            skewed gene, or the two modes. That finds risks confined to unusual values; for a \
            steady trend, or to adjust for age and stage, use the Cox screen.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let data = context.data()?.clone();
        let outcome = self.outcome.read(&data.sheet, &data.expression.samples)?;
        let by_shape = self.split == Splitting::Shape;
        let compares = self.compare == Compare::Always || self.compare == Compare::Auto && by_shape;
        let others = Splitting::ALL.into_iter().filter(|&other| compares && other != self.split);
        let splits: Vec<Splitting> = [self.split].into_iter().chain(others).collect();

        let shapes_share = if splits.contains(&Splitting::Shape) { 0.4 } else { 0.0 };
        let mut shapes = Vec::new();
        if shapes_share > 0.0 {
            let (values, job) =
                (&data.expression.values, job.stage("Fitting shapes", shapes_share));
            let mut classifier = Classifier::new(self.rule.into());
            shapes = classifier.classify_among(values, outcome.cohort.samples(), &job)?;
        }
        let study = Study { data, outcome, shapes };
        let job = job.stage("Testing genes", (1.0 - shapes_share) / splits.len() as f64);
        let screens = splits.iter().map(|&split| Screen::run(&study, split, self.threshold, &job));
        let mut screens = screens.collect::<Result<Vec<Screen>>>()?;

        let mut output = self.report(&study, &screens, &job.part(0.0))?;
        let chosen = Arc::new(screens.swap_remove(0));
        output.details = Some(Box::new(move |id, job| {
            chosen.detail(&study, study.data.expression.find_gene(id)?, job)
        }));
        Ok(output)
    }
}

impl Markers {
    /// The first of `screens` is the chosen one.
    fn report(&self, study: &Study, screens: &[Screen], job: &Job) -> Result<Output> {
        let (chosen, outcome, genes) = (&screens[0], &study.outcome, &study.data.expression.genes);
        let findings = &chosen.findings;
        let notes: Vec<&str> = (0..genes.len()).map(|gene| chosen.note(study, gene)).collect();
        let link = format!("{} by {}", outcome.name(), self.split.phrase());
        let order = findings.order();
        // Each of these visits every gene, and neither can be shared out further.
        let (table, figures) = rayon::join(
            || chosen.table(study, &order, &screens[1..], &notes),
            || self.figures(study, chosen, &order, job),
        );
        let mut output = Output {
            headline: findings.headline(&link, self.split.group()),
            summary: [findings.summary(), outcome.summary()].concat(),
            tables: vec![table],
            figures: figures?,
            notices: [outcome.notices(), notices_of(genes, &notes)].concat(),
            references: vec![
                text::PETO,
                text::SKOVGAARD,
                text::COX,
                text::EFRON,
                BENJAMINI_HOCHBERG,
            ],
            r_script: r_script::survival::Patients::of(&study.data, outcome)
                .markers(self.split.name()),
            ..Output::default()
        };
        output.summary.push(SummaryValue::new("split", self.split.name()));
        output.methods = [
            &outcome.methods(),
            &self.split.methods(),
            text::TWO_GROUP_METHOD,
            text::RATIO_METHOD,
            &findings.methods(),
        ]
        .join(" ");
        match self.split {
            Splitting::Shape => output.references.push(SHAPE_PAPER),
            Splitting::Best => {
                output.references.push(text::LAUSEN);
                output.notices.push(Notice::warning(text::BEST_CUT_WARNING));
            }
            Splitting::Random => output.notices.push(Notice::warning(
                "The groups were drawn at random, so any marker here is due to chance.",
            )),
            Splitting::Symmetric | Splitting::Median => {}
        }
        if findings.tested() > 0 {
            Overlap::new(screens, &study.shapes).add_to(&mut output);
        }
        Ok(output)
    }

    fn figures(
        &self,
        study: &Study,
        chosen: &Screen,
        order: &[usize],
        job: &Job,
    ) -> Result<Vec<Figure>> {
        let findings = &chosen.findings;
        if findings.tested() == 0 {
            return Ok(Vec::new());
        }
        let caption = format!(
            "Each point is a gene. To the right, patients with {} fare worse. A triangle on the \
             edge is a gene whose hazard ratio is zero or infinite.",
            self.split.group()
        );
        let volcano = findings.volcano(&study.data.expression.genes, "Hazard ratio (log₂)");
        let mut figures = vec![
            Figure::new("volcano", "Hazard ratio and evidence", &caption, volcano),
            p_value_histogram(&findings.p_values, "Genes"),
        ];
        for mut figure in chosen.detail(study, order[0], job)?.figures {
            figure.name = format!("top-gene-{}", figure.name);
            figure.caption +=
                &format!(" This gene has the smallest p-value. {}", findings.verdict(order[0]));
            figures.push(figure);
        }
        Ok(figures)
    }
}
