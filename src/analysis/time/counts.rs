//! `time-counts`: how many genes differ between cases and controls in each window.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::figures::{self, against_chance, curve, time_axis};
use super::study::{Study, StudyOptions, Takes, window_size};
use super::text::{self, LEVEL, SHUFFLED_STRATA, integers};
use crate::analysis::parts::annotation::pick;
use crate::analysis::parts::references::SMYTH;
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic};
use crate::data::{Column, Notice, RowKind, Table, words};
use crate::error::{Error, Result, refuse};
use crate::figure::{Axis, AxisScale, Color, Figure, Plot, Stroke};
use crate::job::Job;
use crate::math::order::arrange;
use crate::stats::window::counts::{Counter, Curve, two_sided};
use crate::stats::window::{Arrangements, Windows};

/// A smaller stratum gets no curve.
const FEWEST_PAIRS: usize = 3;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TimeCounts {
    #[serde(flatten)]
    pub study: StudyOptions,

    /// # Pairs in a window
    /// The same for every stratum, so that their curves can be compared. If empty, a quarter of the
    /// smaller stratum, and at least six.
    #[schemars(range(min = 3, max = 100_000))]
    pub window: Option<usize>,

    /// # False discovery rate
    /// A gene is counted in a window if its q-value there is at most this.
    #[schemars(range(min = 0.0001, max = 0.5))]
    pub fdr: f64,

    /// # Randomisations
    /// For each comparison of the strata. The smallest p-value is two over this number plus one.
    #[schemars(range(min = 39, max = 100_000), extend("advanced" = true))]
    pub permutations: usize,
}

impl Default for TimeCounts {
    fn default() -> Self {
        Self { study: StudyOptions::default(), window: None, fdr: 0.05, permutations: 199 }
    }
}

struct Stratum<'a> {
    name: &'a str,
    color: Color,
    curve: Curve,
}

struct Comparison {
    p_value: f64,
    /// NaN if the strata are equally large.
    p_subsampling: f64,
    figures: Vec<Figure>,
    notice: Option<Notice>,
}

impl Analysis for TimeCounts {
    const ABOUT: About = About {
        id: "time-counts",
        topic: Topic::Time,
        title: "Genes found over time",
        question: "How many genes differ between cases and controls at each time?",
        explanation: "Runs limma on the case-control differences in a window that moves along \
            time, and counts the genes found, in each stratum by itself. A peak shows when cases \
            differ most. The false discovery rate holds within a window, so a few genes in some \
            window are expected by chance, and correlated genes come in bursts. Two strata are \
            compared by the number of genes found in any window.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let study =
            self.study.read(context, Takes::AllPairs, &job.stage("Pairing samples", 0.02))?;
        study.check_work(context, self.permutations, 1.2e-8)?;
        let mut shown = figures::shown_strata(&study);
        shown.retain(|(label, ..)| study.size_of(*label) >= FEWEST_PAIRS);
        let Some(smaller) = shown.iter().take(2).map(|shown| study.size_of(shown.0)).min() else {
            refuse!("No stratum has {FEWEST_PAIRS} pairs. Choose a column with larger strata.")
        };
        let (values, times, size) =
            (&study.values, &study.times, window_size(self.window, smaller));
        let counter = Counter { values, times, size, false_discovery_rate: self.fdr };
        let (counting, mut strata) =
            (job.stage("Counting genes", 0.02 / shown.len() as f64), vec![]);
        for (label, name, color) in shown {
            let curve = counter.curve(&study.labels, label, &counting)?;
            strata.push(Stratum { name, color, curve });
        }

        let mut notices = study.notices.clone();
        let named = study.strata.iter().flat_map(|all| &all.names);
        let unseen: Vec<_> = named.filter(|name| strata.iter().all(|s| s.name != *name)).collect();
        if !unseen.is_empty() {
            let text = "Strata with fewer than three pairs, or beyond the eighth, have no curve.";
            notices.push(Notice::info(text).listing(unseen));
        }
        let comparison = match self.compare(&study, &counter, &job.stage("Comparing strata", 0.96))
        {
            Err(Error::Input(reason)) => {
                notices.push(Notice::info(format!("No strata were compared. {reason}")));
                None
            }
            comparison => Some(comparison?),
        };
        let [p_value, p_subsampling] =
            comparison.as_ref().map_or([f64::NAN; 2], |test| [test.p_value, test.p_subsampling]);
        let mut summary = vec![
            text::shown_p_value("p_value", "Strata differ, p", p_value),
            SummaryValue::new("p_subsampling", p_subsampling),
            SummaryValue::new("window_size", size).shown_as("In a window", words::count(size)),
        ];
        summary.extend(study.summary());
        for (Stratum { name, curve, .. }, key) in strata.iter().zip(["found", "found_second"]) {
            let (label, total) = (format!("Genes found, {name}"), curve.total());
            summary.push(SummaryValue::new(key, total).shown_as(&label, words::count(total)));
        }
        let methods = self.methods(&study, size, comparison.is_some());
        let mut figures = vec![self.curves(&study, &strata)];
        if let Some(comparison) = comparison {
            figures.extend(comparison.figures);
            notices.extend(comparison.notice);
        }
        let (headline, tables) = (headline(&study, &strata, p_value), tables(&study, &strata));
        let windows = Windows::new(times, window_size(None, times.len()));
        Ok(Output {
            headline,
            summary,
            tables,
            figures,
            notices,
            methods,
            references: vec![text::CURVES_PAPER, SMYTH],
            details: Some(figures::gene_details(study, windows)),
            ..Output::default()
        })
    }
}

