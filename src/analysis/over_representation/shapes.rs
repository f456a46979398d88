//! `shape-enrichment`: the sets that are over-represented among the genes of each shape.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::overlap::{Group, Overlap, SMALLEST_SET, USUAL_FDR};
use super::shape_views as views;
use crate::analysis::parts::sets::{MatchedSets, SetOptions};
use crate::analysis::shapes::{RuleOption, SHAPE_PAPER};
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic};
use crate::data::Notice;
use crate::data::words::{count, counted, percent};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::stats::fdr::benjamini_hochberg;
use crate::stats::shape::{Classifier, FEWEST_VALUES, Shape};

/// Below this, shapes can hardly be told apart.
const ENOUGH_SAMPLES: usize = 50;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ShapeEnrichment {
    #[serde(flatten)]
    sets: SetOptions,

    /// # Rule
    /// How to choose when several shapes fit a gene.
    rule: RuleOption,

    /// # False discovery rate
    /// A set is enriched in a shape if its q-value there is up to this.
    #[schemars(range(min = 0.0, max = 1.0), extend("advanced" = true))]
    fdr: f64,
}

impl Default for ShapeEnrichment {
    fn default() -> Self {
        Self { sets: SetOptions::default(), rule: RuleOption::default(), fdr: USUAL_FDR }
    }
}

/// The genes of one shape, tested against every set.
pub struct Class {
    pub shape: Shape,
    pub genes: Group,
    pub overlaps: Vec<Overlap>,
    pub q_values: Vec<f64>,
}

pub struct Enrichment {
    /// The genes that have a shape.
    pub ids: Vec<String>,
    pub sets: MatchedSets,
    /// The shapes that some gene has. There are at least two.
    pub classes: Vec<Class>,
    pub fdr: f64,
}

impl Enrichment {
    pub fn enriched_in(&self, set: usize) -> impl Iterator<Item = &Class> {
        self.classes.iter().filter(move |class| class.q_values[set] <= self.fdr)
    }

    /// The one shape in which a set is enriched.
    pub fn unique_to(&self, set: usize) -> Option<Shape> {
        let mut shapes = self.enriched_in(set).map(|class| class.shape);
        shapes.next().filter(|_| shapes.next().is_none())
    }

    pub fn strongest(&self, set: usize) -> &Class {
        let p_value = |class: &Class| class.overlaps[set].p_value;
        let stronger = |a, b| if p_value(b) < p_value(a) { b } else { a };
        self.classes.iter().fold(&self.classes[0], stronger)
    }

    /// How many sets are enriched in a shape, and how many of them in no other.
    pub fn tally(&self, class: &Class) -> (usize, usize) {
        let enriched = || (0..self.sets.names.len()).filter(|&set| class.q_values[set] <= self.fdr);
        (enriched().count(), enriched().filter(|&set| self.unique_to(set).is_some()).count())
    }
}

