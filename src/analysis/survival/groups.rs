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
        Self { title: title.into(), cohort, codes: levels.iter().map(code).collect(), groups }
    }
}
