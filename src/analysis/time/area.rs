//! `time-area`: the genes whose curves differ between two strata.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::figures::{self, curve, time_axis};
use super::study::{Study, StudyOptions, Takes, window_size};
use super::text::{self, DIFFERENCE, LEVEL, SHUFFLED_STRATA};
use crate::analysis::parts::annotation::pick;
use crate::analysis::parts::p_values::{p_value_column, p_value_histogram, q_value_column};
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic};
use crate::data::{Column, Notice, NumberStyle, RowKind, Table, words};
use crate::error::{Result, refuse};
use crate::figure::{Axis, Color, Figure, Heatmap, Layer, Link, Marks, Plot, Ramp, Stroke};
use crate::job::Job;
use crate::math::order::arrange;
use crate::stats::fdr::benjamini_hochberg;
use crate::stats::window::Windows;
use crate::stats::window::area::{self, Area, Course};

/// A gene's test ends once this many randomisations reach its area: its p is then good to 10%.
const ENOUGH: usize = 100;
const HEATMAP_COLUMNS: usize = 24;

const SEQUENTIAL_PAPER: &str =
    "Besag J, Clifford P (1991). Sequential Monte Carlo p-values. Biometrika 78:301-304.";

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TimeArea {
    #[serde(flatten)]
    pub study: StudyOptions,

    /// # Pairs in a window
    /// Fewer pairs follow quick changes, and more give smoother curves. If empty, a quarter of the
    /// pairs, and at least six.
    #[schemars(range(min = 3, max = 100_000))]
    pub window: Option<usize>,

    /// # Genes to draw
    /// How many of the top genes the trajectories and the heatmap show.
    #[schemars(range(min = 1, max = 1000))]
    pub top: usize,

    /// # Randomisations
    /// The most that a gene gets. The smallest p-value is one over this number plus one.
    #[schemars(range(min = 19, max = 1_000_000), extend("advanced" = true))]
    pub permutations: usize,
}

impl Default for TimeArea {
    fn default() -> Self {
        Self { study: StudyOptions::default(), window: None, top: 30, permutations: 9999 }
    }
}

impl Analysis for TimeArea {
    const ABOUT: About = About {
        id: "time-area",
        topic: Topic::Time,
        title: "Area between curves",
        question: "Which genes follow a different course in two strata?",
        explanation: "Follows each gene's mean case-control difference through a moving window, \
            in each of two strata, and measures the area between the two curves. Any kind of gap \
            counts, also one that changes sign. Noise alone gives some area, so it is judged \
            against shuffles of the strata among pairs with similar times. Pairs must be \
            independent.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let study =
            self.study.read(context, Takes::TwoStrata, &job.stage("Pairing samples", 0.02))?;
        let size = window_size(self.window, study.ids.len());
        let windows = Windows::new(&study.times, size);
        let arrangements = study.shuffled_strata(&[], self.permutations)?;
        let mut notices = study.notices.clone();
        notices.extend(one_sided_windows(&study, &windows)?);
        notices.extend(text::floor_notice("each gene's test", &arrangements));
        let testing = job.stage("Shuffling strata", 0.95);
        let areas = area::areas(&study.values, &windows, &arrangements, ENOUGH, &testing)?;

        let p_values: Vec<f64> = areas.iter().map(|area| area.p_value).collect();
        let q_values = benjamini_hochberg(&p_values);
        let mut order: Vec<usize> = (0..areas.len()).collect();
        arrange(&mut order, &|a, b| {
            p_values[a].total_cmp(&p_values[b]).then(ratio(&areas[b]).total_cmp(&ratio(&areas[a])))
        });
        let found = q_values.iter().filter(|&&q_value| q_value <= LEVEL).count();
        let floor = 1.0 / arrangements.count() as f64;
        if found == 0 && p_values[order[0]] <= floor && !arrangements.is_complete() {
            notices.push(Notice::warning(
                "Some genes have the smallest p-value that this many randomisations can give. \
                 With more randomisations they might survive correction.",
            ));
        }

        let course = |gene: usize| Course::of(&study.values, &windows, &study.labels, gene);
        let peaks = job.part(0.03).map(order.len(), || (), |_, row| course(order[row]).peak())?;
        let top: Vec<Course> = order.iter().take(self.top).map(|&gene| course(gene)).collect();
        let [reference, compared] = study.names();
        let genes = words::counted(areas.len(), "gene");
        let headline = match found {
            0 => format!(
                "None of {genes} follows a clearly different course in {compared} than in \
                 {reference}: nothing survives correction."
            ),
            _ => format!(
                "The course of {} of {genes} differs between {compared} and {reference} at 5% FDR.",
                words::count(found)
            ),
        };
        let mut summary = vec![
            SummaryValue::new("significant", found).shown_as("At 5% FDR", words::count(found)),
            SummaryValue::new("window_size", size).shown_as("In a window", words::count(size)),
            text::shown_p_value("smallest_possible_p", "Smallest possible p", floor),
        ];
        summary.extend(study.summary());

        let (areas, midpoints) = (pick(&areas, &order), windows.midpoints());
        let decimals = |name, label, numbers: Vec<f64>, help| {
            Column::numbers(name, label, NumberStyle::Decimal, numbers).with_help(help)
        };
        let (observed, ratios) = areas.iter().map(|area| (area.observed, ratio(area))).unzip();
        let (times, gaps) = peaks.iter().map(|&(window, gap)| (midpoints[window], gap)).unzip();
        let gap_help = format!("The mean of {compared} minus that of {reference}, in log2 units.");
        let columns = vec![
            Column::genes(pick(&study.genes, &order)),
            decimals("area", "Area", observed, "In log2 units, multiplied by those of time."),
            decimals("ratio", "Times chance", ratios, "The area over its mean in the shuffles."),
            decimals("largest_gap", "Largest gap", gaps, &gap_help),
            decimals("time_of_gap", "At time", times, "The middle of the window with that gap."),
            p_value_column(pick(&p_values, &order)),
            q_value_column(pick(&q_values, &order)),
        ];
        Ok(Output {
            headline,
            summary,
            tables: vec![Table::new("results", "Genes", RowKind::Genes, columns)],
            figures: vec![
                trajectories(&study, &windows, &top),
                heatmap(&study, &windows, &top),
                p_value_histogram(&p_values, "Genes"),
                figures::pairs_in_windows(&study, &windows),
            ],
            notices,
            methods: format!(
                "{} {} For each gene, the area between the window means of {compared} and \
                 {reference} was compared with up to {} permutations of the strata \
                 {SHUFFLED_STRATA}, stopping once {ENOUGH} had reached it (Besag and Clifford \
                 1991). P-values were adjusted by the Benjamini-Hochberg method.",
                text::data_methods(&study),
                text::window_methods(size),
                words::count(arrangements.count() - 1)
            ),
            references: vec![text::CURVES_PAPER, SEQUENTIAL_PAPER],
            details: Some(figures::gene_details(study, windows)),
            ..Output::default()
        })
    }
}

