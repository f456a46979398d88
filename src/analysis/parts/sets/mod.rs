//! What the gene-set analyses share.
//!
//! An analysis flattens [`SetOptions`] into its own options, and calls [`SetOptions::matched`]
//! with its gene ids. Once the sets are tested, [`SetResults`] draws and groups them.

mod matching;
mod probes;
mod results;
mod rows;
mod source;
mod text;

pub use results::{SetGroups, SetResults, evidence_layer, short_name};

use std::mem::take;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::{Context, SummaryValue};
use crate::data::option::FileName;
use crate::data::{Column, Notice, NumberStyle, words};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::library;
use matching::Matching;
use source::SetSource;

const USUAL_SIZES: RangeInclusive<usize> = 15..=500;
/// For a collection in which no set has a usual size.
const ANY_SIZE: RangeInclusive<usize> = 2..=1_000_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SetOptions {
    /// # Gene sets
    /// A built-in collection for human or mouse, or a file of your own sets. Left empty, it is the
    /// set file that was loaded with the data, or else Hallmark.
    #[schemars(extend("built_in" = [
        {"value": "hallmark", "label": "Hallmark", "help": "50 well-defined states and processes."},
        {"value": "reactome", "label": "Reactome", "help": "Curated pathways and their parts."},
        {"value": "wikipathways", "label": "WikiPathways", "help": "Community-curated pathways."},
        {"value": "go-bp", "label": "GO biological process", "help": "What genes take part in."},
        {"value": "go-cc", "label": "GO cellular component", "help": "Where their products are."},
        {"value": "go-mf", "label": "GO molecular function", "help": "What their products do."},
    ]))]
    pub sets: Option<FileName>,

    /// # Smallest set
    /// Sets with fewer genes in your data are skipped. Left empty, it is 15 (5 for
    /// over-representation), unless that would skip every set.
    #[schemars(range(min = 1, max = 1_000_000), extend("advanced" = true))]
    pub min_size: Option<usize>,

    /// # Largest set
    /// Sets with more genes in your data are skipped. Left empty, it is 500, unless that would
    /// skip every set.
    #[schemars(range(min = 1, max = 1_000_000), extend("advanced" = true))]
    pub max_size: Option<usize>,

    /// # Probe table
    /// For data whose rows are probes or transcripts: a table with those ids in one column and
    /// gene symbols, Entrez ids or Ensembl ids in another.
    #[schemars(extend("advanced" = true))]
    pub probes: Option<FileName>,
}

/// The sets that can be tested on one list of gene ids. There is at least one.
#[derive(Clone, Debug, Default)]
pub struct MatchedSets {
    /// Such as "Hallmark", or the name of the user's file.
    pub collection: String,
    pub names: Vec<String>,
    pub descriptions: Vec<String>,
    /// For each set, ascending positions in the list of gene ids. A gene has one row in a set.
    pub members: Vec<Vec<usize>>,
    /// For each set, the number of genes that the collection lists.
    pub listed: Vec<usize>,
    /// For each row, the row that stands for its gene in the sets: itself, unless the gene has
    /// several rows.
    pub stand_ins: Vec<usize>,
    /// For each row, what to call it in a list of genes: its symbol where that is known.
    pub labels: Vec<String>,
    pub notices: Vec<Notice>,
    /// `collection`, `sets` (shown), `sets_skipped` and `coverage` (shown).
    pub summary: Vec<SummaryValue>,
    /// Whole sentences on the collection, its version, the matching and the sizes.
    pub methods: String,
    pub references: Vec<&'static str>,
}

impl SetOptions {
    /// Matches the chosen sets to `genes`, which may be of another id type or species.
    pub fn matched(&self, context: &Context, genes: &[String], job: &Job) -> Result<MatchedSets> {
        self.matched_from(*USUAL_SIZES.start(), context, genes, job)
    }

    /// Every gene of the chosen sets, as ids of the species that `like` is of.
    pub fn all_genes(&self, like: &[String], context: &Context, job: &Job) -> Result<Vec<String>> {
        SetSource::choose(self.sets.as_ref(), context, &mut Vec::new(), job)?.all_genes(like)
    }

