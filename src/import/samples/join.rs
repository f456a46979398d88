//! Lines up the rows of each sheet with the samples of the matrix.

use super::RawColumn;
use super::matching::{Matches, match_ids};
use super::table::Table;
use crate::data::{Notice, words};
use crate::error::{Result, refuse};
use crate::import::review::{Decision, Reviewer};
use crate::import::roles::Input;
use crate::import::text::cell;
use crate::import::{Role, names};

/// How many of a sheet's columns are tried as its ids, besides those that are named as ids.
const TRIED_COLUMNS: usize = 20;

pub struct Joiner<'a> {
    samples: &'a [String],
    /// From the matrix's own file. They yield to the sheets.
    attributes: Vec<RawColumn>,
    columns: Vec<RawColumn>,
    /// For each sample, the first sample that has the same row in some sheet.
    shared_rows: Vec<usize>,
}

/// One way to join a sheet.
struct Link {
    column: usize,
    /// The column already joined that holds the same ids, unless they are the samples' own.
    through: Option<String>,
    matches: Matches,
}

impl<'a> Joiner<'a> {
    pub fn new(samples: &'a [String], attributes: Vec<RawColumn>) -> Self {
        Self { samples, attributes, columns: Vec::new(), shared_rows: (0..samples.len()).collect() }
    }

    /// A sheet of patients may fit only once a sheet of samples has given each its patient.
    pub fn join(
        &mut self,
        mut tables: Vec<(&Input, Table)>,
        reviewer: &mut Reviewer,
    ) -> Result<()> {
        while !tables.is_empty() {
            let best = |table: &Table| self.links(table).first().map(|link| link.matches.distinct);
            let next = match tables.len() {
                1 => None,
                count => (0..count).rev().max_by_key(|&index| best(&tables[index].1)),
            };
            let (input, table) = tables.remove(next.unwrap_or(0));
            self.join_one(input, table, reviewer)?;
        }
        Ok(())
    }

    /// The columns that match any sample, each in its best way, and the best of them first.
    fn links(&self, table: &Table) -> Vec<Link> {
        // Row numbers may match numbered samples as well as the real ids do, but mean position.
        let merit = |link: &Link| {
            let name = &table.columns[link.column].name;
            (link.matches.distinct, names::is_sample_id(name), names::is_id(name))
        };
        let mut links = Vec::new();
        for (column, RawColumn { name, cells }) in table.columns.iter().enumerate() {
            if column >= TRIED_COLUMNS && !names::is_id(name) {
                continue;
            }
            let ids: Vec<&str> = cells.iter().map(String::as_str).collect();
            let mut link = Link { column, through: None, matches: match_ids(self.samples, &ids) };
            let holds_same_ids = |known: &&RawColumn| {
                (names::is_sample_id(name) && names::words(&known.name) == names::words(name))
                    || (known.name == "title" && !cells.iter().any(|id| cell::is_number(id)))
            };
            for known in self.columns.iter().chain(&self.attributes).filter(holds_same_ids) {
                let matches = match_ids(&known.cells, &ids);
                if matches.distinct > link.matches.distinct {
                    link = Link { column, through: Some(known.name.clone()), matches };
                }
            }
            if link.matches.distinct > 0 {
                links.insert(links.partition_point(|other| merit(other) >= merit(&link)), link);
            }
        }
        links
    }

    fn join_one(&mut self, input: &Input, table: Table, reviewer: &mut Reviewer) -> Result<()> {
        let document = table.document;
        let mut links = self.links(&table);
        let name_of = |link: &Link| table.columns[link.column].name.as_str();
        if links.is_empty() {
            let problem = format!(
                "No column of {} holds the samples of the matrix. The matrix has ids such as {}, \
                 and the sheet starts with {}. Give the sheet a column with the matrix's ids.",
                document.name(),
                words::list(self.samples.iter().take(3), "and"),
                words::list(table.columns[0].cells.iter().take(3), "and")
            );
            if input.is_given && input.role == Role::Samples {
                refuse!("{problem}");
            }
            reviewer.note(Notice::warning(problem));
            return Ok(());
        }
        let decision =
            Decision::on_file("sample-ids", &document.file, "Which column holds the sample ids?")
                .among(links.iter().map(name_of))
                .guess(Some(name_of(&links[0])));
        let chosen = reviewer.decide_showing(links.len() > 1, decision)?;
        let index = links.iter().position(|link| Some(name_of(link)) == chosen.as_deref());
        let link = links.swap_remove(index.unwrap_or(0));
        self.report(&table, &link, reviewer);
        if input.role == Role::Samples {
            reviewer.summary(input.source).description = format!(
                "{}: {} and {}, matching {} of {}",
                document.format(),
                words::counted(table.columns[0].cells.len(), "row"),
                words::counted(table.columns.len(), "column"),
                words::count(link.matches.rows.iter().filter(|rows| !rows.is_empty()).count()),
                words::counted(self.samples.len(), "sample")
            );
        }
        self.align(table, &link.matches.rows, reviewer);
        Ok(())
    }

