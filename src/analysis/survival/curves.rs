//! Kaplan-Meier curves of groups, as a figure and as tables.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::comparison::Comparison;
use super::groups::{Group, Groups};
use super::outcome::{DAYS_IN_YEAR, Outcome};
use super::text::{self, UNKNOWN, counts, decimals, estimate_columns};
use crate::data::{Column, NumberStyle, RowKind, Table, TimeUnit, words};
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Marks, Plot, Stroke};
use crate::stats::survival::{Estimate, KaplanMeier, LogRank};

/// More bands than this hide each other and the curves.
const MOST_BANDS: usize = 3;

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CurveOptions {
    /// # Survival at
    /// The time at which to read off survival, in the unit of the time column. By default five
    /// years, or an earlier round time if fewer than a tenth of patients are followed that long.
    #[schemars(range(min = 0, max = 1e9), extend("advanced" = true))]
    landmark: Option<f64>,

    /// # End of the time axis
    /// In the unit of the time column. Tests and estimates still use all follow-up.
    #[schemars(range(min = 0.001, max = 1e9), extend("advanced" = true))]
    until: Option<f64>,

    /// # Confidence bands
    /// Shade the 95% interval of each curve, for up to three curves.
    #[schemars(extend("advanced" = true))]
    bands: bool,
}

impl Default for CurveOptions {
    fn default() -> Self {
        Self { landmark: None, until: None, bands: true }
    }
}

pub struct Curves<'a> {
    outcome: &'a Outcome,
    groups: &'a Groups,
    comparison: Option<&'a Comparison<'a>>,
    options: CurveOptions,
}

impl<'a> Curves<'a> {
    pub fn new(outcome: &'a Outcome, groups: &'a Groups, test: Option<&'a Comparison>) -> Self {
        Self { outcome, groups, comparison: test, options: CurveOptions::default() }
    }

    pub fn with(self, options: CurveOptions) -> Self {
        Self { options, ..self }
    }

    /// The time at which survival is read off, and that time in words.
    pub fn landmark(&self) -> (f64, String) {
        let times = self.outcome.cohort.times();
        let reach = times[times.len() - (times.len() / 10).max(1)];
        let year = self.outcome.endpoint.unit.map_or(f64::NAN, |unit| match unit {
            TimeUnit::Days => DAYS_IN_YEAR,
            TimeUnit::Weeks => DAYS_IN_YEAR / 7.0,
            TimeUnit::Months => 12.0,
            TimeUnit::Years => 1.0,
        });
        let years = [5, 3, 2, 1].into_iter().find(|&years| years as f64 * year <= reach);
        let time = match (self.options.landmark, years) {
            (Some(chosen), _) => chosen,
            (None, Some(years)) => return (years as f64 * year, words::counted(years, "year")),
            (None, None) => {
                let power = 10_f64.powf(reach.log10().floor());
                let mut round = [5.0, 2.0, 1.0].into_iter().map(|multiple| multiple * power);
                round.find(|&time| time <= reach).unwrap_or(reach)
            }
        };
        let unit = self.outcome.unit();
        (time, unit.map_or(format!("time {time}"), |unit| format!("{time} {unit}")))
    }

    /// NaN where the group was not followed that long.
    pub fn at_landmark(&self, group: &Group) -> Estimate {
        let (time, _) = self.landmark();
        let estimate = group.curve.at(time);
        if time > group.curve.last_time && estimate.value > 0.0 { UNKNOWN } else { estimate }
    }

    /// `remark` ends the caption.
    pub fn figure(&self, name: &str, title: &str, remark: &str) -> Figure {
        let groups = &self.groups.groups;
        let has_bands = self.options.bands && groups.len() <= MOST_BANDS;
        let (_, length) = self.outcome.spoken_unit();
        let on_axis = |times: &[f64]| times.iter().map(|time| time / length).collect::<Vec<f64>>();
        let bands = groups.iter().filter(|_| has_bands);
        let mut layers: Vec<Layer> = bands.map(|g| band(g, on_axis(&corners(&g.curve)))).collect();
        for group in groups {
            let Group { label, cohort, curve, .. } = group;
            let median = self.outcome.duration(curve.median().value);
            let (x, y) = (on_axis(&corners(curve)), heights(curve, |step| step.value));
            let line = Layer::new(Marks::Steps { x, y, stroke: Stroke::Solid }, group.color());
            layers.push(line.in_legend(&format!("{}: median {median}", label.in_full())));
            let censored = cohort.times().iter().zip(cohort.events()).filter(|(_, event)| !**event);
            let (x, y) = censored.map(|(&time, _)| (time / length, curve.at(time).value)).unzip();
            let at_risk =
                Marks::AtRisk { group: label.name.clone(), times: on_axis(cohort.times()) };
            layers.extend([Marks::Ticks { x, y }, at_risk].map(|m| Layer::new(m, group.color())));
        }
        layers.extend(self.comparison.map(|test| Layer::new(Marks::Note(test.note()), Color::Ink)));
        let y = Axis::new(&self.outcome.endpoint.label, AxisScale::Percent).from(0.0).to(1.0);
        let mut plot = Plot::new(self.time_axis(), y, layers);
        plot.legend_title = (groups.len() > 1).then(|| self.groups.title.clone());
        let caption = format!(
            "Kaplan-Meier estimates{}. Ticks mark patients whose follow-up ended without an \
             event. {}{}{remark}",
            if has_bands { " with pointwise 95% confidence bands" } else { "" },
            self.landmark_sentence(),
            match self.comparison {
                Some(_) if groups.len() == 2 => {
                    "A hazard ratio (HR) above 1 means that the group named first fares worse. "
                }
                _ => "",
            }
        );
        Figure::new(name, title, caption.trim_end(), plot)
    }

