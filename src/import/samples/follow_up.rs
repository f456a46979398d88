//! Works out overall survival from dates, or from separate times of death and of last contact.

use super::RawColumn;
use super::dates::Dates;
use super::endpoints::OVERALL;
use crate::data::{ColumnKind, Endpoint, Notice, SampleColumn, TimeUnit, status};
use crate::error::Result;
use crate::import::names;
use crate::import::review::{Decision, Reviewer};
use crate::import::text::cell;
use crate::import::text::date::days_between;

/// The usual origins of follow-up, best first.
const ORIGINS: [&str; 4] = [
    "randomisation randomization randomised randomized",
    "diagnosis diagnosed dx",
    "surgery operation resection",
    "start entry enrolment enrollment enrolled inclusion baseline",
];
const DEATH: &str = "death dod died deceased";
const CONTACT: &str = "followup follow fu contact seen exit censor censoring";
/// These alone mean the end of follow-up only if the name says nothing but [`NEUTRAL`] words.
const ENDS: &str = "last end";
const NEUTRAL: &str = "date dt time day days week weeks month months years yrs of to at or in the \
    known alive vital status visit news observation observed obs study dd mm yy yyyy";
/// With one of these, a name is about something else than the end of follow-up.
const OTHER_EVENTS: &str = "treatment therapy chemo chemotherapy dose update updated submission \
    relapse recurrence progression metastasis first next start";

fn is_last_contact(name: &str) -> bool {
    !names::has_word(name, OTHER_EVENTS)
        && (names::has_word(name, CONTACT) || names::consists_of(name, &[ENDS, NEUTRAL, DEATH]))
}

/// Whether a cell in a column of deaths says that there was none.
fn denies_death(text: &str) -> bool {
    cell::is_missing(text)
        || (text != "?" && ["", "none", "notapplicable"].contains(&status::squash(text).as_str()))
        || status::is_event("", text) == Some(false)
}

/// Columns by their index.
pub struct Plan {
    /// The dates that follow-up may start at, best first. None if the ends are times already.
    origins: Vec<usize>,
    death: Option<usize>,
    /// The latest of these counts.
    contacts: Vec<usize>,
}

impl Plan {
    pub fn find(columns: &[SampleColumn], dates: &Dates, has_status: bool) -> Option<Self> {
        let named = |words: &str, is_date: bool| -> Vec<usize> {
            let fits = |&index: &usize| {
                let SampleColumn { name, kind, .. } = &columns[index];
                let is_time = *kind == ColumnKind::Number
                    && (TimeUnit::in_name(name).is_some() || names::has_word(name, "time"))
                    && !names::has_word(name, "age year");
                names::has_word(name, words)
                    && if is_date { dates.contains_key(name) } else { is_time }
            };
            (0..columns.len()).filter(fits).collect()
        };
        let plan = |is_date: bool| {
            let mut contacts = named(&format!("{CONTACT} {ENDS}"), is_date);
            contacts.retain(|&contact| is_last_contact(&columns[contact].name));
            // "Death or last contact" is the end of follow-up for all.
            let death = named(DEATH, is_date).into_iter().find(|death| !contacts.contains(death));
            Self { origins: Vec::new(), death, contacts }
        };

        let times = plan(false);
        let unit_of = |index: usize| TimeUnit::in_name(&columns[index].name);
        let matches_death =
            |&contact: &usize| times.death.is_some_and(|death| unit_of(death) == unit_of(contact));
        if !times.contacts.is_empty() && times.contacts.iter().all(matches_death) {
            return Some(times);
        }
        let mut dated = plan(true);
        for origin in ORIGINS.iter().flat_map(|words| named(words, true)) {
            if !dated.uses(origin) {
                dated.origins.push(origin);
            }
        }
        let has_ends = !dated.contacts.is_empty() && (has_status || dated.death.is_some());
        (has_ends && !dated.origins.is_empty()).then_some(dated)
    }

    pub fn uses(&self, column: usize) -> bool {
        self.death == Some(column)
            || self.contacts.contains(&column)
            || self.origins.contains(&column)
    }

