//! Showing tested sets: the dot plot, and groups of sets that share their genes.

use super::MatchedSets;
use crate::analysis::parts::p_values::q_value_column;
use crate::data::{Column, NumberStyle, RowKind, Table};
use crate::figure::{Axis, Color, Figure, Layer, Link, Marks, Plot, Ramp};
use crate::math::order::arrange;
use crate::stats::gene_set::similar;

const PLOTTED: usize = 20;
const PREFIXES: [&str; 6] = ["HALLMARK_", "REACTOME_", "WP_", "GOBP_", "GOCC_", "GOMF_"];

/// One value for each of `sets`, in its order.
pub struct SetResults<'a> {
    pub sets: &'a MatchedSets,
    /// Signed where a set can go either way.
    pub scores: &'a [f64],
    pub p_values: &'a [f64],
    pub q_values: &'a [f64],
}

/// Significant sets, each with the strongest set that it largely shares its genes with.
pub struct SetGroups {
    /// For each set, the set that leads its group, which may be itself. `None` if not significant.
    pub leaders: Vec<Option<usize>>,
    /// The sets of each group, with the strongest group and set first.
    pub groups: Vec<Vec<usize>>,
}

impl SetResults<'_> {
    /// From the smallest p-value up, then by the size of the score. Sets without one come last.
    pub fn order(&self) -> Vec<usize> {
        let p_value = |set: usize| self.p_values[set].min(f64::INFINITY);
        let strength = |set: usize| self.scores[set].abs().max(0.0);
        let mut order: Vec<usize> = (0..self.p_values.len()).collect();
        arrange(&mut order, &|a, b| {
            p_value(a).total_cmp(&p_value(b)).then(strength(b).total_cmp(&strength(a)))
        });
        order
    }

    /// The strongest sets by their score, with dots as large as the sets.
    pub fn dot_plot(&self, score_label: &str) -> Option<Figure> {
        let sizes: Vec<f64> = self.sets.members.iter().map(|rows| rows.len() as f64).collect();
        self.dot_plot_sized(score_label, &sizes, "Genes")
    }

    /// `None` if no set has a score and a size.
    pub fn dot_plot_sized(
        &self,
        score_label: &str,
        sizes: &[f64],
        size_label: &str,
    ) -> Option<Figure> {
        let mut top = self.order();
        top.retain(|&set| !self.scores[set].is_nan() && !self.q_values[set].is_nan());
        top.retain(|&set| sizes[set] > 0.0);
        top.truncate(PLOTTED);
        arrange(&mut top, &|a, b| self.scores[b].total_cmp(&self.scores[a]));
        let (highest, lowest) = (self.scores[*top.first()?], self.scores[*top.last()?]);
        let of = |values: &[f64]| top.iter().map(|&set| values[set]).collect::<Vec<f64>>();
        let names = || top.iter().map(|&set| &self.sets.names[set]);

        let y = (0..top.len()).map(|position| position as f64).collect();
        let (x, size) = (of(self.scores), of(sizes));
        let dots = Marks::Bubbles { x, y, size, size_label: size_label.into() };
        let zero = (lowest < 0.0 && highest > 0.0).then_some(Marks::VerticalRule(0.0));
        let layers = (zero.map(|rule| Layer::new(rule, Color::Muted)).into_iter())
            .chain([evidence_layer(dots, of(self.q_values)).labelled(names(), Link::Gene)]);
        let y = Axis::categories("", names().map(|name| short_name(name)));
        Some(Figure::new(
            "top-sets",
            &format!("Top sets: {}", self.sets.collection),
            "The sets with the smallest p-values, whether significant or not. A dot's area shows \
             a number of genes and its colour the evidence: above 1.3 is significant at 5% FDR.",
            Plot::new(Axis::linear(score_label), y, layers),
        ))
    }

    /// Groups the sets with a q-value of at most `fdr` whose scores have the same sign.
    pub fn groups(&self, fdr: f64) -> SetGroups {
        let MatchedSets { members, stand_ins, .. } = self.sets;
        let mut significant = self.order();
        significant.retain(|&set| self.q_values[set] <= fdr);
        let groups = similar::groups(members, stand_ins.len(), self.scores, &significant);
        let mut leaders = vec![None; members.len()];
        for group in &groups {
            group.iter().for_each(|&set| leaders[set] = Some(group[0]));
        }
        SetGroups { leaders, groups }
    }
}

impl SetGroups {
    /// A sentence for the methods.
    pub const METHOD: &str = "Significant sets were grouped under the strongest set with which \
        they shared most genes (mean of the Jaccard and overlap coefficients at least 0.375).";

    /// The column `group` of the main table, for the sets in `order`.
    pub fn column(&self, sets: &MatchedSets, order: &[usize]) -> Column {
        let leader = |&set: &usize| self.leaders[set].map_or("", |leader| &sets.names[leader]);
        Column::text("group", "Group", order.iter().map(leader)).with_help(
            "The strongest significant set that shares most of its genes with this one. Sets in \
             one group are largely the same finding.",
        )
    }

    /// The table `groups`; `None` if no two sets are alike.
    pub fn table(&self, results: &SetResults) -> Option<Table> {
        let SetResults { sets, scores, q_values, .. } = results;
        let leaders = || self.groups.iter().map(|group| group[0]);
        let genes = similar::distinct_genes(&sets.members, sets.stand_ins.len(), &self.groups);
        let others = |group: &Vec<usize>| {
            group[1..].iter().map(|&set| sets.names[set].as_str()).collect::<Vec<_>>().join(", ")
        };
        let counts = self.groups.iter().map(|group| group.len() as f64);
        let columns = vec![
            Column::text("set", "Strongest set", leaders().map(|set| &sets.names[set])),
            Column::numbers("sets", "Sets", NumberStyle::Integer, counts),
            Column::numbers("genes", "Genes", NumberStyle::Integer, genes)
                .with_help("The genes of your data that are in any set of the group."),
            Column::numbers("score", "Score", NumberStyle::Decimal, leaders().map(|s| scores[s])),
            q_value_column(leaders().map(|set| q_values[set])),
            Column::text("other_sets", "Other sets", self.groups.iter().map(others)),
        ];
        let has_alike = self.groups.iter().any(|group| group.len() > 1);
        has_alike.then(|| Table::new("groups", "Groups of similar sets", RowKind::Sets, columns))
    }
}

/// `marks`, each in the colour of its q-value.
pub fn evidence_layer(marks: Marks, q_values: Vec<f64>) -> Layer {
    let evidence = |q_value: f64| 0.0 - q_value.max(f64::MIN_POSITIVE).log10();
    let values = q_values.into_iter().map(evidence).collect();
    Layer::new(marks, Color::ByValue { values, ramp: Ramp::Sequential }).in_legend("−log₁₀ q")
}

/// For an axis or a sentence: `HALLMARK_P53_PATHWAY` as "P53 PATHWAY". Other names stay as they are.
pub fn short_name(name: &str) -> String {
    let rest = PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix));
    rest.map_or(name.into(), |rest| rest.replace('_', " "))
}
