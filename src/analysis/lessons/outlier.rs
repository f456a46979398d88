//! `lesson-outlier`: one value moves away, and two tests respond.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    BLUE, LEVEL, ORANGE, axis, column, grid, level_rule, line, normal, p_axis, p_phrase, points,
    results, shown_number, simulated, upright,
};
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic};
use crate::data::NumberStyle::{Decimal, PValue};
use crate::error::Result;
use crate::figure::{Axis, Color, Figure, Layer, Marks, Plot, Stroke};
use crate::job::Job;
use crate::math::Matrix;
use crate::math::moments::mean;
use crate::stats::differential::robust::{GeneFit, Robust, USUAL_BETA, weight};
use crate::stats::differential::welch::welch_tests;
use crate::stats::differential::{Test, TwoGroups};

/// The robust test borrows a variance from the other genes.
const GENES: usize = 100;
const HIGHEST: f64 = 16.0;
const CONTROL_MEAN: f64 = 7.0;
const SPREAD: f64 = 0.5;
/// The first treated sample.
const MOVED: usize = 1;
const AXIS: &str = "log2 expression";

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct OutlierLesson {
    /// # The moved sample
    /// The log2 expression of one treated sample.
    #[schemars(range(min = 0, max = HIGHEST))]
    position: f64,

    /// # True difference
    /// Treated less control, in log2 units.
    #[schemars(range(min = 0, max = 3))]
    difference: f64,

    /// # Samples in a group
    /// One value matters less among many.
    #[schemars(range(min = 4, max = 20))]
    n: usize,
}

impl Default for OutlierLesson {
    fn default() -> Self {
        Self { position: 8.5, difference: 1.5, n: 6 }
    }
}

impl Analysis for OutlierLesson {
    const ABOUT: About = About {
        id: "lesson-outlier",
        topic: Topic::Lessons,
        title: "Drag an outlier",
        question: "Can one sample hide a real difference?",
        explanation: "Drag the ringed sample far to the left, and then far to the right.\n\
            Even a value that widens the gap weakens the classical t, because it inflates the \
            variance. The robust t gives a far value almost no weight.",
    };
    const NEEDS_EXPRESSION: bool = false;

    fn run(&self, _: &Context, job: &Job) -> Result<Output> {
        let mut values = self.simulate(job);
        let side = |first: usize| (first..2 * self.n).step_by(2).collect();
        let groups = TwoGroups { reference: side(0), compared: side(1), paired: false };
        let mut positions = grid(0.0, HIGHEST, 40);
        let here = positions.partition_point(|&position| position < self.position);
        positions.insert(here, self.position);

        let (part, mut p_values) = (job.part(1.0 / positions.len() as f64), [vec![], vec![]]);
        for &position in &positions {
            let ([classical, robust], _) = test(&mut values, &groups, position, &part)?;
            p_values[0].push(classical.p_value);
            p_values[1].push(robust.p_value);
        }
        let ([classical, robust], fit) = test(&mut values, &groups, self.position, &job.part(0.0))?;
        let verdict = |test: Test| match (test.p_value <= LEVEL, self.difference > 0.0) {
            (true, true) => format!("finds the true difference ({})", p_phrase(test.p_value)),
            (false, true) => format!("misses the true difference ({})", p_phrase(test.p_value)),
            (true, false) => format!("raises a false alarm ({})", p_phrase(test.p_value)),
            (false, false) => format!("rightly finds nothing ({})", p_phrase(test.p_value)),
        };
        let moved_weight = weight(fit.distance(self.position, 1), USUAL_BETA);
        let columns = vec![
            column("position", "The moved sample", Decimal, &positions),
            column("classical_p_value", "Classical p", PValue, &p_values[0]),
            column("robust_p_value", "Robust p", PValue, &p_values[1]),
        ];
        Ok(Output {
            headline: format!(
                "The classical t {}. The robust t {}.",
                verdict(classical),
                verdict(robust)
            ),
            summary: vec![
                shown_number("classical_t", "Classical t", classical.statistic),
                shown_number("robust_t", "Robust t", robust.statistic),
                shown_number("weight", "Robust weight of the sample", moved_weight),
                SummaryValue::new("classical_p", classical.p_value),
                SummaryValue::new("robust_p", robust.p_value),
            ],
            figures: vec![
                samples(values.row(0), &groups, &fit),
                both_tests(&positions, &p_values, here),
            ],
            tables: vec![results("Both tests by position", columns), simulated(values)],
            methods: format!(
                "{GENES} normal genes were simulated in {} control (odd-numbered) and as many \
                 treated samples, with mean {CONTROL_MEAN} and standard deviations around \
                 {SPREAD}. Gene G1 was raised by {} in the treated, and its value in S2 was set to \
                 {}. It was tested by Welch's t and by the moderated minimum beta-divergence t \
                 (beta = {USUAL_BETA}) of the analysis \"differential\".",
                self.n, self.difference, self.position
            ),
            ..Output::default()
        })
    }
}

