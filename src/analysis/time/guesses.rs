//! The columns that the sample sheet makes clear without being told.

use crate::analysis::parts::annotation::{as_scale, is_informative};
use crate::data::{SampleColumn, SampleSheet, words};
use crate::error::{Result, refuse};
pub use crate::import::mentions;

const PAIR_WORDS: &str = "pair pairs pairid matched match set";
pub const PERSON_WORDS: &str = "patient subject donor participant individual";
const CONTROL_WORDS: &str = "control controls ctrl ctl normal healthy untreated unstimulated \
    unexposed vehicle mock baseline before pre reference alive false no non";
const CASE_WORDS: &str = "case cases";
const TIME_WORDS: &str = "time times minutes hours days weeks months years ttd";
const NUISANCE_WORDS: &str = "batch plate lane run chip centre center site sex gender";

/// The one candidate that is left by the first of the `signs` to leave just one.
fn only<'a>(
    candidates: &[&'a SampleColumn],
    signs: &[&dyn Fn(&SampleColumn) -> bool],
) -> Option<&'a SampleColumn> {
    signs.iter().find_map(|sign| {
        let mut fitting = candidates.iter().filter(|column| sign(column));
        fitting.next().filter(|_| fitting.next().is_none()).copied()
    })
}

/// Whether most samples share their `pair` with just one other, whose `role` differs.
fn pairs_up(pair: &SampleColumn, role: Option<&SampleColumn>) -> bool {
    let (pairs, roles) = (pair.as_factor(), role.map(SampleColumn::as_factor));
    let mut members = vec![Vec::new(); pairs.levels.len()];
    for (sample, code) in pairs.codes.iter().enumerate() {
        let role = roles.as_ref().map_or(Some(sample), |roles| roles.codes[sample]);
        code.iter().for_each(|&code| members[code].push(role));
    }
    let whole = members.iter().filter(|roles| matches!(roles[..], [Some(a), Some(b)] if a != b));
    4 * whole.count() > pairs.codes.len()
}

pub fn pair<'a>(sheet: &'a SampleSheet, role: Option<&SampleColumn>) -> Option<&'a SampleColumn> {
    let candidates: Vec<_> = sheet.columns.iter().filter(|pair| pairs_up(pair, role)).collect();
    let signs: [&dyn Fn(&SampleColumn) -> bool; 3] = [
        &|column| mentions(&column.name, PAIR_WORDS),
        &|column| mentions(&column.name, PERSON_WORDS),
        &|_| role.is_some(),
    ];
    only(&candidates, &signs)
}

/// Unless the `pair` column `is_chosen`, only a column that names cases or controls will do.
pub fn role<'a>(
    sheet: &'a SampleSheet,
    pair: &SampleColumn,
    is_chosen: bool,
) -> Option<&'a SampleColumn> {
    let splits = |role: &&SampleColumn| has_two_levels(role) && pairs_up(pair, Some(role));
    let signs: [&dyn Fn(&SampleColumn) -> bool; 2] =
        [&|column| control(&column.name, &column.as_factor().levels).is_some(), &|_| is_chosen];
    only(&sheet.columns.iter().filter(splits).collect::<Vec<_>>(), &signs)
}

/// Of the two `levels` of the column with this `name`, the one that stands for controls.
pub fn control(name: &str, levels: &[String]) -> Option<usize> {
    let named = |vocabulary| match [0, 1].map(|level| mentions(&levels[level], vocabulary)) {
        [first, second] if first != second => Some(usize::from(second)),
        _ => None,
    };
    // A column such as "case" holds the answer to its name.
    if levels == ["0", "1"] {
        return mentions(name, CASE_WORDS).then_some(0).or(mentions(name, "control").then_some(1));
    }
    let is_inverted = mentions(name, "control") && !mentions(name, CASE_WORDS);
    let inverted = named("true yes").filter(|_| is_inverted);
    inverted.or(named(CONTROL_WORDS)).or(named(CASE_WORDS).map(|case| 1 - case))
}

fn has_two_levels(column: &SampleColumn) -> bool {
    column.as_factor().levels.len() == 2
}

pub fn time(sheet: &SampleSheet) -> Result<&SampleColumn> {
    let is_possible =
        |column: &&SampleColumn| column.numbers.is_some() && !mentions(&column.name, "age storage");
    let candidates: Vec<_> = sheet.columns.iter().filter(is_possible).collect();
    let is_time = |column: &SampleColumn| mentions(&column.name, TIME_WORDS);
    let signs: [&dyn Fn(&SampleColumn) -> bool; 3] = [
        &is_time,
        &|column| is_time(column) && mentions(&column.name, "diagnosis dx"),
        &|column| column.name.eq_ignore_ascii_case("time"),
    ];
    match only(&candidates, &signs) {
        Some(column) => Ok(column),
        None if candidates.is_empty() => refuse!(
            "This needs a sample sheet with a column of numbers for each pair's time, such as the \
             days before diagnosis."
        ),
        None => refuse!("Choose the column with each pair's time, such as {}.", names(&candidates)),
    }
}

/// `sheet` has one row for each pair.
pub fn stratum(sheet: &SampleSheet) -> Option<&SampleColumn> {
    let is_outcome = |name: &String| sheet.endpoints.iter().any(|end| end.event == *name);
    let is_plain =
        |column: &SampleColumn| has_two_levels(column) && !mentions(&column.name, NUISANCE_WORDS);
    let signs: [&dyn Fn(&SampleColumn) -> bool; 3] =
        [&|column| mentions(&column.name, "stratum strata"), &is_plain, &|column| {
            is_plain(column) && !is_outcome(&column.name)
        }];
    only(&groupings(sheet), &signs)
}

/// The columns that sort the rows into a few groups, other than times.
pub fn groupings(sheet: &SampleSheet) -> Vec<&SampleColumn> {
    let is_grouping = |column: &&SampleColumn| {
        is_informative(column) && as_scale(column).is_none() && !mentions(&column.name, TIME_WORDS)
    };
    sheet.columns.iter().filter(is_grouping).collect()
}

pub fn names(columns: &[&SampleColumn]) -> String {
    words::list(columns.iter().map(|column| format!("\"{}\"", column.name)), "or")
}
