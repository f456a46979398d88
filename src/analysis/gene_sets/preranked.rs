//! `preranked`: which sets gather at either end of a ranking of genes.

use rand::Rng;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::detail::{Heat, RankedGenes};
use super::measures::enrichment_measures;
use super::references::{KOROTKEVICH, SUBRAMANIAN};
use super::results::{Findings, Presentation, Threshold, Wording};
use super::study::{Study, catalogue_of};
use crate::analysis::parts::annotation::pick;
use crate::analysis::parts::model::ModelOptions;
use crate::analysis::parts::sets::SetOptions;
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic};
use crate::data::option::{CategoryColumn, FileName};
use crate::data::words::{count, counted, percent};
use crate::data::{Notice, Ranks};
use crate::error::{Result, refuse};
use crate::import::read_ranks;
use crate::job::{DEFAULT_SEED, Job};
use crate::math::order::{arrange, descending};
use crate::stats::gene_set::preranked::{self, RankedTest, SMALLEST_P};
use crate::stats::gene_set::walk::Ranking;

/// With a larger share of tied genes, their arbitrary order can matter.
const MANY_TIES: f64 = 0.1;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Preranked {
    /// # Ranking
    /// A file with a gene and a signed score on each line, such as an RNK file. Without one, the
    /// loaded ranking is used, or else the genes are ranked by how they differ between groups.
    ranks: Option<FileName>,

    #[serde(flatten)]
    sets: SetOptions,

    /// # Rank by groups
    /// Without a ranking, genes are ranked by how they differ between the groups in this column.
    /// For pairs or other terms, run differential expression and send its result here.
    #[schemars(extend("advanced" = true, "guessed" = true))]
    group: Option<CategoryColumn>,

    /// # Power
    /// A gene's step in the running sum is the size of its score to this power. 0 uses ranks alone.
    #[schemars(range(min = 0, max = 10), extend("advanced" = true))]
    power: f64,

    /// # Random sets
    /// How many random sets of each size are drawn. Smaller p-values than these can show are
    /// estimated by a further method.
    #[schemars(range(min = 100, max = 20_000), extend("advanced" = true))]
    permutations: usize,

    #[serde(flatten)]
    threshold: Threshold,
}

impl Default for Preranked {
    fn default() -> Self {
        let (sets, threshold) = Default::default();
        Self { ranks: None, sets, group: None, power: 1.0, permutations: 2000, threshold }
    }
}

impl Analysis for Preranked {
    const ABOUT: About = About {
        id: "preranked",
        topic: Topic::GeneSets,
        title: "Preranked GSEA",
        question: "Which pathways gather at the ends of a ranked gene list?",
        explanation: "Takes a signed score for every gene, from an RNK file or another result, and \
            compares each set with random sets of its size. It needs no samples, and so has to \
            treat genes as independent: sets whose genes move together get p-values that are too \
            small. Where you have the samples, the gene-set tests are safer.",
    };
    const NEEDS_EXPRESSION: bool = false;

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let mut words = Output::default();
        let given = match &self.ranks {
            Some(name) => {
                let read = read_ranks(context.file(name)?, &context.limits, &job.part(0.0))?;
                words.notices = read.notices;
                Some(read.content.into())
            }
            None => context.dataset.ranks.clone(),
        };
        let (ranks, wording, heat) = match (&given, &context.prepared) {
            (Some(ranks), data) => {
                words.other_genes = Some(ranks.genes[..].into());
                words.methods = format!(
                    "{} were ranked by the given scores.",
                    counted(ranks.genes.len(), "gene")
                );
                let wording = Wording {
                    subject: "this ranking".into(),
                    ways: ["Low scores".into(), "High scores".into()],
                    counted: ["at the top".into(), "at the bottom of the ranking".into()],
                };
                (in_order(ranks), wording, data.as_ref().map(Heat::ungrouped))
            }
            (None, Some(data)) => {
                let options = ModelOptions { group: self.group.clone(), ..ModelOptions::default() };
                let study = Study::new(context, &options, &job.part(0.0))?;
                let ranks = rank_by_groups(&study, &mut words, &job.part(0.0))?;
                (in_order(&ranks), Wording::of(&study), Some(Heat::of(&study, data)?))
            }
            (None, None) => refuse!(
                "No ranking is loaded. Add a file with a gene and a score on each line, such as an \
                 RNK file, or send a result here."
            ),
        };
        let sets = self.sets.matched(context, &ranks.genes, &job.part(0.0))?;
        let catalogue = catalogue_of(&sets);
        let ranking = Ranking::new(&finite(&ranks, &mut words.notices)?, true, self.power);
        let tests = preranked::test(&ranking, &catalogue, self.permutations, &job.part(0.98))?;
        self.describe(&ranks, &tests, &mut words);

