//! `heatmap`: genes and samples clustered, for a list of genes or the most variable ones.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::parts::annotation::{bars, of_column, pick};
use crate::analysis::parts::clustering::{
    Arrangement, ClusterMethod, Clustering, DistanceOption, LinkageOption,
};
use crate::analysis::parts::gene_heatmap::{GeneHeatmap, HeatmapDesign, cluster_annotation};
use crate::analysis::parts::gene_plot::gene_detail;
use crate::analysis::parts::listed_genes::listed_rows;
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic, r_script};
use crate::data::option::{AnyColumn, GeneId};
use crate::data::{Column, NumberStyle, RowKind, Table, words};
use crate::error::Result;
use crate::figure::Figure;
use crate::job::Job;
use crate::prepare::Prepared;
use crate::stats::cluster::{Join, Partition};
use crate::stats::spread::{Spread, most_variable};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ClusteredHeatmap {
    /// # Genes
    /// The genes to show. With none, the most variable genes are shown.
    pub genes: Vec<GeneId>,

    /// # Most variable genes
    /// How many genes to show when none are named.
    #[schemars(range(min = 1, max = 100_000))]
    pub top: usize,

    /// # Annotation bars
    /// The columns to show as coloured bars above the samples. With none, a few are chosen.
    pub annotate: Vec<AnyColumn>,

    /// # Order samples by
    /// Put the samples in the order of this column instead of clustering them.
    pub order_by: Option<AnyColumn>,

    /// # Clustering
    /// How genes and samples are grouped.
    pub method: ClusterMethod,

    /// # Gene clusters
    /// How many groups to divide the genes into.
    #[schemars(range(min = 1, max = 50))]
    pub gene_clusters: usize,

    /// # Sample clusters
    /// How many groups to divide the samples into.
    #[schemars(range(min = 1, max = 50))]
    pub sample_clusters: usize,

    /// # Distance
    /// What makes two genes, or two samples, alike.
    #[schemars(extend("advanced" = true))]
    pub distance: DistanceOption,

    /// # Linkage
    /// How hierarchical clustering measures the distance between two clusters.
    #[schemars(extend("advanced" = true))]
    pub linkage: LinkageOption,

    /// # Standardise genes
    /// Show and cluster z-scores, so that every gene counts equally. Otherwise genes are only
    /// centred, and those with large changes count most.
    #[schemars(extend("advanced" = true))]
    pub standardize: bool,
}

impl Default for ClusteredHeatmap {
    fn default() -> Self {
        Self {
            genes: Vec::new(),
            top: 50,
            annotate: Vec::new(),
            order_by: None,
            method: ClusterMethod::default(),
            gene_clusters: 4,
            sample_clusters: 2,
            distance: DistanceOption::default(),
            linkage: LinkageOption::default(),
            standardize: true,
        }
    }
}

impl Analysis for ClusteredHeatmap {
    const ABOUT: About = About {
        id: "heatmap",
        topic: Topic::Explore,
        title: "Clustered heatmap",
        question: "Which genes move together, and which samples are alike?",
        explanation: "Shows each gene as a row of colours, above or below its own average, with \
            similar genes and similar samples placed side by side. Clustering always gives \
            clusters, even in noise: it describes the data and tests nothing.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let data = context.data()?;
        let expression = &data.expression;
        let design = self.design(data)?;
        let spreads = Spread::of_rows(&expression.values, &job.part(0.03))?;
        let mut notices = Vec::new();
        let mut rows = match &self.genes[..] {
            [] => most_variable(&spreads, Some(self.top)),
            genes => listed_rows(expression, genes, &mut notices)?,
        };
        // So that the order of a list has no bearing on the result.
        rows.sort_unstable();
        let GeneHeatmap { heatmap, rows, genes, samples, notices: more } =
            design.build(expression, &rows, &job.part(0.97))?;
        notices.extend(more);

        let shown = pick(&spreads, &pick(&rows, &genes.partition.order));
        let measure = |name, label, value: fn(&Spread) -> f64| {
            Column::numbers(name, label, NumberStyle::Decimal, shown.iter().map(value))
        };
        let gene_columns = vec![
            Column::genes(heatmap.rows.clone()),
            cluster_column(&genes.partition),
            measure("mean", "Mean", |spread| spread.mean).with_help("On the log2 scale."),
            measure("standard_deviation", "Standard deviation", |s| s.standard_deviation),
        ];
        let mut tables =
            vec![Table::new("results", "Genes, from the top down", RowKind::Genes, gene_columns)];
        let mut summary = vec![
            SummaryValue::new("genes", rows.len()),
            SummaryValue::new("gene_clusters", genes.partition.count()),
        ];
        let mut headline = format!(
            "The heatmap shows {} in {}",
            self.describe_genes(rows.len()),
            describe_sizes(&genes.partition)
        );
        let detail_by = if let Some(name) = &self.order_by {
            let column = data.sheet.column(name)?;
            headline += &format!(", with the samples in order of {}.", column.name);
            of_column(column)
        } else {
            let columns =
                vec![Column::samples(heatmap.columns.clone()), cluster_column(&samples.partition)];
            tables.push(Table::new("samples", "Samples, from the left", RowKind::Samples, columns));
            summary.push(SummaryValue::new("sample_clusters", samples.partition.count()));
            headline += &format!(
                ", and {} in {}.",
                words::counted(expression.samples.len(), "sample"),
                describe_sizes(&samples.partition)
            );
            cluster_annotation("Sample cluster", &samples.partition)
        };
        let gene_ids = pick(&expression.genes, &rows);
        tables.extend(tree_table("gene_tree", "Tree of genes", &genes, &gene_ids));
        tables.extend(tree_table("sample_tree", "Tree of samples", &samples, &expression.samples));

        let caption = "Each row is a gene and each column a sample. Red is above the gene's own \
            mean and blue below it. In a tree, shorter branches join more similar neighbours.";
        let (data, top) = (data.clone(), self.genes.is_empty().then_some(self.top));
        Ok(Output {
            headline,
            summary,
            tables,
            figures: vec![Figure::new("heatmap", "Clustered heatmap", caption, heatmap)],
            notices,
            methods: self.methods(&design, rows.len()),
            references: Vec::new(),
            r_script: r_script::explore::heatmap(&data, &design, top, rows.len()),
            details: Some(Box::new(move |gene, _| {
                Ok(gene_detail(&data, data.expression.find_gene(gene)?, Some(&detail_by)))
            })),
            ..Output::default()
        })
    }
}

