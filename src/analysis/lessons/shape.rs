//! `lesson-shape`: guess a gene's shape, and see how many samples it takes to tell.

use std::sync::Arc;

use rand::RngExt;
use rand_distr::{Distribution, Gamma, Open01};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{axis, column, grid, histogram, line, numbered, results, shown_count};
use crate::analysis::shapes::{Shapes, title};
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic};
use crate::data::{Dataset, NumberStyle, Scale, ScaleEvidence};
use crate::error::Result;
use crate::figure::{Axis, Color, Figure, Layer, Marks, Plot, Stroke};
use crate::job::{Job, Random};
use crate::math::Matrix;
use crate::prepare::{Preparation, prepare};
use crate::stats::shape::{Curve, Shape};

/// The gene to guess, and others of its shape.
const GENES: usize = 100;

/// By shape, the curves that a value is equally likely to come from.
const LAWS: [&[Curve]; 6] = [
    &[Curve::Normal { mean: 6.0, sd: 1.5 }],
    &[Curve::Lognormal { log_mean: 1.3, log_sd: 0.5 }],
    &[Curve::Cauchy { location: 6.0, scale: 0.5 }],
    &[Curve::Gamma { shape: 2.0, mean: 4.0 }],
    &[Curve::Pareto { minimum: 3.0, index: 3.0 }],
    &[Curve::Normal { mean: 4.0, sd: 1.0 }, Curve::Normal { mean: 8.0, sd: 1.0 }],
];

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ShapeLesson {
    /// # Your guess
    /// A guess reveals the truth, the fitted curves and the QQ plot.
    guess: Guess,

    /// # Samples
    /// More samples are added to those that are there.
    #[schemars(range(min = 10, max = 300))]
    n: usize,
}

/// The shapes are in the order of [`Shape::ALL`].
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Guess {
    /// # Normal
    /// A bell curve.
    Normal,
    /// # Lognormal
    /// A long tail to the right.
    Lognormal,
    /// # Cauchy
    /// Outliers on both sides.
    Cauchy,
    /// # Gamma
    /// A quick rise and a slow fall.
    Gamma,
    /// # Pareto
    /// Highest at its left edge.
    Pareto,
    /// # Bimodal
    /// A low and a high group.
    Bimodal,
    /// # No guess
    /// Keeps the answer hidden.
    None,
}

impl Default for ShapeLesson {
    fn default() -> Self {
        Self { guess: Guess::None, n: 60 }
    }
}

impl Analysis for ShapeLesson {
    const ABOUT: About = About {
        id: "lesson-shape",
        topic: Topic::Lessons,
        title: "Guess the shape",
        question: "Can you tell a gene's shape from its histogram?",
        explanation: "Pick the shape that the gene was drawn from. Then take samples away, and add \
            more.\n\
            With few samples, genes pass as normal because nothing can be ruled out. Gamma and \
            lognormal take the most samples to tell apart.",
    };
    const NEEDS_EXPRESSION: bool = false;

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let truth = Shape::ALL[job.random("shape", 0).random_range(0..6_u32) as usize];
        let mut values = Matrix::zeros(GENES, self.n)?;
        for gene in 0..GENES {
            let mut random = job.random("shaped gene", gene as u64);
            values.row_mut(gene).fill_with(|| draw(LAWS[truth as usize], &mut random));
        }
        let gene = values.row(0).to_vec();
        let values_column = column("value", "log2 expression", NumberStyle::Decimal, &gene);
        let mut output = Output {
            headline: format!("Which shape were these {} samples drawn from?", self.n),
            summary: vec![shown_count("samples", "Samples", self.n)],
            tables: vec![results("The simulated gene, G1", vec![values_column])],
            methods: format!(
                "One of six shapes was picked at random, and {GENES} genes of {} independent \
                 samples were simulated from it.",
                self.n
            ),
            ..Output::default()
        };
        if self.guess == Guess::None {
            output.figures = vec![unfitted(&gene), gallery()];
            return Ok(output);
        }