    /// Adds the columns of `table`, given the `rows` of each sample.
    fn align(&mut self, table: Table, rows: &[Vec<usize>], reviewer: &mut Reviewer) {
        let mut first_with_row = vec![None; table.columns[0].cells.len()];
        for (sample, rows) in rows.iter().enumerate().filter(|(_, rows)| !rows.is_empty()) {
            let first = *first_with_row[rows[0]].get_or_insert(sample);
            self.shared_rows[sample] = self.shared_rows[sample].min(first);
        }
        let mut conflicts = Vec::new();
        let align = |RawColumn { name, cells }: RawColumn| {
            let cell = |(rows, sample): (&Vec<usize>, &String)| {
                let mut values =
                    rows.iter().map(|&row| &cells[row]).filter(|text| !cell::is_missing(text));
                let first = values.next().cloned().unwrap_or_default();
                if values.all(|value| *value == first) {
                    return first;
                }
                conflicts.push(format!("{name} of {sample}"));
                String::new()
            };
            RawColumn { cells: rows.iter().zip(self.samples).map(cell).collect(), name }
        };
        let columns = table.columns.into_iter().map(align).collect();
        let text =
            format!("Left missing, as rows of {} with the same id disagree", table.document.name());
        reviewer.list(Notice::warning, &text, "value", conflicts);
        self.add(columns, &table.document.file, reviewer);
    }

    fn report(&self, table: &Table, link: &Link, reviewer: &mut Reviewer) {
        let (name, ids) = (table.document.name(), &table.columns[link.column].cells);
        let pairs = || self.samples.iter().zip(&link.matches.rows);
        let absent = pairs().filter(|(_, rows)| rows.is_empty()).map(|(sample, _)| sample.clone());
        let text = format!("Kept, but with no row in {name} and so with missing values");
        reviewer.list(Notice::warning, &text, "sample", absent.collect());

        let mut is_used = vec![false; ids.len()];
        link.matches.rows.iter().flatten().for_each(|&row| is_used[row] = true);
        let unused = (0..ids.len()).filter(|&row| !is_used[row]);
        let unused =
            unused.map(|row| if ids[row].is_empty() { "(no id)".into() } else { ids[row].clone() });
        reviewer.list(
            Notice::info,
            &format!("In {name} but not in the matrix"),
            "row",
            unused.collect(),
        );

        let matched = || pairs().filter_map(|(sample, rows)| Some((sample, &ids[*rows.first()?])));
        let rewritten = matched()
            .filter(|(sample, id)| sample != id)
            .map(|(sample, id)| format!("{sample} is {id}"));
        let text = match &link.through {
            Some(column) => format!("Matched to {name} through the column \"{column}\""),
            None => format!("Matched to {name}, where the id is spelled or cut differently"),
        };
        reviewer.list(Notice::info, &text, "sample", rewritten.collect());
        let trimmed = matched().map(|(_, id)| id).filter(|&id| table.padded.contains(id));
        let text = format!("Matched once the spaces after them in {name} were trimmed");
        reviewer.list(Notice::info, &text, "id", trimmed.cloned().collect());
    }

    /// A column that is there already is completed, or renamed if the two disagree.
    pub fn add(&mut self, columns: Vec<RawColumn>, origin: &str, reviewer: &mut Reviewer) {
        let mut renamed = Vec::new();
        for mut column in columns {
            if let Some(known) = self.columns.iter_mut().find(|known| known.name == column.name) {
                let agree = |(a, b): (&String, &String)| {
                    a == b || cell::is_missing(a) || cell::is_missing(b)
                };
                if known.cells.iter().zip(&column.cells).all(agree) {
                    let gaps = known
                        .cells
                        .iter_mut()
                        .zip(column.cells)
                        .filter(|(known, _)| cell::is_missing(known));
                    gaps.for_each(|(known, cell)| *known = cell);
                    continue;
                }
                column.name = format!("{} ({origin})", column.name);
                renamed.push(column.name.clone());
            }
            self.columns.push(column);
        }
        reviewer.list(
            Notice::info,
            "Renamed, as another file has other values under the name",
            "column",
            renamed,
        );
    }

    /// The columns, and for each sample the first that shares a row with it.
    pub fn finish(mut self, reviewer: &mut Reviewer) -> (Vec<RawColumn>, Vec<usize>) {
        let attributes = std::mem::take(&mut self.attributes);
        self.add(attributes, "matrix", reviewer);
        (self.columns, self.shared_rows)
    }
}
