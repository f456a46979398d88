//! What the sample sheet makes clear without being told.

use super::{Model, Question};
use crate::analysis::parts::annotation::{as_scale, is_informative};
use crate::data::{Factor, Notice, SampleColumn, SampleSheet, words};
use crate::error::{Result, refuse};
use crate::import::mentions;
use crate::prepare::Prepared;

const CONTROL_WORDS: &str = "control controls ctrl ctl ctr con normal healthy untreated untrt \
    unstimulated unexposed uninfected vehicle veh placebo mock sham dmso baseline before pre wt \
    wild wildtype parental naive reference ref benign negative neg no non not none false absent \
    low scramble scrambled scr nc nt";
const GROUP_WORDS: &str = "group groups condition treatment class phenotype genotype arm";
const NUISANCE_WORDS: &str = "batch plate lane run centre center site patient subject donor pair";

pub(super) fn group_column<'a>(
    sheet: &'a SampleSheet,
    notices: &mut Vec<Notice>,
) -> Result<&'a SampleColumn> {
    let is_outcome = |name: &String| sheet.endpoints.iter().any(|end| end.event == *name);
    let candidates: Vec<&SampleColumn> = (sheet.columns.iter())
        .filter(|column| is_informative(column) && as_scale(column).is_none())
        .filter(|column| !is_outcome(&column.name) && !mentions(&column.name, NUISANCE_WORDS))
        .collect();
    let signs: [fn(&SampleColumn) -> bool; 3] = [
        |_| true,
        |column| mentions(&column.name, GROUP_WORDS),
        |column| column.as_factor().levels.iter().any(|level| mentions(level, CONTROL_WORDS)),
    ];
    for sign in signs {
        if let [only] = candidates.iter().filter(|column| sign(column)).collect::<Vec<_>>()[..] {
            let text = format!("No groups were chosen, so the column {} was used.", only.name);
            notices.push(Notice::info(text));
            return Ok(only);
        }
    }
    if candidates.is_empty() {
        refuse!("Choose the groups to compare. That needs a sample sheet with a column of groups.");
    }
    let names = candidates.iter().map(|column| format!("\"{}\"", column.name));
    refuse!("Choose the column with the groups to compare, such as {}.", words::list(names, "or"))
}

/// The one level that is named like a control, or else the first; never the `compared` one.
pub(super) fn reference(
    levels: &[String],
    compared: Option<usize>,
    notices: &mut Vec<Notice>,
) -> usize {
    let free: Vec<usize> = (0..levels.len()).filter(|&level| Some(level) != compared).collect();
    // As "nonsmoker" is to "smoker", and "ER-" to "ER+".
    let is_negation = |label: &str| {
        let label = label.to_lowercase();
        let stems = ["non", "un"].map(|prefix| label.strip_prefix(prefix).map(String::from));
        let opposite = label.strip_suffix('-').map(|stem| format!("{stem}+"));
        let mut others = stems.into_iter().chain([opposite]).flatten();
        others.any(|other| levels.iter().any(|level| level.to_lowercase() == other))
    };
    let is_control =
        |level: &usize| mentions(&levels[*level], CONTROL_WORDS) || is_negation(&levels[*level]);
    let (level, why) = match free.iter().copied().filter(is_control).collect::<Vec<usize>>()[..] {
        [only] => (only, "it is named like a control"),
        [first, ..] => (first, "it is the first that is named like a control"),
        [] => (earliest(levels, &free), "it comes first"),
    };
    if free.len() > 1 {
        notices.push(Notice::info(format!(
            "The reference group is {}, because {why}. Choose another to measure changes from there.",
            levels[level]
        )));
    }
    level
}

/// Levels that differ only in a number go by that number, so that `D2` comes before `D10`.
fn earliest(levels: &[String], among: &[usize]) -> usize {
    let letters = |level: usize| levels[level].replace(|c: char| c.is_ascii_digit(), "");
    let is_series = among.iter().all(|&level| letters(level) == letters(among[0]));
    let is_whole = !letters(among[0]).contains(['.', ',', '-']);
    let shortest = among.iter().copied().min_by_key(|&level| levels[level].len());
    shortest.filter(|_| is_series && is_whole).unwrap_or(among[0])
}

/// Points out pairs that the model ignores, or samples that have lost their partner.
pub(super) fn pairing_notice(model: &Model, data: &Prepared) -> Option<Notice> {
    let samples = &model.design.samples;
    if let Some((name, pairs)) = &model.pairs {
        let sizes = pairs.sizes();
        let alone = samples.iter().filter(|&&s| pairs.codes[s].is_some_and(|p| sizes[p] == 1));
        let alone: Vec<&String> = alone.map(|&sample| &data.expression.samples[sample]).collect();
        let text = format!(
            "The comparison within each {name} gains nothing from {} without a partner.",
            words::counted(alone.len(), "sample")
        );
        return (!alone.is_empty()).then(|| Notice::warning(text).listing(alone));
    }
    if matches!(model.question, Question::Trend { .. }) {
        return None;
    }
    let mut unused = data.sheet.columns.iter().filter(|c| !model.adjusted_for.contains(&c.name));
    let column = unused.find(|column| pairs_up(&column.as_factor(), &model.groups))?;
    Some(Notice::warning(format!(
        "The samples were treated as independent, but they look paired by {}: its values recur \
         once in each group. If they are, choose that column as the pairs.",
        column.name
    )))
}

/// Whether no value occurs twice in a group, while most samples share theirs with another group.
fn pairs_up(values: &Factor, groups: &Factor) -> bool {
    let mut cells: Vec<(usize, usize)> =
        values.codes.iter().zip(&groups.codes).filter_map(|(v, g)| v.zip(*g)).collect();
    cells.sort_unstable();
    let shared = || cells.chunk_by(|a, b| a.0 == b.0).filter(|members| members.len() > 1);
    cells.windows(2).all(|two| two[0] != two[1])
        && shared().count() > 1
        && 4 * shared().map(<[_]>::len).sum::<usize>() >= 3 * groups.sizes().iter().sum::<usize>()
}
