//! camera, restandardised set scores, GSVA and over-representation.

use std::sync::Arc;

use super::design::Comparison;
use super::literal::{logical, number};
use super::script::Script;
use super::values::{has_gaps, refuse_gaps};
use super::{RScript, recipe};
use crate::analysis::parts::model::Question;
use crate::analysis::parts::sets::MatchedSets;
use crate::data::indices::others;
use crate::data::{Column, RowKind, Table};
use crate::error::Result;
use crate::prepare::Prepared;
use crate::stats::gene_set::{Kind, Statistic};

/// The sets as they were matched to a list of genes.
struct Sets {
    names: Vec<String>,
    members: Vec<Vec<usize>>,
}

impl Sets {
    fn of(sets: &MatchedSets) -> Self {
        Self { names: sets.names.clone(), members: sets.members.clone() }
    }

    /// Defines `sets`, a list of gene ids for each name. `id` gives that of a member.
    fn write<'a>(&self, script: &mut Script, id: impl Fn(usize) -> &'a String) {
        let names = self.names.iter().zip(&self.members);
        let columns = vec![
            Column::text("set", "", names.flat_map(|(name, all)| all.iter().map(move |_| name))),
            Column::text("gene", "", self.members.iter().flatten().map(|&member| id(member))),
        ];
        script.add_table(Table::new("sets", "", RowKind::Other, columns));
        script.step("The gene sets of a testable size, as Ogive matched them to the genes.");
        script.code("sets <- with(read(\"sets.csv\"), split(gene, factor(set, unique(set))))");
    }

    /// For sets that were matched to these `rows` of `x`. Defines `genes` too, as their positions.
    fn write_among(&self, script: &mut Script, data: &Prepared, rows: &[usize]) {
        let ids = &data.expression.genes;
        self.write(script, |member| &ids[rows[member]]);
        if rows.len() < ids.len() {
            let columns = vec![Column::text("gene", "", others(ids, rows))];
            script.add_table(Table::new("untestable", "", RowKind::Genes, columns));
            script.step("Genes that do not vary or have too few values are left out.");
            script.code("genes <- which(!rownames(x) %in% read(\"untestable.csv\")$gene)");
        }
    }

    /// The same, and leaves only those genes in `x`.
    fn write_and_narrow(&self, script: &mut Script, data: &Prepared, rows: &[usize]) {
        self.write_among(script, data, rows);
        if rows.len() < data.expression.genes.len() {
            script.code("x <- x[genes, ]");
        }
    }
}

/// A test between samples, of the sets that were matched to `rows`.
pub struct SetTest {
    comparison: Comparison,
    sets: Sets,
    rows: Vec<usize>,
}

impl SetTest {
    pub fn new(comparison: Comparison, sets: &MatchedSets, rows: &[usize]) -> Self {
        Self { comparison, sets: Sets::of(sets), rows: rows.into() }
    }

    /// Without a `correlation`, each set's own is estimated.
    pub fn camera(self, correlation: Option<f64>) -> Option<RScript> {
        recipe("the gene-set test", move |script| {
            let data = &self.comparison.data;
            match data.counts {
                Some(_) => self.comparison.of_weighted_counts(script)?,
                None => self.comparison.of_values(script)?,
            }
            self.sets.write_among(script, data, &self.rows);
            let is_partial = self.rows.len() < data.expression.genes.len();
            // voom's variances are moderated among all genes, and camera() would see only some.
            let moderates_all = is_partial && data.counts.is_some() && correlation.is_some();
            if is_partial && !moderates_all {
                script.code("x <- x[genes, ]");
            }
            script.step(match (correlation, &data.counts) {
                (None, Some(_)) => {
                    "camera. It measures each set's correlation on weighted residuals, and Ogive on\n\
                     unweighted ones, so the p-values agree only roughly."
                }
                _ => "camera.",
            });
            script.assign("correlation", number(correlation.unwrap_or(f64::NAN)));
            if correlation.is_some() && (moderates_all || has_gaps(data)) {
                script.code(include_str!("templates/camera_scores.R"));
                if moderates_all {
                    script.code("z <- z[genes]");
                }
                script
                    .code("test <- cameraPR(z, sets, inter.gene.cor = correlation, sort = FALSE)");
            } else {
                refuse_gaps(data, "camera, when it estimates correlations,")?;
                script.code(
                    "test <- camera(x, sets, design, tested, inter.gene.cor = correlation, sort = FALSE)",
                );
            }
            script.code(include_str!("templates/camera.R"));
            script.compare("results")
        })
    }

