//! Recognises survival outcomes: a column of times and a column of statuses that belong together.

use super::RawColumn;
use super::columns::MOST_STATUSES;
use super::dates::Dates;
use super::events;
use super::follow_up::Plan;
use crate::data::{ColumnKind, Endpoint, Notice, SampleColumn, SampleSheet, TimeUnit, status};
use crate::error::Result;
use crate::import::names;
use crate::import::review::Reviewer;
use crate::math::order::arrange;

const TIME_WORDS: &str =
    "time futime survtime duration day days week weeks month months year years yrs";
const STATUS_WORDS: &str = "status stat fustat event events censor censored censoring cens cnsr \
    indicator ind vital dead death died deceased alive outcome";
/// Words that do not say which outcome is meant, or say that it is death from any cause.
const PLAIN_WORDS: &str = "os overall survival surv follow up followup fu last contact to in of at \
    patient t e";
pub const OVERALL: &str = "Overall survival";
const DISEASE_SPECIFIC: &str = "Disease-specific survival";
/// Each outcome's label, and the names that it goes by.
const OUTCOMES: [(&str, &str); 8] = [
    ("Progression-free survival", "pfs progressionfree progression progressed"),
    ("Progression-free interval", "pfi"),
    ("Disease-free survival", "dfs diseasefree"),
    ("Disease-free interval", "dfi"),
    ("Recurrence-free survival", "rfs recurrencefree relapsefree recurrence relapse recurred"),
    (DISEASE_SPECIFIC, "dss css diseasespecific"),
    ("Event-free survival", "efs free"),
    ("Distant metastasis-free survival", "dmfs distantmetastasisfree metastasis"),
];

/// The rank and label of the outcome that a column's name speaks of. Death has rank 0.
fn outcome(name: &str) -> (usize, String) {
    let name = status::split_legend(name).0;
    let mut words = names::words(name);
    let is_overall = names::has_word(name, "os overall vital dead death died deceased alive");
    words.retain(|word| {
        ![TIME_WORDS, STATUS_WORDS, PLAIN_WORDS].iter().any(|all| names::is_among(word, all))
    });
    match OUTCOMES.iter().position(|(_, known)| names::is_among(&words.concat(), known)) {
        Some(index) => (index + 1, OUTCOMES[index].0.into()),
        None if words.is_empty() => (0, if is_overall { OVERALL } else { "Survival" }.into()),
        None => (OUTCOMES.len() + 1, format!("Survival ({})", words.join(" "))),
    }
}

/// A name like `OS` is a time in some sheets and a status in others.
fn is_bare_outcome(name: &str) -> bool {
    names::consists_of(name, &["os overall survival pfs pfi dfs dfi rfs dss efs dmfs followup"])
}

fn is_time(column: &SampleColumn) -> bool {
    let name = &column.name;
    // "Year of death" is a date.
    column.kind == ColumnKind::Number
        && (names::has_word(name, TIME_WORDS) || is_bare_outcome(name))
        && !(names::has_word(name, "year") && names::has_word(name, "of"))
}

fn is_status(column: &SampleColumn) -> bool {
    let name = &column.name;
    let is_readable = match &column.numbers {
        Some(codes) => codes.iter().all(|code| code.is_nan() || [0.0, 1.0, 2.0].contains(code)),
        None => column.labels.iter().flatten().any(|label| status::is_event("", label).is_some()),
    };
    let is_named = names::has_word(name, STATUS_WORDS)
        || is_bare_outcome(name)
        || (1..=OUTCOMES.len()).contains(&outcome(name).0);
    is_named && is_readable && !names::has_word(name, TIME_WORDS)
}

/// Orders the statuses of one outcome. A bare "Status" of 0 and 1 may be about anything, so one that
/// speaks of death comes first, even if it raises a question.
fn doubt(column: &SampleColumn) -> u8 {
    let labels = || column.labels.iter().flatten();
    let has_deaths = labels().any(|label| status::is_death(label));
    let has_relapses = labels().any(|label| status::is_progression(label));
    let is_clear = column.events.is_ok() && !(has_deaths && has_relapses);
    match (outcome(&column.name).1 == OVERALL, has_deaths, is_clear) {
        (true, _, true) => 0,
        (false, true, true) => 1,
        (true, _, false) | (_, true, false) => 2,
        (false, false, true) => 3,
        (false, false, false) => 4,
    }
}

