//! The log-rank test and the Cox model of one group against the rest, from counts alone.

use wide::f64x4;

use super::log_rank::count_members;
use super::single_cox::maximize;
use super::{Coefficient, Cohort, LogRank, NoEstimate, Split};
use crate::math::moments::add_lanes;

/// For each of `cuts`, the test of the patients whose `values` are above it.
pub fn log_rank_by_cut(cohort: &Cohort, values: &[f64], cuts: &[f64]) -> Vec<LogRank> {
    let mut groups = TwoGroups::default();
    cuts.iter().map(|&cut| groups.test(cohort, values, Split::Above(cut))).collect()
}

/// The buffers for one split after another. Cohorts have no strata.
#[derive(Default)]
pub(super) struct TwoGroups {
    members_from: Vec<u32>,
    /// For each event, those at risk in the group and outside it. Padded to whole vectors.
    members: Vec<f64>,
    others: Vec<f64>,
}

impl TwoGroups {
    /// Of the patients whose `values` the `split` contains.
    pub fn test(&mut self, cohort: &Cohort, values: &[f64], split: Split) -> LogRank {
        count_members(values.len(), |at| split.contains(values[at]), &mut self.members_from);
        LogRank::of_counts(cohort, &self.members_from)
    }

    /// Of the group that was last tested, with Efron's handling of ties. `test` has a chi-square.
    pub fn coefficient(
        &mut self,
        cohort: &Cohort,
        test: &LogRank,
    ) -> Result<Coefficient, NoEstimate> {
        let padded = cohort.event_count().next_multiple_of(4);
        self.members.clear();
        self.members.resize(padded, 0.0);
        self.others.clear();
        self.others.resize(padded, 1.0);
        let (mut next, mut is_bounded_above, mut is_bounded_below) = (0, false, false);
        for set in cohort.risk_sets() {
            let members = f64::from(self.members_from[set.first]);
            let observed = members - f64::from(self.members_from[set.first + set.events]);
            let (others, events) = (set.at_risk() as f64 - members, set.events as f64);
            is_bounded_above |= (members > 0.0) & (observed < events);
            is_bounded_below |= (others > 0.0) & (observed > 0.0);
            (self.members[next], self.others[next]) = (members, others);
            for gone in 1..set.events {
                let share = gone as f64 / events;
                self.members[next + gone] = members - share * observed;
                self.others[next + gone] = others - share * (events - observed);
            }
            next += set.events;
        }
        if !(is_bounded_above && is_bounded_below) {
            return Err(NoEstimate::Separation);
        }
        let start = (test.excess() / test.variance).clamp(-1.0, 1.0);
        maximize(start, 0.0, &mut |value| self.derivatives(test.observed, value))
            .ok_or(NoEstimate::NotConverged)
    }

    fn derivatives(&self, observed: usize, coefficient: f64) -> [f64; 3] {
        let ratio = f64x4::splat(coefficient.exp());
        let [mut expected, mut information, mut slope] = [f64x4::ZERO; 3];
        for (&members, &others) in self.members.as_chunks().0.iter().zip(self.others.as_chunks().0)
        {
            let hazard = f64x4::from(members) * ratio;
            let share = hazard / (hazard + f64x4::from(others));
            let variance = share * (1.0 - share);
            expected += share;
            information += variance;
            slope += variance * (1.0 - share * 2.0);
        }
        [observed as f64 - add_lanes(expected), add_lanes(information), add_lanes(slope)]
    }
}
