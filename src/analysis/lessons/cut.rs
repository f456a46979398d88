//! `lesson-cut`: the search for a survival cut on a gene that is pure noise.

use rand::RngExt;
use rand_distr::{Distribution, Exp1};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    BLUE, LEVEL, ORANGE, axis, column, grid, level_rule, line, normal, p_axis, p_phrase, points,
    results, shown_p, significant, upright,
};
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic};
use crate::data::NumberStyle::{Decimal, Integer};
use crate::error::Result;
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Marks, Plot, Stroke};
use crate::job::Job;
use crate::math::order::sort;
use crate::stats::survival::{
    Cohort, KaplanMeier, LogRank, SplitRule, log_rank_by_cut, screen_markers,
};

/// With so many, each percentile is a patient.
const PATIENTS: usize = 100;
const GENES: usize = 100;
/// The cuts that a search for the best one tries.
const CUTS: (usize, usize) = (10, 90);
const MEAN_YEARS: f64 = 5.0;
const FOLLOW_UP: (f64, f64) = (4.0, 10.0);

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CutLesson {
    /// # Cut
    /// How many of the 100 patients are in the low group.
    #[schemars(range(min = CUTS.0, max = CUTS.1))]
    cut: usize,

    /// # Gene
    /// Every one is pure noise.
    #[schemars(range(min = 1, max = GENES))]
    gene: usize,

    /// # Correct for the search
    /// Asks how often shuffled patients give as good a best cut.
    corrected: bool,
}

impl Default for CutLesson {
    fn default() -> Self {
        Self { cut: 50, gene: 7, corrected: false }
    }
}

impl Analysis for CutLesson {
    const ABOUT: About = About {
        id: "lesson-cut",
        topic: Topic::Lessons,
        title: "Hunt for a cut",
        question: "Can pure noise predict survival?",
        explanation: "Slide the cut until p falls below 0.05. If it never does, try the next gene. \
            Then correct for the search.\n\
            No gene here has anything to do with survival, yet about four in ten have a \
            \"significant\" cut. The corrected p counts every cut that you could have tried.",
    };
    const NEEDS_EXPRESSION: bool = false;

    fn run(&self, _: &Context, job: &Job) -> Result<Output> {
        let (times, events) = follow_up(job);
        let (cohort, genes) = (Cohort::new(&times, &events), normal(GENES, PATIENTS, "noise", job));
        let gene = genes.row(self.gene - 1);
        let (p_values, is_high) = (by_cut(&cohort, gene), above(&cohort, gene, self.cut));
        let p_value = p_values[self.cut - CUTS.0];
        let columns = vec![
            column("years", "Years", Decimal, &times),
            column("died", "Died", Integer, &events),
            column("expression", "Expression", Decimal, gene),
        ];
        let mut output = Output {
            headline: format!(
                "At this cut, {} ({}).",
                match p_value <= LEVEL {
                    true => "pure noise seems to predict survival",
                    false => "the two groups do not differ clearly",
                },
                p_phrase(p_value)
            ),
            summary: vec![
                shown_p("p_value", "p at this cut", p_value),
                shown_p("smallest_p", "p at the best cut", smallest(&p_values)),
            ],
            figures: vec![self.search(&p_values), curves(&cohort, &is_high)],
            tables: vec![results("The simulated patients", columns)],
            methods: format!(
                "{PATIENTS} patients were given exponential survival times (mean {MEAN_YEARS} \
                 years), {} to {} years of follow-up, and {GENES} standard normal genes that are \
                 independent of both. The {} lowest in gene {} were compared with the rest by the \
                 log-rank test.",
                FOLLOW_UP.0, FOLLOW_UP.1, self.cut, self.gene
            ),
            ..Output::default()
        };
        if !self.corrected {
            return Ok(output);
        }

        let markers = screen_markers(&cohort, &genes, SplitRule::Best, job)?;
        let corrected: Vec<f64> = markers.iter().map(|m| m.map_or(1.0, |m| m.p_value)).collect();
        let searched: Vec<f64> =
            (0..GENES).map(|gene| smallest(&by_cut(&cohort, genes.row(gene)))).collect();
        let (own, counts) =
            (corrected[self.gene - 1], [&searched, &corrected].map(|p| significant(p)));
        output.headline +=
            &format!(" Corrected for the search, the best cut has {}.", p_phrase(own));
        output.summary.extend([
            shown_p("corrected_p", "Corrected p", own),
            SummaryValue::new("searched_hits", counts[0]),
            SummaryValue::new("corrected_hits", counts[1]),
        ]);
        output.figures.push(false_alarms(counts));
        output.methods += " The best cut from the 10th to the 90th percentile was corrected for \
            the search by permutation, as in the survival analyses.";
        Ok(output)
    }
}

