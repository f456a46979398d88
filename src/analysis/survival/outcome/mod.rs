//! From the sample sheet to the patients of a survival analysis.

mod exclusion;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::SummaryValue;
use crate::data::option::{AnyColumn, NumberColumn};
use crate::data::specimen::{self, Standing};
use crate::data::{Endpoint, Notice, SampleColumn, SampleSheet, TimeUnit, words};
use crate::error::{Result, refuse};
use crate::stats::survival::{Cohort, KaplanMeier};
use exclusion::Exclusion;

/// With fewer events than this, no estimate can be relied on.
const FEW_EVENTS: usize = 20;
pub const DAYS_IN_YEAR: f64 = 365.25;

// The options that every survival analysis has, through `#[serde(flatten)]`.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct OutcomeOptions {
    /// # Time
    /// The column with each patient's time to the event or to last contact. By default, that of
    /// the first outcome recognised in the sample sheet.
    #[schemars(extend("guessed" = true))]
    pub time: Option<NumberColumn>,
    /// # Status
    /// The column that says whether the event happened, such as 1 and 0, or dead and alive.
    #[schemars(extend("guessed" = true))]
    pub event: Option<AnyColumn>,
}

#[derive(Clone)]
pub struct Outcome {
    pub endpoint: Endpoint,
    /// The samples with a usable time and status, one for each patient. At least two, and one has
    /// an event.
    pub cohort: Cohort,
    /// The ids of the other samples, under each reason that applies to any.
    pub left_out: Vec<(Exclusion, Vec<String>)>,
}

impl OutcomeOptions {
    /// `samples` holds the id of each row of `sheet`.
    pub fn read(&self, sheet: &SampleSheet, samples: &[String]) -> Result<Outcome> {
        let endpoint = self.endpoint(sheet)?;
        let times = sheet.column(&endpoint.time)?.as_numbers()?;
        let events = sheet.column(&endpoint.event)?.as_events()?;
        let lack = |sample: usize| Exclusion::of(times[sample], events[sample]);
        let standings = specimen::standings(&sheet.specimens, samples, |s| lack(s).is_none());
        let exclusion = |sample: usize| match standings[sample] {
            Standing::Counts => lack(sample),
            Standing::Normal => Some(Exclusion::NormalTissue),
            Standing::Outranked(_) => Some(Exclusion::BetterSample),
            Standing::Tied(_) => Some(Exclusion::EqualSample),
        };
        let describe = |sample: usize| match standings[sample] {
            Standing::Outranked(taken) | Standing::Tied(taken) => {
                format!("{} ({} was taken)", samples[sample], samples[taken])
            }
            _ => samples[sample].clone(),
        };
        let usable: Vec<f64> = (times.iter().enumerate())
            .map(|(sample, &time)| exclusion(sample).map_or(time, |_| f64::NAN))
            .collect();
        let cohort = Cohort::new(&usable, &events);
        if cohort.len() < 2 && standings.iter().any(|&standing| standing != Standing::Counts) {
            refuse!(
                "Only one patient is left once normal tissue and each patient's further samples \
                 are set aside. Check the sheet's patient ids, or count all samples \
                 (survival-samples)."
            );
        }
        if cohort.len() < 2 {
            refuse!(
                "Only {} of {} have both a time of zero or more in \"{}\" and a status in \"{}\". \
                 Check these columns, and that the sheet's ids match the samples.",
                cohort.len(),
                words::counted(samples.len(), "sample"),
                endpoint.time,
                endpoint.event
            );
        }
        if cohort.event_count() == 0 {
            refuse!(
                "No patient has an event in \"{}\", so there is no survival to compare. Check \
                 which of its values means that the event happened.",
                endpoint.event
            );
        }
        let left_out = Exclusion::ALL
            .into_iter()
            .map(|reason| {
                let excluded = (0..samples.len()).filter(|&s| exclusion(s) == Some(reason));
                (reason, excluded.map(describe).collect::<Vec<_>>())
            })
            .filter(|(_, ids)| !ids.is_empty())
            .collect();
        Ok(Outcome { endpoint, cohort, left_out })
    }

    /// The first recognised outcome that has the columns chosen, or else just those columns.
    fn endpoint(&self, sheet: &SampleSheet) -> Result<Endpoint> {
        let name = |chosen: &str| sheet.column(chosen).map(|column| &column.name);
        let time = self.time.as_deref().map(name).transpose()?;
        let event = self.event.as_deref().map(name).transpose()?;
        let has_time = |known: &&Endpoint| time.is_none_or(|time| *time == known.time);
        let has_event = |known: &&Endpoint| event.is_none_or(|event| *event == known.event);
        match (sheet.endpoints.iter().filter(has_time).find(has_event), time, event) {
            (Some(known), ..) => Ok(known.clone()),
            (None, Some(time), Some(event)) => Ok(Endpoint {
                label: "Survival".into(),
                time: time.clone(),
                event: event.clone(),
                unit: (sheet.endpoints.iter().find(has_time).and_then(|known| known.unit))
                    .or_else(|| TimeUnit::in_name(time)),
            }),
            _ if sheet.columns.is_empty() => refuse!(
                "Survival analysis needs a sample sheet with each patient's follow-up time and \
                 status, and none is loaded."
            ),
            _ => refuse!(
                "Choose both the column with the follow-up time and the one with the status. The \
                 sample sheet has {}.",
                words::list(sheet.columns.iter().map(|column| &column.name), "and")
            ),
        }
    }
}

