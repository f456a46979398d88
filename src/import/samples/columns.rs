//! Gives each column its type: numbers, groups, dates or text.

use super::RawColumn;
use super::dates::{Dates, count_dates, read_dates, shown_order};
use super::levels::{blank_unknown, unify_case};
use crate::data::distinct::distinct;
use crate::data::{ColumnKind, Notice, SampleColumn};
use crate::error::Result;
use crate::import::names;
use crate::import::review::{Decision, Reviewer};
use crate::import::text::cell::{self, DecimalMark};

/// Numbers under such a name are labels, and must not enter a model as a trend.
const GROUP_WORDS: &str = "batch plate lane run flowcell site center centre group cluster subtype \
    class type condition arm pair block replicate rep stage grade cohort study sex gender id \
    patient subject donor sample individual mouse animal";
const MEASURE_WORDS: &str = "age time days months years count size score weight percent pct";
const KINDS: [(ColumnKind, &str, &str); 4] = [
    (ColumnKind::Number, "number", "Numbers"),
    (ColumnKind::Category, "category", "Groups"),
    (ColumnKind::Date, "date", "Dates"),
    (ColumnKind::Text, "text", "Ids or free text"),
];
/// The type that asks for a column's values to be mapped to events.
pub const STATUS_TYPE: &str = "status";
/// A column with more values than this is no status.
pub const MOST_STATUSES: usize = 12;

/// A percent sign says only what the unit is.
fn without_unit(text: &str) -> &str {
    text.trim_end_matches(['%', ' '])
}

/// pandas writes whole numbers as `1.0` once one of them is missing.
fn whole_number(text: &str) -> Option<u64> {
    text.strip_suffix(".0").or_else(|| text.strip_suffix(",0")).unwrap_or(text).parse().ok()
}

pub fn interpret(raw: &[RawColumn], reviewer: &mut Reviewer) -> Result<(Vec<SampleColumn>, Dates)> {
    let (raw, empty): (Vec<_>, Vec<_>) =
        raw.iter().partition(|column| !column.cells.iter().all(|text| cell::is_missing(text)));
    let empty = empty.into_iter().map(|column| column.name.clone()).collect();
    reviewer.list(
        Notice::info,
        "Set aside for having no values for these samples",
        "column",
        empty,
    );

    // One person filled in the sheet, so one column's style settles the doubts of another.
    let shows_mark = |text: &&str| {
        text.contains([',', '.'])
            && cell::number(text, DecimalMark::Point) == cell::number(text, DecimalMark::Comma)
    };
    let numbers = raw.iter().copied().flat_map(RawColumn::present).filter(shows_mark);
    let sheet_mark = cell::guess_mark(numbers, b'\t').0;
    let kinds: Vec<ColumnKind> =
        raw.iter().map(|column| decide_kind(column, reviewer)).collect::<Result<_>>()?;
    let dated = raw.iter().zip(&kinds).filter(|(_, kind)| **kind == ColumnKind::Date);
    let orders = distinct(dated.filter_map(|(column, _)| shown_order(column, reviewer)));
    let sheet_order = orders.first().copied().filter(|_| orders.len() == 1);

    let (mut columns, mut dates) = (Vec::new(), Dates::default());
    for (column, kind) in raw.iter().zip(kinds) {
        let has_numbers = column.present().count() > 0
            && column.present().all(|text| cell::is_number(without_unit(text)));
        let read = match kind {
            ColumnKind::Date => {
                let values = read_dates(column, sheet_order, reviewer)?;
                let labels = match &values {
                    Ok(values) => {
                        values.iter().map(|date| date.map(|date| date.to_string())).collect()
                    }
                    Err(_) => column.labels(),
                };
                dates.insert(column.name.clone(), values);
                SampleColumn::from_labels(&column.name, labels)
            }
            _ if kind == ColumnKind::Number || has_numbers => {
                read_numbers(column, sheet_mark, reviewer)?
            }
            ColumnKind::Category => {
                let mut labels = unify_case(column, reviewer)?;
                blank_unknown(&column.name, &mut labels, reviewer)?;
                SampleColumn::from_labels(&column.name, labels)
            }
            _ => SampleColumn::from_labels(&column.name, column.labels()),
        };
        columns.push(SampleColumn { kind, ..read });
    }
    Ok((columns, dates))
}

