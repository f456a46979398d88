//! A network's clusters and hubs, as tables and words.

use std::sync::Arc;

use super::sources::Network;
use crate::analysis::parts::annotation::pick;
use crate::analysis::parts::gene_plot::gene_detail;
use crate::analysis::{Detail, Output, SummaryValue, r_script};
use crate::data::{Column, Notice, NumberStyle, RowKind, Table, words};
use crate::error::{Result, refuse};
use crate::figure::Figure;
use crate::job::Job;
use crate::library::{Finder, Found, symbols};
use crate::math::order::arrange;
use crate::prepare::Prepared;
use crate::stats::network::{Centrality, Clusters, Graph, Link, centralities, louvain};

const BLONDEL: &str = "Blondel VD, Guillaume JL, Lambiotte R, Lefebvre E (2008). Fast unfolding of \
    communities in large networks. Journal of Statistical Mechanics 2008:P10008.";
/// Below this modularity, clusters are usually taken to mean little.
const WEAK_MODULARITY: f64 = 0.3;

pub struct Analysed {
    pub network: Network,
    /// Each node's symbol, or else its name.
    pub labels: Vec<String>,
    pub graph: Graph,
    pub clusters: Clusters,
    /// How many clusters have more than one node. They come first.
    pub cluster_count: usize,
    centralities: Vec<Centrality>,
    /// The nodes by their number of links, and then by the weight of those.
    pub ranking: Vec<usize>,
    /// How many of the first in `ranking` are hubs.
    pub hubs: usize,
}

impl Analysed {
    pub fn new(network: Network, hubs: usize, job: &Job) -> Result<Self> {
        let graph = Graph::new(network.names.len(), &network.links);
        let clusters = louvain(&graph, &job.part(0.4))?;
        let strengths: Vec<f64> = (0..graph.nodes()).map(|node| graph.strength(node)).collect();
        let mut ranking: Vec<usize> = (0..graph.nodes()).collect();
        arrange(&mut ranking, &|a, b| {
            let by_links = graph.degree(b).cmp(&graph.degree(a));
            by_links.then(strengths[b].total_cmp(&strengths[a]))
        });
        let mut labels = network.names.clone();
        for (label, symbol) in labels.iter_mut().zip(symbols(&network.names).unwrap_or_default()) {
            if !symbol.is_empty() {
                *label = symbol.into();
            }
        }
        Ok(Self {
            cluster_count: clusters.members.partition_point(|members| members.len() > 1),
            centralities: centralities(&graph, &job.part(0.6))?,
            hubs: ranking.partition_point(|&node| graph.degree(node) > 1).min(hubs),
            network,
            labels,
            graph,
            clusters,
            ranking,
        })
    }

    pub fn into_output(self, figure: Option<Figure>, data: Option<Arc<Prepared>>) -> Output {
        let (network, modularity) = (&self.network, self.clusters.modularity);
        let linked = self.ranking.partition_point(|&node| self.graph.degree(node) > 0);
        let shown = |name, label, count| {
            SummaryValue::new(name, count).shown_as(label, words::count(count))
        };
        let mut notices = network.notices.clone();
        if self.cluster_count > 1 && modularity < WEAK_MODULARITY {
            notices.push(Notice::info(format!(
                "The clusters are not well separated (modularity {}): many links run between them.",
                words::number(modularity)
            )));
        }
        let weighted =
            if network.score.is_some() { ", with links weighted by their scores" } else { "" };
        Output {
            headline: self.headline(),
            summary: vec![
                SummaryValue::new("nodes", network.names.len()),
                shown("linked", "Linked", linked),
                shown("links", "Links", network.links.len()),
                shown("clusters", "Clusters", self.cluster_count),
                SummaryValue::new("modularity", modularity)
                    .shown_as("Modularity", format!("{:.2}", modularity + 1e-12)),
            ],
            tables: vec![self.node_table(), self.cluster_table(), self.link_table(&network.links)],
            figures: figure.into_iter().collect(),
            notices,
            methods: format!(
                "{} Clusters were found by the Louvain method (Blondel et al. 2008){weighted}. \
                 Hubs are the nodes with most links.",
                network.methods
            ),
            references: vec![BLONDEL],
            r_script: r_script::network::of_links().filter(|_| linked > 0),
            details: Some(Box::new(move |name, _| self.detail(name, data.as_deref()))),
            ..Output::default()
        }
    }

    fn headline(&self) -> String {
        let Network { names, listed, linked_by, .. } = &self.network;
        let linked = (0..*listed).filter(|&node| self.graph.degree(node) > 0).count();
        let all = words::counted(*listed, self.network.noun);
        if linked == 0 {
            return format!("Of {all}, none is linked {linked_by}.");
        }
        let partners = match names.len() - listed {
            0 => String::new(),
            added => format!(" with {}", words::counted(added, "partner")),
        };
        let best = pick(&self.labels, &self.ranking[..self.hubs.min(3)]);
        let hubs = match best.len() {
            0 => String::new(),
            1 => format!("; the hub is {}", best[0]),
            _ => format!("; the main hubs are {}", words::list(best, "and")),
        };
        format!(
            "Of {all}, {} {} linked {linked_by}{partners}, in {}{hubs}.",
            words::count(linked),
            if linked == 1 { "is" } else { "are" },
            words::counted(self.cluster_count, "cluster")
        )
    }

