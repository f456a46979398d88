//! The log-rank test: the events in a group against those expected if survival were alike.

use super::{Cohort, RiskSet};
use crate::math::cholesky::Cholesky;
use crate::math::moments::dot;
use crate::math::tail::{chi_square_upper, normal_upper};

/// Replaces the contents of `scores` by each patient's events less the cumulative hazard at their
/// time. The scores of a group add up to its observed minus expected events.
pub fn log_rank_scores(cohort: &Cohort, scores: &mut Vec<f64>) {
    scores.clear();
    scores.extend(cohort.events().iter().map(|&event| f64::from(event)));
    for sets in cohort.strata() {
        let mut hazard = 0.0;
        for (index, set) in sets.iter().enumerate() {
            hazard += set.events as f64 / set.at_risk() as f64;
            let next = sets.get(index + 1).map_or(set.end, |next| next.first);
            scores[set.first..next].iter_mut().for_each(|score| *score -= hazard);
        }
    }
}

/// One group against the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LogRank {
    pub size: usize,
    pub observed: usize,
    pub expected: f64,
    /// Of `observed`, hypergeometric at each time.
    pub variance: f64,
}

impl LogRank {
    /// `is_member` takes a patient's position. `cohort` has no strata.
    pub fn of(cohort: &Cohort, is_member: impl Fn(usize) -> bool) -> Self {
        let mut members_from = Vec::new();
        count_members(cohort.len(), is_member, &mut members_from);
        Self::of_counts(cohort, &members_from)
    }

    /// From the result of [`count_members`].
    pub(super) fn of_counts(cohort: &Cohort, members_from: &[u32]) -> Self {
        let mut test = Self { size: members_from[0] as usize, ..Self::default() };
        for set in cohort.risk_sets().iter().rev() {
            let members = members_from[set.first];
            test.observed += (members - members_from[set.first + set.events]) as usize;
            let share = f64::from(members) / set.at_risk() as f64;
            test.expected += share * set.events as f64;
            test.variance += share * (1.0 - share) * variance_weight(set);
        }
        test
    }

    /// Positive if the group fares worse than the rest.
    pub fn excess(&self) -> f64 {
        self.observed as f64 - self.expected
    }

    /// With one degree of freedom. NaN if the two groups are never at risk together at an event.
    pub fn chi_square(&self) -> f64 {
        if self.variance > 0.0 { self.excess().powi(2) / self.variance } else { f64::NAN }
    }

    /// By the chi-square law, which is too small for a small group.
    pub fn asymptotic_p_value(&self) -> f64 {
        2.0 * normal_upper(self.chi_square().sqrt())
    }
}

/// Fills `into` with the number of members from each position on, the end included.
pub(super) fn count_members(
    patients: usize,
    is_member: impl Fn(usize) -> bool,
    into: &mut Vec<u32>,
) {
    into.resize(patients + 1, 0);
    into[patients] = 0;
    let mut members = 0;
    for (at, count) in into[..patients].iter_mut().enumerate().rev() {
        members += u32::from(is_member(at));
        *count = members;
    }
}

pub(super) fn variance_weight(set: &RiskSet) -> f64 {
    set.events as f64 * set.survivors().len() as f64 / (set.at_risk() - 1).max(1) as f64
}

/// Any number of groups against each other.
#[derive(Clone, Debug, PartialEq)]
pub struct GroupsTest {
    /// NaN if fewer than two groups are ever at risk together at an event.
    pub chi_square: f64,
    pub degrees_of_freedom: usize,
}

impl GroupsTest {
    /// `groups` holds each patient's group, below `count`. `cohort` has no strata.
    pub fn of(cohort: &Cohort, groups: &[usize], count: usize) -> Self {
        let (mut at_risk, mut excess) = (vec![0.0; count], vec![0.0; count]);
        let (mut covariance, mut counted_from) = (vec![0.0; count * count], cohort.len());
        for set in cohort.risk_sets().iter().rev() {
            groups[set.first..counted_from].iter().for_each(|&group| at_risk[group] += 1.0);
            groups[set.with_event()].iter().for_each(|&group| excess[group] += 1.0);
            counted_from = set.first;
            let share = |group: usize| at_risk[group] / set.at_risk() as f64;
            for a in 0..count {
                excess[a] -= share(a) * set.events as f64;
                for b in 0..count {
                    covariance[a * count + b] +=
                        variance_weight(set) * share(a) * (f64::from(a == b) - share(b));
                }
            }
        }
        // The excesses add up to zero, so one group is redundant.
        let free: Vec<usize> =
            (0..count).filter(|a| covariance[a * count + a] > 0.0).skip(1).collect();
        let excess: Vec<f64> = free.iter().map(|&group| excess[group]).collect();
        let mut factor = Cholesky::new(free.len());
        let mut chi_square = f64::NAN;
        if !free.is_empty() && factor.factor(0.0, |a, b| covariance[free[a] * count + free[b]]) {
            let mut solved = excess.clone();
            factor.solve(&mut solved);
            chi_square = dot(&excess, &solved);
        }
        Self { chi_square, degrees_of_freedom: free.len() }
    }

    /// The same test with censoring as the event: whether the groups were followed equally long.
    pub fn of_follow_up(cohort: &Cohort, groups: &[usize], count: usize) -> Self {
        let censored: Vec<f64> = cohort.events().iter().map(|&event| f64::from(!event)).collect();
        let reversed = Cohort::new(cohort.times(), &censored);
        let groups: Vec<usize> = reversed.samples().iter().map(|&at| groups[at]).collect();
        Self::of(&reversed, &groups, count)
    }

    pub fn p_value(&self) -> f64 {
        chi_square_upper(self.chi_square, self.degrees_of_freedom as f64)
    }
}
