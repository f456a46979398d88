//! `gene-set-simulation`: how well each statistic finds a set whose change is known.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::compare::STATISTICS;
use super::measures::name;
use super::references::{ARREOLA, EFRON, SUBRAMANIAN};
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic};
use crate::data::words::{count, counted, list, percent};
use crate::data::{Column, NumberStyle, RowKind, Table};
use crate::error::Result;
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Marks, Plot};
use crate::job::Job;
use crate::math::moments::{mean, variance};
use crate::stats::gene_set::simulation::{GENES, SCENARIOS, SET_SIZE, Scenario};
use crate::stats::gene_set::{Kind, Statistic};

const LEVEL: f64 = 0.05;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GeneSetSimulation {
    /// # Repeats
    /// How many cohorts are simulated for each scenario. The paper has 20.
    #[schemars(range(min = 2, max = 2000))]
    repeats: usize,

    /// # Permutations
    /// How often each cohort's samples are shuffled. The paper has 200.
    #[schemars(range(min = 19, max = 10_000))]
    permutations: usize,

    /// # Samples in a group
    /// The size of each of the two groups. The paper has 50.
    #[schemars(range(min = 3, max = 500))]
    group_size: usize,

    /// # Add the exponential forms
    /// Also try maxmean with the exponential of the second and third powers.
    #[schemars(extend("advanced" = true))]
    exponential: bool,
}

impl Default for GeneSetSimulation {
    fn default() -> Self {
        Self { repeats: 40, permutations: 499, group_size: 50, exponential: false }
    }
}

/// One statistic in one scenario.
struct Cell {
    mean_p: f64,
    sd_p: f64,
    power: f64,
    false_positives: f64,
}

impl Analysis for GeneSetSimulation {
    const ABOUT: About = About {
        id: "gene-set-simulation",
        topic: Topic::Simulations,
        title: "Gene-set simulation",
        question: "Which gene-set statistic finds which kind of change?",
        explanation: "Simulates 1,000 genes in two groups and changes one set of 20 in five ways: \
            from all its genes a little to a few a lot, and half up with half down. Every statistic \
            then tests that set and an untouched one. A good statistic has small p-values in all \
            five scenarios. It needs no files.",
    };
    const NEEDS_EXPRESSION: bool = false;

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let seconds = self.permutations as f64 * (3e-5 + 1.6e-7 * self.group_size as f64);
        context.limits.check_work(self.repeats, "repeat", seconds * SCENARIOS.len() as f64)?;
        let statistics = self.statistics();
        let (cohorts, width) = (SCENARIOS.len() * self.repeats, statistics.len());
        let job = job.part((cohorts as f64).recip());
        let simulate = |cohort: usize| {
            let scenario = SCENARIOS[cohort / self.repeats];
            scenario.p_values(&statistics, self.group_size, self.permutations, cohort, &job)
        };
        let p_values = (0..cohorts).map(simulate).collect::<Result<Vec<_>>>()?;
        let cell = |index: usize| {
            let repeats = &p_values[index / width * self.repeats..][..self.repeats];
            let [shifted, untouched]: [Vec<f64>; 2] =
                [0, 1].map(|set| repeats.iter().map(|p| p[index % width][set]).collect());
            let called =
                |p: &[f64]| p.iter().filter(|&&p| p <= LEVEL).count() as f64 / p.len() as f64;
            Cell {
                mean_p: mean(&shifted),
                sd_p: variance(&shifted).sqrt(),
                power: called(&shifted),
                false_positives: called(&untouched),
            }
        };
        let cells: Vec<Cell> = (0..SCENARIOS.len() * width).map(cell).collect();
        let names: Vec<String> = statistics.iter().map(name).collect();

