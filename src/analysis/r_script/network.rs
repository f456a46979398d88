//! A network's centralities and modularity.

use super::{RScript, recipe};

/// For a network with links.
pub fn of_links() -> Option<RScript> {
    recipe("the measures of the network", |script| {
        script.library("igraph");
        script.add_table(script.results("links")?.clone());
        script.step(
            "The links are Ogive's, and so are the clusters, since the Louvain method is random.\n\
             Paths count steps, and modularity weighs each link by its score.",
        );
        script.code(include_str!("templates/network.R"));
        script.compare_summary("clusters", &["modularity"]);
        script.compare("results")
    })
}
