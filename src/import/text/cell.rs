//! What one cell holds: text, a number as people write it, or nothing.

use unicode_normalization::UnicodeNormalization;

use super::Document;
use crate::error::{Result, refuse};
use crate::import::review::{Decision, Reviewer};
use crate::text::{bare_text, is_plain_number};

pub fn is_invisible(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{feff}' | '\u{1a}')
}

/// `text` without the spaces around it, or the guards that keep a spreadsheet from converting it.
pub fn trim(text: &str) -> &str {
    let text = text.trim_matches(is_invisible);
    let guarded = text.strip_prefix("=\"").and_then(|text| text.strip_suffix('"'));
    let marked = text.strip_prefix('\'').map(|text| text.strip_suffix('\'').unwrap_or(text));
    guarded.or(marked).unwrap_or(text)
}

/// A field as text, trimmed and on one line.
pub fn text(field: &[u8]) -> String {
    if let Some(text) = bare_text(field) {
        return text;
    }
    let field = String::from_utf8_lossy(field);
    if field.is_ascii() && !field.contains(['"', '\n', '\r']) {
        return trim(&field).into();
    }
    let unescaped = field.replace("\"\"", "\"").replace("\\\"", "\"").replace("\r\n", " ");
    trim(&unescaped.chars().map(plain_letter).nfc().collect::<String>()).into()
}

/// A space for what looks like one, and ASCII for the wide forms of East Asian keyboards.
fn plain_letter(letter: char) -> char {
    match letter {
        '\n' | '\r' | '\u{a0}' | '\u{3000}' => ' ',
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(letter) - 0xfee0) as u8),
        _ => letter,
    }
}

/// Whether trimmed `text` stands for a missing value in a column of any type.
pub fn is_missing(text: &str) -> bool {
    const MARKERS: [&str; 13] = [
        "", "NA", "NaN", "N/A", "n.a.", "<NA>", "null", "#N/A", "#NV", "#DIV/0!", "#VALUE!",
        "#NUM!", "#REF!",
    ];
    const TCGA_MARKERS: [&str; 5] = ["[Not ", "[Unknown]", "[Discrep", "[Pending]", "[Completed]"];
    MARKERS.iter().any(|marker| marker.eq_ignore_ascii_case(text))
        || TCGA_MARKERS.iter().any(|marker| text.starts_with(marker))
        || text == "--"
}

/// Whether trimmed `text` stands for a missing number or date. Among groups, "-" and "none" are
/// values.
pub fn is_placeholder(text: &str) -> bool {
    const MARKERS: [&str; 14] = [
        "-",
        "\u{2013}",
        "\u{2014}",
        ".",
        "?",
        "none",
        "missing",
        "unknown",
        "unk",
        "nd",
        "n.d.",
        "not reported",
        "not available",
        "not applicable",
    ];
    !is_plain_number(text)
        && (is_missing(text) || MARKERS.iter().any(|marker| marker.eq_ignore_ascii_case(text)))
}

/// Settles only the numbers that could be read either way, such as `1,234`.
#[derive(Clone, Copy, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
    /// `1.234` is read as programs write it, and `1,234` is not read.
    Unknown,
}

/// Trimmed `text` as a number, with any decimal mark, thousands separators or minus sign.
pub fn number(text: &str, mark: DecimalMark) -> Option<f64> {
    if mark != DecimalMark::Comma
        && let Ok(number) = fast_float2::parse::<f64, _>(text)
    {
        return Some(number).filter(|number| !number.is_nan());
    }
    let bracketed = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    let negated = bracketed.or_else(|| text.strip_prefix(['-', '\u{2212}', '\u{2013}']));
    let unsigned = negated.unwrap_or(text);
    let decimal = match (shown_mark(unsigned), mark) {
        (Some(shown), _) => shown,
        (None, DecimalMark::Comma) => ',',
        (None, DecimalMark::Unknown) if unsigned.contains(',') => return None,
        (None, _) => '.',
    };

    let mut plain = [0; 48];
    let mut length = 0;
    // The digits since the last thousands separator, if there was one, and whether more may come.
    let (mut group, mut in_whole_part) = (None, true);
    for letter in unsigned.chars().map(plain_letter) {
        let separates = matches!(letter, '.' | ',' | '\'' | '\u{2019}') || letter.is_whitespace();
        if separates && letter != decimal {
            if !in_whole_part || group.map_or(!(1..=3).contains(&length), |digits| digits != 3) {
                return None;
            }
            group = Some(0);
            continue;
        }
        in_whole_part &= letter.is_ascii_digit();
        group = group.map(|digits| digits + usize::from(in_whole_part));
        *plain.get_mut(length)? =
            if letter == decimal { b'.' } else { u8::try_from(letter).ok()? };
        length += 1;
    }
    let size: f64 = fast_float2::parse(&plain[..length]).ok()?;
    let is_sound = group.is_none_or(|digits| digits == 3) && size.is_sign_positive() && size >= 0.0;
    is_sound.then_some(if negated.is_some() { -size } else { size })
}

