//! Reads a contrast such as `(A + B)/2 - C` as a weight for each group.

use crate::data::words;
use crate::error::{Result, refuse};

/// Bounds the parser's recursion.
const DEEPEST_BRACKETS: usize = 20;

pub(super) fn parse(text: &str, levels: &[String]) -> Result<Vec<f64>> {
    let mut parser = Parser { rest: text, levels };
    let weights = parser.sum(0).filter(|_| parser.rest.trim().is_empty());
    let Some(weights) = weights else {
        let place = match parser.rest.trim() {
            "" => "at its end".into(),
            rest => format!("from \"{rest}\" on"),
        };
        refuse!(
            "The contrast cannot be read {place}. Write it like (A + B)/2 - C or 2*A - B - C, \
             with the groups {}.",
            words::list(levels, "and")
        );
    };
    let size: f64 = weights.iter().map(|weight| weight.abs()).sum();
    if !(1e-6..1e6).contains(&size) || weights.iter().sum::<f64>().abs() > 1e-9 * size {
        refuse!(
            "The contrast \"{text}\" is not a difference between groups: its weights have to add \
             up to zero, as in (A + B)/2 - C."
        );
    }
    Ok(weights)
}

struct Parser<'a> {
    rest: &'a str,
    levels: &'a [String],
}

impl Parser<'_> {
    fn sum(&mut self, depth: usize) -> Option<Vec<f64>> {
        let mut total = vec![0.0; self.levels.len()];
        let mut sign = if self.level().is_some() { 1.0 } else { self.sign().unwrap_or(1.0) };
        loop {
            let (factor, weights) = self.product(depth)?;
            total.iter_mut().zip(weights).for_each(|(total, w)| *total += sign * factor * w);
            match self.sign() {
                Some(next) => sign = next,
                None => return Some(total),
            }
        }
    }

    /// A number counts as one only beside `*` or after `/`, so groups may be named by numbers.
    fn product(&mut self, depth: usize) -> Option<(f64, Vec<f64>)> {
        let start = self.rest;
        let mut factor = self.number().filter(|_| self.take('*')).unwrap_or_else(|| {
            self.rest = start;
            1.0
        });
        let weights = if let Some(level) = self.level() {
            self.rest = &self.rest.trim_start()[self.levels[level].len()..];
            (0..self.levels.len()).map(|other| f64::from(other == level)).collect()
        } else if depth < DEEPEST_BRACKETS && self.take('(') {
            self.sum(depth + 1).filter(|_| self.take(')'))?
        } else {
            return None;
        };
        loop {
            if self.take('/') {
                factor /= self.number()?;
            } else if self.take('*') {
                factor *= self.number()?;
            } else {
                return Some((factor, weights));
            }
        }
    }

    /// The group whose name comes next; the longest, since names may hold signs and spaces.
    fn level(&self) -> Option<usize> {
        let fits = |&level: &usize| self.rest.trim_start().starts_with(&self.levels[level]);
        (0..self.levels.len()).filter(fits).max_by_key(|&level| self.levels[level].len())
    }

    fn number(&mut self) -> Option<f64> {
        let text = self.rest.trim_start();
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let number = text[..text.len() - rest.len()].parse().ok()?;
        self.rest = rest;
        Some(number)
    }

    fn sign(&mut self) -> Option<f64> {
        let signs = [('+', 1.0), ('-', -1.0), ('\u{2212}', -1.0)];
        signs.into_iter().find(|&(symbol, _)| self.take(symbol)).map(|(_, sign)| sign)
    }

    fn take(&mut self, symbol: char) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }
}
