//! `shapes`: the shape of every gene's distribution.

mod detail;
mod figures;
mod table;
mod text;

pub(super) use table::shape_column;
pub(super) use text::{
    ROUNDING_METHOD, SHAPE_PAPER, normality_test_name, reason, tie_notice, title,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{About, Analysis, Context, Output, SummaryValue, Topic, r_script};
use crate::data::words;
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::stats::shape::{Classifier, FEWEST_FOR_SHAPIRO, FEWEST_VALUES, GeneShape, Rule, Shape};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Shapes {
    /// # Rule
    /// How to choose when several shapes fit a gene.
    pub rule: RuleOption,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RuleOption {
    /// # Simplest that fits
    /// A gene is normal unless the data reject that, and bimodal only if two modes explain it
    /// better than one.
    #[default]
    Parsimonious,
    /// # As in the paper
    /// The largest p-value wins (de Torrenté et al. 2020). This gives about half of truly normal
    /// genes another label.
    Paper,
}

impl From<RuleOption> for Rule {
    fn from(option: RuleOption) -> Self {
        match option {
            RuleOption::Parsimonious => Self::Parsimonious,
            RuleOption::Paper => Self::Paper,
        }
    }
}

impl Analysis for Shapes {
    const ABOUT: About = About {
        id: "shapes",
        topic: Topic::Distributions,
        title: "Distribution shapes",
        question: "Which genes follow a bell curve, and what shape do the others have?",
        explanation: "Compares each gene's log2 values across all samples with six shapes: normal \
            (a bell curve), lognormal, gamma and Pareto (a longer tail to the right), Cauchy \
            (outliers on both sides) and bimodal (a low and a high group). A gene that fits none \
            is unknown. Samples are taken as independent members of one population, so batches \
            or mixed tissues also show as two modes. It takes about 50 samples to tell shapes \
            apart.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let data = context.data()?;
        let (expression, rule) = (data.expression.clone(), Rule::from(self.rule));
        let samples = expression.samples.len();
        if samples < FEWEST_FOR_SHAPIRO {
            refuse!(
                "The shape of a distribution cannot be judged from {}. It takes at least \
                 {FEWEST_VALUES}, and about 50 to tell shapes apart.",
                words::counted(samples, "sample")
            );
        }
        let job = job.stage("Fitting shapes", 1.0);
        let genes = Classifier::new(rule).classify(&expression.values, &job)?;
        let tally = Tally::of(&genes);
        Ok(Output {
            headline: text::headline(&genes, &tally),
            summary: summary(&genes, &tally, samples),
            tables: vec![table::results(&expression.genes, &genes), table::shares(&tally)],
            figures: figures::overview(&expression.genes, &genes, &tally),
            notices: text::notices(&expression, &genes, rule),
            methods: text::methods(&genes, rule),
            references: text::references(),
            r_script: r_script::explore::shapes(data),
            details: Some(Box::new(move |id, _| {
                let row = expression.find_gene(id)?;
                Ok(detail::of(&expression, row, &genes[row]))
            })),
            ..Output::default()
        })
    }
}

/// The number of genes of each shape.
struct Tally([usize; Shape::ALL.len()]);

impl Tally {
    fn of<'a>(genes: impl IntoIterator<Item = &'a GeneShape>) -> Self {
        let mut counts = [0; Shape::ALL.len()];
        genes.into_iter().for_each(|gene| counts[gene.shape as usize] += 1);
        Self(counts)
    }

    fn count(&self, shape: Shape) -> usize {
        self.0[shape as usize]
    }

    fn share(&self, shape: Shape) -> f64 {
        self.count(shape) as f64 / self.0.iter().sum::<usize>().max(1) as f64
    }
}

fn summary(genes: &[GeneShape], tally: &Tally, samples: usize) -> Vec<SummaryValue> {
    let untested = genes.iter().filter(|gene| !gene.is_classified()).count();
    let mut summary = vec![
        SummaryValue::new("genes", genes.len()).shown_as("Genes", words::count(genes.len())),
        SummaryValue::new("samples", samples).shown_as("Samples", words::count(samples)),
        SummaryValue::new("untested", untested),
    ];
    for shape in Shape::ALL {
        let (name, share) = (shape.name(), tally.share(shape));
        let value = SummaryValue::new(&format!("share_{name}"), share);
        summary.push(SummaryValue::new(&format!("count_{name}"), tally.count(shape)));
        summary.push(match shape {
            Shape::Normal | Shape::Bimodal | Shape::Unknown => {
                value.shown_as(text::title(shape), words::percent(share))
            }
            _ => value,
        });
    }
    summary
}
