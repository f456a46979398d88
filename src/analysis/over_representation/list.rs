//! `over-representation`: the sets that a list of genes holds more of than chance would give it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::background::{self, Origin};
use super::detail;
use super::overlap::{self, Group, Overlap, SMALLEST_SET, USUAL_FDR};
use crate::analysis::parts::p_values::{p_value_column, q_value_column};
use crate::analysis::parts::sets::{SetGroups, SetOptions, SetResults, short_name};
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic, r_script};
use crate::data::option::GeneId;
use crate::data::words::{count, counted, number, percent};
use crate::data::{Column, Notice, RowKind, Table};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::stats::fdr::benjamini_hochberg;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct OverRepresentation {
    /// # Genes
    /// The list to look at, as symbols, aliases, Entrez ids or Ensembl ids.
    #[schemars(extend("needed" = true, "in_example" = ["AURKA", "BUB1", "CCNB1", "CDC20", "MKI67", "TOP2A"]))]
    genes: Vec<GeneId>,

    #[serde(flatten)]
    sets: SetOptions,

    /// # Background
    /// All the genes that could have got onto the list. Left empty, they are those of the loaded
    /// matrix or ranking, or else all genes in the sets.
    #[schemars(extend("advanced" = true))]
    background: Vec<GeneId>,

    /// # False discovery rate
    /// Sets with a q-value up to this are called over-represented.
    #[schemars(range(min = 0.0, max = 1.0), extend("advanced" = true))]
    fdr: f64,
}

impl Default for OverRepresentation {
    fn default() -> Self {
        let sets = SetOptions::default();
        Self { genes: Vec::new(), sets, background: Vec::new(), fdr: USUAL_FDR }
    }
}

impl Analysis for OverRepresentation {
    const ABOUT: About = About {
        id: "over-representation",
        topic: Topic::GeneSets,
        title: "Over-representation",
        question: "Which pathways are unusually common in my list of genes?",
        explanation: "Counts how many genes of each set are on your list, and compares that with \
            a list of the same length drawn at random from the genes that were tested. It takes \
            genes as independent, which genes of one pathway are not, so the p-values are \
            optimistic: use them to rank the sets. Look at higher and lower genes separately.",
    };
    const NEEDS_EXPRESSION: bool = false;

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let names = background::distinct(&self.genes);
        if names.is_empty() {
            refuse!("The list of genes is empty. Name at least one gene.");
        }
        let (origin, ids) = background::choose(&self.background, &names, &self.sets, context, job)?;
        let sets = self.sets.matched_from(SMALLEST_SET, context, &ids, job)?;
        let mut notices = Vec::new();
        let list = background::rows_of(&names, (origin, &ids), &sets, &mut notices)?;
        let list = Group::new(list, &sets);
        let against = format!("the {} {}", counted(list.background, "gene"), origin.words());
        if list.size == list.background {
            refuse!(
                "The list holds all of {against}, which leaves none to compare it with. Use a \
                 shorter list, or all the genes that were tested as the background."
            );
        }
        notices.insert(0, background_notice(origin, &against));
        // Every gene of a collection is found in that collection, which is not worth saying.
        let is_own_background = origin == Origin::Collection;
        notices.extend(
            sets.notices.iter().filter(|n| !is_own_background || !n.items.is_empty()).cloned(),
        );

        let overlaps = list.test(&sets, job)?;
        let p_values: Vec<f64> = overlaps.iter().map(|overlap| overlap.p_value).collect();
        let q_values = benjamini_hochberg(&p_values);
        let scores: Vec<f64> = overlaps.iter().map(Overlap::fold).collect();
        let results =
            SetResults { sets: &sets, scores: &scores, p_values: &p_values, q_values: &q_values };
        let groups = results.groups(self.fdr);
        let significant = q_values.iter().filter(|&&q_value| q_value <= self.fdr).count();

        let mut summary = vec![
            SummaryValue::new("significant", significant)
                .shown_as("Over-represented", count(significant)),
            SummaryValue::new("genes", list.size).shown_as("Genes of the list", count(list.size)),
            SummaryValue::new("background", list.background)
                .shown_as("Background", count(list.background)),
            SummaryValue::new("background_from", origin.name()),
        ];
        let is_telling = |value: &&SummaryValue| !is_own_background || value.name != "coverage";
        summary.extend(sets.summary.iter().filter(is_telling).cloned());
        let counts: Vec<f64> = overlaps.iter().map(|overlap| overlap.count as f64).collect();
        let dot_plot = results.dot_plot_sized("Fold enrichment", &counts, "Genes of the list");
        let main = table(&results, &overlaps, &list, &groups);
        Ok(Output {
            headline: self.headline(&results, &overlaps, &list, significant),
            summary,
            tables: [main].into_iter().chain(groups.table(&results)).collect(),
            figures: dot_plot.into_iter().collect(),
            notices,
            methods: format!(
                "{} A list of {} was tested for over-representation of each set by the one-sided \
                 hypergeometric test, against {against}. P-values were adjusted by the \
                 Benjamini-Hochberg method. {}",
                sets.methods,
                counted(list.size, "gene"),
                SetGroups::METHOD
            ),
            references: sets.references.clone(),
            r_script: r_script::gene_sets::over_representation(ids.clone(), &sets, &list.holds),
            details: Some(Box::new(move |name, _| {
                let set = sets.find(name)?;
                Ok(detail::of_list(&ids, &sets, set, &list, overlaps[set], q_values[set]))
            })),
            ..Output::default()
        })
    }
}

impl OverRepresentation {
    fn headline(
        &self,
        results: &SetResults,
        overlaps: &[Overlap],
        list: &Group,
        significant: usize,
    ) -> String {
        let (sets, top) = (results.sets, results.order()[0]);
        let tested = counted(sets.names.len(), "set");
        let (genes, fdr) = (counted(list.size, "gene"), percent(self.fdr));
        let of = format!("{tested} in {}", sets.collection);
        if significant == 0 {
            return format!(
                "None of {of} is over-represented in the list of {genes} at {fdr} FDR."
            );
        }
        format!(
            "{} of {of} {} over-represented in the list of {genes} at {fdr} FDR, led by {} ({} \
             where {} would be expected).",
            count(significant),
            if significant == 1 { "is" } else { "are" },
            short_name(&sets.names[top]),
            counted(overlaps[top].count, "gene"),
            number(overlaps[top].expected)
        )
    }
}

fn background_notice(origin: Origin, against: &str) -> Notice {
    let text = format!("The background is {against}.");
    match origin {
        Origin::Collection => Notice::warning(format!(
            "{text} Sets that are merely active in your tissue can then look over-represented. \
             Load the expression matrix, or give all the genes that were tested as the background."
        )),
        _ => Notice::info(text),
    }
}

fn table(results: &SetResults, overlaps: &[Overlap], list: &Group, groups: &SetGroups) -> Table {
    let (sets, order) = (results.sets, results.order());
    let overlaps: Vec<Overlap> = order.iter().map(|&set| overlaps[set]).collect();
    let mut columns = sets.leading_columns(&order);
    columns.extend(overlap::columns(&overlaps, "the list"));
    columns.extend([
        p_value_column(order.iter().map(|&set| results.p_values[set])),
        q_value_column(order.iter().map(|&set| results.q_values[set])),
        Column::text(
            "genes",
            "Genes of the list",
            order.iter().map(|&set| list.listing(sets, set)),
        ),
        groups.column(sets, &order),
    ]);
    columns.extend(sets.description_column(&order));
    Table::new("results", "Sets", RowKind::Sets, columns)
}
