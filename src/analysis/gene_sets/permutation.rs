//! Sets tested by permuting samples.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::detail::RankedGenes;
use super::references::{ARREOLA, EFRON, SUBRAMANIAN};
use super::results::{Findings, Measure, Threshold};
use super::study::Study;
use crate::analysis::parts::model::Question;
use crate::analysis::{Output, RScript, SummaryValue, r_script};
use crate::data::Notice;
use crate::data::words::{count, counted, list, number};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::stats::gene_set::permutation::{Permuted, Permuter, SetTest};
use crate::stats::gene_set::walk::Ranking;
use crate::stats::gene_set::{Arrangements, Catalogue, GeneScore, Kind, Residuals, Statistic};

/// In a smaller catalogue, one changed set would shift the standard that it is judged by.
const CATALOGUE_SETS: usize = 25;
const CATALOGUE_GENES: usize = 500;

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PermutationOptions {
    /// # Permutations
    /// How often the samples are shuffled. More allow smaller p-values. A design with no more
    /// arrangements than this has each tried once.
    #[schemars(range(min = 19, max = 1_000_000), extend("advanced" = true))]
    permutations: usize,

    /// # Standardise against
    /// The genes whose scores show what is usual, for the mean, absmean and maxmean.
    #[schemars(extend("advanced" = true))]
    basis: Basis,

    /// # Gene score
    /// What is measured for each gene when samples are permuted.
    #[schemars(extend("advanced" = true))]
    gene_score: GeneScoreOption,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Basis {
    /// # Automatic
    /// The catalogue if it has at least 25 sets and 500 genes, and otherwise all genes.
    Auto,
    /// # The catalogue
    /// The genes of the sets, each counted once for every set that holds it.
    Catalogue,
    /// # All genes
    /// Every gene that is tested, whether in a set or not.
    Genes,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum GeneScoreOption {
    /// # z
    /// Student's t turned into a normal deviate, which tames it where samples are few.
    Z,
    /// # t
    /// Student's t itself, as in the R package GSA with s0 = 0.
    T,
}

impl Default for PermutationOptions {
    fn default() -> Self {
        Self { permutations: 9999, basis: Basis::Auto, gene_score: GeneScoreOption::Z }
    }
}

/// Such as "maxmean, power 2".
pub fn name(statistic: &Statistic) -> String {
    let mut name = String::from(match statistic.kind {
        Kind::Mean => "mean",
        Kind::AbsMean => "absmean",
        Kind::MaxMean => "maxmean",
        Kind::Gsea => "GSEA",
        Kind::GseaAbs => "GSEA.abs",
    });
    if statistic.power != 1.0 {
        name += &format!(", power {}", statistic.power);
    }
    name + if statistic.exponential { ", exponential" } else { "" }
}

/// The design's arrangements, or the term that permutation cannot honour.
pub fn arrangements(study: &Study) -> Result<Arrangements> {
    let model = &study.model;
    match (Arrangements::of(&model.design), &model.question) {
        (Some(arrangements), _) if arrangements.count > 1.0 => Ok(arrangements),
        (None, Question::Contrast { text, .. }) => {
            refuse!("Permuting samples cannot test the contrast {text}.")
        }
        _ => refuse!(
            "Permuting samples cannot adjust for {}: it swaps only samples that are alike in every \
             other column, so it allows for pairs and batches but not for measurements.",
            list(&model.adjusted_for, "and")
        ),
    }
}

/// Like [`arrangements`], with a remedy for the user who asked for permutation.
pub fn needed_arrangements(study: &Study) -> Result<Arrangements> {
    arrangements(study).or_else(|reason| refuse!("{reason} Test the sets with camera, which can."))
}

impl PermutationOptions {
    fn is_by_catalogue(&self, catalogue: &Catalogue) -> bool {
        let listed = (0..catalogue.genes()).filter(|&gene| !catalogue.holders(gene).is_empty());
        match self.basis {
            Basis::Auto => catalogue.sets() >= CATALOGUE_SETS && listed.count() >= CATALOGUE_GENES,
            basis => basis == Basis::Catalogue,
        }
    }

    pub fn r_script(
        &self,
        test: r_script::gene_sets::SetTest,
        statistic: Statistic,
        catalogue: &Catalogue,
    ) -> Option<RScript> {
        test.scores(
            statistic,
            self.is_by_catalogue(catalogue),
            self.gene_score == GeneScoreOption::Z,
        )
    }

    /// The tests, and the summary, notices and methods on how they were made.
    pub fn permute(
        &self,
        (study, catalogue): (&Study, &Catalogue),
        arrangements: &Arrangements,
        statistics: &[Statistic],
        threshold: Threshold,
        job: &Job,
    ) -> Result<(Permuted, Output)> {
        let (values, design) = (&study.data.expression.values, &study.model.design);
        study.check_work(
            self.permutations.min(arrangements.count as usize),
            catalogue,
            statistics,
        )?;
        let by_catalogue = self.is_by_catalogue(catalogue);
        let (gene_score, converted) = match self.gene_score {
            GeneScoreOption::Z => (GeneScore::Z, ", turned into a normal deviate"),
            GeneScoreOption::T => (GeneScore::T, ""),
        };
        let residuals = Residuals::new(values, &study.rows, design, &job.part(0.01))?;
        let permuter = Permuter::new(&residuals, catalogue, arrangements, gene_score, by_catalogue);
        let job = job.stage("Permuting samples", 0.99);
        let permuted = permuter.test(statistics, self.permutations, statistics.len() > 1, &job)?;

        let (draws, smallest) = (count(permuted.permutations), number(permuted.smallest_p));
        let mut words = Output {
            summary: vec![
                SummaryValue::new("permutations", permuted.permutations),
                SummaryValue::new("enumerated", permuted.enumerated),
                SummaryValue::new("smallest_p", permuted.smallest_p)
                    .shown_as("Smallest possible p", smallest.clone()),
            ],
            methods: format!(
                "Each gene's score was the t statistic of its {}{converted}.",
                study.data.unit()
            ),
            ..Output::default()
        };
        if statistics.iter().any(|statistic| !statistic.is_walk()) {
            words.references.push(EFRON);
            words.methods += &format!(
                " Averages over a set were restandardised (Efron and Tibshirani 2007) against {}, \
                 anew in each permutation.",
                if by_catalogue { "the genes of all sets" } else { "all genes" }
            );
        }
        if statistics.iter().any(|s| !s.is_walk() && (s.power != 1.0 || s.exponential)) {
            words.references.push(ARREOLA);
            words.methods += " Gene scores were transformed after Arreola and Han.";
        }
        if statistics.iter().any(Statistic::is_walk) {
            words.references.push(SUBRAMANIAN);
            words.methods += " Enrichment scores were those of Subramanian et al. (2005).";
        }
        let model = &study.model;
        let strata = model.pairs.iter().map(|(name, _)| name).chain(&model.adjusted_for);
        let within = Some(list(strata, "and")).filter(|names| !names.is_empty());
        words.methods += &format!(
            " P-values came from {} of the sample labels{}, counting both directions, and could \
             not be below {smallest}.",
            if permuted.enumerated {
                format!("all {draws} arrangements")
            } else {
                format!("{draws} permutations")
            },
            within.map_or(String::new(), |names| format!(" within {names}"))
        );
        words.notices.extend(floor_notice(&permuted, catalogue.sets(), threshold));
        words.notices.extend(missing_notice(study));
        Ok((permuted, words))
    }

    pub fn test(
        &self,
        (study, catalogue): (&Study, &Catalogue),
        arrangements: &Arrangements,
        statistic: Statistic,
        threshold: Threshold,
        job: &Job,
    ) -> Result<Findings> {
        let (permuted, mut words) =
            self.permute((study, catalogue), arrangements, &[statistic], threshold, job)?;
        let name = name(&statistic);
        words.methods = format!("The set statistic was {name}. {}", words.methods);
        words
            .summary
            .insert(0, SummaryValue::new("statistic", name.clone()).shown_as("Test", name));
        words.notices.extend(statistic.exponential.then(|| {
            Notice::warning(
                "The exponential transformation is experimental: a set's strongest gene all but \
                 decides its score.",
            )
        }));

        let of_sets = |value: fn(&SetTest) -> f64| permuted.tests[0].iter().map(value).collect();
        let (scores, normalized) = (of_sets(|t| t.observed.score), of_sets(|t| t.normalized));
        let measures = match statistic.is_walk() {
            true => enrichment_measures(scores, normalized),
            false => average_measures(scores, normalized),
        };
        let (p_values, is_up) =
            permuted.tests[0].iter().map(|t| (t.p_value, t.observed.is_up)).unzip();
        let ranked = self.ranked(study, permuted.gene_scores, &statistic);
        Ok(Findings { measures, plotted: 1, p_values, is_up, ranked, words })
    }

    pub fn ranked(&self, study: &Study, scores: Vec<f64>, statistic: &Statistic) -> RankedGenes {
        let power = if statistic.is_walk() { statistic.power } else { 1.0 };
        let ranking = Ranking::new(&scores, statistic.has_direction(), power);
        let label = if self.gene_score == GeneScoreOption::Z { "z" } else { "t" };
        RankedGenes { ids: study.genes.clone(), scores, label, ranking }
    }
}

pub fn enrichment_measures(scores: Vec<f64>, normalized: Vec<f64>) -> Vec<Measure> {
    vec![
        Measure {
            name: "score",
            label: "Enrichment score",
            help: "The farthest that the set's running sum gets from 0, between -1 and 1.",
            values: scores,
        },
        Measure {
            name: "normalized_score",
            label: "Normalised enrichment score",
            help: "The enrichment score over the mean that chance gives with the same sign (NES).",
            values: normalized,
        },
    ]
}

fn average_measures(scores: Vec<f64>, normalized: Vec<f64>) -> Vec<Measure> {
    vec![
        Measure {
            name: "score",
            label: "Score",
            help: "The restandardised average of the genes' scores. Judge it by its p-value.",
            values: scores,
        },
        Measure {
            name: "normalized_score",
            label: "Normalised score",
            help: "By how many standard deviations the set beats its own permutations, if at all, \
                with the sign of its direction.",
            values: normalized,
        },
    ]
}

/// Says so if no set could pass the correction by itself.
fn floor_notice(permuted: &Permuted, sets: usize, threshold: Threshold) -> Option<Notice> {
    let needed = (permuted.smallest_p * sets as f64 / threshold.fdr - 1e-9).ceil() as usize;
    let (draws, level) = (count(permuted.permutations), threshold.in_words());
    let cause = match permuted.enumerated {
        true => format!("This design has only {draws} arrangements, so"),
        false => format!("With {draws} permutations,"),
    };
    let effect = match needed {
        0 | 1 => return None,
        _ if needed > sets => format!("No set can pass {level}"),
        _ => format!(
            "At least {} have to reach that for any to pass {level}",
            counted(needed, "set")
        ),
    };
    let remedy = match permuted.enumerated {
        true => "camera has no such limit",
        false => "More permutations or fewer sets ease that",
    };
    let smallest = number(permuted.smallest_p);
    let text = format!("{cause} no p-value can be below {smallest}. {effect}. {remedy}.");
    Some(if permuted.enumerated { Notice::warning(text) } else { Notice::info(text) })
}

fn missing_notice(study: &Study) -> Option<Notice> {
    let (values, samples) = (&study.data.expression.values, &study.model.design.samples);
    let has_gaps = |&&row: &&usize| samples.iter().any(|&sample| values.row(row)[sample].is_nan());
    let genes = study.rows.iter().filter(has_gaps).count();
    (genes > 0).then(|| {
        Notice::info(format!(
            "In {}, a missing value counts as the gene's mean, allowing for any pairs and batches. \
             That ignores the groups, so the p-values stay valid.",
            counted(genes, "gene")
        ))
    })
}