impl Analysis for ShapeEnrichment {
    const ABOUT: About = About {
        id: "shape-enrichment",
        topic: Topic::GeneSets,
        title: "Pathways by shape",
        question: "Do genes of one distribution shape belong to particular pathways?",
        explanation: "Gives every gene its distribution shape, then asks of each set whether it \
            has more genes of a shape than the classified genes as a whole. A set that is \
            enriched in one shape alone is unique to it. Genes that rise and fall together tend \
            to share their shape, so the p-values are optimistic: use them to rank the sets.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let enrichment = self.test(context, job)?;
        let Enrichment { sets, classes, .. } = &enrichment;
        let all = || 0..sets.names.len();
        let enriched = all().filter(|&set| enrichment.enriched_in(set).next().is_some()).count();
        let unique = all().filter_map(|set| enrichment.unique_to(set)).count();
        let genes = classes[0].genes.background;

        let mut summary = vec![
            SummaryValue::new("significant", enriched).shown_as("Enriched", count(enriched)),
            SummaryValue::new("unique", unique).shown_as("In one shape alone", count(unique)),
            SummaryValue::new("background", genes).shown_as("Genes classified", count(genes)),
        ];
        summary.extend(sets.summary.iter().cloned());
        let background = format!("the {} that could be classified", counted(genes, "gene"));
        let mut notices = vec![Notice::info(format!("The background is {background}."))];
        let samples = context.data()?.expression.samples.len();
        if samples < ENOUGH_SAMPLES {
            notices.push(Notice::warning(format!(
                "It takes about {ENOUGH_SAMPLES} samples to tell shapes apart, and there are {samples}."
            )));
        }
        notices.extend(sets.notices.iter().cloned());

        let of = format!("{} in {}", counted(sets.names.len(), "set"), sets.collection);
        let among = format!("enriched among the genes of some shape at {} FDR", percent(self.fdr));
        let rule = match self.rule {
            RuleOption::Parsimonious => {
                "as normal unless normality was rejected, and otherwise by the lowest AIC among \
                 the families that fitted, with bimodality guarded by BIC"
            }
            RuleOption::Paper => "by the bimodality index and the largest goodness-of-fit p-value",
        };
        let order = views::order(&enrichment);
        Ok(Output {
            headline: match enriched {
                0 => format!("None of {of} is {among}."),
                _ => format!(
                    "{} of {of} {} {among}, {} of them in one shape alone.",
                    count(enriched),
                    if enriched == 1 { "is" } else { "are" },
                    count(unique)
                ),
            },
            summary,
            tables: vec![views::results(&enrichment, &order), views::shapes(&enrichment)],
            figures: views::figures(&enrichment, &order),
            notices,
            methods: format!(
                "The distribution of each gene was classified among the shapes of de Torrenté et \
                 al. (2020), {rule}. {} The genes of each shape were tested for \
                 over-representation of each set by the one-sided hypergeometric test, against \
                 {background}. P-values were adjusted by the Benjamini-Hochberg method over all \
                 sets and shapes together. A set was called unique to a shape if its q-value was \
                 at most {} in that shape alone.",
                sets.methods, self.fdr
            ),
            references: [SHAPE_PAPER].into_iter().chain(sets.references.iter().copied()).collect(),
            details: Some(Box::new(move |name, _| {
                Ok(views::detail(&enrichment, enrichment.sets.find(name)?))
            })),
            ..Output::default()
        })
    }
}

impl ShapeEnrichment {
    fn test(&self, context: &Context, job: &Job) -> Result<Enrichment> {
        let expression = &context.data()?.expression;
        let fitting = job.stage("Fitting shapes", 0.9);
        let genes = Classifier::new(self.rule.into()).classify(&expression.values, &fitting)?;
        let (ids, shapes): (Vec<String>, Vec<Shape>) = (expression.genes.iter().zip(&genes))
            .filter(|(_, gene)| gene.is_classified())
            .map(|(id, gene)| (id.clone(), gene.shape))
            .unzip();
        if ids.is_empty() {
            refuse!(
                "No gene could be given a shape. It takes at least {FEWEST_VALUES} values that \
                 are finite and not all equal, and about {ENOUGH_SAMPLES} to tell shapes apart."
            );
        }
        let sets = self.sets.matched_from(SMALLEST_SET, context, &ids, job)?;

        let mut classes = Vec::new();
        for shape in Shape::ALL {
            // A gene with several rows has the shape of the one that stands for it.
            let has_shape = |&row: &usize| shapes[row] == shape && sets.stand_ins[row] == row;
            let genes = Group::new((0..ids.len()).filter(has_shape), &sets);
            if genes.size == genes.background {
                refuse!(
                    "Every gene has the shape \"{}\", so there are no shapes to compare. It takes \
                     about {ENOUGH_SAMPLES} samples to tell shapes apart.",
                    shape.name()
                );
            } else if genes.size > 0 {
                let overlaps = genes.test(&sets, &job.part(0.1 / Shape::ALL.len() as f64))?;
                classes.push(Class { shape, genes, overlaps, q_values: Vec::new() });
            }
        }
        let tests = classes.iter().flat_map(|class| &class.overlaps);
        let q_values = benjamini_hochberg(&tests.map(|test| test.p_value).collect::<Vec<_>>());
        for (class, q_values) in classes.iter_mut().zip(q_values.chunks(sets.names.len())) {
            class.q_values = q_values.to_vec();
        }
        Ok(Enrichment { ids, sets, classes, fdr: self.fdr })
    }
}
