//! Gaussian mixtures and the skew-t. Their likelihoods have several peaks, so R checks Ogive's fit
//! where it is, and then makes a search of its own.

use std::sync::Arc;

use super::literal::{number, quoted};
use super::script::Script;
use super::{RScript, recipe};
use crate::analysis::parts::annotation::pick;
use crate::data::{Column, NumberStyle, RowKind, Table};
use crate::error::Result;
use crate::math::Matrix;
use crate::prepare::Prepared;

/// How the features were made from the prepared matrix.
pub struct Features {
    pub data: Arc<Prepared>,
    pub rows: Vec<usize>,
    pub samples: Vec<usize>,
    /// `None` if the features are the genes.
    pub components: Option<usize>,
}

impl Features {
    /// `probabilities` has a row for each group of the chosen `model`, and `groups` the most
    /// probable one of each sample.
    pub fn mixture(
        self,
        most_groups: usize,
        model: &'static str,
        probabilities: &Matrix,
        groups: &[usize],
    ) -> Option<RScript> {
        let (probabilities, groups) = (probabilities.clone(), groups.to_vec());
        recipe("the mixture model", move |script| {
            self.write(script)?;
            script.library("mclust");
            let samples = Column::samples(pick(&script.samples, &self.samples));
            let numbers = |name: &str, values: Vec<f64>| {
                Column::numbers(name, "", NumberStyle::Decimal, values)
            };
            let of_group =
                |group| numbers(&format!("C{}", group + 1), probabilities.row(group).into());
            let columns =
                [samples.clone()].into_iter().chain((0..probabilities.rows()).map(of_group));
            script.add_table(Table::new("memberships", "", RowKind::Samples, columns.collect()));

            script.step("mclust goes on from Ogive's fit, and stays there if that is a peak.");
            script.assign("model", quoted(model));
            script.assign("most_groups", most_groups);
            script.code(include_str!("templates/mixture.R"));
            let certainty = |(sample, &group): (usize, &usize)| probabilities.row(group)[sample];
            let columns = vec![
                samples,
                numbers("cluster", groups.iter().map(|&group| group as f64 + 1.0).collect()),
                numbers("probability", groups.iter().enumerate().map(certainty).collect()),
            ];
            script.compare_with("results", Table::new("results", "", RowKind::Samples, columns));
            script.compare_summary("chosen", &["log_likelihood", "bic"]);
            Ok(())
        })
    }

    /// `df` is that of the fit that was reported.
    pub fn skew_t(self, is_heavy_tailed: bool, df: f64) -> Option<RScript> {
        recipe("the skew-t model", move |script| {
            self.write(script)?;
            script.library("sn");
            script.add_table(script.results("parameters")?.clone());
            script.step("sn's densities at Ogive's parameters.");
            script.assign("nu", number(df));
            script.assign("fit_by", if is_heavy_tailed { "mst.mple" } else { "msn.mle" });
            script.code(include_str!("templates/skew_t.R"));
            script.compare_summary("best", &["log_likelihood"]);
            script.compare("results")
        })
    }

    /// Defines `features`, with a row for each sample.
    fn write(&self, script: &mut Script) -> Result<()> {
        script.values(&self.data)?;
        let columns = vec![Column::genes(pick(&self.data.expression.genes, &self.rows))];
        script.add_table(Table::new("genes", "", RowKind::Genes, columns));
        script.step("The genes that Ogive chose.");
        script.code("x <- x[match(read(\"genes.csv\")$gene, rownames(x)), , drop = FALSE]");
        if let Some(components) = self.components {
            script.step("Their principal components. A missing value counts as its gene's mean.");
            script.assign("components", components);
            script.code("z <- scale(t(x), scale = FALSE)");
            script.code(include_str!("templates/components.R"));
            script.code("features <- t(t(fit$x) * signs)");
        } else {
            script.step("The samples that Ogive used: those without a missing value.");
            let marks = script.marks(&self.samples);
            script.assign("features", format!("t(x[, {marks}, drop = FALSE])"));
        }
        Ok(())
    }
}
