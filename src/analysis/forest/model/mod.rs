//! `forest`: a random survival forest, judged on patients that it has not seen.

mod detail;
mod figures;
mod genes;
mod patients;
mod second;
mod text;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::study::{ForestOptions, Study};
use crate::analysis::parts::second_cohort::SecondCohortOptions;
use crate::analysis::survival::outcome::Outcome;
use crate::analysis::{About, Analysis, Context, Output, Product, SummaryValue, Topic};
use crate::data::words;
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::prepare::Prepared;
use crate::stats::survival::Estimate;
use crate::stats::survival::forest::{
    HeldOut, Selection, Selector, Settings, Training, Validation, concordance_interval, hold_out,
};
use patients::{Patients, RiskScale};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SurvivalForest {
    #[serde(flatten)]
    forest: ForestOptions,
    /// # Choosing genes
    /// How to find the genes that go with survival, when there are more than the forest takes.
    selection: SelectionOption,
    #[serde(flatten)]
    second: SecondCohortOptions,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum SelectionOption {
    /// # By trend
    /// Genes whose risk rises or falls steadily with expression, by a Cox model.
    #[default]
    Cox,
    /// # By shape
    /// Genes whose patients differ when split as suits the gene's distribution.
    Shape,
    /// # By both tails
    /// Genes whose lowest and highest 10% of patients together differ from the rest.
    Symmetric,
}

impl From<SelectionOption> for Selection {
    fn from(option: SelectionOption) -> Self {
        match option {
            SelectionOption::Cox => Self::Cox,
            SelectionOption::Shape => Self::Shape,
            SelectionOption::Symmetric => Self::Symmetric,
        }
    }
}

/// A forest with all that was learned about it in the first cohort.
struct Model<'a> {
    data: &'a Prepared,
    outcome: Outcome,
    /// `None` if the forest took every gene.
    selection: Option<Selection>,
    candidates: usize,
    settings: Settings,
    held_out: HeldOut,
    concordance: Estimate,
    scale: RiskScale,
}

impl Analysis for SurvivalForest {
    const ABOUT: About = About {
        id: "forest",
        topic: Topic::Survival,
        title: "Survival forest",
        question: "Can many genes together predict each patient's survival?",
        explanation: "Chooses the genes that go best with survival and grows many decision trees \
            on them, which can follow thresholds and genes that act together. Each patient's risk \
            and curve come from trees that never saw that patient. Concordance is how often, of \
            two patients, the one at higher risk had the event first: 0.5 is chance and 1 is \
            perfect. It assumes that leaving a study says nothing about a patient's outlook. Add \
            a second cohort to score it with the fitted forest.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let data = context.data()?;
        let Study { outcome, mut candidates, notices } = self.forest.study(data, &job.part(0.0))?;
        let reading = if self.second.second_expression.is_some() { 0.15 } else { 0.0 };
        let second = self.second.load(context, &job.part(reading))?;
        let job = job.part(1.0 - reading);
        if let Some(second) = &second {
            candidates.retain(|&gene| second.has(gene));
            if candidates.is_empty() {
                refuse!(
                    "No gene varies in both cohorts, so no forest can score the second. Check \
                     that they measured the same genes."
                );
            }
        }
        // Importance costs about as much as one forest, and cross-validation grows ten more.
        let measuring = if self.forest.top < candidates.len() { 0.04 } else { 0.45 };
        let growing = job.stage("Growing and testing forests", 1.0 - measuring);
        let model = self.fit(data, outcome, &candidates, &growing)?;
        let genes = genes::rank(&model, &job.stage("Measuring importance", measuring))?;
        let patients = Patients::of_first_cohort(&model, &job.part(0.0))?;

        let mut output = Output {
            headline: text::headline(&model),
            summary: summary(&model),
            tables: vec![
                genes::table(&model, &genes),
                patients.table("patients", "Each patient's risk", &model),
                patients.curves("curves", "Each patient's predicted survival", &model),
            ],
            figures: vec![
                figures::risk_groups(&model),
                figures::importance(&model, &genes),
                figures::curves(&model, &patients),
            ],
            notices: [notices, text::notices(&model)].concat(),
            methods: text::methods(&model),
            references: text::references(&model),
            products: vec![Product::Columns {
                table: "patients",
                columns: vec![patients::RISK.into(), patients::GROUP.into()],
            }],
            ..Output::default()
        };
        if let Some(second) = second {
            second::score(&model, second, &mut output, &job.part(0.0))?;
        }
        let (data, Model { outcome, held_out, .. }) = (data.clone(), model);
        output.details = Some(Box::new(move |id, job| {
            detail::of(&data, &outcome.cohort, &held_out.forest, id, job)
        }));
        Ok(output)
    }
}

impl SurvivalForest {
    fn fit<'a>(
        &self,
        data: &'a Prepared,
        outcome: Outcome,
        candidates: &[usize],
        job: &Job,
    ) -> Result<Model<'a>> {
        let ForestOptions { top, trees, rule, .. } = self.forest;
        let (values, cohort) = (&*data.expression.values, &outcome.cohort);
        let settings = Settings::usual(trees, top.min(candidates.len()), cohort.len());
        let horizons = patients::horizons(&outcome);
        let training = Training { values, cohort, horizons: &horizons, settings };
        let mut selector = Selector::new(values, candidates, top, rule.into());
        let held_out = hold_out(&training, &mut selector, self.selection.into(), job)?;
        let risks = &held_out.prediction.risks;
        Ok(Model {
            data,
            selection: selector.has_choice().then_some(self.selection.into()),
            candidates: candidates.len(),
            settings,
            concordance: concordance_interval(cohort, risks, true, &job.part(0.0))?,
            scale: RiskScale::new(risks, horizons),
            held_out,
            outcome,
        })
    }
}

fn summary(model: &Model) -> Vec<SummaryValue> {
    let genes = model.held_out.forest.genes().len();
    let validation = match model.held_out.validation {
        Validation::OutOfBag => "out-of-bag",
        Validation::CrossValidation => "cross-validation",
    };
    let mut summary = concordance_summary("concordance", "Concordance", model.concordance);
    summary.extend([
        SummaryValue::new("genes", genes).shown_as("Genes", words::count(genes)),
        SummaryValue::new("trees", model.settings.trees),
        SummaryValue::new("validation", validation),
    ]);
    summary.extend(model.outcome.summary());
    summary
}

fn concordance_summary(name: &str, label: &str, concordance: Estimate) -> Vec<SummaryValue> {
    let Estimate { value, low, high } = concordance;
    vec![
        SummaryValue::new(name, value).shown_as(label, format!("{value:.3}")),
        SummaryValue::new(&format!("{name}_low"), low),
        SummaryValue::new(&format!("{name}_high"), high),
    ]
}
