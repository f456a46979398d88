//! The drawing of a network.

use super::results::Analysed;
use crate::analysis::parts::annotation::pick;
use crate::data::words;
use crate::error::Result;
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Link, Marks, Plot, Stroke};
use crate::job::Job;
use crate::stats::network::layout;

const MOST_CLUSTERS: usize = 100;
/// The smaller clusters are grey.
const COLOURED_CLUSTERS: usize = 8;
/// Beyond this many links, only each node's strongest are drawn.
const MOST_SEGMENTS: usize = 400;
/// Up to this many nodes are all named and sized by their links. More leave labels no room for it.
const FEW_NODES: usize = 40;

/// `None` if there are no links.
pub fn draw(analysed: &Analysed, job: &Job) -> Result<Option<Figure>> {
    let Analysed { network, graph, clusters, labels, .. } = analysed;
    let mut members = analysed.ranked_clusters();
    members.truncate(MOST_CLUSTERS);
    if members.is_empty() {
        return Ok(None);
    }
    let places = layout(graph, clusters, members.len(), job)?;
    let along = |nodes: &[usize], axis: usize| nodes.iter().map(|&n| places[n][axis]).collect();
    let is_shown = |node: &usize| clusters.of_node[*node] < members.len();
    let shown: Vec<usize> = analysed.ranking.iter().copied().filter(is_shown).collect();
    let is_small = shown.len() <= FEW_NODES;
    let mut caption = format!(
        "Each point is a {} and each line a link. Colours show clusters{}. Distances mean nothing.",
        network.noun,
        if is_small { ", and larger points have more links" } else { "" }
    );

    let mut links = network.links.clone();
    if links.len() > MOST_SEGMENTS {
        let each = (MOST_SEGMENTS / shown.len()).max(2);
        let is_among = |a: usize, b: usize| graph.neighbours[a].iter().take(each).any(|l| l.0 == b);
        links.retain(|link| {
            is_among(link.ends[0], link.ends[1]) || is_among(link.ends[1], link.ends[0])
        });
        if links.len() < network.links.len() {
            let all = words::count(network.links.len());
            caption += &format!(" Of the {all} links, each point's {each} strongest are drawn.");
        }
    }
    let mut layers = Vec::new();
    for (is_negative, stroke) in [(false, Stroke::Thin), (true, Stroke::Dashed)] {
        let (from, to): (Vec<_>, Vec<_>) = (links.iter())
            .filter(|link| (link.score < 0.0) == is_negative && link.ends.iter().all(is_shown))
            .map(|link| (places[link.ends[0]], places[link.ends[1]]))
            .unzip();
        if !from.is_empty() {
            let layer = Layer::new(Marks::Segments { from, to, stroke }, Color::Muted);
            layers.push(if is_negative { layer.in_legend("Negative link") } else { layer });
        }
    }

    let points = |nodes: &[usize], color: Color, legend: &str| {
        let (x, y) = (along(nodes, 0), along(nodes, 1));
        let size = nodes.iter().map(|&node| graph.degree(node) as f64).collect();
        let marks = match is_small {
            true => Marks::Bubbles { x, y, size, size_label: "Links".into() },
            false => Marks::Points { x, y },
        };
        Layer::new(marks, color).in_legend(legend).labelled(pick(&network.names, nodes), Link::Gene)
    };
    let (coloured, small) = members.split_at(members.len().min(COLOURED_CLUSTERS));
    for (cluster, nodes) in coloured.iter().enumerate() {
        layers.push(points(nodes, Color::group(cluster), &(cluster + 1).to_string()));
    }
    if !small.is_empty() {
        layers.push(points(&small.concat(), Color::Series(6), "Smaller"));
    }

    // Hubs crowd into the densest cluster, so each coloured cluster has its own best named too.
    let mut chosen: Vec<usize> = analysed.ranking[..analysed.hubs].to_vec();
    chosen.extend(coloured.iter().map(|nodes| nodes[0]));
    let mut named = shown.clone();
    if !is_small {
        named.retain(|node| chosen.contains(node));
        caption += " The hubs are named, as is the best linked in each coloured cluster.";
    }
    let text = Marks::Text { x: along(&named, 0), y: along(&named, 1), text: pick(labels, &named) };
    layers.push(Layer::new(text, Color::Ink));
    if shown.len() < graph.nodes() {
        let small = if analysed.cluster_count > MOST_CLUSTERS {
            " or in the smallest clusters"
        } else {
            ""
        };
        let hidden = words::counted(graph.nodes() - shown.len(), network.noun);
        caption += &format!(" Not drawn: {hidden} without links{small}.");
    }

    let [x, y] = frame(&pick(&places, &shown));
    let plot = Plot::new(x, y, layers).with_legend_title("Cluster");
    Ok(Some(Figure::new("network", "Network", &caption, plot)))
}

/// Axes with room for labels, in the proportions of a figure so that clusters stay round.
fn frame(places: &[[f64; 2]]) -> [Axis; 2] {
    const ASPECT: f64 = 1.5;
    const MARGIN: f64 = 1.2;
    let ends = [0, 1].map(|axis| {
        [f64::min, f64::max].map(|end| places.iter().map(|at| at[axis]).fold(f64::NAN, end))
    });
    let [across, down] = ends.map(|[least, most]| 0.52 * (most - least) + MARGIN);
    let reaches = [across.max(ASPECT * down), down.max(across / ASPECT)];
    [0, 1].map(|axis| {
        let middle = ends[axis][0].midpoint(ends[axis][1]);
        Axis::new("", AxisScale::Hidden).from(middle - reaches[axis]).to(middle + reaches[axis])
    })
}
