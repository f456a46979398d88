//! What names and describes the genes and samples of a matrix, going by its first rows.

use super::formats::Format;
use super::preview::Preview;
use crate::data::Notice;
use crate::data::distinct::distinct;
use crate::error::{Result, refuse};
use crate::import::names;
use crate::import::review::{Decision, Reviewer};
use crate::import::samples::RawColumn;
use crate::import::text::Row;

impl Preview<'_> {
    /// A table with a line for each gene and sample would pass for one sample with repeated genes.
    pub fn refuse_long_table(&self, label_columns: &[usize]) -> Result<()> {
        let names = || label_columns.iter().map(|&column| &self.names[column]);
        if let Some(samples) = names().find(|name| names::is_sample_id(name))
            && names().any(|name| names::is_gene_id(name))
        {
            refuse!(
                "{} has one value on each line, with its sample in the column \"{samples}\". Save \
                 it with a row for each gene and a column for each sample.",
                self.document.name()
            );
        }
        Ok(())
    }

    pub fn label_columns(
        &self,
        id_column: usize,
        others: &[usize],
        samples_in_rows: bool,
        reviewer: &mut Reviewer,
    ) -> Result<Vec<usize>> {
        let mut others: Vec<usize> = (others.iter().copied())
            .filter(|&column| self.is_numeric[column].is_some() || !self.names[column].is_empty())
            .collect();
        let could_name = |&&column: &&usize| {
            let name = &self.names[column];
            column == id_column
                || names::is_id(name)
                || (self.is_numeric[column] == Some(false) && names::has_word(name, "description"))
        };
        let candidates: Vec<usize> = others.iter().filter(could_name).copied().collect();
        let question = format!(
            "Which column names the {}?",
            if samples_in_rows { "samples" } else { "genes" }
        );
        let decision = Decision::on_file("ids", &self.document.file, question)
            .among(candidates.iter().map(|&column| self.label(column)))
            .guess(Some(&self.label(id_column)));
        let chosen = reviewer.decide_showing(candidates.len() > 1, decision)?;
        let is_chosen = |&&column: &&usize| Some(self.label(column)) == chosen;
        let id_column = *candidates.iter().find(is_chosen).unwrap_or(&id_column);
        others.retain(|&column| column != id_column);

        let (named, unnamed): (Vec<usize>, Vec<usize>) =
            others.iter().partition(|&&column| !self.names[column].is_empty());
        let labels = |columns: &[usize]| columns.iter().map(|&column| self.label(column)).collect();
        let unnamed: Vec<usize> =
            unnamed.into_iter().filter(|&column| column > id_column).collect();
        reviewer.list(Notice::warning, "Set aside for having no name", "column", labels(&unnamed));
        let mut columns = vec![id_column];
        if samples_in_rows {
            reviewer.list(
                Notice::info,
                "Read as facts about the samples",
                "column",
                labels(&named),
            );
            columns.extend(named);
        } else {
            reviewer.list(Notice::info, "Set aside, not being samples", "column", labels(&named));
            columns.extend(named.iter().find(|&&column| names::is_id(&self.names[column])));
        }
        Ok(columns)
    }

    pub fn value_names(
        &self,
        values: &[usize],
        format: Format,
        samples_in_rows: bool,
    ) -> Vec<String> {
        let given = || values.iter().map(|&column| self.names[column].as_str());
        let names_measure = |name: &str| {
            name.is_empty()
                || names::consists_of(name, &["raw read reads count counts tpm fpkm value"])
        };
        if matches!(format, Format::Star | Format::Quantified(..))
            || (values.len() == 1 && given().all(names_measure))
        {
            return vec![names::file_stem(&self.document.file).into(); values.len()];
        }
        let is_alignment =
            |name: &str| [".bam", ".sam", ".cram"].iter().any(|end| name.ends_with(end));
        if !samples_in_rows && given().all(is_alignment) {
            let stems: Vec<String> = given().map(|path| names::file_stem(path).into()).collect();
            if distinct(stems.iter().map(String::as_str)).len() == stems.len() {
                return stems;
            }
        }
        given().map(Into::into).collect()
    }

    pub fn attributes(
        &self,
        id_column: usize,
        values: &[usize],
        reviewer: &mut Reviewer,
    ) -> Vec<RawColumn> {
        let lines = self.subheaders.iter().map(|row| row.excerpt()).collect();
        reviewer.list(Notice::info, "Read as describing the samples, not as genes", "line", lines);
        let column = |row: &&Row| RawColumn {
            name: match row.cell(id_column) {
                "" => format!("line {}", row.line),
                name => name.into(),
            },
            // The Connectivity Map writes -666 for a missing value.
            cells: values
                .iter()
                .map(|&column| match row.cell(column) {
                    "-666" => String::new(),
                    text => text.into(),
                })
                .collect(),
        };
        self.subheaders
            .iter()
            .filter(|row| !names::is_gene_id(row.cell(id_column)))
            .map(column)
            .collect()
    }
}
