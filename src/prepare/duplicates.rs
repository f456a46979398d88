//! Rows that share a gene id.

use std::cmp::Ordering;

use foldhash::{HashMap, HashMapExt, HashSet};

use super::{Duplicates, Record, Selection};
use crate::data::indices::pick;
use crate::data::words::{count, counted};
use crate::data::{Notice, Scale};
use crate::math::moments::mean;
use crate::math::order::{arrange, copy_present};
use crate::stats::normalize::Merge;

/// Makes the ids unique. `selection` must still have one gene for each row of the file.
pub fn merge(selection: &mut Selection, scale: Scale, rule: Duplicates, record: &mut Record) {
    let ids = selection.genes();
    let taken: HashSet<&str> = ids.iter().map(String::as_str).collect();
    if taken.len() == ids.len() {
        return;
    }
    let mut genes = rows_by_id(&ids);
    let (mut repeated, mut repeated_rows) = (Vec::new(), 0);
    for (id, rows) in genes.iter_mut().filter(|(_, rows)| rows.len() > 1) {
        sort_from_highest(rows, selection);
        repeated.push(id.clone());
        repeated_rows += rows.len();
    }

    let (merge, how) = match (rule, scale) {
        (Duplicates::Auto, Scale::Counts) | (Duplicates::Sum, _) => (Merge::Sum, "added up"),
        (Duplicates::Mean, Scale::Counts) => (Merge::Mean, "averaged"),
        (Duplicates::Auto | Duplicates::Mean, _) => (Merge::Mean, "averaged on the log scale"),
        (Duplicates::Highest, _) => {
            genes.iter_mut().for_each(|(_, rows)| rows.truncate(1));
            (Merge::Sum, "reduced to the one with the highest mean")
        }
        (Duplicates::Separate, _) => {
            genes = genes.iter().flat_map(|(id, rows)| numbered(id, rows, &taken)).collect();
            (Merge::Sum, "kept apart, and numbered from the highest mean down")
        }
    };
    selection.regroup(genes, merge);

    let sentence = format!(
        "Rows with the same gene id were {how} ({} rows of {}).",
        count(repeated_rows),
        counted(repeated.len(), "gene")
    );
    record.step(Notice::info(&sentence).listing(repeated));
    record.method(sentence, None);
}

/// In the order in which the ids first appear.
fn rows_by_id(ids: &[String]) -> Vec<(String, Vec<usize>)> {
    let mut genes: Vec<(String, Vec<usize>)> = Vec::new();
    let mut positions = HashMap::with_capacity(ids.len());
    for (row, id) in ids.iter().enumerate() {
        let position = *positions.entry(id).or_insert_with(|| {
            genes.push((id.clone(), Vec::new()));
            genes.len() - 1
        });
        genes[position].1.push(row);
    }
    genes
}

/// The order depends on the values alone, so the file's order cannot reach even a sum's last digit.
fn sort_from_highest(rows: &mut Vec<usize>, selection: &Selection) {
    let read = |row: usize| {
        let mut values = vec![0.0; selection.columns().len()];
        selection.read(row, &mut values);
        values
    };
    let mut present = Vec::new();
    let level = |&row: &usize| {
        copy_present(&read(row), &mut present);
        // A row without values goes last.
        mean(&present).max(f64::NEG_INFINITY)
    };
    let levels: Vec<f64> = rows.iter().map(level).collect();
    let mut order = Vec::from_iter(0..rows.len());
    arrange(&mut order, &|a, b| {
        levels[b].total_cmp(&levels[a]).then_with(|| {
            let pairs = read(rows[b]).into_iter().zip(read(rows[a]));
            pairs.map(|(b, a)| b.total_cmp(&a)).find(|o| o.is_ne()).unwrap_or(Ordering::Equal)
        })
    });
    *rows = pick(rows, &order);
}

/// `id`, `id#2`, `id#3` and so on, passing over ids that the file already has.
fn numbered(id: &str, rows: &[usize], taken: &HashSet<&str>) -> Vec<(String, Vec<usize>)> {
    let later = (2..).map(|n| format!("{id}#{n}")).filter(|name| !taken.contains(name.as_str()));
    let names = std::iter::once(id.to_owned()).chain(later);
    rows.iter().zip(names).map(|(&row, name)| (name, vec![row])).collect()
}