/// Each of `statuses` that has a column of times, as the indices of both.
fn pair_up(
    columns: &[SampleColumn],
    statuses: &[usize],
    plan: Option<&Plan>,
) -> Vec<(usize, usize)> {
    let mut pairs: Vec<(usize, usize)> = Vec::new();
    for &status in statuses {
        let (rank, label) = outcome(&columns[status].name);
        let fits = |&time: &usize| {
            let other = outcome(&columns[time].name);
            is_time(&columns[time])
                && !statuses.contains(&time)
                && !plan.is_some_and(|plan| plan.uses(time))
                && pairs.iter().all(|pair| pair.0 != time)
                && (other.1 == label || (rank, other.0) == (0, 0))
        };
        // "Time" alone may be that of an experiment, and a time to death lacks the survivors.
        let merit = |&time: &usize| {
            let column = &columns[time];
            (
                names::has_word(&column.name, "os overall survival"),
                column.labels.iter().flatten().count(),
            )
        };
        let time = (0..columns.len()).rev().filter(fits).max_by_key(merit);
        pairs.extend(time.map(|time| (time, status)));
    }
    pairs
}

pub fn recognise(
    sheet: &mut SampleSheet,
    samples: &[String],
    raw: &[RawColumn],
    dates: &Dates,
    reviewer: &mut Reviewer,
) -> Result<()> {
    let columns = &mut sheet.columns;
    let mut coded: Vec<usize> = (0..columns.len()).collect();
    coded.retain(|&index| columns[index].as_factor().levels.len() <= MOST_STATUSES);
    let mut statuses: Vec<usize> =
        coded.iter().copied().filter(|&index| is_status(&columns[index])).collect();
    let rank = |index: usize| (outcome(&columns[index].name).0, doubt(&columns[index]));
    arrange(&mut statuses, &|a, b| rank(a).cmp(&rank(b)));
    let vital = statuses.first().copied().filter(|&index| outcome(&columns[index].name).0 == 0);
    let plan = Plan::find(columns, dates, vital.is_some());
    let pairs = pair_up(columns, &statuses, plan.as_ref());

    for index in coded {
        let time = pairs.iter().find(|pair| pair.1 == index).map(|pair| &columns[pair.0]);
        let is_shown = time.is_some() || (plan.is_some() && vital == Some(index));
        let times = time.and_then(|time| time.numbers.clone());
        let is_of_death = (plan.is_some() && vital == Some(index))
            || time.into_iter().chain([&columns[index]]).any(|column| {
                [OVERALL, DISEASE_SPECIFIC].contains(&outcome(&column.name).1.as_str())
            });
        events::settle(&mut columns[index], is_shown, is_of_death, times.as_deref(), reviewer)?;
    }
    for &(time, status) in &pairs {
        let (time, status) = (&columns[time].name, &columns[status].name);
        let label = if outcome(time).1 == OVERALL { OVERALL.into() } else { outcome(status).1 };
        sheet.endpoints.push(Endpoint {
            label,
            time: time.clone(),
            event: status.clone(),
            unit: TimeUnit::in_name(time),
        });
    }
    if let Some(plan) = plan {
        let has_overall = pairs.iter().any(|pair| Some(pair.1) == vital);
        let endpoint = plan.derive(columns, samples, raw, dates, vital, reviewer)?;
        sheet.endpoints.insert(usize::from(has_overall), endpoint);
    }
    for Endpoint { label, time, event, .. } in &sheet.endpoints {
        reviewer.note(Notice::info(format!("{label}: time \"{time}\", status \"{event}\".")));
        let times = sheet.column(time)?.as_numbers();
        if let (Ok(times), Ok(events)) = (times, &sheet.column(event)?.events) {
            let with = |test: fn(f64) -> bool| {
                let fits = |&sample: &usize| !events[sample].is_nan() && test(times[sample]);
                (0..samples.len()).filter(fits).map(|sample| samples[sample].clone()).collect()
            };
            let text = format!("With a status but no usable time in \"{time}\"");
            reviewer.list(Notice::warning, &text, "sample", with(f64::is_nan));
            let text = format!("With a negative time in \"{time}\"");
            reviewer.list(Notice::warning, &text, "sample", with(|time| time < 0.0));
        }
    }
    Ok(())
}