    fn landmark_sentence(&self) -> String {
        let known = self.groups.groups.iter().filter_map(|group| {
            let share = self.at_landmark(group).value;
            (!share.is_nan()).then(|| format!("{} ({})", words::percent(share), group.label.name))
        });
        match words::list(known, "and") {
            shares if shares.is_empty() => shares,
            shares => format!("Survival at {} was {shares}. ", self.landmark().1),
        }
    }

    /// Months are marked in steps that add up to years.
    fn time_axis(&self) -> Axis {
        let last = self.groups.cohort.times().last().copied().unwrap_or(0.0);
        let end = self.options.until.unwrap_or(last);
        let step = [3.0, 6.0, 12.0, 24.0, 60.0].into_iter().find(|step| end / step < 9.0);
        let scale = match (self.outcome.endpoint.unit, step) {
            (Some(TimeUnit::Months), Some(step)) if end >= 12.0 => {
                AxisScale::Marked((0..10).map(|tick| f64::from(tick) * step).collect())
            }
            _ => AxisScale::Linear,
        };
        let (unit, length) = self.outcome.spoken_unit();
        let label = format!("Time ({})", unit.unwrap_or(&self.outcome.endpoint.time));
        let max = self.options.until.map(|until| until / length);
        Axis { max, ..Axis::new(&label, scale).from(0.0) }
    }

    /// One row for each group.
    pub fn table(&self, name: &str) -> Table {
        let Groups { cohort, codes, groups, .. } = self.groups;
        let each = |of: &dyn Fn(&Group) -> Estimate| groups.iter().map(of).collect::<Vec<_>>();
        let mut columns = vec![
            Column::text("group", "Group", groups.iter().map(|group| group.label.in_full())),
            counts("patients", "Patients", groups.iter().map(|group| group.cohort.len())),
            counts("events", "Events", groups.iter().map(|group| group.cohort.event_count())),
        ];
        if let Some(comparison) = self.comparison {
            let expected = |code| LogRank::of(cohort, |at| codes[at] == code).expected;
            columns.push(
                decimals("expected", "Expected", (0..groups.len()).map(expected))
                    .with_help("The events to expect if all groups had the same survival."),
            );
            let mut ratios = vec![Estimate { value: 1.0, ..UNKNOWN }];
            ratios.extend(comparison.ratios.iter().map(|&fitted| text::hazard_ratio(fitted)));
            let words = ["hazard_ratio", "Hazard ratio", "Against the first group."];
            columns.extend(estimate_columns(words, NumberStyle::Decimal, &ratios));
        }
        let help = "When half have had the event. Empty if the curve does not reach one half.";
        let medians = each(&|group| group.curve.median());
        let unit = self.outcome.unit().map_or(String::new(), |unit| format!(" ({unit})"));
        let words = ["median", &format!("Median survival{unit}"), help];
        columns.extend(estimate_columns(words, NumberStyle::Decimal, &medians));
        let label = format!("Survival at {}", self.landmark().1);
        let words = ["survival", &label, "Empty if no patient of the group was followed so long."];
        columns.extend(estimate_columns(
            words,
            NumberStyle::Share,
            &each(&|g| self.at_landmark(g)),
        ));
        let follow_up = each(&|group| KaplanMeier::of_follow_up(&group.cohort).median());
        let label = format!("Median follow-up{unit}");
        columns.push(
            decimals("median_follow_up", &label, follow_up.iter().map(|f| f.value))
                .with_help("By the reverse Kaplan-Meier method. Empty if it is not reached."),
        );
        Table::new(name, "Groups", RowKind::Other, columns)
    }

    /// One row for each step of each curve.
    pub fn steps(&self) -> Table {
        let groups = &self.groups.groups;
        let sets = || groups.iter().flat_map(|group| group.cohort.risk_sets());
        let names = groups.iter().flat_map(|g| g.curve.times.iter().map(|_| &g.label.name));
        let survival: Vec<Estimate> =
            groups.iter().flat_map(|g| g.curve.survival.clone()).collect();
        let mut columns = vec![
            Column::text("group", "Group", names),
            decimals(
                "time",
                &self.outcome.time_label(),
                groups.iter().flat_map(|group| group.curve.times.clone()),
            ),
            counts("at_risk", "At risk", sets().map(|set| set.at_risk())),
            counts("events", "Events", sets().map(|set| set.events)),
        ];
        columns.extend(estimate_columns(
            ["survival", "Survival", ""],
            NumberStyle::Share,
            &survival,
        ));
        Table::new("curves", "Steps of the curves", RowKind::Other, columns)
    }
}

/// Time zero, each step and the end of follow-up.
fn corners(curve: &KaplanMeier) -> Vec<f64> {
    [&[0.0], &curve.times[..], &[curve.last_time]].concat()
}

/// At each of the [`corners`]. A curve that has reached zero has no band.
fn heights(curve: &KaplanMeier, part: fn(&Estimate) -> f64) -> Vec<f64> {
    let mut heights = vec![1.0];
    heights.extend(curve.survival.iter().map(|step| part(step).max(0.0)));
    heights.extend(heights.last().copied());
    heights
}

fn band(group: &Group, x: Vec<f64>) -> Layer {
    let curve = &group.curve;
    let (low, high) = (heights(curve, |step| step.low), heights(curve, |step| step.high));
    Layer::new(Marks::StepBand { x, low, high }, group.color())
}