    /// Adds a column of times and one of events.
    pub fn derive(
        &self,
        columns: &mut Vec<SampleColumn>,
        samples: &[String],
        raw: &[RawColumn],
        dates: &Dates,
        status: Option<usize>,
        reviewer: &mut Reviewer,
    ) -> Result<Endpoint> {
        let mut all_names: Vec<String> = columns.iter().map(|column| column.name.clone()).collect();
        all_names.extend(["survival_time".into(), "survival_event".into()]);
        names::make_unique(&mut all_names);
        let (time, event) =
            (all_names[columns.len()].clone(), all_names[columns.len() + 1].clone());

        let offered = || self.origins.iter().map(|&origin| columns[origin].name.as_str());
        let decision = Decision::on_column("origin", &time, "From which date is survival counted?");
        let decision = decision.among(offered()).guess(offered().next());
        let origin = reviewer.decide_showing(self.origins.len() > 1, decision)?;
        let ends = self
            .death
            .iter()
            .chain(&self.contacts)
            .map(|&end| format!("\"{}\"", columns[end].name));
        let ends = ends.collect::<Vec<_>>().join(" or else ");
        reviewer.note(Notice::info(match &origin {
            Some(origin) => {
                format!("\"{time}\" is the number of days from \"{origin}\" to {ends}.")
            }
            None => format!("\"{time}\" is {ends}."),
        }));

        let unit = if origin.is_some() {
            Some(TimeUnit::Days)
        } else {
            TimeUnit::in_name(&columns[self.contacts[0]].name)
        };
        let undated = self.undated_deaths(columns, samples, raw, status, reviewer);
        let (times, events) = match self.follow(columns, &undated, dates, origin.as_deref(), status)
        {
            Ok((times, events)) => (
                SampleColumn::from_numbers(&time, times),
                SampleColumn::from_numbers(&event, events),
            ),
            Err(problem) => {
                reviewer.note(Notice::warning(problem.to_string()));
                let waiting = |name: &str| SampleColumn {
                    events: Err(problem.clone()),
                    question: Some(problem.to_string()),
                    ..SampleColumn::from_labels(name, vec![None; samples.len()])
                };
                (waiting(&time), waiting(&event))
            }
        };
        columns.push(SampleColumn { kind: ColumnKind::Number, ..times });
        columns.push(SampleColumn { kind: ColumnKind::Category, ..events });
        Ok(Endpoint { label: OVERALL.into(), time, event, unit })
    }

    /// For each sample, whether something such as "03/2017" or "unknown" stands in place of the time
    /// of its death. To censor such a patient at the last contact would hide a death.
    fn undated_deaths(
        &self,
        columns: &[SampleColumn],
        samples: &[String],
        raw: &[RawColumn],
        status: Option<usize>,
        reviewer: &mut Reviewer,
    ) -> Vec<bool> {
        let mut undated = vec![false; samples.len()];
        let Some(death) = self.death.map(|death| &columns[death]) else { return undated };
        let statuses = status.and_then(|status| columns[status].events.as_ref().ok());
        let written = raw.iter().find(|column| column.name == death.name);
        let mut listed = Vec::new();
        for (sample, text) in written.into_iter().flat_map(|column| &column.cells).enumerate() {
            let is_alive = statuses.is_some_and(|statuses| statuses[sample] == 0.0);
            if death.labels[sample].is_none() && !denies_death(text) && !is_alive {
                undated[sample] = true;
                listed.push(format!("{} ({text})", samples[sample]));
            }
        }
        let text = format!(
            "Left out of overall survival, as \"{}\" is filled in but does not say when",
            death.name
        );
        reviewer.list(Notice::warning, &text, "sample", listed);
        undated
    }

    /// Each sample's time and event. Fails while a question about a column is open.
    fn follow(
        &self,
        columns: &[SampleColumn],
        undated: &[bool],
        dates: &Dates,
        origin: Option<&str>,
        status: Option<usize>,
    ) -> Result<(Vec<f64>, Vec<f64>)> {
        let times_to = |&end: &usize| -> Result<Vec<f64>> {
            let Some(origin) = origin else { return Ok(columns[end].as_numbers()?.into()) };
            let spans = dates[origin].clone()?.into_iter().zip(dates[&columns[end].name].clone()?);
            let days = spans.map(|(start, end)| Some(days_between(start?, end?)));
            Ok(days.map(|days| days.unwrap_or(f64::NAN)).collect())
        };
        let deaths = self.death.as_ref().map(times_to).transpose()?;
        let contacts: Vec<Vec<f64>> = self.contacts.iter().map(times_to).collect::<Result<_>>()?;
        let statuses = status.map(|status| columns[status].as_events()).transpose()?;

        let follow = |sample: usize| {
            let contact = contacts.iter().map(|times| times[sample]).fold(f64::NAN, f64::max);
            let status = statuses.as_ref().map_or(f64::NAN, |statuses| statuses[sample]);
            match deaths.as_ref().map(|deaths| deaths[sample]) {
                None => (contact, status),
                Some(_) if undated[sample] => (f64::NAN, status),
                Some(death) if !death.is_nan() && status != 0.0 => (death, 1.0),
                Some(death) if death.is_nan() && status != 1.0 && !contact.is_nan() => {
                    (contact, 0.0)
                }
                Some(_) => (f64::NAN, status),
            }
        };
        Ok((0..undated.len()).map(follow).unzip())
    }
}