/// Each patient's time, and 1 for a death.
fn follow_up(job: &Job) -> (Vec<f64>, Vec<f64>) {
    let mut random = job.random("survival times", 0);
    let patient = |_| {
        let life: f64 = Exp1.sample(&mut random);
        let end = FOLLOW_UP.0 + (FOLLOW_UP.1 - FOLLOW_UP.0) * random.random::<f64>();
        (end.min(MEAN_YEARS * life), f64::from(MEAN_YEARS * life <= end))
    };
    (0..PATIENTS).map(patient).unzip()
}

/// The highest value of the low group at each cut, from a group of one up.
fn cuts(gene: &[f64]) -> Vec<f64> {
    let mut sorted = gene.to_vec();
    sort(&mut sorted);
    sorted
}

/// In the cohort's order.
fn above(cohort: &Cohort, gene: &[f64], cut: usize) -> Vec<bool> {
    let highest_low = cuts(gene)[cut - 1];
    cohort.gather(gene).iter().map(|&value| value > highest_low).collect()
}

/// The log-rank p-value at each cut.
fn by_cut(cohort: &Cohort, gene: &[f64]) -> Vec<f64> {
    let tests = log_rank_by_cut(cohort, &cohort.gather(gene), &cuts(gene)[CUTS.0 - 1..CUTS.1]);
    tests.iter().map(LogRank::asymptotic_p_value).collect()
}

fn smallest(p_values: &[f64]) -> f64 {
    p_values.iter().copied().fold(1.0, f64::min)
}

impl CutLesson {
    fn search(&self, p_values: &[f64]) -> Figure {
        let (low, high, cut) = (CUTS.0 as f64, CUTS.1 as f64, self.cut as f64);
        let layers = [
            level_rule(),
            upright(cut, Color::Muted),
            line(&grid(low, high, CUTS.1 - CUTS.0), p_values, Stroke::Solid, Color::Ink),
            points(&[cut], &[p_values[self.cut - CUTS.0]], Color::Ink),
        ];
        let x = axis("Patients in the low group", low, high);
        Figure::new(
            "cut",
            "The p-value at every cut",
            "Log-rank tests. Every cut is another chance to dip below the dashed line at 0.05.",
            Plot::new(x, p_axis("p-value", 0.005, p_values), layers),
        )
    }
}

fn curves(cohort: &Cohort, is_high: &[bool]) -> Figure {
    let mut layers = Vec::new();
    for (wanted, name, color) in [(false, "Low", BLUE), (true, "High", ORANGE)] {
        let group = cohort.subset(|at| is_high[at] == wanted);
        let curve = KaplanMeier::of(&group);
        let x = [&[0.0], &curve.times[..], &[curve.last_time]].concat();
        let y = x.iter().map(|&time| curve.at(time).value).collect();
        let steps = Layer::new(Marks::Steps { x, y, stroke: Stroke::Bold }, color);
        layers.push(steps.in_legend(&format!("{name} ({} patients)", group.len())));
    }
    let y = Axis::new("Alive", AxisScale::Percent).from(0.0).to(1.0);
    Figure::new(
        "survival",
        "Survival on each side of the cut",
        "Kaplan-Meier curves. In truth, both groups have the same survival.",
        Plot::new(axis("Years", 0.0, FOLLOW_UP.1), y, layers),
    )
}

/// The counts before and after the correction.
fn false_alarms(counts: [usize; 2]) -> Figure {
    let bar = |at: usize, color| {
        Layer::new(Marks::Bars { at: vec![at as f64], length: vec![counts[at] as f64] }, color)
    };
    let promised = Layer::new(Marks::HorizontalRule(LEVEL * GENES as f64), Color::Ink);
    let (x, y) =
        (Axis::categories("", ["Best cut", "Corrected"]), Axis::linear("Genes with p < 0.05"));
    Figure::new(
        "false-alarms",
        "False alarms in 100 noise genes",
        "An honest test raises about five, at the dashed line.",
        Plot::new(x, y, [bar(0, Color::Muted), bar(1, Color::Muted), promised]),
    )
}
