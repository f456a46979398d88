//! `lesson-sets`: two ways to permute, on gene sets that are correlated but do not differ.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    BLUE, ORANGE, alternating, axis, binned, column, normal, results, shown_count, significant,
    simulated,
};
use crate::analysis::{About, Analysis, Context, Output, Topic};
use crate::data::NumberStyle::PValue;
use crate::error::Result;
use crate::figure::{Color, Figure, Layer, Marks, Plot};
use crate::job::Job;
use crate::stats::differential::Design;
use crate::stats::gene_set::permutation::Permuter;
use crate::stats::gene_set::walk::Ranking;
use crate::stats::gene_set::{
    Arrangements, Catalogue, GeneScore, Kind, Residuals, Statistic, preranked,
};

const SETS: usize = 100;
const GROUP_SIZE: usize = 10;
const PERMUTATIONS: usize = 399;
const BINS: usize = 20;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SetsLesson {
    /// # Correlation within a set
    /// Between any two genes of one set.
    #[schemars(range(min = 0, max = 0.5))]
    correlation: f64,

    /// # Genes in a set
    /// In a larger set, the same correlation does more harm.
    #[schemars(range(min = 5, max = 50))]
    size: usize,
}

impl Default for SetsLesson {
    fn default() -> Self {
        Self { correlation: 0.0, size: 20 }
    }
}

impl Analysis for SetsLesson {
    const ABOUT: About = About {
        id: "lesson-sets",
        topic: Topic::Lessons,
        title: "Genes or samples",
        question: "Should a gene-set test permute genes or samples?",
        explanation: "None of these 100 gene sets differs between the groups. Raise the \
            correlation of the genes within each set, as in a real pathway.\n\
            Permuting genes treats them as independent witnesses, and false alarms pile up. \
            Permuting samples keeps the correlation, and stays near 5%.",
    };
    const NEEDS_EXPRESSION: bool = false;

    fn run(&self, _: &Context, job: &Job) -> Result<Output> {
        let treated = alternating(GROUP_SIZE);
        let genes = Vec::from_iter(0..SETS * self.size);
        let mut values = normal(genes.len(), treated.len(), "genes of sets", job);
        let factors = normal(SETS, treated.len(), "factors of sets", job);
        let (shared, own) = (self.correlation.sqrt(), (1.0 - self.correlation).sqrt());
        for &gene in &genes {
            for (value, factor) in values.row_mut(gene).iter_mut().zip(factors.row(gene % SETS)) {
                *value = own * *value + shared * factor;
            }
        }
        // Dealt out in turn, so that a larger set keeps the genes of a smaller one.
        let members: Vec<usize> =
            (0..SETS).flat_map(|set| (set..genes.len()).step_by(SETS)).collect();
        let catalogue = Catalogue::new(genes.len(), members.chunks(self.size));

        let design = Design::of_two_groups(&treated);
        let arrangements = Arrangements::of(&design).expect("two groups have no other terms");
        let residuals = Residuals::new(&values, &genes, &design, &job.part(0.0))?;
        let permuter = Permuter::new(&residuals, &catalogue, &arrangements, GeneScore::T, false);
        let statistic = [Statistic::new(Kind::Gsea, 1.0)];
        let permuted = permuter.test(&statistic, PERMUTATIONS, false, &job.part(0.5))?;
        let by_samples: Vec<f64> = permuted.tests[0].iter().map(|test| test.p_value).collect();
        let ranking = Ranking::new(&permuted.gene_scores, true, 1.0);
        let ranked = preranked::test(&ranking, &catalogue, PERMUTATIONS, &job.part(0.5))?;
        let by_genes: Vec<f64> = ranked.iter().map(|test| test.p_value).collect();

        let (of_genes, of_samples) = (significant(&by_genes), significant(&by_samples));
        let tallest = (1.1 * of_genes as f64).max(50.0);
        let columns = vec![
            column("genes_p_value", "p, permuting genes", PValue, &by_genes),
            column("samples_p_value", "p, permuting samples", PValue, &by_samples),
        ];
        Ok(Output {
            headline: format!(
                "Permuting genes calls {of_genes} of {SETS} unchanged sets significant. Permuting \
                 samples calls {of_samples}."
            ),
            summary: vec![
                shown_count("by_genes", "False alarms, permuting genes", of_genes),
                shown_count("by_samples", "Permuting samples", of_samples),
                shown_count("expected", "An honest test, on average", SETS / BINS),
            ],
            figures: vec![
                histogram("genes", &by_genes, tallest, ORANGE),
                histogram("samples", &by_samples, tallest, BLUE),
            ],
            tables: vec![results("Gene sets", columns), simulated(values)],
            methods: format!(
                "{SETS} sets of {} standard normal genes were simulated in two groups of \
                 {GROUP_SIZE} (odd and even samples), with no difference between them and a \
                 correlation of {} within each set. The first set holds G1, G101, G201 and so on. \
                 Each set's weighted GSEA score of the genes' t was tested against {PERMUTATIONS} \
                 random sets of genes, and against {PERMUTATIONS} permutations of the samples.",
                self.size, self.correlation
            ),
            ..Output::default()
        })
    }
}

fn histogram(permuted: &str, p_values: &[f64], tallest: f64, color: Color) -> Figure {
    let honest = Layer::new(Marks::HorizontalRule((SETS / BINS) as f64), Color::Ink);
    let layers = [binned(p_values, (0.0, 1.0), BINS, color), honest];
    Figure::new(
        permuted,
        &format!("Permuting {permuted}"),
        "An honest test gives bars near the dashed line. The first bar holds the false alarms.",
        Plot::new(axis("p-value", 0.0, 1.0), axis("Gene sets", 0.0, tallest), layers),
    )
}
