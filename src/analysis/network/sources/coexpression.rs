//! A network of the genes that rise and fall together.

use super::{MOST_LINKS, Network, find_all, rows_of};
use crate::analysis::network::{Correlation, GeneNetwork};
use crate::analysis::parts::annotation::pick;
use crate::data::{Expression, Notice, words};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::library::Finder;
use crate::stats::network::{Coexpression, FDR};
use crate::stats::spread::{Spread, most_variable};

const USUAL_CORRELATION: f64 = 0.5;
const FEWEST_SAMPLES: usize = 4;
const FEWEST_TO_RANK: usize = 12;

impl GeneNetwork {
    pub(super) fn coexpression(
        &self,
        expression: &Expression,
        genes: &[String],
        job: &Job,
    ) -> Result<Network> {
        let (values, samples) = (&expression.values, expression.samples.len());
        let least = self.min_score.unwrap_or(USUAL_CORRELATION);
        if samples < FEWEST_SAMPLES {
            refuse!(
                "Co-expression needs at least {FEWEST_SAMPLES} samples. Choose an edge file instead."
            );
        }
        if least > 1.0 {
            refuse!("No correlation is above 1, so the weakest link cannot be {least}. Lower it.");
        }
        let spreads = job.part(0.05).map(values.rows(), Vec::new, |present, row| {
            let spread = Spread::of(values.row(row), present);
            let is_usable =
                3 * present.len() >= 2 * samples && spread.standard_deviation.is_finite();
            if is_usable { spread } else { Spread::default() }
        })?;
        let mut notices = Vec::new();
        let mut rows = most_variable(&spreads, Some(self.top));
        if !genes.is_empty() {
            let finder = Finder::new(&expression.genes);
            rows = find_all(genes, "the expression data", &mut notices, &|gene| {
                rows_of(&finder, gene)
            })?;
            let unusable: Vec<usize> = rows.extract_if(.., |row| !spreads[*row].varies()).collect();
            if !unusable.is_empty() {
                let text = format!(
                    "Left out for being constant, or missing in over a third of the samples: {}.",
                    words::counted(unusable.len(), "gene")
                );
                notices.push(Notice::info(text).listing(pick(&expression.genes, &unusable)));
            }
        }
        if rows.len() < 2 {
            refuse!(
                "Co-expression needs at least two genes that vary and have values in two thirds of \
                 the samples. Name more genes, or choose an edge file."
            );
        }

        let by_rank = match self.correlation {
            Correlation::Auto => samples >= FEWEST_TO_RANK,
            choice => choice == Correlation::Spearman,
        };
        let rule = Coexpression { by_rank, least, negative: self.negative, most_links: MOST_LINKS };
        let (links, cut) = rule.links(values.select_rows(&rows)?, &job.part(0.95))?;
        if links.is_empty() {
            notices.push(Notice::info(format!(
                "No correlation of {least} or more stands out from chance in {samples} samples. \
                 Try a lower weakest link, other genes or an edge file."
            )));
        } else if cut > least + 0.05 && links.len() < MOST_LINKS {
            notices.push(Notice::info(format!(
                "The weakest link has a correlation of {}: no weaker one stands out from chance in \
                 {samples} samples.",
                words::number(cut)
            )));
        }
        let score = if by_rank { "Spearman correlation" } else { "Pearson correlation" };
        let methods = format!(
            "Among the {} {} genes, two were linked if the {}{score} of their log2 expression in \
             {} samples was at least {least} and passed a false discovery rate of {}, judged by \
             permuting each gene's values independently.",
            words::count(rows.len()),
            if genes.is_empty() { "most variable" } else { "listed" },
            if self.negative { "absolute " } else { "" },
            words::count(samples),
            words::percent(FDR)
        );
        let (names, linked_by) = (pick(&expression.genes, &rows), "by co-expression".into());
        Ok(Network {
            names,
            listed: rows.len(),
            noun: "gene",
            links,
            score: Some(score),
            linked_by,
            methods,
            notices,
        })
    }
}