        let worst = |statistic: usize| {
            cells[statistic..].iter().step_by(width).fold(0.0, |worst, cell| cell.mean_p.max(worst))
        };
        let best = (0..width).min_by(|&a, &b| worst(a).total_cmp(&worst(b))).unwrap_or(0);
        let least_power =
            cells[best..].iter().step_by(width).fold(1.0, |least, cell| cell.power.min(least));
        let level = cells.iter().map(|cell| cell.false_positives).sum::<f64>() / cells.len() as f64;
        Ok(Output {
            headline: format!(
                "The steadiest statistic here is {}: in its worst scenario it finds the changed set \
                 in {} of {}.",
                names[best],
                percent(least_power),
                counted(self.repeats, "cohort")
            ),
            summary: vec![
                SummaryValue::new("steadiest", names[best].clone())
                    .shown_as("Steadiest", names[best].clone()),
                SummaryValue::new("cohorts", cohorts).shown_as("Cohorts simulated", count(cohorts)),
                SummaryValue::new("false_positive_rate", level)
                    .shown_as("Untouched sets with p ≤ 0.05", percent(level)),
            ],
            tables: vec![table(&cells, &names)],
            figures: figures(&cells, &names),
            methods: format!(
                "As in Efron and Tibshirani (2007) and Arreola and Han, {} independent standard normal \
                 genes were simulated in two groups of {}, and one set of {SET_SIZE} was shifted in the \
                 second group in five ways: {}. Each scenario was repeated {} times. Restandardised \
                 averages and enrichment scores (Subramanian et al. 2005) were tested over the same \
                 {} permutations of the samples, counting both directions.",
                count(GENES),
                self.group_size,
                list(SCENARIOS.iter().map(in_words), "and"),
                count(self.repeats),
                count(self.permutations)
            ),
            references: vec![EFRON, ARREOLA, SUBRAMANIAN],
            ..Output::default()
        })
    }
}

impl GeneSetSimulation {
    fn statistics(&self) -> Vec<Statistic> {
        // The paper's figures for GSEA.abs fit equal steps best.
        let unweighted = |statistic: Statistic| match statistic.kind {
            Kind::GseaAbs => Statistic { power: 0.0, ..statistic },
            _ => statistic,
        };
        let exponential =
            [2.0, 3.0].map(|power| Statistic { kind: Kind::MaxMean, power, exponential: true });
        let usual = STATISTICS.iter().map(|&(_, statistic)| unweighted(statistic));
        usual.chain(exponential.into_iter().filter(|_| self.exponential)).collect()
    }
}

fn in_words(&Scenario { up, down, shift }: &Scenario) -> String {
    match down {
        0 => format!("{up} genes +{shift}"),
        _ => format!("{up} genes +{shift}, {down} −{shift}"),
    }
}

fn table(cells: &[Cell], names: &[String]) -> Table {
    let scenarios = || (0..cells.len()).map(|index| index / names.len());
    let column = |name, label, style, value: fn(&Cell) -> f64, help| {
        Column::numbers(name, label, style, cells.iter().map(value)).with_help(help)
    };
    let columns = vec![
        Column::text("statistic", "Statistic", names.iter().cycle().take(cells.len())),
        Column::numbers(
            "scenario",
            "Scenario",
            NumberStyle::Integer,
            scenarios().map(|s| s as f64 + 1.0),
        ),
        Column::category("change", "Change", SCENARIOS.iter().map(in_words), scenarios().map(Some))
            .with_help("How the set's genes are shifted, in standard deviations."),
        column(
            "mean_p",
            "Mean p",
            NumberStyle::PValue,
            |c| c.mean_p,
            "Of the changed set. Smaller is better.",
        ),
        column(
            "sd_p",
            "SD of p",
            NumberStyle::PValue,
            |c| c.sd_p,
            "How much it varies between cohorts.",
        ),
        column(
            "power",
            "Power",
            NumberStyle::Share,
            |c| c.power,
            "How often the changed set has p ≤ 0.05.",
        ),
        column(
            "false_positive_rate",
            "False positives",
            NumberStyle::Share,
            |cell| cell.false_positives,
            "How often an untouched set has p ≤ 0.05. It should be about 5%, or less.",
        ),
    ];
    Table::new("results", "Statistics by scenario", RowKind::Other, columns)
}

fn figures(cells: &[Cell], names: &[String]) -> Vec<Figure> {
    let plot = |x: Axis, value: fn(&Cell) -> f64| {
        let layers =
            cells.chunks(names.len()).zip(&SCENARIOS).zip(0..).map(|((cells, scenario), at)| {
                // Each scenario has its own line within a statistic's row, so that equal values show.
                let y = (0..names.len()).map(|row| row as f64 + 0.11 * (at as f64 - 2.0)).collect();
                let points = Marks::Points { x: cells.iter().map(value).collect(), y };
                Layer::new(points, Color::Series(at)).in_legend(&in_words(scenario))
            });
        Plot::new(x, Axis::categories("", names), layers).with_legend_title("Change")
    };
    vec![
        Figure::new(
            "mean-p",
            "Mean p-value of the changed set",
            "Farther left is better. A statistic with all five points on the left is a safe choice \
             when the kind of change is unknown.",
            plot(Axis::new("Mean p-value", AxisScale::Log), |cell| cell.mean_p),
        ),
        Figure::new(
            "power",
            "How often the changed set is found",
            "The share of simulated cohorts in which the changed set has p ≤ 0.05.",
            plot(Axis::new("Power", AxisScale::Percent), |cell| cell.power),
        ),
    ]
}
