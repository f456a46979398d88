//! The prepared matrix, principal components, clustering, correlation and shapes.

use std::sync::Arc;

use super::literal::{logical, strings};
use super::script::Script;
use super::{RScript, recipe};
use crate::analysis::parts::clustering::{
    ClusterMethod, Clustering, DistanceOption, LinkageOption,
};
use crate::analysis::parts::gene_heatmap::HeatmapDesign;
use crate::prepare::Prepared;
use crate::stats::shape::{LEVEL, MOST_FOR_SHAPIRO};

pub fn prepare(data: &Arc<Prepared>) -> Option<RScript> {
    let data = data.clone();
    recipe("the preparation", move |script| {
        script.values(&data)?;
        script.code("\nresults <- data.frame(gene = rownames(x), x, check.names = FALSE)");
        script.compare("results")
    })
}

pub fn pca(data: &Arc<Prepared>, top: Option<usize>, standardize: bool) -> Option<RScript> {
    let data = data.clone();
    recipe("the principal components", move |script| {
        script.values(&data)?;
        keep_most_variable(script, top);
        script.step("A missing value counts as its gene's mean.");
        script.assign("components", script.results("variance")?.row_count());
        script.assign("z", format!("scale(t(x), scale = {})", logical(standardize)));
        script.code(include_str!("templates/components.R"));
        script.code(include_str!("templates/pca.R"));
        ["results", "loadings", "variance"].into_iter().try_for_each(|name| script.compare(name))
    })
}

fn keep_most_variable(script: &mut Script, top: Option<usize>) {
    script.step(top.map_or("The genes that vary.", |_| "The genes that vary most."));
    script.code("spread <- apply(x, 1, sd, na.rm = TRUE)");
    script.code("genes <- which(spread > 1e-13 * abs(rowMeans(x, na.rm = TRUE)))");
    if let Some(top) = top {
        script.assign("genes", format!("sort(head(genes[order(-spread[genes])], {top}))"));
    }
    script.code("x <- x[genes, , drop = FALSE]");
}

/// Of the `top` most variable genes, or else of those that were named. k-means has no script, since
/// its clusters depend on its random starts.
pub fn heatmap(
    data: &Arc<Prepared>,
    design: &HeatmapDesign,
    top: Option<usize>,
    genes: usize,
) -> Option<RScript> {
    let HeatmapDesign { standardize, gene_clusters, sample_clusters, .. } = *design;
    let Clustering { method, distance, linkage } = design.clustering;
    if method != ClusterMethod::Hierarchical || genes < 2 {
        return None;
    }
    let data = data.clone();
    recipe("the clustering", move |script| {
        script.values(&data)?;
        if top.is_some() {
            keep_most_variable(script, top);
        } else {
            let ids = &script.results("results")?.columns[0].values;
            let ids: Vec<String> = (0..genes).map(|row| ids.text(row).into()).collect();
            script.step("The genes that were listed.");
            script.assign("genes", strings(&ids));
            script.code("x <- x[rownames(x) %in% genes, ]");
        }
        script.step("Hierarchical clustering. Clusters are numbered in the order of the tree.");
        script.assign("z", format!("t(scale(t(x), scale = {}))", logical(standardize)));
        script.code(match distance {
            DistanceOption::Correlation => include_str!("templates/correlation_distance.R"),
            DistanceOption::Euclidean => "distance <- dist",
        });
        script.code(match linkage {
            LinkageOption::Complete => "linkage <- \"complete\"",
            LinkageOption::Average => "linkage <- \"average\"",
            LinkageOption::Ward => "linkage <- \"ward.D2\"",
            LinkageOption::Single => "linkage <- \"single\"",
        });
        script.code(include_str!("templates/cluster.R"));
        script.assign("of_genes", format!("cluster(z, {})", gene_clusters.min(genes)));
        script.code("results <- data.frame(gene = rownames(z), cluster = of_genes$clusters)");
        script.code("gene_tree <- of_genes$joins");
        let mut tables = vec!["results", "gene_tree"];
        if script.table("samples").is_some() {
            let count = sample_clusters.min(script.samples.len());
            script.assign("of_samples", format!("cluster(t(z), {count})"));
            script
                .code("samples <- data.frame(sample = colnames(z), cluster = of_samples$clusters)");
            script.code("sample_tree <- of_samples$joins");
            tables.extend(["samples", "sample_tree"]);
        }
        tables.into_iter().try_for_each(|name| script.compare(name))
    })
}

pub fn correlate(data: &Arc<Prepared>, column: &str, by_ranks: bool) -> Option<RScript> {
    let (data, name) = (data.clone(), column.to_owned());
    recipe("the correlation screen", move |script| {
        script.values(&data)?;
        script.with_gene_loop();
        script.step(match by_ranks {
            true => {
                "Spearman's test, exact for up to nine samples. With ties among so few, R\n\
                 approximates where Ogive still counts every ordering."
            }
            false => "Pearson's test.",
        });
        let numbers = script.numbers(&name, data.sheet.column(&name)?.as_numbers()?);
        script.assign("measurement", numbers);
        script.assign("method", if by_ranks { "\"spearman\"" } else { "\"pearson\"" });
        script.code(include_str!("templates/correlate.R"));
        script.compare("results")
    })
}

pub fn shapes(data: &Arc<Prepared>) -> Option<RScript> {
    let data = data.clone();
    recipe("the normality tests and the bimodality index", move |script| {
        script.values(&data)?;
        script.library("mclust");
        script.with_gene_loop();
        script.step(
            "Shapiro-Wilk tests, and the index of two normals with one variance. Both sides stop\n\
             fitting those early, so the index agrees only roughly. Ogive's bootstrap tests of the\n\
             other families, and so its choice of a shape, have no counterpart in R.",
        );
        script.code(include_str!("templates/shapes.R"));
        script.compare("results")
    })
}

pub fn quality(data: &Arc<Prepared>) -> Option<RScript> {
    let data = data.clone();
    recipe("the description of the samples", move |script| {
        script.values(&data)?;
        script.step("Each sample's spread, and its Pearson correlations with the others.");
        script.code(include_str!("templates/quality.R"));
        script.compare("results")
    })
}

/// Only for as many samples as R's Shapiro-Wilk test takes.
pub fn box_cox(data: &Arc<Prepared>) -> Option<RScript> {
    if data.expression.samples.len() > MOST_FOR_SHAPIRO {
        return None;
    }
    let data = data.clone();
    recipe("the Box-Cox sweep", move |script| {
        script.values(&data)?;
        script.with_gene_loop();
        script.step(
            "Shapiro-Wilk tests after each transformation. Ogive first spreads out the ties of\n\
             coarsely rounded genes, so the p-values of those differ.",
        );
        script.assign("level", LEVEL);
        script.code(include_str!("templates/box_cox.R"));
        ["results", "genes"].into_iter().try_for_each(|name| script.compare(name))
    })
}
