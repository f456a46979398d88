//! `lesson-shuffle`: many tests at once, with true labels and with shuffled ones.

use rand::seq::SliceRandom;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    BLUE, ORANGE, alternating, axis, binned, column, normal, results, shown_count, significant,
    simulated,
};
use crate::analysis::parts::references::{BENJAMINI_HOCHBERG, SMYTH};
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic};
use crate::data::NumberStyle::PValue;
use crate::data::{Column, words};
use crate::error::Result;
use crate::figure::{Axis, Color, Figure, Layer, Marks, Plot};
use crate::job::Job;
use crate::stats::differential::Design;
use crate::stats::differential::limma::moderated_tests;
use crate::stats::differential::linear::LinearFit;
use crate::stats::fdr::benjamini_hochberg;

const GENES: usize = 1000;
const BINS: usize = 20;
/// In standard deviations.
const EFFECT: f64 = 1.5;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ShuffleLesson {
    /// # Shuffle the labels
    /// A random half of each group changes sides, so every discovery is false.
    shuffled: bool,

    /// # Genes that truly differ
    /// Of 1,000. The others are pure noise.
    #[schemars(range(min = 0, max = 300))]
    changed: usize,

    /// # Samples in a group
    /// More samples find more of the true differences.
    #[schemars(range(min = 3, max = 30))]
    n: usize,
}

impl Default for ShuffleLesson {
    fn default() -> Self {
        Self { shuffled: false, changed: 100, n: 10 }
    }
}

impl Analysis for ShuffleLesson {
    const ABOUT: About = About {
        id: "lesson-shuffle",
        topic: Topic::Lessons,
        title: "Shuffle the labels",
        question: "How many discoveries does chance make among 1,000 genes?",
        explanation: "Count the true and the false discoveries. Then shuffle the labels, which \
            leaves nothing to find.\n\
            The histogram goes flat, yet dozens of genes keep p < 0.05. Controlling the false \
            discovery rate (FDR) nearly always leaves none.",
    };
    const NEEDS_EXPRESSION: bool = false;

    fn run(&self, _: &Context, job: &Job) -> Result<Output> {
        let mut treated = alternating(self.n);
        let mut values = normal(GENES, treated.len(), "shuffled genes", job);
        for gene in 0..self.changed {
            let raised = values.row_mut(gene).iter_mut().skip(1).step_by(2);
            raised.for_each(|value| *value += [EFFECT, -EFFECT][gene % 2]);
        }
        if self.shuffled {
            // A free shuffle often leaves the labels partly right, and some differences real.
            let mut pairs = Vec::from_iter(0..self.n);
            pairs.shuffle(&mut job.random("labels", 0));
            pairs[..self.n / 2].iter().for_each(|pair| treated.swap(2 * pair, 2 * pair + 1));
        }
        let fit = LinearFit::of_rows(&values, &Design::of_two_groups(&treated), &job.part(0.5))?;
        let tests = moderated_tests(&fit, false, &job.part(0.5))?.tests;
        let p_values: Vec<f64> = tests.iter().map(|test| test.p_value).collect();
        let q_values = benjamini_hochberg(&p_values);

        let real = if self.shuffled { 0 } else { self.changed };
        let [(raw, raw_false), (kept, kept_false)] =
            [&p_values, &q_values].map(|p| (significant(p), significant(&p[real..])));
        let columns = vec![
            Column::text(
                "truth",
                "Differs",
                (0..GENES).map(|g| if g < real { "yes" } else { "no" }),
            ),
            column("p_value", "p-value", PValue, &p_values),
            column("q_value", "q-value", PValue, &q_values),
        ];
        let members = (1..).zip(&treated).filter(|(_, is_treated)| **is_treated);
        let members: Vec<String> = members.map(|(sample, _)| format!("S{sample}")).collect();
        Ok(Output {
            headline: format!(
                "With {} labels, p < 0.05 picks {} ({raw_false} false). A 5% FDR {}.",
                if self.shuffled { "shuffled" } else { "the true" },
                words::counted(raw, "gene"),
                match kept {
                    0 => "picks none".into(),
                    _ => format!("picks {kept} ({kept_false} false)"),
                }
            ),
            summary: vec![
                shown_count("to_find", "There to find", real),
                shown_count("raw_hits", "p < 0.05", raw),
                shown_count("fdr_hits", "5% FDR", kept),
                SummaryValue::new("raw_false", raw_false),
                SummaryValue::new("fdr_false", kept_false),
                SummaryValue::new("treated", members.join(" ")),
            ],
            figures: vec![
                histogram(&p_values, real),
                discoveries([raw - raw_false, kept - kept_false], [raw_false, kept_false]),
            ],
            tables: vec![results("Genes, from G1 on", columns), simulated(values)],
            methods: format!(
                "1,000 independent standard normal genes were simulated in two groups of {}. The \
                 first {} were raised or lowered by {EFFECT} in the even-numbered samples. {} were \
                 compared by the moderated t (Smyth 2004), and p-values were adjusted \
                 as by Benjamini and Hochberg (1995).",
                self.n,
                self.changed,
                match self.shuffled {
                    true => "After a random half of each had changed sides, the groups",
                    false => "The groups",
                }
            ),
            references: vec![BENJAMINI_HOCHBERG, SMYTH],
            ..Output::default()
        })
    }
}

/// The first `real` genes truly differ.
fn histogram(p_values: &[f64], real: usize) -> Figure {
    let by_chance = (GENES - real) as f64 / BINS as f64;
    let layers = [
        binned(p_values, (0.0, 1.0), BINS, Color::Muted).in_legend("All genes"),
        binned(&p_values[..real], (0.0, 1.0), BINS, BLUE).in_legend("Those that truly differ"),
        Layer::new(Marks::HorizontalRule(by_chance), Color::Ink),
    ];
    Figure::new(
        "p-values",
        "The p-values of all genes",
        "Genes with no difference spread evenly, at about the dashed line.",
        Plot::new(axis("p-value", 0.0, 1.0), genes_axis(significant(p_values)), layers),
    )
}

/// Each count is for the raw and then the adjusted p-values.
fn discoveries(right: [usize; 2], wrong: [usize; 2]) -> Figure {
    let bars = |counts: [usize; 2], color, entry: &str| {
        let length = counts.map(|count| count as f64).into();
        Layer::new(Marks::Bars { at: vec![0.0, 1.0], length }, color).in_legend(entry)
    };
    let layers = [bars(right, BLUE, "True discoveries"), bars(wrong, ORANGE, "False discoveries")];
    let x = Axis::categories("", ["p < 0.05", "5% FDR"]);
    Figure::new(
        "discoveries",
        "True and false discoveries",
        "The FDR rule of Benjamini and Hochberg gives up some true discoveries to be rid of most \
         false ones.",
        Plot::new(x, genes_axis(right[0] + wrong[0]), layers),
    )
}

/// Shuffling leaves it as it is, so that the peak is seen to fall.
fn genes_axis(tallest: usize) -> Axis {
    axis("Genes", 0.0, (1.1 * tallest as f64).max(175.0))
}
