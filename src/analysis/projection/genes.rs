//! The options that choose the genes, which all analyses here share.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::features::{Features, MOST_DIMENSIONS};
use crate::analysis::Context;
use crate::analysis::parts::annotation::pick;
use crate::analysis::parts::listed_genes::listed_rows;
use crate::analysis::parts::sets::SetOptions;
use crate::data::option::GeneId;
use crate::data::{Notice, words};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::stats::spread::{Spread, most_variable};

const FEWEST_SAMPLES: usize = 8;
/// The share of a gene's values that may be missing.
const MOST_MISSING: f64 = 0.2;
/// The standard deviations whose fourth powers can still be worked with.
const WORKABLE: std::ops::Range<f64> = 1e-50..1e50;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FeatureOptions {
    /// # Genes
    /// The genes to summarise. With no genes and no set, the most variable genes are used.
    pub genes: Vec<GeneId>,

    /// # Genes of a set
    /// Use the genes of the set with this name, from the collection under "Gene sets".
    pub set: Option<String>,

    #[serde(flatten)]
    pub collection: SetOptions,

    /// # Most variable genes
    /// How many genes to use when no genes and no set are named.
    #[schemars(range(min = 1, max = 1_000_000), extend("advanced" = true))]
    pub top: usize,

    /// # Dimensions
    /// More genes than this are reduced to this many principal components. Left empty, a few genes
    /// are used as they are, and many are reduced to one component for every 20 samples.
    #[schemars(range(min = 1, max = MOST_DIMENSIONS), extend("guessed" = true))]
    pub dimensions: Option<usize>,
}

impl Default for FeatureOptions {
    fn default() -> Self {
        let collection = SetOptions::default();
        Self { genes: Vec::new(), set: None, collection, top: 2_000, dimensions: None }
    }
}

/// Genes that vary and have few missing values. There is at least one.
#[derive(Default)]
pub struct Genes {
    pub rows: Vec<usize>,
    /// Such as "the 2,000 most variable genes".
    pub description: String,
    pub notices: Vec<Notice>,
    pub references: Vec<&'static str>,
}

impl FeatureOptions {
    pub fn features(&self, context: &Context, job: &Job) -> Result<Features> {
        let genes = self.genes(context, &job.part(0.2))?;
        Features::new(&context.data()?.expression, genes, self.dimensions, &job.part(0.8))
    }

    pub fn genes(&self, context: &Context, job: &Job) -> Result<Genes> {
        let expression = &context.data()?.expression;
        let samples = expression.samples.len();
        if samples < FEWEST_SAMPLES {
            refuse!(
                "The shape of a distribution cannot be judged from {}. At least {FEWEST_SAMPLES} \
                 are needed, and 100 or more are advisable.",
                words::counted(samples, "sample")
            );
        }
        let mut genes = Genes::default();
        let (named, origin) = match (&self.genes[..], &self.set) {
            ([], None) => (None, String::new()),
            ([], Some(set)) => {
                let (rows, name) = self.members(set, context, &mut genes, job)?;
                (Some(rows), format!(" of {name}"))
            }
            (listed, None) => {
                (Some(listed_rows(expression, listed, &mut genes.notices)?), String::new())
            }
            _ => refuse!("Both genes and a set were named. Keep one of the two."),
        };
        if self.set.is_none() && self.collection.sets.is_some() {
            let text = "No set was named, so the collection of gene sets played no part.";
            genes.notices.push(Notice::info(text));
        }
        let top = named.is_none().then_some(self.top);
        let rows = named.unwrap_or_else(|| (0..expression.genes.len()).collect());
        let spreads = job.map(rows.len(), Vec::new, |present, at| {
            let spread = Spread::of(expression.values.row(rows[at]), present);
            let is_present = present.len() as f64 >= (1.0 - MOST_MISSING) * samples as f64;
            let is_usable = is_present && WORKABLE.contains(&spread.standard_deviation);
            if is_usable { spread } else { Spread::default() }
        })?;
        genes.rows = pick(&rows, &most_variable(&spreads, top));
        let why = format!(
            "constant, on a wrong scale, or missing in more than {} of the samples",
            words::percent(MOST_MISSING)
        );
        if genes.rows.is_empty() {
            refuse!("Every gene is {why}. Choose other genes, or exclude the incomplete samples.");
        }
        let unusable = rows.iter().zip(&spreads).filter(|(_, spread)| !spread.varies());
        let unusable: Vec<&String> = unusable.map(|(&row, _)| &expression.genes[row]).collect();
        if !unusable.is_empty() {
            let text = format!("Left out as {why}: {}.", words::counted(unusable.len(), "gene"));
            genes.notices.push(Notice::info(text).listing(unusable.iter().copied()));
        }
        let is_selection = genes.rows.len() + unusable.len() < rows.len();
        let noun = if is_selection { "most variable gene" } else { "gene" };
        genes.description = format!("the {}{origin}", words::counted(genes.rows.len(), noun));
        Ok(genes)
    }

    /// The rows of a set of any size, and its name in full.
    fn members(
        &self,
        set: &str,
        context: &Context,
        genes: &mut Genes,
        job: &Job,
    ) -> Result<(Vec<usize>, String)> {
        let max_size = self.collection.max_size.or(Some(usize::MAX));
        let collection = SetOptions { max_size, ..self.collection.clone() };
        let ids = &context.data()?.expression.genes;
        let mut sets = collection.matched_from(1, context, ids, &job.part(0.0))?;
        let Ok(position) = sets.find(set) else {
            let wanted = set.trim().to_lowercase();
            let (alike, others): (Vec<&String>, Vec<&String>) =
                sets.names.iter().partition(|name| name.to_lowercase().contains(&wanted));
            refuse!(
                "{} has no set \"{set}\" with genes in the data. Choose one such as {}.",
                sets.collection,
                words::list(alike.iter().chain(&others).take(3), "or")
            );
        };
        genes.notices.push(Notice::info(format!(
            "The data has {} of the {} in the set.",
            words::count(sets.members[position].len()),
            words::counted(sets.listed[position], "gene")
        )));
        genes.references = sets.references;
        let name = format!("{} ({})", sets.names[position], sets.collection);
        Ok((sets.members.swap_remove(position), name))
    }
}
