//! Each patient's risk, risk group and predicted curve.

use std::sync::Arc;

use super::Model;
use crate::analysis::survival::outcome::Outcome;
use crate::data::{Column, NumberStyle, RowKind, Table, TimeUnit};
use crate::error::Result;
use crate::job::Job;
use crate::math::{Matrix, order};
use crate::stats::survival::Cohort;
use crate::stats::survival::forest::Prediction;

pub const RISK: &str = "forest_risk";
pub const GROUP: &str = "forest_group";

/// In the order that gives low risk blue and high risk red.
pub const GROUPS: [&str; 3] = ["Low risk", "High risk", "Middle risk"];

const MOST_HORIZONS: f64 = 30.0;

/// Curves end when this share of the patients has left, since the rest say little.
const LAST_SHARE: f64 = 0.95;

/// Round times at which to predict survival.
pub fn horizons(outcome: &Outcome) -> Vec<f64> {
    let last = order::quantile(outcome.cohort.times(), LAST_SHARE);
    let shortest = last / MOST_HORIZONS;
    if !shortest.is_normal() {
        return vec![last];
    }
    let is_months = outcome.endpoint.unit == Some(TimeUnit::Months);
    let (steps, exponent) = if is_months && (1.0..=12.0).contains(&shortest) {
        ([2.0, 3.0, 6.0, 12.0], 0)
    } else {
        ([1.0, 2.0, 5.0, 10.0], shortest.log10().floor() as i32)
    };
    // Dividing gives 0.3 where multiplying would give 0.30000000000000004.
    let power = 10_f64.powi(exponent.abs());
    let time = |units: f64| if exponent < 0 { units / power } else { units * power };
    let step = steps.into_iter().find(|&step| time(step) >= shortest).unwrap_or(steps[3]);
    (1..).map(|count| time(step * f64::from(count))).take_while(|&time| time <= last).collect()
}

/// How predictions are reported, which the first cohort fixes for any other.
pub struct RiskScale {
    /// The risks that part the first cohort into thirds.
    pub cuts: [f64; 2],
    pub horizons: Vec<f64>,
}

impl RiskScale {
    pub fn new(risks: &[f64], horizons: Vec<f64>) -> Self {
        let mut sorted = risks.to_vec();
        order::sort(&mut sorted);
        Self { cuts: [1.0, 2.0].map(|thirds| order::quantile(&sorted, thirds / 3.0)), horizons }
    }

    /// The position in [`GROUPS`].
    pub fn group(&self, risk: f64) -> usize {
        [0, 2, 1][self.cuts.iter().filter(|&&cut| risk > cut).count()]
    }
}

/// All the samples of a cohort, in the order of its matrix.
pub struct Patients {
    pub ids: Arc<[String]>,
    pub prediction: Prediction,
    /// Those with a known outcome.
    pub followed: Cohort,
}

impl Patients {
    /// Held-out predictions for the training patients, and the final forest's for other samples.
    pub fn of_first_cohort(model: &Model, job: &Job) -> Result<Self> {
        let (expression, followed) = (&model.data.expression, model.outcome.cohort.clone());
        let (forest, count) = (&model.held_out.forest, expression.samples.len());
        let mut is_new = vec![true; count];
        followed.samples().iter().for_each(|&sample| is_new[sample] = false);
        let others: Vec<usize> = (0..count).filter(|&sample| is_new[sample]).collect();
        let of_others = forest.predict(&expression.values, forest.genes(), &others, job)?;

        let survival = Matrix::zeros(count, model.scale.horizons.len())?;
        let mut prediction = Prediction { risks: vec![0.0; count], survival };
        prediction.place(followed.samples(), &model.held_out.prediction);
        prediction.place(&others, &of_others);
        Ok(Self { ids: expression.samples.clone(), prediction, followed })
    }

    pub fn table(&self, name: &str, title: &str, model: &Model) -> Table {
        let risks = || self.prediction.risks.iter().copied();
        let groups = risks().map(|risk| Some(model.scale.group(risk)));
        let mut columns = vec![
            Column::samples(self.ids.clone()),
            Column::numbers(RISK, "Risk", NumberStyle::Decimal, risks()).with_help(
                "Predicted mortality, where 1 is that of the average training patient. It comes \
                 from trees that never saw this sample.",
            ),
            Column::category(GROUP, "Risk group", GROUPS, groups)
                .with_help("By the risks that part the training patients into thirds."),
        ];
        if !self.followed.is_empty() {
            let [mut times, mut events] = [(); 2].map(|()| vec![f64::NAN; self.ids.len()]);
            for (at, &sample) in self.followed.samples().iter().enumerate() {
                times[sample] = self.followed.times()[at];
                events[sample] = f64::from(self.followed.events()[at]);
            }
            columns.extend([
                Column::numbers("time", "Time", NumberStyle::Decimal, times),
                Column::numbers("event", "Event", NumberStyle::Integer, events)
                    .with_help("1 if the event happened, and 0 if the patient was censored."),
            ]);
        }
        Table::new(name, title, RowKind::Samples, columns)
    }

    pub fn curves(&self, name: &str, title: &str, model: &Model) -> Table {
        let unit = model.outcome.unit().map_or(String::new(), |unit| format!(" {unit}"));
        let mut columns = vec![Column::samples(self.ids.clone())];
        columns.extend(model.scale.horizons.iter().enumerate().map(|(index, time)| {
            let (name, label) = (format!("survival_{time}"), format!("At {time}{unit}"));
            let chances = self.prediction.survival.column(index);
            Column::numbers(&name, &label, NumberStyle::Share, chances)
                .with_help("The predicted chance of no event up to this time.")
        }));
        Table::new(name, title, RowKind::Samples, columns)
    }
}