impl OutlierLesson {
    fn simulate(&self, job: &Job) -> Matrix {
        let mut values = normal(GENES, 2 * self.n, "genes", job);
        let scatter = normal(1, GENES, "outlier spreads", job);
        for (gene, z) in scatter.row(0).iter().enumerate() {
            let (spread, difference) =
                if gene == 0 { (SPREAD, self.difference) } else { (SPREAD * (0.3 * z).exp(), 0.0) };
            for (sample, value) in values.row_mut(gene).iter_mut().enumerate() {
                *value = CONTROL_MEAN + spread * *value + difference * (sample % 2) as f64;
            }
        }
        values
    }
}

/// Moves the sample, and gives the classical and the robust test of its gene.
fn test(
    values: &mut Matrix,
    groups: &TwoGroups,
    position: f64,
    job: &Job,
) -> Result<([Test; 2], GeneFit)> {
    values.row_mut(0)[MOVED] = position;
    let classical = welch_tests(&values.select_rows(&[0])?, groups, &job.part(0.0))?[0];
    let robust = Robust { values, groups, trend: None }.test(USUAL_BETA, job)?;
    Ok(([classical, robust.tests[0]], robust.fits[0]))
}

fn samples(gene: &[f64], groups: &TwoGroups, fit: &GeneFit) -> Figure {
    let mut layers = Vec::new();
    for (side, members) in [&groups.reference, &groups.compared].into_iter().enumerate() {
        let x: Vec<f64> = members.iter().map(|&sample| gene[sample]).collect();
        // Steps of the golden ratio spread the points evenly, and leave the first on the row's line.
        let (row, offset) = (side as f64, |rank: usize| (0.5 + 0.618 * rank as f64).fract() - 0.5);
        let y: Vec<f64> = (0..x.len()).map(|rank| row + 0.5 * offset(rank)).collect();
        let centre = |at: f64, reach: f64, color, entry: &str| {
            let (from, to) = (vec![[at, row]], vec![[at, row + reach]]);
            Layer::new(Marks::Segments { from, to, stroke: Stroke::Bold }, color).in_legend(entry)
        };
        layers.push(centre(mean(&x), -0.38, ORANGE, "Mean"));
        layers.push(centre(fit.centres[side], 0.38, BLUE, "Robust mean"));
        layers.push(points(&x, &y, Color::Ink));
    }
    Figure::new(
        "position",
        "One gene in two groups",
        "The mean follows the moved sample, and the robust mean lets it go.",
        Plot::new(axis(AXIS, 0.0, HIGHEST), Axis::categories("", ["Control", "Treated"]), layers),
    )
}

fn both_tests(positions: &[f64], p_values: &[Vec<f64>; 2], here: usize) -> Figure {
    let mut layers = vec![level_rule(), upright(positions[here], Color::Muted)];
    for (p, (name, color)) in p_values.iter().zip([("Classical t", ORANGE), ("Robust t", BLUE)]) {
        layers.push(line(positions, p, Stroke::Bold, color.clone()).in_legend(name));
        layers.push(points(&[positions[here]], &[p[here]], color));
    }
    let x = axis(&format!("The moved sample's {AXIS}"), 0.0, HIGHEST);
    Figure::new(
        "p-values",
        "Both tests, wherever the sample lies",
        "A test is significant below the dashed line at 0.05.",
        Plot::new(x, p_axis("p-value", 1e-3, &p_values.concat()), layers),
    )
}
