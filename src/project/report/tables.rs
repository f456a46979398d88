//! The top of each table, in the order and with the rounding of the page.

use super::finding::Excerpt;
use super::html::{Html, html};
use super::identifiers::{HIDDEN, Identifiers, lists_samples, speaks_of_samples};
use crate::data::{Column, NumberStyle, RowKind, Table, Values, words};
use crate::figure::{Theme, series_colors};
use crate::math::order::ascending;

const MOST_ROWS: usize = 20;
/// As many as fit across a printed page.
const MOST_COLUMNS: usize = 10;
const MOST_LETTERS: usize = 70;

pub fn write(page: &mut Html, tables: &[Excerpt], ids: &Identifiers) {
    let mut withheld = Vec::new();
    for excerpt in tables.iter().filter(|excerpt| excerpt.table.row_count() > 0) {
        if is_about_samples(&excerpt.table, ids) {
            withheld.push(format!("“{}”", ids.hide_in(&excerpt.table.title)));
        } else {
            write_table(page, excerpt, ids);
        }
    }
    if !withheld.is_empty() {
        let titles = words::list(withheld, "and");
        html!(page, "<p class=\"note\">Tables of single samples are left out: {}.</p>\n", titles);
    }
}

/// Without its ids such a table says little, and its rows could still single out a patient.
fn is_about_samples(table: &Table, ids: &Identifiers) -> bool {
    let names = table.columns.iter().filter(|_| table.rows == RowKind::Other);
    let names = names.flat_map(|column| match &column.values {
        Values::Text(texts) => &texts[..],
        _ => &[],
    });
    ids.are_hidden()
        && (lists_samples(table)
            || (table.columns.len() > 1
                && table.columns[1..].iter().all(|c| ids.are_behind(&c.name)))
            || ids.abound_in(table.columns.iter().map(|column| &column.name))
            || ids.abound_in(names))
}

fn write_table(page: &mut Html, Excerpt { table, columns }: &Excerpt, ids: &Identifiers) {
    let (rows, are_ranked) = top_rows(table);
    let shown = shown_columns(table);
    let colors = series_colors(Theme::Light);
    let class = |column: &Column| match column.values {
        Values::Number { .. } => "number",
        _ => "text",
    };
    html!(page, "<div class=\"table\"><h3>{}</h3>", ids.hide_in(&table.title));
    page.markup("<div class=\"scroll\" tabindex=\"0\"><table>\n<thead><tr>");
    for column in &shown {
        html!(page, "<th class=\"{}\">{}</th>", class(column), ids.hide_in(&column.label));
    }
    page.markup("</tr></thead><tbody>\n");
    for &row in &rows {
        page.markup("<tr>");
        for column in &shown {
            html!(page, "<td class=\"{}\">", class(column));
            if let Values::Category { codes, .. } = &column.values
                && let Some(code) = codes[row]
            {
                html!(page, "<i style=\"background:{}\"></i>", colors[code % colors.len()]);
            }
            html!(page, "{}</td>", cell(column, row, ids));
        }
        page.markup("</tr>\n");
    }
    page.markup("</tbody></table></div>");

    let noun = match table.rows {
        RowKind::Genes => "gene",
        RowKind::Samples => "sample",
        RowKind::Sets => "set",
        RowKind::Other => "row",
    };
    let parts = [(table.row_count() - rows.len(), noun), (columns - shown.len(), "column")];
    let parts = parts.iter().filter(|(count, _)| *count > 0);
    let left_out =
        words::list(parts.map(|(n, noun)| words::counted(*n, &format!("more {noun}"))), "and");
    if !left_out.is_empty() {
        let order = if are_ranked { "The smallest p-values come first. " } else { "" };
        html!(page, "<p class=\"note\">{}Not shown: {}.</p>", order, left_out);
    }
    page.markup("</div>\n");
}

/// Also says whether they are ranked by p-value. A short table keeps its own order, unless of genes.
fn top_rows(table: &Table) -> (Vec<usize>, bool) {
    let mut rows: Vec<usize> = (0..table.row_count()).collect();
    let p_values =
        table.column("p_value").filter(|_| table.rows == RowKind::Genes || rows.len() > MOST_ROWS);
    if let Some(p_values) = p_values {
        // Without its sign, NaN is above every number.
        rows = ascending(&Vec::from_iter(rows.iter().map(|&row| p_values.number(row).abs())));
    }
    rows.truncate(MOST_ROWS);
    (rows, p_values.is_some())
}

/// The first ones, which give way to the p-value and the adjusted one that follows it.
fn shown_columns(table: &Table) -> Vec<&Column> {
    let mut shown: Vec<&Column> = table.columns.iter().collect();
    if let Some(p_value) = shown.iter().position(|column| column.name == "p_value") {
        shown.drain(p_value.min(MOST_COLUMNS - 2)..p_value);
    }
    shown.truncate(MOST_COLUMNS);
    shown
}

fn cell(column: &Column, row: usize, ids: &Identifiers) -> String {
    let text = column.values.text(row);
    match column.values {
        Values::Number { .. } if ids.is_column(&column.name) => HIDDEN.into(),
        Values::Number { style, .. } => number(column.values.number(row), style).replace('-', "−"),
        _ if ids.has(text) && (ids.is_column(&column.name) || speaks_of_samples(&column.label)) => {
            HIDDEN.into()
        }
        _ => {
            let text = ids.hide_in(text);
            match text.char_indices().nth(MOST_LETTERS) {
                Some((end, _)) => format!("{}…", &text[..end]),
                None => text,
            }
        }
    }
}

/// As `www/components/format.ts` writes it.
fn number(value: f64, style: NumberStyle) -> String {
    let (size, sign) = (value.abs(), if value < 0.0 { "-" } else { "" });
    let whole = || format!("{sign}{}", words::count(size.round() as usize));
    match style {
        _ if value.is_nan() => "–".into(),
        _ if value.is_infinite() => format!("{sign}∞"),
        // A larger one would not fit the `usize` of WebAssembly.
        NumberStyle::Integer if size < 4e9 => whole(),
        NumberStyle::Share => format!("{}%", fixed(100.0 * value, 1)),
        NumberStyle::PValue if value == 0.0 => "<1e-300".into(),
        NumberStyle::PValue if value < 0.001 => format!("{value:.1e}"),
        NumberStyle::PValue => fixed(value, if value < 0.01 { 4 } else { 3 }),
        _ if value == 0.0 => "0".into(),
        _ if size < 0.001 => format!("{value:.2e}"),
        _ if size >= 1e9 => format!("{value:.2e}").replace('e', "e+"),
        _ if size >= 1000.0 => whole(),
        _ => fixed(value, if size < 1.0 { 3 } else { 2 }),
    }
}

/// JavaScript rounds an exact half, such as 0.0625 to three places, away from zero; Rust to even.
fn fixed(value: f64, decimals: usize) -> String {
    let is_half = (value * f64::from(2_u32 << decimals)).abs() % 2.0 == 1.0;
    format!("{:.decimals$}", if is_half { value * (1.0 + 1e-12) } else { value })
}
