//! Settles which values of a status column are events, and shows the mapping.

use super::columns::STATUS_TYPE;
use crate::data::{Notice, SampleColumn, status, words};
use crate::error::{Error, Result};
use crate::import::names;
use crate::import::review::{Decision, Reviewer};
use crate::math::order::sort;

const BY_MEANING: &str = "by-meaning";

/// A column of an endpoint `is_shown` in the review, and comes with that endpoint's `times`. If it
/// `is_of_death`, a relapse is not its event.
pub fn settle(
    column: &mut SampleColumn,
    is_shown: bool,
    is_of_death: bool,
    times: Option<&[f64]>,
    reviewer: &mut Reviewer,
) -> Result<()> {
    let name = column.name.clone();
    if let (Ok(events), Some(times)) = (&column.events, times)
        && column.numbers.is_some()
        && names::has_word(&name, "dfs rfs pfs efs dmfs survival")
        && look_reversed(events, times)
    {
        column.events = Err(Error::Input(format!(
            "In \"{name}\", the samples marked 1 were followed far longer than those marked 0, so \
             1 may mean that no event happened. Choose the value that is the event (event:{name})."
        )));
    }

    let factor = column.as_factor();
    let known = || factor.levels.iter().filter(|level| !status::is_unknown(level));
    let is_beside_the_point = |level: &str| is_of_death && status::is_progression(level);
    if let Some(relapse) = known().find(|level| is_beside_the_point(level)) {
        column.events = Err(Error::Input(format!(
            "The outcome is death, but \"{relapse}\" in \"{name}\" does not say whether the \
             patient died. Choose the value that is the event (event:{name}), and the others \
             count as censored."
        )));
    }
    let is_event =
        |level: &str| status::is_event(&name, level).filter(|_| !is_beside_the_point(level));
    let events: Vec<&String> = known().filter(|level| is_event(level) == Some(true)).collect();
    let guess = if let [only] = events[..] { only } else { BY_MEANING };
    let question = format!("Which value of \"{name}\" means that the event happened?");
    let mut decision = Decision::on_column("event", &name, question).among(known());
    let has_words = column.numbers.is_none() && known().any(|level| is_event(level).is_some());
    if column.events.as_ref().map_or(has_words, |_| guess == BY_MEANING) {
        decision =
            decision.or(BY_MEANING, "Go by the meaning of each, leaving unclear ones missing");
    }
    let is_shown = is_shown
        || reviewer.choice(&decision.key).is_some()
        || reviewer.choice(&format!("type:{name}")) == Some(STATUS_TYPE);
    let chosen = reviewer
        .decide_showing(is_shown, decision.guess(column.events.is_ok().then_some(guess)))?;
    let Some(chosen) = chosen else {
        if let (Err(question), true) = (&column.events, is_shown) {
            reviewer.note(Notice::warning(question.to_string()));
        }
        return Ok(());
    };

    let meaning = |level: &str| match chosen.as_str() {
        _ if status::is_unknown(level) => None,
        BY_MEANING => is_event(level),
        event => Some(level == event),
    };
    let event =
        |label: &Option<String>| label.as_deref().and_then(meaning).map_or(f64::NAN, f64::from);
    column.events = Ok(column.labels.iter().map(event).collect());
    if is_shown {
        let mapping = factor.levels.iter().zip(factor.sizes()).map(|(level, size)| {
            let meaning =
                meaning(level).map_or("missing", |event| if event { "event" } else { "censored" });
            format!("{level} = {meaning} ({})", words::count(size))
        });
        reviewer.note(
            Notice::info(format!("\"{name}\" is read as a survival status.")).listing(mapping),
        );
    }
    Ok(())
}

/// Whether events come so much later than censorings that the coding is likely the other way round.
fn look_reversed(events: &[f64], times: &[f64]) -> bool {
    let with = |status: f64| -> Vec<f64> {
        let pairs =
            events.iter().zip(times).filter(|(event, time)| **event == status && !time.is_nan());
        pairs.map(|(_, &time)| time).collect()
    };
    let (ones, mut zeros) = (with(1.0), with(0.0));
    sort(&mut zeros);
    let later: usize = ones.iter().map(|one| zeros.partition_point(|zero| zero < one)).sum();
    ones.len().min(zeros.len()) >= 10
        && later as f64 > 0.75 * ones.len() as f64 * zeros.len() as f64
}
