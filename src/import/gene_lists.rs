//! Reads gene sets (GMT, GMX, plain lists) and rankings (RNK, tables of results).

use std::collections::{HashMap, HashSet};

use super::matrix::tidy_ids;
use super::names;
use super::review::{Decision, Reviewer};
use super::roles::Input;
use super::text::{Document, Grid, Header, Row, cell};
use crate::data::{GeneSet, GeneSets, Notice, Ranks, words};
use crate::error::{Result, refuse};

pub fn read_sets(inputs: &[&Input], reviewer: &mut Reviewer) -> Result<GeneSets> {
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

fn gene_set<'a>(name: &str, description: &str, genes: impl Iterator<Item = &'a str>) -> GeneSet {
    let mut seen = HashSet::new();
    let genes = genes.map(names::stable_id).filter(|gene| !gene.is_empty() && seen.insert(*gene));
    let is_blank = cell::is_missing(description) || description == "-666";
    GeneSet {
        name: name.into(),
        description: if is_blank { String::new() } else { description.into() },
        genes: genes.map(Into::into).collect(),
    }
}

/// The ids in a list or in the id column of a table, repeats included.
pub fn listed_genes(document: &Document, grid: &Grid, reviewer: &mut Reviewer) -> Vec<String> {
    let header = Header::of_ids(document, grid, reviewer);
    let rows: Vec<&Row> = grid.rows_from(header.body).collect();
    let cells: Vec<&str> = match rows[..] {
        [row]
            if header.names.is_empty() && cell::are_numbers(row.filled().skip(1)) != Some(true) =>
        {
            row.filled().collect()
        }
        _ => {
            let first = rows.iter().filter_map(|row| row.first_filled()).min().unwrap_or(0);
            let is_unnamed_text = header.name(first).is_empty()
                && cell::are_numbers(rows.iter().map(|row| row.cell(first))) == Some(false);
            let named = header.names.iter().position(|name| names::is_gene_id(name));
            let column = named.filter(|_| !is_unnamed_text).unwrap_or(first);
            rows.iter().map(|row| row.cell(column)).collect()
        }
    };
    cells.into_iter().filter(|id| !id.is_empty()).map(Into::into).collect()
}

fn sets_in(document: &Document, reviewer: &mut Reviewer) -> Result<(&'static str, Vec<GeneSet>)> {
    let grid = document.whole()?;
    let rows: Vec<&Row> = grid.rows_from(0).collect();
    let Some(first) = rows.first() else { return Ok(("GMT", Vec::new())) };
    let width = rows.iter().map(|row| row.extent()).max().unwrap_or(0);
    let column = |column, skip| rows.iter().skip(skip).map(move |row| row.cell(column));

    Ok(if document.has_extension("gmx") {
        let description = |index| rows.get(1).map_or("", |row| row.cell(index));
        let set = |index| gene_set(first.cell(index), description(index), column(index, 2));
        ("GMX", (0..first.extent()).map(set).collect())
    } else if width == 1 && !document.has_extension("gmt") {
        let genes = listed_genes(document, &grid, reviewer);
        let genes = genes.iter().map(String::as_str);
        ("List of genes", vec![gene_set(names::file_stem(&document.file), "", genes)])
    } else if width == 2 && !document.has_extension("gmt") {
        let set_column = usize::from(
            names::is_gene_id(first.cell(0)) && !names::has_word(first.cell(0), "set name"),
        );
        let has_header = names::has_word(first.cell(1 - set_column), "gene genes symbol id");
        let mut members: Vec<(&str, Vec<&str>)> = Vec::new();
        let mut positions = HashMap::new();
        for row in &rows[usize::from(has_header)..] {
            let position = *positions.entry(row.cell(set_column)).or_insert(members.len());
            if position == members.len() {
                members.push((row.cell(set_column), Vec::new()));
            }
            members[position].1.push(row.cell(1 - set_column));
        }
        let set = |(name, genes): (&str, Vec<&str>)| gene_set(name, "", genes.into_iter());
        ("Table of sets and genes", members.into_iter().map(set).collect())
    } else {
        let set = |row: &&Row| {
            gene_set(row.cell(0), row.cell(1), row.cells.iter().skip(2).map(String::as_str))
        };
        ("GMT", rows.iter().map(set).collect())
    })
}