/// Whether `text` is a number with one decimal mark or the other.
pub fn is_number(text: &str) -> bool {
    is_plain_number(text) || number(text, DecimalMark::Point).is_some()
}

/// Whether most of the cells that hold anything hold numbers. `None` if none holds anything.
pub fn are_numbers<'a>(cells: impl Iterator<Item = &'a str>) -> Option<bool> {
    let (mut numbers, mut present) = (0, 0);
    for text in cells.filter(|text| !is_placeholder(text)) {
        numbers += usize::from(is_number(text));
        present += 1;
    }
    (present > 0).then_some(2 * numbers >= present)
}

/// The decimal mark that an unsigned number shows by itself.
fn shown_mark(text: &str) -> Option<char> {
    let (whole, fraction) = text.rsplit_once(['.', ','])?;
    let (last, other) = if text.as_bytes()[whole.len()] == b'.' { ('.', ',') } else { (',', '.') };
    if whole.contains(last) {
        return Some(other);
    }
    let are_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let could_be_thousands = fraction.len() == 3
        && (1..=3).contains(&whole.len())
        && !whole.starts_with('0')
        && are_digits(whole)
        && are_digits(fraction);
    (!could_be_thousands).then_some(last)
}

/// The decimal mark that `cells` suggest, and a cell that could be read either way if there is one.
pub fn guess_mark<'a>(
    cells: impl Iterator<Item = &'a str>,
    separator: u8,
) -> (DecimalMark, Option<&'a str>) {
    let (mut points, mut commas, mut hundreds, mut ungrouped) = (0, 0, 0, 0);
    let (mut doubtful_points, mut doubtful_commas) = (Vec::new(), Vec::new());
    for cell in cells.filter(|cell| is_number(cell)) {
        let unsigned = cell.trim_start_matches(['-', '\u{2212}']);
        match shown_mark(unsigned) {
            Some('.') => points += 1,
            Some(_) => commas += 1,
            None if cell.contains('.') => doubtful_points.push(cell),
            None if cell.contains(',') => doubtful_commas.push(cell),
            None if unsigned.len() == 3 => hundreds += 1,
            None => ungrouped += usize::from(unsigned.len() > 3),
        }
    }
    let example = doubtful_commas.first().or(doubtful_points.first()).copied();
    // Decimals that always have three places do not come with whole numbers in the hundreds.
    let look_grouped = |doubtful: &[&str], least: usize| {
        ungrouped == 0 && hundreds >= least && doubtful.len() >= least
    };
    let mark = if points != commas {
        if points > commas { DecimalMark::Point } else { DecimalMark::Comma }
    } else if look_grouped(&doubtful_commas, if separator == b',' { 1 } else { 20 }) {
        DecimalMark::Point
    } else if !doubtful_commas.is_empty() {
        if ungrouped > 0 { DecimalMark::Comma } else { DecimalMark::Unknown }
    } else if separator != b','
        && look_grouped(&doubtful_points, if separator == b';' { 1 } else { 3 })
    {
        DecimalMark::Unknown
    } else if separator == b',' || example.is_some() {
        DecimalMark::Point
    } else {
        DecimalMark::Unknown
    };
    (mark, example.filter(|_| mark != DecimalMark::Point || !doubtful_commas.is_empty()))
}

/// Lets the user change a guess of [`guess_mark`]. `decision` needs only its key and question.
pub fn decide_mark(
    decision: Decision,
    (guess, example): (DecimalMark, Option<&str>),
    reviewer: &mut Reviewer,
) -> Result<DecimalMark> {
    let decision = decision.or("point", "A point: 1,234.5").or("comma", "A comma: 1.234,5");
    let decision = decision.guess(match guess {
        DecimalMark::Point => Some("point"),
        DecimalMark::Comma => Some("comma"),
        DecimalMark::Unknown => None,
    });
    Ok(match reviewer.decide_showing(example.is_some(), decision)?.as_deref() {
        Some("point") => DecimalMark::Point,
        Some(_) => DecimalMark::Comma,
        None => DecimalMark::Unknown,
    })
}

/// The decimal mark of the numbers in `document`, of which `cells` are some.
pub fn settle_mark<'a>(
    document: &Document,
    cells: impl Iterator<Item = &'a str>,
    reviewer: &mut Reviewer,
) -> Result<DecimalMark> {
    // The numbers of a workbook are stored as numbers, and reach here with decimal points.
    let separator = if document.sheet.is_some() { b',' } else { document.head.separator };
    let guess = guess_mark(cells, separator);
    let decision = Decision::on_file("decimal", &document.file, "What is the decimal mark?");
    let key = decision.key.clone();
    match (decide_mark(decision, guess, reviewer)?, guess.1) {
        (DecimalMark::Unknown, Some(example)) => {
            refuse!("{}", mark_question(document.name(), example, &key))
        }
        (mark, _) => Ok(mark),
    }
}

pub fn mark_question(place: &str, example: &str, key: &str) -> String {
    format!(
        "In {place}, \"{example}\" could have a decimal mark or a thousands separator. Choose the \
         decimal mark ({key}), or save the numbers without thousands separators."
    )
}
