//! Gene ids: versions, copies on the Y chromosome, joined ids, and symbols that became dates.

use foldhash::{HashMap, HashSet};

use super::{Part, split_off};
use crate::data::{Notice, words};
use crate::error::Result;
use crate::import::names::{self, Y_COPY};
use crate::import::review::{Decision, Reviewer};
use crate::import::text::date::{self, Order};

pub(super) fn tidy(part: &mut Part, file: &str, reviewer: &mut Reviewer) -> Result<()> {
    // Aligners mask these copies, so their rows are empty and would only dilute an average.
    let on_x: HashSet<&str> = match part.genes.iter().any(|gene| gene.ends_with(Y_COPY)) {
        true => part.genes.iter().map(String::as_str).collect(),
        false => HashSet::default(),
    };
    let is_empty_copy = |(row, gene): (usize, &String)| {
        let values = part.values.row(row);
        gene.strip_suffix(Y_COPY).is_some_and(|gene| on_x.contains(gene))
            && values.iter().all(|&value| value.is_nan() || (value == values[0] && value <= 0.0))
    };
    let keep: Vec<bool> = part.genes.iter().enumerate().map(|row| !is_empty_copy(row)).collect();
    part.values.keep_rows(&keep);
    let copies = split_off(&mut part.genes, &keep);
    reviewer.list(Notice::info, "Set aside as empty Y copies of genes on X", "row", copies);
    tidy_ids(&mut part.genes, file, reviewer)
}

/// Rewrites ids to the form that gene sets use. Ids may become equal.
pub fn tidy_ids(genes: &mut [String], file: &str, reviewer: &mut Reviewer) -> Result<()> {
    let copies = genes.iter().filter(|gene| gene.ends_with(Y_COPY)).cloned().collect();
    reviewer.list(Notice::info, "Y copies that take the id of their gene on X", "row", copies);
    let mut versioned = 0;
    for gene in genes.iter_mut() {
        let length = names::stable_id(gene).len();
        versioned += usize::from(length < gene.len());
        gene.truncate(length);
    }
    if versioned > 0 {
        let ids = words::counted(versioned, "Ensembl id");
        reviewer.note(Notice::info(format!("The version was removed from {ids}.")));
    }
    shorten_joined_ids(genes, reviewer);
    restore_dates(genes, file, reviewer)
}

/// `TP53|7157` becomes `TP53`, unless the symbol is unknown or stands for two genes.
fn shorten_joined_ids(genes: &mut [String], reviewer: &mut Reviewer) {
    fn split(gene: &str) -> Option<(&str, u32)> {
        let (symbol, entrez) = gene.split_once('|')?;
        Some((symbol, entrez.parse().ok()?)).filter(|_| !["", "?"].contains(&symbol))
    }
    let mut only_entrez: HashMap<String, Option<u32>> = HashMap::default();
    for (symbol, entrez) in genes.iter().filter_map(|gene| split(gene)) {
        only_entrez.entry(symbol.into()).or_insert(Some(entrez)).take_if(|known| *known != entrez);
    }
    let mut shortened = 0;
    for gene in genes {
        if let Some((symbol, _)) = split(gene).filter(|(symbol, _)| only_entrez[*symbol].is_some())
        {
            gene.truncate(symbol.len());
            shortened += 1;
        }
    }
    if shortened > 0 {
        let ids = words::counted(shortened, "id");
        reviewer.note(Notice::info(format!("The symbol was taken from {ids} like TP53|7157.")));
    }
}

/// The month and number of an id like `7-Sep`, `Sep-07` or `2021-09-07`.
fn as_date(id: &str, has_symbols: bool) -> Option<(i8, i8)> {
    let could_be_symbol =
        |date: &jiff::civil::Date| matches!(date.month(), 3 | 9 | 12) && date.day() <= 15;
    let date = match id.split(['-', '/', '.', ' ']).count() {
        1 if has_symbols && id.len() == 5 => date::parse_number(id).filter(could_be_symbol),
        // Worm genes such as sep-1 and apr-1 are written in lower case, with one digit.
        2 if id.len() <= 7 && id.contains(char::is_alphabetic) => {
            let is_spreadsheets = id.starts_with(|first: char| first.is_ascii_digit())
                || (id.len() == 6 && id.starts_with(char::is_uppercase));
            date::parse(&format!("{id}-2000"), Order::DayFirst).filter(|_| is_spreadsheets)
        }
        3 | 4 if id.starts_with(|first: char| first.is_ascii_digit()) && id.len() >= 8 => {
            let readings = [Order::DayFirst, Order::MonthFirst].map(|order| date::parse(id, order));
            match readings.map(|reading| reading.filter(could_be_symbol)) {
                // 3/9 could be either, so it is given a month that no symbol is restored for.
                [Some(one), Some(other)] if one != other => return Some((0, 0)),
                [one, other] => one.or(other),
            }
        }
        _ => None,
    }?;
    Some((date.month(), date.day()))
}

fn restore_dates(genes: &mut [String], file: &str, reviewer: &mut Reviewer) -> Result<()> {
    let numbers = || genes.iter().filter(|gene| gene.bytes().all(|byte| byte.is_ascii_digit()));
    let has_symbols =
        2 * numbers().count() < genes.len() && numbers().all(|id| as_date(id, true).is_some());
    let damaged: Vec<(usize, (i8, i8))> = (genes.iter().enumerate())
        .filter_map(|(row, gene)| Some((row, as_date(gene, has_symbols)?)))
        .collect();
    if damaged.is_empty() {
        return Ok(());
    }
    let question = "What should be done with gene symbols that a spreadsheet turned into dates?";
    let decision = Decision::on_file("date-symbols", file, question)
        .or("restore", "Restore those that can be only one gene")
        .or("keep", "Keep them as they are");
    let restores = reviewer.decide(decision.guess(Some("restore")))?.as_deref() == Some("restore");
    let in_lower_case = genes.iter().filter(|gene| gene.contains(char::is_lowercase)).count();
    let is_mouse = 2 * (in_lower_case.saturating_sub(damaged.len())) > genes.len() - damaged.len();

    let (mut changes, mut kept) = (Vec::new(), Vec::new());
    for (row, date) in damaged {
        let symbol = match date {
            (9, 15) => Some("Selenof".into()),
            (9, number @ ..=14) => Some(format!("Septin{number}")),
            (3, number @ 3..=11) => Some(format!("Marchf{number}")),
            (12, 1) if !is_mouse => Some("Delec1".into()),
            _ => None,
        };
        let symbol =
            symbol.map(|symbol: String| if is_mouse { symbol } else { symbol.to_uppercase() });
        changes.push(match (&symbol, date) {
            (Some(symbol), _) => format!("{} is {symbol}", genes[row]),
            (None, (3, n @ ..=2)) => format!("{} may be MARCHF{n} or MTARC{n}", genes[row]),
            (None, _) => format!("{} may be one of several genes", genes[row]),
        });
        match symbol {
            Some(symbol) if restores => genes[row] = symbol,
            Some(_) => {}
            None => kept.push(row),
        }
    }
    // Equal dates may stand for different genes, which must not be merged.
    let mut apart: Vec<String> = kept.iter().map(|&row| genes[row].clone()).collect();
    names::make_unique(&mut apart);
    kept.into_iter().zip(apart).for_each(|(row, id)| genes[row] = id);
    let text = "Turned into dates by a spreadsheet, and kept apart where several genes fit";
    reviewer.list(Notice::warning, text, "gene symbol", changes);
    Ok(())
}
