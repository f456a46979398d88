//! The closer look at one set.

use super::overlap::{Group, Overlap};
use crate::analysis::Detail;
use crate::analysis::parts::sets::{MatchedSets, short_name};
use crate::data::words::{count, counted, number};
use crate::data::{Column, Notice, NumberStyle, RowKind, Table};
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Marks, Plot};
use crate::math::order::arrange;
use crate::stats::fisher::fisher_exact;

pub fn description(sets: &MatchedSets, set: usize) -> Vec<Notice> {
    let text = &sets.descriptions[set];
    (!text.is_empty()).then(|| Notice::info(text)).into_iter().collect()
}

pub fn of_list(
    ids: &[String],
    sets: &MatchedSets,
    set: usize,
    list: &Group,
    overlap: Overlap,
    q_value: f64,
) -> Detail {
    let (name, members) = (short_name(&sets.names[set]), &sets.members[set]);
    let (hits, others) = (overlap.count, members.len() - overlap.count);
    let rest = list.background - list.size;
    let cells = [[hits, list.size - hits], [others, rest - others]];
    let fisher = fisher_exact(cells);
    let odds = match (fisher.odds_ratio, fisher.interval) {
        (ratio, (low, high)) if ratio.is_finite() => {
            format!(
                "; odds ratio {}, 95% interval {} to {}",
                number(ratio),
                number(low),
                number(high)
            )
        }
        _ => String::new(),
    };

    let length = vec![hits as f64 / list.size as f64, others as f64 / rest as f64];
    let plot = Plot::new(
        Axis::categories("", ["The list", "Other genes"]),
        Axis::new("Genes in the set", AxisScale::Percent).from(0.0),
        [Layer::new(Marks::Bars { at: vec![0.0, 1.0], length }, Color::Series(0))],
    );
    let caption = "The share of the list that is in the set, beside that of the other genes of \
        the background. By chance the bars would be about equal.";

    let side = |name, label, side: usize| {
        Column::numbers(name, label, NumberStyle::Integer, cells.map(|row| row[side] as f64))
    };
    let counts = vec![
        Column::text("genes", "Genes", ["The list", "Other genes"]),
        side("in_set", "In the set", 0),
        side("not_in_set", "Not in the set", 1),
    ];
    let mut rows: Vec<usize> = list.among(members).collect();
    arrange(&mut rows, &|a, b| sets.labels[a].cmp(&sets.labels[b]));
    let genes = Column::genes(rows.iter().map(|&row| ids[row].clone()).collect::<Vec<_>>());
    let mut tables = vec![Table::new("counts", "Counts", RowKind::Other, counts)];
    if hits > 0 {
        tables.push(Table::new("genes", "Genes of the list", RowKind::Genes, vec![genes]));
    }
    Detail {
        headline: format!(
            "The list holds {} of the {} of {name}, where {} would be expected (q = {}{odds}).",
            count(hits),
            counted(members.len(), "gene"),
            number(overlap.expected),
            number(q_value)
        ),
        figures: vec![Figure::new("share", &name, caption, plot)],
        tables,
        notices: description(sets, set),
    }
}
