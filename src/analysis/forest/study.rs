//! What both forest analyses start from: their options, patients and genes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::shapes::RuleOption;
use crate::analysis::survival::outcome::{Outcome, OutcomeOptions};
use crate::data::{Notice, words};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::prepare::Prepared;
use crate::stats::survival::Concordance;
use crate::stats::survival::forest::{
    CUTS, SMALLEST_LEAF, Selection, Settings, can_split, has_gap,
};

/// With fewer, two thirds of the patients could not grow a tree or one third test it.
const FEWEST_PATIENTS: usize = 12;
const FEWEST_EVENTS: usize = 3;

/// Trees times patients. A forest takes about 7 bytes for each.
const LARGEST_FOREST: f64 = 5e7;

pub const FOREST_PAPER: &str = "Ishwaran H, Kogalur UB, Blackstone EH, Lauer MS (2008). Random \
    survival forests. Annals of Applied Statistics 2:841-860.";

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ForestOptions {
    #[serde(flatten)]
    pub outcome: OutcomeOptions,
    /// # Genes
    /// How many genes are chosen for a forest.
    #[schemars(range(min = 1, max = 100_000))]
    pub top: usize,
    /// # Trees
    /// More trees give steadier results and take longer.
    #[schemars(range(min = 1, max = 20_000))]
    pub trees: usize,
    /// # Rule for shapes
    /// How to decide between shapes that fit, where genes are chosen by shape.
    #[schemars(extend("advanced" = true))]
    pub rule: RuleOption,
}

impl Default for ForestOptions {
    fn default() -> Self {
        Self { outcome: Default::default(), top: 100, trees: 1000, rule: Default::default() }
    }
}

pub struct Study {
    pub outcome: Outcome,
    /// The rows that a tree could split on. At least one.
    pub candidates: Vec<usize>,
    pub notices: Vec<Notice>,
}

impl ForestOptions {
    pub fn study(&self, data: &Prepared, job: &Job) -> Result<Study> {
        let outcome = self.outcome.read(&data.sheet, &data.expression.samples)?;
        self.check_size(&outcome)?;
        let (values, samples) = (&data.expression.values, outcome.cohort.samples());
        let checks = job.map(
            values.rows(),
            || (),
            |(), gene| (can_split(values.row(gene), samples), has_gap(values.row(gene), samples)),
        )?;
        let (candidates, unusable): (Vec<usize>, Vec<usize>) =
            (0..values.rows()).partition(|&gene| checks[gene].0);
        if candidates.is_empty() {
            refuse!(
                "No gene can tell the {} apart: each is constant, missing in most of them, or far \
                 outside the range of log expression. Check the matrix and its scale.",
                words::counted(samples.len(), "patient")
            );
        }
        let mut notices = outcome.notices();
        if !unusable.is_empty() {
            let text = format!(
                "Left out: {} with the same value in all patients, or none in most.",
                words::counted(unusable.len(), "gene")
            );
            let ids = unusable.iter().map(|&gene| &data.expression.genes[gene]);
            notices.push(Notice::info(text).listing(ids));
        }
        if checks.contains(&(true, true)) {
            notices.push(Notice::info(
                "In the trees, a missing value is replaced by the gene's median in the training \
                 patients.",
            ));
        }
        Ok(Study { outcome, candidates, notices })
    }

    fn check_size(&self, outcome: &Outcome) -> Result<()> {
        let (patients, events) = (outcome.cohort.len(), outcome.cohort.event_count());
        if patients < FEWEST_PATIENTS || events < FEWEST_EVENTS {
            refuse!(
                "A forest cannot be grown and tested on {} with {}. It takes at least \
                 {FEWEST_PATIENTS} patients and {FEWEST_EVENTS} events, and about 50 events to \
                 learn much.",
                words::counted(patients, "patient"),
                words::counted(events, "event")
            );
        }
        if Concordance::of(&outcome.cohort, &vec![0.0; patients]).index().is_nan() {
            refuse!(
                "No patient is known to have outlived another, so predictions cannot be tested. \
                 Check the times in \"{}\".",
                outcome.endpoint.time
            );
        }
        let most_trees = (LARGEST_FOREST / patients as f64) as usize;
        if self.trees > most_trees {
            refuse!(
                "{} for {} would take too much memory. Ask for at most {}.",
                words::counted(self.trees, "tree"),
                words::counted(patients, "patient"),
                words::count(most_trees)
            );
        }
        Ok(())
    }
}

/// The rough processor time for choosing genes among `candidates` and growing one forest.
pub fn seconds_to_grow(settings: Settings, patients: usize, candidates: usize) -> f64 {
    let (patients, tries) = (patients as f64, (settings.trees * settings.genes_tried) as f64);
    patients * (4e-9 * tries * patients.log2() + 4e-8 * candidates as f64)
}

/// What follows "the genes with".
pub fn criterion(selection: Selection) -> &'static str {
    match selection {
        Selection::Shape => {
            "the largest log-rank statistics for a split that suited each gene's shape (both 10% \
             tails of a normal or Cauchy gene against its middle, the two modes of a bimodal one, \
             and otherwise the longer 10% tail against the rest)"
        }
        Selection::Symmetric => {
            "the largest log-rank statistics for both 10% tails against the middle"
        }
        Selection::Random => "the first places in a random order",
        Selection::Cox => "the largest Wald statistics in Cox models of one gene each",
    }
}

/// How trees are grown, for the methods.
pub fn growth(settings: Settings) -> String {
    format!(
        "A random survival forest (Ishwaran et al. 2008) had {}, each grown on a bootstrap sample \
         of the continuous values. A node with at least {} draws was split by the largest log-rank \
         statistic among {CUTS} random cuts of {}, leaving at least {SMALLEST_LEAF} draws on each \
         side. Risk was the ensemble mortality.",
        words::counted(settings.trees, "tree"),
        2 * settings.node_size,
        words::counted(settings.genes_tried, "random gene"),
    )
}