fn decide_kind(column: &RawColumn, reviewer: &mut Reviewer) -> Result<ColumnKind> {
    let name = &column.name;
    let count = column.present().count();
    let distinct = distinct(column.present()).len();
    let others: Vec<&str> =
        column.present().filter(|text| !cell::is_number(without_unit(text))).collect();
    let dates = count_dates(column);
    let is_compound = ["stage", "grade", "batch"].iter().any(|end| name.ends_with(end));
    let are_codes = (names::has_word(name, GROUP_WORDS) || is_compound)
        && !names::has_word(name, MEASURE_WORDS)
        && column.present().all(|text| whole_number(text).is_some());
    let is_flag = column.present().all(|text| matches!(whole_number(text), Some(0 | 1)));

    let guess = if 2 * dates > count {
        ColumnKind::Date
    } else if others.is_empty() && !is_flag && !are_codes {
        ColumnKind::Number
    } else if count > 3 && 10 * distinct > 9 * count {
        ColumnKind::Text
    } else {
        ColumnKind::Category
    };
    let mut decision = Decision::on_column("type", name, format!("What does \"{name}\" hold?"));
    for (kind, value, label) in KINDS {
        let is_possible = match kind {
            ColumnKind::Number => others.len() < count,
            ColumnKind::Date => dates > 0,
            _ => true,
        };
        decision = if is_possible { decision.or(value, label) } else { decision };
    }
    if distinct <= MOST_STATUSES {
        decision = decision.or(STATUS_TYPE, "Survival status");
    }
    let guess = KINDS.iter().find(|kind| kind.0 == guess).map(|kind| kind.1);
    let chosen = reviewer.decide(decision.guess(guess))?;
    if chosen.as_deref() == guess && dates == 0 && 5 * others.len() <= count && distinct > 4 {
        let text = format!("Not numbers, and so keeping \"{name}\" from being read as numbers");
        reviewer.list(
            Notice::warning,
            &text,
            "value",
            others.into_iter().map(Into::into).collect(),
        );
    }
    let kind = KINDS.iter().find(|kind| Some(kind.1) == chosen.as_deref());
    Ok(kind.map_or(ColumnKind::Category, |kind| kind.0))
}

fn read_numbers(
    column: &RawColumn,
    sheet_mark: DecimalMark,
    reviewer: &mut Reviewer,
) -> Result<SampleColumn> {
    let name = &column.name;
    // The separator is no longer known. Points in "733, 1.066" are doubted as between semicolons.
    let guess_for = |separator| cell::guess_mark(column.present().map(without_unit), separator);
    let (own_mark, example) = match guess_for(b';') {
        (DecimalMark::Unknown, Some(text)) if text.contains('.') => {
            (DecimalMark::Unknown, Some(text))
        }
        _ => guess_for(b','),
    };
    let guess = match (own_mark, sheet_mark) {
        (DecimalMark::Unknown, _) | (_, DecimalMark::Comma) => sheet_mark,
        _ => own_mark,
    };
    let decision =
        Decision::on_column("decimal", name, format!("What is the decimal mark of \"{name}\"?"));
    let key = decision.key.clone();
    let example = example.filter(|_| own_mark != DecimalMark::Comma);
    let mark = cell::decide_mark(decision, (guess, example), reviewer)?;
    if let (DecimalMark::Unknown, Some(example)) = (mark, example) {
        let question = Some(cell::mark_question(&format!("the column \"{name}\""), example, &key));
        return Ok(SampleColumn { question, ..SampleColumn::from_labels(name, column.labels()) });
    }

    let read =
        |text: &str| cell::number(without_unit(text), mark).filter(|number| number.is_finite());
    let is_lost = |text: &&String| !cell::is_missing(text) && read(text).is_none();
    let lost = column.cells.iter().filter(is_lost).cloned().collect();
    reviewer.list(Notice::warning, &format!("Read as missing in \"{name}\""), "value", lost);
    let numbers = column.cells.iter().map(|text| read(text).unwrap_or(f64::NAN)).collect();
    let mut numeric = SampleColumn::from_numbers(name, numbers);
    // An id may have more digits than a number keeps.
    for (label, text) in numeric.labels.iter_mut().zip(&column.cells) {
        if text.len() > 15 && text.bytes().all(|byte| byte.is_ascii_digit()) {
            *label = Some(text.clone());
        }
    }
    Ok(numeric)
}
