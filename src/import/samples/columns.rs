//! Gives each column its type: numbers, groups, dates or text.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

use super::RawColumn;
use crate::data::{ColumnKind, Notice, SampleColumn, status, words};
use crate::error::{Error, Result};
use crate::import::names;
use crate::import::review::{Decision, Reviewer};
use crate::import::text::cell::{self, DecimalMark};
use crate::import::text::date::{self, Order};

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
const ORDERS: [(Order, &str); 2] =
    [(Order::DayFirst, "day-first"), (Order::MonthFirst, "month-first")];
/// The type that asks for a column's values to be mapped to events.
pub const STATUS_TYPE: &str = "status";
/// A column with more values than this is no status.
pub const MOST_STATUSES: usize = 12;

/// The values of a column of dates, or the question that must be answered first.
type DateValues = Result<Vec<Option<Date>>>;
/// By the name of the column.
pub type Dates = BTreeMap<String, DateValues>;

fn present(column: &RawColumn) -> impl Iterator<Item = &str> + Clone {
    column.cells.iter().map(String::as_str).filter(|text| !cell::is_placeholder(text))
}

/// A percent sign says only what the unit is.
fn without_unit(text: &str) -> &str {
    text.trim_end_matches(['%', ' '])
}

/// pandas writes whole numbers as `1.0` once one of them is missing.
fn whole_number(text: &str) -> Option<u64> {
    text.strip_suffix(".0").or_else(|| text.strip_suffix(",0")).unwrap_or(text).parse().ok()
}

fn read_date(column: &RawColumn, text: &str, order: Order) -> Option<Date> {
    let is_named = |_: &Date| names::has_word(&column.name, "date dob dod");
    date::parse(text, order).or_else(|| date::parse_number(text).filter(is_named))
}