    /// The observed scores, for the statistics of Efron and Tibshirani.
    pub fn scores(self, statistic: Statistic, by_catalogue: bool, as_z: bool) -> Option<RScript> {
        if statistic.is_walk() || statistic.power != 1.0 || statistic.exponential {
            return None;
        }
        recipe("the gene-set scores", move |script| {
            let Comparison { data, model, .. } = &self.comparison;
            let suits_package = !as_z
                && !has_gaps(data)
                && statistic.kind != Kind::AbsMean
                && matches!(model.question, Question::Difference { .. })
                && model.groups.levels.len() == 2
                && model.adjusted_for.is_empty()
                && model.pairs.is_none();
            if suits_package {
                script.values(data)?;
                self.comparison.samples(script, "x")?;
            } else {
                self.comparison.of_values(script)?;
            }
            self.sets.write_and_narrow(script, data, &self.rows);
            if has_gaps(data) {
                script.step(
                    "A missing value counts as the gene's fitted value without the tested term.",
                );
                script.code(include_str!("templates/fill_gaps.R"));
            }
            script.step(
                "The restandardised scores of Efron and Tibshirani (2007). Ogive's p-values come\n\
                 from random permutations of its own, and are not repeated here.",
            );
            match suits_package {
                true => scores_by_package(script, statistic.kind, by_catalogue),
                false => scores_by_definition(script, statistic.kind, by_catalogue, as_z),
            }
            script.code("results <- data.frame(set = names(sets), size = lengths(sets), score)");
            script.compare("results")
        })
    }
}

fn scores_by_package(script: &mut Script, kind: Kind, by_catalogue: bool) {
    script.library("GSA");
    script.assign("method", if kind == Kind::Mean { "\"mean\"" } else { "\"maxmean\"" });
    script.assign("basis", if by_catalogue { "\"catalog\"" } else { "\"data\"" });
    script.code(include_str!("templates/gsa.R"));
}

/// GSA takes only t statistics of complete genes, and no further terms.
fn scores_by_definition(script: &mut Script, kind: Kind, by_catalogue: bool, as_z: bool) {
    script.assign("as_normal_deviates", logical(as_z));
    script.assign("basis", if by_catalogue { "unlist(sets)" } else { "rownames(x)" });
    script.code(include_str!("templates/set_scores.R"));
    script.code(match kind {
        Kind::Mean => "score <- sqrt(lengths(sets)) * restandardised(z)",
        Kind::AbsMean => "score <- sqrt(lengths(sets)) * restandardised(abs(z))",
        _ => {
            "up <- restandardised(pmax(z, 0))\n\
             down <- restandardised(pmax(-z, 0))\n\
             score <- ifelse(up >= down, up, -down)"
        }
    });
}

pub fn gsva(data: &Arc<Prepared>, sets: &MatchedSets, rows: Vec<usize>) -> Option<RScript> {
    let (data, sets) = (data.clone(), Sets::of(sets));
    recipe("the pathway scores", move |script| {
        refuse_gaps(&data, "GSVA")?;
        script.values(&data)?;
        script.library("GSVA");
        sets.write_and_narrow(script, &data, &rows);
        script.step(
            "GSVA with a Gaussian kernel. Both sides approximate the kernel, so a few genes change\n\
             places and the scores agree only roughly.",
        );
        script.code(include_str!("templates/gsva.R"));
        script.compare("results")
    })
}

/// `sets` were matched to `ids`, and `on_list` has a mark for each of those.
pub fn over_representation(
    ids: Arc<[String]>,
    sets: &MatchedSets,
    on_list: &[bool],
) -> Option<RScript> {
    let (stand_ins, on_list, sets) = (sets.stand_ins.clone(), on_list.to_vec(), Sets::of(sets));
    recipe("the test of over-representation", move |script| -> Result<()> {
        let rows = || (0..ids.len()).filter(|&row| stand_ins[row] == row);
        let columns = vec![
            Column::text("gene", "", rows().map(|row| &ids[row])),
            Column::text("listed", "", rows().map(|row| if on_list[row] { "yes" } else { "no" })),
        ];
        script.add_table(Table::new("background", "", RowKind::Genes, columns));
        sets.write(script, |member| &ids[member]);
        script.step("The one-sided hypergeometric test, against all genes of the background.");
        script.code(include_str!("templates/over_representation.R"));
        script.compare("results")
    })
}