fn ratio(area: &Area) -> f64 {
    if area.expected > 0.0 { area.observed / area.expected } else { 1.0 }
}

/// Counts the windows that lack a stratum, and refuses if that is all of them.
fn one_sided_windows(study: &Study, windows: &Windows) -> Result<Option<Notice>> {
    let [first, second] = [0, 1].map(|label| text::window_counts(study, windows, label));
    let lacking = first.iter().zip(&second).filter(|(a, b)| **a == 0 || **b == 0).count();
    if lacking == windows.count() {
        refuse!("No window holds both strata, so their curves never overlap. Use larger windows.");
    }
    let text = format!(
        "The area leaves out {} of {}, which lack a stratum.",
        words::count(lacking),
        words::counted(windows.count(), "window")
    );
    Ok((lacking > 0).then(|| Notice::warning(text)))
}

fn trajectories(study: &Study, windows: &Windows, top: &[Course]) -> Figure {
    let mut layers = vec![Layer::new(Marks::HorizontalRule(0.0), Color::Muted)];
    for (label, name, color) in figures::shown_strata(study) {
        layers.extend(top.iter().map(|course| {
            let means = course.means[label as usize].clone();
            curve(&windows.midpoints(), means, Stroke::Thin, color.clone())
                .in_legend(name)
                .labelled([&study.genes[course.gene]], Link::Gene)
        }));
    }
    Figure::new(
        "trajectories",
        &format!("The course of the top {}", words::counted(top.len(), "gene")),
        "Each gene has one line in each stratum: its mean in a moving window. These genes were \
         picked for their gaps, so they show some even if none is real.",
        Plot::new(time_axis(study), Axis::linear(DIFFERENCE), layers),
    )
}

fn heatmap(study: &Study, windows: &Windows, top: &[Course]) -> Figure {
    let place = |(window, gap): (usize, f64)| (gap < 0.0, window);
    let places: Vec<(bool, usize)> = top.iter().map(|course| place(course.peak())).collect();
    let mut order: Vec<usize> = (0..top.len()).collect();
    arrange(&mut order, &|a, b| places[a].cmp(&places[b]));
    let top: Vec<&Course> = order.iter().map(|&row| &top[row]).collect();
    let midpoints = windows.midpoints();
    let (first, last) = (midpoints[0], midpoints[windows.count() - 1]);
    let time = |step: usize| first + (last - first) * step as f64 / (HEATMAP_COLUMNS - 1) as f64;
    let mut shown: Vec<usize> = (0..HEATMAP_COLUMNS).map(|at| windows.nearest(time(at))).collect();
    shown.dedup();
    let gaps = top.iter().flat_map(|course| shown.iter().map(|&window| course.gap(window) as f32));
    let values: Vec<f32> = gaps.collect();
    let limit = f64::from(values.iter().fold(1e-6, |limit, gap| gap.abs().max(limit)));
    let [reference, compared] = study.names();
    let heatmap = Heatmap {
        rows: top.iter().map(|course| study.genes[course.gene].clone()).collect(),
        columns: shown.iter().map(|&window| text::span(windows.spans[window])).collect(),
        values,
        value_label: "Gap (log₂)".into(),
        ramp: Ramp::Diverging,
        range: (-limit, limit),
        link: Link::Gene,
        ..Heatmap::default()
    };
    Figure::new(
        "heatmap",
        &format!("The gap, {compared} − {reference}, by {}", study.time_label()),
        "Columns are windows, at about even steps in time. Genes are ordered by the sign and the \
         time of their largest gap. A grey cell is a window that lacks a stratum.",
        heatmap,
    )
}