fn fits(column: &RawColumn, order: Order) -> usize {
    present(column).filter(|text| read_date(column, text, order).is_some()).count()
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
    let numbers = raw.iter().copied().flat_map(present).filter(shows_mark);
    let sheet_mark = cell::guess_mark(numbers, b'\t').0;
    let kinds: Vec<ColumnKind> =
        raw.iter().map(|column| decide_kind(column, reviewer)).collect::<Result<_>>()?;
    let dated = raw.iter().zip(&kinds).filter(|(_, kind)| **kind == ColumnKind::Date);
    let orders: BTreeSet<_> =
        dated.filter_map(|(column, _)| shown_order(column, reviewer)).collect();
    let sheet_order = orders.first().copied().filter(|_| orders.len() == 1);

    let (mut columns, mut dates) = (Vec::new(), Dates::new());
    for (column, kind) in raw.iter().zip(kinds) {
        let has_numbers = present(column).count() > 0
            && present(column).all(|text| cell::is_number(without_unit(text)));
        let read = match kind {
            ColumnKind::Date => {
                let values = read_dates(column, sheet_order, reviewer)?;
                let labels = match &values {
                    Ok(values) => {
                        values.iter().map(|date| date.map(|date| date.to_string())).collect()
                    }
                    Err(_) => labels(column),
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
            _ => SampleColumn::from_labels(&column.name, labels(column)),
        };
        columns.push(SampleColumn { kind, ..read });
    }
    Ok((columns, dates))
}

fn labels(column: &RawColumn) -> Vec<Option<String>> {
    column.cells.iter().map(|text| (!cell::is_missing(text)).then(|| text.clone())).collect()
}

fn decide_kind(column: &RawColumn, reviewer: &mut Reviewer) -> Result<ColumnKind> {
    let name = &column.name;
    let count = present(column).count();
    let distinct = present(column).collect::<BTreeSet<_>>().len();
    let others: Vec<&str> =
        present(column).filter(|text| !cell::is_number(without_unit(text))).collect();
    let dates = fits(column, Order::DayFirst).max(fits(column, Order::MonthFirst));
    let is_compound = ["stage", "grade", "batch"].iter().any(|end| name.ends_with(end));
    let are_codes = (names::has_word(name, GROUP_WORDS) || is_compound)
        && !names::has_word(name, MEASURE_WORDS)
        && present(column).all(|text| whole_number(text).is_some());
    let is_flag = present(column).all(|text| matches!(whole_number(text), Some(0 | 1)));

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
    let guess_for = |separator| cell::guess_mark(present(column).map(without_unit), separator);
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
        return Ok(SampleColumn { question, ..SampleColumn::from_labels(name, labels(column)) });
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

/// "Treated" and "treated" are one group, under the spelling that is used most.
fn unify_case(column: &RawColumn, reviewer: &mut Reviewer) -> Result<Vec<Option<String>>> {
    let mut labels = labels(column);
    let mut spellings: BTreeMap<String, BTreeMap<String, usize>> = BTreeMap::new();
    for label in labels.iter().flatten() {
        *spellings.entry(label.to_lowercase()).or_default().entry(label.clone()).or_default() += 1;
    }
    spellings.retain(|_, spellings| spellings.len() > 1);
    if spellings.is_empty() {
        return Ok(labels);
    }
    let name = &column.name;
    // In genotypes such as AA, Aa and aa the case is the point.
    let are_genotypes = spellings.keys().all(|label| matches!(label.as_bytes(), [a, b] if a == b));
    let decision =
        Decision::on_column("case", name, format!("Does letter case matter in \"{name}\"?"))
            .or("ignore", "No, join values that differ only in case")
            .or("keep", "Yes, keep them apart")
            .guess(Some(if are_genotypes { "keep" } else { "ignore" }));
    if reviewer.decide(decision)?.as_deref() == Some("ignore") {
        for label in labels.iter_mut().flatten() {
            let all = spellings.get(&label.to_lowercase()).into_iter().flatten();
            if let Some((usual, _)) = all.max_by_key(|(_, count)| **count) {
                label.clone_from(usual);
            }
        }
        let joined = spellings.values().map(|all| words::list(all.keys(), "and")).collect();
        let text = format!("Spelled in more than one letter case in \"{name}\", and joined");
        reviewer.list(Notice::info, &text, "group", joined);
    }
    Ok(labels)
}

/// "Unknown" is no stage, and must not be compared with the real ones.
fn blank_unknown(name: &str, labels: &mut [Option<String>], reviewer: &mut Reviewer) -> Result<()> {
    const UNKNOWN: &str = "unknown unk notknown missing nodata notreported notavailable \
        notapplicable notspecified unspecified notassessed notevaluated notdetermined notdone \
        nottested unstaged notstaged stageunknown unknownstage";
    // Staging writes X for "cannot be assessed".
    const UNASSESSED: &str = "x tx nx mx gx ptx pnx pmx stagex";
    let is_staging = ["stage", "grade"].iter().any(|part| name.to_lowercase().contains(part));
    let is_unknown = |label: &String| {
        let word = status::squash(label);
        label == "?"
            || names::is_among(&word, UNKNOWN)
            || (is_staging && names::is_among(&word, UNASSESSED))
    };
    let found: BTreeSet<&String> = labels.iter().flatten().filter(|l| is_unknown(l)).collect();
    if found.is_empty() {
        return Ok(());
    }
    let found = words::list(found.iter().map(|label| format!("\"{label}\"")), "or");
    let decision = Decision::on_column("unknown", name, format!("What is {found} in \"{name}\"?"))
        .or("missing", "A missing value")
        .or("keep", "A group of its own")
        .guess(Some("missing"));
    if reviewer.decide(decision)?.as_deref() == Some("missing") {
        let count = labels.iter_mut().filter_map(|label| label.take_if(|l| is_unknown(l))).count();
        reviewer.note(Notice::info(format!(
            "In \"{name}\", {found} is read as missing: {}.",
            words::counted(count, "sample")
        )));
    }
    Ok(())
}

/// The order that the user chose for a column, or that its dates show.
fn shown_order(column: &RawColumn, reviewer: &Reviewer) -> Option<&'static str> {
    let choice = reviewer.choice(&format!("dates:{}", column.name));
    let [day_first, month_first] = ORDERS.map(|(order, _)| fits(column, order));
    let shown =
        (day_first != month_first).then_some(ORDERS[usize::from(month_first > day_first)].1);
    ORDERS.iter().map(|order| order.1).find(|&order| Some(order) == choice).or(shown)
}

fn read_dates(
    column: &RawColumn,
    sheet_order: Option<&'static str>,
    reviewer: &mut Reviewer,
) -> Result<DateValues> {
    let name = &column.name;
    let differs = |text: &&str| {
        read_date(column, text, Order::DayFirst) != read_date(column, text, Order::MonthFirst)
    };
    let mut order = Order::DayFirst;
    if let Some(example) = present(column).find(differs) {
        let question = format!("In \"{name}\", does {example} start with the day or the month?");
        let decision = Decision::on_column("dates", name, &question)
            .or(ORDERS[0].1, "The day")
            .or(ORDERS[1].1, "The month")
            .guess(shown_order(column, reviewer).or(sheet_order));
        match reviewer.decide(decision)? {
            Some(chosen) => order = ORDERS[usize::from(chosen == ORDERS[1].1)].0,
            None => {
                return Ok(Err(Error::Input(format!(
                    "{question} Choose the order (dates:{name})."
                ))));
            }
        }
    }
    let lost = present(column).filter(|text| read_date(column, text, order).is_none());
    let text = format!("Not dates, and read as missing in \"{name}\"");
    reviewer.list(Notice::warning, &text, "value", lost.map(Into::into).collect());
    Ok(Ok(column.cells.iter().map(|text| read_date(column, text, order)).collect()))
}
