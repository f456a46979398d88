//! Samples that resemble another patient's far more than their own patient's.

use crate::data::{Notice, SampleColumn, SampleSheet, words};
use crate::stats::cluster::{Distances, Neighbours};
use crate::stats::sample_profile::median_of_present;

/// A column with fewer or larger sets of samples holds groups, not patients.
const FEWEST_PATIENTS: usize = 4;
const MOST_SAMPLES_EACH: usize = 8;
/// How clearly, in median absolute deviations, samples must lie closer to their own patient's.
const SEPARATION: f64 = 3.0;

pub struct Swaps<'a> {
    column: &'a str,
    /// Each with the sample of another patient that it resembles.
    suspects: Vec<(usize, usize)>,
}

impl<'a> Swaps<'a> {
    /// By the first column whose values tell the samples apart as patients would.
    pub fn find(sheet: &'a SampleSheet, distances: &Distances) -> Option<Self> {
        sheet.columns.iter().find_map(|column| Self::by(column, distances))
    }

    fn by(column: &'a SampleColumn, distances: &Distances) -> Option<Self> {
        let all = neighbours(column, distances)?;
        let median = |of: &dyn Fn(&Neighbours) -> f64| median_of_present(all.iter().map(of));
        let gap = median(&|n| n.other - n.own);
        let spread = median(&|n| (n.other - n.own - gap).abs());
        // The partner that a swap leaves behind is far from everyone, and is no suspect.
        let close = median(&|n| n.own) + gap / 2.0;
        let suspects = all.iter().filter(|n| n.other < close && n.own - n.other > gap / 2.0);
        let suspects = suspects.map(|n| (n.row, n.stranger)).collect();
        (gap > SEPARATION * spread).then_some(Self { column: &column.name, suspects })
    }

    pub fn suspects(&self, sample: usize) -> bool {
        self.suspects.iter().any(|&(suspect, _)| suspect == sample)
    }

    pub fn notice(&self, ids: &[String]) -> Notice {
        let column = self.column;
        if self.suspects.is_empty() {
            return Notice::info(format!(
                "Checked by {column}, no sample looks swapped. This check misses many swaps."
            ));
        }
        let text = format!(
            "Samples of one {column} are alike, but {} far more like another {column}'s. Check \
             for a swap.",
            match self.suspects.len() {
                1 => "one is".into(),
                several => format!("{} are", words::count(several)),
            }
        );
        let describe = |&(a, b): &(usize, usize)| format!("{} resembles {}", ids[a], ids[b]);
        Notice::warning(text).listing(self.suspects.iter().map(describe))
    }

    pub fn rule(&self) -> String {
        format!(
            " It also stands out, as a possible swap, if it is as close to a sample of another {0} \
             as samples of one {0} usually are, and clearly farther from its own.",
            self.column
        )
    }
}

/// For each sample that has a partner. `None` if the column cannot hold patients.
fn neighbours(column: &SampleColumn, distances: &Distances) -> Option<Vec<Neighbours>> {
    let patients = column.as_factor();
    let sizes = patients.sizes();
    let repeated = sizes.iter().filter(|&&size| size > 1).count();
    if repeated < FEWEST_PATIENTS || sizes.iter().any(|&size| size > MOST_SAMPLES_EACH) {
        return None;
    }
    Some(distances.neighbours(&patients.codes))
}
