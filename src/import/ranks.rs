//! Reads a ranking of genes: RNK, or a table of results.

use foldhash::HashMap;

use super::gene_lists::rows_of_ids;
use super::matrix::tidy_ids;
use super::names;
use super::review::{Decision, Reviewer};
use super::roles::Input;
use super::text::{Document, Header, cell};
use crate::data::{Notice, Ranks, words};
use crate::error::{Result, refuse};
use crate::math::order::sort;

pub fn read(input: &Input, reviewer: &mut Reviewer) -> Result<Ranks> {
    let document = input.document();
    let grid = document.whole()?;
    let header = Header::decide(document, &grid, reviewer)?;
    let width = header.width(&grid);
    let rows = rows_of_ids(&grid, &header, reviewer);
    let rows = || rows.iter();
    let cells = |column| rows().map(move |row| row.cell(column));
    let holds_numbers: Vec<_> = (0..width).map(|column| cell::are_numbers(cells(column))).collect();
    let is_named = |&column: &usize| names::is_gene_id(header.name(column));
    let is_whole = |&column: &usize| cells(column).all(|id| !id.contains(['.', ',', '-']));
    let filled = || (0..width).filter(|&column| holds_numbers[column].is_some());
    let is_text = |&column: &usize| holds_numbers[column] == Some(false);
    let Some(id_column) = (filled().next().filter(is_text))
        .or_else(|| filled().filter(is_named).find(is_text))
        .or_else(|| filled().find(is_named))
        .or_else(|| filled().next().filter(is_whole))
    else {
        refuse!(
            "{} has no column of gene ids. A ranking has a gene and then a number on each line.",
            document.name()
        );
    };
    // A column without a name before the ids numbers the rows.
    let numeric: Vec<usize> = (filled().filter(|column| !is_text(column) && !is_named(column)))
        .filter(|&column| {
            column > id_column || (column < id_column && !header.name(column).is_empty())
        })
        .collect();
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
    if genes.is_empty() {
        refuse!("No line of {} has both a gene and a score.", document.name());
    }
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
    let mut all_scores: HashMap<&str, Vec<f64>> = HashMap::default();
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
        sort(&mut scores);
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        ranks.genes.push(gene.clone());
        // Infinities of both signs cancel.
        ranks.scores.push(if mean.is_nan() { 0.0 } else { mean });
    }
    reviewer.list(Notice::info, "Ranked by the mean of several scores", "gene", repeated);
    ranks
}
