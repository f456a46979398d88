//! Simulated patients, and the reading of results.

use ogive::analysis::Output;
use ogive::data::{Dataset, SampleColumn, Scale};
use ogive::math::Matrix;
use ogive::stats::survival::Cohort;
use rand::RngExt;
use rand_distr::{Distribution, Exp1, StandardNormal};
use serde_json::{Value, json};

use crate::support;

pub struct Simulated {
    pub values: Matrix,
    pub times: Vec<f64>,
    pub events: Vec<f64>,
}

/// The log hazard of a patient with these standard normal values.
pub type Effect = fn(&[f64]) -> f64;

pub const NOISE: Effect = |_| 0.0;
pub const TREND: Effect = |z| 1.2 * z[0] - 0.8 * z[1];
pub const TAILS: Effect = |z| if z[0].abs() > 1.28 { 2.5 } else { 0.0 };

/// Times are whole, so that many tie, and about a third are censored.
pub fn simulate(genes: usize, patients: usize, effect: Effect, seed: u64) -> Simulated {
    let mut random = support::job().random("patients", seed);
    let (mut by_patient, mut times, mut events) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..patients {
        let z: Vec<f64> = StandardNormal.sample_iter(&mut random).take(genes).collect();
        let wait: f64 = Exp1.sample(&mut random);
        let (death, exit) = (20.0 * wait / effect(&z).exp(), random.random_range(0.0..70.0));
        times.push(death.min(exit).ceil());
        events.push(f64::from(death <= exit));
        by_patient.push(z.iter().map(|z| 8.0 + z).collect());
    }
    Simulated { values: support::matrix(&by_patient).transposed().unwrap(), times, events }
}

impl Simulated {
    pub fn cohort(&self) -> Cohort {
        Cohort::new(&self.times, &self.events)
    }

    pub fn dataset(&self) -> Dataset {
        let mut dataset = support::dataset(self.values.clone(), Scale::Log);
        dataset.sheet.columns = vec![
            SampleColumn::from_numbers("time", self.times.clone()),
            SampleColumn::from_numbers("event", self.events.clone()),
        ];
        dataset
    }

    pub fn run(&self, analysis: &str, options: Value) -> Output {
        support::run(analysis, &self.dataset(), with_outcome(options)).unwrap()
    }

    pub fn refusal(&self, analysis: &str, options: Value) -> String {
        support::run(analysis, &self.dataset(), with_outcome(options)).err().unwrap().to_string()
    }
}

pub fn with_outcome(mut options: Value) -> Value {
    (options["time"], options["event"]) = (json!("time"), json!("event"));
    options
}

pub fn value(output: &Output, name: &str) -> f64 {
    output.summary_value(name).unwrap().as_f64().unwrap()
}

pub fn numbers(output: &Output, table: &str, column: &str) -> Vec<f64> {
    let table = output.table(table).unwrap();
    (0..table.row_count()).map(|row| table.column(column).unwrap().number(row)).collect()
}

pub fn texts<'a>(output: &'a Output, table: &str, column: &str) -> Vec<&'a str> {
    let table = output.table(table).unwrap();
    (0..table.row_count()).map(|row| table.column(column).unwrap().text(row)).collect()
}

pub fn has_notice(output: &Output, words: &str) -> bool {
    output.notices.iter().any(|notice| notice.text.contains(words))
}
