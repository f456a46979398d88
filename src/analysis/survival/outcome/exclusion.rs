//! Why a sample is left out of a survival analysis.

use crate::data::{Endpoint, Notice, words};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exclusion {
    NoTime,
    NegativeTime,
    NoStatus,
    NormalTissue,
    /// The patient has a sample of a tissue that is preferred.
    BetterSample,
    /// The patient has a sample that is as good, and comes first by name.
    EqualSample,
}

impl Exclusion {
    pub(super) const ALL: [Self; 6] = [
        Self::NoTime,
        Self::NegativeTime,
        Self::NoStatus,
        Self::NormalTissue,
        Self::BetterSample,
        Self::EqualSample,
    ];

    /// What follows "with".
    pub fn reason(self) -> &'static str {
        match self {
            Self::NoTime => "no time",
            Self::NegativeTime => "a negative time",
            Self::NoStatus => "no status",
            Self::NormalTissue => "normal tissue",
            Self::BetterSample => "a preferred sample from the same patient",
            Self::EqualSample => "another sample from the same patient",
        }
    }

    /// What a sample with this time and status lacks, if anything.
    pub(super) fn of(time: f64, event: f64) -> Option<Self> {
        if !time.is_finite() {
            Some(Self::NoTime)
        } else if time < 0.0 {
            Some(Self::NegativeTime)
        } else {
            event.is_nan().then_some(Self::NoStatus)
        }
    }

    /// About the samples `ids`.
    pub(super) fn notice(self, ids: &[String], Endpoint { time, event, .. }: &Endpoint) -> Notice {
        let (samples, reason) = (words::counted(ids.len(), "sample"), self.reason());
        let text = |column| format!("Left out: {samples} with {reason} in \"{column}\".");
        match self {
            Self::NoTime => Notice::info(text(time)),
            Self::NoStatus => Notice::info(text(event)),
            Self::NormalTissue => Notice::info(format!("Left out: {samples} of normal tissue.")),
            Self::BetterSample => Notice::info(format!(
                "Left out: {samples} with {reason}. A primary tumour comes before a \
                 metastasis or recurrence."
            )),
            Self::EqualSample => Notice::warning(format!(
                "Left out: {samples} with {reason}. Nothing tells which should stand for \
                 the patient, so the first by name was taken. Exclude it to use another."
            )),
            Self::NegativeTime => {
                Notice::warning(text(time) + " Check the dates that it came from.")
            }
        }
        .listing(ids)
    }
}