    /// Like [`Self::matched`], for a test that suits sets down to a size of `smallest`.
    pub fn matched_from(
        &self,
        smallest: usize,
        context: &Context,
        genes: &[String],
        job: &Job,
    ) -> Result<MatchedSets> {
        if let (Some(min), Some(max)) = (self.min_size, self.max_size)
            && min > max
        {
            refuse!("The smallest set size, {min}, is above the largest, {max}. Change either.");
        }
        let mut notices = Vec::new();
        let source = SetSource::choose(self.sets.as_ref(), context, &mut notices, job)?;
        let probe_genes = match &self.probes {
            Some(file) => Some(probes::genes_of(genes, file, context, &mut notices, job)?),
            None => None,
        };
        let names = probe_genes.as_deref().unwrap_or(genes);
        let prepared = context.prepared.as_deref();
        let mut matching = Matching::new(&source, genes, names, prepared, &job.part(0.0))?;

        let or_else = |usual: RangeInclusive<usize>| {
            self.min_size.unwrap_or(*usual.start())..=self.max_size.unwrap_or(*usual.end())
        };
        let mut sizes = or_else(smallest..=*USUAL_SIZES.end());
        let mut kept = matching.testable(&sizes);
        // A few chance matches are no reason to test smaller sets.
        if kept.is_empty() && !matching.is_poor() {
            sizes = or_else(ANY_SIZE);
            kept = matching.testable(&sizes);
            let text = "No set has a usual size, so smaller and larger ones were tested too.";
            notices.push(Notice::info(text));
        }
        if kept.is_empty() {
            refuse!("{}", text::why_none(&source, &matching, names, &sizes));
        }
        notices.extend(text::notices(&source, &matching, genes, names, &sizes));

        let (collection, coverage) = (source.title(), matching.coverage());
        let summary = vec![
            SummaryValue::new("collection", collection),
            SummaryValue::new("sets", kept.len()).shown_as("Sets tested", words::count(kept.len())),
            SummaryValue::new("sets_skipped", matching.members.len() - kept.len()),
            SummaryValue::new("coverage", coverage)
                .shown_as("Set genes in the data", words::percent(coverage)),
        ];
        Ok(MatchedSets {
            collection: collection.into(),
            names: kept.iter().map(|&set| source.name(set).into()).collect(),
            descriptions: kept.iter().map(|&set| source.description(set).into()).collect(),
            members: kept.iter().map(|&set| take(&mut matching.members[set])).collect(),
            listed: kept.iter().map(|&set| source.listed(set)).collect(),
            notices,
            summary,
            methods: text::methods(&source, &matching, self.probes.as_ref(), &sizes, kept.len()),
            references: text::references(&source, &matching),
            stand_ins: matching.stand_ins,
            labels: labels(names),
        })
    }
}

fn labels(names: &[String]) -> Vec<String> {
    let symbols = library::symbols(names).unwrap_or_default();
    let symbol = |row: usize| symbols.get(row).copied().filter(|symbol| !symbol.is_empty());
    names.iter().enumerate().map(|(row, name)| symbol(row).unwrap_or(name).into()).collect()
}

impl MatchedSets {
    /// The position of a set by its name, in any letter case.
    pub fn find(&self, name: &str) -> Result<usize> {
        let name = name.trim();
        let exact = self.names.iter().position(|own| own == name);
        match exact.or_else(|| self.names.iter().position(|own| own.eq_ignore_ascii_case(name))) {
            Some(set) => Ok(set),
            None => refuse!("There is no set \"{name}\" among the sets that were tested."),
        }
    }

    /// The columns `set` and `size`, for the sets in `order`.
    pub fn leading_columns(&self, order: &[usize]) -> Vec<Column> {
        let sizes = order.iter().map(|&set| self.members[set].len() as f64);
        vec![
            Column::text("set", "Set", order.iter().map(|&set| &self.names[set])),
            Column::numbers("size", "Genes", NumberStyle::Integer, sizes)
                .with_help("The genes of the set that are in your data."),
        ]
    }

    /// The column `description`, unless no set has one.
    pub fn description_column(&self, order: &[usize]) -> Option<Column> {
        let texts = || order.iter().map(|&set| &self.descriptions[set]);
        let has_any = texts().any(|text| !text.is_empty());
        has_any.then(|| Column::text("description", "Description", texts()))
    }
}