impl Outcome {
    pub(super) fn refuse_as_predictor(&self, column: &SampleColumn) -> Result<()> {
        if [&self.endpoint.time, &self.endpoint.event].contains(&&column.name) {
            refuse!(
                "The column \"{}\" is part of the outcome, so it cannot also explain it. Choose \
                 something that was known at the start of follow-up.",
                column.name
            );
        }
        Ok(())
    }

    /// Within a sentence, such as "overall survival".
    pub fn name(&self) -> String {
        let label = &self.endpoint.label;
        let is_plain_word = label.chars().nth(1).is_some_and(char::is_lowercase);
        if is_plain_word { label.to_lowercase() } else { label.clone() }
    }

    pub fn unit(&self) -> Option<&'static str> {
        self.endpoint.unit.map(|unit| match unit {
            TimeUnit::Days => "days",
            TimeUnit::Weeks => "weeks",
            TimeUnit::Months => "months",
            TimeUnit::Years => "years",
        })
    }

    /// The unit for sentences and curves, and its length in the unit of the time column. Nobody
    /// thinks of several years in days.
    pub fn spoken_unit(&self) -> (Option<&'static str>, f64) {
        let is_long = self.cohort.times().last().is_some_and(|&last| last >= 3.0 * DAYS_IN_YEAR);
        match self.endpoint.unit {
            Some(TimeUnit::Days) if is_long => (Some("years"), DAYS_IN_YEAR),
            _ => (self.unit(), 1.0),
        }
    }

    /// "14.2 months", or "not reached" for NaN.
    pub fn duration(&self, time: f64) -> String {
        match self.spoken_unit() {
            _ if time.is_nan() => "not reached".into(),
            (Some(unit), length) => format!("{} {unit}", words::number(time / length)),
            (None, _) => words::number(time),
        }
    }

    /// The label of an axis of time.
    pub fn time_label(&self) -> String {
        format!("Time ({})", self.unit().unwrap_or(&self.endpoint.time))
    }

    /// By the reverse Kaplan-Meier method. NaN if it is not reached.
    pub fn median_follow_up(&self) -> f64 {
        KaplanMeier::of_follow_up(&self.cohort).median().value
    }

    pub fn summary(&self) -> Vec<SummaryValue> {
        let (patients, events) = (self.cohort.len(), self.cohort.event_count());
        let follow_up = self.median_follow_up();
        vec![
            SummaryValue::new("patients", patients).shown_as("Patients", words::count(patients)),
            SummaryValue::new("events", events).shown_as("Events", words::count(events)),
            SummaryValue::new("median_follow_up", follow_up)
                .shown_as("Median follow-up", self.duration(follow_up)),
            SummaryValue::new("time_column", self.endpoint.time.clone()),
            SummaryValue::new("event_column", self.endpoint.event.clone()),
        ]
    }

    /// Who was left out and why, and whether the events are few.
    pub fn notices(&self) -> Vec<Notice> {
        let mut notices: Vec<Notice> =
            self.left_out.iter().map(|(why, ids)| why.notice(ids, &self.endpoint)).collect();
        if self.cohort.event_count() < FEW_EVENTS {
            notices.push(Notice::warning(format!(
                "With only {}, estimates are imprecise and p-values approximate. The power of a \
                 survival analysis comes from its events, not its patients.",
                words::counted(self.cohort.event_count(), "event")
            )));
        }
        notices
    }

    /// The same, of the cohort that a model is tested in.
    pub fn notices_as_second(&self) -> Vec<Notice> {
        let mut notices = self.notices();
        notices.iter_mut().for_each(|notice| notice.text.insert_str(0, "Second cohort: "));
        notices
    }

    /// The sentences that open the methods.
    pub fn methods(&self) -> String {
        let mut text = format!(
            "The outcome was {} (time from \"{}\", status from \"{}\") in {} with {}.",
            self.name(),
            self.endpoint.time,
            self.endpoint.event,
            words::counted(self.cohort.len(), "patient"),
            words::counted(self.cohort.event_count(), "event"),
        );
        if !self.left_out.is_empty() {
            let reasons = self.left_out.iter().map(|(exclusion, ids)| {
                format!("{} with {}", words::counted(ids.len(), "sample"), exclusion.reason())
            });
            text += &format!(" The analysis left out {}.", words::list(reasons, "and"));
        }
        let follow_up = self.duration(self.median_follow_up());
        text + &format!(" Median follow-up, by the reverse Kaplan-Meier method, was {follow_up}.")
    }
}
