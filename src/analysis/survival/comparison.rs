//! The log-rank test and the hazard ratios of groups, and their words.

use super::groups::{Group, Groups};
use super::outcome::Outcome;
use super::text::{self, Fitted, LEVEL};
use crate::analysis::SummaryValue;
use crate::data::{Notice, words};
use crate::error::Result;
use crate::job::Job;
use crate::stats::survival::{
    CoxModel, GROUP_DRAWS, GroupsTest, LogRank, ScoreLaw, shuffled_p_value,
};

/// With fewer events in a group, Wald's interval for its hazard ratio is rough.
const FEW_EVENTS: usize = 5;

/// Where the p-value comes from.
#[derive(Clone, Copy, PartialEq)]
enum Basis {
    Permutation,
    /// Permutation of the search for the best cut.
    Search,
    ChiSquare,
}

impl Groups {
    /// `None` if no event happens while two groups are followed.
    pub fn compare(&self, job: &Job) -> Result<Option<Comparison<'_>>> {
        let Self { cohort, codes, groups, .. } = self;
        let test = GroupsTest::of(cohort, codes, groups.len());
        if test.chi_square.is_nan() {
            return Ok(None);
        }
        let excess = LogRank::of(cohort, |at| codes[at] == 1).excess();
        let p_value = match &groups[..] {
            [_, second] => ScoreLaw::of(cohort).p_value(second.cohort.len(), excess),
            _ => shuffled_p_value(cohort, codes, groups.len(), job)?,
        };
        let samples = cohort.samples().iter().max().map_or(0, |last| last + 1);
        let mut members = vec![vec![0.0; samples]; groups.len()];
        cohort.samples().iter().zip(codes).for_each(|(&sample, &code)| members[code][sample] = 1.0);
        let model = CoxModel::fit(cohort, &Vec::from_iter(members[1..].iter().map(Vec::as_slice)));
        let ratios = (0..groups.len() - 1).map(|term| model.coefficient(term)).collect();
        Ok(Some(Comparison { groups, test, excess, p_value, basis: Basis::Permutation, ratios }))
    }
}

pub struct Comparison<'a> {
    groups: &'a [Group],
    pub test: GroupsTest,
    /// The second group's observed minus expected events.
    excess: f64,
    pub p_value: f64,
    basis: Basis,
    /// Of each later group against the first.
    pub ratios: Vec<Fitted>,
}

