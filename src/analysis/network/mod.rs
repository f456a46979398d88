//! `network`: how the genes of a list are linked, in which clusters, and through which hubs.

mod edge_file;
mod figure;
mod results;
mod sources;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::{About, Analysis, Context, Output, Topic};
use crate::data::option::{FileName, GeneId};
use crate::error::Result;
use crate::job::Job;
use results::Analysed;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GeneNetwork {
    /// # Genes
    /// The genes to link, up to 5,000. With none, the most variable genes are used, or the whole
    /// of an edge file that has up to 500 names.
    pub genes: Vec<GeneId>,

    /// # Edge file
    /// Known links, one a row: a STRING export, gene-disease links, or any two columns of names
    /// with an optional score. Without one, genes are linked by co-expression.
    pub edges: Option<FileName>,

    /// # Most variable genes
    /// How many genes to use when none are named.
    #[schemars(range(min = 2, max = 5000))]
    pub top: usize,

    /// # Weakest link
    /// Links with a score or correlation below this are left out. By default that is 0.5 for
    /// co-expression, and no link of an edge file is left out.
    #[schemars(range(min = 0, max = 1e9))]
    pub min_score: Option<f64>,

    /// # Hubs
    /// How many of the best linked genes to name.
    #[schemars(range(min = 1, max = 100))]
    pub hubs: usize,

    /// # Gene list file
    /// A file with further genes to link, one a line.
    #[schemars(extend("advanced" = true))]
    pub gene_file: Option<FileName>,

    /// # Partners to add
    /// How many other names to add from the edge file: those linked to most of the genes. By
    /// default 30 if the genes have no links to each other, as with gene-disease links, or else none.
    #[schemars(range(min = 0, max = 1000), extend("advanced" = true))]
    pub partners: Option<usize>,

    /// # Columns of the edge file
    /// The names or numbers of the two columns to link, and then of the score if there is one. By
    /// default they are recognised.
    #[schemars(extend("advanced" = true))]
    pub edge_columns: Vec<String>,

    /// # Correlation
    /// How co-expression is measured.
    #[schemars(extend("advanced" = true))]
    pub correlation: Correlation,

    /// # Link opposite genes
    /// Also link genes of which one falls as the other rises. A cluster can then hold both.
    #[schemars(extend("advanced" = true))]
    pub negative: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Correlation {
    /// # Automatic
    /// Spearman's, or Pearson's for fewer than 12 samples, whose ranks say too little.
    #[default]
    Auto,
    /// # Spearman
    /// Uses ranks, so it needs no bell curve and resists outliers.
    Spearman,
    /// # Pearson
    /// Uses the log2 values. One extreme sample can make a link.
    Pearson,
}

impl Default for GeneNetwork {
    fn default() -> Self {
        Self {
            genes: Vec::new(),
            edges: None,
            top: 100,
            min_score: None,
            hubs: 10,
            gene_file: None,
            partners: None,
            edge_columns: Vec::new(),
            correlation: Correlation::default(),
            negative: false,
        }
    }
}

impl Analysis for GeneNetwork {
    const ABOUT: About = About {
        id: "network",
        topic: Topic::Differential,
        title: "Gene network",
        question: "How are these genes linked, and which are the hubs?",
        explanation: "Links genes by a file of known interactions, such as a STRING export, or by \
            how closely they rise and fall together. It then finds clusters of closely linked \
            genes, and the hubs that have most links. This describes and does not explain: genes \
            also move together through batch or cell type, and well-studied genes have more known \
            links.",
    };
    const NEEDS_EXPRESSION: bool = false;

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let network = self.network(context, &job.stage("Finding links", 0.5))?;
        let analysed = Analysed::new(network, self.hubs, &job.stage("Finding clusters", 0.3))?;
        let figure = figure::draw(&analysed, &job.stage("Laying out the network", 0.2))?;
        Ok(analysed.into_output(figure, context.prepared.clone()))
    }
}
