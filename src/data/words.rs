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
    let mut list = List::default();
    for item in items {
        list.push(item.as_ref());
    }
    list.join(conjunction)
}

/// Apart from [`list`], which is compiled anew for each of its many callers.
#[derive(Default)]
struct List {
    shown: Vec<String>,
    more: usize,
}

impl List {
    fn push(&mut self, item: &str) {
        const SHOWN: usize = 12;
        if self.shown.len() < SHOWN { self.shown.push(item.into()) } else { self.more += 1 }
    }

    fn join(mut self, conjunction: &str) -> String {
        if self.more > 0 {
            self.shown.push(format!("{} more", count(self.more)));
        }
        match self.shown.split_last() {
            Some((last, [])) => last.clone(),
            Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
            None => String::new(),
        }
    }
}
