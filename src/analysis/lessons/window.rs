//! `lesson-window`: a window moves along the time before diagnosis.

use std::f64::consts::PI;

use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    BLUE, LEVEL, ORANGE, axis, column, grid, level_rule, line, normal, p_axis, p_phrase, points,
    results, shown_count, shown_p, simulated,
};
use crate::analysis::{About, Analysis, Context, Output, Topic};
use crate::data::NumberStyle::{Decimal, PValue};
use crate::data::{RowKind, Table};
use crate::error::Result;
use crate::figure::{Color, Figure, Layer, Marks, Plot, Stroke};
use crate::job::Job;
use crate::math::moments::mean;
use crate::math::order::sort;
use crate::stats::window::adjust::Cell;
use crate::stats::window::ranked::{Hypothesis, RankedTest};
use crate::stats::window::{Arrangements, Windows};

const PAIRS: usize = 120;
const GENES: usize = 200;
const CHANGED: usize = 20;
const YEARS: f64 = 8.0;
/// The genes rise and fall again between these times.
const PERIOD: (f64, f64) = (1.0, 4.0);
const FLIPS: usize = 199;
/// A little below the smallest that so many flips can give.
const LOWEST_P: f64 = 0.003;
const TIME: &str = "Years before diagnosis";

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct WindowLesson {
    /// # Middle of the window
    /// In years before diagnosis.
    #[schemars(range(min = 0, max = YEARS))]
    time: f64,

    /// # Pairs in the window
    /// Of 120 pairs of a case and a control.
    #[schemars(range(min = 6, max = PAIRS))]
    window: usize,

    /// # True change
    /// At its peak, in standard deviations.
    #[schemars(range(min = 0, max = 1.5))]
    effect: f64,
}

impl Default for WindowLesson {
    fn default() -> Self {
        Self { time: 6.0, window: 24, effect: 0.6 }
    }
}

impl Analysis for WindowLesson {
    const ABOUT: About = About {
        id: "lesson-window",
        topic: Topic::Lessons,
        title: "Move a time window",
        question: "When do future cases differ from their controls?",
        explanation: "Drag the window along the years. Then make it very narrow, and very wide.\n\
            A narrow window holds too few pairs to see a weak change, and a wide one cannot say when \
            it happens. The p-values allow for having looked in every window.",
    };
    const NEEDS_EXPRESSION: bool = false;

    fn run(&self, _: &Context, job: &Job) -> Result<Output> {
        let mut random = job.random("times of pairs", 0);
        let mut times: Vec<f64> = (0..PAIRS).map(|_| YEARS * random.random::<f64>()).collect();
        sort(&mut times);
        let (mut values, mut averages) = (normal(PAIRS, GENES, "differences", job), Vec::new());
        for (pair, &time) in times.iter().enumerate() {
            let changed = &mut values.row_mut(pair)[..CHANGED];
            changed.iter_mut().for_each(|value| *value += self.truth(time));
            averages.push(mean(changed));
        }
        let (windows, flips) =
            (Windows::new(&times, self.window), Arrangements::flips(PAIRS, FLIPS));
        let test = RankedTest::new(&values, &windows, Hypothesis::CaseControl, false, &flips, job)?;
        let least = |cells: &[Cell]| cells.iter().map(|c| c.adjusted_p_value).fold(1.0, f64::min);
        let p_values: Vec<f64> = test.adjusted.cells.chunks(test.ranks.len()).map(least).collect();

        let (here, middles) = (windows.nearest(self.time), windows.midpoints());
        let ((from, to), p_value) = (windows.spans[here], p_values[here]);
        let shade = |low: f64, high: f64| {
            let band = Marks::Band { x: vec![from, to], low: vec![low; 2], high: vec![high; 2] };
            Layer::new(band, BLUE).in_legend("The window")
        };
        let (x, inside) = (grid(0.0, YEARS, 160), windows.pairs[here].clone());
        let truth: Vec<f64> = x.iter().map(|&time| self.truth(time)).collect();
        let top = self.effect.max(0.8) + 0.7;
        let pairs = [
            shade(-0.9, top),
            points(&times, &averages, Color::Muted),
            points(&times[inside.clone()], &averages[inside], BLUE),
            line(&x, &truth, Stroke::Bold, ORANGE).in_legend("The truth"),
        ];
        let evidence = [
            shade(LOWEST_P, 1.0),
            level_rule(),
            line(&middles, &p_values, Stroke::Bold, Color::Ink),
            points(&[middles[here]], &[p_value], BLUE),
        ];
        let columns = vec![
            column("middle", "Middle of the window", Decimal, &middles),
            column("adjusted_p_value", "Adjusted p", PValue, &p_values),
        ];
        let time_column = vec![column("years", TIME, Decimal, &times)];
        Ok(Output {
            headline: format!(
                "From {from:.1} to {to:.1} years before diagnosis, cases {} controls ({}).",
                if p_value <= LEVEL { "differ from" } else { "do not differ clearly from" },
                p_phrase(p_value)
            ),
            summary: vec![
                shown_p("p_value", "p in this window", p_value),
                shown_p("global_p", "p in the best window", test.adjusted.p_value()),
                shown_count("windows", "Windows searched", windows.count()),
            ],
            figures: vec![
                Figure::new(
                    "time",
                    "Each pair is seen once",
                    "Each point is a pair's mean over the 20 genes that change. The test has to \
                     find those among 200.",
                    Plot::new(axis(TIME, 0.0, YEARS), axis("Case less control", -0.9, top), pairs),
                ),
                Figure::new(
                    "p-values",
                    "The evidence in every window",
                    "Each window is placed at its middle, and is a finding below the dashed line \
                     at 0.05.",
                    Plot::new(
                        axis(TIME, 0.0, YEARS),
                        p_axis("Adjusted p", LOWEST_P, &[]),
                        evidence,
                    ),
                ),
            ],
            tables: vec![
                results("Windows", columns),
                Table::new("times", "Pairs, from S1 on", RowKind::Other, time_column),
                simulated(values.transposed()?),
            ],
            methods: format!(
                "{PAIRS} case-control pairs were given uniform times up to {YEARS} years before \
                 diagnosis, and standard normal differences in {GENES} genes. The first {CHANGED} \
                 genes rose and fell in half a sine wave of height {} between {} and {} years. \
                 Windows of {} pairs were tested as in the analysis \"time-windows\", by {FLIPS} \
                 random flips of the pairs' signs.",
                self.effect, PERIOD.0, PERIOD.1, self.window
            ),
            ..Output::default()
        })
    }
}

impl WindowLesson {
    fn truth(&self, time: f64) -> f64 {
        let phase = (time - PERIOD.0) / (PERIOD.1 - PERIOD.0);
        if (0.0..1.0).contains(&phase) { self.effect * (PI * phase).sin() } else { 0.0 }
    }
}
