//! The hypergeometric test of one group of genes against every set.

use crate::analysis::parts::sets::MatchedSets;
use crate::data::{Column, NumberStyle};
use crate::error::Result;
use crate::job::Job;
use crate::math::tail::hypergeometric_at_least;

/// The test is exact, so it suits smaller sets than the scores of the other analyses do.
pub const SMALLEST_SET: usize = 5;
pub const USUAL_FDR: f64 = 0.05;

/// A group of genes within the background.
pub struct Group {
    /// For each row. Only rows that stand for their gene are marked.
    pub holds: Vec<bool>,
    pub size: usize,
    pub background: usize,
}

#[derive(Clone, Copy)]
pub struct Overlap {
    pub count: usize,
    pub expected: f64,
    pub p_value: f64,
}

impl Group {
    /// A gene is in the group if any of its rows is.
    pub fn new(rows: impl IntoIterator<Item = usize>, sets: &MatchedSets) -> Self {
        let mut holds = vec![false; sets.stand_ins.len()];
        rows.into_iter().for_each(|row| holds[sets.stand_ins[row]] = true);
        Self {
            size: holds.iter().filter(|&&held| held).count(),
            holds,
            background: (0..sets.stand_ins.len()).filter(|&row| sets.stand_ins[row] == row).count(),
        }
    }

    pub fn among(&self, members: &[usize]) -> impl Iterator<Item = usize> {
        members.iter().copied().filter(|&row| self.holds[row])
    }

    pub fn test(&self, sets: &MatchedSets, job: &Job) -> Result<Vec<Overlap>> {
        let test = |(): &mut (), set: usize| {
            let members = &sets.members[set];
            let count = self.among(members).count();
            let p_value = hypergeometric_at_least(count, self.background, members.len(), self.size);
            Overlap {
                count,
                expected: members.len() as f64 * self.size as f64 / self.background as f64,
                p_value: p_value.max(f64::MIN_POSITIVE),
            }
        };
        job.map(sets.members.len(), || (), test)
    }

    /// The names of a set's genes that are in the group, in alphabetical order.
    pub fn listing(&self, sets: &MatchedSets, set: usize) -> String {
        let rows = self.among(&sets.members[set]);
        let mut labels: Vec<&str> = rows.map(|row| sets.labels[row].as_str()).collect();
        labels.sort_unstable();
        labels.join(", ")
    }
}

impl Overlap {
    pub fn fold(&self) -> f64 {
        if self.count == 0 { 0.0 } else { self.count as f64 / self.expected }
    }
}

/// `overlap`, `expected` and `fold_enrichment`. `group` is what was tested, such as "the list".
pub fn columns(overlaps: &[Overlap], group: &str) -> [Column; 3] {
    let column = |name, label, style, value: fn(&Overlap) -> f64| {
        Column::numbers(name, label, style, overlaps.iter().map(value))
    };
    [
        column("overlap", "Overlap", NumberStyle::Integer, |overlap| overlap.count as f64)
            .with_help(&format!("The genes of the set that are in {group}.")),
        column("expected", "Expected", NumberStyle::Decimal, |overlap| overlap.expected)
            .with_help(&format!("The mean overlap if {group} were drawn from the background.")),
        column("fold_enrichment", "Enrichment", NumberStyle::Decimal, Overlap::fold)
            .with_help("The overlap divided by the expected overlap."),
    ]
}
