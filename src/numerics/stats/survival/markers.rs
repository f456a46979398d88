//! The log-rank screen: each gene parts the patients in two, and the two are compared.

use rand::seq::SliceRandom;

use super::best_cut::{CutSearch, MaximumLaw};
use super::two_groups::TwoGroups;
use super::{Coefficient, Cohort, Cut, Gatherer, LogRank, NoEstimate, ScoreLaw, Split};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::stats::shape::GeneShape;

#[derive(Clone, Copy)]
pub enum SplitRule<'a> {
    /// By each gene's shape.
    Shapes(&'a [GeneShape]),
    Fixed(Cut),
    /// Where the groups differ most, from the 10th to the 90th percentile.
    Best,
    /// Both tails of the gene after [`shuffle_gene`].
    Random,
}

impl SplitRule<'_> {
    /// `None` where the cut depends on survival.
    pub fn cut(&self, gene: usize) -> Option<Cut> {
        match self {
            Self::Shapes(shapes) => Some(Cut::for_shape(&shapes[gene])),
            Self::Fixed(cut) => Some(*cut),
            Self::Best => None,
            Self::Random => Some(Cut::BothTails),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker {
    pub split: Split,
    /// Those with a value for the gene.
    pub patients: usize,
    /// Of the group that `split` contains.
    pub test: LogRank,
    /// From the permutation law, and for the best cut from that of the whole search.
    pub p_value: f64,
    /// Of the group against the rest.
    pub coefficient: std::result::Result<Coefficient, NoEstimate>,
}

/// Why a gene has no test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoSplit {
    /// The values are equal or missing, or so nearly that the rule finds no cut.
    NoCut,
    /// No event happens while both groups are followed.
    NoComparison,
}

/// One result for each row of `values`, whose columns are samples. `cohort` has no strata.
pub fn screen_markers(
    cohort: &Cohort,
    values: &Matrix,
    rule: SplitRule,
    job: &Job,
) -> Result<Vec<std::result::Result<Marker, NoSplit>>> {
    let law = ScoreLaw::of(cohort);
    let draws_share = if matches!(rule, SplitRule::Best) { 0.5 } else { 0.0 };
    let maximum = (draws_share > 0.0).then(|| MaximumLaw::draw(&law, &job.part(draws_share)));
    let screen = Screen { cohort, rule, maximum: maximum.transpose()?, job };
    let scratch = || Scratch { whole: law.clone(), ..Scratch::default() };
    job.part(1.0 - draws_share)
        .map(values.rows(), scratch, |scratch, gene| screen.test(gene, values.row(gene), scratch))
}

/// Deals a gene's values out to the patients at random.
pub fn shuffle_gene(values: &mut [f64], gene: usize, job: &Job) {
    values.shuffle(&mut job.random("random split", gene as u64));
}

struct Screen<'a> {
    cohort: &'a Cohort,
    rule: SplitRule<'a>,
    maximum: Option<MaximumLaw>,
    job: &'a Job<'a>,
}

#[derive(Default)]
struct Scratch {
    gatherer: Gatherer,
    whole: ScoreLaw,
    /// For a gene with missing values.
    partial: ScoreLaw,
    search: CutSearch,
    groups: TwoGroups,
    buffer: Vec<f64>,
}

impl Screen<'_> {
    fn test(
        &self,
        gene: usize,
        row: &[f64],
        scratch: &mut Scratch,
    ) -> std::result::Result<Marker, NoSplit> {
        let Scratch { gatherer, whole, partial, search, groups, buffer } = scratch;
        let (cohort, values) = gatherer.gather(self.cohort, row);
        let law = if cohort.len() == self.cohort.len() {
            &mut *whole
        } else {
            partial.refit(cohort);
            partial
        };
        if matches!(self.rule, SplitRule::Random) {
            shuffle_gene(values, gene, self.job);
        }
        let split = match self.rule.cut(gene) {
            Some(cut) => cut.split(values, buffer),
            // A gene that has no median cut is constant but for rounding.
            None => Cut::Median.split(values, buffer).and_then(|_| search.run(law, values)),
        };
        let split = split.ok_or(NoSplit::NoCut)?;
        let test = groups.test(cohort, values, split);
        if test.chi_square().is_nan() {
            return Err(NoSplit::NoComparison);
        }
        let mut p_value = law.p_value(test.size, test.excess());
        if let Some(maximum) = &self.maximum {
            p_value = p_value.max(maximum.p_value(search, whole));
        }
        Ok(Marker {
            split,
            patients: cohort.len(),
            test,
            p_value,
            coefficient: groups.coefficient(cohort, &test),
        })
    }
}
