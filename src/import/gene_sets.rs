//! Reads gene sets: one on each line (GMT), one in each column (GMX), or a gene on each line.

use foldhash::{HashMap, HashSet};

use super::gene_lists::listed_genes;
use super::names;
use super::review::Reviewer;
use super::roles::Input;
use super::text::{Document, Row, cell};
use crate::data::{GeneSet, GeneSets, Notice, words};
use crate::error::{Result, refuse};

const SET_WORDS: &str = "set geneset gs pathway term signature module";

pub fn read(inputs: &[&Input], reviewer: &mut Reviewer) -> Result<GeneSets> {
    let mut sets = Vec::new();
    for input in inputs {
        let document = input.document();
        let (format, mut found) = sets_in(document, reviewer)?;
        let empty = found.extract_if(.., |set| set.genes.is_empty()).map(|set| set.name).collect();
        if found.is_empty() {
            refuse!(
                "{} holds no gene sets. A GMT file has one set a line: its name, a description \
                 and its genes, with tabs between them.",
                document.name()
            );
        }
        reviewer.list(Notice::warning, "Set aside for having no genes", "set", empty);
        reviewer.summary(input.source).description =
            format!("{format}: {}", words::counted(found.len(), "gene set"));
        sets.extend(found);
    }
    let mut set_names: Vec<String> = sets.iter().map(|set| set.name.clone()).collect();
    names::make_unique(&mut set_names);
    let mut renamed = Vec::new();
    for (set, name) in sets.iter_mut().zip(set_names).filter(|(set, name)| set.name != *name) {
        renamed.push(name.clone());
        set.name = name;
    }
    reviewer.list(Notice::info, "Renamed, as another has the same name", "gene set", renamed);
    let name = words::list(inputs.iter().map(|input| &input.document().file), "and");
    Ok(GeneSets { name, sets })
}

/// The Connectivity Map writes -666 for a missing value.
fn is_blank(text: &str) -> bool {
    cell::is_missing(text) || text == "-666"
}

fn gene_set<'a>(name: &str, description: &str, genes: impl Iterator<Item = &'a str>) -> GeneSet {
    // Enrichr writes a weight after each gene, as in "TP53,1.0".
    let without_weight = |gene: &'a str| match gene.split_once(',') {
        Some((gene, weight)) if weight.is_empty() || cell::is_number(weight) => gene,
        _ => gene,
    };
    let mut seen = HashSet::default();
    let genes = genes.map(without_weight).map(names::stable_id);
    GeneSet {
        name: name.into(),
        description: if is_blank(description) { String::new() } else { description.into() },
        genes: genes
            .filter(|gene| !gene.is_empty() && seen.insert(*gene))
            .map(Into::into)
            .collect(),
    }
}

fn sets_in(document: &Document, reviewer: &mut Reviewer) -> Result<(&'static str, Vec<GeneSet>)> {
    let grid = document.whole()?;
    let all: Vec<&Row> = grid.rows_from(0).collect();
    let width = all.iter().map(|row| row.extent()).max().unwrap_or(0);
    let titles = (0..all.len().min(6)).rev().find(|&count| {
        let is_short = |row: &&Row| row.filled().count() < all[count].filled().count().min(3);
        all[count].filled().count() > 1 && all[..count].iter().all(is_short)
    });
    let (titles, rows) = all.split_at(titles.unwrap_or(0));

    let by_lines = |reviewer: &mut Reviewer| {
        let lines = all.iter().map(|row| row.cells.iter().map(String::as_str).collect());
        Ok(("GMT", described_sets(lines.collect(), false, reviewer)))
    };
    let is_gmx = document.has_extension("gmx");
    if width == 0 || document.has_extension("gmt") {
        return by_lines(reviewer);
    }
    if width == 1 && !is_gmx {
        let genes = listed_genes(document, &grid, reviewer);
        let set = gene_set(names::file_stem(&document.file), "", genes.iter().map(String::as_str));
        return Ok(("List of genes", vec![set]));
    }
    let has_gaps = || rows.iter().any(|row| row.cell(0).is_empty());
    let is_in_columns =
        rows[0].extent() == width && (width == 2 || rows.len() > width || has_gaps());
    let found = match Some(rows).filter(|_| !is_gmx).and_then(paired_sets) {
        Some(sets) => ("Table of sets and genes", sets),
        None if is_gmx || is_in_columns => {
            document.limits().check_cells(document.name(), rows.len() as u64 * width as u64)?;
            let columns = (0..width).map(|at| rows.iter().map(|row| row.cell(at)).collect());
            let format = if is_gmx { "GMX" } else { "A set in each column" };
            (format, described_sets(columns.collect(), !is_gmx, reviewer))
        }
        None => return by_lines(reviewer),
    };
    let text = format!("Set aside above the table in {}", document.name());
    reviewer.list(Notice::info, &text, "line", titles.iter().map(|row| row.excerpt()).collect());
    Ok(found)
}