impl TimeCounts {
    /// Fails with the reason if the strata cannot be compared.
    fn compare(&self, study: &Study, counter: &Counter, job: &Job) -> Result<Comparison> {
        let arrangements = study.shuffled_strata(&[], self.permutations)?;
        let (names, sizes) = (study.names(), [0, 1].map(|label| study.size_of(label)));
        if sizes[0].min(sizes[1]) < FEWEST_PAIRS {
            refuse!("Each of the two needs {FEWEST_PAIRS} pairs.");
        }
        let gaps = counter.totals(&arrangements, true, &job.part(0.7))?;
        let label = format!("Genes found in {} − genes found in {}", names[1], names[0]);
        let mut comparison = Comparison {
            p_value: two_sided(gaps[0], &gaps[1..]),
            p_subsampling: f64::NAN,
            figures: vec![Figure::new(
                "strata",
                "The gap between the strata, against chance",
                "The dashed line is the observed gap in genes found in any window. The bars show \
                 the gaps after shuffling the strata, which keeps their sizes and times.",
                against_chance(gaps[0], &gaps[1..], true, &label),
            )],
            notice: text::floor_notice("the comparison of the strata", &arrangements),
        };
        if sizes[0] != sizes[1] {
            let (larger, smaller) = if sizes[0] > sizes[1] { (0, 1) } else { (1, 0) };
            let subsamples = Arrangements::subsamples(
                &study.labels,
                larger as u32,
                sizes[smaller],
                self.permutations,
            );
            let totals = counter.totals(&subsamples, false, &job.part(0.3))?;
            // Unless all subsamples are taken, the first is not a random one.
            let totals = &totals[usize::from(!subsamples.is_complete())..];
            let own = counter.curve(&study.labels, smaller as u32, &job.part(0.0))?.total() as f64;
            comparison.p_subsampling = two_sided(own, totals);
            let caption = format!(
                "The dashed line is the count in {}. The bars show random samples of as many pairs \
                 from {} (p = {}). These samples overlap, so this p-value tends to be too small.",
                names[smaller],
                names[larger],
                text::p_value(comparison.p_subsampling)
            );
            let plot = against_chance(own, totals, true, "Genes found in any window");
            let title = "The smaller stratum against samples of the larger";
            comparison.figures.push(Figure::new("subsampling", title, &caption, plot));
        }
        Ok(comparison)
    }

    fn curves(&self, study: &Study, strata: &[Stratum]) -> Figure {
        let layers = strata.iter().map(|Stratum { name, color, curve: own }| {
            let found = own.found.iter().map(|[lower, higher]| (lower + higher) as f64).collect();
            curve(&own.windows.midpoints(), found, Stroke::Bold, color.clone()).in_legend(name)
        });
        let label = format!("Genes found at {} FDR", words::percent(self.fdr));
        Figure::new(
            "counts",
            "Genes that differ between cases and controls",
            "Windows hold equally many pairs in every stratum, apart from tied times, so their \
             heights can be compared. Those of a smaller stratum span more time.",
            Plot::new(time_axis(study), Axis::new(&label, AxisScale::Integer).from(0.0), layers),
        )
    }