pub fn read_ranks(input: &Input, reviewer: &mut Reviewer) -> Result<Ranks> {
    let document = input.document();
    let grid = document.whole()?;
    let header = Header::decide(document, &grid, reviewer)?;
    let width = header.width(&grid);
    let rows = || grid.rows_from(header.body);
    let is_numeric = |column| cell::are_numbers(rows().map(|row| row.cell(column))) == Some(true);
    let named = (0..width).find(|&column| names::is_gene_id(header.name(column)));
    let id_column = named.filter(|_| is_numeric(0)).unwrap_or(0);
    let numeric: Vec<usize> = (id_column + 1..width).filter(|&column| is_numeric(column)).collect();
    let score_column = choose_scores(document, &header, &numeric, reviewer)?;
    let mark = cell::settle_mark(document, rows().map(|row| row.cell(score_column)), reviewer)?;

    let (mut genes, mut scores, mut unscored) = (Vec::new(), Vec::new(), Vec::new());
    for row in rows() {
        let (id, text) = (row.cell(id_column), row.cell(score_column));
        match cell::number(text, mark) {
            _ if row.extent() > width => refuse!("{}", row.length_problem(document.name(), width)),
            Some(score) if !id.is_empty() => {
                genes.push(id.to_string());
                scores.push(score);
            }
            None if !cell::is_placeholder(text) => refuse!(
                "In {}, line {}, the score \"{text}\" is not a number. Correct it, or write NA.",
                document.name(),
                row.line
            ),
            _ => unscored.push(row.excerpt()),
        }
    }
    reviewer.list(
        Notice::info,
        "Left out of the ranking for having no id or score",
        "row",
        unscored,
    );
    tidy_ids(&mut genes, &document.file, reviewer)?;
    let ranks = average_repeats(genes, scores, reviewer);
    reviewer.summary(input.source).description =
        format!("{}: scores of {}", document.format(), words::counted(ranks.genes.len(), "gene"));
    Ok(ranks)
}

fn choose_scores(
    document: &Document,
    header: &Header,
    numeric: &[usize],
    reviewer: &mut Reviewer,
) -> Result<usize> {
    match numeric {
        [] => refuse!(
            "{} has no column of scores. A ranking has a gene and a number on each line.",
            document.name()
        ),
        [only] => return Ok(*only),
        _ => {}
    }
    let offered = || numeric.iter().map(|&column| header.name(column));
    let best = offered().filter_map(|name| Some((names::statistic_preference(name)?, name))).min();
    let decision = Decision::on_file("score", &document.file, "Which column ranks the genes?")
        .among(offered())
        .guess(best.map(|(_, name)| name));
    let chosen = reviewer.decide(decision)?;
    match numeric.iter().find(|&&column| Some(header.name(column)) == chosen.as_deref()) {
        Some(&column) => {
            let name = header.name(column);
            reviewer.note(Notice::info(format!("Genes are ranked by the column \"{name}\".")));
            Ok(column)
        }
        None => refuse!(
            "It is not clear which column of {0} ranks the genes. Keep only one of {1}, or call it \
             \"score\".",
            document.name(),
            words::list(offered(), "or")
        ),
    }
}

/// Each gene once, with the mean of its scores.
fn average_repeats(genes: Vec<String>, scores: Vec<f64>, reviewer: &mut Reviewer) -> Ranks {
    let mut all_scores: HashMap<&str, Vec<f64>> = HashMap::new();
    genes
        .iter()
        .zip(scores)
        .for_each(|(gene, score)| all_scores.entry(gene).or_default().push(score));
    let mut ranks = Ranks { genes: Vec::new(), scores: Vec::new() };
    let mut repeated = Vec::new();
    for gene in &genes {
        let Some(mut scores) = all_scores.remove(gene.as_str()) else { continue };
        if scores.len() > 1 {
            repeated.push(gene.clone());
        }
        scores.sort_by(f64::total_cmp);
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        ranks.genes.push(gene.clone());
        // Infinities of both signs cancel.
        ranks.scores.push(if mean.is_nan() { 0.0 } else { mean });
    }
    reviewer.list(Notice::info, "Ranked by the mean of several scores", "gene", repeated);
    ranks
}
