//! The input that the time analyses share: each pair's differences, time and stratum.

mod checks;
mod strata;

pub use strata::Strata;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::guesses;
use super::pairing::{Pair, PairOptions, Pairs};
use crate::analysis::parts::annotation::pick;
use crate::analysis::{Context, SummaryValue};
use crate::data::option::{CategoryColumn, NumberColumn};
use crate::data::{Notice, SampleColumn, SampleSheet, words};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::math::Matrix;
use crate::math::order::arrange;
use crate::stats::window::{Arrangements, differences, time_blocks};

const FEWEST_PAIRS: usize = 3;
/// The default window is never smaller, unless there are fewer pairs.
const SMALLEST_WINDOW: usize = 6;

// Taken in with `#[serde(flatten)]`.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct StudyOptions {
    /// # Time
    /// The column with each pair's time, such as the days before or after diagnosis. If empty, the
    /// one that is named like a time.
    #[schemars(extend("guessed" = true))]
    pub time: Option<NumberColumn>,

    /// # Stratum
    /// The column that sorts the cases into kinds, such as with and without spread. If empty, the
    /// one column with two such groups.
    #[schemars(extend("guessed" = true))]
    pub stratum: Option<CategoryColumn>,

    /// # Strata to compare
    /// Two values of that column, the reference first, or one to compare with all the others. If
    /// empty, the two largest.
    #[schemars(extend("levels_of" = "stratum", "advanced" = true))]
    pub strata: Vec<String>,

    #[serde(flatten)]
    pub pairs: PairOptions,

    /// # Batch
    /// Shuffle times and strata only among the pairs that share a value of this column, so that
    /// differences between batches cannot pass for either.
    #[schemars(extend("advanced" = true))]
    pub batch: Option<CategoryColumn>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    AllPairs,
    /// Refuses if there are not two.
    TwoStrata,
}

/// Everything about pairs is in order of time.
pub struct Study {
    pub genes: Vec<String>,
    /// Each gene's row in the prepared data.
    pub rows: Vec<usize>,
    pub ids: Vec<String>,
    /// One row for each pair and one column for each gene.
    pub values: Matrix,
    pub times: Vec<f64>,
    pub time_column: String,
    pub strata: Option<Strata>,
    /// Each pair's stratum; all 0 if there are none.
    pub labels: Vec<u32>,
    pub batch_column: Option<String>,
    batches: Vec<usize>,
    pub pairing: Pairs,
    pub notices: Vec<Notice>,
}