        let of_sets = |value: fn(&RankedTest) -> f64| tests.iter().map(value).collect();
        let findings = Findings {
            measures: enrichment_measures(of_sets(|t| t.score), of_sets(|t| t.normalized)),
            plotted: 1,
            p_values: of_sets(|test| test.p_value),
            is_up: tests.iter().map(|test| Some(test.score >= 0.0)).collect(),
            ranked: RankedGenes {
                ids: ranks.genes.into(),
                scores: ranks.scores,
                label: "score",
                ranking,
            },
            words,
        };
        let threshold = self.threshold;
        Presentation { sets, catalogue, threshold, wording, heat }.output(findings, &job.part(0.02))
    }
}

impl Preranked {
    fn describe(&self, ranks: &Ranks, tests: &[RankedTest], words: &mut Output) {
        let (genes, scores) = (ranks.genes.len(), &ranks.scores);
        let runs = scores.chunk_by(|a, b| a == b).map(<[f64]>::len);
        let tied: usize = runs.filter(|&length| length > 1).sum();
        let share = tied as f64 / genes as f64;
        let text = format!(
            "{} ({}) share their score with another. They are in an arbitrary order that does not \
             depend on the file's.",
            counted(tied, "gene"),
            percent(share)
        );
        words.notices.extend(match share > MANY_TIES {
            true => Some(Notice::warning(text + " A test statistic ranks better than a p-value.")),
            false => (tied > 0).then(|| Notice::info(text)),
        });
        words.notices.extend((scores[0] <= 0.0 || scores[genes - 1] >= 0.0).then(|| {
            Notice::warning(
                "All scores have the same sign, so one end of the ranking holds the genes with \
                 scores near 0, not those that go the other way. A signed statistic shows both.",
            )
        }));
        let floored = tests.iter().filter(|test| test.p_value <= SMALLEST_P).count();
        words.notices.extend((floored > 0).then(|| {
            let sets = counted(floored, "set");
            Notice::info(format!("P-values stop at {SMALLEST_P:e}, and may be smaller for {sets}."))
        }));
        words.summary.extend([
            SummaryValue::new("genes", genes).shown_as("Genes ranked", count(genes)),
            SummaryValue::new("tied_genes", tied),
            SummaryValue::new("multilevel", tests.iter().filter(|test| test.is_multilevel).count()),
        ]);
        words.methods += &format!(
            " Each set's enrichment score (Subramanian et al. 2005; weight {}) was compared with those \
             of the same sign among {} random sets of its size. Small p-values were estimated by \
             multilevel splitting, after Korotkevich et al. (2021).",
            self.power,
            count(self.permutations)
        );
        words.references.extend([SUBRAMANIAN, KOROTKEVICH]);
    }
}

fn rank_by_groups(study: &Study, words: &mut Output, job: &Job) -> Result<Ranks> {
    let tests = study.moderated_tests(job)?;
    let scores =
        tests.iter().map(|test| if test.statistic.is_nan() { 0.0 } else { test.statistic });
    let (moderated, references) = study.moderated_words();
    words.references = references;
    words.methods = format!("{} They were ranked by {moderated}.", study.methods());
    words.notices.clone_from(&study.model.notices);
    words.notices.push(Notice::warning(format!(
        "No ranking is loaded, so genes were ranked by moderated t for {}. The gene-set tests are \
         safer for this, because they allow for genes that move together.",
        study.subject()
    )));
    Ok(Ranks { genes: study.genes.to_vec(), scores: scores.collect() })
}

/// From the highest score down. Ties go by a hash of the id: the file's order would make results
/// depend on it, and the alphabet would keep families of genes together.
fn in_order(Ranks { genes, scores }: &Ranks) -> Ranks {
    let hasher = Job::unwatched(DEFAULT_SEED);
    let mut order = descending(scores);
    let mut hashes = vec![0; genes.len()];
    for tied in order.chunk_by_mut(|&a, &b| scores[a] == scores[b]).filter(|tied| tied.len() > 1) {
        tied.iter().for_each(|&gene| hashes[gene] = hasher.random(&genes[gene], 0).next_u64());
        arrange(tied, &|a, b| hashes[a].cmp(&hashes[b]));
    }
    Ranks { genes: pick(genes, &order), scores: pick(scores, &order) }
}

/// The sorted scores, with an infinite one as large as the largest of the others.
fn finite(Ranks { genes, scores }: &Ranks, notices: &mut Vec<Notice>) -> Result<Vec<f64>> {
    if scores.first() == scores.last() {
        refuse!("Every gene has the same score, so there is no ranking. Rank by another column.");
    }
    let sizes = scores.iter().filter(|score| score.is_finite()).map(|score| score.abs());
    let largest = sizes.fold(f64::MIN_POSITIVE, f64::max);
    let infinite: Vec<&String> =
        genes.iter().zip(scores).filter(|(_, score)| score.is_infinite()).map(|g| g.0).collect();
    if !infinite.is_empty() {
        let text = format!(
            "An infinite score, as from a p-value of 0, keeps its place at the end of the ranking \
             and weighs as much as the largest finite one. That concerns {}.",
            counted(infinite.len(), "gene")
        );
        notices.push(Notice::warning(text).listing(infinite));
    }
    Ok(scores.iter().map(|score| score.clamp(-largest, largest)).collect())
}
