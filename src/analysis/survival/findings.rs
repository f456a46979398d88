//! What a screen of all genes found, whichever test it used.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::text::{self, LEVEL};
use crate::analysis::SummaryValue;
use crate::analysis::parts::annotation::pick;
use crate::analysis::parts::p_values::{by_significance, p_value_column, q_value_column};
use crate::analysis::parts::volcano::Volcano;
use crate::data::{Column, Notice, words};
use crate::figure::{Axis, Plot};
use crate::stats::fdr::benjamini_hochberg;

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Threshold {
    /// # False discovery rate
    /// Genes with a q-value up to this are called prognostic.
    #[schemars(range(min = 0.000_001, max = 0.5), extend("advanced" = true))]
    fdr: f64,
}

impl Default for Threshold {
    fn default() -> Self {
        Self { fdr: 0.05 }
    }
}

/// The vectors are in the order of the genes, with NaN for those that have no test.
pub struct Findings {
    pub p_values: Vec<f64>,
    pub q_values: Vec<f64>,
    /// The log2 hazard ratios.
    pub effects: Vec<f64>,
    fdr: f64,
}

impl Findings {
    pub fn new((p_values, effects): (Vec<f64>, Vec<f64>), threshold: Threshold) -> Self {
        Self { q_values: benjamini_hochberg(&p_values), p_values, effects, fdr: threshold.fdr }
    }

    /// The genes from the strongest evidence down.
    pub fn order(&self) -> Vec<usize> {
        by_significance(&self.p_values)
    }

    pub fn is_called(&self, gene: usize) -> bool {
        self.q_values[gene] <= self.fdr
    }

    /// Whether the gene would pass as a single test.
    pub fn is_nominal(&self, gene: usize) -> bool {
        self.p_values[gene] < LEVEL
    }

    pub fn count(&self, passes: impl Fn(&Self, usize) -> bool) -> usize {
        (0..self.p_values.len()).filter(|&gene| passes(self, gene)).count()
    }

    pub fn tested(&self) -> usize {
        self.p_values.iter().filter(|p_value| !p_value.is_nan()).count()
    }

    /// "5% FDR".
    pub fn level(&self) -> String {
        format!("{}% FDR", (self.fdr * 1e8).round() / 1e6)
    }

    /// `link` follows "linked to", and `higher` names the patients whom a hazard ratio describes.
    pub fn headline(&self, link: &str, higher: &str) -> String {
        let (called, tested) = (self.count(Self::is_called), self.tested());
        let (genes, level) = (words::counted(tested, "gene"), self.level());
        if tested == 0 {
            return "No gene could be tested.".into();
        }
        if called == 0 {
            return format!(
                "Nothing survives correction: of {genes}, none is linked to {link} at {level}. \
                 There are {} with p < {LEVEL}, where chance alone gives about {}.",
                words::count(self.count(Self::is_nominal)),
                words::count((LEVEL * tested as f64).round() as usize)
            );
        }
        let worse = self.count(|all, gene| all.is_called(gene) && all.effects[gene] > 0.0);
        let fate = match (worse, called - worse) {
            (_, 0) => "worse".into(),
            (0, _) => "better".into(),
            (worse, better) => {
                format!("worse for {} and better for {}", words::count(worse), words::count(better))
            }
        };
        format!(
            "{} of {genes} {} linked to {link} at {level}: patients with {higher} fare {fate}.",
            words::count(called),
            if called == 1 { "is" } else { "are" },
        )
    }

    /// The sentence that puts one gene's p-value among all.
    pub fn verdict(&self, gene: usize) -> String {
        format!(
            "With {} tested, it {} correction at {} (q = {}).",
            words::counted(self.tested(), "gene"),
            if self.is_called(gene) { "survives" } else { "does not survive" },
            self.level(),
            text::p_number(self.q_values[gene])
        )
    }

    pub fn summary(&self) -> Vec<SummaryValue> {
        let (tested, called) = (self.tested(), self.count(Self::is_called));
        vec![
            SummaryValue::new("genes", tested).shown_as("Genes tested", words::count(tested)),
            SummaryValue::new("significant", called)
                .shown_as(&format!("At {}", self.level()), words::count(called)),
            SummaryValue::new("nominal", self.count(Self::is_nominal)),
        ]
    }

    /// The p-value, the q-value and the call of the genes in `order`.
    pub fn columns(&self, order: &[usize]) -> [Column; 3] {
        let call = |&gene: &usize| self.is_called(gene).then(|| (self.effects[gene] > 0.0).into());
        [
            p_value_column(pick(&self.p_values, order)),
            q_value_column(pick(&self.q_values, order)),
            Column::category("prognosis", "Prognosis", ["better", "worse"], order.iter().map(call))
                .with_help(
                    "For genes that survive correction: worse if the hazard ratio exceeds 1.",
                ),
        ]
    }

    pub fn volcano(&self, genes: &[String], axis: &str) -> Plot {
        let Self { p_values, q_values, effects, fdr } = self;
        let (effect_axis, directions) = (Axis::linear(axis), ["Better survival", "Worse survival"]);
        Volcano { genes, effects, p_values, q_values, fdr: *fdr, effect_axis, directions }.plot()
    }

    pub fn methods(&self) -> String {
        format!(
            "P-values of {} were adjusted as by Benjamini and Hochberg (1995), and genes were \
             called at {}.",
            words::counted(self.tested(), "gene"),
            self.level()
        )
    }
}

/// One notice for each distinct note, listing its genes. `notes` are in the order of `genes`.
pub fn notices_of(genes: &[String], notes: &[&str]) -> Vec<Notice> {
    let mut distinct: Vec<&str> = notes.iter().copied().filter(|note| !note.is_empty()).collect();
    distinct.sort_unstable();
    distinct.dedup();
    let notice = |note: &str| {
        let ids: Vec<&String> =
            genes.iter().zip(notes).filter(|(_, own)| **own == note).map(|(id, _)| id).collect();
        Notice::info(format!("For {}, {note}.", words::counted(ids.len(), "gene"))).listing(ids)
    };
    distinct.into_iter().map(notice).collect()
}