impl StudyOptions {
    pub fn read(&self, context: &Context, takes: Takes, job: &Job) -> Result<Arc<Study>> {
        let data = context.data()?;
        let (sheet, expression) = (&data.sheet, &data.expression);
        let pairing = self.pairs.read(sheet, &expression.samples)?;
        let (pairs, mut notices) = (&pairing.pairs, pairing.notices.clone());
        let of_cases = sheet.select(&pairs.iter().map(|pair| pair.case).collect::<Vec<_>>());
        let time = match &self.time {
            Some(name) => sheet.column(name)?,
            None => guessed(guesses::time(sheet)?, "time", &mut notices),
        };
        let times = pairing.numbers(time)?;
        let (strata, labels) = match self.read_strata(sheet, &of_cases, pairs, &mut notices)? {
            Some((strata, labels)) => (Some(strata), labels),
            None if takes == Takes::TwoStrata => refuse!("{}", self.lack_of_strata(&of_cases)),
            None => (None, vec![0; pairs.len()]),
        };

        let mut kept: Vec<usize> = (0..pairs.len()).collect();
        let mut keep = |why: &str, is_kept: &dyn Fn(usize) -> bool| {
            let lost: Vec<_> = kept.extract_if(.., |pair| !is_kept(*pair)).collect();
            if !lost.is_empty() {
                let text = format!("Left out: {} {why}.", words::counted(lost.len(), "pair"));
                notices.push(Notice::warning(text).listing(lost.iter().map(|&at| &pairs[at].id)));
            }
        };
        keep("with no time", &|pair| times[pair].is_finite());
        keep("in neither stratum", &|pair| takes == Takes::AllPairs || labels[pair] < 2);
        let is_measured = checks::well_measured(expression, &pairing.columns(), &job.part(0.2))?;
        keep("with most values missing", &|pair| is_measured[pair]);
        if kept.len() < FEWEST_PAIRS {
            refuse!(
                "It takes at least {FEWEST_PAIRS} pairs with values and a time in \"{}\", and the \
                 data have {}.",
                time.name,
                kept.len()
            );
        }
        arrange(&mut kept, &|a, b| {
            times[a].total_cmp(&times[b]).then(pairs[a].id.cmp(&pairs[b].id))
        });
        let used: Vec<&Pair> = kept.iter().map(|&pair| &pairs[pair]).collect();
        let is_unsorted = |pair: usize| {
            strata.as_ref().is_some_and(|all| labels[pair] as usize == all.names.len())
        };
        let unsorted: Vec<&String> =
            kept.iter().filter(|&&pair| is_unsorted(pair)).map(|&pair| &pairs[pair].id).collect();
        if !unsorted.is_empty() {
            let count = words::counted(unsorted.len(), "pair");
            let text =
                format!("Results for a stratum leave out {count} whose stratum is not given.");
            notices.push(Notice::warning(text).listing(unsorted));
        }
        notices.extend(checks::repeated_people(&of_cases.select(&kept)));

        let columns = pick(&pairing.columns(), &kept);
        let rows = checks::usable_genes(expression, &columns, &mut notices, &job.part(0.4))?;
        let values = differences::by_pair(&expression.values, &rows, &columns, &job.part(0.4))?;

        let batch = self.batch.as_deref().map(|name| sheet.column(name)).transpose()?;
        let batches = batch.map_or(vec![0; used.len()], |column| {
            let codes = column.as_factor().codes;
            used.iter().map(|pair| codes[pair.speaker(column)].unwrap_or(usize::MAX)).collect()
        });
        Ok(Arc::new(Study {
            genes: pick(&expression.genes, &rows),
            rows,
            ids: used.iter().map(|pair| pair.id.clone()).collect(),
            values,
            times: pick(&times, &kept),
            time_column: time.name.clone(),
            strata,
            labels: pick(&labels, &kept),
            batch_column: batch.map(|column| column.name.clone()),
            batches,
            pairing,
            notices,
        }))
    }

    fn read_strata(
        &self,
        sheet: &SampleSheet,
        of_cases: &SampleSheet,
        pairs: &[Pair],
        notices: &mut Vec<Notice>,
    ) -> Result<Option<(Strata, Vec<u32>)>> {
        let name: &str = match (&self.stratum, guesses::stratum(of_cases)) {
            (Some(name), _) => name,
            (None, Some(column)) => &guessed(column, "stratum", notices).name,
            (None, None) if self.strata.is_empty() => return Ok(None),
            (None, None) => refuse!("{}", self.lack_of_strata(of_cases)),
        };
        Strata::read(sheet.column(name)?, pairs, &self.strata, notices)
    }

    fn lack_of_strata(&self, of_cases: &SampleSheet) -> String {
        match (&self.stratum, &guesses::groupings(of_cases)[..]) {
            (Some(name), _) => format!(
                "The cases do not differ in \"{}\", so there are no two strata to compare. Choose \
                 another column.",
                name.0
            ),
            (None, []) => "This compares two strata, so the sample sheet needs a column that \
                sorts the cases into kinds."
                .into(),
            (None, columns) => format!(
                "Choose the column with the strata to compare, such as {}.",
                guesses::names(columns)
            ),
        }
    }
}

