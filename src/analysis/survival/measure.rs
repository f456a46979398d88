//! A gene, score or column of numbers, and the groups into which cuts part it.

use super::groups::{Groups, Label};
use crate::data::{Notice, words};
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Marks, Plot};
use crate::math::order;
use crate::prepare::Prepared;
use crate::stats::histogram::Histogram;
use crate::stats::survival::{Cohort, Cut, Split};

pub struct Measure {
    pub name: String,
    /// The label of its axis.
    pub axis: String,
    /// One value for each sample.
    pub row: Vec<f64>,
    /// The patients who have a value.
    pub cohort: Cohort,
    /// Theirs.
    pub values: Vec<f64>,
}

/// Cuts from the lowest up, each belonging to the stretch below it.
pub struct Cuts {
    at: Vec<f64>,
    /// The stretches beyond two cuts form one group.
    pools_tails: bool,
}

impl From<Split> for Cuts {
    fn from(split: Split) -> Self {
        match split {
            Split::Above(cut) => Self { at: vec![cut], pools_tails: false },
            Split::Outside { low, high } => Self { at: vec![low, high], pools_tails: true },
        }
    }
}

impl Cuts {
    fn level(&self, stretch: usize) -> usize {
        if self.pools_tails { usize::from(stretch != 1) } else { stretch }
    }

    /// "8.21", or "7.10 and 9.33".
    pub fn in_words(&self) -> String {
        words::list(self.at.iter().map(|&cut| number(cut)), "and")
    }

    pub fn values(&self) -> &[f64] {
        &self.at
    }
}

impl Measure {
    pub fn new(name: &str, axis: String, row: Vec<f64>, patients: &Cohort) -> Self {
        let cohort = patients.subset(|at| row[patients.samples()[at]].is_finite());
        Self { name: name.into(), axis, values: cohort.gather(&row), row, cohort }
    }

    pub fn of_gene(data: &Prepared, gene: usize, patients: &Cohort) -> Self {
        let (name, row) = (&data.expression.genes[gene], data.expression.values.row(gene));
        Self::new(name, format!("{name} ({})", data.unit()), row.into(), patients)
    }

    fn sorted(&self) -> Vec<f64> {
        let mut sorted = self.values.clone();
        order::sort(&mut sorted);
        sorted
    }

    /// Into three or four equal parts, or fewer where ties leave a part empty.
    pub fn quantiles(&self, parts: usize) -> Cuts {
        let sorted = self.sorted();
        let mut at: Vec<f64> =
            (1..parts).map(|part| order::quantile(&sorted, part as f64 / parts as f64)).collect();
        at.dedup_by_key(|cut| sorted.partition_point(|value| value <= cut));
        at.retain(|cut| sorted.last().is_some_and(|highest| cut < highest));
        Cuts { at, pools_tails: false }
    }

    /// There are one to three `cuts`.
    pub fn parted(&self, cuts: &Cuts) -> Groups {
        let at: Vec<String> = cuts.at.iter().map(|&cut| number(cut)).collect();
        let (lowest, highest) = (format!("≤ {}", at[0]), format!("> {}", at[at.len() - 1]));
        let between = |cut: usize| format!("{} to {}", at[cut], at[cut + 1]);
        let stretches = match at.len() {
            1 => vec![("Low", lowest), ("High", highest)],
            2 if cuts.pools_tails => {
                vec![("Middle", between(0)), ("Extreme", format!("{lowest} or {highest}"))]
            }
            2 => vec![("Low", lowest), ("Middle", between(0)), ("High", highest)],
            _ => vec![
                ("Lowest", lowest),
                ("Low", between(0)),
                ("High", between(1)),
                ("Highest", highest),
            ],
        };
        let labels = stretches.into_iter().map(|(name, range)| {
            let phrase = format!("{} {}", name.to_lowercase(), self.name);
            Label { name: name.into(), range, phrase }
        });
        let level = |value: &f64| cuts.level(cuts.at.partition_point(|cut| cut < value));
        let levels: Vec<usize> = self.values.iter().map(level).collect();
        Groups::new(&self.name, self.cohort.clone(), labels.collect(), &levels)
    }

    /// `groups` are those of `cuts`, and at least two. `rule` says how the cuts were chosen.
    pub fn histogram(&self, cuts: &Cuts, groups: &Groups, rule: &str) -> Figure {
        let Histogram { edges, densities, outside } = Histogram::of(&self.sorted());
        let to_count = (edges[1] - edges[0]) * self.values.len() as f64;
        let bounds = [&[f64::NEG_INFINITY], &cuts.at[..], &[f64::INFINITY]].concat();
        let mut layers = Vec::new();
        for (stretch, ends) in bounds.windows(2).enumerate() {
            let group = groups.groups.iter().find(|group| group.level == cuts.level(stretch));
            let bins: Vec<usize> = (0..densities.len())
                .filter(|&bin| edges[bin + 1] > ends[0] && edges[bin] < ends[1])
                .collect();
            let (Some(group), Some(&first)) = (group, bins.first()) else { continue };
            let edges = edges[first..=first + bins.len()].iter();
            let bars = Marks::Histogram {
                edges: edges.map(|edge| edge.clamp(ends[0], ends[1])).collect(),
                heights: bins.iter().map(|&bin| (densities[bin] * to_count).round()).collect(),
            };
            let entry = format!("{}: n = {}", group.label.in_full(), group.cohort.len());
            layers.push(Layer::new(bars, group.color()).in_legend(&entry));
        }
        layers.extend(cuts.at.iter().map(|&cut| Layer::new(Marks::VerticalRule(cut), Color::Ink)));
        let mut caption = format!("The patients were parted {rule} (dashed).");
        if outside > 0 {
            caption += &format!(" The axis leaves out {}.", words::counted(outside, "far outlier"));
        }
        let y = Axis::new("Patients", AxisScale::Integer).from(0.0);
        let plot = Plot::new(Axis::linear(&self.axis), y, layers);
        Figure::new("cut", &format!("Distribution of {}", self.name), &caption, plot)
    }

    /// A warning if equal values kept `cut` from giving the two `groups` their usual sizes.
    pub fn tie_warning(&self, cut: Cut, groups: &Groups) -> Option<Notice> {
        let [first, second] = [0, 1].map(|code| groups.groups[code].cohort.len());
        cut.is_displaced(second, first + second).then(|| {
            Notice::warning(format!(
                "Many patients have the same value of {}, and they stay in one group. So the \
                 groups have {first} and {second} patients, not the sizes that the rule aims at.",
                self.name
            ))
        })
    }
}

/// With two decimals at least where the values are on a log scale.
fn number(cut: f64) -> String {
    let is_fine = (10.0..100.0).contains(&cut.abs()) && cut.fract() != 0.0;
    match cut {
        _ if cut.fract() == 0.0 && cut.abs() < 1e7 => format!("{cut}"),
        _ if is_fine => format!("{cut:.2}"),
        _ => words::number(cut),
    }
    .replace('-', "−")
}

/// What follows "parted".
pub fn cut_in_words(cut: Cut) -> &'static str {
    match cut {
        Cut::BothTails => "into the lowest and highest tenth together, against the rest",
        Cut::LowerTail => "at the 10th percentile",
        Cut::UpperTail => "at the 90th percentile",
        Cut::Median => "at the median",
        Cut::At(_) => "between the two modes",
    }
}

pub const BEST_CUT: &str = "where survival differs most, between the 10th and 90th percentile";