    fn methods(&self, study: &Study, size: usize, is_compared: bool) -> String {
        let comparison = format!(
            " Two strata were compared by the difference in the number of genes found in any \
             window, two-sided, against up to {} permutations of the strata {SHUFFLED_STRATA}.",
            words::count(self.permutations)
        );
        format!(
            "{} {} In each window of each stratum, mean differences were tested with moderated \
             one-sample t tests (Smyth 2004) at a Benjamini-Hochberg false discovery rate of {}.{}",
            text::data_methods(study),
            text::window_methods(size),
            words::percent(self.fdr),
            if is_compared { &comparison } else { "" }
        )
    }
}

fn headline(study: &Study, strata: &[Stratum], p_value: f64) -> String {
    let all = strata.iter().flat_map(|s| (0..s.curve.found.len()).map(move |window| (s, window)));
    let found = |&(stratum, window): &(&Stratum, usize)| stratum.curve.found[window].iter().sum();
    let peak = match all.min_by_key(|place| Reverse::<usize>(found(place))) {
        Some(place @ (stratum, window)) if found(&place) > 0 => format!(
            "The count peaks at {} of {}{}, where {} is {}.",
            words::count(found(&place)),
            words::counted(study.genes.len(), "gene"),
            study.strata.as_ref().map_or(String::new(), |_| format!(" in {}", stratum.name)),
            study.time_label(),
            text::span(stratum.curve.windows.spans[window])
        ),
        _ => "No gene is found to differ between cases and controls in any window.".into(),
    };
    let Some(all) = study.strata.as_ref().filter(|_| !p_value.is_nan()) else { return peak };
    format!(
        "{peak} The strata {} {} in the number of genes found (p = {}).",
        all.compared(),
        if p_value <= LEVEL { "differ" } else { "do not differ clearly" },
        text::p_value(p_value)
    )
}

fn tables(study: &Study, strata: &[Stratum]) -> Vec<Table> {
    let rows: Vec<(&Stratum, usize)> =
        strata.iter().flat_map(|s| (0..s.curve.found.len()).map(move |at| (s, at))).collect();
    let column = |name, label, value: fn(&Curve, usize) -> usize| {
        integers(name, label, rows.iter().map(|&(stratum, window)| value(&stratum.curve, window)))
    };
    let spans: Vec<_> = rows.iter().map(|&(stratum, at)| stratum.curve.windows.spans[at]).collect();
    let [from, to] = text::span_columns(&spans);
    let by_window = vec![
        Column::text("stratum", "Stratum", rows.iter().map(|(stratum, _)| stratum.name)),
        column("window", "Window", |_, window| window + 1),
        from,
        to,
        column("pairs", "Pairs", |curve, window| curve.windows.pairs[window].len()),
        column("genes", "Genes found", |curve, window| curve.found[window].iter().sum()),
        column("higher", "Higher in cases", |curve, window| curve.found[window][1]),
        column("lower", "Lower in cases", |curve, window| curve.found[window][0]),
    ];

    let in_all = |gene: usize| strata.iter().map(|s| s.curve.windows_of_gene[gene]).sum();
    let windows: Vec<u32> = (0..study.genes.len()).map(in_all).collect();
    let mut genes: Vec<usize> = (0..windows.len()).filter(|&gene| windows[gene] > 0).collect();
    arrange(&mut genes, &|a, b| windows[b].cmp(&windows[a]));
    let mut by_gene = vec![Column::genes(pick(&study.genes, &genes))];
    by_gene.extend(strata.iter().map(|Stratum { name, curve, .. }| {
        let windows = genes.iter().map(|&gene| curve.windows_of_gene[gene] as usize);
        integers(&format!("windows_{name}"), &format!("Windows, {name}"), windows)
            .with_help("The number of this stratum's windows in which the gene was found.")
    }));
    vec![
        Table::new("results", "Windows", RowKind::Other, by_window),
        Table::new("genes", "Genes found in any window", RowKind::Genes, by_gene),
    ]
}