        let fitted = classify(values, context, job)?;
        let count_of = |shape: Shape| {
            let count = fitted.summary_value(&format!("count_{}", shape.name()));
            count.and_then(|count| count.as_f64()).unwrap_or_default()
        };
        let name = fitted.tables[0].column("shape").map(|shapes| shapes.text(0));
        let called = Shape::ALL.into_iter().find(|shape| Some(shape.name()) == name);
        let (called, guess) = (called.unwrap_or(Shape::Unknown), Shape::ALL[self.guess as usize]);
        output.headline = format!(
            "{}: the true shape is {}. From {} samples, Ogive calls it {}{}.",
            if guess == truth { "Right" } else { "Not this time" },
            title(truth),
            self.n,
            title(called),
            if called == truth { " too" } else { "" }
        );
        let shown = |name: &str, label: &str, shape: Shape| {
            SummaryValue::new(name, shape.name()).shown_as(label, title(shape).into())
        };
        output.summary = vec![
            shown("guess", "Your guess", guess),
            shown("truth", "Truth", truth),
            shown("called", "Ogive's call", called),
            shown_count("called_right", "Right in 100 such genes", count_of(truth) as usize),
        ];
        if let Some(details) = &fitted.details {
            output.figures = details("G1", job)?.figures;
        }
        output.figures.push(calls(truth, Shape::ALL.map(count_of)));
        output.methods += &format!(" {}", fitted.methods);
        output.references = fitted.references;
        Ok(output)
    }
}

fn draw(curves: &[Curve], random: &mut Random) -> f64 {
    match curves[random.random_range(0..curves.len() as u32) as usize] {
        // Its quantiles take a search.
        Curve::Gamma { shape, mean } => {
            Gamma::new(shape, mean / shape).map_or(mean, |gamma| gamma.sample(random))
        }
        curve => curve.quantile(Open01.sample(random)),
    }
}

/// The analysis `shapes`, as it runs on a file with these values.
fn classify(values: Matrix, context: &Context, job: &Job) -> Result<Output> {
    let dataset = Arc::new(Dataset {
        expression: Some(numbered(values)),
        scale: ScaleEvidence { scale: Some(Scale::Log), reason: String::new() },
        ..Dataset::default()
    });
    let prepared = Some(Arc::new(prepare(&dataset, &Preparation::default(), &job.part(0.0))?));
    Shapes::default().run(&Context { dataset, prepared, ..*context }, job)
}

fn unfitted(gene: &[f64]) -> Figure {
    let (x, y) = (Axis::linear("log2 expression"), Axis::linear("Density").from(0.0));
    let caption = "A histogram of one simulated gene. Any far outliers are left out.";
    let plot = Plot::new(x, y, [histogram(gene, Color::Muted)]);
    Figure::new("histogram", "Distribution of G1", caption, plot)
}

fn gallery() -> Figure {
    let (x, mut layers) = (grid(0.01, 12.0, 240), Vec::new());
    for (row, curves) in LAWS.iter().enumerate() {
        let density = |&x: &f64| curves.iter().map(|curve| curve.density(x)).sum();
        let densities: Vec<f64> = x.iter().map(density).collect();
        let (peak, floor) = (densities.iter().copied().fold(0.0, f64::max), row as f64 + 0.4);
        let y: Vec<f64> = densities.iter().map(|density| floor - 0.8 * density / peak).collect();
        let band = Marks::Band { x: x.clone(), low: vec![floor; x.len()], high: y.clone() };
        layers.push(Layer::new(band, Color::Series(row)));
        layers.push(line(&x, &y, Stroke::Solid, Color::Series(row)));
    }
    let names = Axis::categories("", Shape::ALL[..LAWS.len()].iter().map(|&shape| title(shape)));
    Figure::new(
        "shapes",
        "The six shapes",
        "The gene comes from one of these curves, which are drawn to the same height.",
        Plot::new(axis("log2 expression", 0.0, 12.0), names, layers),
    )
}

fn calls(truth: Shape, counts: [f64; 7]) -> Figure {
    let bars = counts.iter().enumerate().map(|(row, &count)| {
        Layer::new(Marks::Bars { at: vec![row as f64], length: vec![count] }, Color::Series(row))
    });
    let (x, y) = (axis("Genes", 0.0, 115.0), Axis::categories("", Shape::ALL.map(title)));
    Figure::new(
        "calls",
        &format!("What {GENES} {} genes are called", title(truth)),
        "All have the same true shape and the same number of samples.",
        Plot::new(x, y, bars),
    )
}
