//! Dates as people and spreadsheets write them.

use jiff::civil::{Date, date};
use jiff::{SignedDuration, fmt::strtime};

/// The order of a date that is written in numbers with its year last.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

/// The date in `text`. A time of day after it is ignored.
pub fn parse(text: &str, order: Order) -> Option<Date> {
    let spaced = space_out(text);
    let text = spaced.as_deref().unwrap_or(text);
    // With these parts alone, a few formats cover all separators and spellings.
    let mut parts = (text.split(|letter: char| !letter.is_ascii_alphanumeric()))
        .filter(|part| !part.is_empty())
        .map(|part| match part.find(|letter: char| !letter.is_ascii_digit()) {
            Some(0) => &part[..part.len().min(3)],
            Some(end) if ["st", "nd", "rd", "th"].contains(&&part[end..]) => &part[..end],
            Some(end) if part[end..].starts_with('T') => &part[..end],
            _ => part,
        });
    let [first, second, third] = [parts.next()?, parts.next()?, parts.next()?];
    if parts.next().is_some() && !text.contains(':') {
        return None;
    }
    let is_word = |part: &str| part.starts_with(char::is_alphabetic);
    let year = match third.len() {
        2 => "%y",
        4 => "%Y",
        _ => "",
    };
    let format = match (is_word(first), is_word(second), order) {
        (false, false, _) if first.len() == 4 => "%Y %m %d".into(),
        (false, true, _) if first.len() == 4 => "%Y %b %d".into(),
        (true, _, _) => format!("%b %d {year}"),
        (_, true, _) => format!("%d %b {year}"),
        (_, _, Order::DayFirst) => format!("%d %m {year}"),
        (_, _, Order::MonthFirst) => format!("%m %d {year}"),
    };
    strtime::parse(format, format!("{first} {second} {third}")).ok()?.to_date().ok()
}

/// SAS and Stata write `05JAN2018`, with nothing between the parts.
fn space_out(text: &str) -> Option<String> {
    let (day, rest) = text.split_at(text.find(|letter: char| !letter.is_ascii_digit())?);
    let (month, year) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_alphabetic())?);
    let fits = matches!(day.len(), 1 | 2) && month.len() == 3 && year.starts_with(char::is_numeric);
    fits.then(|| format!("{day} {month} {year}"))
}

/// A date that was left as a number: a spreadsheet's day count, or `20240131`.
pub fn parse_number(text: &str) -> Option<Date> {
    if text.len() == 8 && text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Date::strptime("%Y%m%d", text).ok();
    }
    let days = text.parse::<f64>().ok().filter(|days| (10_000.0..60_000.0).contains(days))?;
    date(1899, 12, 30).checked_add(SignedDuration::from_hours(24 * days as i64)).ok()
}

pub fn days_between(start: Date, end: Date) -> f64 {
    (end.duration_since(start).as_hours() / 24) as f64
}