/// Each list is a name, a description and genes. People often leave out the description, above all
/// in a layout that they `made_up`, and the first gene must not be taken for it.
fn described_sets(lists: Vec<Vec<&str>>, made_up: bool, reviewer: &mut Reviewer) -> Vec<GeneSet> {
    let members: HashSet<&str> =
        lists.iter().flat_map(|list| list.iter().skip(2)).copied().collect();
    let starts_with_gene = |list: &&Vec<&str>| match list[..] {
        [name, second, ..] if second != name && !is_blank(second) => {
            members.contains(second)
                || names::looks_like_gene(second)
                || (made_up && !second.contains([' ', '/']))
        }
        _ => false,
    };
    let are_described = 3 * lists.iter().filter(starts_with_gene).count() <= lists.len();
    if !are_described {
        reviewer.note(Notice::info("The sets have no descriptions: genes follow each name."));
    }
    let set = |list: &Vec<&str>| {
        let description = list.get(1).copied().filter(|_| are_described).unwrap_or("");
        gene_set(list[0], description, list.iter().skip(1 + usize::from(are_described)).copied())
    };
    lists.iter().filter(|list| list.iter().any(|cell| !cell.is_empty())).map(set).collect()
}

/// The sets of a table with a set and a gene on each line, which shows in its repeated names.
fn paired_sets(rows: &[&Row]) -> Option<Vec<GeneSet>> {
    let first = rows[0];
    let is_named = |column: usize| names::has_word(first.cell(column), SET_WORDS);
    let names_genes = |&column: &usize| !is_named(column) && names::is_gene_id(first.cell(column));
    let repeats = |&column: &usize| {
        let mut seen = HashSet::default();
        let cells = rows.iter().map(|row| row.cell(column)).filter(|cell| !is_blank(cell));
        3 * cells.filter(|&cell| !seen.insert(cell)).count() >= rows.len()
    };
    let gene_column = (0..first.extent()).find(names_genes);
    let set_column = match gene_column {
        Some(genes) => {
            let others = || (0..first.extent()).filter(|&column| column != genes);
            let named = || others().filter(|&column| is_named(column));
            named().find(repeats).or_else(|| others().find(repeats)).or_else(|| named().next())?
        }
        None => Some(0).filter(repeats)?,
    };
    let mut members: Vec<(&str, Vec<&str>)> = Vec::new();
    let mut positions = HashMap::default();
    for row in &rows[usize::from(gene_column.is_some())..] {
        let position = *positions.entry(row.cell(set_column)).or_insert(members.len());
        if position == members.len() {
            members.push((row.cell(set_column), Vec::new()));
        }
        members[position].1.push(row.cell(gene_column.unwrap_or(1)));
    }
    Some(members.into_iter().map(|(name, genes)| gene_set(name, "", genes.into_iter())).collect())
}
