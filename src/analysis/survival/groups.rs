//! Groups of patients, each with its survival curve.

use crate::figure::Color;
use crate::stats::survival::{Cohort, KaplanMeier};

#[derive(Clone)]
pub struct Label {
    /// Such as "High".
    pub name: String,
    /// Such as "> 8.2". May be empty.
    pub range: String,
    /// What follows "patients with", such as "high EGFR".
    pub phrase: String,
}

pub struct Group {
    pub label: Label,
    /// The position of its label among those given, some of which may have no patients.
    pub level: usize,
    pub cohort: Cohort,
    pub curve: KaplanMeier,
}

pub struct Groups {
    /// What parts the groups, such as a gene.
    pub title: String,
    pub cohort: Cohort,
    /// Each patient's position in `groups`.
    pub codes: Vec<usize>,
    /// None is empty. The first is the reference.
    pub groups: Vec<Group>,
}

impl Label {
    pub fn plain(name: &str, phrase: String) -> Self {
        Self { name: name.into(), range: String::new(), phrase }
    }

    /// "High (> 8.2)".
    pub fn in_full(&self) -> String {
        let Self { name, range, .. } = self;
        if range.is_empty() { name.clone() } else { format!("{name} ({range})") }
    }
}

impl Group {
    pub fn color(&self) -> Color {
        Color::group(self.level)
    }
}

/// The position of the group that others are compared with, given each one's number of `events`.
///
/// Against a group with no events every hazard ratio is infinite, so the one with the most takes
/// its place. Of two groups, either way round has no ratio.
pub fn usual_reference(events: &[usize]) -> usize {
    match events {
        [0, _, _, ..] => (0..events.len()).rev().max_by_key(|&group| events[group]).unwrap_or(0),
        _ => 0,
    }
}

impl Groups {
    /// `levels` holds each patient's position in `labels`. `cohort` has no strata.
    pub fn new(title: &str, cohort: Cohort, labels: Vec<Label>, levels: &[usize]) -> Self {
        let groups: Vec<Group> = (labels.into_iter().enumerate())
            .filter(|(level, _)| levels.contains(level))
            .map(|(level, label)| {
                let cohort = cohort.subset(|at| levels[at] == level);
                Group { label, level, curve: KaplanMeier::of(&cohort), cohort }
            })
            .collect();
        let code = |&level: &usize| groups.partition_point(|group| group.level < level);
        let codes = levels.iter().map(code).collect();
        let events: Vec<usize> = groups.iter().map(|group| group.cohort.event_count()).collect();
        Self { title: title.into(), cohort, codes, groups }.against(usual_reference(&events))
    }

    /// With the group at this position first, and the others in their order.
    pub fn against(mut self, reference: usize) -> Self {
        if reference > 0 {
            self.groups[..=reference].rotate_right(1);
            for code in &mut self.codes {
                *code = if *code == reference { 0 } else { *code + usize::from(*code < reference) };
            }
        }
        self
    }
}
