//! Words that the time analyses share.

use super::study::Study;
use crate::analysis::SummaryValue;
use crate::data::{Column, Notice, NumberStyle, words};
use crate::stats::window::{Arrangements, Windows};

/// A headline reports a finding at this p-value or below.
pub const LEVEL: f64 = 0.05;

pub const DIFFERENCE: &str = "Case − control (log₂)";

pub const CURVES_PAPER: &str = "Holden M, Holden L (2020). Statistics of sparsely sampled curves. \
    In: Advancing Systems Epidemiology in Cancer, 95-109. doi:10.18261/9788215041193-2020-06.";

pub const SHUFFLED_STRATA: &str = "within blocks of pairs with neighbouring times";

/// A time without trailing zeros.
pub fn time(value: f64) -> String {
    let text = words::number(value);
    let has_decimals = text.contains('.') && !text.contains('e');
    if has_decimals { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// "1.5 to 3", or "60".
pub fn span((from, to): (f64, f64)) -> String {
    if from == to { time(from) } else { format!("{} to {}", time(from), time(to)) }
}

pub fn p_value(p_value: f64) -> String {
    match p_value {
        _ if p_value.is_nan() => "not tested".into(),
        _ if p_value >= 0.1 => format!("{p_value:.2}"),
        _ if p_value >= 0.0005 => format!("{p_value:.3}"),
        _ => format!("{p_value:.1e}"),
    }
}

/// A test that was not done has no value.
pub fn shown_p_value(name: &str, label: &str, value: f64) -> SummaryValue {
    SummaryValue::new(name, value).shown_as(label, p_value(value))
}

/// The smallest p-value that there can be, if the data allow so few arrangements that all were used.
pub fn floor_notice(test: &str, arrangements: &Arrangements) -> Option<Notice> {
    let (count, floor) = (arrangements.count(), 1.0 / arrangements.count() as f64);
    let text = format!(
        "The pairs allow only {} for {test}. All were used, and its p-value cannot be below {}.",
        words::counted(count, "arrangement"),
        p_value(floor)
    );
    let notice = if floor > LEVEL / 2.0 { Notice::warning(text) } else { Notice::info(text) };
    arrangements.is_complete().then_some(notice)
}

/// The opening of a methods paragraph.
pub fn data_methods(study: &Study) -> String {
    let batches = study.batch_column.as_ref().map_or(String::new(), |batch| {
        format!(" Times and strata were only permuted among pairs with the same {batch}.")
    });
    format!(
        "{} {} with complete, varying differences in {} were analysed against {}.{batches}",
        study.pairing.methods(),
        words::counted(study.genes.len(), "gene"),
        words::counted(study.ids.len(), "pair"),
        study.time_label()
    )
}

pub fn window_methods(size: usize) -> String {
    format!(
        "Moving windows held {size} pairs that were consecutive in time, and any with tied times \
         (Holden and Holden 2020)."
    )
}

/// `from` and `to`, for rows with these spans.
pub fn span_columns(spans: &[(f64, f64)]) -> [Column; 2] {
    [
        Column::numbers("from", "From", NumberStyle::Decimal, spans.iter().map(|span| span.0)),
        Column::numbers("to", "To", NumberStyle::Decimal, spans.iter().map(|span| span.1)),
    ]
}

pub fn integers(name: &str, label: &str, numbers: impl IntoIterator<Item = usize>) -> Column {
    Column::numbers(name, label, NumberStyle::Integer, numbers.into_iter().map(|n| n as f64))
}

/// How many pairs of this stratum each window holds.
pub fn window_counts(study: &Study, windows: &Windows, label: u32) -> Vec<usize> {
    let count = |labels: &[u32]| labels.iter().filter(|&&own| own == label).count();
    windows.pairs.iter().map(|pairs| count(&study.labels[pairs.clone()])).collect()
}
