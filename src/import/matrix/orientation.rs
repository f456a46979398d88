//! Whether a matrix has its samples in columns, as is usual, or in rows.

use foldhash::HashSet;

use super::preview::Preview;
use crate::error::Result;
use crate::import::names;
use crate::import::review::{Decision, Reviewer};
use crate::import::samples::loose_id;
use crate::import::text::cell;

pub fn samples_in_rows(
    preview: &Preview,
    id_column: usize,
    sheet_cells: &[&str],
    reviewer: &mut Reviewer,
) -> Result<bool> {
    let guess = if guess_rows(preview, id_column, sheet_cells) { "rows" } else { "columns" };
    let decision =
        Decision::on_file("samples-in", &preview.document.file, "Where are the samples?")
            .or("columns", "In columns, with a gene in each row")
            .or("rows", "In rows, with a gene in each column")
            .guess(Some(guess));
    let chosen = reviewer.decide_showing(preview.names.len() > 2, decision)?;
    Ok(chosen.as_deref() == Some("rows"))
}

fn guess_rows(preview: &Preview, id_column: usize, sheet_cells: &[&str]) -> bool {
    let across: Vec<&str> = preview.names.iter().skip(id_column + 1).map(String::as_str).collect();
    let down: Vec<&str> = preview.cells(id_column).collect();
    let corner = &preview.names[id_column];
    let share = |ids: &[&str], test: &dyn Fn(&str) -> bool| {
        ids.iter().filter(|id| test(id)).count() as f64 / ids.len().max(1) as f64
    };

    let known: HashSet<String> = sheet_cells.iter().map(|id| loose_id(id)).collect();
    // Numbered genes would match a sheet's ages or times by chance.
    let is_known = |id: &str| known.contains(&loose_id(id));
    let is_known_row =
        |id: &str| is_known(id) && (!cell::is_number(id) || names::is_sample_id(corner));
    let (known_across, known_down) = (share(&across, &is_known), share(&down, &is_known_row));
    if known_across.max(known_down) > 0.2 {
        return known_down > known_across;
    }

    let sample_lead = |test: fn(&str) -> bool| share(&down, &test) - share(&across, &test);
    let lead = sample_lead(names::looks_like_sample) - sample_lead(names::looks_like_gene);
    if lead.abs() > 0.3 {
        return lead > 0.0;
    }
    if names::is_gene_id(corner) && names::has_word(corner, "gene genes geneid symbol probe") {
        return false;
    }
    let row_bytes: usize = preview.rows[0].cells.iter().map(|cell| cell.len() + 1).sum();
    let is_wide = across.len() as u64 > preview.document.expected_length() / row_bytes as u64;
    // Xena heads its column of genes with "sample", so that word is not enough.
    let has_genes_across = across.iter().any(|name| names::looks_like_gene(name));
    let has_genes_down = down.iter().any(|id| names::looks_like_gene(id));
    !has_genes_down
        && (has_genes_across || (is_wide && (across.len() >= 1000 || names::is_sample_id(corner))))
}
