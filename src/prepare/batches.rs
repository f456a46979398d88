//! Batch correction: the design from the sample sheet, its checks, and the account of ComBat.

use super::{Record, Selection};
use crate::data::indices::others;
use crate::data::words::{count, counted, list};
use crate::data::{Notice, SampleSheet};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::math::Matrix;
use crate::stats::normalize::{BatchDesign, DesignFault, combat};

const REFERENCE: &str = "Johnson WE, Li C, Rabinovic A (2007). Adjusting batch effects in \
    microarray expression data using empirical Bayes methods. Biostatistics 8:118-127.";

/// A gene with missing values costs time in proportion to the cube of this.
const MOST_GROUPS: usize = 200;
/// Below this [`BatchDesign::balance`], corrected values overstate the evidence noticeably.
const POOR_BALANCE: f64 = 0.75;

/// The samples that have a batch, by batch and group.
pub struct Correction {
    batch: Labelling,
    group: Option<Labelling>,
    /// Those that have a batch, in the order of the labellings' codes.
    members: Vec<usize>,
}

struct Labelling {
    column: String,
    levels: Vec<String>,
    codes: Vec<usize>,
}

impl Labelling {
    /// Samples without a value form a level of their own.
    fn of(sheet: &SampleSheet, name: &str) -> Result<Self> {
        let column = sheet.column(name)?;
        let mut factor = column.as_factor();
        let codes = factor.codes.iter().map(|code| code.unwrap_or(factor.levels.len())).collect();
        if factor.codes.contains(&None) {
            factor.levels.push("without a value".into());
        }
        Ok(Self { column: column.name.clone(), levels: factor.levels, codes })
    }

    fn members_of(&self, level: usize) -> impl Iterator<Item = usize> {
        (0..self.codes.len()).filter(move |&member| self.codes[member] == level)
    }
}

impl Correction {
    pub fn plan(sheet: &SampleSheet, batch: &str, group: Option<&str>) -> Result<Self> {
        let labels = &sheet.column(batch)?.labels;
        let members: Vec<usize> = (0..labels.len()).filter(|&s| labels[s].is_some()).collect();
        if members.is_empty() {
            refuse!("No sample has a value in \"{batch}\". Choose another column as the batch.")
        }
        let sheet = sheet.select(&members);
        let group = group.map(|name| Labelling::of(&sheet, name)).transpose()?;
        if let Some(group) = group.as_ref().filter(|group| group.levels.len() > MOST_GROUPS) {
            refuse!(
                "Batch correction can preserve up to {MOST_GROUPS} groups, and \"{}\" has {}. \
                 Choose a column with fewer values as the groups.",
                group.column,
                count(group.levels.len())
            )
        }
        Ok(Self { batch: Labelling::of(&sheet, batch)?, group, members })
    }

    pub fn apply(
        &self,
        values: &mut Matrix,
        selection: &Selection,
        record: &mut Record,
        job: &Job,
    ) -> Result<()> {
        let Labelling { column, levels, .. } = &self.batch;
        if let [only] = &levels[..] {
            let text = format!("There was nothing to correct: the only {column} is {only}.");
            record.step(Notice::warning(text));
            return job.advance(1.0);
        }
        let design = self.design()?;
        let corrected = combat(values, &design, job)?;
        if !corrected.contains(&true) {
            refuse!(
                "ComBat learns from many genes at once, and fewer than two vary within every \
                 batch of \"{column}\". Exclude the smallest batches, or do not correct for batch."
            )
        }

        let what = if design.corrects_means_only() { "mean" } else { "mean and spread" };
        let preserving = (self.group.as_ref())
            .map(|group| format!(", preserving the differences by {}", group.column))
            .unwrap_or_default();
        let batches = format!("{} batches ({column}){preserving}", count(levels.len()));
        let mut text = format!("ComBat corrected each gene's {what} in {batches}.");
        if self.group.is_none() {
            text +=
                " If the study compares groups, choose their column to protect their differences.";
        }
        record.step(Notice::info(text).listing(self.cross_table()));
        record.method(
            format!(
                "Parametric ComBat (Johnson et al. 2007) adjusted each gene's {what} in {batches}."
            ),
            REFERENCE,
        );
        self.note_weaknesses(&design, &selection.samples(), record);

        let genes = selection.genes();
        let left = genes.iter().zip(&corrected).filter(|(_, done)| !**done).map(|(id, _)| id);
        let left: Vec<&String> = left.collect();
        if !left.is_empty() {
            let sentence = format!(
                "ComBat left {} uncorrected for being constant within a batch or having too few \
                 values in one.",
                counted(left.len(), "gene")
            );
            record.step(Notice::warning(&sentence).listing(left));
            record.method(sentence, None);
        }
        Ok(())
    }

