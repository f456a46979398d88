//! From one test of each set to the table, figures and words that all such tests share.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::detail::{Heat, RankedGenes, SetDetails};
use super::measures::Measure;
use super::study::Study;
use crate::analysis::parts::annotation::pick;
use crate::analysis::parts::model::Question;
use crate::analysis::parts::p_values::{
    fdr_in_words, p_value_column, p_value_histogram, q_value_column,
};
use crate::analysis::parts::references::BENJAMINI_HOCHBERG;
use crate::analysis::parts::sets::{MatchedSets, SetGroups, SetResults, short_name};
use crate::analysis::{Output, SummaryValue};
use crate::data::words::{count, counted};
use crate::data::{Column, NumberStyle, RowKind, Table};
use crate::error::Result;
use crate::job::Job;
use crate::stats::fdr::benjamini_hochberg;
use crate::stats::gene_set::Catalogue;

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Threshold {
    /// # False discovery rate
    /// Sets with a q-value up to this are called significant.
    #[schemars(range(min = 0.000_001, max = 0.5), extend("advanced" = true))]
    pub fdr: f64,
}

impl Default for Threshold {
    fn default() -> Self {
        Self { fdr: 0.05 }
    }
}

impl Threshold {
    pub fn in_words(self) -> String {
        fdr_in_words(self.fdr)
    }

    pub fn methods(self) -> String {
        format!(
            "P-values were adjusted by the method of Benjamini and Hochberg (1995), and sets were \
             called at {}.",
            self.in_words()
        )
    }
}

/// What a test gives back. Its vectors have one entry for each set.
pub struct Findings {
    /// The first is the score.
    pub measures: Vec<Measure>,
    /// Which of the measures can be compared between sets, and so orders and plots them.
    pub plotted: usize,
    pub p_values: Vec<f64>,
    /// `None` throughout for a statistic without a direction.
    pub is_up: Vec<Option<bool>>,
    pub ranked: RankedGenes,
    /// The test's own summary, notices, methods and references.
    pub words: Output,
}

/// What the directions are called.
pub struct Wording {
    /// Follows "for".
    pub subject: String,
    /// The labels of the sets that go down and up.
    pub ways: [String; 2],
    /// Each follows a number, first of the sets that go up and then of those that go down.
    pub counted: [String; 2],
}

impl Wording {
    pub fn of(study: &Study) -> Self {
        let model = &study.model;
        let counted = match &model.question {
            &Question::Difference { reference, compared } => {
                let [first, second] = [compared, reference].map(|level| model.group_name(level));
                ["higher".into(), format!("lower in {first} than in {second}")]
            }
            Question::Trend { .. } => ["rising".into(), format!("falling with {}", model.column)],
            _ => ["positive".into(), format!("negative for {}", study.subject())],
        };
        Self { subject: study.subject(), ways: model.directions(), counted }
    }
}

/// All that is shown beside a test's findings.
pub struct Presentation {
    pub sets: MatchedSets,
    pub catalogue: Catalogue,
    pub threshold: Threshold,
    pub wording: Wording,
    pub heat: Option<Heat>,
}

impl Presentation {
    pub fn output(self, findings: Findings, job: &Job) -> Result<Output> {
        let Self { mut sets, catalogue, threshold, wording, heat } = self;
        let Findings { measures, plotted, p_values, is_up, ranked, words: mut output } = findings;
        let (q_values, plotted) = (benjamini_hochberg(&p_values), &measures[plotted]);
        let results = SetResults {
            sets: &sets,
            scores: &plotted.values,
            p_values: &p_values,
            q_values: &q_values,
        };
        let (order, groups) = (results.order(), results.groups(threshold.fdr));
        let call = |set: usize| {
            (q_values[set] <= threshold.fdr).then_some(usize::from(is_up[set] != Some(false)))
        };
        let [down, up] = [0, 1].map(|way| order.iter().filter(|&&s| call(s) == Some(way)).count());
        let has_direction = is_up[0].is_some();

        let edges = job.map(order.len(), Vec::new, |positions, row| {
            let set = order[row];
            let edge = ranked.leading_edge(catalogue.members(set), is_up[set], positions);
            let names: Vec<&str> = edge.iter().map(|&gene| sets.labels[gene].as_str()).collect();
            (edge.len() as f64, names.join(", "))
        })?;
        let decimals = |Measure { name, label, help, values }: &Measure| {
            Column::numbers(name, label, NumberStyle::Decimal, pick(values, &order)).with_help(help)
        };
        let mut columns = sets.leading_columns(&order);
        columns.push(decimals(&measures[0]));
        columns.push(p_value_column(pick(&p_values, &order)));
        columns.push(q_value_column(pick(&q_values, &order)));
        columns.extend(has_direction.then(|| {
            Column::category("change", "Change", &wording.ways, order.iter().map(|&set| call(set)))
                .with_help(&format!("Given for sets that pass {}.", threshold.in_words()))
        }));
        columns.extend(measures[1..].iter().map(decimals));
        columns.push(groups.column(&sets, &order));
        columns.extend(edge_columns(edges));
        columns.extend(sets.description_column(&order));
        output.tables.push(Table::new("results", "Gene sets", RowKind::Sets, columns));
        output.tables.extend(groups.table(&results));
        output.figures.extend(results.dot_plot(plotted.label));

        let (tested, level) = (counted(order.len(), "gene set"), threshold.in_words());
        let (subject, [rising, falling]) = (&wording.subject, &wording.counted);
        output.headline = match up + down {
            0 => format!(
                "Nothing survives correction: of {tested}, none passes {level} for {subject}."
            ),
            called => format!(
                "{} of {tested} {} {level}{}. The strongest is {}.",
                count(called),
                if called == 1 { "passes" } else { "pass" },
                match has_direction {
                    true => format!(": {} {rising} and {} {falling}", count(up), count(down)),
                    false => format!(" for {subject}"),
                },
                short_name(&sets.names[order[0]])
            ),
        };
        let mut summary = vec![SummaryValue::new("significant", up + down)];
        if has_direction {
            summary.push(SummaryValue::new("up", up).shown_as(&wording.ways[1], count(up)));
            summary.push(SummaryValue::new("down", down).shown_as(&wording.ways[0], count(down)));
        }
        output.summary.splice(0..0, summary);
        output.summary.append(&mut sets.summary);
        output.notices.append(&mut sets.notices);
        output.methods =
            [&sets.methods, &output.methods, &threshold.methods(), SetGroups::METHOD].join(" ");
        output.references.extend(sets.references.iter().chain([&BENJAMINI_HOCHBERG]));

        let histogram = p_value_histogram(&p_values, "Sets");
        let ways = wording.ways;
        let details = SetDetails { sets, catalogue, ranked, is_up, p_values, q_values, ways, heat };
        output.figures.extend([details.running_sum(order[0]), histogram]);
        output.details = Some(Box::new(move |name, job| details.of(name, job)));
        Ok(output)
    }
}

/// `edges` has the size and the genes of each.
fn edge_columns(edges: Vec<(f64, String)>) -> [Column; 2] {
    let (sizes, genes): (Vec<f64>, Vec<String>) = edges.into_iter().unzip();
    [
        Column::numbers("leading_edge_size", "Leading edge", NumberStyle::Integer, sizes).with_help(
            "How many of the set's genes come before the peak of its running sum. They carry the \
             result.",
        ),
        Column::text("leading_edge", "Leading genes", genes)
            .with_help("The genes of the leading edge, the strongest first."),
    ]
}
