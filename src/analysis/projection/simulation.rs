//! `projection-simulation`: how well each index finds a known skewed direction.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::features::MOST_DIMENSIONS;
use super::figures::line;
use super::search::{direction_name, seconds_to_search};
use super::skew_t_views::FIRST_COMPONENT;
use super::{PAPER, SKEW_T};
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic};
use crate::data::{Column, NumberStyle, RowKind, Table, words};
use crate::error::{Result, refuse};
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Marks, Plot, Stroke};
use crate::job::Job;
use crate::math::moments::{mean, variance};
use crate::math::order::{median, sort};
use crate::stats::projection::recovery::{INDICES, METHODS, Recovery, Scenario};

const MOST_SETTINGS: usize = 8;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ProjectionSimulation {
    /// # Dimensions
    /// The numbers of genes to try.
    #[schemars(inner(range(min = 2, max = MOST_DIMENSIONS)))]
    pub dimensions: Vec<usize>,

    /// # Sample sizes
    /// The numbers of patients to try.
    #[schemars(inner(range(min = 30, max = 20_000)))]
    pub sizes: Vec<usize>,

    /// # Degrees of freedom
    /// The tail weights to try: the fewer, the heavier. Kurtosis exists only above 4.
    #[schemars(inner(range(min = 3, max = 10_000)))]
    pub df: Vec<f64>,

    /// # Strength of the skew
    /// The length of the shape vector. At 1 the skew is faint, and at 5 nearly as strong as can be.
    #[schemars(range(min = 0.1, max = 100))]
    pub shape: f64,

    /// # Correlation
    /// That of neighbouring genes. It falls off as a power with their distance.
    #[schemars(range(min = -0.95, max = 0.95), extend("advanced" = true))]
    pub correlation: f64,

    /// # Repeats
    /// How many cohorts to simulate for each combination.
    #[schemars(range(min = 2, max = 5_000))]
    pub repeats: usize,
}

impl Default for ProjectionSimulation {
    fn default() -> Self {
        Self {
            dimensions: vec![2, 5, 10],
            sizes: vec![100, 500, 2_000],
            df: vec![5.0, 10.0, 30.0],
            shape: 5.0,
            correlation: 0.5,
            repeats: 50,
        }
    }
}

/// One method in one scenario.
struct Outcome {
    /// The dimensions, the sample size and the degrees of freedom.
    setting: [f64; 3],
    method: usize,
    correlation: f64,
    error: f64,
    standard_error: f64,
}

/// For each part of a setting: its name, its label and its unit in a sentence.
const FACTORS: [(&str, &str, &str); 3] = [
    ("dimensions", "Dimensions", "dimensions"),
    ("samples", "Sample size", "samples"),
    ("df", "Degrees of freedom", "degrees of freedom"),
];

fn method_name(method: usize) -> &'static str {
    INDICES.get(method).map_or(FIRST_COMPONENT, |&index| direction_name(index))
}

impl Analysis for ProjectionSimulation {
    const ABOUT: About = About {
        id: "projection-simulation",
        topic: Topic::Simulations,
        title: "Finding a skewed direction",
        question: "How many samples does projection pursuit need?",
        explanation: "Simulates skew-t cohorts whose skewed direction is known, and measures how far \
            each method's estimate is from it as genes, patients and tail weight change. The \
            direction is placed away from the first principal component on purpose.",
    };
    const NEEDS_EXPRESSION: bool = false;

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let levels = self.levels()?;
        let mut settings = Vec::new();
        for &dimensions in &levels[0] {
            for &samples in &levels[1] {
                settings.extend(levels[2].iter().map(|&df| [dimensions, samples, df]));
            }
        }
        let seconds = |&[size, samples, _]: &[f64; 3]| -> f64 {
            INDICES
                .iter()
                .map(|&index| seconds_to_search(index, size as usize, samples as usize))
                .sum()
        };
        context.limits.check_work(self.repeats, "repeat", settings.iter().map(seconds).sum())?;
        let (mut outcomes, all) = (Vec::new(), settings.iter().map(|s| s[0] * s[1]).sum::<f64>());
        for setting in settings {
            outcomes.extend(self.simulate(setting, &job.part(setting[0] * setting[1] / all))?);
        }

        let middle = levels.each_ref().map(|values| values[values.len() / 2]);
        let central: Vec<&Outcome> = outcomes.iter().filter(|o| o.setting == middle).collect();
        let names = ["skewness", "kurtosis", "skewness_vector", "principal_component"];
        let summary = names.iter().zip(&central).map(|(name, outcome)| {
            SummaryValue::new(&format!("correlation_{name}"), outcome.correlation)
                .shown_as(method_name(outcome.method), format!("{:.2}", outcome.correlation))
        });
        Ok(Output {
            headline: format!(
                "With {}, the most skewed projection has a median correlation of {:.2} with the \
                 true one, against {:.2} for the greatest kurtosis.",
                describe(middle, None),
                central[0].correlation,
                central[1].correlation
            ),
            summary: summary.collect(),
            tables: vec![table(&outcomes)],
            figures: (0..FACTORS.len()).map(|f| figure(&outcomes, f, &levels[f], middle)).collect(),
            methods: format!(
                "After Arevalillo and Navarro (2021), {} cohorts were drawn for each setting from a \
                 multivariate skew-t (Azzalini and Capitanio 2003) with correlations {}^|i-j| and a \
                 shape vector of alternating signs and length {}. The error is the squared distance \
                 between the estimated and the true unit direction, with the better of its signs.",
                words::count(self.repeats),
                self.correlation,
                self.shape
            ),
            references: vec![PAPER, SKEW_T],
            ..Output::default()
        })
    }
}

