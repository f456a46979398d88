//! Values as R source. [`quoted`] is the only way in which the user's text enters a script.

use crate::data::csv::inert;

const LINE_WIDTH: usize = 80;

/// A string in plain ASCII that equals `text` as R reads it from one of the bundle's tables.
pub fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    // R reads every line ending as a line feed, even within quotes.
    for letter in inert(text).replace("\r\n", "\n").chars() {
        match letter {
            '"' | '\\' => literal.extend(['\\', letter]),
            '\n' | '\r' => literal += "\\n",
            ' '..='~' => literal.push(letter),
            '\0' => literal += "\\u{fffd}",
            ..='\u{ffff}' => literal += &format!("\\u{{{:04x}}}", u32::from(letter)),
            _ => literal += &format!("\\U{{{:08x}}}", u32::from(letter)),
        }
    }
    literal + "\""
}

pub fn strings<'a>(texts: impl IntoIterator<Item = &'a String>) -> String {
    vector(texts.into_iter().map(|text| quoted(text)))
}

pub fn number(value: f64) -> String {
    match value {
        f64::INFINITY => "Inf".into(),
        f64::NEG_INFINITY => "-Inf".into(),
        _ if value.is_nan() => "NA".into(),
        _ => format!("{value:?}").trim_end_matches(".0").into(),
    }
}

pub fn logical(value: bool) -> &'static str {
    if value { "TRUE" } else { "FALSE" }
}

/// `c(...)` of items that are R source already, over several lines if it is long.
pub fn vector(items: impl IntoIterator<Item = String>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut().filter(|line| line.len() + item.len() < LINE_WIDTH) {
            Some(line) => *line += &format!(", {item}"),
            None => lines.push(item),
        }
    }
    match lines.len() {
        0 | 1 => format!("c({})", lines.concat()),
        _ => format!("c(\n  {}\n)", lines.join(",\n  ")),
    }
}