impl ClusteredHeatmap {
    fn design(&self, data: &Prepared) -> Result<HeatmapDesign> {
        let order_by = self.order_by.as_ref().map(|name| data.sheet.column(name)).transpose()?;
        let mut annotations = bars(data, &self.annotate)?;
        if let Some(column) = order_by {
            annotations.retain(|annotation| annotation.name != column.name);
            annotations.insert(0, of_column(column));
        }
        let Self { method, distance, linkage, .. } = *self;
        Ok(HeatmapDesign {
            standardize: self.standardize,
            clustering: Clustering { method, distance, linkage },
            gene_clusters: self.gene_clusters,
            sample_clusters: self.sample_clusters,
            sample_groups: order_by.map(|column| column.as_factor()),
            annotations,
        })
    }

    fn describe_genes(&self, count: usize) -> String {
        let kind = if self.genes.is_empty() { "most variable gene" } else { "listed gene" };
        format!("the {}", words::counted(count, kind))
    }

    fn methods(&self, design: &HeatmapDesign, genes: usize) -> String {
        format!(
            "For {}, log2 expression was {} within each gene. {} were clustered {}.",
            self.describe_genes(genes),
            if self.standardize { "converted to z-scores" } else { "centred" },
            if self.order_by.is_some() { "Genes" } else { "Genes and samples" },
            design.clustering.describe()
        )
    }
}

/// "3 clusters (of 20, 18 and 12)".
fn describe_sizes(partition: &Partition) -> String {
    let size = |cluster| partition.clusters.iter().filter(|&&own| own == cluster).count();
    match partition.count() {
        1 => "one cluster".into(),
        count => {
            let sizes = (0..count).map(|cluster| words::count(size(cluster)));
            format!("{count} clusters (of {})", words::list(sizes, "and"))
        }
    }
}

/// Not a category: its swatches would start from the first colour, and the figure's bars do not.
fn cluster_column(partition: &Partition) -> Column {
    let numbers = partition.order.iter().map(|&row| (partition.clusters[row] + 1) as f64);
    Column::numbers("cluster", "Cluster", NumberStyle::Integer, numbers)
        .with_help("Clusters are numbered in the order in which the heatmap shows them.")
}

fn tree_table(name: &str, title: &str, rows: &Arrangement, ids: &[String]) -> Option<Table> {
    let joins = &rows.tree.as_ref().filter(|tree| !tree.joins.is_empty())?.joins;
    let node = |node: usize| match node.checked_sub(ids.len()) {
        Some(step) => format!("step {}", step + 1),
        None => ids[node].clone(),
    };
    let steps = (1..=joins.len()).map(|step| step as f64);
    let heights = joins.iter().map(|join: &Join| join.height);
    let columns = vec![
        Column::numbers("step", "Step", NumberStyle::Integer, steps),
        Column::text("left", "Joins", joins.iter().map(|join| node(join.left))),
        Column::text("right", "With", joins.iter().map(|join| node(join.right))),
        Column::numbers("height", "Height", NumberStyle::Decimal, heights)
            .with_help("The distance between the two when they were joined."),
    ];
    Some(Table::new(name, title, RowKind::Other, columns))
}