impl Comparison<'_> {
    /// With the p-value of the search that found the groups.
    pub fn corrected(self, p_value: f64) -> Self {
        Self { p_value, basis: Basis::Search, ..self }
    }

    /// Permutation takes the patients as interchangeable, which they are not where `groups` such
    /// as centres or years were followed for different times. The larger p-value then stands.
    pub fn allowing_for_follow_up(self, groups: &Groups) -> Self {
        let follow_up = GroupsTest::of_follow_up(&groups.cohort, &groups.codes, self.groups.len());
        match self.test.p_value() {
            p_value if follow_up.p_value() < LEVEL && p_value > self.p_value => {
                Self { p_value, basis: Basis::ChiSquare, ..self }
            }
            _ => self,
        }
    }

    fn is_corrected(&self) -> bool {
        self.basis == Basis::Search
    }

    fn p_text(&self) -> String {
        match self.groups.len() {
            3.. if self.basis == Basis::Permutation
                && self.p_value * (GROUP_DRAWS as f64) < 1.0 =>
            {
                format!("p ≤ {}", text::p_number(self.p_value))
            }
            _ => text::p_value(self.p_value),
        }
    }

    pub fn sentence(&self, outcome: &Outcome, title: &str) -> String {
        let (survival, is_clear) = (text::capitalized(&outcome.name()), self.p_value < LEVEL);
        let corrected = if self.is_corrected() { ", corrected for the choice of cut" } else { "" };
        let test = format!("log-rank {}{corrected}", self.p_text());
        let [first, second] = self.groups else {
            let verdict = if is_clear { "differed" } else { "did not differ clearly" };
            let count = self.groups.len();
            return format!("{survival} {verdict} between the {count} groups of {title} ({test}).");
        };
        let (first, second) = (&first.label.phrase, &second.label.phrase);
        let verdict = match (is_clear, self.excess > 0.0) {
            (true, true) => format!("{survival} was worse with {second}"),
            (true, false) => format!("{survival} was better with {second}"),
            (false, _) => format!("{survival} did not differ clearly"),
        };
        match self.ratios[0].map(|coefficient| coefficient.hazard_ratio()) {
            Ok(ratio) => format!(
                "{verdict}: the hazard with {second} was {} times that with {first} (95% CI {}; \
                 {test}).",
                text::ratio(ratio.value),
                text::interval(ratio)
            ),
            Err(_) if is_clear => format!("{verdict} than with {first} ({test})."),
            Err(_) => format!("{verdict} between {second} and {first} ({test})."),
        }
    }

    /// The lines to print in the plot.
    pub fn note(&self) -> String {
        let kind = match self.basis {
            Basis::Permutation => "Log-rank test by permutation",
            Basis::Search => "Log-rank test, corrected for the cut",
            Basis::ChiSquare => "Log-rank test",
        };
        let test = format!("{kind}: {}", self.p_text());
        let verdict = match (self.p_value < LEVEL, self.excess > 0.0) {
            (true, true) => "worse survival",
            (true, false) => "better survival",
            (false, _) => "no clear difference",
        };
        match (self.groups, text::hazard_ratio(self.ratios[0])) {
            ([first, second], ratio) if !ratio.value.is_nan() => format!(
                "{} vs {}: {verdict}\nHR {} (95% CI {})\n{test}",
                second.label.name,
                first.label.name,
                text::ratio(ratio.value),
                text::interval(ratio)
            ),
            _ => test,
        }
    }

    pub fn summary(&self) -> Vec<SummaryValue> {
        let mut summary = vec![
            SummaryValue::new("p_value", self.p_value)
                .shown_as("Log-rank p", text::p_number(self.p_value)),
            SummaryValue::new("chisq", self.test.chi_square),
            SummaryValue::new("degrees_of_freedom", self.test.degrees_of_freedom),
            SummaryValue::new("p_chisq", self.test.p_value()),
        ];
        if let [fitted] = self.ratios[..] {
            let ratio = SummaryValue::new("hazard_ratio", text::hazard_ratio(fitted).value);
            summary.push(ratio.shown_as("Hazard ratio", text::ratio_with_interval(fitted)));
        }
        summary
    }

    pub fn notices(&self) -> Vec<Notice> {
        let mut notices = vec![Notice::info(match self.basis {
            Basis::ChiSquare => "The groups were followed for different times, which can make a \
                permutation p-value too small. So the usual chi-square p-value is reported, as in \
                R's survdiff."
                .into(),
            _ => format!(
                "The usual chi-square approximation, as in R's survdiff, gives {} (chi-square {} \
                 on {} of freedom). That can be too small when a group is small, so the \
                 permutation p-value is reported.",
                text::p_value(self.test.p_value()),
                words::number(self.test.chi_square),
                words::counted(self.test.degrees_of_freedom, "degree")
            ),
        })];
        notices.extend(self.is_corrected().then(|| Notice::warning(text::BEST_CUT_WARNING)));
        for (group, fitted) in self.groups[1..].iter().zip(&self.ratios) {
            notices.extend(fitted.err().map(|failure| {
                let (phrase, reason) = (&group.label.phrase, text::reason(failure));
                Notice::warning(format!("No hazard ratio is given for {phrase}: {reason}."))
            }));
        }
        let thin = self.groups.iter().filter(|group| group.cohort.event_count() < FEW_EVENTS);
        let thin: Vec<String> = thin
            .map(|group| {
                let events = words::counted(group.cohort.event_count(), "event");
                format!("{} has {events}", group.label.phrase)
            })
            .collect();
        if !thin.is_empty() {
            notices.push(Notice::warning(format!(
                "Few events make a curve and its hazard ratio unreliable: {}.",
                words::list(thin, "and")
            )));
        }
        notices
    }

    pub fn methods(&self) -> String {
        let test = match self.groups.len() {
            _ if self.basis == Basis::ChiSquare => {
                "Groups were compared by the log-rank test (Peto and Peto 1972), with its \
                 chi-square p-value because their follow-up differed."
                    .into()
            }
            2 => text::TWO_GROUP_METHOD.into(),
            _ => format!(
                "Groups were compared by the log-rank test, with a p-value from {} permutations \
                 of the log-rank scores (Peto and Peto 1972).",
                words::count(GROUP_DRAWS)
            ),
        };
        format!("{test} {}", text::RATIO_METHOD)
    }

    pub fn references(&self) -> Vec<&'static str> {
        let mut references = vec![text::PETO, text::COX, text::EFRON];
        let is_saddlepoint = self.groups.len() == 2 && self.basis != Basis::ChiSquare;
        references.extend(is_saddlepoint.then_some(text::SKOVGAARD));
        references.extend(self.is_corrected().then_some(text::LAUSEN));
        references
    }
}
