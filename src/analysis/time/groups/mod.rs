//! `curve-groups`: genes sorted by how they move through three periods.

mod report;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::figures;
use super::study::{Study, StudyOptions, Takes, window_size};
use super::text::{self, LEVEL, SHUFFLED_STRATA};
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic};
use crate::data::{Notice, words};
use crate::error::{Error, Result, refuse};
use crate::job::Job;
use crate::stats::window::Windows;
use crate::stats::window::adjust::Adjusted;
use crate::stats::window::groups::{
    FEWEST_IN_PERIOD, ORDERS, Sorter, StrataTest, compare_strata, periods_within,
};

const GROUPS_PAPER: &str = "Lund E, Holden L, Bøvelstad H, et al. (2016). A new statistical \
    method for curve group analysis of longitudinal gene expression data illustrated for breast \
    cancer in the NOWAC postgenome cohort as a proof of principle. BMC Medical Research \
    Methodology 16:28.";

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CurveGroups {
    #[serde(flatten)]
    pub study: StudyOptions,

    /// # Period limits
    /// Two times: the last of the first period, and the last of the second. If empty, each period
    /// has about a third of the pairs.
    #[schemars(inner(range(min = -1e9, max = 1e9)))]
    pub breaks: Vec<f64>,

    /// # Threshold to join a group
    /// A gene joins if the t test of its highest against its lowest period has a smaller p-value.
    #[schemars(range(min = 0.000_001, max = 0.5), extend("advanced" = true))]
    pub threshold: f64,

    /// # Threshold for comparing strata
    /// The same, for the genes that are chosen in one stratum and compared with the other.
    #[schemars(range(min = 0.000_001, max = 0.5), extend("advanced" = true))]
    pub strata_threshold: f64,

    /// # Randomisations
    /// The smallest p-value is one over this number plus one.
    #[schemars(range(min = 19, max = 100_000), extend("advanced" = true))]
    pub permutations: usize,
}

impl Default for CurveGroups {
    fn default() -> Self {
        Self {
            study: StudyOptions::default(),
            breaks: Vec::new(),
            threshold: 0.01,
            strata_threshold: 0.1,
            permutations: 1000,
        }
    }
}

struct Periods {
    of_pairs: Vec<u32>,
    /// The first and the last time in each.
    spans: [(f64, f64); 3],
}

impl Analysis for CurveGroups {
    const ABOUT: About = About {
        id: "curve-groups",
        topic: Topic::Time,
        title: "Curve groups",
        question: "Do more genes rise or fall with time than chance would give?",
        explanation: "Cuts time into three periods and sorts genes into six groups by the order \
            of their mean case-control differences. A group's name lists the periods from the \
            lowest mean to the highest, so 123 rises with the time column and 321 falls. Some \
            genes join a group by chance: only the tests of the group sizes, and of the strata, \
            are evidence. Pairs must be independent.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let study =
            self.study.read(context, Takes::AllPairs, &job.stage("Pairing samples", 0.02))?;
        study.check_work(context, self.permutations, 1e-9)?;
        let (periods, mut notices) = (self.periods(&study)?, study.notices.clone());
        let sorter = Sorter::new(&study.values, &periods.of_pairs, self.threshold);
        let genes = sorter.sort(&periods.of_pairs);
        let shuffles = study.shuffled_within_strata(periods.of_pairs.clone(), self.permutations);
        if shuffles.count() == 1 {
            refuse!(
                "The pairs of each stratum and batch all lie in one period, so time cannot be told \
                 from these."
            );
        }
        notices.extend(text::floor_notice("the test of group sizes", &shuffles));
        let all = sorter.test_sizes(&shuffles, &job.stage("Shuffling periods", 0.25))?;
        let (members, expected, p_value) = {
            let total = all.cells[ORDERS.len()];
            (total.observed as usize, total.expected, total.p_value)
        };

        let mut sizes = vec![("All pairs", all)];
        let strata = match self.compare(&study, &periods, &mut sizes, &mut notices, job) {
            Err(Error::Input(reason)) => {
                notices.push(Notice::info(format!("No strata were compared. {reason}")));
                None
            }
            strata => Some(strata?),
        };
        let p_strata = strata.as_ref().map_or(f64::NAN, |test| test.adjusted.p_value());
        let mut headline = format!(
            "The curve groups hold {} of {}, against {expected:.0} by chance: {} (p = {}).",
            words::count(members),
            words::counted(genes.len(), "gene"),
            if p_value <= LEVEL { "genes change with time" } else { "no clear change with time" },
            text::p_value(p_value)
        );
        if let Some(all) = study.strata.as_ref().filter(|_| strata.is_some()) {
            let verdict = if p_strata <= LEVEL { "differ" } else { "do not differ clearly" };
            let (names, p_strata) = (all.compared(), text::p_value(p_strata));
            headline += &format!(" The strata {names} {verdict} (p = {p_strata}).");
        }
        let mut summary = vec![
            SummaryValue::new("members", members).shown_as("In a group", words::count(members)),
            SummaryValue::new("expected", expected).shown_as("By chance", format!("{expected:.0}")),
            text::shown_p_value("p_value", "Change over time, p", p_value),
            text::shown_p_value("p_strata", "Between strata, p", p_strata),
        ];
        summary.extend(study.summary());

        let mut tables = vec![report::genes(&study, &periods, &genes), report::sizes(&sizes)];
        tables.extend(strata.as_ref().map(|test| report::strata(&study, &periods, test)));
        let windows = Windows::new(&study.times, window_size(None, study.times.len()));
        Ok(Output {
            headline,
            summary,
            tables,
            figures: vec![
                report::size_figure(&sizes[0].1),
                report::shapes(&study, &periods, &genes),
            ],
            notices,
            methods: self.methods(&study, &periods, strata.is_some()),
            references: vec![GROUPS_PAPER],
            details: Some(figures::gene_details(study, windows)),
            ..Output::default()
        })
    }
}