    fn design(&self) -> Result<BatchDesign> {
        let one_group = vec![0; self.members.len()];
        let groups = self.group.as_ref().map_or(&one_group, |group| &group.codes);
        let batch = &self.batch.column;
        match (BatchDesign::new(&self.members, &self.batch.codes, groups), &self.group) {
            (Ok(design), _) => Ok(design),
            (Err(DesignFault::Confounded), Some(group)) => refuse!(
                "The batch \"{batch}\" is confounded with the groups \"{}\": {}. Removing the \
                 differences between batches would remove those between groups too, and no method \
                 can tell them apart. Do not correct for this batch, or keep only groups that \
                 share batches.",
                group.column,
                list(self.cross_table(), "and")
            ),
            _ => refuse!(
                "The {} are too few for {} batches of \"{batch}\": no variation is left within \
                 them. Choose a column in which several samples share each batch.",
                counted(self.members.len(), "sample"),
                count(self.batch.levels.len())
            ),
        }
    }

    /// For each batch, a phrase such as "batch 2 has 3 samples (case: 2 and control: 1)".
    fn cross_table(&self) -> Vec<String> {
        let describe = |(code, level): (usize, &String)| {
            let members = || self.batch.members_of(code);
            let size = counted(members().count(), "sample");
            let mut text = format!("{} {level} has {size}", self.batch.column);
            if let Some(group) = &self.group {
                let mut sizes = vec![0; group.levels.len()];
                members().for_each(|member| sizes[group.codes[member]] += 1);
                let parts = sizes.iter().zip(&group.levels).filter(|(size, _)| **size > 0);
                let parts = parts.map(|(size, name)| format!("{name}: {size}"));
                text += &format!(" ({})", list(parts, "and"));
            }
            text
        };
        self.batch.levels.iter().enumerate().map(describe).collect()
    }

    fn note_weaknesses(&self, design: &BatchDesign, samples: &[String], record: &mut Record) {
        if design.corrects_means_only() {
            let batches = (0..self.batch.levels.len()).map(|code| self.batch.members_of(code));
            let alone = batches.map(Vec::from_iter).filter(|members| members.len() == 1);
            let alone: Vec<&String> = alone.map(|only| &samples[self.members[only[0]]]).collect();
            let text = format!(
                "A batch of one sample limits ComBat to a weaker correction of all batches' \
                 means. For the full correction, exclude the {} concerned.",
                counted(alone.len(), "sample")
            );
            record.step(Notice::warning(text).listing(alone));
        }
        if let Some(group) = self.group.as_ref().filter(|_| design.balance() < POOR_BALANCE) {
            let text = format!(
                "The groups ({}) are spread unevenly over the batches, so comparing them after \
                 ComBat overstates the evidence. Where an analysis allows it, adjust for batch as \
                 a covariate instead.",
                group.column
            );
            record.step(Notice::warning(text).listing(self.cross_table()));
        }
        let without = others(samples, &self.members);
        if !without.is_empty() {
            let sentence = format!(
                "ComBat left {} without a batch uncorrected.",
                counted(without.len(), "sample")
            );
            record.step(Notice::warning(&sentence).listing(without));
            record.method(sentence, None);
        }
    }
}
