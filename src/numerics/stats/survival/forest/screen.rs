//! The statistics by which genes are chosen, from one reading and one sorting of each gene.

use super::ceiling::Ceiling;
use super::{SMALLEST_LEAF, Selection};
use crate::stats::shape::{ModeBounds, Rule};
use crate::stats::survival::ranking::Ranking;
use crate::stats::survival::two_groups::TwoGroups;
use crate::stats::survival::{Cohort, Cut, Gatherer, LogRank, NoEstimate, SingleCox, Split};

/// Measures one gene after another in the same patients.
pub struct Screen<'a> {
    cohort: &'a Cohort,
    whole: Ceiling,
    /// For a gene with missing values.
    partial: Ceiling,
    gatherer: Gatherer,
    ranking: Ranking,
    sorted: Vec<f64>,
    modes: ModeBounds,
    groups: TwoGroups,
    cox: SingleCox,
}

impl<'a> Screen<'a> {
    pub fn new(cohort: &'a Cohort) -> Self {
        let (mut whole, partial, gatherer, ranking, sorted, modes, groups, cox) =
            Default::default();
        Ceiling::refit(&mut whole, cohort);
        Self { cohort, whole, partial, gatherer, ranking, sorted, modes, groups, cox }
    }

    /// A chi-square for each of [`Selection::ALL`] that is `wanted`. That of the shape selection is
    /// only a ceiling, which holds whatever shape `rule` gives the gene.
    pub fn measure(&mut self, row: &[f64], wanted: &[Selection], rule: Rule) -> [f64; 4] {
        let Self { whole, partial, gatherer, ranking, sorted, modes, groups, cox, .. } = self;
        let (cohort, values) = gatherer.gather(self.cohort, row);
        let mut statistics = [0.0; 4];
        if wanted.contains(&Selection::Cox) {
            statistics[Selection::Cox as usize] = match cox.fit(cohort, values) {
                Ok(coefficient) => coefficient.z().powi(2),
                Err(NoEstimate::NoInformation) => 0.0,
                // A gene that orders the events perfectly has no coefficient, and must not be lost.
                Err(NoEstimate::Separation | NoEstimate::NotConverged) => {
                    let split = Cut::Median.split(values, sorted);
                    let test = split.map(|split| groups.test(cohort, values, split));
                    chi_square(test.filter(|test| test.size >= SMALLEST_LEAF as usize))
                }
            };
        }
        let by_shape = wanted.contains(&Selection::Shape);
        if !by_shape && !wanted.contains(&Selection::Symmetric) {
            return statistics;
        }

        ranking.sort(values);
        sorted.clear();
        sorted.extend(ranking.order().iter().map(|&at| values[at as usize]));
        let [both, lower, upper] =
            [Cut::BothTails, Cut::LowerTail, Cut::UpperTail].map(|cut| cut.split_sorted(sorted));
        let of_tails = chi_square(both.map(|split| groups.test(cohort, values, split)));
        statistics[Selection::Symmetric as usize] = of_tails;
        if let (true, Some(Split::Above(low)), Some(Split::Above(high))) = (by_shape, lower, upper)
        {
            let ceiling = if cohort.len() == self.cohort.len() {
                whole
            } else {
                partial.refit(cohort);
                partial
            };
            let cuts = [[low; 2], [high; 2], modes.of(sorted, rule).unwrap_or([low; 2])];
            let of_one_cut = ceiling.of(ranking.order(), sorted, cuts);
            statistics[Selection::Shape as usize] = of_one_cut.max(of_tails);
        }
        statistics
    }

    /// The log-rank statistic of one `cut`.
    pub fn test(&mut self, row: &[f64], cut: Cut) -> f64 {
        let (cohort, values) = self.gatherer.gather(self.cohort, row);
        let split = cut.split(values, &mut self.sorted);
        chi_square(split.map(|split| self.groups.test(cohort, values, split)))
    }
}

/// Zero where there is no test.
fn chi_square(test: Option<LogRank>) -> f64 {
    test.map_or(0.0, |test| test.chi_square().max(0.0))
}