impl CurveGroups {
    fn periods(&self, study: &Study) -> Result<Periods> {
        let (times, pairs) = (&study.times, study.times.len());
        let ends = match self.breaks[..] {
            [] => thirds(times),
            [first, second] if first < second => {
                [first, second].map(|limit| times.partition_point(|&time| time <= limit))
            }
            _ => refuse!("The period limits have to be two times, the smaller one first."),
        };
        let ranges = [0..ends[0], ends[0]..ends[1], ends[1]..pairs];
        if ranges.iter().any(|range| range.len() < FEWEST_IN_PERIOD) {
            refuse!(
                "Each of three periods needs {FEWEST_IN_PERIOD} pairs, and they have {}. The \
                 times in \"{}\" run {}: it takes other limits, or more different times.",
                words::list(ranges.iter().map(|range| range.len().to_string()), "and"),
                study.time_column,
                text::span((times[0], times[pairs - 1]))
            );
        }
        let period = |pair: usize| ends.iter().filter(|&&end| pair >= end).count() as u32;
        let spans = ranges.map(|range| (times[range.start], times[range.end - 1]));
        Ok(Periods { of_pairs: (0..pairs).map(period).collect(), spans })
    }

    /// Adds each stratum's own test to `sizes`. Fails with the reason if there can be none.
    fn compare<'a>(
        &self,
        study: &'a Study,
        periods: &Periods,
        sizes: &mut Vec<(&'a str, Adjusted)>,
        notices: &mut Vec<Notice>,
        job: &Job,
    ) -> Result<StrataTest> {
        let (values, periods, draws) = (&study.values, &periods.of_pairs, self.permutations);
        let shuffles = study.shuffled_strata(periods, draws)?;
        let within = [0, 1].map(|stratum| periods_within(periods, &study.labels, stratum));
        for (own, name) in within.iter().zip(study.names()) {
            let size = |period| own.iter().filter(|&&own| own == period).count();
            if let Some(period) = (0..3).find(|&period| size(period) < FEWEST_IN_PERIOD) {
                refuse!("Period {} has fewer than {FEWEST_IN_PERIOD} pairs of {name}.", period + 1);
            }
        }
        for (own, name) in within.into_iter().zip(study.names()) {
            let sorter = Sorter::new(values, &own, self.threshold);
            let shuffles = study.shuffled_within_strata(own, draws);
            sizes.push((name, sorter.test_sizes(&shuffles, &job.part(0.13))?));
        }
        let job = job.stage("Shuffling strata", 0.47);
        let test = compare_strata(values, periods, &shuffles, self.strata_threshold, &job)?;
        if test.adjusted.strongest.is_none() {
            refuse!("No gene joins a group in either of them.");
        }
        notices.extend(text::floor_notice("the comparison of the strata", &shuffles));
        Ok(test)
    }

    fn methods(&self, study: &Study, periods: &Periods, is_compared: bool) -> String {
        let comparison = format!(
            " To compare strata, each group's genes were chosen in one stratum (p < {}), their \
             standardised values were averaged in each pair, and the strata were compared by \
             Student's t in each period. The whole procedure was repeated with strata permuted \
             {SHUFFLED_STRATA}, and adjusted by the largest standardised statistic.",
            self.strata_threshold
        );
        format!(
            "{} Genes were sorted into six curve groups by the order of their means in three \
             periods ({}), if Student's t test of the highest against the lowest period had \
             p < {} (Lund et al. 2016). Group sizes were compared with up to {} permutations of \
             pairs among periods{}.{}",
            text::data_methods(study),
            words::list(periods.spans.map(text::span), "and"),
            self.threshold,
            words::count(self.permutations),
            if study.strata.is_some() { ", within strata" } else { "" },
            if is_compared { &comparison } else { "" }
        )
    }
}

/// Where the first two periods end, as near to thirds as tied times allow.
fn thirds(times: &[f64]) -> [usize; 2] {
    let cuts: Vec<usize> = (1..times.len()).filter(|&cut| times[cut - 1] < times[cut]).collect();
    let nearest = |cuts: &[usize], thirds: usize| {
        (0..cuts.len()).min_by_key(|&at| (3 * cuts[at]).abs_diff(thirds * times.len()))
    };
    let Some(first) = nearest(&cuts[..cuts.len().saturating_sub(1)], 1) else {
        return [cuts.first().copied().unwrap_or(times.len()), times.len()];
    };
    let later = &cuts[first + 1..];
    [cuts[first], later[nearest(later, 2).unwrap_or(0)]]
}
