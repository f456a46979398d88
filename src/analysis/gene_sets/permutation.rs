//! Sets tested by permuting samples.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arrangements::{floor_notice, needed_arrangements};
use super::detail::RankedGenes;
use super::measures::{average_measures, enrichment_measures, name};
use super::references::{ARREOLA, EFRON, SUBRAMANIAN};
use super::results::{Findings, Threshold};
use super::study::Study;
use crate::analysis::{Output, RScript, SummaryValue, r_script};
use crate::data::Notice;
use crate::data::words::{count, counted, list, number};
use crate::error::Result;
use crate::job::Job;
use crate::stats::gene_set::permutation::{Permuted, Permuter, SetTest};
use crate::stats::gene_set::walk::Ranking;
use crate::stats::gene_set::{Catalogue, GeneScore, Residuals, Statistic};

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

impl PermutationOptions {
    fn is_by_catalogue(&self, catalogue: &Catalogue) -> bool {
        let listed = catalogue.holder_counts().iter().filter(|&&sets| sets > 0);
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
        study: &Study,
        catalogue: &Catalogue,
        statistics: &[Statistic],
        threshold: Threshold,
        job: &Job,
    ) -> Result<(Permuted, Output)> {
        let arrangements = &needed_arrangements(study)?;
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
        words.notices.extend(missing_notice(residuals.incomplete));
        Ok((permuted, words))
    }

    pub fn test(
        &self,
        study: &Study,
        catalogue: &Catalogue,
        statistic: Statistic,
        threshold: Threshold,
        job: &Job,
    ) -> Result<Findings> {
        let (permuted, mut words) = self.permute(study, catalogue, &[statistic], threshold, job)?;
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

fn missing_notice(genes: usize) -> Option<Notice> {
    (genes > 0).then(|| {
        Notice::info(format!(
            "In {}, a missing value counts as the gene's mean, allowing for any pairs and batches. \
             That ignores the groups, so the p-values stay valid.",
            counted(genes, "gene")
        ))
    })
}