    fn node_table(&self) -> Table {
        let nodes = || self.ranking.iter().copied();
        let measure = |name, label, value: fn(&Centrality) -> f64| {
            let values = nodes().map(|node| value(&self.centralities[node]));
            Column::numbers(name, label, NumberStyle::Decimal, values)
        };
        let cluster =
            |node: usize| Some(self.clusters.of_node[node]).filter(|&c| c < self.cluster_count);
        let number = |node| cluster(node).map_or(f64::NAN, |cluster| cluster as f64 + 1.0);
        let degrees = nodes().map(|node| self.graph.degree(node) as f64);
        let yes_or_no = |is_so: bool| if is_so { "yes" } else { "no" };
        let mut columns = vec![
            Column::genes(pick(&self.network.names, &self.ranking)),
            Column::numbers("cluster", "Cluster", NumberStyle::Integer, nodes().map(number))
                .with_help("Numbered from the largest. A gene without links has none."),
            Column::text("hub", "Hub", (0..self.ranking.len()).map(|at| yes_or_no(at < self.hubs))),
            Column::numbers("degree", "Links", NumberStyle::Integer, degrees),
            measure("betweenness", "Betweenness", |node| node.betweenness)
                .with_help("The share of shortest paths that pass through it. High for a bridge."),
            measure("closeness", "Closeness", |node| node.closeness).with_help(
                "The mean of one over the steps to each other gene; 1 if linked to all.",
            ),
            measure("clustering_coefficient", "Neighbours linked", |node| node.clustering)
                .with_help("The share of the pairs of its neighbours that are linked themselves."),
        ];
        if self.network.listed < self.ranking.len() {
            let added = nodes().map(|node| yes_or_no(node >= self.network.listed));
            columns.push(
                Column::text("partner", "Partner", added).with_help("Added from the edge file."),
            );
        }
        Table::new("results", "Genes, the best linked first", RowKind::Genes, columns)
    }

    /// The members of each cluster, the best linked first.
    pub fn ranked_clusters(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.clusters.members.len()];
        self.ranking.iter().for_each(|&node| members[self.clusters.of_node[node]].push(node));
        members.truncate(self.cluster_count);
        members
    }

    fn cluster_table(&self) -> Table {
        let (members, mut links) = (self.ranked_clusters(), vec![[0.0; 2]; self.cluster_count]);
        for link in &self.network.links {
            let [a, b] = link.ends.map(|node| self.clusters.of_node[node]);
            for cluster in [a, b].into_iter().filter(|&cluster| cluster < self.cluster_count) {
                links[cluster][usize::from(a != b)] += if a == b { 0.5 } else { 1.0 };
            }
        }
        let count = |name, label, value: &dyn Fn(usize) -> f64| {
            Column::numbers(name, label, NumberStyle::Integer, (0..members.len()).map(value))
        };
        let columns = vec![
            Column::text("cluster", "Cluster", (1..=members.len()).map(|n| n.to_string())),
            count("size", "Size", &|cluster| members[cluster].len() as f64),
            count("links_within", "Links within", &|cluster| links[cluster][0]),
            count("links_out", "Links to others", &|cluster| links[cluster][1]),
            Column::text("hub", "Best linked", members.iter().map(|all| &self.labels[all[0]])),
            Column::text(
                "members",
                "Members",
                members.iter().map(|all| pick(&self.labels, all).join("; ")),
            ),
        ];
        Table::new("clusters", "Clusters", RowKind::Other, columns)
    }

    fn link_table(&self, links: &[Link]) -> Table {
        let end = |end: usize| links.iter().map(move |link| &self.network.names[link.ends[end]]);
        let mut columns =
            vec![Column::text("from", "From", end(0)), Column::text("to", "To", end(1))];
        columns.extend(self.network.score.map(|label| {
            Column::numbers("score", label, NumberStyle::Decimal, links.iter().map(|l| l.score))
        }));
        Table::new("links", "Links, the strongest first", RowKind::Other, columns)
    }

    fn detail(&self, name: &str, data: Option<&Prepared>) -> Result<Detail> {
        const SHOWN_LINKS: usize = 20;
        let Found::Rows(nodes) = Finder::new(&self.network.names).find(name) else {
            refuse!("{name} is not in this network.");
        };
        let (node, label) = (nodes[0], &self.labels[nodes[0]]);
        let of_data =
            |data: &Prepared| Some(gene_detail(data, data.expression.find_gene(name).ok()?, None));
        let mut detail = data.and_then(of_data).unwrap_or_default();
        detail.headline = format!("{label} has no links.");
        if self.graph.degree(node) > 0 {
            let neighbours = self.graph.neighbours[node].iter().map(|link| &self.labels[link.0]);
            detail.headline = format!(
                "{label} is in cluster {}, and is linked to {}.",
                self.clusters.of_node[node] + 1,
                words::list(neighbours, "and")
            );
            let own = self.network.links.iter().filter(|link| link.ends.contains(&node));
            let from_here =
                |&Link { ends: [a, b], score }| Link { ends: [node, a + b - node], score };
            let strongest: Vec<Link> = own.take(SHOWN_LINKS).map(from_here).collect();
            detail.tables.push(self.link_table(&strongest));
        }
        Ok(detail)
    }
}
