//! Reads the files that an analysis's options name, each by itself.

use foldhash::HashSet;

use super::matrix::tidy_ids;
use super::review::Reviewer;
use super::roles::{self, Input};
use super::text::{Header, cell};
use super::{Choices, Limits, Review, Role, Source, gene_lists, gene_sets, ranks};
use crate::data::{GeneSets, Notice, Ranks};
use crate::error::{Result, refuse};
use crate::job::Job;

/// What a file holds, and what was dropped or recoded on the way.
#[derive(Clone, Debug)]
pub struct Attached<T> {
    pub content: T,
    pub notices: Vec<Notice>,
}

/// A table as text, without its titles, comments and blank rows.
#[derive(Clone, Debug, PartialEq)]
pub struct TextTable {
    /// The name of each column. Empty if the file starts with data.
    pub header: Vec<String>,
    /// At least one.
    pub rows: Vec<TextRow>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TextRow {
    /// For messages; counted from 1.
    pub line: usize,
    /// Trimmed, and as many in every row.
    pub cells: Vec<String>,
}

impl TextRow {
    /// The number in a cell, with either decimal mark. `None` for text, a missing value, or a
    /// number such as `1,234` that could be read in two ways.
    pub fn number(&self, column: usize) -> Option<f64> {
        cell::number(self.cells.get(column)?, cell::DecimalMark::Unknown)
    }
}

/// GMT, GMX, a table of sets and genes, or a plain list as one set.
pub fn read_gene_sets(source: &Source, limits: &Limits, job: &Job) -> Result<Attached<GeneSets>> {
    read(source, Role::Sets, limits, job, |input, reviewer| gene_sets::read(&[input], reviewer))
}

/// RNK, or a table of results with a column of scores.
pub fn read_ranks(source: &Source, limits: &Limits, job: &Job) -> Result<Attached<Ranks>> {
    read(source, Role::Ranks, limits, job, ranks::read)
}

/// Distinct ids in the file's order: one a line, all on one line, or the id column of a table.
pub fn read_gene_list(
    source: &Source,
    limits: &Limits,
    job: &Job,
) -> Result<Attached<Vec<String>>> {
    read(source, Role::Sets, limits, job, |input, reviewer| {
        let document = input.document();
        let mut genes = gene_lists::listed_genes(document, &document.whole()?, reviewer);
        if genes.is_empty() {
            refuse!("{} lists no genes. Write one gene on each line.", document.name());
        }
        tidy_ids(&mut genes, &document.file, reviewer)?;
        let mut seen = HashSet::default();
        let repeats = genes.extract_if(.., |gene| !seen.insert(gene.clone())).collect();
        reviewer.list(Notice::info, "Listed again, and counted once", "gene", repeats);
        Ok(genes)
    })
}

/// Any small table, such as the edges of a network or the genes of probes.
pub fn read_table(source: &Source, limits: &Limits, job: &Job) -> Result<Attached<TextTable>> {
    read(source, Role::Sets, limits, job, |input, reviewer| {
        let document = input.document();
        let grid = document.whole()?;
        let header = Header::of_ids(document, &grid, reviewer);
        let rows = || grid.rows_from(header.body);
        let width = match header.names.is_empty() {
            true => rows().map(|row| row.extent()).max().unwrap_or(0),
            false => header.width(&grid),
        };
        if let Some(row) = rows().find(|row| row.extent() > width) {
            refuse!("{}", row.length_problem(document.name(), width));
        }
        let rows: Vec<TextRow> = (gene_lists::rows_of_ids(&grid, &header, reviewer).into_iter())
            .map(|row| TextRow {
                line: row.line,
                cells: (0..width).map(|column| row.cell(column).into()).collect(),
            })
            .collect();
        if rows.is_empty() {
            refuse!("{} has no rows of data below its first lines.", document.name());
        }
        let mut header = header.names;
        header.truncate(width);
        Ok(TextTable { header, rows })
    })
}

fn read<T>(
    source: &Source,
    role: Role,
    limits: &Limits,
    job: &Job,
    content: impl FnOnce(&Input, &mut Reviewer) -> Result<T>,
) -> Result<Attached<T>> {
    let (choices, mut review) = (Choices::new(), Review::of_unread([&source.name]));
    let reviewer = &mut Reviewer::new(&choices, &mut review);
    let content = content(&roles::open_as(source, role, limits, reviewer, job)?, reviewer)?;
    Ok(Attached { content, notices: review.notices })
}
