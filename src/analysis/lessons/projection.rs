//! `lesson-projection`: the direction with the most variance need not be the interesting one.

use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    BLUE, GREEN, ORANGE, axis, binned, column, grid, line, normal, points, results, shown_number,
    upright,
};
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic};
use crate::data::NumberStyle::{Decimal, Integer};
use crate::data::words;
use crate::error::Result;
use crate::figure::{Axis, Color, Figure, Plot, Stroke};
use crate::job::Job;
use crate::math::Matrix;
use crate::math::moments::variance;
use crate::stats::pca::principal_components;
use crate::stats::projection::combine;
use crate::stats::projection::pursuit::{Index, Search};
use crate::stats::projection::sphere::Sphered;

const SAMPLES: usize = 200;
/// The first samples form the hidden group.
const HIDDEN: usize = 30;
/// The standard deviations along the cloud and across it.
const SPREADS: [f64; 2] = [2.0, 0.5];
const REACH: f64 = 6.0;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ProjectionLesson {
    /// # Direction
    /// In degrees from the first gene's axis.
    #[schemars(range(min = 0, max = 180))]
    angle: usize,

    /// # Distance of the hidden group
    /// In standard deviations across the cloud. At 0 there is no group.
    #[schemars(range(min = 0, max = 6))]
    distance: f64,

    /// # Reveal PCA and pursuit
    /// Also colours the hidden group.
    revealed: bool,
}

impl Default for ProjectionLesson {
    fn default() -> Self {
        Self { angle: 20, distance: 5.0, revealed: false }
    }
}

impl Analysis for ProjectionLesson {
    const ABOUT: About = About {
        id: "lesson-projection",
        topic: Topic::Lessons,
        title: "Turn a projection",
        question: "Is the direction with the most variance the interesting one?",
        explanation: "Turn the direction until a small group parts from the rest in the \
            histogram. Then reveal what two methods pick.\n\
            Principal component analysis (PCA) takes the most variance, along the cloud, and sees \
            no group. Projection pursuit takes the most skewness, and finds it.",
    };
    const NEEDS_EXPRESSION: bool = false;

    fn run(&self, _: &Context, job: &Job) -> Result<Output> {
        let genes = self.simulate(job);
        let components = principal_components(&genes, &[0, 1], false, 1, job)?;
        let pursued = Search::default().extract(&mut Sphered::of(&genes), Index::Skewness);
        let picks = [components.loadings.row(0), &pursued.weights]
            .map(|weights| weights[1].atan2(weights[0]).to_degrees().rem_euclid(180.0));
        let measures = |angle: f64| {
            let scores = combine(&genes, &direction(angle));
            (variance(&scores) / components.total_variance, Index::Skewness.of(&scores).abs())
        };
        let (angle, angles) = (self.angle as f64, grid(0.0, 180.0, 180));
        let (shares, skews): (Vec<f64>, Vec<f64>) = angles.iter().map(|&a| measures(a)).unzip();
        let (share, skewness) = (shares[self.angle], skews[self.angle]);

        let mut headline = format!(
            "At {angle}°, the projection has {} of the variance and a skewness of {skewness:.2}.",
            words::percent(share)
        );
        let mut summary = vec![
            SummaryValue::new("variance", share).shown_as("Variance", words::percent(share)),
            shown_number("skewness", "Skewness", skewness),
        ];
        let mut turning = vec![
            upright(angle, Color::Muted),
            line(&angles, &shares, Stroke::Bold, ORANGE).in_legend("Share of variance"),
            line(&angles, &skews, Stroke::Bold, BLUE).in_legend("Skewness"),
            points(&[angle], &[share], ORANGE),
            points(&[angle], &[skewness], BLUE),
        ];
        let through = |angle: f64, stroke, color| {
            let [x, y] = direction(angle).map(|part| [-2.0 * REACH * part, 2.0 * REACH * part]);
            line(&x, &y, stroke, color)
        };
        let (x, y, scores) = (genes.row(0), genes.row(1), combine(&genes, &direction(angle)));
        let mut cloud = vec![
            points(x, y, Color::Muted),
            through(angle, Stroke::Bold, Color::Ink).in_legend("Yours"),
        ];
        let mut bars = vec![binned(&scores, (-REACH, REACH), 40, Color::Muted)];
        if self.revealed {
            headline += &format!(" PCA picks {:.0}° and pursuit {:.0}°.", picks[0], picks[1]);
            let methods = [("pca", "PCA", ORANGE), ("pursuit", "Pursuit", BLUE)];
            for (pick, (name, label, color)) in picks.into_iter().zip(methods) {
                summary.push(SummaryValue::new(name, pick).shown_as(label, format!("{pick:.0}°")));
                cloud.push(through(pick, Stroke::Dashed, color.clone()).in_legend(label));
                turning.push(upright(pick, color));
            }
            cloud.push(points(&x[..HIDDEN], &y[..HIDDEN], GREEN));
            let group = binned(&scores[..HIDDEN], (-REACH, REACH), 40, GREEN);
            bars.push(group.in_legend("The hidden group"));
        }

        let is_hidden: Vec<f64> = (0..SAMPLES).map(|sample| f64::from(sample < HIDDEN)).collect();
        let columns = vec![
            column("gene_1", "Gene 1", Decimal, x),
            column("gene_2", "Gene 2", Decimal, y),
            column("hidden", "In the hidden group", Integer, &is_hidden),
        ];
        let across = |label| axis(label, -REACH, REACH);
        Ok(Output {
            headline,
            summary,
            figures: vec![
                Figure::new(
                    "angle",
                    "Every direction",
                    "The skewness is shown without its sign.",
                    Plot::new(axis("Degrees", 0.0, 180.0), axis("", 0.0, 2.0), turning),
                ),
                Figure::new(
                    "cloud",
                    "Two genes",
                    "Each sample is projected onto the solid line.",
                    Plot::new(across("Gene 1"), across("Gene 2"), cloud),
                ),
                Figure::new(
                    "projection",
                    "Seen along your direction",
                    "A small group to one side makes the histogram lopsided.",
                    Plot::new(across("Position on the line"), Axis::linear("Samples"), bars),
                ),
            ],
            tables: vec![results("The simulated samples", columns)],
            methods: format!(
                "{SAMPLES} samples were drawn from a normal cloud with standard deviations {} and \
                 {}, turned by a random angle. The first {HIDDEN} were moved across it by {} \
                 standard deviations. The first principal component was compared with the \
                 direction of greatest skewness.",
                SPREADS[0], SPREADS[1], self.distance
            ),
            ..Output::default()
        })
    }
}

impl ProjectionLesson {
    fn simulate(&self, job: &Job) -> Matrix {
        let mut genes = normal(2, SAMPLES, "cloud", job);
        let [cos, sin] = direction(25.0 + 40.0 * job.random("tilt", 0).random::<f64>());
        for sample in 0..SAMPLES {
            let shift = f64::from(sample < HIDDEN) - HIDDEN as f64 / SAMPLES as f64;
            let along = SPREADS[0] * genes.row(0)[sample];
            let across = SPREADS[1] * (genes.row(1)[sample] + self.distance * shift);
            genes.row_mut(0)[sample] = cos * along - sin * across;
            genes.row_mut(1)[sample] = sin * along + cos * across;
        }
        genes
    }
}

fn direction(degrees: f64) -> [f64; 2] {
    [degrees.to_radians().cos(), degrees.to_radians().sin()]
}