fn guessed<'a>(column: &'a SampleColumn, what: &str, said: &mut Vec<Notice>) -> &'a SampleColumn {
    let name = &column.name;
    said.push(Notice::info(format!("No {what} was chosen, so the column \"{name}\" was used.")));
    column
}

/// The number of pairs in a window: as `chosen`, or a quarter of them.
pub fn window_size(chosen: Option<usize>, pairs: usize) -> usize {
    chosen.unwrap_or((pairs / 4).max(SMALLEST_WINDOW)).min(pairs)
}

impl Study {
    /// The names of the two strata that are compared; empty if there are none.
    pub fn names(&self) -> [&str; 2] {
        [0, 1].map(|label| self.strata.as_ref().map_or("", |strata| &strata.names[label]))
    }

    /// The time column, as it reads in a figure or a sentence.
    pub fn time_label(&self) -> String {
        self.time_column.replace('_', " ")
    }

    pub fn size_of(&self, label: u32) -> usize {
        self.labels.iter().filter(|&&own| own == label).count()
    }

    /// `labels` shuffled among the pairs of one stratum and batch.
    pub fn shuffled_within_strata(&self, labels: Vec<u32>, draws: usize) -> Arrangements {
        let block = |pair: usize| Some([self.labels[pair] as usize, self.batches[pair], 0]);
        Arrangements::shuffles(labels, draws, &block)
    }

    /// The two compared strata shuffled among neighbours in time, within one batch and one of the
    /// `periods` if there are any. Fails with the reason if they cannot be.
    pub fn shuffled_strata(&self, periods: &[u32], draws: usize) -> Result<Arrangements> {
        let Some(strata) = &self.strata else {
            refuse!("It takes a column that sorts the cases into two strata to compare them.")
        };
        let blocks = time_blocks(&self.times);
        let block = |pair: usize| {
            let period = periods.get(pair).map_or(0, |&period| period as usize);
            (self.labels[pair] < 2).then_some([blocks[pair], self.batches[pair], period])
        };
        let arrangements = Arrangements::shuffles(self.labels.clone(), draws, &block);
        if arrangements.count() == 1 {
            refuse!(
                "The strata {} never occur at similar times{}, so a difference between them \
                 cannot be told from that.",
                strata.compared(),
                self.batch_column.as_ref().map_or(String::new(), |by| format!(" in one \"{by}\""))
            );
        }
        Ok(arrangements)
    }

    /// Whether any stratum has two different `values` within one batch.
    pub fn varies_within_strata(&self, values: &[f64]) -> bool {
        let block = |pair: usize| (self.labels[pair], self.batches[pair]);
        let mut pairs: Vec<usize> = (0..values.len()).collect();
        arrange(&mut pairs, &|a, b| block(a).cmp(&block(b)));
        pairs
            .windows(2)
            .any(|two| block(two[0]) == block(two[1]) && values[two[0]] != values[two[1]])
    }

    /// Refuses too many `draws` that each take these `seconds` for every value.
    pub fn check_work(&self, context: &Context, draws: usize, seconds: f64) -> Result<()> {
        let seconds = seconds * self.values.values().len() as f64;
        context.limits.check_work(draws, "randomisation", seconds)
    }

    pub fn find_gene(&self, id: &str) -> Result<usize> {
        let exact = self.genes.iter().position(|gene| gene == id);
        match exact.or_else(|| self.genes.iter().position(|gene| gene.eq_ignore_ascii_case(id))) {
            Some(gene) => Ok(gene),
            None => refuse!("\"{id}\" is not among the genes that vary and have every value."),
        }
    }

    pub fn summary(&self) -> [SummaryValue; 3] {
        let (pairs, genes) = (self.ids.len(), self.genes.len());
        [
            SummaryValue::new("pairs", pairs).shown_as("Pairs", words::count(pairs)),
            SummaryValue::new("genes", genes),
            SummaryValue::new("broken_pairs", self.pairing.broken),
        ]
    }
}
