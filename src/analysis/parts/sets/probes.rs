//! The user's table of the gene that each probe or transcript belongs to.

use foldhash::{HashMap, HashSet};

use super::source::file_name;
use crate::analysis::Context;
use crate::data::option::FileName;
use crate::data::{Notice, words};
use crate::error::{Result, refuse};
use crate::import::{TextTable, read_table};
use crate::job::Job;
use crate::library::{IdKind, Naming};

const NO_GENE: [&str; 5] = ["", "NA", "N/A", "-", "---"];
const SEPARATORS: [&str; 4] = ["///", ";", ",", "|"];

/// The gene of each of `ids`. A probe with no gene, or with several, keeps its own id.
pub fn genes_of(
    ids: &[String],
    file: &FileName,
    context: &Context,
    notices: &mut Vec<Notice>,
    job: &Job,
) -> Result<Vec<String>> {
    let read = read_table(context.file(file)?, &context.limits, &job.part(0.0))?;
    notices.extend(read.notices);
    let (table, file) = (read.content, file_name(file));
    let width = table.rows[0].cells.len();
    if width < 2 {
        refuse!("{file} has one column. A probe table needs one of probes and one of genes.");
    }
    let in_data: HashSet<&str> = ids.iter().map(String::as_str).collect();
    let probes_in = |column| cells(&table, column).filter(|id| in_data.contains(id)).count();
    let probe_column = (0..width).rev().max_by_key(|&column| probes_in(column)).unwrap_or(0);
    if probes_in(probe_column) == 0 {
        refuse!(
            "None of the data's ids (such as {}) is in {file}, which has ids such as {}. Check \
             that the table is for this platform.",
            words::list(ids.iter().take(3), "and"),
            words::list(cells(&table, 0).take(3), "and")
        );
    }
    let mut best = None;
    for column in (0..width).filter(|&column| column != probe_column) {
        let known = known_genes(&table, column)?;
        best = best.filter(|&(most, _)| most >= known).or(Some((known, column)));
    }
    let gene_column = best.map_or(1, |(_, column)| column);

    // `None` for a probe of several genes.
    let mut gene_of: HashMap<&str, Option<&str>> = HashMap::default();
    for (probe, cell) in cells(&table, probe_column).zip(cells(&table, gene_column)) {
        for gene in genes_in(cell) {
            gene_of.entry(probe).or_insert(Some(gene)).take_if(|known| *known != gene);
        }
    }
    let gene = |id: &String| gene_of.get(id.as_str()).copied().flatten();
    let column = table.header.get(gene_column);
    notices.push(Notice::info(format!(
        "{} of {} have a gene in column {} of {file}.",
        words::count(ids.iter().filter_map(gene).count()),
        words::counted(ids.len(), "row"),
        column.map_or((gene_column + 1).to_string(), |name| format!("\"{name}\""))
    )));
    let shared: Vec<&String> =
        ids.iter().filter(|id| gene_of.get(id.as_str()) == Some(&None)).collect();
    if !shared.is_empty() {
        let probes = words::counted(shared.len(), "probe");
        let text = format!("Left out of the sets for measuring several genes: {probes}.");
        notices.push(Notice::info(text).listing(shared));
    }
    Ok(ids.iter().map(|id| gene(id).unwrap_or(id).into()).collect())
}

fn cells(table: &TextTable, column: usize) -> impl Iterator<Item = &str> {
    table.rows.iter().map(move |row| row.cells[column].as_str())
}

fn genes_in(cell: &str) -> impl Iterator<Item = &str> {
    let separator = SEPARATORS.into_iter().find(|separator| cell.contains(separator));
    cell.split(separator.unwrap_or("///")).map(str::trim).filter(|gene| !NO_GENE.contains(gene))
}

/// How many distinct genes of the library a column names. A column of chromosomes or lengths holds
/// Entrez ids by chance, so a column of names counts for more.
fn known_genes(table: &TextTable, column: usize) -> Result<usize> {
    let ids: Vec<&str> = cells(table, column).filter_map(|cell| genes_in(cell).next()).collect();
    let Some(naming) = Naming::of(&ids)? else { return Ok(0) };
    let genes = naming.species.genes()?;
    let known: HashSet<_> = ids.iter().filter_map(|id| genes.meaning(id).gene()).collect();
    Ok(known.len() * if naming.kind == IdKind::Entrez { 2 } else { 3 })
}
