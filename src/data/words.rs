//! Numbers and lists as they are written in a sentence.

/// `16218` as "16,218".
pub fn count(number: usize) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (position, digit) in digits.chars().enumerate() {
        if position > 0 && (digits.len() - position).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// "1 gene" or "16,218 genes", for a noun whose plural adds an s.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// `0.592` as "59%", with a decimal where rounding would claim none or all.
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        value if value > 0.0 && value < 0.1 => "<0.1%".into(),
        value if value > 99.9 && value < 100.0 => ">99.9%".into(),
        value if (value > 0.0 && value < 1.0) || (value > 99.0 && value < 100.0) => {
            format!("{value:.1}%")
        }
        value => format!("{value:.0}%"),
    }
}

/// A number to three significant digits, in scientific notation when it is very small or large.
pub fn number(value: f64) -> String {
    let size = value.abs();
    if size == 0.0 || !size.is_finite() {
        format!("{value}")
    } else if !(1e-3..1e7).contains(&size) {
        format!("{value:.2e}")
    } else {
        format!("{value:.*}", (2.0 - size.log10().floor()).max(0.0) as usize)
    }
}

/// "a, b and c" (or with another `conjunction`), cut short after the first few.
pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>, conjunction: &str) -> String {
    const SHOWN: usize = 12;
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(SHOWN).map(|i| i.as_ref().into()).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("{} more", count(more))),
    }
    match shown.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
        None => String::new(),
    }
}