impl ProjectionSimulation {
    /// The distinct values of each factor, ascending.
    fn levels(&self) -> Result<[Vec<f64>; 3]> {
        let numbers = |counts: &[usize]| counts.iter().map(|&count| count as f64).collect();
        let mut levels = [numbers(&self.dimensions), numbers(&self.sizes), self.df.clone()];
        for (values, (_, label, _)) in levels.iter_mut().zip(FACTORS) {
            sort(values);
            values.dedup();
            if !(1..=MOST_SETTINGS).contains(&values.len()) {
                refuse!(
                    "\"{label}\" takes from 1 to {MOST_SETTINGS} values, not {}.",
                    values.len()
                );
            }
        }
        Ok(levels)
    }

    fn simulate(&self, setting: [f64; 3], job: &Job) -> Result<Vec<Outcome>> {
        let scenario = Scenario {
            dimensions: setting[0] as usize,
            samples: setting[1] as usize,
            df: setting[2],
            shape_length: self.shape,
            correlation: self.correlation,
        };
        let purpose = format!("skew-t cohorts {setting:?}");
        let trial = |(): &mut (), repeat: usize| {
            scenario.trial(&mut job.random(&purpose, repeat as u64), job)
        };
        let trials = job.map(self.repeats, || (), trial)?;
        let trials: Vec<Vec<Recovery>> = trials.into_iter().collect::<Result<_>>()?;
        let outcome = |method: usize| {
            let own =
                trials.iter().map(|trial| (trial[method].correlation, trial[method].squared_error));
            let (mut correlations, errors): (Vec<f64>, Vec<f64>) = own.unzip();
            let standard_error = (variance(&errors) / errors.len() as f64).sqrt();
            let (correlation, error) = (median(&mut correlations), mean(&errors));
            Outcome { setting, method, correlation, error, standard_error }
        };
        Ok((0..METHODS).map(outcome).collect())
    }
}

/// A setting in words, `without` one of its factors.
fn describe(setting: [f64; 3], without: Option<usize>) -> String {
    let kept = (0..FACTORS.len()).filter(|&factor| Some(factor) != without);
    words::list(kept.map(|factor| format!("{} {}", setting[factor], FACTORS[factor].2)), "and")
}

fn table(outcomes: &[Outcome]) -> Table {
    let column = |name, label, value: &dyn Fn(&Outcome) -> f64, style| {
        Column::numbers(name, label, style, outcomes.iter().map(value))
    };
    let methods = outcomes.iter().map(|outcome| Some(outcome.method));
    let mut columns =
        vec![Column::category("method", "Method", (0..METHODS).map(method_name), methods)];
    for (factor, (name, label, _)) in FACTORS.into_iter().enumerate() {
        let style = if name == "df" { NumberStyle::Decimal } else { NumberStyle::Integer };
        columns.push(column(name, label, &|outcome| outcome.setting[factor], style));
    }
    columns.extend([
        column("correlation", "Median correlation", &|o| o.correlation, NumberStyle::Decimal)
            .with_help("The size of the correlation between the estimated and the true scores."),
        column("squared_error", "Mean squared error", &|o| o.error, NumberStyle::Decimal)
            .with_help("Of the unit direction: 0 if it is exact, and 2 at a right angle."),
        column("standard_error", "Its standard error", &|o| o.standard_error, NumberStyle::Decimal),
    ]);
    Table::new("results", "Recovery of the direction", RowKind::Other, columns)
}

/// The error against one factor, with the other two at their `middle` values.
fn figure(outcomes: &[Outcome], factor: usize, levels: &[f64], middle: [f64; 3]) -> Figure {
    let is_shown =
        |o: &&Outcome| (0..middle.len()).all(|f| f == factor || o.setting[f] == middle[f]);
    let mut layers = Vec::new();
    for method in 0..METHODS {
        let own = || outcomes.iter().filter(is_shown).filter(|outcome| outcome.method == method);
        let away = |by: f64| own().map(|o| (o.error + by * o.standard_error).max(0.0)).collect();
        let (x, color) = (|| levels.to_vec(), || Color::Series(method));
        let marks = [
            Layer::new(Marks::Band { x: x(), low: away(-2.0), high: away(2.0) }, color()),
            line(x(), away(0.0), Stroke::Solid, color()),
            Layer::new(Marks::Points { x: x(), y: away(0.0) }, color()),
        ];
        layers.extend(marks.map(|layer| layer.in_legend(method_name(method))));
    }
    let (name, label, _) = FACTORS[factor];
    let x = Axis::new(label, AxisScale::Marked(levels.to_vec()));
    let plot = Plot::new(x, Axis::linear("Mean squared error of the direction").from(0.0), layers);
    let caption = format!(
        "With {}. Bands reach two standard errors. An error of 2 is a right angle.",
        describe(middle, Some(factor))
    );
    Figure::new(name, &format!("Error against {}", label.to_lowercase()), &caption, plot)
}
